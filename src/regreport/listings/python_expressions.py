"""Expressions in pandas and NumPy, with Python's precedence and R's meaning."""

from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

import numpy as np

from regreport.formula import Node
from regreport.formula.functions import COMPARE, FACTOR_MAKERS, FUNCTIONS, SUMMARIES, arguments, items
from regreport.formula.shapes import varying_columns
from regreport.listings.scope import Scope
from regreport.listings.source_text import number, numbers, string
from regreport.records import read_only

COMPARISON, EITHER, BOTH, SUM, PRODUCT, SIGN, POWER, ATOM = range(8)
_OPERATORS = {"|": EITHER, "&": BOTH, "+": SUM, "-": SUM, "^": POWER} | dict.fromkeys(("*", "/", "%%", "%/%"), PRODUCT)
_SPELLINGS = {"^": "**", "%%": "%", "%/%": "//"}
_SHORT = 40  # Characters in an expression that may be written three times over.

POLY = '''\
def poly(x, centres, norms):
    """Orthogonal polynomials in x, as R's poly() makes them."""
    p = [0, 1 / norms[0]]
    for k, centre in enumerate(centres):
        p.append(((x - centre) * p[-1] - norms[k] * p[-2]) / norms[k + 1])
    return p[1:]'''


class Expr(NamedTuple):
    text: str
    binding: int = ATOM

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"


def binary(left: Expr, operator: str, right: Expr) -> Expr:
    if operator in COMPARE:
        return Expr(f"{left.within(SUM)} {operator} {right.within(SUM)}", COMPARISON)
    binding = _OPERATORS[operator]
    first, second = (ATOM, SIGN) if operator == "^" else (binding, binding + 1)
    return Expr(f"{left.within(first)} {_SPELLINGS.get(operator, operator)} {right.within(second)}", binding)


def literal(value: float) -> Expr:
    if not np.isfinite(value):
        return Expr(f'float("{value}")')
    return Expr(number(value), SIGN if value < 0 else ATOM)


def spelt(name: str, **operands: Expr) -> Expr:
    """Write a call of a formula function as its record spells it."""
    if not (pattern := FUNCTIONS[name].python):
        raise NotImplementedError(f"The record of {name}() does not say how to write it in Python.")
    return Expr(pattern.format_map({parameter: operand.text for parameter, operand in operands.items()}))


def grouped_by(node: Node) -> Node:
    """Return the expression inside any factor() and relevel(): it has one value for each level."""
    node = node.core
    return grouped_by(arguments(node)["x"]) if node.is_call(*FACTOR_MAKERS) else node


@read_only()
class PythonWriter:
    scope: Scope
    column: Callable[[str], str]

    def __call__(self, node: Node) -> Expr:
        node = grouped_by(node)
        if node.kind == "name":
            return Expr(self.column(node.head))
        if node.kind == "constant" and node.head == "pi":
            return Expr("np.pi")
        if node.kind == "number" or (not varying_columns(node) and self.scope.kind(node) == "logical"):
            return literal(float(self.scope.one_row(node).values))
        return self.operator(node) if node.is_operator else self.function(node)

    def numeric(self, node: Node) -> Expr:
        """Write an expression as a number, converting truth values because in NumPy True + True is True."""
        if self.scope.kind(node) == "logical" and varying_columns(node):
            return Expr(f"{self(node).within(ATOM)}.astype(float)")
        return self(node)

    def truth(self, node: Node) -> Expr:
        if not varying_columns(node):
            return Expr("np.True_" if self.scope.one_row(node).values else "np.False_")
        if self.scope.kind(node) != "logical":
            return binary(self(node), "!=", Expr("0"))
        # With a gap, pandas holds True and False as objects.
        has_gaps = node.core.kind == "name" and np.isnan(self.scope.value(node).values).any()
        return binary(self(node), "==", Expr("1")) if has_gaps else self(node)

    def levels(self, factor: Node) -> dict[str, Expr]:
        """Return, for each level that occurs, the value that `grouped_by(factor)` has there."""
        coded, inner = self.scope.value(factor), self.scope.value(grouped_by(factor))
        known = ~np.isnan(coded.values)
        values = np.full(len(coded.levels), np.nan)
        values[coded.values[known].astype(np.intp)] = inner.values[known]
        return {
            level: Expr(string(inner.text(value))) if inner.kind == "text" else literal(value)
            for level, value in zip(coded.levels, values.tolist(), strict=True)
            if value == value
        }

    def indicators(self, factor: Node) -> dict[str, Expr]:
        inner = grouped_by(factor)
        if self.scope.kind(inner) == "logical":
            truth = self.truth(inner)
            falsehood = Expr(f"~{truth.within(ATOM)}", SIGN)
            return {level: truth if value.text == "1" else falsehood for level, value in self.levels(factor).items()}
        code, levels = self(inner), self.levels(factor)
        if self.scope.kind(inner) == "number" and len(np.unique(self.scope.value(inner).values)) > len(levels):
            # As in R, numbers that agree to 15 digits are one level.
            code = Expr(f'np.char.mod("%.15g", {binary(code, "+", Expr("0.0")).text})')
            levels = {level: Expr(string(f"{float(value.text):.15g}")) for level, value in levels.items()}
        return {level: binary(code, "==", value) for level, value in levels.items()}

    def compared(self, node: Node, other: Node, strict: bool = True) -> Expr:
        typed = self.scope.compared(node, other, strict=strict)
        if typed is None:
            return self(node)
        if isinstance(typed, float):
            return literal(typed)
        return Expr(string(typed)) if other.core.kind == "name" else self.levels(other).get(typed, Expr("None"))

    def operator(self, node: Node) -> Expr:
        head, (left, *others) = node.head, node.args
        if head == "!":
            return Expr(f"~{self.truth(left).within(ATOM)}", SIGN)
        if not others:
            return Expr(head + self.numeric(left).within(POWER), SIGN)
        right = others[0]
        if head in ("&", "|"):
            return binary(self.truth(left), head, self.truth(right))
        if head == "%in%":
            choices = ", ".join(self.compared(item, left, False).text for item in items(right))
            is_series = grouped_by(left).kind == "name"
            return Expr(
                f"{self(left).text}.isin([{choices}])" if is_series else f"np.isin({self(left).text}, [{choices}])"
            )
        if head in COMPARE:
            first, second = self.compared(left, right), self.compared(right, left)
        else:
            first, second = self.numeric(left), self.numeric(right)
        if (head == "-" or head in COMPARE) and (days := self.scope.one_row.days_apart(node)):
            first = binary(first, "+" if days > 0 else "-", literal(abs(days)))
        return binary(first, head, second)

    def function(self, node: Node) -> Expr:
        head, args = node.head, arguments(node)
        if head == "is.na":
            return self.is_missing(args["x"])
        if head == "ifelse":
            choices = ", ".join(self.numeric(args[name]).text for name in ("yes", "no"))
            return Expr(f"np.where({self.truth(args['test']).text}, {choices})")
        x = self.numeric(args["x"])
        if head in ("offset", "as.numeric"):
            return x
        if head in SUMMARIES:
            return spelt(head, x=x) if self.scope.can_relearn(node) else literal(self.scope.learned[node.text])
        if head == "scale":
            centre, spread = map(literal, self.scope.learned[node.text])
            if len(args) == 1 and len(x.text) < _SHORT and self.scope.can_relearn(node):
                centre, spread = spelt("mean", x=x), spelt("sd", x=x)
            return binary(binary(x, "-", centre), "/", spread)
        if "base" in args:
            return Expr(f"np.log({x.text}) / np.log({self.numeric(args['base']).text})", PRODUCT)
        return spelt(head, x=x, **{name: self.numeric(arg) for name, arg in args.items() if name != "x"})

    def is_missing(self, node: Node) -> Expr:
        """Write a test for gaps. It looks inside a comparison, because pandas makes one with a gap False."""
        node = node.core
        has_logic = any(part.is_call(*COMPARE, "!", "&", "|") for part, _ in node.walk())
        if has_logic and node.is_operator and node.head != "%in%":
            gaps = [self.is_missing(arg) for arg in node.args if varying_columns(arg)]
            return reduce(lambda a, b: binary(a, "|", b), gaps)
        return Expr(f"pd.isna({self(node).text})")

    def poly_arguments(self, node: Node) -> list[str]:
        learned, x = self.scope.learned[node.text], self.numeric(arguments(node)["x"])
        return [x.text, f"centres=[{numbers(learned.centres)}]", f"norms=[{numbers(learned.norms)}]"]
