"""Lets a subclass work out a declared fact when it is first asked for."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar, cast

Fact = TypeVar("Fact")


def on_first_use(find: Callable[[Any], Fact]) -> Fact:
    """Make a cached property that the type checker accepts in place of a plain attribute."""
    return cast(Fact, cached_property(find))
