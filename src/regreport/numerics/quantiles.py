"""Quantiles of a sample, and those that a normal sample would have."""

import numpy as np
from scipy import special

from regreport.columns import Array


def five_numbers(ordered: Array) -> Array:
    """Return the five-number summary of sorted values. R: quantile, type 7."""
    position = np.linspace(0, len(ordered) - 1, 5)
    below, above = ordered[np.floor(position).astype(int)], ordered[np.ceil(position).astype(int)]
    return below + (above - below) * (position % 1)


def normal_scores(n: int, positions: Array) -> Array:
    """Return Blom's expected values of a sorted standard normal sample."""
    return special.ndtri((positions + 0.625) / (n + 0.25))


def qq_envelope(n: int, positions: Array) -> tuple[Array, Array, Array]:
    """Return the expected sorted standardized residuals, and bounds that hold about 95% of whole normal samples."""
    expected = normal_scores(n, positions)
    share = special.ndtr(expected)
    density = np.exp(-(expected**2) / 2) / np.sqrt(2 * np.pi)
    # Residuals have a fixed mean and SD, which removes this much of an order statistic's variance.
    shrink = np.sqrt(1 - density**2 * (1 + expected**2 / 2) / (share * (1 - share)))
    tail = 0.025 / (1.6 * np.log(n + 1) ** 2 + 1)  # Fitted by simulation, for all positions at once.
    low, high = (special.ndtri(special.betaincinv(positions + 1, n - positions, q)) for q in (tail, 1 - tail))
    return expected, expected + shrink * (low - expected), expected + shrink * (high - expected)
