"""Outliers, high leverage and influential rows, told apart."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from regreport.columns import Array
from regreport.results.absent import needed
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.equation import column_name

MOST_NAMED = 3


@dataclass(frozen=True)
class RowsText:
    """Some rows, which print as 'row 3', 'rows 3 and 7', or '12 rows'."""

    text: str
    count: int
    first: str
    them: str
    all_named: bool

    def __str__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return bool(self.count)

    def verb(self, one: str = "is", many: str = "are") -> str:
        return one if self.count == 1 else many


def named(words: Wording, positions: Array) -> RowsText:
    say, count = words.say.unusual, len(positions)
    listed = sorted(positions) if count <= MOST_NAMED else []
    rows = [] if any(map(words.row_id, listed)) else words.rows.numbers[listed].tolist()
    text = say.rows(names=list(map(words.row_name, listed)), numbers=rows, count=count)
    return RowsText(text, count, words.row_name(positions[0]) if count else "", say.them(count), count <= MOST_NAMED)


def in_residual_units(words: Wording, text: str) -> str:
    return words.y.gap(text) if words.y.unit and not words.options.weights else text


def refit_facts(words: Wording) -> dict[str, Any] | None:
    """Return the facts of the fit with and without the influential rows."""
    results = words.results
    if (refit := results.refit) is None:
        return None
    both, column = (
        (results.coefficients[refit.column], refit.coefficients[refit.column]),
        results.model_columns[refit.column],
    )
    numeric = bool(column.parts) and column.parts[0][1] is None
    kind = "mean" if not column.parts else "coefficient"
    kind = "slope" if numeric and len(results.estimated) - words.formula.intercept == 1 else kind
    unnamed = refit.outcome == "lost" and not (numeric and len(column.parts) == 1)
    return {
        "outcome": refit.outcome,
        "what": words.say.unusual.coefficient(kind="some" if unnamed else kind, name=column_name(words, column)),
        "single": kind != "coefficient",
        "values": [numbers.number(estimate.value) for estimate in both],
        "p_values": [numbers.p_statement(estimate.p_value, words.options.alpha) for estimate in both],
        "sigmas": [in_residual_units(words, numbers.number(sigma)) for sigma in (results.goodness.sigma, refit.sigma)],
        "r_squared": refit.r_squared,
    }


def paragraphs(words: Wording) -> list[str]:
    say, rows, unusual = words.say.unusual, words.rows, needed(words.results.unusual)
    verdict, cooks, cutoff = words.results.diagnosis.checks["influence"], rows.cooks_distance, unusual.cooks_cutoff
    if verdict.status == "not_checked" and not len(unusual.influential):
        return [say.unchecked(verdict.reason)]
    outliers, levers, influential = (
        named(words, some) for some in (unusual.outliers, unusual.high_leverage, unusual.influential)
    )
    worst = np.nanargmax(np.abs(rows.standardized))
    extreme = {"studentized": rows.studentized[worst], "above": rows.standardized[worst] > 0}
    kinds = [say.outliers(rows=outliers, cutoff=unusual.outlier_cutoff, **extreme)]
    if words.formula.variables:
        groups = all(words.results.value(node).is_factor for node in words.formula.variables)
        kinds.append(
            say.leverage(rows=levers, cutoff=unusual.leverage_cutoff, largest=rows.leverage.max(), groups=groups)
        )
    if pinned := named(words, unusual.high_leverage[rows.leverage[unusual.high_leverage] == 1]):
        kinds.append(say.pinned(pinned))
    if not influential:
        return [" ".join([*kinds, say.no_influence(largest=np.nanmax(cooks), cutoff=cutoff, pinned=bool(pinned))])]
    largest = np.nan_to_num(cooks[unusual.influential]).max()
    below = named(words, unusual.influential[cooks[unusual.influential] < cutoff])
    sentences = [say.influence(rows=influential, why=unusual.why, largest=largest, cutoff=cutoff, below=below)]
    if change := refit_facts(words):
        sentences.append(say.refit(rows=influential, c=change))
    return [" ".join(kinds), " ".join([*sentences, say.keep(from_a_curve=verdict.follows == "linearity")])]
