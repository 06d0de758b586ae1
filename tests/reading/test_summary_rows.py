"""Totals and other statistics are left out wherever they stand, and no case is left out by coincidence."""

import io
import itertools
import statistics

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.worksheet.table import Table as ExcelTable

from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading import csv_bytes, delimited, read_table

NAMES = ["Ada", "Ben", "Col", "Dot", "Eli", "Flo", "Gil", "Hew", "Ina", "Joy", "Kit", "Lou"]
HOURS = [3, 9, 4, 12, 7, 6, 15, 2, 11, 8, 13, 5]
SCORES = [61, 78, 59, 88, 73, 70, 97, 55, 81, 74, 92, 66]
HEAD, BLANK = ("name", "x", "y"), ()
ROWS = list(zip(NAMES, HOURS, SCORES, strict=True))
A, B, C = ROWS[:4], ROWS[4:9], ROWS[9:]


def line(label, statistic, rows=ROWS, digits=2):
    return (label, *(round(statistic([row[at] for row in rows]), digits) for at in (1, 2)))


def total(label="Total", rows=ROWS):
    return line(label, sum, rows)


def mean(label="Mean", rows=ROWS, digits=2):
    return line(label, statistics.fmean, rows, digits)


def read(rows, sep=",", **options):
    text = "".join(sep.join(map(str, row)) + "\n" for row in rows)
    return read_table(io.BytesIO((text.replace(".", ",") if sep == ";" else text).encode()), Options(**options))


def told_lines(table):
    return sorted(line for note in table.contents.notes for line in note.facts.get("lines", [note.facts.get("line")]))


SD, MEDIAN = line("SD", statistics.stdev), line("Median", statistics.median)
LAYOUTS = {
    "total below": [*ROWS, total()],
    "total on top": [total(), *ROWS],
    "total in the middle": [*A, *B, total(rows=A + B), *C],
    "total sorted among the names": [*A, *B[:2], total("Gross"), *B[2:], *C],
    "Finnish total": [*ROWS, total("Yhteensä")],
    "Polish mean on top": [mean("Średnia", digits=3), BLANK, *ROWS],
    "mean to one digit": [*ROWS, mean("Class average", digits=1)],
    "mean in whole numbers": [*ROWS, BLANK, mean(digits=None)],
    "median alone": [*ROWS, MEDIAN],
    "least and greatest": [*ROWS, line("Min", min), line("Max", max)],
    "sum beside mean": [*ROWS, ("Total", sum(HOURS), 74.5)],
    "one column's mean": [*ROWS, ("Mean", "", 74.5)],
    "label among the numbers": [*ROWS, ("", "Mean", 74.5)],
    "short row": [*ROWS, ("Total", sum(HOURS))],
    "no labels": [*ROWS, mean(""), ("", *SD[1:])],
    "block": [*ROWS, total(), mean(), MEDIAN, SD, line("Min", min), line("Max", max), ("n", 12, 12)],
    "block in Turkish": [*ROWS, BLANK, mean("Ortalama"), line("En az", min), line("En çok", max)],
    "block on top": [mean(), SD, ("n", 12, 12), BLANK, *ROWS],
    "top and bottom": [total(), *ROWS, mean()],
    "unknown line first": [*ROWS, ("Skewness", 0.25, 0.23), mean(), SD],
    "unknown line between": [*ROWS, mean(), ("CV", 0.52, 0.18), SD],
    "plausible line in a block": [*ROWS, BLANK, mean(), SD, ("Target", 10, 80)],
    "block with a heading": [*ROWS, BLANK, ("Statistics", "", ""), mean(), SD, BLANK, ("Slope", 3.2, "")],
    "subtotals": [*A, total("A Total", A), *B, total("B Total", B), *C, total("C Total", C), total("Grand Total")],
    "subtotals in Czech": [*A, total("Celkem", A), *B, total("Celkem", B), *C, total("Celkem", C), total("Vše")],
    "subtotals above": [total("North", A), *A, total("South", B), *B, total("West", C), *C, total("Grand Total")],
    "subtotals unlabelled": [*A, total("", A), BLANK, *B, total("", B), BLANK, *C, total("", C)],
    "a section of one": [*A, total(rows=A), B[0], total(rows=B[:1]), *B[1:], *C, total(rows=B[1:] + C)],
    "section means": [*A, mean(rows=A), *B, mean(rows=B), *C, mean(rows=C), BLANK, mean("Overall")],
    "section blocks": [
        row for part in (A, B, C) for row in (*part, mean(rows=part), line("SD", statistics.stdev, part), BLANK)
    ],
    "cases added below the summed range": [*ROWS, total(rows=ROWS[:10])],
}


@pytest.mark.parametrize("sep", ",;")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_summaries_are_left_out_and_told(layout, sep):
    table = read([HEAD, *LAYOUTS[layout]], sep)
    assert (table.column("x").values.tolist(), table.column("y").values.tolist()) == (HOURS, SCORES)
    assert told_lines(table) == [at for at, row in enumerate(LAYOUTS[layout], 2) if row and row not in ROWS]


def test_one_column_of_numbers():
    assert read([("y",), *((y,) for y in SCORES), (sum(SCORES),)]).n_rows == 12
    assert read([("name", "y"), *zip(NAMES, SCORES, strict=True), ("Average", 74.5)]).n_rows == 12


@pytest.mark.parametrize("name", ["Total", "Max", "SD", "Average", "N"])
@pytest.mark.parametrize("at", [0, 5, 11])
def test_a_label_alone_drops_nothing(name, at):
    assert read([HEAD, *ROWS[:at], (name, *ROWS[at][1:]), *ROWS[at + 1 :]]).n_rows == 12


@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS, line("Max", max)],  # Or a student who ties with the best.
        [*ROWS, ("Total", 140, 1200)],  # Typed before some rows were deleted.
        [*ROWS, BLANK, mean("Mean A", ROWS[::2]), mean("Mean B", ROWS[1::2])],
    ],
)
def test_an_unclear_row_is_refused_with_a_way_to_either_reading(rows):
    with pytest.raises(RegreportError, match=r"(?s)unclear whether lines? 1[45].*summaries all.*summaries certain"):
        read([HEAD, *rows])
    assert read([HEAD, *rows], skip_summaries="all").n_rows == 12
    assert read([HEAD, *rows], skip_summaries="certain").n_rows == len(list(filter(None, rows)))


def test_summaries_can_be_kept():
    assert read([HEAD, *ROWS, total()], skip_summaries="none").n_rows == 13


def clean_tables(rng):
    """Data in which a row often equals a statistic of the others by chance or by design."""
    n, width = int(rng.choice([5, 7, 9, 12, 21, 40, 101])), int(rng.integers(1, 5))
    x = np.arange(1, n + 1)
    yield rng.integers(1, 6, (n, width))
    yield rng.integers(0, 2, (n, width))
    yield rng.poisson(1.5, (n, width))
    yield np.sort(rng.integers(0, 20, (n, width)), axis=0)
    yield np.column_stack([x, 2 * x + rng.integers(-1, 2, n)])
    yield rng.permutation(np.column_stack([x, 3 * x + 2, x**2])[:, : width + 1])
    yield rng.normal(50, 10, (n, width)).round(int(rng.integers(2)))
    yield rng.lognormal(2, 1.5, (n, width)).round()
    corners = np.array([*itertools.product((100, 200), (1.5, 2.5), (10, 30)), *[(150, 2, 20)] * width])
    yield np.column_stack([corners, rng.normal(70, 5, len(corners)).round()])
    cases = rng.integers(1, 10, (n, min(width, 2)))
    for statistic in (np.mean, np.median, np.min, np.max):
        yield np.vstack([cases, statistic(cases, axis=0).round()])


def with_labels(values, rng):
    """Add a header, and no labels, names, groups or a rating that may be "Average"."""
    labels = [
        [[] for _ in values],
        [[f"p{at}x"] for at in range(len(values))],
        [["ab"[2 * at >= len(values)]] for at in range(len(values))],
        [[rating] for rating in rng.permutation(np.resize(["Average", "Poor", "Good"], len(values)))],
    ][rng.integers(4)]
    header = ["g"] * len(labels[0]) + [f"v{at}" for at in range(values.shape[1])]
    return [header, *([*label, *(f"{cell:g}" for cell in row)] for label, row in zip(labels, values, strict=True))]


def test_no_case_is_dropped_by_coincidence():
    rng = np.random.default_rng(1)
    tables = [with_labels(values, rng) for _ in range(25) for values in clean_tables(rng)]
    assert [read(rows).n_rows for rows in tables] == [len(rows) - 1 for rows in tables]


def test_a_few_rows_that_add_up_in_a_long_table_are_a_coincidence():
    rows = np.random.default_rng(3).integers(1000, 9000, (200, 2)).tolist()
    rows[3] = np.sum(rows[:3], axis=0).tolist()
    assert read([("x", "y"), *rows]).n_rows == 200


@pytest.mark.parametrize("bulk_bytes", [0, 10**9])
@pytest.mark.parametrize(("label", "statistic"), [("Razem", np.sum), ("Mean", np.mean)])
def test_long_sections(monkeypatch, bulk_bytes, label, statistic):
    monkeypatch.setattr(delimited, "BULK_BYTES", bulk_bytes)
    values = np.random.default_rng(2).normal(50, 10, (3, 6000, 2)).round(2)
    rows = [HEAD, ("All", *values.sum(axis=(0, 1)).round(2))]
    for name, part in zip("abc", values, strict=True):
        rows += [*((name, *case) for case in part.tolist()), (label, *statistic(part, axis=0).round(2))]
    table = read(rows)
    assert np.array_equal(table.column("y").values, values[..., 1].ravel())
    assert told_lines(table) == [2, 6003, 12004, 18005]


def saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return io.BytesIO(stream.getvalue())


def test_an_excel_table_declares_its_totals_row():
    book = openpyxl.Workbook()
    for row in [HEAD, *ROWS, ("Shown", 7, 70)]:  # As with a filter, whose total counts only the visible rows.
        book.active.append(row)
    assert read_table(saved(book), Options()).n_rows == 13
    book.active.add_table(ExcelTable(displayName="Scores", ref="A1:C14", totalsRowCount=1))
    table = read_table(saved(book), Options())
    assert (table.n_rows, told_lines(table)) == (12, [14])


def test_an_unclear_sheet_is_not_passed_over():
    book = openpyxl.Workbook()
    for sheet, rows in [(book.active, [*ROWS, line("Max", max)]), (book.create_sheet("Last year"), A)]:
        for row in [HEAD, *rows]:
            sheet.append(row)
    with pytest.raises(RegreportError, match="more than one sheet"):
        read_table(saved(book), Options(), ["x", "y"])


@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS, total()],
        [*ROWS, line("Max", max)],
        [*ROWS, ("Source: a survey", None, None)],
        [("Points Possible", 20, 100), *ROWS],
        [*ROWS, ("Student, Test", 1, 2)],
    ],
)
@pytest.mark.parametrize("names", [HEAD, ("name", "5", "60")])
def test_a_csv_that_we_wrote_reads_back_whole(rows, names):
    frame = pd.DataFrame(rows, columns=names)
    written = csv_bytes(frame)
    table = read_table(io.BytesIO(written), Options())
    assert (table.names, table.n_rows, told_lines(table)) == (names, 13, [])
    pd.testing.assert_frame_equal(pd.read_csv(io.BytesIO(written)), frame, check_dtype=False)


def test_an_ordinary_csv_is_not_marked():
    assert csv_bytes(pd.DataFrame(ROWS, columns=HEAD)).endswith(b"Lou,5,66\n")
