"""Weighs stray rows against what else could set them apart: a curve, a log scale, unequal spread or long tails.

Each explanation is scored by its deviance (minus twice its log-likelihood), plus a price for what it could choose.
"""

from collections.abc import Iterator

import numpy as np
from scipy import special

from regreport.checks.left_out import LeftOut, leave_out, log_choices
from regreport.checks.linearity import CurveVerdict, check_linearity, firm_curve
from regreport.checks.residuals import Residuals
from regreport.checks.stray_rows import StrayRows, find_stray_rows
from regreport.columns import Array
from regreport.models.least_squares import least_squares
from regreport.models.linear import LinearModel
from regreport.numerics.positions import scattered

# A curve through all the rows wins if it fits better than leaving them out does: by this many error variances, and this
# many more for each further coefficient that it takes.
BETTER_FIT = 3.0
PRICE_OF_A_COEFFICIENT = 6.0
# One or two rows with this share of the residual sum of squares, and this gap, are the story on any scale.
OVERWHELMING_SHARE = 0.75
OVERWHELMING_GAP = 3.0
WORTH_A_LOG = 3.0  # A predictor's largest value over its smallest.
PRICE_OF_A_PARAMETER = 2.0
SHOWN_BY_THE_REST = 8.0  # Any rival can be bent to reach a far cluster, so it must save this much without the cluster.
TAIL_DFS = (2, 4)  # Of the t distributions that stand for long tails.
_ROWS_WEIGHED = 2_000
_MOST_SETS_WEIGHED = 3


def unexplained_rows(residuals: Residuals) -> StrayRows | None:
    """Return the stray rows that stand farthest apart, among those that no rival explains as well."""
    for found in sorted(find_stray_rows(residuals), key=lambda found: -found.separation)[:_MOST_SETS_WEIGHED]:
        out = found.left_out
        if curve_fits_better(residuals, out) and (not found.far_cluster or _curved_without(residuals.model, out.rows)):
            continue
        overwhelming = len(out.rows) <= 2 and out.share >= OVERWHELMING_SHARE and found.gap >= OVERWHELMING_GAP
        if overwhelming or advantage_of_rows(residuals.model, found) > PRICE_OF_A_PARAMETER:
            return found
    return None


def curve_fits_better(residuals: Residuals, out: LeftOut) -> bool:
    """Tell whether a curve explains the residuals better than dropping or shifting these rows."""
    verdict = residuals.once(check_linearity)
    if not isinstance(verdict, CurveVerdict):
        return False
    curve = verdict.curve
    fit, price = curve.fit, PRICE_OF_A_COEFFICIENT * curve.variance
    rival = min(out.sse + price * (len(out.rows) - 1), fit.sse - out.shared_shift_sum_sq)
    return bool(rival - (fit.sse - curve.sum_sq + price * (curve.df - 1)) >= BETTER_FIT * curve.variance)


def _curved_without(model: LinearModel, rows: Array) -> bool:
    rest = model.without(rows)
    return not rest.fit.exact and firm_curve(Residuals(rest)).status == "problem"


def advantage_of_rows(model: LinearModel, found: StrayRows) -> float:
    """Return the deviance that is saved by setting these rows apart, with each side free to choose its best scale."""
    n, rows = model.fit.n, found.rows
    stray, weighed = np.zeros(n, dtype=bool), np.zeros(n, dtype=bool)
    stray[rows] = weighed[scattered(n, max(_ROWS_WEIGHED, 5 * model.fit.rank))] = weighed[rows[:3]] = True
    design, stray = model.design.take(weighed), stray[weighed]
    weights = np.ones(len(stray)) if design.sample.weights is None else design.sample.weights
    # Any row could be the centre of a cluster, but scattered rows could have been any of far more sets.
    choice = 2 * (np.log(n * len(rows)) if found.far_cluster else log_choices(len(stray), int(stray.sum())))
    together: list[float] = []
    apart: list[float] = []
    for price, matrix, y, rescaled in _scales(design.matrix(), design.response - design.offset(), weights, stray):
        fit = least_squares(matrix.copy(order="F"), y, rescaled, model.formula.intercept)
        if fit.exact:
            return -np.inf
        out, price = leave_out(fit, np.flatnonzero(stray)), price - np.log(rescaled).sum()
        apart.append(price + choice + _deviance_apart(out))
        if found.far_cluster and together and apart[-1] > apart[0] - SHOWN_BY_THE_REST:
            continue
        errors = fit.weighted_residuals + fit.basis @ out.shift
        tails = () if found.far_cluster else _long_tailed_deviances(errors)  # A tail moves no row in the predictors.
        together.append(price + min([_normal_deviance(fit.sse, fit.n), *tails]))
    return float(min(together) - min(apart))


def _scales(matrix: Array, y: Array, weights: Array, stray: Array) -> Iterator[tuple[float, Array, Array, Array]]:
    """Yield the price, columns, response and weights of the model as it is, in logs, with a square, and with a fan."""
    wide = (matrix.min(axis=0) > 0) & (matrix.max(axis=0) >= WORTH_A_LOG * matrix.min(axis=0))
    logged = matrix.copy()
    logged[:, wide] = np.log(matrix[:, wide])
    for changes, columns in enumerate((matrix, logged)[: 1 + wide.any()]):
        yield PRICE_OF_A_PARAMETER * changes, columns, y, weights
        if y.min() > 0:
            yield PRICE_OF_A_PARAMETER * (changes + 1) + 2 * np.log(y).sum(), columns, np.log(y), weights

    # The square and the fan each run along the likeliest of the columns and the fitted values.
    fit = least_squares(matrix.copy(order="F"), y, weights, intercept=False)
    along = np.column_stack([matrix, y - fit.residuals])
    along = along[:, np.ptp(along[~stray], axis=0) > 1e-9 * np.abs(along).max(axis=0)]
    if not along.size:
        return
    price = PRICE_OF_A_PARAMETER + 2 * np.log(along.shape[1])
    squares = _standardized(along) ** 2
    bends = squares * np.sqrt(weights / weights.mean())[:, None]
    bends -= fit.project(bends)
    best = np.argmax((fit.weighted_residuals @ bends) ** 2 / ((bends**2).sum(axis=0) + 1e-9))
    yield price, np.column_stack([matrix, squares[:, best]]), y, weights
    # The fan is a line through the absolute residuals. It stops where the other rows do, or it could reach any far row.
    along = _standardized(along.clip(along[~stray].min(axis=0), along[~stray].max(axis=0)))
    slopes = np.average(along, axis=0, weights=np.abs(fit.weighted_residuals))
    best = np.argmax(np.abs(slopes))
    yield price, matrix, y, weights / np.maximum(1 + slopes[best] * along[:, best], 0.2) ** 2


def _standardized(columns: Array) -> Array:
    return np.asarray((columns - columns.mean(axis=0)) / columns.std(axis=0))


def _normal_deviance(sum_sq: float, count: int) -> float:
    return float(count * (np.log(2 * np.pi * sum_sq / count) + 1))


def _deviance_apart(out: LeftOut) -> float:
    """Return the deviance of normal errors for the rest, and of a wider or shifted normal for the rows left out."""
    n, count = out.fit.n, len(out.rows)
    least = count * out.sse / (n - count)
    theirs = _normal_deviance(max(float(out.errors @ out.errors), least), count)
    if count > 2:
        theirs = min(
            theirs, _normal_deviance(max(count * float(out.errors.var()), least), count) + PRICE_OF_A_PARAMETER
        )
    return _normal_deviance(out.sse, n - count) + theirs + 2 * PRICE_OF_A_PARAMETER


def _long_tailed_deviances(errors: Array) -> Iterator[float]:
    """Yield the deviances of some t distributions, symmetric or with a scale of their own on each side of the mode."""
    modes = np.quantile(errors, [0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9])
    squares, above = (errors - modes[:, None]) ** 2, errors > modes[:, None]
    for df in TAIL_DFS:
        constant = np.log(df) + 2 * special.betaln(df / 2, 0.5)
        for sides in ((np.ones_like(above),) * 2, (above, ~above)):
            standardized = squares / (np.median(squares, axis=1, keepdims=True) + 1e-12 * squares.mean())
            for _ in range(8):  # The EM algorithm, in which each step has a closed form.
                weighted = squares * (df + 1) / (df + standardized)
                upper, lower = (np.cbrt((weighted * side).sum(axis=1) + 1e-12 * squares.mean()) for side in sides)
                factor = np.sqrt((upper + lower) / len(errors) / (2 if sides[0] is sides[1] else 1))
                standardized = squares / np.where(above, (upper * factor)[:, None], (lower * factor)[:, None]) ** 2
            deviances = (df + 1) * np.log1p(standardized / df).sum(axis=1)
            deviances += len(errors) * (constant + 2 * np.log((upper + lower) * factor / 2))
            yield float(deviances.min()) + PRICE_OF_A_PARAMETER * (1 if sides[0] is sides[1] else 2)
