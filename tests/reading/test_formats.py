"""Workbooks, statistical packages' files and DataFrames."""

import zipfile
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from regreport import analyze
from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading import read_table

FILES = Path(__file__).parent / "files"


def shown(table, name):
    column = table.column(name)
    return list(map(column.text, column.values))


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def test_workbook_cells_mean_what_they_show(tmp_path):
    rows = [["Lab 3"], [], [None, "share", "cost", "day", "mixed"]]
    rows += [[None, 0.07, 1200, date(2024, 3, 1), 1.234], [None, 0.455, 3.5, date(2024, 3, 2), "2,5"]]
    book = workbook(tmp_path / "d.xlsx", Notes=[["Read me"], ["first"]], Data=rows)
    for row in (4, 5):
        book["Data"].cell(row, 2).number_format = "0.0%"
        book["Data"].cell(row, 3).number_format = "[$€-407]#,##0.00"
    book.save(tmp_path / "d.xlsx")
    table = read_table(tmp_path / "d.xlsx", Options(), ["share", "cots"])
    assert (table.source.sheet, table.names) == ("Data", ("share", "cost", "day", "mixed"))
    assert (table.column("share").values.tolist(), table.column("share").unit) == ([7, 45.5], "%")
    assert (shown(table, "cost"), table.column("cost").unit) == (["1200", "3.5"], "€")
    assert (shown(table, "day"), shown(table, "mixed")) == (["2024-03-01", "2024-03-02"], ["1.234", "2.5"])


def test_opendocument_percentages_and_hidden_rows(tmp_path):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    header = '<table:table-cell office:value-type="string"><text:p>share</text:p></table:table-cell>'
    share = '<table:table-cell office:value-type="percentage" office:value="0.07"/>'
    rows = "".join(f"<table:table-row><table:table-cell/>{cell}</table:table-row>" for cell in (header, share))
    rows += f'<table:table-row table:visibility="filter"><table:table-cell/>{share}</table:table-row>'
    with zipfile.ZipFile(tmp_path / "d.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Data">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    table = read_table(tmp_path / "d.ods", Options())
    assert (table.column("share").values.tolist(), table.column("share").unit) == ([7, 7], "%")
    assert [told.facts for told in table.notes([])] == [{"lines": [3]}]


def test_a_merged_label_covers_its_rows(tmp_path):
    book = workbook(tmp_path / "d.xlsx", Data=[["g", "y"], ["a", 1], [None, 2], ["b", 3], [None, 5]])
    book["Data"].merge_cells("A2:A3")
    book.save(tmp_path / "d.xlsx")
    assert shown(read_table(tmp_path / "d.xlsx", Options()), "g") == ["a", "a", "b", ""]


def test_two_fitting_sheets_need_a_choice(tmp_path):
    workbook(tmp_path / "d.xlsx", One=[["y", "x"], [1, 2]], Two=[["y", "x"], [3, 4]])
    with pytest.raises(RegreportError, match='--sheet "One"'):
        read_table(tmp_path / "d.xlsx", Options(), ["y", "x"])
    assert shown(read_table(tmp_path / "d.xlsx", Options(sheet="two")), "y") == ["3"]


def test_a_far_cell_is_refused_before_it_takes_the_memory(tmp_path):
    book = workbook(tmp_path / "d.xlsx", Data=[["y", "x"], [1, 2]])
    book["Data"]["XFD100000"] = 1
    book.save(tmp_path / "d.xlsx")
    with pytest.raises(RegreportError, match="limit"):
        read_table(tmp_path / "d.xlsx", Options())


@pytest.mark.parametrize("extension", ["sav", "dta"])
def test_labels(tmp_path, extension):
    frame = pd.DataFrame({"dose": [2, 1, 2], "pain": [1, 4, 7], "age": [30.0, 99, 40], "day": [date(2024, 3, 1)] * 3})
    getattr(pyreadstat, f"write_{extension}")(
        frame,
        tmp_path / "d",
        column_labels={"age": "Age in years"},
        variable_value_labels={"dose": {1: "low", 2: "high"}, "pain": {1: "none", 7: "worst"}},
        **({"missing_ranges": {"age": [99]}} if extension == "sav" else {}),
    )
    table = read_table(tmp_path / "d", Options())
    assert (table.column("dose").levels, shown(table, "dose")) == (("low", "high"), ["high", "low", "high"])
    assert (table.column("pain").kind, table.column("age").label) == ("number", "Age in years")
    assert shown(table, "age") == ["30", "" if extension == "sav" else "99", "40"]
    assert (table.column("day").kind, shown(table, "day")[0]) == ("date", "2024-03-01")


def test_sas_transport(tmp_path):
    pyreadstat.write_xport(pd.DataFrame({"y": [1.5, np.nan], "g": ["a", "b"]}), tmp_path / "d.xpt")
    assert shown(read_table(tmp_path / "d.xpt", Options()), "y") == ["1.5", ""]


@pytest.mark.parametrize("name", ["survey.rds", "several.rda"])
def test_r_files(name):
    table = read_table(FILES / name, Options(), ["y", "g"])
    assert {name: shown(table, name) for name in table.names} == {
        "y": ["1.5", "2.5", "", "4"],
        "n": ["1", "", "3", "4"],
        "g": ["low", "high", "", "low"],
        "s": ["é", "b", "", "b"],
        "t": ["TRUE", "FALSE", "", "TRUE"],
        "day": ["2024-03-01", "2024-03-02", "", "2024-03-04"],
        "at": ["2024-03-01 12:00:00", "2024-03-01 13:00:00", "", "2024-03-01 15:00:00"],
        "h": ["Male", "Female", "Male", ""],
        "rownames": ["w", "x", "y", "z"],
    }
    assert (table.column("g").levels, table.column("y").label) == (("low", "high"), "Yield")


@pytest.mark.parametrize("stored", [False, True])
def test_dataframe_and_parquet(tmp_path, stored):
    frame = pd.DataFrame(
        {
            "n": pd.array([1, None], "Int64"),
            "g": pd.Categorical(["b", "a"], ["b", "a"]),
            "s": ["None", None],
            "p": ["45%", "5%"],
            "t": [True, None],
            "day": pd.to_datetime(["2024-03-01", None]),
        },
        index=["first", "second"],
    )
    before = frame.copy()
    if stored:
        pytest.importorskip("pyarrow")
        frame.to_parquet(tmp_path / "d.parquet")
    table = read_table(tmp_path / "d.parquet" if stored else frame, Options())
    expected = [["1", ""], ["b", "a"], ["None", ""], ["45", "5"], ["TRUE", ""], ["2024-03-01", ""], ["first", "second"]]
    assert [shown(table, name) for name in table.names] == expected
    assert (table.column("g").levels, table.index_names) == (("b", "a"), {"rownames"})
    pd.testing.assert_frame_equal(frame, before)


def test_a_dot_in_the_formula_still_finds_the_sheet_and_the_header(tmp_path):
    book = openpyxl.Workbook()
    for sheet, names in ((book.active, ["a", "b"]), (book.create_sheet(), ["x", "y"])):
        for row in (["Details", "Values"], names, [1, 3], [2, 5], [3, 7], [4, 9]):
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    assert list(analyze(tmp_path / "book.xlsx", "y ~ .").tidy().estimate) == pytest.approx([1, 2])


def test_text_in_a_sheet_with_a_point_that_may_mark_thousands(tmp_path):
    pd.DataFrame({"x": [1.5, 2.5, 3.5], "y": ["215.000", "131.000", "348.000"]}).to_excel(tmp_path / "a.xlsx")
    with pytest.raises(RegreportError, match="--decimal"):
        read_table(tmp_path / "a.xlsx", Options()).column("y")
    table = read_table(tmp_path / "a.xlsx", Options(decimal=","))
    assert (table.column("x").values[0], table.column("y").values[0]) == (1.5, 215_000)
