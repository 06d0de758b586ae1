"""A mistake in a formula is refused, with a pointer to it."""

import random
import time
from contextlib import suppress

import numpy as np
import pytest

from regreport.columns import LOGICAL_LEVELS, Column
from regreport.errors import RegreportError
from regreport.formula import Evaluator, parse_condition, parse_formula
from regreport.formula.functions import FUNCTIONS
from regreport.models.linear import fit_model
from regreport.models.sample import Sample, complete_rows

STEPS = np.arange(12.0)
COLUMNS = {
    column.name: column
    for column in (
        Column("y", "number", np.sin(STEPS)),
        Column("x", "number", STEPS),
        Column("weight", "number", np.where(STEPS == 3, np.nan, STEPS**2)),
        Column("body mass", "number", np.cos(STEPS)),
        Column("g", "text", STEPS % 3, ("a", "b", "c")),
        Column("flag", "logical", STEPS % 2, LOGICAL_LEVELS),
        Column("day", "date", STEPS * 7, origin=19_000),
    )
}


def fit(source):
    formula = parse_formula(source, list(COLUMNS))
    return fit_model(formula, complete_rows(Sample(np.arange(12), COLUMNS), formula)[0])


def pointed_at(message):
    lines = message.splitlines()
    carets = next(i for i, line in enumerate(lines) if set(line.strip()) == {"^"})
    return lines[carets - 1][lines[carets].index("^") : len(lines[carets])]


@pytest.mark.parametrize(
    ("source", "place", "words"),
    [
        ("y ~ wieght + x", "wieght", "Did you mean 'weight'?"),
        ("y ~ x + x^2", "x^2", "I(x^2)"),
        ("y ~ x**2", "x**2", "I(x^2)"),
        ("y ~ x*x", "x*x", "I(x * x)"),
        ("y ~ 2*x", "2", "inside I()"),
        ("y ~ lgo(x)", "lgo", "Did you mean log()?"),
        ("y ~ __import__('os')", "__import__", "no function"),
        ("y ~ log(x", "(", "never closed"),
        ("y ~ x, g", ",", "Join predictors with +"),
        ("y ~ x g", "g", "operator is missing"),
        ("y ~ body mass", "body mass", "body_mass"),
        ("y ~ 'x'", "'x'", "no quotation marks"),
        ("~ x", "~", "response is missing"),
        ("y ~ x ~ g", "~", "one ~"),
        ("y ~ x + (1 | g)", "1 | g", "--cluster"),
        ("y ~ x + y", "y", "is the response"),
        ("y ~ g:offset(x)", "offset(x)", "interaction"),
        ("y ~ 0", "0", "nothing to estimate"),
        ("g ~ x", "g", "must be numeric"),
        ("y ~ log(g)", "g", "holds text"),
        ("y ~ log(x)", "log(x)", 'in row 1.\n  y ~ log(x)\n      ^^^^^^\nTo leave it out, add --where "x > 0"'),
        ("y ~ poly(x, 12)", "poly(x, 12)", "12 distinct values"),
        ("y ~ poly(x, 2, 3)", "poly(x, 2, 3)", "too many arguments"),
        ("y ~ relevel(g, 'd')", "'d'", "a, b and c"),
        ("y ~ I(2 < x < 8)", "<", "1 < x & x < 5"),
        ("y ~ I(x %in% weight)", "weight", "fixed values"),
        ("y ~ I(day > x)", "x", "holds dates"),
        ("y ~ I(factor(x) > 5)", "5", "Use == or !="),
        ("y ~ I(day > 5)", "5", "Put a date in quotes"),
    ],
)
def test_a_refusal_points_at_the_place(source, place, words):
    with pytest.raises(RegreportError) as refusal:
        fit(source)
    assert words in str(refusal.value)
    assert pointed_at(str(refusal.value)) == place


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("y ~ .^20", "too many terms"),
        ("y ~ " + "*".join(f"x{i}" for i in range(40)), "too many terms"),
        ("y ~ " + "(" * 5000 + "x1" + ")" * 5000, "nested"),
        ("y ~ " + "-" * 5000 + "x1", "nested"),
        ("y ~ I(" + "+".join(["x1"] * 5000) + ")", "steps"),
        ("y ~ " + "x1+" * 100_000, "characters"),
    ],
    ids=range(6),
)
def test_a_huge_formula_is_refused_at_once(source, words):
    start = time.process_time()
    with pytest.raises(RegreportError, match=words):
        parse_formula(source, ["y", *(f"x{i}" for i in range(40))])
    assert time.process_time() - start < 2


@pytest.mark.parametrize("step", ["relevel({}, 2)", "({} %in% c(0, 1) & x > 3)", "scale({})"])
def test_deep_nesting_takes_no_exponential_time(step):
    source = "flag"
    for _ in range(35):
        source = step.format(source)
    assert fit(f"y ~ {source}").fit.rank == 2


def nonsense(rng, depth):
    """An expression that parses more often than not, and seldom makes sense."""
    if depth == 0 or rng.random() < 0.25:
        leaves = ["x", "weight", "body_mass", "g", "flag", "day"] * 2
        return rng.choice([*leaves, "0", "1", "2", "0.5", "1e300", "'a'", "'2022-02-01'", "T", "pi", ".", "`", ""])
    if rng.random() < 0.5:
        operator = rng.choice(["+", "-", "*", "/", ":", "^", "%in%", "%%", "==", ">", "&", "|"])
        text = f"{nonsense(rng, depth - 1)} {operator} {nonsense(rng, depth - 1)}"
        return rng.choice(["{}", "({})", "-({})", "!({})"]).format(text)
    function = rng.choice(list(FUNCTIONS))
    keywords = ["", "", *(f"{name.rstrip('?=')} = " for name in FUNCTIONS[function].parameters)]
    args = (rng.choice(keywords) + nonsense(rng, depth - 1) for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 2, 3])))
    return f"{function}({', '.join(args)})"


def test_nonsense_is_fitted_or_refused_and_nothing_else():
    rng, fitted = random.Random(1), 0
    for _ in range(3000):
        text = nonsense(rng, 3)
        with suppress(RegreportError):
            Evaluator(COLUMNS)(parse_condition(text, list(COLUMNS)))
        with suppress(RegreportError):
            fitted += bool(np.isfinite(fit(f"y ~ {text}").rows.fitted).all())
    assert fitted > 300
