"""Finds a date, year or time column, in the model or not, along which the residuals run."""

import calendar
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regreport.checks import column_names
from regreport.checks.check import CLEAR
from regreport.checks.repeats import WORTH_NAMING
from regreport.checks.residuals import in_sequence
from regreport.checks.serial import DurbinWatson, one_way_share, season_length, serial_test
from regreport.columns import Array, Column, recoded
from regreport.models.least_squares import Fit
from regreport.models.linear import LinearModel
from regreport.results.checks import Status
from regreport.results.other_columns import Timeline

CORRELATION = 0.25
LOOKS = 2  # The factor on the two-sided p-value of each column tried.
FEWEST_TIMES = 10
FEWEST_IN_A_SERIES = 5
SORTED = 0.88  # The share of steps that go one way in a column that the file is sorted by, perhaps within groups.
_MONTHS = [name.lower() for name in calendar.month_abbr[1:]]


def is_about_time(column: Column) -> bool:
    """Tell whether the column holds dates, has a name such as year or day, or counts off the years one by one."""
    if column.kind == "date":
        return not column_names.names_another_event(column.name)
    if column_names.names_a_time(column.name):
        return True
    values = column.values
    return bool(column.kind == "number" and 1600 <= values[0] < values[-1] <= 2100 and _is_regular(np.diff(values)))


def judge_timeline(fit: Fit, timeline: Timeline, sequence: Array) -> tuple[Status, DurbinWatson | None, int | None]:
    """Return the verdict, the test, and the length of any season. Only residuals that are alike count."""
    if (test := serial_test(fit, sequence)) is None:
        return "ok", None, None
    one_series = timeline.within is None and np.diff(timeline.places[sequence]).all()
    season = season_length(fit.weighted_residuals[sequence]) if one_series else None
    p_value = test.p_value * timeline.looks if test.correlation >= CORRELATION else 1.0
    clear = season or (p_value < CLEAR and not timeline.numbers_rows)
    return "problem" if clear else "caution" if p_value < WORTH_NAMING else "ok", test, season


def find_timeline(model: LinearModel, times: Sequence[Column]) -> Timeline | None:
    """Return the order in which the residuals run most clearly. Of columns that give one order, the plainest serves."""
    orders: dict[bytes, tuple[Timeline, Array]] = {}
    for column in sorted(
        times, key=lambda c: (c.kind != "date", column_names.calendar_rank(c.name) is None, _numbers_rows(model, c))
    ):
        if timeline := _as_timeline(model, column, times):
            sequence = in_sequence(timeline.places)
            orders.setdefault(sequence.tobytes(), (timeline, sequence))
    ranked = []
    for candidate, sequence in orders.values():
        timeline = replace(candidate, looks=LOOKS * len(orders), numbers_rows=_numbers_rows(model, candidate.column))
        status, test, _ = judge_timeline(model.fit, timeline, sequence)
        if test and status != "ok":
            ranked.append(((status != "problem", -len(sequence), round(test.statistic, 1)), timeline))
    return min(ranked, key=lambda pair: pair[0])[1] if ranked else None


def _numbers_rows(model: LinearModel, column: Column) -> bool:
    """Tell whether a column outside the model is a serial number that runs down the file, or down each part of it."""
    if column.kind != "number" or column.name in model.formula.columns:
        return False
    return column_names.names_a_counter(column.name) and one_way_share(column.values) >= SORTED


def has_ties(places: Array) -> bool:
    known = places[~np.isnan(places)]
    return len(np.unique(known)) < 0.9 * len(known)


def _as_timeline(model: LinearModel, column: Column, times: Sequence[Column]) -> Timeline | None:
    places, rank = _places(column), column_names.calendar_rank(column.name)
    if places is None or len(places) < FEWEST_TIMES:
        return None
    distinct = np.unique(places[~np.isnan(places)])
    is_calendar = column.kind == "date" or (rank == 0 and distinct[0] >= 1000)
    in_file_order = one_way_share(places) == 1
    if not is_calendar:
        # A time can also be an outcome, like that of a race, and an order can be a ranking by the response.
        if not (in_file_order or _is_regular(np.diff(distinct))):
            return None
        if rank is None and one_way_share(model.design.response[np.argsort(places, kind="stable")]) == 1:
            return None
    if not has_ties(places):
        return Timeline(column, places)

    finer, joint = [], places
    parts = {part: other for other in times if (part := column_names.calendar_rank(other.name)) is not None}
    for part in sorted(part for part in parts if rank is not None and part > rank):
        if (within := _places(parts[part])) is not None and len(np.unique(within)) <= 366:
            finer.append(parts[part])
            joint = _nested(joint, within)
            if not has_ties(joint):
                return Timeline(column, joint, tuple(finer))
    for node in model.formula.variables if len(distinct) >= FEWEST_IN_A_SERIES else ():
        factor = model.design.value(node)
        if factor.is_factor and len(node.columns) == 1 and not has_ties(joint := _nested(factor.values, places)):
            return Timeline(column, joint, within=model.sample.columns[node.columns[0]])
    is_sequence = is_calendar and len(distinct) >= FEWEST_TIMES and (in_file_order or column.kind == "date")
    return Timeline(column, places) if is_sequence and len(distinct) >= len(places) / 13 else None


def _places(column: Column) -> Array | None:
    """Return numbers in the order of the column's times. Labels such as 1990 Q1 are taken in the file's order."""
    if not column.is_factor:
        return column.values
    if all(level[:3].lower() in _MONTHS and level.isalpha() for level in column.levels):
        return recoded(column.values, [_MONTHS.index(level[:3].lower()) for level in column.levels])
    if not all(any(map(str.isdigit, level)) for level in column.levels):
        return None
    _, first_rows, codes = np.unique(column.values, return_index=True, return_inverse=True)
    return np.where(np.isnan(column.values), np.nan, first_rows[codes])


def _nested(coarse: Array, fine: Array) -> Array:
    """Return places that follow `coarse`, and `fine` within each of its values."""
    return coarse + (fine - np.nanmin(fine)) / (np.nanmax(fine) - np.nanmin(fine) + 1) * _least_step(coarse)


def _least_step(values: Array) -> float:
    return float(np.diff(np.unique(values[~np.isnan(values)])).min(initial=1.0))


def _is_regular(steps: Array) -> bool:
    usual = np.median(steps) if len(steps) else 0
    return bool(usual > 0 and np.mean(abs(steps - usual) <= 0.1 * usual) >= 0.9)
