"""The fit where the answer is known exactly, or can be had by brute force."""

import numpy as np
import pytest

from regreport.columns import Column
from regreport.errors import RegreportError
from regreport.formula import parse_formula
from regreport.models import anova
from regreport.models.descriptives import aliases, standardized_coefficients
from regreport.models.linear import fit_model
from regreport.models.prediction import predict
from regreport.models.sample import Sample, complete_rows

RNG = np.random.default_rng(3)
X, Z = RNG.integers(0, 50, (2, 40)).astype(float)
Y = 3 + 0.2 * X - 0.1 * Z + RNG.normal(size=40)
W = RNG.integers(1, 4, 40)


def columns_of(**values):
    return {name: Column(name, "number", np.asarray(column, dtype=float)) for name, column in values.items()}


def fit(source, se="classical", weights=None, cluster=None, **values):
    columns = columns_of(**({"y": Y, "x": X, "z": Z} | values if len(values.get("y", Y)) == len(Y) else values))
    formula = parse_formula(source, list(columns))
    sample = Sample(np.arange(len(columns["y"].values)), columns)
    return fit_model(formula, complete_rows(sample, formula, weights, cluster)[0], se)


@pytest.mark.parametrize("coefficients", [[1] * 6, [1, 0.1, 0.01, 0.001, 0.0001, 0.00001]])
def test_an_exact_polynomial_is_recovered(coefficients):
    """The designs of NIST's Wampler1 and Wampler2."""
    x = np.arange(21.0)
    model = fit("y ~ poly(x, 5, raw = TRUE)", x=x, y=np.polynomial.polynomial.polyval(x, coefficients))
    assert model.coefficients.value == pytest.approx(coefficients, rel=1e-8)
    assert model.fit.exact


def test_a_large_error_that_is_orthogonal_to_the_polynomial_changes_nothing():
    x, sixth_difference = np.arange(21.0), np.pad([1, -6, 15, -20, 15, -6, 1], 7)
    y = np.polynomial.polynomial.polyval(x, [1] * 6) + 1000 * sixth_difference
    model = fit("y ~ poly(x, 5, raw = TRUE)", x=x, y=y)
    assert model.coefficients.value == pytest.approx([1] * 6, rel=1e-7)
    assert model.fit.sse == pytest.approx(924e6, rel=1e-11)


def test_a_tenth_degree_polynomial_keeps_every_term():
    x = np.linspace(-9, -3, 40)
    raw, orthogonal = fit("y ~ poly(x, 10, raw = TRUE)", x=x), fit("y ~ poly(x, 10)", x=x)
    assert raw.fit.rank == 11
    assert raw.fit.sse == pytest.approx(orthogonal.fit.sse, rel=1e-6)


@pytest.mark.parametrize("se", ["classical", "hc3"])
@pytest.mark.parametrize("moved", [{"x": X * 1e-8}, {"x": X * 1e25}, {"x": X + 1.7e9}, {"y": Y * 1e-20}])
def test_t_depends_on_neither_units_nor_offsets(moved, se):
    expected = fit("y ~ x + z", se).coefficients.statistic[1:]
    assert fit("y ~ x + z", se, **moved).coefficients.statistic[1:] == pytest.approx(expected, rel=1e-9)


def test_an_aliased_column_is_named_and_its_neighbours_keep_their_estimates():
    model = fit("y ~ x + I(x / 3 + 0.1) + z")
    expected = np.linalg.lstsq(np.column_stack([np.ones(40), X, Z]), Y)[0]
    np.testing.assert_allclose(model.coefficients.value, np.insert(expected, 2, np.nan))
    assert aliases(model) == {2: [1]}


def test_a_perfect_fit_has_no_tests():
    model = fit("y ~ x + z", y=0.1 + X / 3)
    assert model.coefficients.value == pytest.approx([0.1, 1 / 3, 0], abs=0, rel=1e-12)
    good = anova.goodness(model)
    assert (good.r_squared, good.sigma) == (1, 0)
    assert np.isnan([*model.coefficients.p_value, good.test.p_value, good.aic]).all()


def test_with_no_residual_degrees_of_freedom_only_the_estimates_exist():
    model = fit("y ~ x", x=[1, 3], y=[2, 8])
    assert model.coefficients.value == pytest.approx([-1, 3])
    assert np.isnan([*model.coefficients.std_error, model.fit.sigma, anova.goodness(model).adj_r_squared]).all()


def test_more_coefficients_than_rows_are_refused():
    with pytest.raises(RegreportError, match="3 coefficients and only 2"):
        fit("y ~ x + z", x=[1, 3], z=[5, 2], y=[2, 8])


def test_a_row_with_leverage_one_has_no_hc3_error_and_spoils_no_other():
    model = fit("y ~ x + alone", "hc3", alone=np.arange(40) == 0)
    without = fit("y ~ x", "hc3", x=X[1:], y=Y[1:])
    assert model.fit.leverage[0] == 1
    np.testing.assert_allclose(model.coefficients.std_error, [*without.coefficients.std_error, np.nan])


def test_leverage_and_hc3_agree_with_refits():
    model, matrix = fit("y ~ x + z", "hc3"), np.column_stack([np.ones(40), X, Z])
    refits = np.array([np.linalg.lstsq(np.delete(matrix, i, 0), np.delete(Y, i))[0] for i in range(40)])
    assert model.fit.residuals / (1 - model.fit.leverage) == pytest.approx(Y - (matrix * refits).sum(axis=1))
    jackknife = np.sqrt(((refits - model.coefficients.value) ** 2).sum(axis=0))
    assert model.coefficients.std_error == pytest.approx(jackknife)
    assert model.without(np.array([7])).coefficients.value == pytest.approx(refits[7])


def test_whole_weights_give_the_estimates_of_repeated_rows():
    repeated = fit("y ~ x + z", **{name: np.repeat(v, W) for name, v in {"y": Y, "x": X, "z": Z}.items()})
    assert fit("y ~ x + z", weights="w", w=W).coefficients.value == pytest.approx(repeated.coefficients.value)


def test_clusters_of_one_row_are_hc1():
    clustered = fit("y ~ x + z", cluster="c", c=np.arange(40))
    assert clustered.coefficients.std_error == pytest.approx(fit("y ~ x + z", "hc1").coefficients.std_error)


def test_two_clusters_cannot_test_two_slopes_at_once():
    assert np.isnan(anova.goodness(fit("y ~ x + z", cluster="c", c=np.arange(40) % 2)).test.f)


def test_standardized_coefficients_are_those_of_scaled_variables():
    expected = fit("scale(y) ~ scale(x) + scale(z)").coefficients.value[1:]
    assert standardized_coefficients(fit("y ~ x + z"))[1:] == pytest.approx(expected)


def test_a_tall_fit_in_blocks_is_the_same_fit():
    x, z, noise = RNG.normal(size=(3, 70_000))
    expected = np.linalg.lstsq(np.column_stack([np.ones(len(x)), x, z]), x + noise)[0]
    assert fit("y ~ x + z", x=x, z=z, y=x + noise).coefficients.value == pytest.approx(expected, rel=1e-9)


def test_extrapolation_is_found_inside_every_range():
    model = fit("y ~ x + z", z=X + Z / 25)
    found = predict(model, columns_of(x=[25, 10, 99], z=[26, 40, 100]), 3)
    assert found.extrapolation.tolist() == [False, True, True]
    assert found.outside["x"].tolist() == found.outside["z"].tolist() == [False, False, True]


def test_an_unseen_level_is_refused():
    with pytest.raises(RegreportError, match="The levels are 1, 2 and 3"):
        predict(fit("y ~ factor(w)", w=W), columns_of(w=[4]), 1)
