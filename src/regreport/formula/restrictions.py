"""Reads linear hypotheses about coefficients, such as "a = 4*b, c = 0", in exact arithmetic."""

import re
from collections.abc import Callable
from fractions import Fraction

from regreport import limits
from regreport.errors import RegreportError
from regreport.formula.syntax import Place
from regreport.records import read_only

CONSTANT = -1
LinearSum = dict[int, Fraction]  # The weight of each coefficient, by its position, and of CONSTANT. None is zero.

_SPELLINGS = {"−": "-", "–": "-", "×": "*", "·": "*", ";": ",", "==": "=", "!=": "=", "≠": "=", "<>": "="}
_SPELLINGS |= {"≥": ">=", "=>": ">=", "≤": "<=", "=<": "<=", "**": "^"}
_OPERATOR = re.compile(r"[=!<>]=|=[<>]|<>|\*\*|[-−–+*×·/^(),;=<>≠≥≤]")
_NUMBER = re.compile(r"(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?(?![0-9.])")
_WORD = re.compile(r"(?:`[^`]*`|\([^()]*(?:\([^()]*\)[^()]*)*\)|[^-−–+*×·/^(),;=<>≠≥≤!\s])+|.")
_LARGEST = 10**40
_EXAMPLES = 'Write a hypothesis in double quotation marks, as in --test "x = 0.5", "x > 0" or "a = 0, b = 0".'


@read_only()
class Comparison:
    difference: LinearSum  # The left side less the right.
    relation: str  # =, < or >.
    place: Place


@read_only()
class Names:
    find: Callable[[Place], int | None]  # The coefficient that the text at this place names, if any.
    unknown: Callable[[Place], RegreportError]
    longest: int  # In characters.


def parse_restrictions(source: str, names: Names) -> list[Comparison]:
    """Return the comparisons, and refuse any that is not linear, or that repeats or contradicts the others."""
    if len(source) > limits.FORMULA_CHARACTERS:
        raise RegreportError(f"a hypothesis may have at most {limits.FORMULA_CHARACTERS:,} characters.")
    found = _Parser(source, names).comparisons()
    if len(found) > 1 and (sided := next((c for c in found if c.relation != "="), None)):
        raise sided.place.error("a joint test cannot be one-sided.", "Give this part a --test of its own.")
    _require_independent(found)
    return found


def _combined(left: LinearSum, factor: Fraction | int, right: LinearSum) -> LinearSum:
    """Return left + factor × right."""
    sums = ((key, left.get(key, 0) + factor * right.get(key, Fraction())) for key in {**left, **right})
    return {key: weight for key, weight in sums if weight}


def _require_independent(comparisons: list[Comparison]) -> None:
    reduced: dict[int, LinearSum] = {}
    for comparison in comparisons:
        rest, place = comparison.difference, comparison.place
        if rest.keys() <= {CONSTANT}:
            raise place.error("this part of the hypothesis says nothing about a coefficient.", _EXAMPLES)
        if not all(1 / _LARGEST < abs(weight) < _LARGEST for weight in rest.values()):
            raise place.error("a number here is too large or too small to compute with.", "Use other units.")
        for pivot, earlier in reduced.items():
            rest = _combined(rest, -rest[pivot] / earlier[pivot], earlier) if pivot in rest else rest
        if not rest:
            raise place.error("this restriction follows from those before it.", "Leave it out.")
        if rest.keys() == {CONSTANT}:
            raise place.error(
                "this restriction contradicts those before it.", "To test each, give it a --test of its own."
            )
        reduced[max(rest)] = rest


class _Parser:
    def __init__(self, source: str, names: Names) -> None:
        self.source, self.names, self.position = source.rstrip(), names, 0

    def peek(self) -> str:
        """Move past any spaces, and return the operator that comes next, if one does."""
        while self.source[self.position : self.position + 1].isspace():
            self.position += 1
        found = _OPERATOR.match(self.source, self.position)
        return _SPELLINGS.get(found[0], found[0]) if found else ""

    def next_place(self) -> Place:
        self.peek()
        found = _OPERATOR.match(self.source, self.position) or _WORD.match(self.source, self.position)
        return Place(self.source, self.position, found.end() if found else self.position + 1)

    def take(self, *operators: str) -> str:
        if (operator := self.peek()) not in operators:
            return ""
        self.position = self.next_place().end
        return operator

    def since(self, start: int) -> Place:
        return Place(self.source, start, len(self.source[: self.position].rstrip()))

    def comparisons(self) -> list[Comparison]:
        found: list[Comparison] = []
        while not found or self.take(","):
            start, sides, relations = self.next_place().start, [self.sum(0)], []
            while relation := self.take("=", "<", ">"):
                relations.append(relation)
                sides.append(self.sum(0))
            if (operator := self.peek()) in ("<=", ">="):
                raise self.next_place().error(
                    f"{operator} could mean the null hypothesis or the alternative.",
                    "State the alternative, which is what the data are to show, with > or < alone.",
                )
            if operator != "," and self.position < len(self.source):
                raise self.next_place().error("this cannot stand here in a hypothesis.", _EXAMPLES)
            if not relations:
                is_number = found and sides[0].keys() <= {CONSTANT}
                advice = "Write decimals with a point, and thousands without commas." if is_number else _EXAMPLES
                raise self.since(start).error("this part of the hypothesis has no =, < or >.", advice)
            for side, relation in zip(sides, relations, strict=False):  # In a = b = 0, each is compared with the last.
                found.append(Comparison(_combined(side, -1, sides[-1]), relation, self.since(start)))
        return found

    def sum(self, nesting: int) -> LinearSum:
        total = self.product(nesting)
        while sign := self.take("+", "-"):
            total = _combined(total, -1 if sign == "-" else 1, self.product(nesting))
        return total

    def product(self, nesting: int) -> LinearSum:
        start, left = self.next_place().start, self.operand(nesting)
        while True:
            is_number = left.keys() <= {CONSTANT}
            implied = is_number and (self.peek() == "(" or self.name_ahead())  # As in 4 TV.
            if not (operator := "*" if implied else self.take("*", "/", "^")):
                return left
            right = self.operand(nesting)
            if operator == "*" and is_number:
                left, right = right, left
            if operator == "^" or not right.keys() <= {CONSTANT}:
                advice = {"*": "Name an interaction's coefficient as a:b.", "/": "Write a/b = 2 as a = 2*b."}
                raise self.since(start).error(
                    "a hypothesis must be linear in the coefficients, and this is not.",
                    advice.get(operator, "Name a square's coefficient as the formula does, such as I(x^2)."),
                )
            if operator == "/" and not right:
                raise self.since(start).error("this divides by zero.")
            factor = right.get(CONSTANT, Fraction())
            left = _combined({}, 1 / factor if operator == "/" else factor, left)

    def name_ahead(self) -> tuple[int, int] | None:
        """Return the coefficient with the longest name that comes next, and where that name ends.

        A name may itself hold spaces and operators, as I(x - 1) and age18-24 do.
        """
        self.peek()
        source, start = self.source, self.position
        for end in range(min(len(source), start + 2 * self.names.longest + 20), start, -1):
            ends_a_word = end == len(source) or source[end].isspace() or _OPERATOR.match(source, end)
            could_be_a_name = ends_a_word and not (source[end - 1].isspace() or _NUMBER.fullmatch(source, start, end))
            if could_be_a_name and (column := self.names.find(Place(source, start, end))) is not None:
                return column, end
        return None

    def operand(self, nesting: int) -> LinearSum:
        if nesting > limits.FORMULA_NESTING:
            raise self.next_place().error(f"the hypothesis is nested more than {limits.FORMULA_NESTING} deep.")
        if named := self.name_ahead():
            column, self.position = named
            return {column: Fraction(1)}
        place = self.next_place()
        if sign := self.take("+", "-"):
            return _combined({}, -1 if sign == "-" else 1, self.operand(nesting + 1))
        if self.take("("):
            inner = self.sum(nesting + 1)
            if not self.take(")"):
                raise place.error("this parenthesis is never closed.", "Add the missing ).")
            return inner
        if number := _NUMBER.match(self.source, self.position):
            self.position = number.end()
            return _combined({}, 1, {CONSTANT: Fraction(number[0])})
        if self.peek() or self.position == len(self.source):
            raise place.error("a coefficient or a number is missing here.", _EXAMPLES)
        raise self.names.unknown(place)
