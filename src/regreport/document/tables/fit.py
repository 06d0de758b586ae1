"""Tables of how well a model fits."""

from collections.abc import Mapping

import numpy as np

from regreport.document.blocks import Table
from regreport.models.descriptives import five_numbers
from regreport.models.linear import FTest
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.fit import sums_decimals


def fit_statistics(words: Wording) -> Table:
    say, good = words.say.tables, words.study.goodness
    row = [numbers.number(good.sigma), numbers.count(words.model.fit.df_residual)]
    row += [numbers.below_one(share) for share in (good.r_squared, good.adj_r_squared)]
    row += [numbers.at_least(value, 1) for value in (good.log_lik, good.aic, good.bic)]
    return Table(say.fit(), say.fit_header, [row], ())


def residual_summary(words: Wording) -> Table | None:
    say, fit = words.say.tables, words.model.fit
    if fit.exact:
        return None
    row = numbers.alike(five_numbers(np.sort(fit.weighted_residuals)))
    return Table(say.residuals(bool(words.options.weights)), say.residuals_header, [row], ())


def _anova(words: Wording, caption: str, tests: Mapping[int, FTest], *, total: bool) -> Table | None:
    model, say, good = words.model, words.say.tables, words.study.goodness
    if not tests:
        return None
    decimals = sums_decimals(good)

    def cells(sum_sq: float, df: float) -> list[str]:
        mean_square = sum_sq / df if df else np.nan
        places = max(decimals, numbers.decimals_for(mean_square))
        return [numbers.count(df), numbers.at_least(sum_sq, decimals), numbers.fixed(mean_square, places)]

    rows = []
    for position, test in tests.items():
        name = words.vocabulary.term(model.formula.terms[position])
        p_value = numbers.p_value(test.p_value, words.options.alpha)
        rows.append([name, *cells(test.sum_sq, test.df), numbers.at_least(test.f, 2), p_value])
    rows.append([say.residual_source(), *cells(good.sse, model.fit.df_residual), "", ""])
    if total:
        rows.append([say.total_source(), *cells(good.sst, good.test.df + model.fit.df_residual)[:2], "", "", ""])
    return Table(caption, say.anova_header, rows, note="" if model.classical else say.wald_note())


def sequential(words: Wording) -> Table | None:
    tests = words.study.sequential
    return _anova(words, words.say.tables.anova(len(tests) > 1), tests, total=True)


def type_two(words: Wording) -> Table | None:
    study = words.study
    tests, in_order = study.type_two, study.sequential
    same = tests.keys() == in_order.keys() and all(
        np.isclose(tests[i].sum_sq, in_order[i].sum_sq, atol=0) for i in tests
    )
    return None if same else _anova(words, words.say.tables.anova_type2(), tests, total=False)


def comparison(words: Wording) -> Table | None:
    say, found = words.say.tables, words.study.comparison
    if found is None:
        return None
    matched = {i for members in found.rivals for i in members}
    rows = []
    for i, candidate in enumerate(found.candidates):
        good = candidate.goodness
        shared = [numbers.below_one(good.r_squared), numbers.below_one(good.adj_r_squared), numbers.fixed(good.aic, 1)]
        shared = shared if i in matched else [numbers.UNDEFINED] * 3
        errors = [numbers.number(value, 4) for value in (good.sigma, candidate.loo_rmse)]
        rows.append([say.model(i + 1, candidate.model.formula.source), str(candidate.model.fit.rank), *shared, *errors])
    return Table(say.comparison(found.n), say.comparison_header, rows)
