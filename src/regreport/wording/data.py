"""The account of the rows, and of every decision made in reading them."""

import platform

import numpy as np
import scipy

from regreport.version import __version__
from regreport.wording.context import Wording


def row_sentences(words: Wording) -> list[str]:
    study, say = words.study, words.say.data
    table, options, dropped = study.table, study.options, study.dropped
    sentences = [say.rows(table.source.name, table.source.sheet, table.n_rows)]
    if options.exclude:
        sentences.append(say.excluded(sorted(options.exclude)))
    if options.where:
        sentences.append(say.where(options.where.strip(), table.n_rows - len(options.exclude) - len(study.inputs.kept)))
    if len(dropped.incomplete):
        sentences.append(say.incomplete(dropped.incomplete.tolist(), dropped.missing_in))
        removed = [name for node in study.model.formula.removed for name in node.columns]
        if unused := [
            name for name in removed if name in dropped.missing_in and name not in study.model.formula.columns
        ]:
            sentences.append(say.removed_but_missing(unused))
    if len(dropped.zero_weight):
        sentences.append(say.zero_weight(dropped.zero_weight.tolist()))
    return [*sentences, *coding_sentences(words)]


def coding_sentences(words: Wording) -> list[str]:
    """How weights, dates and a logical response enter the fit."""
    study, say, weights = words.study, words.say.data, words.options.weights
    sentences = [say.weighted(words.vocabulary.column(weights))] if weights else []
    if study.model.design.value(study.model.formula.response).kind == "logical":
        sentences.append(say.logical_response())
    for name in study.model.formula.columns:
        if (x := words.vocabulary.column(name)).is_date:
            sentences.append(say.days(x, x.bare(0)))
    return sentences


def reading_sentences(words: Wording) -> list[str]:
    return [getattr(words.say.reading, note.kind)(**note.facts) for note in words.study.notes]


def provenance(words: Wording) -> str:
    versions = {"Python": platform.python_version(), "NumPy": np.__version__, "SciPy": scipy.__version__}
    return words.say.data.provenance(__version__, versions, words.study.table.checksum())
