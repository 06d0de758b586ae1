"""The tests that --test asks for."""

from collections.abc import Mapping, Sequence
from typing import Literal

from regreport.records import read_only
from regreport.results.estimates import Estimate, FTest


@read_only()
class Restriction:
    """A weighted sum of coefficients equals a value. The first weight is positive."""

    weights: Mapping[int, float]  # By the position of the model column, in the order typed.
    value: float
    negated: bool = False  # Both sides were negated to make the first weight positive.


@read_only(eq=False)
class Hypothesis:
    typed: str
    kind: Literal["single", "joint", "lack_of_fit", "durbin_watson"]
    statistic: float
    p_value: float
    side: str = "two-sided"  # Of the alternative.
    restrictions: Sequence[Restriction] = ()
    estimate: Estimate | None = None  # Of a single restriction's weighted sum.
    test: FTest | None = None  # With classical errors, its sum_sq is what the null hypothesis adds to SSE.

    @property
    def opposed(self) -> bool:
        """Tell whether the data are on the other side from a one-sided alternative."""
        return self.side != "two-sided" and self.p_value > 0.5
