"""Predictions for new cases, with both intervals."""

from collections.abc import Collection, Mapping

import numpy as np

from regreport.columns import Array, Column
from regreport.formula.shapes import varying_columns
from regreport.models.interface import Model
from regreport.results.cases import Predictions

FAR = 0.25  # An extrapolation is far if it lies this many ranges beyond the data.


def own_columns(model: Model) -> list[str]:
    """Return the columns that the right side of the formula names and a new case must have."""
    nodes = (*model.formula.variables, *model.formula.offsets)
    return list(dict.fromkeys(name for node in nodes for name in varying_columns(node)))


def needed_columns(model: Model, at_hand: Collection[str] | None = None) -> list[str]:
    """Return the columns that describe a case: in place of a ready-made one, its parents, if they are at hand."""
    found: list[str] = []
    for name in own_columns(model):
        parents = recipe.columns if (recipe := model.sample.recipes.get(name)) else (name,)
        found += parents if at_hand is None or all(parent in at_hand for parent in parents) else (name,)
    return list(dict.fromkeys(found))


def predict(model: Model, cases: Mapping[str, Column], n: int, weights: Array | None = None) -> Predictions:
    values = model.design.values_for(model.sample.filled_in(cases), n)
    cases = {name: cases[name] for name in needed_columns(model, cases)}
    rows, offsets = model.design.matrix(values, n), model.design.offset(values) + np.zeros(n)
    mean = model.estimate(rows, offsets)
    margin = model.prediction_margin(mean, weights)
    ranges, outside, far = {}, {}, np.zeros(n, dtype=bool)
    for name in cases:
        if not (seen := model.sample.columns[name]).is_factor and model.has_range(name):
            low, high = ranges[name] = np.nanmin(seen.values), np.nanmax(seen.values)
            beyond = np.maximum(low - cases[name].values, cases[name].values - high)
            outside[name], far = beyond > 0, far | (beyond > FAR * (high - low))
    plain = model.sample.expanded(model.formula.response).core.kind == "name"
    bounds = np.where(plain, model.bound_passed(mean.value), np.nan)
    # Without rows, values that are each in range may still be an unheard-of combination.
    inside_is_known = model.has_rows or (len(cases) <= 1 and all(map(model.has_range, cases)))
    placed = np.any([np.full(n, inside_is_known), *outside.values()], axis=0)
    flags = far, model.unlike_the_data(rows), model.estimable(rows, model.aliased), bounds, placed
    ends = mean.value - margin, mean.value + margin
    return Predictions(cases, rows, offsets, mean, *ends, ranges, outside, *flags, model.sds_from_mean(cases))
