"""Where a number becomes a word: the strength of evidence or of a correlation, and columns that look like codes."""

from dataclasses import dataclass

import numpy as np

from regreport.models.predictors import Predictor

_EVIDENCE = ((0.001, "very strong"), (0.01, "strong"), (0.05, "moderate"), (0.1, "weak"))
_CORRELATION = ((0.1, "none"), (0.4, "weak"), (0.7, "moderate"), (0.9, "strong"), (1 - 1e-12, "very strong"))
FAR = 0.25  # An extrapolation this many ranges beyond the data.
AIC_TIE = 2
MOST_CODES = 6


@dataclass(frozen=True)
class Conclusion:
    p_value: float
    strength: str  # Of the evidence against the null hypothesis; "little" from p = 0.1 up.
    rejects: bool


def conclusion(p_value: float, alpha: float) -> Conclusion | None:
    if np.isnan(p_value):
        return None
    strength = next((word for bound, word in _EVIDENCE if p_value < bound), "little")
    return Conclusion(float(p_value), strength, bool(p_value < alpha))


def correlation_strength(r: float) -> str:
    return next((word for bound, word in _CORRELATION if abs(r) < bound), "perfect")


def is_far(value: float, low: float, high: float) -> bool:
    return max(low - value, value - high) > FAR * (high - low)


def looks_like_codes(predictor: Predictor) -> bool:
    """A few consecutive whole numbers from 0 or 1, each repeated. 0 and 1 alone already work as a factor does."""
    if predictor.shape != "linear" or predictor.column.kind != "number" or predictor.column.unit:
        return False
    if predictor.low not in (0, 1) or not 2 <= predictor.high < predictor.low + MOST_CODES:
        return False
    values = predictor.distinct
    return bool(np.all(np.diff(values) == 1)) and len(predictor.ordered) >= 3 * len(values)
