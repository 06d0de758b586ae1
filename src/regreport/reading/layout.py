"""Defines a row of cells, and finds the columns that hold numbers and the footnotes below a table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from regreport.reading.column_cells import shortened
from regreport.reading.compound import is_compound
from regreport.reading.contents import Note, note
from regreport.reading.dates import date_parts
from regreport.reading.levels import tidy
from regreport.reading.numbers import is_missing_mark, spelling_of

# The layout is judged from this many rows at each end, so that it is the same however the rows between are split.
HEAD_ROWS, TAIL_ROWS = 120, 60
SAMPLED_COLUMNS = 40
_REMARK = re.compile(r"(?i)(?:data )?(?:sources?|notes?|quelle|fuente)\s?:|[*†‡©]+ ?\w|# |```")
_TEST_STUDENT = ("Student, Test", "Test Student")  # Canvas adds one to a gradebook.


class Row(NamedTuple):
    line: int  # As an editor or a spreadsheet shows it.
    cells: list[str]

    @property
    def filled(self) -> dict[int, str]:
        return {position: text for position, cell in enumerate(self.cells) if (text := tidy(cell))}

    @property
    def text(self) -> str:
        return shortened(" ".join(self.filled.values()))

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


def is_blank(cells: Sequence[str]) -> bool:
    return not any(map(tidy, cells))


def is_value(text: str) -> bool:
    """Return whether the text is a number or a date."""
    return bool(spelling_of(text) or date_parts(text) or is_compound(text))


def numeric_columns(rows: Sequence[Row], positions: Iterable[int] = range(SAMPLED_COLUMNS)) -> set[int]:
    """Return the positions that hold mostly numbers or dates in the later rows, which no title reaches."""
    votes: Counter[int] = Counter()
    later = rows[len(rows) // 3 :][:30]
    width = max((len(row.cells) for row in later), default=0)
    for position in filter(width.__gt__, positions):
        for row in later:
            if (text := tidy(row.cell(position))) and not is_missing_mark(text):
                votes[position] += 1 if is_value(text) else -1
    return {position for position, vote in votes.items() if vote > 0}


def find_footnotes(rows: Sequence[Row], width: int) -> list[Note]:
    """Return a note for each of the last rows that is a remark and not a part of the table."""
    numeric = numeric_columns(rows[: max(2, min(HEAD_ROWS // 2, len(rows) * 3 // 4))])
    gaps = [at for at in range(max(2, len(rows) - 30), len(rows)) if rows[at].line > rows[at - 1].line + 1]
    is_double_spaced = len(gaps) > min(len(rows), 30) // 2
    notes = []
    for at in range(len(rows) - 1, max(0, len(rows) - 31), -1):
        row, set_apart = rows[at], bool(gaps) and gaps[0] <= at and not is_double_spaced
        if row.cells[0] in _TEST_STUDENT:
            notes.append(note("test_student", line=row.line))
        elif _is_footnote(row, numeric, width, set_apart):
            notes.append(note("footnote", line=row.line, text=row.text))
        else:
            break
    return notes[::-1]


def _is_footnote(row: Row, numeric: set[int], width: int, set_apart: bool) -> bool:
    cells = row.filled
    position, first = next(iter(cells.items()))
    if is_value(first) or is_missing_mark(first):
        return False
    values = sum(is_value(text) for column, text in cells.items() if column in numeric)
    is_short = len(row.cells) < width
    if _REMARK.match(first) and (is_short or not values or position in numeric):
        return True
    if width == 1 or values:
        return set_apart and (position in numeric or (is_short and 2 * len(cells) <= width)) and " " in first
    if len(cells) == 1:
        return is_short or set_apart or position in numeric or first.count(" ") > 2
    return bool(numeric) and " " in first and (set_apart or position in numeric) and is_short
