"""The sentences for the intercept and for each predictor."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from regreport.findings.evidence import looks_like_codes
from regreport.findings.terms import Difference, TermReading, interaction_tests, unsupported
from regreport.model.descriptives import aliases
from regreport.model.predictors import Predictor
from regreport.wording import numbers
from regreport.wording.changes import Change, change, ratio_texts
from regreport.wording.commands import spelling
from regreport.wording.equation import column_name
from regreport.wording.voice import Setting, Voice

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


def told(voice: Voice, reading: TermReading, difference: Difference) -> Told:
    x, size = voice.name(reading.predictor), difference.end - difference.start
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
    at = [voice.setting(*pair) for pair in difference.at.items()]
    size_told = change(voice, difference.estimate, prefer_ratio=difference.kind == "doubling")
    return Told(ends[0], ends[1], step, at, size_told, voice.model.formula.intercept, difference.kind == "jump")


def lead_sentence(voice: Voice, reading: TermReading, difference: Difference) -> str:
    predictor = reading.predictor
    x = voice.vocabulary.variable(predictor.variables[0]) if difference.kind == "transformed" else voice.name(predictor)
    held = [voice.name(other) for other in reading.held]
    sentence = getattr(voice.say.terms, "level_difference" if difference.kind == "level" else difference.kind)
    return sentence(x, told(voice, reading, difference), held, voice.is_randomized(predictor))


def term_sentences(voice: Voice, reading: TermReading) -> list[str]:
    say, x = voice.say.terms, voice.name(reading.predictor)
    known = [difference for difference in reading.differences if difference.known]
    sentences = _curve_sentences(voice, reading)
    if reading.moderators and known:
        sentences.insert(0, say.depends(x, [voice.name(other) for other in reading.moderators]))
    if len(known) > MOST_TOLD:
        extremes = [told(voice, reading, pick(known, key=lambda d: d.estimate.value)) for pick in (min, max)]
        sentences += [lead_sentence(voice, reading, known[0]), say.many(x, len(known), *extremes)]
    else:
        one_move = len({(d.kind, d.start, d.end) for d in known}) == 1
        for _, group in groupby(known, key=lambda d: one_move or (d.kind, d.kind == "jump" and d.end, *d.at.values())):
            first, *rest = group
            sentences.append(lead_sentence(voice, reading, first))
            if rest:
                more = (
                    say.more_conditions if one_move else say.more_levels if first.kind == "level" else say.more_places
                )
                sentences.append(more(x, [told(voice, reading, difference) for difference in rest]))
        sentences += _gap_sentences(voice, reading)
    forced = [difference for difference in reading.differences if difference.forced]
    if forced:
        sentences.append(say.forced(x, [voice.setting(*pair) for pair in forced[0].at.items()]))
    if missing := len(reading.differences) - len(known) - len(forced):
        sentences.append(say.not_estimable(x, missing, bool(known)))
    if beyond := unsupported(reading):
        factor, level, number, low, high = beyond
        sentences.append(
            say.unsupported(voice.setting(factor, level), voice.name(number), voice.name(number).span(low, high))
        )
    if voice.study.kind != "groups" and (test := voice.f_words(reading.test)):
        sentences.append(say.joint_test(x, test, reading.predictor.shape == "factor", bool(reading.held)))
    return sentences


def _curve_sentences(voice: Voice, reading: TermReading) -> list[str]:
    predictor, sentences = reading.predictor, []
    x = voice.name(predictor)
    decimals = numbers.decimals_for(predictor.high - predictor.low)
    for curve in reading.curves if len(reading.curves) <= MOST_TOLD // 2 else ():
        turns = [x.value(round(turn, min(decimals, 0) if x.is_date else decimals)) for turn in curve.turning_points]
        at = [voice.setting(*pair) for pair in curve.at.items()]
        rises = curve.rises_first != ((voice.study.scale.base or 2) < 1)
        sentences.append(
            voice.say.terms.curve(x, at, bool(reading.held), rises, curve.steepens, turns, curve.few_beyond)
        )
    return sentences


def _gap_sentences(voice: Voice, reading: TermReading) -> list[str]:
    gaps, scale = [], voice.study.scale
    for gap in (gap for gap in reading.gaps if gap.known):
        if scale.base:
            size, low, high = ratio_texts(*scale.ratios(gap.estimate))
        else:
            size, low, high = numbers.with_interval(gap.estimate.value, gap.estimate.low, gap.estimate.high)
            size = voice.outcome.gap(size)
        gaps.append((voice.setting(*next(iter(gap.at.items()))), size, low, high))
    if not gaps:
        return []
    first = reading.differences[0]
    base = voice.setting(*next(iter(first.at.items())))
    return [voice.say.terms.gaps(base, gaps, first.kind == "step" and np.isclose(first.end - first.start, 1))]


def interaction_sentences(voice: Voice, involving: Predictor | None = None) -> list[str]:
    tests = [test for test in interaction_tests(voice.study.predictors) if involving in (None, *test[:2])]
    tests = tests[:2] if involving else tests
    return [
        voice.say.terms.interaction_test(voice.name(first), voice.name(second), words)
        for first, second, test in (tests if len(tests) <= MOST_INTERACTIONS else ())
        if (words := voice.f_words(test))
    ]


def alias_sentences(voice: Voice) -> list[str]:
    model, say = voice.model, voice.say.terms
    found = aliases(model)
    names = [column_name(voice, column) for column in model.design.columns] if found else []
    empty = [j for j in found if not model.fit.centres[j] and not model.fit.r[:, j].any()]
    others = [j for j in found if j not in empty]
    sentences = [say.empty_columns([names[j] for j in empty])] if empty else []
    sentences += [say.aliased(names[j], [names[k] for k in found[j]]) for j in others[:MOST_TOLD]]
    if len(others) > MOST_TOLD:
        sentences.append(say.more_aliased([names[j] for j in others[MOST_TOLD:]]))
    return sentences


def code_hints(voice: Voice) -> list[str]:
    return [
        voice.say.terms.codes(
            voice.name(p), [numbers.exact(v) for v in p.distinct], spelling(p.node, voice.study.table.names)
        )
        for p in voice.study.predictors.live
        if p.node.kind == "name" and looks_like_codes(p)
    ][:3]


def intercept_sentence(voice: Voice) -> str:
    study, say = voice.study, voice.say.intercept
    reading = study.intercept
    if reading is None:
        return say.absorbed() if study.goodness.centred else say.through_zero(study.kind == "simple" and voice.x)
    estimate = reading.estimate
    text, low, high = numbers.with_interval(estimate.value, estimate.low, estimate.high)
    if study.kind == "mean":
        ends = study.scale.original_interval(estimate.low, estimate.high)
        back = numbers.with_interval(*map(float, (study.scale.original(estimate.value), *ends)))
        mean = say.mean(voice.y.estimate(estimate.value, text), low, high)
        shown = [*map(voice.original.amount, back), numbers.UNDEFINED, numbers.UNDEFINED]
        return f"{mean} {voice.say.predictions.original(voice.original, *shown)}" if study.scale.undo else mean
    text = voice.y.estimate(estimate.value, numbers.number(estimate.value))
    if reading.place in ("average", "no_case"):
        return getattr(say, reading.place)(text)
    at = [voice.setting(*pair) for pair in reading.at.items()]
    at_mean = [voice.name(predictor) for predictor in reading.at_mean]
    plain = not any(value for p, value in reading.at.items() if p.shape != "factor")
    typical = float(study.scale.original(estimate.value)) if study.scale.undo else np.nan
    original = voice.original.estimate(typical, numbers.number(typical)) if np.isfinite(typical) else None
    meaning = say.meaning(text, at, plain, at_mean, voice.original, original)
    numeric = [p for p in reading.outside or reading.at if p.shape != "factor"]
    ranges = [(voice.name(p), voice.name(p).span(p.low, p.high), voice.name(p).value(reading.at[p])) for p in numeric]
    if not study.scale.undo and not voice.y.is_date and estimate.value < 0 <= voice.model.design.response.min():
        return f"{meaning} {say.negative(ranges if reading.outside else [], study.kind == 'simple')}"
    if not ranges and reading.place == "inside":
        return f"{meaning} {say.reference(len(at))}"
    return f"{meaning} {getattr(say, reading.place)(ranges, study.kind == 'simple')}"
