"""Making the bytes of every file that was asked for, without writing any."""

import os
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Executor, Future
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from regreport.document.outline import Composer
from regreport.document.text import DocumentText
from regreport.errors import RegreportError, listing
from regreport.figures.gallery import Gallery
from regreport.publishing.record import VersionData, checksum
from regreport.publishing.targets import Targets
from regreport.reading import csv_bytes
from regreport.render.documents import DocumentSet, File, figures_in
from regreport.render.formats import tagged
from regreport.render.results import record
from regreport.render.rows import augmented
from regreport.study.results import Study
from regreport.study.sources import versions_of
from regreport.study.versions import students_of
from regreport.wording.context import Wording

if TYPE_CHECKING:
    from regreport.study.stated.results import StatedResults

Item = TypeVar("Item")
Progress = Callable[[int, int], None]  # It gets the versions done and their total, and (1, 1) when all is made.


class Output(NamedTuple):
    path: Path
    content: bytes
    sample: VersionData | None = None


def document_set(
    text: DocumentText, executor: Executor | None = None, image_kinds: Collection[str] = (), student: str = ""
) -> DocumentSet:
    """Return what the formats render. The executor starts on each figure as soon as a document asks for it."""
    words, gallery, results = text.words, Gallery(executor, image_kinds), cache(lambda: record(text))
    composer = Composer(words, text, results, gallery.start)
    compose = cache(lambda template: composer.compose(template, student))
    return DocumentSet(compose, results, words.options.template, words.folders, text.title, student, gallery, executor)


class Outputs:
    """Iterating over this makes the files one by one, so that a large class set need not fit in memory."""

    def __init__(
        self,
        study: "Study | StatedResults",
        text: DocumentText,
        targets: Targets,
        executor: Executor | None,
        progress: Progress | None,
    ):
        self._study = study  # Only a class set needs it, to draw each student's rows.
        self._text, self._options, self._targets, self._executor = text, text.words.options, targets, executor
        self._progress = progress or (lambda *_: None)
        self._missing_characters: set[str] = set()
        self._beyond_latex: set[str] = set()

    def __iter__(self) -> Iterator[Output]:
        if self._options.has_versions:
            yield from self._class_set()
        else:
            documents = document_set(self._text, self._executor, self._targets.image_kinds)
            yield from (Output(path, _finished(content)) for path, content in self._files(documents))
        if self._targets.augment:
            yield Output(self._targets.augment, csv_bytes(augmented(self._study)))
        self._progress(1, 1)

    def warnings(self) -> list[str]:
        """Return what the user should know about the files made so far."""
        no_font = (
            f"no installed font has the characters {listing(sorted(self._missing_characters), 5)}, so they show as "
            "boxes.\nInstall the Noto Sans font for that script (on Debian or Ubuntu, fonts-noto-cjk or "
            "fonts-noto-core)."
        )
        no_latex = (
            f"pdflatex cannot set the characters {listing(sorted(self._beyond_latex), 5)}, so the .tex file has their "
            "Unicode numbers.\nGive those columns a --label in Latin or Greek letters, or write a .pdf or .docx."
        )
        found = [no_font] * bool(self._missing_characters) + [no_latex] * bool(self._beyond_latex)
        return found + self._questions_left_out()

    def _questions_left_out(self) -> list[str]:
        named = self._options.questions
        if not named or self._options.has_versions or not self._needs_documents():
            return []
        asked = {question.name for question in self._text.questions(named)}
        unsuited = listing([name for name in named if name not in asked])
        return [f"these questions do not suit this model, and were left out: {unsuited}."] if unsuited else []

    def _files(self, documents: DocumentSet, tag: str = "") -> Iterator[File]:
        """Yield one document set in each format. Every version's quiz comes under the same name."""
        if self._executor and self._needs_documents():
            documents.figures()  # The workers draw them while this process loads a format's library.
        for path, form in self._targets.outputs.items():
            yield from form.renderer().files(documents, path if form.is_quiz else tagged(path, tag))
        if folder := self._targets.figures:
            student_copy, _ = documents.compose(documents.template)  # A figure that only the key shows is an answer.
            for figure in dict.fromkeys(figures_in(student_copy.blocks)):
                yield from ((folder / tag / name, png) for name, png in documents.gallery.named_images(figure).items())
        self._missing_characters |= documents.gallery.missing_characters
        self._beyond_latex |= documents.beyond_latex

    def _needs_documents(self) -> bool:
        return any(form.image_kind and not form.is_quiz for form in self._targets.outputs.values())

    def _class_set(self) -> Iterator[Output]:
        import pandas as pd

        if not self._targets.outputs:
            raise RegreportError("versions need an output file to take their names from.")
        base, students = next(iter(self._targets.outputs)), students_of(self._options)
        answers: list[dict[str, Any]] = []

        def prepared() -> Iterator[tuple[str, VersionData, list[File], DocumentSet]]:
            versions = versions_of(self._study, self._options, students, lambda tag: tagged(base, tag, ".csv").name)
            for student, csv, version in versions:
                text = DocumentText(Wording(version))
                name = student.name or text.words.say.labels.version(student.tag)
                documents = document_set(text, self._executor, self._targets.image_kinds, name)
                if self._needs_documents():
                    documents.figures()
                who = {"student": student.name} if student.name else {"version": int(student.tag)}
                data: list[File] = [(tagged(base, student.tag, ".csv"), csv)] if csv else []
                source = {"data": data[0][0].name, "rows": version.n} if csv else version.options.given
                asked = text.questions(version.options.questions)
                numbers = {number.name: number.value for question in asked for number in question.numbers}
                answers.append({**who, **(source if csv else {}), **numbers})
                yield student.tag, VersionData(base.stem, checksum(csv or repr(source).encode())), data, documents

        # Drawing runs some versions ahead of laying out, and that ahead of collecting, so that no worker is idle.
        lead = (os.cpu_count() or 1) if self._executor else 0
        started = (
            (sample, [*data, *self._files(documents, tag)])
            for tag, sample, data, documents in _read_ahead(prepared(), lead)
        )
        quizzes = defaultdict(list)
        for done, (sample, files) in enumerate(_read_ahead(started, lead)):
            self._progress(done, len(students))
            for path, content in files:
                if path in self._targets.outputs and self._targets.outputs[path].is_quiz:
                    quizzes[path].append(_finished(content))
                else:
                    yield Output(path, _finished(content), sample)
        yield Output(tagged(base, "answers", ".csv"), csv_bytes(pd.DataFrame(answers)))
        for path, versions in quizzes.items():
            yield Output(path, self._targets.outputs[path].renderer().merge(versions))


def _finished(content: bytes | Future[bytes]) -> bytes:
    return content.result() if isinstance(content, Future) else content


def _read_ahead(items: Iterable[Item], count: int) -> Iterator[Item]:
    """Yield each item only once `count` more have been made."""
    waiting: deque[Item] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    yield from waiting
