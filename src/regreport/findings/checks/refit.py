"""What changes when the influential rows are left out."""

from dataclasses import dataclass

import numpy as np

from regreport.findings.checks import thresholds
from regreport.models.linear import Model


@dataclass(frozen=True)
class RefitChange:
    column: int  # The coefficient that best shows the change.
    # lost: it has no estimate; exact: the rest fit exactly; reverses; appears or vanishes: its test at alpha;
    # moves: by more than its standard error; holds; untested: robust errors leave some coefficient without a test.
    outcome: str


def compare_refit(model: Model, refit: Model, alpha: float) -> RefitChange:
    before, after = model.coefficients, refit.coefficients
    slopes = [j for j in model.fit.kept if model.design.columns[j].parts]
    columns = np.array(slopes or model.fit.kept)
    if lost := [j for j in columns if np.isnan(after.value[j])]:
        return RefitChange(int(lost[0]), "lost")
    error = np.fmin(before.std_error, after.std_error)
    moved = np.nan_to_num(np.abs(after.value - before.value) / np.where(error > 0, error, np.nan))
    columns = columns[np.argsort(-moved[columns], kind="stable")]
    if refit.fit.exact:
        return RefitChange(int(columns[0]), "exact")
    if np.isnan(before.p_value[columns] + after.p_value[columns]).any():
        return RefitChange(int(columns[0]), "untested")
    was, now = before.p_value < alpha, after.p_value < alpha
    outcomes = {
        "reverses": was & now & (np.sign(before.value) != np.sign(after.value)),
        "vanishes": was & (after.p_value >= alpha),
        "appears": now & (before.p_value >= alpha),
        "moves": moved >= thresholds.MOVED,
    }
    for outcome, flags in outcomes.items():
        if flags[columns].any():
            return RefitChange(int(columns[flags[columns]][0]), outcome)
    return RefitChange(int(columns[0]), "holds")
