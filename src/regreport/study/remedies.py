"""A short search for a model without the main concern. Only what was refitted and rechecked is offered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from regreport.checks import CHECKS
from regreport.checks.changes import PossibleChanges
from regreport.checks.diagnosis import diagnose
from regreport.checks.residuals import Residuals
from regreport.columns import typeable
from regreport.errors import RegreportError
from regreport.formula import Formula, Term, call, number_node, parse_formula
from regreport.models.covariance import covariance
from regreport.models.linear import LinearModel, fit_model
from regreport.models.sample import Sample
from regreport.numerics.positions import scattered
from regreport.results.checks import Diagnosis, ModelChange, Remedy

_ROWS_TO_SCREEN = 4_000  # With many more, the changes are ranked on this many, and the best is tried on all.
_MOST_CONFIRMED = 2


@dataclass(frozen=True, eq=False)
class _Attempt:
    change: ModelChange
    model: LinearModel
    before: Diagnosis
    after: Diagnosis
    concern: str

    @property
    def left(self) -> list[str]:
        """Return the problems that remain, except an overlap of predictors, which no change here is meant to mend."""
        return [name for name in self.after.problems if name != "collinearity" or name not in self.before.problems]

    @property
    def helps(self) -> bool:
        if self.model.fit.exact:
            return bool(self.model.fit.df_residual)
        # A check that can no longer be made, or that only just passes, has not been cleared.
        hidden = self.after.checks[self.concern].reason in ("too_few", "rows")
        return not hidden and set(self.left) <= set(self.before.problems) - {self.concern, "linearity"}

    @property
    def rank(self) -> tuple[float, ...]:
        verdict = self.after.checks[self.concern]
        doubts = verdict.flagged + self.after.checks["linearity"].flagged
        return len(self.left), doubts, self.change.cost, -verdict.p_value


def find_remedy(model: LinearModel, diagnosis: Diagnosis, names: Sequence[str]) -> Remedy | None:
    """Return None where there is no problem, or nothing on the list bears on it."""
    if (concern := diagnosis.main_concern) is None:
        return None
    possible = PossibleChanges(model, diagnosis.response_kind)
    changes = tuple(CHECKS[concern].remedies(possible, diagnosis.checks[concern]))

    def attempt(change: ModelChange, sample: Sample) -> _Attempt | None:
        try:
            formula = _changed(possible, change, names)
            se = model.errors.kind if sample.clusters is None else "classical"
            refit = fit_model(formula, replace(sample, learned=dict(sample.learned)), se, model.level)
        except RegreportError:
            return None
        tried = _Attempt(change, refit, diagnosis, diagnose(Residuals(refit)), concern)
        return tried if tried.helps else None

    count = max(_ROWS_TO_SCREEN, 10 * model.fit.rank)
    screening = model.fit.n > 2 * count
    sample = model.sample.take(scattered(model.fit.n, count)) if screening and changes else model.sample
    ranked = sorted(filter(None, (attempt(change, sample) for change in changes)), key=lambda tried: tried.rank)
    confirmed = (attempt(tried.change, model.sample) if screening else tried for tried in ranked[:_MOST_CONFIRMED])
    best = next(filter(None, confirmed), None)
    if CHECKS[concern].robust_errors_help and (best is None or best.left) and model.fit.leverage.max() < 1:
        both = (model, replace(model, covariance=covariance(model.fit, "hc3")))
        one_slope = model.fit.rank == 2 and model.formula.intercept
        errors = [fitted.coefficients.std_error[model.estimated[-1]] for fitted in both if one_slope]
        return Remedy(changes, se="hc3", slope_errors=errors)
    if best is None:
        return Remedy(changes) if changes else None
    rows = None if best.model.fit.exact else best.model.rows
    return Remedy(
        changes, best.change, best.model.formula, rows, best.after.checks[concern].flagged, best.after.problems
    )


def _changed(possible: PossibleChanges, change: ModelChange, names: Sequence[str]) -> Formula:
    """Return the changed formula, parsed from the text that the user will paste so that the two cannot differ."""
    formula = possible.model.formula

    def spell(name: str) -> str:
        return typeable(name, names)

    logged = {node.text for node in change.logged}
    terms = [Term(tuple(call("log", v) if v.text in logged else v for v in term.variables)) for term in formula.terms]
    if change.lower_terms:
        terms = possible.lower_terms + terms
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
