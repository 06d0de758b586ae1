"""Whether the residuals bend along a variable: F tests for adding a square, then ever more hinges."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regreport.columns import Array
from regreport.models.least_squares import Fit, blocks
from regreport.numerics.distributions import f_p_value
from regreport.numerics.positions import Positions

_HINGES = (1 / 3, 2 / 3, 0.1, 0.22, 0.5, 0.78, 0.9)  # As quantiles, in the order of entry.
# Each test: its columns, the residual df that it needs, and its share of the chance of a false alarm.
_STAGES = ((1, 2, 0.5), (3, 8, 0.3), (8, 40, 0.2))


@dataclass(frozen=True, eq=False)
class Curve:
    """The best supported of the curves tried along one variable."""

    fit: Fit
    positions: Positions
    recipe: Array  # Its coefficients on the added columns.
    overlap: Array  # The part of that sum that the model already has, in the fit's basis.
    df: int
    sum_sq: float
    share: float

    @property
    def variance(self) -> float:
        """Of the errors, once the curve is allowed for."""
        return max(self.fit.sse - self.sum_sq, 1e-14 * self.fit.sse) / (self.fit.df_residual - self.df)

    @property
    def size(self) -> float:
        """The curve's root mean square, less what noise would give, in SDs of the scatter around it."""
        return (max(self.sum_sq / self.variance - self.df, 0) / self.fit.n) ** 0.5

    @property
    def explained(self) -> float:
        """Its share of the residual variation, adjusted like R²."""
        return 1 - self.variance / self.fit.sigma**2

    def p_value(self, inflation: float = 1.0) -> float:
        """Allows for the several curves tried, and for errors that make the estimate `inflation` times as variable."""
        f = self.sum_sq / self.df / self.variance / inflation
        return min(f_p_value(f, self.df, self.fit.df_residual - self.df) / self.share, 1.0)

    @cached_property
    def values(self) -> Array:
        """The part of each weighted residual that the curve accounts for."""
        fit, width = self.fit, len(self.recipe)
        added = [_columns(fit, self.positions, rows, width) @ self.recipe for rows in blocks(fit.n, width)]
        return np.concatenate(added) - fit.basis @ self.overlap

    @cached_property
    def remainder(self) -> Array:
        return self.fit.weighted_residuals - self.values

    def spread_inflation(self) -> float:
        """The error variance where the curve is largest, over the average: a sandwich estimate."""
        weights = self.values**2 / self.sum_sq
        room = np.maximum(1 - self.fit.leverage - weights, 0.05)
        return float(weights @ (self.remainder**2 / room) / self.variance)

    def cluster_inflation(self, clusters: Array) -> float:
        scores = np.bincount(clusters, self.values * self.remainder)
        return float(scores @ scores / self.sum_sq / self.variance * len(scores) / max(len(scores) - self.df - 1, 1))

    def signs(self, parts: int) -> tuple[int, ...]:
        """The runs of clearly positive and negative residuals, from low values of the variable to high."""
        codes = self.positions.parts(parts)
        counts = np.maximum(np.bincount(codes), 1)
        means, seen = (np.bincount(codes, values) / counts for values in (self.values, self.fit.weighted_residuals))
        signs = np.sign(seen[np.abs(means) >= 0.15 * np.abs(means).max()])
        return tuple(int(sign) for sign in signs[np.append(True, np.diff(signs) != 0)])


def _columns(fit: Fit, positions: Positions, rows: slice, width: int) -> Array:
    """A constant if the model has none, the square, then hinges, each zero over the larger part of the rows."""
    unit = (positions.values[rows] - positions.low) / positions.span
    middle, *knots = (positions.quantiles(0.5, *_HINGES) - positions.low) / positions.span
    columns = np.empty((len(unit), width), order="F")
    first = int(fit.constant is None)
    columns[:, :first] = 1
    if width > first:
        np.square(unit - middle, out=columns[:, first])
    for column, knot, share in zip(columns.T[first + 1 :], knots, _HINGES, strict=False):
        np.maximum(unit - knot if share >= 0.5 else knot - unit, 0, out=column)
    return columns if fit.root_weights is None else columns * fit.root_weights[rows, None]


def find_curve(fit: Fit, positions: Positions) -> Curve | None:
    """None where the model can already follow any curve that these rows could show."""
    first = int(fit.constant is None)
    stages = [(width + first, share) for width, needs, share in _STAGES if fit.df_residual >= needs + first]
    stages = [(1, 0.5)] * (first and fit.df_residual > 1) + stages
    if not stages or not positions.varies:
        return None
    width = stages[-1][0]
    gram, inside, along = np.zeros((width, width)), np.zeros((fit.rank, width)), np.zeros(width)
    for rows in blocks(fit.n, width):
        columns = _columns(fit, positions, rows, width)
        gram += columns.T @ columns
        inside += fit.basis[rows].T @ columns
        along += fit.weighted_residuals[rows] @ columns
    recipes = _orthonormal(gram - inside.T @ inside, np.diag(gram))
    effects, new = along @ recipes, np.cumsum(recipes.any(axis=0))

    shares: dict[int, float] = {}  # By df: a stage that adds nothing gives its share to the one before.
    ends: dict[int, int] = {}
    for end, share in stages:
        if df := int(new[end - 1]):
            shares[df], ends[df] = shares.get(df, 0) + share, end
    curves = []
    for df, end in ends.items():
        recipe, sum_sq = recipes[:end, :end] @ effects[:end], float(effects[:end] @ effects[:end])
        share = shares[df] / sum(shares.values())
        curves.append(Curve(fit, positions, recipe, inside[:, :end] @ recipe, df, sum_sq, share))
    return min(curves, key=lambda curve: (curve.p_value(), -curve.size), default=None)


def _orthonormal(gram: Array, sizes: Array) -> Array:
    """Gram–Schmidt from inner products: how to combine the columns, with zeros for one that adds nothing."""
    recipes = np.zeros_like(gram)
    for j in range(len(gram)):
        recipe = -recipes @ (gram[j] @ recipes)
        recipe[j] = 1
        if (length := recipe @ gram @ recipe) > 1e-9 * (recipe**2 @ sizes):
            recipes[:, j] = recipe / np.sqrt(length)
    return recipes
