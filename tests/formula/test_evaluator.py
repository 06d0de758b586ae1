"""Expressions have R's values, and remember what they learned."""

import numpy as np
import pytest

from regreport.columns import Column, level_order, number_text
from regreport.formula import Evaluator, parse_condition

NA = np.nan
COLUMNS = {
    "x": Column("x", "number", np.array([1.0, 2, 6, NA])),
    "g": Column("g", "text", np.array([0.0, 1, NA, 1]), ("F", "M")),
    "start": Column("start", "date", np.array([0.0, 1, 2, 3]), origin=19_723),  # 2024-01-01
    "end": Column("end", "date", np.array([0.0, 5, 5, 5]), origin=19_733),
}


def evaluate(source, columns=COLUMNS, learned=None):
    return Evaluator(columns, learned)(parse_condition(source, list(columns)))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("-x^2", [-1, -4, -36, NA]),
        ("2^x^0", [2, 2, 2, 2]),
        ("x^-1", [1, 1 / 2, 1 / 6, NA]),
        ("-x %% 4", [3, 2, 2, NA]),
        ("12 / x %/% 1 * 2", [24, 12, 4, NA]),
        ("!x > 1", [1, 0, 0, NA]),
        ("x > 1 | g == M", [0, 1, 1, 1]),
        ("x > 1 & g == F", [0, 0, NA, 0]),
        ("x %in% c(1, 6)", [1, 0, 1, 0]),
        ("(x > 1) + (x > 2)", [0, 1, 2, NA]),
        ("ifelse(is.na(x), 0, x)", [1, 2, 6, 0]),
        ("log(x * 8, base = 2) - log2(x)", [3, 3, 3, NA]),
        ("x - mean(x)", [-2, -1, 3, NA]),
        ("scale(x) * sqrt(7)", [-2, -1, 3, NA]),
        ("scale(x, center = 2, scale = F)", [-1, 0, 4, NA]),
        ("end - start", [10, 14, 13, 12]),
        ("end > start", [1, 1, 1, 1]),
        ("start >= '2024-01-03'", [0, 0, 1, 1]),
    ],
)
def test_values(source, expected):
    np.testing.assert_allclose(evaluate(source).values, expected)


def test_poly_is_the_textbook_contrast_for_even_steps():
    expected = np.column_stack([[-3, -1, 1, 3] / np.sqrt(20), [1, -1, -1, 1] / np.sqrt(4)])
    np.testing.assert_allclose(evaluate("poly(start, 2)").values, expected)


@pytest.mark.parametrize("source", ["x - mean(x)", "scale(x)^2", "poly(x, 2)", "x / max(x)", "factor(x)"])
def test_new_cases_get_the_constants_of_the_data(source):
    learned = {}
    whole = evaluate(source, learned=learned)
    alone = evaluate(source, {"x": COLUMNS["x"].take(slice(2, 3))}, learned)
    np.testing.assert_array_equal(alone.values[0], whole.values[2])


def test_levels_are_ordered_as_r_orders_them_in_english():
    from_r = [" x", "_x", "<5", ">5", "10", "5-9", "9", "a", "A", "a b", "a-b", "ab", "b", "B", "e", "é", "f", "Z"]
    assert sorted(set(from_r), key=level_order) == from_r


def test_numbers_are_written_as_r_writes_them():
    values = [100_000, 123_456, 0.0001, 0.001, 1 / 3, 0.1 + 0.2]
    assert list(map(number_text, values)) == ["1e+05", "123456", "1e-04", "0.001", "0.333333333333333", "0.3"]
