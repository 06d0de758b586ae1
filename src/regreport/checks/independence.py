"""Do neighbouring rows have similar errors? Only the design can show that they are independent."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regreport.checks.check import Check, grade
from regreport.checks.linearity import CurveVerdict, check_linearity
from regreport.checks.residuals import Residuals, lag_correlation
from regreport.columns import Array
from regreport.results.checks import ResidualTest, Verdict

SERIAL_CORRELATION = (0.1, 0.25)  # For a caution and a problem.
FILE_ORDER_CORRELATION = 0.5
FILE_ORDER_EVIDENCE = 0.001
SORTED = 0.88  # The share of steps that go one way in a column that the file is sorted by, perhaps within groups.
_ROWS_FOR_EACH_COLUMN = 200  # Beyond this, fitting barely shifts the statistic's distribution.


@dataclass(frozen=True)
class DurbinWatson:
    statistic: float
    correlation: float  # Of each residual with the next.
    p_value: float  # Two-sided, from a beta distribution with the statistic's mean and variance.


def durbin_watson(residuals: Residuals) -> DurbinWatson | None:
    """Test the residuals in the stated order, or else the file's. R: lmtest::dwtest."""
    fit, sequence = residuals.model.fit, residuals.sequence
    rows = slice(None) if sequence is None else sequence
    errors = fit.weighted_residuals[rows]
    n, total = len(errors), errors @ errors
    if fit.exact or n < 2 or not total:
        return None
    steps = np.diff(errors)
    statistic = float(steps @ steps / total)

    df, trace, trace_of_square = n, 2.0 * (n - 1), 6.0 * n - 8
    if n == fit.n and n < _ROWS_FOR_EACH_COLUMN * fit.rank:
        moves = np.diff(fit.basis[rows], axis=0)
        inner, bends = moves.T @ moves, np.diff(moves, axis=0, prepend=0, append=0)
        df, trace = fit.df_residual, trace - np.trace(inner)
        trace_of_square += (inner**2).sum() - 2 * (bends**2).sum()
    mean = trace / df / 4
    variance = 2 * (trace_of_square - trace**2 / df) / (df * (df + 2)) / 16
    p_value = 1.0
    if variance > 1e-12:
        size, share = mean * (1 - mean) / variance - 1, min(statistic / 4, 1)
        a, b = mean * size, (1 - mean) * size
        p_value = float(2 * min(special.betainc(a, b, share), special.betainc(b, a, 1 - share)))
    return DurbinWatson(statistic, lag_correlation(errors), p_value)


def one_way_share(values: Array) -> float:
    """Return the share of steps from row to row that go the commoner way: near 1 in a sorted column."""
    up, down = np.count_nonzero(values[1:] > values[:-1]), np.count_nonzero(values[1:] < values[:-1])
    return 1 - min(up, down) / max(len(values) - 1, 1)


def check_independence(residuals: Residuals) -> Verdict:
    model, sequence, order = residuals.model, residuals.sequence, residuals.model.sample.order
    if sequence is None or order is None:
        return _check_file_order(residuals)
    test = residuals.once(durbin_watson)
    if test is None or order[sequence[0]] == order[sequence[-1]]:
        return Verdict("not_checked", "no_order")
    df = min(model.fit.df_residual, len(sequence) - 1)
    status, reason = grade(test.p_value, df, (abs(test.correlation), SERIAL_CORRELATION))
    if status == "problem" and model.sample.clusters is not None:
        status = "caution"
    return Verdict(status, reason, test.p_value, {"test": test})


def _check_file_order(residuals: Residuals) -> Verdict:
    """Give a caution at most, since the file's order may mean nothing, and none where sorting explains the pattern."""
    if residuals.model.sample.clusters is not None:
        return Verdict("not_checked", "clustered")
    unknown, test = Verdict("not_checked", "design"), residuals.once(durbin_watson)
    if test is None or test.correlation < FILE_ORDER_CORRELATION:
        return unknown
    if test.p_value >= FILE_ORDER_EVIDENCE or one_way_share(residuals.model.design.response) >= SORTED:
        return unknown
    bend = residuals.once(check_linearity)
    if isinstance(bend, CurveVerdict) and bend.flagged and lag_correlation(bend.curve.remainder) < test.correlation / 2:
        return unknown
    return Verdict("caution", "file_order", test.p_value, {"test": test}, stands_alone=True)


def _quoted_test(residuals: Residuals) -> ResidualTest | None:
    test = residuals.once(durbin_watson)
    usable = test and residuals.once(check_independence).reason != "no_order"
    return ResidualTest("durbin_watson", test.statistic, None) if test and usable else None


CHECK = Check(
    "independence",
    check_independence,
    rank=2,
    caution_rank=1,
    symptoms=("linearity", "constant_variance", "normality"),
    effect_on_tests="doubtful",
    test=_quoted_test,
)
