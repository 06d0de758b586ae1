"""Are the errors far enough from normal to matter?"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from regreport.columns import Array
from regreport.diagnostics.normality import Shape, distribution_shape
from regreport.findings.checks import thresholds
from regreport.findings.checks.directions import Directions
from regreport.findings.checks.verdict import Verdict, grade


@dataclass(frozen=True)
class Departure:
    shape: str  # right, left, heavy, light, uneven, outliers (normal but for them) or binary.
    averaged_out: bool  # There are rows enough for tests and confidence intervals to hold anyway.


def check_normality(directions: Directions, outliers: Array, binary: bool = False) -> Verdict:
    fit, standardized = directions.model.fit, directions.measures.standardized
    found = distribution_shape(standardized[directions.free])
    if found is None or fit.df_residual < thresholds.FEWEST_DF:
        return Verdict("not_checked", "too_few")
    p_value = found.p_value
    if p_value < thresholds.SUGGESTIVE and _long_tails(found):
        p_value = min(p_value, found.tails_p_value)
    # Residuals that share few degrees of freedom repeat one another, as in pairs.
    p_value = float(special.ndtr(special.ndtri(p_value) * directions.information**0.5))
    shape = _shape(found)
    bounds = thresholds.NON_NORMAL_TAILS if _long_tails(found) else thresholds.NON_NORMALITY
    status, reason = grade(p_value, fit.df_residual, (1 - found.w, bounds))
    if binary:
        status, reason, shape = "problem", "clear", "binary"
    elif status == "problem" and shape in ("light", "uneven"):
        status, reason = "caution", "mild"  # Without a long tail, little goes wrong.
    elif status != "ok" and 0 < len(outliers) <= 2:
        rest = np.delete(standardized, outliers)
        others = distribution_shape(rest[~np.isnan(rest)])
        shape = "outliers" if others is None or others.p_value >= thresholds.SUGGESTIVE else shape
    needed = max(thresholds.ROWS_FOR_AVERAGING, thresholds.ROWS_FOR_SKEW * found.skewness**2) * max(fit.rank - 1, 1)
    # An estimate that rests on a few rows gains nothing from the number of the others.
    averaged_out = fit.n >= needed and fit.leverage.max() <= thresholds.LEVERAGE_FOR_AVERAGING
    return Verdict(status, reason, Departure(shape, bool(averaged_out)), p_value)


def _long_tails(found: Shape) -> bool:
    """More than skew explains: one long tail raises the kurtosis by about 1.5 times the squared skewness."""
    return found.excess_kurtosis > thresholds.HEAVY_TAILED + 1.5 * found.skewness**2


def _shape(found: Shape) -> str:
    # A few far values on one side make the skewness large; true skew also shows in the bulk.
    leans = found.lean * np.sign(found.skewness) >= thresholds.LEANING
    if abs(found.skewness) >= thresholds.SKEWED and (leans or not _long_tails(found)):
        return "right" if found.skewness > 0 else "left"
    if found.excess_kurtosis >= thresholds.HEAVY_TAILED:
        return "heavy"
    return "light" if found.excess_kurtosis < -thresholds.HEAVY_TAILED / 2 else "uneven"
