"""Is the scatter around the model about the same everywhere?"""

import numpy as np
from scipy import special

from regreport.checks.check import CLEAR, FEWEST_DF, Check, grade
from regreport.checks.residuals import Residuals
from regreport.columns import Array
from regreport.formula import Node
from regreport.numerics.distributions import f_p_value
from regreport.numerics.positions import Positions
from regreport.records import read_only
from regreport.results.checks import ResidualTest, Spreads, Verdict

# Each pair is the least for a caution, and for a problem.
SPREAD_RATIO = (1.35, 1.7)  # The largest residual SD over the smallest, among thirds or groups.
SPREAD_VARIATION = (0.08, 0.15)  # Keeps one odd group among many from deciding that ratio.
SMALLEST_GROUP = 5  # Whose spread is compared with others.
GROUP_SD_RULE = (2.0, 0.25)  # A first course's ratio of group SDs, and the p-value under which it earns a caution.
FAN_RULE = (1.7, 0.1)  # The same along a predictor.
_TREND_SHARE = 0.8  # Of the chance of a false alarm; the rest goes to a spread that is widest or narrowest mid-way.
_MOST_FOR_MEDIANS = 50_000


def breusch_pagan(residuals: Residuals) -> ResidualTest | None:
    """Test whether the error variance changes with the predictors, in Koenker's form. R: lmtest::bptest."""
    fit = residuals.model.fit
    if fit.exact or fit.constant is None or fit.rank < 2 or fit.root_weights is not None:
        return None
    squared = fit.residuals**2
    centred = squared - squared.mean()
    if (total := centred @ centred) <= 1e-20 * (squared @ squared):
        return None
    explained = centred @ fit.basis
    statistic = float(fit.n * (explained @ explained) / total)
    return ResidualTest("breusch_pagan", statistic, float(special.chdtrc(fit.rank - 1, statistic)))


@read_only()
class SpreadChange:
    p_value: float
    variation: float  # The SD of the local spread over its mean, less what noise would give.


def _change(between: float, df: int, sizes: Array, information: float) -> SpreadChange:
    n, mean = len(sizes), sizes.mean()
    within = sizes @ sizes - n * mean**2 - between
    if n - df < 2 or between <= 1e-12 * n * mean**2:
        return SpreadChange(1.0, 0.0)
    noise = max(within, 1e-12 * between) / (n - df - 1)
    return SpreadChange(
        f_p_value(information * between / df / noise, df, (n - df - 1) * information),
        float(np.sqrt(max(between - df * noise, 0) / n) / mean),
    )


def spread_along(positions: Positions, sizes: Array, information: float) -> SpreadChange:
    """Regress the absolute residuals on a variable, and then on its square too, as in Glejser's test.

    `information` is the residual df for each row: residuals that share few df repeat one another.
    """
    line = positions.squashed()
    line -= line.mean()
    length = line @ line
    between = float((line @ sizes) ** 2 / length)
    trend = _change(between, 1, sizes, information)
    bend = line * line
    bend -= length / len(line) + line * (bend @ line / length)
    if bend @ bend <= 1e-12 * length:
        return trend
    both = _change(between + float((bend @ sizes) ** 2 / (bend @ bend)), 2, sizes, information)
    p_value = min(trend.p_value / _TREND_SHARE, both.p_value / (1 - _TREND_SHARE), 1.0)
    return SpreadChange(p_value, max(trend.variation, both.variation))


def spread_between(codes: Array, residuals: Array, information: float = 1.0) -> SpreadChange:
    """Test for equal spreads by Brown and Forsythe's test or, with very many rows, Levene's. R: car::leveneTest."""
    counts = np.bincount(codes)
    if len(codes) <= _MOST_FOR_MEDIANS:
        ordered, starts = residuals[np.lexsort((residuals, codes))], np.cumsum(counts) - counts
        centres = (ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]) / 2
    else:
        centres = np.bincount(codes, residuals) / np.maximum(counts, 1)
    sizes = np.abs(residuals - centres[codes])
    between = (np.bincount(codes, sizes - sizes.mean()) ** 2 / np.maximum(counts, 1)).sum()
    return _change(float(between), int(np.count_nonzero(counts)) - 1, sizes, information)


def part_sds(codes: Array, residuals: Array) -> Array:
    """Return the root mean square in each part, or NaN for an empty part."""
    counts = np.bincount(codes)
    return np.sqrt(np.bincount(codes, residuals**2) / np.where(counts > 0, counts, np.nan))


def check_spread(residuals: Residuals) -> Verdict:
    model, free = residuals.model, residuals.free
    if not residuals.directions and not residuals.factors:
        return Verdict("not_checked", "one_group")
    errors = model.rows.standardized[free] * model.fit.sigma
    tests: list[tuple[SpreadChange, Node | None, Positions | Array]] = []
    for node in residuals.factors:
        codes = model.design.value(node).values[free].astype(np.intp)
        large = np.bincount(codes) >= SMALLEST_GROUP
        if large.sum() > 1:
            rows = slice(None) if large.all() else large[codes]
            change = spread_between((np.cumsum(large) - 1)[codes[rows]], errors[rows], residuals.information)
            tests.append((change, node, codes))
    # With one factor, the fitted values are only the groups again.
    only_groups = bool(tests) and len(residuals.factors) == 1 and not residuals.numeric
    looks = len(tests) + (0 if only_groups else len(residuals.directions))
    for direction in [] if only_groups else residuals.likeliest_uneven():
        positions = direction.positions if isinstance(free, slice) else Positions(direction.positions.values[free])
        if positions.varies:
            tests.append((spread_along(positions, residuals.sizes, residuals.information), direction.node, positions))
    if not tests:
        return Verdict("not_checked", "too_few" if model.fit.df_residual < FEWEST_DF else "one_place")

    change, along, where = min(tests, key=lambda test: (test[0].p_value, -test[0].variation))
    shape, sds = _describe(where, errors)
    narrow, wide = int(np.nanargmin(sds)), int(np.nanargmax(sds))
    spread_ratio = float(sds[wide] / max(sds[narrow], 1e-12 * sds[wide], 1e-300))
    p_value = min(looks * change.p_value, 1.0)
    sizes = (spread_ratio, SPREAD_RATIO), (change.variation, SPREAD_VARIATION)
    status, reason = grade(p_value, model.fit.df_residual, *sizes)
    ratio, doubt = GROUP_SD_RULE if only_groups else FAN_RULE
    if (reason == "none" and spread_ratio >= ratio and p_value < doubt) or (
        reason == "none" and spread_ratio >= SPREAD_RATIO[0] and _usual_test_is_clear(residuals)
    ):
        status, reason = "caution", "possible"
    if status == "problem" and not model.errors.classical:
        status = "caution"  # Robust and cluster errors do not assume one variance.
    narrow, wide = {"widens": (0, -1), "narrows": (-1, 0)}.get(shape, (narrow, wide))
    facts = {
        "x": along,
        "shape": shape,
        "sds": Spreads([0.0 if sd < 1e-9 * sds[wide] else sd for sd in sds[[narrow, wide]]]),
        "levels": along and shape == "groups" and [model.design.value(along).levels[i] for i in (narrow, wide)],
        "smallest_group": SMALLEST_GROUP if np.isnan(sds).any() else None,
    }
    # Robust errors do not mend σ̂.
    return Verdict(status, reason, p_value, facts, along, still_undermines=("sigma",) * (reason == "clear"))


def _usual_test_is_clear(residuals: Residuals) -> bool:
    test = residuals.once(breusch_pagan)
    return test is not None and test.p_value is not None and test.p_value < CLEAR


def _describe(where: Positions | Array, residuals: Array) -> tuple[str, Array]:
    """Return the pattern's name, and the SDs of each level or from low values to high (NaN for a small group)."""
    if not isinstance(where, Positions):
        sds = np.where(np.bincount(where) >= SMALLEST_GROUP, part_sds(where, residuals), np.nan)
        return "groups", sds
    sds = part_sds(where.parts(3), residuals)
    shape = "widens" if sds[-1] > sds[0] else "narrows"
    small, large = sorted(sds[[0, -1]])
    # Whether the middle differs more from the ends than they do from each other.
    if len(sds) == 3 and sds[1] * small > large**2:
        shape = "bulges"
    elif len(sds) == 3 and sds[1] * large < small**2:
        shape = "pinches"
    return shape, sds


CHECK = Check(
    "constant_variance",
    check_spread,
    rank=3,
    caution_rank=4,
    symptoms=("normality", "influence"),
    effect_on_tests="doubtful",
    test=breusch_pagan,
    remedies=lambda possible, verdict: possible.rescalings(verdict.along) if not possible.binary else (),
    robust_errors_help=True,
)
