"""The handout's figures."""

from dataclasses import replace

import numpy as np
from scipy import special

from regreport.columns import Array
from regreport.figures import layers
from regreport.figures.groups import sideways_if_crowded
from regreport.figures.plot import HALF, THIRD, WIDE, Area, Axis, Figure, Layer, Line, Plot, Points
from regreport.numerics.distributions import t_density
from regreport.study.examples import LINEUP_PLOTS
from regreport.study.other_lines import least_absolute_line, x_on_y_line
from regreport.wording.context import Wording

MOST_SEGMENTS = 60
_BANNER = (WIDE[0], 2.25)


def model_view(words: Wording) -> tuple[Array, Axis, Line]:
    """A position across for each row, its axis, and the line that the fitted values lie on."""
    study, model, say = words.study, words.model, words.say.figures
    if study.groups:
        factor, means = study.groups.factor, study.groups.means.value
        at, across = np.arange(len(means)), Axis(words.name(factor).label, factor.column.levels)
        fit = Line(layers.pieces(at - 0.4, at + 0.4), layers.pieces(means, means))
        return layers.jitter(factor.column.values, 0.7), across, fit
    if study.simple:
        x, across = model.design.value(model.formula.variables[0]).values, layers.axis(words.x)
    elif study.kind == "mean":
        x, across = model.sample.rows + 1.0, Axis(say.row_axis(), whole=True)
    else:
        x, across = model.fitted, layers.fitted_axis(words, words.y)
    ends = np.array([x.argmin(), x.argmax()])
    return x, across, Line(x[ends], model.fitted[ends])


def _some_rows(words: Wording, x: Array, most: int) -> Array:
    """Spread evenly over the ranks of x, with the example row among them."""
    ranks = np.linspace(0, len(x) - 1, min(len(x), most)).round().astype(np.intp)
    rows, example = np.argsort(x, kind="stable")[ranks], words.study.examples.row
    if example not in rows:
        rows[np.argmin(np.abs(x[rows] - x[example]))] = example
    return rows


def _segments(x: Array, start: Array | float, end: Array) -> Line:
    return Line(layers.pieces(x, x), layers.pieces(start, end), "thin", 1)


def segments_figure(words: Wording) -> Figure:
    say, model, example = words.say.teaching, words.model, words.study.examples.row
    x, across, fit = model_view(words)
    rows, y = _some_rows(words, x, MOST_SEGMENTS), model.design.response
    shown: list[Layer] = [_segments(x[rows], model.fitted[rows], y[rows]), fit, Points(x[rows], y[rows])]
    shown.append(Points(x[[example]], y[[example]], style="marked"))
    plot = Plot(across, layers.axis(words.y), shown, say.segments_alt(across.label, len(rows)), _BANNER)
    return Figure("segments", [sideways_if_crowded(plot)], say.segments_caption(len(rows), words.row_name(example)))


def sums_figure(words: Wording) -> Figure:
    say, model, good = words.say.teaching, words.model, words.study.goodness
    if not good.test.df or model.formula.offsets:
        return Figure("sums_of_squares")
    x, across, fit = model_view(words)
    rows = _some_rows(words, x, 2 * MOST_SEGMENTS // 3)
    base = float(np.average(model.design.response, weights=model.sample.weights)) if good.centred else 0.0
    x, y, fitted = x[rows], model.design.response[rows], model.fitted[rows]
    # The same layers set the limits of all three, so that their lengths can be compared.
    common: list[Layer] = [layers.horizontal(base), Line(x[:1], np.array([base])), fit, Points(x, y)]
    distances = (_segments(x, base, y), _segments(x, base, fitted), _segments(x, fitted, y))
    across = replace(across, ticks=not across.categories)
    plots = [
        Plot(across, layers.axis(words.y), [segments, *common], say.sums_alt(title, size), (THIRD[0], 2.1), title)
        for title, segments, size in zip(
            say.sums_titles, distances, (good.sst, good.test.sum_sq, good.sse), strict=True
        )
    ]
    return Figure("sums_of_squares", plots, say.sums_caption(len(rows), good.centred))


def lines_figure(words: Wording) -> Figure:
    say, model, simple = words.say.teaching, words.model, words.study.simple
    if simple is None or not model.formula.intercept or words.options.weights:
        return Figure("three_lines")
    x, across, fit = model_view(words)
    y = model.design.response
    lines = [tuple(model.fit.coefficients), least_absolute_line(x, y, simple), x_on_y_line(simple)]
    drawn = [(label, *line) for label, line in zip(say.line_labels, lines, strict=True) if line]
    shown = layers.scatter(x, y)
    for series, (label, intercept, slope) in enumerate(drawn):
        shown.append(Line(fit.x, intercept + slope * fit.x, "series", series, label, sets_limits=not series))
    alt = say.lines_alt(words.x, [(label, slope) for label, _, slope in drawn])
    return Figure("three_lines", [Plot(across, layers.axis(words.y), shown, alt, _BANNER)], say.lines_caption())


def _curve_figure(
    words: Wording, letter: str, grid: Array, density: Array, tails: list[Array], value: float, p_value: float
) -> Figure:
    say = words.say.teaching
    shown: list[Layer] = [Area(*layers.band(grid[t], 0 * grid[t], density[t]), "accent") for t in tails if t.any()]
    shown.append(Line(grid, density))
    if grid[0] <= value <= grid[-1]:
        shown.append(Points(np.array([value]), np.zeros(1), style="marked", label=say.observed_label(letter, value)))
    plot = Plot(Axis(letter), Axis(say.density_axis(), ticks=False), shown, say.curve_alt(letter, value, p_value), HALF)
    return Figure("", [plot], say.curve_caption(letter, p_value < 0.001))


def t_figure(words: Wording) -> Figure:
    model, column, single = words.model, words.study.examples.coefficient, words.study.single_test
    if column is None:
        return Figure("t_curve")
    b, side = model.coefficients[column], words.options.alternative
    t, reach = b.statistic, min(max(4, 1.15 * abs(b.statistic)), 40)
    grid = np.union1d(np.linspace(-reach, reach, 301), np.clip([-t, t], -reach, reach))
    tails = {"two-sided": [grid <= -abs(t), grid >= abs(t)], "greater": [grid >= t], "less": [grid <= t]}[side]
    p_value = single.p_value if single else b.p_value
    return _curve_figure(words, "t", grid, t_density(grid, model.covariance.df), tails, t, p_value)


def f_figure(words: Wording) -> Figure:
    test = words.study.goodness.test
    if np.isnan(test.f):
        return Figure("f_curve")
    a, b, reach = test.df, test.df_residual, min(max(5, 1.15 * test.f), 40)
    grid = np.union1d(np.linspace(0.05, reach, 301), np.clip(test.f, 0.05, reach))
    share = a * grid / (a * grid + b)
    density = np.exp(a / 2 * np.log(share) + b / 2 * np.log1p(-share) - special.betaln(a / 2, b / 2)) / grid
    return _curve_figure(words, "F", grid, density, [grid >= test.f], test.f, test.p_value)


def reach_figure(words: Wording) -> Figure:
    study, say = words.study, words.say.teaching
    if (along := study.examples.along) is None:
        return Figure("extrapolation")
    x, width, held = words.name(along), along.high - along.low, bool(study.predictors.held(along))
    start = along.low - 0.4 * width if not 0 <= along.low < 0.4 * width else along.low
    inside = np.linspace(along.low, along.high, 80)
    outside = np.concatenate(
        [np.linspace(start, along.low, 30), [np.nan], np.linspace(along.high, along.high + 0.6 * width, 40)]
    )
    heights = study.predictors.mean_at({along: np.nan_to_num(np.concatenate([inside, outside]), nan=along.low)}).value
    shown = [
        *layers.scatter(along.column.values, words.model.design.response),
        *(layers.vertical(end) for end in (along.low, along.high)),
        Line(inside, heights[:80], label=say.inside_label()),
        Line(outside, heights[80:], "alternative", label=say.outside_label()),
    ]
    plot = Plot(layers.axis(x), layers.axis(words.y), shown, say.reach_alt(x, x.span(along.low, along.high)), _BANNER)
    return Figure("extrapolation", [plot], say.reach_caption(x, held))


def lineup_figure(words: Wording) -> Figure:
    """Each decoy is normal noise put through the same fit, and scaled to the real residuals' sum of squares."""
    say, model, fit = words.say.teaching, words.model, words.model.fit
    if fit.exact or fit.df_residual < 3:
        return Figure("lineup")
    rng, panels = np.random.default_rng([words.options.seed, fit.n, 1]), []
    for position in range(LINEUP_PLOTS):
        noise = rng.standard_normal(fit.n)
        noise -= fit.project(noise)
        real = position == words.study.examples.lineup_position
        panels.append(fit.weighted_residuals if real else noise * np.sqrt(fit.sse / (noise @ noise)))
    reach = 1.08 * max(float(np.abs(panel).max()) for panel in panels)
    x = model.fitted if words.study.kind != "mean" else model.sample.rows + 1.0
    axes = Axis(ticks=False), Axis(limits=(-reach, reach), ticks=False)
    plots = [
        Plot(
            *axes,
            [layers.horizontal(0), *layers.scatter(x, panel, layers.MOST_PANEL_POINTS)],
            say.lineup_alt(i),
            (THIRD[0], 1.2),
            say.lineup_title(i),
        )
        for i, panel in enumerate(panels, 1)
    ]
    return Figure("lineup", plots, say.lineup_caption())
