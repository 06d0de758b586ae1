"""Makes and writes everything that was asked for."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from regreport.document.text import DocumentText
from regreport.errors import RegreportError, listing
from regreport.options import PATH_OPTIONS, user_path
from regreport.publishing.edition import Edition
from regreport.publishing.files import Batch
from regreport.publishing.record import Sample, checksum
from regreport.publishing.targets import Targets, tagged
from regreport.reading import csv_bytes
from regreport.render.rows import augmented
from regreport.study.results import Study
from regreport.wording.context import Wording
from regreport.workers import Worker

if TYPE_CHECKING:
    from regreport.render.moodle import Quiz

Progress = Callable[[int, int], None]  # The versions done, and all of them.


@dataclass(frozen=True)
class Published:
    paths: list[Path]
    warning: str


def publish(
    voice: Wording, text: DocumentText, targets: Targets, worker: Worker, progress: Progress = lambda done, total: None
) -> Published:
    study = voice.study
    typed = [*(targets.outputs if targets.outputs_typed else ()), *filter(None, [targets.augment])]
    with Batch([*targets.also_read, *_inputs(study)], typed) as batch:
        writer = _Writer(batch, targets, voice.folders)
        if study.options.versions is not None or study.options.roster:
            _write_versions(study, writer, worker, progress)
        else:
            writer.write(Edition(voice, text, worker, targets.image_kinds))
        for path, quiz in writer.quizzes.items():
            batch.add(path, quiz.to_bytes())
        if targets.augment:
            batch.add(targets.augment, csv_bytes(augmented(study)))
    return Published(
        batch.paths,
        "\n".join(filter(None, [_font_warning(writer.lacking), _leftover_warning(batch.leftover_versions())])),
    )


def _inputs(study: Study) -> Iterator[Path]:
    for given in (study.table.source.path, *(getattr(study.options, name) for name in PATH_OPTIONS)):
        if isinstance(given, str | os.PathLike):
            yield user_path(given)


class _Writer:
    def __init__(self, batch: Batch, targets: Targets, folders: list[Path]) -> None:
        self.batch, self.targets = batch, targets
        self.lacking: set[str] = set()
        self.quizzes: dict[Path, Quiz] = {}  # One file holds every version.
        for path in (path for path in targets.outputs if path.suffix.lower() == ".xml"):
            from regreport.render import moodle

            self.quizzes[path] = moodle.Quiz(folders)

    def write(self, edition: Edition, tag: str = "", student: str = "", sample: Sample | None = None) -> None:
        files = [edition.files(tagged(path, tag)) for path in self.targets.outputs if path not in self.quizzes]
        if self.targets.figures:
            files.append(edition.figure_files(self.targets.figures / tag))
        for path, content in (file for some in files for file in some):
            self.batch.add(path, content, sample)
        for quiz in self.quizzes.values():
            quiz.add(edition.quiz_key(), edition.gallery, [edition.text.title, *filter(None, [student])])
        self.lacking |= edition.gallery.lacking


def _write_versions(study: Study, writer: _Writer, worker: Worker, progress: Progress) -> None:
    import pandas as pd

    from regreport.study.versions import draw_versions, students_of

    if not writer.targets.outputs:
        raise RegreportError("versions need an output file to take their names from.")
    base, students, answers = writer.targets.outputs[0], students_of(study.options), []
    waiting: list[tuple[Edition, str, str, Sample]] = []
    for done, version in enumerate(draw_versions(study, students, lambda tag: tagged(base, tag, suffix=".csv").name)):
        progress(done, len(students))
        voice, student = Wording(version.study), version.student
        name = student.name or voice.say.labels.version(student.tag)
        edition = Edition(voice, DocumentText(voice), worker, writer.targets.image_kinds, name)
        edition.documents()  # The worker draws these figures while the version before is written.
        for ready in waiting:
            writer.write(*ready)
        sample = Sample(base.stem, checksum(version.csv))
        waiting = [(edition, student.tag, name, sample)]
        data = tagged(base, student.tag, suffix=".csv")
        writer.batch.add(data, version.csv, sample)
        asked = edition.text.questions(study.options.questions)
        found = {number.name: number.value for question in asked for number in question.numbers}
        who = {"student": student.name} if student.name else {"version": int(student.tag)}
        answers.append({**who, "data": data.name, "rows": version.study.model.fit.n, **found})
    writer.write(*waiting[0])
    writer.batch.add(tagged(base, "answers", suffix=".csv"), csv_bytes(pd.DataFrame(answers)))


def _font_warning(lacking: set[str]) -> str:
    if not lacking:
        return ""
    return (
        f"no installed font has the characters {listing(sorted(lacking), 5)}, so they show as boxes.\n"
        "Install the Noto Sans font for that script (on Debian or Ubuntu, fonts-noto-cjk or fonts-noto-core)."
    )


def _leftover_warning(paths: list[Path]) -> str:
    if not paths:
        return ""
    return f"versions from an earlier run are still there, and are not in the new answers: {listing(paths, 6)}."
