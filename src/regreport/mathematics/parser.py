"""Reads LaTeX mathematics, and also the Unicode forms of it, such as β̂₁ and R²."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from regreport.mathematics import tree as t
from regreport.mathematics.tree import Accent, Brackets, Fraction, Kind, Node, Root, Row, Scripts, Symbol

_FUNCTIONS = ("log", "ln", "exp", "min", "max", "sin", "cos", "tan", "Pr")
_TOKEN = re.compile(r"(?s)\\[A-Za-z]+|\\.|.")
_NUMBER = re.compile(r"[0-9]*(?:(?:,|\{,\})[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?")
_IGNORED = re.compile(r"(?:[\s&\u200e]|\\(?:begin|end)\{align(?:ed|\*)?\}|\\(?:displaystyle|limits)(?![A-Za-z]))*")
_SCRIPTS = {"sup": {v: k for k, v in t.RAISED.items()}, "sub": {v: k for k, v in t.LOWERED.items()}}
_OPENING = ("(", "[", "{")


class MathError(ValueError):
    """The mathematics is not in the subset, or is not well formed."""


@lru_cache(maxsize=256)
def parse(latex: str) -> Row:
    return _Parser(latex).row(until="")


def _symbol(character: str) -> Symbol:
    character = {"-": "−", "*": "∗", "'": "′"}.get(character, character)
    kind: Kind = "sign"
    if character in ("+", "−", *t.OPERATORS.values()):
        kind = "operator"
    elif character in ("=", "<", ">", *t.RELATIONS.values()):
        kind = "relation"
    elif character in ",;:":
        kind = "comma"
    elif character.isdecimal():
        kind = "number"
    elif character.isalpha():
        kind = "variable" if character.isascii() or "α" <= character <= "ω" else "name"
    return Symbol(character, kind)


class _Parser:
    def __init__(self, latex: str) -> None:
        self._latex, self._at = latex, 0

    def _take(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._latex, self._at)
        self._at = found.end() if found else self._at
        return found[0] if found else ""

    def _token(self) -> str:
        self._take(_IGNORED)
        return self._take(_TOKEN)

    def row(self, until: str) -> Row:
        items: list[Row] = []  # A group is one item, so that a script after it applies to all of it.
        while (token := self._token()) != until:
            if token in ("", "}", r"\right"):
                opening = r"\left" if r"\right" in (token, until) else "{"
                raise MathError(
                    f"{token} has no {opening} before it" if token else f"{opening} has no {until} after it"
                )
            side = next((side for side, digits in _SCRIPTS.items() if token in digits), None)
            if side or token in ("^", "_", "'"):
                items.append((self._scripted(items.pop() if items else (), token, side),))
            elif token in t.ACCENTS.values() and items:
                items.append((Accent(token, items.pop()),))
            elif token in (")", "]", r"\}") and (starts := [i for i, item in enumerate(items) if _opens(item)]):
                opening, items[starts[-1] :] = _opens(items[starts[-1]]), [_joined(items[starts[-1] + 1 :])]
                items[-1] = (Brackets(opening, items[-1], token[-1]),)
            elif token.isdecimal():
                items.append((Symbol(token + self._take(_NUMBER).replace("{,}", ","), "number"),))
            else:
                items.append(self._item(token))
        return _joined(items)

    def _scripted(self, base: Row, token: str, side: str | None) -> Scripts:
        if side:
            digits = token + self._take(re.compile(f"[{''.join(_SCRIPTS[side])}]*"))
            script = parse("".join(_SCRIPTS[side][digit] for digit in digits))
        else:
            script = (_symbol(token),) if token == "'" else self._argument(token)
        side = side or ("sub" if token == "_" else "sup")
        known = base[0] if len(base) == 1 and isinstance(base[0], Scripts) else None
        return replace(known if known and not getattr(known, side) else Scripts(base), **{side: script})

    def _argument(self, command: str) -> Row:
        if (token := self._token()) in ("", "}", "^", "_"):
            raise MathError(f"{command} needs something after it, in braces")
        return self._item(token)

    def _item(self, token: str) -> Row:
        if token == "{":
            return self.row(until="}")
        if token == "~":
            return (Symbol(" ", "space"),)
        if token == "√":
            return (Root(self._argument(token)),)
        if token[0] == "\\":
            return self._command(token)
        letter, *marks = list(unicodedata.normalize("NFD", token))
        if len(marks) == 1 and marks[0] in t.ACCENTS.values():
            return (Accent(marks[0], (_symbol(letter),)),)
        return (_symbol(token),)

    def _command(self, token: str) -> Row:
        match name := token[1:]:
            case "frac" | "dfrac" | "tfrac":
                return (Fraction(self._argument(token), self._argument(token)),)
            case "sqrt":
                if self._take(re.compile(r"\s*\[")):
                    raise MathError(r"\sqrt takes no index; write a power, such as x^{1/3}")
                return (Root(self._argument(token)),)
            case "ensuremath":
                return self._argument(token)
            case "text" | "textrm" | "mathrm" | "operatorname":
                return self._text(token) if name.startswith("text") else _upright(self._argument(token))
            case "backslash":
                return (Symbol("\\", "text"),)
            case "left":
                return (Brackets(self._bracket(), self.row(until=r"\right"), self._bracket()),)
            case "\\":
                return (Symbol("", "newline"),)
            case "{" | "}" | "%" | "$" | "#" | "&" | "_":
                return (Symbol(name, "sign"),)
        if name in t.ACCENTS:
            return (Accent(t.ACCENTS[name], self._argument(token)),)
        if name in t.SPACES:
            return (Symbol(t.SPACES[name], "space"),)
        if name in _FUNCTIONS:
            spaced = not re.match(r"\s*(?:[(\[_^]|\\left|$)", self._latex[self._at :])
            return (Symbol(name, "name"), *[Symbol(t.SPACES[","], "space")] * spaced)
        if name in t.CHARACTERS:
            return (_symbol(t.CHARACTERS[name]),)
        raise MathError(f"{token} is not among the commands for mathematics, which docs/templates.md lists")

    def _bracket(self) -> str:
        if (token := self._token()) not in ("(", ")", "[", "]", r"\{", r"\}", "|"):
            raise MathError(r"\left and \right each need one of ( ) [ ] \{ \} | after them")
        return token[-1]

    def _text(self, command: str) -> Row:
        if self._token() != "{":
            raise MathError(f"{command} needs its words in braces")
        nodes: list[Node] = []
        while (token := self._take(_TOKEN)) != "}":
            if not token:
                raise MathError("{ has no } after it")
            if token == "{" or re.fullmatch(r"\\[A-Za-z]+", token):
                nodes += self._item(token)
            else:
                nodes.append(Symbol(token[-1], "text"))
        return _run_together(nodes, "text")


def _opens(item: Row) -> str:
    return next((sign for sign in _OPENING if item == (Symbol(sign, "sign"),)), "")


def _joined(items: list[Row]) -> Row:
    """Join the items into a row, in which an operator with nothing on its left is a sign, as in −3."""
    nodes: list[Node] = []
    for node in (node for item in items for node in item):
        leads = not nodes or t.is_kind(nodes[-1], "operator", "relation", "comma")
        nodes.append(
            Symbol(node.text, "sign") if leads and isinstance(node, Symbol) and node.kind == "operator" else node
        )
    return tuple(nodes)


def _run_together(nodes: Iterable[Node], kind: Kind) -> Row:
    """Make each run of symbols of this kind into one symbol."""
    found: list[Node] = []
    for is_run, group in groupby(nodes, lambda node: t.is_kind(node, kind)):
        run = list(group)
        found += [Symbol("".join(node.text for node in run if isinstance(node, Symbol)), kind)] if is_run else run
    return tuple(found)


def _upright(row: Row) -> Row:
    def of(node: Node) -> Node:
        if isinstance(node, Symbol) and node.kind == "variable":
            return Symbol(node.text, "name")
        return replace(node, base=_upright(node.base)) if isinstance(node, Scripts) else node

    return _run_together(map(of, row), "name")
