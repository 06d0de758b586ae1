"""Which cells of a sheet show a percent or currency sign. The library that reads the values does not say."""

import io
import re
import warnings
import zipfile
from xml.etree import ElementTree

FORMAT_ROWS = 300  # A column's unit is that of most of its numbers in these first rows.
_SIGN = re.compile("[%$€£¥₹₩₽₺₪₱₦฿]")
_CURRENCY_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


def shown_units(archive: zipfile.ZipFile | None, data: bytes, sheet: str) -> dict[tuple[int, int], str] | None:
    """The sign at each (row from 1, column from 0) that has one. None for .xls and .xlsb, where we cannot tell."""
    members = archive.namelist() if archive else []
    if archive and "content.xml" in members:
        return _opendocument_units(archive, sheet)
    if not archive or "xl/workbook.xml" not in members:
        return None
    styles = archive.read("xl/styles.xml").decode(errors="replace") if "xl/styles.xml" in members else ""
    codes = " ".join(re.findall(r'formatCode="([^"]*)"', styles))
    # Most workbooks use no such format, and openpyxl is slow to import.
    if _SIGN.search(codes) or re.search(r'numFmtId="(?:[5-9]|10|42|44)"', styles):
        return _excel_units(data, sheet)
    return {}


def _excel_units(data: bytes, sheet: str) -> dict[tuple[int, int], str]:
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # About features that it would lose on saving.
        cells = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)[sheet]
        cells.reset_dimensions()
        return {
            (cell.row, cell.column - 1): unit
            for row in cells.iter_rows(max_row=FORMAT_ROWS)
            for cell in row
            if cell.value is not None and (unit := _unit_of_format(cell.number_format or ""))
        }


def _unit_of_format(code: str) -> str:
    # A quoted or escaped % is only printed: it does not multiply by 100. "[$" opens a locale or a currency.
    code = re.sub(r'"[^"]*"|\\.', lambda literal: literal[0].replace("%", ""), code)
    sign = _SIGN.search(re.sub(r"\[\$|_.", "", code))
    return sign[0] if sign else ""


def _opendocument_units(archive: zipfile.ZipFile, sheet: str) -> dict[tuple[int, int], str]:
    units: dict[tuple[int, int], str] = {}
    line, is_wanted = 1, False
    for event, element in ElementTree.iterparse(archive.open("content.xml"), ("start", "end")):
        if event == "start" and element.tag == _TABLE + "table":
            is_wanted = element.get(_TABLE + "name") == sheet
        elif event == "end" and element.tag == _TABLE + "table-row":
            if is_wanted:
                units |= {(line, column): unit for column, unit in _row_units(element).items()}
                line += int(element.get(_TABLE + "number-rows-repeated", 1))
            if line > FORMAT_ROWS:
                break
            element.clear()
    return units


def _row_units(row: ElementTree.Element) -> dict[int, str]:
    units: dict[int, str] = {}
    column = 0
    for cell in row:
        repeats = min(int(cell.get(_TABLE + "number-columns-repeated", 1)), 16_384)
        is_percent = cell.get(_OFFICE + "value-type") == "percentage"
        if unit := "%" if is_percent else _CURRENCY_SIGNS.get(cell.get(_OFFICE + "currency", "")):
            units |= dict.fromkeys(range(column, column + repeats), unit)
        column += repeats
    return units
