"""The process around the command. This module imports next to nothing, so that Ctrl-C is answered from the start."""

import gc
import os
import sys

from regreport.cli import interrupts


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    try:
        from regreport.cli.command import run_command

        return run_command(arguments)
    except KeyboardInterrupt:
        return _say_stopped()


def _say_stopped() -> int:
    from regreport.cli.console import show

    show("Stopped. No file was written.", sys.stderr)
    return 130


def run() -> None:
    """Run the command in a process that is set up for a short life, most of it spent on imports."""
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("MPLBACKEND", None)  # A notebook names a backend that matplotlib refuses where it is not installed.
    try:
        interrupts.install_handlers()
        os._exit(main())  # All output has been flushed, and Python's own tidying up would take a tenth of a run.
    except BaseException:
        if not interrupts.received:
            raise
        os._exit(_say_stopped())  # Libraries turn an interrupted import into an ImportError or a RuntimeError.
