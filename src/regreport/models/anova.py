"""How the variation divides: the model as a whole, and term by term."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from regreport.columns import Array
from regreport.models.least_squares import Fit
from regreport.models.linear import LinearModel
from regreport.results.estimates import FTest, Goodness


def goodness(model: LinearModel) -> Goodness:
    """Measure the fit, centred whenever the columns can make a constant. R: summary.lm, logLik, AIC and BIC."""
    fit = model.fit
    constant = _constant(model)
    everything = np.eye(fit.rank)
    test = model.test(everything[:, 1:] if model.formula.intercept else _beyond(constant, everything))
    sst = test.sum_sq + fit.sse
    r_squared = test.sum_sq / sst if sst else np.nan
    adjusted = 1 - (1 - r_squared) * (fit.n - constant.shape[1]) / fit.df_residual if fit.df_residual else np.nan
    by_likelihood = likelihood(fit, np.nan if fit.exact else fit.sse, fit.rank)
    left_out = press(fit.weighted_residuals, fit.leverage)
    sums = bool(constant.size), sst, fit.sse
    return Goodness(*sums, r_squared, adjusted, fit.sigma, fit.df_residual, test, *by_likelihood, left_out)


def likelihood(fit: Fit, sse: Any, size: Any) -> tuple[Any, Any, Any]:
    """Return the log-likelihood, AIC and BIC of models on the rows of this fit, from their SSEs and sizes."""
    log_lik = -fit.n / 2 * (np.log(2 * np.pi * sse / fit.n) + 1)
    if fit.root_weights is not None:
        log_lik += np.log(fit.root_weights).sum()
    return log_lik, -2 * log_lik + 2 * (size + 1), -2 * log_lik + np.log(fit.n) * (size + 1)


def press(weighted_residuals: Array, leverage: Array) -> float:
    """Return the sum of the squared errors in predicting each row from the others; NaN if a row has leverage 1."""
    errors = weighted_residuals / np.where(leverage < 1 - 1e-10, 1 - leverage, np.nan)
    return float(errors @ errors)


def sequential(model: LinearModel) -> dict[int, FTest]:
    """Test each term after those before it, by position in the formula. R: anova(model)."""
    terms = np.array([model.design.columns[j].term for j in model.fit.kept])
    everything, tests = np.eye(model.fit.rank), {}
    for term in model.live_terms:
        directions = everything[:, terms == term]
        if not model.formula.intercept and model.fit.constant is not None:
            directions = _beyond(np.column_stack([_constant(model), everything[:, terms < term]]), directions)
        if directions.size:
            tests[term] = model.test(directions)
    return tests


def type_two(model: LinearModel) -> dict[int, FTest]:
    """Test each term after all others but those that contain it. R: car::Anova(model, type = 2)."""
    return {term: _test_apart_from(model, own, higher) for term, own, higher in type_two_directions(model)}


def type_two_directions(model: LinearModel) -> Iterator[tuple[int, Array, Array]]:
    """Yield each term, the directions that it adds to the other terms, and those that its interactions then add."""
    fit, terms = model.fit, model.formula.terms
    regular = not len(model.aliased) and (model.formula.intercept or fit.constant is None)
    interactions = [i for i in model.live_terms if len(terms[i].parts) > 1]
    for term in model.live_terms:
        own = model.term_columns[term]
        above = [j for i in interactions if terms[term].parts < terms[i].parts for j in model.term_columns[i]]
        if regular:
            both = np.linalg.qr(fit.r_inverse[[*above, *own]].T)[0]
            higher, directions = both[:, : len(above)], both[:, len(above) :]
        else:
            # A wholly aliased term is out of the model, so it takes nothing from the others.
            others = [j for i in model.live_terms if i != term for j in model.term_columns[i] if j not in above]
            base = np.column_stack([_constant(model), fit.r[:, others]])
            directions = _beyond(base, fit.r[:, own])
            higher = _beyond(np.column_stack([base, directions]), fit.r[:, above]) if above else base[:, :0]
        if directions.size:
            yield term, directions, higher


def _test_apart_from(model: LinearModel, directions: Array, higher: Array) -> FTest:
    """Test a term so that, by the errors in use, it is uncorrelated with the tests of its interactions, as in car."""
    test = model.test(directions)
    if model.errors.classical or not higher.size or np.isnan(test.f):
        return test
    if np.isnan(model.test(higher).f):
        return replace(test, f=np.nan, p_value=np.nan)
    spread = higher.T @ model.covariance.matrix
    apart = directions - higher @ np.linalg.solve(spread @ higher, spread @ directions)
    return replace(model.test(np.linalg.qr(apart)[0]), sum_sq=test.sum_sq)


def _constant(model: LinearModel) -> Array:
    constant = model.fit.constant
    return np.empty((model.fit.rank, 0)) if constant is None else constant[:, None]


def _beyond(base: Array, columns: Array) -> Array:
    """Return the orthonormal directions that `columns` adds to `base`."""

    def unit(matrix: Array) -> Array:
        lengths = np.linalg.norm(matrix, axis=0)
        return matrix[:, lengths > 0] / lengths[lengths > 0]

    def span(matrix: Array) -> Array:
        directions, sizes, _ = np.linalg.svd(matrix, full_matrices=False)
        return directions[:, sizes > 1e-11]

    known, added = span(unit(base)), unit(columns)
    for _ in range(2):
        added = added - known @ (known.T @ added)
    return span(added)
