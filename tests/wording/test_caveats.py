"""Sentences that would mislead without a qualification."""

import numpy as np
import pandas as pd
import pytest
from reader import sentences, text_of
from scipy import stats

import regreport


def test_a_curve_is_not_called_a_linear_association(folder):
    x = np.arange(1.0, 21)
    analysis = regreport.analyze(pd.DataFrame({"x": x, "y": (x - 6) ** 2 + np.sin(7 * x)}), "y ~ x")
    assert "linear association" not in sentences(analysis, "summary")
    assert "describes this curved relationship poorly" in sentences(analysis, "correlation")
    analysis.save("ws.md", template="worksheet", questions="describe")
    assert "curved, not linear, and positive overall" in text_of("ws-key.md")


def test_r_is_also_given_without_a_wild_row(plants):
    wild = plants.copy()
    wild.loc[0, ["light", "height"]] = 40, 5
    r = plants[1:].light.corr(plants[1:].height)
    assert f"Without it, r is {r:.3f}" in sentences(regreport.analyze(wild, "height ~ light"), "correlation")


@pytest.mark.parametrize(("gap", "flagged"), [(9, False), (30, True)])
def test_groups_are_compared_where_they_overlap_or_else_flagged(plants, gap, flagged):
    apart = plants.assign(light=plants.light + gap * (plants.soil == "sand"))
    text = sentences(regreport.analyze(apart, "height ~ light * soil"), "slope")
    assert ("is an extrapolation" in text) == flagged
    assert flagged or f"At light = {apart.groupby('soil').light.min().max():g}," in text


def test_a_difference_that_the_formula_forces_to_zero_is_no_estimate(plants):
    analysis = regreport.analyze(plants.assign(fed=np.arange(60) % 2), "height ~ light:fed")
    assert "With fed = 0, the formula allows no difference for light" in sentences(analysis, "slope")
    assert "CI 0 to 0" not in sentences(analysis, "slope")
    assert analysis.to_dict()["remedy"]["arguments"] == ["--formula", "height ~ light + fed + light:fed"]


def test_a_summary_with_an_interaction_gives_its_test(plants):
    assert "interaction of light and soil is not significant (p = 0.518)" in sentences(
        regreport.analyze(plants, "height ~ light * soil"), "summary"
    )


def test_an_intercept_that_all_groups_share_names_none(plants):
    assert "soil" not in sentences(regreport.analyze(plants, "height ~ light + light:soil"), "intercept")


def test_without_an_intercept_there_is_no_reference_level(plants):
    assert "reference" not in sentences(regreport.analyze(plants, "height ~ 0 + soil"), "slope")


def test_a_negative_prediction_of_a_positive_response_is_pointed_out(plants):
    analysis = regreport.analyze(plants, "height ~ light", predict="light=-30")
    assert "this prediction is impossible" in sentences(analysis, "prediction")


def test_the_apa_paragraph_follows_a_one_sided_test(folder, plants):
    two = plants[plants.soil != "loam"]
    regreport.analyze(two, "height ~ soil", alternative="greater").save("out.md")
    test = stats.ttest_ind(*(two.height[two.soil == soil] for soil in ("sand", "clay")), alternative="greater")
    assert f"t(38) = {test.statistic:.2f}, p = {test.pvalue:.3f} (one".replace("p = 0", "p\u00a0=\u00a0") in text_of(
        "out.md"
    )


def test_with_an_offset_the_raw_response_is_not_plotted_as_the_model(folder, plants):
    regreport.analyze(plants, "height ~ soil + offset(light)").save("out.md")
    assert "Figure 1. The difference in predicted height" in text_of("out.md")


def test_a_worksheet_names_the_base_of_its_logarithm(folder, plants):
    regreport.analyze(plants, "log(height) ~ light").save("ws.md", template="worksheet")
    assert "natural logarithm" in text_of("ws.md")


def test_a_column_called_group(plants):
    summary = sentences(regreport.analyze(plants.rename(columns={"soil": "group"}), "height ~ group"), "summary")
    assert "means of the 3 groups" in summary


@pytest.mark.parametrize("left", ["log(y)", "log(y, 0.5)"])
def test_the_shape_of_a_logged_response_is_told_in_percentages(left):
    x = np.linspace(0, 10, 40)
    data = pd.DataFrame({"x": x, "y": np.exp(0.5 * x - 0.012 * x**2 + 0.02 * np.sin(9 * x))})
    text = sentences(regreport.analyze(data, f"{left} ~ x + I(x^2)"), "slope")
    assert "y rises with x over the whole range of the data, by a smaller and smaller percentage" in text


def test_a_case_that_cannot_be_estimated_gets_no_number(plants):
    analysis = regreport.analyze(
        plants.assign(twice=2 * plants.light), "height ~ light + twice", predict="light=5, twice=20"
    )
    assert sentences(analysis, "prediction").startswith("There is no prediction")
    assert analysis.to_dict()["predictions"][0]["estimable"] is False


def test_a_change_of_units_is_not_a_transformation(plants):
    analysis = regreport.analyze(plants, "scale(height) ~ light", predict="light=5")
    assert "cannot be compared" not in sentences(analysis, "r_squared")
    assert "median" not in sentences(analysis, "prediction")
    assert f"{plants.light.corr(plants.height) / plants.light.std():.3f} standard deviations" in sentences(
        analysis, "slope"
    )


def test_a_negative_intercept_of_a_positive_response_is_pointed_out(plants):
    data = plants.assign(light=plants.light - 1.5, height=(plants.height - 27).clip(0))
    assert "impossible as a prediction" in sentences(regreport.analyze(data, "height ~ light"), "intercept")


@pytest.mark.parametrize(("left", "ending"), [("sqrt(y)", "interval is 0"), ("I(1/y)", "or more.")])
def test_an_interval_that_passes_the_edge_of_the_scale_stops_there(left, ending):
    on_scale = np.linspace(0.5, 9, 30) + np.resize([0.4, -0.4, 0.9], 30)
    data = pd.DataFrame({"x": np.arange(30), "y": on_scale**2 if "sqrt" in left else 1 / on_scale})
    assert ending in sentences(regreport.analyze(data, f"{left} ~ x", predict="x=0"), "prediction")


def test_a_threshold_gets_a_sentence_for_its_jump(plants):
    analysis = regreport.analyze(
        plants.assign(height=plants.height + 20 * (plants.light > 8)), "height ~ light + I(light > 8)"
    )
    jump = analysis.tidy().estimate.iloc[-1]
    assert f"{jump:.1f} units higher just above light = 8 than just below it" in sentences(analysis, "slope")


def test_a_jump_among_many_differences_is_from_just_below_to_just_above(folder, plants):
    data = plants.assign(bed=np.tile(list("abcde"), 12))
    regreport.analyze(data, "height ~ (light + I(light > 8)) * bed").save("report.md")
    assert "light: just above 8 against just below" in text_of("report.md")
    assert "8 against 8" not in text_of("report.md")


def test_a_worksheet_says_that_the_fit_is_weighted(folder, plants):
    regreport.analyze(plants, "height ~ light", weights="water").save("ws.md", template="worksheet")
    assert "in proportion to water" in text_of("ws.md")


def test_a_right_to_left_label_does_not_reverse_the_equation(plants):
    assert "predicted طول\u200e = " in str(regreport.analyze(plants, "height ~ light", label="height=طول"))


def test_a_row_with_leverage_one_shows_no_rounding_noise(folder, plants):
    regreport.analyze(plants.assign(light=np.where(plants.index == 7, 19.3, 8.1)), "height ~ light").save("out.md")
    assert "× 10" not in text_of("out.md")
