"""Fit a linear regression and get a write-up in correct, plain sentences."""

from typing import TYPE_CHECKING, Any

from regreport.errors import RegreportError
from regreport.version import __version__

if TYPE_CHECKING:
    from regreport.analysis import Analysis, analyze

__all__ = ["Analysis", "RegreportError", "__version__", "analyze"]


def __getattr__(name: str) -> Any:
    """NumPy and the rest load on first use, so that the command's help is instant."""
    if name in ("Analysis", "analyze"):
        from regreport import analysis

        return getattr(analysis, name)
    raise AttributeError(f"module 'regreport' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
