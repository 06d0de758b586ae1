"""The process around the command. This module imports next to nothing, so that Ctrl-C is answered from the start."""

import gc
import os
import signal
import sys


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
    signals: list[int] = []

    def stop(number: int, _frame: object) -> None:
        if not signals:  # A second Ctrl-C must not interrupt the tidying up after the first.
            signals.append(number)
            raise KeyboardInterrupt

    # Python cannot raise from a destructor or a callback. A Ctrl-C that lands in one is dropped, so allow another.
    sys.unraisablehook = lambda lost: signals.clear() if signals else sys.__unraisablehook__(lost)
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.pop("MPLBACKEND", None)  # A notebook names a backend that matplotlib refuses where it is not installed.
    try:
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):  # Closing the terminal tidies up too, except under nohup.
            if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, stop)
        status = main()
        signals.append(0)
    except BaseException:
        if not signals:
            raise
        status = _say_stopped()  # Libraries turn an interrupted import into an ImportError or a RuntimeError.
    os._exit(status)  # All output has been flushed, and Python's own tidying up would take a tenth of a run.
