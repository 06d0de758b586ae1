"""Where the table is among rows of cells: below any title, above any totals and footnotes."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regreport.columns import Array, matching_names
from regreport.errors import RegreportError
from regreport.reading.column_cells import shortened
from regreport.reading.contents import EVERY_COLUMN, Note, note
from regreport.reading.dates import date_parts
from regreport.reading.levels import tidy
from regreport.reading.numbers import CURRENCY, MEASURE, evident_decimal, is_missing_mark, number_values, spelling_of

HEAD_ROWS = 120  # The header is looked for among these.
_SAMPLED_COLUMNS = 40
_UNIT = re.compile(rf"\(.+\)|\[.+\]|%|{CURRENCY}|(?i:{MEASURE}|units?|count)(?:/\w+)?")
_RULE = re.compile(r"[-–—=:+_| ]+")
_TOTAL = re.compile(
    r"(?i)(?:grand |sub-?|overall )?(?:totals?|totale|totaal|sum|summe|somme|suma|gesamt|insgesamt|合计|合計)\b:?"
    r"(?: \(.*\)| all.*)?"
)
_STATISTIC = re.compile(
    r"(?i)(?:mean|average|avg|median|mode|sd|se|st(?:andar)?d?\.? ?dev(?:iation)?|variance|min(?:imum)?|max(?:imum)?"
    r"|range|count|n|mittelwert|moyenne|promedio)s?[.:]?"
)
_REMARK = re.compile(r"(?i)(?:data )?(?:sources?|notes?|quelle|fuente)\s?:|[*†‡©]+ ?\w|# |```")


class Row(NamedTuple):
    line: int  # As an editor or a spreadsheet shows it.
    cells: list[str]

    @property
    def filled(self) -> dict[int, str]:
        return {position: text for position, cell in enumerate(self.cells) if (text := tidy(cell))}

    @property
    def text(self) -> str:
        return shortened(" ".join(self.filled.values()))


@dataclass(frozen=True)
class Heading:
    header: Row
    names: list[str]
    units: dict[int, str]
    body_start: int
    notes: list[Note]


def is_blank(cells: Sequence[str]) -> bool:
    return not any(map(tidy, cells))


def is_value(text: str) -> bool:
    return bool(spelling_of(text) or date_parts(text))


def numeric_columns(rows: Sequence[Row]) -> set[int]:
    """The positions that hold mostly numbers or dates, judged from the later rows, which no title reaches."""
    votes: Counter[int] = Counter()
    for row in rows[len(rows) // 3 :][:30]:
        for position, text in enumerate(map(tidy, row.cells[:_SAMPLED_COLUMNS])):
            if not is_missing_mark(text):
                votes[position] += 1 if is_value(text) else -1
    return {position for position, vote in votes.items() if vote > 0}


def name_matches(rows: Sequence[Row], wanted: Sequence[str]) -> list[int]:
    """How many of the wanted names each row holds."""
    if not wanted:
        return [0] * len(rows)
    words = [{tidy(cell) for cell in row.cells if not cell[-1:].isdigit() or cell[0].isalpha()} for row in rows]
    pool = list(set().union(*words) - {EVERY_COLUMN})
    meanings = [set(matching_names(typed, pool)) for typed in wanted]
    return [sum(not names.isdisjoint(row) for names in meanings) for row in words]


def find_heading(rows: Sequence[Row], wanted: Sequence[str]) -> Heading:
    """`rows` are the first rows that are not blank."""
    numeric = numeric_columns(rows)
    at = _header_position(rows, wanted, numeric)
    header = rows[at]
    names = [tidy(cell) for cell in header.cells]
    if all(map(is_value, filter(None, names))) and not any(matching_names(typed, names) for typed in wanted):
        raise RegreportError(
            f"the data has no column names: it starts with the values '{header.text}'.\n"
            "Add a first row that names each column."
        )
    if at and rows[at - 1].line == header.line - 1 and len(above := rows[at - 1].filled) > 1:
        names = [name or above.get(position, "") for position, name in enumerate(names)]  # Cells merged downwards.
    notes = [note("title_rows", rows=at, text=rows[0].text, header_line=header.line)] if at else []
    start = at + 1
    if start < len(rows) and all(_RULE.fullmatch(text) for text in rows[start].filled.values()):
        notes.append(note("rule", line=rows[start].line))
        start += 1
    units = _units(rows[start], numeric) if start < len(rows) else {}
    if units:
        notes.append(note("units_row", line=rows[start].line))
    return Heading(header, names, units, start + bool(units), notes)


def _header_position(rows: Sequence[Row], wanted: Sequence[str], numeric: set[int]) -> int:
    samples = [Row(row.line, row.cells[:_SAMPLED_COLUMNS]).filled for row in rows]
    usual = sorted(map(len, samples))[len(samples) // 2]
    wide = [at for at, cells in enumerate(samples) if 2 * len(cells) > usual] or [0]
    wordy = []
    for at in wide:
        marks = [
            is_value(text) for column, text in samples[at].items() if column in numeric and not is_missing_mark(text)
        ]
        if not numeric or (marks and 2 * sum(marks) > len(marks)):
            break
        wordy.append(at)

    def named(at: int) -> int:
        return len({text for text in samples[at].values() if not (is_missing_mark(text) or is_value(text))})

    by_shape = max(wordy, key=named, default=wide[0])
    matches = name_matches(rows, wanted)
    by_name = max(range(len(rows)), key=lambda at: (matches[at], at == by_shape, at in wide))
    # One name may be a level, or a word of the title.
    is_telling = matches[by_name] > 1 or by_name in wordy
    return by_name if is_telling and matches[by_name] > matches[by_shape] else by_shape


def _units(row: Row, numeric: set[int]) -> dict[int, str]:
    cells = {position: text for position, text in row.filled.items() if not is_missing_mark(text)}
    telling = [text for position, text in cells.items() if position in numeric]
    if any(map(is_value, cells.values())) or 2 * sum(bool(_UNIT.fullmatch(t)) for t in telling) < max(1, len(telling)):
        return {}
    return {position: text[1:-1] if text[0] + text[-1] in ("()", "[]") else text for position, text in cells.items()}


def find_footer(rows: Sequence[Row], width: int) -> tuple[int, list[Note]]:
    """How many of `rows` are data, and what the rest are."""
    numeric = numeric_columns(rows[: max(2, min(HEAD_ROWS, len(rows) * 3 // 4))])
    gaps = [at for at in range(max(2, len(rows) - 30), len(rows)) if rows[at].line > rows[at - 1].line + 1]
    is_double_spaced = len(gaps) > min(len(rows), 30) // 2
    end, notes = len(rows), []
    while end > max(1, len(rows) - 30):
        row, set_apart = rows[end - 1], bool(gaps) and gaps[0] < end and not is_double_spaced
        if _is_summary(row, rows[: end - 1], numeric, set_apart):
            notes.append(note("summary_row", line=row.line, text=row.text))
        elif _is_footnote(row, numeric, width, set_apart):
            notes.append(note("footnote", line=row.line, text=row.text))
        else:
            break
        end -= 1
    return end, notes[::-1]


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


def _is_summary(row: Row, above: Sequence[Row], numeric: set[int], set_apart: bool) -> bool:
    cells = row.filled
    labels = {position: text for position, text in cells.items() if not (is_value(text) or is_missing_mark(text))}
    numbers = {position: text for position, text in cells.items() if position in numeric and spelling_of(text)}
    if not labels:
        is_telling = len(numbers) > 1 or len(cells) < len(above[-1].filled)
        return bool(numbers) and is_telling and all(_equals(np.sum, above, *cell) for cell in numbers.items())
    position, label = next(iter(labels.items()))
    if len(set(labels.values())) > 1 or not (_TOTAL.fullmatch(label) or _STATISTIC.fullmatch(label)):
        return False
    others = _texts(above[-1000:], position)
    if label.casefold() in map(str.casefold, others):
        return False  # A level, such as the rating "Average".
    # Among the rows' own names, Max may be a person and SD a state.
    names_rows = len(set(others)) == len(others) > 5 and label.lower().startswith(("mean", "av", "median", "st"))
    in_block = any(
        _TOTAL.fullmatch(text) or (_STATISTIC.fullmatch(text) and others.count(text) == 1) for text in others[-1:]
    )
    if _TOTAL.fullmatch(label) or set_apart or position in numeric or names_rows or in_block:
        return True
    return any(_equals(np.mean, above, *cell) for cell in numbers.items())


def _texts(rows: Sequence[Row], position: int) -> list[str]:
    return [tidy(row.cells[position]) for row in rows if position < len(row.cells)]


def _equals(statistic: Callable[[Array], float], above: Sequence[Row], position: int, text: str) -> bool:
    """Whether a cell is this statistic of the cells above it."""
    texts = [*_texts(above, position), text]
    values = number_values(texts, list(map(spelling_of, texts)), evident_decimal(texts[-50:]) or ".")
    terms = values[:-1][np.abs(values[:-1]) < 1e150]
    return bool(np.count_nonzero(terms) > 3 and np.isclose(statistic(terms), values[-1], rtol=1e-6, atol=0))
