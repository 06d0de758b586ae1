"""Tests whether a row's numbers are a statistic of other rows, and how unlikely that would be by chance.

Evidence is counted in bits: a match that one ordinary row in 1,024 would show is worth 10.
"""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

import numpy as np

from regreport.columns import Array

_MISMATCH_BITS = 4  # A row of totals may hold a ratio or a year, so one cell that differs does not settle it.
_DECIMALS_BITS = 4
_MOST_BITS = 30  # For one cell.
_POWERS = 10.0 ** np.arange(16)
_CLOSE_SEARCH = 4096  # Further than this from a section's start, a quick test picks the rows that get the full one.
# Each is often the value of some row, so a case that repeats that row matches in every column at once.
OWN_VALUES = ("min", "max", "median", "quartile", "range")

Span = tuple[int, int]  # The first of some rows, and the one after their last.


class Match(NamedTuple):
    """A row that is a statistic of the rows from `start` up to `end`."""

    statistic: str
    start: int
    end: int
    bits: float


class Numbers:
    """Columns of numbers, with NaN where a cell holds none. `values` has a row for each column of the table."""

    def __init__(self, values: Array) -> None:
        self.values, self.n_rows, self.sign = values, values.shape[1], 1
        present = np.abs(values) < 1e100
        self.sums = np.zeros((len(values), self.n_rows + 1))
        if present.all():
            self.counts = np.broadcast_to(np.arange(self.n_rows + 1), self.sums.shape)
            np.cumsum(values, axis=1, out=self.sums[:, 1:])
        else:
            self.values = np.where(present, values, np.nan)
            self.counts = np.pad(np.cumsum(present, axis=1), ((0, 0), (1, 0)))
            np.cumsum(np.where(present, values, 0), axis=1, out=self.sums[:, 1:])
        step = (1 + self.n_rows // 500) | 1
        picked = self.values[:, np.arange(0, self.n_rows, step)]
        self.samples = [
            np.sort(column[~np.isnan(column)]) if (column == column).any() else _POWERS for column in picked
        ]
        self.padded = np.full((len(values), max(picked.shape[1], len(_POWERS)) + 17), np.inf)
        for padded, sample in zip(self.padded, self.samples, strict=True):
            padded[8 : 8 + len(sample)] = sample
        self.units = np.array([[np.sort(last_digit(sample))[len(sample) // 4]] for sample in self.samples])
        self.large = np.array([[np.sort(np.abs(sample))[(len(sample) - 1) * 7 // 10]] for sample in self.samples])
        self.steps = np.array([[_common_step(sample)] for sample in self.samples])
        self.weights = _without_copies(picked)

    def reversed(self) -> "Numbers":
        """Return the same columns from the last row to the first, without copying them."""
        other = copy(self)
        other.values, other.sums, other.counts = self.values[:, ::-1], self.sums[:, ::-1], self.counts[:, ::-1]
        other.sign = -self.sign
        return other

    def likely_rows(self, start: int, size: int) -> Iterator[tuple[int, list[int]]]:
        """Yield, for stretches of growing size, their end and the rows most like a sum or mean since `start`."""
        low = start
        while low < self.n_rows:
            high = min(low + size, self.n_rows)
            rows = np.arange(low, high) if high - start <= _CLOSE_SEARCH else self._screened(start, low, high)
            # The section may start, or end, a few rows off. The last choice is the whole table.
            starts = np.minimum(start + np.array([[0], [1], [2], [3], [0], [0], [0], [-start]]), rows)
            ends = np.clip(rows - np.array([[0], [0], [0], [0], [1], [2], [3], [-self.n_rows]]), starts, self.n_rows)
            total, count = self._totals(rows, starts, ends)
            cells, expected = self.values[:, None, rows], np.concatenate([total, total / count], axis=1)
            near = np.abs(cells - expected) <= self._tolerance(cells, np.concatenate([count, 1 / count], axis=1))
            at = np.flatnonzero(_is_enough(near, cells).any(axis=0))
            if len(at):
                cells, expected = cells[..., at], expected[..., at]
                bits = self._row_bits(np.where(near[..., at], self._bits(rows[at], expected), -_MISMATCH_BITS), cells)
                bits = bits.max(axis=0) - np.log2(rows[at] - start + 1)
                at = at[bits > -2][np.argsort(-bits[bits > -2], kind="stable")[:4]]
            yield high, rows[at].tolist()
            low, size = high, min(4 * size, 1 << 16)

    def _screened(self, start: int, low: int, high: int) -> Array:
        """Return the rows that are large enough for a sum of thousands, or whose last cell is close to the mean."""
        block, sums, counts = self.values[:, low:high], self.sums[-1], self.counts[-1]
        running = (sums[low:high] - sums[start]) / (counts[low:high] - counts[start])
        close = np.std(self.samples[-1]) / 300
        overall = (sums[-1] - sums[0]) / (counts[-1] - counts[0])
        is_mean = (np.abs(block[-1] - running) < close) | (np.abs(block[-1] - overall) < close)
        limits = 20 * (self.large + self.units)
        means, largest = np.flatnonzero(is_mean), np.unique(np.flatnonzero(np.abs(block) > limits) % (high - low))
        sizes = np.fmax.reduce(np.abs(block[:, largest]) / limits, axis=0)
        if len(means) > 500:  # The column holds few values, and one of them is the mean.
            means = means[:0]
        return low + np.union1d(means, largest[np.argsort(-sizes)[:500]])

    def _totals(self, rows: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
        """Return the sum and the count of each span of rows, leaving out the row that is compared with it."""
        own, inside = self.values[:, None, rows], (starts <= rows) & (rows < ends)
        total = self.sign * (self.sums[:, ends] - self.sums[:, starts]) - inside * np.nan_to_num(own)
        count = self.sign * (self.counts[:, ends] - self.counts[:, starts]) - inside * (own == own)
        return total, np.where(count > 0, count, np.nan)

    def _tolerance(self, cells: Array, terms: Array | float) -> Array:
        """Allow for the rounding of the cell, and of the `terms` numbers behind it where they have decimals."""
        rounded = np.where(self.units < 1, self.units, 0)[..., None] * 0.6 * np.sqrt(terms)
        return 0.5001 * last_digit(cells) + rounded + 1e-10 * (np.abs(cells) + self.large[..., None])

    def _chances(self, rows: Array) -> tuple[Array, Array]:
        """Return, for each cell, the share of its column that equals it, and the share per unit that is near it."""
        cells, size = self.values[:, rows], np.array([[len(sample)] for sample in self.samples])
        k = max(1, min(8, int(np.sqrt(size.max()))))
        places = [
            (np.searchsorted(s, c), np.searchsorted(s, c, "right")) for s, c in zip(self.samples, cells, strict=True)
        ]
        first, after = np.array(places).transpose(1, 0, 2)
        around = self.padded[np.arange(len(cells))[:, None, None], first[..., None] + np.arange(8 - k, 9 + k)]
        reach = np.sort(np.abs(around - cells[..., None]))[..., k]
        ties = (after - first - 1) / size
        # The next number of an even series, such as a year, is no surprise.
        before, earlier = (self.values[:, np.maximum(rows - back, 0)] for back in (1, 2))
        ties[(np.abs(cells - 2 * before + earlier) <= 1e-6 * np.abs(cells - before)) & (rows > 1)] = 1
        ties[cells == 0] = 1  # Any small number rounds to it.
        return ties[:, None], np.where(reach > 0, k / (2 * reach * size), 0)[:, None]

    def _bits(self, rows: Array, expected: Array) -> Array:
        """Return how rare it is for a number in each cell's column to be as close to `expected` as the cell is."""
        ties, density = self._chances(rows)
        chance = np.fmax(ties, density * self._width(self.values[:, None, rows], expected))
        return np.clip(-np.log2(chance), 0, _MOST_BITS)

    def _width(self, cells: Array, expected: Array) -> Array:
        steps = self.steps[..., None]
        in_step = np.abs(cells / steps - np.round(cells / steps)) < 1e-9
        return np.maximum(np.maximum(last_digit(cells), in_step * steps), 2 * np.abs(cells - expected))

    def _row_bits(self, bits: Array, cells: Array) -> Array:
        bits = np.where(np.isnan(cells), 0, bits) * self.weights[:, None, None]
        return np.asarray(np.maximum(bits, 0).sum(axis=0) + np.maximum(np.minimum(bits, 0).sum(axis=0), -40))

    def matches(self, row: int, spans: list[Span], in_full: list[Span]) -> list[Match]:
        """Return the statistics that the row agrees with: the sum and mean of `spans`, and all of those `in_full`."""
        if not spans:
            return []
        starts, ends = np.array(spans).T[..., None]
        total, count = (part[..., 0] for part in self._totals(np.array([row]), starts, ends))
        tried = [(name, span) for name in ("sum", "mean") for span in spans]
        expected, terms = [total, total / count], [count, 1 / count]
        for span in in_full:
            names, values = zip(*_statistics(self._others(row, span)), strict=True)
            tried += [(name, span) for name in names]
            expected.append(np.column_stack(values))
            terms.append(np.repeat(1 / count[:, [spans.index(span)]], len(names), axis=1))
        cells, targets = self.values[:, row, None, None], np.hstack(expected)[..., None]
        near = np.abs(cells - targets) <= self._tolerance(cells, np.hstack(terms)[..., None])
        candidates = np.flatnonzero(_is_enough(near, cells))
        if not len(candidates):
            return []
        bits, width = self._bits(np.array([row]), targets)[..., 0], self._width(cells, targets)[..., 0]
        matches = []
        for at in candidates:
            name, span = tried[at]
            is_large_sum = name == "sum" and np.any(near[:, at] & (np.abs(cells[:, 0]) > 3 * self.large))
            if not is_large_sum and 2 * near[:, at].sum() < np.count_nonzero(cells == cells):
                continue  # Only a large sum is telling by itself: repeated values make other matches common.
            worth = self._given_the_span(bits[:, at], width[:, at], row, span, is_sum=name == "sum")
            worth = np.where(near[:, at, 0], worth, -_MISMATCH_BITS)
            if name == "sum":  # A spreadsheet's row of totals may add up one column and average the next.
                as_mean = at + len(spans)
                worth = np.where(near[:, as_mean, 0] & ~near[:, at, 0], bits[:, as_mean] / 2, worth)
            matches.append(Match(name, *span, self._row_bits(worth[:, None, None], cells).item()))
        return matches

    def _others(self, row: int, span: Span) -> Array:
        start, end = span
        return (
            np.delete(self.values[:, start:end], row - start, axis=1)
            if start <= row < end
            else self.values[:, start:end]
        )

    def _given_the_span(self, bits: Array, width: Array, row: int, span: Span, *, is_sum: bool) -> Array:
        """Give less weight to a value that is usual among its neighbours, and more to a sum far above them all."""
        rows = np.arange(span[1] - 1, span[0] - 1, -1 - (span[1] - span[0]) // 2000)
        cells, others = self.values[:, row], self.values[:, rows[rows != row]]
        low, high = np.fmin.reduce(others, axis=1), np.fmax.reduce(others, axis=1)
        chance = (others == cells[:, None]).mean(axis=1)
        if is_sum:
            ratio = np.abs(cells) / np.fmax(np.fmax(high, -low), 1.5 * self.large[:, 0])
            bits = bits + np.clip(5 * np.log2(np.nan_to_num(ratio)), 0, np.minimum(bits, 8))
        else:
            chance = np.fmax(chance, width / (np.fmax(high, cells) - np.fmin(low, cells) + width))
        if self.n_rows > 100:  # Sorted data repeats whole runs of cells.
            chance[others[:, 0] == cells] = 0.5
        # A mean often shows more decimals than the cases do.
        if (is_finer := (digits := last_digit(cells)) < self.units[:, 0]).any():
            is_finer &= last_digit(np.nan_to_num(others[:, :50])).min(axis=1) > digits
        return np.asarray(np.fmin(bits, -np.log2(chance)) + _DECIMALS_BITS * is_finer)


def _is_enough(near: Array, cells: Array) -> Array:
    """Return where most cells of a row are near what is expected, or one with many digits is."""
    is_long, close = np.zeros_like(near), np.broadcast_to(cells, near.shape)[near]
    is_long[near] = np.abs(close) > 3000 * last_digit(close)
    return np.asarray((2 * near.sum(axis=0) >= (cells == cells).sum(axis=0)) & near.any(axis=0) | is_long.any(axis=0))


def _statistics(others: Array) -> list[tuple[str, Array]]:
    """Return the statistics, other than the sum and the mean, that people put below a column."""
    ordered, columns = np.sort(others), np.arange(len(others))
    size = np.count_nonzero(others == others, axis=1)
    count = np.where(size, size, np.nan)

    def at(position: Array) -> Array:
        position = np.maximum(np.minimum(position, size - 1), 0)
        below, above = ordered[columns, np.floor(position).astype(int)], ordered[columns, np.ceil(position).astype(int)]
        return np.asarray(below + (above - below) * (position % 1))

    squares = np.nansum((others - (np.nansum(others, axis=1) / count)[:, None]) ** 2, axis=1)
    low, first, median, third, high = (at(share * (size - 1)) for share in (0, 0.25, 0.5, 0.75, 1))
    variance = squares / (count - 1)
    spreads = (variance**0.5, (squares / count) ** 0.5, variance, squares / count, (variance / count) ** 0.5)
    return [
        *(("spread", spread) for spread in spreads),
        *(("range", high - low), ("range", third - first)),
        *(("quartile", value) for value in (first, third, at(0.25 * (size + 1) - 1), at(0.75 * (size + 1) - 1))),
        *(("min", low), ("median", median), ("max", high), ("count", count)),
    ]


def last_digit(values: Array) -> Array:
    """Return the place of each number's last decimal: 0.01 for 7.58, and 1 for a whole number."""
    scaled = values[..., None] * _POWERS
    is_whole = np.abs(scaled - np.round(scaled)) <= 4e-16 * np.abs(scaled)
    is_whole[..., -1] = True
    return np.asarray(1 / _POWERS[is_whole.argmax(axis=-1)])


def _common_step(sample: Array) -> float:
    """Return the largest step that all the numbers are multiples of, such as 50 for doses of 100, 150 and 250."""
    scaled = np.round(sample * 1e6)
    return max(int(np.gcd.reduce(scaled.astype(np.int64))), 1) / 1e6 if np.abs(scaled).max() < 1e15 else 1e-6


def _without_copies(columns: Array) -> Array:
    """Return 0 for each column that is a straight-line function of an earlier one, and 1 for the others."""
    weights = np.ones(len(columns))
    complete = columns[:, ~np.isnan(columns).any(axis=0)]
    if complete.shape[1] > 3:
        centred = complete - complete.mean(axis=1)[:, None]
        centred /= np.linalg.norm(centred, axis=1)[:, None]
        weights[np.tril(np.abs(centred @ centred.T) > 1 - 1e-12, -1).any(axis=1)] = 0
    return weights
