"""Finds rows that stand apart from the pattern of the rest, even where they hide one another from least squares.

A trimmed fit sets the doubtful rows aside. A forward search (Atkinson and Riani, 2000) takes them back, nearest
first, and each set that is still out on the way is tested.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from regreport.checks.check import CLEAR, FEWEST_DF
from regreport.checks.left_out import LeftOut, leave_out
from regreport.checks.residuals import Residuals, robust_sd
from regreport.columns import Array
from regreport.models.least_squares import Fit
from regreport.numerics.positions import scattered
from regreport.numerics.trimmed_squares import trimmed_shifts
from regreport.records import read_only

ORDINARY_MISS = 2.5  # In standard errors, as are all misses here.
LEAST_MISS = 3.0
LARGEST_SHARE = 0.4  # Of all rows, and of the rows of any one level.
# The nearest stray row is missed by this many times as much as the farthest other row.
LEAST_GAP = 1.3
CLUSTER_LEVERAGE = 0.5
_AFFORDABLE = 2_000_000  # Doubtful rows × columns.
_SMALL_SAMPLE = 500
_ROWS_BEFORE_THE_GAP = 10


@read_only(eq=False)
class StrayRows:
    left_out: LeftOut
    gap: float  # The least miss among them over the largest among the rest.

    @property
    def rows(self) -> Array:
        """Return the rows, with the farthest first."""
        return self.left_out.rows[np.argsort(-self.left_out.misses, kind="stable")]

    @cached_property
    def far_cluster(self) -> bool:
        """Tell whether these are several rows, missed alike, that hold most of the leverage in some direction."""
        out = self.left_out
        own, sigma = out.fit.basis[out.rows], (out.sse / (out.fit.df_residual - len(out.rows))) ** 0.5
        alike = len(own) > 1 and out.on_one_side and out.errors.std() <= ORDINARY_MISS * sigma
        return bool(alike and np.linalg.eigvalsh(own.T @ own)[-1] >= CLUSTER_LEVERAGE)

    @property
    def separation(self) -> float:
        """Return the width of the gap, scaled up for several rows, which a long tail seldom throws out together."""
        return float(len(self.left_out.rows) ** 0.5 * np.log(self.gap))


def find_stray_rows(residuals: Residuals) -> list[StrayRows]:
    """Return each set of rows that matters, that chance does not explain and that a gap parts from the rest."""
    fit = residuals.model.fit
    if residuals.response_kind == "binary":
        return []
    found: dict[bytes, StrayRows] = {}
    for shift in trimmed_shifts(fit.basis, fit.weighted_residuals)[: 1 + (fit.n <= _SMALL_SAMPLE)]:
        for stray in _forward_search(fit, _doubtful_rows(fit, shift)):
            found.setdefault(np.sort(stray.left_out.rows).tobytes(), stray)
    return [
        stray
        for stray in found.values()
        if stray.gap >= LEAST_GAP
        and stray.left_out.log_p_value < np.log(CLEAR)
        and _a_minority(residuals, stray.left_out.rows)
        and not _only_rounding(residuals, stray)
    ]


def _doubtful_rows(fit: Fit, shift: Array) -> Array:
    distances = np.abs(fit.weighted_residuals - fit.basis @ shift)
    scale = robust_sd(distances[scattered(fit.n, 2_000)])
    rows = np.flatnonzero(distances > ORDINARY_MISS * scale)
    if fit.n > _SMALL_SAMPLE:  # The trimmed fit is then close enough to show where a gap could be.
        ordered = np.sort(np.append(distances[rows], ORDINARY_MISS * scale))
        gaps = np.flatnonzero(ordered[1:] > LEAST_GAP**0.5 * ordered[:-1])
        rows = rows[distances[rows] >= ordered[max(gaps[0] - _ROWS_BEFORE_THE_GAP, 0)]] if len(gaps) else rows[:0]
    most = max(min(fit.df_residual // 2, fit.df_residual - FEWEST_DF, _AFFORDABLE // fit.rank), 0)
    return rows if len(rows) <= most else rows[np.argsort(-distances[rows], kind="stable")[:most]]


def _forward_search(fit: Fit, rows: Array) -> Iterator[StrayRows]:
    farthest = ORDINARY_MISS
    while len(rows) and (out := leave_out(fit, rows)).matters:
        order = np.argsort(out.misses, kind="stable")
        misses = out.misses[order]
        if misses[0] >= LEAST_MISS:
            yield StrayRows(out, float(misses[0] / farthest))
        taken = int(np.searchsorted(misses, ORDINARY_MISS)) or _rows_before_a_gap(misses)
        farthest, rows = max(misses[taken - 1], ORDINARY_MISS), rows[order[taken:]]


def _rows_before_a_gap(misses: Array) -> int:
    """Return how many of these sorted misses to take back at once: one of a few, and up to half of very many."""
    count = max(len(misses) // (2 if len(misses) > 200 else 8), 1)
    gaps = np.flatnonzero(misses[1:count] >= LEAST_GAP * misses[: count - 1])
    return int(gaps[0]) + 1 if len(gaps) else count


def _a_minority(residuals: Residuals, rows: Array) -> bool:
    """Tell whether the rest are most of the rows, and of each level, and are not piled on one value."""
    design = residuals.model.design
    for node in residuals.factors:
        codes = design.value(node).values.astype(np.intp)
        sizes = np.bincount(codes)
        if (np.bincount(codes[rows], minlength=len(sizes)) > np.maximum(LARGEST_SHARE * sizes, 1)).any():
            return False
    # A trimmed fit clings to a floor or a ceiling, from which any other value then looks stray.
    rest = np.delete(design.response, rows)
    piled = max(np.count_nonzero(rest == end) for end in (rest.min(), rest.max()))
    return len(rows) <= LARGEST_SHARE * len(design.response) and bool(piled <= LARGEST_SHARE * len(rest))


def _only_rounding(residuals: Residuals, found: StrayRows) -> bool:
    """Tell whether the gap is only the step between two values of a coarse response, such as a rating or a count."""
    model, out = residuals.model, found.left_out
    steps = np.diff(np.unique(model.design.response[scattered(model.fit.n, 2_000)]))
    errors = out.errors if model.fit.root_weights is None else out.errors / model.fit.root_weights[out.rows]
    return bool(len(steps) and np.abs(errors).min() * (1 - 1 / found.gap) < 1.5 * steps.min())
