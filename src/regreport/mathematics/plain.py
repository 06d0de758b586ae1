"""An equation on one line of plain text, and in the words that a screen reader says."""

import re
import unicodedata

from regreport.mathematics import tree as t
from regreport.mathematics.tree import Accent, Brackets, Fraction, Node, Root, Row, Scripts, Symbol

_SAID = {"−": "minus", "+": "plus", "×": "times", "·": "times", "=": "equals", "±": "plus or minus", "∑": "the sum of"}
_SAID |= {"≈": "is about", "∗": "star"} | {letter: name.removeprefix("var") for name, letter in t.GREEK.items()}
_MARKS = {t.HAT: "hat", t.BAR: "bar", t.TILDE: "tilde"}
_TYPED = {"∗": "*", "∑": "Σ"}


def plain(row: Row) -> str:
    """Return text such as 's = √(SSE / (n − 2))'. No-break spaces keep each term whole."""
    texts = list(map(_plain, row))
    for i, node in enumerate(row):
        beside = (*row[max(i - 1, 0) : i], *row[i + 1 : i + 2])
        if isinstance(node, Fraction) and not all(t.is_kind(n, "operator", "relation", "comma") for n in beside):
            texts[i] = f"({texts[i]})"
    return "".join(texts).strip(" ")


def _whole(row: Row) -> str:
    """Return the row as one operand, in brackets unless it is plainly one thing."""
    is_name = len(row) == 2 and t.is_kind(row[0], "name", "text") and isinstance(row[1], Brackets)
    return (
        plain(row)
        if is_name or (len(row) < 2 and not any(isinstance(node, Fraction) for node in row))
        else f"({plain(row)})"
    )


def _script(row: Row, characters: dict[str, str], mark: str) -> str:
    text = plain(row)
    if all(character in characters for character in text):
        return "".join(characters[character] for character in text)
    return text if text in "*′" else mark + (text if text.isalpha() else _whole(row))


def _plain(node: Node) -> str:
    match node:
        case Symbol(text, "operator"):
            return f" {text}\u00a0" if text in "+−±" else f"\u00a0{text}\u00a0"
        case Symbol(text, kind):
            spaced = {"relation": f" {text} ", "comma": f"{text} ", "newline": "; ", "space": " " * bool(text)}
            return spaced.get(kind, _TYPED.get(text, text) if kind == "sign" else text)
        case Fraction(top, bottom):
            return f"{_whole(top)} / {_whole(bottom)}"
        case Root(body):
            return f"√{_whole(body)}"
        case Scripts(base, sub, sup):
            joint = "" if base and t.is_kind(base[-1], "name") else "_"  # SSxx, but s_x.
            return _whole(base) + _script(sub, t.LOWERED, joint) + _script(sup, t.RAISED, "^")
        case Accent(mark, body) if t.is_letter(body):
            return unicodedata.normalize("NFC", plain(body) + mark)
        case Accent(mark, body):
            return f"{_MARKS[mark]}({plain(body)})"
        case _:
            return f"{node.opening}{plain(node.body)}{node.closing}"


def spoken(row: Row) -> str:
    return re.sub(r"\s+", " ", " ".join(map(_spoken, row))).strip()


def _spoken(node: Node) -> str:
    match node:
        case Symbol(text, kind):
            return text if kind == "text" else _SAID.get(text, text)
        case Fraction(top, bottom):
            return f"the fraction {spoken(top)} over {spoken(bottom)}, end of fraction,"
        case Root(body):
            return f"the square root of {spoken(body)}, end of root,"
        case Scripts(base, sub, sup):
            power = spoken(sup)
            raised = {"": "", "2": "squared", "star": "star", "′": "prime"}.get(power, f"to the power {power},")
            return f"{spoken(base)} {'sub ' * bool(sub)}{spoken(sub)} {raised}"
        case Accent(mark, body):
            return f"{spoken(body)} {_MARKS[mark]}"
        case Brackets(opening, body, closing):
            return f"{opening}{spoken(body)}{closing}"
