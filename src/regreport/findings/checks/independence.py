"""Do neighbouring rows have similar errors? Only the design can show that they are independent."""

from regreport.columns import Array
from regreport.diagnostics.serial import DurbinWatson, durbin_watson, lag_correlation, one_way_share
from regreport.findings.checks import thresholds
from regreport.findings.checks.verdict import Verdict, grade
from regreport.models.linear import Model


def check_stated_order(model: Model, sequence: Array) -> Verdict:
    test, order = durbin_watson(model.fit, sequence), model.sample.order
    if test is None or order is None or order[sequence[0]] == order[sequence[-1]]:
        return Verdict("not_checked", "no_order")
    df = min(model.fit.df_residual, len(sequence) - 1)
    status, reason = grade(test.p_value, df, (abs(test.correlation), thresholds.SERIAL_CORRELATION))
    if status == "problem" and model.sample.clusters is not None:
        status = "caution"
    return Verdict(status, reason, test, test.p_value)


def check_file_order(model: Model, test: DurbinWatson | None, linearity: Verdict) -> Verdict:
    """The file's order may mean nothing, so it earns a caution at most, and none where sorting explains it."""
    if model.sample.clusters is not None:
        return Verdict("not_checked", "clustered")
    unknown = Verdict("not_checked", "design")
    if test is None or test.correlation < thresholds.FILE_ORDER_CORRELATION:
        return unknown
    if test.p_value >= thresholds.FILE_ORDER_EVIDENCE or one_way_share(model.design.response) >= thresholds.SORTED:
        return unknown
    if linearity.flagged and lag_correlation(linearity.detail.curve.remainder) < test.correlation / 2:
        return unknown
    return Verdict("caution", "file_order", test, test.p_value)
