"""Hypotheses, tests and intervals in words."""

import numpy as np

from regreport.findings.values import sensible_step
from regreport.models.groups import Groups
from regreport.wording import numbers
from regreport.wording.context import TestWords, Wording
from regreport.wording.equation import column_name

MOST_PAIRS_NAMED = 10


def single_test_words(words: Wording) -> TestWords | None:
    test = words.study.single_test
    return words.t_words(words.model.coefficients.statistic[test.column], test.p_value) if test else None


def opposed(words: Wording) -> bool:
    """Whether the estimate is on the other side of zero from a one-sided alternative."""
    test = words.study.single_test
    side = {"greater": 1, "less": -1}.get(words.options.alternative, 0)
    return bool(test and side * words.model.coefficients.value[test.column] < 0)


def overall_test_words(words: Wording) -> TestWords | None:
    return words.f_words(words.study.goodness.test)


def hypotheses(words: Wording) -> list[str]:
    study, say = words.study, words.say.inference
    alternative = words.options.alternative
    if study.kind == "mean":
        return [say.mean_null(), say.mean_alternative(alternative)]
    if study.kind == "simple":
        return [
            say.slope_null(words.x, study.goodness.centred),
            say.slope_alternative(words.x, alternative, study.goodness.centred),
        ]
    if study.groups:
        factor = study.groups.factor
        x, levels = words.name(factor), factor.column.levels
        return [say.groups_null(x, len(levels)), say.groups_alternative(x, levels, alternative)]
    return [
        say.overall_null(study.goodness.centred, study.model.formula.intercept, bool(study.model.formula.offsets)),
        say.overall_alternative(),
    ]


def test_sentences(words: Wording) -> list[str]:
    study, say = words.study, words.say.inference
    if words.model.fit.exact:
        return [say.no_tests(bool(words.model.fit.df_residual))]
    alternative, single, overall = words.options.alternative, single_test_words(words), overall_test_words(words)
    if study.single_test and single and (not study.groups or alternative != "two-sided"):
        estimate = words.model.coefficients[study.single_test.column]
        size, error = numbers.number(estimate.value), numbers.number(estimate.std_error)
        return [say.single_test(study.kind, size, error, single, alternative, opposed(words)), say.decision(single)]
    if overall is None:
        return (
            [say.no_overall_test(bool(len(words.model.covariance.leverage_one_rows)))] if study.goodness.test.df else []
        )
    by = words.name(study.groups.factor) if study.groups else None
    return [
        say.groups_test(by, overall, words.model.classical) if by else say.overall_test(overall),
        say.decision(overall),
    ]


def interval_sentence(words: Wording) -> str:
    study = words.study
    if study.single_test is None or study.groups:
        return ""
    estimate = words.model.coefficients[study.single_test.column]
    if np.isnan(estimate.low):
        return ""
    _, low, high = numbers.with_interval(estimate.value, estimate.low, estimate.high)
    if study.kind == "mean":
        return words.say.inference.mean_interval(
            words.y.estimate(estimate.low, low), words.y.estimate(estimate.high, high)
        )
    x, y, predictor = words.x, words.y, study.predictors.live[0]
    step, scaled = sensible_step(predictor.ordered) if predictor.variables[0].kind == "name" else 1, None
    if step != 1:
        _, *ends = numbers.with_interval(*(step * value for value in (estimate.value, estimate.low, estimate.high)))
        scaled = (x.gap(numbers.step(step)), y.opening(ends[0]), y.gap(ends[1]))
    return words.say.inference.slope_interval(x, x.gap("1"), y.opening(low), y.gap(high), scaled)


def errors_sentence(words: Wording) -> str:
    spread, say = words.model.covariance, words.say.inference
    if words.model.classical or words.model.fit.exact:
        return ""
    if words.options.cluster:
        return say.cluster_errors(words.vocabulary.column(words.options.cluster), spread.df + 1)
    return say.robust_errors(spread.kind.upper(), bool(len(spread.leverage_one_rows)))


def clear_pairs(words: Wording, groups: Groups) -> list[int]:
    """The pairs that differ at the user's alpha, the largest difference first."""
    found = np.flatnonzero(groups.differences.p_value < words.options.alpha)
    return sorted(found.tolist(), key=lambda i: -abs(groups.differences.value[i]))


def pairs_sentence(words: Wording) -> str:
    groups = words.study.groups
    if groups is None or len(groups.first) < 2 or np.isnan(groups.differences.p_value).all():
        return ""
    levels, clear = groups.factor.column.levels, clear_pairs(words, groups)
    x, named_level = words.name(groups.factor), words.say.phrases.named
    above: dict[str, list[str]] = {}
    for i in clear if len(clear) <= MOST_PAIRS_NAMED else ():
        higher, lower = (groups.second[i], groups.first[i])[:: 1 if groups.differences.value[i] > 0 else -1]
        above.setdefault(named_level(x, levels[higher]), []).append(named_level(x, levels[lower]))
    return words.say.inference.pairs(len(groups.first), len(clear), list(above.items()))


def welch_sentence(words: Wording) -> str:
    study = words.study
    if study.groups is None or not study.diagnosis.checks["constant_variance"].flagged:
        return ""
    welch, usual = words.f_words(study.groups.welch), overall_test_words(words)
    return words.say.inference.welch(welch, welch.rejects == usual.rejects) if welch and usual else ""


def quantity(words: Wording, column: int) -> str:
    """What a coefficient estimates: 'slope', or 'difference in mean weight, soybean minus casein'."""
    study, model = words.study, words.model
    levels = study.groups.factor.column.levels if study.groups else ()
    compared = (levels[column], levels[0] if model.formula.intercept else None) if levels else None
    return words.say.inference.quantity(study.kind, column_name(words, model.design.columns[column]), compared)


def coefficient_interval_sentence(words: Wording, column: int) -> str:
    b = words.model.coefficients[column]
    _, low, high = numbers.with_interval(b.value, b.low, b.high)
    low, high = (words.y.opening(low), words.y.gap(high)) if words.study.groups else (low, high)
    return interval_sentence(words) or words.say.inference.coefficient_interval(quantity(words, column), low, high)


def coefficient_test_sentence(words: Wording, column: int) -> str:
    if words.study.kind in ("simple", "mean"):
        return " ".join(test_sentences(words))
    b, single = words.model.coefficients[column], words.study.single_test
    test = words.t_words(b.statistic, single.p_value if single else b.p_value)
    others = words.study.kind == "general"
    return words.say.inference.coefficient_test(quantity(words, column), test, words.options.alternative, others)
