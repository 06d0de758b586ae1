"""The fitted equation, with enough digits that it gives the predictions printed beside it."""

from dataclasses import dataclass

import numpy as np

from regreport.columns import Array
from regreport.model.design import ModelColumn
from regreport.wording import numbers
from regreport.wording.voice import Voice

MOST_TERMS = 12


@dataclass(frozen=True)
class Equation:
    decimals: int  # Of a prediction.
    coefficients: dict[int, str]  # As printed, by column, without the aliased ones.
    population: str
    legend: str
    fitted: str


def prediction_decimals(voice: Voice) -> int:
    """Three digits of the response, and two of its spread about the predictions."""
    model = voice.model
    y = model.design.response
    spread = float(np.std(y)) if model.fit.exact else float(np.std(model.fit.residuals))
    usual = numbers.decimals_for(float(np.mean(np.abs(y))))
    return max(usual, min(numbers.decimals_for(spread, 2), usual + 9))


def column_name(voice: Voice, column: ModelColumn) -> str:
    """A model column in the user's words: 'dose × [supplement = VC]'."""
    parts = []
    for node, index in column.parts:
        value = voice.model.design.value(node)
        x = voice.vocabulary.variable(node, value)
        if value.is_factor and index is not None:
            owner = next((p for p in voice.study.predictors.all if p.node.text == node.text), None)
            parts.append(voice.say.phrases.indicator(voice.name(owner) if owner else x, value.levels[index]))
        elif index is not None:
            parts.append(x.label + numbers.subscript(index + 1))
        else:
            parts.append(f"({x})" if node.core.is_operator and node.core.head != "^" else x.label)
    return " × ".join(parts)


def write_equation(voice: Voice) -> Equation:
    model, say = voice.model, voice.say.model
    decimals = prediction_decimals(voice)
    printed = _printed_coefficients(voice, decimals)
    shown = list(printed)[:MOST_TERMS]
    columns = model.design.columns
    first = 0 if model.formula.intercept else 1
    numbered = [(first + i, column_name(voice, columns[j])) for i, j in enumerate(shown)]
    offsets = [voice.vocabulary.variable(node.args[0]) for node in model.formula.offsets]
    more, single = len(printed) - len(shown), len(printed) - model.formula.intercept == 1
    terms = [(printed[j], name) for j, (_, name) in zip(shown, numbered, strict=True)]
    indicators = any(model.design.value(node).is_factor for node in model.formula.variables)
    return Equation(
        decimals,
        printed,
        say.population([i for i, _ in numbered], more, single, offsets),
        say.legend([(i, name) for i, name in numbered if i], single, indicators),
        say.fitted(terms, more, offsets),
    )


def _printed_coefficients(voice: Voice, decimals: int) -> dict[int, str]:
    model = voice.model
    fit, kept = model.fit, model.fit.kept
    coefficients = fit.coefficients[kept]
    # Rounding a coefficient may move a typical prediction by a fraction of its last digit.
    typical = np.hypot(fit.centres, np.linalg.norm(fit.r, axis=0) / np.sqrt(_total_weight(voice)))[kept]
    places = [
        max(numbers.decimals_for(b), decimals + round(np.log10(size)))
        for b, size in zip(coefficients, typical, strict=True)
    ]
    rows, exact = _printed_cases(voice)
    for extra in range(6):
        texts = [
            numbers.fixed(b, min(place + extra, numbers.decimals_for(b, 15)) if b else 0)
            for b, place in zip(coefficients, places, strict=True)
        ]
        errors = rows[:, kept] @ (np.array([numbers.parsed(text) for text in texts]) - coefficients)
        if np.array_equal(np.round(exact + errors, max(decimals, 0)), np.round(exact, max(decimals, 0))):
            break
    return dict(zip(map(int, kept), texts, strict=True))


def _total_weight(voice: Voice) -> float:
    weights = voice.model.sample.weights
    return voice.model.fit.n if weights is None else float(weights.sum())


def _printed_cases(voice: Voice) -> tuple[Array, Array]:
    """The design rows and predictions of the cases that the report puts into words."""
    study, design = voice.study, voice.model.design
    explained = np.array(study.explained, dtype=np.intp)
    rows, values = [design.take(explained).matrix()], [voice.model.fitted[explained]]
    if study.predictions:
        rows.append(study.predictions.rows[:20])
        values.append(study.predictions.mean.value[:20])
    return np.concatenate(rows), np.concatenate(values)
