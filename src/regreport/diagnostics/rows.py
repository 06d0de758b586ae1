"""What each row does to the fit. Every leave-one-out measure comes from the one QR, with no refit."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from regreport.columns import Array
from regreport.models.least_squares import Fit

_MOST_LEVERS = 2_000


@dataclass(frozen=True, eq=False)
class RowMeasures:
    """All but the leverage are NaN for a row with leverage 1, and wherever else they are undefined."""

    fit: Fit

    @property
    def leverage(self) -> Array:
        """R: hatvalues."""
        return self.fit.leverage

    @cached_property
    def _one_minus_leverage(self) -> Array:
        room = 1 - self.leverage
        room[room == 0] = np.nan
        return room

    @cached_property
    def standardized(self) -> Array:
        """R: rstandard."""
        sigma = np.nan if self.fit.exact else self.fit.sigma
        return self.fit.weighted_residuals / np.sqrt(self._one_minus_leverage) / sigma

    @cached_property
    def sigma(self) -> Array:
        """σ̂ without the row. R: influence()$sigma."""
        df = self.fit.df_residual
        rest = self.fit.sse - self.fit.weighted_residuals**2 / self._one_minus_leverage
        rest[rest < 1e-14 * self.fit.sse] = 0  # The other rows fit exactly.
        return np.sqrt(rest / (df - 1 if df > 1 else np.nan))

    @cached_property
    def studentized(self) -> Array:
        """R: rstudent."""
        return self.standardized * self.fit.sigma / np.where(self.sigma > 0, self.sigma, np.nan)

    @cached_property
    def cooks_distance(self) -> Array:
        """R: cooks.distance."""
        return self.standardized**2 * self.leverage / self._one_minus_leverage / self.fit.rank

    @cached_property
    def dffits(self) -> Array:
        """R: dffits."""
        return self.studentized * np.sqrt(self.leverage / self._one_minus_leverage)


def residual_chance(squared: Array | float, df: int) -> Array:
    """The chance that one row's squared standardized residual is this large, under normal errors."""
    return special.betainc((df - 1) / 2, 0.5, np.clip(1 - squared / df, 0, 1))


def cooks_chance(fit: Fit, distance: float) -> float:
    """A bound on the chance that normal errors give any row of this design so large a Cook's distance."""
    leverage = fit.leverage[(fit.leverage > 0) & (fit.leverage < 1)]
    if len(leverage) > _MOST_LEVERS:  # The rest add next to nothing.
        leverage = np.partition(leverage, -_MOST_LEVERS)[-_MOST_LEVERS:]
    return float(residual_chance(distance * fit.rank * (1 - leverage) / leverage, fit.df_residual).sum())


@dataclass(frozen=True)
class JointInfluence:
    cooks_distance: float
    p_value: float  # That the rows follow the same model as the rest.
    least_miss: float  # The smallest of their errors as predicted from the rest, in standard errors.


def joint_influence(fit: Fit, rows: Array) -> JointInfluence | None:
    """For a few rows left out together, which can hide one another singly. None if the rest cannot be fitted."""
    basis, residuals, df = fit.basis[rows], fit.weighted_residuals[rows], fit.df_residual - len(rows)
    room = np.eye(len(rows)) - basis @ basis.T
    if df < 1 or np.linalg.eigvalsh(room)[0] < 1e-9:
        return None
    inverse = np.linalg.inv(room)
    misses = inverse @ residuals
    variance = max(fit.sse - misses @ residuals, 1e-14 * fit.sse) / df
    return JointInfluence(
        float(((misses @ basis) ** 2).sum() / fit.rank / fit.sigma**2),
        float(special.fdtrc(len(rows), df, misses @ residuals / len(rows) / variance)),
        float(np.min(np.abs(misses) / np.sqrt(variance * np.diag(inverse)))),
    )


def shared_shift_sum_sq(fit: Fit, rows: Array) -> float:
    """What one indicator for all these rows would take from the residual sum of squares."""
    room = len(rows) - (fit.basis[rows].sum(axis=0) ** 2).sum()
    return float(fit.weighted_residuals[rows].sum() ** 2 / room) if room > 1e-9 else 0.0
