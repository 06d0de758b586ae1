"""Notices a response that has two values, is a count, or piles up at one end, and the bounds that it keeps to."""

from collections.abc import Iterator

import numpy as np

from regreport.columns import Array, Column
from regreport.numerics.positions import scattered
from regreport.results.response import Pile, ResponseValues, measure_of

FEWEST_ROWS = 7
# Whatever its name, a whole number counts if it starts at 0 or 1, leans right, and has at most this median.
COUNT_MEDIANS = {0: 30, 1: 10}
COUNT_SKEW = 0.3
FEWEST_VALUES = 5  # With fewer, a common value at one end is just a large category.
SMALLEST_PILE = (5, 0.025)  # In rows, and as a share of them.
PILE_HEIGHT = 3.0  # Over the commonest of the next three values.
BIG_PILE = (0.3, 1.5)  # With this share, that height is enough.
_ROWS_SEEN = 20_000


def is_binary(response: Column) -> bool:
    y = response.values
    ends = np.count_nonzero(y == y.min()), np.count_nonzero(y == y.max())
    return bool(response.kind != "date" and len(y) >= FEWEST_ROWS and sum(ends) == len(y) and min(ends) > 1)


def response_values(response: Column, plain: bool) -> ResponseValues:
    """Describe the left side of the formula, which is `plain` if it is a column as it was recorded."""
    if response.kind == "date":
        return ResponseValues()
    low, high = float(response.values.min()), float(response.values.max())
    if is_binary(response):
        return ResponseValues(binary=True, lowest=low, highest=high)
    y = response.values[scattered(len(response.values), _ROWS_SEEN)]
    enough = len(y) >= FEWEST_ROWS
    count = plain and enough and low >= 0 and _is_count(response, y, low)
    piles = list(_piles(y, low, high)) if enough else []
    at = {pile.side: pile.value for pile in piles}
    lowest = at.get("floor", 0.0 if low >= 0 else -np.inf)
    highest = at.get("ceiling", _top_of_scale(response, high) if plain and low >= 0 and not count else np.inf)
    return ResponseValues(False, count, piles, lowest, highest)


def _is_count(response: Column, y: Array, low: float) -> bool:
    if (y % 1).any() or not np.ptp(y):
        return False
    if measure := measure_of(response):
        return measure == "count"
    leans = np.mean((y - y.mean()) ** 3) >= COUNT_SKEW * y.std() ** 3
    # A rating from 1 can lean too, but has no tail.
    has_tail = low == 0 or np.mean(y == y.max()) < 0.05 < (y.max() > 7)
    unrounded = np.mean(y[y > 0] % 5 == 0) < 0.5  # Sums of money and estimates favour round numbers.
    return bool(
        len(y) >= 20 and leans and has_tail and unrounded and np.median(y[y > 0]) <= COUNT_MEDIANS.get(int(low), 0)
    )


def _piles(y: Array, low: float, high: float) -> Iterator[Pile]:
    values, counts = np.unique(y, return_counts=True)
    for pile, neighbours in (
        (Pile("floor", low, float(counts[0] / len(y) * (values[0] == low))), counts[1:4]),
        (Pile("ceiling", high, float(counts[-1] / len(y) * (values[-1] == high))), counts[-4:-1]),
    ):
        rows, height = pile.share * len(y), BIG_PILE[1] if pile.share >= BIG_PILE[0] else PILE_HEIGHT
        beside = neighbours.max(initial=0)
        beyond_chance = rows - beside >= 2 * np.sqrt(rows + beside) or beside == 1
        large = rows >= SMALLEST_PILE[0] and pile.share >= SMALLEST_PILE[1]
        if len(values) >= FEWEST_VALUES and large and rows >= height * beside and beyond_chance:
            yield pile


def _top_of_scale(response: Column, high: float) -> float:
    """Return the top of the scale for a proportion, a percentage, a mark or a grade point average, or infinity."""
    measure = measure_of(response)
    if high <= 1 and (measure == "percentage" or (high >= 0.9 and measure != "amount")) and response.unit != "%":
        return 1.0
    if measure == "gpa" and high <= 4:
        return 4.0
    marked = measure in ("percentage", "score") and high >= 80
    return 100.0 if high <= 100 and (marked or response.unit == "%") else np.inf
