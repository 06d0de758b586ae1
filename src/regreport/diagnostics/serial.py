"""Whether neighbouring residuals are alike."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regreport.columns import Array
from regreport.models.least_squares import Fit

_ROWS_FOR_EACH_COLUMN = 200  # Beyond this, fitting barely shifts the statistic's distribution.


@dataclass(frozen=True)
class DurbinWatson:
    statistic: float
    correlation: float  # Of each residual with the next.
    p_value: float  # Two-sided, from a beta distribution with the statistic's mean and variance.


def collection_order(order: Array) -> Array:
    """The positions of the rows that have a place, in order. Ties are shuffled, as the file may be sorted by y."""
    known = np.flatnonzero(~np.isnan(order))
    if (np.diff(order[known]) > 0).all():
        return known
    known = np.random.default_rng(0).permutation(known)
    return known[np.argsort(order[known], kind="stable")]


def lag_correlation(values: Array) -> float:
    total = values @ values
    return float(values[1:] @ values[:-1] / total) if total else 0.0


def durbin_watson(fit: Fit, sequence: Array | None = None) -> DurbinWatson | None:
    """In the order of `sequence`, or of the file. R: lmtest::dwtest."""
    rows = slice(None) if sequence is None else sequence
    residuals = fit.weighted_residuals[rows]
    n, total = len(residuals), residuals @ residuals
    if fit.exact or n < 2 or not total:
        return None
    steps = np.diff(residuals)
    statistic = float(steps @ steps / total)

    df, trace, trace_of_square = n, 2.0 * (n - 1), 6.0 * n - 8
    if n == fit.n and n < _ROWS_FOR_EACH_COLUMN * fit.rank:
        moves = np.diff(fit.basis[rows], axis=0)
        inner, bends = moves.T @ moves, np.diff(moves, axis=0, prepend=0, append=0)
        df, trace = fit.df_residual, trace - np.trace(inner)
        trace_of_square += (inner**2).sum() - 2 * (bends**2).sum()
    mean = trace / df / 4
    variance = 2 * (trace_of_square - trace**2 / df) / (df * (df + 2)) / 16
    p_value = 1.0
    if variance > 1e-12:
        size, share = mean * (1 - mean) / variance - 1, min(statistic / 4, 1)
        a, b = mean * size, (1 - mean) * size
        p_value = float(2 * min(special.betainc(a, b, share), special.betainc(b, a, 1 - share)))
    return DurbinWatson(statistic, lag_correlation(residuals), p_value)


def one_way_share(values: Array) -> float:
    """The share of steps from row to row that go the commoner way: near 1 in a sorted column."""
    up, down = np.count_nonzero(values[1:] > values[:-1]), np.count_nonzero(values[1:] < values[:-1])
    return 1 - min(up, down) / max(len(values) - 1, 1)
