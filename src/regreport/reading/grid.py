"""Rows of cells, from a text file or a sheet, lined up under their column names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from regreport.columns import unused_name
from regreport.errors import RegreportError
from regreport.reading.column_cells import shortened
from regreport.reading.contents import Cells, Contents, Note, StoredNumber, note
from regreport.reading.guard import without_guard
from regreport.reading.layout import HEAD_ROWS, Heading, Row, find_footer, find_heading, is_blank
from regreport.reading.levels import tidy
from regreport.reading.numbers import evident_decimal, spelling_of


@dataclass(frozen=True)
class Grid:
    """A table's data rows, and which cell of a row belongs to each name."""

    body: list[Row]
    positions: list[int]
    contents: Contents


def lay_out(rows: list[Row], wanted: Sequence[str], delimiter: str | None = None) -> Grid:
    """`rows` are not blank. Without a delimiter they come from a sheet, and are all as long."""
    if not rows:
        raise RegreportError("the data is empty. Check that the file was saved with its rows in it.")
    heading = find_heading(rows[:HEAD_ROWS], wanted)
    body = rows[heading.body_start :]
    width = max((position + 1 for position, name in enumerate(heading.names) if name), default=0)
    end, footer_notes = find_footer(body, width)
    body, notes = body[:end], [*heading.notes, *footer_notes]
    if comments := [row.line for row in body if len(row.cells) < width and row.cells[0].startswith("#")]:
        body = [row for row in body if len(row.cells) >= width or not row.cells[0].startswith("#")]
        notes.append(note("comment_lines", lines=comments))
    if not body:
        raise RegreportError(
            f"the data has no rows below its column names ({heading.header.text}).\n"
            "Check that the file was saved with its rows in it."
        )
    shift = int(delimiter is not None and _has_row_names(heading, body, delimiter))
    header = [""] * shift + heading.names
    if delimiter:
        _check_lengths(body, header, delimiter)
    names, unnamed, naming_notes = _names(header, body)
    positions = list(names)

    def fetch(column: int) -> Cells:
        at = positions[column]
        return Cells.of([row.cells[at] if at < len(row.cells) else "" for row in body])

    def place(row: int) -> str:
        return f"line {body[row].line}" if delimiter else f"row {body[row].line} of the sheet"

    step = 1 + len(body) * len(header) // 3000
    marked = (cell for row in body[::step] for cell in row.cells if "," in cell or "." in cell)
    contents = Contents(
        names=list(names.values()),
        n_rows=len(body),
        fetch=fetch,
        place=place,
        notes=notes + naming_notes,
        units={column: heading.units[at - shift] for column, at in enumerate(positions) if at - shift in heading.units},
        unnamed=unnamed,
        delimiter=delimiter,
        decimal=evident_decimal(cell for cell in marked if not isinstance(cell, StoredNumber)),
        is_plain=list(names.values()) == heading.header.cells
        and heading.body_start == 1
        and all(len(row.cells) == len(names) for row in body),
    )
    return Grid(body, positions, contents)


def _has_row_names(heading: Heading, body: list[Row], delimiter: str) -> bool:
    """R writes no name above its row names, so that every row is one cell longer than the header."""
    length = len(heading.names) + 1
    if not heading.names[-1] or any(len(row.cells) != length for row in body):
        return False
    firsts = [tidy(row.cells[0]) for row in body]
    if 2 * sum(is_blank(row.cells[-1:]) for row in body) > len(body) or len(set(firsts)) < len(firsts):
        return False
    if all(text.isdecimal() and len(text) < 12 for text in firsts):
        # Between commas, unordered whole numbers are more likely the halves of decimal numbers.
        return delimiter != "," or all(a < b for a, b in pairwise(map(int, firsts)))
    return not all(map(spelling_of, firsts))


def _check_lengths(body: list[Row], header: list[str], delimiter: str) -> None:
    """Refuse a row whose cells may have slipped into the wrong columns."""
    lengths = Counter(len(row.cells) for row in body)
    if set(lengths) == {len(header)}:
        return
    usual = lengths.most_common(1)[0][0]
    width = max(position + 1 for position, name in enumerate(header) if name)
    # Where the last column can be empty, an empty cell too many may be that column, pushed along.
    may_end_empty = any(len(row.cells) == usual and is_blank(row.cells[width - 1 : width]) for row in body)
    for row in body:
        length = len(row.cells)
        spills = not is_blank(row.cells[len(header) if length == usual else width :])
        if length < width or spills or (length > max(usual, len(header)) and may_end_empty):
            raise ragged(row, len(header) if length > width else width, delimiter)


def ragged(row: Row, width: int, delimiter: str) -> RegreportError:
    if len(row.cells) < width:
        fix = "Give every row a cell for each column, with NA for a missing value."
    elif delimiter == ",":
        fix = "Put double quotes around any value that holds a comma, or remove the extra cell."
    else:
        fix = "Put double quotes around any value that holds the separator, or name the extra column."
    cells = "1 cell" if len(row.cells) == 1 else f"{len(row.cells):,} cells"
    return RegreportError(
        f"line {row.line} has {cells}, but the header has {width:,}:\n  {shortened(delimiter.join(row.cells))}\n{fix}"
    )


def _names(header: list[str], body: list[Row]) -> tuple[dict[int, str], frozenset[str], list[Note]]:
    """The name at each position. A column with no name is dropped if it is empty, and given one if not."""
    names: dict[int, str] = {}
    unnamed, notes = set(), []
    for at, name in enumerate(header):
        if name:
            names[at] = " ".join(without_guard(name).splitlines())
            continue
        filled = sum(not is_blank(row.cells[at : at + 1]) for row in body)
        if not filled:
            continue
        is_index, is_remarks = not names and filled == len(body), 2 * filled < len(body)
        names[at] = unused_name("rownames" if is_index else f"column_{at + 1}", header)
        if is_index or is_remarks:
            unnamed.add(names[at])
        notes.append(note("unnamed_column", position=at + 1, name=names[at], is_variable=names[at] not in unnamed))
    return names, frozenset(unnamed), notes
