"""A pattern in the residuals that some added columns account for, and the evidence for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from regreport.columns import Array
from regreport.models.least_squares import Fit
from regreport.numerics.distributions import f_p_value
from regreport.numerics.positions import blocks
from regreport.records import read_only


@read_only(eq=False)
class MissedPattern(ABC):
    fit: Fit
    df: int
    sum_sq: float
    share: float  # Of the chance of a false alarm, among the patterns that were tried.

    @property
    @abstractmethod
    def values(self) -> Array:
        """Return the part of each weighted residual that the pattern accounts for."""

    @property
    def variance(self) -> float:
        """Return the variance of the errors, once the pattern is allowed for."""
        return max(self.fit.sse - self.sum_sq, 1e-14 * self.fit.sse) / (self.fit.df_residual - self.df)

    @property
    def size(self) -> float:
        """Return the pattern's root mean square, less what noise would give, in SDs of the scatter around it."""
        return (max(self.sum_sq / self.variance - self.df, 0) / self.fit.n) ** 0.5

    @property
    def explained(self) -> float:
        """Return the pattern's share of the residual variation, adjusted like R²."""
        return 1 - self.variance / self.fit.sigma**2

    def p_value(self, inflation: float = 1.0) -> float:
        """Return the p-value, allowing for the patterns tried and for a variance `inflation` times as large."""
        f = self.sum_sq / self.df / self.variance / inflation
        return min(f_p_value(f, self.df, self.fit.df_residual - self.df) / self.share, 1.0)

    @cached_property
    def remainder(self) -> Array:
        return self.fit.weighted_residuals - self.values

    def spread_inflation(self) -> float:
        """Return a sandwich estimate of the error variance where the pattern is largest, divided by the average."""
        weights = self.values**2 / self.sum_sq
        room = np.maximum(1 - self.fit.leverage - weights, 0.05)
        return float(weights @ (self.remainder**2 / room) / self.variance)

    def cluster_inflation(self, clusters: Array) -> float:
        scores = np.bincount(clusters, self.values * self.remainder)
        return float(scores @ scores / self.sum_sq / self.variance * len(scores) / max(len(scores) - self.df - 1, 1))


def added_columns(fit: Fit, build: Callable[[slice], Array], width: int) -> tuple[Array, Array, Array]:
    """Return what some new columns add to the fit, without a refit. `build` gives them for a run of rows.

    The results are the combinations of them that are orthonormal beside the model, the residuals' effect along each
    combination, and the part of each column that lies in the fit's basis.
    """
    gram, inside, along = np.zeros((width, width)), np.zeros((fit.rank, width)), np.zeros(width)
    for rows in blocks(fit.n, width):
        columns = build(rows)
        gram += columns.T @ columns
        inside += fit.basis[rows].T @ columns
        along += fit.weighted_residuals[rows] @ columns
    recipes = _orthonormal(gram - inside.T @ inside, np.diag(gram))
    return recipes, along @ recipes, inside


def _orthonormal(gram: Array, sizes: Array) -> Array:
    """Return the Gram–Schmidt combinations of columns with these inner products; a redundant column gets zeros."""
    recipes = np.zeros_like(gram)
    for j in range(len(gram)):
        recipe = -recipes @ (gram[j] @ recipes)
        recipe[j] = 1
        if (length := recipe @ gram @ recipe) > 1e-9 * (recipe**2 @ sizes):
            recipes[:, j] = recipe / np.sqrt(length)
    return recipes
