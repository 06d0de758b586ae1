"""Which rows are outliers, which have high leverage, and on which does the fit depend?"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb

import numpy as np
from scipy import special

from regreport.checks.changes import PossibleChanges, is_wide
from regreport.checks.check import CLEAR, FEWEST_DF, Check
from regreport.checks.residuals import Residuals
from regreport.columns import Array
from regreport.models.least_squares import Fit
from regreport.models.linear import LinearModel
from regreport.results.checks import ModelChange, RowSet, Status, UnusualRows, Verdict

OUTLIER_LEVEL = 0.05  # For all rows together, by Bonferroni's rule.
SMALLEST_OUTLIER = 3.0
LEVERAGE_MULTIPLE = 3.0  # Of the average leverage.
COOKS_DISTANCE = 0.5
DOMINANT_SHARE = 1 / 3  # An outlier with this share of the residual sum of squares is influential through σ̂.
# An influential row with either of these outranks the spread and shape of the residuals.
COMMANDING_LEVERAGE = 0.5
COMMANDING_COOKS_DISTANCE = 20.0
LONE_LEVERAGE = 0.97  # The slope of a line then rests on one row.
LARGEST_CLUMP = 5  # Of rows that are tested together.
CLUMP_COOKS_DISTANCE = 1.0
CLUMP_LEVERAGE_MULTIPLE = 1.5
CLUMP_MISS = 3.0  # Standard errors by which the other rows must miss each of them.
_MOST_LEVERS = 2_000
NO_ROWS = np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False, kw_only=True)
class InfluenceVerdict(Verdict):
    model: LinearModel
    unusual: UnusualRows

    @cached_property
    def refit(self) -> LinearModel | None:
        """Return the model without the influential rows, if there are some and enough others."""
        rows = self.unusual.influential
        refit = self.model.without(rows) if 0 < len(rows) < self.model.fit.df_residual else None
        return refit if refit and refit.fit.rank else None


def residual_chance(squared: Array | float, df: int) -> Array:
    """Return the chance that one row's squared standardized residual is this large, under normal errors."""
    return special.betainc((df - 1) / 2, 0.5, np.clip(1 - squared / df, 0, 1))


def cooks_chance(fit: Fit, distance: float) -> float:
    """Return a bound on the chance that normal errors give any row of this design so large a Cook's distance."""
    leverage = fit.leverage[(fit.leverage > 0) & (fit.leverage < 1)]
    if len(leverage) > _MOST_LEVERS:  # The rest add next to nothing.
        leverage = np.partition(leverage, -_MOST_LEVERS)[-_MOST_LEVERS:]
    return float(residual_chance(distance * fit.rank * (1 - leverage) / leverage, fit.df_residual).sum())


@dataclass(frozen=True)
class JointInfluence:
    cooks_distance: float
    p_value: float  # That the rows follow the same model as the rest.
    least_miss: float  # The smallest of their errors as predicted from the rest, in standard errors.


def joint_influence(fit: Fit, rows: Array) -> JointInfluence | None:
    """Measure the influence of a few rows left out together, or return None if the rest cannot be fitted."""
    basis, residuals, df = fit.basis[rows], fit.weighted_residuals[rows], fit.df_residual - len(rows)
    room = np.eye(len(rows)) - basis @ basis.T
    if df < 1 or np.linalg.eigvalsh(room)[0] < 1e-9:
        return None
    inverse = np.linalg.inv(room)
    misses = inverse @ residuals
    variance = max(fit.sse - misses @ residuals, 1e-14 * fit.sse) / df
    return JointInfluence(
        float(((misses @ basis) ** 2).sum() / fit.rank / fit.sigma**2),
        float(special.fdtrc(len(rows), df, misses @ residuals / len(rows) / variance)),
        float(np.min(np.abs(misses) / np.sqrt(variance * np.diag(inverse)))),
    )


def _largest_first(values: Array, flags: Array) -> Array:
    rows = np.flatnonzero(flags)
    return rows[np.argsort(-values[rows], kind="stable" if len(rows) < 1_000 else None)]


def check_influence(residuals: Residuals) -> InfluenceVerdict:
    model = residuals.model
    fit, leverage, df = model.fit, model.fit.leverage, model.fit.df_residual
    average = fit.rank / fit.n
    leverage_cutoff = min(LEVERAGE_MULTIPLE * average, (1 + average) / 2)  # In few rows, half-way to 1.
    high_leverage = _largest_first(leverage, leverage > leverage_cutoff)
    bonferroni = -float(special.stdtrit(df - 1, OUTLIER_LEVEL / 2 / fit.n)) if df > 1 else np.nan
    cutoff = max(bonferroni, SMALLEST_OUTLIER)
    cutoffs = leverage_cutoff, cutoff, COOKS_DISTANCE
    if fit.exact or df < 3:
        unusual = UnusualRows(NO_ROWS, high_leverage, NO_ROWS, *cutoffs)
        return InfluenceVerdict("not_checked", "exact" if fit.exact else "too_few", model=model, unusual=unusual)
    # Compared as standardized residuals, which stay finite where the other rows fit exactly.
    squared, cooks = model.rows.standardized**2, model.rows.cooks_distance
    outliers = _largest_first(squared, squared > df * cutoff**2 / (df - 1 + cutoff**2))
    dominant = outliers[squared[outliers] >= DOMINANT_SHARE * df]
    pulling = _largest_first(cooks, cooks >= COOKS_DISTANCE)
    lone = _lone_rows(model, high_leverage)
    single = np.concatenate([pulling, dominant])
    p_value = 1.0
    if len(single):
        p_value = fit.n * float(residual_chance(squared[single].max(), df))
        p_value = 2 * min(p_value, cooks_chance(fit, cooks[single].max()))
    clear = p_value < CLEAR
    clump = NO_ROWS if len(lone) else _clump(fit, high_leverage, cooks)

    influential = np.array(list(dict.fromkeys([*lone, *single, *clump])), dtype=np.intp)
    status: Status = "problem"
    if len(lone) or clear or len(clump):
        reason = "lone" if len(lone) else "clear" if clear else "clump"
    elif df < FEWEST_DF:
        status, reason = "not_checked", "too_few"
    elif len(influential):
        status, reason = "caution", "possible"
    else:
        status, reason = "ok", "outliers" if len(outliers) else "none"
    why = reason if reason in ("lone", "clump") else "cooks" if len(pulling) else "sigma"
    return InfluenceVerdict(
        status,
        reason,
        p_value,
        {"cutoff": COOKS_DISTANCE, "lone": RowSet(lone)},
        stands_alone=bool(len(lone)),
        rank=_rank(leverage[influential], cooks[influential], leverage_cutoff, bool(len(lone))),
        model=model,
        unusual=UnusualRows(outliers, high_leverage, influential, *cutoffs, why),
    )


def _rank(leverage: Array, cooks: Array, leverage_cutoff: float, lone: bool) -> float | None:
    """Rank commanding rows above unequal spread, and rows far out in x above long tails, which move no row in x."""
    if np.any(leverage >= COMMANDING_LEVERAGE) or np.any(cooks >= COMMANDING_COOKS_DISTANCE):
        return 0 if lone else 2.5
    return 3.5 if np.any(leverage > leverage_cutoff) else None


def _lone_rows(model: LinearModel, high_leverage: Array) -> Array:
    """Find the rows that set a slope by themselves, other than a group of one, which is left to the leverage."""
    fit, design = model.fit, model.design
    numeric = [design.value(node).values for node in model.formula.variables if not design.value(node).is_factor]
    if not numeric:
        return NO_ROWS
    leverage = fit.leverage[high_leverage]
    if len(model.formula.variables) == 1 and fit.rank <= 2:
        return high_leverage[leverage >= LONE_LEVERAGE]

    def sets_a_slope(row: int, values: Array) -> bool:
        others = np.delete(values, row, axis=0)
        indicator = np.isin(values[row], (0, 1)).all() and np.isin(others[0], (0, 1)).all()
        return bool((others == others[0]).all() and (values[row] != others[0]).any() and not indicator)

    pinned = high_leverage[leverage == 1][:LARGEST_CLUMP]
    return np.array([row for row in pinned if any(sets_a_slope(row, values) for values in numeric)], dtype=np.intp)


def _clump(fit: Fit, high_leverage: Array, cooks: Array) -> Array:
    """Find a few rows that pull the fit together, so that leaving out any one of them changes little."""
    most = min(LARGEST_CLUMP, fit.n // 8)
    far = high_leverage[fit.leverage[high_leverage] < 1]
    pulling = _largest_first(cooks, cooks >= CLUMP_COOKS_DISTANCE / (2 * LARGEST_CLUMP) ** 2)
    pulling = pulling[fit.leverage[pulling] >= CLUMP_LEVERAGE_MULTIPLE * fit.rank / fit.n]
    for count in range(most, 1, -1):
        # Rows picked by their residuals could have been any rows, which the evidence must allow for.
        for rows, choices in ((far[:count], 1), (pulling[:count], comb(fit.n, count))):
            on_one_side = abs(np.sign(fit.weighted_residuals[rows]).sum()) == count
            joint = joint_influence(fit, rows) if on_one_side else None
            if (
                joint
                and joint.cooks_distance >= CLUMP_COOKS_DISTANCE
                and joint.least_miss >= CLUMP_MISS
                and joint.p_value * choices * LARGEST_CLUMP < CLEAR
            ):
                return rows
    return NO_ROWS


def _remedies(possible: PossibleChanges, verdict: Verdict) -> Iterator[ModelChange]:
    # One stray row is no reason to change the scale: the variable must be skewed without it.
    wide = () if possible.binary else possible.wide
    logs_y = "log" in possible.responses and is_wide(possible.model.design.response)
    yield from [ModelChange(logged=wide)] * bool(wide) + [ModelChange("log")] * logs_y
    yield from [ModelChange("log", wide)] * (logs_y and bool(wide))


CHECK = Check(
    "influence",
    check_influence,
    rank=5,
    caution_rank=3,
    is_condition=False,
    symptoms=("linearity", "constant_variance", "normality"),
    effect_on_tests="doubtful",
    remedies=_remedies,
)
