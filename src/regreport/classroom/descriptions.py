"""What a student should see in the plot of the data."""

import numpy as np

from regreport.findings.evidence import correlation_strength
from regreport.models.descriptives import five_numbers
from regreport.models.predictors import Predictor
from regreport.wording import numbers
from regreport.wording.context import Wording
from regreport.wording.fit import correlation_sentence


def scatter_description(words: Wording, r: float) -> str:
    say, diagnosis = words.say.questions, words.study.diagnosis
    curved = diagnosis.main_concern == "linearity" and words.model.formula.intercept
    slight = ("none", "weak") if curved else () if diagnosis.main_concern == "influence" else ("none",)
    rising, judged = None if correlation_strength(r) in slight else r > 0, diagnosis.checks["linearity"].status
    form = say.scatter_answer(rising, curved, judged, correlation_sentence(words))
    # The ends of a curve are far from the line, and yet on the pattern.
    apart = dict.fromkeys(map(words.row_name, [*diagnosis.unusual.influential[:3], *diagnosis.unusual.outliers[:3]]))
    return (
        form
        if curved or diagnosis.checks["influence"].status == "not_checked"
        else f"{form} {say.points_apart(list(apart))}"
    )


def boxes_description(words: Wording, factor: Predictor) -> str:
    y, levels, codes = words.model.design.response, factor.column.levels, factor.column.values
    _, lower, median, upper, _ = np.transpose([five_numbers(np.sort(y[codes == code])) for code in factor.distinct])
    ranges = upper - lower
    ends, widths = (np.argsort(values, kind="stable")[[0, -1]] for values in (median, ranges))
    medians = [(levels[i], words.y.estimate(median[i], numbers.fixed(median[i], words.decimals))) for i in ends]
    spreads = [(levels[i], words.y.gap(numbers.at_least(ranges[i], words.decimals))) for i in widths]
    return words.say.questions.boxes_answer(words.name(factor), medians, spreads, upper[ends[0]] >= lower[ends[1]])
