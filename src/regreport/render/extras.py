"""The interval for r, partial correlations, η² and ω², and cell means, as entries of the JSON file."""

from dataclasses import asdict
from typing import Any

import numpy as np

from regreport.results import Results


def partial_columns(results: Results) -> dict[str, Any]:
    found, unknown = results.extras.partial, np.full(len(results.model_columns), np.nan)
    return {"partial_r": found.partial if found else unknown, "semipartial_r": found.semipartial if found else unknown}


def correlation_ends(results: Results) -> dict[str, Any]:
    found = results.extras.r_interval
    return {"correlation_low": found and found.low, "correlation_high": found and found.high}


def extra_entries(results: Results) -> dict[str, Any]:
    terms, sizes = results.formula.terms, results.extras.effect_size
    entries: dict[str, Any] = {"effect_sizes": [asdict(size) | {"term": terms[size.term].label} for size in sizes]}
    if found := results.extras.means:
        factors = found.down, found.across
        entries["cell_means"] = {
            "factors": [factor.node.text for factor in factors],
            "levels": [factor.column.levels for factor in factors],
            "n": found.counts,
            "means": found.means,
        }
    return entries
