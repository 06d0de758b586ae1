"""Handouts whose arithmetic works out, and worksheets that give nothing away."""

import re
from pathlib import Path

import numpy as np
import pytest
import statsmodels.formula.api as smf
from reader import FORMATS, calculated, rounds_to, sentences, squeezed, text_of
from scipy.optimize import linprog

import regreport
from regreport.numerics.other_lines import least_absolute_line

STEP = re.compile(r"(?m)(?:^|= )([−\d(√][−\d,.()√×/+² \u00a0]*[×/+−²][−\d,.()√×/+² \u00a0]*) = (−?[\d,.]+)$")


@pytest.mark.parametrize(
    ("formula", "least"),
    [
        ("height ~ light", 16),
        ("I(1000 - height * 100) ~ I(light + 2000)", 16),
        ("height ~ 0 + light", 7),
        ("height ~ soil", 8),
        ("log(height) ~ light * soil + log(water)", 6),
    ],
)
def test_printed_steps_work_out_on_a_calculator(folder, formula, least):
    analysis = regreport.analyze("plants.csv", formula)
    analysis.save("handout.md", template="handout")
    analysis.save("ws.md", template="worksheet")
    steps = STEP.findall(text_of("handout.md"))
    assert len(steps) >= least
    for expression, result in steps + STEP.findall(text_of("ws-key.md")):
        assert rounds_to(result, calculated(expression)), expression
    estimate, margin, low, high = re.search(r"= (\S+)\s±\s(.+) = (\S+) to (\S+)", text_of("ws-key.md")).groups()
    assert rounds_to(low, calculated(f"{estimate} − {margin}"))
    assert rounds_to(high, calculated(f"{estimate} + {margin}"))


def test_the_least_absolute_line_is_the_linear_programs():
    rng = np.random.default_rng(1)
    x = rng.normal(100, 3, 41)
    y = 5 - 2 * x + rng.standard_cauchy(41)
    columns = np.column_stack([np.ones(41), x, np.eye(41), -np.eye(41)])
    best = linprog([0, 0] + [1] * 82, A_eq=columns, b_eq=y, bounds=[(None, None)] * 2 + [(0, None)] * 82)
    assert least_absolute_line(x, y) == pytest.approx(best.x[:2], rel=1e-6)


@pytest.mark.parametrize("suffix", FORMATS)
def test_the_key_has_the_answers_and_the_worksheet_does_not(folder, suffix):
    analysis = regreport.analyze("plants.csv", "height ~ light")
    analysis.save(f"ws{suffix}", template="worksheet")
    sheet, key = (squeezed(text_of(f"{stem}{suffix}")) for stem in ("ws", "ws-key"))
    for about in ("slope", "intercept", "r_squared", "sigma"):
        assert squeezed(sentences(analysis, about)) in key
        assert squeezed(sentences(analysis, about)) not in sheet


def test_no_markup_or_alt_text_gives_an_answer_away(folder, plants):
    regreport.analyze("plants.csv", "height ~ light", predict="light=9").save("ws.html", template="worksheet")
    page = re.sub(r'(?s)<style.*?</style>|src="[^"]*"', "", Path("ws.html").read_text(encoding="utf-8"))
    refit = smf.ols("height ~ light", plants).fit()
    hidden = [f"{refit.params @ [1, 9]:.1f}", f"{refit.conf_int().loc['light', 1]:.2f}"]
    assert [word for word in ("rising", "positive", "Marking", "No concern", *hidden) if word in page] == []


def test_questions_can_be_chosen_and_must_suit_the_model(folder):
    analysis = regreport.analyze("plants.csv", "height ~ soil", template="worksheet")
    analysis.save("ws.md", questions="sigma,extrapolation,equation")
    assert re.findall(r"(?m)^\d+\. \w+", text_of("ws.md")) == ["1. Interpret", "2. Use"]
    for chosen, cause in (("extrapolation", "none of those questions suits"), ("slop", "no question 'slop'")):
        with pytest.raises(regreport.RegreportError, match=cause):
            analysis.save("ws.md", questions=chosen)
