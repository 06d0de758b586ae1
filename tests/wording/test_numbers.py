import numpy as np
import pytest

from regreport.listings.command import quoted
from regreport.wording import grammar, numbers


@pytest.mark.parametrize(
    ("given", "printed"),
    [(0.74314, "0.743"), (-42.70979, "−42.7"), (1234567.8, "1,234,568"), (0.0000175, "0.0000175"), (9.996, "10.0")],
)
def test_three_significant_digits(given, printed):
    assert numbers.number(given) == printed


def test_a_printed_number_reads_back_close_and_never_as_zero():
    rng = np.random.default_rng(0)
    for given in rng.normal(size=2000) * 10.0 ** rng.integers(-30, 30, 2000):
        assert numbers.parsed(numbers.number(given)) == pytest.approx(given, rel=0.005, abs=0)
        assert np.sign(numbers.parsed(numbers.at_least(given, 2))) == np.sign(given)


@pytest.mark.parametrize(
    ("p", "printed"),
    [(1e-40, "< 0.001"), (0.0234, "0.023"), (0.04996, "0.04996"), (0.05004, "0.05004"), (1, "> 0.999")],
)
def test_a_p_value_shows_its_side_of_alpha(p, printed):
    assert numbers.p_value(p).replace("\u00a0", " ") == printed


def test_an_estimate_and_its_interval_share_decimals():
    assert numbers.with_interval(0.74314, 0.67202, 0.81426) == ("0.743", "0.672", "0.814")
    assert numbers.with_interval(1000.123, 1000.101, 1000.145) == ("1,000.123", "1,000.101", "1,000.145")


def test_nearly_perfect_is_not_printed_as_perfect():
    assert (numbers.below_one(0.99996), numbers.percent(0.99996)) == ("0.99996", "99.996%")


@pytest.mark.parametrize(
    ("unit", "forms"),
    [
        ("miles per gallon", ("mile per gallon", "miles per gallon")),
        ("mg/dL", ("mg/dL", "mg/dL")),
        ("foot/feet", ("foot", "feet")),
    ],
)
def test_units(unit, forms):
    assert grammar.unit_forms(unit) == forms


@pytest.mark.parametrize(
    ("word", "shown"), [("a.csv", "a.csv"), ("y ~ a*b", '"y ~ a*b"'), ("cost in $US", "'cost in $US'")]
)
def test_shell_quoting(word, shown):
    assert quoted(word) == shown
