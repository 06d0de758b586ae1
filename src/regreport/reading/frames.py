"""Reads pandas DataFrames. The readers of formats that store column types also pass their data through here."""

import datetime
from collections.abc import Mapping
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from regreport.columns import LOGICAL_LEVELS, Column, unused_name
from regreport.errors import RegreportError
from regreport.reading.contents import Cells, Contents, TypedColumn, cell_text, note
from regreport.reading.levels import tidy
from regreport.reading.source import check_size


def read_frame(frame: pd.DataFrame, *, is_shared: bool = True) -> Contents:
    """Return the frame's columns. If it `is_shared` with the caller, later changes to it do not reach them."""
    check_not_empty(*frame.shape)
    names = [_name(label) for label in frame.columns]
    if names[0] in ("", "Unnamed: 0"):  # What pandas makes of a CSV's unnamed index.
        names[0] = names[0] or unused_name("rownames", names)
        unnamed = {names[0]}
    else:
        unnamed = set()
    names = [name or unused_name(f"column_{position + 1}", names) for position, name in enumerate(names)]
    # From pandas 3, a shallow copy is copied on write. Before that, only a deep one is safe.
    frame = frame.copy(deep=is_shared and int(pd.__version__.partition(".")[0]) < 3)
    index, width = frame.index, len(names)
    levels = [at for at, name in enumerate(index.names) if name is not None and _name(name) not in names]
    if index.names == [None] and not pd.api.types.is_integer_dtype(index.dtype):
        levels = [0]
    for level in levels:
        name = index.names[level]
        names.append(unused_name("rownames", names) if name is None else _name(name))
        unnamed.add(names[-1])

    def fetch(position: int) -> Cells | TypedColumn:
        if position >= width:
            return read_series(names[position], pd.Series(index.get_level_values(levels[position - width])))
        return read_series(names[position], frame.iloc[:, position])

    return Contents(names, len(frame), fetch, unnamed=frozenset(unnamed))


def check_not_empty(n_rows: int, n_columns: int) -> None:
    if not n_rows or not n_columns:
        raise RegreportError("the data is empty: it has no rows or no columns.")


def check_cells(n_rows: int, n_columns: int) -> None:
    """Refuse a packed file by the size that it states, before it is unpacked."""
    check_size(8 * n_rows * n_columns)


def _name(label: Any) -> str:
    return tidy(cell_text("_".join(filter(None, map(str, label))) if isinstance(label, tuple) else str(label)))


def read_series(name: str, series: pd.Series) -> Cells | TypedColumn:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return TypedColumn(
            stored_factor(name, series.cat.codes.to_numpy(), dict(enumerate(map(_text, dtype.categories))))
        )
    if dtype.kind in "biuf":
        values = series.to_numpy(np.float64, copy=True, na_value=np.nan)
        if dtype.kind == "b":
            return TypedColumn(Column(name, "logical", values, LOGICAL_LEVELS))
        if dtype.kind == "f" or not np.fmax.reduce(np.abs(values)) > 2**53:  # Longer identifiers need their digits.
            return TypedColumn(Column(name, "number", values))
    if dtype.kind == "M":
        moments = pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
        return TypedColumn(Column(name, "date", (moments - np.datetime64(0, "us")) / np.timedelta64(1, "D")))
    if dtype.kind == "m":
        seconds = series.dt.total_seconds().to_numpy(np.float64, na_value=np.nan)
        return TypedColumn(
            Column(name, "number", seconds, unit="seconds"), [note("durations", column=name, unit="seconds")]
        )
    if not isinstance(dtype, pd.StringDtype):
        return Cells.of([_text(value) for value in series.astype(object).tolist()])
    codes, distinct = series.array.factorize()
    return Cells([*map(cell_text, distinct.tolist()), ""], np.where(codes < 0, len(distinct), codes))


def _text(value: Any) -> str:
    if isinstance(value, str):  # Before pandas 3, every cell of a text column comes this way.
        return cell_text(value)
    if value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, np.bool_ | np.datetime64):
        value = value.astype("datetime64[us]").item() if isinstance(value, np.datetime64) else bool(value)
    elif isinstance(value, Real | Decimal) and not isinstance(value, Integral | datetime.timedelta):
        value = float(value)
    return cell_text(value)


def stored_factor(name: str, codes: Any, labels: Mapping[Any, str]) -> Column:
    """Return a factor whose levels keep the order of `labels`. A code without a label is missing."""
    levels = tuple(filter(None, dict.fromkeys(map(tidy, labels.values()))))
    order = {level: position for position, level in enumerate(levels)}
    positions = np.array([*(order.get(tidy(label), np.nan) for label in labels.values()), np.nan])
    return Column(name, "text", positions[pd.Index(list(labels)).get_indexer(codes)], tuple(map(str, levels)))
