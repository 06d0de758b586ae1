"""R's formula language: text to terms, and the evaluator of expressions. Knows no files and runs no code."""

from regreport.formula.evaluator import Evaluator
from regreport.formula.parser import parse_condition, parse_weights, typed_names
from regreport.formula.syntax import Node, call, name_node, number_node
from regreport.formula.terms import Formula, Term, parse_formula

__all__ = [
    "Evaluator",
    "Formula",
    "Node",
    "Term",
    "call",
    "name_node",
    "number_node",
    "parse_condition",
    "parse_formula",
    "parse_weights",
    "typed_names",
]
