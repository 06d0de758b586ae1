"""Finds the row that names a table's columns, and the rows below it that only describe them.

The cells alone decide, so that the list of columns and every formula see the same names.
"""

import re
from collections.abc import Sequence
from dataclasses import field
from itertools import pairwise, takewhile

import numpy as np

from regreport.errors import RegreportError
from regreport.reading.contents import Note, note
from regreport.reading.layout import SAMPLED_COLUMNS, Row, is_value, numeric_columns
from regreport.reading.levels import tidy
from regreport.reading.numbers import CURRENCY, MEASURE, is_missing_mark, number_values, spelling_of
from regreport.records import read_only

_UNIT = re.compile(rf"\(.+\)|\[.+\]|%|{CURRENCY}|(?i:{MEASURE}|units?|count)(?:/\w+)?")
_RULE = re.compile(r"[-–—=:+_| ]+")
_FULL_MARKS = re.compile(
    r"(?i)(?:points? possible|possible points|out of|(?:max\.?|maximum|full) (?:points|marks?|score)):?"
)
_DETAIL = re.compile(r"(?i).*:|course|class|term|semester|date|title|author|instructor|teacher|source|exported|rows")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_ANSWER_KINDS = ("Response", "Open-Ended Response")  # SurveyMonkey's second row has these, or the parts of a question.


@read_only()
class Heading:
    header: Row
    names: list[str]
    body_start: int = 1
    units: dict[int, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)


def find_heading(rows: Sequence[Row], *, has_names: bool) -> Heading:
    """Return the names and where the data starts, given the first rows of a table that are not blank.

    `has_names` is true where the user has said that the table has names, however much they look like data.
    """
    if len(rows) > 2 and _is_from_surveymonkey(rows[0], rows[1]):
        told = note("description_rows", lines=[rows[1].line], text=rows[1].text)
        return Heading(rows[0], _questions_and_parts(rows[0], rows[1]), 2, notes=[told])
    numeric = numeric_columns(rows)
    at = _header_position(rows, numeric)
    header = rows[at]
    if not has_names and _is_a_case(header, rows[at + 1 :], numeric):
        raise RegreportError(
            f"the data has no column names: line {header.line} holds the values '{header.text}'.\n"
            "Add a first row that names each column. If those are the names, start each with a letter, as in x10."
        )
    names = [tidy(cell) for cell in header.cells]
    if at and rows[at - 1].line == header.line - 1 and len(above := rows[at - 1].filled) > 1:
        names = [name or above.get(position, "") for position, name in enumerate(names)]  # Cells merged downwards.
    notes = [note("title_rows", rows=at, text=rows[0].text, header_line=header.line)] if at else []
    below = rows[at + 1 : min(at + 5, len(rows) - 1)]
    # Canvas may put a row of posting policies above its full marks.
    marks = max((count for count, row in enumerate(below[:2], 1) if _FULL_MARKS.fullmatch(_first_text(row))), default=0)
    units: dict[int, str] = {}
    descriptions, start = [], at + 1
    for count, row in enumerate(below, 1):
        if all(_RULE.fullmatch(text) for text in row.filled.values()):
            notes.append(note("rule", line=row.line))
        elif count > marks and not units and (units := _units(row, numeric)):
            notes.append(note("units_row", line=row.line))
        elif count == marks or _describes_columns(row, header, numeric) or (count < marks and not row.cells[0]):
            descriptions.append(row)
        else:
            break
        start += 1
    if descriptions:
        notes.append(note("description_rows", lines=[row.line for row in descriptions], text=descriptions[0].text))
    return Heading(header, names, start, units, notes)


def _first_text(row: Row) -> str:
    return next(iter(row.filled.values()))


def _header_position(rows: Sequence[Row], numeric: set[int]) -> int:
    """Return the position of the row with the most names among the full rows of words above the first numbers."""
    samples = [Row(row.line, row.cells[:SAMPLED_COLUMNS]).filled for row in rows]
    usual = sorted(map(len, samples))[len(samples) // 2]
    start = _end_of_details(rows, numeric)
    wide = [at for at, cells in enumerate(samples) if 2 * len(cells) > usual and at >= start] or [start]
    wordy = list(takewhile(lambda at: numeric and not _has_values(rows[at], numeric), wide))

    def merit(at: int) -> tuple[int, bool, int]:
        names = {text for text in samples[at].values() if not (is_missing_mark(text) or is_value(text))}
        # Names are shorter than a title above them or questions below them. Units and answers may be shorter still.
        may_be_shorter = not _units(rows[at], numeric) and not re.search("[?{]", rows[at].text)
        may_be_shorter &= 0 in numeric or _describes_columns(rows[at], rows[wordy[0]], numeric)
        return len(names), at == wordy[0] or may_be_shorter, -len("".join(names))

    return max(wordy, key=merit, default=wide[0])


def _has_values(row: Row, numeric: set[int]) -> bool:
    """Return whether most of what the row has in the columns of numbers is a number or a date."""
    values = [is_value(text) for at in numeric if not is_missing_mark(text := tidy(row.cell(at)))]
    return 2 * sum(values) > len(values)


def _end_of_details(rows: Sequence[Row], numeric: set[int]) -> int:
    """Return the position of names that follow lines such as "Course, Biology", which can be as full as they are."""
    start = 0
    for at in range(1, min(12, len(rows) - 2) if numeric else 0):
        row, above = rows[at], rows[at - 1]
        if _has_values(above, numeric) and sum(_has_values(other, numeric) for other in rows[:at]) > 3:
            break
        is_detail = len(above.filled) == 2 and _DETAIL.fullmatch(_first_text(above)) and "?" not in row.text
        follows_details = row.line > above.line + 1 or (is_detail and not _units(row, numeric))
        if (
            follows_details
            and all(row.cell(column) for column in numeric)
            and row.cells not in [r.cells for r in rows[:at]]
        ):
            texts = [tidy(row.cell(column)) for column in numeric]
            is_distinct = len(set(texts)) == len(texts) and not any(map(is_missing_mark, texts))
            is_words = not any(map(is_value, texts)) and not _units(row, numeric) and not _RULE.fullmatch(row.text)
            if is_distinct and (is_words or _are_years(texts, rows[at + 1], numeric)):
                start = at
    return start


def _are_years(texts: list[str], following: Row, numeric: set[int]) -> bool:
    return all(map(_YEAR.fullmatch, texts)) and not any(_YEAR.fullmatch(following.cell(at)) for at in numeric)


def _is_a_case(header: Row, below: Sequence[Row], numeric: set[int]) -> bool:
    """Return whether the row holds data, rather than names that may be numbers, such as years or doses."""
    cells = header.filled
    texts = {at: text for at, text in cells.items() if at in numeric and not is_missing_mark(text)}
    if not texts or not all(map(is_value, texts.values())):
        return False
    numbers = {at: text for at, text in texts.items() if spelling_of(text)}
    columns = {at: [tidy(row.cell(at)) for row in below] for at in texts}
    if any(at not in numbers and any(map(spelling_of, columns[at])) for at in texts):
        return False  # Dates above numbers.
    if len(numbers) < len(texts) or len(set(texts.values())) < len(texts):
        return True
    if below and len(texts) > 1 and _are_years(list(texts.values()), below[0], set(texts)):
        return False
    names, unlike = [], 0
    for at, text in numbers.items():
        column = [text, *columns[at]]
        name, *values = np.fmin(
            *(number_values(column, list(map(spelling_of, column)), mark) for mark in ".,")
        ).tolist()
        values = [value for value in values if value == value] or [name]
        is_far = not 2 * min(values) - max(values) <= name <= 2 * max(values) - min(values)
        unlike += is_far or (name % 1 == 0 and all(value % 1 for value in values))
        names.append(name)
    steps = {later - earlier for earlier, later in pairwise(names)}
    is_counting = steps == {1} and len(names) > 2 and names[0] in (0, 1)
    is_series = min(steps, default=0) > 0 and len(below) > 2 and unlike >= max(2, len(names) - 1)
    return not (is_counting or is_series)


def _units(row: Row, numeric: set[int]) -> dict[int, str]:
    cells = {position: text for position, text in row.filled.items() if not is_missing_mark(text)}
    telling = [text for position, text in cells.items() if position in numeric]
    if any(map(is_value, cells.values())) or 2 * sum(bool(_UNIT.fullmatch(t)) for t in telling) < max(1, len(telling)):
        return {}
    return {position: text[1:-1] if text[0] + text[-1] in ("()", "[]") else text for position, text in cells.items()}


def _describes_columns(row: Row, header: Row, numeric: set[int]) -> bool:
    """Return whether the row has a different phrase above each column of numbers, as a survey's questions are."""
    if row.cells[0].startswith("{") and row.cells[0].endswith("}"):
        return all(text.startswith("{") for text in row.filled.values())  # Qualtrics' import identifiers.
    texts = [tidy(row.cell(position)) for position in numeric]
    phrases = {
        text for text in texts if re.search(r"[^\W\d]{2}", text) and not (is_missing_mark(text) or is_value(text))
    }
    if len(texts) == 1:  # One word may be an answer, such as "absent".
        return any("?" in text or text.count(" ") > 1 or text in header.cells for text in phrases)
    return len(phrases) > 1 and 2 * len(phrases) > len(texts) and 5 * sum(map(is_value, texts)) <= len(texts)


def _is_from_surveymonkey(first: Row, second: Row) -> bool:
    is_identified = (
        first.cells[0].casefold().replace("_", "").replace(" ", "") == "respondentid" and not second.cells[0]
    )
    return is_identified or (
        any(kind in second.cells for kind in _ANSWER_KINDS) and not second.cells[0] and bool(first.cells[0])
    )


def _questions_and_parts(questions: Row, parts: Row) -> list[str]:
    """Name each column by its question, and by its part where the question spans several columns."""
    names, question = [], ""
    for position in range(max(len(questions.cells), len(parts.cells))):
        question = tidy(questions.cell(position)) or question
        part = tidy(parts.cell(position))
        is_named = bool(part) and part not in _ANSWER_KINDS
        names.append(f"{question} - {part}" if is_named else tidy(questions.cell(position)))
    return names
