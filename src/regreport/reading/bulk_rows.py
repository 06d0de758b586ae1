"""The rows of a big delimited file: pyarrow splits them into columns, and any one of them can be read by itself."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from regreport.columns import Array
from regreport.reading.grid import Grid, ragged
from regreport.reading.layout import Row, is_blank
from regreport.reading.records import lines_of, rows_of


class UnevenRows(Exception):
    """pyarrow cannot split these rows as they would be split one by one."""


class BulkRows:
    """The rows in `data[start:end]`. `grid` is the layout of the first and last of them."""

    def __init__(self, data: bytes, start: int, end: int, grid: Grid, delimiter: str) -> None:
        self.data, self.start, self.end, self.grid, self.delimiter = data, start, end, grid, delimiter
        self.buffer = pa.py_buffer(data)[start:end]
        self.width = len(grid.body[0].cells)
        self.has_quotes = data.find(b'"', start, end) >= 0
        self.lines = np.arange(grid.body[0].line, grid.body[-1].line + 1)  # On which each row starts.
        # pyarrow cannot skip the spaces before a quote, nor take a run of them as one.
        if (
            self.width <= grid.positions[-1]
            or (self.has_quotes and data.find(f'{delimiter} "'.encode(), start, end) >= 0)
            or (delimiter == " " and re.search(rb"  |\t", data[start : start + 100_000]))
        ):
            raise UnevenRows

    def row(self, at: int) -> Row:
        line = int(self.lines[at])
        first, following = self.lines[at : at + 2] - self.grid.body[0].line
        return next(rows_of(lines_of(self.data[self._offsets[first] : self._offsets[following]]), self.delimiter, line))

    def only(self, rows: Array) -> "BulkRows":
        """Return a splitter of these rows alone."""
        edges = np.append(self._offsets, self.end)
        starts = self.lines - self.grid.body[0].line
        spans = zip(edges[starts[rows]], edges[np.append(starts, -1)[rows + 1]], strict=True)
        text = b"".join(self.data[start:end] for start, end in spans)
        return BulkRows(text, 0, len(text), self.grid, self.delimiter)

    @cached_property
    def _offsets(self) -> Array:
        """Where each line starts in the data."""
        codes, size = np.frombuffer(self.data, np.uint8, self.end), 1 << 18  # A block fits the processor's cache.
        feeds = (at + np.flatnonzero(codes[at : at + size] == ord("\n")) for at in range(self.start, self.end, size))
        return np.concatenate([[self.start - 1], *feeds]) + 1

    def split_and_number(self, positions: list[int], numeric: Collection[int], decimal: str) -> dict[int, Any]:
        """Split for the first time, which also settles the line of each row and checks the columns without a name."""
        spare = sorted(set(range(self.width)).difference(self.grid.positions))
        arrays = self.split(positions + spare, numeric, decimal)
        may_be_blank = all(
            array.null_count if array.type == pa.float64() else not all(map(str.strip, array.unique().to_pylist()))
            for array in sorted(arrays.values(), key=lambda array: array.type != pa.float64())
        )
        if (may_be_blank or len(arrays[positions[0]]) != len(self.lines)) and self._remove_blank_lines():
            arrays = self.split(positions + spare, numeric, decimal)
        if any(not is_blank(arrays.pop(at).unique().to_pylist()) for at in spare):
            raise UnevenRows
        if len(arrays[positions[0]]) != len(self.lines):
            # Some cells run over several lines. pyarrow lets an unclosed quote swallow rows, but our reader refuses it.
            self.lines = np.array([row.line for row in self._rows()])
            if len(arrays[positions[0]]) != len(self.lines) or self.lines[-1] != self.grid.body[-1].line:
                raise UnevenRows
        return arrays

    def _rows(self) -> Iterator[Row]:
        return rows_of(lines_of(self.data[self.start : self.end]), self.delimiter, self.grid.body[0].line)

    def _remove_blank_lines(self) -> bool:
        """Stop counting blank lines. Return whether any had delimiters, which pyarrow takes for a row of data."""
        pattern = re.compile(rb'((?:[ \t]|""|%s)*+)\r?\n' % re.escape(self.delimiter.encode()))
        codes, starts = np.frombuffer(self.data, np.uint8), self._offsets[: len(self.lines) - 1]
        is_filler = np.isin(np.arange(256), list(b' \t\r\n"' + self.delimiter.encode()))
        likely = is_filler[codes[starts]] & (is_filler[codes[starts + 1]] | (codes[starts] == ord("\n")))
        blanks = {at: found for at in np.flatnonzero(likely) if (found := pattern.match(self.data, starts[at]))}
        self.lines = np.delete(self.lines, list(blanks))
        if not any(blank[1] for blank in blanks.values()):
            return False
        edges = [self.start, *(edge for blank in blanks.values() for edge in blank.span()), self.end]
        self.buffer = pa.py_buffer(b"".join(self.data[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)))
        return True

    def split(self, positions: list[int], numeric: Collection[int], decimal: str) -> dict[int, Any]:
        """Return these columns as text, or as numbers for those in `numeric` if every cell of all of them is one."""
        uneven: list[str] = []

        def on_uneven_row(row: Any) -> str:
            if is_blank(row.text.split(self.delimiter)):
                return "skip"
            uneven.append(row.text)
            return "error"

        types = {str(at): pa.float64() if at in numeric else pa.string() for at in positions}
        try:
            table = csv.read_csv(
                pa.BufferReader(self.buffer),
                csv.ReadOptions(
                    column_names=list(map(str, range(self.width))), block_size=max(1 << 21, self.width << 13)
                ),
                csv.ParseOptions(
                    delimiter=self.delimiter, newlines_in_values=self.has_quotes, invalid_row_handler=on_uneven_row
                ),
                csv.ConvertOptions(
                    check_utf8=False,
                    column_types=types,
                    include_columns=list(types),
                    null_values=["", "NA"],
                    decimal_point=decimal,
                ),
            )
        except pa.ArrowInvalid:
            self._refuse_if_too_long(uneven)
            if uneven or not numeric:
                raise UnevenRows from None
            return self.split(positions, (), decimal)
        return dict(zip(positions, table.columns, strict=True))

    def _refuse_if_too_long(self, texts: list[str]) -> None:
        """Name a row with too many cells now, rather than after reading millions of rows one by one."""
        named = self.grid.positions[-1] + 1
        found = [re.compile(rb"\n%s[\r\n]" % re.escape(text.encode())).search(self.data, self.start) for text in texts]
        for match in sorted(filter(None, found), key=re.Match.start):
            line = self.data.count(b"\n", 0, match.start()) + 2
            for row in rows_of(lines_of(match[0][1:]), self.delimiter, line):
                if len(row.cells) > self.width and not is_blank(row.cells[named:]):
                    raise ragged(row, named, self.delimiter)
