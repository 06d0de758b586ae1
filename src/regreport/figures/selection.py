"""The measure that chose a model, along the search."""

import numpy as np

from regreport.figures import layers
from regreport.figures.plot import Axis, Figure, Layer, Line, Plot, Points
from regreport.results.absent import needed
from regreport.wording.context import Wording


def selection_figure(words: Wording) -> Figure:
    say, selection = words.say.selection, needed(words.results.selection)
    method, by = selection.method, selection.by
    refused = [selection.runner_up] if selection.runner_up and method != "best" else []
    steps = [*selection.steps, *refused]
    x = np.array([step.size for step in steps] if method == "best" else range(len(steps)), float)
    y, chosen = np.array([step.measure(by) for step in steps]), [steps.index(selection.chosen)]
    if np.isfinite(y).sum() < 3:
        return Figure("selection")
    drawn: list[Layer] = [layers.horizontal(words.options.alpha)] * (by == "p_value")
    drawn += [Line(x, y, "thin"), Points(x, y), Points(x[chosen], y[chosen], style="marked")]
    alt = say.alt(method=method, by=by, kept=len(selection.chosen.terms))
    plot = Plot(Axis(say.axis(method), whole=True), Axis(say.measure(by)), drawn, alt)
    return Figure("selection", [plot], say.caption(method=method, by=by, refused=bool(refused)))
