"""Orthogonal polynomials by their three-term recurrence, scaled as R's poly() scales them."""

import numpy as np

from regreport.columns import Array
from regreport.records import read_only


@read_only()
class OrthogonalPolynomials:
    """p₀ = 1/norms[0], and pₖ₊₁ = ((x − centres[k])·pₖ − norms[k]·pₖ₋₁) / norms[k + 1]."""

    centres: tuple[float, ...]
    norms: tuple[float, ...]

    @classmethod
    def of(cls, x: Array, degree: int) -> "OrthogonalPolynomials":
        centres, norms, mean = [], [np.sqrt(len(x))], x.mean()
        before, current = np.zeros_like(x), np.full_like(x, 1 / norms[0])
        for _ in range(degree):
            centres.append(mean + (x - mean) @ current**2)
            following = (x - centres[-1]) * current - norms[-1] * before
            norms.append(np.linalg.norm(following))
            before, current = current, following / norms[-1]
        return cls(tuple(map(float, centres)), tuple(map(float, norms)))

    def at(self, x: Array) -> Array:
        columns = [np.zeros_like(x), np.full_like(x, 1 / self.norms[0])]
        for k, centre in enumerate(self.centres):
            columns.append(((x - centre) * columns[-1] - self.norms[k] * columns[-2]) / self.norms[k + 1])
        return np.stack(columns[2:], axis=-1)
