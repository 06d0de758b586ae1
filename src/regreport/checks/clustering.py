"""Measures how alike the residuals are within groups of rows."""

import numpy as np

from regreport.checks.linearity import CurveVerdict, check_linearity
from regreport.checks.residuals import Residuals, robust_sd
from regreport.columns import Array
from regreport.numerics.distributions import f_p_value
from regreport.records import read_only

HIDING_CURVE = 0.3  # The share of the residuals' variation from which a missed curve could hide the groups.


@read_only()
class Clustering:
    groups: int
    rows_in_each: float  # The size of the group that the average row is in.
    correlation: float  # Of two residuals in one group.
    share: float  # Of the residuals' variation that lies between the groups, adjusted like R².
    p_value: float
    beside_curve: bool  # A missed curve was taken out of the residuals first.


def within_groups(values: Array, groups: Array, root_weights: Array | None) -> Array:
    """Return the columns of `values`, which are weighted like the residuals, less their groups' means."""
    root = np.ones(len(groups)) if root_weights is None else root_weights
    totals = np.maximum(np.bincount(groups, root**2), 1e-300)
    return np.column_stack([v - root * (np.bincount(groups, root * v) / totals)[groups] for v in values.T])


def clustering(residuals: Residuals, groups: Array) -> Clustering | None:
    """Test a term for the groups by F, and estimate the intraclass correlation by Henderson's third method.

    The p-value comes from residuals that are held within three SDs, so that one outlier cannot make a cluster.
    """
    fit, bend = residuals.model.fit, residuals.once(check_linearity)
    sizes, errors, basis, df = np.bincount(groups), fit.weighted_residuals, fit.basis, fit.df_residual
    curve = (
        bend.curve if isinstance(bend, CurveVerdict) and bend.flagged and bend.curve.explained > HIDING_CURVE else None
    )
    if curve:
        errors, df = curve.remainder, df - 1
        basis = np.column_stack([basis, curve.values / np.linalg.norm(curve.values)])
    reach = 3 * max(robust_sd(errors), errors.std() / 2)
    held = np.clip(errors, -reach, reach)
    series = np.column_stack([errors, held - basis @ (basis.T @ held)])
    inside = within_groups(np.column_stack([series, basis]), groups, fit.root_weights)
    products = inside.T @ inside
    lengths, axes = np.linalg.eigh(products[2:, 2:])
    varies = lengths > 1e-9
    left = products.diagonal()[:2] - ((products[:2, 2:] @ axes[:, varies]) ** 2 / lengths[varies]).sum(axis=1)
    count = int(np.count_nonzero(sizes))
    df_within = fit.n - count - int(varies.sum())
    df_between = df - df_within
    if df_between < 2 or df_within < 3:
        return None
    total = (series**2).sum(axis=0)
    noise = np.maximum(left, 1e-14 * total) / df_within
    between = (total - left) / df_between
    root = np.ones(fit.n) if fit.root_weights is None else fit.root_weights
    room = root @ root - sum((np.bincount(groups, root * column) ** 2).sum() for column in basis.T)
    shared = max(between[0] - noise[0], 0) * df_between / room * (root @ root) / fit.n
    plain = within_groups(fit.weighted_residuals[:, None], groups, fit.root_weights)
    share = float(1 - (plain**2).sum() / (fit.n - count) / (fit.sse / fit.n))
    p_value = f_p_value(between[1] / noise[1], df_between, df_within)
    return Clustering(
        count, float(sizes @ sizes / fit.n), float(shared / (shared + noise[0])), share, p_value, bool(curve)
    )
