import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special

from regreport import RegreportError, analyze, list_columns

AIRQUALITY = Path(__file__).parents[1] / "oracle" / "airquality.csv"
SHARES = (np.arange(200) + 0.5) / 200
NORMAL = special.ndtri(SHARES)


def explore(data, formula=None, **options):
    return analyze(data, formula, template="explore", **options)


def text_of(analysis):
    return analysis.render("md").decode().replace("\u00a0", " ")


def test_the_numbers_are_those_of_r():
    """R: quantile, sd, cor(use = "pairwise") and boxplot.stats."""
    analysis = explore(AIRQUALITY)
    found = analysis.to_dict()["exploration"]
    ozone = found["numeric"][0]
    assert [ozone[key] for key in ("q1", "median", "q3", "sd")] == approx([18, 31.5, 63.25, 32.98788451])
    assert [found["correlations"][0][j] for j in (1, 3)] == approx([0.3483416930, 0.6983603422])
    assert "There are 2 high outliers; the farthest is 168, in row 117." in text_of(analysis)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (NORMAL, "Roughly symmetric"),
        (SHARES, "Roughly symmetric"),
        (np.round(2 * NORMAL), "Roughly symmetric"),
        (-np.log(SHARES), "Strongly skewed to the right"),
        (-np.exp(NORMAL / 3), "Skewed to the left"),
        (np.append(NORMAL, NORMAL + 6), "Has two peaks"),
        (np.append(SHARES, 50), "Roughly symmetric. .* One outlier is high: 50, in row 201"),
        (np.maximum(NORMAL, 0), ".*The least value, 0, makes up 50%"),
        ([0, 1, 1, 1] * 5, r"Takes only the values 0 \(5, or 25%\) and 1 \(15, or 75%\)"),
        ([1, 2, 4, 8, 9], "The median is 4"),
    ],
)
def test_a_distribution_is_told_by_its_shape(values, words):
    assert re.search(rf"\*\*x\*\*\. {words}", text_of(explore(pd.DataFrame({"x": values}))))


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        (SHARES, (SHARES - 0.4) ** 2, "the relationship is curved"),
        ([*SHARES[::10], 30], [*[1, 2] * 10, 40], "depends on row 21"),
        ([8] * 10 + [19], [*range(10), 30], "only because of row 11"),
    ],
)
def test_a_misleading_correlation_is_not_called_linear(x, y, words):
    summary = " ".join(str(explore(pd.DataFrame({"x": x, "y": y}))).split())
    assert words in summary
    assert "linear association" not in summary


def test_awkward_columns_stop_nothing(folder, plants):
    awkward = plants.assign(
        id=range(101, 161), name=[f"p{i}" for i in range(60)], same=1, blank=None, year=[2020, 2021] * 30
    )
    awkward.assign(mixed=[*range(59), "about 5"], day=pd.date_range("2024-01-01", periods=60)).to_csv(
        "a.csv", index=False
    )
    analysis = explore("a.csv")
    found = analysis.to_dict()["exploration"]
    reasons = {"id": "identifier", "name": "identifier", "same": "constant", "blank": "empty", "mixed": "unreadable"}
    assert {entry["column"]: entry["reason"] for entry in found["left_out"]} == reasons
    assert found["suggested_formula"] == "height ~ light"
    assert '--formula "height ~ light"' in list_columns("a.csv")
    assert "Runs from 2024-01-01 to 2024-02-29" in text_of(analysis)


def test_a_table_with_no_numbers_is_still_described(plants):
    assert "clay (20, or 33%)" in text_of(explore(plants[["soil"]]))


def test_a_wide_table_keeps_its_matrices_small():
    data = pd.DataFrame(np.random.default_rng(1).normal(size=(40, 50))).add_prefix("v")
    analysis = explore(data)
    assert np.array(analysis.to_dict()["exploration"]["correlations"]) == approx(data.corr().to_numpy())
    assert max(line.count("|") for line in text_of(analysis).splitlines()) <= 11


@pytest.mark.parametrize(
    ("formula", "options"),
    [(None, {}), (None, {"where": "Month > 6"}), ("log(Ozone) ~ poly(Wind, 2) + factor(Month)", {})],
)
def test_the_python_listing_gives_the_same_correlations(folder, formula, options):
    Path("air.csv").write_bytes(AIRQUALITY.read_bytes())
    analysis = explore("air.csv", formula, **options)
    analysis.save(augment="rows.csv")
    code = re.search(r"(?s)```python\n(.*?)pd.plotting", text_of(analysis))[1]
    exec(code, scope := {})
    assert scope["numbers"].corr().to_numpy() == approx(np.array(analysis.to_dict()["exploration"]["correlations"]))


def test_a_formula_chooses_the_variables(plants):
    found = explore(plants, "height ~ log(water) + soil").to_dict()["exploration"]
    assert [entry["variable"] for entry in found["numeric"]] == ["height", "water", "log(water)"]
    assert found["suggested_formula"] is None


def test_the_command_needs_no_formula(command, folder):
    status, output, _ = command("plants.csv", "--template", "explore", "--where", "light > 3")
    assert status == 0
    assert 'regreport plants.csv --formula "height ~ light" --where "light > 3"' in output
    assert "A first look at plants.csv" in (folder / "plants-explore.html").read_text("utf-8")
    assert "--se is about a model" in command("plants.csv", "--template", "explore", "--se", "hc1")[2]


def test_what_needs_a_model_is_refused(plants):
    analysis = explore(plants)
    for attempt in (
        analysis.tidy,
        lambda: analysis.predict({"light": 1}),
        lambda: analysis.render("md", template="report"),
    ):
        with pytest.raises(RegreportError, match="formula"):
            attempt()
    with pytest.raises(RegreportError, match="--level is about a model"):
        explore(plants, level=0.9)


def test_numbers_too_extreme_to_square_are_left_out(plants):
    data = plants.assign(tiny=plants["light"] * 1e-200, vast=plants["light"] * 1e200)
    assert {entry["reason"] for entry in explore(data).to_dict()["exploration"]["left_out"]} == {"extreme"}
    assert "height ~ light" in list_columns(data)


def test_the_question_works_out_the_fences():
    """In R, the quartiles of Ozone are 18 and 63.25."""
    sheet = analyze(AIRQUALITY, "Ozone ~ Temp").render("md", template="answers", questions="distribution").decode()
    assert r"63.25 + 1.5 \times 45.25 = 131.1" in sheet
