"""Everything found about one model. What can be refused is done at once; the rest when it is first asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from regreport.errors import RegreportError
from regreport.findings.checks import Diagnosis, diagnose
from regreport.findings.intercept import InterceptMeaning, explain_intercept
from regreport.findings.response import ResponseScale, response_scale
from regreport.findings.terms import TermMeaning, explain_terms
from regreport.models import anova
from regreport.models.descriptives import Bivariate, bivariate
from regreport.models.groups import Groups, compare_groups
from regreport.models.linear import FTest, Model, fit_model
from regreport.models.prediction import Predictions
from regreport.models.predictors import Predictors
from regreport.models.sample import Dropped, complete_rows
from regreport.numerics.distributions import t_p_value
from regreport.options import Options
from regreport.reading import Note, Table
from regreport.study.comparison import Comparison, compare_models
from regreport.study.examples import Examples, choose_examples
from regreport.study.inputs import Inputs, gather_inputs
from regreport.study.new_cases import predict_cases
from regreport.study.remedies import Remedy, find_remedy


@dataclass(frozen=True)
class SingleTest:
    """The t test of a model's one slope, or of the mean alone, against the user's alternative."""

    column: int
    alternative: str
    p_value: float


@dataclass(frozen=True, eq=False)
class Study:
    table: Table
    inputs: Inputs
    model: Model
    dropped: Dropped
    explained: list[int]  # Positions in the sample of the rows to explain.
    predictions: Predictions | None
    comparison: Comparison | None

    @property
    def options(self) -> Options:
        return self.inputs.options

    @cached_property
    def kind(self) -> Literal["mean", "simple", "groups", "general"]:
        """Simple is one numeric predictor in one column, after any transform; groups is one factor."""
        model, formula = self.model, self.model.formula
        if formula.offsets or len(formula.terms) > 1 or len(formula.variables) > 1:
            return "general"
        if not model.live_terms:
            return "mean"
        value = model.design.value(formula.variables[0])
        if value.is_factor:
            return "groups"
        return "simple" if value.values.ndim == 1 and np.ptp(value.values) > 0 else "general"

    @cached_property
    def notes(self) -> list[Note]:
        return self.table.notes(self.inputs.columns.values())

    @cached_property
    def predictors(self) -> Predictors:
        return Predictors(self.model)

    @cached_property
    def scale(self) -> ResponseScale:
        return response_scale(self.model)

    @cached_property
    def goodness(self) -> anova.Goodness:
        return anova.goodness(self.model)

    @cached_property
    def sequential(self) -> dict[int, FTest]:
        return anova.sequential(self.model)

    @cached_property
    def type_two(self) -> dict[int, FTest]:
        return anova.type_two(self.model)

    @cached_property
    def simple(self) -> Bivariate | None:
        if self.kind != "simple":
            return None
        design = self.model.design
        return bivariate(design.value(design.formula.variables[0]).values, design.response, design.sample.weights)

    @cached_property
    def groups(self) -> Groups | None:
        return compare_groups(self.predictors) if self.kind == "groups" else None

    @cached_property
    def single_test(self) -> SingleTest | None:
        model, alternative = self.model, self.options.alternative
        two_groups = self.kind == "groups" and model.formula.intercept and model.fit.rank == 2
        if self.kind not in ("simple", "mean") and not two_groups:
            return None
        column = int(model.fit.kept[-1])
        p_value = t_p_value(model.coefficients.statistic[column], model.covariance.df, alternative)
        return SingleTest(column, alternative, float(p_value))

    @cached_property
    def intercept(self) -> InterceptMeaning | None:
        return explain_intercept(self.predictors)

    @cached_property
    def meanings(self) -> list[TermMeaning]:
        return explain_terms(self.predictors, self.type_two)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.model)

    @cached_property
    def examples(self) -> Examples:
        focus = self.single_test.column if self.single_test else None
        row = self.explained[0] if self.explained else None
        return choose_examples(self.predictors, focus, row, self.predictions, self.options.seed)

    def with_options(self, options: Options) -> "Study":
        """The same results for another document. Only options that leave the fit alone may differ."""
        changed = replace(self, inputs=replace(self.inputs, options=options))
        found = {name: value for name, value in vars(self).copy().items() if name != "examples"}
        vars(changed).update(found | vars(changed))
        return changed

    @cached_property
    def remedy(self) -> Remedy | None:
        return find_remedy(self.model, self.diagnosis, self.table.names)


def run_study(table: Table, options: Options) -> Study:
    inputs = gather_inputs(table, options)
    options, formula = inputs.options, inputs.formulas[0]
    sample, dropped = complete_rows(inputs.kept, formula, options.weights, options.cluster)
    model = fit_model(formula, sample, options.se, options.level)
    explained = np.searchsorted(sample.rows, np.array(options.explain_rows) - 1).tolist()
    for row, position in zip(options.explain_rows, explained, strict=True):
        if position == len(sample) or sample.rows[position] != row - 1:
            why = "it has a missing value" if row in dropped.incomplete else "it is left out"
            raise RegreportError(f"--explain-rows names row {row}, which is not in the fit: {why}.")
    asked = options.predict or options.predict_from is not None
    predictions = predict_cases(model, table, options, options.predict, options.predict_from) if asked else None
    comparison = compare_models(inputs) if len(inputs.formulas) > 1 else None
    study = Study(table, inputs, model, dropped, explained, predictions, comparison)
    if options.alternative != "two-sided" and study.single_test is None:
        raise RegreportError("--alternative is for a model with a single slope, and this one has more. Leave it out.")
    return study
