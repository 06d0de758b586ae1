"""Do predictors overlap so much that their separate coefficients are poorly known?"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from regreport.columns import Array
from regreport.diagnostics.collinearity import centred_columns, generalized_vifs
from regreport.findings.checks import thresholds
from regreport.findings.checks.verdict import Status, Verdict
from regreport.formula import Node
from regreport.formula.shapes import varying_columns
from regreport.models.linear import Model
from regreport.numerics.distributions import f_p_value


@dataclass(frozen=True, eq=False)
class Overlap:
    worst: Node
    vif: float  # For a predictor with several columns, GVIF^(1/df), which is on the same scale.
    several_columns: bool
    partner: Node | None  # A predictor that is closely correlated with it.
    correlation: float
    structural: bool  # The model has powers or products, which are left out of this.


def _estimated_columns(model: Model) -> dict[int, Array]:
    """For each term; without an intercept, less the one column that stands in for it."""
    estimated = np.zeros(len(model.design.columns), dtype=bool)
    estimated[model.fit.kept] = True
    if not model.formula.intercept and model.fit.constant is not None:
        recipe = np.abs(model.fit.r_inverse @ model.fit.constant) * np.linalg.norm(
            model.fit.r[:, model.fit.kept], axis=0
        )
        estimated[model.fit.kept[recipe.argmax()]] = False
    columns = {term: model.term_columns[term][estimated[model.term_columns[term]]] for term in model.live_terms}
    return {term: own for term, own in columns.items() if len(own)}


def term_vifs(model: Model) -> dict[str, float]:
    columns = _estimated_columns(model)
    if len(columns) < 2:
        return {}
    vifs = generalized_vifs(model.fit, list(columns.values()))
    return {model.formula.terms[term].label: float(vif) for term, vif in zip(columns, vifs, strict=True)}


def _predictors(model: Model) -> tuple[dict[Node, Array], bool]:
    """Each predictor's columns, x² with x, and no products: those overlap with their parts by construction."""
    columns, terms = _estimated_columns(model), model.formula.terms
    sources = {i: frozenset(name for node in terms[i].variables for name in varying_columns(node)) for i in columns}
    uses = Counter(name for names in set(sources.values()) for name in names)
    nodes: dict[frozenset[str], Node] = {}
    found: dict[Node, Array] = {}
    for i, names in sources.items():
        if len(terms[i].variables) == 1 and (len(names) == 1 or all(uses[name] == 1 for name in names)):
            node = nodes.setdefault(names, terms[i].variables[0])
            found[node] = np.concatenate([found[node], columns[i]]) if node in found else columns[i]
    return found, len(found) < len(columns)


def check_collinearity(model: Model) -> Verdict:
    fit, (predictors, structural) = model.fit, _predictors(model)
    aliased = [model.design.columns[j] for j in fit.aliased if fit.r[:, j].any()]
    repeated = [column.parts[0][0] for column in aliased if len(column.parts) == 1]
    if repeated:
        return Verdict("caution", "aliased", repeated[0])
    if len(predictors) < 2:
        return Verdict("not_checked", "structural" if structural else "one_predictor")
    nodes, groups = list(predictors), list(predictors.values())
    widths = np.array([len(group) for group in groups])
    vifs = generalized_vifs(fit, groups) ** (1 / widths)
    others = widths.sum() - widths
    spare = fit.n - 1 - others
    if np.isnan(vifs).any() or spare.min() < 1:
        return Verdict("not_checked", "too_few")

    worst = int(vifs.argmax())
    vif = float(vifs[worst])
    # Among many predictors and few rows, even unrelated ones overlap.
    f = (vif - 1) * spare[worst] / others[worst]
    p_value = min(len(nodes) * f_p_value(f, others[worst], spare[worst]), 1.0)
    beyond_chance = vif * spare[worst] / (fit.n - 1)
    status: Status = "caution" if vif >= thresholds.VIF[0] else "ok"
    if beyond_chance >= thresholds.VIF[1] and p_value < thresholds.CHANCE_COLLINEARITY:
        t = np.abs(model.coefficients.statistic)
        overlapping = (group for group, own in zip(groups, vifs, strict=True) if own >= thresholds.VIF[1])
        if not fit.exact and not all((t[group] >= thresholds.PRECISE_T).any() for group in overlapping):
            status = "problem"

    partner, correlation = None, 0.0
    singles = [i for i in range(len(nodes)) if widths[i] == 1 and i != worst]
    if status != "ok" and widths[worst] == 1 and singles:
        columns = centred_columns(fit, np.concatenate([groups[i] for i in (worst, *singles)]))
        correlations = columns[:, 0] @ columns[:, 1:]
        closest = int(np.abs(correlations).argmax())
        correlation = float(correlations[closest])
        partner = nodes[singles[closest]] if abs(correlation) >= thresholds.CLOSE_CORRELATION else None
    overlap = Overlap(nodes[worst], vif, bool(widths[worst] > 1), partner, correlation, structural)
    return Verdict(status, {"ok": "none", "caution": "mild", "problem": "clear"}[status], overlap, p_value)
