"""One factor: the groups, Tukey's pairs and Welch's test."""

from dataclasses import replace

import numpy as np

from regreport.columns import Array
from regreport.models.linear import LinearModel
from regreport.numerics.distributions import f_p_value, tukey_critical, tukey_p_value
from regreport.results.estimates import FTest
from regreport.results.models import Groups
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
