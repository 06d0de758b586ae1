"""Terms, their names and their order."""

import pytest

from regreport.formula import parse_formula

NAMES = ["y", "a", "b", "c", "d"]

# From R 4.5.3: terms(formula, data = data)'s term.labels and intercept.
FROM_R = [
    ("y ~ a*b*c", "a ; b ; c ; a:b ; a:c ; b:c ; a:b:c", True),
    ("y ~ a:b + b + a", "b ; a ; a:b", True),
    ("y ~ b:a + a", "a ; b:a", True),
    ("y ~ (a+b+c)^2", "a ; b ; c ; a:b ; a:c ; b:c", True),
    ("y ~ (a+b+c+d)^3 - a:b", "a ; b ; c ; d ; a:c ; a:d ; b:c ; b:d ; c:d ; a:b:c ; a:b:d ; a:c:d ; b:c:d", True),
    ("y ~ a/b/c", "a ; a:b ; a:b:c", True),
    ("y ~ (a+b)/c", "a ; b ; a:b:c", True),
    ("y ~ a/(b+c)", "a ; a:b ; a:c", True),
    ("y ~ a + b %in% a", "a ; a:b", True),
    ("y ~ (a+b) %in% (c+d)", "a:c:d ; b:c:d", True),
    ("y ~ (a+b):(c+d)", "a:c ; a:d ; b:c ; b:d", True),
    ("y ~ (a+b)*(c+d)", "a ; b ; c ; d ; a:c ; a:d ; b:c ; b:d", True),
    ("y ~ .", "a ; b ; c ; d", True),
    ("y ~ .^2 - d", "a ; b ; c ; a:b ; a:c ; a:d ; b:c ; b:d ; c:d", True),
    ("y ~ . - a + log(a)", "b ; c ; d ; log(a)", True),
    ("log(y) ~ .", "a ; b ; c ; d", True),
    ("y ~ a - 1", "a", False),
    ("y ~ -1 + a", "a", False),
    ("y ~ 0 + a + 1", "a", True),
    ("y ~ a - 0", "a", True),
    ("y ~ a - (b - 1)", "a", True),
    ("y ~ a + a", "a", True),
    ("y ~ a*b - a", "b ; a:b", True),
    ("y ~ a - a + b + a", "b ; a", True),
    ("y ~ a:b:a", "a:b", True),
    ("y ~ a*b %in% c", "a ; b:c ; a:b:c", True),
    ("y ~ a:b/c", "a:b ; a:b:c", True),
    ("y ~ (a>3) + b:(a>3)", "a > 3 ; a > 3:b", True),
    (
        "y ~ I(a^2)+I(a/b)+I(a*b)+I(a%%2)+I(a%/%2)+I(-a)",
        "I(a^2) ; I(a/b) ; I(a * b) ; I(a%%2) ; I(a%/%2) ; I(-a)",
        True,
    ),
    ("y ~ I(a>1&!b<=2|c==3)", "I(a > 1 & !b <= 2 | c == 3)", True),
    (
        "y ~ I(a*100000)+I(a*1e-4)+I(a*.50)+I(a*123456.0)+I(a*2L)",
        "I(a * 1e+05) ; I(a * 1e-04) ; I(a * 0.5) ; I(a * 123456) ; I(a * 2)",
        True,
    ),
    ("y ~ poly(a,2,raw=T)+log(b,base=2)", "poly(a, 2, raw = T) ; log(b, base = 2)", True),
    ("y ~ relevel(factor(a),ref='x')", 'relevel(factor(a), ref = "x")', True),
    ("y ~ I(a %in% c(1,2))", "I(a %in% c(1, 2))", True),
    ("y ~ a + offset(b)", "a", True),
    ("y ~ a*(b-c)", "a ; b ; a:b", True),
    ("y ~ (a*b)^2", "a ; b ; a:b", True),
    ("y ~ (a + b:c)^2", "a ; b:c ; a:b:c", True),
    ("y ~ I((a+b)/2)", "I((a + b)/2)", True),
    ("y ~ a*.", "a ; b ; c ; d ; a:b ; a:c ; a:d", True),
    ("y ~ (!a):b", "!a:b", True),
    ("y ~ (a%%2):b", "a%%2:b", True),
    ("y ~ -a + b", "b", True),
    ("y ~ (a+b-1):c", "a:c ; b:c", False),
    ("y ~ (a+1)*b", "a ; b ; a:b", True),
]


def labels(source, names=NAMES, **options):
    return [term.label for term in parse_formula(source, names, **options).terms]


@pytest.mark.parametrize(("source", "expected", "intercept"), FROM_R)
def test_terms_are_those_of_r(source, expected, intercept):
    assert labels(source) == expected.split(" ; ")
    assert parse_formula(source, NAMES).intercept == intercept


@pytest.mark.parametrize(("source", "expected", "intercept"), FROM_R)
def test_a_formula_written_out_has_the_same_terms(source, expected, intercept):
    formula = parse_formula(source, NAMES)
    again = parse_formula(formula.written(), NAMES)
    assert [term.parts for term in again.terms] == [term.parts for term in formula.terms]
    assert again.intercept == intercept


def test_python_spellings_get_the_names_of_r():
    assert labels("y ~ C(a) + np.log(b) + I(c**2) + ln(d)") == ["factor(a)", "log(b)", "I(c^2)", "log(d)"]


def test_any_name_can_be_typed():
    names = ["y", "Body Mass", "Sepal.Length", "if", "größe", "年齢", "T", "Height (cm)"]
    assert labels("Y ~ body_mass + Sepal.Length + if + größe + 年齢 + T + `Height (cm)`", names) == [
        "`Body Mass`",
        "Sepal.Length",
        "`if`",
        "größe",
        "年齢",
        "T",
        "`Height (cm)`",
    ]


def test_the_dot_leaves_out_the_response_and_columns_with_another_job():
    assert labels("log(y) - a ~ .", not_in_dot={"c"}) == ["b", "d"]


def test_a_long_sum_needs_no_deep_recursion():
    names = [f"x{i}" for i in range(999)]
    assert labels("y ~ " + " + ".join(names), ["y", *names]) == names
