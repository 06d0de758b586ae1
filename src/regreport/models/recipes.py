"""Tells from their values whether a column is a power, a logarithm or a product of others."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from regreport.columns import Array, Column
from regreport.formula import Evaluator, Node, call, name_node, number_node
from regreport.models.sample import LARGEST
from regreport.numerics.positions import scattered

FEWEST_ROWS = 6
COARSEST = 0.1  # The most that rounding may blur a column, as a share of its SD.
_PROBES = 32  # The rows on which every candidate is tried first.
_ROWS_FOR_DIGITS = 500
_LOG_BASES = {"log": np.e, "log10": 10.0, "log2": 2.0}


def find_recipe(child: Column, parents: Mapping[str, Column], powers: Mapping[str, tuple[float, ...]]) -> Node | None:
    """Return the expression that gives `child` in every row, but for rounding. The rows have no gaps in `child`.

    Any parent may be logged. One in `powers` may also be raised to those, or be multiplied by another that is.
    """
    values = child.values
    if len(values) < FEWEST_ROWS:
        return None
    rows = np.union1d(scattered(len(values), _PROBES), [values.argmin(), values.argmax()])
    probes = {name: column.take(rows) for name, column in parents.items()}
    with np.errstate(all="ignore"):
        if not 0 < np.ptp(values[rows]) < LARGEST:
            return None
        for recipe in _candidates(values[rows], probes, powers):
            if _reproduces(recipe, values[rows], probes) and _reproduces(recipe, values, parents):
                return recipe
    return None


def _candidates(y: Array, parents: Mapping[str, Column], powers: Mapping[str, tuple[float, ...]]) -> Iterator[Node]:
    for name, follows in zip(parents, _follows(y, np.column_stack([p.values for p in parents.values()])), strict=True):
        if follows and parents[name].kind == "number" and len(np.unique(x := parents[name].values)) > 2:
            yield from _logs(y, name_node(name), x)
            yield from _powers(y, name_node(name), x, powers.get(name, ()))
    factors: list[tuple[Node, Array]] = []
    for name, column in ((name, column) for name, column in parents.items() if name in powers):
        if column.kind != "text":
            factors.append((name_node(name), column.values))
        elif len(column.levels) == 2:
            conditions = (call("(", call("==", name_node(name), Node("string", level))) for level in column.levels)
            factors += zip(conditions, (1 - column.values, column.values), strict=True)
    if len(factors) > 1:
        yield from _products(y, factors)


def _follows(y: Array, x: Array) -> Array:
    """Tell for each column of `x` whether a logarithm, a power or a parabola in it comes close to `y`."""
    line = (x - x.mean(axis=0)) / x.std(axis=0)
    bend = line**2 - line * (line**3).mean(axis=0)
    curves = np.array([line, bend, np.log(x), np.log1p(x), np.sqrt(x), x**3, x**4])
    curves -= curves.mean(axis=1, keepdims=True)
    shares = ((y - y.mean()) @ curves) ** 2 / (curves**2).sum(axis=1) / (len(y) * y.var())
    shares[1] += shares[0]
    return np.asarray((shares >= 1 - COARSEST**2).any(axis=0))


def _logs(y: Array, node: Node, x: Array) -> Iterator[Node]:
    for inner, logs in ((node, np.log(x)), (call("+", node, number_node(1)), np.log1p(x))):
        for function, base in _LOG_BASES.items():
            gaps = logs / np.log(base) - y
            if gaps.std() <= COARSEST * y.std():
                zeros = round(gaps.mean() * np.log10(base))  # The parent may have been in thousands.
                if inner is node or not zeros:
                    yield call(function, _times(inner, 10.0**-zeros))


def _powers(y: Array, node: Node, x: Array, powers: tuple[float, ...]) -> Iterator[Node]:
    for power in powers:
        raised = call("sqrt", node) if power == 0.5 else call("^", node, number_node(power))
        yield from _multiples(y, raised, x**power, [x])
    if 2 in powers and len(np.unique(x)) > 4:
        centred = x - x.mean()
        (_, slope, bend), *_ = np.linalg.lstsq(np.vander(centred / x.std(), 3, increasing=True), y, rcond=None)
        centre = x.mean() - x.std() * slope / bend / 2
        if x.min() <= centre <= x.max() and _is_multiple(y, (x - centre) ** 2):
            for short in _shortened(centre):
                inner = call("(", call("-" if short > 0 else "+", node, number_node(abs(short))))
                yield from _multiples(y, call("^", inner, number_node(2)), (x - short) ** 2, [x])


def _products(y: Array, factors: list[tuple[Node, Array]]) -> Iterator[Node]:
    x = np.column_stack([values for _, values in factors])
    explained = (x.T @ (y[:, None] * x)) ** 2 / ((x**2).T @ x**2)
    close = y @ y - explained <= len(y) * (COARSEST * y.std()) ** 2
    for i, j in combinations(np.flatnonzero(close.any(axis=0)), 2):
        if close[i, j]:
            product = call("*", factors[i][0], factors[j][0])
            yield from _multiples(y, product, x[:, i] * x[:, j], [x[:, i], x[:, j]])


def _is_multiple(y: Array, made: Array) -> bool:
    return bool(np.mean((y - made * (made @ y) / (made @ made)) ** 2) <= COARSEST**2 * y.var())


def _multiples(y: Array, node: Node, made: Array, parts: list[Array]) -> Iterator[Node]:
    """Yield the expression in each scale that may give `y`, unless a straight line in one of its parts does as well."""
    if not _is_multiple(y, made) or not (scale := made @ y / (made @ made)) > 0:
        return
    miss = np.mean((y - scale * made) ** 2)
    if all(4 * miss < y.var() * (1 - np.corrcoef(y, part)[0, 1] ** 2 - 1e-12) for part in parts):
        scales = [10.0 ** round(np.log10(scale)), *(_shortened(scale) if len(np.unique(y)) > 4 else ())]
        yield from (_times(node, short) for short in scales)


def _shortened(value: float) -> list[float]:
    return list(dict.fromkeys(float(f"{value:.{digits}g}") for digits in range(1, 10)))


def _times(node: Node, scale: float) -> Node:
    if scale == 1:
        return node
    divisor = round(1 / scale)
    if abs(divisor * scale - 1) < 1e-6:
        return call("/", node, number_node(divisor))
    return call("*", number_node(scale), node)


def _reproduces(recipe: Node, values: Array, parents: Mapping[str, Column]) -> bool:
    made = Evaluator(parents)(recipe).values
    misses = np.abs(made - values)
    if not np.mean(misses**2) <= COARSEST**2 * values.var():
        return False
    if misses.max() <= 1e-12 * np.abs(values).max():
        return True
    slack = _rounding(values)
    for name in recipe.columns:  # The column may have been worked out before its parents were rounded.
        if not (parent := parents[name]).is_factor and not np.isin(parent.values, (0, 1)).all():
            moved = Column(name, "number", parent.values + np.copysign(_rounding(parent.values), parent.values))
            slack = slack + 1.5 * np.abs(Evaluator({**parents, name: moved})(recipe).values - made)
    return bool((misses <= slack).all())


def _rounding(values: Array) -> Array:
    """Return how far each value may be from the truth, given the decimals and the digits that the column shows."""
    seen = values[scattered(len(values), _ROWS_FOR_DIGITS)]
    seen = seen[seen != 0]

    def unit(of: Array) -> Array:
        return 10 ** np.floor(np.log10(np.abs(of)))

    # Single precision, as in a Stata file, keeps about seven digits however many are written.
    return 0.51 * np.maximum(decimal_step(seen), decimal_step(seen / unit(seen)) * unit(values)) + 1e-6 * np.abs(values)


def decimal_step(values: Array) -> float:
    """Return the worth of the last decimal that these values need, or 0 if they need very many."""
    steps = (10.0**-k for k in range(9) if (np.abs(np.round(values, k) - values) <= 1e-11 * np.abs(values)).all())
    return next(steps, 0.0)
