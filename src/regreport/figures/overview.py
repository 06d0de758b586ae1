"""All the diagnostic plots under one caption."""

from dataclasses import replace

from regreport.figures import conditions, unusual
from regreport.figures.plot import HALF, Figure
from regreport.wording.context import Wording


def diagnostics_figure(words: Wording) -> Figure:
    makers = (
        conditions.residual_figure,
        conditions.spread_figure,
        conditions.order_figure,
        conditions.normality_figure,
        unusual.leverage_figure,
    )
    figures = {figure.name: figure.plots for figure in (make(words) for make in makers) if figure.plots}
    if "residuals" in figures:  # One residual plot will do: the one that shows a bend best.
        several = len(words.results.predictors.live) > 1 and words.results.diagnosis.along("linearity") is None
        figures["residuals"] = [figures["residuals"][-1 if several else 0]]
    titles = words.say.figures.diagnostics_titles
    plots = [
        replace(plot, size=(HALF[0], 2.0), title=title)
        for name, some in figures.items()
        for plot, title in zip(some, titles[name], strict=True)
    ]
    return Figure("diagnostics", plots, words.say.figures.diagnostics_caption(list(figures)))
