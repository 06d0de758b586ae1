"""Page one's paragraph, and the paragraph in APA style."""

import math

import numpy as np

from regreport.findings.terms import Difference, TermMeaning
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.equation import column_name
from regreport.wording.inference import clear_pairs, opposed, overall_test_words, single_test_words
from regreport.wording.terms import interaction_sentences, intercept_sentence, lead_sentence, term_sentences

MOST_LEADS = 3


def finding_sentences(words: Wording) -> list[str]:
    study, say, good = words.study, words.say.summary, words.study.goodness
    fit = study.model.fit
    if study.kind == "mean":
        return [intercept_sentence(words)]
    if study.groups:
        return _group_findings(words)
    meanings = [meaning for meaning in study.meanings if any(d.known for d in meaning.differences)]
    if len(meanings) > MOST_LEADS:
        meanings = sorted(meanings, key=_strength, reverse=True)[: MOST_LEADS - 1]
    if meanings and (meanings[0].moderators or meanings[0].curves):
        leads = term_sentences(words, meanings[0])[
            : max(3, 1 + min(len(meanings[0].curves), 4))
        ] + interaction_sentences(words, meanings[0].predictor)
    else:
        leads = [lead_sentence(words, meaning, _lead(meaning)) for meaning in meanings]
    if fit.exact:
        return [say.exact(bool(fit.df_residual)), *leads]
    sigma = None if words.options.weights or study.scale.base else words.y.gap(numbers.number(fit.sigma))
    r_squared = good.r_squared if good.centred and not study.model.formula.offsets else None
    if study.kind == "simple":
        test = single_test_words(words)
        concern, evidence = study.diagnosis.main_concern, ""
        if test and concern != "linearity":  # The test of a straight line says nothing useful about a curve.
            transformed = words.x if study.model.formula.variables[0].kind != "name" else None
            alternative = words.options.alternative
            doubted = concern in ("independence", "constant_variance", "influence")
            evidence = say.slope_evidence(test, alternative, good.centred, doubted, opposed(words), transformed)
        return [*leads, evidence, say.line_fit(r_squared, sigma)]
    names = [words.name(predictor) for predictor in study.predictors.live]
    opening = say.model_fit(names, r_squared, sigma, overall_test_words(words)) if names else ""
    clearest = [words.name(meaning.predictor) for meaning in meanings] if len(names) > MOST_LEADS else []
    return [opening, say.clearest(clearest) if clearest else "", *leads]


def _lead(meaning: TermMeaning) -> Difference:
    """The first difference or, among a factor's levels, the clearest."""
    known = [difference for difference in meaning.differences if difference.known]
    return max(known, key=lambda d: np.nan_to_num(abs(d.estimate.statistic))) if known[0].kind == "level" else known[0]


def _strength(meaning: TermMeaning) -> float:
    return max((abs(d.estimate.statistic) for d in meaning.differences if d.estimate.std_error > 0), default=0)


def _group_findings(words: Wording) -> list[str]:
    study, say, groups = words.study, words.say.summary, words.study.groups
    assert groups
    x, levels = words.name(groups.factor), groups.factor.column.levels
    test = single_test_words(words) if words.options.alternative != "two-sided" else overall_test_words(words)
    sentences = [say.group_evidence(x, levels, test, words.options.alternative)] if test else []
    if study.model.fit.exact:
        sentences.append(say.exact(bool(study.model.fit.df_residual)))
    if len(levels) == 2:
        return [*sentences, lead_sentence(words, study.meanings[0], study.meanings[0].differences[0])]
    means = groups.means.value
    if np.ptp(means) > 1e-12 * np.abs(means).max():
        ends = (int(np.argmin(means)), int(np.argmax(means)))
        decimals = max(numbers.decimals_for(float(np.abs(means).max())), numbers.decimals_for(float(np.ptp(means)), 2))
        low, high = ((levels[i], words.y.estimate(means[i], numbers.fixed(means[i], decimals))) for i in ends)
        sentences.append(say.group_means(x, *low, *high))
    if test and len(groups.first):
        sentences.append(say.pairs(len(clear_pairs(words, groups)), len(groups.first)))
    return sentences


def apa_paragraph(words: Wording) -> str:
    study, say, good, model = words.study, words.say.apa, words.study.goodness, words.model
    if model.fit.exact:
        return ""

    def p_text(p: float) -> str:
        return numbers.p_statement(p, words.options.alpha).replace("\u00a00.", "\u00a0.")

    def reported(j: int) -> dict[str, object]:
        b = model.coefficients[j]
        estimate, low, high = numbers.with_interval(b.value, b.low, b.high)
        p = study.single_test.p_value if study.single_test else b.p_value
        return {
            "name": column_name(words, model.design.columns[j]),
            "b": estimate,
            "low": low,
            "high": high,
            "t": b.statistic,
            "p": p_text(p),
        }

    tested = [j for j in model.fit.kept if math.isfinite(model.coefficients.p_value[j])]
    df, one_sided = model.covariance.df, words.options.alternative != "two-sided"
    if study.kind == "mean":
        return say.mean(reported(0), df, one_sided) if tested else ""
    if math.isnan(good.test.f):
        return ""
    share = numbers.fixed(good.r_squared, max(2, numbers.decimals_for(min(good.r_squared, 1 - good.r_squared), 1)))
    overall = {
        "test": good.test,
        "p": p_text(good.test.p_value),
        "r_squared": share.removeprefix("0") if "." in share else share,
    }
    method = {"weighted": bool(words.options.weights), "errors": model.covariance.kind}
    if study.groups and one_sided:
        return say.two_groups(
            words.name(study.groups.factor), study.groups.factor.column.levels, reported(1), df, **method
        )
    if study.groups:
        return say.groups(words.name(study.groups.factor), len(study.groups.counts), **overall, **method)
    slopes = [reported(j) for j in tested if model.design.columns[j].term >= 0]
    names = [words.x] if study.simple else [words.name(predictor) for predictor in study.predictors.live]
    return say.regression(names, slopes if len(slopes) <= 6 else [], df, one_sided, good.centred, **overall, **method)
