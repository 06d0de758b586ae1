"""The findings on page one."""

import math

import numpy as np

from regreport.formula.shapes import expanded
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.inference import overall_test_text, single_test_text
from regreport.wording.intercept import intercept_sentence
from regreport.wording.terms import interaction_sentences, lead_sentence, term_sentences

MOST_LEADS = 3


def finding_sentences(words: Wording) -> list[str]:
    results, say, good = words.results, words.say.summary, words.results.goodness
    if results.kind == "mean":
        return [intercept_sentence(words)]
    if results.groups:
        return _group_findings(words)
    meanings = [meaning for meaning in results.meanings if meaning.known]
    if len(meanings) > MOST_LEADS:
        meanings = sorted(meanings, key=lambda meaning: meaning.largest_t, reverse=True)[: MOST_LEADS - 1]
    if meanings and (meanings[0].moderators or meanings[0].curves):
        leads = term_sentences(words, meanings[0])[
            : max(3, 1 + min(len(meanings[0].curves), 4))
        ] + interaction_sentences(words, meanings[0].predictor)
    else:
        leads = [lead_sentence(words, meaning, meaning.lead) for meaning in meanings]
    if results.exact:
        return [say.exact(spare_rows=bool(good.df_residual)), *leads]
    sigma = (
        None
        if words.options.weights or results.scale.base or math.isnan(good.sigma)
        else words.y.gap(numbers.number(good.sigma))
    )
    r_squared = good.r_squared if good.centred and good.r_squared >= 0 and not words.formula.offsets else None
    if results.kind == "simple":
        test, effect, evidence = single_test_text(words), results.diagnosis.effect_on_tests, ""
        if test and results.single_test and effect != "void":
            transformed = words.x if expanded(words.formula.variables[0], results.recipes).kind != "name" else None
            evidence = say.slope_evidence(
                test=test, doubted=effect == "doubtful", opposed=results.single_test.opposed, transformed=transformed
            )
        return [*leads, evidence, say.line_fit(r_squared=r_squared, sigma=sigma)]
    names = words.predictor_names
    opening = (
        say.model_fit(predictors=names, r_squared=r_squared, sigma=sigma, test=overall_test_text(words))
        if names
        else ""
    )
    clearest = (
        [words.name(meaning.predictor) for meaning in meanings]
        if len(names) > MOST_LEADS and all(m.largest_t for m in meanings)
        else []
    )
    return [opening, say.clearest(clearest) if clearest else "", *leads]


def _group_findings(words: Wording) -> list[str]:
    results, say, groups = words.results, words.say.summary, words.results.groups
    assert groups
    x, levels = words.name(groups.factor), groups.factor.column.levels
    test = single_test_text(words) if words.options.alternative != "two-sided" else overall_test_text(words)
    sentences = [say.group_evidence(x=x, levels=levels, test=test)] if test else []
    if results.exact:
        sentences.append(say.exact(spare_rows=bool(results.goodness.df_residual)))
    if len(levels) == 2:
        return [*sentences, lead_sentence(words, results.meanings[0], results.meanings[0].differences[0])]
    means = groups.means.value
    if np.ptp(means) > 1e-12 * np.abs(means).max():
        ends = (int(np.argmin(means)), int(np.argmax(means)))
        decimals = max(numbers.decimals_for(float(np.abs(means).max())), numbers.decimals_for(float(np.ptp(means)), 2))
        low, high = (words.y.estimate(means[i], numbers.fixed(means[i], decimals)) for i in ends)
        sentences.append(say.group_means(x=x, lowest=levels[ends[0]], low=low, highest=levels[ends[1]], high=high))
    if test and len(groups.first):
        sentences.append(say.pairs(clear=len(groups.clear_pairs(words.options.alpha)), total=len(groups.first)))
    return sentences
