"""A workbook's cells are each read by their own format."""

import datetime
import re
import zipfile

import numpy as np
import openpyxl
import pytest

from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading import read_table


@pytest.fixture
def sheet(tmp_path):
    """Reads a second sheet whose column x holds these (value, format) cells. `edit` rewrites that sheet's XML."""

    def read(cells, hidden=(), edit=bytes, **options):
        book = openpyxl.Workbook()
        book.active.append(["A cover sheet"])
        data = book.create_sheet("Data & more")
        data.append(["y", "x"])
        for row, (value, number_format) in enumerate(cells, 2):
            data.append([row * row % 11, value])
            data.cell(row, 2).number_format = number_format
            data.row_dimensions[row].hidden = row in hidden
        book.save(tmp_path / "first.xlsx")
        with zipfile.ZipFile(tmp_path / "first.xlsx") as old, zipfile.ZipFile(tmp_path / "book.xlsx", "w") as new:
            for name in old.namelist():
                new.writestr(name, edit(old.read(name)) if name.endswith("sheet2.xml") else old.read(name))
        return read_table(tmp_path / "book.xlsx", Options(**options), ["x", "y"])

    return read


@pytest.mark.parametrize(
    "edit",
    [
        bytes,
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: re.sub(rb'( r="\w+")( s="\d+")', rb"\2\1", xml),
    ],
)
def test_each_cell_has_its_own_format_in_every_row(sheet, edit):
    cells = [(0.45, "0%")] * 400 + [(63, "General"), (0.7, "0.0%"), (55, '0"%"'), (0.45, "0%")]
    table = sheet(cells, hidden=[3, 5], edit=edit)
    column = table.column("x")
    assert (column.values[-5:].tolist(), column.unit) == ([45, 63, 70, 55, 45], "%")
    assert [told.facts["lines"] for told in table.notes([]) if told.kind == "hidden_rows"] == [[3, 5]]


def test_a_few_percentages_among_plain_numbers(sheet):
    cells = [(58, "General"), (66, "General"), (71, "General"), (0.63, "0%")]
    assert sheet(cells).column("x").values.tolist() == [58, 66, 71, 63]


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ((5, '"$"#,##0.00'), (7, "[$€-407]#,##0.00")),
        ((5, "[$CHF-807]\\ #,##0"), (7, '#,##0\\ "kr"')),
        ((0.45, "0%"), (0.63, "General")),
        ((0.95, "0%"), (1.2, "General")),
    ],
)
def test_a_second_currency_or_a_bare_share_is_refused(sheet, usual, other):
    cells = [usual, (usual[0] * 2, usual[1]), other, usual]
    with pytest.raises(RegreportError, match="row 4 of the sheet"):
        sheet(cells).column("x")


def test_a_locale_or_a_padding_is_no_currency(sheet):
    assert sheet([(5, "[$-409]0.0"), (7, "#,##0\\ _€")]).column("x").unit is None


def test_times_and_durations(sheet):
    cells = [(datetime.time(6, 30), "h:mm"), (datetime.timedelta(hours=26, minutes=15), "[h]:mm:ss"), (0.125, "h:mm")]
    column = sheet(cells).column("x")
    np.testing.assert_allclose(column.values, [6.5, 26.25, 3])
    assert column.unit == "hours"


@pytest.mark.parametrize(("times", "minutes"), [([(6, 30), (7, 15)], [6.5, 7.25]), ([(0, 45), (1, 30)], [45, 90])])
def test_minutes_and_seconds_that_a_sheet_took_for_hours(sheet, times, minutes):
    table = sheet([(datetime.time(*parts), "h:mm") for parts in times], unit={"x": "minutes"})
    assert table.column("x").values.tolist() == minutes
