"""A difference in the response, rounded for a sentence: an amount or, for a logged response, a percentage or ratio."""

import math
from dataclasses import dataclass
from typing import Literal

from regreport.results.estimates import Estimate
from regreport.wording import numbers
from regreport.wording.context import Wording


@dataclass(frozen=True)
class Size:
    text: str  # With no sign.
    sign: int


@dataclass(frozen=True)
class ChangeText:
    form: Literal["amount", "percent", "times"]
    size: Size
    ends: tuple[Size, Size] | None  # Of the interval; the one nearer to no difference first, if both are on one side.


def change(words: Wording, estimate: Estimate, *, prefer_ratio: bool = False) -> ChangeText:
    scale = words.results.scale
    values = [estimate.value, estimate.low, estimate.high]
    if not scale.base:
        size, *ends = _sizes(values)
        return ChangeText("amount", Size(words.outcome.gap(size.text), size.sign), _ends(values, ends))
    ratios = scale.ratios(estimate)
    if words.outcome.is_percentage or not 0.05 < ratios[0] < (1.1 if prefer_ratio else 2):
        size, *ends = (Size(text, 1) for text in ratio_texts(*ratios))
        return ChangeText("times", size, _ends(ratios, ends))
    percents = [100 * (ratio - 1) for ratio in ratios]
    size, *ends = (Size(size.text + "%", size.sign) for size in _sizes(percents))
    return ChangeText("percent", size, _ends(percents, ends))


def ratio_texts(ratio: float, low: float, high: float) -> list[str]:
    """Format ratios, giving one near 1 the digits of its distance from 1."""
    if 0.5 < ratio < 1.1:
        return [
            numbers.fixed(value, numbers.shared_decimals(ratio - 1, low - 1, high - 1)) for value in (ratio, low, high)
        ]
    return list(numbers.with_interval(ratio, low, high))


def _sizes(values: list[float]) -> list[Size]:
    decimals = numbers.shared_decimals(*values)
    return [Size(numbers.fixed(abs(value), decimals), (value > 0) - (value < 0)) for value in values]


def _ends(values: list[float], ends: list[Size]) -> tuple[Size, Size] | None:
    if not all(map(math.isfinite, values)):
        return None
    return (ends[1], ends[0]) if values[2] < 0 else (ends[0], ends[1])
