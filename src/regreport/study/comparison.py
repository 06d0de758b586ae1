"""Several formulas, fitted on the rows that they all can use."""

import math
from collections.abc import Mapping
from functools import reduce

import numpy as np

from regreport.models.anova import goodness
from regreport.models.linear import LinearModel, fit_model
from regreport.models.sample import complete_rows
from regreport.results.estimates import FTest
from regreport.results.models import CLOSE_SCORES, ComparedModel, Comparison, NestedTest, Ranking
from regreport.study.inputs import Inputs


def compare_models(inputs: Inputs) -> Comparison:
    options = inputs.options
    usable = [
        complete_rows(inputs.kept, formula, options.weights, options.cluster)[0].rows for formula in inputs.formulas
    ]
    common = inputs.kept.take(np.isin(inputs.kept.rows, reduce(np.intersect1d, usable)))
    samples = (complete_rows(common, formula, options.weights, options.cluster)[0] for formula in inputs.formulas)
    models = [fit_model(*pair, options.se, options.level) for pair in zip(inputs.formulas, samples, strict=True)]
    targets = [(*_explained(model), model.fit.constant is None) for model in models]
    compared = [_compared(model, targets.count(target) > 1) for model, target in zip(models, targets, strict=True)]
    known = {i: model for i, model in enumerate(compared, 1) if not math.isnan(model.goodness.r_squared)}
    rivals = [{i: known[i] for i in known if targets[i - 1] == target} for target in dict.fromkeys(targets)]
    tests = []
    by_size = sorted(range(len(models)), key=lambda i: -models[i].fit.rank)
    for larger in reversed(by_size):
        for smaller in by_size:
            if test := _nested_test(models[smaller], models[larger]):
                total = compared[larger].goodness.sst if targets[smaller] == targets[larger] else math.nan
                tests.append(NestedTest(smaller + 1, larger + 1, test, test.sum_sq / total))
                break
    return Comparison(len(common), compared, [_rank(some) for some in rivals if len(some) > 1], tests, len(rivals) == 1)


def _compared(model: LinearModel, has_rival: bool) -> ComparedModel:
    good = goodness(model)
    loo_rmse = math.sqrt(good.press / model.fit.n)
    return ComparedModel(model.design.layout, model.estimated, model.coefficients, good, loo_rmse, has_rival)


def _rank(models: Mapping[int, ComparedModel]) -> Ranking:
    good = {number: model.goodness for number, model in models.items()}
    order = sorted(models, key=lambda i: -good[i].r_squared)
    tie = math.isclose(good[order[0]].r_squared, good[order[1]].r_squared, rel_tol=1e-10, abs_tol=1e-14)
    sizes = {model.coefficients for model in models.values()}
    if len(sizes) < 2 or not all(math.isfinite(good[i].aic) for i in models):
        return Ranking(order, tie, None, ())
    by_aic = sorted(models, key=lambda i: good[i].aic)
    best = max(models, key=lambda i: good[i].adj_r_squared), by_aic[0], min(models, key=lambda i: models[i].loo_rmse)
    close = [i for i in models if good[i].aic - good[by_aic[0]].aic < CLOSE_SCORES]
    return Ranking(order, tie, best if all(math.isfinite(m.loo_rmse) for m in models.values()) else None, close, by_aic)


def _explained(model: LinearModel) -> tuple[str, ...]:
    return (model.formula.response.core.text, *sorted(node.text for node in model.formula.offsets))


def _nested_test(smaller: LinearModel, larger: LinearModel) -> FTest | None:
    """Test the extra terms, if the larger model can make every column of the smaller. R: anova(smaller, larger)."""
    if smaller.fit.rank >= larger.fit.rank or _explained(smaller) != _explained(larger):
        return None
    directions, cosines, _ = np.linalg.svd(larger.fit.basis.T @ smaller.fit.basis)
    return larger.test(directions[:, smaller.fit.rank :]) if cosines.min() > 1 - 1e-12 else None
