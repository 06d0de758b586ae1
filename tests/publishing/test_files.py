import os
import re
import sys
from pathlib import Path

import pytest

import regreport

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

    monkeypatch.setattr("regreport.render.html.page", interrupted)
    assert command(*FIT, "-o", "out.json", "-o", "out.md", "-o", "out.html")[0] == 130
    assert [path.name for path in folder.iterdir()] == ["plants.csv"]


@pytest.mark.skipif(sys.platform == "win32", reason="file modes are a Unix matter")
def test_a_private_file_stays_private(folder):
    Path("out.json").touch(0o600)
    regreport.analyze("plants.csv", "height ~ light").save("out.json")
    assert Path("out.json").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    "name", ["lab-1.csv", "lab-answers.csv", "lab-1-key.md", "lab-1.docx", "lab-1-figures/data.png", "plots/1/data.png"]
)
def test_a_file_that_was_not_typed_is_replaced_only_as_regreport_left_it(folder, name):
    analysis, path = regreport.analyze("plants.csv", "height ~ light"), Path(name)

    def save(seed):
        options = {"template": "worksheet", "questions": "describe,equation", "versions": 1, "seed": seed}
        return analysis.save("lab.md", "lab.docx", figures="plots", **options)

    def refused():
        before = contents(folder)
        with pytest.raises(regreport.RegreportError, match=f"{path.name}' would be replaced"):
            save(3)
        return contents(folder) == before

    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("mine")
    assert refused()
    path.unlink()
    save(1)
    first = path.read_bytes()
    save(2)
    assert path.read_bytes() != first
    path.write_bytes(path.read_bytes() + b"my note")
    assert refused()


def test_the_default_name_was_not_typed(command):
    assert command(*FIT)[0] == command(*FIT, "--level", "0.9")[0] == 0
    Path("plants-report.html").write_text("mine")
    assert "would be replaced" in command(*FIT)[2]
    assert command(*FIT, "-o", "plants-report.html")[0] == command(*FIT, "--level", "0.8")[0] == 0


def test_a_damaged_record_and_a_moved_folder(folder):
    analysis = regreport.analyze("plants.csv", "height ~ light")
    Path("a").mkdir()
    Path("a/.regreport-files").write_bytes(b'\xff\n7\n["v-1.csv", [], 3]\n')
    analysis.save("a/v.json", versions=1)
    Path("a").rename("b")
    assert Path("b/v-1.csv") in analysis.save("b/v.json", versions=1, seed=2)


def test_versions_from_an_earlier_run_are_pointed_out_and_kept(command):
    assert command(*FIT, "--versions", 3, "-o", "v.json")[2] == ""
    assert command(*FIT, "--versions", 1, "-o", "v-other.json", "--seed", 5)[2] == ""
    for _ in range(2):
        assert set(re.findall(r"v-[\w-]+\.\w+", command(*FIT, "--versions", 2, "-o", "v.json")[2])) == {
            "v-3.csv",
            "v-3.json",
        }
    assert Path("v-3.csv").exists()
    # The same student, but no longer the same data.
    assert "v-1.json" in command(*FIT, "--versions", 3, "--seed", 2, "-o", "v.xml", "--questions", "slope")[2]


def test_a_keys_figures_stay_out_of_the_students_folder(folder):
    Path("mine.md").write_text(
        '{{ figure("main") }}\n\n{% call question("Is it normal?") %}\n{{ figure("normality") }}\n{% endcall %}'
    )
    regreport.analyze("plants.csv", "height ~ light").save("ws.md", template="mine.md", figures="plots")
    for place in ("ws-figures", "plots"):
        assert [path.name for path in Path(place).rglob("*.png")] == ["main.png"]
    linked = re.findall(r"\]\((.+\.png)\)", Path("ws-key.md").read_text(encoding="utf-8"))
    assert len(linked) > 1
    assert all(Path(link).exists() for link in linked)


def test_a_drive_that_gives_every_file_inode_0(folder, monkeypatch):
    def stat(file, real=os.stat, **settings):
        status = real(file, **settings)
        return os.stat_result((status[0], 0, *status[2:]))

    analysis = regreport.analyze("plants.csv", "height ~ light")
    monkeypatch.setattr(os, "stat", stat)
    assert analysis.save("out.json") == analysis.save("out.json") == [Path("out.json")]
    with pytest.raises(regreport.RegreportError, match="input files"):
        analysis.save(augment=folder / "plants.csv")
