"""Summarizes each column for the listing that is shown when there is no formula."""

import re
from collections.abc import Sequence

import numpy as np

from regreport.columns import Column, typeable
from regreport.errors import RegreportError
from regreport.reading.table import Table
from regreport.results.data import ColumnSummary, DataOverview

_IDENTIFIER = re.compile(r"(?i)(.*[ _.])?(id|no\.?|nr\.?|number|#|index|obs|row|case|subject|participant)")


def overview(table: Table) -> DataOverview:
    columns = describe(table)
    return DataOverview(table.source.name, table.n_rows, columns, table.contents.notes, _formula_to_try(table, columns))


def _formula_to_try(table: Table, columns: Sequence[ColumnSummary]) -> str | None:
    """Return the last column of numbers on the first predictor that leaves it enough rows."""
    varying = [c for c in columns if c.name not in table.index_names and c.low != c.high]
    named = [c for c in varying if not _IDENTIFIER.fullmatch(c.name)]
    numeric = [c for c in named if c.kind == "number"] or [c for c in varying if c.kind == "number"]
    if not numeric:
        return None
    y = min(reversed(numeric), key=lambda c: 2 * c.missing > table.n_rows)
    factors = [c for c in columns if 1 < len(c.levels) <= min(table.n_rows / 3, 30)]
    for x in (*numeric, *factors, *named):
        if x is not y and table.n_rows - y.missing - x.missing > max(2, len(x.levels)):
            return f"{typeable(y.name, table.names)} ~ {typeable(x.name, table.names)}"
    return f"{typeable(y.name, table.names)} ~ 1"


def describe(table: Table) -> list[ColumnSummary]:
    return [_summary(table, name) for name in table.names]


def _summary(table: Table, name: str) -> ColumnSummary:
    try:
        column = table.column(name)
    except RegreportError as refusal:
        return ColumnSummary(name, "unclear", trouble=str(refusal))
    present = column.values[~np.isnan(column.values)]
    missing = table.n_rows - len(present)
    low = high = None
    levels: tuple[str, ...] = ()
    if column.is_factor:
        levels = tuple(column.levels[position] for position in np.flatnonzero(np.bincount(present.astype(int))))
    elif len(present):
        low, high = _end_text(column, present.min()), _end_text(column, present.max())
    return ColumnSummary(name, column.kind, missing, low, high, levels, label=column.label, unit=column.unit)


def _end_text(column: Column, value: float) -> str:
    """Return one end of the column's range. A long fraction, as of the time 6:05, is cut to six digits."""
    is_long = column.kind == "number" and abs(value) < 1e6 and float(f"{value:.12g}") != value
    return column.text(float(f"{value:.6g}") if is_long else value)
