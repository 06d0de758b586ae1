"""The covariance of the estimates, in the fit's basis: classical, heteroskedasticity-robust or cluster-robust."""

from dataclasses import dataclass

import numpy as np

from regreport.columns import Array
from regreport.models.least_squares import Fit
from regreport.numerics.positions import blocks


@dataclass(frozen=True, eq=False)
class Covariance:
    kind: str  # classical, hc0 to hc3, or cluster.
    matrix: Array  # All NaN for a fit with no residual variation.
    df: int
    # Basis rows of cases with leverage 1, whose variance HC2 and HC3 cannot estimate.
    leverage_one_rows: Array

    def variance(self, coordinates: Array) -> Array:
        """Return the variance of each estimate, or naN where the data holds no estimate of it."""
        variance = np.einsum("ij,ij->i", coordinates @ self.matrix, coordinates)
        length = np.einsum("ij,ij->i", coordinates, coordinates)
        unknown = ((coordinates @ self.leverage_one_rows.T) ** 2).sum(axis=1) > 1e-16 * length
        return np.where(unknown | (variance < self.noise * length), np.nan, variance)

    @property
    def noise(self) -> float:
        return 1e-14 * float(np.trace(self.matrix))


def covariance(fit: Fit, kind: str, clusters: Array | None = None) -> Covariance:
    """Estimate the coefficients' covariance. R: vcov, sandwich::vcovHC, and sandwich::vcovCL(type = "HC1")."""
    df, leverage_one_rows, e = fit.df_residual, np.empty((0, fit.rank)), fit.weighted_residuals
    kind = kind if clusters is None else "cluster"
    if fit.exact:
        matrix = np.full((fit.rank, fit.rank), np.nan)
    elif clusters is not None:
        count = int(np.count_nonzero(np.bincount(clusters)))
        scores = np.array([np.bincount(clusters, column * e) for column in fit.basis.T])
        df = count - 1
        matrix = scores @ scores.T * (count / df if df else np.nan) * (fit.n - 1) / fit.df_residual
    elif kind == "classical":
        matrix = np.eye(fit.rank) * fit.sigma**2
    else:
        if kind in ("hc2", "hc3"):
            pinned = fit.leverage == 1
            leverage_one_rows = fit.basis[pinned]
            e = np.where(pinned, 0, e) / np.where(pinned, 1, 1 - fit.leverage) ** (0.5 if kind == "hc2" else 1)
        matrix = np.zeros((fit.rank, fit.rank))
        for rows in blocks(fit.n, fit.rank):
            scores = fit.basis[rows] * e[rows, None]
            matrix += scores.T @ scores
        matrix *= fit.n / df if kind == "hc1" else 1
    return Covariance(kind, matrix, df, leverage_one_rows)
