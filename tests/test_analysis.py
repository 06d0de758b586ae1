import html
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import regreport


def test_the_three_tables(plants):
    analysis, refit = regreport.analyze(plants, "height ~ light + soil"), smf.ols("height ~ light + soil", plants).fit()
    assert analysis.tidy().term.tolist() == ["(Intercept)", "light", "soilloam", "soilsand"]
    assert sorted(analysis.tidy().std_error) == pytest.approx(sorted(refit.bse))
    assert analysis.glance().r_squared.item() == pytest.approx(refit.rsquared)
    assert analysis.augment()[".cooksd"].to_numpy() == pytest.approx(refit.get_influence().cooks_distance[0])


def test_predict_takes_a_frame_or_a_dict(plants):
    analysis, new = regreport.analyze(plants, "height ~ light + soil", level=0.9), plants.loc[[9, 4]]
    expected = smf.ols("height ~ light + soil", plants).fit().get_prediction(new).summary_frame(alpha=0.1)
    found = analysis.predict(new)
    assert found.index.tolist() == [9, 4]
    assert found.pred_high.to_numpy() == pytest.approx(expected.obs_ci_upper.to_numpy())
    assert analysis.predict(new.loc[9].to_dict()).fit.item() == pytest.approx(expected["mean"].iloc[0])


def test_later_changes_to_the_frame_or_the_tables_change_nothing(plants):
    expected = regreport.analyze(plants.copy(), "height ~ light").to_dict()
    analysis = regreport.analyze(plants, "height ~ light")
    plants.loc[:, "light"] = 0.0
    terms, rows = analysis.tidy(), analysis.augment()
    terms.loc[:, "estimate"] = 0.0
    rows.loc[:, ["light", ".resid"]] = 0.0
    assert analysis.to_dict() == expected


def test_a_notebook_shows_the_report(plants):
    shown = regreport.analyze(plants, "height ~ light", title="<T>")._repr_html_()
    assert shown.startswith("<iframe")
    assert "<h1>&lt;T&gt;</h1>" in html.unescape(shown)


def test_threads_give_the_same_pages(plants):
    def page(level):
        return regreport.analyze(plants, "height ~ light", level=level, cases=f"set {level}")._repr_html_()

    levels = [0.8, 0.9, 0.95, 0.99]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(page, levels)) == list(map(page, levels))


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda data: regreport.analyze(data, "height ~ light", levle=0.9), "Did you mean 'level'"),
        (lambda data: regreport.analyze(np.eye(3), "height ~ light"), "DataFrame"),
        (lambda data: regreport.analyze(data, "height ~ light").save("out.html", level=0.9), "to analyze"),
        (lambda data: regreport.analyze(data, "height ~ soil").predict(pd.DataFrame({"soil": ["peat"]})), "peat"),
    ],
)
def test_refusals(plants, attempt, cause):
    with pytest.raises(regreport.RegreportError, match=cause):
        attempt(plants)
