"""The fitted equation for each group, where the model has one factor or indicator beside its numeric terms."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from regreport.results.models import ModelColumn
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.equation import column_name

MOST_GROUPS = 6
MOST_TERMS = 4


def equations(words: Wording) -> list[str]:
    results = words.results
    live = results.predictors.live
    indicators = [p for p in live if words.name(p).is_zero_one and p.variables[0].kind == "name"]
    factors = [p for p in live if p.shape == "factor"] or [p for p in indicators if len(indicators) < len(live)]
    if len(factors) != 1 or len(factors[0].variables) > 1 or results.aliases or words.formula.offsets:
        return []
    variable = factors[0].variables[0]
    levels = results.value(variable).levels or ("0", "1")
    # The model columns that share their numeric part add up to one coefficient in a group's equation.
    shared: dict[str, list[tuple[int, int | None]]] = defaultdict(list)
    for j, column in enumerate(results.model_columns):
        if any(index is not None for node, index in column.parts if node.text != variable.text):
            return []  # The coefficients of poly() cannot be worked with by hand.
        level = next(
            (1 if index is None else index for node, index in column.parts if node.text == variable.text), None
        )
        shared[_numeric_part(words, column, variable.text)].append((j, level))
    # Without an interaction only the intercepts differ, which is worth showing only for parallel lines.
    most = MOST_TERMS if results.predictors.moderators(factors[0]) else 2
    is_told = 1 < len(levels) <= MOST_GROUPS and any(shared) and len(shared) <= most
    if not is_told or np.isnan(results.coefficients.value).any():
        return []
    x, found = words.name(factors[0]), []
    for index, name in enumerate(levels):
        terms = [
            (_coefficient(words, [j for j, level in shared[part] if level in (None, index)]), part)
            for part in sorted(shared, key=bool)
        ]
        equation = words.say.model.fitted(terms=terms, more=0, offsets=[])
        found.append(words.say.terms.group_equation(group=words.say.phrases.named(x=x, value=name), equation=equation))
    return found


def _numeric_part(words: Wording, column: ModelColumn, factor: str) -> str:
    return column_name(words, replace(column, parts=tuple(part for part in column.parts if part[0].text != factor)))


def _coefficient(words: Wording, columns: list[int]) -> str:
    """Format the sum of these coefficients, finely enough to give a prediction to its last digit."""
    results = words.results
    value = float(results.coefficients.value[columns].sum())
    if not columns:
        return "0"
    if results.statement:
        return numbers.shortest(value, numbers.decimals_for(value, 6))
    size = round(np.log10(results.column_sizes[columns].max()))
    return numbers.fixed(value, max(numbers.decimals_for(value), words.decimals + size))
