"""Does the model miss a curve?"""

from dataclasses import dataclass

from regreport.columns import Array
from regreport.diagnostics.curvature import Curve, find_curve
from regreport.diagnostics.serial import lag_correlation
from regreport.findings.checks import thresholds
from regreport.findings.checks.directions import Directions
from regreport.findings.checks.verdict import Verdict, grade
from regreport.formula import Node
from regreport.models.linear import Model


@dataclass(frozen=True, eq=False)
class Bend:
    along: Node | None  # None for the fitted values.
    shape: str  # valley, arch, origin (the model lacks an intercept that the data needs) or other.
    curve: Curve


def check_linearity(directions: Directions, sequence: Array | None) -> Verdict:
    model = directions.model
    fit = model.fit
    if not directions.numeric and len(directions.factors) < 2 and not model.formula.offsets:
        return Verdict("not_checked", "means")
    candidates = directions.likeliest_curved() or (directions.numeric[:1] if fit.constant is None else [])
    curves = [(curve, d.node) for d in candidates if (curve := find_curve(fit, d.positions))]
    if not curves:
        if not directions.numeric:
            return Verdict("not_checked", "means")
        if fit.df_residual < thresholds.FEWEST_DF:
            return Verdict("not_checked", "too_few")
        bendable = any(direction.positions.has_middle for direction in directions.numeric)
        return Verdict("not_checked", "saturated" if bendable else "two_values")

    curve, along = min(curves, key=lambda found: (found[0].p_value(), -found[0].size))
    looks = max(sum(direction.positions.has_middle for direction in directions.all), 1)
    p_value = looks * curve.p_value()
    if curve.size >= thresholds.CURVE[0]:
        p_value = looks * curve.p_value(_inflation(curve, model, sequence))
    status, reason = grade(p_value, fit.df_residual, (curve.size, thresholds.CURVE))
    shape = _shape(curve) if status in ("caution", "problem") else "other"
    return Verdict(status, reason, Bend(along, shape, curve), min(p_value, 1.0))


def _inflation(curve: Curve, model: Model, sequence: Array | None) -> float:
    """A fan, clusters and serial errors all make false curves more often than the F test expects."""
    inflation = max(curve.spread_inflation(), 0.5 if model.fit.df_residual >= thresholds.SANDWICH_DF else 1.0)
    if model.sample.clusters is not None:
        inflation = max(inflation, curve.cluster_inflation(model.sample.clusters))
    if sequence is not None and len(sequence) > 2:
        errors = lag_correlation(curve.remainder[sequence])
        # Each fitted column takes some of the correlation out of the residuals.
        errors += max(errors, 0) * 5 * (curve.df + 2) / len(sequence)
        carried = min(max(errors, 0) * max(lag_correlation(curve.values[sequence]), 0), 0.99)
        inflation *= (1 + carried) / (1 - carried)
    return inflation


def _shape(curve: Curve) -> str:
    if curve.fit.constant is None and len(curve.recipe) == 1:
        return "origin"
    shapes: dict[tuple[int, ...], str] = {(1, -1, 1): "valley", (-1, 1, -1): "arch"}
    return shapes.get(curve.signs(7)) or shapes.get(curve.signs(12), "other")  # A long tail needs finer parts.
