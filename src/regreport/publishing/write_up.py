"""A study with its wording. The API and the rest of this package reach the layers below only through this class."""

import os
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from regreport.document.outline import Composer
from regreport.document.text import DocumentText
from regreport.figures.gallery import Gallery
from regreport.options import PATH_OPTIONS, Options, user_path
from regreport.reading import read_table
from regreport.render import results, rows, terminal
from regreport.render.documents import DocumentSet
from regreport.study.inputs import wanted_names
from regreport.study.new_cases import predict_cases
from regreport.study.results import Study
from regreport.study.versions import Student, draw_versions
from regreport.wording.context import Wording

if TYPE_CHECKING:
    import pandas as pd


class WriteUp:
    def __init__(self, study: Study, options: Options | None = None) -> None:
        self._study, self._words = study, Wording(study, options)
        self._text = DocumentText(self._words)
        self.options, self.template_folders = self._words.options, self._words.folders
        self.formula, self.n, self.columns = study.model.formula.source, study.model.fit.n, study.table.names

    @classmethod
    def of(cls, data: Any, options: Options) -> "WriteUp":
        """Read the data and fit the model."""
        return cls(Study(read_table(data, options, wanted_names(options)), options))

    def with_options(self, options: Options) -> "WriteUp":
        """Return the same fit for another document. Only options that leave the fit alone may differ."""
        return WriteUp(self._study, options)

    def input_files(self) -> list[Path]:
        named = (self._study.table.source.path, *(getattr(self.options, name) for name in PATH_OPTIONS))
        return [user_path(given) for given in named if isinstance(given, str | os.PathLike)]

    def results(self) -> dict[str, Any]:
        return results.record(self._text)

    def coefficients(self) -> dict[str, Any]:
        return results.coefficient_columns(self._study)

    def fit(self) -> dict[str, Any]:
        return results.fit_record(self._study)

    def augmented(self) -> "pd.DataFrame":
        return rows.augmented(self._words.source, self._words.rows)

    def predictions(self, new: Any) -> dict[str, Any]:
        return results.prediction_columns(predict_cases(self._study.model, self._study.table, self.options, (), new))

    def summary(self, width: int, data_name: str | None) -> str:
        return terminal.summary(self._text, width, data_name)

    def answers(self) -> dict[str, float]:
        """Return the numeric answers to the worksheet's questions, by name."""
        asked = self._text.questions(self.options.questions)
        return {number.name: number.value for question in asked for number in question.numbers}

    def versions(
        self, students: list[Student], file_name: Callable[[str], str]
    ) -> Iterator[tuple[Student, bytes, "WriteUp"]]:
        """Yield each student with their CSV and its write-up."""
        for student, csv, study in draw_versions(self._study, self.options, students, file_name):
            yield student, csv, WriteUp(study)

    def documents(
        self, executor: Executor | None = None, image_kinds: Collection[str] = (), student: Student | None = None
    ) -> DocumentSet:
        """Return what the formats render. The executor starts on each figure as soon as a document asks for it."""
        name = (student.name or self._words.say.labels.version(student.tag)) if student else ""
        gallery, found = Gallery(executor, image_kinds), cache(self.results)
        composer = Composer(self._words, self._text, found, gallery.start)
        compose = cache(lambda template: composer.compose(template, name))
        template, folders = self.options.template, self.template_folders
        return DocumentSet(compose, found, template, folders, self._text.title, name, gallery, executor)
