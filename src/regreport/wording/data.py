"""The account of the rows, and of every decision made in reading them."""

import platform

import numpy as np
import scipy

from regreport.version import __version__
from regreport.wording.voice import Voice


def row_sentences(voice: Voice) -> list[str]:
    study, say = voice.study, voice.say.data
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
    return [*sentences, *coding_sentences(voice)]


def coding_sentences(voice: Voice) -> list[str]:
    """How weights, dates and a logical response enter the fit."""
    study, say, weights = voice.study, voice.say.data, voice.options.weights
    sentences = [say.weighted(voice.vocabulary.column(weights))] if weights else []
    if study.model.design.value(study.model.formula.response).kind == "logical":
        sentences.append(say.logical_response())
    for name in study.model.formula.columns:
        if (x := voice.vocabulary.column(name)).is_date:
            sentences.append(say.days(x, x.bare(0)))
    return sentences


def reading_sentences(voice: Voice) -> list[str]:
    return [getattr(voice.say.reading, note.kind)(**note.facts) for note in voice.study.notes]


def provenance(voice: Voice) -> str:
    versions = {"Python": platform.python_version(), "NumPy": np.__version__, "SciPy": scipy.__version__}
    return voice.say.data.provenance(__version__, versions, voice.study.table.checksum())
