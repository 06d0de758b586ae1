"""How nearly the other columns reproduce each set of columns."""

import numpy as np

from regreport.columns import Array
from regreport.models.least_squares import Fit


def centred_columns(fit: Fit, positions: Array) -> Array:
    """A short matrix with the same correlations as these columns of the design. Its columns have length 1, or 0."""
    columns = fit.r[:, positions]
    constant = fit.constant
    if constant is None:
        ones = np.ones(fit.n) if fit.root_weights is None else fit.root_weights
        constant = ones @ fit.basis / np.linalg.norm(ones)
    along = constant @ columns
    outside = 0.0 if fit.constant is not None else np.sqrt(max(1 - constant @ constant, 0))
    centred = np.vstack([columns - np.outer(constant, along), outside * along])
    lengths = np.linalg.norm(centred, axis=0)
    return centred / np.where(lengths > 1e-12 * np.linalg.norm(columns, axis=0), lengths, np.inf)


def generalized_vifs(fit: Fit, groups: list[Array]) -> Array:
    """Fox and Monette's GVIF for each group of columns, among these groups alone. R: car::vif.

    The columns must be independent of one another and of a constant; otherwise every value is NaN.
    """
    r = np.asarray(np.linalg.qr(centred_columns(fit, np.concatenate(groups)), mode="r"))
    if np.abs(np.diag(r)).min() < 1e-15:
        return np.full(len(groups), np.nan)
    inverse, found = np.linalg.inv(r), []
    for own in np.split(np.arange(len(r)), np.cumsum([len(group) for group in groups])[:-1]):
        found.append(_log_volume(r[:, own]) + _log_volume(inverse[own].T))
    return np.exp(np.clip(2 * np.array(found), 0, 700))


def _log_volume(columns: Array) -> float:
    if columns.shape[1] == 1:
        return float(np.log(np.linalg.norm(columns)))
    return float(np.log(np.abs(np.diag(np.linalg.qr(columns, mode="r")))).sum())
