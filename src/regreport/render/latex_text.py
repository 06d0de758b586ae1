"""Any text, in a form that pdflatex sets with the T1 encoding and Latin Modern."""

import re
import unicodedata

from regreport.document.blocks import printable
from regreport.mathematics import tree

_WRITTEN = {character: rf"\ensuremath{{\{name}}}" for name, character in tree.CHARACTERS.items()}
_WRITTEN |= {sign: f"\\{sign}" for sign in "#$%&_{}"}
_WRITTEN |= {sign: f"{{{sign}}}" for sign in "[]*"}  # After some commands, these would start an argument.
_WRITTEN |= dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))
_WRITTEN |= {
    sign: rf"\text{name}{{}}"
    for sign, name in zip(
        "\\^~<>\"`'",
        ("backslash", "asciicircum", "asciitilde", "less", "greater", "quotedbl", "asciigrave", "quotesingle"),
        strict=True,
    )
}
_WRITTEN |= {"−": r"\ensuremath{-}", "√": r"\ensuremath{\surd}", "′": r"\ensuremath{'}", "ς": r"\ensuremath{\varsigma}"}
_WRITTEN |= {"✓": r"\ensuremath{\surd}", "₹": "Rs", "\u00a0": "~", "\u2009": r"\,", "\u202f": r"\,", "…": r"\dots{}"}
_WRITTEN |= {"Ĳ": "IJ", "ĳ": "ij", "™": r"\textsuperscript{TM}"}  # The typewriter face lacks these.
_WRITTEN |= dict.fromkeys("\u00ad\u200b\u200e\u200f\ufeff", "") | dict.fromkeys("\t\n\r\u2003", " ")
_SET_AS_THEY_ARE = re.compile("(?![ĦħĸĿŀŉŦŧſ])[ -~¡-žȘ-ț–—‘’‚“”„†‡•‰‹›€]")
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0323", "`'^~=u.\"rvd", strict=True))
_MATH_ACCENTS = {tree.HAT: "hat", tree.BAR: "bar", tree.TILDE: "tilde", "\u0301": "acute"}
_PIECES = re.compile(r"(?s)(?P<super>[⁰¹²³⁴-⁹⁻]+)|(?P<sub>[₀-₉]+)|.[\u0300-\u036f]*")


def escaped(text: str, beyond: set[str]) -> str:
    """Escape the text. A character that cannot be set becomes its Unicode number, and is added to `beyond`."""

    def character(letter: str, marks: str = "") -> str:
        if len(marks) == 1 and marks in _MATH_ACCENTS and letter in tree.GREEK.values():
            return rf"\ensuremath{{\{_MATH_ACCENTS[marks]}{{{_WRITTEN[letter]}}}}}"
        if len(marks) == 1 and marks in _ACCENTS and letter.isalpha() and _SET_AS_THEY_ARE.match(letter):
            return f"\\{_ACCENTS[marks]}{{{letter}}}"
        if marks:
            return "".join(map(character, letter + marks))
        if letter in _WRITTEN or _SET_AS_THEY_ARE.match(letter):
            return _WRITTEN.get(letter, letter)
        parts = unicodedata.decomposition(letter).split()
        if len(parts) == 2 and parts[0][0] != "<" and (mark := chr(int(parts[1], 16))) in _ACCENTS:
            base = chr(int(parts[0], 16))
            if _SET_AS_THEY_ARE.match(base) or base in tree.GREEK.values():
                return character(base, mark)
        beyond.add(letter)
        return rf"{{\footnotesize[U+{ord(letter):04X}]}}\allowbreak{{}}"

    def piece(found: re.Match[str]) -> str:
        if found.lastgroup:
            return rf"\text{found.lastgroup}script{{{escaped(unicodedata.normalize('NFKC', found[0]), beyond)}}}"
        return character(found[0][0], found[0][1:])

    latex = _PIECES.sub(piece, unicodedata.normalize("NFC", printable(text)))
    return re.sub(r"([-,])(?=\1)", r"\1{}", latex)  # Or two hyphens would be set as a dash.
