"""The columns of a big delimited file, as cells for the typer or, where that cannot change the result, as numbers.

The typer reads a column's first rows. pyarrow converts the rest only if all are plain numbers spelt as those are.
"""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from regreport.columns import Array, Column
from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading.bulk_rows import BulkRows, UnevenRows
from regreport.reading.column_cells import ColumnCells
from regreport.reading.contents import Cells, TypedColumn
from regreport.reading.grid import Grid, numbers_in
from regreport.reading.kinds import typed
from regreport.reading.numbers import evident_decimal

_WHOLE = r"0|-?[1-9]\d{0,14}"  # No leading zeros, and few enough digits: anything else may be a code.
_DECIMAL = {mark: rf"-?\d{{1,15}}(?:[{mark}]\d+)?(?:[eE][-+]?\d\d?)?" for mark in ".,"}
_EITHER_WAY = {mark: rf"-?[1-9]\d?\d?[{mark}]\d\d\d" for mark in ".,"}  # 1.234 may be a decimal or a thousand.
_MISSING = ("", "NA")
_FEW = 1000  # So many distinct cells cost the typer next to nothing.


class BulkColumns:
    """Columns by their position in a row. Those in `needed` are split at once, and the others when one is fetched."""

    def __init__(self, rows: BulkRows, grid: Grid, options: Options, needed: list[int]) -> None:
        self.rows, self.grid, self.options = rows, grid, options
        self.head = [row for row in grid.sample if row.line < grid.body[0].line + len(grid.sample)][:30]
        self.left_out: list[int] = []
        self.fetch, self.spelling = cache(self._fetch), cache(self._spelling)
        self.arrays = rows.split_and_number(needed, *self._decimal_columns(needed))

    def leave_out(self, rows: list[int]) -> Array:
        """Drop these rows from every column, and return the lines of the rest."""
        self.left_out, lines = rows, set(self.rows.lines[rows].tolist())
        self.head = [row for row in self.head if row.line not in lines]
        if rows:
            self.spelling.cache_clear()
        return self._kept(self.rows.lines)

    def excerpt(self, rows: Array, columns: list[int]) -> dict[int, Cells | TypedColumn]:
        """Return these rows of these columns, and split as little else of the file as possible."""
        waiting = {at: column for column in columns if (at := self.grid.positions[column]) not in self.arrays}
        found = {column: self.fetch(column).take(rows) for column in columns if column not in waiting.values()}
        rows = self._kept(np.arange(len(self.rows.lines)))[rows]
        is_small_share = 4 * len(rows) < len(self.rows.lines)
        with suppress(UnevenRows, RegreportError):
            source = self.rows.only(rows) if waiting and is_small_share else self.rows
            arrays = source.split(list(waiting), *self._decimal_columns(list(waiting))) if waiting else {}
            for at, array in arrays.items():
                name = self.grid.contents.names[waiting[at]]
                is_number = array.type == pa.float64()
                part = TypedColumn(Column(name, "number", _floats(array))) if is_number else _cells(array)
                if not is_small_share or len(array) == len(
                    rows
                ):  # Or else a line of bare delimiters was taken for a row.
                    found[waiting[at]] = part if is_small_share else part.take(rows)
        return found

    def _kept(self, values: Array) -> Array:
        return np.delete(values, self.left_out) if self.left_out else values

    def _spelling(self, position: int) -> tuple[str, str]:
        """Return the pattern that the column's first cells follow, and its decimal mark. Both are "" if none fits."""
        texts = [text for row in self.head if (text := row.cell(position)) not in _MISSING + self.options.na]
        choices = [(_WHOLE, ""), *((_EITHER_WAY[mark], mark) for mark in ".,")]
        choices += [(_DECIMAL[mark], mark)] if (mark := evident_decimal(texts[:10]) or evident_decimal(texts)) else []
        joined = "\n".join(texts) + "\n"
        return next((choice for choice in choices if re.fullmatch(f"(?:(?:{choice[0]})\n)+", joined)), ("", ""))

    def _decimal_columns(self, positions: list[int]) -> tuple[set[int], str]:
        """Return the columns that pyarrow may convert while it splits, and the decimal mark that they share."""
        decimal = self.grid.contents.decimal or "."
        pattern, last = _DECIMAL[decimal], self.grid.sample[-30:]
        plain = {at for at in positions if all(re.fullmatch(f"{pattern}|NA|", row.cell(at)) for row in last)}
        return {at for at in plain if self.spelling(at)[0] == pattern}, decimal

    def numbers(self, position: int, decimal: str) -> Array:
        """Return the number in each row, or NaN, before any rows are left out."""
        array = self.arrays[position]
        if isinstance(array, pa.ChunkedArray):
            array = self.arrays[position] = self._converted(array, position)
        values, mark, others, cells = array
        if mark not in ("", decimal):
            return numbers_in(_cells(self._text(position)), decimal)
        if len(others):
            values = values.copy()
            values[others] = numbers_in(cells, decimal)
        return np.asarray(values)

    def _converted(self, array: Any, position: int) -> tuple[Array, str, Array, Cells]:
        """Return the plainly spelt numbers and their decimal mark, then the rows and cells that are anything else."""
        pattern, mark = self.spelling(position)
        if array.type == pa.float64():
            values = _floats(array)
            if len(values) - np.count_nonzero((values < 1e15) & (values > -1e15)) == array.null_count:
                return values, mark, np.empty(0, int), Cells.of([])
            array = self._text(position)  # pyarrow takes "nan", "inf" and long codes for numbers.
        if pattern == _WHOLE and (whole := _whole_numbers(array)) is not None:
            return whole, "", np.empty(0, int), Cells.of([])
        values = np.full(len(array), np.nan)
        if not pattern or len(array.slice(0, 10 * _FEW).unique()) < _FEW:
            return values, "", np.arange(len(array)), _cells(array)
        is_plain = pc.match_substring_regex(array, f"^(?:{pattern})$")
        rows = _floats(is_plain.cast(pa.float64())) == 1
        plain = array if rows.all() else array.filter(is_plain)
        values[rows] = _floats((pc.replace_substring(plain, ",", ".") if mark == "," else plain).cast(pa.float64()))
        return values, mark, np.flatnonzero(~rows), _cells(array.filter(pc.invert(is_plain)))

    def _text(self, position: int) -> Any:
        return self._split([position], set(), ".")[position]

    def _split(self, positions: list[int], numeric: set[int], decimal: str) -> dict[int, Any]:
        try:
            return self.rows.split(positions, numeric, decimal)
        except UnevenRows:
            raise RegreportError("the file cannot be split into columns. Save it again as CSV.") from None

    def _fetch(self, column: int) -> Cells | TypedColumn:
        position = self.grid.positions[column]
        if position not in self.arrays:
            rest = [at for at in self.grid.positions if at not in self.arrays]
            self.arrays |= self._split(rest, *self._decimal_columns(rest))
        array, self.arrays[position] = self.arrays[position], None
        values, mark, others, cells = self._converted(array, position) if isinstance(array, pa.ChunkedArray) else array
        del array
        if len(values) > 2_000_000:
            pa.default_memory_pool().release_unused()
        if len(others) == len(values):
            return self._kept_cells(cells)
        leftovers = {cells.texts[code] for code in np.unique(cells.codes[~np.isin(others, self.left_out)])}
        if leftovers.issubset(_MISSING) and (sample := self._typed_sample(column, mark)):
            return replace(sample, column=replace(sample.column, values=self._kept(values)))
        return self._kept_cells(_cells(self._text(position)))

    def _kept_cells(self, cells: Cells) -> Cells:
        if not self.rows.has_quotes:  # Reading row by row skips the spaces that start a cell.
            cells = Cells([text.lstrip(" ") for text in cells.texts], cells.codes)
        return replace(cells, codes=self._kept(cells.codes)).compacted() if self.left_out else cells

    def _typed_sample(self, column: int, mark: str) -> TypedColumn | None:
        """Return the typer's reading of the first rows, if it takes them for just the numbers that pyarrow does."""
        contents, position = self.grid.contents, self.grid.positions[column]
        texts = [row.cell(position) for row in self.head]
        cells = ColumnCells(
            contents.names[column],
            Cells.of(texts),
            self.options,
            delimiter=contents.delimiter,
            decimal=contents.decimal,
        )
        with suppress(RegreportError):
            sample = typed(cells)
            is_plain = sample.column.kind == "number" and all(told.kind == "decimal_comma" for told in sample.notes)
            if is_plain and (sample.decimal or "") == mark == self.spelling(position)[1]:
                return sample
        return None


def _whole_numbers(array: Any) -> Array | None:
    """Return the numbers if every cell is a whole number with no character to spare. It is quicker than a pattern."""
    try:
        values = _floats(array.cast(pa.int64()).cast(pa.float64()))
    except pa.ArrowInvalid:
        return None
    sizes = np.abs(values)
    places = len(f"{sizes.max():.0f}")
    length = (
        len(values) + np.count_nonzero(values < 0) + sum(np.count_nonzero(sizes >= 10**p) for p in range(1, places))
    )
    return values if places < 10 and length == pc.sum(pc.binary_length(array)).as_py() else None


def _cells(array: Any) -> Cells:
    if not len(array):
        return Cells.of([])
    encoded = array.dictionary_encode().combine_chunks()
    return Cells(encoded.dictionary.to_pylist(), np.from_dlpack(encoded.indices))


def _floats(array: Any) -> Array:
    """Copy the numbers straight from their buffers, because the to_numpy method would import pandas."""
    values, start = np.empty(len(array)), 0
    for chunk in filter(len, array.chunks):
        validity, numbers = chunk.buffers()
        part = values[start : start + len(chunk)]
        part[:] = np.frombuffer(numbers, np.float64, len(chunk), 8 * chunk.offset)
        if chunk.null_count:
            part[np.unpackbits(np.frombuffer(validity, np.uint8), count=len(chunk), bitorder="little") == 0] = np.nan
        start += len(chunk)
    return values
