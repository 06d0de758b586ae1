"""The row, the new case and the coefficient that handouts and worksheets work through."""

import math
from dataclasses import replace

import numpy as np

from regreport.models.linear import LinearModel
from regreport.models.prediction import needed_columns, own_columns, predict
from regreport.results.cases import Examples, Predictions
from regreport.results.predictors import Predictor, Predictors, round_value
from regreport.study.common import ModelResults


def choose_examples(results: ModelResults, model: LinearModel) -> Examples:
    fit, (along, inside, outside, usual) = model.fit, values_along(results.predictors)
    # A residual large enough to see, but no outlier.
    gaps = np.abs(np.abs(fit.weighted_residuals) - 1.2 * np.sqrt(fit.sse / fit.n))
    row = results.explained[0] if results.explained else int(np.argmin(gaps))
    columns = {name: model.sample.columns[name] for name in needed_columns(model)}

    def like(position: int, **changes: float) -> Predictions:
        # A row's own ready-made values, which may be rounded, give its fitted value exactly.
        known = columns | {name: model.sample.columns[name] for name in own_columns(model) if not changes}
        values = {name: np.array([changes.get(name, column.values[position])]) for name, column in known.items()}
        return predict(model, {name: replace(known[name], values=values[name]) for name in known}, 1)

    asked = results.predictions if results.predictions and results.predictions.estimable[0] else None
    if asked is None and along and list(columns) == [along.node.head]:
        asked = like(row, **{along.node.head: usual})
    new_case = asked or like((row + fit.n // 2) % fit.n)
    return Examples(example_coefficient(results), row, like(row), new_case, along, inside, outside)


def example_coefficient(results: ModelResults) -> int | None:
    """Choose a coefficient that means something alone or, failing that, the highest interaction or power."""
    columns, testable = (
        results.model_columns,
        [int(j) for j in results.estimated if results.coefficients.high[j] > results.coefficients.low[j]],
    )
    if results.single_test and results.single_test.column in testable:
        return results.single_test.column
    slopes = [j for j in testable if columns[j].parts]
    alone = {p.terms[0] for p in results.predictors.live if p.shape != "polynomial" and len(p.terms) == 1}
    return next(iter([j for j in slopes if columns[j].term in alone] + slopes[-1:]), None)


def values_along(predictors: Predictors) -> tuple[Predictor | None, float, float, float]:
    """Choose a numeric column, with round values low in its range, above its range, and high in it."""
    along = next((p for p in predictors.live if p.node.kind == "name" and p.has_range and not p.discrete), None)
    if along is None:
        return None, np.nan, np.nan, np.nan
    return along, round_value(along, along.quantile(0.3)), _beyond(along), round_value(along, along.quantile(0.75))


def _beyond(predictor: Predictor) -> float:
    """Return a round value clearly above the data."""
    width = predictor.high - predictor.low
    unit = 10.0 ** math.floor(math.log10(width / 2))
    return math.ceil((predictor.high + 0.3 * width) / unit) * unit
