"""Reads amounts that are written in parts, such as 6:05, 9:30 PM, 1h 20m and 5'11", as numbers with a unit."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from regreport.columns import Array, Column, number_text
from regreport.reading.column_cells import ColumnCells
from regreport.reading.contents import TypedColumn, note

_SECONDS_IN = {"milliseconds": 0.001, "seconds": 1, "minutes": 60, "hours": 3600, "days": 86_400}
_INCHES_IN = {"inches": 1, "feet": 12, "cm": 1 / 2.54, "m": 100 / 2.54}
_UNIT_SPELLINGS = {
    "milliseconds": "ms|msecs?|milliseconds?",
    "seconds": "s|secs?|seconds?",
    "minutes": "mins?|minutes?",
    "hours": "h|hrs?|hours?",
    "days": "d|days?",
    "inches": "in|inch(?:es)?",
    "feet": "ft|foot|feet",
    "cm": "cm|centimet(?:er|re)s?",
    "m": "m|met(?:er|re)s?",
}
_AMOUNT = r"\d{1,6}(?:[.,]\d{1,9})?"
_COLONS = re.compile(
    r"(?P<minus>[-−])?(?:(?P<days>-?\d{1,6}) days?,? \+?)?(?P<first>\d{1,9})"
    r"(?::(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?P<fraction>[.,]\d+)?|(?=\s?[ap]))(?:\s?(?P<half>[ap])\.?m\.?)?",
    re.IGNORECASE,
)
_WORDS = re.compile(
    r"(?:PT)?"  # As OpenDocument stores a day or more: PT26H30M00S.
    rf"(?=\d)(?:({_AMOUNT}) ?(?:d|days?),? ?)?(?:({_AMOUNT}) ?(?:h|hrs?|hours?),? ?)?"
    rf"(?:({_AMOUNT}) ?(?:m|mins?|minutes?),? ?)?(?:({_AMOUNT}) ?(?:s|secs?|seconds?))?",
    re.IGNORECASE,
)
_HEIGHT = re.compile(
    r"(?=\d)(?:(\d{1,4}) ?(?:['’‘′´]|ft\.?|foot|feet)[-, ]{0,3})?"
    rf"""(?:({_AMOUNT}) ?(?P<mark>["”“″]|['’‘′´]{{2}}|in\.?|inch(?:es)?)?)?""",
    re.IGNORECASE,
)
_RATIO_NAME = re.compile(r"(?i)(?<![a-z])(ratio|dilution|tit(er|re)|odds|verse)s?(?![a-z])")
_NAMED_FIRST_PART = {"minutes": r"m:ss|(?<![a-z])pace(?![a-z])", "hours": r"h:mm|bed.?time|time.of.day"}


class _Time(NamedTuple):
    seconds: float  # With two parts that could be either, as if they were minutes and seconds.
    is_ambiguous: bool = False
    is_on_clock: bool = False


_NO_TIME = _Time(np.nan)


def is_compound(text: str) -> bool:
    """Return whether `text` is a time or a height that could not be a plain number with a unit."""
    if _COLONS.fullmatch(text):
        return not np.isnan(_time(text).seconds)
    parts = _WORDS.fullmatch(text)
    if parts and sum(map(bool, parts.groups())) > 1:
        return True
    parts = _HEIGHT.fullmatch(text)
    return bool(parts and parts[1] and parts[2] and not np.isnan(_inches(text)))


def seconds_or_inches(text: str) -> float:
    """Return a time in seconds or a height in inches, or else NaN. It takes 6:05 for minutes and seconds."""
    return float(np.fmax(_time(text).seconds, _inches(text))) if is_compound(text) else np.nan


def as_compound(found: ColumnCells) -> TypedColumn | None:
    """Return the column as times or as heights, or None if it holds something else."""
    if found.categorical or not any(map(is_compound, found.texts[:200])) or _are_ratios(found):
        return None
    for holds, read in (("times", _times), ("feet and inches", _heights)):
        values, reading = read(found)
        if found.mostly(~np.isnan(values)):
            if (strays := np.isnan(values) & found.filled).any():
                raise found.refuse(strays, holds)
            return replace(reading, notes=[*reading.notes, *found.missing_notes(found.marks)])
    return None


def compound_values(found: ColumnCells, fitted: TypedColumn) -> Array:
    """Return each text that is a time or a height in the unit of the `fitted` column, and NaN for the others."""
    unit = _standard_unit(fitted.column.unit)
    found = replace(found, unit=unit)
    if unit in _INCHES_IN:
        return _heights(found)[0]
    if unit or fitted.first_part:
        return _times(found, fitted)[0]
    return np.full(len(found.texts), np.nan)


def durations_in(reading: TypedColumn, wanted: str | None) -> TypedColumn:
    """Return a DataFrame's durations, which arrive in seconds, in the unit of time that the user asked for."""
    unit = _standard_unit(wanted)
    if unit not in _SECONDS_IN or reading.column.unit != "seconds":
        return reading
    column = replace(reading.column, values=reading.column.values / _SECONDS_IN[unit], unit=unit)
    return TypedColumn(column, [note("durations", column=column.name, unit=unit)])


def _standard_unit(text: str | None) -> str | None:
    first = re.split("[ /.]", (text or "").strip())[0]  # Also from "min/km" and "hours after midnight".
    return next((unit for unit, names in _UNIT_SPELLINGS.items() if re.fullmatch(names, first, re.IGNORECASE)), None)


def _amount(text: str | None) -> float:
    return float(text.replace(",", ".")) if text else 0.0


def _are_ratios(found: ColumnCells) -> bool:
    """Return whether the cells are mixtures, such as 60:40, or the column's name says that they are ratios."""
    pairs = (re.fullmatch(r"(\d{1,3}):(\d{1,3})", text) for text in found.chosen(found.filled))
    return bool(_RATIO_NAME.search(found.name)) or all(pair and int(pair[1]) + int(pair[2]) == 100 for pair in pairs)


def _time(text: str) -> _Time:
    parts = _COLONS.fullmatch(text)
    if not parts:
        words = _WORDS.fullmatch(text)
        if not words:
            return _NO_TIME
        sizes = (86_400, 3600, 60, 1)
        return _Time(sum(_amount(part) * size for part, size in zip(words.groups(), sizes, strict=True)))
    first, second, sign = int(parts["first"]), int(parts["second"] or 0), -1 if parts["minus"] else 1
    fraction = _amount(parts["fraction"])
    if parts["half"]:
        if first > 12:
            return _NO_TIME
        first = first % 12 + 12 * (parts["half"].lower() == "p")
    elif not parts["second"]:
        return _NO_TIME
    elif not (parts["third"] or parts["days"]):
        return _Time(sign * (60 * first + second + fraction), is_ambiguous=not parts["fraction"])
    seconds = 3600 * first + 60 * second + int(parts["third"] or 0) + fraction
    # Python writes a negative duration as negative days plus a positive time.
    days = abs(int(parts["days"] or 0)) * sign
    return _Time(86_400 * days + (seconds if parts["days"] else sign * seconds), is_on_clock=bool(parts["half"]))


def _times(found: ColumnCells, fitted: TypedColumn | None = None) -> tuple[Array, TypedColumn]:
    """Return the value of each distinct text, and the column that they make."""
    parsed = np.array([_time(text) for text in found.texts], float)
    seconds = np.where(found.marks, np.nan, parsed[:, 0])
    ambiguous, is_on_clock = (parsed[:, 1] > 0) & found.filled, bool(parsed[found.filled, 2].any())
    known = seconds[found.filled & ~ambiguous]
    unit = _standard_unit(found.unit)
    unit = unit if unit in _SECONDS_IN else None if fitted else _unit_in_name(found.name)
    if fitted:
        known = fitted.column.values * _SECONDS_IN[unit or "minutes"]
    first_part, hints = None, f"{found.name} {found.unit or ''}"
    # A spreadsheet stores a typed 6:05 as six hours, also where the heading says that it is minutes.
    is_typed_so = found.in_sheet and not is_on_clock and (known >= 3600).all() and not (known % 60).any()
    if is_typed_so and not fitted and _first_part(hints, seconds, np.empty(0), unit) == "minutes":
        seconds[~ambiguous] /= 60
        ambiguous, known = found.filled, np.empty(0)
    if ambiguous.any():
        stated = "hours" if is_on_clock else fitted.first_part if fitted else None
        first_part = stated or _first_part(hints, seconds[ambiguous], known, unit)
        seconds[ambiguous] *= 60 if first_part == "hours" else 1
    present = seconds[found.filled & ~np.isnan(seconds)]
    # 0:30 after 23:15 is later, whether or not the file shows which part is which.
    hour = 60 if first_part == "either" else 3600
    may_be_clock = first_part != "minutes" and not fitted
    day_start = fitted.day_start if fitted else _day_start(present / hour, is_on_clock) if may_be_clock else 0.0
    if day_start:
        seconds[seconds < day_start * hour] += 24 * hour
    if not unit and first_part != "either" and not fitted:
        typical = np.median(np.abs(present)) if len(present) else 0
        by_size = "hours" if typical >= 3600 or is_on_clock else "minutes" if typical >= 60 else "seconds"
        unit = first_part if first_part and ambiguous[found.filled].all() else by_size
    values = seconds / _SECONDS_IN[unit or "minutes"]
    reading = _typed_column(found, values, unit, "times")
    notes = list(reading.notes)
    if day_start:
        early = (seconds >= 24 * hour) & found.filled
        notes.append(note("after_midnight", column=found.name, **_example(found, values, early)))
    return values, replace(reading, notes=notes, first_part=first_part, day_start=day_start)


def _unit_in_name(name: str) -> str | None:
    """Return the unit in a name such as 'Time (min)' or 'hours_slept', if it names exactly one."""
    words = re.findall(r"[^\W\d_]{3,}|(?<=[(\[])\w+(?=[)\]])", name)
    units = {_standard_unit(word) for word in words if word.lower() != "second"} & {"seconds", "minutes", "hours"}
    return units.pop() if len(units) == 1 else None


def _first_part(name: str, as_minutes: Array, known: Array, unit: str | None) -> str:
    """Return what the 6 of 6:05 counts: "hours", "minutes", or "either" if nothing shows it.

    `known` holds, in seconds, the column's times that can be read in only one way.
    """
    known = np.abs(known[~np.isnan(known)])
    if known.any():  # Take the reading that is nearer to them, as a ratio.
        return "hours" if np.median(known) > np.sqrt(60) * np.median(np.abs(as_minutes)) else "minutes"
    for first_part, pattern in _NAMED_FIRST_PART.items():
        if re.search(pattern, name, re.IGNORECASE):
            return first_part
    return "either" if unit is None else "hours" if unit in ("hours", "days") else "minutes"


def _day_start(hours: Array, is_on_clock: bool) -> float:
    """Return the hour before which a time belongs to the next day, or 0 unless the times cluster around midnight."""
    hours = np.sort(hours)
    if len(hours) < 2 or hours[0] < 0 or hours[-1] > 24:
        return 0.0
    widest = int(np.diff(hours).argmax())
    before, after = hours[widest], hours[widest + 1]
    # Without AM or PM, a single large value is more likely a long duration than a late evening.
    is_clock = is_on_clock or (hours[-1] >= 21 and widest + 2 < len(hours))
    return float(before + after) / 2 if is_clock and after - before > 12 else 0.0


def _inches(text: str) -> float:
    parts = _HEIGHT.fullmatch(text)
    if not parts or not (parts[1] or parts["mark"]) or (parts[1] and _amount(parts[2]) >= 12):
        return np.nan
    return 12 * _amount(parts[1]) + _amount(parts[2])


def _heights(found: ColumnCells) -> tuple[Array, TypedColumn]:
    """Return the value of each distinct text, and the column that they make."""
    unit = _standard_unit(found.unit) or ""
    unit = unit if unit in _INCHES_IN else "inches"
    values = np.where(found.marks, np.nan, list(map(_inches, found.texts))) / _INCHES_IN[unit]
    return values, _typed_column(found, values, unit, "heights")


def _typed_column(found: ColumnCells, values: Array, unit: str | None, kind: str) -> TypedColumn:
    example = _example(found, values, found.filled)
    column = Column(found.name, "number", values[found.cells.codes], unit=unit)
    return TypedColumn(column, [note(kind, column=found.name, unit=unit, **example)])


def _example(found: ColumnCells, values: Array, which: Array) -> dict[str, str]:
    """Return the facts for a note about the smallest of these texts."""
    at = int(np.where(which, np.nan_to_num(values), np.inf).argmin())
    value = round(float(values[at]), 4)
    return {"example": found.texts[at], "value": "about " * bool(value != values[at]) + number_text(value)}
