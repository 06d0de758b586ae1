"""The fixed table of functions and operators that a formula may use."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from regreport.errors import listing
from regreport.formula.syntax import Node


class Function(NamedTuple):
    """A function of the formula language, which has the name and the meaning that it has in R.

    One that works row by row needs only `compute` and `python`. Any other names a `method` of the Evaluator.
    """

    compute: Callable[..., Any] | None = None  # It gets the arguments as arrays of numbers.
    python: str = ""  # Its spelling in the Python listing, unless PythonWriter has a rule for it.
    parameters: tuple[str, ...] = ("x",)  # `?` marks one that may be left out, `=` one that must be named if given.
    method: str = "elementwise"
    # A polynomial's degree is kept or multiplied by the `degree` argument. A root or a log is linear in log(x).
    degree: Literal["kept", "multiplied", "root", "log", "lost"] = "lost"
    inverse: Callable[[Any], Any] | None = None
    log_base: float | None = None  # A `base` argument takes its place.
    domain: tuple[str, str] | None = None  # What is wrong with an x that it cannot take, and the rule for the others.
    takes_any_kind: bool = False  # If not, the R listing turns a logical argument into a number.


def _logarithm(compute: Callable[..., Any], python: str, base: float) -> Function:
    return Function(compute, python, degree="log", log_base=base, domain=("zero or less", "> 0"))


def _summary(compute: Callable[..., Any], python: str) -> Function:
    return Function(compute, python, ("x", "na.rm="), "summary")


FUNCTIONS = {
    "I": Function(method="identity", degree="kept", inverse=np.asarray, takes_any_kind=True),
    "log": _logarithm(np.log, "np.log({x})", np.e)._replace(parameters=("x", "base?"), method="log"),
    "log2": _logarithm(np.log2, "np.log2({x})", 2.0),
    "log10": _logarithm(np.log10, "np.log10({x})", 10.0),
    "log1p": Function(np.log1p, "np.log1p({x})", inverse=np.expm1, log_base=np.e, domain=("-1 or less", "> -1")),
    "exp": Function(np.exp, "np.exp({x})", inverse=np.log),
    "sqrt": Function(
        np.sqrt,
        "np.sqrt({x})",
        degree="root",
        inverse=lambda v: np.where(v >= 0, v**2, np.nan),
        domain=("negative", ">= 0"),
    ),
    "abs": Function(np.abs, "np.abs({x})"),
    "sin": Function(np.sin, "np.sin({x})"),
    "cos": Function(np.cos, "np.cos({x})"),
    "floor": Function(np.floor, "np.floor({x})"),
    "pmin": Function(np.minimum, "np.minimum({x}, {y})", ("x", "y")),
    "pmax": Function(np.maximum, "np.maximum({x}, {y})", ("x", "y")),
    "poly": Function(parameters=("x", "degree?", "raw="), method="poly", degree="multiplied"),
    "scale": Function(parameters=("x", "center?", "scale?"), method="scale", degree="kept"),
    "mean": _summary(np.mean, "np.mean({x})"),
    "median": _summary(np.median, "np.median({x})"),
    "sd": _summary(lambda x: np.std(x, ddof=1), "np.std({x}, ddof=1)"),
    "min": _summary(np.min, "np.min({x})"),
    "max": _summary(np.max, "np.max({x})"),
    "factor": Function(parameters=("x", "levels?", "labels?"), method="factor"),
    "as.factor": Function(method="factor"),
    "relevel": Function(parameters=("x", "ref"), method="relevel"),
    "offset": Function(np.asarray, degree="kept"),
    "as.numeric": Function(np.asarray, degree="kept", inverse=np.asarray, takes_any_kind=True),
    "ifelse": Function(parameters=("test", "yes", "no"), method="ifelse"),
    "is.na": Function(method="is_missing", takes_any_kind=True),
    "c": Function(parameters=(), method=""),  # Only an argument such as `levels` may hold it.
}
SUMMARIES = tuple(name for name, function in FUNCTIONS.items() if function.method == "summary")
FACTOR_MAKERS = tuple(name for name, function in FUNCTIONS.items() if function.method in ("factor", "relevel"))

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
_NO_FUNCTION = Function()


def function_of(node: Node) -> Function:
    """Return the record of the function that a node calls. An operator, a name or a value gets an empty record."""
    return FUNCTIONS[node.head] if node.kind == "call" and not node.is_operator and node.head != "(" else _NO_FUNCTION


def arguments(node: Node) -> dict[str, Node]:
    """Return a call's arguments by parameter name."""
    signature = FUNCTIONS[node.head].parameters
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
