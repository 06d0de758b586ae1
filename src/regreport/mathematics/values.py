"""Equations as values that can be passed about like any other text, and put inside other equations."""

import re
from itertools import count

from regreport.mathematics.parser import parse
from regreport.mathematics.plain import plain
from regreport.mathematics.tree import Row

_NUMBER = re.compile(r"−?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?(?:\u00a0×\u00a010[⁻⁰¹²³⁴-⁹]+)?")


class Math(str):
    """An equation. As a string it is the plain text, so whatever cannot typeset it needs to know nothing of it."""

    latex: str
    row: Row

    def __new__(cls, latex: str) -> "Math":
        row = parse(latex)
        made = super().__new__(cls, plain(row))
        made.latex, made.row = str(latex), row
        return made

    def __getnewargs__(self) -> tuple[str]:
        return (self.latex,)


class Notation(str):
    """A symbol that is typed as plain text, such as σ̂ or RSS. In an equation, its single letters are italic."""


def as_latex(value: object) -> str:
    """Return the source for a value inside an equation. Whatever is not mathematics or a number stays text."""
    if isinstance(value, Math):
        return value.latex
    if isinstance(value, Notation):
        words = r"[A-Za-z]{2,}|[\\{}^_&~ ]"
        return re.sub(words, lambda m: rf"\mathrm{{{m[0]}}}" if m[0].isalpha() else as_latex(m[0]), value)
    text = "" if value is None else str(value)
    return text if _NUMBER.fullmatch(text) else r"\text{" + re.sub(r"[\\{}]", r"\\\g<0>", text) + "}"


def filled(pattern: str, *values: object) -> Math:
    """Put values into LaTeX: each # takes the next one, and #0, #1 and so on take them by position.

    A negative number, or one with a power of ten, gets brackets where a sign or a power is beside it.
    """
    positions = count()

    def value(place: re.Match[str]) -> str:
        latex = as_latex(values[int(place[1]) if place[1] else next(positions)])
        before, after = pattern[: place.start()].rstrip(), pattern[place.end() :].lstrip()
        exposed = before.endswith(("+", "-", "/", r"\times", r"\pm")) or after.startswith("^")
        compound = _NUMBER.fullmatch(latex) and (latex[0] == "−" or "×" in latex)
        return f"({latex})" if exposed and compound else f"{{{latex}}}"

    return Math(re.sub(r"#([0-9]*)", value, pattern))
