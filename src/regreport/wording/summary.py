"""The findings on page one. Whole sentences are offered in order of importance, and kept while there is room."""

import math
import re
from collections.abc import Iterator
from itertools import product

import numpy as np

from regreport.results.predictors import Predictor
from regreport.results.terms import Difference, TermMeaning
from regreport.wording import numbers
from regreport.wording.changes import DifferenceText
from regreport.wording.context import Wording
from regreport.wording.inference import overall_test_text, single_test_text
from regreport.wording.intercept import intercept_sentence
from regreport.wording.terms import MOST_TOLD, curve_sentences, held_names, usual_step, worded

MOST_WORDS = 100
LONGEST_SENTENCE = 30  # Outside its brackets.
MOST_NAMED = 4
PARTS = ("exact", "finding", "interaction", "second", "list", "more", "significant", "evidence", "pairs", "fit")
Offers = Iterator[tuple[str, str]]  # A part and its text, which replaces any earlier text for that part.


def finding_sentences(words: Wording, caveat: str) -> list[str]:
    """Return as much of the findings as fits in the summary beside the caveat."""
    chosen, room = dict.fromkeys(PARTS, ""), MOST_WORDS - len(caveat.split())
    for part, text in _offers(words):
        draft = chosen | {part: text}
        if text and _is_short(text) and len(" ".join(draft.values()).split()) <= room:
            chosen = draft
    return list(chosen.values())


def _is_short(text: str) -> bool:
    sentences = re.split(r"(?<=\.)\s+(?=[A-Z])", re.sub(r"\s\([^()]*\)", "", text))
    return all(len(sentence.split()) <= LONGEST_SENTENCE for sentence in sentences)


def _offers(words: Wording) -> Offers:
    results = words.results
    if results.kind == "mean":
        yield "finding", intercept_sentence(words)
        return
    if results.exact:
        yield "exact", words.say.summary.exact(spare_rows=bool(results.goodness.df_residual))
    meanings = [meaning for meaning in results.meanings if meaning.known]
    if results.groups and meanings:
        yield from _group_offers(words, meanings[0])
    elif results.kind == "simple" and meanings and not meanings[0].curves:
        yield from _line_offers(words, meanings[0])
    else:
        yield from _model_offers(words, [m for m in meanings if not m.is_block] or meanings)


def _has_tests(words: Wording) -> bool:
    return not words.results.exact and words.results.diagnosis.effect_on_tests != "void"


def _is_doubted(words: Wording) -> bool:
    return words.results.diagnosis.effect_on_tests != "none"


def _fit(words: Wording, *, full: bool) -> tuple[str, str]:
    results, good = words.results, words.results.goodness
    if results.exact:
        return "fit", ""
    in_units = full and not (words.options.weights or results.scale.bent or math.isnan(good.sigma))
    share = good.r_squared if good.centred and good.r_squared >= 0 and not words.formula.offsets else None
    return "fit", words.say.summary.fit(
        r_squared=None if share is None else words.as_stated(share),
        sigma=words.y.gap(numbers.number(words.as_stated(good.sigma))) if in_units else None,
        test=overall_test_text(words) if full and results.kind == "general" and _has_tests(words) else None,
        with_count=full and (results.kind == "general" or not _has_tests(words)),
    )


def _told(words: Wording, meaning: TermMeaning, difference: Difference) -> DifferenceText:
    elastic = difference.kind == "doubling" and words.results.scale.base
    return worded(words, meaning, difference.per_percent(10) if elastic else usual_step(meaning, difference))


def _line_offers(words: Wording, meaning: TermMeaning) -> Offers:
    results, say, test = words.results, words.say.summary, single_test_text(words)
    d, tested = _told(words, meaning, meaning.known[-1]), _has_tests(words)
    yield "finding", say.bare_slope(words.as_stated(results.coefficients.value[results.estimated[-1]]))
    yield "finding", say.estimate(d=d, interval=False)
    yield _fit(words, full=False)
    yield "finding", say.estimate(d=d, interval=tested)
    if test and results.single_test and tested:
        yield "evidence", say.slope_evidence(test=test, doubted=_is_doubted(words), opposed=results.single_test.opposed)
    if words.is_randomized(meaning.predictor) and tested and not d.end:
        yield "finding", words.say.terms.randomized_slope(d=d, held=[])
    elif test and not _is_doubted(words) and results.goodness.centred and not words.formula.offsets:
        if test.rejects and not d.end:
            yield "finding", say.trend(d)
        elif not test.rejects and words.options.alternative == "two-sided":
            yield "finding", say.no_trend(d)
    yield _fit(words, full=True)


def _group_offers(words: Wording, meaning: TermMeaning) -> Offers:
    results, say, groups = words.results, words.say.summary, words.results.groups
    assert groups
    x, levels, means = words.name(groups.factor), groups.factor.column.levels, groups.means.value
    test = single_test_text(words) if words.options.alternative != "two-sided" else overall_test_text(words)
    if len(levels) == 2:
        d = worded(words, meaning, meaning.known[0])
        yield "finding", say.two_groups(d=d, means=None)
        yield "finding", say.two_groups(d=d, means=_means(words, means[::-1]))
    elif np.ptp(means) > 1e-12 * np.abs(means).max():
        ends = sorted((int(np.argmin(means)), int(np.argmax(means))), key=lambda i: results.scale.original(means[i]))
        settings = [[words.setting(groups.factor, i)] for i in ends]
        yield "finding", say.group_means(ends=list(zip(settings, _means(words, means[ends]), strict=True)), held=[])
    if test:
        yield "evidence", say.group_evidence(x=x, levels=levels, test=test)
    yield _fit(words, full=False)
    if test and len(levels) > 2 and len(groups.first):
        yield "pairs", say.pairs(clear=len(groups.clear_pairs(words.options.alpha)), total=len(groups.first))


def _means(words: Wording, values: np.ndarray) -> list[str]:
    """Format predicted means alike, in the original units where the response is logged."""
    y = words.outcome
    if words.results.scale.base:
        values = words.results.scale.ratio(values)
    decimals = max(numbers.decimals_for(float(np.abs(values).max())), numbers.decimals_for(float(np.ptp(values)), 2))
    return [y.estimate(value, numbers.at_least(value, decimals)) for value in values]


def _p_values(words: Wording, meanings: list[TermMeaning]) -> dict[Predictor, float]:
    """Return each predictor's p-value: that of its own terms or, if it is significant, of an interaction with it."""
    found = {meaning.predictor: meaning.p_value for meaning in meanings}
    for first, second, test in words.results.interactions:
        for predictor in {first, second} & found.keys() if test.p_value < words.options.alpha else ():
            found[predictor] = float(np.fmin(found[predictor], test.p_value))
    return found


def _model_offers(words: Wording, meanings: list[TermMeaning]) -> Offers:
    say, alpha, p_values = words.say.summary, words.options.alpha, _p_values(words, meanings)
    ranked = sorted(meanings, key=lambda m: (np.nan_to_num(p_values[m.predictor], nan=1), -m.largest_t))
    telling = [m for m in ranked if not p_values[m.predictor] >= alpha] or ranked[:1]
    telling = ranked if not _has_tests(words) else telling
    shaped = [m for m in telling if m.moderators or m.curves]
    shaped = [m for m in meanings if m in shaped or any(m.predictor in other.moderators for other in shaped)]
    shaped.sort(key=lambda m: not (m.curves or m.known[0].is_slope))
    listed = [(m, d) for m in telling if m not in shaped for d in _leading(m, alpha)]
    items = [(_told(words, m, d), held_names(words, m)) for m, d in listed[:MOST_NAMED]]
    significance = _significance(words, ranked, p_values)

    def listing(part: str, start: int, stop: int, interval: bool = False) -> tuple[str, str]:
        if len(items) < stop:
            return part, ""
        differences = [d for d, _ in items[start:stop]]
        if start:
            return part, say.more_findings(differences)
        one_predictor = len({m.predictor for m, _ in listed[:stop]}) == 1 and len(items) == stop
        held = items[0][1] if one_predictor else None
        return part, say.findings(differences=differences, held=held, interval=interval and _has_tests(words))

    if shaped:
        yield from _shape_offers(words, shaped[0], "finding")
    else:
        yield listing("list", 0, 1)
    yield _fit(words, full=False)
    yield from significance[:2]
    yield listing("list", 0, 1)
    yield listing("more", 1, 2) if items else ("more", "")
    yield from significance[2:]
    for second in [m for m in shaped[1:] if shaped[0].predictor not in m.moderators][:1]:
        yield from _shape_offers(words, second, "second")
    yield listing("more", 1, 3)
    yield listing("list", 0, 1, interval=True)
    yield _fit(words, full=True)
    yield listing("more", 1, 4)


def _leading(meaning: TermMeaning, alpha: float) -> list[Difference]:
    """Return the differences to list: a slope, a factor's clearest, or both of those among three levels."""
    known = meaning.known
    both = known[0].kind == "level" and len(known) == 2 and all(d.estimate.p_value < alpha for d in known)
    return known if both else [meaning.lead]


def _significance(words: Wording, ranked: list[TermMeaning], p_values: dict[Predictor, float]) -> list[tuple[str, str]]:
    """Offer the sentence on which predictors are significant, from its briefest form to its fullest."""
    say, results = words.say.summary, words.results
    if not _has_tests(words) or not ranked or np.isnan(list(p_values.values())).any():
        return []
    blocks = [words.name(m.predictor) for m in results.meanings if m.is_block and m not in ranked]
    if len(ranked) == 1:
        p = numbers.p_statement(ranked[0].p_value, words.options.alpha)
        facts = {"significant": ranked[0].p_value < words.options.alpha, "p": p, "doubted": _is_doubted(words)}
        sole = say.sole_predictor(x=words.name(ranked[0].predictor), blocks=blocks, **facts)
        return [("significant", sole)] if blocks else []
    clear, unclear = (
        [words.name(m.predictor) for m in ranked if (p_values[m.predictor] < words.options.alpha) == wanted]
        for wanted in (True, False)
    )
    return [
        ("significant", say.significant(clear=clear, unclear=unclear, most=most, blocks=blocks, doubted=_is_doubted(words)))
        for most in (0, MOST_NAMED, 2 * MOST_NAMED)
    ]


def _shape_offers(words: Wording, meaning: TermMeaning, part: str) -> Offers:
    """Offer a curve by its shape, and an interaction by each group's slope or by the predicted means."""
    results, say, known = words.results, words.say.summary, meaning.known
    crossed = [meaning.predictor, *meaning.moderators]
    if meaning.curves:
        curves = curve_sentences(words, meaning)
        yield from ((part, " ".join(curves[:count])) for count in (1, len(curves)))
    elif len(known) > 1 and len({(d.kind, d.start, d.end) for d in known}) == 1:
        ordered = sorted(known, key=lambda d: d.estimate.value)
        for shown in ([ordered[0], ordered[-1]], known if len(known) <= MOST_NAMED else []):
            texts = [_told(words, meaning, d) for d in shown]
            sentence = say.slopes if known[0].is_slope else say.conditional
            yield part, texts and sentence(differences=texts, extremes=len(shown) < len(known), held=bool(meaning.held))
    elif all(p.shape == "factor" for p in crossed) and math.prod(len(p.distinct) for p in crossed) <= MOST_TOLD**2:
        cells = np.array(list(product(*(p.distinct for p in crossed))))
        means = results.predictors.mean_at(dict(zip(crossed, cells.T, strict=True))).value
        if not np.isnan(means).all():
            ends = sorted((np.nanargmin(means), np.nanargmax(means)), key=lambda i: results.scale.original(means[i]))
            settings = [list(map(words.setting, crossed, cells[i])) for i in ends]
            told = list(zip(settings, _means(words, means[ends]), strict=True))
            yield part, say.group_means(ends=told, held=held_names(words, meaning))
    tests = [found for found in results.interactions if meaning.predictor in found[:2]]
    if tests and part == "finding" and _has_tests(words):
        first, second, test = min(tests, key=lambda found: found[2].p_value)
        if told_test := words.f_text(test):
            yield "interaction", say.interaction(first=words.name(first), second=words.name(second), test=told_test)
