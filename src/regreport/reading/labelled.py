"""Reads columns with value labels and declared missing codes, as SPSS, Stata and R's haven store them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from regreport.reading.contents import Cells, Note, TypedColumn, note
from regreport.reading.frames import read_series, stored_factor


def without_declared_missing(
    name: str, series: pd.Series, missing: Sequence[tuple[Any, Any]]
) -> tuple[pd.Series, list[Note]]:
    """Return the series with a gap for each value in the `missing` ranges, ends included, and a note of how many."""
    declared = np.zeros(len(series), bool)
    for low, high in missing:
        declared |= ((series == low) if low == high else series.between(low, high)).to_numpy(bool, na_value=False)
    if not declared.any():
        return series, []
    return series.mask(declared), [note("declared_missing", column=name, cells=int(declared.sum()))]


def read_labelled(
    name: str, series: pd.Series, labels: Mapping[Any, str], missing: Sequence[tuple[Any, Any]]
) -> Cells | TypedColumn:
    """Return the column as categories if every value has a label, and else as its values."""
    series, notes = without_declared_missing(name, series, missing)
    present = set(series.dropna().unique()) - {""} if labels else set()
    used = {code: labels[code] for code in sorted(present & labels.keys())}
    # A lone label is on a special value, such as 0 "none", rather than on a category.
    if len(used) == len(present) > 0 and len(labels) > 1:
        codes = None if any(isinstance(code, str) for code in used) else series.to_numpy(float, na_value=np.nan)
        return TypedColumn(stored_factor(name, series, used), [*notes, note("value_labels", column=name)], codes=codes)
    reading = read_series(name, series)
    if isinstance(reading, Cells):
        return reading
    if used:
        notes.append(note("labelled_scale", column=name, labels=list(used.values())))
    return replace(reading, notes=[*reading.notes, *notes])
