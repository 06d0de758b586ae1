"""Reads big delimited files. The first and last rows settle the layout, and pyarrow splits the rows between.

The result is that of reading row by row, which takes over wherever the rows are too uneven for pyarrow.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from regreport.columns import matching_names
from regreport.options import Options
from regreport.reading.bulk_columns import BulkColumns
from regreport.reading.bulk_rows import BulkRows, UnevenRows
from regreport.reading.contents import EVERY_COLUMN, Contents
from regreport.reading.grid import outline
from regreport.reading.layout import HEAD_ROWS, TAIL_ROWS
from regreport.reading.records import lines_of, rows_of

_TAIL_LINES = 3 * TAIL_ROWS  # Some may be blank.
_BLOCK = 1 << 16


def read_in_bulk(
    data: bytes, delimiter: str, options: Options, wanted: Sequence[str], *, is_all_data: bool
) -> Contents | None:
    """Return the table, or None if the file must be read row by row."""
    head = list(islice(rows_of(lines_of(data), delimiter), HEAD_ROWS))
    tail_start = len(data)
    for _ in range(_TAIL_LINES):
        tail_start = data.rfind(b"\n", 0, max(tail_start - 1, 0)) + 1
    if len(delimiter.encode()) > 1 or len(head) < HEAD_ROWS or tail_start <= _offset(data, head[-1].line):
        return None
    tail_lines = list(lines_of(data[tail_start:]))
    if any(line.count('"') % 2 for line in tail_lines):
        return None  # The tail may start inside a cell.
    tail_line = _count_lines(data, tail_start) + 1
    tail = list(rows_of(tail_lines, delimiter, tail_line))[-TAIL_ROWS:]
    grid = outline([*head, *tail], options, delimiter, is_all_data=is_all_data)
    first, last = grid.body[0].line, grid.body[-1].line
    if len(tail) < TAIL_ROWS or any(told.kind == "comment_lines" for told in grid.contents.notes):
        return None
    end = tail_start + len("".join(tail_lines[: last - tail_line + 1]).encode())
    names, checked = grid.contents.names, grid.checked_columns(last - first + 1)
    chosen = {name for typed in wanted for name in matching_names(typed, names)}
    wants_all = not wanted or EVERY_COLUMN in wanted
    needed = [
        at for at, name in zip(grid.positions, names, strict=True) if wants_all or name in chosen or at in checked
    ]
    try:
        rows = BulkRows(data, _offset(data, first), end, grid, delimiter)
        columns = BulkColumns(rows, grid, options, needed or grid.positions[:1])
    except UnevenRows:
        return None
    numbers = [columns.numbers(at, mark) for at, mark in checked.items()]
    left_out, notes = grid.summaries(rows.lines, rows.row, numbers, options)
    lines = columns.leave_out(left_out)
    is_whole = first == 2 and len(rows.lines) == last - 1 and not data[end:].strip(b"\r\n")
    return replace(
        grid.contents,
        n_rows=len(lines),
        fetch=columns.fetch,
        excerpt=columns.excerpt,
        place=lambda row: f"line {lines[row]}",
        notes=[*grid.contents.notes, *notes],
        is_plain=grid.contents.is_plain and is_whole,
    )


def _count_lines(data: bytes, end: int) -> int:
    """Count the line feeds before `end`, several times as fast as bytes.count does."""
    codes = np.frombuffer(data, np.uint8, end)
    return sum(int(np.count_nonzero(codes[start : start + _BLOCK] == ord("\n"))) for start in range(0, end, _BLOCK))


def _offset(data: bytes, line: int) -> int:
    return sum(len(text.encode()) for text in islice(lines_of(data), line - 1))
