"""Fit a linear regression and get a write-up in correct, plain sentences."""

from regreport.errors import RegreportError
from regreport.version import __version__

__all__ = ["RegreportError", "__version__"]
