"""What a column of cells means, and the same cells as new cases, in a written CSV and in the notes."""

import csv
import io
import random
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from regreport.errors import RegreportError, listing, rows_named
from regreport.formula import parse_formula
from regreport.options import Options
from regreport.reading import csv_bytes, describe, guarded, read_like, read_table, table_of

NAN = float("nan")
MARCH_13 = (date(2024, 3, 13) - date(1970, 1, 1)).days


def table(cells, sep=",", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=sep).writerows([("y", "x"), *enumerate(cells)])
    return read_table(io.BytesIO(stream.getvalue().encode()), Options(**options), ["y", "x"])


@pytest.fixture(scope="module")
def sentences():
    environment = SandboxedEnvironment(undefined=StrictUndefined)
    environment.filters |= {"listing": listing, "count": "{:,}".format, "quoted": "“{}”".format}
    environment.globals["rows_named"] = rows_named
    path = Path(__file__).parents[2] / "templates/sentences/reading.j2"
    macros = environment.from_string(path.read_text("utf-8")).module
    return lambda notes: [" ".join(getattr(macros, note.kind)(**note.facts).split()) for note in notes]


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["0,435", "1,250"], [0.435, 1.25], None),
        (["1,250", "12,000", "950"], [1250, 12000, 950], None),
        (["1.234,5", "2.000"], [1234.5, 2000], None),
        (["1\u202f234,5", "1 000"], [1234.5, 1000], None),
        (["1'234.5", "12,34,567"], [1234.5, 1234567], None),
        (["$1,200", "-$5", "($3.50)", "$ -", "7"], [1200, -5, -3.5, 0, 7], "$"),
        (["1,5 €", "2 €"], [1.5, 2], "€"),
        (["45%", "1.5 %"], [45, 1.5], "%"),
        (["3 kg", "4.5kg"], [3, 4.5], "kg"),
        (["−1.5", "+2", "1e-3", ".5", "１２"], [-1.5, 2, 0.001, 0.5, 12], None),
        (["1", "n/a", ".", "?", "#DIV/0!", "", "NA", "2"], [1, *[NAN] * 6, 2], None),
    ],
)
def test_numbers(cells, values, unit, sentences):
    read = table(cells)
    column = read.column("x")
    np.testing.assert_array_equal(column.values, values)
    assert (column.kind, column.unit) == ("number", unit)
    assert all(sentence.endswith(".") and "“x”" in sentence for sentence in sentences(read.notes([column])))


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-13",
        "2024/3/13",
        "13/03/2024",
        "3/13/24",
        "13.03.2024",
        "13-Mar-24",
        "March 13, 2024",
        "2024-03-13T01:00+01:00",
    ],
)
def test_dates(cell):
    column = table([cell, "NA"]).column("x")
    assert (column.kind, column.values[0]) == ("date", MARCH_13)


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["Male", "male ", "MALE", "Male", "No", "no"], ("Male", "No")),
        (["AA", "Aa", "aa"], ("aa", "Aa", "AA")),
        (["AABB", "aabb", "mRNA", "MRNA"], ("aabb", "AABB", "mRNA", "MRNA")),
        (["None", "N/A", "NA", ""], ("N/A", "None")),
        (["0", "1_2", "3_4"], ("0", "1_2", "3_4")),
        (["F", "F"], ("F",)),
        (["+", "-"], ("-", "+")),
        (["2011-12", "2012-13"], ("2011-12", "2012-13")),
        (["true", "FALSE"], ("FALSE", "TRUE")),
    ],
)
def test_levels(cells, levels):
    assert table(cells).column("x").levels == levels


@pytest.mark.parametrize(
    ("cells", "message", "fix", "first"),
    [
        (["1.5", "<0.5", "2"], "'<0.5' in line 3", {"na": ("<0.5",)}, 1.5),
        (["1,234", "2,500"], "--decimal", {"decimal": ","}, 1.234),
        (["1.234", "2.500"], "--decimal", {"decimal": ","}, 1234),
        (["03/12/2024", "03/11/2024"], "--date-format dmy", {"date_format": "mdy"}, MARCH_13 - 1),
        (["12/03/2024", "11/03/2024"], "--date-format mdy", {"date_format": "%d/%m/%Y"}, MARCH_13 - 1),
        (["NA", "EU", "AS"], "two-letter", {"na": ("",)}, 2),
        (["NA", "EU", "AS"], "--na NA", {"na": ("NA",)}, NAN),
        (["45%", "50%", "0.5"], "'0.5'", {"na": ("0.5",)}, 45),
        (["$4", "$5", "€6"], "'€6'", {"na": ("€6",)}, 4),
        (["2", "Inf", "3"], "infinite", {"na": ("Inf",)}, 2),
    ],
)
def test_refusal_and_its_fix(cells, message, fix, first):
    with pytest.raises(RegreportError, match=message):
        table(cells, ";").column("x")
    np.testing.assert_equal(table(cells, ";", **fix).column("x").values[0], first)


@pytest.mark.parametrize("sep", [",", "\t", ";"])
def test_a_thousand_among_hundreds_is_not_taken_for_a_decimal(sep):
    cells = ["812", "993", "1.064", "1.127"]
    with pytest.raises(RegreportError, match="--decimal"):
        table(cells, sep).column("x")
    assert table(cells, sep, decimal=",").column("x").values.tolist() == [812, 993, 1064, 1127]
    assert table([*cells, "2.5"], sep).column("x").values[2] == 1.064


def test_a_thousand_among_hundreds_is_refused_whatever_other_columns_do():
    with pytest.raises(RegreportError, match="--decimal"):
        read_table(io.StringIO("y,x\n1.5,812\n2.5,993\n4.5,1.064\n"), Options()).column("x")


@pytest.mark.parametrize(
    ("cells", "options", "value"),
    [
        ([" 1,200 ", " - ", " (35)"], {}, 0),
        ([" 12.00 ", " -   ", " 3.50 "], {}, 0),
        ([" 1,200 ", " -   ", " 5 "], {"na": ("-",)}, NAN),
        (["1,200", "-", "5"], {}, NAN),
        (["12  ", "-   ", "5   "], {}, NAN),
        ([" 1,200 ", " - ", " 0 "], {}, NAN),
    ],
)
def test_only_an_accounting_dash_is_zero(cells, options, value):
    np.testing.assert_equal(table(cells, **options).column("x").values[1], value)


def test_a_padded_dash_that_could_be_zero_or_missing_is_refused():
    with pytest.raises(RegreportError, match="'-' in line 3, with spaces"):
        table(["12", " - ", "5"]).column("x")


def test_letter_case_tells_codes_with_digits_apart():
    levels = table(["URA3", "ura3", "Brca1 null", "BRCA1 null", "Group1", "group1", "Group1"]).column("x").levels
    assert set(levels) == {"URA3", "ura3", "Brca1 null", "BRCA1 null", "Group1"}


def test_later_changes_to_a_dataframe_do_not_reach_its_table():
    frame = pd.DataFrame({"x": [1.0, 2.0], "g": ["a", "b"]})
    read = read_table(frame, Options())
    frame.iloc[0] = [9.0, "z"]
    assert (read.column("x").values[0], read.column("g").levels) == (1, ("a", "b"))


def test_a_dot_of_too_many_columns_is_refused_before_any_is_read():
    with pytest.raises(RegreportError, match="too many terms"):
        parse_formula("x0 ~ .", [f"x{i}" for i in range(2000)])


def test_a_bad_cell_matters_only_where_it_is_used():
    read = table(["1", "3.2S", "2"])
    assert [bool(summary.trouble) for summary in describe(read)] == [False, True]
    assert read.frame(np.array([1, 2]))["x"].tolist() == ["3.2S", "2"]
    assert read.column("x", categorical=True).levels == ("1", "2", "3.2S")
    np.testing.assert_array_equal(read.column("x", ignore=[1]).values, [1, NAN, 2])


def test_likely_missing_code(sentences):
    read = table([20, 31, 999, 25, 40, 33])
    assert "999 (row 3)" in sentences(read.notes([read.column("x")]))[0]
    read = table([200, 810, 999, 450, 940, 330])
    assert not read.notes([read.column("x")])


def predicted(cells, typed):
    source = table(cells)
    return read_like(table_of([{"x": typed}]), "x", source.column("x"), source).values[0]


def test_new_cases_follow_the_data():
    assert predicted(["$5", "$1,000"], "$1,200") == 1200
    assert predicted(["5%", "9%"], "45%") == predicted(["5%", "9%"], 45) == 45
    assert predicted(["1,5", "2,5"], "2,5") == predicted(["1,5", "2,5"], "2.5") == 2.5
    assert predicted(["25/03/2024"], "12/03/2024") == predicted(["25/03/2024"], "2024-03-12") == MARCH_13 - 1
    assert predicted(["Female", "Male"], "male") == predicted(["TRUE", "FALSE"], True) == 1
    for cells, typed, message in [(["a", "b"], "c", "a and b"), ([1, 2], "many", "a number"), ([0.1], "45%", "plain")]:
        with pytest.raises(RegreportError, match=message):
            predicted(cells, typed)


@pytest.mark.parametrize(
    "levels",
    [["=1+1", "+", "-/-"], ["NA", "EU", "AS"], ["4", "6", "8"], ["@a", "'=b", 'c,"d"\ne'], ["Male", "male", "体"]],
)
def test_written_csv_is_inert_and_reads_back(levels):
    frame = pd.DataFrame({"=y": [0.1 + 0.2, -1e-300, NAN], "g": pd.Categorical(levels), "t": [True, False, True]})
    frame["day"] = pd.to_datetime(["2024-03-13", None, "2024-03-14"])
    written = csv_bytes(frame)
    header, *rows = csv.reader(io.StringIO(written.decode("utf-8-sig")))
    assert header[0] == "'=y"
    assert [row[1] for row in rows] == [guarded(level, levels) for level in levels]
    assert not any(row[1][0] in "=+-@" for row in rows)
    y, g, t, day = map(read_table(io.BytesIO(written), Options()).column, frame.columns)
    np.testing.assert_array_equal(y.values, frame["=y"])
    assert (list(map(g.text, g.values)), t.kind, day.values[0]) == (levels, "logical", MARCH_13)


def test_any_text_gives_a_table_or_a_refusal(sentences):
    pieces = [
        *",,,;\t| \n\n\n\r\"'.-%$()#=",
        "1",
        "23",
        "0",
        "4.5",
        "1e999",
        "x",
        "y",
        "NA",
        "Total",
        "é",
        "\0",
        "01/02/2024",
    ]
    chance = random.Random(1)
    for _ in range(600):
        content = "y,x\n" * chance.randrange(2) + "".join(chance.choices(pieces, k=chance.randrange(40)))
        try:
            read = read_table(io.BytesIO(content.encode()), Options(), chance.choice([None, ["y", "x"]]))
        except RegreportError:
            continue
        sentences(read.notes(read.column(summary.name) for summary in describe(read) if not summary.trouble))
        csv_bytes(read.frame(np.arange(read.n_rows)))
