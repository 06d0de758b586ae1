"""The changes that a model allows, from which each check picks the remedies to try."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

import numpy as np

from regreport.checks.interactions import strongest_variables
from regreport.columns import Array
from regreport.formula import Node, Term
from regreport.models.linear import LinearModel
from regreport.numerics.positions import Positions, scattered
from regreport.results.checks import ModelChange, ResponseKind

WORTH_A_LOG = 3.0  # The 90th percentile over the 10th, for a log that is tried to rein in far-out rows.
LEANS_RIGHT = 1.3  # How much farther the 90th percentile then is from the median than the 10th is.
MOST_LOGGED = 6
FEW_VALUES = 6
MOST_BENT = 2  # The predictors that are bent one at a time, where a curve follows none of them in particular.


class PossibleChanges:
    def __init__(self, model: LinearModel, response_kind: ResponseKind) -> None:
        self.model, self.binary = model, response_kind == "binary"

    @cached_property
    def responses(self) -> list[str]:
        """Return the functions that can be taken of the response."""
        formula = self.model.formula
        y = self.model.design.value(formula.response)
        if not self._is_plain(formula.response) or formula.offsets or self.binary:
            return []
        if (low := y.values.min()) == 0:
            return ["sqrt"] if (y.values % 1).any() else ["sqrt", "log1p"]
        return ["log", "sqrt", "reciprocal"] if low > 0 else []

    @cached_property
    def loggable(self) -> tuple[Node, ...]:
        return tuple(node for node in self.model.formula.variables if self._can_log(node))

    @cached_property
    def measured(self) -> tuple[Node, ...]:
        """Return the loggable variables with many values, which leaves out such as a number of bedrooms."""
        value, rows = self.model.design.value, scattered(self.model.fit.n, 500)
        return tuple(node for node in self.loggable if len(np.unique(value(node).values[rows])) > FEW_VALUES)

    @cached_property
    def wide(self) -> tuple[Node, ...]:
        return tuple(node for node in self.measured if is_wide(self.model.design.value(node).values))[:MOST_LOGGED]

    @cached_property
    def leading(self) -> list[Node]:
        """Return the numeric variables that matter most to the fit."""
        found = (node for node in strongest_variables(self.model) if not self.model.design.value(node).is_factor)
        return list(islice((node for node in found if self.can_square(node)), MOST_BENT))

    @cached_property
    def lower_terms(self) -> list[Term]:
        """Return the main effects that an interaction contains and the formula lacks."""
        terms = self.model.formula.terms
        present = {term.parts for term in terms}
        parts = (v for term in terms if len(term.variables) == 2 for v in term.variables)
        return list({v.text: Term((v,)) for v in parts if {v.text} not in present}.values())

    def rescalings(self, along: Node | None, *, of_predictors_alone: bool = False) -> Iterator[ModelChange]:
        """Yield each transform of the response, then its log with that of this predictor, the skewed ones, or all."""
        yield from map(ModelChange, self.responses)
        alone = (along,) if along in self.loggable else ()
        for logged in filter(None, (alone, self.wide, self.measured * (len(self.measured) <= MOST_LOGGED))):
            yield from [ModelChange(logged=logged)] * of_predictors_alone
            # In a model of logs, one skewed predictor is not singled out from the rest.
            if not {*logged} < {*self.wide}:
                yield from (ModelChange(log, logged) for log in self.responses if log.startswith("log"))

    def can_square(self, node: Node) -> bool:
        values = self.model.design.value(node).values
        return values.ndim == 1 and self._appears_once(node) and Positions(values).has_middle

    def _is_plain(self, node: Node) -> bool:
        return self.model.sample.expanded(node).kind == "name" and self.model.design.value(node).kind == "number"

    def _can_log(self, node: Node) -> bool:
        if not self._is_plain(node) or self.model.fit.constant is None:
            return False
        return bool(self.model.design.value(node).values.min() > 0) and self.can_square(node)

    def _appears_once(self, node: Node) -> bool:
        return all(self._uses[name] == 1 for name in self.model.sample.expanded(node).columns)

    @cached_property
    def _uses(self) -> Counter[str]:
        nodes = (*self.model.formula.variables, *self.model.formula.offsets)
        return Counter(name for node in nodes for name in self.model.sample.expanded(node).columns)


def is_wide(values: Array) -> bool:
    """Tell whether the bulk of the values spans a large ratio, and leans to the right."""
    low, middle, high = np.quantile(values[scattered(len(values), 4_000)], [0.1, 0.5, 0.9], method="lower")
    return bool(high >= WORTH_A_LOG * low and high - middle > LEANS_RIGHT * (middle - low))
