"""The changes that a model allows, from which each check picks the remedies to try."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from regreport.columns import Array
from regreport.formula import Node, Term
from regreport.models.linear import LinearModel
from regreport.numerics.positions import scattered
from regreport.results.checks import ModelChange, ResponseKind

WORTH_A_LOG = 10.0  # The 90th percentile over the 10th, for a log that is tried to rein in far-out rows.
MOST_LOGGED = 6


class PossibleChanges:
    def __init__(self, model: LinearModel, response_kind: ResponseKind) -> None:
        self.model, self.binary = model, response_kind == "binary"

    @cached_property
    def responses(self) -> list[str]:
        """Return the functions that can be taken of the response."""
        formula = self.model.formula
        y = self.model.design.value(formula.response)
        if formula.response.kind != "name" or y.kind != "number" or formula.offsets or self.binary:
            return []
        return ["log"] * bool(y.values.min() > 0) + ["sqrt"] * bool(y.values.min() >= 0)

    @cached_property
    def loggable(self) -> tuple[Node, ...]:
        return tuple(node for node in self.model.formula.variables if self._can_log(node))

    @cached_property
    def wide(self) -> tuple[Node, ...]:
        return tuple(node for node in self.loggable if is_wide(self.model.design.value(node).values))[:MOST_LOGGED]

    @cached_property
    def lower_terms(self) -> list[Term]:
        """Return the main effects that an interaction contains and the formula lacks."""
        terms = self.model.formula.terms
        present = {term.parts for term in terms}
        parts = (v for term in terms if len(term.variables) == 2 for v in term.variables)
        return list({v.text: Term((v,)) for v in parts if {v.text} not in present}.values())

    def rescalings(self, along: Node | None, *, of_predictors_alone: bool = False) -> Iterator[ModelChange]:
        """Yield each transform of the response, then its log with that of this predictor, or of them all."""
        yield from map(ModelChange, self.responses)
        together = self.loggable if len(self.loggable) <= MOST_LOGGED else self.wide
        for logged in filter(None, dict.fromkeys([(along,) if along in self.loggable else (), together])):
            yield from [ModelChange(logged=logged)] * of_predictors_alone
            yield from [ModelChange("log", logged)] * ("log" in self.responses)

    def can_square(self, node: Node) -> bool:
        return self.model.design.value(node).values.ndim == 1 and self._appears_once(node)

    def _can_log(self, node: Node) -> bool:
        value = self.model.design.value(node)
        if node.kind != "name" or value.kind != "number" or self.model.fit.constant is None:
            return False
        low, high = value.values.min(), value.values.max()
        return bool(low > 0 and ((value.values > low) & (value.values < high)).any()) and self._appears_once(node)

    def _appears_once(self, node: Node) -> bool:
        others = (*self.model.formula.variables, *self.model.formula.offsets)
        return all(set(node.columns).isdisjoint(other.columns) for other in others if other.text != node.text)


def is_wide(values: Array) -> bool:
    """Tell whether the bulk of the values runs over an order of magnitude, and leans to the right."""
    low, middle, high = np.quantile(values[scattered(len(values), 4_000)], [0.1, 0.5, 0.9], method="lower")
    return bool(high >= WORTH_A_LOG * low and high - middle > 2 * (middle - low))
