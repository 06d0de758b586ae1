"""The sentences for the intercept and for each predictor."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from regreport.columns import typeable
from regreport.findings.evidence import looks_like_codes
from regreport.findings.terms import Difference, TermMeaning, interaction_tests, unsupported
from regreport.models.descriptives import aliases
from regreport.models.predictors import Predictor
from regreport.wording import numbers
from regreport.wording.changes import Change, change, ratio_texts
from regreport.wording.context import Setting, Wording
from regreport.wording.equation import column_name

MOST_TOLD = 8  # Differences in the sentences for one predictor; with more, a table has them.
MOST_INTERACTIONS = 10


@dataclass(frozen=True)
class Told:
    """A difference, ready for a sentence."""

    start: str
    end: str
    step: str
    at: list[Setting]
    change: Change
    from_reference: bool
    is_jump: bool  # From just below `end` to just above it.


def told(words: Wording, meaning: TermMeaning, difference: Difference) -> Told:
    x, size = words.name(meaning.predictor), difference.end - difference.start
    step = x.gap(numbers.number(size) if difference.kind == "sd" else numbers.step(size))
    if difference.kind == "transformed":
        step = numbers.step(size)
    ends = (
        [
            x.value(round(value, numbers.decimals_for(size) - 4) if difference.kind == "jump" else value)
            for value in (difference.start, difference.end)
        ]
        if difference.kind in ("level", "between", "jump")
        else ["", ""]
    )
    at = [words.setting(*pair) for pair in difference.at.items()]
    size_told = change(words, difference.estimate, prefer_ratio=difference.kind == "doubling")
    return Told(ends[0], ends[1], step, at, size_told, words.model.formula.intercept, difference.kind == "jump")


def lead_sentence(words: Wording, meaning: TermMeaning, difference: Difference) -> str:
    predictor = meaning.predictor
    x = words.vocabulary.variable(predictor.variables[0]) if difference.kind == "transformed" else words.name(predictor)
    held = [words.name(other) for other in meaning.held]
    sentence = getattr(words.say.terms, "level_difference" if difference.kind == "level" else difference.kind)
    return sentence(x, told(words, meaning, difference), held, words.is_randomized(predictor))


def term_sentences(words: Wording, meaning: TermMeaning) -> list[str]:
    say, x = words.say.terms, words.name(meaning.predictor)
    known = [difference for difference in meaning.differences if difference.known]
    sentences = _curve_sentences(words, meaning)
    if meaning.moderators and known:
        sentences.insert(0, say.depends(x, [words.name(other) for other in meaning.moderators]))
    if len(known) > MOST_TOLD:
        extremes = [told(words, meaning, pick(known, key=lambda d: d.estimate.value)) for pick in (min, max)]
        sentences += [lead_sentence(words, meaning, known[0]), say.many(x, len(known), *extremes)]
    else:
        one_move = len({(d.kind, d.start, d.end) for d in known}) == 1
        for _, group in groupby(known, key=lambda d: one_move or (d.kind, d.kind == "jump" and d.end, *d.at.values())):
            first, *rest = group
            sentences.append(lead_sentence(words, meaning, first))
            if rest:
                more = (
                    say.more_conditions if one_move else say.more_levels if first.kind == "level" else say.more_places
                )
                sentences.append(more(x, [told(words, meaning, difference) for difference in rest]))
        sentences += _gap_sentences(words, meaning)
    forced = [difference for difference in meaning.differences if difference.forced]
    if forced:
        sentences.append(say.forced(x, [words.setting(*pair) for pair in forced[0].at.items()]))
    if missing := len(meaning.differences) - len(known) - len(forced):
        sentences.append(say.not_estimable(x, missing, bool(known)))
    if beyond := unsupported(meaning):
        factor, level, number, low, high = beyond
        sentences.append(
            say.unsupported(words.setting(factor, level), words.name(number), words.name(number).span(low, high))
        )
    if words.study.kind != "groups" and (test := words.f_words(meaning.test)):
        sentences.append(say.joint_test(x, test, meaning.predictor.shape == "factor", bool(meaning.held)))
    return sentences


def _curve_sentences(words: Wording, meaning: TermMeaning) -> list[str]:
    predictor, sentences = meaning.predictor, []
    x = words.name(predictor)
    decimals = numbers.decimals_for(predictor.high - predictor.low)
    for curve in meaning.curves if len(meaning.curves) <= MOST_TOLD // 2 else ():
        turns = [x.value(round(turn, min(decimals, 0) if x.is_date else decimals)) for turn in curve.turning_points]
        at = [words.setting(*pair) for pair in curve.at.items()]
        rises = curve.rises_first != ((words.study.scale.base or 2) < 1)
        sentences.append(
            words.say.terms.curve(x, at, bool(meaning.held), rises, curve.steepens, turns, curve.few_beyond)
        )
    return sentences


def _gap_sentences(words: Wording, meaning: TermMeaning) -> list[str]:
    gaps, scale = [], words.study.scale
    for gap in (gap for gap in meaning.gaps if gap.known):
        if scale.base:
            size, low, high = ratio_texts(*scale.ratios(gap.estimate))
        else:
            size, low, high = numbers.with_interval(gap.estimate.value, gap.estimate.low, gap.estimate.high)
            size = words.outcome.gap(size)
        gaps.append((words.setting(*next(iter(gap.at.items()))), size, low, high))
    if not gaps:
        return []
    first = meaning.differences[0]
    base = words.setting(*next(iter(first.at.items())))
    return [words.say.terms.gaps(base, gaps, first.kind == "step" and np.isclose(first.end - first.start, 1))]


def interaction_sentences(words: Wording, involving: Predictor | None = None) -> list[str]:
    tests = [test for test in interaction_tests(words.study.predictors) if involving in (None, *test[:2])]
    tests = tests[:2] if involving else tests
    return [
        words.say.terms.interaction_test(words.name(first), words.name(second), result)
        for first, second, test in (tests if len(tests) <= MOST_INTERACTIONS else ())
        if (result := words.f_words(test))
    ]


def alias_sentences(words: Wording) -> list[str]:
    model, say = words.model, words.say.terms
    found = aliases(model)
    names = [column_name(words, column) for column in model.design.columns] if found else []
    empty = [j for j in found if not model.fit.centres[j] and not model.fit.r[:, j].any()]
    others = [j for j in found if j not in empty]
    sentences = [say.empty_columns([names[j] for j in empty])] if empty else []
    sentences += [say.aliased(names[j], [names[k] for k in found[j]]) for j in others[:MOST_TOLD]]
    if len(others) > MOST_TOLD:
        sentences.append(say.more_aliased([names[j] for j in others[MOST_TOLD:]]))
    return sentences


def code_hints(words: Wording) -> list[str]:
    return [
        words.say.terms.codes(
            words.name(p), [numbers.exact(v) for v in p.distinct], typeable(p.node.head, words.study.table.names)
        )
        for p in words.study.predictors.live
        if p.node.kind == "name" and looks_like_codes(p)
    ][:3]


def intercept_sentence(words: Wording) -> str:
    study, say = words.study, words.say.intercept
    meaning = study.intercept
    if meaning is None:
        return say.absorbed() if study.goodness.centred else say.through_zero(study.kind == "simple" and words.x)
    estimate = meaning.estimate
    text, low, high = numbers.with_interval(estimate.value, estimate.low, estimate.high)
    if study.kind == "mean":
        ends = study.scale.original_interval(estimate.low, estimate.high)
        back = numbers.with_interval(*map(float, (study.scale.original(estimate.value), *ends)))
        mean = say.mean(words.y.estimate(estimate.value, text), low, high)
        shown = [*map(words.original.amount, back), numbers.UNDEFINED, numbers.UNDEFINED]
        return f"{mean} {words.say.predictions.original(words.original, *shown)}" if study.scale.undo else mean
    text = words.y.estimate(estimate.value, numbers.number(estimate.value))
    if meaning.place in ("average", "no_case"):
        return getattr(say, meaning.place)(text)
    at = [words.setting(*pair) for pair in meaning.at.items()]
    at_mean = [words.name(predictor) for predictor in meaning.at_mean]
    plain = not any(value for p, value in meaning.at.items() if p.shape != "factor")
    typical = float(study.scale.original(estimate.value)) if study.scale.undo else np.nan
    original = words.original.estimate(typical, numbers.number(typical)) if np.isfinite(typical) else None
    opening = say.meaning(text, at, plain, at_mean, words.original, original)
    numeric = [p for p in meaning.outside or meaning.at if p.shape != "factor"]
    ranges = [(words.name(p), words.name(p).span(p.low, p.high), words.name(p).value(meaning.at[p])) for p in numeric]
    if not study.scale.undo and not words.y.is_date and estimate.value < 0 <= words.model.design.response.min():
        return f"{opening} {say.negative(ranges if meaning.outside else [], study.kind == 'simple')}"
    if not ranges and meaning.place == "inside":
        return f"{opening} {say.reference(len(at))}"
    return f"{opening} {getattr(say, meaning.place)(ranges, study.kind == 'simple')}"
