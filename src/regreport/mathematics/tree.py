"""The parts of an equation, and the LaTeX names of its signs."""

from typing import Literal

from regreport.records import read_only

# A variable is italic. A name, such as log or SSE, is upright, and so is text, which may hold anything.
Kind = Literal["variable", "number", "name", "text", "operator", "relation", "comma", "sign", "space", "newline"]


@read_only()
class Symbol:
    text: str
    kind: Kind


@read_only()
class Fraction:
    top: "Row"
    bottom: "Row"


@read_only()
class Root:
    body: "Row"


@read_only()
class Scripts:
    base: "Row"
    sub: "Row" = ()
    sup: "Row" = ()


@read_only()
class Accent:
    mark: str  # A combining character.
    body: "Row"


@read_only()
class Brackets:
    opening: str
    body: "Row"
    closing: str


Node = Symbol | Fraction | Root | Scripts | Accent | Brackets
Row = tuple[Node, ...]


def _named(signs: str, names: str) -> dict[str, str]:
    return dict(zip(names.split(), signs, strict=True))


# Where two names give one character, the last is the one that is written.
GREEK = _named(
    "αβγδεεζηθικλμνξπρστυφφχψωΓΔΘΛΞΠΣΦΨΩ",
    "alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "
    "varphi phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega",
)
OPERATORS = _named("×·±÷", "times cdot pm div")
RELATIONS = _named("≤≤≥≥≠≠≈∼→⇒∈∣", "leq le geq ge neq ne approx sim to Rightarrow in mid")
SIGNS = _named("∑∏∞………′∂∗", "sum prod infty cdots ldots dots prime partial ast")
CHARACTERS = GREEK | OPERATORS | RELATIONS | SIGNS
HAT, BAR, TILDE = "\u0302", "\u0304", "\u0303"
ACCENTS = {"hat": HAT, "widehat": HAT, "bar": BAR, "overline": BAR, "tilde": TILDE}
SPACES = {",": "\u2009", ":": "\u2009", ";": " ", " ": " ", "quad": "\u2003", "qquad": "\u2003\u2003", "!": ""}
RAISED = dict(zip("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻", strict=True))
LOWERED = dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True))


def is_kind(node: Node, *kinds: Kind) -> bool:
    return isinstance(node, Symbol) and node.kind in kinds


def is_letter(row: Row) -> bool:
    return len(row) == 1 and isinstance(row[0], Symbol) and len(row[0].text) == 1


def split_before(row: Row, *kinds: Kind) -> list[Row]:
    """Cut the row before each symbol of these kinds. The first piece is empty if the row starts with one."""
    cuts = [i for i, node in enumerate(row) if is_kind(node, *kinds)]
    return [row[start:end] for start, end in zip([0, *cuts], [*cuts, len(row)], strict=True)]


def terms(row: Row) -> list[Row]:
    """Cut the row where a line may break: before each plus, minus and relation."""
    cuts = [i for i, n in enumerate(row) if i and is_kind(n, "relation", "operator") and n not in _PRODUCTS]
    return [row[start:end] for start, end in zip([0, *cuts], [*cuts, len(row)], strict=True)]


_PRODUCTS = [Symbol(sign, "operator") for sign in "×·÷"]


def levels(row: Row) -> int:
    """Return how many lines of type are stacked in the row, which is two for a simple fraction."""

    def of(node: Node) -> int:
        if isinstance(node, Fraction):
            return levels(node.top) + levels(node.bottom)
        return 1 if isinstance(node, Symbol) else levels(node.base if isinstance(node, Scripts) else node.body)

    return max(map(of, row), default=1)
