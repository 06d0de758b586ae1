"""Judges how a row looks beside the others: whether it has a label such as "Total", or unusual kinds of cells."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from math import log2

from regreport.reading.layout import Row, is_value
from regreport.reading.levels import tidy
from regreport.reading.numbers import is_missing_mark

_WORDS = {
    "sum": r"(?:sub|grand)?tota(?:ls?|le|al|ux|lt)|sum(?:s|a|ma|me)?|somm[ea]|\w*summe|(?:ins)?gesamt\w*|итого|всего"
    r"|[合总總小][计計]",
    "mean": r"means?|av(?:g|erages?)|mittelwert|durchschnitt|moyenne|promedio|m[eé]dia|gemiddelde|среднее|平均[值値]?",
    "median": r"m[eé]dia?an[aes]?",
    "spread": r"st(?:andar)?d?\.? ?(?:dev|err|abw)\w*|stdev\w*|variance",
    "min": "minimum|lowest",
    "max": "maximum|highest",
    "quartile": "quartile",
}
# These are also the names of people, states and periods.
_SHORT_WORDS = {
    "spread": "sd|se|sem|var",
    "range": "range|iqr",
    "min": "min",
    "max": "max",
    "count": "n|count",
    "quartile": "q[13]",
}
_ANY_WORD = re.compile(
    "(?i)"
    + "|".join(rf"(?P<{name}>\b(?:{words})\b)" for name, words in _WORDS.items())
    + "".join(rf"|(?P<short_{name}>^(?:{words})[.:]?$)" for name, words in _SHORT_WORDS.items())
)
_COLUMNS = 12  # A label stands near the start of its row, or at its end.


@lru_cache(maxsize=4096)
def _word_in(text: str) -> str:
    found = _ANY_WORD.search(text) if len(text) < 50 else None
    return (found.lastgroup or "") if found else ""


class Appearance:
    """What the cells of a table usually look like, judged from a sample of its rows."""

    def __init__(self, sample: Sequence[Row], numeric: Collection[int]) -> None:
        width = max(len(row.cells) for row in sample)
        self.numeric, self.size = numeric, len(sample)
        self.positions = sorted({*range(min(width, _COLUMNS)), width - 1})
        self.kinds = {at: Counter(self._kind(row, at) for row in sample) for at in self.positions}
        # In a column of names, every cell is different, and none is unusual for that.
        self.has_names = {at for at, kinds in self.kinds.items() if 3 * len(kinds) > self.size + 6}

    def _kind(self, row: Row, position: int) -> str:
        """Return "" for a missing cell, "0" for a number among numbers, and else the cell's text."""
        text = tidy(row.cells[position]) if position < len(row.cells) else ""
        if position in self.numeric and text[-1:].isdigit():
            return "0"
        return "" if is_missing_mark(text) else "0" if position in self.numeric and is_value(text) else text.casefold()

    def texts(self, row: Row) -> dict[int, str]:
        """Return the cells that are neither missing nor among numbers, by their position."""
        return {at: kind for at in self.positions if (kind := self._kind(row, at)) not in ("", "0")}

    def word(self, row: Row) -> str:
        """Return the statistic that the row's label names, after "short_" if it could be a name instead; else ""."""
        return _word_in(self.label(row))

    def label(self, row: Row) -> str:
        """Return the text of the cell that names a statistic, or "" if none does."""
        return next(filter(_word_in, self.texts(row).values()), "")

    def has_text_for_a_number(self, row: Row) -> bool:
        return any(at in self.numeric for at in self.texts(row))

    def oddness(self, row: Row) -> float:
        """Return, in bits, how rare the row's rarest kind of cell is in its column."""
        counts = [
            self.kinds[at][kind]
            for at in self.positions
            if not (kind := self._kind(row, at)) or at not in self.has_names
        ]
        # Among names that are otherwise all different, one that comes again labels a kind of row.
        repeated = [
            self.kinds[at][text] for at, text in self.texts(row).items() if 4 * len(self.kinds[at]) > 3 * self.size
        ]
        counts += [count for count in repeated if count > 1]
        share = max(min(counts, default=self.size), 1) / self.size
        return (-log2(share) if share < 0.2 else 0) + 4 * self.has_text_for_a_number(row)

    def lacks_a_usual_cell(self, row: Row, among: Sequence[Row]) -> bool:
        """Return whether the row has an empty cell in a column that all of the other rows fill."""
        return any(not self._kind(row, at) and all(self._kind(other, at) for other in among) for at in self.positions)
