"""Expected values are from R 4.5, on mtcars: cor.test, correlations of residuals, car::Anova, tapply and lm."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from regreport import RegreportError, analyze

MTCARS = Path(__file__).parents[1] / "oracle" / "mtcars.csv"
TWO_FACTORS = "mpg ~ factor(cyl) * factor(am)"


def text_of(analysis, **options):
    return analysis.render("md", **options).decode().replace("\u00a0", " ")


def python_listing(analysis, monkeypatch):
    pytest.importorskip("statsmodels")
    monkeypatch.chdir(MTCARS.parent)
    exec(re.search(r"(?s)```python\n(.*?)```", text_of(analysis))[1], scope := {})
    return scope


def test_the_interval_for_r(monkeypatch):
    analysis = analyze(MTCARS, "mpg ~ wt", level=0.9, also="r_interval")
    simple, expected = analysis.to_dict()["simple"], approx((-0.9259151499, -0.7690872079))
    assert (simple["correlation_low"], simple["correlation_high"]) == expected
    assert tuple(python_listing(analysis, monkeypatch)["correlation"].confidence_interval(0.9)) == expected


@pytest.mark.parametrize("options", [{"weights": "hp"}, {"cluster": "cyl"}])
def test_r_has_no_interval_where_the_rows_are_not_a_plain_sample(options):
    assert analyze(MTCARS, "mpg ~ wt", **options).to_dict()["simple"]["correlation_low"] is None


@pytest.mark.parametrize("template", ["report", "answers", "handout"])
def test_r_and_n_alone_give_the_interval_and_the_test_but_no_line(template):
    analysis = analyze(None, "y ~ x", given="r=0.6, n=30", also="r_interval", digits=4)
    assert analysis.to_dict()["simple"]["correlation_low"] == approx(0.3058420678)
    text = text_of(analysis, template=template)
    assert "from 0.3058 to 0.7896" in text
    assert "p = 0.0004571" in text
    assert "predicted y" not in text


@pytest.mark.parametrize("se", ["classical", "hc3"])
def test_partial_correlations_do_not_depend_on_the_standard_errors(se, monkeypatch):
    analysis = analyze(MTCARS, "mpg ~ wt + hp", se=se, also="partial")
    intercept, wt, _ = analysis.to_dict()["coefficients"]
    assert (wt["partial_r"], wt["semipartial_r"]) == approx((-0.7512049050, -0.4736539987))
    assert intercept["partial_r"] is None
    assert python_listing(analysis, monkeypatch)["semipartial"]["wt"] == approx(-0.4736539987)


@pytest.mark.parametrize("formula", [TWO_FACTORS, "mpg ~ factor(cyl, levels = c(8, 6, 4)) * factor(am)"])
def test_effect_sizes_of_an_unbalanced_design(formula, monkeypatch):
    analysis = analyze(MTCARS, formula, also="effect_size")
    found = pd.DataFrame(analysis.to_dict()["effect_sizes"])
    assert list(found["eta_squared"]) == approx([0.4053124295, 0.03265131328, 0.022589205431])
    assert list(found["partial_eta_squared"]) == approx([0.6562575325, 0.13329747017, 0.096169855948])
    omega = approx([0.3858312527, 0.02428763358, 0.006207791818])
    assert list(found["omega_squared"]) == omega
    assert list(python_listing(analysis, monkeypatch)["sums"]["omega2"]) == omega


def test_cell_and_marginal_means():
    analysis = analyze(MTCARS, TWO_FACTORS, also="means")
    means = np.array(analysis.to_dict()["cell_means"]["means"])
    assert means[0] == approx([22.9, 28.075, 26.66363636])
    assert means[-1] == approx([17.14736842, 24.39230769, 20.090625])
    assert "not the plain average of its cells" in text_of(analysis)
    assert "| 4 | 22.90 (3) |" in text_of(analyze(MTCARS, TWO_FACTORS))


def test_an_empty_cell_has_no_mean():
    analysis = analyze(MTCARS, "mpg ~ factor(cyl) + factor(gear)", also="means")
    assert analysis.to_dict()["cell_means"]["means"][2][1] is None
    assert "— (0)" in text_of(analysis)


@pytest.mark.parametrize(
    ("name", "formula", "answer"),
    [
        ("r_interval", "mpg ~ wt", "−0.934"),
        ("partial", "mpg ~ wt + hp", "−0.751"),
        ("effect_size", TWO_FACTORS, "0.386"),
        ("means", TWO_FACTORS, "26.66"),
    ],
)
def test_a_measure_is_worked_only_on_request(name, formula, answer):
    plain, asking = analyze(MTCARS, formula), analyze(MTCARS, formula, also=name)
    assert answer in text_of(plain, template="answers", questions=name)
    assert answer not in text_of(plain, template="answers")
    for template in ("answers", "handout"):
        assert re.search(f"= {answer.replace('−', '-')}", text_of(asking, template=template))


@pytest.mark.parametrize(
    ("name", "formula"),
    [("partial", "mpg ~ wt"), ("r_interval", "mpg ~ wt + hp"), ("means", "mpg ~ wt"), ("effect_size", "mpg ~ 0 + wt")],
)
def test_a_measure_that_does_not_apply_is_refused(name, formula):
    with pytest.raises(RegreportError, match=f"--also {name} does not suit"):
        analyze(MTCARS, formula, also=name)


def test_weights_from_an_expression(monkeypatch):
    analysis = analyze(MTCARS, "mpg ~ hp", weights="1/wt^2", predict=["hp=100, wt=3", "hp=100"])
    assert list(analysis.tidy()["std_error"]) == approx([1.60905876911, 0.01209938127])
    weighed, unweighed = analysis.to_dict()["predictions"]
    assert (weighed["pred_low"], unweighed["pred_low"]) == (approx(15.83938095), None)
    assert "needs the new case's wt" in str(analyze(MTCARS, "mpg ~ hp", weights="1/wt^2", predict="hp=100").to_dict())
    assert python_listing(analysis, monkeypatch)["model"].params["hp"] == approx(-0.08030494932)


def test_versions_and_comparisons_keep_the_expression():
    options = {"weights": "1/wt^2", "predict": "hp=100, wt=3"}
    files = analyze(MTCARS, "mpg ~ hp", **options).render_files("v.json", versions=1)
    assert files["v-1.csv"].decode("utf-8-sig").splitlines()[0] == "mpg,hp,wt"
    assert b'"pred_low": null' not in files["v-1.json"]
    cars, formulas = pd.read_csv(MTCARS).assign(w=lambda cars: 1 / cars["wt"] ** 2), ["mpg ~ hp", "mpg ~ hp + qsec"]
    first, second = (analyze(cars, formulas, weights=w).to_dict()["comparison"]["tests"][0] for w in ("1/wt^2", "w"))
    assert first["f"] == approx(second["f"])


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ("1/am", "am is zero in rows 4"),
        ("wt - 3", "cannot be negative"),
        ("2", "one number for each row"),
        ("wt/mean(wt)", "that row's own values"),
        ("system('ls')", "system"),
        ("1/wtt", "Did you mean 'wt'"),
    ],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(RegreportError, match=message):
        analyze(MTCARS, "mpg ~ hp", weights=weights)


@pytest.fixture
def named(plants):
    return plants.assign(name=["Smith, Jo", "Smith", "7", "Twin", "Twin", "ab", "AB", *(f"p{i}" for i in range(53))])


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ("Smith, Jo", [1]),
        ("smith,p0, 10-12", [2, 8, 10, 11, 12]),
        ("7", [7]),
        ("Twin", [4, 5]),
        (["AB", 3], [3, 7]),
    ],
)
def test_rows_are_left_out_by_name(named, typed, rows):
    used = analyze(named, "height ~ light", id="name", exclude=typed).augment()[".row"]
    assert sorted(set(range(1, 61)) - set(used)) == rows


def test_a_row_is_explained_by_name(named):
    text = text_of(analyze(named, "height ~ light", id="name", explain_rows="p1", exclude="p0"))
    assert "Row 8 (p0) was left out" in text
    assert "p1 (row 9)" in text.lower()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude": "Smith"}, "add --id"),
        ({"exclude": "Smyth", "id": "name"}, "Did you mean 'Smith'"),
        ({"exclude": "Ab", "id": "name"}, "could mean"),
    ],
)
def test_an_unclear_name_is_refused(named, options, message):
    with pytest.raises(RegreportError, match=message):
        analyze(named, "height ~ light", **options)
