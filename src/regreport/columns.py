"""Defines a typed column, and how names and levels are matched and ordered."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from regreport.errors import RegreportError, closest, listing
from regreport.records import read_only

Array = NDArray[Any]
LOGICAL_LEVELS = ("FALSE", "TRUE")


@read_only(eq=False)
class Column:
    """Holds one variable. `values` is float64 with NaN where missing.

    A text or logical value is its level's position in `levels`. A date is in days since `origin`, which is itself in
    days since 1970-01-01.
    """

    name: str
    kind: Literal["number", "date", "logical", "text"]
    values: Array
    levels: tuple[str, ...] = ()
    label: str | None = None
    unit: str | None = None
    origin: float = 0.0

    @property
    def is_factor(self) -> bool:
        return self.kind in ("text", "logical")

    def take(self, rows: Array | slice) -> "Column":
        return replace(self, values=self.values[rows])

    def text(self, value: float) -> str:
        """Return one value, unrounded, as a person would type it."""
        if np.isnan(value):
            return ""
        if self.is_factor:
            return self.levels[int(value)]
        if self.kind == "date":
            moment = np.datetime64(round((self.origin + value) * 86_400), "s")
            return str(moment).replace("T", " ").removesuffix(" 00:00:00")
        return number_text(value)


def number_text(value: float) -> str:
    """Return a number as R's as.character writes it: 15 digits, in the shorter of the two notations."""
    rounded = float(f"{value:.15g}") + 0.0
    plain = np.format_float_positional(rounded, trim="-")
    scientific = np.format_float_scientific(rounded, trim="-", exp_digits=2)
    return scientific if len(scientific) < len(plain) else plain


_PUNCTUATION_ORDER = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def _rank(character: str) -> str:
    """Return text that sorts where the character should: listed punctuation, other symbols, then digits and letters."""
    if character in _PUNCTUATION_ORDER:
        return chr(_PUNCTUATION_ORDER.index(character))
    if unicodedata.combining(character):
        return ""
    return character if character.isalnum() else chr(len(_PUNCTUATION_ORDER)) + character


_ASCII_RANKS = [_rank(chr(code)) for code in range(128)]


def level_order(level: str) -> tuple[str, str, str]:
    """Return a key for R's English order: punctuation, digits, then letters. Accents, then case, break ties."""
    decomposed = unicodedata.normalize("NFD", level)
    folded = decomposed.casefold()
    ranks = folded.translate(_ASCII_RANKS) if folded.isascii() else "".join(map(_rank, folded))
    return ranks, folded, decomposed.swapcase()


def _joined(name: str) -> str:
    """Return the name's letters and digits, with `_` for whatever lies between them."""
    return "_".join("".join(c if f"a{c}".isidentifier() and c != "_" else " " for c in name).split())


def _folded(name: str) -> str:
    return re.sub(r"[\s_]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


def matching_names(typed: str, names: Sequence[str]) -> list[str]:
    """Return the names that `typed` may mean: itself, or else one that differs in case or has punctuation for `_`."""
    if typed in names:
        return [typed]
    wanted = _folded(typed)
    matches = [name for name in names if name and _folded(name) == wanted]
    if not matches and wanted.strip("_"):
        matches = [name for name in names if _joined(_folded(name)) == wanted.strip("_")]
    return list(dict.fromkeys(matches))


def typeable(name: str, names: Sequence[str] = ()) -> str:
    """Return a spelling of the name for a formula that a shell leaves alone: Height_cm for 'Height (cm)'."""
    for spelling in (name, "_".join(name.split()), _joined(name), f"_{_joined(name)}"):
        if (
            is_plain_name(spelling)
            and spelling not in LOGICAL_LEVELS
            and matching_names(spelling, names or [name]) == [name]
        ):
            return spelling
    return backticked(name)


def backticked(name: str) -> str:
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def is_plain_name(name: str) -> bool:
    """Return whether a formula can hold this name without backticks."""
    return name.replace(".", "_").isidentifier() and name != "." and not re.match(r"\.\d", name)


def find_name(typed: str, names: Sequence[str], place: str = "") -> str:
    """Return the one column that `typed` means. `place` shows where it was typed, for the refusal."""
    matches = matching_names(typed, names) or matching_names(typed.strip("`"), names)
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise RegreportError(f"'{typed}' could mean {listing([repr(m) for m in matches])}.{place}\nType it exactly.")
    named = [name for name in names if name]
    guess = closest(typed, named)
    hint = f"Did you mean '{typeable(guess, names)}'?" if guess else f"The columns are {listing(named, 20)}."
    raise RegreportError(f"the data has no column named '{typed}'.{place}\n{hint}")


def recoded(codes: Array, new_codes: Any) -> Array:
    """`new_codes[code]` for each code, and leave missing values missing."""
    table = np.append(np.asarray(new_codes, dtype=np.float64), np.nan)
    return table[np.where(np.isnan(codes), -1, codes).astype(np.intp)]


def present_levels(factor: Column) -> Column:
    """Return the factor without the levels that no row has."""
    codes = factor.values
    present = np.bincount(codes[codes >= 0].astype(np.intp), minlength=len(factor.levels)) > 0
    if present.all():
        return factor
    levels = tuple(level for level, kept in zip(factor.levels, present, strict=True) if kept)
    return replace(factor, values=recoded(codes, np.cumsum(present) - 1), levels=levels)


def unused_name(name: str, taken: Sequence[str]) -> str:
    while name in taken:
        name += "_"
    return name
