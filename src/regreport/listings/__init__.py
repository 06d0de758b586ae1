"""The appendix's code: R and Python that refit the model on the same rows, with the same options."""

from regreport.listings.python import python_code
from regreport.listings.r import r_code

__all__ = ["python_code", "r_code"]
