"""A calm curve through a scatterplot."""

import numpy as np

from regreport.columns import Array
from regreport.numerics.positions import Positions

_SPANS = (30, 100, 500), (0.8, 0.75, 0.5)  # Rows, and the share of them in each window: more rows bear more detail.
_FEWEST_ROWS, _FEWEST_VALUES = 8, 3
_MOST_POINTS = 400
_GRID = 80
_WIDE_GAP, _FAR_OUT = 0.25, 0.2  # Shares of the range, and of the rows.


def smooth(x: Array, y: Array) -> tuple[Array, Array] | None:
    """Smooth y by local lines with tricube weights, as in loess, or return None if there are too few distinct x."""
    known = np.isfinite(x) & np.isfinite(y)
    if not known.all():
        x, y = x[known], y[known]
    if len(x) < _FEWEST_ROWS or not (positions := Positions(x)).has_middle:
        return None
    at, means, counts = _pooled((x - positions.low) / positions.span, y, positions)
    if len(at) < _FEWEST_VALUES:
        return None
    if len(at) <= 5:
        return positions.low + positions.span * at, means

    grid = _grid(at, np.cumsum(counts) / len(x))
    offsets = at - grid[:, None]
    nearest = np.argsort(np.abs(offsets), axis=1)
    span = np.interp(len(x), *_SPANS)
    enough = np.maximum((np.cumsum(counts[nearest], axis=1) < span * len(x)).sum(axis=1), 3)
    reach = np.take_along_axis(np.abs(offsets), nearest, axis=1)[np.arange(len(grid)), enough]
    weights = counts * np.clip(1 - np.abs(offsets / (1.05 * reach[:, None])) ** 3, 0, None) ** 3
    weights /= weights.sum(axis=1, keepdims=True)
    centre = (weights * offsets).sum(axis=1)
    apart = offsets - centre[:, None]
    slope = (weights * apart) @ means / ((weights * apart**2).sum(axis=1) + 1e-4 * reach**2)
    return positions.low + positions.span * grid, np.clip(weights @ means - slope * centre, y.min(), y.max())


def _grid(at: Array, reached: Array) -> Array:
    """Choose where to evaluate the curve: only where there are rows, and short of a few far-out ones."""
    first, last = np.searchsorted(reached, [0.001, 0.999])
    while last - first > _FEWEST_VALUES:
        gap = first + np.argmax(np.diff(at[first : last + 1]))
        if at[gap + 1] - at[gap] <= _WIDE_GAP * (at[last] - at[first]) or _FAR_OUT < reached[gap] < 1 - _FAR_OUT:
            break
        first, last = (first, gap) if reached[gap] > 0.5 else (gap + 1, last)
    return at[np.unique(np.rint(np.linspace(first, last, _GRID)).astype(np.intp))]


def _pooled(unit: Array, y: Array, positions: Positions) -> tuple[Array, Array, Array]:
    """Return the mean x, mean y and count, for each distinct x or, with many rows, for each narrow bin."""
    if len(unit) <= _MOST_POINTS:
        codes = np.unique(unit.round(9), return_inverse=True)[1]
    else:
        codes = ((positions.squashed() + 1) * _MOST_POINTS / 2).astype(np.intp)
    counts = np.bincount(codes)
    used = counts > 0
    return np.bincount(codes, unit)[used] / counts[used], np.bincount(codes, y)[used] / counts[used], counts[used]
