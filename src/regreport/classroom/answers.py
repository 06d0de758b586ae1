"""A question with its answer, in the forms that a key, a table of answers and a quiz need."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Number:
    name: str  # A column of the table of answers.
    prompt: str  # Asks for this number alone.
    value: float
    tolerance: float


@dataclass(frozen=True)
class Choice:
    options: Sequence[str]
    right: int


@dataclass(frozen=True)
class Asked:
    name: str
    prompt: str
    lines: int
    answer: Sequence[str]
    marking: Sequence[str]
    working: Sequence[str] = ()
    numbers: Sequence[Number] = ()
    choice: Choice | None = None
    figures: Sequence[str] = ()
