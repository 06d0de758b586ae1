"""Least trimmed squares: the fit that suits the closest half of the rows, whatever the others do.

The search is Rousseeuw and Van Driessen's (2006): many small sets, each improved by refitting its closest half.
"""

import numpy as np

from regreport.columns import Array
from regreport.numerics.positions import scattered

_ROWS_SEARCHED = 200  # Or five for each column, if that is more.
_MOST_STARTS = 150
_AFFORDABLE = 2_000_000  # Starts × rows × columns².
_FINALISTS = 15
_RIDGE = 1e-7  # Keeps the least-squares value for whatever a set leaves open, such as a level that it lacks.


def trimmed_shifts(basis: Array, residuals: Array) -> list[Array]:
    """Return the trimmed fits, as shifts from the least-squares fit with this orthonormal basis and these residuals.

    The first suits half of the rows, and so resists the most outliers. The second suits three quarters, and is harder
    to mislead in a small sample. The same rows always give the same answer. Too many columns to search give no shift.
    """
    n, width = basis.shape
    rows = scattered(n, max(_ROWS_SEARCHED, 5 * width))
    starts = min(_AFFORDABLE // (len(rows) * width**2), _MOST_STARTS)
    if not starts:
        return [np.zeros(width)]
    rows = rows[np.argsort(residuals[rows], kind="stable")]  # So that the order of a small file does not matter.
    x, y, half = basis[rows], residuals[rows], (len(rows) + width + 1) // 2
    products = (x[:, :, None] * x[:, None, :]).reshape(len(rows), -1)

    def closest(distances: Array, count: int) -> Array:
        return 1.0 * (distances <= np.partition(distances, count - 1, axis=1)[:, count - 1, None])

    def refit(chosen: Array) -> tuple[Array, Array]:
        grams = (chosen @ products).reshape(-1, width, width) + _RIDGE / n * np.eye(width)
        shifts = np.linalg.solve(grams, ((chosen * y) @ x)[:, :, None])[:, :, 0]
        return shifts, (y - shifts @ x.T) ** 2

    # Two starts need no luck: the rows closest to the least-squares fit, and those with the most ordinary predictors.
    chosen = np.concatenate(
        [
            closest(np.stack([y**2, (x**2).sum(axis=1)]), half),
            closest(np.random.default_rng(0).random((starts, len(rows))), width),
        ]
    )
    for _ in range(3):
        _, squares = refit(chosen)
        chosen = closest(squares, half)
    sums, found = np.cumsum(np.sort(squares, axis=1), axis=1), []
    for count in (half, (half + len(rows)) // 2):
        finalists = squares[np.argsort(sums[:, count - 1], kind="stable")[:_FINALISTS]]
        for _ in range(7):
            shifts, finalists = refit(closest(finalists, count))
        found.append(shifts[np.argmin(np.sort(finalists, axis=1)[:, :count].sum(axis=1))])
    return found
