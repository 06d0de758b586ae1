"""Runs all the checks on a model, and decides which problem best explains the others."""

from dataclasses import replace

from regreport.checks import CHECKS
from regreport.checks.check import FEW_DF, Check
from regreport.checks.influence import check_influence
from regreport.checks.linearity import CurveVerdict
from regreport.checks.residuals import Residuals
from regreport.columns import Array
from regreport.models.least_squares import Fit
from regreport.results.checks import Diagnosis, Verdict

PERSISTS = 0.02  # A pattern is more than the influential rows if it is this clear without them.
# A curve is, too, if it fits better than leaving them out does: by this many error variances, and this many more for
# each further coefficient that it takes.
BETTER_FIT = 3.0
PRICE_OF_A_COEFFICIENT = 6.0


def diagnose(residuals: Residuals) -> Diagnosis:
    verdicts = {name: _verdict(check, residuals) for name, check in CHECKS.items()}
    influence = residuals.once(check_influence)
    if influence.status == "problem" and influence.refit:
        without = Residuals(influence.refit)
        for name in (name for name in CHECKS["influence"].symptoms if verdicts[name].flagged):
            curved = _curve_fits_better(verdicts[name], influence.unusual.influential, influence.refit.fit)
            if not curved and not _persists(_verdict(CHECKS[name], without)):
                verdicts[name] = replace(verdicts[name], status="caution", reason="rows")
    ranks = {name: CHECKS[name].rank if verdict.rank is None else verdict.rank for name, verdict in verdicts.items()}
    main = min((name for name in CHECKS if verdicts[name].status == "problem"), key=ranks.__getitem__, default=None)
    for name in CHECKS[main].symptoms if main else ():
        if verdicts[name].flagged and not verdicts[name].stands_alone:
            verdicts[name] = replace(verdicts[name], follows=main)
    cautions = [name for name in CHECKS if verdicts[name].status == "caution"]
    return Diagnosis(
        verdicts,
        [name for name, check in CHECKS.items() if check.is_condition],
        main,
        CHECKS[main].effect_on_tests if main else "none",
        min(cautions, key=lambda name: CHECKS[name].caution_rank, default=None),
        residuals.response_kind,
        residuals.model.fit.df_residual < FEW_DF,
    )


def _verdict(check: Check, residuals: Residuals) -> Verdict:
    no_errors = check.is_condition and residuals.model.fit.exact
    return Verdict("not_checked", "exact") if no_errors else residuals.once(check.judge)


def _persists(verdict: Verdict) -> bool:
    return verdict.status == "problem" or (verdict.flagged and verdict.p_value < PERSISTS)


def _curve_fits_better(verdict: Verdict, rows: Array, refit: Fit) -> bool:
    """Tell whether a curve explains the residuals better than dropping or shifting the influential rows."""
    if not isinstance(verdict, CurveVerdict):
        return False
    curve = verdict.curve
    fit, price = curve.fit, PRICE_OF_A_COEFFICIENT * curve.variance
    rival = min(refit.sse + price * (len(rows) - 1), fit.sse - _shared_shift_sum_sq(fit, rows))
    return bool(rival - (fit.sse - curve.sum_sq + price * (curve.df - 1)) >= BETTER_FIT * curve.variance)


def _shared_shift_sum_sq(fit: Fit, rows: Array) -> float:
    """Return what one indicator for all these rows would take from the residual sum of squares."""
    room = len(rows) - (fit.basis[rows].sum(axis=0) ** 2).sum()
    return float(fit.weighted_residuals[rows].sum() ** 2 / room) if room > 1e-9 else 0.0
