"""Settings for the command's two processes, which spend most of their short lives on imports."""

import gc
import os
from collections.abc import Callable
from typing import TypeVar

Result = TypeVar("Result")


def run_tuned(main: Callable[[], Result]) -> Result:
    """Run `main` with garbage collection off, one BLAS thread, and room on the interpreter's stack."""
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    def call() -> Result:
        return main()

    # CPython maps and unmaps memory on every call that crosses the end of a 16 kB piece of its stack, which can add a
    # third to deeply nested imports. One large frame makes it take a piece that holds the whole run.
    call.__code__ = call.__code__.replace(co_stacksize=1 << 16)
    return call()
