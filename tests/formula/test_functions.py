"""Every function's record is enough for the fit, the listings and the way back to the original units."""

import numpy as np
import pytest
from oracle.listings import listing_error, python_intervals, study_of

import regreport
from regreport.formula.functions import FUNCTIONS, Function

TERMS = {
    "poly": "poly(light, 2)",
    "factor": "factor(soil)",
    "as.factor": "as.factor(soil)",
    "relevel": "relevel(soil, 'sand')",
    "offset": "water + offset(light)",
    "ifelse": "ifelse(light > 6, water, 0)",
    "is.na": "I(light + is.na(water))",
    "c": "I(soil %in% c('clay', 'sand'))",
}


def formula_with(name):
    function = FUNCTIONS[name]
    call = f"{name}(light, water)" if "y" in function.parameters else f"{name}(light)"
    return "height ~ " + TERMS.get(name, f"I(water - {call})" if function.method == "summary" else call)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_python_listing_repeats_the_fit(folder, name):
    study = study_of("plants.csv", formula_with(name))
    assert listing_error(study, python_intervals(study, folder)) < 1e-7


@pytest.mark.parametrize(
    "name", [name for name, function in FUNCTIONS.items() if function.compute and function.inverse]
)
def test_an_inverse_undoes_its_function(name):
    x, function = np.array([0.1, 0.5, 0.9]), FUNCTIONS[name]
    assert function.inverse(function.compute(x)) == pytest.approx(x)


def test_one_record_adds_a_function(folder, plants, monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "ceiling", Function(np.ceil, "np.ceil({x})"))
    study = study_of("plants.csv", "height ~ ceiling(light)")
    assert study.coefficients.value == pytest.approx(np.polyfit(np.ceil(plants.light), plants.height, 1)[::-1])
    assert listing_error(study, python_intervals(study, folder)) < 1e-7


def test_an_empty_record_is_not_fitted(plants, monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "ceiling", Function())
    with pytest.raises(NotImplementedError, match="ceiling"):
        regreport.analyze(plants, "height ~ ceiling(light)")


def test_a_value_outside_the_domain_is_named_whatever_the_order_of_arguments(plants):
    with pytest.raises(regreport.RegreportError, match="light is zero or less in row 1"):
        regreport.analyze(plants.assign(light=[0, *plants.light[1:]]), "height ~ log(base = 2, x = light)")
