"""The public API."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from regreport.document.text import DocumentText
from regreport.errors import RegreportError, listing
from regreport.options import DOCUMENT_OPTIONS, HEADING_OPTIONS, Options
from regreport.publishing.edition import Edition
from regreport.publishing.publish import publish
from regreport.publishing.targets import Targets
from regreport.reading import read_table
from regreport.render import html, results, rows, terminal
from regreport.study.inputs import wanted_names
from regreport.study.new_cases import predict_cases
from regreport.study.results import Study, run_study
from regreport.wording.context import Wording
from regreport.wording.templating import blaming_templates_in
from regreport.workers import Worker

if TYPE_CHECKING:
    import pandas as pd

FilePath = str | os.PathLike[str]


def analyze(data: "pd.DataFrame | FilePath", formula: str | Sequence[str], **options: Any) -> "Analysis":
    """Fit `formula` to a DataFrame or a file. Keywords mirror the command's options: level=0.9, unit={"x": "cm"}.

    Several formulas are compared, and the first is written up. A refusal raises RegreportError.
    """
    chosen = Options().updated({"formula": formula, **options})
    return Analysis(run_study(read_table(data, chosen, wanted_names(chosen)), chosen))


def _frame(columns: Any) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(columns)


class Analysis:
    """A fitted model with its checks and its write-up. In a notebook it shows the report."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._voice = Wording(study)
        self._text = DocumentText(self._voice)

    def tidy(self) -> "pd.DataFrame":
        """A row for each coefficient."""
        return _frame(results.coefficient_columns(self._study))

    def glance(self) -> "pd.DataFrame":
        """One row for the whole model."""
        return _frame([results.fit_record(self._study)])

    def augment(self) -> "pd.DataFrame":
        """The rows used, with their fitted values, residuals and influence."""
        return rows.augmented(self._study)

    def predict(self, new: "pd.DataFrame | dict[str, Any] | FilePath") -> "pd.DataFrame":
        """A row for each new case, on the scale of the formula's left side. A dict may hold values or lists."""
        import pandas as pd

        if isinstance(new, dict):
            new = pd.DataFrame(new if any(map(pd.api.types.is_list_like, new.values())) else [new])
        study = self._study
        found = _frame(results.prediction_columns(predict_cases(study.model, study.table, study.options, (), new)))
        return found.set_axis(new.index) if isinstance(new, pd.DataFrame) and len(new) == len(found) else found

    def to_dict(self) -> dict[str, Any]:
        """What the JSON output holds."""
        with blaming_templates_in(self._voice.folders):
            return results.results(self._study, self._text)

    def save(
        self, *paths: FilePath, figures: FilePath | None = None, augment: FilePath | None = None, **options: Any
    ) -> list[Path]:
        """Write a document in the format of each path's ending, and return all the files written.

        The keywords are the options that leave the fit alone, such as template, paper, title and versions.
        """
        allowed = (*DOCUMENT_OPTIONS, *HEADING_OPTIONS)
        chosen = self._study.options.updated(options)
        if others := [name for name in options if name not in allowed]:
            raise RegreportError(f"give {listing(others)} to analyze(). save() takes {listing(allowed, 20)}.")
        voice = Wording(self._study.with_options(chosen)) if options else self._voice
        targets = Targets.of(paths, augment, figures)
        with blaming_templates_in(voice.folders):
            done = publish(voice, DocumentText(voice) if options else self._text, targets, Worker())
        if done.warning:
            warnings.warn(done.warning, stacklevel=2)
        return done.paths

    def _repr_html_(self) -> str:
        return html.framed(Edition(self._voice, self._text, Worker(), ["svg"]).page(), self._text.title)

    def __str__(self) -> str:
        with blaming_templates_in(self._voice.folders):
            return terminal.summary(self._voice, self._text, 100)

    def __repr__(self) -> str:
        return f"<Analysis of {self._study.model.formula.source} on {self._study.model.fit.n:,} rows>"
