"""The dates, times, labels and encodings of SPSS, Stata and SAS files."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from regreport import analyze
from regreport.errors import RegreportError
from regreport.options import Options
from regreport.reading import read_table

X = [2, 4, 5, 7, 8, 3, 10, 12, 6, 9, 11, 14]
SCALE = [0, 10, 10, 20, 50, 10, 50, 70, 20, 20, 70, 50]
LABELS = {0: "Never", 10: "Rarely", 20: "Sometimes", 50: "Often", 70: "Always"}


@pytest.fixture
def saved(tmp_path):
    def save(columns, kind="sav", **metadata):
        getattr(pyreadstat, f"write_{kind}")(pd.DataFrame(columns), tmp_path / "data", **metadata)
        return tmp_path / "data"

    return save


def spss(day):
    return (np.datetime64(day, "s") - np.datetime64("1582-10-14", "s")).astype(float)


@pytest.mark.parametrize(
    ("kind", "stored_format", "number", "text"),
    [
        ("dta", "%tm", 770, "2024-03-01"),
        ("dta", "%tq", -1, "1959-10-01"),
        ("dta", "%th", 3, "1961-07-01"),
        ("dta", "%tw", 53, "1961-01-08"),
        ("dta", "%ty", 2024, "2024"),
        ("dta", "%tdnn/dd/CCYY", 366, "1961-01-01"),
        ("dta", "%tcDDmonCCYY_HH:MM", 90_000_000, "1960-01-02 01:00:00"),
        ("dta", "%tcHH:MM:SS", 5_400_000, "1.5"),
        ("sav", "MOYR8", spss("2024-03-01"), "2024-03-01"),
        ("sav", "QYR8", spss("2024-04-01"), "2024-04-01"),
        ("sav", "DATETIME20", spss("2024-03-13T14:05:33"), "2024-03-13 14:05:33"),
        ("sav", "TIME8", 390, "6.5"),
        ("sav", "DTIME11", 95_400, "26.5"),
        ("sav", "MONTH3", 3, "3"),
        ("xport", "MONYY7.", 366, "1961-01-01"),
        ("xport", "YYQ6.", 91, "1960-04-01"),
        ("xport", "DATETIME20.", 90_000, "1960-01-02 01:00:00"),
        ("xport", "MMSS5.", 390, "6.5"),
    ],
)
def test_stored_dates_and_times(saved, kind, stored_format, number, text):
    path = saved({"t": [float(number), np.nan], "y": [1, 2]}, kind, variable_format={"t": stored_format})
    column = read_table(path, Options()).column("t")
    assert [column.text(value) for value in column.values] == [text, ""]


def test_an_impossible_date_matters_only_where_it_is_used(saved):
    days = [spss(f"2024-03-{day:02}") for day in X[:-1]] + [1e15]
    path = saved({"x": X, "y": SCALE, "when": days}, variable_format={"when": "DATE11"})
    assert analyze(path, "y ~ x").augment().shape[0] == 12
    with pytest.raises(RegreportError, match=r"'when' holds dates, but has .* in row 12"):
        analyze(path, "y ~ when")
    slope = np.polyfit(X[:-1], SCALE[:-1], 1)[0]
    assert analyze(path, "y ~ when", exclude=12).tidy().estimate[1] == pytest.approx(slope)


@pytest.mark.parametrize("encoding", ["latin-1", "mac-roman", "mac_roman", "cp1252"])
def test_encodings_go_by_their_python_names(saved, encoding):
    path = saved({"town": ["ZQrich", "Bern"]}, row_compress=False)
    path.write_bytes(path.read_bytes().replace(b"ZQrich", "Zürich".encode(encoding)))
    assert read_table(path, Options(encoding=encoding)).column("town").levels == ("Bern", "Zürich")
    with pytest.raises(RegreportError, match="cannot be read with --encoding klingon"):
        read_table(path, Options(encoding="klingon"))


@pytest.mark.parametrize("kind", ["sav", "dta"])
def test_a_labelled_scale_is_its_stored_codes_where_a_number_is_needed(saved, kind):
    path = saved({"x": X, "q": SCALE}, kind, variable_value_labels={"q": LABELS})
    assert analyze(path, "q ~ x").tidy().estimate[1] == pytest.approx(np.polyfit(X, SCALE, 1)[0])
    result = analyze(path, "x ~ as.numeric(q)")
    slope, intercept = np.polyfit(SCALE, X, 1)
    assert result.tidy().estimate[1] == pytest.approx(slope)
    assert result.augment().q.tolist() == SCALE
    assert result.predict({"q": [50, "Often"]}).iloc[:, 0].tolist() == pytest.approx([intercept + 50 * slope] * 2)
    assert set(analyze(path, "x ~ q", where="q >= 50").augment().q) == {"Often", "Always"}
    assert set(analyze(path, "q ~ x", where="q != 'Never'").augment().q) == {10, 20, 50, 70}
    with pytest.raises(RegreportError, match="both as numbers and as categories"):
        analyze(path, ["x ~ as.numeric(q)", "x ~ q"])


def test_students_get_a_scale_as_its_codes(saved, tmp_path):
    path = saved({"x": X, "q": SCALE}, variable_value_labels={"q": LABELS})
    analyze(path, "q ~ x").save(tmp_path / "w.md", versions=1)
    handed_out = pd.read_csv(tmp_path / "w-1.csv")
    assert handed_out.q.tolist() == [SCALE[X.index(x)] for x in handed_out.x]


def test_a_code_for_no_answer_is_not_part_of_the_scale(saved):
    path = saved({"x": X, "q": [*SCALE[:-1], 98]}, variable_value_labels={"q": LABELS | {98: "Don't know"}})
    with pytest.raises(RegreportError, match=r'code 98 in row 12 .*\n.*--na="98"'):
        analyze(path, "q ~ x")
    assert analyze(path, "q ~ x", na="98").tidy().estimate[1] == pytest.approx(np.polyfit(X[:-1], SCALE[:-1], 1)[0])


def test_stacked_scales_keep_their_codes(saved):
    path = saved({"pre": SCALE[:6], "post": SCALE[6:]}, variable_value_labels={"pre": LABELS, "post": LABELS})
    assert analyze(path, "value ~ group", stack="pre,post").augment().value.tolist() == SCALE


def test_columns_that_share_a_label_are_told_apart(saved):
    path = saved({"a": X, "b": X, "c": X, "d": X}, column_labels=["Score", "score", "D", None])
    table = read_table(path, Options())
    assert [table.column(name).label for name in "abcd"] == ["Score (a)", "score (b)", "D (c)", None]
