"""The Shapiro–Wilk test of normality. It is written out because importing scipy.stats costs 0.3 s, half of a run."""

from functools import lru_cache

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from regreport.columns import Array
from regreport.numerics.quantiles import normal_scores
from regreport.records import read_only

MOST_FOR_SHAPIRO_WILK = 5_000


@read_only()
class ShapiroWilk:
    statistic: float
    p_value: float


def shapiro_wilk(values: Array) -> ShapiroWilk | None:
    """Test for normality by Royston's approximation (Applied Statistics algorithm AS R94). R: shapiro.test."""
    n = len(values)
    if not 3 <= n <= MOST_FOR_SHAPIRO_WILK or np.ptp(values) <= 1e-12 * np.abs(values).max():
        return None
    ordered = np.sort(values - values.mean())
    w = min(float((_weights(n) @ ordered) ** 2 / (ordered @ ordered)), 1.0)
    return ShapiroWilk(w, _p_value(w, n))


@lru_cache(maxsize=8)
def _weights(n: int) -> Array:
    if n == 3:
        return np.array([-1, 0, 1]) / np.sqrt(2)
    scores = normal_scores(n, np.arange(n))
    corrections = [
        (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
        (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
    ][: 1 + (n > 5)]
    count = len(corrections)
    ends = -scores[:count] / np.linalg.norm(scores) + [polyval(n**-0.5, terms) for terms in corrections]
    middle = scores[count:-count]
    return np.concatenate([-ends, middle * np.sqrt((1 - 2 * ends @ ends) / (middle @ middle)), ends[::-1]])


def _p_value(w: float, n: int) -> float:
    if n == 3:
        return max(float(6 / np.pi * (np.arcsin(np.sqrt(w)) - np.pi / 3)), 0.0)
    if w == 1:
        return 1.0
    y = np.log1p(-w)
    if n <= 11:
        y = -np.log(max(-2.273 + 0.459 * n - y, 1e-99))
        mean = polyval(n, (0.544, -0.39978, 0.025054, -6.714e-4))
        log_sd = polyval(n, (1.3822, -0.77857, 0.062767, -0.0020322))
    else:
        mean = polyval(np.log(n), (-1.5861, -0.31082, -0.083751, 0.0038915))
        log_sd = polyval(np.log(n), (-0.4803, -0.082676, 0.0030302))
    return float(special.ndtr((mean - y) / np.exp(log_sd)))
