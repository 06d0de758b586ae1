"""Responses that another kind of model suits better."""

import numpy as np

from regreport.models.interface import Model
from regreport.results.checks import ResponseKind

FEWEST_ROWS = 7
SMALL_COUNT_MEAN = 5.0


def response_kind(model: Model) -> ResponseKind:
    value = model.design.value(model.formula.response)
    y, low, high = value.values, value.values.min(), value.values.max()
    if value.kind == "date" or len(y) < FEWEST_ROWS:
        return "measurement"
    ends = np.count_nonzero(y == low), np.count_nonzero(y == high)
    if sum(ends) == len(y) and min(ends) > 1:
        return "binary"
    small = low == 0 and y.mean() < SMALL_COUNT_MEAN and sum(ends) < len(y)
    return "count" if small and (y == np.rint(y)).all() else "measurement"
