"""Figures for several predictors at once."""

import numpy as np

from regreport.figures import layers
from regreport.figures.plot import HALF, THIRD, WIDE, Axis, Figure, Layer, Line, Plot, Points
from regreport.findings.values import low_middle_high, shared_middle
from regreport.models.linear import Estimate
from regreport.wording.context import Wording
from regreport.wording.equation import column_name

MOST_ESTIMATES = 20
MOST_PANELS = 6


def coefficient_plot(words: Wording) -> Figure:
    """Coefficients in different units cannot share an axis, so each is shown over its predictor's usual range."""
    predictors, say = words.study.predictors, words.say.figures
    found: list[tuple[str, Estimate]] = []
    for predictor in predictors.live:
        x, values = words.name(predictor), low_middle_high(predictor)
        ends = values[1:] if predictor.shape == "factor" else values[-1:]
        fixed = {other: shared_middle(other, predictor) for other in predictors.moderators(predictor)}
        estimates = predictors.estimate(*predictors.contrast(fixed | {predictor: values[0]}, fixed | {predictor: ends}))
        for i, end in enumerate(ends):
            if np.isfinite(estimates.value[i]):
                found.append((say.comparison_label(x, x.bare(end), x.bare(values[0])), estimates[i]))
    largest = sorted(range(len(found)), key=lambda i: -abs(found[i][1].value))[:MOST_ESTIMATES]
    if not largest:
        return Figure("main")
    names, shown = zip(*(found[i] for i in sorted(largest)), strict=True)
    value, low, high = (np.array([getattr(estimate, part) for estimate in shown]) for part in ("value", "low", "high"))
    at = np.arange(len(shown), dtype=float)
    drawn: list[Layer] = [
        layers.vertical(0),
        Line(layers.pieces(low, high), layers.pieces(at, at)),
        Points(value, at, style="estimate"),
    ]
    size = (WIDE[0], float(np.clip(0.6 + 0.24 * len(shown), 1.5, 3.6)))
    plot = Plot(
        Axis(say.difference_axis()),
        Axis(categories=names),
        drawn,
        say.coefficients_alt(len(shown), found[largest[0]][0]),
        size,
    )
    crossed = any(map(predictors.moderators, predictors.live))
    return Figure("main", [plot], say.coefficients_caption(len(shown), len(found), crossed))


def added_variable_plots(words: Wording) -> Figure:
    """R: car::avPlots. A column's residual on the others is a row of R⁻¹ in the basis, so nothing is refitted."""
    model, say, fit = words.model, words.say.figures, words.model.fit
    columns = model.design.columns
    numeric = [
        k for k, j in enumerate(fit.kept) if columns[j].parts and all(index is None for _, index in columns[j].parts)
    ]
    if len(words.study.predictors.live) < 2 or not numeric:
        return Figure("added_variables")
    strength = np.nan_to_num(np.abs(model.coefficients.statistic[fit.kept]))
    chosen, plots = sorted(sorted(numeric, key=lambda k: -strength[k])[:MOST_PANELS]), []
    for k in chosen:
        direction, slope = fit.r_inverse[k], fit.coefficients[fit.kept[k]]
        x = fit.basis @ (direction / (direction @ direction))
        ends, name = np.array([x.min(), x.max()]), column_name(words, columns[fit.kept[k]])
        shown = [
            *layers.scatter(x, slope * x + fit.weighted_residuals, layers.MOST_PANEL_POINTS),
            Line(ends, slope * ends),
        ]
        size = HALF if len(chosen) in (1, 2, 4) else THIRD
        plots.append(
            Plot(
                Axis(say.adjusted_axis(name)), Axis(say.adjusted_axis(words.y)), shown, say.added_alt(name, slope), size
            )
        )
    return Figure("added_variables", plots, say.added_caption(len(chosen), len(numeric)))
