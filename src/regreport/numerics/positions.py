"""Where rows lie along a variable, found without sorting a million of them."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from regreport.columns import Array
from regreport.records import read_only

_SKETCH = 4_000
_GOLDEN = (5**0.5 - 1) / 2


def scattered(n: int, count: int) -> Array:
    """Return about `count` positions out of n, in order, that no period in the rows can line up with."""
    return np.arange(n) if n <= count else _golden_positions(n, count).copy()


@lru_cache(maxsize=8)
def _golden_positions(n: int, count: int) -> Array:
    return np.unique((np.arange(count) * _GOLDEN % 1 * n).astype(np.intp))


@read_only(eq=False)
class Positions:
    """The landmarks only place knots and bins, so a sketch serves. Every statistic uses all rows."""

    values: Array

    @cached_property
    def sketch(self) -> Array:
        """Return a sorted sample of the values, with the smallest and the largest at its ends."""
        values = self.values
        if len(values) <= _SKETCH:
            return np.sort(values)
        return np.concatenate([[values.min()], np.sort(values[scattered(len(values), _SKETCH)]), [values.max()]])

    @property
    def low(self) -> float:
        return float(self.sketch[0])

    @property
    def span(self) -> float:
        return float(self.sketch[-1] - self.sketch[0])

    def quantiles(self, *shares: float) -> Array:
        return self.sketch[np.rint(np.array(shares) * (len(self.sketch) - 1)).astype(np.intp)]

    @cached_property
    def varies(self) -> bool:
        return self.span > 1e-13 * max(abs(self.low), abs(self.low + self.span))

    @cached_property
    def has_middle(self) -> bool:
        """Return whether there are three distinct values, the fewest that can show a bend."""
        low, high = self.low + 1e-9 * self.span, self.low + (1 - 1e-9) * self.span
        return self.varies and any(((part > low) & (part < high)).any() for part in (self.sketch, self.values))

    @cached_property
    def _centre_and_width(self) -> tuple[float, float]:
        low, middle, high = self.quantiles(0.15, 0.5, 0.85)
        return middle, high - low if high - low > 1e-9 * self.span else self.span

    def squashed(self, rows: slice = slice(None)) -> Array:
        """Map the values to between −1 and 1 so that, as with ranks, a far-out row cannot decide a trend."""
        centre, width = self._centre_and_width
        offset = self.values[rows] - centre
        return offset / (np.abs(offset) + width)

    def parts(self, count: int) -> Array:
        """Return each row's part, from 0, among up to `count` parts of about equal size. Ties stay together."""
        steps = np.flatnonzero(np.diff(self.sketch) > 1e-9 * self.span)
        codes = np.zeros(len(self.values), dtype=np.int8)
        if len(steps):
            wanted = np.arange(1, count) / count * len(self.sketch) - 1
            for step in set(steps[np.abs(steps - wanted[:, None]).argmin(axis=1)]):
                codes += self.values > (self.sketch[step] + self.sketch[step + 1]) / 2
        return codes.astype(np.intp)


def binned_strength(positions: Positions, series: list[Array], bins: int = 16) -> list[float]:
    """Return each series' sum of squares between bins of the variable: a quick way to rank many variables."""
    counts, sums = np.zeros(bins + 1), np.zeros((len(series), bins + 1))
    for start in range(0, len(positions.values), 32_768):
        rows = slice(start, start + 32_768)
        codes = ((positions.squashed(rows) + 1) * (bins / 2)).astype(np.intp)
        counts += np.bincount(codes, minlength=bins + 1)
        for total, values in zip(sums, series, strict=True):
            total += np.bincount(codes, values[rows], bins + 1)
    return list((sums**2 / np.maximum(counts, 1)).sum(axis=1) - sums.sum(axis=1) ** 2 / counts.sum())


def blocks(n: int, width: int) -> Iterator[slice]:
    """Yield runs of rows that fit the processor's cache, so that no second copy of a tall matrix is made."""
    size = max(8 * width, 65_536 // max(width, 1))
    return (slice(start, start + size) for start in range(0, n, size))
