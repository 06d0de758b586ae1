"""Reads text files whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from regreport import limits
from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading.contents import Contents, Note, note
from regreport.reading.grid import lay_out
from regreport.reading.guard import is_marked_as_all_data
from regreport.reading.layout import HEAD_ROWS, Row
from regreport.reading.records import find_delimiter, first_rows, given_delimiter, has_lines_in_cells, lines_of, rows_of

BULK_BYTES = 400_000  # From here on, pyarrow saves more time than its import takes.


def read_delimited(raw: bytes, options: Options, wanted: Sequence[str]) -> Contents:
    data, notes = as_utf8(raw, options.encoding)
    refuse_other_content(data[:4096])
    declared = re.match(rb'(?i)"?sep=([^"\r\n\x80-\xff])"?[,;]*(?=[\r\n])', data)
    if declared:
        data = data[declared.end() :]  # Its line stays, blank, so that the others keep their numbers.
    head = list(islice(lines_of(data), HEAD_ROWS))
    is_all_data = is_marked_as_all_data(raw)
    if options.delimiter or declared:
        delimiter = given_delimiter(options.delimiter or (declared[1].decode() if declared else ""))
    else:
        delimiter = "," if is_all_data else find_delimiter(head)

    if is_all_data:
        options = replace(options, skip_summaries="none")
    elif has_lines_in_cells(first_rows(head, delimiter)):
        return read_lines_in_cells(list(rows_of(lines_of(data), delimiter)), options, notes)

    contents = None
    if len(data) > BULK_BYTES:
        with suppress(ImportError):  # Some computers cannot have pyarrow.
            from regreport.reading.bulk import read_in_bulk

            contents = read_in_bulk(data, delimiter, options, wanted, is_all_data=is_all_data)
    contents = contents or _read_row_by_row(data, delimiter, options, is_all_data)
    is_plain = contents.is_plain and not declared and not options.encoding and _is_standard(data, delimiter)
    return replace(contents, notes=[*notes, *contents.notes], is_plain=is_plain)


def read_lines_in_cells(rows: list[Row], options: Options, notes: Sequence[Note] = ()) -> Contents:
    """Split rows that each hold a whole line of delimited text in one cell, as a spreadsheet may have opened them."""
    lines = {row.line: " ".join(row.filled.values()) for row in rows}
    text = "".join(lines.get(line, "") + "\n" for line in range(1, rows[-1].line + 1)).encode()
    delimiter = find_delimiter(list(islice(lines_of(text), HEAD_ROWS)))
    contents = _read_row_by_row(text, delimiter, options, is_all_data=False)
    return replace(contents, notes=[*notes, note("lines_in_cells"), *contents.notes], is_plain=False)


def _read_row_by_row(data: bytes, delimiter: str, options: Options, is_all_data: bool) -> Contents:
    rows, cells = [], 0
    for row in rows_of(lines_of(data), delimiter):
        rows.append(row)
        cells += len(row.cells)
        if cells > limits.SHEET_CELLS:
            raise RegreportError(
                f"the file has more than {limits.SHEET_CELLS:,} cells, the limit for text that is unevenly spaced or "
                "is read without the pyarrow package.\nSave it as a plain CSV, or with only the columns that you need."
            )
    contents = lay_out(rows, options, delimiter, is_all_data=is_all_data).contents
    is_even = rows[-1].line == len(rows) == len(data.rstrip(b"\r\n").splitlines())
    return replace(contents, is_plain=contents.is_plain and is_even)


def _is_standard(data: bytes, delimiter: str) -> bool:
    """Return whether the file starts without spaces before a cell or quotes within one, on which programs disagree."""
    start = data if len(data) <= BULK_BYTES else data[: data.find(b"\n", BULK_BYTES // 4) + 1]
    mark = re.escape(delimiter.encode())
    if b'"' in start:
        start = re.sub(rb'(?<![^\r\n%s])"(?:[^"]|"")*+"(?![^\r\n%s])' % (mark, mark), b"", start)
    return delimiter in ",;\t|" and b'"' not in start and not re.search(rb"[\r\n%s] " % mark, b"\n" + start)


def as_utf8(raw: bytes, encoding: str | None) -> tuple[bytes, list[Note]]:
    if encoding:
        try:
            return raw.decode(encoding).removeprefix("\ufeff").encode(), []
        except (LookupError, ValueError) as error:
            raise RegreportError(
                f"the file cannot be read with --encoding {encoding}: {error}.\n"
                "Leave the option out, or try utf-8, cp1250, mac-roman, gbk or shift-jis."
            ) from None
    if (unmarked := raw.removeprefix(codecs.BOM_UTF8)).isascii():
        return unmarked, []  # Nothing to decode.
    import logging

    from bs4.dammit import UnicodeDammit

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # The note below says it in our words.
    decoded = UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"])
    notes = [] if decoded.original_encoding == "utf-8" else [note("encoding", name=decoded.original_encoding)]
    notes += [note("unreadable_characters")] if decoded.contains_replacement_characters else []
    return (decoded.unicode_markup or "").encode(errors="replace"), notes


def refuse_other_content(start: bytes) -> None:
    if 50 * len(re.findall(rb"[\0-\x08\x0e-\x19]", start)) > len(start) + 100 or start.startswith(b"%PDF"):
        raise RegreportError(
            "the file is binary, and not in a format that holds a table.\n"
            "Save the data as CSV or as an Excel workbook. For UTF-16 text, add --encoding utf-16-le."
        )
    if re.match(rb'(?i)\s*(?:<!doctype|<html|<\?xml|<table|\{\\rtf|(?:\[\s*)?\{\s*")', start):
        raise RegreportError(
            "the file is a web page, XML, JSON or rich text, not a table.\n"
            "Download the raw data, or open the file in a spreadsheet and save it as CSV."
        )
