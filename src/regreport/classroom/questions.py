"""The worksheet's questions. Each method asks one, or gives None where it does not suit the model."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from regreport.classroom.answers import Asked, Choice, Number
from regreport.classroom.descriptions import boxes_description, scatter_description
from regreport.classroom.output import MOST_PRODUCTS
from regreport.classroom.steps import Steps
from regreport.errors import RegreportError, listing
from regreport.findings.checks.diagnosis import CONDITIONS
from regreport.models.prediction import Predictions
from regreport.options import QUESTION_NAMES
from regreport.wording import inference, numbers, predictions
from regreport.wording.context import Wording
from regreport.wording.equation import MOST_TERMS, column_name
from regreport.wording.paragraphs import Paragraphs

MOST_COEFFICIENTS_ASKED = 4


class Examiner:
    def __init__(self, words: Wording, text: Paragraphs, steps: Steps) -> None:
        self._words, self._text, self._steps = words, text, steps
        self._study, self._model, self._examples = words.study, words.model, words.study.examples
        self._say, self._marks = words.say.questions, words.say.marking
        self._names = [words.name(predictor) for predictor in words.study.predictors.live]

    def ask(self, names: Sequence[str]) -> list[Asked]:
        if unknown := [name for name in names if name not in QUESTION_NAMES]:
            raise RegreportError(f"there is no question '{unknown[0]}'. There are {listing(QUESTION_NAMES, 20)}.")
        asked = list(filter(None, (getattr(self, name) for name in dict.fromkeys(names or QUESTION_NAMES))))
        if not asked:
            suited = [name for name in QUESTION_NAMES if getattr(self, name)]
            raise RegreportError(f"none of those questions suits this model. These do: {listing(suited, 20)}.")
        return asked

    def _asked(self, name: str, lines: int, prompt: str, answer: Sequence[str], *facts: Any, **more: Any) -> Asked:
        points = [point.strip() for point in getattr(self._marks, name)(*facts).split("•") if point.strip()]
        return Asked(name, prompt, lines, answer, points, **more)

    def _number(self, name: str, prompt: str, value: float, decimals: int | None = None) -> list[Number]:
        """Right to within one in the last printed digit, or three significant digits."""
        if not math.isfinite(value):
            return []
        places = numbers.decimals_for(value) if decimals is None else max(decimals, 0)
        return [Number(name, prompt, float(value), 10.0**-places if value else 1e-9)]

    @cached_property
    def describe(self) -> Asked | None:
        study, kind = self._study, self._study.kind
        if study.diagnosis.response_kind == "binary":
            return None
        if study.simple:
            answer = scatter_description(self._words, study.simple.correlation)
        elif study.groups and len(study.groups.counts) <= MOST_TERMS:
            answer = boxes_description(self._words, study.groups.factor)
        else:
            return None
        return self._asked("describe", 3, self._say.describe(kind), [answer], kind, figures=["data"])

    @cached_property
    def equation(self) -> Asked | None:
        model, found = self._model, []
        if model.fit.rank > MOST_TERMS:
            return None
        for j in model.fit.kept[:MOST_COEFFICIENTS_ASKED]:
            column, simple = model.design.columns[j], self._study.kind == "simple"
            name = "intercept" if not column.parts else "slope" if simple else column.name
            prompt = self._say.coefficient(column_name(self._words, column), simple)
            found += self._number(name, prompt, model.fit.coefficients[j])
        working = [self._steps.equation.fitted]
        return self._asked("equation", 2, self._say.equation(), [], working=working, numbers=found)

    @cached_property
    def slope(self) -> Asked | None:
        study, text = self._study, self._text
        if not self._names:
            return None
        plain = study.kind == "simple" and study.predictors.live[0].shape == "linear"
        # No student can read an orthogonal polynomial's coefficients.
        by_eye = any(node.is_call("poly") for node in self._model.formula.variables) and len(self._names) <= 2
        causal = any(map(self._words.is_randomized, study.predictors.live))
        prompt = self._say.slope(self._names, plain, study.kind == "groups", by_eye)
        crossed = any(meaning.moderators for meaning in study.meanings)
        answer = [*text.slopes, text.warning("slope")]
        facts = (len(self._names) > 1, crossed, causal, study.kind == "groups", by_eye)
        return self._asked("slope", 3 if plain else 5, prompt, answer, *facts, working=self._steps.log_slope)

    @cached_property
    def intercept(self) -> Asked:
        present = self._model.formula.intercept
        prompt = self._say.intercept(present, bool(self._names))
        return self._asked("intercept", 3, prompt, [self._text.intercept], present, bool(self._names))

    @cached_property
    def r_squared(self) -> Asked:
        text, good = self._text, self._study.goodness
        share = self._number("r_squared_percent", self._say.share(good.centred), 100 * good.r_squared, 0)
        answer = [text.r_squared, text.warning("r_squared")]
        prompt = self._say.r_squared(bool(good.test.df))
        return self._asked("r_squared", 2, prompt, answer, good.centred, numbers=share if good.test.df else [])

    @cached_property
    def sigma(self) -> Asked:
        size = self._number("sigma", self._say.typical_miss(self._steps.weighted), self._model.fit.sigma)
        return self._asked(
            "sigma",
            2,
            self._say.sigma(self._steps.weighted),
            [self._text.sigma, self._text.warning("sigma")],
            numbers=size,
        )

    def _case(self, case: Predictions) -> str:
        """The case's values and, where a student could not work them out, those of the model's columns."""
        words, model = self._words, self._model
        at = words.say.phrases.settings(predictions.settings_of(words, case, 0))
        if not (model.sample.learned or any(column.kind == "date" for column in case.cases.values())):
            return at
        columns = [(column_name(words, model.design.columns[j]), case.rows[0, j]) for j in model.fit.kept]
        return self._say.with_columns(at, [(name, numbers.exact(v)) for name, v in columns if name and v])

    @cached_property
    def predict(self) -> Asked | None:
        words, case, step = self._words, self._examples.new_case, self._steps.prediction
        if not step or not case.cases:
            return None
        at, scale = self._case(case), self._study.scale
        decimals = predictions.prediction_decimals(words, case, 0)
        found = self._number("prediction", self._say.predict(at, None), case.mean.value[0], decimals)
        prompt = self._say.predict(at, words.original if scale.undo else None)
        facts = (bool(scale.undo),)
        answer, working = (
            [step["meaning"], self._text.warning("prediction")],
            [*step["columns"], step["working"], *step["back"]],
        )
        return self._asked("predict", 2, prompt, answer, *facts, working=working, numbers=found)

    @cached_property
    def residual(self) -> Asked | None:
        words, at, step = self._words, self._examples.row, self._steps.row
        if self._model.fit.exact:
            return None
        observed, fitted, residual = predictions.residual_texts(words, at)
        workable = step["fitted"] != fitted and len(self._examples.row_case.cases) <= MOST_PRODUCTS
        given = (
            (self._case(self._examples.row_case), None)
            if workable
            else ("", words.y.estimate(self._model.fitted[at], fitted))
        )
        facts = (step["name"], *given, words.y.estimate(self._model.design.response[at], observed))
        decimals = predictions.residual_decimals(words, at)
        found = self._number("residual", self._say.residual(*facts, False), numbers.parsed(residual), decimals)
        working = [*step["columns"], self._say.fitted_step(step["fitted"]), self._say.residual_step(step["residual"])]
        prompt = self._say.residual(*facts, True)
        return self._asked("residual", 3, prompt, [step["meaning"]], working=working, numbers=found)

    @cached_property
    def extrapolation(self) -> Asked | None:
        examples, along = self._examples, self._examples.along
        if along is None:
            return None
        x, alone = self._words.name(along), len(examples.row_case.cases) == 1
        inside, outside = x.value(examples.inside), x.value(examples.outside)
        values = [outside, inside] if examples.outside_first else [inside, outside]
        answer = self._say.extrapolation_answer(x, x.span(along.low, along.high), inside, outside, alone)
        choice = Choice([self._say.option(x, value) for value in values], values.index(outside))
        return self._asked("extrapolation", 2, self._say.extrapolation(x, *values), [answer], choice=choice)

    @cached_property
    def interval(self) -> Asked | None:
        step, j = self._steps.coefficient, self._examples.coefficient
        if j is None:
            return None
        b, what = self._model.coefficients[j], step["quantity"]
        decimals = numbers.shared_decimals(b.value, b.low, b.high)
        found = [
            *self._number("interval_low", self._say.interval_end(what, step["critical_t"], False), b.low, decimals),
            *self._number("interval_high", self._say.interval_end(what, step["critical_t"], True), b.high, decimals),
        ]
        prompt, answer = self._say.interval(what, step["critical_t"]), [step["interval_meaning"]]
        return self._asked("interval", 3, prompt, answer, working=[step["interval"]], numbers=found)

    @cached_property
    def test(self) -> Asked | None:
        text, study = self._text, self._study
        single = study.kind in ("simple", "mean") or study.options.alternative != "two-sided"
        if not (inference.single_test_words(self._words) if single else inference.overall_test_words(self._words)):
            return None
        prompt = self._say.test(study.kind, self._names, study.options.alternative)
        answer = [*text.hypotheses, text.test, text.warning("inference")]
        return self._asked("test", 4, prompt, answer, study.options.alternative != "two-sided")

    @cached_property
    def conditions(self) -> Asked | None:
        if self._model.fit.exact:
            return None
        checks = {name: check for name, check in self._text.checks.items() if name in CONDITIONS}
        answer = [self._say.condition_answer(name, check) for name, check in checks.items()]
        prompt = self._say.conditions([check.title for check in checks.values()])
        return self._asked("conditions", 5, prompt, answer, figures=["residual_plots"])

    @cached_property
    def causation(self) -> Asked | None:
        words, live = self._words, self._study.predictors.live
        if not live:
            return None
        predictor = next((p for p in live if words.is_randomized(p)), live[0])
        x, assigned = words.name(predictor), words.is_randomized(predictor)
        choice = Choice([self._say.yes(), self._say.no()], 0 if assigned else 1)
        answer = [self._say.causation_answer(x, assigned)]
        return self._asked("causation", 2, self._say.causation(x, assigned), answer, assigned, choice=choice)
