"""Sets displayed equations out in lines, with their first relations one above another."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from regreport.mathematics import tree as t
from regreport.mathematics.tree import Fraction, Node, Root, Row, Scripts, Symbol

LINE = 82  # The characters that fit on a page.


class Line(NamedTuple):
    left: Row
    right: Row  # It starts with the relation, unless it carries on the line above or has none.


def width(row: Row) -> float:
    """Estimate the row's width in characters."""
    return sum(map(_width, row))


def _width(node: Node) -> float:
    if isinstance(node, Symbol):
        return len(node.text) + 1.6 * (node.kind in ("operator", "relation"))
    if isinstance(node, Fraction):
        return max(width(node.top), width(node.bottom)) + 0.5
    if isinstance(node, Scripts):
        return width(node.base) + 0.7 * max(width(node.sub), width(node.sup))
    return width(node.body) + 2 * isinstance(node, Root | t.Brackets)


def aligned(rows: Sequence[Row]) -> list[Line]:
    """Return a line for each equation, and for each line that the author started with a double backslash."""
    lines = []
    for piece in (piece for row in rows for piece in t.split_before(row, "newline")):
        row = tuple(node for node in piece if not t.is_kind(node, "newline"))
        left = t.split_before(row, "relation")[0]
        lines += [Line(left, row[len(left) :]) if left != row else Line((), row)] if row else []
    return lines


def _pieces(row: Row, room: float) -> Iterator[Row]:
    """Yield the row's terms. One that is too long for a line of its own comes word by word."""
    for term in t.terms(row):
        if width(term) <= room:
            yield term
            continue
        for node in term:
            if isinstance(node, Symbol) and node.kind == "text":
                yield from ((Symbol(word, "text"),) for word in re.split(r"(?<= )(?=\S)", node.text))
            else:
                yield (node,)


def broken(rows: Sequence[Row]) -> list[Line]:
    """Align the equations and break the long ones: before a relation where that will do, or else between terms."""
    whole, lines = aligned(rows), []
    room = max(LINE - max((width(line.left) for line in whole), default=0), LINE / 3)
    for left, right in whole:
        pieces: list[Row] = [()]
        for side in t.split_before(right, "relation"):
            for part in [side] if width(side) <= room else _pieces(side, room):
                overflows = pieces[-1] and width(pieces[-1] + part) > room
                pieces[-1:] = [pieces[-1], part] if overflows else [pieces[-1] + part]
        lines += [Line(() if i else left, piece) for i, piece in enumerate(pieces)]
    return lines
