"""Does the model miss a curve? F tests add a square along each variable, and then ever more hinges."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regreport.checks.changes import PossibleChanges
from regreport.checks.check import FEWEST_DF, Check, grade
from regreport.checks.residuals import Residuals, lag_correlation
from regreport.columns import Array
from regreport.models.least_squares import Fit
from regreport.models.linear import LinearModel
from regreport.numerics.distributions import f_p_value
from regreport.numerics.positions import Positions, blocks
from regreport.results.checks import ModelChange, Verdict
from regreport.results.other_columns import Repeats

SANDWICH_DF = 150  # With this many, a sandwich estimate is steady enough to strengthen the evidence for a curve.
CURVE = (0.15, 0.3)  # For a caution and a problem: the curve's root mean square, in SDs of the scatter around it.
# A curve with less of the residual variation than this cannot explain dependence or a fan, and ranks after them.
MODEST_SHARE, MODEST_RANK = 0.15, 3.2
NEARLY_ALL = 0.99
_HINGES = (1 / 3, 2 / 3, 0.1, 0.22, 0.5, 0.78, 0.9)  # As quantiles, in the order of entry.
# Each test: its columns, the residual df that it needs, and its share of the chance of a false alarm.
_STAGES = ((1, 2, 0.5), (3, 8, 0.3), (8, 40, 0.2))


@dataclass(frozen=True, eq=False)
class MissedCurve:
    """The best supported of the curves tried along one variable."""

    fit: Fit
    positions: Positions
    recipe: Array  # Its coefficients on the added columns.
    overlap: Array  # The part of that sum that the model already has, in the fit's basis.
    df: int
    sum_sq: float
    share: float

    @property
    def variance(self) -> float:
        """Return the variance of the errors, once the curve is allowed for."""
        return max(self.fit.sse - self.sum_sq, 1e-14 * self.fit.sse) / (self.fit.df_residual - self.df)

    @property
    def size(self) -> float:
        """Return the curve's root mean square, less what noise would give, in SDs of the scatter around it."""
        return (max(self.sum_sq / self.variance - self.df, 0) / self.fit.n) ** 0.5

    @property
    def explained(self) -> float:
        """Return the curve's share of the residual variation, adjusted like R²."""
        return 1 - self.variance / self.fit.sigma**2

    def p_value(self, inflation: float = 1.0) -> float:
        """Return the p-value, allowing for the curves tried and for a variance `inflation` times as large."""
        f = self.sum_sq / self.df / self.variance / inflation
        return min(f_p_value(f, self.df, self.fit.df_residual - self.df) / self.share, 1.0)

    @cached_property
    def values(self) -> Array:
        """Return the part of each weighted residual that the curve accounts for."""
        fit, width = self.fit, len(self.recipe)
        added = [_columns(fit, self.positions, rows, width) @ self.recipe for rows in blocks(fit.n, width)]
        return np.concatenate(added) - fit.basis @ self.overlap

    @cached_property
    def remainder(self) -> Array:
        return self.fit.weighted_residuals - self.values

    def spread_inflation(self) -> float:
        """Return a sandwich estimate of the error variance where the curve is largest, divided by the average."""
        weights = self.values**2 / self.sum_sq
        room = np.maximum(1 - self.fit.leverage - weights, 0.05)
        return float(weights @ (self.remainder**2 / room) / self.variance)

    def cluster_inflation(self, clusters: Array) -> float:
        scores = np.bincount(clusters, self.values * self.remainder)
        return float(scores @ scores / self.sum_sq / self.variance * len(scores) / max(len(scores) - self.df - 1, 1))

    def signs(self, parts: int) -> tuple[int, ...]:
        """Return the runs of clearly positive and negative residuals, from low values of the variable to high."""
        codes = self.positions.parts(parts)
        counts = np.maximum(np.bincount(codes), 1)
        means, seen = (np.bincount(codes, values) / counts for values in (self.values, self.fit.weighted_residuals))
        signs = np.sign(seen[np.abs(means) >= 0.15 * np.abs(means).max()])
        return tuple(int(sign) for sign in signs[np.append(True, np.diff(signs) != 0)])


def _columns(fit: Fit, positions: Positions, rows: slice, width: int) -> Array:
    """Build a curve's columns: a constant if the model has none, the square, and hinges that are zero for most rows."""
    unit = (positions.values[rows] - positions.low) / positions.span
    middle, *knots = (positions.quantiles(0.5, *_HINGES) - positions.low) / positions.span
    columns = np.empty((len(unit), width), order="F")
    first = int(fit.constant is None)
    columns[:, :first] = 1
    if width > first:
        np.square(unit - middle, out=columns[:, first])
    for column, knot, share in zip(columns.T[first + 1 :], knots, _HINGES, strict=False):
        np.maximum(unit - knot if share >= 0.5 else knot - unit, 0, out=column)
    return columns if fit.root_weights is None else columns * fit.root_weights[rows, None]


def find_curve(fit: Fit, positions: Positions) -> MissedCurve | None:
    """Fit a curve to the residuals, or return None if the model can already follow any that these rows could show."""
    first = int(fit.constant is None)
    stages = [(width + first, share) for width, needs, share in _STAGES if fit.df_residual >= needs + first]
    stages = [(1, 0.5)] * (first and fit.df_residual > 1) + stages
    if not stages or not positions.varies:
        return None
    width = stages[-1][0]
    gram, inside, along = np.zeros((width, width)), np.zeros((fit.rank, width)), np.zeros(width)
    for rows in blocks(fit.n, width):
        columns = _columns(fit, positions, rows, width)
        gram += columns.T @ columns
        inside += fit.basis[rows].T @ columns
        along += fit.weighted_residuals[rows] @ columns
    recipes = _orthonormal(gram - inside.T @ inside, np.diag(gram))
    effects, new = along @ recipes, np.cumsum(recipes.any(axis=0))

    shares: dict[int, float] = {}  # By df: a stage that adds nothing gives its share to the one before.
    ends: dict[int, int] = {}
    for end, share in stages:
        if df := int(new[end - 1]):
            shares[df], ends[df] = shares.get(df, 0) + share, end
    curves = []
    for df, end in ends.items():
        recipe, sum_sq = recipes[:end, :end] @ effects[:end], float(effects[:end] @ effects[:end])
        share = shares[df] / sum(shares.values())
        curves.append(MissedCurve(fit, positions, recipe, inside[:, :end] @ recipe, df, sum_sq, share))
    return min(curves, key=lambda curve: (curve.p_value(), -curve.size), default=None)


def _orthonormal(gram: Array, sizes: Array) -> Array:
    """Return the Gram–Schmidt combinations of columns with these inner products; a redundant column gets zeros."""
    recipes = np.zeros_like(gram)
    for j in range(len(gram)):
        recipe = -recipes @ (gram[j] @ recipes)
        recipe[j] = 1
        if (length := recipe @ gram @ recipe) > 1e-9 * (recipe**2 @ sizes):
            recipes[:, j] = recipe / np.sqrt(length)
    return recipes


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveVerdict(Verdict):
    curve: MissedCurve


def check_linearity(residuals: Residuals) -> Verdict:
    model = residuals.model
    fit = model.fit
    if not residuals.numeric and len(residuals.factors) < 2 and not model.formula.offsets:
        return Verdict("not_checked", "means")
    candidates = residuals.likeliest_curved() or (residuals.numeric[:1] if fit.constant is None else [])
    curves = [(curve, d.node) for d in candidates if (curve := find_curve(fit, d.positions))]
    if not curves:
        if not residuals.numeric:
            return Verdict("not_checked", "means")
        if fit.df_residual < FEWEST_DF:
            return Verdict("not_checked", "too_few")
        bendable = any(direction.positions.has_middle for direction in residuals.numeric)
        return Verdict("not_checked", "saturated" if bendable else "two_values")

    curve, along = min(curves, key=lambda found: (found[0].p_value(), -found[0].size))
    looks = max(sum(direction.positions.has_middle for direction in residuals.directions), 1)
    p_value = looks * curve.p_value()
    if curve.size >= CURVE[0]:
        p_value = looks * curve.p_value(_inflation(curve, model, residuals.sequence))
    status, reason = grade(p_value, fit.df_residual, (curve.size, CURVE))
    shape = _shape(curve) if status in ("caution", "problem") else "other"
    facts = {"x": along, "shape": shape, "share": curve.explained, "nearly_all": curve.explained > NEARLY_ALL}
    rank = MODEST_RANK if curve.explained < MODEST_SHARE and fit.constant is not None else None
    return CurveVerdict(status, reason, min(p_value, 1.0), facts, along, rank=rank, curve=curve)


def _inflation(curve: MissedCurve, model: LinearModel, sequence: Array | None) -> float:
    """Return how much more the curve varies than the F test expects, given a fan, clusters or serial errors."""
    inflation = max(curve.spread_inflation(), 0.5 if model.fit.df_residual >= SANDWICH_DF else 1.0)
    if model.sample.clusters is not None:
        inflation = max(inflation, curve.cluster_inflation(model.sample.clusters))
    if isinstance(model.sample.dependence, Repeats):
        inflation = max(inflation, curve.cluster_inflation(model.sample.dependence.groups))
    if sequence is not None and len(sequence) > 2:
        errors = lag_correlation(curve.remainder[sequence])
        # Each fitted column takes some of the correlation out of the residuals.
        errors += max(errors, 0) * 5 * (curve.df + 2) / len(sequence)
        carried = min(max(errors, 0) * max(lag_correlation(curve.values[sequence]), 0), 0.99)
        inflation *= (1 + carried) / (1 - carried)
    return inflation


def _shape(curve: MissedCurve) -> str:
    if curve.fit.constant is None and len(curve.recipe) == 1:
        return "origin"
    shapes: dict[tuple[int, ...], str] = {(1, -1, 1): "valley", (-1, 1, -1): "arch"}
    return shapes.get(curve.signs(7)) or shapes.get(curve.signs(12), "other")  # A long tail needs finer parts.


def _remedies(possible: PossibleChanges, verdict: Verdict) -> Iterator[ModelChange]:
    if possible.model.fit.constant is None:
        yield ModelChange(intercept=True)
        return
    yield from [ModelChange(lower_terms=True)] * bool(possible.lower_terms)
    yield from possible.rescalings(verdict.along, of_predictors_alone=True)
    if verdict.along and possible.can_square(verdict.along):
        yield from (ModelChange(response, squared=verdict.along) for response in (None, *possible.responses))


CHECK = Check(
    "linearity",
    check_linearity,
    rank=1,
    caution_rank=2,
    symptoms=("independence", "constant_variance", "normality", "influence"),
    effect_on_tests="void",
    applies=lambda results: results.kind not in ("mean", "groups"),
    remedies=_remedies,
)
