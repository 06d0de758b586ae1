"""The files that the user asks for."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from regreport.errors import RegreportError, listing
from regreport.options import user_path

# The kind of image that each format holds.
FORMATS = {".html": "svg", ".pdf": "print", ".docx": "png", ".md": "png", ".json": None, ".xml": "png"}


@dataclass(frozen=True)
class Targets:
    outputs: tuple[Path, ...] = ()
    augment: Path | None = None
    figures: Path | None = None
    also_read: tuple[Path | int, ...] = ()  # Inputs that the study knows nothing of, such as a config file.
    outputs_typed: bool = True  # False where the command chose the name.

    @classmethod
    def of(cls, outputs: Iterable[Any], augment: Any = None, figures: Any = None, *also_read: Path | int) -> "Targets":
        """From paths as users give them."""
        return cls(tuple(map(_path, outputs)), augment and _path(augment), figures and _path(figures), also_read)

    def __post_init__(self) -> None:
        for path in self.outputs:
            if path.suffix.lower() not in FORMATS:
                hint = " For each row's results, use --augment." if path.suffix.lower() == ".csv" else ""
                raise RegreportError(
                    f"cannot tell the format of '{path}'. The endings are {listing(list(FORMATS))}.{hint}"
                )
        if self.augment and self.augment.suffix.lower() != ".csv":
            raise RegreportError(
                f"--augment writes a CSV file, so its name must end in .csv; '{self.augment}' does not."
            )

    @property
    def image_kinds(self) -> list[str]:
        kinds = [FORMATS[path.suffix.lower()] for path in self.outputs] + ["png"] * bool(self.figures)
        return [kind for kind in dict.fromkeys(kinds) if kind]


def _path(given: Any) -> Path:
    if not isinstance(given, str | os.PathLike):
        raise RegreportError(f"an output needs a file's name, not {given!r}.")
    return user_path(given)


def tagged(path: Path, *tags: str, suffix: str | None = None) -> Path:
    """ws.pdf with the tags 1 and key is ws-1-key.pdf."""
    return path.with_name("-".join([path.stem, *filter(None, tags)]) + (path.suffix if suffix is None else suffix))
