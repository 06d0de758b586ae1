"""Text files as people save them give the clean file's columns, or a message that names the cause."""

import gzip
import hashlib
import io
import subprocess
import sys

import numpy as np
import pytest

from regreport import limits
from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading import delimited, read_table

Y = [3.5, 5.25, 4.5, 8.75, 7.5, 11.25] * 40
X = [index + 0.5 for index in range(240)]
G = ["low", "mid", "top"] * 80


def text(sep=",", end="\n", header=("y", "x", "g")):
    return "".join(sep.join(map(str, row)) + end for row in [header, *zip(Y, X, G, strict=True)])


def with_line(number, line):
    lines = text().splitlines()
    return "\n".join([*lines[: number - 1], line, *lines[number - 1 :], ""])


def read(content, wanted=("y", "x", "g"), **options):
    return read_table(
        io.BytesIO(content if isinstance(content, bytes) else content.encode()), Options(**options), wanted
    )


@pytest.fixture(params=["row by row", "in bulk"], autouse=True)
def either_way(request, monkeypatch):
    if request.param == "in bulk":
        monkeypatch.setattr(delimited, "BULK_BYTES", 0)


SAVED = {
    "clean": (text(), []),
    "decimal commas": (text(";").replace(".", ","), ["decimal_commas"]),
    "tabs": (text("\t"), []),
    "bars": (text("|"), []),
    "aligned": (text("   "), []),
    "spaces and decimal commas": (text(" ").replace(".", ","), ["decimal_commas"]),
    "space after commas": (text(", "), []),
    "old Mac": (text(end="\r"), []),
    "sep line": ("sep=;\r\n" + text(";", "\r\n"), []),
    "byte order mark": (text().encode("utf-8-sig"), []),
    "utf-16": (text("\t").encode("utf-16"), ["encoding"]),
    "cp1252": (("Größe\n" + text()).encode("cp1252"), ["encoding", "title_rows"]),
    "gzip": (gzip.compress(text().encode()), []),
    "title": ("Study of y and x, 2024\n\n" + text(), ["title_rows"]),
    "export details": ("Exported,2024-01-01\nRows,240\n\n" + text(), ["title_rows"]),
    "padding": ("Lab 3,,\n,,\n" + text() + ",,\n,,\n", ["title_rows"]),
    "blank row": (with_line(150, ",,"), []),
    "line of spaces": (with_line(150, "  "), []),
    "comment": (with_line(150, "# second day"), ["comment_lines"]),
    "units": (with_line(2, "(kg),cm,"), ["units_row"]),
    "footnote": (text() + "\nSource: survey, 2024\n", ["footnote"]),
    "total and mean": (text() + "1630,28800,Total\n6.79,120,Mean\n", ["summary_rows"]),
    "trailing commas": (text(end=",\n"), []),
    "trailing commas below the header": (text(end=",\n").replace("g,\n", "g\n", 1), []),
    "row names": (
        "y x g\n" + "".join(f'"r{i}" {r}\n' for i, r in enumerate(text(" ").splitlines()[1:])),
        ["unnamed_column"],
    ),
}


@pytest.mark.parametrize("wanted", [("y", "x", "g"), ("x",), None])
@pytest.mark.parametrize("case", SAVED)
def test_same_as_the_clean_file(case, wanted):
    content, kinds = SAVED[case]
    table = read(content, wanted)
    y, x, g = columns = [table.column(name) for name in "yxg"]
    assert (y.values.tolist(), x.values.tolist(), list(map(g.text, g.values))) == (Y, X, G)
    assert [note.kind for note in table.notes(columns)] == kinds
    assert set(table.names) - table.index_names == set("yxg")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (with_line(150, "1,5,2,low"), "line 150 has 4 cells"),
        (with_line(150, "1,2"), "line 150 has 2 cells"),
        (with_line(150, '1,2,"low'), "line 150.*quote"),
        ("\n\n" + with_line(150, "\n1,3.2S,low"), "'3.2S' in line 153.*\n.*--exclude 149"),
        (with_line(150, "1,inf,low"), "infinite value in line 150"),
        (text(header=("y", "x", "x")), "more than one column is named 'x'"),
        ("y,x\n", "no rows"),
        ("", "empty"),
        ("1,2\n3,4\n", "no column names"),
        (bytes(range(256)), "binary"),
        ("<!DOCTYPE html><html>", "web page"),
        (gzip.compress(text().encode())[:-30], "damaged"),
    ],
    ids=range(12),
)
def test_refusals(content, message):
    with pytest.raises(RegreportError, match=message):
        read(content).column("x")


def test_unlabelled_total_is_left_out_but_a_rating_called_average_is_not():
    assert read("y,x\n1,2\n2,4\n3,5\n5,9\n11,20\n").n_rows == 4
    assert read("y,g\n1,Good\n2,Poor\n3,Good\n5,Poor\n4,Average\n").n_rows == 5


def test_floats_are_exact():
    numbers = np.random.default_rng(1).normal(size=300) * 10.0 ** np.arange(-150, 150)
    table = read("x,y\n" + "".join(f"{number!r},1\n" for number in numbers.tolist()))
    assert np.array_equal(table.column("x").values, numbers)


def test_source_checksum_and_plain_read(tmp_path):
    path = tmp_path / "d.csv"
    for content, plain in [(text(), ","), (text(";"), ";"), (text(", "), None), (with_line(150, "1,n/a,low"), None)]:
        path.write_bytes(content.encode())
        table = read_table(path, Options())
        assert table.plain_read(map(table.column, "yxg")) == plain
        assert (table.source.name, table.checksum()) == ("d.csv", hashlib.sha256(content.encode()).hexdigest())
    with pytest.raises(RegreportError, match=r"Did you mean.*d\.csv"):
        read_table(tmp_path / "dd.csv", Options())


def test_size_limit_applies_after_unpacking(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2000)
    with pytest.raises(RegreportError, match="limit"):
        read(gzip.compress(text().encode()))


def test_text_files_need_no_pandas(tmp_path):
    (tmp_path / "d.csv").write_text(text())
    script = (
        "import sys; from regreport import reading, options;"
        f"reading.delimited.BULK_BYTES = {delimited.BULK_BYTES};"
        "reading.describe(reading.read_table('d.csv', options.Options()));"
        "assert not {'pandas', 'bs4'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
