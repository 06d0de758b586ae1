"""Summaries of the variables themselves, and of how the predictors overlap."""

import numpy as np

from regreport.columns import Array
from regreport.models.linear import LinearModel
from regreport.results.estimates import Bivariate


def bivariate(x: Array, y: Array, weights: Array | None = None) -> Bivariate:
    mean_x, mean_y = (float(np.average(values, weights=weights)) for values in (x, y))
    dx, dy, df = x - mean_x, y - mean_y, len(x) - 1
    share = 1.0 if weights is None else weights / weights.mean()
    xx, xy, yy = (float((a * share) @ b) for a, b in ((dx, dx), (dx, dy), (dy, dy)))
    xy = 0.0 if abs(xy) < 2e-15 * xx**0.5 * yy**0.5 else xy
    r = float(np.clip(xy / xx**0.5 / yy**0.5, -1, 1)) if xx and yy else np.nan
    return Bivariate(mean_x, mean_y, (xx / df) ** 0.5, (yy / df) ** 0.5, xy / df, r, xx, xy, yy)


def standardized_coefficients(model: LinearModel) -> Array:
    """Return b·s_x/s_y for each column that is one numeric variable in no interaction, else NaN."""
    design, fit, weights = model.design, model.fit, model.sample.weights
    result = np.full(len(design.columns), np.nan)
    if not design.formula.intercept:
        return result
    crossed = {text for term in design.formula.terms if len(term.parts) > 1 for text in term.parts}
    y = design.response
    spread_y = np.average((y - np.average(y, weights=weights)) ** 2, weights=weights) ** 0.5
    spread_y *= np.sqrt(fit.n if weights is None else weights.sum())
    for j, column in enumerate(design.columns):
        if len(column.parts) == 1 and column.parts[0][1] is None and column.parts[0][0].text not in crossed:
            result[j] = fit.coefficients[j] * np.linalg.norm(fit.r[1:, j]) / spread_y
    return result


def aliases(model: LinearModel) -> dict[int, list[int] | None]:
    """Return, for each aliased column, the columns other than the intercept that it is a combination of."""
    fit = model.fit
    found: dict[int, list[int] | None] = {}
    lengths = np.linalg.norm(fit.r, axis=0)
    for j in model.aliased:
        shares = abs(fit.r_inverse @ fit.r[:, j]) * lengths[fit.kept]
        parts = [int(k) for k in fit.kept[shares > 1e-6 * lengths[j]] if model.design.columns[k].term >= 0]
        found[int(j)] = parts if fit.centres[j] or lengths[j] else None
    return found
