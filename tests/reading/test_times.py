"""Times, heights and two-digit years, in the data and in new cases."""

import datetime
import io
import random

import numpy as np
import pandas as pd
import pytest

from regreport import analyze
from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading import csv_bytes, read_like, read_table, table_of


def table(cells, name="x", **options):
    text = pd.DataFrame({"y": [row * row % 7 for row in range(len(cells))], name: cells}).to_csv(index=False)
    return read_table(io.StringIO(text), Options().updated(options), ["y", name])


def shown(read, name="x"):
    column = read.column(name)
    return [column.text(value) for value in column.values]


@pytest.mark.parametrize(
    ("name", "cells", "values", "unit"),
    [
        ("x", ["6:30", "7:15", "NA"], [6.5, 7.25, np.nan], None),
        ("pace", ["6:30", "7:15"], [6.5, 7.25], "minutes"),
        ("hours slept", ["6:30", "7:15"], [6.5, 7.25], "hours"),
        ("Time (s)", ["6:30", "7:15"], [390, 435], "seconds"),
        ("x", ["1:30.0", "2:15,6"], [1.5, 2.26], "minutes"),
        ("x", ["58:30", "59:15", "1:02:30"], [58.5, 59.25, 62.5], "minutes"),
        ("x", ["9:30", "10:15:00", "11:45"], [9.5, 10.25, 11.75], "hours"),
        ("x", ["0:00:42", "00:00:07.5", "-0:00:03"], [42, 7.5, -3], "seconds"),
        ("x", ["26:30:00", "1 day, 1:15:00", "0 days 03:00:00"], [26.5, 25.25, 3], "hours"),
        ("x", ["20:30:00", "PT26H15M00S"], [20.5, 26.25], "hours"),
        ("x", ["1h 30m", "45 min", "2 hours, 15 minutes"], [1.5, 0.75, 2.25], "hours"),
        ("x", ["9:30 AM", "12:15 p.m.", "4pm"], [9.5, 12.25, 16], "hours"),
        ("x", ["11:30 PM", "12:15 AM", "1:00 AM"], [23.5, 24.25, 25], "hours"),
        ("x", ["22:45", "23:30", "0:15"], [22.75, 23.5, 24.25], None),
        ("x", ["0:30:00", "1:15:00", "2:00:00", "23:00:00"], [0.5, 1.25, 2, 23], "hours"),
        ("x", ["5'11\"", "6'", "5’ 4”", "5 ft 2.5 in", "5'0", "70 in"], [71, 72, 64, 62.5, 60, 70], "inches"),
    ],
)
def test_an_amount_in_parts_is_a_number_and_reads_back_from_our_csv(name, cells, values, unit):
    read = table(cells, name)
    column = read.column(name)
    assert column.unit == unit
    np.testing.assert_allclose(column.values, values)
    written = csv_bytes(read.frame(np.arange(len(cells)), [name]))
    np.testing.assert_array_equal(read_table(io.BytesIO(written), Options()).column(name).values, column.values)


@pytest.mark.parametrize(
    ("cells", "unit", "values"),
    [
        (["6:30", "7:15"], "seconds", [390, 435]),
        (["6:30", "7:15"], "min/mile", [6.5, 7.25]),
        (["1:30:00", "2:00:00"], "minutes", [90, 120]),
        (["5'0\"", "6'3\""], "cm", [152.4, 190.5]),
    ],
)
def test_a_given_unit_converts_the_values(cells, unit, values):
    np.testing.assert_allclose(table(cells, unit={"X": unit}).column("x").values, values)


def test_a_dataframes_durations_follow_a_given_unit():
    frame = pd.DataFrame({"x": pd.to_timedelta([1, 2, 3, 4], unit="min"), "y": [2, 4, 6, 9]})
    result = analyze(frame, "y ~ x", unit={"x": "minutes"})
    assert result.tidy().estimate[1] == pytest.approx(2.3)
    assert result.predict({"x": [pd.Timedelta(minutes=5)]}).equals(result.predict({"x": [5]}))


@pytest.mark.parametrize(
    ("name", "cells"),
    [("x", ["50:50", "60:40", "70:30"]), ("dilution", ["1:10", "1:20", "1:40"]), ("x", ["5'", "3'", "5'"])],
)
def test_ratios_and_strand_ends_stay_categories(name, cells):
    assert table(cells, name).column(name).kind == "text"


def test_times_inside_factor_keep_their_spelling():
    assert table(["8:00", "9:30"]).column("x", categorical=True).levels == ("8:00", "9:30")


@pytest.mark.parametrize(
    ("cells", "stray"),
    [(["6:05", "6:75", "7:10"], "6:75"), (["6:05", "8", "7:10"], "8"), (["5'1", "5'13", "6'2"], "5'13")],
)
def test_a_slip_among_times_or_heights_is_named(cells, stray):
    with pytest.raises(RegreportError, match=f"'{stray}' in line 3"):
        table(cells).column("x")


def predicted(read, *typed):
    return read_like(table_of([{"x": text} for text in typed]), "x", read.column("x"), read).values


@pytest.mark.parametrize(
    ("cells", "typed", "values"),
    [
        (["6:30", "7:15"], ["0:15", "6.5", "20:30"], [0.25, 6.5, 20.5]),
        (["0:06:30", "0:07:15"], ["6:45", "1:00:00", "7 min"], [6.75, 60, 7]),
        (["6:30:00", "7:15:00"], ["6:45", "0:30:00"], [6.75, 0.5]),
        (["11:30 PM", "12:15 AM"], ["1:00 AM", "22:00"], [25, 22]),
        (["5'11\"", "6'1\""], ["5'6", "6 ft", "70"], [66, 72, 70]),
    ],
)
def test_new_cases_are_read_in_the_unit_of_the_data(cells, typed, values):
    np.testing.assert_allclose(predicted(table(cells), *typed), values)


def test_a_time_is_refused_beside_plain_numbers():
    with pytest.raises(RegreportError, match="must be a number"):
        predicted(table(["6", "7"]), "6:30")


@pytest.mark.parametrize(("last", "n_rows"), [("Average,7:10", 8), ("Total,57:20", 8), ("Max,6:52", 9)])
def test_a_summary_of_times_is_not_a_case(last, n_rows):
    times = ["6:05", "7:12", "6:31", "8:20", "7:42", "6:48", "7:57", "6:45"]  # They add up to 57:20.
    lines = ["name,time", *(f"runner {number},{time}" for number, time in enumerate(times)), last]
    assert read_table(io.StringIO("\n".join(lines)), Options()).n_rows == n_rows


def test_random_durations_keep_their_ratios():
    rng = random.Random(5)
    for _ in range(100):
        seconds = np.array([rng.randrange(1, rng.choice([100, 4000, 40_000])) for _ in range(8)])
        column = table([str(datetime.timedelta(seconds=int(s))) for s in seconds]).column("x")
        np.testing.assert_allclose(column.values * {"seconds": 1, "minutes": 60, "hours": 3600}[column.unit], seconds)


@pytest.mark.parametrize(
    ("cell", "moment"),
    [
        ("2024/03/13 2:05:33 PM EST", "2024-03-13 19:05:33"),
        ("2024/03/13 2:05:33 p.m. GMT+5:30", "2024-03-13 08:35:33"),
        ("2024/03/13 12:05:33\u202fAM GMT-7", "2024-03-13 07:05:33"),
        ("2024/03/13 2:05:33 pm EET", "2024-03-13 12:05:33"),
        ("2024/03/13 2:05:33 PM IST", "2024-03-13 14:05:33"),
    ],
)
def test_google_forms_timestamps(cell, moment):
    assert shown(table([cell, cell.replace("/13", "/14")]))[0] == moment


def test_an_unknown_zone_among_others_is_refused():
    with pytest.raises(RegreportError, match="IST"):
        table(["2024/03/13 2:05 PM IST", "2024/03/13 2:05 PM EST"]).column("x")


@pytest.mark.parametrize(
    ("name", "years", "expected"),
    [
        ("x", "35 47 52 68", "1935 1947 1952 1968"),
        ("x", "41 70 99 05", "1941 1970 1999 2005"),
        ("date_of_birth", "40 45 48", "1940 1945 1948"),
        ("x", "23 26 31 38", "2023 2026 2031 2038"),
        ("x", "55 80 99 21", "1955 1980 1999 2021"),
    ],
)
@pytest.mark.parametrize("options", [{}, {"date_format": "%m/%d/%y"}])
def test_two_digit_years(name, years, expected, options):
    read = table([f"3/13/{year}" for year in years.split()], name, **options)
    assert shown(read, name) == [f"{year}-03-13" for year in expected.split()]


@pytest.mark.parametrize(("name", "years"), [("born", "19 24 38 47"), ("x", "18 22 51 56")])
def test_two_digit_years_that_fit_two_centuries_are_refused(name, years):
    with pytest.raises(RegreportError, match=r"two-digit years.* could be in 19\d\d or in 20\d\d"):
        table([f"3/13/{year}" for year in years.split()], name).column(name)


def test_a_new_case_takes_the_century_of_the_data():
    read = table(["3/13/35", "3/13/52", "3/13/68"])
    assert predicted(read, "1/2/40")[0] == (datetime.date(1940, 1, 2) - datetime.date(1970, 1, 1)).days
