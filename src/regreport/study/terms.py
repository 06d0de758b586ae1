"""What each predictor means in the model, as differences between two predictions."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise, product

import numpy as np

from regreport.checks.column_names import names_a_unit
from regreport.models.predictors import ModelPredictors
from regreport.results.estimates import FTest
from regreport.results.predictors import (
    Predictor,
    low_middle_high,
    middle,
    ranges_by_level,
    sensible_step,
    shared_middle,
)
from regreport.results.terms import Condition, Difference, Move, PolynomialShape, TermMeaning

MOST_CONDITIONS = 60
FEW_BEYOND = 0.1


def _unsupported(
    predictor: Predictor, moderators: list[Predictor], differences: list[Difference]
) -> tuple[Predictor, float, Predictor, float, float] | None:
    """Return a level, and a number's range there, if a stated comparison puts the number outside that range."""
    involved = [predictor, *moderators]
    for factor, number in product(involved, involved):
        if factor.shape != "factor" or number.shape == "factor" or predictor not in (factor, number):
            continue
        low, high = ranges_by_level(number, factor)
        for difference in (d for d in differences if d.kind in ("level", "between") and d.known):
            for end in (difference.start, difference.end):
                at = {**difference.at, predictor: end}
                if not low[level := int(at[factor])] <= at[number] <= high[level]:
                    return factor, level, number, low[level], high[level]
    return None


def explain_terms(predictors: ModelPredictors, type_two: Mapping[int, FTest]) -> list[TermMeaning]:
    """Work out what each term means, with slopes before the factors that moderate them."""
    meanings: list[TermMeaning] = []
    crossed = {p: predictors.moderators(p) for p in predictors.live}
    late = {p for p, others in crossed.items() if p.shape == "factor" and any(m.shape != "factor" for m in others)}
    for predictor in sorted(predictors.live, key=lambda p: p in late):
        moderators = crossed[predictor]
        conditions = _conditions(predictor, moderators)
        moves = list(_moves(predictors, predictor, many=len(conditions) > 1))
        cases = [(*move, at) for at in conditions for move in moves]
        start, end = (
            {predictor: [case[side] for case in cases]} | {m: [case[3][m] for case in cases] for m in moderators}
            for side in (1, 2)
        )
        rows, offset = predictors.contrast(start, end)
        estimates = predictors.estimate(rows, offset)
        forced = (rows == 0).all(axis=1) & (offset == 0)
        differences = [Difference(*case, estimates[i], bool(forced[i])) for i, case in enumerate(cases)]
        gaps = []
        told = any(meaning.gaps and predictor in meaning.moderators for meaning in meanings)
        if len(moves) == len(moderators) == 1 and not told and not forced[0]:
            apart = predictors.estimate(rows[1:] - rows[0], offset[1:] - offset[0])
            gaps = [Difference(*case, apart[i]) for i, case in enumerate(cases[1:])]
        held = [other for other in predictors.held(predictor) if other not in moderators]
        curves = [_curve(predictors, predictor, at) for at in conditions] if predictor.shape == "polynomial" else []
        test = _joint_test(predictors, predictor, moderators, type_two)
        meanings.append(
            TermMeaning(
                predictor,
                moderators,
                held,
                [*_on_transformed_scale(predictors, predictor, moderators), *differences],
                gaps,
                [curve for curve in curves if curve],
                test,
                _unsupported(predictor, moderators, differences) if predictors.model.has_rows else None,
                test.p_value if test else _own_p_value(predictor, moderators, differences, type_two),
                not moderators and _is_block(predictors, predictor),
            )
        )
    return meanings


def _own_p_value(
    predictor: Predictor, moderators: list[Predictor], differences: list[Difference], type_two: Mapping[int, FTest]
) -> float:
    own = [term for term in predictor.terms if not any(term in other.terms for other in moderators)]
    if len(own) == 1 and own[0] in type_two:
        return type_two[own[0]].p_value
    return differences[0].estimate.p_value if len(differences) == 1 else np.nan


def _is_block(predictors: ModelPredictors, predictor: Predictor) -> bool:
    """Tell whether a factor is named like a block or a subject, or has equal groups that are numbered I, II, III."""
    if predictor.shape != "factor" or len(predictors.live) < 2 or len(predictor.distinct) < 3:
        return False
    if names_a_unit(name := predictor.subject.text) or name.lower() in ("rep", "replicate", "blk", "blocks"):
        return True
    counts = np.unique(predictor.ordered, return_counts=True)[1]
    numbered = len(counts) > 4 and all(re.fullmatch("[IVX]+", level) for level in predictor.column.levels)
    return numbered and predictors.model.has_rows and not np.ptp(counts)


def _conditions(predictor: Predictor, moderators: list[Predictor]) -> list[Condition]:
    """Return the moderators' values at which to state the differences: each group, or low, middle and high."""
    choices, size = [], len(predictor.distinct) - 1 if predictor.shape == "factor" else 1
    for moderator in moderators:
        varied = moderator.discrete or (len(moderators) == 1 and predictor.shape != "factor")
        values = low_middle_high(moderator) if varied else []
        if not values or (size * len(values) > MOST_CONDITIONS and size > 1):
            values = [shared_middle(moderator, predictor)]
        choices.append(values)
        size *= len(values)
    return [dict(zip(moderators, values, strict=True)) for values in product(*choices)]


def _moves(predictors: ModelPredictors, predictor: Predictor, many: bool) -> Iterator[tuple[Move, float, float]]:
    low, high, start = predictor.low, predictor.high, middle(predictor)
    variable = predictor.variables[0]
    if predictor.shape == "factor":
        yield from (("level", low, float(level)) for level in predictor.distinct[1:])
    elif low == high or (len(predictor.distinct) == 2 and high - low == 1 and predictor.has_range):
        yield "between", low, high
    elif predictor.shape == "linear":
        standardizes = variable.is_call("scale") and len(variable.args) == 1 and variable.args[0].kind == "name"
        if standardizes:
            yield "sd", start, start + predictors.model.sample.learned[variable.text][1]
        else:
            yield "step", start, start + (sensible_step(predictor.ordered) if predictors.model.has_rows else 1)
    elif predictor.shape == "log" and low > 0:
        yield "doubling", start, 2 * start
    else:
        near = 1e-12 * max(abs(low), abs(high))
        yield from (("jump", cut - near, cut + near) for cut in _thresholds(predictors, predictor) if low < cut < high)
        values = low_middle_high(predictor)
        step = sensible_step(predictor.ordered)
        if predictor.shape == "polynomial" and len(predictor.distinct) > 5 and not many:
            places = sorted({round(value / step) * step for value in values})
            yield from (("between", place, place + step) for place in places)
        elif many or len(predictor.variables) == 1:
            yield "between", values[0], values[-1]
        else:
            yield from (("between", *pair) for pair in pairwise(values))


def _thresholds(predictors: ModelPredictors, predictor: Predictor) -> list[float]:
    """Return the values at which a condition such as x > 5 switches."""
    conditions = (node.core for node in predictor.variables if node.core.is_call("<", "<=", ">", ">="))
    pairs = (node.args for node in conditions if node.args[0].kind == "name" and not node.args[1].columns)
    numeric = predictor.column.kind == "number"
    return sorted({float(predictors.model.sample.evaluate(cut).values) for _, cut in pairs if numeric})


def _on_transformed_scale(
    predictors: ModelPredictors, predictor: Predictor, moderators: list[Predictor]
) -> list[Difference]:
    """Return the coefficient itself, for a lone variable such as sqrt(x)."""
    model = predictors.model
    if predictor.shape not in ("other", "polynomial") or moderators or len(predictor.variables) > 1:
        return []
    columns = np.concatenate([model.term_columns[term] for term in predictor.terms])
    values = model.design.value(predictor.variables[0])
    if len(columns) > 1 or values.is_factor:
        return []
    step = sensible_step(np.sort(values.values.ravel())) if model.has_rows else 1
    rows = step * np.eye(len(model.design.columns))[columns]
    return [Difference("transformed", 0, step, {}, predictors.estimate(rows)[0])]


def _curve(predictors: ModelPredictors, predictor: Predictor, at: Condition) -> PolynomialShape | None:
    inside = np.ones(len(predictor.column.values), dtype=bool)
    for moderator, value in at.items():
        if moderator.shape == "factor":
            inside &= moderator.column.values == value
    x = predictor.column.values[inside]
    degree = min(predictor.degree, 30)
    if not len(x) or not np.nanmax(x) > np.nanmin(x):
        return None
    low, high = np.nanmin(x), np.nanmax(x)
    nodes = (low + high) / 2 + (high - low) / 2 * np.polynomial.chebyshev.chebpts2(degree + 1)
    heights = predictors.mean_at({predictor: nodes, **at}).value
    if not np.isfinite(heights).all() or len(np.unique(nodes)) <= degree:
        return None
    curve = np.polynomial.Chebyshev.fit(nodes, heights, degree).trim(1e-11 * np.abs(heights).max())
    if curve.degree() == 0:
        return None
    slope = curve.deriv()
    margin = 1e-9 * (high - low)
    if not predictor.has_range:  # Any turn of the equation may then lie among the data.
        turns = sorted(float(root.real) for root in slope.roots() if not root.imag)
        return PolynomialShape(at, bool(slope(turns[0] - 1) > 0), tuple(turns), None, None) if turns else None
    turns = sorted(
        float(root.real) for root in slope.roots() if not root.imag and low + margin < root.real < high - margin
    )
    rises_first = bool(slope((low + (turns[0] if turns else high)) / 2) > 0)
    beyond = (
        int(min((x < turns[0]).sum(), (x > turns[0]).sum()))
        if len(turns) == 1 and predictors.model.has_rows
        else len(x)
    )
    steepens = bool(curve.coef[2] > 0) == rises_first if curve.degree() == 2 else None
    return PolynomialShape(at, rises_first, tuple(turns), steepens, beyond if beyond < FEW_BEYOND * len(x) else None)


def _joint_test(
    predictors: ModelPredictors, predictor: Predictor, moderators: list[Predictor], type_two: Mapping[int, FTest]
) -> FTest | None:
    model = predictors.model
    columns = np.concatenate([model.term_columns[term] for term in predictor.terms])
    if len(columns) == 1 or any(node.is_call("offset") for node in predictor.variables):
        return None
    if predictor.shape == "factor":
        return type_two.get(predictor.terms[0]) if len(predictor.terms) == 1 and not moderators else None
    if predictor.shape == "polynomial" or not moderators:
        grouped = any(model.design.value(node).is_factor for node in predictor.variables)
        return None if grouped and not model.formula.intercept else model.test_columns(columns)
    return None


def interaction_tests(predictors: ModelPredictors) -> list[tuple[Predictor, Predictor, FTest]]:
    """Test, for each pair of crossed predictors, that neither's association depends on the other.

    Only where every lower term is in the model: in y ~ x:g the same coefficients are slopes, not differences of them.
    """
    model, tests = predictors.model, []
    terms = model.formula.terms
    present = {term.parts for term in terms}
    for position, first in enumerate(predictors.live):
        for second in predictors.live[position + 1 :]:
            shared = sorted(set(first.terms) & set(second.terms))
            apart = len(shared) < min(len(first.terms), len(second.terms))
            # A product in one variable, such as I(a*b), is tested where each of the two also has a term without it.
            lower = (terms[i].parts - {part} for i in shared for part in terms[i].parts)
            if shared and all(rest in present if rest else apart for rest in lower):
                tests.append(
                    (first, second, model.test_columns(np.concatenate([model.term_columns[i] for i in shared])))
                )
    return tests
