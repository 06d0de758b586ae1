"""Marks that we add to a CSV when writing and honour when reading.

An apostrophe keeps a cell as text in a spreadsheet. An empty last line says that every row is a case.
"""

import codecs
import re

# What a spreadsheet would run as a formula, and the one level that a reader would take for a missing value.
_NEEDS_GUARD = re.compile(r"'*(?:\s*[=+\-@]|[\t\r]|NA\Z)")


def with_guard(text: str) -> str:
    return "'" + text if _NEEDS_GUARD.match(text) else text


def without_guard(text: str) -> str:
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text) else text


def all_guarded(texts: list[str]) -> bool:
    """Return whether every cell opens with an apostrophe that is not one of a pair of quotes."""
    return all(text[0] == "'" and text[1:] for text in texts) and not all(text[-1] == "'" for text in texts)


def marked_as_all_data(csv: bytes) -> bytes:
    """Add an empty line that ends unlike the others. Other programs skip it, and saving the file again removes it."""
    return csv + b"\r\n"


def is_marked_as_all_data(csv: bytes) -> bool:
    return csv.startswith(codecs.BOM_UTF8) and csv.endswith(b"\n\r\n") and not csv.endswith(b"\r\n\r\n")
