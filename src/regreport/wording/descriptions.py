"""What a student should see in the plot of the data."""

import numpy as np

from regreport.findings.evidence import correlation_strength
from regreport.model.descriptives import five_numbers
from regreport.model.predictors import Predictor
from regreport.wording import numbers
from regreport.wording.fit import correlation_sentence
from regreport.wording.voice import Voice


def scatter_description(voice: Voice, r: float) -> str:
    say, diagnosis = voice.say.questions, voice.study.diagnosis
    curved = diagnosis.main_concern == "linearity" and voice.model.formula.intercept
    slight = ("none", "weak") if curved else () if diagnosis.main_concern == "influence" else ("none",)
    rising, judged = None if correlation_strength(r) in slight else r > 0, diagnosis.checks["linearity"].status
    form = say.scatter_answer(rising, curved, judged, correlation_sentence(voice))
    # The ends of a curve are far from the line, and yet on the pattern.
    apart = dict.fromkeys(map(voice.row_name, [*diagnosis.unusual.influential[:3], *diagnosis.unusual.outliers[:3]]))
    return (
        form
        if curved or diagnosis.checks["influence"].status == "not_checked"
        else f"{form} {say.points_apart(list(apart))}"
    )


def boxes_description(voice: Voice, factor: Predictor) -> str:
    y, levels, codes = voice.model.design.response, factor.column.levels, factor.column.values
    _, lower, median, upper, _ = np.transpose([five_numbers(np.sort(y[codes == code])) for code in factor.distinct])
    ranges = upper - lower
    ends, widths = (np.argsort(values, kind="stable")[[0, -1]] for values in (median, ranges))
    medians = [(levels[i], voice.y.estimate(median[i], numbers.fixed(median[i], voice.decimals))) for i in ends]
    spreads = [(levels[i], voice.y.gap(numbers.at_least(ranges[i], voice.decimals))) for i in widths]
    return voice.say.questions.boxes_answer(voice.name(factor), medians, spreads, upper[ends[0]] >= lower[ends[1]])
