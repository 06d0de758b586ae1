"""The built-in questions. Each is one function, with its prompt in questions.j2 and its marking points in marking.j2.

A question that does not suit the model gives None.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from regreport.classroom.answers import Asked, Choice, number_asked
from regreport.classroom.derivations import steps_to
from regreport.classroom.descriptions import boxes_description, case_description, scatter_description
from regreport.classroom.output import MOST_PRODUCTS, residual_working
from regreport.classroom.steps import Steps
from regreport.errors import RegreportError, listing
from regreport.results.absent import needed, unless_absent
from regreport.results.cases import Predictions
from regreport.wording import inference, numbers, predictions
from regreport.wording.context import Wording
from regreport.wording.equation import MOST_TERMS, column_name
from regreport.wording.paragraphs import Paragraphs

MOST_COEFFICIENTS_ASKED = 4
Question = Callable[[Wording, Paragraphs, Steps], Asked | None]
QUESTIONS: dict[str, Question] = {}  # In the order of a worksheet.


def question(make: Question) -> Question:
    QUESTIONS[make.__name__] = make
    return make


def ask(text: Paragraphs, steps: Steps, names: Sequence[str]) -> list[Asked]:
    def suited(names: Sequence[str]) -> list[Asked]:
        made = {name: unless_absent(QUESTIONS[name], text.words, text, steps) for name in names}
        return [_with_units(replace(asked, name=name), text) for name, asked in made.items() if asked]

    if unknown := [name for name in names if name not in QUESTIONS]:
        raise RegreportError(f"there is no question '{unknown[0]}'. There are {listing(list(QUESTIONS), 30)}.")
    if asked := suited(names or list(QUESTIONS)):
        return asked
    others = [other.name for other in suited(list(QUESTIONS))]
    raise RegreportError(f"none of those questions suits this model. These do: {listing(others, 30)}.")


def _with_units(asked: Asked, text: Paragraphs) -> Asked:
    """Tell the student how to enter a number that a machine marks, where the unit is a multiple such as $1000s."""
    if not text.multiples:
        return asked
    note = text.words.say.data.answer_in_multiples(text.multiples)
    return replace(asked, numbers=[replace(number, prompt=f"{number.prompt} {note}") for number in asked.numbers])


@question
def describe(words: Wording, text: Paragraphs, steps: Steps) -> Asked | None:
    results = words.results
    if results.diagnosis.response_kind == "binary" or (results.groups and len(results.groups.counts) > MOST_TERMS):
        return None
    answer = boxes_description(words, results.groups.factor) if results.groups else scatter_description(words)
    return Asked(words.say.questions.describe(), 3, [answer], words.say.marking.describe(), figures=["data"])


@question
def equation(words: Wording, text: Paragraphs, steps: Steps) -> Asked | None:
    results, say, found = words.results, words.say.questions, []
    if len(results.estimated) > MOST_TERMS:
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
def slope(words: Wording, text: Paragraphs, steps: Steps) -> Asked | None:
    results, live = words.results, words.results.predictors.live
    if not live:
        return None
    plain = results.kind == "simple" and live[0].shape == "linear"
    # No student can read an orthogonal polynomial's coefficients.
    by_eye = any(node.is_call("poly") for node in words.formula.variables) and len(live) <= 2
    prompt = words.say.questions.slope(names=words.predictor_names, plain=plain, by_eye=by_eye)
    crossed, causal = any(meaning.moderators for meaning in results.meanings), any(map(words.is_randomized, live))
    marking = words.say.marking.slope(several=len(live) > 1, crossed=crossed, causal=causal, by_eye=by_eye)
    return Asked(prompt, 3 if plain else 5, [*text.slopes, text.warning("slope")], marking, steps.log_slope)


@question
def intercept(words: Wording, text: Paragraphs, steps: Steps) -> Asked:
    names, _ = words.predictor_names, needed(text.intercept or None)
    return Asked(words.say.questions.intercept(names), 3, [text.intercept], words.say.marking.intercept(names))


@question
def r_squared(words: Wording, text: Paragraphs, steps: Steps) -> Asked:
    say, good, answer = words.say.questions, words.results.goodness, [text.r_squared, text.warning("r_squared")]
    needed(text.r_squared or None)
    share = number_asked("r_squared_percent", say.share(), 100 * good.r_squared, 0) if good.test.df else []
    return Asked(
        say.r_squared(terms=bool(good.test.df)),
        2,
        answer,
        words.say.marking.r_squared(),
        steps_to(words, "r_squared"),
        share,
    )


@question
def sigma(words: Wording, text: Paragraphs, steps: Steps) -> Asked:
    needed(text.sigma or None)
    size = number_asked("sigma", words.say.questions.typical_miss(), words.results.goodness.sigma)
    answer = [text.sigma, text.warning("sigma")]
    return Asked(words.say.questions.sigma(), 2, answer, words.say.marking.sigma(), steps_to(words, "sigma"), size)


@question
def predict(words: Wording, text: Paragraphs, steps: Steps) -> Asked | None:
    say, case, step = words.say.questions, needed(words.results.examples.new_case), steps.prediction
    if not step or not case.cases:
        return None
    at, original = case_description(words, case), words.original if words.results.scale.undo else None
    decimals = predictions.prediction_decimals(words, case, 0)
    found = number_asked("prediction", say.predict(at=at, original=None), case.mean.value[0], decimals)
    answer, working = [step["meaning"], text.warning("prediction")], [*step["columns"], step["working"], *step["back"]]
    marking = words.say.marking.predict(back=bool(original))
    return Asked(say.predict(at=at, original=original), 2, answer, marking, working, found, numbers_suffice=True)


@question
def residual(words: Wording, text: Paragraphs, steps: Steps) -> Asked | None:
    say, examples, step = words.say.questions, words.results.examples, steps.row
    if examples.new_case and predictions.case_residual_texts(words, examples.new_case, 0):
        return _residual_of_a_new_case(words, steps, examples.new_case)
    rows, at, case = words.rows, needed(examples.row), needed(examples.row_case)
    if words.results.exact:
        return None
    observed, fitted, difference = predictions.residual_texts(words, at)
    workable = step["fitted"] != fitted and len(case.cases) <= MOST_PRODUCTS
    facts = {
        "name": step["name"],
        "at": case_description(words, case) if workable else "",
        "fitted": None if workable else words.y.estimate(rows.fitted[at], fitted),
        "observed": words.y.estimate(rows.response[at], observed),
    }
    decimals = predictions.residual_decimals(words, at)
    found = number_asked("residual", say.residual(and_meaning=False, **facts), numbers.parsed(difference), decimals)
    working = [*step["columns"], say.fitted_step(step["fitted"]), say.residual_step(step["residual"])]
    prompt, marking = say.residual(and_meaning=True, **facts), words.say.marking.residual()
    return Asked(prompt, 3, [step["meaning"]], marking, working, found, numbers_suffice=True)


def _residual_of_a_new_case(words: Wording, steps: Steps, case: Predictions) -> Asked:
    say, (observed, fitted, difference) = words.say.questions, predictions.case_residual_texts(words, case, 0)
    facts = {"at": case_description(words, case), "observed": words.y.estimate(numbers.parsed(observed), observed)}
    decimals = predictions.prediction_decimals(words, case, 0)
    found = number_asked(
        "residual", say.case_residual(and_meaning=False, **facts), numbers.parsed(difference), decimals
    )
    working = [say.fitted_step(steps.prediction.get("working", fitted))]
    working.append(say.residual_step(residual_working(observed, fitted, difference)))
    answer, marking = [predictions.case_residual_sentence(words, case, 0)], words.say.marking.residual()
    return Asked(say.case_residual(and_meaning=True, **facts), 3, answer, marking, working, found, numbers_suffice=True)


@question
def extrapolation(words: Wording, text: Paragraphs, steps: Steps) -> Asked:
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


@question
def interval(words: Wording, text: Paragraphs, steps: Steps) -> Asked:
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
        [*steps_to(words, "se"), step["interval"]],
        found,
    )


@question
def test(words: Wording, text: Paragraphs, steps: Steps) -> Asked:
    single = words.results.kind in ("simple", "mean") or words.options.alternative != "two-sided"
    needed(inference.single_test_text(words) if single else inference.overall_test_text(words))
    answer = [*text.hypotheses, text.test, text.warning("inference")]
    return Asked(
        words.say.questions.test(words.predictor_names), 4, answer, words.say.marking.test(), steps_to(words, "se", "f")
    )


@question
def conditions(words: Wording, text: Paragraphs, steps: Steps) -> Asked | None:
    checks = {name: check for name, check in text.checks.items() if name in words.results.diagnosis.conditions}
    if words.results.exact or not checks:
        return None
    answer = [words.say.questions.condition_answer(name=name, check=check) for name, check in checks.items()]
    prompt = words.say.questions.conditions([check.title for check in checks.values()])
    return Asked(prompt, 5, answer, words.say.marking.conditions(), figures=["residual_plots"])


@question
def causation(words: Wording, text: Paragraphs, steps: Steps) -> Asked:
    say, live = words.say.questions, words.results.predictors.live
    predictor = needed(max(live, key=words.is_randomized, default=None))
    facts = {"x": words.name(predictor), "assigned": (assigned := words.is_randomized(predictor))}
    choice, marking = Choice([say.yes(), say.no()], 0 if assigned else 1), words.say.marking.causation(assigned)
    return Asked(say.causation(**facts), 2, [say.causation_answer(**facts)], marking, choice=choice)
