"""Which case the intercept is the prediction for, and whether the data holds any case like it."""

import numpy as np

from regreport.formula import Evaluator
from regreport.formula.shapes import inverse
from regreport.models.predictors import ModelPredictors
from regreport.results.predictors import Predictor
from regreport.results.terms import InterceptMeaning

NEAR = 0.15  # Of a predictor's range.


def explain_intercept(predictors: ModelPredictors) -> InterceptMeaning | None:
    model = predictors.model
    if not model.formula.intercept:
        return None
    estimate, (centres, sizes) = model.coefficients[0], model.column_moments
    bound = float(model.bound_passed(estimate.value))
    shown = [p for p in predictors.all if p.terms or any(node.is_call("offset") for node in p.variables)]
    at = {predictor: _baseline(predictors, predictor) for predictor in shown}
    rows, offset = predictors.rows(at)
    others = model.estimated[1:]
    if not (np.all(abs(rows[0, others]) <= 1e-6 * sizes[others]) and abs(offset[0]) < 1e-9):
        centred = np.all(abs(centres[others]) <= 1e-9 * sizes[others]) and not model.formula.offsets
        return InterceptMeaning(estimate, "average" if centred else "no_case", {}, [], [], bound)

    # In y ~ x + x:g, all the groups share the intercept.
    shown = [p for p in shown if p.shape != "factor" or np.ptp(predictors.rows(at | {p: p.distinct})[0], axis=0).any()]
    at = {predictor: at[predictor] for predictor in shown}
    beyond = {p: max(p.low - value, value - p.high) / (p.high - p.low or 1) for p, value in at.items()}
    outside = [p for p in shown if beyond[p] > 0 and p.has_range]
    at_mean = [p for p in shown if at[p] and p.shape != "factor" and model.has_rows and _is_mean(p, at[p])]
    if outside:
        alone = len(shown) == 1 or (model.has_rows and len(outside) == 1 and not model.unlike_the_data(rows)[0])
        near = alone and all(beyond[p] <= NEAR and p.shape != "log" for p in outside)
        return InterceptMeaning(estimate, "near" if near else "outside", at, outside, at_mean, bound)
    if not all(p.has_range for p in shown):
        return InterceptMeaning(estimate, "unknown", at, [], at_mean, bound)
    unlike = len(shown) > 1 and len(predictors.live) == len(predictors.all) and model.unlike_the_data(rows)[0]
    return InterceptMeaning(estimate, "unlike" if unlike else "inside", at, [], at_mean, bound)


def _baseline(predictors: ModelPredictors, predictor: Predictor) -> float:
    """Return the value that makes the predictor's first variable zero."""
    if predictor.shape == "factor" or (predictor.discrete and predictor.shape == "other"):
        return predictor.low
    sample = predictors.model.sample
    variable, evaluate = sample.expanded(predictor.variables[0]), Evaluator(sample.columns, sample.learned)
    undo = predictor.node.kind == "name" and predictor.node.head in variable.columns and inverse(variable, evaluate)
    value = float(undo(0.0)) if undo else 0.0
    return value if np.isfinite(value) else 0.0


def _is_mean(predictor: Predictor, value: float) -> bool:
    return abs(value - predictor.ordered.mean()) <= 1e-9 * (predictor.high - predictor.low)
