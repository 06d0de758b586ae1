"""Offers a column of repeats as a block or as clusters, whichever suits the term of interest, once it is refitted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regreport.checks.clustering import within_groups
from regreport.checks.diagnosis import diagnose
from regreport.checks.repeats import MANY_GROUPS
from regreport.checks.residuals import Residuals
from regreport.errors import RegreportError
from regreport.models.covariance import covariance
from regreport.models.linear import LinearModel, fit_model
from regreport.results.checks import Diagnosis
from regreport.results.other_columns import ChangedConclusion, Repeats, RepeatsRemedy
from regreport.study.changed_conclusion import main_coefficient, with_term
from regreport.study.changed_formula import as_typed

MOST_BLOCKS = 60
MOST_BLOCK_CELLS = 2_000_000
FEWEST_CLUSTERS = 6
WITHIN = 0.5  # With enough clusters, a block is kept for a predictor with this share of its variation within groups.


def allow_for_repeats(
    model: LinearModel, diagnosis: Diagnosis, names: Sequence[str], changed: ChangedConclusion | None
) -> RepeatsRemedy | None:
    repeats, verdict = model.sample.dependence, diagnosis.checks["independence"]
    if not isinstance(repeats, Repeats) or (verdict.status, verdict.reason) != ("problem", "repeats"):
        return None
    if np.isnan(repeats.column.values).any():  # Either change would drop rows.
        return None
    count, coefficient = int(repeats.groups.max()) + 1, main_coefficient(model)
    # Clusters would leave in place an estimate that is reversed within the groups.
    many = count >= MANY_GROUPS and not (changed and changed.column is repeats.column)
    refit = None if many and _varies_between(model, repeats, coefficient) else _with_blocks(model, repeats, names)
    after = diagnose(Residuals(refit)) if refit else None
    if refit is None or after is None or (many and after.checks["independence"].flagged):
        if count < FEWEST_CLUSTERS:
            return None
        sample = replace(model.sample, clusters=repeats.groups, dependence=None)
        errors = covariance(model.fit, "classical", repeats.groups)
        refit = replace(model, design=replace(model.design, sample=sample), covariance=errors)
        after = diagnose(Residuals(refit))
    is_block = refit.sample.clusters is None
    same = None if coefficient is None else refit.design.names.index(model.design.names[coefficient])
    return RepeatsRemedy(
        (),
        formula=refit.formula if is_block else None,
        left=after.problems,
        column=repeats.column,
        few_clusters=count < MANY_GROUPS and not is_block,
        coefficient=coefficient,
        before=None if coefficient is None else model.coefficients[coefficient],
        after=None if same is None else refit.coefficients[same],
    )


def _varies_between(model: LinearModel, repeats: Repeats, coefficient: int | None) -> bool:
    """Tell whether blocks would throw away most of what the data say about the term of interest."""
    if coefficient is None:
        return False
    x = model.rows.adjusted(coefficient)
    return bool((within_groups(x[:, None], repeats.groups, model.fit.root_weights) ** 2).sum() < WITHIN * x @ x)


def _with_blocks(model: LinearModel, repeats: Repeats, names: Sequence[str]) -> LinearModel | None:
    """Return the model with a term for the groups, unless they are too many or would absorb one of its terms."""
    count, column = int(repeats.groups.max()) + 1, repeats.column
    if count > MOST_BLOCKS or count * model.fit.n > MOST_BLOCK_CELLS or model.kind == "mean":
        return None
    blocked, sample = with_term(model, column, True)
    blocked = replace(blocked, removed=tuple(node for node in blocked.removed if column.name not in node.columns))
    try:
        refit = fit_model(as_typed(blocked, names), replace(sample, dependence=None), model.errors.kind, model.level)
    except RegreportError:
        return None
    return refit if refit.fit.rank == model.fit.rank + count - 1 and not refit.fit.exact else None
