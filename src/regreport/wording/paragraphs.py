"""All that a document can say about a study. Every format, and the JSON, takes its sentences from here."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from regreport.wording import data, fit, inference, predictions, summary, terms
from regreport.wording.checks import CheckWords, describe_checks
from regreport.wording.comparison import comparison_sentences
from regreport.wording.context import Wording
from regreport.wording.equation import Equation, log_note, write_equation


def joined(sentences: Iterable[str]) -> str:
    return " ".join(filter(None, sentences))


class Paragraphs:
    """Each property is a paragraph, or a list of them; it is empty where it does not apply."""

    def __init__(self, words: Wording) -> None:
        self._words = words
        self._study = words.study

    @cached_property
    def title(self) -> str:
        names = [self._words.name(predictor) for predictor in self._study.predictors.live]
        return self._study.options.title or self._words.say.summary.title(self._words.original, names, self._study.kind)

    @cached_property
    def diagnostics(self) -> CheckWords:
        return describe_checks(self._words)

    @property
    def checks(self) -> dict[str, Any]:
        """Those that apply to the model, in the order of the card."""
        several = len(self._study.predictors.live) > 1
        absent = {"collinearity": not several, "linearity": self._study.kind in ("mean", "groups")}
        return {name: check for name, check in self.diagnostics.checks.items() if not absent.get(name)}

    def verdict(self, name: str) -> str:
        """A check's status in words. Among several problems, the one that explains the others is marked."""
        several = sum(check.status == "problem" for check in self.checks.values()) > 1
        return self._words.say.labels.verdict(self.checks[name].status, several and name == self.main_concern)

    @property
    def main_concern(self) -> str | None:
        return self._study.diagnosis.main_concern

    @cached_property
    def variables(self) -> str:
        """What the formula's names stand for, where they have labels."""
        named = [(name, self._words.vocabulary.column(name)) for name in self._study.model.formula.columns]
        labelled = [(name, x) for name, x in named if x.label != name]
        return joined([self._words.say.data.variables(labelled[:8]), log_note(self._words)])

    def warning(self, about: str) -> str:
        """What a problem with the conditions does to the slope, sigma, r_squared, inference or prediction."""
        return self.diagnostics.undermined.get(about, "")

    @cached_property
    def summary(self) -> str:
        findings, caveat = summary.finding_sentences(self._words), self.diagnostics.caveat
        if self._study.model.fit.exact:
            return joined(findings)
        return joined([caveat, *findings] if self._study.diagnosis.main_concern else [*findings, caveat])

    @cached_property
    def rows(self) -> str:
        return joined(data.row_sentences(self._words))

    @cached_property
    def coding(self) -> str:
        return joined(data.coding_sentences(self._words))

    @cached_property
    def reading_notes(self) -> list[str]:
        return data.reading_sentences(self._words)

    @cached_property
    def equation(self) -> Equation:
        return write_equation(self._words)

    @cached_property
    def intercept(self) -> str:
        return terms.intercept_sentence(self._words)

    @cached_property
    def slopes(self) -> list[str]:
        """A paragraph for each predictor, then one for the interactions and one for aliased columns."""
        words = self._words
        paragraphs = [terms.term_sentences(words, meaning) for meaning in self._study.meanings]
        return list(
            filter(None, map(joined, [*paragraphs, terms.interaction_sentences(words), terms.alias_sentences(words)]))
        )

    @cached_property
    def hints(self) -> list[str]:
        return list(filter(None, [*terms.code_hints(self._words), self.diagnostics.response_note]))

    @cached_property
    def causation(self) -> str:
        words, live = self._words, self._study.predictors.live
        names = {name: words.vocabulary.column(name) for p in live for name in p.node.columns}
        assigned = [x for name, x in names.items() if name in words.options.randomized]
        observed = [x for name, x in names.items() if name not in words.options.randomized]
        return words.say.model.causation(assigned, observed) if live else ""

    @cached_property
    def sigma(self) -> str:
        return fit.sigma_sentence(self._words)

    @cached_property
    def r_squared(self) -> str:
        return fit.r_squared_sentence(self._words)

    @cached_property
    def correlation(self) -> str:
        return fit.correlation_sentence(self._words)

    @cached_property
    def sums_of_squares(self) -> str:
        return fit.sums_sentence(self._words)

    @cached_property
    def hypotheses(self) -> list[str]:
        testable = not self._study.model.fit.exact and (self._study.single_test or self._study.goodness.test.df)
        return inference.hypotheses(self._words) if testable else []

    @cached_property
    def test(self) -> str:
        return joined(inference.test_sentences(self._words))

    @cached_property
    def interval(self) -> str:
        return inference.interval_sentence(self._words)

    @cached_property
    def standard_errors(self) -> str:
        return inference.errors_sentence(self._words)

    @cached_property
    def welch(self) -> str:
        return inference.welch_sentence(self._words)

    @cached_property
    def pairs(self) -> str:
        return inference.pairs_sentence(self._words)

    @cached_property
    def predictions(self) -> list[str]:
        words, found = self._words, self._study.predictions
        if found is None:
            return []
        told = range(len(found) if len(found) <= predictions.MOST_TOLD else 1)
        paragraphs = [joined(predictions.prediction_sentences(words, found, i)) for i in told]
        if len(told) < len(found):
            paragraphs.append(words.say.predictions.many(len(found), int(found.extrapolation.sum())))
        return list(filter(None, [*paragraphs, predictions.no_interval_sentence(words, found)]))

    @cached_property
    def explained_rows(self) -> list[str]:
        return [predictions.row_sentence(self._words, at) for at in self._study.explained]

    @cached_property
    def comparison(self) -> str:
        found = self._study.comparison
        return joined(comparison_sentences(self._words, found)) if found else ""

    @cached_property
    def apa(self) -> str:
        return summary.apa_paragraph(self._words)

    @cached_property
    def provenance(self) -> str:
        return data.provenance(self._words)


def sentence_list(text: Paragraphs) -> list[tuple[str, str]]:
    """The main sentences, each with what it is about."""
    found = [("summary", text.summary), ("intercept", text.intercept)]
    found += [("slope", text) for text in text.slopes]
    for about in ("sigma", "r_squared", "correlation", "test", "interval", "standard_errors", "welch", "pairs"):
        found.append((about, getattr(text, about)))
    found += [(name, joined([c.seen, c.advice])) for name, c in text.checks.items() if name != "influence"]
    undermined = [about for about in text.diagnostics.undermined if about != "prediction" or text.predictions]
    lists = {
        "warning": list(map(text.warning, undermined)),
        "remedy": [text.diagnostics.remedy],
        "influence": text.diagnostics.unusual,
        "prediction": text.predictions,
        "residual": text.explained_rows,
        "comparison": [text.comparison],
        "hint": text.hints,
        "data": [text.rows, *text.reading_notes],
    }
    found += [(about, text) for about, texts in lists.items() for text in texts]
    return [(about, text) for about, text in found if text]
