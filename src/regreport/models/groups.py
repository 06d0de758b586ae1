"""One factor: the groups, Tukey's pairs and Welch's test."""

from dataclasses import replace

import numpy as np

from regreport.columns import Array
from regreport.models.linear import LinearModel
from regreport.numerics.distributions import f_p_value, t_critical, t_p_value, tukey_critical, tukey_p_value
from regreport.results.estimates import Estimate, FTest
from regreport.results.models import Groups, WelchDifference
from regreport.results.predictors import Predictors

MOST_GROUPS_PAIRED = 200  # 19,900 pairs.


def compare_groups(model: LinearModel, predictors: Predictors) -> Groups:
    factor = predictors.live[0]
    codes, k = factor.column.values.astype(np.intp), len(factor.column.levels)
    counts = np.bincount(codes, minlength=k)
    rows, _ = predictors.rows({factor: np.arange(k)})
    means = model.estimate(rows)

    weights = np.ones(len(codes)) if model.sample.weights is None else model.sample.weights
    mean_squares = np.bincount(codes, model.fit.weighted_residuals**2) / np.bincount(codes, weights)
    variances = mean_squares * counts / np.where(counts > 1, counts - 1, np.nan)
    variances[variances < 1e-24 * model.fit.sse / model.fit.n] = 0

    first, second = np.triu_indices(k if k <= MOST_GROUPS_PAIRED else 0, 1)
    pairs = model.estimate(rows[second] - rows[first])
    if not model.fit.exact and len(first):
        margin = tukey_critical(model.level, k, model.covariance.df) * pairs.std_error
        p_values = tukey_p_value(pairs.statistic, k, model.covariance.df)
        pairs = replace(pairs, p_value=p_values, low=pairs.value - margin, high=pairs.value + margin)
    plain = model.errors.classical and model.sample.weights is None and (variances > 0).all()
    welch = welch_test(counts, means.value, variances) if plain else None
    return Groups(factor, counts, means, np.sqrt(variances), first, second, pairs, welch)


def welch_test(counts: Array, means: Array, variances: Array) -> FTest:
    """Test for equal means without assuming equal spreads. R: oneway.test."""
    k, precision = len(counts), counts / variances
    between = precision @ (means - np.average(means, weights=precision)) ** 2
    imbalance = ((1 - precision / precision.sum()) ** 2 / (counts - 1)).sum() / (k**2 - 1)
    f, df = between / (k - 1) / (1 + 2 * (k - 2) * imbalance), 1 / (3 * imbalance)
    return FTest(k - 1, df, np.nan, f, f_p_value(f, k - 1, df))


def welch_difference(model: LinearModel, alternative: str) -> WelchDifference | None:
    """Compare two groups without assuming equal spreads, if that is all that the model does. R: t.test."""
    if model.kind not in ("simple", "groups") or model.fit.rank != 2 or model.fit.constant is None:
        return None
    x, y = model.design.value(model.formula.variables[0]).values, model.design.response
    groups = y[x == x.min()], y[x == x.max()]
    counts = np.array([len(group) for group in groups])
    if counts.sum() < len(y) or counts.min() < 2 or not model.errors.classical or model.sample.weights is not None:
        return None
    variances = np.array([group.var(ddof=1) for group in groups])
    if model.fit.exact or not variances.all():
        return None
    parts, gap = variances / counts, float(groups[1].mean() - groups[0].mean())
    error, df = float(np.sqrt(parts.sum())), float(parts.sum() ** 2 / (parts**2 / (counts - 1)).sum())
    t, margin = gap / error, t_critical(model.level, df) * error
    difference = Estimate(gap, error, t, float(t_p_value(t, df)), gap - margin, gap + margin)
    ratio = float(np.sqrt(variances.max() / variances.min()))
    return WelchDifference(difference, df, float(t_p_value(t, df, alternative)), ratio)
