"""Tukey's range and Welch's test."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from regreport.models.groups import welch_test
from regreport.numerics.distributions import tukey_critical, tukey_p_value

# From R 4.5.3: groups, df, ptukey(sqrt(2) * c(1, 3.5), lower.tail = FALSE), and qtukey(0.95) / sqrt(2).
FROM_R = [
    (3, 5, [0.608267561697392, 0.0385759380089289], 3.25391126798487),
    (3, 30, [0.582574761878936, 0.00409657767959493], 2.46527126986115),
    (3, 200, [0.577720307820381, 0.0016555633089661], 2.36129547971527),
    (5, 5, [0.845780280882391, 0.0817394062804239], 4.01150483224694),
    (5, 30, [0.853260823395406, 0.0119107063155944], 2.9006078917376),
    (5, 200, [0.855123153968256, 0.0051447415658713], 2.75282499287216),
    (20, 5, [0.998780241038403, 0.291753708607421], 5.80396158482597),
    (20, 30, [0.999937055657046, 0.113437499710913], 3.87137920265317),
    (20, 200, [0.99997983542787, 0.0660916683604065], 3.59218897583319),
]


@pytest.mark.parametrize(("groups", "df", "p_values", "critical"), FROM_R)
def test_tukey_agrees_with_r(groups, df, p_values, critical):
    assert tukey_p_value(np.array([1, -3.5]), groups, df) == pytest.approx(p_values, rel=1e-6, abs=0)
    assert tukey_critical(0.95, groups, df) == pytest.approx(critical, rel=1e-6)


@pytest.mark.parametrize("df", [1, 4, 60, 100_000])
def test_tukey_for_two_groups_is_the_t_test_far_into_the_tail(df):
    t = np.array([0.1, 2, 8, 20])
    assert tukey_p_value(t, 2, df) == pytest.approx(2 * stats.t.sf(t, df), rel=1e-7, abs=0)


def test_welch_agrees_with_r():
    """oneway.test(breaks ~ tension, warpbreaks)."""
    groups = pd.read_csv(Path(__file__).parents[1] / "oracle" / "warpbreaks.csv").groupby("tension")["breaks"]
    found = welch_test(*groups.agg(["count", "mean", "var"]).to_numpy().T)
    expected = (5.8018048548040912, 32.3199673339781697, 0.0070316506526074)
    assert (found.f, found.df_residual, found.p_value) == pytest.approx(expected, rel=1e-10, abs=0)
