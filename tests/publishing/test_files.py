import os
import sys
from pathlib import Path

import pytest

import regreport
from regreport.publishing import edition

FIT = ("plants.csv", "-f", "height ~ light")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--augment", "plants.csv"], "input files"),
        (["--augment", "link.csv"], "input files"),
        (["--predict-from", "new.csv", "--augment", "new.csv"], "input files"),
        (["--template", "mine.md", "-o", "mine.md"], "input files"),
        (["-o", "nowhere/out.html"], "no folder 'nowhere'"),
        (["-o", "taken.html"], "a folder"),
        (["-o", "out.txt"], "cannot tell the format"),
        (["--figures", "plants.csv"], "cannot write"),
        (["--template", "worksheet", "-o", "old-key.html", "-o", "old.html"], "two different outputs"),
    ],
)
def test_a_refusal_changes_no_file(command, folder, arguments, cause):
    os.link("plants.csv", "link.csv")
    Path("taken.html").mkdir()
    for name, text in {"old.html": "earlier", "new.csv": "light\n5\n", "mine.md": "# Mine"}.items():
        Path(name).write_text(text)
    before = contents(folder)
    status, _, error = command(*FIT, "-o", "old.html", *arguments)
    assert (status, cause in error) == (1, True), error
    assert contents(folder) == before


def test_an_interruption_leaves_nothing_behind(command, folder, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(edition.html, "page", interrupted)
    assert command(*FIT, "-o", "out.json", "-o", "out.md", "-o", "out.html")[0] == 130
    assert [path.name for path in folder.iterdir()] == ["plants.csv"]


@pytest.mark.skipif(sys.platform == "win32", reason="file modes are a Unix matter")
def test_a_private_file_stays_private(folder):
    Path("out.json").touch(0o600)
    regreport.analyze("plants.csv", "height ~ light").save("out.json")
    assert Path("out.json").stat().st_mode & 0o777 == 0o600
