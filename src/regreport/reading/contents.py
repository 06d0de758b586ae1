"""What each format hands over: names, and columns that are either typed already or still cells of text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from regreport.columns import Array, Column, matching_names

EVERY_COLUMN = "."  # Among the names that are wanted, as in a formula.


@dataclass(frozen=True)
class Note:
    """A decision to tell the user about. `kind` names a macro in sentences/reading.j2, and `facts` its arguments."""

    kind: str
    facts: dict[str, Any]


def note(kind: str, **facts: Any) -> Note:
    return Note(kind, facts)


class StoredNumber(str):
    """The text of a cell that its file stores as a number: its point is a decimal point, whatever the others use."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class Cells:
    """A column of text, as its distinct spellings and each row's position among them. An empty cell is ""."""

    texts: list[str]
    codes: Array

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Cells":
        positions = {text: position for position, text in enumerate(dict.fromkeys(cells))}
        return cls(list(positions), np.fromiter(map(positions.__getitem__, cells), np.intp, len(cells)))


@dataclass(frozen=True, eq=False)
class TypedColumn:
    """A typed column, the decisions behind it, and the conventions that new cases should follow."""

    column: Column
    notes: Sequence[Note] = ()
    decimal: str | None = None
    date_order: str | None = None


@dataclass(frozen=True, eq=False)
class Contents:
    """One table of a file. Columns are fetched by position, and only when asked for."""

    names: Sequence[str]
    n_rows: int
    fetch: Callable[[int], Cells | TypedColumn]
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    notes: Sequence[Note] = ()
    labels: Mapping[int, str] = field(default_factory=dict)
    units: Mapping[int, str] = field(default_factory=dict)
    unnamed: frozenset[str] = frozenset()  # Names that we made up for columns that are not variables.
    sheet: str | None = None
    delimiter: str | None = None
    decimal: str | None = None  # The decimal mark that the file's unambiguous numbers use.
    in_sheet: bool = False
    is_plain: bool = False  # Whether any program's CSV reader would find the same cells.


def count_matches(wanted: Sequence[str], names: Sequence[str]) -> int:
    return sum(bool(matching_names(typed, names)) for typed in wanted)


def unused_name(name: str, taken: Sequence[str]) -> str:
    while name in taken:
        name += "_"
    return name


def cell_text(value: object) -> str:
    """A stored value as the text that a CSV would hold."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, float):
        return "" if value != value else StoredNumber(repr(float(value)).removesuffix(".0"))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return StoredNumber(value)
    return "" if value is None else str(value)
