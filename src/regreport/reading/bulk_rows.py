"""The data rows of a big delimited file, split by pyarrow a set of columns at a time."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv

from regreport.columns import Array, Column
from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading.column_cells import ColumnCells
from regreport.reading.contents import Cells, TypedColumn
from regreport.reading.grid import Grid, ragged
from regreport.reading.kinds import typed
from regreport.reading.layout import Row, is_blank
from regreport.reading.numbers import are_codes
from regreport.reading.records import lines_of, rows_of


class Uneven(Exception):
    """The rows cannot be split in bulk."""


class BulkRows:
    """The rows in `data[start:end]`. `grid` is the layout of the first and last of them."""

    def __init__(self, data: bytes, start: int, end: int, grid: Grid, delimiter: str, options: Options) -> None:
        self.data, self.start, self.end = data, start, end
        self.grid, self.delimiter, self.options = grid, delimiter, options
        self.buffer = pa.py_buffer(data)[start:end]
        self.width = len(grid.body[0].cells)
        self.has_quotes = data.find(b'"', start, end) >= 0
        self.loaded: dict[int, Cells | TypedColumn] = {}
        self.n_rows = 0
        self.is_plain = True
        # pyarrow cannot skip the spaces before a quote, nor take a run of them as one.
        sample = data[start : start + 100_000]
        if (
            self.width <= grid.positions[-1]
            or (delimiter + ' "').encode() in sample
            or (delimiter == " " and b"  " in sample)
        ):
            raise Uneven

    def fetch(self, column: int) -> Cells | TypedColumn:
        if column not in self.loaded:
            try:
                self.load([other for other in range(len(self.grid.positions)) if other not in self.loaded])
            except Uneven as error:
                raise RegreportError(f"the file cannot be split into columns: {error}.") from None
        return self.loaded[column]

    def place(self, row: int) -> str:
        if self.has_one_row_a_line:
            return f"line {self.grid.body[0].line + row}"
        return f"line {next(islice(self._rows(), row, None)).line}"

    def may_end_in_total(self) -> bool:
        """A total without a label shows only against all the rows."""
        numbers = [raw.column.values for raw in self.loaded.values() if isinstance(raw, TypedColumn)]
        with np.errstate(all="ignore"):
            return bool(numbers) and all(v[-1] and np.isclose(np.nansum(v), 2 * v[-1], 1e-7, 0) for v in numbers)

    @property
    def has_one_row_a_line(self) -> bool:
        return self.grid.body[-1].line - self.grid.body[0].line + 1 == self.n_rows

    def _rows(self) -> Iterator[Row]:
        return rows_of(lines_of(self.data[self.start : self.end]), self.delimiter, self.grid.body[0].line)

    def load(self, columns: list[int]) -> None:
        samples = {column: sample for column in columns if (sample := self._number_sample(column))}
        commas = any(sample.decimal == "," for sample in samples.values())
        samples = {at: sample for at, sample in samples.items() if sample.decimal != ("." if commas else ",")}
        spare = [] if self.loaded else sorted(set(range(self.width)).difference(self.grid.positions))
        table = self._split([self.grid.positions[column] for column in columns] + spare, list(samples), commas)
        if not self.loaded:
            if self._drop_blank_rows(table):
                return self.load(columns)
            self.n_rows = table.num_rows
            self.is_plain = not commas
            if any(not is_blank(table[str(at)].unique().to_pylist()) for at in spare):
                raise Uneven
            if self.has_quotes and not self.has_one_row_a_line:
                self._check_quotes()
        arrays = dict(zip(columns, table.columns, strict=False))
        del table
        for column in columns:
            self.loaded[column] = self._converted(arrays.pop(column), samples.get(column))
            if self.n_rows > 2_000_000:
                pa.default_memory_pool().release_unused()

    def _check_quotes(self) -> None:
        """pyarrow lets a quote that is never closed swallow rows. Our own reader refuses it."""
        if sum(1 for _ in self._rows()) != self.n_rows:
            raise Uneven

    def _number_sample(self, column: int) -> TypedColumn | None:
        """The reading of the column's first and last rows, if these are numbers that pyarrow reads as we do."""
        contents = self.grid.contents
        cells = contents.fetch(column)
        assert isinstance(cells, Cells)
        if "%" in (self.options.date_format or "") or any(len(text) > 15 and text.isdecimal() for text in cells.texts):
            return None
        if are_codes(cells.texts):
            return None
        joined = "\n".join(text for text in cells.texts if text != "NA")
        if re.search(r"[^-+\d.,eE\n ]", joined):
            return None
        if contents.decimal == "." and "," not in joined:
            return TypedColumn(
                Column(contents.names[column], "number", np.empty(0)), decimal="." if "." in joined else None
            )
        try:
            reading = typed(
                ColumnCells(
                    contents.names[column], cells, self.options, delimiter=self.delimiter, decimal=contents.decimal
                )
            )
        except RegreportError:
            return None
        is_simple = reading.column.kind == "number" and all(told.kind == "decimal_comma" for told in reading.notes)
        return reading if is_simple else None

    def _split(self, positions: list[int], numeric: list[int], commas: bool) -> Any:
        uneven: list[str] = []

        def on_uneven_row(row: Any) -> str:
            if is_blank(row.text.split(self.delimiter)):
                return "skip"
            uneven.append(row.text)
            return "error"

        types = {str(at): pa.string() for at in positions}
        types |= {str(self.grid.positions[column]): pa.float64() for column in numeric}
        names = [str(at) for at in range(self.width)]
        while True:
            try:
                return csv.read_csv(
                    pa.BufferReader(self.buffer),
                    csv.ReadOptions(column_names=names, block_size=max(1 << 21, self.width << 13)),
                    csv.ParseOptions(
                        delimiter=self.delimiter, newlines_in_values=self.has_quotes, invalid_row_handler=on_uneven_row
                    ),
                    csv.ConvertOptions(
                        check_utf8=False,
                        column_types=types,
                        include_columns=list(types),
                        null_values=["", "NA"],
                        decimal_point="," if commas else ".",
                    ),
                )
            except pa.ArrowInvalid as error:
                failed = re.match(r"In CSV column #(\d+)", str(error))
                if uneven:
                    self._refuse_if_ragged(uneven)
                if not failed or types.get(failed[1]) != pa.float64():
                    raise Uneven(str(error)[:100]) from None
                types[failed[1]] = pa.string()  # Something in it needs a closer look.

    def _refuse_if_ragged(self, texts: list[str]) -> None:
        """Name a ragged row now, rather than after reading millions of rows one by one."""
        named = self.grid.positions[-1] + 1
        found = [re.compile(rb"\n%s[\r\n]" % re.escape(text.encode())).search(self.data, self.start) for text in texts]
        for match in sorted(filter(None, found), key=re.Match.start):
            line = self.data.count(b"\n", 0, match.start()) + 2
            for row in rows_of(lines_of(match[0][1:]), self.delimiter, line):
                if (len(row.cells) < named and row.cells[0][:1] != "#") or not is_blank(row.cells[named:]):
                    raise ragged(row, named, self.delimiter)

    def _drop_blank_rows(self, table: Any) -> bool:
        """Remove rows of bare delimiters, which pyarrow takes for data. Return whether there were any."""
        may_be_blank = all(
            array.null_count if array.type == pa.float64() else not all(map(str.strip, array.unique().to_pylist()))
            for array in sorted(table.columns, key=lambda array: array.type != pa.float64())
        )
        if not may_be_blank or self.buffer.size < self.end - self.start:
            return False
        mark = re.escape(self.delimiter.encode())
        kept, count = re.subn(
            rb'\n(?:[ \t]|""|%s)++(?=\r?\n)' % mark, b"", memoryview(self.data)[self.start : self.end]
        )
        if count:
            self.buffer = pa.py_buffer(kept)
        return count > 0

    @staticmethod
    def _converted(array: Any, sample: TypedColumn | None) -> Cells | TypedColumn:
        if sample and array.type == pa.float64():
            return replace(sample, column=replace(sample.column, values=_floats(array)))
        encoded = array.dictionary_encode().combine_chunks()
        return Cells(encoded.dictionary.to_pylist(), np.from_dlpack(encoded.indices))


def _floats(array: Any) -> Array:
    """Copy from Arrow's buffers by hand, because its to_numpy imports pandas."""
    values, start = np.empty(len(array)), 0
    for chunk in filter(len, array.chunks):
        validity, numbers = chunk.buffers()
        part = values[start : start + len(chunk)]
        part[:] = np.frombuffer(numbers, np.float64, len(chunk))
        if chunk.null_count:
            part[np.unpackbits(np.frombuffer(validity, np.uint8), count=len(chunk), bitorder="little") == 0] = np.nan
        start += len(chunk)
    return values
