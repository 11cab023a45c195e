from datetime import date, timedelta

import numpy as np
import pytest
from scipy import stats
from statsmodels.sandbox.stats.runs import runstest_1samp
from statsmodels.stats.multitest import multipletests

from calc_tools.model.problem import Problem
from calc_tools.stats.trends import clustering_p, find_trend
from tests.analyses.asking import ask, names, numbers, say, stacked, warnings_of


@pytest.fixture
def rng():
    return np.random.default_rng(1)


def days(count, start=date(2025, 4, 1)):
    return [start + timedelta(i) for i in range(count)]


@pytest.mark.parametrize("other", ["その他", "기타", "Others", "ＯＴＨＥＲ"])
def test_other_stands_last_in_a_pareto(other):
    report = ask("pareto", {"kind": [other, "傷", "汚れ"], "n": [8, 5, 3]}, category="kind", value="n")
    assert names(report, "pareto", "category") == ["傷", "汚れ", other]
    assert numbers(report, "pareto", "cumulative") == [31.25, 50, 100]
    assert "larger than any named" in warnings_of(report)


def test_pareto_of_rows_of_columns_and_of_exact_money():
    assert numbers(ask("pareto", {"kind": list("abaca")}), "pareto", "amount") == [3, 1, 1]
    assert names(ask("pareto", {"a": [1, None], "b": [2, 3]}, columns=["a", "b"]), "pareto", "category") == ["b", "a"]
    report = ask("pareto", {"kind": ["a", "a", None], "cost": [0.1, 0.2, 7]}, category="kind", value="cost")
    assert report.values["total"] == 0.3
    assert "7.0 stands in rows with no category" in warnings_of(report)


def test_pareto_names_ties_whole_and_refuses_negative_amounts():
    assert "a 2, b 2." in say(ask("pareto", {"kind": list("aabbc")}, top=1).verdict)
    with pytest.raises(Problem, match="negative"):
        ask("pareto", {"kind": ["a", "b"], "n": [3, -1]}, category="kind", value="n")


def test_a_long_tail_is_merged_in_the_chart_alone():
    report = ask("pareto", {"kind": [f"k{i}" for i in range(30)]})
    assert (len(report.charts[0].marks[0].y), report.charts[0].marks[0].y.sum(), len(report.tables[0])) == (20, 30, 30)


def test_strata_share_their_histogram_classes(rng):
    groups = [rng.normal(mean, 0.1, 60).round(2) for mean in (10, 10.8)]
    report = ask("histogram", stacked(groups), value="y", group="g")
    edges = [*numbers(report, "classes", "lower"), numbers(report, "classes", "upper")[-1]]
    assert numbers(report, "classes", "count2") == np.histogram(groups[1], edges)[0].tolist()
    assert len({(tuple(chart.marks[0].x), chart.y.include) for chart in report.charts}) == 1
    assert "two peaks" in say(report.verdict)
    assert "high side" in say(ask("histogram", {"y": rng.exponential(1, 200)}).verdict)


def test_no_reading_lies_on_an_edge_of_given_classes():
    report = ask("histogram", {"y": [9.9, 10.0, 10.1, 10.3]}, width=0.2)
    assert numbers(report, "classes", "lower") == pytest.approx([9.85, 10.05, 10.25])


def test_boxes(rng):
    groups = [rng.normal(size=n).round(2) for n in (1, 8, 41)]
    report = ask("box_plot", stacked(groups), value="y", group="g")
    assert numbers(report, "groups", "q3") == pytest.approx([np.quantile(each, 0.75) for each in groups])
    assert (
        ask("box_plot", {"y": [0.1, 0.1, 0.1, 0.2, 0.2, 0.2, 0.3, 0.3, 0.6]}).values["far"] == 0
    )  # exactly on the fence


def test_scatter(rng):
    x = rng.normal(size=40).round(1)
    y = (x + rng.normal(size=40)).round(1)
    report, wanted = ask("scatter", {"x": x, "y": y}, x="x", y="y"), stats.pearsonr(x, y)
    assert (report.values["r"], report.values["p"]) == pytest.approx(tuple(wanted))
    assert report.figure("r").interval == pytest.approx(tuple(wanted.confidence_interval()))
    assert report.values["spearman"] == pytest.approx(stats.spearmanr(x, y).statistic)
    assert report.values["slope"] == pytest.approx(stats.linregress(x, y).slope)
    apart = {"x": np.append(x, x + 9), "y": np.append(-y, 9 - y), "g": ["A"] * 40 + ["B"] * 40}
    assert "Within the groups" in warnings_of(ask("scatter", apart, x="x", y="y", group="g"))


@pytest.mark.parametrize(("method", "test"), [("pearson", stats.pearsonr), ("spearman", stats.spearmanr)])
def test_correlation_matrix_uses_the_rows_that_each_pair_has(rng, method, test):
    a, b, c = rng.normal(size=(3, 20)).cumsum(axis=0)
    report = ask("correlation_matrix", {"a": a, "b": b, "c": [None, *c[1:]], "flat": [1] * 20}, method=method)
    wanted = sorted([test(a, b), test(a[1:], c[1:]), test(b[1:], c[1:])], key=lambda each: -abs(each.statistic))
    assert numbers(report, "pairs", "r") == pytest.approx([each.statistic for each in wanted])
    assert numbers(report, "pairs", "p") == pytest.approx(multipletests([w.pvalue for w in wanted], method="holm")[1])


def test_cross_table(rng):
    line, kind = rng.integers(0, 3, 200), rng.integers(0, 4, 200)
    report = ask("cross_table", {"line": line, "kind": kind}, rows="line", columns="kind")
    counts = stats.contingency.crosstab(line, kind).count
    assert numbers(report, "counts", "column2") == [*counts[:, 1], counts[:, 1].sum()]
    assert report.values["p"] == pytest.approx(stats.chi2_contingency(counts).pvalue)
    money = {"line": line, "kind": kind, "cost": rng.random(200).round(2)}
    assert "p" not in ask("cross_table", money, rows="line", columns="kind", count="cost").values


def test_a_trend_follows_the_dates_and_their_gaps(rng):
    offsets = np.array([9, 0, 3, 1, 30, 17, 22, 12])
    y = (offsets * 0.5 + rng.normal(0, 0.2, 8)).round(2)
    report = ask("trend", {"day": [days(31)[i] for i in offsets], "y": y})
    assert report.values["slope"] == pytest.approx(stats.linregress(offsets, y).slope)
    assert report.values["latest"] == y[4]
    assert say(report.verdict).startswith("It rises")


def test_a_monthly_rate_is_all_defects_over_all_inspected():
    data = {"day": days(3, date(2025, 4, 29)), "bad": [1, 9, 2], "seen": [10, 990, 100]}
    assert numbers(ask("trend", data, value="bad", size="seen", period="month"), "periods", "value") == [1, 2]


def test_a_short_last_week_is_not_taken_for_a_fall():
    report = ask("trend", {"day": days(51, date(2025, 3, 31)), "y": [2] * 51}, period="week", statistic="sum")
    assert numbers(report, "periods", "value")[-2:] == [14, 4]
    assert "slope" not in report.values


def test_trend_tests(rng):
    x, y = np.arange(30.0), np.resize([1.0, -1], 30) + np.arange(30) / 20
    assert find_trend(x, y).p == pytest.approx(max(stats.linregress(x, y).pvalue, stats.spearmanr(x, y).pvalue))
    wave = np.sin(np.arange(40) / 3)
    z = runstest_1samp(wave, "median", correction=False)[0]
    assert clustering_p(wave) == pytest.approx(stats.norm.cdf(z + 0.5 / np.sqrt(800 * 760 / 1600 / 39)))


@pytest.mark.parametrize(("memory", "most"), [(0, 0.07), (0.6, 0.11)])
def test_a_wandering_process_seldom_passes_for_a_trend(rng, memory, most):
    series = rng.normal(size=(400, 40))
    for i in range(1, 40):
        series[:, i] += memory * series[:, i - 1]
    assert np.mean([find_trend(np.arange(40.0), each).p < 0.05 for each in series]) < most
