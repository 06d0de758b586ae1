"""Rows that hide one another, and how they are weighed against other explanations."""

import numpy as np
import pandas as pd
import pytest
from checks.samples import simulate, study, with_rows
from reader import sentences, text_of
from scipy import stats

import regreport
from regreport.checks.left_out import leave_out
from regreport.figures.fitted import main_figure
from regreport.figures.plot import Line, Notes
from regreport.figures.unanswered import data_figure
from regreport.numerics.trimmed_squares import trimmed_shifts
from regreport.wording.context import Wording

# Belgian telephone calls, from Rousseeuw and Leroy (1987), as in R's MASS::phones. Minutes were recorded for six years.
_CALLS = "4.4 4.7 4.7 5.9 6.6 7.3 8.1 8.8 10.6 12 13.5 14.9 16.1 21.2 119 124 142 159 182 212 43 24 27 29"
PHONES = pd.DataFrame({"x": range(50, 74), "y": map(float, _CALLS.split())})
# Brownlee's (1965) stack loss, as in R's datasets::stackloss.
STACK = pd.DataFrame(
    {
        "air": [80, 80, 75, 62, 62, 62, 62, 62, 58, 58, 58, 58, 58, 58, 50, 50, 50, 50, 50, 56, 70],
        "water": [27, 27, 25, 24, 22, 23, 24, 24, 23, 18, 18, 17, 18, 19, 18, 18, 19, 19, 20, 20, 20],
        "acid": [89, 88, 90, 87, 87, 87, 93, 93, 87, 80, 89, 88, 82, 93, 89, 86, 72, 79, 80, 82, 91],
        "y": [42, 37, 37, 28, 18, 18, 19, 20, 15, 14, 14, 13, 11, 12, 8, 7, 8, 8, 9, 15, 15],
    }
)


def line(d):
    return 5 + d.x + d.e


def test_the_trimmed_fit_is_the_one_that_an_exhaustive_search_finds():
    fit = study(STACK, "y ~ air + water + acid").model.fit
    fitted = STACK.y - fit.residuals + fit.basis @ trimmed_shifts(fit.basis, fit.residuals)[0]
    # R: robustbase::ltsReg(stack.loss ~ ., stackloss, nsamp = "exact")$raw.coefficients
    expected = -37.32332647 + STACK[["air", "water", "acid"]] @ [0.74092106, 0.39152672, 0.01113454]
    assert list(fitted) == pytest.approx(list(expected), abs=1e-5)


def test_rows_left_out_match_a_refit():
    rows, x = np.array([0, 3, 20]), np.column_stack([np.ones(21), STACK[["air", "water", "acid"]]])
    rest = np.delete(x, rows, axis=0)
    b, (sse,), *_ = np.linalg.lstsq(rest, np.delete(STACK.y, rows))
    errors = STACK.y[rows] - x[rows] @ b
    variances = sse / 14 * (1 + np.diag(x[rows] @ np.linalg.inv(rest.T @ rest) @ x[rows].T))
    out = leave_out(study(STACK, "y ~ air + water + acid").model.fit, rows)
    assert list(out.misses) == pytest.approx(list(abs(errors) / variances**0.5))
    assert np.exp(out.log_chance()) == pytest.approx(stats.f.sf((out.fit.sse - sse) / 3 / (sse / 14), 3, 14))


def test_a_run_of_wrong_years_is_named_whatever_the_order_of_the_file():
    for data in (PHONES, PHONES.sample(frac=1, random_state=1, ignore_index=True)):
        found = study(data)
        assert found.diagnosis.main_concern == "influence"
        assert sorted(data.x[found.unusual.influential]) == list(range(64, 71))


@pytest.mark.parametrize(("n", "count"), [(30, 5), (100, 25), (30_000, 3_000)])
@pytest.mark.parametrize("formula", ["y ~ x", "y ~ x + z + g"])
def test_a_masked_group_is_found_at_any_size(n, count, formula):
    data = simulate(line, n)
    data.loc[: count - 1, "x"] = 20 + data.z / 10
    data.loc[: count - 1, "y"] = 5 + data.e
    found = study(data, formula)
    assert found.diagnosis.main_concern == "influence"
    assert set(found.unusual.influential) == set(range(count))


OTHER_CAUSES = {
    "normal errors": line,
    "a log scale": lambda d: np.exp(d.x / 2 + 0.6 * d.e),
    "a steep curve": lambda d: np.exp(d.x / 1.5) + d.e,
    "a long tail": lambda d: d.x + np.exp(d.e),
    "a wide group": lambda d: d.x + d.e * np.where(d.g == "b", 8, 1),
    "a rating": lambda d: np.clip(np.rint(4.9 + d.e / 2), 1, 5),
    "many zeros": lambda d: np.maximum(d.e - 0.6, 0),
}


@pytest.mark.parametrize("cause", OTHER_CAUSES)
def test_rows_are_not_blamed_for_another_cause(cause):
    found = [study(simulate(OTHER_CAUSES[cause], 45, seed), "y ~ x + g").unusual.why for seed in range(20)]
    assert found.count("group") <= 2


def test_an_outlier_does_not_hide_a_curve():
    data = with_rows(simulate(lambda d: d.x + 0.1 * d.x**2 + d.e / 5, 30), (5.5, 25))
    analysis = regreport.analyze(data[["x", "y"]], "y ~ x")
    assert "The other cases show a curve along x" in sentences(analysis, "summary")
    assert sentences(analysis, "linearity").startswith("Without row 1, the residuals tend to be positive at low and")


def test_every_part_of_the_report_tells_the_same_story(folder):
    analysis = regreport.analyze(PHONES, "y ~ x")
    slope, alone = (np.polyfit(*PHONES.drop(rows).to_numpy().T, 1)[0] for rows in (range(14, 21), 19))
    assert sentences(analysis, "summary").startswith(
        f"Rows 15 to 21 lie far above the pattern of the rest. Without them, the slope goes from 5.04 to {slope:.2f}."
    )
    assert f"Without row 20 alone, the slope is {alone:.2f}." in sentences(analysis, "influence")
    analysis.save("report.md")
    analysis.save("ws.md", template="worksheet", questions="describe")
    assert f"In a refit without those rows, the slope was {slope:.2f}" in text_of("report.md")
    assert "Standing apart from the pattern: rows 15 to 21." in text_of("ws-key.md")
    assert analysis.to_dict()["rows"]["used"] == 24


def test_the_main_plot_shows_the_rows_and_the_line_of_the_rest_but_a_worksheet_does_not():
    words = Wording(study(PHONES))
    layers = main_figure(words).plots[0].layers
    (rest,) = (layer for layer in layers if isinstance(layer, Line) and layer.style == "alternative")
    assert np.polyfit(rest.x, rest.y, 1) == pytest.approx(np.polyfit(*PHONES.drop(range(14, 21)).to_numpy().T, 1))
    assert [sorted(layer.texts) for layer in layers if isinstance(layer, Notes)] == [list(map(str, range(15, 22)))]
    groups = Wording(study(with_rows(simulate(lambda d: d.e, 30), (5, 30)), "y ~ x + g"))
    for figure, labelled in ((main_figure, True), (data_figure, False)):
        assert any(isinstance(layer, Notes) for layer in figure(groups).plots[0].layers) == labelled


def test_a_typing_error_is_shown_beside_the_other_values(folder):
    data = pd.DataFrame({"x": range(1, 13), "y": [11, 13, 12, 15, 14, 170, 16, 19, 18, 21, 20, 23]})
    regreport.analyze(data, "y ~ x").save("report.md")
    text = " ".join(text_of("report.md").split())
    assert "6 170 6 Others: typical 16 7 Others: range 11 to 23 1 to 12" in text


def test_a_small_change_gets_no_strong_words():
    analysis = regreport.analyze(with_rows(simulate(lambda d: 3 * d.x + d.e, 40), (5.5, 28))[["x", "y"]], "y ~ x")
    assert analysis.to_dict()["main_concern"] == "influence"
    assert not sentences(analysis, "summary").startswith("Row 1")
    assert "no conclusion changes" in sentences(analysis, "summary")
    assert "heavily" not in " ".join(sentence["text"] for sentence in analysis.to_dict()["sentences"])


def test_the_summary_names_each_problem():
    data = simulate(lambda d: d.x**2 + d.x**2 * d.e / 4, 200)[["x", "y"]]
    assert "The checks also find unequal spread" in sentences(regreport.analyze(data, "y ~ x"), "summary")


def test_left_skew_with_a_high_outlier_is_not_called_heavy_tails():
    data = with_rows(simulate(lambda d: d.x - d.e**2 / 2, 200), (5, 10))[["x", "y"]]
    assert "skewed to the left, with" in sentences(regreport.analyze(data, "y ~ x"), "normality")


def test_the_last_dose_on_a_curve_is_not_a_group_of_stray_rows():
    data = simulate(lambda d: d.e / 30, 64).assign(x=lambda d: 12.5 / 2 ** (d.day % 8))
    found = study(data.assign(y=data.y + 2.4 / (1 + 4.5 / data.x))[["x", "y"]])
    assert (found.diagnosis.main_concern, len(found.unusual.stray)) == ("linearity", 0)
