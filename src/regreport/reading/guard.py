"""The apostrophe that keeps a CSV cell as text in a spreadsheet: put on when we write, taken off when we read."""

import re

# What a spreadsheet would run as a formula, and the one level that a reader would take for a missing value.
_NEEDS_GUARD = re.compile(r"'*(?:\s*[=+\-@]|[\t\r]|NA\Z)")


def with_guard(text: str) -> str:
    return "'" + text if _NEEDS_GUARD.match(text) else text


def without_guard(text: str) -> str:
    return text[1:] if text.startswith("'") and _NEEDS_GUARD.match(text) else text


def all_guarded(texts: list[str]) -> bool:
    """Whether every cell opens with an apostrophe that is not one of a pair of quotes."""
    return all(text[0] == "'" and text[1:] for text in texts) and not all(text[-1] == "'" for text in texts)
