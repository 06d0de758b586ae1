"""What kind of function of a column an expression is, and how to undo it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from regreport.formula.evaluator import Evaluator
from regreport.formula.functions import SUMMARIES, arguments, function_of
from regreport.formula.syntax import Node, call

Undo = Callable[[Any], Any]


def varying_columns(node: Node) -> tuple[str, ...]:
    """Return the columns whose value in a row matters. mean(x) is the same in every row."""
    if node.kind == "name":
        return (node.head,)
    if node.is_call(*SUMMARIES):
        return ()
    return tuple(dict.fromkeys(column for arg in node.args for column in varying_columns(arg)))


def expanded(node: Node, recipes: Mapping[str, Node]) -> Node:
    """Return the expression with each ready-made column replaced by its recipe."""
    if not recipes or recipes.keys().isdisjoint(node.columns):
        return node
    if node.kind == "name":
        return expanded(recipes[node.head], recipes)
    pairs = ((arg, expanded(arg, recipes)) for arg in node.args)
    args = (
        call("(", new) if node.is_operator and new.is_operator and old.kind == "name" else new for old, new in pairs
    )
    return replace(node, args=tuple(args))


def is_sum(node: Node) -> bool:
    """Tell whether `node` only adds up fixed multiples of columns, as a - 150*b does."""
    varying = [arg for arg in node.args if varying_columns(arg)]
    scaled = len(varying) == 1 and (node.is_call("*") or (node.is_call("/") and varying[0] is node.args[0]))
    return node.kind == "name" or ((scaled or node.is_call("I", "(", "+", "-")) and all(map(is_sum, varying)))


def degree(node: Node, column: str, evaluate: Evaluator, *, in_log: bool = False) -> float:
    """Return the degree of `node` as a polynomial in the column or its logarithm, or infinity if it is not one."""
    if column not in varying_columns(node):
        return 0
    if node.kind == "name":
        return np.inf if in_log else 1
    effect = function_of(node).degree
    if effect == "log":
        return 1 if in_log and _is_power_of(arguments(node)["x"], column) else np.inf
    inner = [degree(arg, column, evaluate, in_log=in_log) for arg in node.args]
    if effect == "kept" or node.is_call("(", "+", "-"):
        return max(inner)
    if node.is_call("*"):
        return sum(inner)
    if node.is_call("/") and not inner[1]:
        return inner[0]
    if node.is_call("^") and not varying_columns(node.args[1]):
        power = evaluate.constant(node.args[1])
        return inner[0] * power if power >= 1 and power % 1 == 0 else np.inf
    if effect == "multiplied":
        given = arguments(node).get("degree")
        return max(inner) * (evaluate.constant(given) if given else 1)
    return np.inf


def _is_power_of(node: Node, column: str) -> bool:
    """Return whether `node` is the column, to a fixed power, times things that do not involve it."""
    node = node.core
    involved = [arg for arg in node.args if column in varying_columns(arg)]
    fixed_power = function_of(node).degree == "root" or (node.is_call("^") and not varying_columns(node.args[1]))
    if fixed_power or node.is_call("*", "/"):
        return all(_is_power_of(arg, column) for arg in involved)
    return node.kind == "name"


def log_base(node: Node, evaluate: Evaluator) -> float | None:
    """Return the base, if `node` is a logarithm."""
    base = function_of(node).log_base
    return evaluate.constant(given) if base and (given := arguments(node).get("base")) else base


def inverse(node: Node, evaluate: Evaluator) -> Undo | None:
    """Return the function that gives back the one column in `node`, and NaN where no value of it would do."""
    if node.kind == "name":
        return lambda values: values
    varying = [arg for arg in node.args if varying_columns(arg)]
    if len(varying) != 1:
        return None
    inner, step = inverse(varying[0], evaluate), _undo_step(node, varying[0], evaluate)
    if inner is None or step is None:
        return None

    def undo(values: Any) -> Any:
        with np.errstate(all="ignore"):
            return inner(step(np.asarray(values, dtype=np.float64)))

    return undo


def _undo_step(node: Node, inner: Node, evaluate: Evaluator) -> Undo | None:
    if node.is_call("("):
        return lambda v: v
    if known := function_of(node).inverse:
        return known
    if base := log_base(node, evaluate):
        return lambda v: np.power(base, v)
    if node.is_call("scale"):
        centre, spread = evaluate.learned[node.text]
        return lambda v: v * spread + centre
    if not node.is_call("+", "-", "*", "/", "^"):
        return None
    on_left = len(node.args) == 2 and node.args[0] is inner
    other = evaluate.constant(node.args[on_left]) if len(node.args) == 2 else 0.0
    if node.head in ("+", "-"):
        return (lambda v: v - other) if node.head == "+" else (lambda v: v + other if on_left else other - v)
    if node.head == "*" or (node.head == "/" and on_left):
        return lambda v: v / other if node.head == "*" else v * other
    if not np.nanmin(evaluate(inner).values) >= 0:  # A power or a reciprocal is one-to-one only on one side of zero.
        return None
    if node.head == "/":
        return lambda v: np.where(v * other > 0, other / v, np.nan)
    return (lambda v: np.where(v >= 0, v ** (1 / other), np.nan)) if on_left and other else None
