"""Freedman and Lane's permutation test: shuffles the residuals of the model without a term, and tests the term again.

Rows in clusters cannot change places, so each cluster's residuals keep or change their sign together instead.
"""

from collections.abc import Mapping

import numpy as np

from regreport.columns import Array
from regreport.models.bootstrap import batches, sampling_units
from regreport.models.covariance import residual_divisors, sample_size_factor
from regreport.models.linear import LinearModel
from regreport.progress import Progress


class TermShuffler:
    """Tests the part of the mean along some orthonormal directions of the fit's basis, by the errors in use."""

    def __init__(self, model: LinearModel, directions: Array) -> None:
        fit, kind = model.fit, model.covariance.kind
        self._fit, self._directions, self._is_classical = fit, directions, model.errors.classical
        self._units, self._clusters = sampling_units(model)
        columns = fit.basis @ directions
        self.residuals = fit.weighted_residuals + columns @ (fit.effects @ directions)
        self._columns = None if self._is_classical else columns.T / residual_divisors(fit, kind)
        self._factor = sample_size_factor(fit, kind, self._units)

    def statistics(self, responses: Array) -> tuple[Array, Array]:
        """Return, for each row of responses, its part along the first direction, and Wald's F."""
        fit = self._fit
        effects = responses @ fit.basis
        along = effects @ self._directions
        if self._columns is None:
            sse = self.residuals @ self.residuals - (effects**2).sum(axis=1)
            variances, parts = sse[:, None] / fit.df_residual, along
        else:
            scores = (responses - effects @ fit.basis.T)[:, None, :] * self._columns
            if self._clusters is not None:
                cells = self._clusters + self._units * np.arange(along.size)[:, None]
                scores = np.bincount(cells.ravel(), scores.ravel()).reshape(*along.shape, -1)
            variances, axes = np.linalg.eigh(scores @ scores.transpose(0, 2, 1) * self._factor)
            parts = np.einsum("bi,bij->bj", along, axes)
        return along[:, 0], (parts**2 / np.maximum(variances, 1e-30 * fit.sse)).mean(axis=1)


def shuffled_statistics(
    model: LinearModel, directions: Mapping[int, Array], count: int, seed: list[int], progress: Progress
) -> dict[int, Array]:
    """Return, for each term, the two `statistics` of the data and then of each shuffle. All get the same shuffles."""
    n, (units, clusters), found, total = model.fit.n, sampling_units(model), {}, count * len(directions)
    for position, (term, own) in enumerate(directions.items()):
        shuffler, rng = TermShuffler(model, own), np.random.default_rng(seed)
        residuals, values = shuffler.residuals, np.empty((2, 1 + count))
        values[:, :1] = shuffler.statistics(residuals[None])

        def overall(unit: str, done: int, _: int, before: int = position * count) -> None:
            progress(unit, before + done, total)

        for batch in batches(count, n * own.shape[1], "shuffle", overall):
            size = batch.stop - batch.start
            if clusters is None:
                responses = rng.permuted(np.tile(residuals, (size, 1)), axis=1)
            else:
                responses = residuals * np.where(rng.random((size, units)) < 0.5, -1, 1)[:, clusters]
            values[:, 1:][:, batch] = shuffler.statistics(responses)
        found[term] = values
    return found
