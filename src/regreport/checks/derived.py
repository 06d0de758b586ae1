"""Recognizes a column that is a copy, a transform, a cut or a part of another, and so is no news about it."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from regreport.columns import Array

UNEXPLAINED = 1e-3  # The share of a column's variation that rounding can leave when others add up to it.
MOST_PARTS = 8


def ranks(values: Array) -> Array:
    _, positions, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[positions]


def likeness(first: Array, second: Array) -> float:
    """Return the larger of Pearson's and Spearman's correlations, without its sign, on the rows that have both."""
    known = ~np.isnan(first + second)
    first, second = first[known], second[known]
    if len(first) < 3 or not np.ptp(first) or not np.ptp(second):
        return 0.0
    return float(max(abs(np.corrcoef(*pair)[0, 1]) for pair in ((first, second), (ranks(first), ranks(second)))))


def is_cut_of(groups: Array, values: Array) -> bool:
    """Tell whether the groups are ranges of the values that do not overlap, as grades are of marks."""
    known = ~np.isnan(groups + values)
    distinct, codes = np.unique(groups[known], return_inverse=True)
    low, high = np.full(len(distinct), np.inf), np.full(len(distinct), -np.inf)
    np.minimum.at(low, codes, values[known])
    np.maximum.at(high, codes, values[known])
    order = np.lexsort((high, low))
    return bool((high[order][:-1] <= low[order][1:]).all())


def is_counted_in(part: Array, whole: Array) -> bool:
    """Tell whether one column never exceeds the other and often equals it, as felonies do among all arrests."""
    gaps = (whole - part)[~np.isnan(part + whole)]
    return bool(np.mean(gaps == 0) >= 0.1 and gaps.min() * gaps.max() >= 0)


def is_part_of(part: Array, whole: Array, others: Sequence[Array]) -> bool:
    """Tell whether `whole` is a sum, difference, product or ratio that needs `part` and some of the others."""
    columns = np.column_stack([whole, part, *others])
    columns = columns[~np.isnan(whole + part)]
    columns = columns[:, ~np.isnan(columns).any(axis=0)]
    positive = (columns > 0).all(axis=0)
    logs = np.where(positive, np.log(np.where(positive, columns, 1)), columns)
    # Either side may be a ready-made log already.
    return any(
        _adds_up(np.column_stack([left[:, 0], right[:, 1:]])) for left, right in product((columns, logs), repeat=2)
    )


def _adds_up(columns: Array) -> bool:
    """Tell whether forward selection from the second column on reproduces the first, and needs the second to."""
    columns = columns - columns.mean(axis=0)
    columns /= np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
    products = columns.T @ columns
    left, chosen = products.copy(), [1]
    for _ in range(min(MOST_PARTS, len(columns) // 5)):
        left -= np.outer(left[chosen[-1]], left[chosen[-1]]) / max(left[chosen[-1], chosen[-1]], 1e-12)
        if left[0, 0] < UNEXPLAINED:
            rest = chosen[1:]
            without = 1 - products[0, rest] @ np.linalg.pinv(products[np.ix_(rest, rest)]) @ products[0, rest]
            return bool(without > 10 * max(left[0, 0], 1e-9))
        chosen.append(1 + int(np.argmax(left[0, 1:] ** 2 / np.maximum(left.diagonal()[1:], 1e-9))))
    return False
