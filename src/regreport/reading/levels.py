"""Decides which spellings are the same level, and which words mean true and false."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping

_TRUE = ("true", "t", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")
_FALSE = ("false", "f", "falsch", "faux", "falso", "onwaar")
TRUTH = dict.fromkeys(_TRUE, 1.0) | dict.fromkeys(_FALSE, 0.0)
_SHORT_WORDS = ("no", "ja", "si", "sí", "ok", "up", "on")
_WORD = re.compile(r"[^\W\d_]+")
_LETTER_PAIR = re.compile(r"[^\W\d_]{2}")
_DOUBLED_LETTERS = re.compile(r"(?:(.)\1++)++")  # Genotypes and credit ratings: AABB, Aaa.
_NUMBERED = re.compile(r"([^\W\d_]+)\d")
# A number after one of these makes no code, as it does in the gene URA3 and its mutant ura3.
_NUMBERED_WORDS = re.compile(
    r"(?i)batch|block|class|day|diet|dose|drug|farm|field|grade|group|level|method|month|period|phase|plot|round"
    r"|sample|school|section|session|site|stage|subject|team|test|time|treatment|trial|type|visit|wave|week|year|zone"
)
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\u2060\ufeff"))


def tidy(text: str) -> str:
    """Return `text` without outer spaces or zero-width marks, and with each accent joined to its letter."""
    if text.isascii():
        return text.strip(" \t\r\n\0\x1a")
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def level_key(text: str) -> str:
    """Return a key that all spellings of one level share. It ignores a word's letter case, but keeps a code's."""
    spaced = " ".join(text.split())
    if not _LETTER_PAIR.search(spaced):  # Spares a million identifiers the closer look.
        return spaced
    if not all(map(_NUMBERED_WORDS.fullmatch, _NUMBERED.findall(spaced))):
        return spaced
    words = _WORD.findall(spaced)
    is_word = any(
        word.lower() in _SHORT_WORDS or (len(word) > 2 and not _DOUBLED_LETTERS.fullmatch(word.lower()))
        for word in words
    )
    if is_word and all(word.islower() or word.isupper() or word.istitle() for word in words):
        return unicodedata.normalize("NFKC", spaced).casefold().replace("’", "'").removesuffix(".")
    return spaced


def merged_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Return each spelling that is a variant of another, with the commonest spelling of its level."""
    groups = defaultdict(list)
    for text in counts:
        groups[level_key(text)].append(text)
    mixed_case = {key.casefold() for key in groups if key != key.casefold()}
    merged: dict[str, str] = {}
    for key, spellings in groups.items():
        if len(spellings) == 1:
            continue
        # Where "AbC" is a level too, letter case tells "ABC" from "abc".
        if key in mixed_case and len({" ".join(text.split()) for text in spellings}) > 1:
            continue
        usual = max(spellings, key=counts.__getitem__)
        merged |= {text: usual for text in spellings if text != usual}
    return merged
