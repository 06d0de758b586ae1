"""All the checks of one model, and which problem best explains the others."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regreport.columns import Array
from regreport.diagnostics import normality, serial, spread
from regreport.diagnostics.rows import RowMeasures, shared_shift_sum_sq
from regreport.findings.checks import thresholds
from regreport.findings.checks.collinearity import check_collinearity, term_vifs
from regreport.findings.checks.directions import Directions
from regreport.findings.checks.independence import check_file_order, check_stated_order
from regreport.findings.checks.influence import NO_ROWS, Unusual, check_influence
from regreport.findings.checks.linearity import check_linearity
from regreport.findings.checks.normality import check_normality
from regreport.findings.checks.response import ResponseKind, response_kind
from regreport.findings.checks.spread import check_spread
from regreport.findings.checks.verdict import Verdict
from regreport.formula import Node
from regreport.models.linear import Model

CONDITIONS = ("linearity", "independence", "constant_variance", "normality")
# The other checks that each fault can set off.
SYMPTOMS = {
    "linearity": ("independence", "constant_variance", "normality", "influence"),
    "independence": ("linearity", "constant_variance", "normality"),
    "constant_variance": ("normality", "influence"),
    "normality": ("influence",),
    "influence": ("linearity", "constant_variance", "normality"),
}


@dataclass(frozen=True, eq=False)
class Diagnosis:
    model: Model
    checks: dict[str, Verdict]
    main_concern: str | None
    measures: RowMeasures
    unusual: Unusual
    response_kind: ResponseKind

    @property
    def problems(self) -> list[str]:
        return [name for name, verdict in self.checks.items() if verdict.status == "problem"]

    @cached_property
    def shapiro_wilk(self) -> normality.ShapiroWilk | None:
        return None if self.model.fit.exact else normality.shapiro_wilk(self.model.fit.weighted_residuals)

    @cached_property
    def breusch_pagan(self) -> spread.ChiSquareTest | None:
        return spread.breusch_pagan(self.model.fit)

    @cached_property
    def durbin_watson(self) -> serial.DurbinWatson | None:
        """In the stated order, or else the file's."""
        if self.model.sample.order is not None:
            return self.checks["independence"].detail
        return serial.durbin_watson(self.model.fit)

    @cached_property
    def vif(self) -> dict[str, float]:
        return term_vifs(self.model)

    @property
    def curved_in(self) -> Node | None:
        return self._along("linearity")

    @property
    def spread_in(self) -> Node | None:
        return self._along("constant_variance")

    def _along(self, check: str) -> Node | None:
        return self.checks[check].detail.along if self.checks[check].flagged else None


def diagnose(model: Model) -> Diagnosis:
    measures, kind = RowMeasures(model.fit), response_kind(model)
    influence, unusual = check_influence(model, measures)
    checks = _check_conditions(model, measures, unusual, kind)
    checks |= {"influence": influence, "collinearity": check_collinearity(model)}
    if influence.status == "problem" and unusual.refit and any(checks[name].flagged for name in CONDITIONS):
        without = _check_conditions(unusual.refit, RowMeasures(unusual.refit.fit), None, kind)
        for name in (name for name in SYMPTOMS["influence"] if checks[name].flagged):
            curved = name == "linearity" and _curve_fits_better(checks[name], unusual.influential, unusual.refit)
            if not curved and not _persists(without[name]):
                checks[name] = replace(checks[name], status="caution", reason="rows")
    main = _main_concern(checks, unusual, measures)
    for name in SYMPTOMS.get(main or "", ()):
        on_its_own = checks[name].reason in ("file_order", "lone") or (name, kind) == ("normality", "binary")
        if checks[name].flagged and not on_its_own:
            checks[name] = replace(checks[name], follows=main)
    return Diagnosis(model, checks, main, measures, unusual, kind)


def _check_conditions(
    model: Model, measures: RowMeasures, unusual: Unusual | None, kind: ResponseKind
) -> dict[str, Verdict]:
    if model.fit.exact:
        return dict.fromkeys(CONDITIONS, Verdict("not_checked", "exact"))
    directions, order = Directions(model, measures), model.sample.order
    sequence = None if order is None else serial.collection_order(order)
    linearity = check_linearity(directions, sequence)
    if sequence is None:
        independence = check_file_order(model, serial.durbin_watson(model.fit), linearity)
    else:
        independence = check_stated_order(model, sequence)
    shape = check_normality(directions, unusual.outliers if unusual else NO_ROWS, kind == "binary")
    scatter = check_spread(directions)
    if shape.status == "problem" and not model.classical and kind != "binary":
        # Robust errors give no prediction intervals, and allow for the unequal spread that makes tails look heavy.
        if scatter.reason == "clear":
            shape = replace(shape, status="caution", follows="constant_variance")
        elif shape.detail.averaged_out:
            shape = replace(shape, status="caution")
    return dict(zip(CONDITIONS, (linearity, independence, scatter, shape), strict=True))


def _persists(verdict: Verdict) -> bool:
    return verdict.status == "problem" or (verdict.flagged and verdict.p_value < thresholds.PERSISTS)


def _curve_fits_better(linearity: Verdict, rows: Array, refit: Model) -> bool:
    """Than a coefficient for each influential row, which is the same as leaving them out, or one for them all."""
    curve, price = linearity.detail.curve, thresholds.PRICE_OF_A_COEFFICIENT
    fit, extra = curve.fit, price * curve.variance
    rival = min(refit.fit.sse + extra * (len(rows) - 1), fit.sse - shared_shift_sum_sq(fit, rows))
    return bool(rival - (fit.sse - curve.sum_sq + extra * (curve.df - 1)) >= thresholds.BETTER_FIT * curve.variance)


def _main_concern(checks: dict[str, Verdict], unusual: Unusual, measures: RowMeasures) -> str | None:
    """A fault in the mean distorts the spread, and either distorts the shape, so they rank in that order."""
    ranked = [*CONDITIONS, "influence", "collinearity"]
    rows = unusual.influential
    if np.any(measures.leverage[rows] > unusual.leverage_cutoff):  # Long-tailed errors do not move a row in x.
        ranked.insert(ranked.index("normality"), "influence")
    if len(rows) and (
        np.any(measures.leverage[rows] >= thresholds.COMMANDING_LEVERAGE)
        or np.any(measures.cooks_distance[rows] >= thresholds.COMMANDING_COOKS_DISTANCE)
    ):
        ranked.insert(0 if checks["influence"].reason == "lone" else ranked.index("constant_variance"), "influence")
    return next((name for name in ranked if checks[name].status == "problem"), None)
