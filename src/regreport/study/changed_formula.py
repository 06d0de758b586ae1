"""Writes the formula that a remedy leads to."""

from collections.abc import Sequence
from dataclasses import replace

from regreport.checks.changes import PossibleChanges
from regreport.columns import typeable
from regreport.formula import Formula, Node, Term, call, number_node, parse_formula
from regreport.results.checks import ModelChange


def changed_formula(possible: PossibleChanges, change: ModelChange, names: Sequence[str]) -> Formula:
    """Return the model's formula with this change."""
    formula = possible.model.formula
    new = {node.text: _transformed("log", node) for node in change.logged}
    if change.inverted:
        new[change.inverted.text] = _transformed("reciprocal", change.inverted)
    terms = [Term(tuple(new.get(v.text, v) for v in term.variables)) for term in formula.terms]
    if change.lower_terms:
        terms = possible.lower_terms + terms
    if change.crossed:
        terms.append(Term(tuple(v for v in formula.variables if v.text in {node.text for node in change.crossed})))
    if change.squared:
        base = change.squared.core
        square = call("I", call("^", call("(", base) if base.is_operator else base, number_node(2)))
        after = next((i + 1 for i, term in enumerate(terms) if term.parts == {change.squared.text}), len(terms))
        terms.insert(after, Term((square,)))
    response = _transformed(change.response, formula.response) if change.response else formula.response
    changed = replace(formula, response=response, terms=tuple(terms), intercept=formula.intercept or change.intercept)
    return as_typed(changed, names)


def as_typed(formula: Formula, names: Sequence[str]) -> Formula:
    """Return the formula as parsed from the text that the user will paste, so that the two cannot differ."""

    def spell(name: str) -> str:
        return typeable(name, names)

    # A column that was named and taken out still drops the rows that lack it.
    removed = "".join(f" - {node.written(spell, chr(39))}" for node in formula.removed)
    return parse_formula(formula.written(spell, "'") + removed, names)


def _transformed(function: str, node: Node) -> Node:
    if function == "reciprocal":
        return call("I", call("/", number_node(1), node))
    return call("log", call("+", node, number_node(1))) if function == "log1p" else call(function, node)
