"""The sentences on a response that has two values, is a count, or piles up at one end."""

from typing import Any

import numpy as np

from regreport.results.response import Pile
from regreport.wording.context import Wording


def pile_facts(words: Wording, piles: list[Pile]) -> list[dict[str, Any]]:
    return [{"side": pile.side, "value": words.y.value(pile.value), "share": pile.share} for pile in piles]


def _passed_bounds(words: Wording) -> list[dict[str, Any]]:
    """Return each bound that some fitted values pass, with their number."""
    values, fitted = words.results.response_values, words.rows.fitted
    slack = 1e-9 * words.results.response_size
    lowest = values.lowest if {"count", "floor"} & {*values.patterns} else -np.inf
    highest = values.highest if "ceiling" in values.patterns else np.inf
    sides = (("below", lowest, fitted < lowest - slack), ("above", highest, fitted > highest + slack))
    return [
        {"side": side, "value": words.y.value(bound), "rows": int(np.count_nonzero(beyond))}
        for side, bound, beyond in sides
        if beyond.any()
    ]


def response_note(words: Wording) -> str:
    results, say = words.results, words.say.response
    values, factors = results.response_values, [results.value(node).is_factor for node in words.formula.variables]
    if values.binary:
        return say.binary(mean=not factors, groups=all(factors))
    if not factors or not (values.piles or results.diagnosis.count_matters):
        return ""
    piles = pile_facts(words, list(values.piles))
    return say.note(count=values.count, piles=piles, large=bool(values.large_piles), passed=_passed_bounds(words))


def response_caveat(words: Wording) -> str:
    """Return the summary's sentence on the response, where its kind changes how far to trust the fit."""
    results, say = words.results, words.say.response
    values = results.response_values
    if not words.formula.variables or not (values.large_piles or results.diagnosis.count_matters):
        return ""
    return say.caveat(count=values.count, piles=pile_facts(words, values.large_piles))
