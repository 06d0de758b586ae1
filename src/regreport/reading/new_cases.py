"""Reads new cases to predict, with the conventions of the data that the model was fitted to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from regreport.columns import LOGICAL_LEVELS, Array, Column, number_text
from regreport.errors import RegreportError, closest, listing
from regreport.options import Options
from regreport.reading.centuries import years_of
from regreport.reading.column_cells import ColumnCells, flags
from regreport.reading.compound import compound_values, durations_in
from regreport.reading.contents import Cells, Contents, TypedColumn, as_cells, cell_text
from regreport.reading.dates import date_parts
from regreport.reading.guard import without_guard
from regreport.reading.kinds import typed
from regreport.reading.levels import TRUTH, level_key, tidy
from regreport.reading.numbers import spelling_of
from regreport.reading.quantities import finite, without_declared_codes
from regreport.reading.source import Source
from regreport.reading.table import Table


def table_of(rows: Sequence[Mapping[str, object]]) -> Table:
    """Return a table of cases that were typed in. A name that a case lacks is a missing cell."""
    cases = [{tidy(str(name)): value for name, value in row.items()} for row in rows]
    names = list(dict.fromkeys(name for case in cases for name in case))

    def fetch(position: int) -> Cells:
        return Cells.of([cell_text(case.get(names[position])) for case in cases])

    return Table(Contents(names, len(cases), fetch, lambda row: f"case {row + 1}"), Options(), Source())


def read_like(table: Table, name: str, like: Column, source: Table) -> Column:
    """Return the column `name` of `table` in the kind and unit of `like`, which is a column of `source`."""
    position = table.position(name)
    raw = table.contents.fetch(position)
    if isinstance(raw, TypedColumn) and like.kind == "number":
        raw = durations_in(raw.as_codes(), like.unit)
    if isinstance(raw, TypedColumn) and raw.column.kind == like.kind and not like.is_factor:
        values = finite(without_declared_codes(raw, table.options.na).column, (), table.contents.place).values
    else:
        found = replace(table.column_cells(position, as_cells(raw)), options=source.options)
        fitted = replace(source.reading_of(like) or TypedColumn(like), column=like)
        values = _level_positions(found, like) if like.is_factor else _quantities(found, fitted)
    return replace(like, values=values - like.origin)


def _quantities(found: ColumnCells, fitted: TypedColumn) -> Array:
    """Return the numbers or dates of new cases. Each number may also be typed as a time, a height or a label."""
    like = fitted.column
    if like.kind == "date":  # A two-digit year is the one nearest to the data.
        middle = like.origin + (np.nanmin(like.values) + np.nanmax(like.values)) / 2
        return _plain_quantities(replace(found, first_year=int(years_of(np.array(middle))) - 50), fitted)
    special = compound_values(found, fitted)
    codes = {level_key(label): code for label, code in fitted.code_of_label.items()}
    special = np.fmax(special, [codes.get(level_key(text), np.nan) for text in found.texts]) if codes else special
    rest = Cells(
        [text if np.isnan(value) else "" for text, value in zip(found.texts, special, strict=True)], found.cells.codes
    )
    return np.fmax(special[found.cells.codes], _plain_quantities(replace(found, cells=rest), fitted))


def _plain_quantities(found: ColumnCells, fitted: TypedColumn) -> Array:
    like = fitted.column
    if not found.filled.any():
        return np.full(len(found.cells.codes), np.nan)
    order = found.options.date_format or fitted.date_order
    # The data's own mark settles 1,200 only where it is a point: beside decimal commas, a typed 1.200 could be either.
    decimal = found.decimal or fitted.decimal
    if decimal == "," and found.decimal is None and any("." in text for text in found.texts):
        found = replace(found, delimiter=";", options=replace(found.options, decimal=None))
    else:
        found = replace(found, decimal=decimal)
    found = replace(found, options=replace(found.options, date_format=order if like.kind == "date" else None))
    what = "a date such as 2024-03-31" if like.kind == "date" else "a number"
    if "%" not in (found.options.date_format or ""):
        strays = found.filled & ~flags(map(date_parts if like.kind == "date" else spelling_of, found.texts))
        if strays.any():
            raise RegreportError(f"to predict, '{like.name}' must be {what}, not {found.first(strays)}.")
    column = typed(found).column
    unusable = np.isinf(column.values) if column.kind == like.kind else found.filled[found.cells.codes]
    if unusable.any():
        strays = np.isin(np.arange(len(found.texts)), found.cells.codes[unusable])
        raise RegreportError(f"to predict, '{like.name}' must be {what}, not {found.first(strays)}.")
    if column.unit and column.unit != like.unit and (like.unit or column.unit == "%"):
        raise RegreportError(
            f"to predict, '{like.name}' is given in {column.unit}, but the data has it "
            f"{f'in {like.unit}' if like.unit else 'as plain numbers'}. Type it as the data does."
        )
    return column.values


def _level_positions(found: ColumnCells, like: Column) -> Array:
    exact = {level: position for position, level in enumerate(like.levels)}
    alike: dict[str, list[int]] = {}
    for level, position in exact.items():
        alike.setdefault(level_key(level), []).append(position)

    def position_of(text: str) -> float:
        if like.levels == LOGICAL_LEVELS and text.lower() in TRUTH:
            return TRUTH[text.lower()]
        for spelling in (text, without_guard(text), text.removeprefix("'"), _as_level(text)):
            if spelling in exact:
                return exact[spelling]
        matches = alike.get(level_key(text), [])
        return matches[0] if len(matches) == 1 else np.nan

    positions = np.array([position_of(text) for text in found.texts], float)
    unseen = np.isnan(positions) & (found.counts > 0)
    unseen &= flags(text not in ("", "NA", *found.options.na) for text in found.texts)
    if unseen.any():
        guess = closest(found.texts[found.cells.codes[found.rows(unseen)[0]]], like.levels)
        raise RegreportError(
            f"cannot predict for {found.first(unseen)}: '{like.name}' has no such level in the data.\n"
            f"Its levels are {listing(like.levels, 20)}." + (f" Did you mean '{guess}'?" if guess else "")
        )
    return positions[found.cells.codes]


def _as_level(text: str) -> str:
    """Return a number spelt as a level would be, such as 4 for 4.0, and any other text as it is."""
    try:
        return number_text(float(text))
    except ValueError:
        return text
