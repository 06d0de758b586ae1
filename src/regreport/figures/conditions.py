"""Figures for judging the conditions. Their captions say what to look for and never what is there."""

from dataclasses import replace

import numpy as np

from regreport.columns import Array
from regreport.diagnostics.normality import qq_envelope
from regreport.figures import layers
from regreport.figures.groups import sideways_if_crowded
from regreport.figures.plot import Area, Axis, Figure, Layer, Line, Plot, Points
from regreport.formula import Node
from regreport.models.linear import Model
from regreport.numerics.smoothing import smooth
from regreport.wording import numbers
from regreport.wording.context import Wording

MOST_QUANTILES = 600
MOST_GROUPS = 14


def _smoothed(x: Array, y: Array) -> list[Layer]:
    curve = smooth(x, y)
    return [*layers.scatter(x, y), *([Line(*curve, "accent")] if curve else [])]


def _extremes(values: Array) -> tuple[str, str]:
    low, high = numbers.alike([float(np.nanmin(values)), float(np.nanmax(values))])
    return low, high


def _residual_axis(words: Wording, model: Model) -> Axis:
    response = words.vocabulary.variable(model.formula.response)
    unit = "days" if response.is_date else response.unit_name
    return Axis(words.say.figures.residual_axis(model.sample.weights is not None, unit))


def residual_plot(words: Wording, model: Model, along: Node | None = None) -> Plot:
    """Against a variable, or else against the fitted values."""
    say, residuals = words.say.figures, model.fit.weighted_residuals
    if along is None:
        x, across = model.fitted, layers.fitted_axis(words, words.vocabulary.variable(model.formula.response))
    else:
        value = model.design.value(along)
        x, across = value.values, layers.axis(words.vocabulary.variable(along, value))
        if value.is_factor:
            across, x = Axis(across.label, value.levels), layers.jitter(x)
    shown = layers.scatter(x, residuals) if across.categories else _smoothed(x, residuals)
    alt = say.residuals_alt(across.label, *_extremes(residuals))
    return sideways_if_crowded(Plot(across, _residual_axis(words, model), [layers.horizontal(0), *shown], alt))


def _plottable(model: Model, node: Node | None) -> Node | None:
    return node if node and node.text in model.design.values and model.design.value(node).values.ndim == 1 else None


def residual_figure(words: Wording) -> Figure:
    study, model = words.study, words.model
    if model.fit.exact or study.kind in ("mean", "groups"):
        return Figure("residuals")
    numeric = [v for v in model.formula.variables if _plottable(model, v) and not model.design.value(v).is_factor]
    along = _plottable(model, study.diagnosis.curved_in) or next(iter(numeric), None)
    plots = [residual_plot(words, model, node) for node in dict.fromkeys([along, None])]
    return Figure("residuals", plots, words.say.figures.residuals_caption())


def order_figure(words: Wording) -> Figure:
    model, say, name = words.model, words.say.figures, words.options.order
    if model.fit.exact:
        return Figure("order")
    x, residuals = model.sample.rows + 1.0, model.fit.weighted_residuals
    across = Axis(say.row_axis(), whole=True)
    if name and np.isfinite(model.sample.columns[name].values).any():
        x, across = model.sample.columns[name].values, layers.axis(words.vocabulary.column(name))
    shown = [layers.horizontal(0), *layers.scatter(x, residuals)]
    if len(x) <= 150:
        order = np.argsort(x, kind="stable")
        shown.insert(1, Line(x[order], residuals[order], "link"))
    plot = Plot(across, _residual_axis(words, model), shown, say.residuals_alt(across.label, *_extremes(residuals)))
    return Figure("order", [plot], say.order_caption(bool(name)))


def spread_figure(words: Wording) -> Figure:
    study, model, say = words.study, words.model, words.say.figures
    if model.fit.exact or study.kind == "mean":
        return Figure("spread")
    along = model.formula.variables[0] if study.groups else _plottable(model, study.diagnosis.spread_in)
    if along and model.design.value(along).is_factor:
        if len(model.design.value(along).levels) <= MOST_GROUPS:
            return Figure("spread", [residual_plot(words, model, along)], say.group_spread_caption())
        along = None
    root = np.sqrt(np.abs(study.diagnosis.measures.standardized))
    if along is None:
        x, across = model.fitted, layers.fitted_axis(words, words.y)
    else:
        x, across = model.design.value(along).values, layers.axis(words.vocabulary.variable(along))
    if (unknown := np.isnan(root)).any():
        x, root = x[~unknown], root[~unknown]
    plot = Plot(
        across,
        Axis(say.spread_axis(), limits=(0, None)),
        _smoothed(x, root),
        say.spread_alt(across.label, *_extremes(root)),
    )
    return Figure("spread", [plot], say.spread_caption())


def qq_plot(words: Wording, standardized: Array) -> Plot:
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
    return Plot(
        Axis(say.normal_axis()), Axis(say.standardized_axis()), shown, say.qq_alt(*_extremes(ordered[positions]))
    )


def normality_figure(words: Wording) -> Figure:
    model, say = words.model, words.say.figures
    if model.fit.exact:
        return Figure("normality")
    residuals, sigma = model.fit.weighted_residuals, model.fit.sigma
    edges = layers.bin_edges(residuals)
    grid = np.linspace(edges[0], edges[-1], 100)
    bell = len(residuals) * (edges[1] - edges[0]) * np.exp(-((grid / sigma) ** 2) / 2) / (sigma * np.sqrt(2 * np.pi))
    shown: list[Layer] = [layers.histogram(residuals, edges), Line(grid, bell, "accent")]
    count = Axis(say.count_axis(), limits=(0, None), whole=True)
    histogram = Plot(_residual_axis(words, model), count, shown, say.residual_histogram_alt(*_extremes(residuals)))
    return Figure(
        "normality", [histogram, qq_plot(words, words.study.diagnosis.measures.standardized)], say.normality_caption()
    )


def remedy_figure(words: Wording) -> Figure:
    study, say, remedy = words.study, words.say.figures, words.study.remedy
    if (
        remedy is None
        or remedy.formula is None
        or remedy.model is None
        or remedy.diagnosis is None
        or remedy.model.fit.exact
    ):
        return Figure("remedy")
    normality = study.diagnosis.main_concern == "normality"
    along = _plottable(study.model, study.diagnosis.curved_in) if len(study.predictors.live) > 1 else None
    along = along if study.diagnosis.main_concern == "linearity" else None
    plots = []
    for model, diagnosis, title in (
        (study.model, study.diagnosis, say.before),
        (remedy.model, remedy.diagnosis, say.after),
    ):
        plot = (
            qq_plot(words, diagnosis.measures.standardized)
            if normality
            else residual_plot(words, model, _plottable(model, along))
        )
        plots.append(replace(plot, title=title(model.formula.source)))
    return Figure("remedy", plots, say.remedy_caption(normality))
