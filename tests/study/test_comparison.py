"""Models side by side. The expected values are R's, from lm, anova and AIC on mtcars."""

from pathlib import Path

import pytest

import regreport

MTCARS = Path(__file__).parents[1] / "oracle" / "mtcars.csv"
NESTED = ["mpg ~ wt", "mpg ~ hp + wt"]


def rows_of(formulas, **options):
    report = regreport.analyze(MTCARS, formulas, **options).render("md").decode().replace("\u00a0", " ")
    lines = report.partition("## Comparing models")[2].partition("## Appendix")[0].replace("\\", "").splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("|")]
    return {row[0]: row[1:] for row in rows}


def test_one_table_holds_the_coefficients_the_fit_and_the_test():
    rows = rows_of(NESTED)
    assert rows["wt"] == ["−5.34 (0.56), p < 0.001", "−3.88 (0.63), p < 0.001"]
    assert rows["hp"] == ["", "−0.0318 (0.0090), p = 0.001"]
    assert rows["R²"] == ["0.753", "0.827"] and rows["AIC"] == ["166.0", "156.7"]
    assert rows["Change in R²"] == ["", "0.074"] and rows["F (df)"] == ["", "12.38 (1, 29)"]


def test_an_interaction_has_one_row_in_either_order():
    rows = rows_of(["mpg ~ wt * hp", "mpg ~ hp * wt + qsec"])
    assert all(rows["wt × hp"]) and "hp × wt" not in rows


def test_r_squared_has_no_change_from_a_model_without_an_intercept():
    found = regreport.analyze(MTCARS, ["mpg ~ 0 + wt", "mpg ~ wt"]).to_dict()["comparison"]
    assert found["tests"][0]["r_squared_change"] is None


@pytest.mark.parametrize(
    ("formulas", "expected"),
    [
        (NESTED, "model 2, with hp and wt, does best by AIC (adjusted R² 0.815, against 0.745 for model 1)"),
        (["mpg ~ wt", "mpg ~ hp"], "the one described here does best (R² 0.753, against 0.602 for model 2)"),
        (["mpg ~ wt + hp", "mpg ~ wt + hp + qsec"], "the one described here does best by AIC, but only just."),
        (["mpg ~ wt", "mpg ~ I(2 * wt)"], "fit equally well"),
        (["mpg ~ wt", "log(mpg) ~ wt"], "cannot be ranked"),
    ],
)
def test_the_summary_says_which_does_best(formulas, expected):
    summary = regreport.analyze(MTCARS, formulas).to_dict()["sentences"][0]["text"]
    assert expected in summary and len(summary.split()) <= 100


def test_the_key_works_the_f_test():
    files = regreport.analyze(MTCARS, NESTED).render_files("w.md", template="worksheet", questions="compare")
    assert "278.3" in files["w.md"].decode() and "12.38" not in files["w.md"].decode()
    assert "= 12.38" in files["w-key.md"].decode().replace("{", "").replace("}", "")
