"""Equations as LaTeX, for Markdown and for .tex files. Each format says how its text is escaped."""

from collections.abc import Callable, Sequence

from regreport.mathematics import lines
from regreport.mathematics import tree as t
from regreport.mathematics.tree import Accent, Brackets, Fraction, Node, Root, Row, Scripts, Symbol

Escape = Callable[[str], str]
_COMMANDS = {character: f"\\{name} " for name, character in t.CHARACTERS.items()}
_COMMANDS |= {sign: f"\\{sign}" for sign in "{}%$#&_"} | {"−": "-", "<": "< "}
_SPACES = {space: f"\\{name} " for name, space in t.SPACES.items() if name != ":"}
_ACCENTS = {t.HAT: ("hat", "widehat"), t.BAR: ("bar", "overline"), t.TILDE: ("tilde", "widetilde")}


def inline(row: Row, escape: Escape) -> str:
    latex = "".join(_node(node, escape) for node in row).strip()
    return latex + " {}" * latex.endswith("\\")


def displayed(rows: Sequence[Row], escape: Escape) -> list[str]:
    """Return the lines. If there are several, each has an & at which to align it."""
    found = lines.broken(rows)
    if len(found) < 2:
        return [inline(left + right, escape) for left, right in found]
    indents = [r"\quad " * (not left and not t.is_kind(right[0], "relation")) for left, right in found]
    return [f"{{{inline(a, escape)}}} &{gap}{inline(b, escape)}" for (a, b), gap in zip(found, indents, strict=True)]


def _node(node: Node, escape: Escape) -> str:
    def group(row: Row) -> str:
        return f"{{{inline(row, escape)}}}"

    match node:
        case Symbol(text, "space"):
            return _SPACES[text]
        case Symbol(text, "name") if text.isascii():
            return rf"\mathrm{{{text}}}"
        case Symbol(text, "number") if text.isascii():
            return text.replace(",", "{,}")
        case Symbol(text, "operator" | "relation"):
            return f" {_COMMANDS.get(text, text).strip()} "
        case Symbol(text, kind) if kind != "text" and (text in _COMMANDS or (text.isalnum() and text.isascii())):
            return _COMMANDS.get(text, text)
        case Symbol(text, kind):
            return text if kind != "text" and text in "()[]|/!.,;:+" else rf"\text{{{escape(text)}}}"
        case Fraction(top, bottom):
            return rf"\frac{group(top)}{group(bottom)}"
        case Root(body):
            return rf"\sqrt{group(body)}"
        case Scripts(base, sub, sup):
            bare = len(base) == 1 and not isinstance(base[0], Scripts)
            scripts = f"_{group(sub)}" * bool(sub) + f"^{group(sup)}" * bool(sup)
            return (inline(base, escape) if bare else group(base)) + scripts
        case Accent(mark, body):
            return f"\\{_ACCENTS[mark][not t.is_letter(body)]}{group(body)}"
        case Brackets(opening, body, closing):
            left, right = (r"\left", r"\right") if t.levels(body) > 1 else ("", "")
            ends = [_COMMANDS.get(end, end) for end in (opening, closing)]
            return f"{left}{ends[0]}{inline(body, escape)}{right}{ends[1]}"
