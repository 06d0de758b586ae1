"""What captions say, and that no two parts of a report disagree. Expected values are refits."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from reader import rounds_to, sentences
from statsmodels.stats.stattools import durbin_watson

import regreport

NUMBER = r"−?\d[\d,]*(?:\.\d+)?"


def page(data, formula, template="report", **options):
    text = regreport.analyze(data, formula, **options).render("md", template=template).decode()
    return text.replace("\u00a0", " ").replace("\\", "")


def captions(text):
    return " ".join(re.findall(r"\*\*Figure \d+\.\*\* (.*)", text))


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def test_the_captions_of_a_line_give_its_ends_and_the_row_with_most_pull(plants):
    said, refit = captions(page(plants, "height ~ light")), smf.ols("height ~ light", plants).fit()
    start, end = re.search(rf"line rises from ({NUMBER}) to ({NUMBER})", said).groups()
    assert rounds_to(start, refit.fittedvalues.min()) and rounds_to(end, refit.fittedvalues.max())
    assert f"largest for row {refit.get_influence().cooks_distance[0].argmax() + 1}." in said


def test_a_worksheet_keeps_all_that_to_itself(plants):
    assert not re.search(r"rises|largest|bend|clear", captions(page(plants, "height ~ light", "worksheet")))


def test_a_caption_gives_the_strongest_partial_correlation(plants):
    left = [smf.ols(f"{name} ~ water", plants).fit().resid for name in ("height", "light")]
    said = re.search(rf"strongest for light, at ({NUMBER})", page(plants, "height ~ light + water"))
    assert rounds_to(said[1], np.corrcoef(*left)[0, 1])


@pytest.mark.parametrize(("gap", "said"), [(30, "the highest is for oak"), (-5, "is highest depends on x")])
def test_a_line_is_called_highest_only_if_it_stays_so(rng, gap, said):
    data = pd.DataFrame({"x": rng.uniform(0, 10, 80), "g": ["elm", "oak"] * 40})
    data["y"] = (data.g == "oak") * (gap + data.x) + rng.normal(size=80)
    assert said in captions(page(data, "y ~ x * g"))


def test_a_power_has_no_added_variable_plot(plants):
    assert re.findall(
        r"Added-variable plot of height against (\S+),", page(plants, "height ~ water + light + I(light^2)")
    ) == ["water"]


def test_a_balanced_interaction_says_nothing_of_inflation_and_plots_no_line(plants):
    text = page(plants.assign(shade=np.repeat(["dim", "full"], 30)), "height ~ soil * shade")
    assert "VIF" not in text and "observed minus predicted)" not in captions(text)


def test_the_table_of_tests_says_which_order_it_used(plants):
    said = re.search(rf"in the file's order \(2 means none\) \| ({NUMBER})", page(plants, "height ~ light"))
    assert rounds_to(said[1], durbin_watson(smf.ols("height ~ light", plants).fit().resid))


def test_an_outlier_is_named_as_one_and_its_date_is_not_headed_as_days(rng):
    data = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=201), "y": rng.normal(size=201)})
    data.loc[100, "y"] = 6
    text = page(data, "y ~ day")
    assert "The values in the outlying row," in text and "| Row | y | day |" in text


def test_huge_sums_of_squares_share_one_notation(plants):
    data = plants.assign(height=plants.height * 80_000)
    cells = re.findall(r"\| (?:light|Residuals|Total) \| \d+ \| ([\d,]+) × 10⁷ \|", page(data, "height ~ light"))
    refit = smf.ols("height ~ light", data).fit()
    assert cells == [f"{size / 1e7:,.0f}" for size in (refit.ess, refit.ssr, refit.centered_tss)]


def test_an_intercept_just_outside_a_group_is_a_slight_extrapolation(rng):
    data = pd.DataFrame({"x": np.linspace(0.1, 90, 60) ** 2 / 90, "g": ["elm", "oak"] * 30})
    data["y"] = 50 - data.x / 3 + rng.normal(size=60)
    assert "slight extrapolation" in sentences(regreport.analyze(data, "y ~ x * g"), "intercept")


def test_a_ratio_is_not_taken_for_a_column_of_subjects(rng):
    ratio = np.repeat(rng.permutation(np.arange(20, 80, 3)), 4)
    data = pd.DataFrame({"x": rng.normal(size=80), "ratio_child": ratio}).sample(frac=1, random_state=1)
    data["y"] = data.x + data.ratio_child / 10 + rng.normal(size=80)
    assert "not independent" not in sentences(regreport.analyze(data, "y ~ x"), "summary")


def test_each_of_two_findings_names_what_is_held_fixed(plants):
    summary = sentences(regreport.analyze(plants, "height ~ light + soil"), "summary")
    assert re.match(r"With soil held fixed, [^:]*? of light .*\. With light held fixed, it is", summary)


def test_a_label_that_counts_things_gives_the_unit(plants):
    words = {"cases": "plants", "label": {"light": "number of lamps", "height": "stem length"}}
    analysis = regreport.analyze(plants, "height ~ light", **words)
    assert sentences(analysis, "slope").startswith("Plants with 1 more lamp have a predicted stem length that is")
    assert re.match("Plants with more lamps .* for each additional lamp ", sentences(analysis, "summary"))


def test_large_weights_give_no_typical_miss_in_the_wrong_units(rng):
    data = pd.DataFrame({"x": np.linspace(0, 10, 61), "w": 1e4, "y": rng.normal(size=61)})
    data.loc[30, ["w", "y"]] = 4e5, 1.5  # The row is at the centre of x, and has leverage only by its weight.
    data["y"] += data.x
    analysis, refit = regreport.analyze(data, "y ~ x", weights="w"), smf.wls("y ~ x", data, weights=data.w).fit()
    summary = sentences(analysis, "summary")
    assert "31" in summary and "typical miss" not in summary
    size = re.search(rf"that is about ({NUMBER})", sentences(analysis, "sigma"))[1]
    assert rounds_to(size, np.sqrt(refit.scale / data.w.mean()))


def test_a_caption_gives_a_direction_only_where_it_is_clear(plants):
    assert smf.ols("height ~ light + water", plants).fit().pvalues["water"] > 0.05
    assert "The prediction clearly rises with light." in captions(page(plants, "height ~ light + water"))


def test_type_two_tests_that_repeat_the_t_tests_are_left_out(plants):
    assert "Type II" not in page(plants, "height ~ light + water")
    assert "Type II" in page(plants, "height ~ light + soil")


@pytest.mark.parametrize("unit", [{}, {"light": "hours", "water": "hours"}])
def test_two_predictors_in_one_unit_are_told_apart(plants, unit):
    label = {"light": "hours of sun", "water": "hours of rain"}
    summary = sentences(regreport.analyze(plants, "height ~ light + water + soil", label=label, unit=unit), "summary")
    assert "per hour of sun" in summary


def test_a_heavy_row_at_the_centre_is_not_said_to_have_unusual_predictor_values(rng):
    data = pd.DataFrame({"x": np.linspace(0, 10, 61), "w": 1.0, "y": rng.normal(size=61)})
    data.loc[[29, 31], "w"], data.loc[[29, 31], "y"] = 60, [0.45, -0.25]
    data["y"] += data.x
    summary = sentences(regreport.analyze(data, "y ~ x", weights="w"), "summary")
    assert "30" in summary and "unusual predictor" not in summary
