"""Responses that another kind of model suits better."""

from typing import Literal

import numpy as np

from regreport.findings.checks import thresholds
from regreport.models.linear import Model

ResponseKind = Literal["binary", "count", "measurement"]


def response_kind(model: Model) -> ResponseKind:
    value = model.design.value(model.formula.response)
    y, low, high = value.values, value.values.min(), value.values.max()
    if value.kind == "date" or len(y) <= thresholds.FEWEST_DF:
        return "measurement"
    ends = np.count_nonzero(y == low), np.count_nonzero(y == high)
    if sum(ends) == len(y) and min(ends) > 1:
        return "binary"
    small = low == 0 and y.mean() < thresholds.SMALL_COUNT_MEAN and sum(ends) < len(y)
    return "count" if small and (y == np.rint(y)).all() else "measurement"
