"""Whether the size of the residuals changes along a variable or between groups."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regreport.columns import Array
from regreport.models.least_squares import Fit
from regreport.numerics.distributions import f_p_value
from regreport.numerics.positions import Positions

_TREND_SHARE = 0.8  # Of the chance of a false alarm; the rest goes to a spread that is widest or narrowest mid-way.
_MOST_FOR_MEDIANS = 50_000


@dataclass(frozen=True)
class ChiSquareTest:
    statistic: float
    df: int
    p_value: float


def breusch_pagan(fit: Fit) -> ChiSquareTest | None:
    """Koenker's studentized form, on the predictors. R: lmtest::bptest."""
    if fit.exact or fit.constant is None or fit.rank < 2 or fit.root_weights is not None:
        return None
    squared = fit.residuals**2
    centred = squared - squared.mean()
    if (total := centred @ centred) <= 1e-20 * (squared @ squared):
        return None
    explained = centred @ fit.basis
    statistic = float(fit.n * (explained @ explained) / total)
    return ChiSquareTest(statistic, fit.rank - 1, float(special.chdtrc(fit.rank - 1, statistic)))


@dataclass(frozen=True)
class SpreadChange:
    p_value: float
    variation: float  # The SD of the local spread over its mean, less what noise would give.


def _change(between: float, df: int, sizes: Array, information: float) -> SpreadChange:
    n, mean = len(sizes), sizes.mean()
    within = sizes @ sizes - n * mean**2 - between
    if n - df < 2 or between <= 1e-12 * n * mean**2:
        return SpreadChange(1.0, 0.0)
    noise = max(within, 1e-12 * between) / (n - df - 1)
    return SpreadChange(
        f_p_value(information * between / df / noise, df, (n - df - 1) * information),
        float(np.sqrt(max(between - df * noise, 0) / n) / mean),
    )


def spread_along(positions: Positions, sizes: Array, information: float) -> SpreadChange:
    """Glejser's regression of absolute residuals on a variable, and then on its square too.

    `information` is the residual df for each row: residuals that share few df repeat one another.
    """
    line = positions.squashed()
    line -= line.mean()
    length = line @ line
    between = float((line @ sizes) ** 2 / length)
    trend = _change(between, 1, sizes, information)
    bend = line * line
    bend -= length / len(line) + line * (bend @ line / length)
    if bend @ bend <= 1e-12 * length:
        return trend
    both = _change(between + float((bend @ sizes) ** 2 / (bend @ bend)), 2, sizes, information)
    p_value = min(trend.p_value / _TREND_SHARE, both.p_value / (1 - _TREND_SHARE), 1.0)
    return SpreadChange(p_value, max(trend.variation, both.variation))


def spread_between(codes: Array, residuals: Array, information: float = 1.0) -> SpreadChange:
    """Brown and Forsythe's test; with very many rows, Levene's. R: car::leveneTest."""
    counts = np.bincount(codes)
    if len(codes) <= _MOST_FOR_MEDIANS:
        ordered, starts = residuals[np.lexsort((residuals, codes))], np.cumsum(counts) - counts
        centres = (ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]) / 2
    else:
        centres = np.bincount(codes, residuals) / np.maximum(counts, 1)
    sizes = np.abs(residuals - centres[codes])
    between = (np.bincount(codes, sizes - sizes.mean()) ** 2 / np.maximum(counts, 1)).sum()
    return _change(float(between), int(np.count_nonzero(counts)) - 1, sizes, information)


def part_sds(codes: Array, residuals: Array) -> Array:
    """The root mean square in each part; NaN for an empty one."""
    counts = np.bincount(codes)
    return np.sqrt(np.bincount(codes, residuals**2) / np.where(counts > 0, counts, np.nan))
