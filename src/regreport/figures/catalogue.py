"""Every figure that an outline can ask for, by name. One that does not apply to the model has no plots."""

from collections.abc import Callable

from regreport.figures import conditions, fitted, groups, several, unusual
from regreport.figures.plot import Figure
from regreport.wording.voice import Voice

FIGURES: dict[str, Callable[[Voice], Figure]] = {
    "main": fitted.main_figure,
    "predictions": fitted.prediction_plots,
    "added_variables": several.added_variable_plots,
    "group_histograms": groups.group_histograms,
    "residuals": conditions.residual_figure,
    "order": conditions.order_figure,
    "spread": conditions.spread_figure,
    "normality": conditions.normality_figure,
    "remedy": conditions.remedy_figure,
    "leverage": unusual.leverage_figure,
    "refit": unusual.refit_figure,
}
