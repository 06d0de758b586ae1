"""A column that was made from others is read as if the formula had computed it."""

import numpy as np
import pytest
from checks.samples import simulate, study

import regreport
from regreport import RegreportError


def workers(n=200):
    data = simulate(lambda d: np.exp(1 + 0.3 * d.x - 0.02 * d.x**2 + 0.05 * d.z + 0.1 * d.e), n)
    data = data.assign(wage=data.y.round(2), exper=data.x.round(1), educ=data.z.round(), female=data.day % 2)
    data = data[["wage", "exper", "educ", "female"]].assign(sex=np.where(data.female, "f", "m"))
    return data.assign(lwage=np.log(data.wage), expersq=data.exper**2)


def recipes(data, formula):
    return {name: recipe.text for name, recipe in study(data, formula).recipes.items()}


def sentences(data, formula, about, **options):
    found = regreport.analyze(data, formula, **options).to_dict()["sentences"]
    return [sentence["text"] for sentence in found if sentence["about"] == about]


@pytest.mark.parametrize(
    ("name", "made", "others", "expected"),
    [
        ("v", lambda d: d.exper**3, "exper", "exper^3"),
        ("v", lambda d: (d.exper**2 / 100).round(2), "exper", "exper^2/100"),
        ("v", lambda d: (d.exper**2).map(lambda v: float(f"{v:.3g}")), "exper", "exper^2"),
        ("v", lambda d: (d.exper - 5) ** 2, "exper", "(exper - 5)^2"),
        ("v", lambda d: d.exper * d.educ, "exper + educ", "exper * educ"),
        ("v", lambda d: d.educ * d.female, "educ + sex", 'educ * (sex == "f")'),
        ("v", lambda d: np.log(d.exper).round(2), "educ", "log(exper)"),
        ("v", lambda d: np.log10(d.exper / 1000).astype("float32"), "educ", "log10(exper/1000)"),
        ("v", lambda d: np.log1p(d.exper), "educ", "log(exper + 1)"),
        ("educ2", lambda d: d.educ**2, "exper", "educ^2"),
        ("fem_educ", lambda d: d.educ * d.female, "educ", "educ * female"),
        ("sqrt_educ", lambda d: np.sqrt(d.educ), "educ", "sqrt(educ)"),
    ],
)
def test_the_recipe_is_found(name, made, others, expected):
    assert recipes(workers().assign(**{name: made}), f"wage ~ {others} + {name}") == {name: expected}


@pytest.mark.parametrize(
    ("made", "formula"),
    [
        (lambda d: d.exper**2 * (1 + 0.04 * np.sin(d.index)), "wage ~ exper + v"),  # Measured, not worked out.
        (lambda d: d.exper**2 + 4 * (d.index == 50), "wage ~ exper + v"),
        (lambda d: (2.54 * (d.exper + 500)).round(), "wage ~ exper + v"),
        (lambda d: d.exper**2, "wage ~ v"),  # An area is not to be told in terms of a side that nobody asked about.
        (lambda d: d.exper**2, "v ~ exper"),
        (lambda d: d.educ, "lwage ~ wage + v"),
    ],
)
def test_other_columns_are_left_as_they_are(made, formula):
    assert not recipes(workers().assign(v=made), formula)


def test_a_fractional_design_has_no_ready_made_products():
    data = simulate(lambda d: d.e, 16).assign(a=[-1, 1] * 8, b=[-1, -1, 1, 1] * 4, c=lambda d: d.a * d.b)
    assert not recipes(data, "y ~ a + b + c")


def test_a_big_file_is_searched_by_name_alone():
    data = workers(20_000).assign(v=lambda d: np.log(d.educ))
    assert recipes(data, "lwage ~ exper + expersq + v") == {"lwage": "log(wage)", "expersq": "exper^2"}


def test_it_reads_as_the_formula_would_and_keeps_its_names():
    data, case = workers(), ["exper=4, educ=6, wage=9"]
    ready, computed = "lwage ~ educ + exper + expersq", "log(wage) ~ educ + exper + I(exper^2)"
    assert sentences(data, ready, "slope") == sentences(data, computed, "slope")
    first, second = (regreport.analyze(data, formula, predict=case).to_dict() for formula in (ready, computed))
    assert first["checks"] == second["checks"] and first["checks"]["collinearity"]["status"] == "ok"
    assert first["predictions"] == [pytest.approx(second["predictions"][0])]
    assert first["coefficients"][-1]["term"] == "expersq"


def test_a_rounded_column_keeps_its_own_coefficients():
    data = workers().assign(expersq=lambda d: d.expersq.round())
    results = study(data, "wage ~ exper + expersq")
    x = np.column_stack([np.ones(len(data)), data.exper, data.expersq])
    assert results.recipes and results.coefficients.value == pytest.approx(np.linalg.lstsq(x, data.wage, rcond=None)[0])


def test_a_case_may_give_the_parent_or_the_column_but_no_contradiction():
    data = workers().assign(leduc=lambda d: np.log(d.educ))
    cases = ["exper=4, educ=1", "exper=4, expersq=16, leduc=0"]
    first, second = study(data, "wage ~ exper + expersq + leduc", predict=cases).predictions.mean.value
    assert first == pytest.approx(second)
    with pytest.raises(RegreportError, match=r"'expersq' is exper\^2, which for exper=4 is 16, not 17"):
        study(data, "wage ~ exper + expersq", predict=["exper=4, expersq=17"])
    with pytest.raises(RegreportError, match="without a value for 'exper'"):
        study(data, "wage ~ exper + expersq", predict=["expersq=16"])


@pytest.mark.parametrize("right", ["I(exper - 150*educ) + educ", "I(exper + educ) + I(exper - educ)"])
def test_a_sum_is_no_interaction(right):
    results = study(workers(), f"wage ~ {right}")
    assert not any(meaning.moderators for meaning in results.meanings) and not results.interactions
    slopes = [m.known[0].estimate.value / (m.known[0].end - m.known[0].start) for m in results.meanings]
    assert slopes == pytest.approx(results.coefficients.value[1:])
