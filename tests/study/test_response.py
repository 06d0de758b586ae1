"""What kind of values a response takes, the bounds that it keeps to, and two groups with unequal spread."""

import numpy as np
import pandas as pd
import pytest
from checks.samples import simulate

import regreport


def report(data, formula="y ~ x", **options):
    found = regreport.analyze(data, formula, **options).to_dict()
    for sentence in found["sentences"]:
        found[f"{sentence['about']} text"] = f"{found.get(sentence['about'] + ' text', '')} {sentence['text']}"
    return found


def poisson(mean):
    return np.random.default_rng(1).poisson(mean)


@pytest.mark.parametrize(
    ("name", "y", "patterns", "in_summary"),
    [
        ("y", lambda d: d.x + d.e, [], None),
        ("y", lambda d: (50 + 3 * d.x + 8 * d.e).round(), [], None),
        ("y", lambda d: (3 + 0.1 * (d.x - 5) + d.e).round().clip(1, 5), [], None),
        ("age", lambda d: poisson(np.exp(0.3 * d.x - 1)), [], None),
        ("y", lambda d: poisson(np.exp(0.3 * d.x - 1)), ["count"], "looks like a count"),
        ("visits", lambda d: poisson(200 + d.x), ["count"], None),
        ("y", lambda d: np.maximum(d.x - 4 + 2 * d.e, 0), ["floor"], "at a floor of 0"),
        ("y", lambda d: np.minimum(70 + 4 * d.x + 8 * d.e, 100), ["ceiling"], "at a ceiling of 100"),
        ("y", lambda d: 1 * (d.x + 3 * d.e > 5), ["binary"], "logistic regression"),
    ],
)
def test_the_kind_of_response_is_noticed(name, y, patterns, in_summary):
    found = report(simulate(y, 300).rename(columns={"y": name}), f"{name} ~ x")
    assert found["response_patterns"] == patterns
    assert (in_summary in found["summary text"]) if in_summary else "hint text" not in found


def test_rounded_measurements_seldom_seem_to_pile_up():
    samples = (simulate(lambda d: (20 + d.x / 3 + d.e).round(), 30, seed)[["x", "y"]] for seed in range(60))
    assert sum(bool(report(data)["response_patterns"]) for data in samples) <= 1


@pytest.mark.parametrize(("name", "bound"), [("pass_rate", "above 100"), ("weight", None)])
def test_a_prediction_past_the_top_of_a_scale_is_called_impossible(name, bound):
    data = simulate(lambda d: 55 + 4 * d.x + d.e).rename(columns={"y": name})
    text = report(data, f"{name} ~ x", predict=["x=13"])["prediction text"]
    assert (bound in text and "impossible" in text) if bound else "impossible" not in text


def test_an_intercept_past_a_ceiling_is_called_impossible():
    assert (
        "is above 40; if none can be"
        in report(simulate(lambda d: np.minimum(50 - 3 * d.x + d.e, 40)))["intercept text"]
    )


@pytest.mark.parametrize(
    ("name", "shares", "asked"),
    [("children", [0.3, 0.3, 0.4], False), ("v", [0.4, 0.3, 0.2, 0.07, 0.03], False), ("v", [0.3, 0.3, 0.4], True)],
)
def test_a_count_is_not_queried_as_a_code(name, shares, asked):
    values = np.repeat(np.arange(len(shares)), np.rint(100 * np.array(shares)).astype(int))
    data = simulate(lambda d: d.e, 100).assign(**{name: values})
    assert ("factor(" in report(data, f"y ~ {name}").get("hint text", "")) == asked


@pytest.mark.parametrize("labels", [("a", "b"), (0, 1)])
def test_welchs_test_reaches_the_summary_where_it_changes_the_conclusion(labels):
    steady = [10.1, 9.8, 10.3, 10, 9.7, 10.2, 9.9, 10.4, 9.6, 10, 10.1, 9.9, 10.2, 9.8, 10.3, 9.7]
    data = pd.DataFrame({"y": [*steady, 8.5, 13.9, 11.2, 15, 9.4], "x": np.repeat(labels, [16, 5])})
    found = report(data)
    # R: t.test(b, a). With var.equal = TRUE, p = 0.027.
    expected = {"statistic": 1.2742365, "df": 4.0186639, "p_value": 0.27127964, "conf_low": -1.8798778}
    assert {key: found["welch_t"][key] for key in expected} == pytest.approx(expected)
    assert "Welch's test" in found["summary text"] and "0.271" in found["summary text"]
    assert "−1.88 to 5.08" in found["welch text"]
    assert report(data, alternative="greater")["welch_t"]["p_value"] == pytest.approx(0.1356398)
    apart = report(data.assign(y=data.y + 20 * (data.x == labels[1])))
    assert "Welch" not in apart["summary text"] and "same conclusion" in apart["welch text"]
