"""Writes a set of files all together or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from regreport.errors import RegreportError


def identity(file: Path | int) -> tuple[int, int] | None:
    """What a file is, under whatever name or link."""
    try:
        status = os.stat(file)  # noqa: PTH116  It may be a descriptor.
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        hint = " If it is open in another program, close it." if isinstance(error, PermissionError) else ""
        raise RegreportError(f"cannot write '{path}': {getattr(error, 'strerror', None) or error}.{hint}") from None


class Batch:
    """Each file is written beside its place under a temporary name, and moved there when the block ends well."""

    def __init__(self, inputs: Iterable[Path | int]) -> None:
        self._inputs = set(map(identity, inputs)) - {None}
        self._staged: dict[str, tuple[Path, Path, Path]] = {}  # The name as given, the real place, the temporary file.
        self._new_folders: list[Path] = []

    @property
    def paths(self) -> list[Path]:
        return [given for given, _, _ in self._staged.values()]

    def check(self, path: Path) -> None:
        """Refuse now what would fail after the work is done."""
        with _blaming(path):
            if identity(path) in self._inputs:
                raise RegreportError(f"'{path}' is one of the input files, and would be overwritten. Use another name.")
            if not path.parent.is_dir():
                raise RegreportError(f"cannot write '{path}': there is no folder '{path.parent}'. Create it first.")
            if path.exists() and not path.is_file():
                raise RegreportError(f"cannot write '{path}': it is a folder or a device, not a file.")
            if path.exists():
                path.open("r+b").close()  # Windows locks a file that Word or Acrobat has open.

    def make_folder(self, folder: Path) -> None:
        with _blaming(folder):
            self._new_folders += [place for place in (*reversed(folder.parents), folder) if not place.exists()]
            folder.mkdir(parents=True, exist_ok=True)

    def add(self, path: Path, content: bytes) -> None:
        self.check(path)
        with _blaming(path):
            place = path.resolve()
            key = str(place).casefold()  # Windows and macOS ignore letter case.
            if key in self._staged:
                if self._staged[key][2].read_bytes() != content:
                    raise RegreportError(f"two different outputs would both be written to '{path}'. Rename one.")
                return
            temporary = place.with_name(f".regreport-{os.urandom(6).hex()}.tmp")
            self._staged[key] = (path, place, temporary)
            with temporary.open("xb") as stream:
                if place.exists():
                    with suppress(OSError):
                        shutil.copymode(place, temporary)  # A private file stays private.
                stream.write(content)

    def __enter__(self) -> "Batch":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            for given, place, temporary in () if failure else self._staged.values():
                with _blaming(given):
                    temporary.replace(place)
        finally:
            for _given, _place, temporary in self._staged.values():
                with suppress(OSError, ValueError):
                    temporary.unlink()
            for folder in reversed(self._new_folders):
                with suppress(OSError):
                    folder.rmdir()  # Only if nothing was put in it.
