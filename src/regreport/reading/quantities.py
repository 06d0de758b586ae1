"""A column of numbers: its one decimal mark, its one unit, and values that stand for "missing"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from regreport.columns import Array, Column, number_text
from regreport.errors import RegreportError, rows_named
from regreport.reading.column_cells import ColumnCells, row_list
from regreport.reading.contents import Note, TypedColumn, note
from regreport.reading.numbers import CURRENCY, Spelling, number_values, spelling_of

_MISSING_CODES = frozenset((99, 999, 9999, 99999, 999999, 99.9, 999.9, -9, -99, -999, -9999, -99999, -99.9, -999.9))
_Having = Callable[[Callable[[Spelling], object]], Array]


def as_numbers(found: ColumnCells) -> TypedColumn | None:
    spellings = [spelling_of(text) for text in found.texts]
    distinct = {id(spelling): spelling for spelling in spellings if spelling}
    identities = np.fromiter(map(id, spellings), np.int64)

    def having(test: Callable[[Spelling], object]) -> Array:
        return found.filled & np.isin(identities, [key for key, spelling in distinct.items() if test(spelling)])

    numeric = having(bool)
    if not found.mostly(numeric):
        return None
    if found.categorical and having(lambda how: how.unit or (how.digits.isdecimal() and len(how.digits) > 15)).any():
        return None  # "10 mg" is a good name for a level, and a float would run long identifiers together.
    decimal = _decimal_mark(found, having)
    values = np.where(found.marks, np.nan, number_values(found.texts, spellings, decimal))
    if (strays := np.isnan(values) & found.filled).any():
        if found.categorical:
            return None
        marked = f" with a decimal {'point' if decimal == '.' else 'comma'}" if (strays & numeric).any() else ""
        raise found.refuse(strays, "numbers" + marked)
    unit = _unit(found, having, {spelling.unit for spelling in distinct.values()}, values)

    notes = found.missing_notes(found.marks)
    styles = {
        "decimal_comma": having(lambda how: decimal == "," and "," in how.digits),
        "thousands": having(lambda how: how.has_thousands(decimal)),
        "brackets": having(lambda how: how.bracketed),
        "unit_in_cells": having(lambda how: how.unit),
    }
    for kind, which in styles.items():
        if which.any():
            example = int(which.argmax())
            notes.append(note(kind, column=found.name, example=found.texts[example], value=_plain(values[example])))
    has_decimals = having(lambda how: decimal in how.digits or how.has_thousands(decimal)).any()
    column = Column(found.name, "number", values[found.cells.codes], unit=unit)
    return TypedColumn(column, notes, decimal if has_decimals else None)


def _plain(value: float) -> str:
    return np.format_float_positional(value, trim="-")


def _decimal_mark(found: ColumnCells, having: _Having) -> str:
    points, commas = (found.counts[having(lambda how, m=mark: how.decimals == m)].sum() for mark in ".,")  # type: ignore[misc]
    if points or commas:
        return "." if points >= commas else ","
    # What is left reads both ways: 1,234 or 1.234.
    with_point, with_comma = having(lambda how: "." in how.digits), having(lambda how: "," in how.digits)
    if found.options.decimal or not (with_point.any() or with_comma.any()):
        return found.options.decimal or "."
    if found.decimal == "." or (found.decimal == "," and (found.delimiter != "," or not with_point.any())):
        return found.decimal
    if with_comma.any():
        is_english = found.delimiter == "," or bool(having(lambda how: how.unit in ("$", "£")).any())
    else:
        # No program that writes 12.500 with its zeros would write 950 without decimals.
        padded = having(lambda how: re.search(r"\.\d\d0$", how.digits)).any()
        bare = having(lambda how: re.fullmatch(r"\d{3}", how.digits)).any()
        # A sheet that kept 1.234 as text did not take it for a decimal number itself.
        is_english = found.delimiter != ";" and found.decimal is None and not (found.in_sheet or (padded and bare))
    if is_english or found.categorical:
        return "."
    mark, other, word = (",", ".", "comma") if with_comma.any() else (".", ",", "point")
    raise RegreportError(
        f"the column '{found.name}' has {found.first(with_comma if mark == ',' else with_point)}, and nothing shows "
        f"whether its {word} marks decimals or thousands.\n"
        f'Add --decimal "{mark}" if it marks decimals, or --decimal "{other}" if it marks thousands.'
    )


def _unit(found: ColumnCells, having: _Having, units: set[str], values: Array) -> str | None:
    cells = {unit: having(lambda how, u=unit: how.unit == u) for unit in sorted(units - {""})}  # type: ignore[misc]
    cells = {unit: which for unit, which in cells.items() if which.any()}
    if not cells:
        return None
    unit = max(cells, key=lambda unit: found.counts[cells[unit]].sum())
    same = having(lambda how: how.unit == unit or (len(unit) > 2 and how.unit.rstrip("s") == unit.rstrip("s")))
    bare = having(lambda how: not how.unit)
    if unit == "%":
        harmless = bare & ((values == 0) | (np.abs(values) > 1))  # Beside 45%, 0.5 could be 50% or 0.5%.
    else:
        harmless = bare if re.fullmatch(CURRENCY, unit) else bare & (values == 0)
    strays = found.filled & ~same & ~harmless
    if not strays.any():
        return unit
    if found.counts[bare].sum() > found.counts[same].sum():
        raise found.refuse(found.filled & ~bare, "plain numbers")
    raise found.refuse(strays, f"numbers in {unit}")


def without_declared_codes(reading: TypedColumn, declared: Sequence[str]) -> TypedColumn:
    """Apply --na to values, so that 999 also covers 999.0, and to levels that a file stores."""
    column = reading.column
    if column.is_factor:
        codes = {float(column.levels.index(mark)): mark for mark in declared if mark in column.levels}
    elif column.kind == "number":
        values = number_values(declared, list(map(spelling_of, declared)), reading.decimal or ".")
        codes = dict(zip(values.tolist(), declared, strict=True))
    else:
        return reading
    hit = np.isin(column.values, list(codes))
    if not hit.any():
        return reading
    marks = [codes[value] for value in np.unique(column.values[hit]).tolist()]
    told = note("missing_marks", column=column.name, marks=marks, cells=int(hit.sum()))
    column = replace(column, values=np.where(hit, np.nan, column.values))
    return replace(reading, column=column, notes=[*reading.notes, told])


def finite(column: Column, ignore: Sequence[int], place: Callable[[int], str]) -> Column:
    """Refuse infinite values, except in ignored rows."""
    infinite = np.isinf(column.values)
    if not infinite.any():
        return column
    rows = np.setdiff1d(np.flatnonzero(infinite), np.array(ignore, int))
    if not len(rows):
        return replace(column, values=np.where(infinite, np.nan, column.values))
    mark = "Inf" if column.values[rows[0]] > 0 else "-Inf"
    leave_out = (
        f", or leave out data {rows_named(list(rows + 1))} with --exclude {row_list(rows + 1)}"
        if len(rows) <= 8
        else ""
    )
    raise RegreportError(
        f"the column '{column.name}' has an infinite value in {place(int(rows[0]))}, perhaps from a division by zero.\n"
        f'Correct it in the data, or count it as missing with --na "{mark}"{leave_out}.'
    )


def likely_day_numbers(column: Column) -> list[Note]:
    """Point out dates that have lost their format, and show as a spreadsheet's count of days."""
    is_named_so = column.kind == "number" and re.search(r"(?i)(?<![a-z])(date|day|datum|fecha)(?![a-z])", column.name)
    if is_named_so and np.fmin.reduce(column.values) > 20_000 and np.fmax.reduce(column.values) < 60_000:
        return [note("day_numbers", column=column.name)]
    return []


def likely_missing_codes(column: Column) -> list[Note]:
    """Point out a 999 or -99 that lies further from the other values than they do from each other."""
    if column.kind != "number" or len(column.values) < 6:
        return []
    values = column.values
    extremes = _MISSING_CODES.intersection((np.fmin.reduce(values), np.fmax.reduce(values)))
    if not extremes:
        return []
    rest = values[~np.isnan(values) & ~np.isin(values, list(extremes))]
    if len(rest) < 5:
        return []
    low, high = rest.min(), rest.max()
    return [
        note(
            "likely_missing_code",
            column=column.name,
            code=number_text(code),
            rows=(np.flatnonzero(values == code) + 1).tolist(),
        )
        for code in sorted(extremes)
        if max(code - high, low - code) > high - low or code < -9 < 0 <= low
    ]
