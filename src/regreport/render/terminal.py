"""What the command prints: a summary of the results, or a listing of the columns."""

import re
import textwrap
from collections.abc import Sequence

from regreport.columns import typeable
from regreport.document.tables.estimates import coefficients
from regreport.errors import listing
from regreport.options import Options
from regreport.reading import ColumnSummary, Table, describe
from regreport.wording import commands
from regreport.wording.narrative import Narrative
from regreport.wording.voice import Voice

MOST_COEFFICIENTS = 15
MOST_PARAGRAPHS = 4


def _aligned(rows: Sequence[Sequence[str]], left: Sequence[int]) -> list[str]:
    rows = [[re.sub(r"\s", " ", cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(cell.ljust(widths[j]) if j in left else cell.rjust(widths[j]) for j, cell in enumerate(row)).rstrip()
        for row in rows
    ]


def summary(voice: Voice, text: Narrative, width: int, data: str | None = None) -> str:
    """`data` is the file as the user typed it, so that the command to try runs from their folder."""
    say, table = voice.say.terminal, coefficients(voice)

    def wrapped(*paragraphs: str) -> list[str]:
        return [textwrap.fill(paragraph, width, break_long_words=False) for paragraph in paragraphs if paragraph]

    lines = _aligned([table.header, *table.rows[:MOST_COEFFICIENTS]], table.text_columns)
    lines += [say.more_coefficients(len(table.rows) - MOST_COEFFICIENTS)] * (len(table.rows) > MOST_COEFFICIENTS)
    verdicts = [(check.title, text.verdict(name), check.brief) for name, check in text.checks.items()]
    parts = [*wrapped(text.equation.fitted), "\n".join(lines)]
    parts += wrapped(text.summary, *text.predictions[:MOST_PARAGRAPHS], *text.explained_rows[:MOST_PARAGRAPHS])
    parts += [*wrapped(text.comparison), "\n".join(_aligned(verdicts, (0, 1, 2)))]
    if arguments := commands.remedy_arguments(voice.study):
        to_try = commands.command_line(data, arguments) if data else text.remedy_command
        parts.append("\n".join([*wrapped(text.diagnostics.remedy), f"  {to_try}"]))
    parts += wrapped(" ".join([text.rows, *text.reading_notes[:MOST_PARAGRAPHS]]), *text.hints)
    return "\n\n".join(parts).replace("\u00a0", " ")


def column_listing(table: Table, data: str, options: Options) -> str:
    columns = describe(table)
    rows = [[typeable(c.name, table.names), c.kind, f"{c.missing:,}", _values(c)] for c in columns]
    lines = [f"{table.source.name or 'The data'} has {table.n_rows:,} rows and {len(columns):,} columns.", ""]
    lines += _aligned([["Column", "Kind", "Missing", "Values"], *rows], (0, 1, 3))
    usable = [c for c in columns if c.name not in table.index_names and not re.fullmatch(r"(?i)(.*[ _.])?id", c.name)]
    numeric = [c for c in usable if c.kind == "number" and c.low != c.high]
    others = numeric[:-1] or [c for c in usable if 1 < len(c.levels) <= table.n_rows / 3]
    if numeric:
        y, x = (typeable(c.name, table.names) if c else "1" for c in (numeric[-1], next(iter(others), None)))
        arguments = ["--formula", f"{y} ~ {x}", *commands.arguments_of(options)]
        lines += ["", "Give a formula, with the response to the left of the ~. For example:"]
        lines.append(f"  {commands.command_line(data, arguments)}")
    return "\n".join(lines)


def _values(column: ColumnSummary) -> str:
    if column.trouble:
        return column.trouble.partition("\n")[0]
    shown = listing([level[:30] for level in column.levels[:7]] + list(column.levels[7:]), 6)
    if column.low is not None:
        shown = f"{column.low} to {column.high} {column.unit or ''}".strip()
    return f"{shown} ({column.label})" if column.label else shown
