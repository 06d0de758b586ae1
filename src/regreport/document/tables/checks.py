"""Tables behind the checks."""

import numpy as np

from regreport.document.blocks import Table
from regreport.document.tables.estimates import term_name
from regreport.figures.unusual import most_moved, notable_rows
from regreport.wording import numbers
from regreport.wording.context import Wording

MOST_ROWS = 6
MOST_TERMS = 6
MOST_FACTORS = 15


def residual_tests(words: Wording) -> Table | None:
    say, diagnosis, rows = words.say.tables, words.study.diagnosis, []
    for name in ("durbin_watson", "breusch_pagan", "shapiro_wilk"):
        if test := getattr(diagnosis, name):
            p_value = numbers.p_value(test.p_value) if name != "durbin_watson" else ""
            rows.append([*say.tests_of[name], numbers.below_one(test.statistic), p_value])
    return Table(say.tests(), say.tests_header, rows, (0, 1)) if rows else None


def inflation(words: Wording) -> Table | None:
    say, model, factors = words.say.tables, words.model, words.study.diagnosis.vif
    if len(factors) < 2 or len(words.study.predictors.live) < 2:
        return None
    rows = []
    for term, columns in zip(model.formula.terms, model.term_columns, strict=True):
        if term.label in factors:
            name = words.vocabulary.term(term)
            df = int(np.isfinite(model.fit.coefficients[columns]).sum())
            rows.append((factors[term.label] ** (1 / (2 * df)), factors[term.label], name, df))
    shown = rows if len(rows) <= MOST_FACTORS else sorted(rows, reverse=True)[:MOST_FACTORS]
    cells = [[name, numbers.fixed(gvif, 2), str(df), numbers.fixed(root, 2)] for root, gvif, name, df in shown]
    note = say.largest_only(len(shown), len(rows)) if len(shown) < len(rows) else ""
    return Table(say.vif(any(len(p.terms) > 1 for p in words.study.predictors.live)), say.vif_header, cells, note=note)


def unusual_rows(words: Wording) -> Table | None:
    say, diagnosis = words.say.tables, words.study.diagnosis
    unusual, measures = diagnosis.unusual, diagnosis.measures
    kinds = (unusual.outliers, unusual.high_leverage, unusual.influential)
    shown = notable_rows(words, MOST_ROWS)
    if not len(shown):
        return None
    residuals = np.where(abs(measures.standardized[shown]) > 1e-9, words.model.fit.residuals[shown], 0)
    columns = [
        [say.row(words.row_number(i), words.row_id(i)) for i in shown],
        [numbers.at_least(value, words.decimals) for value in residuals],
        [numbers.at_least(value, 2) for value in measures.standardized[shown]],
        [numbers.at_least(value, 2) for value in measures.studentized[shown]],
        [numbers.below_one(value, 2) for value in measures.leverage[shown]],
        [numbers.number(value, 2) for value in measures.cooks_distance[shown]],
        [say.row_kinds(*(bool((rows == i).any()) for rows in kinds)) for i in shown],
    ]
    total = len(np.unique(np.concatenate(kinds)))
    note = say.more_rows(len(shown), total) if total > len(shown) else ""
    return Table(say.unusual(), say.unusual_header, list(zip(*columns, strict=True)), (0, 6), note)


def refit(words: Wording) -> Table | None:
    say, model, unusual = words.say.tables, words.model, words.study.diagnosis.unusual
    if unusual.refit is None:
        return None
    both = (model.coefficients, unusual.refit.coefficients)
    kept, shown = model.fit.kept, np.sort(most_moved(model, unusual.refit)[:MOST_TERMS])
    rows = []
    for j in shown:
        row = [term_name(words, j)]
        for b in (estimates[j] for estimates in both):
            value, low, high = numbers.with_interval(b.value, b.low, b.high)
            row += [value, say.between(low, high)]
        rows.append(row)
    sigmas = numbers.alike([model.fit.sigma, unusual.refit.fit.sigma])
    rows.append([words.say.symbols.sigma, sigmas[0], "", sigmas[1], ""])
    note = say.most_moved(len(shown), len(kept)) if len(shown) < len(kept) else ""
    return Table(say.refit(len(unusual.influential)), say.refit_header, rows, (0, 2, 4), note)
