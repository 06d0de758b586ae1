"""The numbers in the sentences, against refits by NumPy and statsmodels."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from reader import calculated, rounds_to, sentences, value

import regreport

NUMBER = r"−?\d[\d,]*(?:\.\d+)?"
SIZE = rf"(?P<size>{NUMBER})(?P<form>%| times| units?) (?P<way>higher|lower|as large)"
AT = r"(?:^|(?<=\. ))(?:(?:With|At|Within the) (?P<at>(?:(?!\. ).)*?), )?"
PREDICTS = rf"(?:predicted y is|typical \(median\) y is predicted to be|the prediction is|it is) {SIZE}"
LEADS = [
    re.compile(AT + pattern, re.IGNORECASE)
    for pattern in (
        rf"cases that are (?P<step>(?:(?!\. ).)+?) higher in (?P<x>\w+) are predicted to (?:be|have .*? y) {SIZE}",
        rf"compared with (?P<start>\w+) \(the reference level of (?P<x>\w)\), {PREDICTS} for (?P<end>\w+)",
        rf"{PREDICTS} for (?P<end>[a-z]+) (?:than|as) for (?P<start>[a-z]+)",
        rf"{PREDICTS} at (?P<x>\w) = (?P<end>{NUMBER}) (?:than|as) at (?P<start>{NUMBER})",
    )
]
FACTOR_OF = {"elm": "g", "fir": "g", "oak": "g", "dry": "h", "wet": "h"}
# Each term as regreport and as statsmodels spell it.
TERMS = {
    "a": "a",
    "b": "b",
    "g": "g",
    "log(c)": "np.log(c)",
    "log2(d)": "np.log2(d)",
    "scale(e)": "e",
    "a * g": "a * g",
    "a * b": "a * b",
    "g * h": "g * h",
    "log(c) * h": "np.log(c) * h",
    "poly(b, 2)": "b + I(b**2)",
    "e + I(e^2)": "e + I(e**2)",
    "h * poly(e, 2)": "h * (e + I(e**2))",
}


def random_data(rng, n=150):
    numeric = {"a": rng.normal(5, 2, n), "b": rng.uniform(0, 900, n), "e": rng.normal(0, 0.1, n)}
    data = pd.DataFrame({**numeric, "c": rng.lognormal(1, 1, n), "d": rng.lognormal(4, 1, n)})
    data = data.assign(g=rng.choice(["elm", "fir", "oak"], n), h=rng.choice(["dry", "wet"], n))
    signal = sum(rng.normal() * (data[x] - data[x].mean()) / data[x].std() for x in "abe") + rng.normal() * np.log(
        data.c
    )
    return data.assign(y=np.exp(3 + 0.3 * (signal + (data.g == "fir") * data.a / 5 + rng.normal(size=n))))


def two_cases(told, data):
    """The two cases that a sentence compares. What it does not name is taken from an arbitrary row."""
    start, x, at = data.iloc[7].to_dict(), told["x"], told["at"] or ""
    start |= {name: value(given) for name, given in re.findall(rf"(\w) = ({NUMBER})", at)}
    start |= {FACTOR_OF[word]: word for word in re.findall(r"\w+", at) if word in FACTOR_OF}
    if "end" in told:
        end, start[x] = (told[side] if x in "gh" else value(told[side]) for side in ("end", "start"))
    elif told["step"] == "1%":
        end = 1.01 * start[x]
    else:
        end = start[x] + (data[x].std() if "standard deviation" in told["step"] else value(told["step"].split()[0]))
    return pd.DataFrame([start, {**start, x: end}])


@pytest.mark.parametrize("seed", range(40))
def test_each_terms_number_is_a_difference_or_ratio_of_two_predictions(seed):
    rng = np.random.default_rng(seed)
    data, logged = random_data(rng), seed % 2
    terms = rng.choice(list(TERMS), rng.integers(1, 4), replace=False)
    left = "log(y)" if logged else "y"
    text = sentences(regreport.analyze(data, f"{left} ~ {' + '.join(terms)}"), "slope")
    refit = smf.ols(f"{'np.' * logged}{left} ~ {' + '.join(TERMS[term] for term in terms)}", data).fit()
    found = [match.groupdict() for lead in LEADS for match in lead.finditer(text)]
    found = [{"x": FACTOR_OF.get(told.get("end"))} | told for told in found]
    assert {told["x"] for told in found} == set(re.findall(r"\b[a-h]\b", " ".join(terms)))
    for told in found:
        before, after = refit.predict(two_cases(told, data))
        ratio, sign = np.exp(after - before) if logged else None, -1 if told["way"] == "lower" else 1
        expected = after - before if not logged else ratio if told["form"] == " times" else 100 * (ratio - 1)
        assert rounds_to(told["size"], sign * expected), (told, expected)


def test_the_simple_sentences(plants):
    words = {"cases": "plants", "unit": {"height": "cm", "light": "hours"}, "label": {"light": "daily light"}}
    analysis, refit = regreport.analyze(plants, "height ~ light", **words), smf.ols("height ~ light", plants).fit()
    (low, high), slope = refit.conf_int().loc["light"], refit.params["light"]
    assert sentences(analysis, "slope") == (
        f"Plants whose daily light is 1 hour higher are predicted to be {slope:.2f} cm higher in height, "
        f"on average (95% CI {low:.2f} to {high:.2f})."
    )
    intercept = sentences(analysis, "intercept")
    assert f"{refit.params['Intercept']:.1f} cm" in intercept
    assert f"from {plants.light.min():g} to {plants.light.max():g} hours" in intercept
    assert f"accounts for {refit.rsquared:.1%} of the variation in height" in sentences(analysis, "r_squared")
    assert f"about {refit.scale**0.5:.2f} cm" in sentences(analysis, "sigma")


def test_only_a_randomized_predictor_gets_causal_words(plants):
    text = sentences(regreport.analyze(plants, "height ~ light + water", randomized="water"), "slope")
    assert "Raising water" in text
    assert "aising light" not in text


@pytest.mark.parametrize(("scale", "step"), [(1, "1 unit"), (10_000, "10,000 units"), (0.01, "0.01 units")])
def test_the_step_suits_the_data(plants, scale, step):
    analysis = regreport.analyze(plants.assign(light=plants.light * scale), "height ~ light")
    slope = sentences(analysis, "slope")
    assert "Cases that are 1 unit higher in light" in slope
    assert (f"For a difference of {step}" in slope) == (scale != 1)
    assert f"each additional {step.removeprefix('1 ')} of light" in sentences(analysis, "summary")


def test_a_one_sided_test_against_the_wrong_side_finds_no_evidence(plants):
    analysis = regreport.analyze(plants, "height ~ light", alternative="less")
    assert analysis.to_dict()["test"]["p_value"] == pytest.approx(1)
    assert "little evidence that the population slope is below zero" in sentences(analysis, "test")


def test_a_residual_is_observed_minus_predicted(plants):
    residuals = smf.ols("height ~ light", plants).fit().resid
    for row, verb in ((residuals.argmax(), "under"), (residuals.argmin(), "over")):
        text = sentences(regreport.analyze(plants, "height ~ light", explain_rows=[row + 1]), "residual")
        assert f"= {residuals[row]:.1f} units, so the model {verb}-predicts".replace("= -", "= −") in text


def test_hidden_extrapolation_is_named(plants):
    close = plants.assign(water=plants.light + np.resize([0.3, -0.3], 60))
    analysis = regreport.analyze(close, "height ~ light + water", predict=["light=3, water=13", "light=8, water=8"])
    assert [case["extrapolation"] for case in analysis.to_dict()["predictions"]] == [True, False]
    assert "although each value is within its own range" in sentences(analysis, "prediction")


@pytest.mark.parametrize("seed", range(15))
def test_the_printed_equation_gives_the_printed_prediction(seed):
    rng = np.random.default_rng(seed)
    x = (rng.normal(size=30) + rng.choice([0, 2000])).round(2)
    data = pd.DataFrame({"x": x, "y": 10.0 ** rng.integers(-2, 4) * (x - x.mean() + rng.normal(size=30) + 9)})
    analysis = regreport.analyze(data, "y ~ x", predict=f"x={x[0]}")
    equation = str(analysis).partition("\n")[0].partition("=")[2]
    printed = re.search(rf"predicted value of y is ({NUMBER})", sentences(analysis, "prediction"))[1]
    assert rounds_to(printed, calculated(equation.replace("x", f"({x[0]})")))


def test_a_labels_own_spaces_are_kept(plants):
    analysis = regreport.analyze(plants, "height ~ light", label={"light": "Lumière : jour"})
    assert "whose Lumière : jour is" in sentences(analysis, "slope")


def test_which_model_accounts_for_more(plants):
    gappy = plants.assign(water=plants.water.where(plants.index > 4))
    text = sentences(regreport.analyze(gappy, ["height ~ water", "height ~ light"]), "comparison")
    share = smf.ols("height ~ light", gappy.dropna()).fit().rsquared
    assert "the same 55 rows" in text
    assert f"Model 2 (height ~ light) accounts for more of the variation in height: {share:.1%}" in text
    assert "accounts for more" not in sentences(
        regreport.analyze(plants, ["height ~ light", "log(height) ~ light"]), "comparison"
    )
