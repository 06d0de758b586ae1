"""Is the scatter around the model about the same everywhere?"""

from dataclasses import dataclass

import numpy as np

from regreport.columns import Array
from regreport.diagnostics.spread import SpreadChange, part_sds, spread_along, spread_between
from regreport.findings.checks import thresholds
from regreport.findings.checks.directions import Directions
from regreport.findings.checks.verdict import Verdict, grade
from regreport.formula import Node
from regreport.numerics.positions import Positions


@dataclass(frozen=True, eq=False)
class Spread:
    along: Node | None  # None for the fitted values.
    shape: str  # groups, widens, narrows, bulges or pinches.
    sds: Array  # Of the residuals, for each level, or from low values to high. NaN for too small a group.

    @property
    def narrowest(self) -> int:
        return int(np.nanargmin(self.sds))

    @property
    def widest(self) -> int:
        return int(np.nanargmax(self.sds))

    @property
    def ratio(self) -> float:
        return float(self.sds[self.widest] / max(self.sds[self.narrowest], 1e-12 * self.sds[self.widest], 1e-300))


def check_spread(directions: Directions) -> Verdict:
    model, free = directions.model, directions.free
    if not directions.all and not directions.factors:
        return Verdict("not_checked", "one_group")
    residuals = directions.measures.standardized[free] * model.fit.sigma
    tests: list[tuple[SpreadChange, Node | None, Positions | Array]] = []
    for node in directions.factors:
        codes = model.design.value(node).values[free].astype(np.intp)
        large = np.bincount(codes) >= thresholds.SMALLEST_GROUP
        if large.sum() > 1:
            rows = slice(None) if large.all() else large[codes]
            change = spread_between((np.cumsum(large) - 1)[codes[rows]], residuals[rows], directions.information)
            tests.append((change, node, codes))
    # With one factor, the fitted values are only the groups again.
    only_groups = bool(tests) and len(directions.factors) == 1 and not directions.numeric
    looks = len(tests) + (0 if only_groups else len(directions.all))
    for direction in [] if only_groups else directions.likeliest_uneven():
        positions = direction.positions if isinstance(free, slice) else Positions(direction.positions.values[free])
        if positions.varies:
            tests.append((spread_along(positions, directions.sizes, directions.information), direction.node, positions))
    if not tests:
        return Verdict("not_checked", "too_few" if model.fit.df_residual < thresholds.FEWEST_DF else "one_place")

    change, along, where = min(tests, key=lambda test: (test[0].p_value, -test[0].variation))
    spread = _describe(along, where, residuals)
    p_value = min(looks * change.p_value, 1.0)
    sizes = (spread.ratio, thresholds.SPREAD_RATIO), (change.variation, thresholds.SPREAD_VARIATION)
    status, reason = grade(p_value, model.fit.df_residual, *sizes)
    ratio, doubt = thresholds.GROUP_SD_RULE if only_groups else thresholds.FAN_RULE
    if reason == "none" and spread.ratio >= ratio and p_value < doubt:
        status, reason = "caution", "possible"
    if status == "problem" and not model.classical:
        status = "caution"  # Robust and cluster errors do not assume one variance.
    return Verdict(status, reason, spread, p_value)


def _describe(along: Node | None, where: Positions | Array, residuals: Array) -> Spread:
    if not isinstance(where, Positions):
        sds = np.where(np.bincount(where) >= thresholds.SMALLEST_GROUP, part_sds(where, residuals), np.nan)
        return Spread(along, "groups", sds)
    sds = part_sds(where.parts(3), residuals)
    shape = "widens" if sds[-1] > sds[0] else "narrows"
    small, large = sorted(sds[[0, -1]])
    # Whether the middle differs more from the ends than they do from each other.
    if len(sds) == 3 and sds[1] * small > large**2:
        shape = "bulges"
    elif len(sds) == 3 and sds[1] * large < small**2:
        shape = "pinches"
    return Spread(along, shape, sds)
