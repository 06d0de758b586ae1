"""Defines what the reader of each format returns: names, and columns that are typed or are still text."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from typing import Any

import numpy as np

from regreport.columns import Array, Column, find_name, matching_names, number_text
from regreport.errors import RegreportError, listing
from regreport.records import read_only
from regreport.results.data import Note

EVERY_COLUMN = "."  # Among the names that are wanted, as in a formula.


def note(kind: str, **facts: Any) -> Note:
    return Note(kind, facts)


class StoredNumber(str):
    """Marks the text of a cell that its file stores as a number, so that its point is always a decimal point."""

    __slots__ = ()


@read_only(eq=False)
class Cells:
    """Holds a column of text as its distinct spellings and each row's position among them. An empty cell is ""."""

    texts: list[str]
    codes: Array

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Cells":
        positions = {text: position for position, text in enumerate(dict.fromkeys(cells))}
        return cls(list(positions), np.fromiter(map(positions.__getitem__, cells), np.intp, len(cells)))

    def take(self, rows: Array) -> "Cells":
        return replace(self, codes=self.codes[rows])

    def compacted(self) -> "Cells":
        """Return the same cells without the spellings that no row has."""
        used, codes = np.unique(self.codes, return_inverse=True)
        return self if len(used) == len(self.texts) else Cells([self.texts[at] for at in used.tolist()], codes)


@read_only(eq=False)
class TypedColumn:
    """Holds a typed column, the decisions behind it, and the conventions that new cases should follow."""

    column: Column
    notes: Sequence[Note] = ()
    decimal: str | None = None
    date_order: str | None = None
    first_part: str | None = None  # What the 6 of the time 6:05 counts: "hours", "minutes" or "either".
    day_start: float = 0.0  # A time of day before this hour belongs to the next day.
    codes: Array | None = None  # Each row's stored number, where the levels are value labels.
    code_of_label: Mapping[str, float] = field(default_factory=dict)  # Where those numbers have replaced the labels.

    def take(self, rows: Array) -> "TypedColumn":
        return replace(self, column=self.column.take(rows), codes=None if self.codes is None else self.codes[rows])

    def as_codes(self) -> "TypedColumn":
        """Return a column of value labels as its stored numbers, and any other column as it is."""
        if self.codes is None:
            return self
        column = self.column
        present = ~np.isnan(column.values)
        codes, rows = np.unique(self.codes[present], return_index=True)
        pairs = [(column.text(at), code) for at, code in zip(column.values[present][rows], codes, strict=True)]
        told = note("value_codes", column=column.name, codes=[[number_text(code), label] for label, code in pairs])
        numbers = replace(column, kind="number", values=np.where(present, self.codes, np.nan), levels=())
        notes = [told if old.kind == "value_labels" else old for old in self.notes]
        return TypedColumn(numbers, notes, code_of_label=dict(pairs))


@read_only(eq=False)
class Contents:
    """Describes one table of a file. Its columns are fetched by position, and only when they are asked for."""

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
    # Returns these rows of these columns, where that is much quicker than fetching the columns whole.
    excerpt: Callable[[Array, list[int]], Mapping[int, Cells | TypedColumn]] | None = None


def count_matches(wanted: Sequence[str], names: Sequence[str]) -> int:
    return sum(bool(matching_names(typed, names)) for typed in wanted)


def position_of(typed: str, names: Sequence[str], place: str = "") -> int:
    """Return the position of the one column that `typed` means. `place` says where it was typed."""
    name = find_name(typed, names, place)
    numbers = [number for number, other in enumerate(names, 1) if other == name]
    if len(numbers) > 1:
        raise RegreportError(
            f"more than one column is named '{name}': columns {listing(numbers)}.\n"
            "Give each a name of its own in the data."
        )
    return numbers[0] - 1


def as_cells(fetched: Cells | TypedColumn) -> Cells:
    """Return a column as text, whether or not it is typed already."""
    if isinstance(fetched, Cells):
        return fetched
    column = fetched.column
    distinct, codes = np.unique(column.values, return_inverse=True)
    return Cells([cell_text(value) if column.kind == "number" else column.text(value) for value in distinct], codes)


def cell_text(value: object) -> str:
    """Return a stored value as the text that a CSV would hold."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, float):
        return "" if value != value else StoredNumber(repr(float(value)).removesuffix(".0"))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return StoredNumber(value)
    if isinstance(value, datetime.timedelta):
        return duration_text(value.total_seconds())
    return "" if value is None else str(value)


def duration_text(seconds: float) -> str:
    """Return a length of time as hours, minutes and seconds, such as 26:05:00."""
    minutes, rest = divmod(round(abs(seconds), 6), 60)
    text = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:09.6f}".rstrip("0").removesuffix(".")
    return "-" + text if seconds < 0 else text
