import shutil
import subprocess
import sys

import pytest

from regreport.listings.command import arguments_of, command_line
from regreport.options import Options


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for the command is a shell script")
@pytest.mark.parametrize("shell", ["bash", "pwsh"])
def test_a_printed_command_reaches_the_program_as_it_was_typed(tmp_path, monkeypatch, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    (tmp_path / "regreport").write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
    (tmp_path / "regreport").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    titles = [
        "it's $5!",
        "Bo’s “best”",
        "'$x'",
        'q"r',
        "a<b>&c *",
        "50% {{ x }}",
        "a\\",
        "y=$",
        "-1.5",
        "体重",
        "1,2",
        "",
    ]
    line = command_line("Bo's $5.csv", [word for title in titles for word in ("--title", title)])
    got = subprocess.run([shell, "-c", f"./{line}"], capture_output=True, encoding="utf-8").stdout.splitlines()
    assert got[0] == "./Bo's $5.csv"
    assert [word.removeprefix("--title=") for word in got[1:] if word != "--title"] == titles


def test_a_range_of_rows_stays_short():
    assert arguments_of(Options().updated({"exclude": "9,1,2,20-5000"})) == ["--exclude", "9,1,2,20-5000"]
