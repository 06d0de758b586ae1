"""Parses numbers as people write them, with decimal commas, thousands separators, signs and units."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regreport.columns import Array
from regreport.reading.contents import StoredNumber

CURRENCY = (
    r"(?:US|R|C|A|NZ|HK)?\$|[€£¥₹₩₽₺₪₱₦฿¢₫₴]|kr\.?|zł|Kč"
    r"|USD|EUR|GBP|CHF|CAD|AUD|JPY|INR|CNY|NZD|HKD|SGD|SEK|NOK|DKK|PLN|CZK|HUF|MXN|BRL|ZAR|KRW"
)
# A closed list, because "5a" and "5b" are classes, and "3.2S" is a slip.
MEASURE = (
    r"[kmµμ]?g|lbs?|oz|[kcmµμn]?m[²³]?|in|inch(?:es)?|ft|mi|miles|ha|[mdµμ]?[lL]|m?s|sec|mins?|h|hrs?|hours?|days?"
    r"|weeks?|months?|yrs?|years?|°[CF]?|℃|km/h|m/s|mph|mpg|bpm|mmHg|k?cal|kWh?|k?Hz|k?Pa|ppm|[kMG]B|pts|points"
)
_MISSING = re.compile(
    r"(?i:n/?a|n\.a\.?|<na>|nan|nat|null|missing)|\.{1,3}|…|\?+|[-–—−]{1,3}|\*|\\N|#[¡¿]?[A-ZÄÖÜ][A-Z/0._]*[!?]?|Err:\d+|"
)
_NUMBER = re.compile(
    rf"(?P<outer>[-+(])? *+(?P<before>{CURRENCY})? *+(?P<inner>[-+(])? *+"
    r"(?P<number>(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)(?:[eE][-+]?\d+)?)"
    rf" *+(?P<after>%|{CURRENCY}|{MEASURE})? *+(?P<closing>[-)])?"
)
_WITH_POINT = re.compile(r"\d*\.?\d*|(?!0)(?:\d{1,3}([, '])\d{3}(?:\1\d{3})*|\d\d?(?:,\d\d)+,\d{3})(?:\.\d*)?")
_INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
_ACCOUNTING_ZERO = re.compile(rf"(?:{CURRENCY}) *-|- *(?:{CURRENCY})")

# Each of these maps one character to one, so positions in a shape are positions in the text.
_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–‐‑\xa0\u202f\u2009’", "----   '")
_TO_SHAPE = str.maketrans("23456789", "1" * 8)
_SWAP_MARKS = str.maketrans(".,", ",.")
_TO_FLOAT = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


class Spelling(NamedTuple):
    """Describes how a number is written. Texts that differ only in their non-zero digits share one."""

    decimals: str  # The decimal marks under which it is well formed: ".", "," or both.
    digits: str
    span: slice | None  # None for an accountant's dash, which is zero.
    sign: int = 1
    unit: str = ""
    bracketed: bool = False

    def has_thousands(self, decimal: str) -> bool:
        return any(mark in self.digits for mark in ".,' " if mark != decimal)


def is_missing_mark(text: str) -> bool:
    return _MISSING.fullmatch(text) is not None


def spelling_of(text: str) -> Spelling | None:
    """Return how `text` writes a number, or None if it is not one."""
    if len(text) > 400:
        return None
    spelling = _parse_shape((text if text.isascii() else text.translate(_TO_ASCII)).translate(_TO_SHAPE))
    if spelling and isinstance(text, StoredNumber):
        return spelling._replace(decimals=".,", digits="")
    return spelling


@lru_cache(maxsize=4096)
def _parse_shape(shape: str) -> Spelling | None:
    if _INFINITY.fullmatch(shape):
        return Spelling(".,", "", slice(None))
    if _ACCOUNTING_ZERO.fullmatch(shape):
        return Spelling(".,", "", None, unit=shape.strip("- "))
    match = _NUMBER.fullmatch(shape)
    if not match or (match["before"] and match["after"]):
        return None
    digits = match["digits"]
    signs = "".join(match[part] or "" for part in ("outer", "inner", "closing"))
    if signs not in ("", "+", "-", "()") or (match["closing"] == "-" and digits.isdecimal()):  # "2-" is a grade.
        return None
    decimals = "." * bool(_WITH_POINT.fullmatch(digits))
    decimals += "," * bool(_WITH_POINT.fullmatch(digits.translate(_SWAP_MARKS)))
    if not decimals:
        return None
    sign, unit = -1 if signs in ("-", "()") else 1, match["before"] or match["after"] or ""
    return Spelling(decimals, digits, slice(*match.span("number")), sign, unit, signs == "()")


def are_codes(texts: Iterable[str]) -> bool:
    """Return whether the texts are digits that a number would spoil, such as 02134 or a 20-digit identifier."""
    filled = [text for text in texts if not is_missing_mark(text)]
    return all(map(str.isdecimal, filled)) and any(len(text) > 15 or (text[0] == "0" and text[1:]) for text in filled)


def evident_decimal(texts: Iterable[str]) -> str | None:
    """Return the decimal mark of those texts that allow only one, if they agree."""
    marks = {spelling.decimals for text in texts if (spelling := spelling_of(text))} - {".,"}
    return marks.pop() if len(marks) == 1 else None


def number_values(texts: Sequence[str], spellings: Sequence[Spelling | None], decimal: str) -> Array:
    """Return the value of each text, or NaN where it is not a number with this decimal mark."""
    pairs = zip(texts, spellings, strict=True)
    return np.array([_value(text, how, decimal) if how and decimal in how.decimals else np.nan for text, how in pairs])


def _value(text: str, spelling: Spelling, decimal: str) -> float:
    if spelling.span is None:
        return 0.0
    number = text[spelling.span]
    if not number.isascii():
        number = number.translate(_TO_ASCII).replace("∞", "inf")
    if spelling.digits and (decimal == "," or not spelling.digits.replace(".", "").isdecimal()):
        number = number.translate(_TO_FLOAT[decimal])
    return spelling.sign * float(number)
