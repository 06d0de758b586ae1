"""Layers that several figures are built from."""

from dataclasses import replace

import numpy as np

from regreport.columns import Array
from regreport.figures.plot import HALF, THIRD, Area, Axis, Density, Layer, Line, Points
from regreport.numerics.positions import blocks
from regreport.wording.context import Wording
from regreport.wording.vocabulary import Variable

# Beyond these, a scatterplot becomes a density. They keep a page with twenty plots under a megabyte.
MOST_POINTS, MOST_PANEL_POINTS = 2_000, 1_000
_MOST_STRAYS = 250


def axis(x: Variable) -> Axis:
    if x.column is not None and x.column.is_factor and x.column.kind == "text":
        return Axis(x.label, categories=x.column.levels)
    if x.column is not None and x.is_date:
        return Axis(x.label, first_day=x.column.origin)
    return Axis(x.heading)


def fitted_axis(words: Wording, response: Variable) -> Axis:
    return replace(axis(response), label=words.say.figures.fitted_axis(response))


def observed(words: Wording) -> Array:
    """Return the response in its original units, where the model's scale leads back to them."""
    column = words.results.scale.column
    return words.results.columns[column].values if column else words.rows.response


def panel_size(count: int) -> tuple[float, float]:
    """Return the size of each of this many plots under one caption."""
    return {1: HALF, 2: HALF, 4: (HALF[0], THIRD[1])}.get(count, THIRD)


def scatter(x: Array, y: Array, most: int = MOST_POINTS) -> list[Layer]:
    """Draw every row as a point or, if they are too many, as shading with points only in the sparse places."""
    if len(x) <= most:
        return [Points(x, y)]
    fineness = min(len(x) ** 0.25, 16) * (most / MOST_POINTS) ** 0.5
    grid = (round(10 * fineness), round(5 * fineness))
    if np.isnan(x.sum() + y.sum()):
        known = ~np.isnan(x + y)
        return scatter(x[known], y[known], most)
    spans = [(float(v.min()), float(v.max())) for v in (x, y)]
    widths = [(high - low) / (cells - 1) or 1.0 for (low, high), cells in zip(spans, grid, strict=True)]
    cell = np.empty(len(x), dtype=np.int16)
    for rows in blocks(len(x), 1):
        cell[rows] = np.rint((y[rows] - spans[1][0]) / widths[1]) * grid[0] + np.rint(
            (x[rows] - spans[0][0]) / widths[0]
        )
    counts = sum(np.bincount(cell[rows], minlength=grid[0] * grid[1]) for rows in blocks(len(x), 1))
    counts = np.reshape(counts, grid[::-1])

    # The rows of the rarest cells are drawn as points instead, farthest from the bulk first.
    up, across = np.nonzero(counts)
    weights = counts[up, across]
    distance = np.zeros(len(up))
    for position in (up, across):
        offset = position - np.average(position, weights=weights)
        distance += offset**2 / (np.average(offset**2, weights=weights) or 1)
    rare = np.flatnonzero(weights <= 2)
    rare = rare[np.lexsort((-distance[rare], weights[rare]))]
    rare = rare[np.cumsum(weights[rare]) <= _MOST_STRAYS]
    counts[up[rare], across[rare]] = 0
    strays = np.flatnonzero((counts.ravel() == 0)[cell])
    edges = [
        (low - width / 2, low + width * (cells - 0.5))
        for (low, _), width, cells in zip(spans, widths, grid, strict=True)
    ]
    return [Density(counts, *edges), Points(x[strays], y[strays], style="stray")]


def jitter(positions: Array, width: float = 0.3) -> Array:
    """Spread rows sideways by a fixed, even pattern, so that the same data always gives the same picture."""
    spread = np.arange(len(positions)) * 0.6180339887
    return positions + (spread - np.floor(spread) - 0.5) * width


def horizontal(y: float) -> Line:
    """Return a horizontal line across the whole plot."""
    return Line(np.array([-np.inf, np.inf]), np.array([y, y]), "guide")


def vertical(x: float, style: str = "guide", label: str = "") -> Line:
    return Line(np.array([x, x]), np.array([-np.inf, np.inf]), style, label=label)  # type: ignore[arg-type]


def pieces(*corners: Array | float) -> Array:
    """Return one coordinate of many small shapes, given corner by corner, with NaN between the shapes."""
    return np.column_stack(np.broadcast_arrays(*corners, np.nan)).ravel()


def band(x: Array, low: Array, high: Array) -> tuple[Array, Array]:
    known = ~(np.isnan(low) | np.isnan(high))
    x, low, high = x[known], low[known], high[known]
    return np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]])


def bin_edges(values: Array, rows: int | None = None) -> Array:
    """Round edges, with a bin count that suits `rows` values."""
    low, high = float(values.min()), float(values.max())
    bins = min(60, max(5, 2 * (rows or len(values)) ** (1 / 3) + 1))
    rough = (high - low) / bins or abs(low) or 1
    power = 10 ** np.floor(np.log10(rough))
    width = min((factor * power for factor in (1, 2, 2.5, 5, 10)), key=lambda w: abs(np.log(w / rough)))
    first = np.floor(low / width)
    return np.arange(first, max(np.floor(high / width), first) + 1.5) * width


def histogram(values: Array, edges: Array) -> Area:
    bins = np.clip((values - edges[0]) / (edges[1] - edges[0]), 0, len(edges) - 2)
    counts = np.bincount(bins.astype(np.intp), minlength=len(edges) - 1)
    left, right = edges[:-1], edges[1:]
    return Area(pieces(left, left, right, right), pieces(0, counts, counts, 0), "bars")


def only_largest(values: Array) -> int | None:
    """Return the position of the largest value, unless another equals it."""
    tied = np.flatnonzero(np.isclose(values, np.fmax.reduce(values), rtol=1e-9, atol=0))
    return int(tied[0]) if len(tied) == 1 else None
