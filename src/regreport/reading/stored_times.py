"""Converts the numbers that SPSS, Stata and SAS show as dates or times. pyreadstat knows only some of the formats."""

import re

import numpy as np

from regreport.columns import Array, Column
from regreport.reading.contents import Cells, TypedColumn, cell_text, duration_text

_DAY = 86_400
_SPSS_ORIGIN, _ORIGIN_1960 = -141_428, -3653  # 1582-10-14 and 1960-01-01, in days since 1970.
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896  # In the years 1 and 9999.
_WIDTH = r"[\d.]*"
# For each kind of file: a pattern of format names, the stored units in a day, and the origin. A time has no origin.
_SAS = (
    (rf"(?:TIME|TIMEAMPM|HHMM|MMSS|HOUR|TOD|(?:[BE]|IS)8601T[MZX]){_WIDTH}", _DAY, None),
    (
        rf"(?:DATETIME|DATEAMPM|MDYAMPM|DT(?:DATE|MONYY|WKDATX|YEAR|YYQC)|NLDATM\w*|(?:[BE]|IS)8601D[TNXZ]){_WIDTH}",
        _DAY,
        _ORIGIN_1960,
    ),
    (
        r"(?:DATE|(?:DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|MONYY|YYMON|JULIAN|(?:WEEK|WORD)DAT[EX]|NLDATE\w*"
        rf"|EURDF(?:DD|DE|MY)|(?:[BE]|IS)8601DA){_WIDTH}",
        1,
        _ORIGIN_1960,
    ),
)
_FORMATS = {
    "sav": (
        (rf"[DM]?TIME{_WIDTH}", _DAY, None),
        (rf"(?:[AEJS]?DATE|DATETIME|YMDHMS|(?:MO|Q|WK)YR){_WIDTH}", _DAY, _SPSS_ORIGIN),
    ),
    "dta": (
        (r"%-?t[cC](?:[Hh]{2}|MM|SS|\.s+|[aApP]\.?[mM]\.?|[:._])+", 1000 * _DAY, None),
        (r"%-?t[cC].*", 1000 * _DAY, _ORIGIN_1960),
        (r"%-?t?d.*", 1, _ORIGIN_1960),
    ),
    "sas7bdat": _SAS,
    "xport": _SAS,
}
_STATA_PERIODS_IN_YEAR = {"w": 52, "m": 12, "q": 4, "h": 2}


def read_stored_time(name: str, values: Array, extension: str, stored_format: str) -> Cells | TypedColumn | None:
    """Return the numbers as the dates or times that their format shows, or None if it shows plain numbers."""
    if period := re.match(r"%-?t([wmqh])", stored_format):
        return _dates(name, values, _period_starts(values, _STATA_PERIODS_IN_YEAR[period[1]]))
    for pattern, units_in_day, origin in _FORMATS[extension]:
        if not re.fullmatch(pattern, stored_format):
            continue
        if origin is not None:
            return _dates(name, values, values / units_in_day + origin)
        distinct, codes = np.unique(values * _DAY / units_in_day, return_inverse=True)
        return Cells(
            [duration_text(seconds) if abs(seconds) < 1e12 else cell_text(seconds) for seconds in distinct], codes
        )
    return None


def _period_starts(periods: Array, in_year: int) -> Array:
    """Return the first day of each period since 1960. Stata's year has 52 weeks, of which the last is longer."""
    whole = np.floor(np.nan_to_num(periods).clip(-1e7, 1e7)).astype(int)
    months, days = (whole // 52 * 12, whole % 52 * 7) if in_year == 52 else (whole * (12 // in_year), 0)
    starts = (np.datetime64("1960-01") + months.astype("timedelta64[M]")).astype("datetime64[D]").astype(float) + days
    return np.where(np.isnan(periods), np.nan, starts)


def _dates(name: str, stored: Array, days: Array) -> Cells | TypedColumn:
    column = Column(name, "date", days)
    impossible = (days < _FIRST_DAY) | (days > _LAST_DAY)
    if not impossible.any():
        return TypedColumn(column)
    # As cells, these are refused by row where the column is used, and --na and --exclude apply to them.
    pairs = zip(stored.tolist(), days.tolist(), impossible.tolist(), strict=True)
    return Cells.of([cell_text(number) if is_bad else column.text(day) for number, day, is_bad in pairs])
