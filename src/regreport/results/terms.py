"""What the intercept and each predictor mean, as predictions and as differences between two predictions."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from regreport.records import read_only
from regreport.results.estimates import Estimate, FTest
from regreport.results.predictors import Predictor

Move = Literal["step", "sd", "doubling", "percent", "between", "level", "transformed", "jump"]
Condition = Mapping[Predictor, float]


@read_only(eq=False)
class Difference:
    """The prediction with the predictor at `end`, less that at `start`, where the moderators are as in `at`.

    For the kind "transformed", the two values are on the scale of the predictor's one variable.
    """

    kind: Move
    start: float
    end: float
    at: Condition
    estimate: Estimate
    forced: bool = False  # The formula makes it zero, whatever the data say.

    @property
    def known(self) -> bool:
        return math.isfinite(self.estimate.value) and not self.forced

    @property
    def is_slope(self) -> bool:
        return self.kind in ("step", "sd", "doubling", "percent", "transformed")

    def per_unit(self) -> "Difference":
        """Return the same slope for one unit or, where the predictor is logged, for 1%."""
        if self.kind == "doubling":
            return self.per_percent(1)
        if self.kind not in ("step", "transformed"):
            return self
        return replace(self, start=0, end=1, estimate=self.estimate.times(1 / (self.end - self.start)))

    def per_percent(self, percent: float) -> "Difference":
        """Return a doubling's slope for a predictor that is this many percent higher."""
        estimate = self.estimate.times(math.log2(1 + percent / 100))
        return replace(self, kind="percent", start=100, end=100 + percent, estimate=estimate)


@read_only(eq=False)
class PolynomialShape:
    at: Condition
    rises_first: bool
    turning_points: tuple[float, ...]  # Within the range of the data.
    steepens: bool | None  # For a parabola.
    few_beyond: int | None  # The rows on one side of a single turning point, if they are too few to show a turn.


@read_only(eq=False)
class TermMeaning:
    predictor: Predictor
    moderators: list[Predictor]
    held: list[Predictor]  # The other predictors, whose common value does not matter.
    differences: list[Difference]
    gaps: list[Difference]  # How far each later difference is from the first, where one moderator sets them apart.
    curves: list[PolynomialShape]
    test: FTest | None  # That the prediction does not depend on the predictor, where that takes several coefficients.
    # A factor and its level, and a number with its range at that level, if a comparison puts the number outside it.
    unsupported: tuple[Predictor, float, Predictor, float, float] | None
    p_value: float  # Of the predictor's own terms, apart from its interactions. NaN where there is no one test of them.
    is_block: bool  # It labels blocks or subjects, whose differences are allowed for and are not findings.

    @property
    def known(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.known]

    @property
    def largest_t(self) -> float:
        return max((abs(d.estimate.statistic) for d in self.differences if d.estimate.std_error > 0), default=0)


@read_only(eq=False)
class InterceptMeaning:
    estimate: Estimate
    # "average" is the mean of the predictions, as with poly(); with "no_case", no case has every term at zero.
    place: Literal["inside", "near", "outside", "unlike", "unknown", "average", "no_case"]
    at: dict[Predictor, float]
    outside: list[Predictor]
    at_mean: list[Predictor]
    bound_passed: float  # The limit of the response that it passes, or NaN.
