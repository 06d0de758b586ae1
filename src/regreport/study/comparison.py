"""Several formulas, fitted on the rows that they all can use."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from regreport.models.anova import Goodness, goodness
from regreport.models.linear import FTest, Model, fit_model
from regreport.models.sample import complete_rows
from regreport.study.inputs import Inputs


@dataclass(frozen=True, eq=False)
class Candidate:
    model: Model
    goodness: Goodness
    loo_rmse: float  # NaN if a row has leverage 1.
    # Models with the same value here explain the same variation, so their R² and AIC can be compared.
    target: tuple[object, ...]


@dataclass(frozen=True)
class NestedTest:
    smaller: int
    larger: int
    test: FTest


@dataclass(frozen=True, eq=False)
class Comparison:
    n: int
    candidates: list[Candidate]
    tests: list[NestedTest]

    @property
    def rivals(self) -> list[list[int]]:
        """The sets of two or more models that can be compared."""
        targets = dict.fromkeys(candidate.target for candidate in self.candidates)
        sets = [[i for i, c in enumerate(self.candidates) if c.target == target] for target in targets]
        return [members for members in sets if len(members) > 1]


def compare_models(inputs: Inputs) -> Comparison:
    options = inputs.options
    usable = [
        complete_rows(inputs.kept, formula, options.weights, options.cluster)[0].rows for formula in inputs.formulas
    ]
    common = inputs.kept.take(np.isin(inputs.kept.rows, reduce(np.intersect1d, usable)))
    candidates = []
    for formula in inputs.formulas:
        sample, _ = complete_rows(common, formula, options.weights, options.cluster)
        model = fit_model(formula, sample, options.se, options.level)
        fit, good = model.fit, goodness(model)
        errors = fit.weighted_residuals / np.where(fit.leverage < 1, 1 - fit.leverage, np.nan)
        candidates.append(
            Candidate(model, good, float(np.sqrt(np.mean(errors**2))), (*_explained(model), good.centred))
        )

    tests = []
    by_size = sorted(range(len(candidates)), key=lambda i: -candidates[i].model.fit.rank)
    for larger in reversed(by_size):
        for smaller in by_size:
            if test := _nested_test(candidates[smaller].model, candidates[larger].model):
                tests.append(NestedTest(smaller, larger, test))
                break
    return Comparison(len(common), candidates, tests)


def _explained(model: Model) -> tuple[str, ...]:
    return (model.formula.response.core.text, *sorted(node.text for node in model.formula.offsets))


def _nested_test(smaller: Model, larger: Model) -> FTest | None:
    """R: anova(smaller, larger), if the larger model can make every column of the smaller."""
    if smaller.fit.rank >= larger.fit.rank or _explained(smaller) != _explained(larger):
        return None
    directions, cosines, _ = np.linalg.svd(larger.fit.basis.T @ smaller.fit.basis)
    return larger.test(directions[:, smaller.fit.rank :]) if cosines.min() > 1 - 1e-12 else None
