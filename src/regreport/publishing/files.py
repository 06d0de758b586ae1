"""Writing a set of files all together or not at all, and never over an input or the user's own work."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from regreport.errors import RegreportError, listing
from regreport.publishing.record import RECORD_NAME, Entry, Record, VersionData, checksum


def _full_name(path: Path) -> str:
    return os.path.realpath(path).casefold()  # Windows and macOS ignore letter case.


def _identity(file: Path | int) -> object:
    """Return a value that is equal for all the names and links of one existing file, or else None."""
    try:
        status = os.stat(file)  # noqa: PTH116  It may be a descriptor.
    except (OSError, ValueError):
        return None
    if status.st_ino:  # Some network and cloud drives give 0 for every file.
        return status.st_dev, status.st_ino
    return _full_name(file) if isinstance(file, Path) else None


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Turn a failure to write `path` into a refusal."""
    try:
        yield
    except (OSError, ValueError) as error:
        hint = " If it is open in another program, close it." if isinstance(error, PermissionError) else ""
        raise RegreportError(f"cannot write '{path}': {getattr(error, 'strerror', None) or error}.{hint}") from None


def name_clash(path: Path) -> RegreportError:
    return RegreportError(f"two different outputs would both be written to '{path}'. Rename one.")


class _StagedFile(NamedTuple):
    path: Path
    place: Path  # With links followed.
    temporary: Path
    entry: Entry


class Batch:
    """Each file is written beside its place under a temporary name, and moved there if the `with` block ends well.

    The `typed` paths are those that the user named. Any other file is replaced only if regreport wrote it.
    """

    def __init__(self, inputs: Iterable[Path | int], typed: Iterable[Path] = (), *, recorded: bool = True) -> None:
        self._recorded = recorded
        self._inputs = set(map(_identity, inputs)) - {None}
        self._typed: set[str] = set()
        self._staged: dict[str, _StagedFile] = {}
        self._new_folders: list[Path] = []
        self._record = cache(Record)
        for path in typed:
            self._check(path)
            self._typed.add(_full_name(path))

    @property
    def paths(self) -> list[Path]:
        return [file.path for file in self._staged.values()]

    def _check(self, path: Path) -> None:
        with _writing(path):
            if _identity(path) in self._inputs:
                raise RegreportError(f"'{path}' is one of the input files, and would be overwritten. Use another name.")
            if not path.parent.is_dir():
                raise RegreportError(f"cannot write '{path}': there is no folder '{path.parent}'. Create it first.")
            if path.exists() and not path.is_file():
                raise RegreportError(f"cannot write '{path}': it is a folder or a device, not a file.")
            if path.exists():
                path.open("r+b").close()  # Windows locks a file that Word or Acrobat has open.

    def add(self, path: Path, content: bytes, sample: VersionData | None = None) -> None:
        """Stage a file, making its folder if need be."""
        with _writing(path.parent):
            self._new_folders += [folder for folder in reversed(path.parents) if not folder.exists()]
            path.parent.mkdir(parents=True, exist_ok=True)
        self._check(path)
        with _writing(path):
            place = path.resolve()
            temporary = place.with_name(f".regreport-{os.urandom(6).hex()}.tmp")
            file = _StagedFile(path, place, temporary, Entry(place.name, checksum(content), sample))
            first = self._staged.setdefault(_full_name(path), file)
            if first.entry.checksum != file.entry.checksum:
                raise name_clash(path)
            if first is file:
                with temporary.open("xb") as stream:
                    with suppress(OSError):
                        shutil.copymode(place, temporary)  # A private file stays private.
                    stream.write(content)

    def warnings(self) -> list[str]:
        """Point out the files of this class set that an earlier run made from samples that this run does not have."""
        versions = [file for file in self._staged.values() if file.entry.sample]
        samples = {file.entry.sample for file in versions}
        sets = {sample.class_set for sample in samples if sample}
        left = [
            path
            for folder in dict.fromkeys(file.path.parent for file in versions)
            for name, _, sample in self._record(folder.resolve()).latest.values()
            if sample and sample.class_set in sets and sample not in samples
            if _full_name(path := folder / name) not in self._staged and path.exists()
        ]
        message = f"versions from an earlier run are still there, and are not in the new answers: {listing(left, 6)}."
        return [message] if left else []

    def _is_users_work(self, file: _StagedFile) -> bool:
        with _writing(file.path):
            if not file.place.exists() or checksum(file.place.read_bytes()) == file.entry.checksum:
                return False
            return not self._record(file.place.parent).wrote(file.place)

    def _commit(self) -> None:
        untyped = [file for name, file in self._staged.items() if name not in self._typed]
        if kept := [f"'{file.path}'" for file in untyped if self._is_users_work(file)]:
            them = "it" if len(kept) == 1 else "them"
            raise RegreportError(
                f"{listing(kept, 4)} would be replaced, and may hold your own work: regreport has no record of "
                f"writing {them}, or you have edited {them} since.\nMove or delete {them}, or choose another name."
            )
        # A run that writes only what was typed starts no record.
        recorded = {file.place.parent for file in untyped if self._recorded}
        entries: dict[Path, list[Entry]] = {}
        for file in self._staged.values():
            entries.setdefault(file.place.parent, []).append(file.entry)
        for folder in entries:
            with _writing(folder / RECORD_NAME):
                if folder in recorded or self._record(folder).latest:
                    self._record(folder).add(entries[folder])
        for file in self._staged.values():
            with _writing(file.path):
                file.temporary.replace(file.place)

    def __enter__(self) -> "Batch":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if not failure:
                self._commit()
        finally:
            for file in self._staged.values():
                with suppress(OSError, ValueError):
                    file.temporary.unlink()
            for folder in reversed(self._new_folders):
                with suppress(OSError):
                    folder.rmdir()  # Only if nothing was put in it.
