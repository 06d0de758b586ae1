"""A question with its answer, in the forms that a key, a table of answers and a quiz need."""

import math
from collections.abc import Sequence

from regreport.records import read_only
from regreport.wording import numbers


@read_only()
class Number:
    name: str  # A column of the table of answers.
    prompt: str  # Asks for this number alone.
    value: float
    tolerance: float


@read_only()
class Choice:
    options: Sequence[str]
    right: int


@read_only()
class Asked:
    prompt: str
    lines: int
    answer: Sequence[str]
    marking: str  # Each point starts with a bullet.
    working: Sequence[str] = ()
    numbers: Sequence[Number] = ()
    choice: Choice | None = None
    figures: Sequence[str] = ()  # Those that it cannot be answered without.
    numbers_suffice: bool = False  # Its numbers are the whole answer.
    opening: Sequence[str] = ()  # What the answer says before its arithmetic.
    tables: Sequence[str] = ()  # Output that it needs beyond the coefficients.
    name: str = ""


def number_asked(name: str, prompt: str, value: float, decimals: int | None = None) -> list[Number]:
    """Ask for a number, if it is known, to within one in the last printed digit or in the third significant one."""
    places = numbers.decimals_for(value) if decimals is None else max(decimals, 0)
    return [Number(name, prompt, float(value), 10.0**-places if value else 1e-9)] if math.isfinite(value) else []
