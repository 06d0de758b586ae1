"""Correlations among columns that have gaps, and what may make one of them misleading."""

from collections.abc import Sequence

import numpy as np

from regreport.columns import Array
from regreport.numerics.distributions import f_p_value
from regreport.results.exploration import Association

_BLOCK = 10_000
LEVER_CHANGE = 0.15  # How far one row must move r to be named.
CURVE_SHARE = 0.2  # The share of what a line leaves that a curve must account for.


def correlations(columns: Sequence[Array]) -> tuple[Array, Array]:
    """Return each pair's correlation and count, on the rows that have both. R: use = "pairwise.complete.obs"."""
    k = len(columns)
    counts, sums, squares, products = np.zeros((4, k, k))
    if not k:
        return products, counts
    centres = np.array([np.nanmean(values) for values in columns])[:, None]
    for start in range(0, len(columns[0]), _BLOCK):
        block = np.array([values[start : start + _BLOCK] for values in columns]) - centres
        if (gaps := np.isnan(block)).any():
            block[gaps], present = 0, (~gaps).T.astype(float)
            counts += present.T @ present
        else:
            present = np.ones((block.shape[1], 1))
            counts += block.shape[1]
        sums, squares, products = sums + block @ present, squares + block**2 @ present, products + block @ block.T
    with np.errstate(all="ignore"):
        spread = squares - sums**2 / counts
        spread = np.sqrt(np.where(spread > 1e-13 * squares, spread, np.nan))
        r = np.clip((products - sums * sums.T / counts) / spread / spread.T, -1, 1)
    r[np.abs(r) < 2e-15] = 0
    r[counts < 3] = np.nan  # Any two points lie on a line.
    np.fill_diagonal(r, 1)
    return r, counts


def association(columns: Sequence[Array], r: Array, i: int, j: int) -> Association:
    """Look for a single row, or else a curve, that makes r a poor summary of how column j goes with column i."""
    rows = np.flatnonzero(~np.isnan(columns[i] + columns[j]))
    x, y = ((values - values.mean()) / values.std() for values in (columns[i][rows], columns[j][rows]))
    n, whole = len(rows), float(r[i, j])
    if n < 8:
        return Association(i, j, whole)
    xx, xy, yy = (total * n - a * b * n / (n - 1) for total, a, b in ((1, x, x), (whole, x, y), (1, y, y)))
    varies = (xx > 1e-9 * n) & (yy > 1e-9 * n)
    without = xy / np.sqrt(np.where(varies, xx * yy, np.inf))
    lever = int(np.argmax(np.abs(without - whole)))
    is_far, matters = max(abs(x[lever]), abs(y[lever])) > 2, max(abs(whole), abs(without[lever])) > 2 * LEVER_CHANGE
    if is_far and matters and abs(without[lever] - whole) > max(LEVER_CHANGE, 1.5 / n):
        rest = float(np.clip(without[lever], -1, 1)) if varies[lever] else None
        return Association(i, j, whole, lever=int(rows[lever]), r_without=rest)
    bend, residuals = x * x - 1 - x * (x @ (x * x) / n), y - whole * x
    if bend @ bend < 1e-9 * n or residuals @ residuals < 1e-12 * n:
        return Association(i, j, whole)
    share = min((bend @ residuals) ** 2 / (bend @ bend) / (residuals @ residuals), 1 - 1e-12)
    return Association(
        i, j, whole, bool(share > CURVE_SHARE and f_p_value(share / (1 - share) * (n - 3), 1, n - 3) < 0.01)
    )
