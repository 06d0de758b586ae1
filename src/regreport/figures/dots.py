"""A dot for each row: moved apart where dots coincide, coloured by group, and labelled where the text names the row."""

import numpy as np

from regreport.columns import Array
from regreport.figures import layers
from regreport.figures.plot import Layer, Notes, Points
from regreport.results.predictors import Predictor
from regreport.wording import unusual
from regreport.wording.context import Wording

MOST_COLOURS = 6
MOST_LABELS = 6
NO_ROWS = np.empty(0, dtype=np.intp)
_LEAST_HIDDEN = 0.05  # Below this share of the rows, the darker dots show the ties well enough.


def grouping(words: Wording) -> Predictor | None:
    """Return the predictor whose groups the text compares, if they are few enough for a colour each."""
    predictors, uneven = words.results.predictors, words.results.diagnosis.along("constant_variance")
    few = [p for p in predictors.live if p.discrete and len(p.distinct) <= MOST_COLOURS and len(predictors.live) > 1]
    few.sort(key=lambda p: (p.shape != "factor", len(p.distinct)))
    told = [p for p in few if uneven in p.variables] + [p for p in few if predictors.moderators(p)]
    return next(iter(told or few * (len(predictors.live) == 2)), None)


def named_rows(words: Wording, *, levers: bool = True) -> Array:
    """Return the rows that the text names: influential, outlying, asked about and, with `levers`, of high leverage."""
    found = words.results.unusual
    kinds = [found.influential, found.outliers, *[found.high_leverage] * levers] if found else []
    # Of a longer list, the text names only the first.
    named = [rows if unusual.named(words, rows).all_named else rows[: int(i < 2)] for i, rows in enumerate(kinds)]
    rows = dict.fromkeys([*words.results.explained, *(int(row) for some in named for row in some)])
    return np.array(list(rows)[:MOST_LABELS], dtype=np.intp)


def labels(words: Wording, rows: Array, x: Array, y: Array) -> list[Layer]:
    """Return the names of these rows, to go at the places x and y."""
    return [Notes(x, y, [words.row_id(row) or str(words.rows.numbers[row]) for row in rows])] if len(rows) else []


def moved_apart(x: Array, y: Array) -> Array | None:
    """Return x with the dots that would cover one another set side by side, or None if hardly any would."""
    if len(x) > layers.MOST_POINTS or not np.isfinite(x + y).all() or not (width := np.ptp(x)):
        return None
    columns = np.rint((x - x.min()) / width * 1e6)
    heights = np.rint((y - y.min()) / (np.ptp(y) or 1) * 70)  # A step is about half a dot.
    _, spot, counts = np.unique(columns * 100 + heights, return_inverse=True, return_counts=True)
    if len(counts) > (1 - _LEAST_HIDDEN) * len(x):
        return None
    turn = np.argsort(np.argsort(spot, kind="stable")) - (np.cumsum(counts) - counts)[spot]
    room = np.clip(0.6 * np.median(np.diff(np.unique(columns))) / 1e6, 0.015, 0.1)
    step = width * np.minimum(0.015, room / np.maximum(counts - 1, 1))
    return x + (turn - (counts[spot] - 1) / 2) * step[spot]


def dots(words: Wording, x: Array, y: Array, named: Array = NO_ROWS, by: Predictor | None = None) -> list[Layer]:
    moved = moved_apart(x, y)
    x, jittered = x if moved is None else moved, moved is not None
    if len(x) > layers.MOST_POINTS:
        shown = layers.scatter(x, y)
    elif by:
        groups = [(words.name(by).value(value), by.column.values == value) for value in by.distinct]
        shown = [Points(x[at], y[at], i, label=name, jittered=jittered) for i, (name, at) in enumerate(groups)]
    else:
        shown = [Points(x, y, jittered=jittered)]
    marks = [Points(x[named], y[named], style="marked")] if len(named) and not by else []
    return [*shown, *marks, *labels(words, named, x[named], y[named])]
