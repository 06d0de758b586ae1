"""Hypotheses, tests and intervals in words."""

import numpy as np

from regreport.findings.values import sensible_step
from regreport.model.groups import Groups
from regreport.wording import numbers
from regreport.wording.equation import column_name
from regreport.wording.voice import TestWords, Voice

MOST_PAIRS_NAMED = 10


def single_test_words(voice: Voice) -> TestWords | None:
    test = voice.study.single_test
    return voice.t_words(voice.model.coefficients.statistic[test.column], test.p_value) if test else None


def opposed(voice: Voice) -> bool:
    """Whether the estimate is on the other side of zero from a one-sided alternative."""
    test = voice.study.single_test
    side = {"greater": 1, "less": -1}.get(voice.options.alternative, 0)
    return bool(test and side * voice.model.coefficients.value[test.column] < 0)


def overall_test_words(voice: Voice) -> TestWords | None:
    return voice.f_words(voice.study.goodness.test)


def hypotheses(voice: Voice) -> list[str]:
    study, say = voice.study, voice.say.inference
    alternative = voice.options.alternative
    if study.kind == "mean":
        return [say.mean_null(), say.mean_alternative(alternative)]
    if study.kind == "simple":
        return [
            say.slope_null(voice.x, study.goodness.centred),
            say.slope_alternative(voice.x, alternative, study.goodness.centred),
        ]
    if study.groups:
        factor = study.groups.factor
        x, levels = voice.name(factor), factor.column.levels
        return [say.groups_null(x, len(levels)), say.groups_alternative(x, levels, alternative)]
    return [
        say.overall_null(study.goodness.centred, study.model.formula.intercept, bool(study.model.formula.offsets)),
        say.overall_alternative(),
    ]


def test_sentences(voice: Voice) -> list[str]:
    study, say = voice.study, voice.say.inference
    if voice.model.fit.exact:
        return [say.no_tests(bool(voice.model.fit.df_residual))]
    alternative, single, overall = voice.options.alternative, single_test_words(voice), overall_test_words(voice)
    if study.single_test and single and (not study.groups or alternative != "two-sided"):
        estimate = voice.model.coefficients[study.single_test.column]
        size, error = numbers.number(estimate.value), numbers.number(estimate.std_error)
        return [say.single_test(study.kind, size, error, single, alternative, opposed(voice)), say.decision(single)]
    if overall is None:
        return [say.no_overall_test(bool(len(voice.model.covariance.blind)))] if study.goodness.test.df else []
    by = voice.name(study.groups.factor) if study.groups else None
    return [
        say.groups_test(by, overall, voice.model.classical) if by else say.overall_test(overall),
        say.decision(overall),
    ]


def interval_sentence(voice: Voice) -> str:
    study = voice.study
    if study.single_test is None or study.groups:
        return ""
    estimate = voice.model.coefficients[study.single_test.column]
    if np.isnan(estimate.low):
        return ""
    _, low, high = numbers.with_interval(estimate.value, estimate.low, estimate.high)
    if study.kind == "mean":
        return voice.say.inference.mean_interval(
            voice.y.estimate(estimate.low, low), voice.y.estimate(estimate.high, high)
        )
    x, y, predictor = voice.x, voice.y, study.predictors.live[0]
    step, scaled = sensible_step(predictor.ordered) if predictor.variables[0].kind == "name" else 1, None
    if step != 1:
        _, *ends = numbers.with_interval(*(step * value for value in (estimate.value, estimate.low, estimate.high)))
        scaled = (x.gap(numbers.step(step)), y.opening(ends[0]), y.gap(ends[1]))
    return voice.say.inference.slope_interval(x, x.gap("1"), y.opening(low), y.gap(high), scaled)


def errors_sentence(voice: Voice) -> str:
    spread, say = voice.model.covariance, voice.say.inference
    if voice.model.classical or voice.model.fit.exact:
        return ""
    if voice.options.cluster:
        return say.cluster_errors(voice.vocabulary.column(voice.options.cluster), spread.df + 1)
    return say.robust_errors(spread.kind.upper(), bool(len(spread.blind)))


def clear_pairs(voice: Voice, groups: Groups) -> list[int]:
    """The pairs that differ at the user's alpha, the largest difference first."""
    found = np.flatnonzero(groups.differences.p_value < voice.options.alpha)
    return sorted(found.tolist(), key=lambda i: -abs(groups.differences.value[i]))


def pairs_sentence(voice: Voice) -> str:
    groups = voice.study.groups
    if groups is None or len(groups.first) < 2 or np.isnan(groups.differences.p_value).all():
        return ""
    levels, clear = groups.factor.column.levels, clear_pairs(voice, groups)
    x, named_level = voice.name(groups.factor), voice.say.phrases.named
    above: dict[str, list[str]] = {}
    for i in clear if len(clear) <= MOST_PAIRS_NAMED else ():
        higher, lower = (groups.second[i], groups.first[i])[:: 1 if groups.differences.value[i] > 0 else -1]
        above.setdefault(named_level(x, levels[higher]), []).append(named_level(x, levels[lower]))
    return voice.say.inference.pairs(len(groups.first), len(clear), list(above.items()))


def welch_sentence(voice: Voice) -> str:
    study = voice.study
    if study.groups is None or not study.diagnosis.checks["constant_variance"].flagged:
        return ""
    welch, usual = voice.f_words(study.groups.welch), overall_test_words(voice)
    return voice.say.inference.welch(welch, welch.rejects == usual.rejects) if welch and usual else ""


def quantity(voice: Voice, column: int) -> str:
    """What a coefficient estimates: 'slope', or 'difference in mean weight, soybean minus casein'."""
    study, model = voice.study, voice.model
    levels = study.groups.factor.column.levels if study.groups else ()
    compared = (levels[column], levels[0] if model.formula.intercept else None) if levels else None
    return voice.say.inference.quantity(study.kind, column_name(voice, model.design.columns[column]), compared)


def coefficient_interval_sentence(voice: Voice, column: int) -> str:
    b = voice.model.coefficients[column]
    _, low, high = numbers.with_interval(b.value, b.low, b.high)
    low, high = (voice.y.opening(low), voice.y.gap(high)) if voice.study.groups else (low, high)
    return interval_sentence(voice) or voice.say.inference.coefficient_interval(quantity(voice, column), low, high)


def coefficient_test_sentence(voice: Voice, column: int) -> str:
    if voice.study.kind in ("simple", "mean"):
        return " ".join(test_sentences(voice))
    b, single = voice.model.coefficients[column], voice.study.single_test
    test = voice.t_words(b.statistic, single.p_value if single else b.p_value)
    others = voice.study.kind == "general"
    return voice.say.inference.coefficient_test(quantity(voice, column), test, voice.options.alternative, others)
