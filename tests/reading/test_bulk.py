"""A big file gives what reading it row by row gives, and the same again where pyarrow cannot be installed."""

import io
import os
import random
import subprocess
import sys

import numpy as np
import pytest

from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading import bulk, bulk_columns, delimited, read_table

STYLES = [
    lambda chance: str(chance.randrange(-50, 1000)),
    lambda chance: str(chance.randrange(1, 6)),
    lambda chance: str(chance.randrange(10_000, 99_999)),
    lambda chance: f"{chance.gauss(0, 9):.2f}",
    lambda chance: f"{chance.uniform(1, 900):.3f}",
    lambda chance: repr(chance.lognormvariate(0, 9)),
    lambda chance: chance.choice(["low", "mid", "top", "NA"]),
    lambda chance: f"{chance.random():.1%}",
]
ODD_CELLS = [
    "1.116",
    "1,116",
    "2.5",
    "2,5",
    "812",
    "1.234,5",
    "007",
    "0x1F",
    "1_0",
    "+3",
    " 4 ",
    "1e3",
    "999",
    "9" * 17,
]
ODD_CELLS += ["", "NA", "n/a", "nan", "inf", "1e999", "-", ".5", "5.", "(3)", "$4", "two\nlines", "3.2S", "−1", "Total"]
OPTIONS = [{}, {}, {}, {"decimal": ","}, {"decimal": "."}, {"na": ("999",)}, {"date_format": "%Y"}]


def random_file(chance):
    delimiter, styles = chance.choice(",;\t"), chance.choices(STYLES, k=chance.randrange(2, 5))
    mark = chance.choice(".,") if delimiter != "," else "."
    rows = [[style(chance).replace(".", mark) for style in styles] for _ in range(400)]
    if chance.random() < 0.3:
        total = [sum(int(row[at]) for row in rows) if style in STYLES[:3] else "" for at, style in enumerate(styles)]
        rows.insert(chance.choice([0, 200, 400]), list(map(str, total)))
    for _ in range(chance.choice([0, 1, 1, 3])):
        rows[chance.choice([1, 70, 150, 151, 250, 399])][chance.randrange(len(styles))] = chance.choice(ODD_CELLS)
    lines = [delimiter.join(f'"{cell}"' if delimiter in cell or "\n" in cell else cell for cell in row) for row in rows]
    if chance.random() < 0.3:
        lines.insert(
            chance.choice([5, 160, 398]), chance.choice(["", " ", delimiter * (len(styles) - 1), "# note", "1"])
        )
    header = delimiter.join("abcd"[: len(styles)])
    return chance.choice(["\n", "\r\n"]).join([header, *lines, chance.choice(["", "", "\nSource: us"])]).encode()


def outcome(content, options, wanted):
    """Return everything that the rest of the program can learn of the file."""
    try:
        table = read_table(io.BytesIO(content), Options(**options), wanted)
    except RegreportError as refusal:
        return [str(refusal)]
    seen = [table.names, table.n_rows, table.contents.place(300), table.contents.decimal]
    for name in table.names:
        for categorical in (False, True):
            try:
                column = table.column(name, categorical=categorical)
                notes = sorted(map(repr, table.notes([column])))
                seen += [column.kind, column.levels, column.unit, column.values.tobytes(), notes]
            except RegreportError as refusal:
                seen.append(str(refusal))
    return [*seen, table.frame(np.arange(table.n_rows)).to_csv()]


def test_splitting_in_bulk_decides_nothing_differently(monkeypatch):
    chance, results, read_in_bulk = random.Random(int(os.environ.get("FUZZ_SEED", "1"))), [], bulk.read_in_bulk

    def counted(*arguments, **settings):
        results.append(read_in_bulk(*arguments, **settings))
        return results[-1]

    monkeypatch.setattr(bulk, "read_in_bulk", counted)
    monkeypatch.setattr(bulk_columns, "_FEW", 20)
    rounds = int(os.environ.get("FUZZ_ROUNDS", "80"))
    for _ in range(rounds):
        content, options = random_file(chance), chance.choice(OPTIONS)
        monkeypatch.setattr(delimited, "BULK_BYTES", 10**9)
        expected = outcome(content, options, None)
        monkeypatch.setattr(delimited, "BULK_BYTES", 0)
        assert outcome(content, options, chance.choice([None, ["a"], ["b", "a"]])) == expected, (options, content[:80])
    assert sum(map(bool, results)) > rounds / 2


@pytest.mark.parametrize("options", [{}, {"decimal": ","}])
def test_a_thousand_in_the_middle_of_a_big_file(options):
    lines = [f"{'1.116' if i == 40_000 else i % 900};{i % 9},5" for i in range(80_000)]
    table = read_table(io.StringIO("\n".join(["y;x", *lines])), Options(**options), ["y"])
    assert table.column("y").values[40_000] == 1116


WITHOUT_PYARROW = """
import sys
sys.modules["pyarrow"] = None
import numpy as np, pytest
from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading import csv_bytes, read_table

table = read_table("d.csv", Options(), ["x"])
assert table.plain_read(map(table.column, "xg")) == ","
open("out.csv", "wb").write(csv_bytes(table.frame(np.arange(table.n_rows))))
with pytest.raises(RegreportError, match="needs the pyarrow package"):
    read_table("d.parquet", Options())
"""


def test_reading_and_writing_without_pyarrow(tmp_path):
    import pandas as pd

    rng = np.random.default_rng(1)
    frame = pd.DataFrame({"x": rng.lognormal(0, 9, 20_000), "g": rng.choice(["a, b", "c", None], 20_000)})
    frame.loc[::7, "x"] = np.nan
    frame.to_csv(tmp_path / "d.csv", index=False, na_rep="NA")
    frame.to_parquet(tmp_path / "d.parquet")
    assert (tmp_path / "d.csv").stat().st_size > delimited.BULK_BYTES
    subprocess.run([sys.executable, "-c", WITHOUT_PYARROW], cwd=tmp_path, check=True)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out.csv", float_precision="round_trip"), frame)
