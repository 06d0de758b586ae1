"""How well chosen models predict rows that they were not fitted to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from regreport.columns import Array
from regreport.models.anova import press
from regreport.models.design import Design
from regreport.models.least_squares import least_squares
from regreport.models.selection.candidates import Candidates, sweep_columns

FOLDS = 10


def fold_numbers(n: int, clusters: Array | None) -> Array:
    """Deal the rows, or whole clusters, into equal folds that no order or period in the file can line up with."""
    count = n if clusters is None else int(clusters.max()) + 1
    places = np.argsort(np.argsort(np.arange(1, count + 1) * ((5**0.5 - 1) / 2) % 1))
    folds = places * min(FOLDS, count) // count
    return folds if clusters is None else folds[clusters]


def held_out(design: Design, candidates: Candidates) -> list[tuple[Candidates, Array]]:
    """Return, for each fold, the candidates on the other rows, and a triangle that stands for its own rows."""
    folds, weights = fold_numbers(candidates.n, design.sample.clusters), design.sample.weights
    matrix, response, triangles = design.matrix(), design.response - design.offset(), []
    for fold in range(folds.max() + 1):
        rows = np.flatnonzero(folds == fold)
        both = np.column_stack([matrix[rows], response[rows]])
        triangles.append(np.linalg.qr(both if weights is None else both * np.sqrt(weights[rows, None]), mode="r"))
    found = []
    for fold, own in enumerate(triangles):
        others = np.concatenate(triangles[:fold] + triangles[fold + 1 :])
        fit = least_squares(others[:, :-1], others[:, -1], None, False)
        found.append((replace(candidates, fit=fit, n=int((folds != fold).sum())), np.asarray(own)))
    return found


def squared_error(training: Candidates, terms: Sequence[int], triangle: Array) -> float:
    """Return the sum of squared errors on a fold, of the model with these terms fitted to the other rows."""
    columns = np.concatenate([np.arange(int(training.intercept)), training.columns_of(terms)])
    errors = triangle[:, -1]
    if len(columns):
        fit = least_squares(training.fit.r[:, columns], training.fit.effects, None, False)
        errors = errors - triangle[:, columns] @ np.nan_to_num(fit.coefficients)
    return float(errors @ errors)


def press_of_each(candidates: Candidates, models: Sequence[Collection[int]]) -> Iterator[float]:
    """Yield each model's PRESS. This is quickest where each is a part of the one before."""
    fit, everything = candidates.fit, set(range(len(candidates.columns)))
    held: set[int] | None = None
    for terms in map(set, models):
        if held is None or not terms <= held:
            held, vectors, residuals, leverage = everything, candidates.to_drop, fit.weighted_residuals, fit.leverage
        vectors, directions = sweep_columns(vectors, candidates.columns_of(held - terms), candidates.aliased)
        lost = fit.basis @ directions.T
        residuals = residuals + lost @ (directions @ fit.effects)
        held, leverage = terms, leverage - np.einsum("ij,ij->i", lost, lost)
        yield press(residuals, leverage)
