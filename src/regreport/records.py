"""The decorator for the project's plain, read-only classes of named fields."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, dataclass_transform

Class = TypeVar("Class", bound=type)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def read_only(*, eq: bool = True, kw_only: bool = False) -> Callable[[Class], Class]:
    """Make a hashable dataclass whose fields the type checker keeps from being changed.

    With `dataclass(frozen=True)`, compiling the methods of some 170 classes took 0.13 s of a 0.8 s run.
    """

    def decorate(cls: Any) -> Any:
        cls.__doc__ = cls.__doc__ or cls.__name__  # Or else dataclass works out a signature to put there.
        cls.__repr__ = _described
        return dataclass(cls, repr=False, eq=eq, unsafe_hash=eq, kw_only=kw_only)

    return decorate


def _described(self: Any) -> str:
    shown = (f"{part.name}={getattr(self, part.name)!r}" for part in fields(self) if part.repr)
    return f"{type(self).__name__}({', '.join(shown)})"
