"""Big delimited files. The first and last rows settle the layout, and pyarrow splits the rows between.

The result is that of reading row by row, which takes over wherever the rows are too uneven for pyarrow.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from regreport.columns import Array, matching_names
from regreport.options import Options
from regreport.reading.bulk_rows import BulkRows, Uneven
from regreport.reading.contents import EVERY_COLUMN, Contents
from regreport.reading.grid import lay_out
from regreport.reading.layout import HEAD_ROWS
from regreport.reading.records import lines_of, rows_of

_TAIL_LINES = 100
_BLOCK = 1 << 16


def read_in_bulk(data: bytes, delimiter: str, options: Options, wanted: Sequence[str]) -> Contents | None:
    """None where the file must be read row by row."""
    head = list(islice(rows_of(lines_of(data), delimiter), HEAD_ROWS))
    tail_start = len(data)
    for _ in range(_TAIL_LINES):
        tail_start = data.rfind(b"\n", 0, max(tail_start - 1, 0)) + 1
    if len(delimiter.encode()) > 1 or len(head) < HEAD_ROWS or tail_start <= _offset(data, head[-1].line):
        return None
    tail_lines = list(lines_of(data[tail_start:]))
    if any(line.count('"') % 2 for line in tail_lines):
        return None  # The tail may start inside a cell.
    tail_line = _count_lines(np.frombuffer(data, np.uint8, tail_start)) + 1
    grid = lay_out([*head, *rows_of(tail_lines, delimiter, tail_line)], wanted, delimiter)
    first, last = grid.body[0].line, grid.body[-1].line
    if last < tail_line or any(told.kind == "comment_lines" for told in grid.contents.notes):
        return None
    end = tail_start + len("".join(tail_lines[: last - tail_line + 1]).encode())
    names = grid.contents.names
    chosen = {name for typed in wanted for name in matching_names(typed, names)}
    wants_all = not wanted or EVERY_COLUMN in wanted
    try:
        rows = BulkRows(data, _offset(data, first), end, grid, delimiter, options)
        rows.load([at for at, name in enumerate(names) if name in chosen or wants_all] or [0])
    except Uneven:
        return None
    if rows.may_end_in_total():
        return None
    is_plain = grid.contents.is_plain and rows.is_plain and rows.has_one_row_a_line and (first, end) == (2, len(data))
    return replace(grid.contents, n_rows=rows.n_rows, fetch=rows.fetch, place=rows.place, is_plain=is_plain)


def _count_lines(data: Array) -> int:
    """Several times as fast as bytes.count."""
    return sum(
        int(np.count_nonzero(data[start : start + _BLOCK] == ord("\n"))) for start in range(0, len(data), _BLOCK)
    )


def _offset(data: bytes, line: int) -> int:
    return sum(len(text.encode()) for text in islice(lines_of(data), line - 1))
