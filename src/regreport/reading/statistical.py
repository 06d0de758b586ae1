"""SPSS, Stata and SAS files."""

import io
from dataclasses import replace

import pyreadstat

from regreport.reading.contents import Cells, Contents, TypedColumn
from regreport.reading.frames import check_cells, read_frame
from regreport.reading.labelled import read_labelled
from regreport.reading.source import reading_as

_KINDS = {"sav": "an SPSS file", "dta": "a Stata file", "sas7bdat": "a SAS file", "xport": "a SAS transport file"}


def read_statistical(data: bytes, extension: str, encoding: str | None) -> Contents:
    read = getattr(pyreadstat, f"read_{extension}")
    # SPSS's codes are kept and then removed here, so that the report can count them.
    settings = {"user_missing": True} if extension == "sav" else {}
    with reading_as(_KINDS[extension]):
        _, stored = read(io.BytesIO(data), metadataonly=True, encoding=encoding)
        check_cells(stored.number_rows or 0, stored.number_columns)
        frame, stored = read(io.BytesIO(data), encoding=encoding, **settings)
    contents = read_frame(frame)

    def fetch(position: int) -> Cells | TypedColumn:
        key = frame.columns[position]
        missing = [(span["lo"], span["hi"]) for span in stored.missing_ranges.get(key, ())]
        labels = stored.variable_value_labels.get(key, {})
        return read_labelled(contents.names[position], frame.iloc[:, position], labels, missing)

    labels = {position: label.strip() for position, label in enumerate(stored.column_labels) if label}
    return replace(contents, fetch=fetch, labels=labels)
