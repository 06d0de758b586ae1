"""Figures of the unusual rows, and of the fit without the influential ones."""

from dataclasses import replace

import numpy as np

from regreport.columns import Array
from regreport.figures import layers
from regreport.figures.plot import HALF, Axis, Figure, Layer, Line, Notes, Plot, Points
from regreport.results.absent import needed
from regreport.results.checks import Refit
from regreport.results.predictors import Settings
from regreport.wording.context import Wording
from regreport.wording.equation import column_name

MOST_LABELS = 6
MOST_MAIN_LABELS = 10
MOST_COEFFICIENTS = 6


def notable_rows(words: Wording, most: int) -> Array:
    """Choose the rows to label: influential rows first, then outliers, then high leverage, with some of each."""
    unusual = needed(words.results.unusual)
    kinds = [
        [int(row) for row in rows[:most]] for rows in (unusual.influential, unusual.outliers, unusual.high_leverage)
    ]
    order = [*kinds[0][: most // 2], *kinds[1][: most // 3], *kinds[2][:1], *kinds[0], *kinds[1], *kinds[2]]
    return np.array(list(dict.fromkeys(order))[:most], dtype=np.intp)


def _rows_to_label(words: Wording) -> Array:
    """Return the notable rows, and the one with the largest Cook's distance, which the caption names."""
    rows, strongest = notable_rows(words, MOST_LABELS), layers.only_largest(words.rows.cooks_distance)
    return rows if strongest is None or strongest in rows else np.append(rows, strongest)


def _labelled(words: Wording, rows: Array, x: Array, y: Array) -> list[Layer]:
    texts = [words.row_id(row) or str(words.rows.numbers[row]) for row in rows]
    return [Points(x[rows], y[rows], style="marked"), Notes(x[rows], y[rows], texts)]


def shown_refit(words: Wording) -> Refit | None:
    """Return the fit without the influential rows, unless their pull is only a symptom of a missed curve."""
    refit, influence = words.results.refit, words.results.diagnosis.checks.get("influence")
    return refit if refit and refit.predict and influence and influence.follows != "linearity" else None


def without_label(words: Wording) -> str:
    return str(words.say.figures.without_label(len(needed(words.results.unusual).influential)))


def influential_points(words: Wording, x: Array, y: Array) -> list[Layer]:
    """Mark the influential rows in a plot of all the rows, and label the worst of them."""
    if (unusual := words.results.unusual) is None or not len(rows := unusual.influential[: layers.MOST_POINTS]):
        return []
    marks = Points(x[rows], y[rows], style="marked", label=words.say.figures.influential_label(len(rows)))
    return [marks, _labelled(words, rows[:MOST_MAIN_LABELS], x, y)[1]]


def line_of_the_rest(words: Wording, settings: Settings, x: Array, original: bool) -> list[Line]:
    """Return the fit without the influential rows at these settings, to be drawn against `x`."""
    if (refit := shown_refit(words)) is None or refit.predict is None:
        return []
    rows, offset = words.results.predictors.rows(settings)
    y = refit.predict(rows) + offset
    y = words.results.scale.original(y) if original else y
    return [Line(x, y, "alternative", label=without_label(words), sets_limits=False)]


def leverage_plot(words: Wording) -> Plot:
    say, unusual, leverage = words.say.figures, needed(words.results.unusual), words.rows.leverage
    residuals = np.nan_to_num(words.rows.standardized)  # A row with leverage 1 has residual 0.
    right = min(1.05, 1.12 * float(leverage.max()))
    grid = np.linspace(right / 200, min(right, 1), 80)
    contour = np.sqrt(unusual.cooks_cutoff * len(words.results.estimated) * (1 - grid) / grid)
    both = np.concatenate([grid, [np.nan], grid]), np.concatenate([contour, [np.nan], -contour])
    shown = [
        layers.horizontal(0),
        *([Line(*both, "dashed", sets_limits=False)] if contour[-1] < 0.9 * np.abs(residuals).max() else []),
        *layers.scatter(leverage, residuals),
        *_labelled(words, _rows_to_label(words), leverage, residuals),
    ]
    alt = say.leverage_alt(leverage=float(leverage.max()), residual=float(np.abs(residuals).max()))
    return Plot(Axis(say.leverage_axis(), limits=(0, right)), Axis(say.standardized_axis()), shown, alt)


def _strongest(words: Wording) -> str:
    row = layers.only_largest(words.rows.cooks_distance)
    return "" if row is None else words.row_name(row)


def _cooks_figure(words: Wording) -> Figure:
    """Plot Cook's distance by row, for a balanced design in which every row has the same leverage."""
    say, rows, distances = (
        words.say.figures,
        words.rows.numbers * 1.0,
        words.rows.cooks_distance,
    )
    shown = [*layers.scatter(rows, distances), *_labelled(words, _rows_to_label(words), rows, distances)]
    axes = Axis(say.row_axis(), whole=True), Axis(say.cooks_axis(), limits=(0, None))
    return Figure(
        "leverage", [Plot(*axes, shown, say.cooks_alt(float(distances.max())))], say.cooks_caption(_strongest(words))
    )


def leverage_figure(words: Wording) -> Figure:
    leverage = words.rows.leverage
    if words.results.exact:
        return Figure("leverage")
    if np.ptp(leverage) < 1e-9:
        return _cooks_figure(words)
    pinned = bool((leverage == 1).any())
    plot, cutoff = leverage_plot(words), needed(words.results.unusual).cooks_cutoff
    cutoff = cutoff if any(isinstance(layer, Line) and layer.style == "dashed" for layer in plot.layers) else 0
    return Figure(
        "leverage",
        [plot],
        words.say.figures.leverage_caption(cutoff=cutoff, pinned=pinned, strongest="" if pinned else _strongest(words)),
    )


def influence_figure(words: Wording) -> Figure:
    """Draw the leverage plot and, beside it, the fit without the influential rows."""
    figures = [figure for figure in (leverage_figure(words), _refit_figure(words)) if figure.plots]
    plots = [plot for figure in figures for plot in figure.plots]
    size = (HALF[0], max([HALF[1], *(plot.size[1] for plot in plots)]))
    return Figure("influence", [replace(plot, size=size) for plot in plots], " ".join(f.caption for f in figures))


def _refit_figure(words: Wording) -> Figure:
    say, refit, predictors = words.say.figures, words.results.refit, words.results.predictors
    if refit is None or not predictors.live:
        return Figure("refit")
    labels = say.all_rows_label(), without_label(words)
    one_curve = len(predictors.all) == 1 and (predictors.all[0].shape == "linear" or not predictors.all[0].discrete)
    # The main figure has both curves already.
    return Figure("refit") if one_curve else _two_sets_of_coefficients(words, refit, labels)


def _two_sets_of_coefficients(words: Wording, refit: Refit, labels: tuple[str, str]) -> Figure:
    """Plot the coefficients of both fits, in units of their standard errors so that they can share an axis."""
    say, results, unit = words.say.figures, words.results, words.results.coefficients.std_error
    usable = [j for j in refit.most_moved if results.model_columns[j].parts and unit[j] > 0]
    columns = sorted(usable[:MOST_COEFFICIENTS])
    if not columns:
        return Figure("refit")
    shown: list[Layer] = [layers.vertical(0)]
    for series, (label, b) in enumerate(zip(labels, (results.coefficients, refit.coefficients), strict=True)):
        at = np.arange(len(columns)) + 0.3 * (series - 0.5)
        value, low, high = (part[columns] / unit[columns] for part in (b.value, b.low, b.high))
        shown.append(Line(layers.pieces(low, high), layers.pieces(at, at), "thin", series))
        shown.append(Points(value, at, series, "estimate", label))
    names = tuple(column_name(words, results.model_columns[j]) for j in columns)
    size = (HALF[0], max(HALF[1], 0.8 + 0.2 * len(columns)))
    plot = Plot(
        Axis(say.standard_errors_axis()), Axis(categories=names), shown, say.refit_coefficients_alt(names), size
    )
    return Figure("refit", [plot], say.refit_coefficients_caption())
