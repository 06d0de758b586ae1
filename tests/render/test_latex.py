"""The .tex files compile with pdflatex, whatever the labels hold."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from reader import squeezed, text_of

import regreport
from regreport.mathematics import tree
from regreport.render.latex_text import escaped

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex") and os.environ.get("CI") != "true", reason="no pdflatex")
AWKWARD = r"""[a]* 5% $ & #_^~ \input{none} \end{document} } "q" `r' <s> --x ^^5c"""


def compiled(path):
    shutil.copy(path, "made.tex")
    run = subprocess.run(["pdflatex", "-interaction=nonstopmode", "made.tex"], capture_output=True, timeout=120)
    assert run.returncode == 0 and b"Missing character" not in Path("made.log").read_bytes(), run.stdout[-1500:]
    return squeezed(text_of("made.pdf"))


@pytest.mark.parametrize(
    ("template", "formula"),
    [("report", "log(height) ~ light * soil"), ("handout", "height ~ light"), ("worksheet", "height ~ light")],
)
def test_a_document_compiles_and_its_labels_stay_text(folder, template, formula):
    analysis = regreport.analyze("plants.csv", formula, label={"light": AWKWARD}, title=AWKWARD, template=template)
    for path in analysis.save("50% é #1.tex"):
        if path.suffix == ".tex":
            assert squeezed(AWKWARD) in compiled(path)


def test_a_character_that_cannot_be_set_is_numbered_and_reported(folder):
    analysis = regreport.analyze("plants.csv", "height ~ light", title="Ж é", template="worksheet")
    with pytest.warns(UserWarning, match="pdflatex cannot set the characters Ж,"):
        Path("out.tex").write_bytes(analysis.render_files("out.tex")["out.tex"])
    assert r"{\footnotesize[U+0416]}\allowbreak{} é" in Path("out.tex").read_text(encoding="utf-8")


def test_every_character_and_command_compiles(folder):
    characters = [chr(code) for code in (*range(1, 0x500), *range(0x1E00, 0x2300), 0x4E2D, 0x1F600)]
    text = " ".join(escaped(character, set()) for character in characters)
    commands = "\n".join(rf"$$ x \{name} y $$" + "\n\nOr" for name in (*tree.CHARACTERS, *tree.ACCENTS, *tree.SPACES))
    Path("own.md.j2").write_text(f"HERE\n{commands}", encoding="utf-8")
    regreport.analyze("plants.csv", "height ~ light", template="own.md.j2").save("out.tex")
    source = Path("out.tex").read_text(encoding="utf-8")
    Path("all.tex").write_text(source.replace("HERE", rf"{text}\par{{\ttfamily {text}}}"), encoding="utf-8")
    assert "[U+4E2D]" in compiled("all.tex")
