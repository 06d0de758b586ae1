"""Outliers, rows with high leverage, and the rows on which the fit depends."""

from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np
from scipy import special

from regreport.columns import Array
from regreport.diagnostics.rows import RowMeasures, cooks_chance, joint_influence, residual_chance
from regreport.findings.checks import thresholds
from regreport.findings.checks.verdict import Verdict
from regreport.models.least_squares import Fit
from regreport.models.linear import Model

NO_ROWS = np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Unusual:
    """Positions in the sample, the most extreme first."""

    model: Model
    outliers: Array
    high_leverage: Array
    influential: Array
    leverage_cutoff: float
    outlier_cutoff: float  # For the studentized residual.
    cooks_cutoff: float = thresholds.COOKS_DISTANCE

    @cached_property
    def refit(self) -> Model | None:
        """Without the influential rows, if there are some and enough others."""
        spare = self.model.fit.df_residual - len(self.influential)
        if not len(self.influential) or spare < 1:
            return None
        refit = self.model.without(self.influential)
        return refit if refit.fit.rank else None


def _largest_first(values: Array, flags: Array) -> Array:
    rows = np.flatnonzero(flags)
    return rows[np.argsort(-values[rows], kind="stable" if len(rows) < 1_000 else None)]


def check_influence(model: Model, measures: RowMeasures) -> tuple[Verdict, Unusual]:
    fit, leverage, df = model.fit, measures.leverage, model.fit.df_residual
    average = fit.rank / fit.n
    leverage_cutoff = min(thresholds.LEVERAGE_MULTIPLE * average, (1 + average) / 2)  # In few rows, half-way to 1.
    high_leverage = _largest_first(leverage, leverage > leverage_cutoff)
    bonferroni = -float(special.stdtrit(df - 1, thresholds.OUTLIER_LEVEL / 2 / fit.n)) if df > 1 else np.nan
    cutoff = max(bonferroni, thresholds.SMALLEST_OUTLIER)
    if fit.exact or df < 3:
        unusual = Unusual(model, NO_ROWS, high_leverage, NO_ROWS, leverage_cutoff, cutoff)
        return Verdict("not_checked", "exact" if fit.exact else "too_few"), unusual

    # Compared as standardized residuals, which stay finite where the other rows fit exactly.
    squared, cooks = measures.standardized**2, measures.cooks_distance
    outliers = _largest_first(squared, squared > df * cutoff**2 / (df - 1 + cutoff**2))
    dominant = outliers[squared[outliers] >= thresholds.DOMINANT_SHARE * df]
    pulling = _largest_first(cooks, cooks >= thresholds.COOKS_DISTANCE)
    lone = _lone_rows(model, high_leverage)
    single = np.concatenate([pulling, dominant])
    p_value = 1.0
    if len(single):
        p_value = fit.n * float(residual_chance(squared[single].max(), df))
        p_value = 2 * min(p_value, cooks_chance(fit, cooks[single].max()))
    clear = p_value < thresholds.CLEAR
    clump = NO_ROWS if len(lone) else _clump(fit, high_leverage, cooks)

    influential = np.array(list(dict.fromkeys([*lone, *single, *clump])), dtype=np.intp)
    unusual = Unusual(model, outliers, high_leverage, influential, leverage_cutoff, cutoff)
    if len(lone):
        return Verdict("problem", "lone", lone, 0.0), unusual
    if clear or len(clump):
        return Verdict("problem", "clear" if clear else "clump", None, p_value), unusual
    if df < thresholds.FEWEST_DF:
        return Verdict("not_checked", "too_few"), unusual
    if len(influential):
        return Verdict("caution", "possible", None, p_value), unusual
    return Verdict("ok", "outliers" if len(outliers) else "none"), unusual


def _lone_rows(model: Model, high_leverage: Array) -> Array:
    """Rows that set a slope by themselves. A group of one is a matter of design, and is left to the leverage."""
    fit, design = model.fit, model.design
    numeric = [design.value(node).values for node in model.formula.variables if not design.value(node).is_factor]
    if not numeric:
        return NO_ROWS
    leverage = fit.leverage[high_leverage]
    if len(model.formula.variables) == 1 and fit.rank <= 2:
        return high_leverage[leverage >= thresholds.LONE_LEVERAGE]

    def sets_a_slope(row: int, values: Array) -> bool:
        others = np.delete(values, row, axis=0)
        indicator = np.isin(values[row], (0, 1)).all() and np.isin(others[0], (0, 1)).all()
        return bool((others == others[0]).all() and (values[row] != others[0]).any() and not indicator)

    pinned = high_leverage[leverage == 1][: thresholds.LARGEST_CLUMP]
    return np.array([row for row in pinned if any(sets_a_slope(row, values) for values in numeric)], dtype=np.intp)


def _clump(fit: Fit, high_leverage: Array, cooks: Array) -> Array:
    """A few rows that pull together, so that leaving out any one changes little."""
    most = min(thresholds.LARGEST_CLUMP, fit.n // 8)
    far = high_leverage[fit.leverage[high_leverage] < 1]
    pulling = _largest_first(cooks, cooks >= thresholds.CLUMP_COOKS_DISTANCE / (2 * thresholds.LARGEST_CLUMP) ** 2)
    pulling = pulling[fit.leverage[pulling] >= thresholds.CLUMP_LEVERAGE_MULTIPLE * fit.rank / fit.n]
    for count in range(most, 1, -1):
        # Rows picked by their residuals could have been any rows, which the evidence must allow for.
        for rows, choices in ((far[:count], 1), (pulling[:count], comb(fit.n, count))):
            on_one_side = abs(np.sign(fit.weighted_residuals[rows]).sum()) == count
            joint = joint_influence(fit, rows) if on_one_side else None
            if (
                joint
                and joint.cooks_distance >= thresholds.CLUMP_COOKS_DISTANCE
                and joint.least_miss >= thresholds.CLUMP_MISS
                and joint.p_value * choices * thresholds.LARGEST_CLUMP < thresholds.CLEAR
            ):
                return rows
    return NO_ROWS
