"""Figures of the unusual rows, and of the fit without the influential ones."""

from dataclasses import replace

import numpy as np

from regreport.columns import Array
from regreport.figures import layers
from regreport.figures.plot import HALF, Axis, Figure, Layer, Line, Notes, Plot, Points
from regreport.wording.equation import column_name
from regreport.wording.voice import Voice

MOST_LABELS = 6
MOST_COEFFICIENTS = 10


def notable_rows(voice: Voice, most: int) -> Array:
    """Influential rows first, then outliers, then high leverage, with some of each."""
    unusual = voice.study.diagnosis.unusual
    kinds = [
        [int(row) for row in rows[:most]] for rows in (unusual.influential, unusual.outliers, unusual.high_leverage)
    ]
    order = [*kinds[0][: most // 2], *kinds[1][: most // 3], *kinds[2][:1], *kinds[0], *kinds[1], *kinds[2]]
    return np.array(list(dict.fromkeys(order))[:most], dtype=np.intp)


def _labelled(voice: Voice, rows: Array, x: Array, y: Array) -> list[Layer]:
    texts = [voice.row_id(row) or str(voice.row_number(row)) for row in rows]
    return [Points(x[rows], y[rows], style="marked"), Notes(x[rows], y[rows], texts)]


def leverage_plot(voice: Voice) -> Plot:
    say, fit, diagnosis = voice.say.figures, voice.model.fit, voice.study.diagnosis
    unusual, leverage = diagnosis.unusual, fit.leverage
    residuals = np.nan_to_num(diagnosis.measures.standardized)  # A row with leverage 1 has residual 0.
    right = min(1.05, 1.12 * float(leverage.max()))
    grid = np.linspace(right / 200, min(right, 1), 80)
    contour = np.sqrt(unusual.cooks_cutoff * fit.rank * (1 - grid) / grid)
    both = np.concatenate([grid, [np.nan], grid]), np.concatenate([contour, [np.nan], -contour])
    shown = [
        layers.horizontal(0),
        *([Line(*both, "dashed", sets_limits=False)] if contour[-1] < 0.9 * np.abs(residuals).max() else []),
        *layers.scatter(leverage, residuals),
        *_labelled(voice, notable_rows(voice, MOST_LABELS), leverage, residuals),
    ]
    alt = say.leverage_alt(float(leverage.max()), float(np.abs(residuals).max()))
    return Plot(Axis(say.leverage_axis(), limits=(0, right)), Axis(say.standardized_axis()), shown, alt)


def leverage_figure(voice: Voice) -> Figure:
    fit = voice.model.fit
    if fit.exact:
        return Figure("leverage")
    plot, cutoff = leverage_plot(voice), voice.study.diagnosis.unusual.cooks_cutoff
    cutoff = cutoff if any(isinstance(layer, Line) and layer.style == "dashed" for layer in plot.layers) else 0
    return Figure("leverage", [plot], voice.say.figures.leverage_caption(cutoff, bool((fit.leverage == 1).any())))


def influence_figure(voice: Voice) -> Figure:
    """The leverage plot and, beside it, the fit without the influential rows."""
    figures = [figure for figure in (leverage_figure(voice), _refit_figure(voice)) if figure.plots]
    plots = [plot for figure in figures for plot in figure.plots]
    size = (HALF[0], max([1.9, *(plot.size[1] for plot in plots)]))
    return Figure("influence", [replace(plot, size=size) for plot in plots], " ".join(f.caption for f in figures))


def _refit_figure(voice: Voice) -> Figure:
    study, say, model = voice.study, voice.say.figures, voice.model
    unusual = study.diagnosis.unusual
    if unusual.refit is None or not study.predictors.live:
        return Figure("refit")
    both = ((model, say.all_rows_label()), (unusual.refit, say.without_label(len(unusual.influential))))
    predictor, shown = study.predictors.live[0], []
    if len(study.predictors.all) == 1 and predictor.shape != "factor":
        grid = np.linspace(predictor.low, predictor.high, 80)
        rows, offset = study.predictors.rows({predictor: grid})
        variable = model.formula.variables[0]
        x, name = (
            (model.design.value(variable).values, voice.x)
            if study.simple
            else (predictor.column.values, voice.name(predictor))
        )
        shown = layers.scatter(x, model.design.response)
        for (fitted, label), style in zip(both, ("fit", "alternative"), strict=True):
            if len(fitted.fit.aliased) <= len(model.fit.aliased):
                shown.append(
                    Line(
                        rows[:, -1] if study.simple else grid,
                        fitted.fit.value(rows) + offset,
                        style,
                        label=label,
                        sets_limits=False,
                    )
                )  # type: ignore[arg-type]
        shown += _labelled(voice, np.asarray(unusual.influential[:MOST_LABELS]), x, model.design.response)
        plot = Plot(layers.axis(name), layers.axis(voice.y), shown, say.refit_alt(name))
        return Figure("refit", [plot], say.refit_caption(len(unusual.refit.fit.aliased) > len(model.fit.aliased)))

    # Each coefficient in units of its standard error, so that they can share an axis.
    unit = model.coefficients.std_error
    moved = np.nan_to_num(abs(unusual.refit.coefficients.value - model.coefficients.value) / unit, nan=-1)
    usable = [j for j in np.argsort(-moved, kind="stable") if model.design.columns[j].parts and unit[j] > 0]
    columns = np.array(sorted(usable[:MOST_COEFFICIENTS]), dtype=np.intp)
    if not len(columns):
        return Figure("refit")
    shown = [layers.vertical(0)]
    for series, (fitted, label) in enumerate(both):
        at, b = np.arange(len(columns)) + 0.3 * (series - 0.5), fitted.coefficients
        value, low, high = (part[columns] / unit[columns] for part in (b.value, b.low, b.high))
        shown += [
            Line(layers.pieces(low, high), layers.pieces(at, at), "thin", series),
            Points(value, at, series, "estimate", label),
        ]
    names = tuple(column_name(voice, model.design.columns[j]) for j in columns)
    plot = Plot(Axis(say.standard_errors_axis()), Axis(categories=names), shown, say.refit_coefficients_alt(names))
    return Figure(
        "refit",
        [replace(plot, size=(HALF[0], max(HALF[1], 0.8 + 0.2 * len(columns))))],
        say.refit_coefficients_caption(),
    )
