"""The plots' typeface, and installed fonts for the scripts that it lacks."""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font, LoadFlags

from regreport.resources import FONT_FAMILY, FONTS

_REGULAR = FONTS / "RegreportSans-Regular.ttf"
_SHIPPED = Path(mpl.get_data_path()) / "fonts" / "ttf"


@cache
def _house_font() -> FT2Font:
    font_manager.fontManager.addfont(_REGULAR)
    return FT2Font(str(_REGULAR))


@cache
def _installed() -> list[str]:
    """Return the paths of the installed fonts, with plain sans-serif faces first."""

    def preference(path: str) -> tuple[object, ...]:
        name = Path(path).stem.lower()
        return any(style in name for style in ("bold", "italic", "oblique", "light", "mono")), "sans" not in name, path

    return [str(_SHIPPED / "DejaVuSans.ttf"), *sorted(font_manager.findSystemFonts(), key=preference)]


_fallback_fonts: dict[str, FT2Font] = {}


@lru_cache(maxsize=4096)
def _family_for(character: str) -> str | None:
    code = ord(character)
    if _house_font().get_char_index(code) or unicodedata.category(character) in ("Cf", "Cc", "Zs"):
        return FONT_FAMILY
    for family, font in _fallback_fonts.items():
        if font.get_char_index(code):
            return family
    for path in _installed():
        try:
            font = FT2Font(path)
            if font.get_char_index(code) and font.scalable and "last" not in font.family_name.lower():
                font_manager.fontManager.addfont(path)
                _fallback_fonts[font.family_name] = font
                return font.family_name
        except (OSError, RuntimeError):
            continue
    return None


def missing_characters(text: str) -> set[str]:
    """Return the characters that no installed font has."""
    return {character for character in text if _family_for(character) is None}


def is_simple(text: str) -> bool:
    """Return whether the typeface has every letter, and each can be set without regard to its neighbours."""
    return all(_family_for(c) == FONT_FAMILY and not unicodedata.combining(c) for c in text)


def font_for(text: str, size: float) -> FontProperties:
    families = dict.fromkeys([FONT_FAMILY, *filter(None, map(_family_for, text))])
    return FontProperties(
        family=list(families), style="normal", variant="normal", weight="normal", stretch="normal", size=size
    )


@lru_cache(maxsize=4096)
def _advance(character: str) -> float:
    font = _house_font()
    if not font.get_char_index(ord(character)):
        return 1.0 if unicodedata.east_asian_width(character) in "WF" else 0.6
    return font.load_char(ord(character), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM


def width(text: str, size: float) -> float:
    """Return the text's width in points, without kerning, which is close enough to lay out margins."""
    return size * sum(map(_advance, text))


def fitted(text: str, size: float, room: float) -> str:
    """Return the text on one line, cut short with an ellipsis if it is wider than `room`."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text[:300]).split())
    if width(text, size) <= room:
        return text
    while text and width(text + "…", size) > room:
        text = text[:-1]
    return text + "…"
