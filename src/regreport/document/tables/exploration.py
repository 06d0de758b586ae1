"""The tables of a first look at the data."""

import numpy as np

from regreport.document.blocks import TableBlock
from regreport.results.absent import needed
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.exploration import among, correlation_text, decimals_of, mean_text, name_of, recorded

MOST_CORRELATED = 9  # The variables in a matrix that fits across a page.


def summaries(words: Wording) -> TableBlock | None:
    say, rows = words.say.explore, []
    for found in needed(words.results.exploration).distributions:
        if found.column.kind == "number":
            cells = [numbers.count(found.n), mean_text(found), numbers.at_least(found.sd, decimals_of(found))]
            rows.append([name_of(words, found).heading, *cells, *(recorded(found, v) for v in found.five_numbers)])
    return TableBlock(say.summary_caption(), say.summary_header, rows, note=say.summary_note()) if rows else None


def correlations(words: Wording) -> TableBlock | None:
    say, found = words.say.explore, needed(words.results.exploration)
    if len(shown := found.closest(MOST_CORRELATED)) < 2:
        return None
    r, rows = found.correlations[np.ix_(shown, shown)], []
    for i, position in enumerate(shown):
        cells = [*map(correlation_text, r[i, :i]), "1", *[""] * len(shown)]
        rows.append([f"{i + 1}. {name_of(words, found.distributions[position]).label}", *cells[: len(shown)]])
    counts = found.pair_counts[np.ix_(shown, shown)][np.tril_indices(len(shown), -1)]
    note = say.matrix_note(
        fewest=counts.min(), most=counts.max(), gaps=counts.min() < len(found.numbers), undefined=np.isnan(r).any()
    )
    header = [say.summary_header[0], *(str(i + 1) for i in range(len(shown)))]
    return TableBlock(say.matrix_caption(among(words, len(shown))), header, rows, note=note)
