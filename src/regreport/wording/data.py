"""The account of the rows, and of every decision made in reading them."""

import platform

import numpy as np
import scipy

from regreport.version import __version__
from regreport.wording.context import Wording
from regreport.wording.equation import log_note


def row_sentences(words: Wording) -> list[str]:
    say, source, options, dropped = words.say.data, words.source, words.options, words.source.dropped
    sentences = [say.rows(file=source.file_name, sheet=source.sheet, read=source.rows_read)]
    if options.exclude:
        sentences.append(say.excluded(sorted(options.exclude)))
    if options.where:
        sentences.append(
            say.where(
                condition=options.where.strip(), removed=source.rows_read - len(options.exclude) - source.rows_kept
            )
        )
    if len(dropped.incomplete):
        sentences.append(say.incomplete(rows=dropped.incomplete.tolist(), missing_in=dropped.missing_in))
        removed = [name for node in words.formula.removed for name in node.columns]
        if unused := [name for name in removed if name in dropped.missing_in and name not in words.formula.columns]:
            sentences.append(say.removed_but_missing(unused))
    if len(dropped.zero_weight):
        sentences.append(say.zero_weight(dropped.zero_weight.tolist()))
    return [*sentences, *coding_sentences(words)]


def coding_sentences(words: Wording) -> list[str]:
    """Say how weights, dates and a logical response enter the fit."""
    say, weights = words.say.data, words.options.weights
    sentences = [say.weighted(words.vocabulary.column(weights))] if weights else []
    if words.results.value(words.formula.response).kind == "logical":
        sentences.append(say.logical_response())
    if recipes := words.results.recipes:
        named = words.vocabulary
        sentences.append(say.ready_made([(named.column(name), named.variable(recipes[name])) for name in recipes]))
    for name in words.formula.columns:
        if (x := words.vocabulary.column(name)).is_date:
            sentences.append(say.days(x=x, first=x.bare(0)))
    return sentences


def reading_sentences(words: Wording) -> list[str]:
    return [getattr(words.say.reading, note.kind)(**note.facts) for note in words.source.notes]


def provenance(words: Wording) -> str:
    versions = {"Python": platform.python_version(), "NumPy": np.__version__, "SciPy": scipy.__version__}
    return words.say.data.provenance(
        version=__version__, libraries=versions, checksum=words.results.source and words.source.checksum()
    )


def variable_sentences(words: Wording) -> list[str]:
    """Say what the formula's names stand for, where they have labels."""
    named = [(name, words.vocabulary.column(name)) for name in words.formula.columns]
    return [words.say.data.variables([(name, x) for name, x in named if x.label != name][:8]), log_note(words)]
