"""The steps and values of a predictor at which a model is described."""

import math

import numpy as np

from regreport.columns import Array
from regreport.models.predictors import Predictor


def sensible_step(ordered: Array) -> float:
    """1 where the range is from 2 to 200, else the largest power of ten below the SD."""
    spread = float(np.std(ordered, ddof=1)) if len(ordered) > 1 else 0
    if 2 <= ordered[-1] - ordered[0] <= 200 or not spread:
        return 1.0
    return 10.0 ** (math.ceil(math.log10(spread) - 1e-12) - 1)


def round_value(predictor: Predictor, value: float) -> float:
    """A value near this one that is short to write, and still among the data."""
    if predictor.discrete:
        return value
    spread = predictor.quantile(0.75) - predictor.quantile(0.25) or predictor.high - predictor.low
    decimals = 1 - math.floor(math.log10(min(spread, abs(value) or spread)))
    rounded = round(value, min(decimals, 0) if predictor.column.kind == "date" else decimals)
    return float(rounded if predictor.low <= rounded <= predictor.high else value)


def low_middle_high(predictor: Predictor) -> list[float]:
    """Every level of a factor; the quartiles of a number, or all its values if it has three at most."""
    if predictor.shape == "factor" or len(predictor.distinct) <= 3:
        return list(map(float, predictor.distinct))
    for shares in ((0.25, 0.5, 0.75), (0.05, 0.5, 0.95), (0, 0.5, 1)):
        values = sorted({round_value(predictor, predictor.quantile(share)) for share in shares})
        if len(values) == 3:
            break
    return values


def middle(predictor: Predictor) -> float:
    return round_value(predictor, predictor.typical)


def shared_middle(number: Predictor, factor: Predictor) -> float:
    """The middle value, or the nearest that every level of the factor reaches, if there is one."""
    value = middle(number)
    if factor.shape != "factor" or number.shape == "factor":
        return value
    low, high = ranges_by_level(number, factor)
    return float(np.clip(value, low.max(), high.min())) if low.max() <= high.min() else value


def ranges_by_level(number: Predictor, factor: Predictor) -> tuple[Array, Array]:
    known = ~np.isnan(number.column.values + factor.column.values)
    codes, values = factor.column.values[known].astype(np.intp), number.column.values[known]
    low, high = (np.full(len(factor.column.levels), start) for start in (number.high, number.low))
    np.minimum.at(low, codes, values)
    np.maximum.at(high, codes, values)
    return low, high
