"""Has plots drawn, here or in a second process. Both ways run the same code and give the same bytes.

The command starts the second process first, so that matplotlib loads while the data is read and fitted.
"""

import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regreport.figures.plot import Plot

Drawn = tuple[list[bytes], set[str]]  # The images, and the characters in them that no installed font has.


class Painter:
    def request(self, plots: "list[Plot]", kind: str) -> Callable[[], Drawn]:
        """Ask for "svg", "print" or "png" images, and return the function that waits for them."""
        return lambda: self._draw_here(plots, kind)

    @staticmethod
    def _draw_here(plots: "list[Plot]", kind: str) -> Drawn:
        from regreport.figures.drawing import draw_all

        return draw_all(plots, kind)

    def close(self) -> None:
        pass


class BackgroundPainter(Painter):
    def __init__(self) -> None:
        # -P keeps the user's folder off the import path.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "regreport.figures.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self._courier = ThreadPoolExecutor(1)

    def request(self, plots: "list[Plot]", kind: str) -> Callable[[], Drawn]:
        answer = self._courier.submit(self._exchange, pickle.dumps((plots, kind), pickle.HIGHEST_PROTOCOL))
        return lambda: answer.result() or self._draw_here(plots, kind)

    def _exchange(self, request: bytes) -> Drawn | None:
        """None if the process has gone, in which case drawing here shows why."""
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(request)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return None

    def close(self) -> None:
        self._process.kill()
        self._courier.shutdown(cancel_futures=True)
        with suppress(OSError, ValueError):
            self._process.communicate()
