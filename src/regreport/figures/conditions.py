"""Figures for judging the conditions. Their captions say what is plotted, and how the check's finding looks there."""

from copy import copy
from dataclasses import replace

import numpy as np

from regreport.columns import Array
from regreport.figures import layers
from regreport.figures.dots import NO_ROWS, dots, grouping, labels, named_rows
from regreport.figures.groups import most_spread, sideways_if_crowded
from regreport.figures.other_columns import along_timeline, by_group
from regreport.figures.plot import Area, Axis, Figure, Layer, Line, Notes, Plot, Points
from regreport.formula import Node
from regreport.numerics.positions import scattered
from regreport.numerics.quantiles import qq_envelope
from regreport.numerics.smoothing import smooth
from regreport.results.data import Rows
from regreport.results.other_columns import Repeats
from regreport.results.predictors import Predictor
from regreport.wording import numbers
from regreport.wording.context import Wording

MOST_QUANTILES = 600
MOST_GROUPS = 14
_MIRRORED = 0.97  # A variable this closely correlated with the fitted values gives the same residual plot.


def _smoothed(x: Array, y: Array, shown: list[Layer]) -> list[Layer]:
    """Return the dots with a smooth curve over them, and under their labels."""
    curve = smooth(x, y)
    coloured = any(isinstance(layer, Points) and layer.label for layer in shown)
    line = [Line(*curve, "trend" if coloured else "accent")] if curve else []
    return sorted([*shown, *line], key=lambda layer: isinstance(layer, Notes))


def _extremes(values: Array) -> dict[str, str]:
    low, high = numbers.alike([float(np.nanmin(values)), float(np.nanmax(values))])
    return {"low": low, "high": high}


def _residual_axis(words: Wording, rows: Rows) -> Axis:
    response = words.vocabulary.variable(rows.formula.response)
    return Axis(words.say.figures.residual_axis(response.gap_unit))


def residual_plot(words: Wording, rows: Rows, along: Node | None = None, named: Array = NO_ROWS) -> Plot:
    """Plot the residuals against a variable, or else against the fitted values, and label the `named` rows."""
    say, residuals = words.say.figures, rows.weighted_residuals
    if along is None:
        x, across = rows.fitted, layers.fitted_axis(words, words.vocabulary.variable(rows.formula.response))
    else:
        value = rows.values[along.text]
        x, across = value.values, layers.axis(words.vocabulary.variable(along, value))
        if value.is_factor:
            across, x = Axis(across.label, value.levels), layers.jitter(x)
    by = grouping(words) if rows is words.rows and not across.categories else None
    shown = dots(words, x, residuals, named, by)
    shown = [layers.horizontal(0), *(shown if across.categories else _smoothed(x, residuals, shown))]
    alt = say.residuals_alt(across=across.label, **_extremes(residuals))
    return sideways_if_crowded(Plot(across, _residual_axis(words, rows), shown, alt, legend_title=_key(words, by)))


def _key(words: Wording, by: Predictor | None) -> str:
    """Return the title of a legend of groups, which only levels that are not words need."""
    coded = by and len(words.rows.numbers) <= layers.MOST_POINTS and not words.name(by).value(by.low)[:1].isalpha()
    return words.name(by).label if by and (coded or by.column.kind == "logical") else ""


def _mirrors_the_fitted_values(words: Wording, along: Node) -> bool:
    x, fitted = words.results.value(along).values, words.rows.fitted
    if len(words.results.predictors.live) == 1 or not np.ptp(fitted):
        return True
    return bool(np.ptp(x)) and abs(np.corrcoef(x, fitted)[0, 1]) > _MIRRORED


def _plottable(rows: Rows, node: Node | None) -> Node | None:
    return node if node and node.text in rows.values and rows.values[node.text].values.ndim == 1 else None


def _pattern(words: Wording, check: str) -> str:
    """Return what the check saw, as its shape if it flags one, or nothing if that may not be what the plot shows."""
    verdict = words.results.diagnosis.checks[check]
    test = words.results.residual_tests.get(check)
    if verdict.without_rows or verdict.reason == "rows" or (verdict.reason == "none" and test and test.rejects):
        return ""
    return str(verdict.facts.get("shape", "") if verdict.flagged else verdict.reason)


def residual_figure(words: Wording) -> Figure:
    results, rows = words.results, words.rows
    if results.exact or results.kind in ("mean", "groups") or results.diagnosis.checks["linearity"].reason == "means":
        return Figure("residuals")
    numeric = [v for v in words.formula.variables if _plottable(rows, v) and not results.value(v).is_factor]
    along = _plottable(rows, results.diagnosis.along("linearity")) or next(iter(numeric), None)
    nodes = [along] if along is None or _mirrors_the_fitted_values(words, along) else [along, None]
    plots = [residual_plot(words, rows, node, named_rows(words)) for node in nodes]
    pattern, flagged = _pattern(words, "linearity"), results.diagnosis.along("linearity")
    if (flagged and flagged is not along) or pattern == "interaction":
        pattern = ""
    if (pair := results.diagnosis.checks["linearity"].crossed) and (crossed := crossed_plot(words, rows, pair)):
        plots, pattern = [crossed, plots[-1]], "interaction"
    name = words.vocabulary.variable(along) if along and (flagged or len(nodes) == 1) else None
    return Figure("residuals", plots, words.say.figures.residuals_caption(pattern=pattern, along=name))


def order_figure(words: Wording) -> Figure:
    """Plot the residuals by the column of repeats, or along the stated or discovered order, or else the file's."""
    rows, say, found = words.rows, words.say.figures, words.results.other_columns.dependence
    if words.results.exact:
        return Figure("order")
    x, residuals = rows.numbers * 1.0, rows.weighted_residuals
    unjudged = words.results.diagnosis.checks["independence"].reason == "design"  # Or the check's text gives this.
    correlation = residuals[1:] @ residuals[:-1] / (residuals @ residuals) if unjudged else None
    across = Axis(say.row_axis(), whole=True)
    caption = say.order_caption(stated=bool(words.options.order), correlation=correlation)
    if isinstance(found, Repeats):
        across, shown, caption = by_group(words, found)
    else:
        name = words.options.order
        if found:
            x, across, caption = along_timeline(words, found)
        elif name and np.isfinite(words.results.columns[name].values).any():
            x, across = words.results.columns[name].values, layers.axis(words.vocabulary.column(name))
        shown = layers.scatter(x, residuals)
        if len(x) <= (600 if found else 150):
            order = np.argsort(found.places if found else x, kind="stable")
            restarts = np.flatnonzero(np.diff(x[order]) < 0) + 1  # Each of several series has a line of its own.
            path_x, path_y = (np.insert(values[order], restarts, np.nan) for values in (x, residuals))
            shown.insert(0, Line(path_x, path_y, "link"))
    alt = say.residuals_alt(across=across.label, **_extremes(residuals))
    return Figure("order", [Plot(across, _residual_axis(words, rows), [layers.horizontal(0), *shown], alt)], caption)


def spread_figure(words: Wording) -> Figure:
    results, rows, say = words.results, words.rows, words.say.figures
    if results.exact or results.kind == "mean":
        return Figure("spread")
    along = (
        words.formula.variables[0] if results.groups else _plottable(rows, results.diagnosis.along("constant_variance"))
    )
    if along and results.value(along).is_factor:
        if len(results.value(along).levels) <= MOST_GROUPS:
            plot = residual_plot(words, rows, along, named_rows(words, levers=False))
            groups = results.value(along)
            widest = most_spread(groups, rows.weighted_residuals)
            caption = say.group_spread_caption(x=words.vocabulary.variable(along, groups), widest=widest)
            return Figure("spread", [plot], caption)
        along = None
    root = np.sqrt(np.abs(rows.standardized))
    if along is None:
        x, across = rows.fitted, layers.fitted_axis(words, words.y)
    else:
        x, across = results.value(along).values, layers.axis(words.vocabulary.variable(along))
    if (unknown := np.isnan(root)).any():
        x, root = x[~unknown], root[~unknown]
    plot = Plot(
        across,
        Axis(say.spread_axis(), limits=(0, None)),
        _smoothed(x, root, dots(words, x, root)),
        say.spread_alt(across=across.label, **_extremes(root)),
    )
    pattern = _pattern(words, "constant_variance") if along is results.diagnosis.along("constant_variance") else ""
    return Figure(
        "spread", [plot], say.spread_caption(pattern=pattern, along=along and words.vocabulary.variable(along))
    )


def qq_plot(words: Wording, standardized: Array, named: Array = NO_ROWS) -> Plot:
    say, ordered = words.say.figures, np.sort(standardized)
    n = int(np.searchsorted(ordered, np.nan))
    positions = np.arange(n)
    if n > MOST_QUANTILES:  # Every one of the most extreme rows, then ever wider steps towards the middle.
        tail = np.unique(np.rint(np.geomspace(1, n / 2, MOST_QUANTILES // 2)).astype(np.intp)) - 1
        positions = np.unique(np.concatenate([tail, n - 1 - tail]))
    expected, low, high = qq_envelope(n, positions)
    coarse = np.unique(np.searchsorted(expected, np.linspace(expected[0], expected[-1], 80)))
    shown: list[Layer] = [
        Area(*layers.band(expected[coarse], low[coarse], high[coarse]), sets_limits=False),
        Line(expected[[0, -1]], expected[[0, -1]], "thin"),
        Points(expected, ordered[positions]),
    ]
    named = named[~np.isnan(standardized[named])]
    ranks = [
        np.searchsorted(ordered, standardized[row]) + np.sum(standardized[:row] == standardized[row]) for row in named
    ]
    across, up = np.interp(ranks, positions, expected), standardized[named]
    shown += [Points(across, up, style="marked"), *labels(words, named, across, up)] if len(named) else []
    return Plot(
        Axis(say.normal_axis()), Axis(say.standardized_axis()), shown, say.qq_alt(**_extremes(ordered[positions]))
    )


def normality_figure(words: Wording) -> Figure:
    rows, say = words.rows, words.say.figures
    if words.results.exact:
        return Figure("normality")
    residuals, sigma = rows.weighted_residuals, words.results.goodness.sigma
    edges = layers.bin_edges(residuals)
    grid = np.linspace(edges[0], edges[-1], 100)
    bell = len(residuals) * (edges[1] - edges[0]) * np.exp(-((grid / sigma) ** 2) / 2) / (sigma * np.sqrt(2 * np.pi))
    shown: list[Layer] = [layers.histogram(residuals, edges), Line(grid, bell, "accent")]
    count = Axis(say.count_axis(), limits=(0, None), whole=True)
    histogram = Plot(_residual_axis(words, rows), count, shown, say.residual_histogram_alt(**_extremes(residuals)))
    quantiles = qq_plot(words, rows.standardized, named_rows(words, levers=False))
    return Figure("normality", [histogram, quantiles], say.normality_caption(_pattern(words, "normality")))


def crossed_plot(words: Wording, rows: Rows, pair: tuple[Node, Node]) -> Plot | None:
    """Plot the residuals against one variable, with a colour and a line for each group or half of the other."""
    if not all(_plottable(rows, node) for node in pair):
        return None
    x, by = (rows.values[node.text] for node in pair)
    across, group = (words.vocabulary.variable(node, rows.values[node.text]) for node in pair)
    shown = scattered(len(x.values), layers.MOST_POINTS)
    at, codes, residuals = x.values[shown], by.values[shown], rows.weighted_residuals[shown]
    if by.is_factor or len(np.unique(codes)) <= 3:
        groups = [(group.value(value), codes == value) for value in np.unique(codes)]
    else:
        middle = float(min(np.quantile(codes, 0.5, method="lower"), np.unique(codes)[-2]))
        groups = [
            (words.say.figures.half(above=above, value=group.value(middle)), (codes > middle) == above)
            for above in (0, 1)
        ]
    drawn: list[Layer] = [layers.horizontal(0)]
    places = layers.jitter(at) if x.is_factor else at
    for series, (label, inside) in enumerate(groups):
        steps, found = np.unique(at[inside]), residuals[inside]
        if x.is_factor or len(steps) < 2:
            heights = np.array([found[at[inside] == step].mean() for step in steps])
        else:
            heights = np.polynomial.Polynomial.fit(at[inside], found, 1)(steps := steps[[0, -1]])
        drawn += [Points(places[inside], found, series, label=label), Line(steps, heights, "series", series, label)]
    axis = Axis(across.label, x.levels) if x.is_factor else layers.axis(across)
    alt = words.say.figures.residuals_alt(across=axis.label, **_extremes(residuals))
    return Plot(axis, _residual_axis(words, rows), drawn, alt, legend_title=group.label)


def remedy_figure(words: Wording, *, with_before: bool = True) -> Figure:
    results, say, remedy = words.results, words.say.figures, words.results.remedy
    if remedy is None or remedy.rows is None or remedy.change is None:
        return Figure("remedy")
    normality, pair = remedy.concern == "normality", remedy.change.crossed
    several = remedy.concern == "linearity" and len(results.predictors.live) > 1
    along = _plottable(words.rows, results.diagnosis.along("linearity")) if several else None
    plots = []
    for rows, title in ((words.rows, say.before), (remedy.rows, say.after))[0 if with_before else 1 :]:
        # Both panels keep the predictor's own scale, even if the new model takes its log.
        rows = copy(rows)
        rows.values = {**words.rows.values, **rows.values}
        plot = qq_plot(words, rows.standardized) if normality else pair and crossed_plot(words, rows, pair)
        plots.append(replace(plot or residual_plot(words, rows, along), title=title(rows.formula.source)))
    facts = {"normality": normality, "concern": remedy.concern, "eased": remedy.eased}
    return Figure("remedy", plots, say.remedy_caption(with_before=with_before, **facts))
