"""Looks up sentences by topic and name: `say.fit.sigma(...)` is the macro `sigma` in sentences/fit.j2."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.runtime import Macro

from regreport.wording.templating import environment

_LOOSE_SPACE = re.compile(r" (?=[,.;:)](?: |$)|\)[,.;:])")
_ENDS_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff][^A-Za-z\u200e\u0590-\u08ff]*$")
_KEPT_SPACE = "\ufdd0"


def _shielded(value: object) -> str:
    """A label such as 'Prix : euros' keeps its spaces when the sentence around it is tidied."""
    text = str(value)
    if not text.isascii() and _ENDS_RIGHT_TO_LEFT.search(text):
        text += "\u200e"  # Or the numbers that follow an Arabic or Hebrew label would be shown in reverse order.
    return text if "\n" in text else _LOOSE_SPACE.sub(_KEPT_SPACE, text)


@lru_cache(maxsize=8)
def _environment(folders: tuple[Path, ...]) -> jinja2.Environment:
    return environment("sentences", list(folders), trim_blocks=False, finalize=_shielded)


class Phrasebook:
    """`shared` is what every sentence may use. A user's file need hold only the macros that it replaces."""

    def __init__(self, folders: list[Path], **shared: Any) -> None:
        self._environment = _environment(tuple(folders))
        self._folders = folders
        self._shared = {**shared, "say": self}

    def __getattr__(self, topic: str) -> "Topic":
        if topic.startswith("_"):
            raise AttributeError(topic)
        path = f"sentences/{topic}.j2"
        names = [path] if any((folder / path).is_file() for folder in self._folders) else []
        with_built_in = [*names, f"builtin/{path}"]
        modules = [self._environment.get_template(name).make_module(self._shared) for name in with_built_in]
        setattr(self, topic, found := Topic(modules))
        return found


class Topic:
    def __init__(self, modules: list[Any]) -> None:
        self._modules = modules

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        entry = getattr(next((m for m in self._modules if hasattr(m, name)), self._modules[-1]), name)
        if isinstance(entry, Macro):
            return lambda *args, **facts: _tidied(entry(*args, **facts))
        return entry


def _tidied(text: str) -> str:
    """One space for any run of them, and none before closing punctuation, so that a macro may be laid out freely."""
    return _LOOSE_SPACE.sub("", re.sub(r"[ \t\r\n]+", " ", text).strip()).replace(_KEPT_SPACE, " ")
