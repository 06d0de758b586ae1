"""What the checks say."""

import re

import numpy as np
import pytest
from checks.samples import ANSCOMBE, simulate, study, with_rows

from regreport.wording.context import Wording
from regreport.wording.paragraphs import Paragraphs


def words(data, formula="y ~ x", **options):
    return Paragraphs(Wording(study(data, formula, **options))).diagnostics


def test_anscombes_sets_get_four_caveats():
    sound, curved, outlier, lever = (words(data) for data in ANSCOMBE)
    assert "no problem" in sound.caveat and not sound.undermined
    assert "curved" in curved.caveat and "no single slope" in curved.undermined["slope"]
    assert "Without it, the slope goes from 0.500 to 0.345" in outlier.caveat  # R: lm(y3 ~ x3, anscombe[-3, ])
    assert "rests entirely on row 8" in lever.caveat


@pytest.mark.parametrize(
    ("y", "check", "expected"),
    [
        (lambda d: (d.x - 5) ** 2 + d.e, "linearity", "positive at low and at high values of x"),
        (lambda d: d.e - (d.x - 5) ** 2, "linearity", "negative at low and at high values of x"),
        (lambda d: -d.x + d.x * d.e, "constant_variance", "widens as x increases"),
        (lambda d: d.x + (11 - d.x) * d.e, "constant_variance", "narrows as x increases"),
        (lambda d: d.x + (0.2 + abs(d.x - 5.5)) * d.e, "constant_variance", "narrowest at middle values of x"),
        (lambda d: d.x + np.exp(0.7 * d.e), "normality", "skewed to the right"),
        (lambda d: d.x - np.exp(0.7 * d.e), "normality", "skewed to the left"),
        (lambda d: d.x + d.e * abs(d.e), "normality", "heavier tails"),
        (lambda d: d.x + d.e.cumsum(), "independence", "tend to be alike"),
        (lambda d: d.x + d.e.diff().fillna(0), "independence", "tend to alternate"),
    ],
)
def test_a_pattern_is_described_the_right_way_round(y, check, expected):
    assert expected in words(simulate(y, 300), order="day").checks[check].seen


def test_group_spreads_are_the_groups_own_sds():
    data = simulate(lambda d: d.e * d.g.map({"a": 2, "b": 8, "c": 4}))
    sds = data.groupby("g").y.std()
    assert f"from {sds.a:.2f} (g = a) to {sds.b:.2f} (g = b)" in words(data, "y ~ g").checks["constant_variance"].seen


def test_rows_are_named_by_their_id_and_never_just_deleted():
    data = with_rows(simulate(lambda d: d.e, 30), (25, 15)).assign(name=lambda d: "Site " + d.day.astype(str))
    text = " ".join(words(data, id="name").unusual)
    assert "Site 0 (row 1)" in text and "The conclusion changes" in text and "no reason to delete" in text


RESPONSES = [
    lambda d: d.x + d.e,
    lambda d: 2 * d.x,
    lambda d: np.exp(d.x / 3 + d.e),
    lambda d: d.x**2 + 9 * (d.day == 1),
]


@pytest.mark.parametrize(
    "formula",
    ["y ~ 1", "y ~ 0 + x", "y ~ g", "y ~ x * g", "y ~ poly(x, 2)", "y ~ x + z + I(x + z)", "y ~ x + offset(z)"],
)
@pytest.mark.parametrize("options", [{}, {"weights": "z", "order": "day"}, {"cluster": "g"}])
def test_every_sentence_is_whole(formula, options):
    for n in (7, 40):
        for y in RESPONSES:
            found = words(simulate(y, n), formula, **options)
            paragraphs = [found.caveat, found.remedy, *found.unusual, *found.undermined.values()]
            paragraphs += [text for check in found.checks.values() for text in (check.seen, check.advice)]
            for text in filter(None, paragraphs):
                assert text[-1] in ".:" and not re.search(r"—|\bnan\b|[a-z][.,][A-Za-z]| [.,]|\bis met\b", text), text
            assert all(0 < len(check.brief.split()) <= 12 for check in found.checks.values())
