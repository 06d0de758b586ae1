"""Stopping on Ctrl-C, or when the terminal closes, even where a library catches the exception."""

import signal
import sys

received: list[int] = []


def install_handlers() -> None:
    """Make each signal to stop raise KeyboardInterrupt, unless it is ignored, as under nohup."""
    # Python prints, and then drops, an exception that is raised in a destructor or a callback.
    sys.unraisablehook = lambda dropped: None if received else sys.__unraisablehook__(dropped)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)


def _stop(number: int, _frame: object) -> None:
    is_tidying_up = bool(received) and sys.exception() is not None
    received.append(number)
    if not is_tidying_up:
        raise KeyboardInterrupt


def raise_if_received() -> None:
    """Raise a KeyboardInterrupt that was lost. WeasyPrint catches one and leaves out the figure that it was drawing."""
    if received:
        raise KeyboardInterrupt
