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
    p_value = float(special.ndtr(special.ndtri(found.p_value) * directions.information**0.5))
    status, reason = grade(p_value, fit.df_residual, (1 - found.w, thresholds.NON_NORMALITY))
    shape = _shape(found)
    if binary:
        status, reason, shape = "problem", "clear", "binary"
    elif status == "problem" and shape in ("light", "uneven"):
        status, reason = "caution", "mild"  # Without a long tail, little goes wrong.
    elif status != "ok" and 0 < len(outliers) <= 2:
        rest = np.delete(standardized, outliers)
        others = distribution_shape(rest[~np.isnan(rest)])
        shape = "outliers" if others is None or others.p_value >= thresholds.SUGGESTIVE else shape
    # An estimate that rests on a few rows gains nothing from the number of the others.
    rows = min(fit.n / max(fit.rank - 1, 1), 20 / fit.leverage[directions.free].max())
    averaged_out = rows >= thresholds.ROWS_FOR_AVERAGING * max(found.skewness**2 / 4, 0.5)
    return Verdict(status, reason, Departure(shape, bool(averaged_out)), p_value)


def _shape(found: Shape) -> str:
    # One long tail raises the kurtosis too, by about 1.5 times the squared skewness.
    both_tails = found.excess_kurtosis > thresholds.HEAVY_TAILED + 3 * found.skewness**2
    if abs(found.skewness) >= thresholds.SKEWED and not both_tails:
        return "right" if found.skewness > 0 else "left"
    if found.excess_kurtosis >= thresholds.HEAVY_TAILED:
        return "heavy"
    return "light" if found.excess_kurtosis < -thresholds.HEAVY_TAILED / 2 else "uneven"
