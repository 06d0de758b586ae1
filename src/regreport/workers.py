"""Has slow work done, here or in a second process. Both ways run the same function and give the same bytes.

Run as a module, this file is that process: it answers pickled requests on its standard input until that closes.
"""

import gc
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from regreport.short_run import run_tuned


def _call(function: str, arguments: tuple[Any, ...]) -> Any:
    module, _, name = function.rpartition(".")
    return getattr(import_module(module), name)(*arguments)


class Worker:
    def request(self, function: str, *arguments: Any) -> Callable[[], Any]:
        """Return what waits for the result. The function goes by its dotted name, so that only its process loads it."""
        return lambda: _call(function, arguments)

    def close(self) -> None:
        pass


class BackgroundWorker(Worker):
    def __init__(self, preload: str) -> None:
        """The process starts at once, and imports that module while this one does other things."""
        command = [sys.executable, "-P", "-m", __name__, preload]  # -P keeps the user's folder off the import path.
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        from concurrent.futures import ThreadPoolExecutor

        self._courier = ThreadPoolExecutor(1)

    def request(self, function: str, *arguments: Any) -> Callable[[], Any]:
        answer = self._courier.submit(self._exchange, pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL))
        return lambda: answer.result() or _call(function, arguments)

    def _exchange(self, request: bytes) -> Any:
        """None if the process has gone, in which case doing the work here shows why."""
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


def _serve() -> None:
    requests, answers, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    import_module(sys.argv[1])
    gc.freeze()
    gc.enable()
    while requests.peek(1):  # type: ignore[union-attr]
        pickle.dump(_call(*pickle.load(requests)), answers)
        answers.flush()


if __name__ == "__main__":
    run_tuned(_serve)
