"""The row, the new case and the coefficient that handouts and worksheets work through."""

import math
from dataclasses import replace

import numpy as np

from regreport.models.linear import LinearModel
from regreport.models.prediction import needed_columns, predict
from regreport.results.cases import Examples, Predictions
from regreport.results.predictors import Predictor, Predictors, round_value


def choose_examples(
    model: LinearModel, predictors: Predictors, coefficient: int | None, row: int | None, asked: Predictions | None
) -> Examples:
    fit, errors = model.fit, model.coefficients.std_error
    testable = [int(j) for j in fit.kept if errors[j] > 0 and model.design.columns[j].parts]
    if coefficient is None or not errors[coefficient] > 0:
        # One that means something alone; failing that, the highest interaction or power, which no other term contains.
        alone = {p.terms[0] for p in predictors.live if p.shape != "polynomial" and len(p.terms) == 1}
        choices = [j for j in testable if model.design.columns[j].term in alone] + testable[-1:]
        coefficient = next(iter(choices), None)

    # A residual large enough to see, but no outlier.
    size = np.abs(fit.weighted_residuals)
    row = int(np.argmin(np.abs(size - 1.2 * np.sqrt(fit.sse / fit.n)))) if row is None else row
    columns = {name: model.sample.columns[name] for name in needed_columns(model)}

    def like(position: int, **changes: float) -> Predictions:
        values = {name: np.array([changes.get(name, column.values[position])]) for name, column in columns.items()}
        return predict(model, {name: replace(columns[name], values=values[name]) for name in columns}, 1)

    along = next((p for p in predictors.live if p.node.kind == "name" and not p.discrete), None)
    inside, outside = (round_value(along, along.quantile(0.3)), _beyond(along)) if along else (np.nan, np.nan)
    asked = asked if asked and asked.estimable[0] else None
    if asked is None and along and list(columns) == [along.node.head]:
        asked = like(row, **{along.node.head: round_value(along, along.quantile(0.75))})
    new_case = asked or like((row + fit.n // 2) % fit.n)
    return Examples(coefficient, row, like(row), new_case, along, inside, outside)


def _beyond(predictor: Predictor) -> float:
    """Return a round value clearly above the data."""
    width = predictor.high - predictor.low
    unit = 10.0 ** math.floor(math.log10(width / 2))
    return math.ceil((predictor.high + 0.3 * width) / unit) * unit
