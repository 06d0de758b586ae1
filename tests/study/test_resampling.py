"""--bootstrap and --permutations, beside a refit of every resample, and beside every possible shuffle."""

import re
import runpy
import tracemalloc
from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from oracle.listings import python_code, study_of

import regreport
from regreport.models import bootstrap


def sentence(analysis, about):
    return next(s["text"] for s in analysis.to_dict()["sentences"] if s["about"] == about)


@pytest.fixture
def plots(plants):
    return plants.assign(plot=np.arange(60) % 9, w=1 + np.arange(60) % 4)


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"cluster": "plot", "weights": "w"}])
def test_each_resample_gives_what_a_refit_does(plots, options, is_large, monkeypatch):
    if is_large:
        monkeypatch.setattr(bootstrap, "_MOST_PRODUCTS", 0)
    found = study_of(plots, "height ~ light + water + offset(log(water))", bootstrap=50, seed=3, **options).bootstrap
    units = plots["plot"].to_numpy() if "cluster" in options else np.arange(60)
    refits = []
    for drawn in np.random.default_rng([3, 2]).integers(units.max() + 1, size=(50, units.max() + 1)):
        rows = plots.iloc[np.concatenate([np.flatnonzero(units == unit) for unit in drawn])]
        x, y = sm.add_constant(rows[["light", "water"]]), rows.height - np.log(rows.water)
        refits.append(sm.WLS(y, x, rows.w if options else 1).fit().params)
    assert found.estimates == pytest.approx(np.array(refits))
    assert found.std_error == pytest.approx(np.std(refits, axis=0, ddof=1))
    assert found.low == pytest.approx(np.quantile(refits, 0.025, axis=0))


@pytest.mark.parametrize(
    ("rare", "affected"), [("peat", ["soilpeat"]), ("bog", ["(Intercept)", "soilclay", "soilloam", "soilsand"])]
)
def test_a_lost_level_is_counted_and_spares_the_other_coefficients(plants, rare, affected):
    plants.loc[:1, "soil"] = rare
    analysis = regreport.analyze(plants, "height ~ light + soil", bootstrap=1000)
    lost = int((np.random.default_rng([1, 2]).integers(60, size=(1000, 60)).min(axis=1) > 1).sum())
    for row in analysis.to_dict()["bootstrap"]:
        assert row["resamples"] == 1000 - lost * (row["term"] in affected)
    assert f"In {lost} of the resamples" in sentence(analysis, "bootstrap")


@pytest.mark.parametrize(("rows", "options"), [([0], {}), ([0, 9, 18], {"cluster": "plot"})])
def test_an_estimate_that_rests_on_one_row_or_cluster_gets_no_interval(plots, rows, options):
    plots.loc[rows, "soil"] = "peat"
    analysis = regreport.analyze(plots, "height ~ soil", bootstrap=200, **options)
    assert [row["term"] for row in analysis.to_dict()["bootstrap"] if row["conf_low"] is None] == ["soilpeat"]
    assert "no interval for [soil" in sentence(analysis, "bootstrap")


def every_shuffle(data, options):
    """The exact p-value for x, by Freedman and Lane's steps."""
    root = np.sqrt(data.w.to_numpy()) if "weights" in options else np.ones(len(data))
    x, y = sm.add_constant(data[["z", "x"]]).to_numpy() * root[:, None], data.y.to_numpy() * root
    reduced, fitting = sm.OLS(y, x[:, :2]).fit(), {"cov_type": "HC3"} if "se" in options else {}
    shuffles = permutations(reduced.resid)
    if "cluster" in options:
        fitting = {"cov_type": "cluster", "cov_kwds": {"groups": data.c}}
        shuffles = (reduced.resid * np.array(signs)[data.c] for signs in product([1, -1], repeat=5))
    t = np.array([abs(sm.OLS(reduced.fittedvalues + e, x).fit(**fitting).tvalues[2]) for e in shuffles])
    return np.mean(t >= t[0] * (1 - 1e-9))


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"se": "hc3"}, {"cluster": "c"}])
def test_the_p_value_is_that_of_all_possible_shuffles(options):
    rng, n = np.random.default_rng(8), 17 if "cluster" in options else 6
    data = pd.DataFrame(rng.normal(size=(n, 3)), columns=[*"xyz"]).assign(
        w=np.arange(1, n + 1) ** 2, c=np.arange(n) % 5
    )
    data["y"] += data.x / 2 + 3 * data.z
    found = regreport.analyze(data, "y ~ x + z", permutations=40_000, **options).to_dict()["permutation"][0]
    assert (
        found["p_value"] == (1 + found["as_extreme"]) / 40_001 == pytest.approx(every_shuffle(data, options), abs=0.008)
    )


@pytest.mark.parametrize(("alternative", "expected"), [("two-sided", 2 / 20), ("greater", 1 / 20), ("less", 1)])
def test_ties_count_and_a_side_is_followed(alternative, expected):
    data = pd.DataFrame({"y": [0.1, 0.2, 0.3, 0.7, 0.8, 0.9], "g": [*"aaabbb"]})
    found = regreport.analyze(data, "y ~ g", permutations=20_000, alternative=alternative).to_dict()["permutation"]
    assert found[0]["p_value"] == pytest.approx(expected, abs=0.007)


def test_the_seed_decides_the_resamples(plants):
    first, again, other = (
        regreport.analyze(plants, "height ~ water", bootstrap=99, permutations=99, seed=seed) for seed in (1, 1, 2)
    )
    for key in ("bootstrap", "permutation"):
        assert first.to_dict()[key] == again.to_dict()[key] != other.to_dict()[key]
    with pytest.raises(regreport.RegreportError, match="give seed to analyze"):
        first.render("md", seed=2)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("height ~ light", {"bootstrap": 0}, "from 10 to 1,000,000"),
        ("height ~ light", {"permutations": "10,000,000"}, "from 10 to 1,000,000"),
        ("height ~ poly(light, 9) * soil", {"bootstrap": 10**6}, "which is 666,666"),
        ("height ~ 1", {"permutations": 99}, "none that can be tested"),
        ("light ~ I(2 * light)", {"bootstrap": 99}, "fits every row exactly"),
    ],
)
def test_refusals(plants, formula, options, message):
    with pytest.raises(regreport.RegreportError, match=message):
        regreport.analyze(plants, formula, **options)


def test_stated_results_cannot_be_resampled():
    with pytest.raises(regreport.RegreportError, match="--bootstrap needs a data file"):
        regreport.analyze(None, "y ~ x", given="slope=2", bootstrap=99)


def test_progress_is_reported_and_can_stop_the_work(plants):
    calls = []
    regreport.analyze(
        plants, "height ~ light + soil", bootstrap=3000, permutations=99, progress=lambda *c: calls.append(c)
    ).to_dict()
    assert ("resample", 3000, 3000) in calls and calls[-1] == ("shuffle", 198, 198) and len(calls) > 6

    def stop(unit, done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        regreport.analyze(plants, "height ~ light", bootstrap=10**6, progress=stop).render("md")


def test_memory_does_not_grow_with_resamples_times_rows(plants):
    tall = pd.concat([plants] * 50, ignore_index=True)
    regreport.analyze(plants, "height ~ light")
    tracemalloc.start()
    study = study_of(tall, "height ~ light", bootstrap=2000, permutations=2000)
    assert study.bootstrap.count == len(study.permutations.tests[0].shuffled) == 2000
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * len(tall) * 8 / 5


@pytest.mark.parametrize("options", [{}, {"cluster": "plot", "weights": "w"}])
def test_the_python_listing_finds_the_same(folder, plots, options):
    plots.to_csv("plots.csv", index=False)
    asked = {"test": ["water = light/100", "soilloam = 3, light = 1.5"], "bootstrap": 600, "permutations": 600}
    study, printed = study_of("plots.csv", "height ~ light + water + soil", **asked, **options), []
    (folder / "listing.py").write_text(python_code(study), encoding="utf-8")
    found = runpy.run_path("listing.py", {"print": lambda *values: printed.append(values[-1])})
    assert [found["test"].pvalue, printed[2].pvalue] == pytest.approx([h.p_value for h in study.hypotheses])
    assert printed[3] == pytest.approx(study.bootstrap.std_error, rel=0.2)
    assert printed[5:] == pytest.approx([test.p_value for test in study.permutations.tests], abs=0.1)


@pytest.mark.parametrize("template", ["report", "diagnostics", "handout", "worksheet", "answers"])
def test_only_a_document_that_asks_speaks_of_resampling(plants, template):
    def text(**options):
        return regreport.analyze(plants, "height ~ light", **options).render("md", template=template).decode()

    asked, plain = text(bootstrap=99, permutations=99), text()
    assert all(word in asked and word not in plain for word in ("resamples", "shuffles"))


def test_the_standard_error_interval_is_told(plants):
    analysis = regreport.analyze(plants, "height ~ light", bootstrap=500)
    error, slope = analysis.to_dict()["bootstrap"][1]["std_error"], np.polyfit(plants.light, plants.height, 1)[0]
    told = re.search(r"either side of the estimate gives ([\d.]+) to ([\d.]+) instead", analysis.render("md").decode())
    margin = 2.0017 * error  # qt(0.975, 58) in R.
    assert [float(end) for end in told.groups()] == pytest.approx([slope - margin, slope + margin], abs=0.006)


def test_resampling_a_chosen_model_admits_that_the_choice_is_not_repeated(plants):
    analysis = regreport.analyze(plants, "height ~ light + water", select="backward", bootstrap=99, permutations=99)
    assert all("not chosen again" in sentence(analysis, about) for about in ("bootstrap", "permutation"))


def test_a_document_that_cannot_show_resampling_refuses_it(command):
    status, _, error = command("plants.csv", "-f", "height ~ light", "--template", "explore", "--bootstrap", 99)
    assert status == 1 and "cannot show --bootstrap" in error
