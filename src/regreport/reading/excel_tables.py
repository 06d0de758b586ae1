"""Finds the rows that an Excel workbook declares to be the totals of a table."""

import posixpath
import re
import zipfile
from xml.etree import ElementTree

from regreport.reading.cell_formats import sheet_member


def totals_lines(archive: zipfile.ZipFile | None, sheet: str) -> set[int]:
    """Return the numbers, from 1, of the sheet's totals rows. Only .xlsx and .xlsm files declare them."""
    members = archive.namelist() if archive else []
    if not archive or "xl/workbook.xml" not in members or not any("tables/" in name for name in members):
        return set()
    folder, name = posixpath.split(sheet_member(archive, sheet))
    links = f"{folder}/_rels/{name}.rels"
    lines = set()
    for link in ElementTree.fromstring(archive.read(links)) if links in members else ():
        path = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
        if link.attrib["Type"].endswith("/table") and path in members:
            table = ElementTree.fromstring(archive.read(path)).attrib
            if table.get("totalsRowCount", "0") != "0":
                lines.add(int(re.findall(r"\d+", table["ref"])[-1]))
    return lines
