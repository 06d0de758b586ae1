"""Backward elimination and forward selection. R: step, drop1 and add1."""

from collections.abc import Iterator

import numpy as np

from regreport.columns import Array
from regreport.models.selection.candidates import Candidates, change_along, score, sweep, sweep_columns
from regreport.numerics.distributions import f_p_values
from regreport.records import read_only


@read_only(eq=False)
class Round:
    """The terms that may be dropped or added at one step, the best first, with the model that each would give."""

    terms: Array
    sse: Array
    size: Array  # The number of coefficients.
    df: Array
    f: Array
    p_value: Array
    helps: bool  # The first of them is a change for the better.


def rounds(candidates: Candidates, forward: bool, by: str, alpha: float) -> Iterator[Round]:
    """Yield each round, and then make its best change, for as long as the caller asks and any term can move."""
    fit, n = candidates.fit, candidates.n
    vectors, aliased = (candidates.to_add, 0) if forward else (candidates.to_drop, candidates.aliased)
    # The part of the response that the terms still out of the model could account for.
    effects = fit.effects * (np.arange(fit.rank) >= candidates.intercept)
    sse, size = (fit.sse + effects @ effects, int(candidates.intercept)) if forward else (fit.sse, fit.rank)
    waiting, blocks = np.ones(len(candidates.columns), bool), candidates.inside if forward else candidates.inside.T
    while True:
        terms = np.flatnonzero(waiting & ~blocks[waiting].any(axis=0))
        change, df = _changes(candidates, vectors, aliased, effects, terms)
        # As in R, a term that the others make is never added, and is dropped first, from the right.
        order = np.flatnonzero(df > 0) if forward or df.all() else np.flatnonzero(df == 0)[-1:]
        if not len(order):
            return
        terms, change, df = terms[order], change[order], df[order]
        new_sse, new_size = (np.maximum(sse - change, fit.sse), size + df) if forward else (sse + change, size - df)
        larger_sse, df_residual = (new_sse, n - new_size) if forward else (sse, n - size)
        f = change / np.where(df > 0, df, np.nan) / (larger_sse / df_residual)
        p_value = f_p_values(f, df, df_residual)
        if by == "p_value":  # F decides between p-values too small to hold.
            sign = 1 if forward else -1
            order = np.lexsort((-sign * f.astype(np.float32), sign * np.log(p_value + 1e-300).round(9)))
            helps = (p_value[order[0]] < alpha) == forward
        else:
            scores = score(by, new_sse, new_size, n)
            order = np.argsort(scores, kind="stable")
            helps = scores[order[0]] < score(by, sse, size, n)
        helps = helps or not df.all()
        found = Round(terms[order], new_sse[order], new_size[order], df[order], f[order], p_value[order], helps)
        yield found
        vectors, directions = sweep_columns(vectors, candidates.columns[found.terms[0]], aliased)
        effects = effects - (directions @ effects) @ directions
        sse, size = fit.sse + effects @ effects if forward else found.sse[0], found.size[0]
        waiting[found.terms[0]] = False


def _changes(candidates: Candidates, vectors: Array, aliased: int, effects: Array, terms: Array) -> tuple[Array, Array]:
    """Return each term's sum of squares and degrees of freedom. Terms of one width are tried together."""
    change, df, widths = np.zeros(len(terms)), np.zeros(len(terms), np.intp), candidates.widths[terms]
    for width in set(widths.tolist()):
        alike = widths == width
        stack = vectors[candidates.columns_of(terms[alike]).reshape(-1, width)]
        change[alike], df[alike] = change_along(sweep(stack, width, aliased)[1], effects)
    return change, df


def stepwise(candidates: Candidates, forward: bool, by: str, alpha: float) -> tuple[list[int], list[Round]]:
    """Return the chosen terms, in their order of entry, and the rounds up to any that finds no change to help."""
    held = []
    for found in rounds(candidates, forward, by, alpha):
        held.append(found)
        if not found.helps:
            break
    moved = [int(found.terms[0]) for found in held if found.helps]
    return moved if forward else [term for term in range(len(candidates.columns)) if term not in moved], held
