"""Are the errors far enough from normal to matter?"""

import numpy as np
from scipy import special

from regreport.checks.check import FEWEST_DF, SUGGESTIVE, Check, grade
from regreport.checks.constant_variance import check_spread
from regreport.checks.influence import check_influence
from regreport.checks.residuals import Residuals
from regreport.columns import Array
from regreport.numerics.shapiro_wilk import MOST_FOR_SHAPIRO_WILK, shapiro_wilk
from regreport.records import read_only
from regreport.results.checks import ResidualTest, Verdict

# Each pair is the least for a caution, and for a problem.
NON_NORMALITY = (0.015, 0.035)  # 1 − W.
NON_NORMAL_TAILS = (0.012, 0.022)  # The same for heavy tails, which W feels less than it does skew.
SKEWED = 0.5
SLIGHTLY_SKEWED = 0.35  # Enough to name the side, where the percentiles lean the same way.
LEANING = 0.15  # Skewness measured by the median and the percentiles that cut off 5% at each end.
ROWS_IN_A_TAIL = 20  # A large sample cuts off only this many rows, down to 1%.
MOST_SET_ASIDE = 3  # Outliers that are told apart from the shape of the other residuals.
# Outliers leave prediction intervals as they should be if they are this rare, and the SD without them is this close.
RARE, SAME_SPREAD = 0.005, 0.93
HEAVY_TAILED = 1.0  # Excess kurtosis.
# t tests bear non-normal errors with this many rows for each slope, and Cochran's 25 × skewness², if no row has
# more than this leverage.
ROWS_FOR_AVERAGING = 50
ROWS_FOR_SKEW = 25
LEVERAGE_FOR_AVERAGING = 0.25


@read_only()
class DistributionShape:
    w: float
    p_value: float
    skewness: float
    excess_kurtosis: float
    tails_p_value: float  # Bonett and Seier's test against heavy tails, which Shapiro–Wilk is slower to see.
    lean: float  # Skewness from percentiles, between −1 and 1, which a few outliers do not move.


def distribution_shape(values: Array) -> DistributionShape | None:
    """Describe a sample of any size. Past the limit of Shapiro–Wilk, that many of its quantiles stand for it."""
    if len(values) > MOST_FOR_SHAPIRO_WILK:
        shares = (np.arange(MOST_FOR_SHAPIRO_WILK) + 0.5) / MOST_FOR_SHAPIRO_WILK
        values = np.sort(values)[(shares * len(values)).astype(np.intp)]
    if (test := shapiro_wilk(values)) is None:
        return None
    z = (values - values.mean()) / values.std()
    squares = z * z
    tail = min(max(ROWS_IN_A_TAIL / len(z), 0.01), 0.05)
    low, middle, high = np.sort(z)[np.rint(np.array([tail, 0.5, 1 - tail]) * (len(z) - 1)).astype(np.intp)]
    lean = (high + low - 2 * middle) / (high - low) if high > low else 0.0
    tails = special.ndtr((3 + 13.29 * np.log(np.abs(z).mean())) * np.sqrt(len(z) + 2) / 3.54)
    moments = float(squares @ z / len(z)), float(squares @ squares / len(z) - 3)
    return DistributionShape(test.statistic, test.p_value, *moments, float(tails), float(lean))


def check_normality(residuals: Residuals) -> Verdict:
    model, binary = residuals.model, residuals.response_kind == "binary"
    fit, standardized = model.fit, model.rows.standardized
    found = distribution_shape(standardized[residuals.free])
    if found is None or fit.df_residual < FEWEST_DF:
        return Verdict("not_checked", "too_few")
    p_value = found.p_value
    if p_value < SUGGESTIVE and _long_tails(found):
        p_value = min(p_value, found.tails_p_value)
    # Residuals that share few degrees of freedom repeat one another, as in pairs.
    p_value = float(special.ndtr(special.ndtri(p_value) * residuals.information**0.5))
    shape = _shape(found)
    bounds = NON_NORMAL_TAILS if _long_tails(found) else NON_NORMALITY
    status, reason = grade(p_value, fit.df_residual, (1 - found.w, bounds))
    apart = 0
    if binary:
        status, reason, shape = "problem", "clear", "binary"
    elif status == "problem" and shape != "heavy" and abs(found.skewness) < SKEWED:
        status, reason = "caution", "mild"  # Without a long tail, little goes wrong.
    elif status != "ok" and 0 < len(outliers := residuals.once(check_influence).unusual.outliers) <= MOST_SET_ASIDE:
        rest = np.delete(standardized, outliers)
        shape, apart = _shape_of_the_rest(rest, shape), len(outliers)
        is_harmless = apart <= RARE * fit.n and np.nanstd(rest) >= SAME_SPREAD * np.nanstd(standardized)
        if status == "problem" and shape == "outliers" and is_harmless:
            status, reason = "caution", "mild"
    needed = max(ROWS_FOR_AVERAGING, ROWS_FOR_SKEW * found.skewness**2) * max(fit.rank - 1, 1)
    # An estimate that rests on a few rows gains nothing from the number of the others.
    averaged_out = fit.n >= needed and fit.leverage.max() <= LEVERAGE_FOR_AVERAGING
    follows = None
    if status == "problem" and not model.errors.classical and not binary:
        # Robust errors give no prediction intervals, and allow for the unequal spread that makes tails look heavy.
        follows = "constant_variance" if residuals.once(check_spread).reason == "clear" else None
        status = "caution" if follows or averaged_out else status
    facts = {"shape": shape, "safe": bool(averaged_out), "outlier_count": apart}
    return Verdict(status, reason, p_value, facts, follows=follows, stands_alone=binary)


def _long_tails(found: DistributionShape) -> bool:
    """Tell whether the tails are longer than skew explains, which adds about 1.5 × skewness² to the kurtosis."""
    return found.excess_kurtosis > HEAVY_TAILED + 1.5 * found.skewness**2


def _shape(found: DistributionShape) -> str:
    # A few far values on one side make the skewness large; true skew also shows in the bulk.
    leans = found.lean * np.sign(found.skewness) >= LEANING
    side = "right" if found.skewness > 0 else "left"
    if abs(found.skewness) >= SKEWED and (leans or not _long_tails(found)):
        return side
    if found.excess_kurtosis >= HEAVY_TAILED:
        return "heavy"
    if found.excess_kurtosis < -HEAVY_TAILED / 2:
        return "light"
    return side if leans and abs(found.skewness) >= SLIGHTLY_SKEWED else "uneven"


def _shape_of_the_rest(rest: Array, shape: str) -> str:
    """Name the shape that is left without a few outliers, which can make any shape look heavy-tailed."""
    others = distribution_shape(rest[~np.isnan(rest)])
    if others is None or others.p_value >= SUGGESTIVE or 1 - others.w < NON_NORMAL_TAILS[0]:
        return "outliers"
    return own if (own := _shape(others)) in ("left", "right") else shape


def _quoted_test(residuals: Residuals) -> ResidualTest | None:
    test = None if residuals.model.fit.exact else shapiro_wilk(residuals.model.fit.weighted_residuals)
    return ResidualTest("shapiro_wilk", test.statistic, test.p_value) if test else None


CHECK = Check(
    "normality",
    check_normality,
    rank=4,
    caution_rank=6,
    symptoms=("influence",),
    test=_quoted_test,
    remedies=lambda possible, verdict: possible.rescalings(None) if not possible.binary else (),
)
