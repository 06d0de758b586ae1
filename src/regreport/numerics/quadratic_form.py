"""The distribution of a weighted sum of squared standard normal values."""

import numpy as np

from regreport.columns import Array


def chance_below_zero(weights: Array) -> float:
    """Return the chance that Σ weight × z² is negative.

    The moment generating function is inverted along a line through its saddle point, so a tiny chance keeps its digits.
    """
    if weights.min() >= 0 or weights.max() <= 0:
        return float(weights.min() < 0)

    def log_integrand(s: Array) -> Array:
        return -np.log(1 - 2 * np.outer(s, weights)).sum(axis=1) / 2 - np.log(-s)

    candidates = 1 / (1 + np.geomspace(1e-4, 1e4, 80)) / (2 * weights.min())
    saddle = candidates[np.argmin(log_integrand(candidates))]
    width = (2 * ((weights / (1 - 2 * saddle * weights)) ** 2).sum() + saddle**-2) ** -0.5
    u, step = np.linspace(0, min(4 + 80 / len(weights), 40), 200, retstep=True)
    heights = np.exp(log_integrand(saddle + 1j * width * np.sinh(u))).real * width * np.cosh(u)
    return float(np.clip((heights.sum() - heights[0] / 2) * step / np.pi, 0, 1))
