"""How far a sample is from normal."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy import special

from regreport.columns import Array

MOST_FOR_SHAPIRO_WILK = 5_000


@dataclass(frozen=True)
class ShapiroWilk:
    statistic: float
    p_value: float


def shapiro_wilk(values: Array) -> ShapiroWilk | None:
    """Royston's approximation (Applied Statistics algorithm AS R94). R: shapiro.test."""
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


def normal_scores(n: int, positions: Array) -> Array:
    """Blom's expected values of a sorted standard normal sample."""
    return special.ndtri((positions + 0.625) / (n + 0.25))


@dataclass(frozen=True)
class Shape:
    w: float
    p_value: float
    skewness: float
    excess_kurtosis: float
    tails_p_value: float  # Bonett and Seier's test against heavy tails, which Shapiro–Wilk is slower to see.
    lean: float  # Skewness from percentiles, between −1 and 1, which a few outliers do not move.


def distribution_shape(values: Array) -> Shape | None:
    """At any n: past the limit of Shapiro–Wilk, the sample is represented by that many of its quantiles."""
    if len(values) > MOST_FOR_SHAPIRO_WILK:
        shares = (np.arange(MOST_FOR_SHAPIRO_WILK) + 0.5) / MOST_FOR_SHAPIRO_WILK
        values = np.sort(values)[(shares * len(values)).astype(np.intp)]
    if (test := shapiro_wilk(values)) is None:
        return None
    z = (values - values.mean()) / values.std()
    squares = z * z
    low, middle, high = np.sort(z)[np.rint(np.array([0.05, 0.5, 0.95]) * (len(z) - 1)).astype(np.intp)]
    lean = (high + low - 2 * middle) / (high - low) if high > low else 0.0
    tails = special.ndtr((3 + 13.29 * np.log(np.abs(z).mean())) * np.sqrt(len(z) + 2) / 3.54)
    moments = float(squares @ z / len(z)), float(squares @ squares / len(z) - 3)
    return Shape(test.statistic, test.p_value, *moments, float(tails), float(lean))


def qq_envelope(n: int, positions: Array) -> tuple[Array, Array, Array]:
    """Expected values of the sorted standardized residuals, and bounds that hold about 95% of whole normal samples."""
    expected = normal_scores(n, positions)
    share = special.ndtr(expected)
    density = np.exp(-(expected**2) / 2) / np.sqrt(2 * np.pi)
    # Residuals have a fixed mean and SD, which removes this much of an order statistic's variance.
    shrink = np.sqrt(1 - density**2 * (1 + expected**2 / 2) / (share * (1 - share)))
    tail = 0.025 / (1.6 * np.log(n + 1) ** 2 + 1)  # Fitted by simulation, for all positions at once.
    low, high = (special.ndtri(special.betaincinv(positions + 1, n - positions, q)) for q in (tail, 1 - tail))
    return expected, expected + shrink * (low - expected), expected + shrink * (high - expected)
