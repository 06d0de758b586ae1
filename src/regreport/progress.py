"""How a long computation tells its caller how far it has come."""

from collections.abc import Callable

# It gets the unit of work, such as "resample", how many are done, and their total. An exception from it stops the work.
Progress = Callable[[str, int, int], None]


def no_progress(unit: str, done: int, total: int) -> None:
    """Ignore a report of progress."""
