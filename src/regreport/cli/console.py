"""Printing that is safe on any console, and the line that shows progress."""

import codecs
import re
import sys
import threading
import unicodedata
from typing import TextIO

_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")  # In a user's data, these could steer the terminal.
_SPELT_OUT = {"−": "-", "≠": "!=", "√": "sqrt ", "\u0302": "-hat", "σ": "sigma", "α": "alpha", "β": "beta", "⁻": "^-"}
_SPELT_OUT |= {"×": "x", "–": "-", "—": "-", "“": '"', "”": '"', "’": "'"}


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end]
    near = (_SPELT_OUT.get(c) or unicodedata.normalize("NFKD", c).encode("ascii", "ignore").decode() for c in lacking)
    return "".join(text or "?" for text in near), error.end


codecs.register_error("regreport", _spell_out)


def show(text: str, stream: TextIO | None, end: str = "\n") -> None:
    """Print the text, spelling out any character that the stream's encoding lacks."""
    if stream is not None:
        encoding = stream.encoding or "utf-8"
        printable = _CONTROL.sub(" ", text).encode(encoding, "regreport").decode(encoding)
        try:
            print(printable, end=end, file=stream, flush=True)
        except OSError as error:
            # A reader such as `head` may stop early, and a closed terminal can be told nothing.
            if stream is not sys.stderr and not isinstance(error, BrokenPipeError):
                show(f"Warning: the text could not be printed: {error.strerror}.", sys.stderr)


class StatusLine:
    """This line tells a terminal what a run is doing, once it has taken more than a second."""

    def __init__(self, wanted: bool) -> None:
        self._text, self._done = "", threading.Event()
        self._thread = threading.Thread(target=self._keep_showing, daemon=True)
        if wanted and sys.stderr is not None and sys.stderr.isatty():
            self._thread.start()

    def say(self, text: str) -> None:
        self._text = text

    def count(self, unit: str, done: int, total: int) -> None:
        self._text = f"[{'#' * (20 * done // total):-<20}] {unit} {done + 1:,} of {total:,}"

    def _keep_showing(self) -> None:
        shown = 0
        while not self._done.wait(0.2 if shown else 1):
            shown += 1
            spinner = "|/-\\"[shown % 4]
            show(f"{spinner} {self._text:<60}", sys.stderr, end="\r")
        if shown:
            show(" " * 62, sys.stderr, end="\r")

    def close(self) -> None:
        self._done.set()
        if self._thread.is_alive():
            self._thread.join()
