"""A fitted model, and the two questions that all inference comes down to: an estimate and a joint test."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from regreport.columns import Array
from regreport.errors import RegreportError
from regreport.formula import Formula
from regreport.models.covariance import Covariance, covariance
from regreport.models.design import Design, build_design
from regreport.models.least_squares import Fit, least_squares
from regreport.models.sample import Sample
from regreport.numerics.distributions import f_p_value, t_critical, t_p_value


@dataclass(frozen=True, eq=False)
class Estimate:
    """One estimate, or an array of them that indexing splits up. What is undefined is NaN."""

    value: Any
    std_error: Any
    statistic: Any
    p_value: Any
    low: Any
    high: Any

    def __getitem__(self, index: int) -> "Estimate":
        return Estimate(*(float(getattr(self, part.name)[index]) for part in fields(self)))


@dataclass(frozen=True)
class FTest:
    df: float
    df_residual: float
    sum_sq: float
    f: float
    p_value: float


@dataclass(frozen=True, eq=False)
class Model:
    design: Design
    fit: Fit
    covariance: Covariance
    level: float

    @property
    def formula(self) -> Formula:
        return self.design.formula

    @property
    def sample(self) -> Sample:
        return self.design.sample

    @property
    def classical(self) -> bool:
        return self.covariance.kind == "classical"

    @cached_property
    def fitted(self) -> Array:
        return self.design.response - self.fit.residuals

    @cached_property
    def critical_t(self) -> float:
        return t_critical(self.level, self.covariance.df)

    @cached_property
    def term_columns(self) -> tuple[Array, ...]:
        """For each term, the positions of its columns, aliased or not."""
        terms = np.array([column.term for column in self.design.columns])
        return tuple(np.flatnonzero(terms == term) for term in range(len(self.formula.terms)))

    @cached_property
    def live_terms(self) -> tuple[int, ...]:
        """The terms that are not wholly aliased."""
        return tuple(sorted({self.design.columns[j].term for j in self.fit.kept} - {-1}))

    def estimate(self, rows: Array, offset: Array | float = 0.0) -> Estimate:
        """rows·β + offset, for rows of a design matrix or differences of them."""
        value = self.fit.value(rows) + offset
        error = np.sqrt(self.covariance.variance(self.fit.coordinates(rows)))
        statistic = value / np.where(error > 0, error, np.nan)
        margin = self.critical_t * error
        return Estimate(
            value, error, statistic, t_p_value(statistic, self.covariance.df), value - margin, value + margin
        )

    @cached_property
    def coefficients(self) -> Estimate:
        rows = np.eye(len(self.design.columns))
        rows[self.fit.aliased] = np.nan
        return self.estimate(rows)

    def test(self, directions: Array) -> FTest:
        """Wald's F test that the mean has no part along these orthonormal columns of the basis.

        With classical errors it is the usual F test.
        """
        df, spread = directions.shape[1], self.covariance
        along = self.fit.effects @ directions
        along = np.where(abs(along) < 2e-15 * np.linalg.norm(self.fit.effects), 0, along)
        f = np.nan
        if df and not np.isnan(spread.variance(directions.T)).any():
            variances, axes = np.linalg.eigh(directions.T @ spread.matrix @ directions)
            if variances[0] > spread.noise:
                f = float(((along @ axes) ** 2 / variances).mean())
        return FTest(df, spread.df, float(along @ along), f, f_p_value(f, df, spread.df))

    def test_columns(self, positions: Array) -> FTest:
        """The joint test that these coefficients are all zero."""
        rows = np.eye(len(self.design.columns))[positions[~np.isnan(self.fit.coefficients[positions])]]
        return self.test(np.linalg.qr(self.fit.coordinates(rows).T)[0])

    def without(self, positions: Array) -> "Model":
        """The same model, coded the same way, refitted without these rows of the sample."""
        keep = np.ones(self.fit.n, dtype=bool)
        keep[positions] = False
        return fit_design(self.design.take(keep), self.covariance.kind, self.level)


def fit_design(design: Design, se: str, level: float) -> Model:
    sample = design.sample
    fit = least_squares(design.matrix(), design.response - design.offset(), sample.weights, design.formula.intercept)
    return Model(design, fit, covariance(fit, se, sample.clusters), level)


def fit_model(formula: Formula, sample: Sample, se: str = "classical", level: float = 0.95) -> Model:
    model = fit_design(build_design(formula, sample), se, level)
    width, fit = len(model.design.columns), model.fit
    if fit.rank == fit.n < width:
        raise RegreportError(
            f"the model has {width:,} coefficients and only {fit.n:,} usable rows, too few to estimate them.\n"
            "Use fewer terms, or more rows."
        )
    if not fit.rank:
        raise RegreportError("every predictor is zero in every row, so there is nothing to estimate.")
    return model
