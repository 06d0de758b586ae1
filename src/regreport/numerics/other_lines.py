"""The line of least absolute deviations, which a handout sets beside the least-squares one."""

import numpy as np

from regreport.columns import Array


def least_absolute_line(x: Array, y: Array) -> tuple[float, float]:
    """Return the intercept and slope with the least sum of absolute residuals.

    For any slope the best intercept is a median, and the sum is convex in the slope: a golden-section search.
    """
    dx = x - x.mean()

    def total(slope: float) -> float:
        rest = y - slope * dx
        return float(np.abs(rest - np.median(rest)).sum())

    # No better line can be steeper than this: it would lose more along x than the flat line loses in all.
    reach = 2 * total(0) / np.abs(dx - np.median(dx)).sum()
    share = (5**0.5 - 1) / 2
    far, near, best = -reach, reach, (2 * share - 1) * reach
    least = total(best)
    for _ in range(45):
        tried = near + share * (far - near)
        if (found := total(tried)) < least:
            near, best, least = best, tried, found
        else:
            far, near = near, tried
    return float(np.median(y - best * x)), best
