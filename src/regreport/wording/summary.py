"""The findings on page one. Whole sentences are offered in order of importance, and kept while there is room."""

import math
import re
from itertools import product

import numpy as np

from regreport.results.predictors import Predictor
from regreport.results.terms import Difference, TermMeaning
from regreport.wording import numbers
from regreport.wording.changes import DifferenceText
from regreport.wording.context import Wording
from regreport.wording.inference import overall_test_text, single_test_text
from regreport.wording.intercept import intercept_sentence
from regreport.wording.terms import curve_texts, held_names, usual_step, worded

MOST_WORDS = 100
LONGEST_SENTENCE = 30  # Outside its brackets.
MOST_NAMED = 4
MOST_CELLS = 64
PARTS = ("opening", "finding", "second", "list", "more", "interaction", "significant", "evidence", "pairs", "fit")


class Draft:
    """The findings so far, by part. A later offer for a part replaces the earlier one if it fits."""

    def __init__(self, room: int) -> None:
        self.parts, self._room = dict.fromkeys(PARTS, ""), room

    def offer(self, part: str, text: str, **others: str) -> bool:
        """Take the text, with any other parts that go with it, if it fits. Return whether it did."""
        parts = self.parts | {part: text} | others
        outside_brackets = re.sub(r"\s\([^()]*\)", "", " ".join([text, *others.values()]))
        lengths = (len(sentence.split()) for sentence in re.split(r"(?<=\.)\s+(?=[A-Z])", outside_brackets))
        if (
            fits := bool(text)
            and max(lengths) <= LONGEST_SENTENCE
            and len(" ".join(parts.values()).split()) <= self._room
        ):
            self.parts = parts
        return fits


def finding_sentences(words: Wording, caveat: str, *, misleading: bool = False) -> list[str]:
    """Return as much of the findings as fits in the summary beside the caveat, which may call them misleading.

    The last is the sentence on the fit, even if it is empty.
    """
    results, draft = words.results, Draft(MOST_WORDS - len(caveat.split()))
    meanings = [meaning for meaning in results.meanings if meaning.known]
    if results.exact and results.kind != "mean":
        draft.offer("opening", words.say.summary.exact(spare_rows=bool(results.goodness.df_residual)))
    if results.kind == "mean":
        draft.offer("finding", intercept_sentence(words))
    elif results.groups and meanings:
        _offer_groups(words, draft, meanings[0])
    elif results.kind == "simple" and meanings and not meanings[0].curves:
        _offer_line(words, draft, meanings[0], misleading)
    else:
        _offer_model(words, draft, [m for m in meanings if not m.is_block] or meanings)
    return list(draft.parts.values())


def _has_tests(words: Wording) -> bool:
    return not words.results.exact and words.results.diagnosis.effect_on_tests != "void"


def _is_doubted(words: Wording) -> bool:
    return words.results.diagnosis.effect_on_tests != "none"


def _fit(words: Wording, *, full: bool) -> str:
    results, good = words.results, words.results.goodness
    if results.exact:
        return ""
    in_units = full and not (words.options.weights or results.scale.bent or math.isnan(good.sigma))
    in_units &= results.diagnosis.response_kind != "binary"
    share = good.r_squared if good.centred and good.r_squared >= 0 and not words.formula.offsets else None
    return words.say.summary.fit(
        r_squared=None if share is None else words.as_stated(share),
        sigma=words.y.gap(numbers.number(words.as_stated(good.sigma))) if in_units else None,
        test=overall_test_text(words) if full and results.kind == "general" and _has_tests(words) else None,
        is_line=results.kind == "simple" and _is_straight(words, results.predictors.live[0]),
        with_count=full and (results.kind == "general" or not _has_tests(words)),
    )


def _is_straight(words: Wording, predictor: Predictor) -> bool:
    return predictor.shape != "polynomial" and not words.name(predictor).is_zero_one


def _told(words: Wording, meaning: TermMeaning, difference: Difference) -> DifferenceText:
    elastic = difference.kind == "doubling" and words.results.scale.base
    return worded(words, meaning, difference.per_percent(10) if elastic else usual_step(meaning, difference))


def _offer_line(words: Wording, draft: Draft, meaning: TermMeaning, misleading: bool) -> None:
    results, say, test = words.results, words.say.summary, single_test_text(words)
    d, tested = _told(words, meaning, meaning.known[-1]), _has_tests(words)
    draft.offer("finding", say.bare_slope(words.as_stated(results.coefficients.value[results.estimated[-1]])))
    draft.offer("finding", say.estimate(d=d, interval=False))
    draft.offer("fit", _fit(words, full=False))
    draft.offer("finding", say.estimate(d=d, interval=tested))
    if test and results.single_test and tested:
        draft.offer(
            "evidence", say.slope_evidence(test=test, doubted=_is_doubted(words), opposed=results.single_test.opposed)
        )
    if words.is_randomized(meaning.predictor) and tested and not d.end:
        draft.offer("finding", words.say.terms.randomized_slope(d=d, held=[]))
    elif test and tested and not misleading and results.goodness.centred and not words.formula.offsets:
        if test.rejects and not d.end:
            draft.offer("finding", say.trend(d))
        elif not test.rejects and words.options.alternative == "two-sided":
            draft.offer("finding", say.no_trend(d))
    draft.offer("fit", _fit(words, full=True))


def _offer_groups(words: Wording, draft: Draft, meaning: TermMeaning) -> None:
    say, groups = words.say.summary, words.results.groups
    assert groups
    x, levels, means = words.name(groups.factor), groups.factor.column.levels, groups.means.value
    test = single_test_text(words) if words.options.alternative != "two-sided" else overall_test_text(words)
    if len(levels) == 2:
        d = worded(words, meaning, meaning.known[0])
        draft.offer("finding", say.two_groups(d=d, means=None))
        draft.offer("finding", say.two_groups(d=d, means=_means(words, means[::-1])))
    elif np.ptp(means) > 1e-12 * np.abs(means).max():
        ends = [int(np.argmin(means)), int(np.argmax(means))]
        settings = [[words.setting(groups.factor, i)] for i in ends]
        draft.offer(
            "finding", say.group_means(ends=list(zip(settings, _means(words, means[ends]), strict=True)), held=False)
        )
    if test:
        draft.offer("evidence", say.group_evidence(x=x, levels=levels, test=test))
    draft.offer("fit", _fit(words, full=False))
    if test and len(levels) > 2 and len(groups.first):
        draft.offer("pairs", say.pairs(clear=len(groups.clear_pairs(words.options.alpha)), total=len(groups.first)))


def _means(words: Wording, values: np.ndarray) -> list[str]:
    """Format predicted means alike, in the original units where the response is logged."""
    y = words.outcome
    if words.results.scale.base:
        values = words.results.scale.ratio(values)
    size = values.min() if words.results.scale.base else np.abs(values).max()
    decimals = max(numbers.decimals_for(float(size)), numbers.decimals_for(float(np.ptp(values)), 2))
    return [y.estimate(value, numbers.at_least(value, decimals)) for value in values]


def _p_values(words: Wording, meanings: list[TermMeaning]) -> dict[Predictor, float]:
    """Return each predictor's p-value: that of its own terms or, if it is significant, of an interaction with it."""
    found = {meaning.predictor: meaning.p_value for meaning in meanings}
    for first, second, test in words.results.interactions:
        for predictor in {first, second} & found.keys() if test.p_value < words.options.alpha else ():
            found[predictor] = float(np.fmin(found[predictor], test.p_value))
    return found


def _offer_model(words: Wording, draft: Draft, meanings: list[TermMeaning]) -> None:
    alpha, p_values = words.options.alpha, _p_values(words, meanings)
    ranked = sorted(meanings, key=lambda m: (np.nan_to_num(p_values[m.predictor], nan=1), -m.largest_t))
    telling = [m for m in ranked if not p_values[m.predictor] >= alpha] or ranked[:1]
    # Of two crossed predictors, the one with a slope or a curve tells their story.
    shaped = [
        m
        for m in meanings
        if (m.moderators or m.curves) and any(m is other or m.predictor in other.moderators for other in telling)
    ]
    shaped.sort(key=lambda m: not (m.curves or m.known[0].is_slope))
    listed = [(m, d) for m in telling if m not in shaped for d in _leading(words, m)][:MOST_NAMED]
    if shaped:
        _offer_shape(words, draft, shaped[0], "finding")
    significance = _significance(words, ranked, p_values, _is_doubted(words) and not draft.parts["interaction"])
    if len(ranked) > 1 and significance and not shaped and all(p >= alpha for p in p_values.values()):
        draft.offer("opening", significance[0])
        significance, listed = [], []
    offer_list = _List(words, draft, listed).offer
    if not draft.parts["finding"]:
        offer_list(1)
    draft.offer("fit", _fit(words, full=False))
    for text in significance[:2]:
        draft.offer("significant", text)
    offer_list(1)
    offer_list(2)
    for text in significance[2:]:
        draft.offer("significant", text)
    for second in [m for m in shaped[1:] if shaped[0].predictor not in m.moderators][:1]:
        _offer_shape(words, draft, second, "second")
    if shaped and draft.parts["finding"]:
        _offer_beside_slopes(words, draft, shaped)
    most = max((count for count in (1, 2, 3) if offer_list(count)), default=0)
    intervals = offer_list(most, intervals=True)
    draft.offer("fit", _fit(words, full=True))
    offer_list(MOST_NAMED, intervals=intervals)


class _List:
    """The findings that are one difference each. Only a summary's first finding says what is held fixed."""

    def __init__(self, words: Wording, draft: Draft, listed: list[tuple[TermMeaning, Difference]]) -> None:
        self._words, self._draft, self._listed = words, draft, listed
        self._texts = [_told(words, *item) for item in listed]

    def offer(self, count: int, *, intervals: bool = False) -> bool:
        """Offer this many of the findings, with two in the first sentence if it can hold them."""
        words, say, texts, listed = self._words, self._words.say.summary, self._texts[:count], self._listed
        if not 0 < count <= len(listed):
            return False
        if self._draft.parts["finding"]:
            return self._draft.offer("more", say.more_findings(differences=texts, unit=True))
        # An interval for the widest gap among many levels would not allow for its having been picked out.
        shown = [intervals and _has_tests(words) and d in m.differences for m, d in listed]
        held, alone = held_names(words, listed[0][0]), all(m is listed[0][0] for m, _ in listed[:count])
        return any(
            self._draft.offer(
                "list",
                say.findings(differences=texts[:first], held=held, alone=alone, intervals=shown),
                more=say.more_findings(differences=texts[first:], unit=False) if count > first else "",
            )
            for first in (2, 1)
        )


def _leading(words: Wording, meaning: TermMeaning) -> list[Difference]:
    """Return the differences to list: a slope, or the gap between a factor's highest and lowest levels."""
    known, predictors, factor = meaning.known, words.results.predictors, meaning.predictor
    if known[0].kind != "level" or len(known) == 1:
        return known[:1]
    if len(known) == 2 == len(predictors.live) and all(d.estimate.p_value < words.options.alpha for d in known):
        return known
    heights = {known[0].start: 0.0} | {d.end: d.estimate.value for d in known}
    low, high = (pick(heights, key=heights.__getitem__) for pick in (min, max))
    gap = predictors.estimate(*predictors.contrast({factor: low}, {factor: high}))[0]
    return [Difference("level", low, high, {}, gap)]


def _significance(
    words: Wording, ranked: list[TermMeaning], p_values: dict[Predictor, float], doubted: bool
) -> list[str]:
    """Return the sentence on which predictors are significant, from its briefest form to its fullest."""
    say, results = words.say.summary, words.results
    if results.exact or not ranked or np.isnan(list(p_values.values())).any():
        return []
    blocks = [words.name(m.predictor) for m in results.meanings if m.is_block and m not in ranked]
    if len(ranked) == 1:
        p = numbers.p_statement(ranked[0].p_value, words.options.alpha)
        facts = {"significant": ranked[0].p_value < words.options.alpha, "p": p, "doubted": doubted}
        sole = say.sole_predictor(x=words.name(ranked[0].predictor), blocks=blocks, **facts)
        return [sole] if blocks or results.statement else []
    if len(ranked) == 2 and any(test.p_value < words.options.alpha for *_, test in results.interactions):
        return []  # The interaction says it all.
    clear, unclear = (
        [words.name(m.predictor) for m in ranked if (p_values[m.predictor] < words.options.alpha) == wanted]
        for wanted in (True, False)
    )
    return [
        say.significant(clear=clear, unclear=unclear, most=most, blocks=blocks, doubted=doubted)
        for most in (0, MOST_NAMED, 2 * MOST_NAMED)
    ]


def _offer_shape(words: Wording, draft: Draft, meaning: TermMeaning, part: str) -> None:
    """Offer a curve by its shape, and an interaction by each group's slope or by the predicted means."""
    say, known = words.say.summary, meaning.known
    held = held_names(words, meaning) if not draft.parts["finding"] else []
    tests = [found for found in words.results.interactions if meaning.predictor in found[:2]]
    clearest = min(tests, key=lambda found: found[2].p_value, default=None)
    test = words.f_text(clearest[2]) if clearest else None
    if meaning.curves:
        curves = [say.curve(c=c, held=[] if i else held) for i, c in enumerate(curve_texts(words, meaning))]
        for count in (1, len(curves)):
            draft.offer(part, " ".join(curves[:count]))
    elif known[0].is_slope:
        ordered = sorted(known, key=lambda d: d.estimate.value)
        for shown in filter(None, (ordered[:1] + ordered[1:][-1:], known if len(known) <= MOST_NAMED else [])):
            texts = [_told(words, meaning, d) for d in shown]
            draft.offer(part, say.slopes(differences=texts, extremes=len(shown) < len(known), held=held))
    else:
        draft.offer(part, _cell_means(words, meaning))
        one_pair = len({(d.start, d.end) for d in known}) == 1 and not known[0].is_slope
        if one_pair and len(known) <= 3 and (not draft.parts[part] or (test and test.rejects)):
            draft.offer(part, say.conditional(differences=[_told(words, meaning, d) for d in known], held=held))
    if clearest and test and not draft.parts["interaction"]:
        first, second = map(words.name, clearest[:2])
        draft.offer("interaction", say.interaction(first=first, second=second, test=test, doubted=_is_doubted(words)))


def _offer_beside_slopes(words: Wording, draft: Draft, shaped: list[TermMeaning]) -> None:
    """Where groups have their own slopes, offer the direction that all share, and the gap between two groups."""
    say, slopes, first = words.say.summary, shaped[0].known, shaped[0]
    if not slopes[0].is_slope or first.held or not _has_tests(words) or not all(p.discrete for p in first.moderators):
        return
    signs = {np.sign(d.estimate.value) if d.estimate.p_value < words.options.alpha else 0 for d in slopes}
    if signs in ({1}, {-1}) and len(slopes) == len(first.differences):
        draft.offer("opening", say.shared_trend(_told(words, first, slopes[0])))
    for groups in (m for m in shaped[1:] if [m.predictor] == first.moderators):
        if len(groups.differences) == 1 and not groups.unsupported:
            draft.offer("second", say.conditional(differences=[_told(words, groups, groups.known[0])], held=[]))


def _cell_means(words: Wording, meaning: TermMeaning) -> str:
    """Give the lowest and the highest prediction among the combinations of crossed factors."""
    results, crossed = words.results, [meaning.predictor, *meaning.moderators]
    if not all(p.discrete for p in crossed) or math.prod(len(p.distinct) for p in crossed) > MOST_CELLS:
        return ""
    cells = np.array(list(product(*(p.distinct for p in crossed))))
    means = results.predictors.mean_at(dict(zip(crossed, cells.T, strict=True))).value
    if np.isnan(means).all() or (meaning.held and not results.rows):
        return ""
    ends = [int(np.nanargmin(means)), int(np.nanargmax(means))]
    settings = [list(map(words.setting, crossed, cells[i])) for i in ends]
    told = list(zip(settings, _means(words, means[ends]), strict=True))
    return words.say.summary.group_means(ends=told, held=bool(meaning.held))
