"""Reads SPSS, Stata and SAS files."""

import codecs
import io
from dataclasses import replace

import numpy as np
import pyreadstat

from regreport.errors import RegreportError
from regreport.reading.contents import Cells, Contents, TypedColumn
from regreport.reading.frames import check_cells, read_frame
from regreport.reading.labelled import read_labelled, without_declared_missing
from regreport.reading.source import reading_as
from regreport.reading.stored_times import read_stored_time

_KINDS = {"sav": "an SPSS file", "dta": "a Stata file", "sas7bdat": "a SAS file", "xport": "a SAS transport file"}
_ICONV_NAMES = {"mac-roman": "macintosh", "utf-8-sig": "utf-8", "euc_jp": "euc-jp", "euc_kr": "euc-kr"}


def read_statistical(data: bytes, extension: str, encoding: str | None) -> Contents:
    read = getattr(pyreadstat, f"read_{extension}")
    # SPSS's codes are kept and then removed here, so that the report can count them.
    settings = {"user_missing": True} if extension == "sav" else {}
    charset = _iconv_name(encoding) if encoding else None
    with reading_as(_KINDS[extension]):
        try:
            _, stored = read(io.BytesIO(data), metadataonly=True, encoding=charset)
            check_cells(stored.number_rows or 0, stored.number_columns)
            frame, stored = read(io.BytesIO(data), encoding=charset, disable_datetime_conversion=True, **settings)
        except (pyreadstat.ReadstatError, UnicodeDecodeError) as error:
            if not any(words in str(error) for words in ("character set", "encoding", "decode")):
                raise
            tried = f"with --encoding {encoding}" if encoding else "in the encoding that it declares"
            raise RegreportError(
                f"the file's text cannot be read {tried}.\n"
                "Name its encoding with --encoding, such as utf-8, latin-1, cp1250 or mac-roman."
            ) from None
    contents = read_frame(frame, is_shared=False)

    def fetch(position: int) -> Cells | TypedColumn:
        key, name = frame.columns[position], contents.names[position]
        missing = [(span["lo"], span["hi"]) for span in stored.missing_ranges.get(key, ())]
        series = frame.iloc[:, position]
        if series.dtype.kind in "iuf":
            known, notes = without_declared_missing(name, series, missing)
            values = known.to_numpy(float, na_value=np.nan)
            if times := read_stored_time(name, values, extension, stored.original_variable_types.get(key) or ""):
                return times if isinstance(times, Cells) else replace(times, notes=notes)
        return read_labelled(name, series, stored.variable_value_labels.get(key, {}), missing)

    labels = {position: label.strip() for position, label in enumerate(stored.column_labels) if label}
    return replace(contents, fetch=fetch, labels=labels)


def _iconv_name(encoding: str) -> str:
    """Return the name under which pyreadstat's iconv knows one of Python's codecs."""
    try:
        name = codecs.lookup(encoding).name
    except LookupError:
        return encoding
    return _ICONV_NAMES.get(name, name.replace("iso8859", "iso-8859"))
