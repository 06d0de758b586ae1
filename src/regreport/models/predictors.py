"""Finds a model's predictors among its variables, and predicts as they vary."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from regreport.columns import Array, Column, present_levels
from regreport.formula import Evaluator, Node, name_node
from regreport.formula.shapes import degree, is_sum, varying_columns
from regreport.models.interface import Model
from regreport.results.estimates import Estimate
from regreport.results.predictors import Predictor, Predictors, Settings, Shape


class ModelPredictors(Predictors):
    def __init__(self, model: Model) -> None:
        self.model = model
        self.all = tuple(
            replace(p, has_range=all(map(model.has_range, p.node.columns))) for p in _find_predictors(model)
        )
        self.live = tuple(predictor for predictor in self.all if predictor.terms)
        partly_aliased = [j for j in model.aliased if model.design.columns[j].term in model.live_terms]
        self._partly_aliased = np.array(partly_aliased, dtype=np.intp)

    def rows(self, settings: Settings) -> tuple[Array, Array]:
        n = max((np.size(value) for value in settings.values()), default=1)
        values = self._values(settings)
        changed = {node.text for predictor in settings for node in predictor.variables}
        terms = [i for i, term in enumerate(self.model.formula.terms) if not changed.isdisjoint(term.parts)]
        rows = np.repeat(self._typical_row, n, axis=0)
        with np.errstate(all="ignore"):
            self.model.design.fill(rows, (j for i in terms for j in self.model.term_columns[i]), values)
            offset = self.model.design.offset(values) + np.zeros(n)
        defined = np.isfinite(rows).all(axis=1) & np.isfinite(offset)
        return np.where(defined[:, None], rows, np.nan), np.where(defined, offset, np.nan)

    def estimate(self, rows: Array, offset: Array | float = 0.0) -> Estimate:
        if len(self._partly_aliased):
            rows = np.where(self.model.estimable(rows, self._partly_aliased)[:, None], rows, np.nan)
        return self.model.estimate(rows, offset)

    def margin(self, mean: Estimate) -> Array:
        return self.model.prediction_margin(mean)

    @cached_property
    def _typical_row(self) -> Array:
        with np.errstate(all="ignore"):
            return self.model.design.matrix(self._values({}), 1)

    @cached_property
    def _typical(self) -> dict[str, Column]:
        return {p.node.text: replace(p.column, values=np.array([p.typical])) for p in self.all}

    def _values(self, settings: Settings) -> Any:
        design = self.model.design
        given = self._typical | {
            p.node.text: replace(p.column, values=np.atleast_1d(np.asarray(value, dtype=np.float64)))
            for p, value in settings.items()
        }
        columns = {p.node.head: given[p.node.text] for p in self.all if p.node.kind == "name"}
        evaluate = Evaluator(design.sample.filled_in(columns), design.sample.learned)
        return cache(lambda node: design.coded(node, given.get(node.text) or evaluate(node)))


def sources(model: Model) -> dict[Node, tuple[str, ...]]:
    """Return the columns that each variable and offset changes with. It has none if it is a predictor by itself."""
    nodes = {node: model.sample.expanded(node) for node in (*model.formula.variables, *model.formula.offsets)}
    found = {node: varying_columns(full) for node, full in nodes.items()}
    uses = Counter(name for names in found.values() for name in names)
    bent = {name for node, names in found.items() if not is_sum(nodes[node]) for name in names}
    for node, names in found.items():
        value, private = model.design.value(node), [uses[name] == 1 for name in names]
        alone = all(private) and value.values.ndim == 1 and (value.is_factor or len(names) > 1)
        # A sum can vary while the rest stay the same, so it makes no interaction of its columns.
        if alone or (len(names) > 1 and is_sum(nodes[node]) and (any(private) or bent.isdisjoint(names))):
            found[node] = ()
    return found


def _find_predictors(model: Model) -> Iterator[Predictor]:
    design, formula, variables = model.design, model.formula, sources(model)
    evaluate = Evaluator(design.sample.columns, design.sample.learned)
    done: set[str] = set()

    def terms_with(nodes: tuple[Node, ...]) -> tuple[int, ...]:
        texts = {node.text for node in nodes}
        return tuple(i for i in model.live_terms if not texts.isdisjoint(formula.terms[i].parts))

    for node, names in variables.items():
        if not names:
            value = design.value(node)
            yield Predictor(node, value, (node,), terms_with((node,)), "factor" if value.is_factor else "linear")
        for name in names:
            if name in done:
                continue
            done.add(name)
            column = design.sample.columns[name]
            involved = tuple(other for other, inside in variables.items() if name in inside)
            terms = terms_with(involved)
            if column.is_factor:
                yield Predictor(name_node(name), present_levels(column), involved, terms, "factor")
                continue
            products = [formula.terms[i].variables for i in terms] + [(offset,) for offset in formula.offsets]
            products = [tuple(design.sample.expanded(v) for v in product if variables[v]) for product in products]
            plain, logged = (
                max((sum(degree(v, name, evaluate, in_log=in_log) for v in product) for product in products), default=1)
                for in_log in (False, True)
            )
            shape: Shape = "linear" if plain <= 1 else "log" if logged == 1 else "other"
            if 1 < plain < np.inf:
                yield Predictor(name_node(name), column, involved, terms, "polynomial", int(plain))
            else:
                yield Predictor(name_node(name), column, involved, terms, shape)
