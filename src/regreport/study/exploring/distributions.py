"""Judges the shape of one variable's distribution."""

import numpy as np

from regreport.columns import Array, Column, present_levels
from regreport.formula import Node
from regreport.numerics.quantiles import five_numbers
from regreport.results.exploration import Categories, Distribution, Shape

MOST_VALUES_COUNTED = 6
FEWEST_FOR_A_SHAPE = 15
PILE = 0.2  # The share of the rows at one end that is told by itself.
_GRID = 200


def categories(node: Node, column: Column) -> Categories:
    column = present_levels(column)
    counts = np.bincount(column.values[column.values >= 0].astype(np.intp)).tolist()
    return Categories(node, column, sum(counts), list(zip(column.levels, counts, strict=True)))


def distribution(node: Node, column: Column) -> Distribution:
    ordered = np.sort(column.values)
    ordered = ordered[: np.searchsorted(ordered, np.nan)]
    n, five = len(ordered), five_numbers(ordered)
    starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
    distinct, counts = ordered[starts], np.diff(starts, append=n)
    few = len(distinct) <= min(MOST_VALUES_COUNTED, n / 2)
    end = 0 if counts[0] >= counts[-1] else -1
    piled = not few and counts[end] >= max(PILE * n, 5, 2 * counts[1:-1].max(initial=0))
    shaped = n >= FEWEST_FOR_A_SHAPE and not few and column.kind == "number"
    peaks = _peaks(ordered, distinct) if shaped and not piled else []
    shape, to_the_right = _skew(ordered) if shaped else ("unknown", False)
    reach = 1.5 * (five[3] - five[1]) if five[3] > five[1] and not few else np.inf
    reach *= 1 + 1e-12  # A value on the fence is inside it, however the subtraction was rounded.
    farthest = five[0] if five[1] - five[0] > five[4] - five[3] else five[4]
    return Distribution(
        node,
        column,
        n,
        mean=float(ordered.mean()),
        sd=float(ordered.std(ddof=1)),
        five_numbers=five,
        few_values=list(zip(distinct.tolist(), counts.tolist(), strict=True)) if few else [],
        pile=(float(distinct[end]), int(counts[end])) if piled else None,
        shape="peaks" if len(peaks) > 1 else "unknown" if piled and shape == "symmetric" else shape,
        to_the_right=to_the_right,
        peaks=peaks,
        low_outliers=int(np.searchsorted(ordered, five[1] - reach)),
        high_outliers=n - int(np.searchsorted(ordered, five[3] + reach, side="right")),
        farthest=int(np.argmax(column.values == farthest)),
        whole=bool((distinct == np.rint(distinct)).all()),
    )


def _skew(ordered: Array) -> tuple[Shape, bool]:
    """Grade the skewness of the bulk of the values, so that one stray value does not decide the shape."""
    trim = max(1, len(ordered) // 200)
    bulk = np.clip(ordered, ordered[trim], ordered[-1 - trim])
    if bulk[0] == bulk[-1]:
        return "unknown", False
    scores = (bulk - bulk.mean()) / bulk.std()
    skewness = float((scores * scores) @ scores / len(scores))
    if abs(skewness) < 0.3:
        return "symmetric", False
    # A long tail on one side and a bulk that leans to the other have no one word.
    low, middle, high = ordered[np.rint(np.array([0.05, 0.5, 0.95]) * (len(ordered) - 1)).astype(int)]
    if (high + low - 2 * middle) * np.sign(skewness) < -0.05 * (high - low):
        return "unknown", False
    return "slight skew" if abs(skewness) < 0.65 else "skew" if abs(skewness) < 1.5 else "strong skew", skewness > 0


def _peaks(ordered: Array, distinct: Array) -> list[float]:
    """Return the peaks of a smoothed histogram that a valley deeper than chance parts from every higher one."""
    n = len(ordered)
    low, high = ordered[n // 200], ordered[-1 - n // 200]
    if low == high:
        return []
    # The width is at least the step that the values were recorded in, or every value would be a peak.
    width = max(0.9 * ordered.std() * n**-0.2, (high - low) / 25, float(np.median(np.diff(distinct))))
    edges = np.linspace(low - width, high + width, _GRID + 1)
    counts, centres = np.diff(np.searchsorted(ordered, edges)), (edges[1:] + edges[:-1]) / 2
    kernel = np.exp(-0.5 * ((centres[:, None] - centres) / width) ** 2)
    height = kernel @ counts
    tops = np.flatnonzero((height[1:-1] > height[:-2]) & (height[1:-1] >= height[2:])) + 1

    def is_parted(top: int, higher: int) -> bool:
        valley = min(top, higher) + int(np.argmin(height[min(top, higher) : max(top, higher)]))
        chance = np.sqrt((kernel[top] - kernel[valley]) ** 2 @ counts)
        return bool(height[valley] < 0.75 * height[top] and height[top] - height[valley] > 2.5 * chance)

    found: list[int] = []
    for top in sorted(tops.tolist(), key=lambda at: -height[at]):
        if height[top] > 0.15 * height.max() and all(is_parted(top, higher) for higher in found):
            found.append(top)
    return sorted(np.clip(centres[found], low, high).tolist())
