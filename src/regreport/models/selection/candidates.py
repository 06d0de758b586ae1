"""The terms to choose among, and the one update that adds or drops any of them."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from regreport.columns import Array
from regreport.models.least_squares import Fit
from regreport.records import read_only

NEGLIGIBLE = 1e-9  # What is left of a column of length 1 that other columns make.


@read_only(eq=False)
class Candidates:
    """Terms are known by their positions in the formula. Nothing here has a size that grows with the rows."""

    fit: Fit  # Of all the terms, or of a triangle with the same cross-products.
    n: int
    columns: Sequence[Array]  # The model columns of each term.
    inside: Array  # inside[a, b] tells whether term a is a part of term b.
    intercept: bool

    @cached_property
    def widths(self) -> Array:
        return np.array([len(columns) for columns in self.columns])

    @property
    def aliased(self) -> int:
        return self.fit.r.shape[1] - self.fit.rank

    def columns_of(self, terms: Iterable[int]) -> Array:
        return np.concatenate([np.empty(0, np.intp), *(self.columns[term] for term in terms)])

    @cached_property
    def _lengths(self) -> Array:
        """Return each column's length apart from the intercept, or its whole length if it is constant."""
        whole, apart = (np.linalg.norm(self.fit.r[first:], axis=0) for first in (0, self.intercept))
        return np.where(apart > 1e-13 * whole, apart, np.where(whole > 0, whole, 1))

    @cached_property
    def to_add(self) -> Array:
        """Return a row for each column, along which the fit grows when that column joins the empty model."""
        vectors = (self.fit.r / self._lengths).T
        vectors[:, : self.intercept] = 0
        return vectors

    @cached_property
    def to_drop(self) -> Array:
        """Return a row for each column, along which the fit shrinks when that column leaves the full model.

        It is that row of R⁻¹, after the column's part in each exact dependence among the columns.
        """
        fit, width = self.fit, self.fit.r.shape[1]
        aliased = np.setdiff1d(np.arange(width), fit.kept)
        vectors = np.zeros((width, width))
        vectors[fit.kept] = np.column_stack([-fit.r_inverse @ fit.r[:, aliased], fit.r_inverse])
        vectors[aliased, np.arange(len(aliased))] = 1
        vectors[:, : len(aliased)] /= self._lengths[aliased]
        return vectors * self._lengths[:, None]


def sweep(vectors: Array, count: int, aliased: int = 0) -> tuple[Array, Array]:
    """Add or drop the columns of the first `count` rows by Gram–Schmidt, in one model or in a stack of them.

    Returns the other rows, updated, and the unit direction by which each column changes the fit. That is zero if other
    columns make this one. `aliased` is the number of leading entries that stand for exact dependences.
    """
    directions = np.empty((*vectors.shape[:-2], count, vectors.shape[-1] - aliased))
    for i in range(count):
        first, vectors = vectors[..., :1, :].copy(), vectors[..., 1:, :]
        pivot = first
        if aliased:
            dependent = np.linalg.norm(first[..., :aliased], axis=-1, keepdims=True) > NEGLIGIBLE
            first[..., :aliased] *= dependent
            pivot = np.concatenate([first[..., :aliased], first[..., aliased:] * ~dependent], axis=-1)
        length = np.sqrt((pivot * pivot).sum(axis=-1, keepdims=True))
        length[length <= NEGLIGIBLE] = np.inf
        pivot = pivot / length
        vectors = vectors - (vectors @ pivot.swapaxes(-1, -2)) * (first / length)
        directions[..., i, :] = pivot[..., 0, aliased:]
    return vectors, directions


def sweep_columns(vectors: Array, columns: Array, aliased: int = 0) -> tuple[Array, Array]:
    """Add or drop these columns of one model, as `sweep` does, leaving every row in its place."""
    return sweep(np.concatenate([vectors[columns], vectors]), len(columns), aliased)


def change_along(directions: Array, effects: Array) -> tuple[Array, Array]:
    """Return the sum of squares that lies along the directions, and its degrees of freedom."""
    return ((directions @ effects) ** 2).sum(axis=-1), directions.any(axis=-1).sum(axis=-1)


def score(by: str, sse: Array | float, size: Array | int, n: int) -> Array:
    """Return a number that is lower for a better model, rounded so that rounding error cannot decide a tie."""
    penalty = -n * np.log(n - size) if by == "adj_r_squared" else size * (np.log(n) if by == "bic" else 2)
    return np.round(np.log(sse) + penalty / n, 12)
