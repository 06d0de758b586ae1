"""Evaluates an expression over columns, and remembers what it learned from them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from regreport import limits
from regreport.columns import LOGICAL_LEVELS, Array, Column, matching_names, recoded
from regreport.errors import listing
from regreport.formula.functions import ARITHMETIC, COMPARE, FUNCTIONS, arguments, items
from regreport.formula.polynomials import OrthogonalPolynomials
from regreport.formula.syntax import Node


def _number(values: Any) -> Column:
    return Column("", "number", np.asarray(values, dtype=np.float64))


def _logical(truth: Any, unknown: Any = False) -> Column:
    return Column("", "logical", np.where(unknown, np.nan, np.asarray(truth, dtype=np.float64)), LOGICAL_LEVELS)


def _computed(node: Node, *values: Array) -> Any:
    if (compute := FUNCTIONS[node.head].compute) is None:
        raise NotImplementedError(f"The record of {node.head}() does not say how to compute it.")
    return compute(*values)


class Evaluator:
    """The first evaluation of poly, scale, mean or factor fills `learned`; later ones reuse it on new cases."""

    def __init__(self, columns: Mapping[str, Column], learned: dict[str, Any] | None = None) -> None:
        self.columns = columns
        self.learned = {} if learned is None else learned

    def __call__(self, node: Node) -> Column:
        with np.errstate(all="ignore"):
            return self.value(node)

    def value(self, node: Node) -> Column:
        if node.kind == "name":
            return self.columns[node.head]
        if node.kind == "number":
            return _number(float(node.head))
        if node.kind == "string":
            return Column("", "text", np.asarray(0.0), (node.head,))
        if node.kind == "constant":
            return _number(np.pi) if node.head == "pi" else _logical(node.head in ("TRUE", "T"))
        if node.head == "(":
            return self.value(node.args[0])
        if node.is_operator:
            return self.operator(node)
        if node.kind == "dot" or node.head == "c":
            raise node.place.error(f"'{node.text}' cannot stand here.")
        value: Column = getattr(self, FUNCTIONS[node.head].method)(node, arguments(node))
        return value

    def numbers(self, node: Node) -> Array:
        value = self.single(node)
        if value.kind == "text":
            raise node.place.error(f"{node.text} holds text, and a number is needed here.")
        return value.values

    def single(self, node: Node) -> Column:
        value = self.value(node)
        if value.values.ndim > 1:
            raise node.place.error("poly() makes several columns, so it must be a term of its own.")
        return value

    def constant(self, node: Node) -> float:
        value = self.numbers(node)
        if value.ndim or not np.isfinite(value):
            raise node.place.error("a single number is needed here.")
        return float(value)

    def truth(self, node: Node) -> Column:
        values = self.numbers(node)
        return _logical(values != 0, np.isnan(values))

    def seen(self, node: Node) -> Array:
        """Return the finite values, from which a transform learns."""
        values = np.atleast_1d(self.numbers(node))
        values = values[np.isfinite(values)]
        if not len(values):
            raise node.place.error(f"{node.text} has no usable values.")
        return values

    def operator(self, node: Node) -> Column:
        if node.head in COMPARE:
            left, right = node.args
            return self.compare(node.head, self.single(left), left, self.single(right), right)
        if node.head == "%in%":
            return self.membership(*node.args)
        if node.head == "!":
            values = self.numbers(node.args[0])
            return _logical(values == 0, np.isnan(values))
        if node.head in ("&", "|"):
            a, b = (self.truth(arg).values for arg in node.args)
            decides = float(node.head == "|")  # One FALSE settles &, and one TRUE settles |, even beside a gap.
            settled = (a == decides) | (b == decides)
            return _logical(settled == decides, ~settled & np.isnan(a + b))
        if node.head not in ARITHMETIC:
            raise node.place.error(f"'{node.head}' joins terms, so it cannot stand inside a function.")
        operands = [self.numbers(arg) for arg in node.args]
        result = ARITHMETIC[node.head](*([0.0] * (2 - len(operands)) + operands))
        return _number(result + self.days_apart(node) if node.head == "-" else result)

    def days_apart(self, node: Node) -> float:
        """Return the days that the difference of two dates lacks because each counts from its own first day."""
        sides = [self.columns[arg.core.head] for arg in node.args if arg.core.kind == "name"]
        return sides[0].origin - sides[1].origin if [side.kind for side in sides] == ["date", "date"] else 0.0

    def membership(self, left: Node, choices: Node) -> Column:
        value, found = self.single(left), np.False_
        for item in items(choices):
            if (choice := self.single(item)).values.ndim:
                raise item.place.error("%in% takes fixed values, as in x %in% c(1, 2).", "Compare columns with ==.")
            found = found | (self.compare("==", value, left, choice, item, strict=False).values == 1)
        return _logical(found)

    def compare(self, operator: str, a: Column, left: Node, b: Column, right: Node, strict: bool = True) -> Column:
        x, y = self.comparable(a, left, b, right, strict), self.comparable(b, right, a, left, strict)
        kinds = {a.kind, b.kind}
        if "text" in kinds and "date" not in kinds and operator not in ("==", "!="):
            raise right.place.error(f"text cannot be compared with {operator}.", "Use == or !=.")
        if a.kind == b.kind == "text" and a.values.ndim and b.values.ndim:
            codes = {level: i for i, level in enumerate(a.levels)}
            y = recoded(y, [codes.get(level, -1) for level in b.levels])
        return _logical(COMPARE[operator](x, y), np.isnan(x) | np.isnan(y))

    def comparable(self, value: Column, node: Node, other: Column, other_node: Node, strict: bool) -> Any:
        """Put `value` on the scale of `other`: a typed level as its code, a typed date as days."""
        if other.kind == "text" and other.values.ndim and not value.values.ndim:
            typed = node.place.source[node.place.start : node.place.end] if node.kind == "constant" else None
            word = typed if typed in other.levels else value.text(float(value.values))
            return self.level_code(word, other, node, other_node) if strict or word in other.levels else -1.0
        if value.kind == "text" and other.kind == "date" and node.kind == "string":
            try:
                return np.datetime64(node.head, "s").astype(np.int64) / 86_400
            except ValueError:
                raise node.place.error(f"'{node.head}' is not a date.", "Write it as '2024-03-31'.") from None
        if value.kind == "text" and other.kind != "text" and (other.values.ndim or not value.values.ndim):
            raise node.place.error(f"{node.text} is text, so it cannot be compared with {other_node.text}.")
        if value.kind != "date" and other.kind == "date":
            raise node.place.error(f"{other_node.text} holds dates.", "Put a date in quotes: '2024-03-31'.")
        return value.values + value.origin

    @staticmethod
    def level_code(typed: str, factor: Column, node: Node, factor_node: Node) -> int:
        matches = matching_names(typed, factor.levels)
        if len(matches) != 1:
            raise node.place.error(f"{factor_node.text} has no level '{typed}'.", f"It has {listing(factor.levels)}.")
        return factor.levels.index(matches[0])

    def elementwise(self, node: Node, args: dict[str, Node]) -> Column:
        return _number(_computed(node, *map(self.numbers, args.values())))

    def summary(self, node: Node, args: dict[str, Node]) -> Column:
        if node.text not in self.learned:
            if "na.rm" in args:
                self.constant(args["na.rm"])  # Gaps are skipped either way.
            seen = self.seen(args["x"])
            self.learned[node.text] = float(_computed(node, seen)) if len(seen) > 1 else np.nan
        return _number(self.learned[node.text])

    def identity(self, node: Node, args: dict[str, Node]) -> Column:
        return self.value(args["x"])

    def log(self, node: Node, args: dict[str, Node]) -> Column:
        base = np.log(self.constant(args["base"])) if "base" in args else 1.0
        return _number(_computed(node, self.numbers(args["x"])) / base)

    def is_missing(self, node: Node, args: dict[str, Node]) -> Column:
        return _logical(np.isnan(self.single(args["x"]).values))

    def ifelse(self, node: Node, args: dict[str, Node]) -> Column:
        test = self.truth(args["test"]).values
        if not test.ndim:
            raise args["test"].place.error("the test in ifelse() must depend on a column.")
        chosen = np.where(test == 1, self.numbers(args["yes"]), self.numbers(args["no"]))
        return _number(np.where(np.isnan(test), np.nan, chosen))

    def scale(self, node: Node, args: dict[str, Node]) -> Column:
        def setting(name: str, learn: float, off: float) -> float:
            if name in args and self.value(args[name]).kind != "logical":
                return self.constant(args[name])
            return learn if name not in args or self.constant(args[name]) else off

        if node.text not in self.learned:
            x = self.seen(args["x"])
            centre = setting("center", x.mean(), 0.0)
            spread = setting("scale", np.linalg.norm(x - centre) / np.sqrt(max(1, len(x) - 1)), 1.0)
            if spread == 0:
                raise node.place.error(f"{args['x'].text} does not vary, so it cannot be scaled.")
            self.learned[node.text] = (float(centre), float(spread))
        centre, spread = self.learned[node.text]
        return _number((self.numbers(args["x"]) - centre) / spread)

    def poly(self, node: Node, args: dict[str, Node]) -> Column:
        degree = self.constant(args["degree"]) if "degree" in args else 1
        if degree % 1 or not 1 <= degree <= limits.POLYNOMIAL_DEGREE:
            raise node.place.error(f"the degree must be a whole number from 1 to {limits.POLYNOMIAL_DEGREE}.")
        x = np.atleast_1d(self.numbers(args["x"]))
        if "raw" in args and self.constant(args["raw"]):
            return _number(x[:, None] ** np.arange(1, degree + 1))
        if node.text not in self.learned:
            seen = self.seen(args["x"])
            if (distinct := len(np.unique(seen))) <= degree:
                raise node.place.error(
                    f"the degree must be below the {distinct} distinct values of {args['x'].text}.", "Use a lower one."
                )
            self.learned[node.text] = OrthogonalPolynomials.of(seen, int(degree))
        return _number(self.learned[node.text].at(x))

    def as_factor(self, node: Node, inner: Node, value: Column) -> Column:
        """Return a factor with a level for each distinct value. A value not seen before gets a level at the end."""
        if value.is_factor:
            return replace(value, kind="text")
        distinct = np.unique(value.values[~np.isnan(value.values)])
        if len(distinct) > 100 * limits.MODEL_COLUMNS:
            raise node.place.error(f"{inner.text} has {len(distinct):,} distinct values, too many for a factor.")
        texts = [value.text(number) for number in distinct]
        levels = tuple(dict.fromkeys((*self.learned.setdefault(node.text, tuple(texts)), *texts)))
        codes = {level: i for i, level in enumerate(levels)}
        positions = np.where(np.isnan(value.values), np.nan, np.searchsorted(distinct, value.values))
        return replace(value, kind="text", values=recoded(positions, [codes[t] for t in texts]), levels=levels)

    def factor(self, node: Node, args: dict[str, Node]) -> Column:
        factor = self.as_factor(node, args["x"], self.single(args["x"]))
        if "levels" in args:
            wanted = list(dict.fromkeys(self.words(args["levels"])))
            codes = [wanted.index(level) if level in wanted else np.nan for level in factor.levels]
            factor = replace(factor, values=recoded(factor.values, codes), levels=tuple(wanted))
        if "labels" in args:
            labels = tuple(self.words(args["labels"]))
            count = len(factor.levels if "levels" in args else self.learned.get(node.text, factor.levels))
            if len(labels) != count or len(set(labels)) != count:
                raise args["labels"].place.error(f"give a different label for each of {listing(factor.levels)}.")
            factor = replace(factor, levels=labels + factor.levels[count:])
        return factor

    def relevel(self, node: Node, args: dict[str, Node]) -> Column:
        given, ref = self.single(args["x"]), args["ref"]
        factor = self.as_factor(node, args["x"], given)
        # As in R, a number is a position among a factor's levels. Beside plain numbers it can only mean the value.
        if ref.kind == "number" and given.is_factor:
            first = self.constant(ref) - 1
            if first % 1 or not 0 <= first < len(factor.levels):
                raise ref.place.error(f"there is no level in position {ref.text}.", f"Name it: ref = '{ref.text}'.")
        else:
            first = self.level_code(self.word(ref), factor, ref, args["x"])
        order = sorted(range(len(factor.levels)), key=lambda i: i != first)
        levels = tuple(factor.levels[i] for i in order)
        return replace(factor, values=recoded(factor.values, np.argsort(order)), levels=levels)

    def word(self, node: Node) -> str:
        if node.kind == "string":
            return node.head
        return self.value(node).text(self.constant(node))

    def words(self, node: Node) -> list[str]:
        return list(map(self.word, items(node)))
