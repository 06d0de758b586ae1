"""Measures how residuals that follow one another are related: Durbin and Watson's test, and seasons."""

import numpy as np
from scipy import special

from regreport.checks.residuals import lag_correlation
from regreport.columns import Array
from regreport.models.least_squares import Fit
from regreport.numerics.quadratic_form import chance_below_zero
from regreport.records import read_only

SEASONS = (4, 7, 12, 24, 52, 365)  # Quarters, weekdays, months, hours, weeks and days.
SEASONAL_CORRELATION = 0.4
_ROWS_FOR_EACH_COLUMN = 200  # Beyond this, fitting barely shifts the statistic's distribution.
_ROWS_FOR_EXACT_P = 100
_ROWS_FOR_EXACT_VARIANCE = 100_000
_ROWS_FOR_SEASONS = 20_000


@read_only()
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

    allows_for_fit = n == fit.n and n < _ROWS_FOR_EACH_COLUMN * fit.rank
    mean, variance = _moments(fit.basis[rows] if allows_for_fit else np.empty((n, 0)))
    mean, variance, p_value = mean / 4, variance / 16, 1.0
    if variance > 1e-12:
        size, share = mean * (1 - mean) / variance - 1, min(statistic / 4, 1)
        a, b = mean * size, (1 - mean) * size
        p_value = float(2 * min(special.betainc(a, b, share), special.betainc(b, a, 1 - share)))
    return DurbinWatson(statistic, lag_correlation(errors), p_value)


def _moments(basis: Array) -> tuple[float, float]:
    """Return the statistic's mean and variance, for independent errors and a model with these orthonormal columns."""
    n, df = len(basis), len(basis) - basis.shape[1]
    trace, trace_of_square = 2.0 * (n - 1) - sum(step @ step for step in map(np.diff, basis.T)), 6.0 * n - 8
    if n > _ROWS_FOR_EXACT_VARIANCE:
        return trace / df, 4 / n
    moves = np.diff(basis, axis=0)
    bends = np.diff(moves, axis=0, prepend=0, append=0)
    trace_of_square += ((moves.T @ moves) ** 2).sum() - 2 * (bends**2).sum()
    return trace / df, 2 * (trace_of_square - trace**2 / df) / (df * (df + 2))


def textbook_p_value(fit: Fit, sequence: Array | None, statistic: float) -> float | None:
    """Return the p-value against positive correlation: exact for few rows, else normal, as in R's lmtest::dwtest."""
    if fit.df_residual < 2 or (sequence is not None and len(sequence) < fit.n):
        return None
    basis = fit.basis if sequence is None else fit.basis[sequence]
    if fit.n >= _ROWS_FOR_EXACT_P:
        mean, variance = _moments(basis)
        return float(special.ndtr((statistic - mean) / variance**0.5))
    moves = np.diff(np.linalg.qr(basis, mode="complete")[0][:, fit.rank :], axis=0)
    weights = np.linalg.eigvalsh(moves.T @ moves) - statistic
    return chance_below_zero(weights) if np.ptp(weights) > 1e-9 else None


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
