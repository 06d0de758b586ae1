"""A short search for a model without the main concern. Only what was refitted and rechecked is offered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from regreport.columns import Array, typeable
from regreport.errors import RegreportError
from regreport.findings.checks import Diagnosis, diagnose, thresholds
from regreport.formula import Formula, Node, Term, call, number_node, parse_formula
from regreport.models.covariance import covariance
from regreport.models.linear import Model, fit_model
from regreport.models.sample import Sample
from regreport.numerics.positions import scattered

_ROWS_TO_SCREEN = 4_000  # With many more, the changes are ranked on this many, and the best is tried on all.
_MOST_CONFIRMED = 2
_MOST_LOGGED = 6


@dataclass(frozen=True, eq=False)
class Change:
    response: str | None = None  # log or sqrt.
    logged: tuple[Node, ...] = ()
    squared: Node | None = None
    intercept: bool = False
    lower_terms: bool = False  # Those that an interaction contains and the formula lacks.

    @property
    def cost(self) -> float:
        """How much harder the model becomes to explain. A log keeps a slope that can be put into words."""
        response = {None: 0, "log": 1.1, "sqrt": 2.1}[self.response]
        return response + 0.9 * bool(self.logged) + 1.4 * bool(self.squared)


@dataclass(frozen=True, eq=False)
class Remedy:
    tried: tuple[Change, ...]
    change: Change | None = None
    formula: Formula | None = None
    se: str | None = None
    model: Model | None = None
    diagnosis: Diagnosis | None = None

    @property
    def offered(self) -> bool:
        return self.model is not None


def find_remedy(model: Model, diagnosis: Diagnosis, names: Sequence[str]) -> Remedy | None:
    """None where there is no problem, or nothing on the list bears on it."""
    concern = diagnosis.main_concern
    changes = tuple(_changes(model, diagnosis))
    found = _best(model, diagnosis, changes, names)
    if concern == "constant_variance" and (found is None or _left(found, diagnosis)) and model.fit.leverage.max() < 1:
        return Remedy(changes, se="hc3", model=replace(model, covariance=covariance(model.fit, "hc3")))
    return found or (Remedy(changes) if changes else None)


def _best(model: Model, before: Diagnosis, changes: tuple[Change, ...], names: Sequence[str]) -> Remedy | None:
    def attempt(change: Change, sample: Sample) -> Remedy | None:
        try:
            formula = _changed(model.formula, change, names)
            se = model.covariance.kind if sample.clusters is None else "classical"
            refit = fit_model(formula, replace(sample, learned=dict(sample.learned)), se, model.level)
        except RegreportError:
            return None
        remedy = Remedy(changes, change, formula, None, refit, diagnose(refit))
        return remedy if _helps(remedy, before) else None

    count = max(_ROWS_TO_SCREEN, 10 * model.fit.rank)
    screening = model.fit.n > 2 * count
    sample = model.sample.take(scattered(model.fit.n, count)) if screening and changes else model.sample
    ranked = sorted(filter(None, (attempt(change, sample) for change in changes)), key=lambda r: _rank(r, before))
    if not screening:
        return next(iter(ranked), None)
    confirmed = (attempt(remedy.change, model.sample) for remedy in ranked[:_MOST_CONFIRMED] if remedy.change)
    return next(filter(None, confirmed), None)


def _left(remedy: Remedy, before: Diagnosis) -> list[str]:
    """The problems that remain, but for an overlap of predictors that no change here is meant to mend."""
    assert remedy.diagnosis
    return [name for name in remedy.diagnosis.problems if name != "collinearity" or name not in before.problems]


def _helps(remedy: Remedy, before: Diagnosis) -> bool:
    assert remedy.diagnosis and remedy.model and before.main_concern
    after, left = remedy.diagnosis.checks[before.main_concern], _left(remedy, before)
    if remedy.model.fit.exact:
        return bool(remedy.model.fit.df_residual)
    # A check that can no longer be made, or that only just passes, has not been cleared.
    hidden = after.reason in ("too_few", "rows")
    return (
        not hidden and before.main_concern not in left and "linearity" not in left and set(left) <= {*before.problems}
    )


def _rank(remedy: Remedy, before: Diagnosis) -> tuple[float, ...]:
    assert remedy.diagnosis and remedy.change and before.main_concern
    checks = remedy.diagnosis.checks
    doubts = checks[before.main_concern].flagged + checks["linearity"].flagged
    return len(_left(remedy, before)), doubts, remedy.change.cost, -checks[before.main_concern].p_value


def _changes(model: Model, diagnosis: Diagnosis) -> Iterator[Change]:
    concern, formula = diagnosis.main_concern, model.formula
    if concern not in ("linearity", "constant_variance", "normality", "influence"):
        return
    if concern == "linearity" and model.fit.constant is None:
        yield Change(intercept=True)
        return
    if concern == "linearity" and _lower_terms(formula):
        yield Change(lower_terms=True)
    if diagnosis.response_kind == "binary" and concern != "linearity":
        return
    y = model.design.value(formula.response)
    responses: list[str | None] = []
    if formula.response.kind == "name" and y.kind == "number" and not formula.offsets:
        allowed = {"log": y.values.min() > 0, "sqrt": y.values.min() >= 0}
        responses = [name for name, possible in allowed.items() if possible and diagnosis.response_kind != "binary"]
    loggable = [node for node in formula.variables if _can_log(model, node)]
    wide = tuple(node for node in loggable if _is_wide(model.design.value(node).values))[:_MOST_LOGGED]

    if concern == "influence":
        # One stray row is no reason to change the scale: the variable must be skewed without it.
        logs_y = "log" in responses and _is_wide(y.values)
        yield from [Change(logged=wide)] * bool(wide) + [Change("log")] * logs_y
        yield from [Change("log", wide)] * (logs_y and bool(wide))
        return
    yield from (Change(response) for response in responses)
    along = diagnosis.curved_in if concern == "linearity" else diagnosis.spread_in
    along = next((node for node in formula.variables if along and node.text == along.text), None)
    together = tuple(loggable) if len(loggable) <= _MOST_LOGGED else wide
    for logged in dict.fromkeys([(along,) if along in loggable else (), together]):
        if logged and concern == "linearity":
            yield Change(logged=logged)
        if logged and "log" in responses:
            yield Change("log", logged)
    if concern == "linearity" and along and _can_square(model, along):
        yield from (Change(response, squared=along) for response in (None, *responses))


def _lower_terms(formula: Formula) -> list[Term]:
    pairs = [term for term in formula.terms if len(term.variables) == 2]
    present = {term.parts for term in formula.terms}
    return list({v.text: Term((v,)) for term in pairs for v in term.variables if {v.text} not in present}.values())


def _appears_once(model: Model, node: Node) -> bool:
    others = (other for other in (*model.formula.variables, *model.formula.offsets) if other.text != node.text)
    return all(set(node.columns).isdisjoint(other.columns) for other in others)


def _can_log(model: Model, node: Node) -> bool:
    value = model.design.value(node)
    if node.kind != "name" or value.kind != "number" or model.fit.constant is None:
        return False
    low, high = value.values.min(), value.values.max()
    return bool(low > 0 and ((value.values > low) & (value.values < high)).any()) and _appears_once(model, node)


def _can_square(model: Model, node: Node) -> bool:
    return model.design.value(node).values.ndim == 1 and _appears_once(model, node)


def _is_wide(values: Array) -> bool:
    """Whether the bulk of the values runs over an order of magnitude, and leans to the right."""
    low, middle, high = np.quantile(values[scattered(len(values), _ROWS_TO_SCREEN)], [0.1, 0.5, 0.9], method="lower")
    return bool(high >= thresholds.WORTH_A_LOG * low and high - middle > 2 * (middle - low))


def _changed(formula: Formula, change: Change, names: Sequence[str]) -> Formula:
    """Parsed from the text that the user will paste, so that the two cannot differ."""

    def spell(name: str) -> str:
        return typeable(name, names)

    logged = {node.text for node in change.logged}
    terms = [Term(tuple(call("log", v) if v.text in logged else v for v in term.variables)) for term in formula.terms]
    if change.lower_terms:
        terms = _lower_terms(formula) + terms
    if change.squared:
        base = change.squared.core
        square = call("I", call("^", call("(", base) if base.is_operator else base, number_node(2)))
        after = next((i + 1 for i, term in enumerate(terms) if term.parts == {change.squared.text}), len(terms))
        terms.insert(after, Term((square,)))
    response = call(change.response, formula.response) if change.response else formula.response
    changed = replace(formula, response=response, terms=tuple(terms), intercept=formula.intercept or change.intercept)
    # A column that was named and taken out still drops the rows that lack it.
    removed = "".join(f" - {node.written(spell, chr(39))}" for node in formula.removed)
    return parse_formula(changed.written(spell, "'") + removed, names)
