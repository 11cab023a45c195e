"""Normality and outliers."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from calc_tools.model.problem import Problem


def test_a_coarse_gauge_is_not_taken_for_a_departure(ask, said):
    report = ask("normality", {"x": np.round(np.random.default_rng(1).normal(size=125) * 2) / 2})
    assert report.values["ad_p"] < 0.05
    assert (report.level, "gauge’s steps" in said(report)) == ("good", True)


def test_the_p_value_does_not_turn_upward(ask):
    report = ask("normality", {"x": np.random.default_rng(1).lognormal(0, 2, 6000)})
    assert (report.values["ad"] > 400, report.values["ad_p"] < 1e-20, report.values["sw"]) == (True, True, None)
    assert report.level == "warning"


def test_the_probability_plot_keeps_both_ends_and_their_rows(ask):
    x = np.random.default_rng(1).normal(size=50_000)
    points = ask("normality", {"x": x}).charts[0].marks[0]
    assert len(points.x) < 3000
    assert list(points.row_ids[[0, -1]]) == [x.argmin(), x.argmax()]


def test_outliers_are_pointed_at_and_not_removed(ask, lots, calm, cells, said):
    calm[12] = 100.12
    report = ask("outliers", lots(25) | {"x": calm})
    assert "100.120 at L3 (2025-04-03) is an outlier" in said(report)
    assert (cells(report, "outliers", "value")[0], report.values["n"]) == (100.12, 125)
    assert report.values["g"] == approx(np.abs(stats.zscore(calm, ddof=1)).max())


def test_a_reading_on_a_fence_is_inside_and_the_site_chooses_the_quartiles(ask):
    columns = {"x": [0.1, 0.1, 0.2, 0.3, 0.6]}
    assert (ask("outliers", columns).values["upper_fence"], ask("outliers", columns).values["outside_fences"]) == (
        0.6,
        0,
    )
    assert ask("outliers", columns, site={"quartiles": "exclusive"}).values["q3"] == 0.45


@pytest.mark.parametrize("analysis", ["normality", "outliers"])
@pytest.mark.parametrize(("x", "words"), [([1, 2], "too few"), ([3, 3, 3, 3], "same value")])
def test_bad_input_is_named(ask, analysis, x, words):
    with pytest.raises(Problem, match=words):
        ask(analysis, {"x": x})
