"""Mathematics: what authors may type, and how each format sets it."""

import re
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

from regreport import RegreportError, analyze
from regreport.mathematics import lines
from regreport.mathematics.parser import MathError, parse
from regreport.mathematics.plain import plain, spoken
from regreport.mathematics.values import Math, filled
from regreport.render import math_latex

EXAMPLES = Path(__file__).parents[2] / "examples"
DATA = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6, 7, 8], "y": [2, 1, 4, 3, 7, 5, 9, 8]})
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
FORMS = [
    (r"s = \sqrt{\frac{\mathrm{SSE}}{n-2}}", "s = √(SSE / (n − 2))"),
    (r"\hat\beta_1 \pm t^* \times \mathrm{SE}", "β̂₁ ± t* × SE"),
    (r"\frac{a}{bc}", "a / (bc)"),
    (r"\frac{a}{b}c", "(a / b)c"),
    (r"\frac{a/b}{\frac12}", "(a/b) / (1 / 2)"),
    (r"\left(\frac{a}{b}\right)^2", "(a / b)²"),
    (r"x = -1{,}200.5 - (-3)", "x = −1,200.5 − (−3)"),
    (r"\sum (y_i - \bar y)^2", "Σ(y_i − ȳ)²"),
    (r"e^{2 \times 3}", "e^(2 × 3)"),
    (r"\log x \le 5\%", "log x ≤ 5%"),
]


def written(tmp_path, outline, suffix, **options):
    (tmp_path / "own.md.j2").write_text(outline, encoding="utf-8")
    analyze(DATA, "y ~ x", template=str(tmp_path / "own.md.j2"), **options).save(path := tmp_path / f"out.{suffix}")
    return (zipfile.ZipFile(path).read("word/document.xml") if suffix == "docx" else path.read_bytes()).decode()


@pytest.mark.parametrize(("latex", "text"), FORMS)
def test_plain_text_keeps_the_order_of_operations(latex, text):
    assert Math(latex).replace("\u00a0", " ") == text


@pytest.mark.parametrize("latex", [latex for latex, _ in FORMS])
def test_the_latex_that_is_written_means_the_same(latex):
    assert parse(math_latex.inline(parse(latex), str)) == parse(latex)


def test_unicode_symbols_are_read_as_their_latex():
    assert parse("β̂₁₀ + R² + ŷ") == parse(r"\hat{\beta}_{10} + R^2 + \hat y")


def test_an_equation_is_spoken():
    assert spoken(parse(r"\hat\sigma^2 = \frac{a}{b}")).startswith("sigma hat squared equals the fraction a over b")


@pytest.mark.parametrize("latex", ["{x", "x}", r"\frac{a}", "x^", r"\left( x", r"\text{a", r"\sqrt[3]{x}", "x\\"])
def test_malformed_mathematics_is_refused(latex):
    with pytest.raises(MathError):
        parse(latex)


def test_a_negative_operand_is_bracketed_where_it_would_mislead():
    assert filled("# - #^2", "−1", "−2").replace("\u00a0", " ") == "−1 − (−2)²"


def test_a_long_equation_breaks_between_terms():
    row = parse("y = " + " + ".join(rf"0.5 \times \text{{predictor {i}}}" for i in range(12)))
    first, *rest = lines.broken([row])
    assert len(rest) > 1 and all(plain(line.right).startswith("+") for line in rest)
    assert first.left + first.right + sum((line.right for line in rest), ()) == row


def test_a_term_that_is_longer_than_a_line_breaks_between_words():
    found = lines.broken([parse(r"y = 2 \times \text{" + "long label " * 20 + "}")])
    assert max(lines.width(line.right) for line in found) <= lines.LINE


def test_an_unknown_command_names_its_file_and_line(tmp_path):
    with pytest.raises(RegreportError, match=r"own\.md\.j2, line 5: \\oops is not"):
        written(tmp_path, "# T\n\n\\(x\n+ 1\\)\nSo \\( \\oops{x} \\).\n", "md")


def test_an_unknown_command_in_a_symbol_names_its_file_and_line(tmp_path):
    (tmp_path / "sentences").mkdir()
    (tmp_path / "sentences/symbols.j2").write_text("\n{% set sigma %}\\(\\oops\\){% endset %}")
    with pytest.raises(RegreportError, match=r"symbols\.j2, line 2"):
        written(tmp_path, "{{ text.sigma }}", "md", template_dir=str(tmp_path))


def test_a_symbol_in_latex_is_typeset_in_equations_and_plain_in_sentences(tmp_path):
    (tmp_path / "sentences").mkdir()
    (tmp_path / "sentences/symbols.j2").write_text("{% set sigma %}\\( \\tilde s_1 \\){% endset %}")
    text = written(tmp_path, "{{ text.sigma }}\n$$ {{ symbols.sigma }} = 2 $$", "md", template_dir=str(tmp_path))
    assert "s̃₁" in text and r"\tilde{s}_{1} = 2" in text


def test_dollars_code_and_older_equation_lines_are_not_mathematics(tmp_path):
    text = written(tmp_path, "From $5 to ${{ 6 }} or 7$, `\\(x\\)`.\n== s<sub>x</sub> = 2\n", "md")
    assert text == "From \\$5 to \\$6 or 7\\$, `\\(x\\)`.\n\n> s<sub>x</sub> = 2\n"


def test_plain_overrides_of_symbols_reach_the_equations(tmp_path):
    options = {"template": "handout", "template_dir": str(EXAMPLES / "class/templates")}
    analyze(DATA, "y ~ x", **options).save(tmp_path / "h.md")
    text = (tmp_path / "h.md").read_text(encoding="utf-8")
    assert r"s = \sqrt{\frac{\mathrm{RSS}}{n - 2}}" in text and "b_{1}" in text


def test_a_prompt_may_hold_mathematics_but_a_value_in_one_stays_text(tmp_path):
    outline = '{{ question("Find \\(\\beta_1\\).", 0) }}{{ question("Find " ~ y, 0) }}'
    text = written(tmp_path, outline, "md", label={"y": r"\(x\)"})
    assert r"Find $\beta_{1}$." in text and r"Find \\(x\\)" in text


def test_equations_in_a_row_are_aligned(tmp_path):
    text = written(tmp_path, "$$ a = 1 $$\n$$ b + c = \\frac{{ n }}{2} $$\n", "md")
    assert text == "$$\n\\begin{aligned}\n{a} &= 1 \\\\\n{b + c} &= \\frac{8}{2}\n\\end{aligned}\n$$\n"


@pytest.mark.parametrize("label", [r"\frac{a}{b} $x^2$ }", "<b>a & b</b>", r"\) {{ 1 }} \oops"])
def test_a_label_in_an_equation_stays_text(tmp_path, label):
    outline, options = "== {{ text.equation.fitted }}\n\n$$ \\hat{{ y }} $$", {"label": {"y": label}}
    word = ElementTree.fromstring(written(tmp_path, outline, "docx", **options))
    assert sum(label in (text.text or "") for text in word.iter(f"{M}t")) == 2 and not list(word.iter(f"{M}f"))
    assert "<b>" not in written(tmp_path, outline, "html", **options).partition("<main>")[2]
    assert not re.search(r"\\frac|\\oops|<b>|(?<![\\$])\$[^$\n]", written(tmp_path, outline, "md", **options))


def test_word_gets_equation_objects_and_html_gets_a_spoken_label(tmp_path):
    outline = r"$$ s = \sqrt{\frac{a}{b}} $$"
    assert ElementTree.fromstring(written(tmp_path, outline, "docx")).find(f".//{M}rad/{M}e/{M}f") is not None
    assert 'aria-label="s equals the square root of the fraction a over b' in written(tmp_path, outline, "html")
