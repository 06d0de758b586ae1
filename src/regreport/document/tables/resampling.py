"""Tables that set the bootstrap and the permutation tests beside the formulas."""

from regreport.document.blocks import TableBlock
from regreport.document.tables.estimates import term_name
from regreport.results.absent import needed
from regreport.wording import numbers, resampling
from regreport.wording.context import Wording


def bootstrap(words: Wording) -> TableBlock:
    say, found, rows = words.say.resampling, needed(words.results.bootstrap), []
    for j in words.results.estimated:
        b = words.results.coefficients[j]
        decimals = numbers.shared_decimals(b.value, b.low, b.high)
        intervals = [
            words.say.tables.between(low=numbers.at_least(low, decimals), high=numbers.at_least(high, decimals))
            for low, high in ((found.low[j], found.high[j]), (b.low, b.high))
        ]
        errors = numbers.number(found.std_error[j]), numbers.number(b.std_error)
        used = numbers.count(found.count - found.lost[j]) if found.incomplete else ""
        rows.append([term_name(words, j), numbers.at_least(b.value, decimals), *errors, *intervals, used])
    return TableBlock(say.bootstrap_table(), say.bootstrap_header, rows)


def permutation(words: Wording) -> TableBlock | None:
    say, found = words.say.resampling, needed(words.results.permutations)
    rows = [
        [
            resampling.term_name(words, test.term),
            numbers.count(test.as_extreme),
            *(numbers.p_value(p, words.options.alpha) for p in (test.p_value, test.formula_p_value)),
        ]
        for test in found.tests
    ]
    return TableBlock(say.permutation_table(found.count), say.permutation_header, rows) if len(rows) > 1 else None
