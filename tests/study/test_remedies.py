"""The remedy is the simplest change that works, and its command gives the model that was tried."""

import numpy as np
import pandas as pd
import pytest
from checks.samples import ANSCOMBE, simulate, study
from scipy import stats

import regreport
from regreport.checks.interactions import find_interaction
from regreport.models.box_cox import box_cox
from regreport.wording.context import Wording
from regreport.wording.paragraphs import Paragraphs


@pytest.mark.parametrize(
    ("y", "formula", "expected"),
    [
        (lambda d: 8 * np.log(d.x) + 0.5 * d.e, "y ~ x", "y ~ log(x)"),
        (lambda d: np.exp(0.4 * d.x + 0.3 * d.e), "y ~ x", "log(y) ~ x"),
        (lambda d: d.x**3 * np.exp(0.3 * d.e), "y ~ x", "log(y) ~ log(x)"),
        (lambda d: d.x - (d.z - 5) ** 2 + d.e, "y ~ x + z + g", "y ~ x + z + I(z^2) + g"),
        (lambda d: 1 / (1 + d.x + 0.3 * d.e), "y ~ x", "I(1/y) ~ x"),
        (lambda d: 5 - 10 / d.x + 0.1 * d.e, "y ~ x", "y ~ I(1/x)"),
        (lambda d: d.x**2 * d.z * np.exp(0.1 * d.e), "y ~ x + z", "log(y) ~ log(x) + log(z)"),
        (lambda d: 20 + d.x + d.e, "y ~ 0 + x", "y ~ x"),
    ],
)
@pytest.mark.parametrize("n", [120, 20_000])
def test_the_true_model_is_found(y, formula, expected, n):
    data = simulate(y, n)
    remedy = study(data, formula).remedy
    assert remedy.formula.source == expected
    assert len(remedy.rows.numbers) == n
    assert study(data, expected).diagnosis.main_concern is None


def test_the_formula_pastes_and_keeps_the_rows():
    data = simulate(lambda d: 8 * np.log(d.x) + 0.5 * d.e)[["y", "x", "z"]].rename(columns={"x": "dose (mg)"})
    data.loc[:9, "z"] = np.nan
    remedy = study(data, "y ~ . - z").remedy
    assert remedy.formula.source == "y ~ log(dose_mg) - z"
    assert (study(data, remedy.formula.source).rows.residuals == remedy.rows.residuals).all()


def test_a_fan_that_no_transformation_mends_gets_robust_errors():
    remedy = study(simulate(lambda d: d.x + d.x * d.e)).remedy
    assert (remedy.offered, remedy.formula, remedy.se) == (True, None, "hc3")


def test_nothing_is_offered_where_nothing_worked():
    remedy = study(simulate(lambda d: 10 + 3 * np.sin(1.5 * d.x) + d.e)).remedy
    assert remedy.tried and not remedy.offered


@pytest.mark.parametrize("which", [0, 2, 3])
def test_sound_data_and_a_stray_row_get_no_transformation(which):
    assert study(ANSCOMBE[which]).remedy is None


# Black cherry trees (Ryan, Joiner and Ryan, 1976) and insects on sprayed plots (Beall, 1942), as in R's datasets.
TREES = pd.DataFrame(
    {
        name: np.array(values.split(), dtype=float)
        for name, values in {
            "Girth": "8.3 8.6 8.8 10.5 10.7 10.8 11 11 11.1 11.2 11.3 11.4 11.4 11.7 12 12.9 12.9 13.3 13.7 13.8 14 "
            "14.2 14.5 16 16.3 17.3 17.5 17.9 18 18 20.6",
            "Height": "70 65 63 72 81 83 66 75 80 75 79 76 76 69 75 74 85 86 71 64 78 80 74 72 77 81 82 80 80 80 87",
            "Volume": "10.3 10.3 10.2 16.4 18.8 19.7 15.6 18.2 22.6 19.9 24.2 21 21.4 21.3 19.1 22.2 33.8 27.4 25.7 "
            "24.9 34.5 31.7 36.3 38.3 42.6 55.4 55.7 58.3 51.5 51 77",
        }.items()
    }
)
_INSECTS = (
    "10 7 20 14 14 12 10 23 17 20 14 13 11 17 21 11 16 14 17 17 19 21 7 13 0 1 7 2 3 1 2 1 3 0 1 4 "
    "3 5 12 6 4 3 5 5 5 5 2 4 3 5 3 5 3 6 1 1 3 2 6 4 11 9 15 22 15 16 13 10 26 26 24 13"
)
SPRAYS = pd.DataFrame({"count": np.array(_INSECTS.split(), dtype=float), "spray": np.repeat(list("ABCDEF"), 12)})


def text_of(results):
    return Paragraphs(Wording(results))


@pytest.mark.parametrize(
    ("data", "formula", "offered", "expected"),
    [  # R: MASS::boxcox on a grid of 0.0001, with the offered predictors.
        (TREES, "Volume ~ Girth + Height", "log(Volume) ~ log(Girth) + log(Height)", (-0.0673, -0.2424, 0.1095)),
        (SPRAYS, "count ~ spray", "sqrt(count) ~ spray", (0.2840, 0.0828, 0.4950)),
    ],
)
def test_box_cox_agrees_with_r(data, formula, offered, expected):
    results = study(data, formula)
    found = results.remedy.box_cox
    assert results.remedy.formula.source == offered
    assert (found.power, found.low, found.high) == pytest.approx(expected, abs=0.002)
    assert f"{abs(expected[0]):.2f} (95% CI" in text_of(results).diagnostics.remedy


def test_box_cox_on_many_rows_is_the_peak_of_the_whole_profile():
    data = simulate(lambda d: (3 + 0.5 * d.x + 0.5 * d.e) ** 3, 20_000)
    x = np.column_stack([np.ones(len(data)), data.x])
    found = box_cox(study(data).model, data.y.to_numpy())
    powers = np.arange(0.3, 0.37, 0.0002)
    z = np.column_stack([stats.boxcox(data.y / stats.gmean(data.y), power) for power in powers])
    deviance = len(data) * np.log(np.linalg.lstsq(x, z, rcond=None)[1])
    inside = powers[deviance < deviance.min() + 3.841]
    assert (found.power, found.low, found.high) == pytest.approx(
        (powers[deviance.argmin()], *inside[[0, -1]]), abs=6e-4
    )


@pytest.mark.parametrize(
    ("y", "formula"),
    [
        (lambda d: 5 + 4 * (d.x > 5) * (d.g == "a") + d.e, "y ~ high + g"),
        (lambda d: 30 + (d.x - 5.5) * (d.g == "a") - (d.x - 5.5) * (d.g == "b") + d.e, "y ~ x + g"),  # No main effects.
        (lambda d: 30 + (d.x - 3) * (d.z - 5) + d.e, "y ~ x + z"),
    ],
)
@pytest.mark.parametrize("n", [90, 20_000])
def test_a_missing_interaction_is_named_and_added(y, formula, n):
    results = study(simulate(y, n).assign(high=lambda d: d.x > 5), formula)
    assert results.remedy.formula.source == f"{formula} + {formula[4:].replace(' + ', ':')}"
    text = text_of(results)
    assert "interaction" in text.checks["linearity"].brief
    assert "curve" not in text.summary + text.checks["linearity"].seen


def test_the_interaction_is_tested_as_a_refit_would_test_it():
    data = simulate(lambda d: d.x * (1 + 0.3 * (d.g == "a")) + d.e).assign(w=lambda d: d.z)
    found, test = (
        find_interaction(study(data, "y ~ x + g", weights="w").model),
        study(data, "y ~ x * g", weights="w").sequential[2],
    )
    assert (found.df, found.sum_sq, found.p_value()) == pytest.approx((test.df, test.sum_sq, test.p_value))


def test_where_nothing_clears_a_steep_curve_the_best_is_offered_with_what_remains():
    results = study(simulate(lambda d: np.exp(0.8 * d.x + 0.2 * np.sin(2 * d.x) + 0.05 * d.e)))
    assert results.remedy.formula.source == "log(y) ~ x" and "linearity" in results.remedy.left
    assert "remains a problem" in text_of(results).diagnostics.remedy


def test_a_bad_row_is_looked_for_again_in_the_offered_model():
    data = simulate(lambda d: np.exp(0.5 * d.x + 0.1 * d.e), 40)
    data.loc[top := data.x.idxmax(), "y"] *= 4
    results = study(data)
    assert results.remedy.formula.source == "log(y) ~ x"
    assert f"Row {top + 1} still stands out" in text_of(results).diagnostics.remedy


def test_the_command_and_the_hints_wait_for_the_appendix():
    data = simulate(lambda d: 8 * np.log(d.x) + 0.5 * d.e).assign(site=lambda d: 1 + d.day % 3)
    body, appendix = regreport.analyze(data, "y ~ x + site").render("md").decode().split("## Appendix")
    for advice in ('--formula "y ~ log(x) + site"', "write factor(site)"):
        assert advice in appendix and advice not in body


def test_a_response_that_piles_up_keeps_its_scale():
    remedy = study(simulate(lambda d: np.maximum(d.x - 5 + 3 * d.e, 0) ** 1.5, 400)).remedy
    assert remedy.tried and not (remedy.change and remedy.change.response) and remedy.box_cox is None


def test_no_interaction_is_named_for_the_sake_of_one_row():
    data = simulate(lambda d: d.x + d.z + d.e, 60)
    data.loc[0, ["x", "z", "y"]] = 25, 25, 80
    assert find_interaction(study(data, "y ~ x + z").model).p_value() < 0.001
    assert study(data, "y ~ x + z").diagnosis.checks["linearity"].crossed is None
