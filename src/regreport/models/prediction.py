"""Predictions for new cases, with both intervals."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from regreport.columns import Array, Column
from regreport.formula.shapes import varying_columns
from regreport.models.linear import Estimate, Model


@dataclass(frozen=True, eq=False)
class Predictions:
    cases: Mapping[str, Column]
    rows: Array  # Of the design matrix.
    mean: Estimate
    low: Array  # The interval for one new case; NaN where there is none.
    high: Array
    outside: Mapping[str, Array]  # For each numeric column, the cases beyond its range.
    unlike: Array  # Cases farther from the centre of the data than any row, or off the plane that the rows lie in.
    estimable: Array  # Elsewhere the value depends on which aliased columns happen to be left out, as R's does.

    def __len__(self) -> int:
        return len(self.low)

    @property
    def extrapolation(self) -> Array:
        return np.any([self.unlike, *self.outside.values()], axis=0)


def prediction_margin(model: Model, mean: Estimate, weights: Array | float | None = None) -> Array:
    """Half the width of the interval for one new case. Robust errors have none, nor has a case of unknown weight."""
    if weights is None:
        weights = 1.0 if model.sample.weights is None else np.nan
    variance = model.fit.sigma**2 / weights if model.classical else np.nan
    return model.critical_t * np.sqrt(mean.std_error**2 + variance)


def unlike_the_data(model: Model, rows: Array) -> Array:
    fit = model.fit
    reach = fit.leverage if model.sample.weights is None else fit.leverage / model.sample.weights
    beyond = (fit.coordinates(rows) ** 2).sum(axis=1) > reach.max() * (1 + 1e-8)
    return beyond | ~fit.estimable(rows, fit.aliased)


def predict(model: Model, cases: Mapping[str, Column], n: int, weights: Array | None = None) -> Predictions:
    values = model.design.values_for(cases, n)
    rows = model.design.matrix(values, n)
    mean = model.estimate(rows, model.design.offset(values))
    margin = prediction_margin(model, mean, weights)
    outside = {}
    for name in (name for node in (*model.formula.variables, *model.formula.offsets) for name in varying_columns(node)):
        seen, new = model.sample.columns[name], cases[name].values
        if not seen.is_factor:
            outside[name] = (new < np.nanmin(seen.values)) | (new > np.nanmax(seen.values))
    unlike, estimable = unlike_the_data(model, rows), model.fit.estimable(rows, model.fit.aliased)
    return Predictions(cases, rows, mean, mean.value - margin, mean.value + margin, outside, unlike, estimable)
