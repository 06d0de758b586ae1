"""Students' names: one on each line, or a table with a heading such as 'Name' or 'First name' and 'Last name'."""

import re
from collections.abc import Sequence

from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading.delimited import as_utf8
from regreport.reading.formats import read_table
from regreport.reading.source import load
from regreport.reading.table import Table

_WHOLE = r"(full|student|display)? ?name|students?|names"
_FIRST = r"(first|given) ?(name)?|forename"
_LAST = r"(last|family) ?(name)?|surname"
_OTHER = r"(student |user |sis )?(id|number)|id number|user ?name|e-?mail( address)?"


def read_roster(path: str) -> list[str]:
    raw, _ = load(path)
    if raw.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        names = _from_table(read_table(path, Options()))
    else:
        lines = as_utf8(raw, None)[0].decode(errors="replace").splitlines()
        names = [line.strip(' \t,;"') for line in lines if line.strip(' \t,;"')]
        cells = re.split(r'["\s]*[,;\t]["\s]*', names[0]) if names else []
        if len(cells) == 1 and _column(cells, _WHOLE, _FIRST, _LAST, _OTHER):
            names = names[1:]
        elif _column(cells, _WHOLE, _FIRST, _LAST, _OTHER):
            names = _from_table(read_table(path, Options()))
    names = [" ".join(name.split()) for name in names if name.strip()]
    if not names:
        raise RegreportError(f"the roster '{path}' has no names. Put one on each line.")
    return names


def _column(headings: Sequence[str], *patterns: str) -> str | None:
    return next((h for p in patterns for h in headings if re.fullmatch(p, h.replace("_", " "), re.IGNORECASE)), None)


def _from_table(table: Table) -> list[str]:
    parts = [name for pattern in (_FIRST, _LAST) if (name := _column(table.names, pattern))]
    single = _column(table.names, _WHOLE, _FIRST, _LAST, _OTHER)
    if single is None:
        raise RegreportError(
            "no column of the roster is headed 'Name', or 'First name' and 'Last name'. Add a heading."
        )
    columns = [table.column(name, categorical=True) for name in (parts if len(parts) == 2 else [single])]
    return [" ".join(column.text(column.values[row]) for column in columns) for row in range(table.n_rows)]
