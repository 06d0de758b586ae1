"""Write-ups from stated results. Expected values come from statsmodels, fitted to data that the facts summarize."""

import io
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regreport

STUDY = "intercept=60, slope=2.5, r_squared=0.36, sigma=8"
TEMPLATES = ("report", "diagnostics", "handout", "worksheet", "answers")


def stated(given, formula="y ~ x", **options):
    return regreport.analyze(None, formula, given=given, **options)


def pages(analysis, template="report"):
    files = analysis.render_files("out.md", template=template)
    return [content.decode() for name, content in files.items() if name.endswith(".md")]


def simulated_line(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(rng.uniform(-50, 50), rng.uniform(1, 9), n := int(rng.integers(8, 200)))
    data = pd.DataFrame({"x": x, "y": 30 + rng.choice([-1, 1]) * rng.uniform(0.5, 3) * x + rng.normal(0, 5, n)})
    fit = smf.ols("y ~ x", data).fit()
    facts = {
        "intercept": fit.params.iloc[0],
        "slope": fit.params.x,
        "se(x)": fit.bse.x,
        "se(intercept)": fit.bse.iloc[0],
    }
    facts |= {"n": n, "r": data.x.corr(data.y), "r_squared": fit.rsquared, "sigma": fit.scale**0.5}
    facts |= {"sse": fit.ssr, "sst": fit.centered_tss, "ssr": fit.ess}
    facts |= {f"{name}({c})": data[c].agg(how) for c in "xy" for name, how in (("mean", "mean"), ("sd", "std"))}
    return rng, fit, facts


@pytest.mark.parametrize("seed", range(60))
def test_whatever_follows_from_some_of_the_facts_is_what_the_data_give(seed):
    rng, fit, facts = simulated_line(seed)
    some = {name: value for name, value in facts.items() if name in ("intercept", "slope") or rng.random() < 0.4}
    found = stated(some, predict="x=7").to_dict()
    new = fit.get_prediction(pd.DataFrame({"x": [7]})).summary_frame().iloc[0]
    pairs = [
        (found["fit"][ours], getattr(fit, theirs)) for ours, theirs in {"r_squared": "rsquared", "sse": "ssr"}.items()
    ]
    pairs += [(found["fit"]["adj_r_squared"], fit.rsquared_adj), (found["fit"]["f"], fit.fvalue)]
    pairs += [(found["simple"]["correlation"], facts["r"]), (found["fit"]["sigma"], facts["sigma"])]
    pairs += [
        (found["predictions"][0]["conf_low"], new.mean_ci_lower),
        (found["predictions"][0]["pred_high"], new.obs_ci_upper),
    ]
    for row, error, low in zip(found["coefficients"], fit.bse, fit.conf_int()[0], strict=True):
        pairs += [(row["std_error"], error), (row["conf_low"], low)]
    assert [ours for ours, _ in pairs if ours is not None] == pytest.approx(
        [it for ours, it in pairs if ours is not None]
    )
    assert found["predictions"][0]["fit"] == pytest.approx(new["mean"])


def test_means_sds_r_and_n_give_everything():
    _, fit, facts = simulated_line(1)
    found = stated({name: facts[name] for name in ("mean(x)", "mean(y)", "sd(x)", "sd(y)", "r", "n")}, predict="x=7")
    expected = np.column_stack([fit.params, fit.bse, fit.tvalues, fit.pvalues, fit.conf_int()])
    assert found.tidy().iloc[:, 1:].to_numpy(float) == pytest.approx(expected)
    assert found.predict({"x": 7}).pred_low[0] == pytest.approx(
        fit.get_prediction(pd.DataFrame({"x": [7]})).conf_int(obs=True)[0, 0]
    )
    assert r"{\text{slope}} &= r \times \frac{\text{SD}(\text{y})}{\text{SD}(\text{x})} =" in pages(found)[0]


@pytest.mark.parametrize("seed", range(40))
def test_rounding_is_no_contradiction_but_a_wrong_number_is(seed):
    rng, _, facts = simulated_line(seed)
    rounded = {name: f"{value:.2e}" if name != "n" else value for name, value in facts.items()}
    assert stated(rounded).tidy().estimate[1] == float(rounded["slope"])
    wrong = rng.choice(["slope", "se(x)", "sigma", "sse", "sd(y)", "sd(x)"])
    with pytest.raises(regreport.RegreportError, match="contradict"):
        stated(rounded | {wrong: f"{1.3 * facts[wrong]:.2e}"})


def test_degrees_of_freedom_are_whole():
    assert "t(18) = 4.00" in pages(stated("slope=2, se(slope)=0.5, n=20"))[0]


def test_a_printout_with_a_log_a_square_and_a_factor():
    given = (
        "intercept=0.39, b(exper)=0.039, se(exper)=0.005, b(exper^2)=-0.00069, b(sexfemale)=-0.337, b(sexmale)=0, n=526"
    )
    analysis = stated(given, "log(wage) ~ exper + I(exper^2) + sex", predict="exper=10, sex=female, wage=2")
    fit = 0.39 + 0.39 - 0.069 - 0.337
    assert analysis.to_dict()["predictions"][0]["residual"] == pytest.approx(np.log(2) - fit)
    assert analysis.tidy().statistic[1] == pytest.approx(7.8)
    # The peak is at 0.039 / (2 × 0.00069), and exp(−0.337) is 0.714.
    assert re.search(r"peak at about 28\.[23]", pages(analysis)[0]) and "28.6% lower" in pages(analysis)[0]


@pytest.mark.parametrize(("hours", "beyond"), [(5, False), (30, True)])
def test_extrapolation_is_judged_only_by_a_stated_range(hours, beyond):
    for given, expected in ((STUDY, None), (STUDY + ", min(x)=0, max(x)=12", beyond)):
        assert stated(given, predict=str(hours)).to_dict()["predictions"][0]["extrapolation"] is expected


@pytest.mark.parametrize("template", TEMPLATES)
@pytest.mark.parametrize(
    ("formula", "given", "case"),
    [
        ("y ~ x", STUDY, "x=3, y=70"),
        ("y ~ x", "slope=2, se(slope)=0.5, n=20", ()),
        ("y ~ x", "mean(x)=5, sd(x)=2, mean(y)=9, sd(y)=3, r=-0.6, n=40", "x=4"),
        ("y ~ x", "slope=2, intercept=1, r=1", "x=2"),
        ("y ~ I(x > 3)", "slope=2, intercept=1, n=12", "x=5"),
        ("y ~ 0 + x", "slope=2, sse=10, n=12", "x=3"),
        ("y ~ 1", "mean(y)=2, sd(y)=0.5, n=20", ()),
        ("y ~ g", "intercept=2, b(gb)=1, se(gb)=0.2, n=12", "g=b"),
        ("log(y) ~ log(x) * g", "intercept=2, b(log(x))=1, b(gb)=1, b(log(x):gb)=0.2", "x=3, g=b"),
        (
            "y ~ a * b + sqrt(c) + d",
            "intercept=2, b(a)=1, b(b)=2, b(a:b)=0.2, b(sqrt(c))=3, b(d)=1, r_squared=0.5, n=30",
            (),
        ),
        ("y ~ x + I(x^2)", "intercept=2, b(x)=4, b(I(x^2))=-0.1, sigma=2", "x=3"),
    ],
)
def test_what_cannot_be_known_is_left_out(formula, given, case, template):
    for page in pages(stated(given, formula, predict=case), template):
        text = re.sub(r"(?m)^\|.*", "", page)
        assert not re.search(r"\b(nan|None|inf)\b|—|(data|runs?|cover \w+|only) from|whole range|observed range", text)
        assert not re.search(r"(?m)^## .*\n+(## |\Z)", page), "a section is empty"


def test_one_sentence_names_the_fact_that_is_lacking():
    assert "Tests and confidence intervals need n as well." in pages(stated(STUDY))[0]
    assert "need mean(x) as well" in pages(stated(STUDY + ", n=30", predict="x=1"))[0]


@pytest.mark.parametrize(
    ("given", "options", "cause"),
    [
        ("intercept=1, slope=2, r=-0.5", {}, "same sign"),
        ("r=0.5, n=20", {}, r"sd\(x\)"),
        ("slope=9, sd(x)=1, sd(y)=3", {}, "r is 3, which is impossible"),
        ("slope=1, r_squared=36", {}, "write 36%"),
        ("slope=2,5", {}, "with a point"),
        ("slop=1", {}, "Did you mean slope"),
        ("slope=1, b(x)=1", {}, "twice"),
        ("slope=1, mean(z)=2", {}, "no 'z'"),
        ("slope=2500", {"formula": "log(y) ~ x"}, "too large"),
        ("slope=1, n=2", {}, "above 2"),
        ("slope=1, min(x)=3", {}, "needs both"),
        ("slope=1", {"predict": "x=1"}, "needs the intercept"),
        ("slope=1", {"where": "x > 1"}, "--where needs a data file"),
        ("b(x)=1", {"formula": "y ~ x + z"}, r"lacks b\(z\)"),
        ("slope=1", {"formula": "y ~ scale(x)"}, "needs the data"),
        ("intercept=1, b(gb)=1", {"formula": "y ~ g", "predict": "g=a"}, "state it as 0"),
    ],
)
def test_refusals(given, options, cause):
    with pytest.raises(regreport.RegreportError, match=cause):
        stated(given, **options)


def test_each_student_gets_different_numbers_that_agree_with_their_key():
    given = "mean(x)=5, sd(x)=2, mean(y)=9, sd(y)=3, r=0.6, slope=0.9, n=40"
    files = stated(given, predict="x=4").render_files("ws.md", template="worksheet", versions=8)
    answers = pd.read_csv(io.BytesIO(files["ws-answers.csv"]))
    assert answers.prediction.nunique() == 8 and not any(name.endswith("1.csv") for name in files)
    for i, answer in answers.iterrows():
        shown = {
            name: float(value)
            for name, value in re.findall(r"\| (\S+) \| ([\d.]+) \|", files[f"ws-{i + 1}.md"].decode())
        }
        assert shown["slope"] == pytest.approx(shown["r"] * shown["SD(y)"] / shown["SD(x)"], rel=0.005)
        assert answer.prediction == pytest.approx(shown["mean(y)"] + shown["slope"] * (4 - shown["mean(x)"]))


def test_the_command_and_a_config_file_need_no_data(command, folder):
    (folder / "c.toml").write_text('formula = "y ~ x"\n[given]\nintercept = 60\nslope = 2.5\n')
    assert "72.5" in command("--config", "c.toml", "--predict", "5", "-o", "a.docx", "-o", "a.xml")[1]
    assert command("-f", "y ~ x", "--given", STUDY)[0] == 0
    assert "--given" in (folder / "given-report.html").read_text(encoding="utf-8")
    assert "not both" in command("plants.csv", "-f", "y ~ x", "--given", STUDY)[2]
    assert "have none" in command("-f", "y ~ x", "--given", STUDY, "--augment", "rows.csv")[2]


def test_a_new_case_with_its_response_gets_a_residual(plants):
    fit = smf.ols("height ~ light", plants).fit()
    found = regreport.analyze(plants, "height ~ light", predict=["light=5, height=20", "light=6"]).to_dict()
    assert [case["residual"] for case in found["predictions"]] == [
        pytest.approx(20 - fit.predict(pd.DataFrame({"light": [5]}))[0]),
        None,
    ]
    assert any("over-predicts" in sentence["text"] for sentence in found["sentences"])


def test_a_case_far_from_the_mean_is_probable_extrapolation():
    facts = "mean(x)=108, sd(x)=99, mean(y)=129, sd(y)=113, r=0.636"
    assert "is 4.0 standard deviations above its mean" in pages(stated(facts, predict=["x=500"]))[0]  # 392 / 99.
    assert "probably extrapolation" not in pages(stated(facts, predict=["x=300"]))[0]


def test_a_line_with_no_range_is_told_in_steps_of_one():
    assert "difference of 0.1" not in pages(stated("intercept=-29.9, slope=2.559, se(x)=0.39, n=20"))[0]


def test_r_squared_without_a_sign_is_refused_with_both_correlations():
    with pytest.raises(regreport.RegreportError, match=r"0\.8485 if it rises, and -0\.8485 if it falls"):
        stated("mean(x)=30.8, sd(x)=26.7, mean(y)=38.8, sd(y)=16.9, r_squared=0.72")


def test_a_named_question_that_needs_the_data_is_pointed_out():
    with pytest.warns(UserWarning, match="left out: describe"):
        stated(STUDY).render("md", template="answers", questions="describe,slope")
