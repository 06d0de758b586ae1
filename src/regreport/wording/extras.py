"""The sentences for the interval for r, partial correlations, η² and ω², and cell means."""

import numpy as np

from regreport.results.absent import needed, unless_absent
from regreport.results.extras import CellMeans, EffectSize, PartialCorrelations
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.equation import column_name

MOST_LEVELS_TOLD = 6


def r_interval(words: Wording) -> str:
    found, concern = needed(words.results.extras.r_interval), words.results.diagnosis.main_concern
    low, high = (numbers.below_one(end) for end in (found.low, found.high))
    doubtful = concern is not None and words.results.diagnosis.checks[concern].status == "problem"
    interval = words.say.extras.correlation(
        x=words.x, r=words.as_stated(found.r), low=low, high=high, doubtful=doubtful
    )
    if words.results.has_equation:  # Then the slope's test is the same test.
        return interval
    return f"{interval} {words.say.extras.correlation_test(words.t_text(found.t, found.p_value))}"


def partial_columns(words: Wording) -> tuple[PartialCorrelations, list[int]]:
    """Return the partial correlations of a model with several slopes, and the columns that have one."""
    found = needed(words.results.extras.partial if len(words.results.estimated) > 2 else None)
    return found, np.flatnonzero(np.isfinite(found.partial)).tolist()


def leading_column(words: Wording) -> int:
    """Return the column with the largest partial correlation, if possible among those that stand alone."""
    (found, known), columns = partial_columns(words), words.results.model_columns
    alone = {p.terms[0] for p in words.results.predictors.live if len(p.terms) == 1}
    return max(known, key=lambda j: (columns[j].term in alone, columns[j].parts[0][1] is None, abs(found.partial[j])))


def partial(words: Wording) -> str:
    found, j = partial_columns(words)[0], leading_column(words)
    x = column_name(words, words.results.model_columns[j])
    return words.say.extras.partial(x=x, partial=found.partial[j], semipartial=found.semipartial[j])


def leading_size(words: Wording) -> EffectSize:
    return needed(max(words.results.extras.effect_size, key=lambda size: size.sum_sq, default=None))


def effect_size(words: Wording) -> str:
    size, terms = leading_size(words), words.formula.terms
    return words.say.extras.effect_size(
        term=words.vocabulary.term(terms[size.term]), size=size, several=len(words.results.type_two) > 1
    )


def mean_text(words: Wording, value: float) -> str:
    """Write a cell's mean with one more decimal than a prediction, since differences are taken from it."""
    return numbers.at_least(value, words.decimals + (words.decimals > 0))


def cell_name(words: Wording, found: CellMeans, row: int, column: int) -> str:
    return words.say.extras.cell(first=words.setting(found.down, row), second=words.setting(found.across, column))


def means(words: Wording) -> str:
    found, say = needed(words.results.extras.means), words.say.extras
    cells = found.means[:-1, :-1]
    ends = [divmod(int(pick(cells)), cells.shape[1]) for pick in (np.nanargmin, np.nanargmax)]
    low, high = ((words.y.amount(mean_text(words, cells[at])), cell_name(words, found, *at)) for at in ends)
    sentences = [say.cells(low=low, high=high)]
    for factor, other, margin in (
        (found.down, found.across, found.means[:-1, -1]),
        (found.across, found.down, found.means[-1, :-1]),
    ):
        if len(margin) <= MOST_LEVELS_TOLD:
            texts = [words.y.amount(mean_text(words, mean)) for mean in margin]
            levels = list(zip(factor.column.levels, texts, strict=True))
            sentences.append(say.margin(x=words.name(factor), other=words.name(other), means=levels))
    return " ".join(sentences + [say.unbalanced()] * (not found.balanced))


def extra_sentences(words: Wording) -> dict[str, str]:
    """Return the sentences of each measure, which are empty where it does not apply."""
    return {write.__name__: unless_absent(write, words) or "" for write in (r_interval, partial, effect_size, means)}
