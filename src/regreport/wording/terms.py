"""The sentences for each predictor."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np

from regreport.columns import typeable
from regreport.results.predictors import Predictor, looks_like_codes
from regreport.results.terms import Difference, TermMeaning
from regreport.wording import numbers
from regreport.wording.changes import ChangeText, change, ratio_texts
from regreport.wording.context import Setting, Wording
from regreport.wording.equation import column_name

MOST_TOLD = 8  # Differences in the sentences for one predictor; with more, a table has them.
MOST_INTERACTIONS = 10


@dataclass(frozen=True)
class DifferenceText:
    """A difference, ready for a sentence."""

    start: str
    end: str
    step: str
    at: list[Setting]
    change: ChangeText
    from_reference: bool
    is_jump: bool  # From just below `end` to just above it.


def difference_text(words: Wording, meaning: TermMeaning, difference: Difference) -> DifferenceText:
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
    return DifferenceText(ends[0], ends[1], step, at, size_told, words.formula.intercept, difference.kind == "jump")


def lead_sentence(words: Wording, meaning: TermMeaning, difference: Difference) -> str:
    predictor = meaning.predictor
    x = words.vocabulary.variable(predictor.variables[0]) if difference.kind == "transformed" else words.name(predictor)
    held = [words.name(other) for other in meaning.held]
    sentence = getattr(words.say.terms, "level_difference" if difference.kind == "level" else difference.kind)
    return sentence(
        x=x, d=difference_text(words, meaning, difference), held=held, causal=words.is_randomized(predictor)
    )


def term_sentences(words: Wording, meaning: TermMeaning) -> list[str]:
    say, x = words.say.terms, words.name(meaning.predictor)
    known = meaning.known
    sentences = _curve_sentences(words, meaning)
    if meaning.moderators and known:
        sentences.insert(0, say.depends(x=x, others=[words.name(other) for other in meaning.moderators]))
    if len(known) > MOST_TOLD:
        lowest, highest = (
            difference_text(words, meaning, pick(known, key=lambda d: d.estimate.value)) for pick in (min, max)
        )
        sentences += [
            lead_sentence(words, meaning, known[0]),
            say.many(x=x, total=len(known), lowest=lowest, highest=highest),
        ]
    else:
        one_move = len({(d.kind, d.start, d.end) for d in known}) == 1
        for _, group in groupby(known, key=lambda d: one_move or (d.kind, d.kind == "jump" and d.end, *d.at.values())):
            first, *rest = group
            sentences.append(lead_sentence(words, meaning, first))
            if rest:
                more = (
                    say.more_conditions if one_move else say.more_levels if first.kind == "level" else say.more_places
                )
                sentences.append(
                    more(x=x, differences=[difference_text(words, meaning, difference) for difference in rest])
                )
        sentences += _gap_sentences(words, meaning)
    forced = [difference for difference in meaning.differences if difference.forced]
    if forced:
        sentences.append(say.forced(x=x, at=[words.setting(*pair) for pair in forced[0].at.items()]))
    if missing := len(meaning.differences) - len(known) - len(forced):
        sentences.append(say.not_estimable(x=x, missing=missing, some=bool(known)))
    if beyond := meaning.unsupported:
        factor, level, number, low, high = beyond
        sentences.append(
            say.unsupported(
                level=words.setting(factor, level), x=words.name(number), span=words.name(number).span(low, high)
            )
        )
    if words.results.kind != "groups" and (test := words.f_text(meaning.test)):
        sentences.append(
            say.joint_test(x=x, test=test, factor=meaning.predictor.shape == "factor", held=bool(meaning.held))
        )
    return sentences


def _curve_sentences(words: Wording, meaning: TermMeaning) -> list[str]:
    predictor, sentences = meaning.predictor, []
    x = words.name(predictor)
    decimals = numbers.decimals_for(predictor.high - predictor.low)
    for curve in meaning.curves if len(meaning.curves) <= MOST_TOLD // 2 else ():
        turns = [x.value(round(turn, min(decimals, 0) if x.is_date else decimals)) for turn in curve.turning_points]
        at = [words.setting(*pair) for pair in curve.at.items()]
        rises = curve.rises_first != ((words.results.scale.base or 2) < 1)
        sentences.append(
            words.say.terms.curve(
                x=x,
                at=at,
                held=bool(meaning.held),
                rises_first=rises,
                steepens=curve.steepens,
                turns=turns,
                few_beyond=curve.few_beyond,
            )
        )
    return sentences


def _gap_sentences(words: Wording, meaning: TermMeaning) -> list[str]:
    gaps, scale = [], words.results.scale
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
    return [
        words.say.terms.gaps(
            base=base, gaps=gaps, slopes=first.kind == "step" and np.isclose(first.end - first.start, 1)
        )
    ]


def interaction_sentences(words: Wording, involving: Predictor | None = None) -> list[str]:
    tests = [test for test in words.results.interactions if involving in (None, *test[:2])]
    tests = tests[:2] if involving else tests
    return [
        words.say.terms.interaction_test(first=words.name(first), second=words.name(second), test=result)
        for first, second, test in (tests if len(tests) <= MOST_INTERACTIONS else ())
        if (result := words.f_text(test))
    ]


def alias_sentences(words: Wording) -> list[str]:
    say, found = words.say.terms, words.results.aliases
    names = [column_name(words, column) for column in words.results.model_columns] if found else []
    empty = [j for j in found if found[j] is None]
    others = [j for j in found if j not in empty]
    sentences = [say.empty_columns([names[j] for j in empty])] if empty else []
    sentences += [say.aliased(name=names[j], others=[names[k] for k in found[j] or ()]) for j in others[:MOST_TOLD]]
    if len(others) > MOST_TOLD:
        sentences.append(say.more_aliased([names[j] for j in others[MOST_TOLD:]]))
    return sentences


def term_paragraphs(words: Wording) -> list[str]:
    """Return a paragraph for each predictor, then one for the interactions and one for aliased columns."""
    each = [term_sentences(words, meaning) for meaning in words.results.meanings]
    return [" ".join(filter(None, part)) for part in (*each, interaction_sentences(words), alias_sentences(words))]


def causation_sentence(words: Wording) -> str:
    names = {name: words.vocabulary.column(name) for p in words.results.predictors.live for name in p.node.columns}
    assigned = [x for name, x in names.items() if name in words.options.randomized]
    observed = [x for name, x in names.items() if name not in words.options.randomized]
    return words.say.model.causation(assigned=assigned, observed=observed) if names else ""


def code_hints(words: Wording) -> list[str]:
    return [
        words.say.terms.codes(
            x=words.name(p),
            values=[numbers.exact(v) for v in p.distinct],
            name=typeable(p.node.head, words.source.names),
        )
        for p in words.results.predictors.live
        if p.node.kind == "name" and looks_like_codes(p)
    ][:3]
