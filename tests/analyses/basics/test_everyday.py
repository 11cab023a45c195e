from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from calc_tools.analyses.engine import run
from calc_tools.model.conventions import Conventions
from calc_tools.model.message import Translator
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.request import Request
from calc_tools.model.table import LeftOut, table_of

SCRATCHES = [{"column": "kind", "values": ["scratch"]}]


def analyse(analysis, columns, conventions=None, **params):
    return run([table_of("t", columns)], Request(analysis=analysis, params=params), conventions)


def listed(report, key):
    return list(next(column for column in report.tables[0].columns if column.key == key).values)


def test_describe_agrees_with_scipy_and_excel():
    values = [3.1, 4.7, 2.2, 9.8, 5.5, 4.7, 6.0]
    report = analyse("describe", {"x": values})
    assert report.values["skewness"] == pytest.approx(stats.skew(values, bias=False))
    assert report.values["kurtosis"] == pytest.approx(stats.kurtosis(values, bias=False))
    assert report.figure("mean").interval == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())
    assert [report.values[key] for key in ("q1", "median", "q3", "range", "sum")] == [3.9, 4.7, 5.75, 7.6, 36]
    assert analyse("describe", {"x": values}, Conventions(quartiles="exclusive")).values["q1"] == 3.1


def test_percentiles_interpolate_as_in_excel():
    report = analyse("describe", {"x": [1, 2, 3, 4, 15]}, percentiles=[90, "2.5"])
    assert Translator()(report.verdict) == "x (n = 5): Percentile 90 10.60, Percentile 2.5 1.10."
    assert (
        analyse("describe", {"x": [1, 2]}, Conventions(quartiles="exclusive"), percentiles=[90]).values["p90"] is None
    )


def test_one_value_has_no_spread_and_says_so():
    report = analyse("describe", {"x": [5, None]})
    assert (report.values["mean"], report.values["sd"], report.origin.uses[0].missing) == (5, None, 1)
    assert "only one value" in Translator()(report.checks[0].text)


def test_deviation_scores_lead_with_the_standard_deviation_that_they_used():
    columns = {"氏名": ["A", "B", "C", "D"], "点": [90, 70, 40, 65]}
    report = analyse("deviation_scores", columns)
    assert Translator()(report.verdict).endswith("17.81. Deviation scores: A 63.34, B 52.11, C 35.26, D 49.30.")
    assert listed(report, "rank") == [1, 2, 4, 3]
    assert listed(report, "deviation") == [23.75, 3.75, -26.25, -1.25]
    sample = analyse("deviation_scores", columns, sd="sample")
    assert sample.figures[0].key == "sd"
    assert listed(sample, "score")[0] == pytest.approx(61.548783)


def test_equal_values_have_no_deviation_scores():
    with pytest.raises(Problem, match="the same"):
        analyse("deviation_scores", {"x": [4, 4, 4]})


def test_the_lowest_three_are_the_same_in_list_and_chart():
    report = analyse("rank", {"x": [24, 11, 4, 11]}, n=3, order="lowest")
    assert listed(report, "value") == report.charts[0].marks[0].y.tolist() == [4, 11, 11]
    assert listed(report, "rank") == [1, 2, 2]
    assert "1 more" in Translator()(analyse("rank", {"x": [24, 11, 4, 11]}, n=2).checks[0].text)


@given(st.lists(st.integers(-9, 9), min_size=1, max_size=20), st.integers(1, 25))
def test_rank_agrees_with_sorted(values, n):
    assert listed(analyse("rank", {"x": values}, n=n), "value") == sorted(values, reverse=True)[:n]


def test_groups_can_be_ranked():
    report = analyse("rank", {"line": list("ABABC"), "x": [1, 5, 9, 6, 7]}, group="line", statistic="sum", n=2)
    assert (listed(report, "row"), listed(report, "value")) == (["B", "A"], [11, 10])


def test_a_blank_is_neither_counted_nor_in_the_total():
    report = analyse("count", {"x": [1, 5, None, 7]}, matching=[{"column": "x", "op": "over", "values": ["4"]}])
    assert Translator()(report.verdict) == "x is over 4: 2 of 3 (66.67%)."


def test_left_out_rows_are_not_counted():
    table = replace(table_of("t", {"kind": ["scratch", "scratch", "dent"]}), left_out=(LeftOut(0, None, "trial"),))
    assert run([table], Request(analysis="count", params={"matching": SCRATCHES})).values["rate"] == 50


def log(sizes):
    days = [date(2027, 1, 4 + row // 2) for row in range(6)]
    return {"day": days, "kind": ["scratch", "dent"] * 3, "bad": [1, 2, 3, 4, 5, 6], "n": sizes}


@pytest.mark.parametrize(
    ("sizes", "total"),
    [
        ([100, 100, 200, 200, 600, 600], 900),
        ([100, None, 200, None, 600, None], 900),
        ([100, 50, 200, 50, 600, 600], 1600),
    ],
)
def test_the_number_inspected_counts_once_where_a_day_repeats_it(sizes, total):
    values = analyse("count", log(sizes), matching=SCRATCHES, value="bad", size="n").values
    assert (values["count"], values["total"]) == (9, total)


def test_a_number_inspected_that_could_be_either_is_asked_about():
    with pytest.raises(NeedsInput, match="whole lot"):
        analyse("count", log([100] * 6), value="bad", size="n")
    assert analyse("count", log([100] * 6), value="bad", size="n", inspected="each_lot").values["rate"] == 7


def test_defectives_with_no_number_inspected_give_no_rate():
    with pytest.raises(Problem, match="no number inspected"):
        analyse("count", log([100, 50, None, None, 600, 600]), value="bad", size="n")
