import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from reader import needs_pdf, text_of

import regreport

ROOT = Path(__file__).parents[1]
FIT = ("plants.csv", "-f", "height ~ light")


def process(*arguments, flags=(), **settings):
    return subprocess.run([sys.executable, *flags, "-m", "regreport", *arguments], capture_output=True, **settings)


def result(name="out.json"):
    return json.loads(Path(name).read_text(encoding="utf-8"))


def test_the_default_output_and_summary(command, plants):
    status, output, _ = command(*FIT)
    assert status == 0
    assert f"{np.polyfit(plants.light, plants.height, 1)[0]:.2f} × light" in output
    assert output.endswith("Wrote plants-report.html\n")
    assert "Summary" in text_of("plants-report.html")
    assert command(*FIT, "--quiet") == (0, "", "")


def test_without_a_formula_it_lists_the_columns_and_a_command_that_runs(command):
    _, output, _ = command("plants.csv")
    assert re.search(r"soil +text +0 +clay, loam and sand", output)
    assert command(*shlex.split(output.splitlines()[-1])[1:], "-o", "out.json")[0] == 0


def test_where_and_exclude(command, plants):
    command(*FIT, "--where", "soil != 'sand' & light > 3", "--exclude", "1,2", "-o", "out.json")
    kept = plants[2:].query("soil != 'sand' and light > 3")
    assert result()["coefficients"][1]["estimate"] == pytest.approx(np.polyfit(kept.light, kept.height, 1)[0])


def test_the_appendixs_command_gives_the_same_results(command):
    options = ["--where", 'soil != "sand"', "--label", "light=sun (h)", "--level", "0.9", "--predict", "light=5"]
    command(*FIT, *options, "-o", "out.json", "-o", "out.html")
    printed = re.search(r"(?m)^regreport (.*)$", text_of("out.html"))[1]
    command(*shlex.split(printed), "-o", "again.json")
    assert {**result("again.json"), "sentences": None} == {**result(), "sentences": None}


def test_a_config_file_takes_any_option_and_the_command_line_wins(command):
    Path("course.toml").write_text(
        'formula = "height ~ light"\nlevel = 0.8\nalpha = 0.1\noutput = ["out.json"]\nquiet = true\n'
        '[label]\nlight = "sunshine"\nabsent = "of another data set"\n'
    )
    assert command("plants.csv", "--config", "course.toml", "--level", "0.9") == (0, "", "")
    assert (result()["settings"]["level"], result()["settings"]["alpha"]) == (0.9, 0.1)
    assert "sunshine" in result()["sentences"][0]["text"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["plants.csv", "-f", "height", "~", "light"], "quotation marks"),
        (["plant.csv", "-f", "height ~ light"], "Did you mean 'plants.csv'"),
        (["plants.csv", "-o", "out.html"], "needs a formula"),
        ([*FIT, "--level", "95"], "between 0.5 and 1"),
        ([*FIT, "--template", "hand-out"], "Did you mean 'handout'"),
        ([*FIT, "--config", "plants.csv"], "line 1"),
        ([*FIT, "--explain-rows", "61"], "the data has 60 rows"),
        ([*FIT, "--formla", "x"], "--formula"),
        (["plants.csv", "height ~ light"], "Put --formula"),
        (["plants.csv", "–formula", "height ~ light"], "hyphens of an option"),
        ([*FIT, "--unit", "light=h, height=cm"], "Repeat --unit"),
        ([*FIT, "--exclude", "1-99999999999"], "at most 1,000,000"),
        ([*FIT, "--sample-size", "20"], "Add --versions"),
        ([*FIT, "--keep", "soil"], "Add --versions"),
        ([*FIT, "--keep", "soyl", "--versions", "2"], "It is given to --keep"),
        ([*FIT, "--questions", "slope"], "Add --template worksheet"),
    ],
)
def test_refusals(command, folder, arguments, cause):
    status, output, error = command(*arguments)
    assert (status != 0, output, cause in error) == (True, "", True), error
    assert [path.name for path in folder.iterdir()] == ["plants.csv"]


@pytest.mark.parametrize("arguments", [["--help"], ["--formla"]])
def test_help_and_a_misspelt_option_load_no_numpy(arguments):
    loaded = process(*arguments, flags=["-X", "importtime"], text=True).stderr
    assert "click" in loaded
    assert not re.search("numpy|pandas", loaded)


def test_standard_input_and_a_cp1252_console(folder):
    settings = {"input": Path("plants.csv").read_bytes(), "env": {**os.environ, "PYTHONIOENCODING": "cp1252"}}
    done = process("-", "-f", "I(-height) ~ light", "--label", "light=光\x1b[2J", **settings)
    assert (done.returncode, done.stderr) == (0, b"") or b"no installed font" in done.stderr
    assert b" - " in done.stdout
    assert b"\x1b" not in done.stdout
    assert Path("data-report.html").exists()


@pytest.mark.parametrize("line", re.findall(r"(?m)^regreport (.*)$", (ROOT / "examples/README.md").read_text("utf-8")))
def test_the_examples(command, line):
    shutil.copytree(ROOT / "examples", "examples")
    status, output, error = command(*shlex.split(line))
    assert (status, error) == (0, "")
    assert Path(re.search(r"Wrote .*?([\w-]+\.(html|docx))", output)[1]).stat().st_size > 50_000


def test_ranges_of_rows_and_repeated_conditions(command, plants):
    command(
        *FIT, "--where", "light > 9 | light < 5", "--where", "soil = clay", "--exclude", "1-9; 13", "-o", "out.json"
    )
    kept = plants.drop([*range(9), 12]).query("(light > 9 or light < 5) and soil == 'clay'")
    assert result()["rows"]["used"] == len(kept)


@pytest.mark.parametrize(
    "case", ["light=5 soil=loam", "light = 5 and soil = “Loam”", "light=5 & soil=loam,", "'light=5, soil=loam'"]
)
def test_a_new_case_as_people_type_it(command, case):
    cases = ["--predict", case, "--predict", "light=5, soil=loam"]
    assert command("plants.csv", "-f", "'height~light+soil'", *cases, "--weights", "", "-o", "out.json")[0] == 0
    assert result()["predictions"][0] == result()["predictions"][1]


def test_a_typed_comma_is_a_decimal_mark_only_beside_decimal_commas(command, plants):
    assert "repeat --predict" in command(*FIT, "--predict", "light=5,10")[2]
    plants.to_csv("plants.csv", sep=";", decimal=",", index=False)
    command(*FIT, "--predict", "light=5,10", "-o", "out.json")
    assert result()["predictions"][0]["fit"] == pytest.approx(
        np.polyval(np.polyfit(plants.light, plants.height, 1), 5.1)
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('roster = "C:\\Users\\me.txt"', "single quotes"),
        ('roster = "C:\\temp\\new.txt"', "single quotes"),
        ('open = "no"', "true or false"),
        ("Title = Stats 101", "\n  Title = Stats 101\n"),
        ("[options]\nlevel = 0.9", "no section [options]"),
        ("[label]\nlight = 'sun'\ntitle = 'Mine'", "Warning: the config file has 'title' below [label]"),
    ],
)
def test_mistakes_in_a_config_file(command, content, cause):
    Path("course.toml").write_text(content)
    assert cause in command(*FIT, "--config", "course.toml", "-o", "out.json")[2]


def test_the_listing_tells_what_was_skipped_and_how_to_fix_a_column(command):
    Path("-a.csv").write_text("My data\n\nNo,dose,体重,y\n1,2.5,3,1\n2,3.2S,1,5\n3,4,4,2\n4,5,8,9\n", encoding="utf-8")
    output = command("--", "-a.csv")[1]
    assert "“My data”, was skipped" in output
    assert "--exclude 2" in output
    assert "\n体重    number" in output
    assert output.endswith('regreport ./-a.csv --formula "y ~ 体重"\n')


@pytest.mark.skipif(sys.platform == "win32", reason="a Unix pipe")
def test_a_closed_pipe_is_no_failure(folder):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([sys.executable, "-m", "regreport", *FIT, "-o", "out.json"], stdout=writer)
    os.close(writer)
    assert (done.returncode, result()["rows"]["used"]) == (0, 60)


@pytest.mark.skipif(sys.platform == "win32", reason="Unix signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_file(folder, name):
    number, arguments = getattr(signal, name), [sys.executable, "-m", "regreport", *FIT, "--versions", "999"]
    with subprocess.Popen(
        [*arguments, "-o", "v.json"], preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as run:
        while run.poll() is None and len(list(folder.iterdir())) < 3:
            time.sleep(0.02)
        run.send_signal(number)
    assert (run.returncode, [path.name for path in folder.iterdir()]) == (130, ["plants.csv"])


@pytest.mark.parametrize("typed", ["light ≥ 5 AND soil <> sand", "light=>5 and not soil = sand", "light≥5 & soil≠sand"])
def test_conditions_as_people_type_them(command, plants, typed):
    command(*FIT, "--where", typed, "-o", "out.json")
    assert result()["rows"]["used"] == len(plants.query("light >= 5 and soil != 'sand'"))


def test_a_bad_condition_gets_advice_on_conditions(command):
    assert "without commas" in command(*FIT, "--where", "water > 1,000")[2]


def test_a_column_named_true_can_be_suggested(command):
    Path("t.csv").write_text("a,TRUE\n1,2\n2,5\n3,5\n4,9\n")
    assert command(*shlex.split(command("t.csv")[1].splitlines()[-1])[1:], "-o", "out.json")[0] == 0


@needs_pdf
def test_a_key_printed_by_the_second_process_is_the_same(command):
    command(*FIT, "--template", "worksheet", "-o", "a.pdf")
    regreport.analyze("plants.csv", "height ~ light").save("b.pdf", template="worksheet")
    assert "Marking points" in text_of("a-key.pdf") == text_of("b-key.pdf")
