"""Box and Cox's choice of a power for the response. R: MASS::boxcox."""

from collections.abc import Callable

import numpy as np
from scipy import special

from regreport.columns import Array
from regreport.models.linear import LinearModel
from regreport.results.checks import BoxCox

WIDEST = 3.0  # The search runs from minus this power to plus it.
_STEP = 0.02


def box_cox(model: LinearModel, y: Array) -> BoxCox | None:
    """Return the likeliest power of `y` for this model's predictors, or None if the data set it no bounds."""
    shift = float(y.min() == 0)
    if y.min() < 0 or (shift and (y % 1).any()) or model.fit.constant is None or model.fit.df_residual < 3:
        return None
    deviance, cutoff = _profile(model, y + shift), float(special.chdtri(1, 1 - model.level))
    if len(rows := model.screening_rows) < len(y):
        # With so many rows the profile is a parabola near its peak, and a part of them finds where that is.
        power = _lowest(_profile(model.screening_model, y[rows] + shift))
        for _ in range(5):
            below, middle, above = (deviance(power + side * _STEP) for side in (-1, 0, 1))
            bend = max((below + above - 2 * middle) / _STEP**2, 1e-9)
            move = (below - above) / (2 * _STEP) / bend
            power += move
            if not abs(move) > 2 * _STEP or abs(power) > WIDEST:
                break
        low, high = power + np.array([-1, 1]) * np.sqrt(2 * cutoff / bend)
    else:
        power = _lowest(deviance)
        height = deviance(power) + cutoff
        low, high = (_crossing(deviance, height, power, end) for end in (-WIDEST, WIDEST))
    return BoxCox(float(power), float(low), float(high), bool(shift)) if low > -WIDEST and high < WIDEST else None


def _profile(model: LinearModel, y: Array) -> Callable[[float], float]:
    """Return the function that gives −2 × the log-likelihood of each power, but for a constant."""
    fit, logs = model.fit, np.log(y)
    logs -= logs.mean()  # Measured in its geometric mean, the response needs no Jacobian.

    def deviance(power: float) -> float:
        with np.errstate(all="ignore"):
            z = np.expm1(power * logs) / power if power else logs
            z = z if fit.root_weights is None else z * fit.root_weights
            residuals = z - fit.project(z)
            return float(np.nan_to_num(fit.n * np.log(residuals @ residuals), nan=1e300, posinf=1e300, neginf=-1e300))

    return deviance


def _lowest(deviance: Callable[[float], float]) -> float:
    power, step = 0.0, WIDEST / 3
    for _ in range(7):
        power = min(power + step * np.arange(-3, 4), key=deviance)
        step /= 3
    return float(power)


def _crossing(deviance: Callable[[float], float], height: float, inside: float, outside: float) -> float:
    """Return the power between these two at which the deviance reaches this height, or `outside` if there is none."""
    for _ in range(13):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if deviance(middle) < height else (inside, middle)
    return outside
