"""--test and the tests of residuals. The values are R's: car::linearHypothesis, anova, lmtest::dwtest and dfbetas."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import special

import regreport
from regreport.numerics.quadratic_form import chance_below_zero

ORACLE = Path(__file__).parents[1] / "oracle"
CARS = (ORACLE / "mtcars.csv", "mpg ~ wt + hp + qsec")
SIMULATED = ORACLE / "simulated.csv"


def outcome(data, formula, hypothesis, **options):
    return regreport.analyze(data, formula, test=hypothesis, **options).to_dict()["hypotheses"][0]


def told(data, formula, hypothesis, **options):
    sentences = regreport.analyze(data, formula, test=hypothesis, **options).to_dict()["sentences"]
    return next(s["text"] for s in sentences if s["about"] == "hypothesis").replace("\u00a0", " ")


@pytest.mark.parametrize(
    ("hypothesis", "se", "expected"),
    [
        ("wt = -4", "classical", (-0.358797200163, 0.752700392235, 0.637289198039)),
        ("wt < −4", "classical", (-0.358797200163, 0.752700392235, 0.637289198039 / 2)),
        ("wt > -4", "classical", (-0.358797200163, 0.752700392235, 1 - 0.637289198039 / 2)),
        ("-4 > wt", "classical", (0.358797200163, 0.752700392235, 0.637289198039 / 2)),
        ("wt = 100*hp", "classical", (-2.57657003961, 2.1322967485, 0.237017556358)),
        ("(WT - 100 hp)/2 != 0", "classical", (-2.57657003961 / 2, 2.1322967485 / 2, 0.237017556358)),
        ("wt == 1e2hp", "hc3", (-2.57657003961, 2.18118317585, 0.247431403336)),
    ],
)
def test_one_restriction(hypothesis, se, expected):
    found = outcome(*CARS, hypothesis, se=se)
    assert (found["estimate"], found["std_error"], found["p_value"]) == pytest.approx(expected, rel=1e-9)
    assert found["statistic"] == pytest.approx(expected[0] / expected[1])
    assert found["conf_high"] - found["estimate"] == pytest.approx(2.048407142 * expected[1])


@pytest.mark.parametrize(
    ("model", "hypothesis", "options", "expected"),
    [
        (CARS, "hp = 0, qsec = 0", {}, (6.94228659315, 0.00356004198216)),
        (CARS, "hp = qsec = 0", {}, (6.94228659315, 0.00356004198216)),
        (CARS, "(Intercept) = 30; wt + qsec = -4", {}, (0.0591467610152, 0.942685868533)),
        (CARS, "hp = 0, qsec = 1", {"se": "hc3"}, (0.839123251551, 0.442666963028)),
        (
            (SIMULATED, "y ~ x + z"),
            "x=0.5, z=-1",
            {"cluster": "school", "weights": "w"},
            (1.11742634931, 0.373279003009),
        ),
    ],
)
def test_several_restrictions(model, hypothesis, options, expected):
    found = outcome(*model, hypothesis, **options)
    assert (found["f"], found["p_value"], found["df"]) == pytest.approx((*expected, 2), rel=1e-9)


def test_every_coefficient_can_be_named_as_the_json_names_it():
    data = pd.read_csv(SIMULATED).assign(age=np.tile(["18-24", "25, or more", "< 18"], 16))
    formula = "y ~ poly(x, 2) + I(z - 1) * age + `body mass` + I(w > 2) + factor(k)"
    table = regreport.analyze(data, formula).tidy()
    found = regreport.analyze(data, formula, test=[f"{term} = 0" for term in table.term]).to_dict()["hypotheses"]
    assert [test["p_value"] for test in found] == pytest.approx(table.p_value.tolist())
    assert outcome(data, formula, "body_mass=0")["p_value"] == pytest.approx(
        table.set_index("term").p_value["`body mass`"]
    )


@pytest.mark.parametrize(
    ("formula", "hypothesis", "message"),
    [
        ("y ~ x + z", "xx = 0", "no coefficient named 'xx'"),
        ("y ~ x + z", "__import__('os').getcwd() = 0", "no coefficient named"),
        ("y ~ x + z", "x * z = 0", "must be linear"),
        ("y ~ x + z", "x / z = 2", "a = 2*b"),
        ("y ~ x + z", "x^2 = 1", "must be linear"),
        ("y ~ x + z", "x / 0 = 1", "divides by zero"),
        ("y ~ x + z", "x = 1, z = 2, x + z = 4", "contradicts"),
        ("y ~ x + z", "x = 0.1, z = 0.2, x + z = 0.3", "follows from"),
        ("y ~ x + z", "x - x = 1", "says nothing"),
        ("y ~ x + z", "x > 0, z > 0", "cannot be one-sided"),
        ("y ~ x + z", "x >= 0", "could mean the null"),
        ("y ~ x + z", "x = 0,5", "decimals with a point"),
        ("y ~ x + z", "x", "has no =, < or >"),
        ("y ~ x + z", "x =", "is missing here"),
        ("y ~ x + z", "x = 5 cm", "cannot stand here"),
        ("y ~ x + z", "x = 1e99", "too large"),
        ("y ~ x + z", "(" * 99 + "x = 1", "nested"),
        ("y ~ 0 + x", "intercept = 0", "no coefficient named"),
        ("y ~ g", "g = 0", "gBanana = 0, gcherry = 0"),
        ("y ~ g", "gapple = gcherry", "reference level"),
        ("y ~ x + I(2 * x)", "I(2*x) = 0", "aliased"),
        ("x ~ I(2 * x)", "intercept = 0", "fits every row exactly"),
        ("y ~ g", "lack of fit", "more distinct values"),
    ],
)
def test_refusals(formula, hypothesis, message):
    with pytest.raises(regreport.RegreportError, match=re.escape(message)):
        regreport.analyze(SIMULATED, formula, test=hypothesis)


@pytest.mark.parametrize(
    ("formula", "hypothesis", "words"),
    [
        (
            "y ~ x + z",
            "z = -2*x",
            "β₂ + 2β₁ = 0. In the population, with the other predictors held fixed, the slope of y on z plus 2",
        ),
        ("y ~ x", "0.5 < x", "β₁ > 0.5. The slope of y on x is above 0.5."),
        ("y ~ g", "gcherry > 1", "The mean of y for cherry minus the mean of y for apple is above 1."),
        ("y ~ g", "intercept + gcherry = 20", "the mean of y for cherry equals 20."),
        (
            "y ~ 0 + g",
            "gcherry = gapple",
            "β₃ − β₁ = 0. In the population, the mean of y for cherry equals the",
        ),
        ("y ~ x * h", "x = 0", "In the population, the coefficient of x equals 0."),
        ("y ~ x + g", "gBanana = gcherry = 0", "that g helps to predict y, given the model's other terms"),
    ],
)
def test_a_hypothesis_is_stated_in_symbols_and_in_words(formula, hypothesis, words):
    assert words in told(SIMULATED, formula, hypothesis)


def test_stated_results_give_the_tests_that_the_data_do():
    data = pd.read_csv(SIMULATED)
    fit = smf.ols("y ~ x", data).fit()
    given = {"intercept": fit.params.iloc[0], "slope": fit.params.x, "se(x)": fit.bse.x, "n": 48}
    assert outcome(None, "y ~ x", "slope = 1", given=given)["p_value"] == pytest.approx(fit.t_test("x = 1").pvalue)
    with pytest.raises(regreport.RegreportError, match=r"sigma and mean\(x\)"):
        outcome(None, "y ~ x", "intercept = 15, x = 1", given=given)
    given |= {"sigma": fit.scale**0.5, "mean(x)": data.x.mean()}
    found = outcome(None, "y ~ x", "intercept = 15, x = 1", given=given)
    assert found["f"] == pytest.approx(fit.f_test("Intercept = 15, x = 1").fvalue)


def test_stated_results_without_covariances_give_only_the_overall_joint_test():
    given = "intercept=1, b(a)=2, b(b)=3, se(a)=1, se(b)=1, n=23, r_squared=0.5"
    assert outcome(None, "y ~ a + b", "a = 0, b = 0", given=given)["f"] == pytest.approx(10)
    with pytest.raises(regreport.RegreportError, match="covariances"):
        outcome(None, "y ~ a + b", "a = b", given=given)


@pytest.mark.parametrize(
    ("formula", "options", "expected"),
    [
        ("mpg ~ hp", {}, (12.39632, 20, 10, 0.00013065)),
        ("mpg ~ cyl + gear", {"weights": "wt"}, (0.35867, 5, 24, 0.87154)),
    ],
)
def test_lack_of_fit(formula, options, expected):
    found = regreport.analyze(CARS[0], formula, **options).to_dict()["tests"]["lack_of_fit"]
    assert tuple(found.values()) == pytest.approx(expected, rel=1e-4)
    assert outcome(CARS[0], formula, "Lack-of-fit", **options)["f"] == found["f"]


@pytest.mark.parametrize(
    ("file", "formula", "options", "expected"),
    [
        ("mtcars", CARS[1], {}, 0.0295724453623),
        ("mtcars", "mpg ~ hp", {"order": "qsec", "exclude": [5, 11]}, 0.167704603237),
        ("airquality", "Temp ~ Wind", {}, 1.59330874238e-16),
        ("airquality", "Wind ~ Temp", {}, 0.0271082876885),
    ],
)
def test_durbin_and_watsons_p_value(file, formula, options, expected):
    found = outcome(ORACLE / f"{file}.csv", formula, "durbin-watson", **options)
    assert found["p_value"] == pytest.approx(expected, rel=1e-7, abs=0)


@pytest.mark.parametrize(
    ("above", "below", "ratio"), [(1, 1, 3), (2, 1, 0.01), (60, 30, 0.01), (5, 90, 4), (40, 40, 1)]
)
def test_a_quadratic_form_with_two_weights_has_the_f_distribution(above, below, ratio):
    weights = np.array([1 / above] * above + [-ratio / below] * below)
    assert chance_below_zero(weights) == pytest.approx(special.fdtr(above, below, ratio), rel=1e-7, abs=0)


def test_dfbetas_follow_the_other_columns():
    rows = regreport.analyze(*CARS).augment()
    assert list(rows)[-5:] == [".dffits", ".dfbetas.(Intercept)", ".dfbetas.wt", ".dfbetas.hp", ".dfbetas.qsec"]
    assert rows.iloc[16, -4:].tolist() == pytest.approx([-0.1026033523, 0.8489376076, -0.1543096613, -0.0785728010])
    weighted = regreport.analyze(SIMULATED, "y ~ x + g", weights="w").augment()
    assert weighted[".dfbetas.gBanana"][2] == pytest.approx(0.054562704272)


def test_the_key_works_out_what_the_worksheet_asks():
    analysis = regreport.analyze(*CARS, test=["wt = 100*hp", "hp = 0, qsec = 0"])
    files = analysis.render_files("ws.md", template="worksheet", questions="hypothesis")
    sheet, key = files["ws.md"].decode(), files["ws-key.md"].decode()
    assert "standard error 2.132" in sheet and "278.32" in sheet and "186.06" in sheet
    assert all(answer in key and answer not in sheet for answer in ("1.21", "0.237", "6.94"))
