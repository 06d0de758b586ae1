"""Outliers, high leverage and influential rows, told apart."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from regreport.columns import Array
from regreport.findings.checks.refit import compare_refit
from regreport.models.anova import goodness
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.equation import column_name

MOST_NAMED = 3


@dataclass(frozen=True)
class Rows:
    """Prints as 'row 3', 'rows 3 and 7', or '12 rows'."""

    text: str
    count: int
    first: str

    def __str__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return bool(self.count)

    @property
    def all_named(self) -> bool:
        return self.count <= MOST_NAMED

    def verb(self, one: str = "is", many: str = "are") -> str:
        return one if self.count == 1 else many

    @property
    def them(self) -> str:
        return self.verb("it", "them")


class RowWords:
    def __init__(self, words: Wording) -> None:
        self._words, self._diagnosis, self._say = words, words.study.diagnosis, words.say.unusual

    def named(self, positions: Array) -> Rows:
        listed = sorted(map(int, positions)) if len(positions) <= MOST_NAMED else []
        names = [self._words.row_name(position) for position in listed]
        rows = [int(row) + 1 for row in self._diagnosis.model.sample.rows[listed]]
        unlabelled = names == [self._words.say.phrases.row(row, "") for row in rows]
        text = self._say.rows(names, rows if unlabelled else [], len(positions))
        return Rows(text, len(positions), self._words.row_name(int(positions[0])) if len(positions) else "")

    @cached_property
    def change(self) -> dict[str, Any] | None:
        """The fit with and without the influential rows."""
        model, refit = self._diagnosis.model, self._diagnosis.unusual.refit
        if refit is None:
            return None
        change = compare_refit(model, refit, self._words.options.alpha)
        before, after = (fitted.coefficients[change.column] for fitted in (model, refit))
        column = model.design.columns[change.column]
        simple = model.fit.rank - model.formula.intercept == 1 and column.parts and column.parts[0][1] is None
        plain = len(column.parts) == 1 and column.parts[0][1] is None
        kind = "slope" if simple else "coefficient" if column.parts else "mean"
        y = self._words.y
        sigmas = [numbers.number(fitted.fit.sigma) for fitted in (model, refit)]
        lost = change.outcome == "lost"
        return {
            "outcome": change.outcome,
            "what": self._say.coefficient("some" if lost and not plain else kind, column_name(self._words, column)),
            "single": kind != "coefficient",
            "values": [numbers.number(estimate.value) for estimate in (before, after)],
            "p_values": [
                numbers.p_statement(estimate.p_value, self._words.options.alpha) for estimate in (before, after)
            ],
            "sigmas": [y.gap(sigma) if y.unit and model.sample.weights is None else sigma for sigma in sigmas],
            "r_squared": goodness(refit).r_squared if not lost and model.live_terms else None,
        }

    def paragraphs(self) -> list[str]:
        diagnosis, say = self._diagnosis, self._say
        model, unusual, measures = diagnosis.model, diagnosis.unusual, diagnosis.measures
        verdict = diagnosis.checks["influence"]
        if verdict.status == "not_checked" and not len(unusual.influential):
            return [say.unchecked(verdict.reason)]
        outliers, levers, influential = map(self.named, (unusual.outliers, unusual.high_leverage, unusual.influential))
        worst = np.nanargmax(np.abs(measures.standardized))
        studentized, above = measures.studentized[worst], bool(measures.standardized[worst] > 0)
        groups = all(model.design.value(node).is_factor for node in model.formula.variables)
        pinned = self.named(unusual.high_leverage[measures.leverage[unusual.high_leverage] == 1])
        kinds = [
            say.outliers(outliers, unusual.outlier_cutoff, studentized, above),
            say.leverage(
                levers, unusual.leverage_cutoff, measures.leverage.max(), groups, model.sample.weights is not None
            )
            if model.formula.variables
            else "",
            say.pinned(pinned) if pinned else "",
        ]
        cooks = measures.cooks_distance
        if not influential:
            kinds.append(say.no_influence(np.nanmax(cooks), unusual.cooks_cutoff, bool(pinned)))
            return [" ".join(filter(None, kinds))]
        largest = np.nan_to_num(cooks[unusual.influential]).max()
        why = verdict.reason if verdict.reason in ("lone", "clump") else "cooks"
        why = "sigma" if why == "cooks" and largest < unusual.cooks_cutoff else why
        below = self.named(unusual.influential[cooks[unusual.influential] < unusual.cooks_cutoff])
        sentences = [
            say.influence(influential, why, largest, unusual.cooks_cutoff, below),
            say.refit(influential, self.change) if self.change else "",
            say.keep(verdict.follows == "linearity"),
        ]
        return [" ".join(filter(None, part)) for part in (kinds, sentences)]
