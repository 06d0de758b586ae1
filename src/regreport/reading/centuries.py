"""Decides the century of dates that have a two-digit year."""

import re
from datetime import date

import numpy as np

from regreport.columns import Array
from regreport.errors import RegreportError
from regreport.reading.column_cells import ColumnCells

USUAL_FIRST_YEAR = 1950
_BIRTH = re.compile(r"(?i)birth|(?<![a-z])(born|dob|bday)(?![a-z])|geb(urt|oren|oorte)|naissance|nacimiento|nascimento")


def years_of(days: Array) -> Array:
    """Return the calendar year of each count of days since 1970."""
    return np.floor(days).astype("datetime64[D]").astype("datetime64[Y]").astype(int) + 1970


def with_centuries(found: ColumnCells, days: Array, is_short: Array) -> Array:
    """Return `days`, which has one entry for each distinct text, with the `is_short` ones in their likely century."""
    is_short = is_short & found.filled & ~np.isnan(days)
    if not is_short.any():
        return days
    years = years_of(days[is_short])
    first_year = found.first_year or _first_year(found, years, is_short)
    whole_days = np.floor(days[is_short]).astype("datetime64[D]")
    months = whole_days.astype("datetime64[M]")
    moved = months + (_from_year(first_year, years) - years).astype("timedelta64[Y]")
    days = days.copy()
    days[is_short] += (moved.astype("datetime64[D]") - months.astype("datetime64[D]")).astype(float)
    return days


def _from_year(first_year: int, years: Array) -> Array:
    """Return the years moved by whole centuries into the hundred years that begin with `first_year`."""
    return first_year + (years - first_year) % 100


def _first_year(found: ColumnCells, years: Array, is_short: Array) -> int:
    """Return the first of the hundred years that hold the column's dates, or refuse if two choices are likely."""
    this_year, distinct = date.today().year, np.unique(years % 100)

    def span(first_year: int) -> int:
        return int(np.ptp(_from_year(first_year, distinct)))

    all_past = this_year - 99
    is_past = _BIRTH.search(found.name) or span(all_past) < span(USUAL_FIRST_YEAR)
    first_year = all_past if is_past else USUAL_FIRST_YEAR
    chosen = _from_year(first_year, distinct)
    # The years 20 to 60 may be one generation, rather than the 2020s together with the 1950s.
    could_be_closer = span(first_year) > 50 >= min(map(span, distinct.tolist()))
    reaches_far_ahead = chosen.max() > this_year + 5 and chosen.min() < 2000
    if could_be_closer or reaches_far_ahead:
        latest = is_short.copy()
        latest[is_short] = _from_year(first_year, years) == chosen.max()
        raise RegreportError(
            f"the dates in the column '{found.name}' have two-digit years, and {found.first(latest)} could be in "
            f"{chosen.max() - 100} or in {chosen.max()}.\nWrite the years with four digits, and save the file again."
        )
    return first_year
