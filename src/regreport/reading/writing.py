"""The one CSV writer. What it writes opens safely in a spreadsheet, and reads back as the same columns."""

import codecs
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading.column_cells import ColumnCells
from regreport.reading.contents import Cells, cell_text
from regreport.reading.guard import with_guard
from regreport.reading.kinds import typed
from regreport.reading.layout import is_value

if TYPE_CHECKING:
    import pandas as pd

_NEGATIVE_NUMBER = re.compile(r"-[\d.,]*\d")
_ROWS_AT_ONCE = 200_000


def guarded(text: str, levels: Sequence[str] = ()) -> str:
    """How a name, or one of a factor's `levels`, is spelt in the CSV."""
    return "'" + text if levels and not _read_back(tuple(levels)) else with_guard(text)


@lru_cache(maxsize=16)
def _read_back(levels: tuple[str, ...]) -> bool:
    """Whether these levels come back as they are. A stored factor's 4, 6 and 8 would come back as numbers."""
    if len(levels) > 10_000 and not any(map(is_value, levels[:100])):
        return True  # Identifiers, which would be slow to read again.
    try:
        column = typed(ColumnCells("", Cells.of([with_guard(level) for level in levels]), Options())).column
    except RegreportError:
        return False
    return column.kind == "text" and set(column.levels) == set(levels)


def csv_bytes(frame: "pd.DataFrame") -> bytes:
    """UTF-8 with the byte order mark that Excel needs, full precision, and empty cells for missing values."""
    import pyarrow as pa
    import pyarrow.compute as pc

    header = ",".join(_quoted(guarded(cell_text(str(name)))) for name in frame.columns)
    columns = [_column(series) for _, series in frame.items()]
    parts = [codecs.BOM_UTF8, header.encode(), b"\n"]
    for start in range(0, len(frame) if columns else 0, _ROWS_AT_ONCE):
        texts = [column.slice(start, _ROWS_AT_ONCE).cast(pa.string()) for column in columns]
        lines = pc.binary_join_element_wise(*texts, ",", null_handling="replace")
        # A row of empty cells would be skipped as blank.
        lines = pc.if_else(pc.less(pc.binary_length(lines), len(columns)), "NA" + "," * (len(columns) - 1), lines)
        parts += [pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer(), b"\n"]
    return b"".join(parts)


def _column(series: "pd.Series") -> Any:
    """An Arrow array that casts to the column's cells."""
    import pandas as pd
    import pyarrow as pa

    if series.dtype.kind in "iuf":
        return pa.array(
            series.to_numpy(np.float64, na_value=np.nan) if series.hasnans else series.to_numpy(), from_pandas=True
        )
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes, levels = series.cat.codes.to_numpy(), tuple(map(cell_text, series.cat.categories))
        texts = list(map(with_guard, levels)) if _read_back(levels) else ["'" + level for level in levels]
    else:
        codes, distinct = pd.factorize(series)
        texts = list(map(cell_text, distinct.astype(str).tolist() if series.dtype.kind == "M" else distinct.tolist()))
        texts = [text if text == "NA" or _NEGATIVE_NUMBER.fullmatch(text) else with_guard(text) for text in texts]
    return pa.array(list(map(_quoted, texts)), pa.string()).take(pa.array(codes, mask=codes < 0))


def _quoted(text: str) -> str:
    # Semicolons and tabs too: a European Excel splits there, and what follows could be a formula.
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",;|\t\r\n]', text) else text
