"""The model as a function of what a reader can vary: x, not x and x²; a group, not its indicator columns."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Literal

import numpy as np

from regreport.columns import Array, Column
from regreport.formula import Evaluator, Node, name_node
from regreport.formula.functions import FACTOR_MAKERS, arguments
from regreport.formula.shapes import degree, varying_columns
from regreport.models.design import present_levels
from regreport.models.linear import Estimate, Model

Shape = Literal["factor", "linear", "log", "polynomial", "other"]


@dataclass(frozen=True, eq=False)
class Predictor:
    """A column or, where columns enter the model only together (weight/height^2) or as a factor, that variable."""

    node: Node
    column: Column  # Its values in the sample.
    variables: tuple[Node, ...]  # The model's variables that change with it.
    terms: tuple[int, ...]  # The terms with one of those, unless wholly aliased.
    shape: Shape
    degree: int = 1

    @cached_property
    def subject(self) -> Node:
        """What to call it: cyl for factor(cyl)."""
        node = self.node.core
        while node.is_call(*FACTOR_MAKERS):
            node = arguments(node)["x"].core
        return node

    @cached_property
    def ordered(self) -> Array:
        """The values, sorted."""
        values = np.sort(self.column.values)
        return values[: np.searchsorted(values, np.nan)]

    @cached_property
    def distinct(self) -> Array:
        return self.ordered[np.append(True, self.ordered[1:] != self.ordered[:-1])]

    @property
    def low(self) -> float:
        return float(self.ordered[0])

    @property
    def high(self) -> float:
        return float(self.ordered[-1])

    @property
    def discrete(self) -> bool:
        """Only values in the data can be put into the model, or mean anything there."""
        coded = any(node.is_call(*FACTOR_MAKERS) for variable in self.variables for node, _ in variable.walk())
        return self.shape == "factor" or coded or len(self.distinct) <= 2

    def quantile(self, share: float) -> float:
        """A value in the data, so that it can be quoted exactly."""
        return float(self.ordered[round(share * (len(self.ordered) - 1))])

    @property
    def typical(self) -> float:
        """The reference level, or the median."""
        return self.low if self.shape == "factor" else self.quantile(0.5)


Settings = Mapping[Predictor, Any]  # Each value is a number or an array; what is left out is typical.


class Predictors:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.all = tuple(_find_predictors(model))
        self.live = tuple(predictor for predictor in self.all if predictor.terms)
        partly_aliased = [j for j in model.fit.aliased if model.design.columns[j].term in model.live_terms]
        self._partly_aliased = np.array(partly_aliased, dtype=np.intp)

    def moderators(self, predictor: Predictor) -> list[Predictor]:
        """The others on whose values this one's slope depends."""
        offsets = {node.text for node in predictor.variables if node.is_call("offset")}
        return [
            other
            for other in self.all
            if other is not predictor
            and (not set(other.terms).isdisjoint(predictor.terms) or any(v.text in offsets for v in other.variables))
        ]

    def held(self, predictor: Predictor) -> list[Predictor]:
        """The others that stay the same when this one changes."""
        return [
            other
            for other in self.all
            if other is not predictor and (other.terms or any(node.is_call("offset") for node in other.variables))
        ]

    def rows(self, settings: Settings) -> tuple[Array, Array]:
        """The design rows and offsets for cases with these settings."""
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
        """NaN where the data cannot tell, as for a combination of levels that no row has."""
        if len(self._partly_aliased):
            rows = np.where(self.model.fit.estimable(rows, self._partly_aliased)[:, None], rows, np.nan)
        return self.model.estimate(rows, offset)

    def mean_at(self, settings: Settings) -> Estimate:
        return self.estimate(*self.rows(settings))

    def contrast(self, start: Settings, end: Settings) -> tuple[Array, Array]:
        """The rows and offsets whose estimate is the prediction at `end` less the prediction at `start`."""
        (first, first_offset), (second, second_offset) = self.rows(start), self.rows(end)
        return second - first, second_offset - first_offset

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
        evaluate = Evaluator(columns, design.sample.learned)
        return cache(lambda node: design.coded(node, given.get(node.text) or evaluate(node)))


def _find_predictors(model: Model) -> Iterator[Predictor]:
    design, formula = model.design, model.formula
    variables = {node: varying_columns(node) for node in (*formula.variables, *formula.offsets)}
    uses = Counter(name for names in variables.values() for name in names)
    evaluate = Evaluator(design.sample.columns, design.sample.learned)
    done: set[str] = set()

    def terms_with(nodes: tuple[Node, ...]) -> tuple[int, ...]:
        texts = {node.text for node in nodes}
        return tuple(i for i in model.live_terms if not texts.isdisjoint(formula.terms[i].parts))

    for node, names in variables.items():
        value = design.value(node)
        alone = all(uses[name] == 1 for name in names) and value.values.ndim == 1
        if alone and (value.is_factor or len(names) > 1):
            yield Predictor(node, value, (node,), terms_with((node,)), "factor" if value.is_factor else "linear")
            continue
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
            plain, logged = (
                max((sum(degree(v, name, evaluate, in_log=in_log) for v in product) for product in products), default=1)
                for in_log in (False, True)
            )
            shape: Shape = "linear" if plain <= 1 else "log" if logged == 1 else "other"
            if 1 < plain < np.inf:
                yield Predictor(name_node(name), column, involved, terms, "polynomial", int(plain))
            else:
                yield Predictor(name_node(name), column, involved, terms, shape)
