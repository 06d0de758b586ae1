"""A check's verdict, and the rule that most checks share for reaching it."""

from dataclasses import dataclass
from typing import Any, Literal

from regreport.findings.checks import thresholds

Status = Literal["ok", "caution", "problem", "not_checked"]


@dataclass(frozen=True, eq=False)
class Verdict:
    status: Status
    reason: str  # Which of the check's findings this is.
    detail: Any = None  # The check's own record of what it saw.
    p_value: float = 1.0
    follows: str | None = None  # The main concern, where this may only be a symptom of it.

    @property
    def flagged(self) -> bool:
        return self.status in ("caution", "problem")


def grade(p_value: float, df: int, *sizes: tuple[float, tuple[float, float]]) -> tuple[Status, str]:
    """A problem is both clear and large. Each size comes with its bounds for a caution and for a problem."""
    noticeable, large = (all(size >= bounds[level] for size, bounds in sizes) for level in (0, 1))
    if p_value < thresholds.CLEAR and large:
        return "problem", "clear"
    if df < thresholds.FEWEST_DF:
        return "not_checked", "too_few"
    if p_value >= thresholds.SUGGESTIVE:
        return "ok", "none"
    if not noticeable:
        return "ok", "slight"
    return "caution", "mild" if p_value < thresholds.CLEAR else "possible"
