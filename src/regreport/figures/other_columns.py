"""Plots that bring in a column outside the model."""

import numpy as np

from regreport.columns import Array
from regreport.figures import layers
from regreport.figures.fitted import MOST_SERIES
from regreport.figures.groups import sideways_if_crowded
from regreport.figures.plot import WIDE, Axis, Figure, Layer, Line, Plot, Points
from regreport.numerics.positions import Positions, scattered
from regreport.results.absent import needed
from regreport.results.other_columns import ChangedConclusion, Repeats, Timeline
from regreport.wording.context import Wording
from regreport.wording.other_columns import coefficient_facts, named

MOST_JOINED = 120


def by_group(words: Wording, repeats: Repeats) -> tuple[Axis, list[Layer], str]:
    """Return the axis, layers and caption of the residuals by group. Names, often people's, are not shown."""
    say, column, residuals = words.say.other_columns, named(words, repeats.column), words.rows.weighted_residuals
    means = np.bincount(repeats.groups, residuals) / np.bincount(repeats.groups)
    places = np.argsort(np.argsort(means, kind="stable")) + 1.0
    shown = layers.scatter(places[repeats.groups], residuals)
    if len(means) <= MOST_JOINED:
        low, high = means.copy(), means.copy()
        np.minimum.at(low, repeats.groups, residuals)
        np.maximum.at(high, repeats.groups, residuals)
        shown.insert(0, Line(layers.pieces(places, places), layers.pieces(low, high), "link"))
    return Axis(say.groups_axis(column), ticks=False), shown, say.groups_caption(column)


def along_timeline(words: Wording, timeline: Timeline) -> tuple[Array, Axis, str]:
    """Return each row's position along the column, with the axis and the caption."""
    say, column = words.say.other_columns, named(words, timeline.column)
    caption = say.timeline_caption(column=column, within=timeline.within and named(words, timeline.within))
    if timeline.column.is_factor:
        return timeline.column.values if timeline.within else timeline.places, Axis(column.label, ticks=False), caption
    return timeline.column.values if timeline.within else timeline.places, layers.axis(column), caption


def changed_figure(words: Wording) -> Figure:
    """Plot the response against the predictor, with the rows split by the column that changes the conclusion."""
    results, say, changed = words.results, words.say.other_columns, needed(words.results.other_columns.changed)
    facts, column = coefficient_facts(words, changed.coefficient), named(words, changed.column)
    node = results.model_columns[changed.coefficient].parts[0][0]
    known = np.flatnonzero(~np.isnan(changed.column.values))
    predictor, slope = results.value(node), results.coefficients.value[changed.coefficient]
    x = predictor.values[known]
    # The response, less what the other terms account for.
    if predictor.is_factor:
        term = results.model_columns[changed.coefficient].term
        own = [b for c, b in zip(results.model_columns, results.coefficients.value, strict=True) if c.term == term]
        part = np.nan_to_num([0, *own])[predictor.values.astype(np.intp)]
    else:
        part = slope * predictor.values
    y = (words.rows.residuals + part - part.mean() + words.rows.response.mean())[known]
    y = words.rows.response[known] if facts["alone"] and not words.formula.offsets else y

    groups, labels = _groups(words, changed, known)
    drawn = np.zeros(len(x), bool)
    drawn[scattered(len(x), layers.MOST_POINTS)] = True
    across = layers.jitter(x) if predictor.is_factor else x
    points: list[Layer] = []
    lines: list[Layer] = []
    for group, label in enumerate(labels):
        rows = groups == group
        series, label = (group, label) if len(labels) <= MOST_SERIES else (0, "")
        points.append(Points(across[rows & drawn], y[rows & drawn], series, label=label))
        lines.append(Line(*_trend(x[rows], y[rows], predictor.is_factor, changed.after.value), "series", series, label))
    lines.append(Line(*_trend(x, y, predictor.is_factor, changed.before.value), "dashed", label=say.overall_label()))
    bottom = Axis(facts["x"].label, predictor.levels) if predictor.is_factor else layers.axis(facts["x"])
    side = layers.axis(words.y) if facts["alone"] else Axis(say.adjusted_axis())
    alt = say.changed_alt(x=facts["x"], column=column)
    plot = Plot(bottom, side, [*points, *lines], alt, WIDE, legend_title=column.label * (len(labels) <= MOST_SERIES))
    caption = say.changed_caption(c=facts, column=column, as_groups=changed.as_groups, sampled=not drawn.all())
    return Figure("other_column", [sideways_if_crowded(plot)], caption)


def _groups(words: Wording, changed: ChangedConclusion, rows: Array) -> tuple[Array, list[str]]:
    """Return each row's group and the groups' labels. A number is cut into three ranges."""
    column, values = named(words, changed.column), changed.column.values[rows]
    groups = np.unique(values if changed.as_groups else Positions(values).parts(3), return_inverse=True)[1]
    ends = [(float(part.min()), float(part.max())) for part in (values[groups == g] for g in range(groups.max() + 1))]
    return groups, [column.value(low) if low == high else column.span(low, high) for low, high in ends]


def _trend(x: Array, y: Array, of_levels: bool, slope: float) -> tuple[Array, Array]:
    """Return the mean at each level, or else the ends of a line with this slope through the points' centre."""
    if of_levels:
        levels, codes = np.unique(x, return_inverse=True)
        return levels, np.bincount(codes, y) / np.bincount(codes)
    ends = np.array([x.min(), x.max()])
    return ends, y.mean() + slope * (ends - x.mean())
