"""A first look at the data as plain data, for the JSON file."""

from typing import Any

from regreport.results.exploration import Distribution, Exploration, Explored


def exploration_record(found: Exploration) -> dict[str, Any]:
    return {
        "numeric": [_numeric(one) for one in found.distributions],
        "categorical": [{"variable": _name(one), "n": one.n, "counts": dict(one.counts)} for one in found.categories],
        "correlations": found.correlations,
        "left_out": [{"column": name, "reason": why} for why, names in found.left_out.items() for name in names],
        "suggested_formula": found.suggestion,
    }


def _name(found: Explored) -> str:
    return found.node.head if found.node.kind == "name" else found.node.core.text


def _numeric(found: Distribution) -> dict[str, Any]:
    origin = found.column.origin  # A date is in days since 1970-01-01.
    quantiles = dict(zip(("min", "q1", "median", "q3", "max"), found.five_numbers + origin, strict=True))
    return {"variable": _name(found), "n": found.n, "mean": found.mean + origin, "sd": found.sd, **quantiles}
