"""The checks in words: the card, a paragraph for each, and what a problem does to the rest of the report."""

from dataclasses import dataclass, field
from typing import Any

from regreport.formula import Node
from regreport.results.absent import needed
from regreport.results.checks import RowSet, Spreads
from regreport.wording import numbers, unusual
from regreport.wording.context import Wording
from regreport.wording.remedies import remedy_paragraph

UNDERMINED = ("slope", "sigma", "r_squared", "inference", "prediction")
CAVEAT_WORDS = 36  # The most, if the caveat is also to point to a remedy.


@dataclass(frozen=True)
class CheckText:
    title: str
    figure: str  # The name of the figure that goes with it, if any.
    status: str
    brief: str
    seen: str
    advice: str


@dataclass(frozen=True)
class DiagnosisText:
    checks: dict[str, CheckText]
    caveat: str = ""
    undermined: dict[str, str] = field(default_factory=dict)
    unusual: list[str] = field(default_factory=list)
    remedy: str = ""
    faults: list[str] = field(default_factory=list)  # Each problem that matters, as a noun phrase.
    misleading: bool = False  # The findings would mislead a reader who had not seen the caveat.


def describe_checks(words: Wording) -> DiagnosisText:
    diagnosis, say = words.results.diagnosis, words.say
    common = _common_facts(words)
    facts = {name: common | _facts(words, name) for name in diagnosis.checks}
    topics = {name: getattr(say, name) for name in diagnosis.checks}
    checks, main = {}, diagnosis.main_concern
    for name, verdict in diagnosis.checks.items():
        topic, c = topics[name], facts[name]
        symptom = say.checks.symptom(main=verdict.follows, c=c) if verdict.follows else ""
        if verdict.reason in ("exact", "too_few"):
            parts = say.checks.unchecked_brief(verdict.reason), say.checks.unchecked_seen(c), ""
        elif verdict.reason == "rows":
            parts = topic.from_rows_brief(c), topic.from_rows_seen(c), symptom
        elif verdict.without_rows:
            brief, seen = topic.brief(c), topic.seen(c)
            parts = say.checks.rest_brief(brief=brief, c=c), say.checks.rest_seen(seen=seen, c=c), topic.advice(c)
        else:
            parts = topic.brief(c), topic.seen(c), symptom or topic.advice(c)
        checks[name] = CheckText(topic.title, topic.figure, verdict.status, *parts)

    undermined = {}
    for about in UNDERMINED:
        warnings = (
            topics[name].warning(c=facts[name], about=about) for name in filter(None, [main, *diagnosis.problems])
        )
        if warning := next(filter(None, warnings), ""):
            undermined[about] = warning
    for name, verdict in diagnosis.checks.items():
        for about in verdict.still_undermines:
            undermined.setdefault(about, topics[name].warning(c=facts[name], about=about))

    faults = {name: topics[name].finding(facts[name]) for name in _problems_that_matter(words)}
    change = common["change"]
    distorted = main == "influence" and (change is None or change["large"] or bool(change["fits"]))
    misleading = distorted or diagnosis.effect_on_tests == "void"
    caveat = _caveat(words, facts, faults)
    if distorted and change and change["outcome"] != "lost" and diagnosis.checks["influence"].reason != "lone":
        caveat += " " + say.checks.every_row()
    return DiagnosisText(
        checks,
        caveat,
        undermined,
        unusual.paragraphs(words),
        remedy_paragraph(words),
        list(faults.values()),
        misleading,
    )


def _problems_that_matter(words: Wording) -> list[str]:
    """Return the main concern and the other checks that change how far the results can be trusted."""
    diagnosis, refit = words.results.diagnosis, words.results.refit
    checks = diagnosis.checks
    found = [*filter(None, [diagnosis.main_concern]), *diagnosis.problems]
    shape, influence = checks["normality"], checks["influence"]
    decides = refit is not None and refit.large and refit.outcome in ("reverses", "vanishes", "appears")
    if influence.flagged and (influence.stands_alone or (decides and not influence.follows)):
        found.append("influence")
    elif influence.follows == "linearity" and not (refit and refit.large):
        found = [name for name in found if name != "influence"]
    repeated = "influence" in found and shape.facts.get("shape") == "outliers"
    if diagnosis.main_concern == "normality" and shape.facts["outlier_count"] and not decides:
        found = [name for name in found if name != "influence"]  # Its sentence names the outliers already.
    elif diagnosis.main_concern != "normality" and (repeated or (shape.follows and shape.facts.get("safe"))):
        found = [name for name in found if name != "normality"]
    return list(dict.fromkeys(found))


def _caveat(words: Wording, facts: dict[str, dict[str, Any]], faults: dict[str, str]) -> str:
    diagnosis, remedy, say = words.results.diagnosis, words.results.remedy, words.say
    if (main := diagnosis.main_concern) is None:
        if diagnosis.checks["normality"].reason in ("exact", "too_few"):
            return str(say.checks.unchecked_caveat(diagnosis.checks["normality"].reason))
        cautions = dict.fromkeys(filter(None, [diagnosis.gravest_caution, *faults]))
        doubts = " ".join(getattr(say, name).caution(facts[name]) for name in cautions)
        return doubts or str(say.checks.no_caveat(facts["independence"]))
    told = {main, "independence"} if words.results.other_columns.dependence else {main}  # That has its own sentence.
    others = {name: fault for name, fault in faults.items() if name not in told}
    caveat = getattr(say, main).caveat(facts[main])
    if diagnosis.response_kind == "binary" and main != "normality":
        return f"{caveat} {say.checks.binary_caveat(facts[main])}"  # That explains the spread and the shape.
    if others:
        of_the_rest = all(diagnosis.checks[name].without_rows for name in others)
        caveat += " " + say.checks.further_problems(list(others.values()), of_the_rest=of_the_rest)
    longer = f"{caveat} {say.remedies.pointer(remedy)}" if remedy and (remedy.change or remedy.se) else caveat
    return str(longer if len(longer.split()) <= CAVEAT_WORDS else caveat)


def _common_facts(words: Wording) -> dict[str, Any]:
    results, rows = words.results, needed(words.results.unusual)
    factors = [results.value(node).is_factor for node in words.formula.variables]
    return {
        "few": results.diagnosis.few_rows,
        "df": results.goodness.df_residual,
        "line": factors == [False] and len(results.estimated) - words.formula.intercept == 1,
        "groups": bool(factors) and all(factors),
        "one_factor": factors == [True],
        "mean": not factors,
        "pinned": bool(words.rows.leverage.max() == 1),
        "errors": results.errors.kind,
        "weighted": words.rows.weights is not None,
        "influential": unusual.named(words, rows.influential),
        "outliers": unusual.named(words, rows.outliers),
        "standing": unusual.standing(words),
        "change": unusual.refit_facts(words),
    }


def _facts(words: Wording, name: str) -> dict[str, Any]:
    def worded(fact: Any) -> Any:
        if isinstance(fact, Node):
            inner = fact.args[0] if fact.is_call("poly", "factor", "as.factor") else fact
            return words.vocabulary.variable(inner, words.results.value(fact))
        if isinstance(fact, Spreads):
            return [unusual.in_residual_units(words, text) for text in numbers.alike(fact.values)]
        return unusual.named(words, fact.positions) if isinstance(fact, RowSet) else fact

    verdict, test = words.results.diagnosis.checks[name], words.results.residual_tests.get(name)
    test = None if verdict.without_rows else test  # It is a test of all the rows.
    usual = {"name": name, "without_rows": verdict.without_rows, "status": verdict.status, "reason": verdict.reason}
    own = {key: worded(fact) for key, fact in verdict.facts.items()}
    return usual | {"test": test, "test_rejects": bool(test and test.rejects)} | own
