"""Data on which several checks fire, or a column only looks telling. The truth is known from how each was made."""

import numpy as np
import pandas as pd
import pytest
from checks.samples import study
from checks.test_other_columns import line, named, said, simpson

import regreport


def summary(data, formula="y ~ x", **options):
    return said(regreport.analyze(data, formula, **options).to_dict(), "summary")


def independence(data, formula="y ~ x"):
    return study(data, formula).diagnosis.checks["independence"].status


def with_groups(sizes, name, labels, sd=1.5):
    data, rng = line(sum(sizes))
    codes = np.repeat(np.arange(len(sizes)), sizes)
    data = data.assign(y=data.y + rng.normal(0, sd, len(sizes))[codes], **{name: np.array(labels)[codes]})
    return data.sample(frac=1, random_state=0)


WORDS = [f"{first}{second}ton" for first in ("Al", "Bur", "Car", "Dun", "El", "Fen") for second in "aeiouy"]


def test_makers_of_very_uneven_size_earn_only_a_remark():
    assert independence(with_groups([2] * 30 + [12] * 6, "maker", WORDS)) == "caution"
    assert independence(with_groups([3, 4] * 18, "maker", WORDS)) == "problem"


def test_modest_unnamed_groups_rank_after_a_fan():
    rng = np.random.default_rng(3)
    x, codes = rng.uniform(1, 10, 400), np.arange(400) % 10
    y = x + np.linspace(-1, 1, 10)[codes] * 2.7 + rng.normal(size=400) * x / 2
    found = study(pd.DataFrame({"x": x, "y": y, "to": np.array(list("qwertyuiop"))[codes]}), "y ~ x").diagnosis
    assert "independence" in found.problems and found.main_concern == "constant_variance"


def test_a_few_couples_among_single_people_earn_only_a_remark():
    assert independence(with_groups([1] * 150 + [2] * 22, "id", range(172), sd=3)) == "caution"


def test_numbers_down_sorted_lists_are_no_units():
    rng = np.random.default_rng(0)
    size = np.sort(rng.normal(size=(4, 20))).ravel()
    data = pd.DataFrame({"ID": [*range(1, 21)] * 4, "diet": np.repeat(list("abcd"), 20), "size": size})
    data["y"] = 2 * size + rng.normal(size=80)
    assert named(data, "y ~ diet") == []
    # The same subjects, listed by a trait, are units.
    data["size"] = np.tile(size[:20], 4)
    assert ("ID", "repeats") in named(data.assign(y=2 * data["size"] + rng.normal(size=80)), "y ~ diet")


def test_a_row_number_says_no_more_than_the_order_of_the_file():
    data, rng = line()
    data = data.assign(y=data.y + np.convolve(rng.normal(size=127), np.ones(8), "valid"), Order=np.arange(1, 121))
    assert independence(data) == "caution"
    assert independence(data.sample(frac=1, random_state=0)) == "problem"
    assert independence(data.rename(columns={"Order": "week"})) == "problem"


def test_a_consequence_of_the_response_changes_no_conclusion():
    rng = np.random.default_rng(0)
    x = rng.normal(size=150)
    y = 0.5 * x + rng.normal(size=150)
    data = pd.DataFrame({"x": x, "y": y, "paid": 40 - y + rng.normal(0, 0.5, 150)})
    assert named(data) == []
    assert named(data.rename(columns={"paid": "age"})) == [("age", "changes_conclusion")]


@pytest.mark.parametrize("name", ["vote", "RootDryMass"])
def test_a_column_named_like_an_outcome_is_passed_over(name):
    data = simpson().rename(columns={"y": "ShootDryMass"})
    assert named(data, "ShootDryMass ~ x") == [("kind", "changes_conclusion")]
    assert named(data.rename(columns={"kind": name}), "ShootDryMass ~ x") == []


def test_groups_that_account_for_a_curve_come_before_it():
    text = summary(simpson())
    assert "curved" not in text and text.index("Within each kind") < text.index("pattern in the residuals")


@pytest.mark.parametrize(
    ("x", "curve"),
    [(np.tile(12.5 / 2.0 ** np.arange(8), 22), lambda x: x / (x + 4)), (np.arange(19.0), lambda x: np.exp(x / 2.5))],
)
def test_a_plain_curve_is_blamed_on_no_rows_and_no_order(x, curve):
    y = curve(x) + np.random.default_rng(0).normal(0, 0.01, len(x))
    found = study(data := pd.DataFrame({"x": x, "y": y}), "y ~ x")
    assert found.diagnosis.main_concern == "linearity" and not found.diagnosis.checks["independence"].flagged
    assert not len(found.unusual.stray) and "row" not in summary(data)


def test_group_spreads_outrank_the_shape_that_they_cause():
    # R's datasets::OrchardSprays (Finney, 1947), whose SDs run from 3 to 29.
    sprays = [
        [2, 2, 5, 4, 5, 12, 4, 3],
        [8, 6, 4, 10, 7, 4, 8, 14],
        [15, 84, 16, 9, 17, 29, 13, 19],
        [57, 36, 22, 51, 28, 27, 20, 39],
        [95, 51, 39, 114, 43, 47, 61, 55],
        [90, 69, 87, 20, 71, 44, 57, 114],
        [92, 71, 72, 24, 60, 77, 72, 80],
        [69, 127, 72, 130, 81, 76, 81, 86],
    ]
    data = pd.DataFrame({"y": np.ravel(sprays), "spray": np.repeat(list("ABCDEFGH"), 8)})
    found = study(data, "y ~ spray").diagnosis
    assert found.main_concern == "constant_variance" and found.checks["normality"].follows == "constant_variance"


def test_a_caveat_of_many_parts_leaves_room_for_the_finding():
    rng = np.random.default_rng(0)
    x, codes = rng.uniform(0, 10, 300), np.arange(300) // 6
    y = np.maximum((x - 2) ** 2 - 8 + rng.normal(0, 4, 50)[codes] + rng.normal(size=300) * (1 + x), 0)
    y[7] = 400
    data = pd.DataFrame({"x": x, "y": y, "subject": codes})
    labels = {name: f"the {name} that was written down on the first visit to the clinic" for name in data}
    assert summary(data).count("The checks also find") == 1 and "at a floor of 0" in summary(data)
    assert "In these data" not in summary(data)
    text = summary(data, label=labels)
    assert len(text.split()) <= 100 and "more problem" in text


def test_an_outlier_is_named_beside_another_doubt():
    data, _ = line(60, seed=29)
    data["y"] = 20 + data.x + (data.y - 20 - data.x) * (1 + data.x / 8)
    data.loc[30, "y"] += 7
    text = summary(data)
    assert "spread" in text and "an outlier in row 31" in text and "also find" not in text


def test_a_clear_breusch_pagan_test_is_never_beside_no_concern():
    rng, clear = np.random.default_rng(0), 0
    for _ in range(40):
        data = pd.DataFrame(rng.normal(size=(80, 4)), columns=list("abcd"))
        data["y"] = data.a + rng.normal(size=80) * np.exp((data.b + data.c + data.d) / 5)
        found = study(data, "y ~ .")
        verdict = found.diagnosis.checks["constant_variance"]
        narrow, wide = verdict.facts["sds"].values
        if found.residual_tests["constant_variance"].p_value < 0.008 and wide > 1.35 * narrow:
            clear += 1
            assert verdict.reason != "none"
    assert clear


def test_a_test_that_finds_nothing_is_not_quoted_for_non_normality():
    data, _ = line(25, seed=0)
    data.loc[0, ["x", "y"]] = 25, 35
    text = " ".join(s["text"] for s in regreport.analyze(data, "y ~ x").to_dict()["sentences"])
    assert "The standardized residuals do not look normal, but" in text
