"""Parses one date in any of the usual spellings into days since 1970-01-01."""

import re
from datetime import UTC, datetime, timedelta

ORDERS = ("dmy", "mdy", "ymd")
_EPOCH = datetime(1970, 1, 1)
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:length]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for length in (3, 4, 9)}
# Hours ahead of UTC. Google Forms ends each timestamp with such a name.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3}
_ZONES |= {"ast": -4, "adt": -3, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_ZONES |= {"akst": -9, "akdt": -8, "hst": -10, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13}
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?P<first>\d{4}|\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?(?P<mark>[-/.年]|\.? )"
    r"(?:(?P<second>\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?(?:[-/.月]|[.,]? ))?(?P<third>\d{4}|\d\d?)日?"
    r"(?:(?:t|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<seconds>\d\d(?:\.\d+)?))?\s?(?:(?P<half>[ap])\.? ?m\.?)?"
    r" ?(?P<zone>z|[a-z]{3,5})?(?:(?P<zone_sign>[-+−])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?)?",
    re.IGNORECASE,
)


def date_parts(text: str) -> re.Match[str] | None:
    """Return the parts of `text` if it is spelt like a date, even one that does not exist, and else None."""
    parts = _DATE.fullmatch(text)
    if not parts:
        return None
    first, second, third = parts.group("first", "second", "third")
    if any(part and part.isalpha() and part.lower() not in _MONTHS for part in (first, second)):
        return None
    if second is None:  # A month: "March 2024" or "2024-03", but neither "Mar-24" nor "2024.03".
        is_month = len(third) == 4 if first.isalpha() else (len(first), parts["mark"], len(third)) == (4, "-", 2)
        return parts if is_month else None
    if first.isdecimal() and second.isdecimal():
        is_outline_number = parts["mark"] == "." and len(first + second + third) < 6
        if parts["mark"] == " " or is_outline_number or (len(first) < 4 and len(third) < 2):
            return None
    return parts


def possible_orders(parts: re.Match[str]) -> tuple[str, ...]:
    """Return the orders of day, month and year that the spelling leaves open. A month's name leaves none."""
    first, second, third = parts.group("first", "second", "third")
    if second is None or len(first) == 4 or not (first + second).isdecimal():
        return ()
    return ORDERS if len(third) == 2 and parts["mark"] == "-" else ORDERS[:2]


def has_short_year(parts: re.Match[str]) -> bool:
    first, third = parts.group("first", "third")
    return len(third) < 4 and (len(first) < 4 or first.isalpha())


def unknown_zone(parts: re.Match[str]) -> str | None:
    """Return the name of the date's time zone if its distance from UTC is not known, so that the time stays local."""
    return parts["zone"] if parts["zone"] and parts["zone"].lower() not in _ZONES else None


def days_of(parts: re.Match[str], order: str) -> float:
    """Return the days since 1970, or NaN if there is no such day. `order` settles what the spelling leaves open."""
    first, second, third = parts.group("first", "second", "third")
    if second is None:
        second, order = "1", "mdy" if first.isalpha() else "ydm"
    elif len(first) == 4:
        order = "ymd"
    elif first.isalpha() or second.isalpha():
        order = "mdy" if first.isalpha() else "ymd" if order == "ymd" and len(third) < 4 else "dmy"
    year, month, day = ((first, second, third)[order.index(letter)] for letter in "ymd")
    try:
        century = 0 if len(year) == 4 else 2000  # centuries.py moves these, once it has seen the whole column.
        hour = int(parts["hour"] or 0)
        if parts["half"]:
            hour = hour % 12 + 12 * (parts["half"].lower() == "p")
        month_number = _MONTHS.get(month.lower()) or int(month)
        moment = datetime(century + int(year), month_number, int(day), hour, int(parts["minute"] or 0))
    except ValueError:
        return float("nan")
    zone = 3600 * int(parts["zone_hours"] or 0) + 60 * int(parts["zone_minutes"] or 0)
    seconds = float(parts["seconds"] or 0) + (-zone if parts["zone_sign"] == "+" else zone)
    seconds -= 3600 * _ZONES.get((parts["zone"] or "").lower(), 0)
    return ((moment - _EPOCH).total_seconds() + seconds) / 86_400


def days_by_pattern(text: str, pattern: str) -> float:
    """Return the days since 1970, or NaN if `text` does not follow the strptime pattern."""
    try:
        moment = datetime.strptime(text, pattern)
    except (ValueError, re.error):
        return float("nan")
    return (moment - (_EPOCH.replace(tzinfo=UTC) if moment.tzinfo else _EPOCH)) / timedelta(days=1)
