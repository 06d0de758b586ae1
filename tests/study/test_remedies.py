"""The remedy is the simplest change that works, and its command gives the model that was tried."""

import numpy as np
import pytest
from checks.samples import ANSCOMBE, simulate, study


@pytest.mark.parametrize(
    ("y", "formula", "expected"),
    [
        (lambda d: 8 * np.log(d.x) + 0.5 * d.e, "y ~ x", "y ~ log(x)"),
        (lambda d: np.exp(0.4 * d.x + 0.3 * d.e), "y ~ x", "log(y) ~ x"),
        (lambda d: d.x**3 * np.exp(0.3 * d.e), "y ~ x", "log(y) ~ log(x)"),
        (lambda d: d.x - (d.z - 5) ** 2 + d.e, "y ~ x + z + g", "y ~ x + z + I(z^2) + g"),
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
