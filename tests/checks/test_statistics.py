"""The diagnostic statistics against R (expected.R wrote expected.json) and against brute force."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from checks.samples import study
from scipy import stats

import regreport
from regreport.checks.collinearity import generalized_vifs
from regreport.checks.constant_variance import breusch_pagan, spread_between
from regreport.checks.curves import find_curve
from regreport.checks.independence import durbin_watson
from regreport.checks.influence import cooks_chance
from regreport.checks.left_out import leave_out
from regreport.checks.normality import distribution_shape
from regreport.checks.residuals import Residuals
from regreport.models.least_squares import least_squares
from regreport.numerics.positions import Positions
from regreport.numerics.quantiles import qq_envelope
from regreport.numerics.shapiro_wilk import shapiro_wilk
from regreport.numerics.smoothing import smooth

HERE = Path(__file__).parent
R = json.loads((HERE / "expected.json").read_text())
CARS = pd.read_csv(HERE.parent / "oracle" / "mtcars.csv")


def fit(y, *columns, weights=None):
    matrix = np.column_stack([np.ones(len(y)), *columns])
    return least_squares(matrix, np.array(y, dtype=float), weights, True)


def cars(kind="plain"):
    return study(CARS, "mpg ~ wt + hp + factor(cyl)", weights="gear" if kind == "weighted" else None).model


def rows_of(y, x):
    return study(pd.DataFrame({"y": y, "x": x})).rows


@pytest.mark.parametrize("kind", ["plain", "weighted"])
def test_row_measures_and_vifs_agree_with_r(kind):
    measures = cars(kind).rows
    for name, expected in R["rows"][kind].items():
        assert getattr(measures, name) == pytest.approx(expected, rel=1e-9), name
    groups = [np.array(columns) for columns in ([1], [2], [3, 4])]
    assert generalized_vifs(cars(kind).fit, groups) == pytest.approx(R["vif"][kind], rel=1e-9)


def test_a_row_with_leverage_one_has_no_other_measure():
    measures = rows_of([1, 3, 2, 5, 9], [0, 0, 0, 0, 1])
    assert measures.leverage[-1] == 1
    for name in ("sigma", "cooks_distance", "standardized", "studentized", "dffits"):
        assert np.isnan(getattr(measures, name)).tolist() == [False] * 4 + [True]


@pytest.mark.parametrize("size", R["shapiro_wilk"])
def test_shapiro_wilk_agrees_with_r(size):
    i = np.arange(1, int(size) + 1)
    test = shapiro_wilk(np.sin(i) + np.sin(i**2) + i % 3)
    assert [test.statistic, test.p_value] == pytest.approx(R["shapiro_wilk"][size], rel=1e-7, abs=0)


@pytest.mark.parametrize("values", [[1, 2], [4, 4, 4, 4], range(5001)])
def test_shapiro_wilk_is_undefined_where_r_refuses(values):
    assert shapiro_wilk(np.array(values, dtype=float)) is None


def test_a_large_sample_still_has_a_shape():
    shape = distribution_shape(np.random.default_rng(0).exponential(size=200_000))
    assert (shape.skewness, shape.excess_kurtosis) == pytest.approx((2, 6), rel=0.1)


def test_tests_of_spread_agree_with_r():
    test = breusch_pagan(Residuals(cars()))
    assert [test.statistic, test.p_value] == pytest.approx(R["breusch_pagan"], rel=1e-9, abs=0)
    change = spread_between(CARS.cyl.to_numpy() // 2 - 2, CARS.mpg.to_numpy())
    assert change.p_value == pytest.approx(R["brown_forsythe"], rel=1e-9, abs=0)


def test_durbin_watson_is_close_to_the_exact_test():
    test, (statistic, p_value) = durbin_watson(Residuals(cars())), R["durbin_watson"]
    assert test.statistic == pytest.approx(statistic, rel=1e-9)
    assert test.p_value == pytest.approx(p_value, rel=0.03)


def test_the_order_skips_gaps_and_does_not_keep_the_files_order_in_ties():
    def collection_order(order):
        data = pd.DataFrame({"y": np.arange(len(order)), "t": order})
        return Residuals(study(data, "y ~ 1", order="t").model).sequence

    assert collection_order(np.array([3, np.nan, 1, 2])).tolist() == [2, 3, 0]
    assert collection_order(np.zeros(20)).tolist() != list(range(20))


def test_rows_left_out_together_match_a_refit():
    rows, whole = np.array([16, 19, 30]), cars().fit
    design = np.column_stack([np.ones(32), CARS.wt, CARS.hp, CARS.cyl == 6, CARS.cyl == 8])
    without = np.linalg.lstsq(np.delete(design, rows, axis=0), np.delete(CARS.mpg, rows))[0]
    shift = design @ (whole.coefficients - without)
    assert leave_out(whole, rows).cooks_distance == pytest.approx(shift @ shift / 5 / whole.sigma**2)


def test_the_chance_of_a_cooks_distance_matches_simulation():
    rng, x = np.random.default_rng(0), np.append(np.arange(11), 20)
    largest = [rows_of(rng.normal(size=12), x).cooks_distance.max() for _ in range(1500)]
    assert cooks_chance(fit(rng.normal(size=12), x), 3) == pytest.approx(np.mean(np.array(largest) >= 3), abs=0.02)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_curve_is_the_one_that_a_refit_with_a_square_finds(weighted):
    rng = np.random.default_rng(1)
    x, z = rng.uniform(1, 9, (2, 80))
    y, weights = x**2 + z + rng.normal(size=80), z if weighted else None
    straight, curved = fit(y, x, z, weights=weights), fit(y, x, z, x**2, weights=weights)
    curve = find_curve(straight, Positions(x))
    assert (curve.df, curve.signs(7)) == (1, (1, -1, 1))
    assert curve.remainder == pytest.approx(curved.weighted_residuals)


def test_no_curve_is_left_to_find_between_three_values_and_a_square():
    x = np.tile([1.0, 2, 5], 20)
    assert find_curve(fit(np.random.default_rng(0).normal(size=60), x, x**2), Positions(x)) is None


@pytest.mark.parametrize("n", [30, 100, 1000])
def test_the_envelope_holds_most_whole_samples(n):
    samples = np.sort(np.random.default_rng(0).normal(size=(1000, n)), axis=1)
    samples = (samples - samples.mean(axis=1, keepdims=True)) / samples.std(axis=1, keepdims=True)
    _, low, high = qq_envelope(n, np.arange(n))
    assert 0.92 < ((samples > low) & (samples < high)).all(axis=1).mean() < 0.98


@pytest.mark.parametrize("n", [60, 50_000])
def test_the_smoother_follows_a_line_and_a_bend(n):
    x = np.random.default_rng(0).uniform(-1, 1, n)
    grid, values = smooth(x, 2 * x)
    assert values == pytest.approx(2 * grid, abs=0.02)
    grid, values = smooth(x, x**2)
    assert np.corrcoef(values, grid**2)[0, 1] > 0.97  # Wide windows flatten a bend, but keep its shape.


def test_the_smoother_needs_three_values():
    assert smooth(np.tile([0.0, 1], 10), np.arange(20.0)) is None


def test_one_long_tail_in_a_large_sample_is_skew():
    # Like birth weights: a normal bulk, and one case in thirty far below it.
    rng = np.random.default_rng(5)
    x = rng.normal(size=1000)
    y = x + rng.normal(size=1000) - np.where(np.arange(1000) % 30 == 7, rng.uniform(2, 7, 1000), 0)
    assert "skewed to the left" in regreport.analyze(pd.DataFrame({"x": x, "y": y}), "y ~ x").render("md").decode()


def normality_of(errors):
    x = np.random.default_rng(2).normal(size=len(errors))
    found = regreport.analyze(pd.DataFrame({"x": x, "y": x + errors}), "y ~ x")
    return found.to_dict()["checks"]["normality"]["status"], found.render("md").decode()


def test_two_outliers_among_hundreds_of_normal_rows_are_only_a_caution():
    errors = np.random.default_rng(3).normal(size=700)
    errors[[5, 400]] = -6.3, -6.6
    assert normality_of(errors)[0] == "caution"


def test_slight_skew_is_named():
    # A beta(6, 2.7) variable has skewness of about −0.45 and light tails.
    errors = np.random.default_rng(1).permutation(stats.beta.ppf((np.arange(1000) + 0.5) / 1000, 6, 2.7))
    assert "skewed to the left" in normality_of(10 * errors)[1]
