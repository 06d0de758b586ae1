"""What the summary says and how long it is, and the wording of names, units and digits. Expected values are refits."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from reader import rounds_to, sentences

import regreport

NUMBER = r"−?\d[\d,]*(?:\.\d+)?"
QUESTION = "the number of hours that the respondent said they had spent on the course in an ordinary week of term"


def report(analysis, **options):
    return analysis.render("md", **options).decode().replace("\u00a0", " ").replace("\\", "")


def group_equation(page, group):
    return re.search(rf"For {group}:.*? &?= (.*)", page)[1]


@pytest.mark.parametrize("seed", range(24))
def test_the_summary_keeps_to_its_limits_on_any_model(seed):
    rng, n = np.random.default_rng(seed), 90
    data = pd.DataFrame({x: rng.lognormal(1, 0.5, n) for x in "abcde"})
    data = data.assign(g=rng.choice(["elm", "fir", "oak", "yew"], n), h=rng.choice(["no", "yes"], n))
    data["y"] = np.exp(data[[*"abcde"]] @ rng.normal(0, 0.15, 5) + (data.h == "yes") + rng.normal(0, 0.3, n))
    terms = rng.choice(["a", "log(b)", "poly(c, 2)", "d * g", "g * h", "a * e", "e", "g", "h"], 1 + seed % 5, False)
    formula = f"{'log(y)' if seed % 2 else 'y'} ~ {' + '.join(terms)}"
    labels = {"label": dict.fromkeys(re.findall(r"\b[a-e]\b", formula)[:1], QUESTION)} if seed % 3 == 0 else {}
    analysis = regreport.analyze(data, formula, **labels)
    summary, text = sentences(analysis, "summary"), analysis._text.diagnostics.caveat.replace("\u00a0", " ")
    assert (
        len(summary.split()) <= 100
        and summary.endswith(".")
        and "accounts for" in summary.replace("account ", "accounts ")
    )
    findings = re.sub(r"\s\([^()]*\)", "", summary.replace(text, ""))
    assert max(len(sentence.split()) for sentence in re.split(r"(?<=\.) ", findings)) <= 30


def test_the_summary_names_the_significant_predictors(plants):
    tests = smf.ols("height ~ light + water + soil", plants).fit().wald_test_terms(scalar=True).table.pvalue
    assert (tests[["light", "soil", "water"]] < 0.05).tolist() == [True, True, False]
    summary = sentences(regreport.analyze(plants, "height ~ water + soil + light"), "summary")
    assert "light and soil are significant, but water is not" in summary
    assert summary.count("held fixed") == 1 and "of water" not in summary


def test_subjects_are_allowed_for_and_are_no_finding():
    rng = np.random.default_rng(2)
    data = pd.DataFrame({"subject": np.repeat([*"ABCDEF"], 2), "drug": ["placebo", "aspirin"] * 6})
    data["y"] = np.repeat(rng.normal(0, 50, 6), 2) + 4 * (data.drug == "placebo") + rng.normal(size=12)
    summary = sentences(regreport.analyze(data, "y ~ subject + drug"), "summary")
    paired = data.y[::2].to_numpy() - data.y[1::2].to_numpy()
    assert rounds_to(re.search(rf"({NUMBER}) units higher for placebo", summary)[1], paired.mean())
    assert "llowing for subject" in summary and "subject =" not in summary


def test_each_group_has_the_equation_and_the_slope_of_its_own_fit(plants):
    analysis = regreport.analyze(plants, "height ~ light * soil")
    page, slopes = report(analysis), sentences(analysis, "slope")
    for soil, rows in plants.groupby("soil"):
        slope, intercept = np.polyfit(rows.light, rows.height, 1)
        printed = re.findall(NUMBER, group_equation(page, soil))
        assert rounds_to(printed[0], intercept) and rounds_to(printed[1], slope)
        assert rounds_to(re.search(rf"({NUMBER}) for {soil} \(", slopes)[1], slope)


def test_an_indicator_also_gives_an_equation_for_each_group(plants):
    page = report(regreport.analyze(plants.assign(clay=1 * (plants.soil == "clay")), "height ~ light * clay"))
    for side, rows in ((1, plants[plants.soil == "clay"]), (0, plants[plants.soil != "clay"])):
        printed = re.findall(NUMBER, group_equation(page, f"clay = {side}"))
        assert all(map(rounds_to, printed[:2], np.polyfit(rows.light, rows.height, 1)[::-1]))


@pytest.mark.parametrize("formula", ["log(height) ~ log(water)", "log10(height) ~ log2(water)"])
def test_the_elasticity_is_the_same_in_any_base(plants, formula):
    slope = np.polyfit(np.log(plants.water), np.log(plants.height), 1)[0]
    assert rounds_to(
        re.search(rf"water is ({NUMBER})", sentences(regreport.analyze(plants, formula), "slope"))[1], slope
    )


@pytest.mark.parametrize("log", ["log", "log10"])
def test_a_prediction_after_a_log_has_the_smeared_mean(plants, log):
    fit = smf.ols("np.log(water) ~ light", plants).fit()
    mean = np.exp(fit.params @ [1, 5] + fit.resid).mean()
    text = sentences(regreport.analyze(plants, f"{log}(water) ~ light", predict="light=5"), "prediction")
    assert rounds_to(re.search(rf"mean of water is ({NUMBER}), by Duan's", text)[1], mean)


def test_a_stated_log_model_gets_the_mean_for_normal_errors():
    analysis = regreport.analyze(None, "log(y) ~ x", given="intercept=1, slope=0.5, sigma=0.8", predict="x=2")
    assert f"mean of y is {np.exp(2 + 0.32):.2f}, by the correction for normal" in sentences(analysis, "prediction")


def test_a_stated_number_keeps_its_digits():
    analysis = regreport.analyze(None, "y ~ x", given="intercept=60, slope=2.5, r_squared=0.36, sigma=4.1234")
    text = " ".join(sentences(analysis, about) for about in ("summary", "slope", "intercept", "sigma", "r_squared"))
    assert set(re.findall(NUMBER, text.replace(",", ""))) == {"1", "0", "60", "2.5", "36", "0.36", "4.1234"}


@pytest.mark.parametrize(
    ("unit", "slope", "told"),
    [
        ("$1000s", 0.4312, "$431 higher"),
        ("thousands of dollars", -0.05843, "$58.43 lower"),
        ("$", 58.43, "$58.43 higher"),
        ("$/hour", 58.43, "$58.43 per hour higher"),
        ("$ millions", 2.512, "$2.51 million higher"),
        ("1000 lb", 0.4312, "431 lb higher"),
        ("K", 0.4312, "0.431 K higher"),
        ("100 point scale", 0.4312, "0.431 units (100 point scale) higher"),
    ],
)
def test_units_that_are_multiples_and_money(unit, slope, told):
    x = np.repeat(np.arange(10.0), 2)
    data = pd.DataFrame({"x": x, "y": slope * (x + np.resize([1, -1], 20))})
    assert told in sentences(regreport.analyze(data, "y ~ x", unit={"y": unit}), "slope")


def test_a_bare_name_gets_no_plural_and_a_label_does(plants):
    data = plants.rename(columns={"height": "pres", "light": "hours"})
    assert not re.search(
        r"(?<!higher in )(pres|hours) (are|were|run)\b", report(regreport.analyze(data, "pres ~ hours", predict="5"))
    )
    assert "whose hours of light are" in sentences(
        regreport.analyze(data, "pres ~ hours", label={"hours": "hours of light"}), "slope"
    )


@pytest.mark.parametrize(
    ("name", "values", "told"),
    [
        ("fed", ["no", "yes"], "higher for cases in the “fed” group than for the rest"),
        ("fed", [0, 1], "higher for cases in the “fed” group (coded 1) than for the rest"),
        ("sex", [0, 1], "higher for sex = 1 than for sex = 0"),
    ],
)
def test_yes_and_no(plants, name, values, told):
    data = plants.assign(**{name: np.where(plants.light > 8, values[1], values[0])})
    assert told in sentences(regreport.analyze(data, f"height ~ {name}"), "slope")


def test_an_interval_reads_on_from_lower(plants):
    low, high = smf.ols("height ~ light", plants).fit().conf_int().loc["light"]
    text = sentences(regreport.analyze(plants.assign(light=-plants.light), "height ~ light"), "slope")
    assert text.endswith(f"lower in height, on average (95% CI {low:.2f} to {high:.2f}).")


@pytest.mark.parametrize("scale", [1e-7, 1e4, 1e9])
def test_a_sum_of_squares_has_few_digits(plants, scale):
    page = report(regreport.analyze(plants.assign(height=plants.height * scale), "height ~ light"))
    body = re.split("#+ Appendix", page)[0]
    lines = [line for line in body.splitlines() if re.search(r"SST|\| (Total|Residuals) ", line)]
    assert lines and max(len(re.sub(r"\D", "", n).strip("0")) for n in re.findall(NUMBER, " ".join(lines))) <= 7


def test_advice_on_reading_is_in_the_terminal_and_not_in_the_report(plants):
    gappy = plants.assign(
        light=plants.light.where(plants.index != 3, -999), height=plants.height.where(plants.index < 50)
    )
    analysis = regreport.analyze(gappy, "height ~ light")
    body = re.split("#+ Appendix", report(analysis))[0]
    assert "--na" in analysis.summary() and "51, 52" not in analysis.summary(1000)
    assert "like a code" in body and "51, 52" in body and not re.search(r"--[a-z]|[Ll]ook (at|for)", body)


def test_a_balanced_design_has_no_table_of_inflation(plants):
    balanced = plants.assign(shade=np.repeat(["dim", "full"], 30))
    assert "GVIF" not in report(regreport.analyze(balanced, "height ~ soil + shade"))
    assert "GVIF" in report(
        regreport.analyze(plants.assign(water=plants.water + 3 * plants.light), "height ~ light + water")
    )


def test_digits(plants):
    fit, analysis = smf.ols("height ~ light", plants).fit(), regreport.analyze(plants, "height ~ light")
    mantissa = f"{fit.pvalues['light']:.5e}".partition("e")[0]
    for page in (report(analysis, digits=6), regreport.analyze(plants, "height ~ light", digits="6").summary(1000)):
        assert all(part in page for part in (f"{fit.params['light']:.5f}", f"{fit.tvalues['light']:.4f}", mantissa))
    assert mantissa not in report(analysis)
    with pytest.raises(regreport.RegreportError, match="from 3 to 12"):
        regreport.analyze(plants, "height ~ light", digits=2)


@pytest.mark.parametrize("template", ["report", "diagnostics", "handout", "worksheet"])
def test_about_opens_any_document_as_plain_text(plants, template):
    page = regreport.analyze(plants, "height ~ light", about="Grown <b>in</b> *May*.").render("html", template=template)
    assert page.index(b"<h1") < page.index(b"Grown &lt;b&gt;in&lt;/b&gt; *May*.") < page.index(b"<figure")


def test_about_is_refused_where_there_is_no_document(plants):
    with pytest.raises(regreport.RegreportError, match="--about"):
        regreport.analyze(plants, "height ~ light").render("json", about="Grown in May.")


def test_a_quiz_says_on_which_scale_to_answer(plants):
    quiz = regreport.analyze(plants, "height ~ light", unit="height=$1000s").render("xml", questions="predict").decode()
    assert "in units of $1,000. Give the answer on the equation" in quiz


@pytest.mark.parametrize("sign", [1, -1])
def test_the_summary_gives_a_direction_only_if_every_group_shares_it(plants, sign):
    data = plants.assign(height=plants.height * np.where(plants.soil == "clay", sign, 1))
    summary = sentences(regreport.analyze(data, "height ~ light * soil"), "summary")
    assert ("cases that are higher in light tend to be higher in height" in summary) == (sign == 1)
