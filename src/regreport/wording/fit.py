"""The sentences for σ̂, R², r and the sums of squares."""

import math

import numpy as np

from regreport.findings.evidence import correlation_strength
from regreport.models.anova import Goodness
from regreport.models.descriptives import bivariate
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.unusual import RowWords


def sigma_sentence(words: Wording) -> str:
    fit, say, scale = words.model.fit, words.say.fit, words.study.scale
    if fit.exact:
        return say.sigma_perfect() if fit.df_residual else say.sigma_saturated(fit.rank)
    size = words.y.gap(numbers.number(fit.sigma))
    if words.options.weights:
        return say.sigma_weighted(size, words.vocabulary.column(words.options.weights))
    if scale.base:
        factor = float(scale.ratio(fit.sigma if scale.base > 1 else -fit.sigma))
        decimals = max(numbers.decimals_for(factor), numbers.decimals_for(factor - 1, 2))
        return say.sigma_logged(
            numbers.number(fit.sigma), numbers.fixed(factor, decimals) if math.isfinite(factor) else None
        )
    return say.sigma(size, words.study.kind)


def r_squared_sentence(words: Wording) -> str:
    study, say, good = words.study, words.say.fit, words.study.goodness
    if study.kind == "mean" or not good.test.df or math.isnan(good.r_squared):
        return say.r_squared_none()
    if not good.centred:
        return say.r_squared_uncentred(good.r_squared)
    by = words.name(study.predictors.live[0]) if study.kind == "groups" else None
    transformed = study.scale.bent
    return say.r_squared(
        good.r_squared, by, transformed, bool(words.options.weights), bool(study.model.formula.offsets)
    )


def correlation_sentence(words: Wording) -> str:
    simple = words.study.simple
    if simple is None:
        return ""
    r = simple.correlation
    say, diagnosis, weighted = words.say.fit, words.study.diagnosis, bool(words.options.weights)
    if diagnosis.main_concern == "linearity" and words.model.formula.intercept:
        return say.correlation_of_a_curve(words.x, r, weighted)
    if diagnosis.main_concern == "influence" and (refit := diagnosis.unusual.refit):
        design, rows = refit.design, RowWords(words).named(diagnosis.unusual.influential)
        x = design.value(design.formula.variables[0]).values
        rest = bivariate(x, design.response, design.sample.weights).correlation if np.ptp(x) else math.nan
        if math.isnan(rest) or rest * r < 0 or correlation_strength(rest) != correlation_strength(r):
            return say.correlation_of_a_few_rows(words.x, r, weighted, rows, rest, correlation_strength(rest))
    return say.correlation(words.x, r, correlation_strength(r), weighted)


def sums_decimals(good: Goodness) -> int:
    """For the three sums of squares, with one more if that makes them add up as printed."""
    parts = (good.test.sum_sq, good.sse)
    least = max(numbers.decimals_for(good.sst, 4), *(numbers.decimals_for(v, 2) for v in parts if v), 0)
    return least + 1 if good.sst < 1e5 and _add_up(good, least + 1) and not _add_up(good, least) else least


def _add_up(good: Goodness, decimals: int) -> bool:
    total, model, error = (numbers.parsed(numbers.fixed(v, decimals)) for v in (good.sst, good.test.sum_sq, good.sse))
    return math.isclose(total, model + error, rel_tol=1e-14)


def sums_sentence(words: Wording) -> str:
    good = words.study.goodness
    if not good.test.df:
        return ""
    decimals = sums_decimals(good)
    texts = [numbers.fixed(value, decimals) for value in (good.sst, good.test.sum_sq, good.sse)]
    return words.say.fit.sums(*texts, good.centred, _add_up(good, decimals))
