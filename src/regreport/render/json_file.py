"""The results as a JSON file."""

from collections.abc import Iterator
from pathlib import Path

from regreport.render.documents import DocumentSet, File
from regreport.render.results import json_bytes


def files(documents: DocumentSet, path: Path) -> Iterator[File]:
    yield path, json_bytes(documents.results())
