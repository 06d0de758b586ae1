"""The fitted equation, with enough digits that it gives the predictions printed beside it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from regreport.models.design import ModelColumn
from regreport.models.prediction import Predictions
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.predictions import MOST_TOLD, prediction_decimals, residual_decimals

MOST_TERMS = 12


@dataclass(frozen=True)
class Equation:
    population: str
    legend: str
    fitted: str


def column_name(words: Wording, column: ModelColumn) -> str:
    """A model column in the user's words: 'dose × [supplement = VC]'."""
    parts = []
    for node, index in column.parts:
        value = words.model.design.value(node)
        x = words.vocabulary.variable(node, value)
        if value.is_factor and index is not None:
            owner = next((p for p in words.study.predictors.all if p.node.text == node.text), None)
            parts.append(words.say.phrases.indicator(words.name(owner) if owner else x, value.levels[index]))
        elif index is not None:
            parts.append(x.label + numbers.subscript(index + 1))
        else:
            parts.append(f"({x})" if node.core.is_operator and node.core.head != "^" else x.label)
    return " × ".join(parts)


def log_note(words: Wording) -> str:
    formula = words.model.formula
    nodes = (node for tree in (formula.response, *formula.variables, *formula.offsets) for node, _ in tree.walk())
    return words.say.model.natural_log() if any(node.is_call("log") and len(node.args) == 1 for node in nodes) else ""


def write_equation(words: Wording, coefficients: Mapping[int, str] | None = None) -> Equation:
    model, study, say = words.model, words.study, words.say.model
    printed = coefficients or printed_coefficients(words, study.explained, study.predictions)
    names = {j: column_name(words, model.design.columns[j]) for j in list(printed)[:MOST_TERMS]}
    numbered = list(enumerate(names.values(), 0 if model.formula.intercept else 1))
    offsets = [words.vocabulary.variable(node.args[0]) for node in model.formula.offsets]
    more, single = len(printed) - len(names), len(printed) - model.formula.intercept == 1
    indicators = any(model.design.value(node).is_factor for node in model.formula.variables)
    legend = say.legend([(i, name) for i, name in numbered if i], single, indicators, offsets)
    return Equation(
        say.population([i for i, _ in numbered], more, single, offsets),
        f"{legend} {log_note(words)}".strip(),
        say.fitted([(printed[j], name) for j, name in names.items()], more, offsets),
    )


def printed_coefficients(
    words: Wording, positions: Sequence[int], cases: Predictions | None, digits: int = 3
) -> dict[int, str]:
    """By column, without the aliased ones. They give the printed predictions for these rows and new cases."""
    model = words.model
    fit, kept, weights = model.fit, model.fit.kept, model.sample.weights
    rows = list(model.design.take(np.array(positions, dtype=np.intp)).matrix())
    targets = [(model.fitted[at], residual_decimals(words, at)) for at in positions]
    for i in range(min(len(cases), MOST_TOLD)) if cases else ():
        assert cases
        rows.append(cases.rows[i])
        targets.append((cases.mean.value[i], prediction_decimals(words, cases, i)))

    # Rounding a coefficient may move a typical prediction by a fraction of its last digit.
    typical = np.hypot(
        fit.centres, np.linalg.norm(fit.r, axis=0) / np.sqrt(fit.n if weights is None else weights.sum())
    )
    coefficients = fit.coefficients[kept]
    places = [
        max(numbers.decimals_for(b, digits), words.decimals + digits - 3 + round(np.log10(size)))
        for b, size in zip(coefficients, typical[kept], strict=True)
    ]
    for extra in range(6):
        texts = [
            numbers.fixed(b, min(place + extra, numbers.decimals_for(b, 15)) if b else 0)
            for b, place in zip(coefficients, places, strict=True)
        ]
        errors = np.array([numbers.parsed(text) for text in texts]) - coefficients
        if all(
            numbers.fixed(value + row[kept] @ errors, decimals) == numbers.fixed(value, decimals)
            for row, (value, decimals) in zip(rows, targets, strict=True)
        ):
            break
    return dict(zip(map(int, kept), texts, strict=True))
