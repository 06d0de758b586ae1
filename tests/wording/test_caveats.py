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
    assert flagged or f"with light = {apart.groupby('soil').light.min().max():g}," in text


def test_a_difference_that_the_formula_forces_to_zero_is_no_estimate(plants):
    analysis = regreport.analyze(plants.assign(fed=np.arange(60) % 2), "height ~ light:fed")
    assert "With fed = 0, the formula allows no difference for light" in sentences(analysis, "slope")
    assert "CI 0 to 0" not in sentences(analysis, "slope")
    assert analysis.to_dict()["remedy"]["arguments"] == ["--formula", "height ~ light + fed + light:fed"]


def test_a_summary_with_an_interaction_gives_its_test(plants):
    assert "depends on soil (F" in sentences(regreport.analyze(plants, "height ~ light * soil"), "summary")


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
    assert "among the 3 groups" in summary
