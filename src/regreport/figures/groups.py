"""Figures for factors."""

from dataclasses import replace

import numpy as np

from regreport.columns import Array, Column
from regreport.figures import layers
from regreport.figures.plot import HALF, THIRD, WIDE, Area, Axis, Density, Figure, Layer, Line, Plot, Points
from regreport.figures.unusual import influential_points
from regreport.numerics.positions import scattered
from regreport.numerics.quantiles import five_numbers
from regreport.results.predictors import Predictor
from regreport.wording.context import Wording

MOST_HISTOGRAMS = 9
MOST_BOXES = 24
MOST_MEANS = 56
MOST_FACTORS = 6


def split_by(factor: Predictor, values: Array) -> list[Array]:
    """Split the values by the level of a factor."""
    codes = factor.column.values.astype(np.int16)
    return np.split(values[np.argsort(codes, kind="stable")], np.cumsum(np.bincount(codes))[:-1])


def most_spread(factor: Column, values: Array) -> str:
    """Return the level in which the values have the largest SD, or nothing if two levels tie."""
    parts = (values[factor.values == code] for code in range(len(factor.levels)))
    widest = layers.only_largest(np.array([part.std(ddof=1) if len(part) > 1 else 0 for part in parts]))
    return "" if widest is None else factor.levels[widest]


def sideways_if_crowded(plot: Plot) -> Plot:
    """Turn a plot whose category names would not fit side by side."""
    names = plot.x.categories
    if not names or not plot.x.ticks or len(names) * (4.3 * max(map(len, names)) + 4) <= 72 * plot.size[0] - 45:
        return plot
    turned: list[Layer] = [replace(layer, x=layer.y, y=layer.x) for layer in plot.layers]  # type: ignore[arg-type]
    turned = [replace(layer, counts=layer.counts.T) if isinstance(layer, Density) else layer for layer in turned]
    height = float(np.clip(0.7 + 0.16 * len(names), plot.size[1], 1.5 * plot.size[1]))
    return replace(plot, x=plot.y, y=plot.x, layers=turned, size=(plot.size[0], height))


def ranked_means(words: Wording, factor: Predictor) -> Figure:
    """Plot the group means in order, in two columns on one scale, when there are too many for box plots."""
    say, x, levels = words.say.figures, words.name(factor), factor.column.levels
    means = words.results.predictors.mean_at({factor: factor.distinct})
    order = np.argsort(-means.value, kind="stable")
    half = min(len(order) + 1, MOST_MEANS) // 2
    y, codes = words.rows.response, factor.column.values.astype(np.intp)
    ends = np.concatenate([y, means.low, means.high])
    low, high = np.nanmin(ends), np.nanmax(ends)
    margin = 0.05 * (high - low) or 1
    across, plots = replace(layers.axis(words.y), limits=(low - margin, high + margin)), []
    for some in (order[:half], order[half:][-half:]):
        at, names = np.arange(len(some), dtype=float), tuple(levels[i] for i in some)
        bars = Line(layers.pieces(means.low[some], means.high[some]), layers.pieces(at, at), "thin", 1)
        place = np.full(len(order), np.nan)
        place[some] = at
        rows = np.flatnonzero(~np.isnan(place[codes]))
        rows = rows[scattered(len(rows), layers.MOST_PANEL_POINTS)]
        data = Points(y[rows], layers.jitter(place[codes[rows]]), style="stray")
        shown: list[Layer] = [data, bars, Points(means.value[some], at, 1, "estimate")]
        alt = say.means_alt(x=x, first=names[0], last=names[-1])
        plots.append(Plot(across, Axis(categories=names), shown, alt, (HALF[0], 0.5 + 0.125 * half)))
    named = {"first": levels[order[0]], "last": levels[order[-1]]}
    return Figure("main", plots, say.means_caption(x=x, shown=min(len(order), MOST_MEANS), total=len(order), **named))


def box_plots(words: Wording, factor: Predictor, annotated: bool) -> Figure:
    say, x, y = words.say.figures, words.name(factor), words.rows.response
    groups = [np.sort(values) for values in split_by(factor, y)]
    _, lower, median, upper, _ = np.transpose([five_numbers(values) for values in groups])
    reach = 1.5 * (upper - lower)
    low = np.array([v[np.searchsorted(v, end)] for v, end in zip(groups, lower - reach, strict=True)])
    high = np.array([v[np.searchsorted(v, end, "right") - 1] for v, end in zip(groups, upper + reach, strict=True)])
    at = np.arange(len(groups), dtype=float)
    left, right = at - 0.27, at + 0.27
    shown: list[Layer] = [
        *layers.scatter(layers.jitter(factor.column.values), y),
        Area(layers.pieces(left, left, right, right), layers.pieces(lower, upper, upper, lower), "bars"),
        Line(layers.pieces(at, at, np.nan, at, at), layers.pieces(low, lower, np.nan, upper, high), "thin"),
        Line(layers.pieces(left, right), layers.pieces(median, median)),
    ]
    means = words.results.groups.means.value if words.results.groups else np.array([values.mean() for values in groups])
    shown.append(Points(at, means, style="marked", label=say.mean_label()))
    if annotated:  # Only the labels, because a diamond is the mean here.
        shown += influential_points(words, layers.jitter(factor.column.values), y)[1:]
    levels = factor.column.levels
    alt = say.boxes_alt(
        x=x, groups=len(levels), lowest=levels[int(np.argmin(median))], highest=levels[int(np.argmax(median))]
    )
    plot = Plot(Axis(x.label, levels), layers.axis(words.y), shown, alt, WIDE)
    least, most = layers.only_largest(-median), layers.only_largest(median)
    lowest, highest = ("", "") if least is None or most is None else (levels[least], levels[most])
    return Figure("main", [sideways_if_crowded(plot)], say.boxes_caption(x=x, lowest=lowest, highest=highest))


def factor_panels(words: Wording, factors: list[Predictor]) -> Figure:
    """Plot the response by each factor in turn, with the mean at each level."""
    say, y, plots, gaps = words.say.figures, words.rows.response, [], []
    for factor in factors[:MOST_FACTORS]:
        x, levels, codes = words.name(factor), factor.column.levels, factor.column.values
        means = np.array([values.mean() for values in split_by(factor, y)])
        gaps.append(np.ptp(means))
        shown = layers.scatter(layers.jitter(codes), y, layers.MOST_PANEL_POINTS)
        shown.append(Points(np.arange(len(means)) * 1.0, means, style="marked"))
        alt = say.factor_alt(x=x, lowest=levels[int(np.argmin(means))], highest=levels[int(np.argmax(means))])
        size = WIDE if len(factors) == 1 else (layers.panel_size(len(factors[:MOST_FACTORS]))[0], HALF[1])
        plots.append(sideways_if_crowded(Plot(Axis(x.label, levels), layers.axis(words.y), shown, alt, size)))
    names = [words.name(factor) for factor in factors[:MOST_FACTORS]]
    return Figure("main", plots, say.factors_caption(factors=names, widest=names[int(np.argmax(gaps))]))


def group_histograms(words: Wording) -> Figure:
    groups = words.results.groups
    if groups is None or len(groups.counts) > MOST_HISTOGRAMS:
        return Figure("group_histograms")
    say, y = words.say.figures, words.rows.response
    edges, parts = layers.bin_edges(y, 2 * int(groups.counts.max())), split_by(groups.factor, y)
    bars = [layers.histogram(values, edges) for values in parts]
    count = Axis(say.short_count_axis(), limits=(0, 1.08 * max(np.nanmax(area.y) for area in bars)), whole=True)
    size = (HALF[0], 1.6) if len(parts) in (2, 4) else (THIRD[0], 1.35)
    plots = [
        Plot(
            layers.axis(words.y),
            count,
            [area],
            say.group_histogram_alt(group=level, span=words.y.span(v.min(), v.max())),
            size,
            level,
        )
        for level, v, area in zip(groups.factor.column.levels, parts, bars, strict=True)
    ]
    caption = say.group_histograms_caption(x=words.name(groups.factor), widest=most_spread(groups.factor.column, y))
    return Figure("group_histograms", plots, caption)


def interaction_plot(words: Wording, across: Predictor, by: Predictor) -> Figure:
    results, say = words.results, words.say.figures
    x, group, scale = words.name(across), words.name(by), results.scale
    step = min(0.16, 0.7 / len(by.distinct))
    shifts = step * (by.distinct - (len(by.distinct) - 1) / 2)
    y, codes = layers.observed(words), by.column.values.astype(np.intp)
    places = layers.jitter(across.column.values + shifts[codes], 0.6 * step)
    shown: list[Layer] = [Points(places[codes == i], y[codes == i], i, "faint") for i in range(len(shifts))]
    shown = shown if len(y) <= layers.MOST_POINTS else layers.scatter(places, y)
    heights = []
    for series, level in enumerate(by.column.levels):
        mean = results.predictors.mean_at({across: across.distinct, by: series})
        # A combination that no row has is left out, even where the model would predict it.
        seen = (
            np.bincount(across.column.values[by.column.values == series].astype(int), minlength=len(across.distinct))
            > 0
        )
        at = np.where(seen, across.distinct + shifts[series], np.nan)
        parts = scale.original(mean.value), *scale.original_interval(mean.low, mean.high)
        value, low, high = (np.where(seen, part, np.nan) for part in parts)
        heights.append(value)
        shown.append(Line(layers.pieces(at, at), layers.pieces(low, high), "thin", series))
        shown += [Line(at, value, "series", series, level), Points(at, value, series, "estimate", level)]
    alt = say.interaction_alt(
        response=words.original, x=x, x_levels=across.column.levels, by=group, by_levels=by.column.levels
    )
    plot = Plot(
        Axis(x.label, across.column.levels), layers.axis(words.original), shown, alt, WIDE, legend_title=group.label
    )
    crossed, top = by in results.predictors.moderators(across), layers.only_largest(np.concatenate(heights))
    highest = [] if top is None else list(map(words.setting, (by, across), divmod(top, len(across.distinct))))
    return Figure(
        "main",
        [sideways_if_crowded(plot)],
        say.interaction_caption(response=words.original, x=x, by=group, crossed=crossed, highest=highest),
    )
