"""The checks in words: the card, a paragraph for each, and what a problem does to the rest of the report."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from regreport.findings.checks import Diagnosis, Verdict, thresholds
from regreport.formula import Node
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.remedies import remedy_paragraph
from regreport.wording.unusual import RowWords
from regreport.wording.vocabulary import Variable, Vocabulary

UNDERMINED = ("slope", "sigma", "r_squared", "inference", "prediction")


@dataclass(frozen=True)
class CheckText:
    title: str
    status: str
    brief: str
    seen: str
    advice: str


@dataclass(frozen=True)
class CheckWords:
    checks: dict[str, CheckText]
    caveat: str
    undermined: dict[str, str]
    unusual: list[str]
    remedy: str
    response_note: str


def describe_checks(words: Wording) -> CheckWords:
    diagnosis, remedy, say, vocabulary = words.study.diagnosis, words.study.remedy, words.say, words.vocabulary
    rows = RowWords(words)
    facts = {name: _Facts(diagnosis, vocabulary, rows).about(name) for name in diagnosis.checks}

    def said(name: str, part: str, *args: Any) -> str:
        return getattr(getattr(say, name), part)(facts[name], *args)

    checks = {}
    for name, verdict in diagnosis.checks.items():
        symptom = say.checks.symptom(verdict.follows, facts[name]) if verdict.follows else ""
        if verdict.reason in ("exact", "too_few"):
            parts = say.checks.unchecked_brief(verdict.reason), say.checks.unchecked_seen(facts[name]), ""
        elif verdict.reason == "rows":
            parts = say.checks.rows_brief(facts[name]), say.checks.rows_seen(facts[name]), symptom
        else:
            parts = said(name, "brief"), said(name, "seen"), symptom or said(name, "advice")
        checks[name] = CheckText(say.checks.title(name, facts[name]), verdict.status, *parts)

    main, undermined = diagnosis.main_concern, {}
    for about in UNDERMINED:
        warnings = (said(name, "warning", about) for name in ([main, *diagnosis.problems] if main else []))
        if warning := next(filter(None, warnings), ""):
            undermined[about] = warning
    if diagnosis.checks["constant_variance"].reason == "clear":  # Robust errors make it a caution, but do not mend σ̂.
        undermined.setdefault("sigma", said("constant_variance", "warning", "sigma"))
    if main:
        way_out = say.remedies.pointer(remedy) if remedy and remedy.offered else ""
        if diagnosis.response_kind == "binary" and main != "normality":
            way_out = say.checks.binary_caveat(facts[main])
        caveat = f"{said(main, 'caveat')} {way_out}".strip()
    elif diagnosis.checks["normality"].reason in ("exact", "too_few"):
        caveat = say.checks.unchecked_caveat(diagnosis.checks["normality"].reason)
    else:
        cautions = [name for name, verdict in diagnosis.checks.items() if verdict.status == "caution"]
        gravest = min(cautions, key=_GRAVITY.index, default=None)
        caveat = said(gravest, "caution") if gravest else say.checks.no_caveat(facts["independence"])
    note = say.checks.response_note(diagnosis.response_kind, facts["normality"])
    return CheckWords(
        checks, caveat, undermined, rows.paragraphs(), remedy_paragraph(remedy, diagnosis, say, vocabulary), note
    )


_GRAVITY = ("independence", "linearity", "influence", "constant_variance", "collinearity", "normality")  # Of cautions.


@dataclass(frozen=True)
class _Facts:
    """What the sentences of one check may draw on. Every comparison with a threshold is settled here or earlier."""

    diagnosis: Diagnosis
    vocabulary: Vocabulary
    rows: RowWords

    def about(self, name: str) -> dict[str, Any]:
        model, verdict = self.diagnosis.model, self.diagnosis.checks[name]
        variables = [model.design.value(node) for node in model.formula.variables]
        numeric = [value for value in variables if not value.is_factor]
        common = {
            "name": name,
            "status": verdict.status,
            "reason": verdict.reason,
            "few": model.fit.df_residual < thresholds.FEW_DF,
            "df": model.fit.df_residual,
            "line": len(variables) == len(numeric) == 1 and model.fit.rank - model.formula.intercept == 1,
            "groups": bool(variables) and not numeric,
            "one_factor": len(variables) == 1 and not numeric,
            "mean": not variables,
            "pinned": bool(model.fit.leverage.max() == 1),
            "errors": model.covariance.kind,
            "weighted": model.sample.weights is not None,
            "influential": self.rows.named(self.diagnosis.unusual.influential),
            "outliers": self.rows.named(self.diagnosis.unusual.outliers),
        }
        return common | getattr(self, f"_{name}")(verdict)

    def _variable(self, node: Node | None) -> Variable | None:
        if node is None:
            return None
        value = self.diagnosis.model.design.value(node)
        return self.vocabulary.variable(node.args[0] if node.is_call("poly", "factor", "as.factor") else node, value)

    def _linearity(self, verdict: Verdict) -> dict[str, Any]:
        bend = verdict.detail
        if bend is None:
            return {}
        return {"x": self._variable(bend.along), "shape": bend.shape, "share": bend.curve.explained}

    def _independence(self, verdict: Verdict) -> dict[str, Any]:
        return {"test": verdict.detail}

    def _constant_variance(self, verdict: Verdict) -> dict[str, Any]:
        spread, model, test = verdict.detail, self.diagnosis.model, self.diagnosis.breusch_pagan
        if spread is None:
            return {}
        narrow, wide = spread.narrowest, spread.widest
        if spread.shape in ("widens", "narrows"):
            narrow, wide = (0, -1) if spread.shape == "widens" else (-1, 0)
        y = self.vocabulary.variable(model.formula.response)
        sds = numbers.alike([0.0 if sd < 1e-9 * spread.sds[wide] else sd for sd in spread.sds[[narrow, wide]]])
        levels = model.design.value(spread.along).levels if spread.shape == "groups" else None
        return {
            "x": self._variable(spread.along),
            "shape": spread.shape,
            "sds": [y.gap(sd) if y.unit and model.sample.weights is None else sd for sd in sds],
            "levels": (levels[narrow], levels[wide]) if levels else None,
            "smallest_group": thresholds.SMALLEST_GROUP if np.isnan(spread.sds).any() else None,
            "test": test,
            "test_rejects": test is not None and test.p_value < thresholds.SUGGESTIVE,
        }

    def _normality(self, verdict: Verdict) -> dict[str, Any]:
        departure, test = verdict.detail, self.diagnosis.shapiro_wilk
        if departure is None:
            return {}
        rejects = test is not None and test.p_value < thresholds.SUGGESTIVE
        return {"shape": departure.shape, "safe": departure.averaged_out, "test": test, "test_rejects": rejects}

    def _influence(self, verdict: Verdict) -> dict[str, Any]:
        return {
            "change": self.rows.change,
            "cutoff": self.diagnosis.unusual.cooks_cutoff,
            "lone": self.rows.named(verdict.detail) if verdict.reason == "lone" else None,
        }

    def _collinearity(self, verdict: Verdict) -> dict[str, Any]:
        if verdict.reason == "aliased":
            return {"x": self._variable(verdict.detail)}
        if (overlap := verdict.detail) is None:
            return {}
        return {"x": self._variable(overlap.worst), "partner": self._variable(overlap.partner), "overlap": overlap}
