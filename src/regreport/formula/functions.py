"""The fixed table of functions and operators that a formula may use."""

from collections.abc import Callable
from typing import Any

import numpy as np

from regreport.errors import listing
from regreport.formula.syntax import Node

ELEMENTWISE: dict[str, Callable[..., Any]] = {
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "floor": np.floor,
    "pmin": np.minimum,
    "pmax": np.maximum,
}
SUMMARIES: dict[str, Callable[..., Any]] = {
    "mean": np.mean,
    "median": np.median,
    "sd": lambda values: np.std(values, ddof=1),
    "min": np.min,
    "max": np.max,
}
ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
    "%/%": np.floor_divide,
}
COMPARE: dict[str, Callable[..., Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
LOGS = ("log", "log2", "log10")
FACTOR_MAKERS = ("factor", "as.factor", "relevel")

# Each function's parameters; `?` marks one that may be left out, `=` one that must be named if given.
SIGNATURES: dict[str, tuple[str, ...]] = {
    "I": ("x",),
    "log": ("x", "base?"),
    **dict.fromkeys(ELEMENTWISE, ("x",)),
    "pmin": ("x", "y"),
    "pmax": ("x", "y"),
    "poly": ("x", "degree?", "raw="),
    "scale": ("x", "center?", "scale?"),
    **dict.fromkeys(SUMMARIES, ("x", "na.rm=")),
    "factor": ("x", "levels?", "labels?"),
    "as.factor": ("x",),
    "relevel": ("x", "ref"),
    "offset": ("x",),
    "as.numeric": ("x",),
    "ifelse": ("test", "yes", "no"),
    "is.na": ("x",),
    "c": (),
}


def arguments(node: Node) -> dict[str, Node]:
    """Return a call's arguments by parameter name."""
    signature = SIGNATURES[node.head]
    names = [parameter.rstrip("?=") for parameter in signature]
    usage = f"{node.head}() takes {listing(names)}."
    bound = {}
    for keyword, arg in zip(node.keywords, node.args, strict=True):
        if keyword and (keyword not in names or keyword in bound):
            raise node.place.error(f"{node.head}() cannot take '{keyword}' here.", usage)
        if keyword:
            bound[keyword] = arg
    free = [
        name for name, parameter in zip(names, signature, strict=True) if name not in bound and parameter[-1] != "="
    ]
    unnamed = [arg for keyword, arg in zip(node.keywords, node.args, strict=True) if not keyword]
    if len(unnamed) > len(free):
        raise node.place.error(f"{node.head}() has too many arguments.", usage)
    bound.update(zip(free, unnamed, strict=False))
    for name in signature:
        if name[-1] not in "?=" and name not in bound:
            raise node.place.error(f"{node.head}() lacks its argument '{name}'.", usage)
    return {name: bound[name] for name in names if name in bound}


def items(node: Node) -> tuple[Node, ...]:
    """Return the values in c(), or the one value that stands in its place."""
    return node.args if node.is_call("c") and node.args else (node,)
