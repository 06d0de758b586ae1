"""The built-in questions. Each is one function, with its prompt in questions.j2 and its marking points in marking.j2.

A question that does not suit the model gives None, and one about new cases gives a question for each.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from regreport.classroom import extras, model_choice
from regreport.classroom.answers import Asked, Choice, number_asked
from regreport.classroom.derivations import steps_to
from regreport.classroom.descriptions import boxes_description, case_description, scatter_description
from regreport.classroom.lessons import LessonSteps
from regreport.classroom.output import MOST_PRODUCTS, residual_working, worked
from regreport.errors import RegreportError, listing
from regreport.options import EXTRAS
from regreport.results.absent import needed, unless_absent
from regreport.results.cases import Predictions
from regreport.wording import inference, numbers, predictions
from regreport.wording.context import Wording
from regreport.wording.equation import MOST_TERMS, column_name
from regreport.wording.paragraphs import Paragraphs

MOST_COEFFICIENTS_ASKED = 4
Question = Callable[[Wording, Paragraphs, LessonSteps], Asked | list[Asked] | None]
QUESTIONS: dict[str, Question] = {}  # In the order of a worksheet.
_ON_REQUEST = (
    "distribution",
    "correlation",
    "slope_from_r",
    "prediction_interval",
    "f_test",
    "pairs",
    "unusual",
    *EXTRAS,
)


def question(make: Question) -> Question:
    QUESTIONS[make.__name__] = make
    return make


def ask(text: Paragraphs, steps: LessonSteps, names: Sequence[str]) -> list[Asked]:
    """Return the questions of these names that suit the model, or with no names those of a usual worksheet."""

    def suited(names: Iterable[str]) -> list[Asked]:
        made = {name: unless_absent(QUESTIONS[name], text.words, text, steps) for name in names}
        each = {name: some if isinstance(some, list) else [some] for name, some in made.items() if some}
        return [_named(asked, name, i) for name, some in each.items() for i, asked in enumerate(some, 1)]

    also = text.words.options.also
    if unknown := [name for name in names if name not in QUESTIONS]:
        raise RegreportError(f"there is no question '{unknown[0]}'. There are {listing(list(QUESTIONS), 30)}.")
    if chosen := suited(names or [name for name in QUESTIONS if name not in _ON_REQUEST or name in also]):
        return [_with_units(asked, text) for asked in chosen]
    others = list(dict.fromkeys(other.name for other in suited(QUESTIONS)))
    raise RegreportError(f"none of those questions suits this model. These do: {listing(others, 30)}.")


def _with_units(asked: Asked, text: Paragraphs) -> Asked:
    """Tell the student how to enter a number that a machine marks, where the unit is a multiple such as $1000s."""
    if not text.multiples:
        return asked
    note = text.words.say.data.answer_in_multiples(text.multiples)
    return replace(asked, numbers=[replace(number, prompt=f"{number.prompt} {note}") for number in asked.numbers])


def _named(asked: Asked, name: str, turn: int) -> Asked:
    """Name a question. When it is asked again of another case, its numbers get columns of their own."""
    found = [replace(number, name=f"{number.name}_{turn}") if turn > 1 else number for number in asked.numbers]
    return replace(asked, name=name, numbers=found)


def without_repeated_steps(questions: Sequence[Asked]) -> list[Asked]:
    """Leave out the steps that an earlier answer has shown, but keep the last step of each."""
    shown: set[str] = set()
    shorter = []
    for asked in questions:
        working = [step for step in asked.working[:-1] if step not in shown]
        shorter.append(replace(asked, working=[*working, *asked.working[-1:]]))
        shown.update(asked.working)
    return shorter


def usual_homework(words: Wording) -> list[str]:
    """Return the questions of an answer sheet for which none are chosen. It makes up no case to predict."""
    cases = words.results.predictions
    observed = cases is not None and cases.observed is not None and not np.isnan(cases.observed).all()
    wanted = dict.fromkeys((*_ON_REQUEST, "extrapolation", "causation"), False)
    wanted |= {"pairs": True, "correlation": words.results.rows is None}
    wanted |= {"predict": bool(cases), "residual": bool(observed or words.results.explained)}
    if (groups := words.results.groups) and len(groups.counts) > 2:  # Tukey's pairs say more than the coefficients do.
        wanted |= dict.fromkeys(("slope", "intercept", "interval"), False)
    wanted |= dict.fromkeys(words.options.also, True)
    return [name for name in QUESTIONS if wanted.get(name, True)]


@question
def distribution(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    return extras.distribution(words)


@question
def describe(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    results = words.results
    if results.diagnosis.response_kind == "binary" or (results.groups and len(results.groups.counts) > MOST_TERMS):
        return None
    answer = boxes_description(words, results.groups.factor) if results.groups else scatter_description(words)
    return Asked(words.say.questions.describe(), 3, [answer], words.say.marking.describe(), figures=["data"])


@question
def correlation(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked:
    say, results = words.say.questions, words.results
    r, _ = needed(needed(results.simple).correlation), needed(text.correlation or None)
    working = steps_to(words, "r")
    if results.rows and words.formula.intercept:
        root = worked("-" * int(r < 0) + r"\sqrt{#}", lambda r2: np.sign(r) * r2**0.5, r, r**2, digits=3)
        working = [say.correlation_step(falling=r < 0, working=root)]
    found = number_asked("correlation", say.correlation(x=words.x, and_meaning=False), r)
    prompt = say.correlation(x=words.x, and_meaning=True)
    return Asked(prompt, 3, [text.correlation], words.say.marking.correlation(), working, found)


@question
def slope_from_r(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked:
    say, s = words.say.questions, needed(words.results.simple if words.formula.intercept else None)
    b0, b1 = words.results.coefficients.value
    needed(float(b0 + s.correlation + s.sd_x + s.sd_y + s.mean_x + s.mean_y))
    working = [
        say.slope_step(worked(r"# \times \frac{#}{#}", lambda r, a, b: r * a / b, b1, s.correlation, s.sd_y, s.sd_x)),
        say.intercept_step(worked(r"# - # \times #", lambda y, b, x: y - b * x, b0, s.mean_y, b1, s.mean_x)),
    ]
    facts = {name: numbers.exact(getattr(s, name), 5) for name in ("correlation", "mean_x", "sd_x", "mean_y", "sd_y")}
    found = number_asked("slope_from_r", say.slope_from_r(x=words.x, and_intercept=False, **facts), b1)
    prompt = say.slope_from_r(x=words.x, and_intercept=True, **facts)
    return Asked(prompt, 3, [], words.say.marking.slope_from_r(), [*working, steps.equation.fitted], found)


@question
def equation(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    results, say, found = words.results, words.say.questions, []
    if len(results.estimated) > MOST_TERMS or not results.has_equation:
        return None
    for j in results.estimated[:MOST_COEFFICIENTS_ASKED]:
        column = results.model_columns[j]
        name = "intercept" if not column.parts else "slope" if results.kind == "simple" else column.name
        found += number_asked(name, say.coefficient(column_name(words, column)), results.coefficients.value[j])
    return Asked(
        say.equation(),
        2,
        [],
        words.say.marking.equation(),
        [*steps_to(words, "b"), steps.equation.fitted],
        found,
        numbers_suffice=True,
    )


@question
def slope(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    results, live = words.results, words.results.predictors.live
    if not live or not results.has_equation:
        return None
    plain = results.kind == "simple" and live[0].shape == "linear"
    # No student can read an orthogonal polynomial's coefficients.
    by_eye = any(node.is_call("poly") for node in words.formula.variables) and len(live) <= 2
    prompt = words.say.questions.slope(names=words.predictor_names, plain=plain, by_eye=by_eye)
    crossed, causal = any(meaning.moderators for meaning in results.meanings), any(map(words.is_randomized, live))
    marking = words.say.marking.slope(several=len(live) > 1, crossed=crossed, causal=causal, by_eye=by_eye)
    return Asked(
        prompt,
        3 if plain else 5,
        [*steps.without_interaction_test(text.slopes), text.warning("slope")],
        marking,
        steps.log_slope,
    )


@question
def interaction(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    say, lines, test = words.say.questions, steps.lines, steps.interaction
    if not steps.interacts or not (lines or test):
        return None
    working = [say.line_step(**line) for line in lines.get("shown", ())]
    values = [line["at"].value for line in lines.get("shown", ())]
    prompt = say.interaction(by=lines.get("by"), values=values, tested=bool(test))
    marking = words.say.marking.interaction(lines=bool(lines), tested=bool(test))
    return Asked(prompt, 5, [test.get("meaning", "")], marking, working, tables=["anova"] * (len(values) > 2))


@question
def intercept(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked:
    names, _ = words.predictor_names, needed(text.intercept or None)
    return Asked(words.say.questions.intercept(names), 3, [text.intercept], words.say.marking.intercept(names))


@question
def r_squared(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked:
    say, good, answer = words.say.questions, words.results.goodness, [text.r_squared, text.warning("r_squared")]
    needed(text.r_squared or None)
    share = number_asked("r_squared_percent", say.share(), 100 * good.r_squared, 0) if good.test.df else []
    return Asked(
        say.r_squared(terms=bool(good.test.df)),
        2,
        answer,
        words.say.marking.r_squared(),
        _arithmetic(words, "r_squared", steps.r_squared and say.r_squared_step(steps.r_squared)),
        share,
    )


@question
def sigma(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked:
    needed(text.sigma or None)
    size = number_asked("sigma", words.say.questions.typical_miss(), words.results.goodness.sigma)
    answer = [text.sigma, text.warning("sigma")]
    step = steps.sigma and words.say.questions.sigma_step(coefficients=steps.coefficients, working=steps.sigma)
    return Asked(
        words.say.questions.sigma(), 2, answer, words.say.marking.sigma(), _arithmetic(words, "sigma", step), size
    )


def _arithmetic(words: Wording, quantity: str, from_data: str) -> list[str]:
    """Return the steps to a quantity: from the stated results or, with data, this one."""
    return [from_data] if from_data and words.results.rows else steps_to(words, quantity)


@question
def predict(words: Wording, text: Paragraphs, steps: LessonSteps) -> list[Asked]:
    say, original, asked = words.say.questions, words.original if words.results.scale.undo else None, []
    for case in steps.cases:
        if case.cases and (step := steps.prediction_of(replace(case, observed=None))):
            at, decimals = case_description(words, case), predictions.prediction_decimals(words, case, 0)
            found = number_asked("prediction", say.predict(at=at, original=None), case.mean.value[0], decimals)
            working = [*step["columns"], say.fitted_step(step["working"]), *step["back"]]
            answer, marking = [step["meaning"], text.warning("prediction")], words.say.marking.predict(bool(original))
            prompt = say.predict(at=at, original=original)
            asked.append(Asked(prompt, 2, answer, marking, working, found, numbers_suffice=True))
    return asked


@question
def prediction_interval(words: Wording, text: Paragraphs, steps: LessonSteps) -> list[Asked]:
    say, asked = words.say.questions, []
    for case in steps.cases:
        step = steps.prediction_of(replace(case, observed=None))
        if case.cases and step and step["both_intervals"] and step["intervals"]:
            error, t = numbers.number(case.mean.std_error[0], 4), numbers.number(words.results.errors.critical_t, 4)
            prompt = say.prediction_interval(at=case_description(words, case), error=error, t=t)
            working = [*step["columns"], say.fitted_step(step["working"]), *step["intervals"]]
            answer = [step["meaning"], say.why_wider(), text.warning("prediction")]
            asked.append(Asked(prompt, 5, answer, words.say.marking.prediction_interval(), working))
    return asked


@question
def residual(words: Wording, text: Paragraphs, steps: LessonSteps) -> list[Asked]:
    cases = [case for case in steps.cases if predictions.case_residual_texts(words, case, 0)]
    rows = words.results.explained or ([] if cases else [needed(words.results.examples.row)])
    asked = [_residual_of_a_new_case(words, steps, case) for case in cases]
    return asked + ([] if words.results.exact else [_residual_of_a_row(words, steps, at) for at in rows])


def _residual_of_a_row(words: Wording, steps: LessonSteps, at: int) -> Asked:
    say, rows, case = words.say.questions, words.rows, needed(words.results.examples.row_case)
    step = steps.row if at == words.results.examples.row else {}
    observed, fitted, difference = predictions.residual_texts(words, at)
    workable = step and step["fitted"] != fitted and len(case.cases) <= MOST_PRODUCTS
    facts = {
        "name": words.row_name(at),
        "at": case_description(words, case) if workable else "",
        "fitted": None if workable else words.y.estimate(rows.fitted[at], fitted),
        "observed": words.y.estimate(rows.response[at], observed),
    }
    decimals = predictions.residual_decimals(words, at)
    found = number_asked("residual", say.residual(and_meaning=False, **facts), numbers.parsed(difference), decimals)
    working = [*step["columns"], say.fitted_step(step["fitted"])] if workable else []
    working.append(say.residual_step(residual_working(observed, fitted, difference)))
    prompt, marking = say.residual(and_meaning=True, **facts), words.say.marking.residual()
    return Asked(prompt, 3, [predictions.row_sentence(words, at)], marking, working, found, numbers_suffice=True)


def _residual_of_a_new_case(words: Wording, steps: LessonSteps, case: Predictions) -> Asked:
    say, (observed, fitted, difference) = words.say.questions, predictions.case_residual_texts(words, case, 0)
    facts = {"at": case_description(words, case), "observed": words.y.estimate(numbers.parsed(observed), observed)}
    decimals = predictions.prediction_decimals(words, case, 0)
    found = number_asked(
        "residual", say.case_residual(and_meaning=False, **facts), numbers.parsed(difference), decimals
    )
    working = [say.fitted_step(steps.prediction_of(case).get("working", fitted))]
    working.append(say.residual_step(residual_working(observed, fitted, difference)))
    answer, marking = [predictions.case_residual_sentence(words, case, 0)], words.say.marking.residual()
    return Asked(say.case_residual(and_meaning=True, **facts), 3, answer, marking, working, found, numbers_suffice=True)


@question
def extrapolation(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked:
    say, examples = words.say.questions, words.results.examples
    x, alone = words.name(along := needed(examples.along)), len(words.formula.predictor_columns) == 1
    inside, outside = x.value(examples.inside), x.value(examples.outside)
    values = [outside, inside] if steps.outside_first else [inside, outside]
    answer = say.extrapolation_answer(
        x=x, span=x.span(along.low, along.high), inside=inside, outside=outside, alone=alone
    )
    choice = Choice([say.option(x=x, value=value) for value in values], values.index(outside))
    prompt = say.extrapolation(x=x, first=values[0], second=values[1])
    return Asked(prompt, 2, [answer], words.say.marking.extrapolation(), choice=choice)


def _steps_to_the_error(words: Wording) -> list[str]:
    return steps_to(words, "se", column=words.results.examples.coefficient)


@question
def interval(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked:
    say, step, b = (
        words.say.questions,
        steps.coefficient,
        words.results.coefficients[needed(words.results.examples.coefficient)],
    )
    facts, decimals = (
        {"quantity": step["quantity"], "t": step["critical_t"]},
        numbers.shared_decimals(b.value, b.low, b.high),
    )
    found = number_asked("interval_low", say.interval_end(upper=False, **facts), b.low, decimals)
    found += number_asked("interval_high", say.interval_end(upper=True, **facts), b.high, decimals)
    return Asked(
        say.interval(**facts),
        3,
        [step["interval_meaning"]],
        words.say.marking.interval(),
        [*_steps_to_the_error(words), say.interval_step(step["interval"])],
        found,
    )


@question
def test(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked:
    say, results = words.say.questions, words.results
    single = results.kind in ("simple", "mean") or words.options.alternative != "two-sided"
    needed(inference.single_test_text(words) if single else inference.overall_test_text(words))
    working = _arithmetic(words, "f", steps.f and say.f_step(steps.f))
    if single:
        working = _steps_to_the_error(words) + ([say.t_step(steps.coefficient["t"])] if steps.coefficient else [])
    answer = [text.test, text.welch, text.warning("inference")]
    prompt, marking = say.test(words.predictor_names), words.say.marking.test()
    return Asked(prompt, 4, answer, marking, working, opening=text.hypotheses)


@question
def f_test(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked:
    say, good, squares = words.say.questions, words.results.goodness, needed(steps.mean_squares or None)
    test, told = needed(inference.overall_test_text(words)), words.say.inference
    sums = {"ssr": numbers.exact(good.test.sum_sq, 5), "sse": numbers.exact(good.sse, 5)}
    two_sided, kind = words.options.alternative == "two-sided", words.results.kind
    hypotheses = text.hypotheses if two_sided else [told.overall_null(), told.overall_alternative()]
    finding = say.f_of_a_line(x=words.x, test=test) if kind == "simple" else told.overall_test(test)
    finding = text.test if two_sided and kind == "groups" else f"{finding} {told.decision(test)}"
    working = [say.model_square_step(squares["model"]), say.residual_square_step(squares["residual"])]
    working.append(say.ratio_step(squares["f"]))
    found = number_asked("f", say.f_test(test=good.test, and_meaning=False, **sums), good.test.f)
    prompt, marking = say.f_test(test=good.test, and_meaning=True, **sums), words.say.marking.f_test()
    return Asked(prompt, 5, [finding, text.warning("inference")], marking, working, found, opening=hypotheses)


@question
def pairs(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked:
    answer, prompt = needed(text.pairs or None), words.say.questions.pairs(words.predictor_names[0])
    return Asked(prompt, 4, [answer], words.say.marking.pairs(), tables=["pairs"])


@question
def conditions(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    checks = {name: check for name, check in text.checks.items() if name in words.results.diagnosis.conditions}
    if words.results.exact or not checks:
        return None
    answer = [words.say.questions.condition_answer(name=name, check=check) for name, check in checks.items()]
    prompt = words.say.questions.conditions([check.title for check in checks.values()])
    return Asked(prompt, 5, answer, words.say.marking.conditions(), figures=["residual_plots"])


@question
def unusual(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    rows, answer = words.rows, needed(text.diagnostics.unusual or None)
    measures = np.abs(rows.studentized), rows.leverage, rows.cooks_distance
    if words.results.exact or any(np.isnan(values).all() for values in measures):
        return None
    largest = [(words.row_name(int(np.nanargmax(values))), float(np.nanmax(values))) for values in measures]
    return Asked(words.say.questions.unusual(largest), 4, answer, words.say.marking.unusual(), figures=["influence"])


@question
def r_interval(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    return extras.r_interval(words)


@question
def partial(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    return extras.partial(words)


@question
def effect_size(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    return extras.effect_size(words)


@question
def means(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    return extras.means(words)


@question
def causation(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked:
    say, live = words.say.questions, words.results.predictors.live
    predictor = needed(max(live, key=words.is_randomized, default=None))
    facts = {"x": words.name(predictor), "assigned": (assigned := words.is_randomized(predictor))}
    choice, marking = Choice([say.yes(), say.no()], 0 if assigned else 1), words.say.marking.causation(assigned)
    return Asked(say.causation(**facts), 2, [say.causation_answer(**facts)], marking, choice=choice)


@question
def selection(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    return model_choice.selection_question(words)


@question
def optimism(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    return model_choice.optimism_question(words)


@question
def compare(words: Wording, text: Paragraphs, steps: LessonSteps) -> Asked | None:
    return model_choice.comparison_question(words)
