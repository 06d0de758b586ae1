"""The cases to predict, as typed after --predict or held in a table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from regreport import limits
from regreport.columns import Column, find_name, matching_names, typeable
from regreport.errors import RegreportError, listing
from regreport.formula.shapes import varying_columns
from regreport.model.linear_model import Model
from regreport.model.prediction import Predictions, predict
from regreport.options import Options
from regreport.reading import Table, read_like, read_table, table_of


def needed_columns(model: Model) -> list[str]:
    nodes = (*model.formula.variables, *model.formula.offsets)
    return list(dict.fromkeys(name for node in nodes for name in varying_columns(node)))


def predict_cases(
    model: Model, source: Table, options: Options, typed: Sequence[str | Mapping[str, object]], file: Any
) -> Predictions:
    needed = needed_columns(model)
    tables = [table_of([_case(case, needed, source.names) for case in typed])] if typed else []
    if file is not None:
        tables.append(read_table(file, Options(encoding=options.encoding, na=options.na), needed))
    n = sum(table.n_rows for table in tables)
    if n > limits.PREDICTIONS:
        raise RegreportError(f"there are {n:,} cases to predict, and the limit is {limits.PREDICTIONS:,}.")

    def gathered(name: str) -> Column:
        like = model.sample.columns[name]
        parts = [
            read_like(table, name, like, source).values
            if matching_names(name, table.names)
            else [np.nan] * table.n_rows
            for table in tables
        ]
        return replace(like, values=np.concatenate(parts))

    cases = {name: gathered(name) for name in needed}
    for name, column in cases.items():
        if len(lacking := np.flatnonzero(np.isnan(column.values)) + 1):
            example = ", ".join(f"{typeable(c, source.names)}={_example(model.sample.columns[c])}" for c in needed[:8])
            which = f" in new case{'s' * (len(lacking) > 1)} {listing(lacking.tolist())}" if n > 1 else ""
            raise RegreportError(
                f"cannot predict without a value for '{name}'{which}.\n"
                f'Give every predictor, as in --predict "{example}".'
            )
    weights = gathered(options.weights).values if options.weights else None
    if weights is not None and (weights <= 0).any():
        raise RegreportError(f"to predict, the weight '{options.weights}' must be above zero.")
    return predict(model, cases, n, weights)


def _example(column: Column) -> str:
    return column.text(column.values[0])


def _case(case: str | Mapping[str, object], needed: list[str], names: Sequence[str]) -> dict[str, object]:
    if isinstance(case, str):
        if "=" not in case and len(needed) == 1:
            return {needed[0]: case.strip()}
        # A comma starts a new pair only where a name and = follow it, so 1,200 and "Smith, Jo" stay whole.
        pairs = [part.partition("=") for part in re.split(r"[,;](?=[^,;=]+=)", case) if part.strip()]
        if not all(equals for _, equals, _ in pairs):
            raise RegreportError(f"--predict takes NAME=VALUE pairs, such as \"x=3, g=a\"; '{case}' is not that.")
        items = [(name.strip(), re.sub(r"""^(["'])(.*)\1$""", r"\2", value.strip())) for name, _, value in pairs]
    else:
        items = list(case.items())  # type: ignore[arg-type]
    found: dict[str, object] = {
        find_name(str(name), names, " It is given to --predict."): value for name, value in items
    }
    if len(found) < len(items):
        raise RegreportError(f"--predict names a column twice in '{case}'. Repeat --predict for each new case.")
    return found
