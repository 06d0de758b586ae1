"""Writes CSV files. What it writes opens safely in a spreadsheet, and reads back as the same columns."""

import codecs
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from regreport.columns import Array
from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading.column_cells import ColumnCells
from regreport.reading.contents import Cells, cell_text
from regreport.reading.delimited import read_delimited
from regreport.reading.guard import marked_as_all_data, with_guard
from regreport.reading.kinds import typed
from regreport.reading.layout import is_value

if TYPE_CHECKING:
    import pandas as pd

_NEGATIVE_NUMBER = re.compile(r"-[\d.,]*\d")
_ROWS_AT_ONCE = 200_000
_CHECKED_ROWS = 50_000  # A longer file is marked as all data without being read back.
_Column = tuple[Array, list[str] | None]  # Numbers, or each row's position among the texts, which is -1 where missing.


def guarded(text: str, levels: Sequence[str] = ()) -> str:
    """Return how a name, or one of a factor's `levels`, is spelt in the CSV."""
    return "'" + text if levels and not _levels_read_back(tuple(levels)) else with_guard(text)


@lru_cache(maxsize=16)
def _levels_read_back(levels: tuple[str, ...]) -> bool:
    """Return whether these levels come back as they are. A stored factor's 4, 6 and 8 would come back as numbers."""
    if len(levels) > 10_000 and not any(map(is_value, levels[:100])):
        return True  # Identifiers, which would be slow to read again.
    try:
        column = typed(ColumnCells("", Cells.of([with_guard(level) for level in levels]), Options())).column
    except RegreportError:
        return False
    return column.kind == "text" and set(column.levels) == set(levels)


def csv_bytes(frame: "pd.DataFrame") -> bytes:
    """Return the frame as UTF-8 with the byte order mark that Excel needs, full precision, and empty missing cells."""
    header = ",".join(_quoted(guarded(cell_text(str(name)))) for name in frame.columns)
    columns = [_column(series) for _, series in frame.items()]
    # A row of empty cells would be skipped as blank.
    all_missing = "NA" + "," * (len(columns) - 1)
    try:
        lines = _lines_in_bulk(columns, all_missing)
    except ImportError:  # Some computers cannot have pyarrow.
        lines = _lines_one_by_one(columns, all_missing)
    csv = b"".join([codecs.BOM_UTF8, header.encode(), b"\n", *lines])
    return csv if len(frame) <= _CHECKED_ROWS and _reads_back_whole(csv, frame) else marked_as_all_data(csv)


def _reads_back_whole(csv: bytes, frame: "pd.DataFrame") -> bool:
    """Return whether the reader takes every row for a case, although one may look like a total or a footnote."""
    try:
        contents = read_delimited(csv, Options(), ["rownames"])
    except RegreportError:
        return False
    return (contents.n_rows, len(contents.names)) == frame.shape and contents.delimiter == ","


def _column(series: "pd.Series") -> _Column:
    import pandas as pd

    if series.dtype.kind in "iuf":
        return series.to_numpy(np.float64, na_value=np.nan) if series.hasnans else series.to_numpy(), None
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, levels = series.cat.codes.to_numpy(), tuple(map(cell_text, series.cat.categories))
        texts = list(map(with_guard, levels)) if _levels_read_back(levels) else ["'" + level for level in levels]
    else:
        codes, distinct = pd.factorize(series)
        texts = list(map(cell_text, distinct.astype(str).tolist() if series.dtype.kind == "M" else distinct.tolist()))
        texts = [text if text == "NA" or _NEGATIVE_NUMBER.fullmatch(text) else with_guard(text) for text in texts]
    return codes, list(map(_quoted, texts))


def _lines_in_bulk(columns: list[_Column], all_missing: str) -> list[Any]:
    import pyarrow as pa
    import pyarrow.compute as pc

    arrays = [
        pa.array(values, from_pandas=True)
        if texts is None
        else pa.array(texts, pa.string()).take(pa.array(values, mask=values < 0))
        for values, texts in columns
    ]
    parts = []
    for start in range(0, len(arrays[0]) if arrays else 0, _ROWS_AT_ONCE):
        cells = [array.slice(start, _ROWS_AT_ONCE).cast(pa.string()) for array in arrays]
        lines = pc.binary_join_element_wise(*cells, ",", null_handling="replace")
        lines = pc.if_else(pc.less(pc.binary_length(lines), len(columns)), all_missing, lines)
        parts += [pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer(), b"\n"]
    return parts


def _lines_one_by_one(columns: list[_Column], all_missing: str) -> list[Any]:
    cells = [
        map(cell_text if texts is None else [*texts, ""].__getitem__, values.tolist()) for values, texts in columns
    ]
    return [f"{','.join(row) if any(row) else all_missing}\n".encode() for row in zip(*cells, strict=True)]


def _quoted(text: str) -> str:
    # Semicolons and tabs too: a European Excel splits there, and what follows could be a formula.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text
