"""What every part of the write-up shares: the results, the user's words, and the phrasebook."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from regreport.findings.evidence import conclusion
from regreport.models.linear import FTest
from regreport.models.predictors import Predictor
from regreport.study.results import Study
from regreport.wording import numbers
from regreport.wording.phrasebook import Phrasebook
from regreport.wording.templating import override_folders
from regreport.wording.vocabulary import Variable, Vocabulary


@dataclass(frozen=True)
class Setting:
    """A predictor at one value."""

    x: Variable
    value: str


@dataclass(frozen=True)
class TestWords:
    statistic: str  # "F = 93.3 on 1 and 102 df"
    p: str  # "p < 0.001"
    strength: str
    rejects: bool


class Wording:
    def __init__(self, study: Study) -> None:
        self.study = study
        self.model = study.model
        self.options = study.options
        self.vocabulary = Vocabulary({**study.inputs.columns, **study.model.sample.columns}, study.options.cases)
        self.y = self.vocabulary.variable(study.model.formula.response)
        # What differences are stated in: for log(price), price.
        self.outcome = self.vocabulary.variable(study.scale.subject)
        self.original = self.vocabulary.column(study.scale.column) if study.scale.column else self.y
        self._names: dict[Predictor, Variable] = {}
        self.folders = override_folders(study.options.template_dir)
        # What every sentence and outline may use.
        self.shared = {
            "cases": self.vocabulary.cases,
            "case": self.vocabulary.case,
            "y": self.y,
            "outcome": self.outcome,
            "logged": bool(study.scale.base),
            "bent": study.scale.bent and study.scale.undo is not None,
            "n": study.model.fit.n,
            "level": numbers.exact(100 * study.options.level) + "%",
            "alpha": study.options.alpha,
        }
        self.say = Phrasebook(self.folders, **self.shared)

    @cached_property
    def decimals(self) -> int:
        """Of a prediction: three digits of the response, and two of its spread about the predictions."""
        fit, y = self.model.fit, self.model.design.response
        usual = numbers.decimals_for(float(np.mean(np.abs(y))))
        return max(usual, min(numbers.decimals_for(float(np.std(y if fit.exact else fit.residuals)), 2), usual + 9))

    @cached_property
    def x(self) -> Variable:
        """The first variable on the right side, transform and all."""
        return self.vocabulary.variable(self.model.formula.variables[0])

    def name(self, predictor: Predictor) -> Variable:
        if predictor not in self._names:
            switch = predictor.column.kind != "text" and len(predictor.distinct) == 2
            self._names[predictor] = replace(
                self.vocabulary.variable(predictor.subject, predictor.column), is_switch=switch
            )
        return self._names[predictor]

    def setting(self, predictor: Predictor, value: float) -> Setting:
        x = self.name(predictor)
        return Setting(x, x.value(value))

    def is_randomized(self, predictor: Predictor) -> bool:
        return set(predictor.node.columns) <= set(self.options.randomized)

    def row_number(self, position: int) -> int:
        return int(self.model.sample.rows[position]) + 1

    def row_id(self, position: int) -> str:
        column = self.model.sample.columns[self.options.id] if self.options.id else None
        return column.text(column.values[position]) if column else ""

    def row_name(self, position: int) -> str:
        return self.say.phrases.row(self.row_number(position), self.row_id(position))

    def f_words(self, test: FTest | None) -> TestWords | None:
        return self._words(self.say.phrases.f_statistic(test), test.p_value) if test else None

    def t_words(self, t: float, p_value: float) -> TestWords | None:
        return self._words(self.say.phrases.t_statistic(t, self.model.covariance.df), p_value)

    def _words(self, statistic: str, p_value: float) -> TestWords | None:
        if (found := conclusion(p_value, self.options.alpha)) is None:
            return None
        return TestWords(statistic, numbers.p_statement(p_value, self.options.alpha), found.strength, found.rejects)
