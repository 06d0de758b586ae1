"""The one exception, and the pieces that its messages share."""

from collections.abc import Iterable, Sequence


class RegreportError(Exception):
    """A refusal. The message says what is wrong, where, and what to try."""


def listing(items: Sequence[object], most: int = 8) -> str:
    """Join items as 'a, b and c', cut short after `most` of them."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def rows_named(numbers: Sequence[object]) -> str:
    """Name rows for a message, as in 'row 3' or 'rows 3 and 17'."""
    return f"{'row' if len(numbers) == 1 else 'rows'} {listing(numbers)}"


def closest(typed: str, choices: Iterable[str]) -> str | None:
    """Return the choice that `typed` is most likely a misspelling of."""
    import difflib

    by_folded = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(typed.casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None
