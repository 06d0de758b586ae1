"""Measures how residuals that follow one another are related: Durbin and Watson's test, and seasons."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regreport.checks.residuals import lag_correlation
from regreport.columns import Array
from regreport.models.least_squares import Fit

SEASONS = (4, 7, 12, 24, 52, 365)  # Quarters, weekdays, months, hours, weeks and days.
SEASONAL_CORRELATION = 0.4
_ROWS_FOR_EACH_COLUMN = 200  # Beyond this, fitting barely shifts the statistic's distribution.
_ROWS_FOR_SEASONS = 20_000


@dataclass(frozen=True)
class DurbinWatson:
    statistic: float
    correlation: float  # Of each residual with the next.
    p_value: float  # Two-sided, from a beta distribution with the statistic's mean and variance.


def serial_test(fit: Fit, sequence: Array | None) -> DurbinWatson | None:
    """Test the residuals of these rows in this order, or else in the file's. R: lmtest::dwtest."""
    rows = slice(None) if sequence is None else sequence
    errors = fit.weighted_residuals[rows]
    n, total = len(errors), errors @ errors
    if fit.exact or n < 2 or not total:
        return None
    steps = np.diff(errors)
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
    return DurbinWatson(statistic, lag_correlation(errors), p_value)


def season_length(errors: Array) -> int | None:
    """Return the number of rows after which the pattern of these ordered residuals clearly repeats, if there is one."""
    errors = errors[:_ROWS_FOR_SEASONS]
    least, steps, strengths = max(SEASONAL_CORRELATION, 4.5 / len(errors) ** 0.5), np.diff(errors), {}
    for length in (length for length in SEASONS if len(errors) >= 2.5 * length):
        # Steps are free of any drift, but a long season shows only in the levels.
        for series, margin in [(steps, 0.3), *[(errors, 0.7)] * (length >= 24)]:
            whole, half = (lag_correlation(series, lag) for lag in (length, length // 2))
            if whole >= least and whole - half >= margin:
                strengths[length] = whole
    return next((length for length, strength in strengths.items() if strength >= 0.8 * max(strengths.values())), None)


def one_way_share(values: Array) -> float:
    """Return the share of steps from row to row that go the commoner way: near 1 in a sorted column."""
    up, down = np.count_nonzero(values[1:] > values[:-1]), np.count_nonzero(values[1:] < values[:-1])
    return 1 - min(up, down) / max(len(values) - 1, 1)
