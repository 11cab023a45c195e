import json
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from calc_tools import cosine_degrees, deviation_scores, mean, standard_deviation
from calc_tools.stats.exact import deviations, moments
from calc_tools.stats.tails import t_95, whole_t_95

typed_columns = st.builds(
    lambda origin, offsets, places: [Fraction(origin + offset, 10**places) for offset in offsets],
    st.integers(-(10**14), 10**14),
    st.lists(st.integers(-(10**9), 10**9), min_size=2, max_size=40),
    st.integers(0, 12),
)


def exact_moments(values):
    centre = sum(values) / len(values)
    return centre, sum((value - centre) ** 2 for value in values)


@given(typed_columns)
def test_typed_decimals_give_the_exact_mean_and_squares(values):
    found = moments(np.array(values, float))
    assert (found.exact_mean, found.squares) == exact_moments(values)


@given(typed_columns)
def test_deviations_lose_no_digits(values):
    centre, _ = exact_moments(values)
    assert deviations(np.array(values, float)) == pytest.approx([float(x - centre) for x in values], rel=1e-14, abs=0)


@given(st.lists(st.floats(1, 2), min_size=2, max_size=30), st.integers(-900, 1000))
def test_computed_values_of_any_size_keep_their_digits(values, exponent):
    numbers = np.ldexp(np.array([*values, math.pi]), exponent)
    centre, squares = exact_moments([Fraction(x) for x in numbers])
    found = moments(numbers)
    assert abs(found.exact_mean / centre - 1) < 1e-14
    assert abs(found.squares / squares - 1) < 1e-13


def test_nist_univariate_sets_to_14_digits(shared):
    folder = shared / "reference" / "nist"
    sets = json.loads((folder / "certified.json").read_text())["univariate"]
    assert len(sets) == 9
    for case in sets.values():
        values = [float(line) for line in (folder / case["data"]).read_text().split()[1:]]
        assert mean(values) == pytest.approx(float(case["certified"]["mean"]), rel=1e-14, abs=0)
        assert standard_deviation(values) == pytest.approx(float(case["certified"]["sd"]), rel=1e-14, abs=0)


def test_a_large_offset_costs_no_digits():
    assert standard_deviation([10000000.2, *[10000000.1, 10000000.3] * 500]) == 0.1


def test_the_plain_functions():
    assert mean(x for x in (Decimal("0.1"), 0.2, Fraction(3, 10))) == 0.2
    assert standard_deviation([2, 4, 4, 4, 5, 5, 7, 9], population=True) == 2
    assert [round(x, 2) for x in deviation_scores([90, 70, 40, 65])] == [63.34, 52.11, 35.26, 49.30]
    assert [cosine_degrees(x) for x in (0, 60, 90, 120, 180, -270, 420)] == [1, 0.5, 0, -0.5, -1, 0, 0.5]


@pytest.mark.parametrize(
    ("function", "given"),
    [(mean, []), (mean, [1, None]), (standard_deviation, [1]), (deviation_scores, [3, 3]), (cosine_degrees, math.inf)],
)
def test_what_is_undefined_raises(function, given):
    with pytest.raises(ValueError):
        function(given)


def test_the_quick_t_quantile_agrees_with_scipy():
    degrees = [*range(1, 520), 5000, 10**7]
    assert [whole_t_95(df) for df in degrees] == pytest.approx(t_95(np.array(degrees)), rel=1e-12)
