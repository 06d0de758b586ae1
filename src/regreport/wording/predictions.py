"""Sentences for new cases, and for the fitted values and residuals of rows in the data."""

import numpy as np

from regreport.findings.evidence import is_far
from regreport.model.prediction import Predictions
from regreport.wording import numbers
from regreport.wording.voice import Setting, Voice

MOST_TOLD = 5


def settings_of(voice: Voice, predictions: Predictions, i: int) -> list[Setting]:
    named = [(voice.vocabulary.column(name), column.values[i]) for name, column in predictions.cases.items()]
    return [Setting(x, x.value(value)) for x, value in named]


def original_texts(voice: Voice, predictions: Predictions, i: int) -> list[str]:
    """The prediction, the interval for the median and the one for a new case, in the response column's own units."""
    scale, mean = voice.study.scale, predictions.mean[i]
    values = [scale.original(mean.value), *scale.original_interval(mean.low, mean.high)]
    values += scale.original_interval(predictions.low[i], predictions.high[i])
    decimals = numbers.shared_decimals(*map(float, values[:3]))
    return [numbers.fixed(v, max(decimals, numbers.decimals_for(v, 2)) if v else decimals) for v in map(float, values)]


def prediction_decimals(voice: Voice, predictions: Predictions, i: int) -> int:
    mean = predictions.mean[i]
    shown = (value for value in (mean.value, mean.high - mean.low) if abs(value) > 0)
    return max([voice.decimals, *(numbers.decimals_for(value, 1) for value in shown)])


def prediction_texts(voice: Voice, predictions: Predictions, i: int) -> list[str]:
    mean, decimals = predictions.mean[i], prediction_decimals(voice, predictions, i)
    values = (mean.value, mean.low, mean.high, predictions.low[i], predictions.high[i])
    return [numbers.at_least(value, decimals) for value in values]


def prediction_sentences(voice: Voice, predictions: Predictions, i: int) -> list[str]:
    say, mean = voice.say.predictions, predictions.mean[i]
    if not predictions.estimable[i]:
        return [say.not_estimable(settings_of(voice, predictions, i))]
    values = (mean.value, mean.low, mean.high, predictions.low[i], predictions.high[i])
    texts = prediction_texts(voice, predictions, i)
    fit, low, high, new_low, new_high = (voice.y.estimate(*pair) for pair in zip(values, texts, strict=True))
    if not voice.y.is_date:
        low, new_low = voice.y.opening(texts[1]), voice.y.opening(texts[3])
    sentences = [say.point(settings_of(voice, predictions, i), fit)]
    if np.isfinite(mean.low):
        one = np.isfinite(predictions.low[i]) and voice.study.diagnosis.response_kind != "binary"
        sentences.append(say.intervals(low, high, new_low, new_high) if one else say.mean_interval(low, high))
    if voice.study.scale.undo:
        back = map(voice.original.amount, original_texts(voice, predictions, i))
        sentences.append(say.original(voice.original, *back))
    sentences.append(reach_sentence(voice, predictions, i))
    plain = voice.model.formula.response.core.kind == "name" and not voice.y.is_date
    return [*sentences, say.negative()] if plain and mean.value < 0 <= voice.model.design.response.min() else sentences


def reach_sentence(voice: Voice, predictions: Predictions, i: int) -> str:
    say, ranges, far = voice.say.predictions, [], False
    beyond = [name for name, outside in predictions.outside.items() if outside[i]]
    for name in beyond or predictions.outside:
        x, seen = voice.vocabulary.column(name), voice.model.sample.columns[name].values
        low, high = np.nanmin(seen), np.nanmax(seen)
        ranges.append((x, x.span(low, high)))
        far |= is_far(predictions.cases[name].values[i], low, high)
    if beyond:
        return say.outside(ranges, far)
    if predictions.unlike[i]:
        return say.hidden()
    return say.inside(ranges if len(predictions.cases) == 1 else []) if predictions.outside else ""


def no_interval_sentence(voice: Voice, predictions: Predictions) -> str:
    model, say = voice.model, voice.say.predictions
    if not np.isnan(predictions.low).any():
        return ""
    if model.fit.exact:
        return say.no_intervals_exact()
    return say.no_interval_weight(voice.options.weights) if model.classical else say.no_interval_robust()


def residual_decimals(voice: Voice, position: int) -> int:
    residual = voice.model.fit.residuals[position]
    return (
        max(voice.decimals, min(numbers.decimals_for(residual, 1), voice.decimals + 3)) if residual else voice.decimals
    )


def residual_texts(voice: Voice, position: int) -> list[str]:
    """Observed, predicted and residual, such that the printed subtraction is right."""
    model, decimals = voice.model, residual_decimals(voice, position)
    texts = [numbers.fixed(values[position], decimals) for values in (model.design.response, model.fitted)]
    return [*texts, numbers.fixed(numbers.parsed(texts[0]) - numbers.parsed(texts[1]), decimals)]


def row_sentence(voice: Voice, position: int) -> str:
    model, predictors = voice.model, voice.study.predictors.live
    observed, fitted, residual = residual_texts(voice, position)
    at = [voice.setting(p, p.column.values[position]) for p in predictors] if len(predictors) <= 4 else []
    return voice.say.predictions.row(
        voice.row_name(position),
        at,
        voice.y.estimate(model.design.response[position], observed),
        voice.y.estimate(model.fitted[position], fitted),
        f"{voice.y.opening(observed)} − {numbers.operand(voice.y.opening(fitted))}",
        voice.y.gap(residual),
        int(np.sign(numbers.parsed(residual))),
    )
