"""Verdicts on data whose truth is known. benchmarks/verdicts.py measures the rates in full."""

import numpy as np
import pytest
from checks.samples import ANSCOMBE, simulate, study, with_rows


def line(d):
    return 5 + d.x + d.e


def diagnose(data, formula="y ~ x", **options):
    return study(data, formula, **options).diagnosis


def test_anscombes_four_sets():
    assert [diagnose(data).main_concern for data in ANSCOMBE] == [None, "linearity", "influence", "influence"]


@pytest.mark.parametrize(("n", "formula"), [(10, "y ~ x"), (40, "y ~ x * z + g"), (100, "y ~ x + I(x^2)")])
def test_sound_data_seldom_has_a_problem(n, formula):
    assert sum(bool(diagnose(simulate(line, n, seed), formula, order="day").problems) for seed in range(100)) <= 7


FLAWS = {
    "bend": ("linearity", lambda d: line(d) + 0.2 * (d.x - 5) ** 2),
    "plateau": ("linearity", lambda d: 2 * np.minimum(d.x, 4) + d.e),
    "wave": ("linearity", lambda d: line(d) + 1.5 * np.sin(1.5 * d.x)),
    "widening": ("constant_variance", lambda d: d.x + d.x * d.e),
    "narrowing": ("constant_variance", lambda d: d.x + (11 - d.x) * d.e),
    "one wide group": ("constant_variance", lambda d: d.x + d.e * np.where(d.g == "b", 4, 1)),
    "skew": ("normality", lambda d: d.x + np.exp(0.7 * d.e)),
    "heavy tails": ("normality", lambda d: d.x + d.e * abs(d.e)),
    "serial": ("independence", lambda d: d.x + d.e.rolling(4, min_periods=1).sum()),
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_planted_flaw_is_the_main_concern(flaw):
    concern, y = FLAWS[flaw]
    found = [diagnose(simulate(y, seed=seed), "y ~ x + z + g", order="day").main_concern for seed in range(15)]
    assert found.count(concern) >= 13


def test_a_harmless_wobble_in_a_large_sample_is_no_problem():
    found = study(simulate(lambda d: d.x + d.e * (1 + d.x / 50) + 0.04 * d.e**2 + 0.01 * d.x**2, 20_000))
    assert found.residual_tests["constant_variance"].p_value < 1e-6
    assert {verdict.status for verdict in found.diagnosis.checks.values()} == {"ok", "not_checked"}


def test_the_right_variable_is_found_among_many_rows():
    diagnosis = diagnose(simulate(lambda d: d.x + 0.1 * d.z**2 + d.e * (1 + d.x / 2) / 4, 200_000), "y ~ x + z + day")
    assert (diagnosis.along("linearity").text, diagnosis.along("constant_variance").text) == ("z", "x")


def test_the_order_of_the_file_alone_cannot_make_independence_a_problem():
    serial = simulate(FLAWS["serial"][1]).rename(columns={"day": "w"})
    shuffled = serial.sample(frac=1, random_state=0)
    assert diagnose(serial).checks["independence"].status == "caution"
    assert diagnose(shuffled).checks["independence"].status == "not_checked"
    assert diagnose(shuffled, order="w").checks["independence"].status == "problem"


@pytest.mark.parametrize(("y", "by"), [(lambda d: d.e, "y"), (lambda d: d.e, ["g", "y"]), (lambda d: d.x**2, "x")])
def test_a_sorted_file_raises_no_alarm(y, by):
    assert diagnose(simulate(y).sort_values(by), "y ~ x + g").checks["independence"].status == "not_checked"


@pytest.mark.parametrize("options", [{"se": "hc3"}, {"cluster": "day"}])
def test_robust_errors_make_unequal_spread_a_caution(options):
    diagnosis = diagnose(simulate(lambda d: d.x + d.x**2 * d.e, 400), **options)
    assert (diagnosis.checks["constant_variance"].status, diagnosis.main_concern) == ("caution", None)


def test_the_right_weights_clear_a_fan():
    data = simulate(FLAWS["widening"][1]).assign(w=lambda d: d.x**-2)
    assert diagnose(data, weights="w").checks["constant_variance"].status == "ok"


def test_outliers_leverage_and_influence_are_told_apart():
    outlier, lever, both = (5.5, 16), (20, 25), (20, 15)
    for point, expected in ((outlier, ([0], [], [])), (lever, ([], [0], [])), (both, ([0], [0], [0]))):
        unusual = study(with_rows(simulate(line), point)).unusual
        assert (list(unusual.outliers), list(unusual.high_leverage), list(unusual.influential)) == expected


def test_rows_that_hide_one_another_are_found_together():
    found = study(with_rows(simulate(line, 60), *[(22, 15)] * 4))
    assert found.diagnosis.main_concern == "influence"
    assert set(found.unusual.influential) == {0, 1, 2, 3}


def test_a_group_of_one_is_not_a_problem():
    data = simulate(line).assign(g=lambda d: d.g.where(d.day > 0, "alone"))
    assert diagnose(data, "y ~ x + g").checks["influence"].status == "ok"


def test_the_refit_tells_whether_the_conclusion_changes():
    def outcome(data):
        return study(data).refit.outcome

    assert [outcome(data) for data in ANSCOMBE[1:]] == ["holds", "moves", "lost"]
    assert outcome(with_rows(simulate(lambda d: d.e, 30), (25, 15))) == "vanishes"
    assert outcome(with_rows(simulate(line, 30), (40, -40))) == "reverses"


@pytest.mark.parametrize("formula", ["y ~ x + I(x^2) + z", "y ~ x * z", "y ~ x * g", "y ~ 0 + x + z", "y ~ 0 + g + x"])
def test_structure_is_not_collinearity(formula):
    data = simulate(line).assign(x=lambda d: d.x + 100, z=lambda d: d.z + 100)
    assert diagnose(data, formula).checks["collinearity"].status == "ok"


def test_overlap_is_a_problem_until_the_data_can_tell_the_predictors_apart():
    def status(slope):
        data = simulate(line).assign(twin=lambda d: d.x + d.z / 20, y=lambda d: slope * (d.x + d.twin) + d.e)
        return diagnose(data, "y ~ x + twin").checks["collinearity"].status

    assert (status(1), status(50)) == ("problem", "caution")


@pytest.mark.parametrize("n", [2, 3, 4, 6])
def test_a_few_rows_cannot_tell(n):
    assert {verdict.status for verdict in diagnose(simulate(line, n)).checks.values()} == {"not_checked"}


@pytest.mark.parametrize(
    ("y", "kind"), [(lambda d: d.e > 0, "binary"), (lambda d: np.floor(abs(d.e) * 2), "count"), (line, "measurement")]
)
def test_the_kind_of_response(y, kind):
    assert diagnose(simulate(y)).response_kind == kind
