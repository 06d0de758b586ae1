"""Equations as Word's own objects, in Office Math Markup Language."""

from collections.abc import Sequence
from xml.sax.saxutils import escape

from docx.oxml.ns import nsdecls

from regreport.document.blocks import printable
from regreport.mathematics import lines
from regreport.mathematics import tree as t
from regreport.mathematics.tree import Accent, Brackets, Fraction, Node, Root, Row, Scripts, Symbol

# LibreOffice shows an error for an empty cell, and for an operator with nothing on one side of it.
_NOTHING: Row = (Symbol("\u200b", "text"),)


def inline(row: Row) -> str:
    return f"<m:oMath {nsdecls('m', 'w')}>{_row(row)}</m:oMath>"


def displayed(rows: Sequence[Row]) -> str:
    """Return the equations, as a matrix if there are several lines: LibreOffice cannot align an equation array."""
    found = lines.broken(rows)
    body = _row(found[0].left + found[0].right) if len(found) == 1 else _matrix(found)
    return f"<m:oMathPara {nsdecls('m', 'w')}><m:oMath>{body}</m:oMath></m:oMathPara>"


def _matrix(found: Sequence[lines.Line]) -> str:
    sides = "".join(
        f'<m:mc><m:mcPr><m:count m:val="1"/><m:mcJc m:val="{side}"/></m:mcPr></m:mc>' for side in ("right", "left")
    )
    settings = f'<m:mPr><m:rSpRule m:val="1"/><m:cGpRule m:val="3"/><m:cGp m:val="0"/><m:mcs>{sides}</m:mcs></m:mPr>'
    rows = "".join(f"<m:mr>{_part('e', left)}{_part('e', _NOTHING + right)}</m:mr>" for left, right in found)
    return f"<m:m>{settings}{rows}</m:m>"


def _row(row: Row) -> str:
    return "".join(map(_node, row))


def _part(tag: str, row: Row) -> str:
    return f"<m:{tag}>{_row(row or _NOTHING)}</m:{tag}>"


def _node(node: Node) -> str:
    match node:
        case Symbol(text, kind):
            is_text = kind in ("text", "name", "space") or (kind == "number" and "," in text) or text in "()[]{}|%#&∑∗"
            look = "<m:rPr><m:nor/></m:rPr>" if is_text else ""
            font = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
            # LibreOffice takes a straight quotation mark, or a last backslash, for a part of its own syntax.
            shown = escape(printable(text), {'"': "”"}) + "\u200b" * text.endswith("\\")
            return f'<m:r>{look}{font}<m:t xml:space="preserve">{shown}</m:t></m:r>'
        case Fraction(top, bottom):
            return f"<m:f>{_part('num', top)}{_part('den', bottom)}</m:f>"
        case Root(body):
            return f'<m:rad><m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/>{_part("e", body)}</m:rad>'
        case Scripts(base, sub, sup):
            tag = "s" + "Sub" * bool(sub) + "Sup" * bool(sup or not sub)
            scripts = _part("sub", sub) * ("Sub" in tag) + _part("sup", sup) * ("Sup" in tag)
            return f"<m:{tag}>{_part('e', base)}{scripts}</m:{tag}>"
        case Accent(t.BAR, body):
            return f'<m:bar><m:barPr><m:pos m:val="top"/></m:barPr>{_part("e", body)}</m:bar>'
        case Accent(mark, body):
            return f'<m:acc><m:accPr><m:chr m:val="{mark}"/></m:accPr>{_part("e", body)}</m:acc>'
        case Brackets(opening, body, closing):
            ends = f'<m:begChr m:val="{opening}"/><m:endChr m:val="{closing}"/>'
            return f"<m:d><m:dPr>{ends}</m:dPr>{_part('e', body)}</m:d>"
