from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.oneway import anova_oneway
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.spec import Spec
from calc_tools.model.table import LeftOut, table_of
from calc_tools.stats.exact import moments
from calc_tools.stats.means import among_lots
from tests.analyses.asking import ask, names, numbers, say, stacked, warnings_of


def normal(seed, *groups):
    rng = np.random.default_rng(seed)
    return [rng.normal(*group).round(3) for group in groups]


def with_spec(data, lower, upper):
    table = table_of("t", data)
    return table.with_column(replace(table.column("y"), spec=Spec(Decimal(lower), Decimal(upper))))


def test_two_groups_by_welch_worded_from_the_higher_side():
    a, b = normal(1, (10, 1, 12), (13, 2, 20))
    report, wanted = ask("compare", stacked([a, b]), value="y", group="g"), stats.ttest_ind(a, b, equal_var=False)
    assert (report.values["p"], report.values["df"]) == pytest.approx((wanted.pvalue, wanted.df))
    assert report.figure("difference").interval == pytest.approx(tuple(wanted.confidence_interval()))
    assert report.values["levene_p"] == pytest.approx(stats.levene(a, b).pvalue)
    assert say(report.verdict).startswith("G1 is higher than G0 by ")
    assert "-" not in say(report.verdict)


def test_no_difference_is_never_called_the_same():
    report = ask("compare", stacked(normal(2, (0, 1, 9), (0, 1, 9))), value="y", group="g")
    assert "was shown" in say(report.verdict)
    assert "does not show that they are the same" in say(report.next_step)


def test_unequal_spreads_lead_to_welch_and_games_howell():
    groups = normal(3, (0, 0.2, 15), (0.5, 1, 25), (2, 4, 20))
    report = ask("compare", stacked(groups), value="y", group="g")
    assert report.values["welch_p"] == pytest.approx(anova_oneway(groups, use_var="unequal").pvalue)
    wanted, pairs = stats.tukey_hsd(*groups, equal_var=False), ([1, 2, 2], [0, 0, 1])
    assert numbers(report, "pairs", "p") == pytest.approx(wanted.pvalue[pairs], rel=1e-5)
    assert numbers(report, "pairs", "lower") == pytest.approx(wanted.confidence_interval().low[pairs], rel=1e-5)
    assert "G2 scatters most" in say(ask("compare", stacked(groups), value="y", group="g", about="spread").verdict)


def test_skewed_readings_lead_to_ranks_and_say_why():
    a, b = (np.exp(each).round(2) for each in normal(4, (0, 1, 25), (1, 1, 25)))
    report = ask("compare", stacked([a, b]), value="y", group="g")
    assert report.figure("rank_p").headline
    assert report.values["rank_p"] == pytest.approx(stats.mannwhitneyu(a, b).pvalue)
    assert "skewed" in warnings_of(ask("compare", stacked([a, b]), value="y", group="g", method="means"))


def test_only_the_chosen_levels_count_as_used():
    report = ask("compare", stacked(normal(5, *[(0, 1, 5)] * 3)), value="y", group="g", levels=["g2", "G0"])
    assert len(report.origin.uses[0].positions) == 10
    assert report.subgroups.tolist() == [1] * 5 + [0] * 5


def test_pairs_side_by_side_or_matched_by_a_key():
    a, b = normal(6, (10, 1, 8), (10, 1, 8))
    assert ask("compare", {"a": a, "b": b}, value="a", others=["b"]).values["p"] == pytest.approx(
        stats.ttest_rel(a, b).pvalue
    )
    separate = ask("compare", {"a": a, "b": b}, value="a", others=["b"], paired=False)
    assert separate.values["p"] == pytest.approx(stats.ttest_ind(a, b, equal_var=False).pvalue)
    long = stacked([a, b[:0:-1]]) | {"piece": [*range(8), *range(7, 0, -1)]}
    report = ask("compare", long, value="y", group="g", pair_by="piece")
    assert report.values["p"] == pytest.approx(stats.ttest_rel(a[1:], b[1:]).pvalue)
    assert report.origin.uses[0].unpaired == 1


def test_before_and_after_includes_capability():
    before, after = normal(7, (10.5, 1, 30), (10, 0.5, 30))
    days = [date(2025, 4, 1) + timedelta(i) for i in range(60)]
    report = ask("compare", with_spec({"y": [*before, *after], "day": days}, 7, 13), value="y", split_at="2025/05/01")
    wanted = [min(13 - each.mean(), each.mean() - 7) / 3 / each.std(ddof=1) for each in (before, after)]
    assert numbers(report, "groups", "ppk") == pytest.approx(wanted)


def test_a_claim_sets_one_lot_against_its_neighbours_in_time():
    lots = normal(8, *[(12 if i == 6 else 10, 0.3, 5) for i in range(15)])
    days = [date(2025, 4, 30) - timedelta(i) for i in range(15) for _ in range(5)]  # the newest on top
    table = with_spec(stacked(lots) | {"day": days}, 9, "11.2")
    report = ask("compare", table, value="y", group="g", focus="G6", neighbours=3)
    assert names(report, "groups", "group") == [f"G{i}" for i in range(9, 2, -1)]
    assert (report.level, report.values["out_of_spec"]) == ("bad", 5)
    assert say(report.verdict).startswith("G6 stands out")
    assert ask("compare", table, value="y", group="g", focus="G13", neighbours=3).level == "info"


@pytest.mark.parametrize("between", [0, 3])
def test_usual_lot_to_lot_shifts_raise_few_false_alarms(between):
    rng = np.random.default_rng(9)
    studies = [[moments(lot) for lot in rng.normal(rng.normal(0, between, (9, 1)), 1, (9, 5))] for _ in range(300)]
    assert np.mean([among_lots(lots[0], lots[1:]).p < 0.05 for lots in studies]) < 0.08


def test_rates_from_totals():
    data = {"g": ["A", "B"], "bad": [12, 30], "seen": [1000, 1100]}
    report = ask("compare", data, value="bad", group="g", size="seen")
    assert report.values["p"] == pytest.approx(stats.fisher_exact([[12, 988], [30, 1070]]).pvalue)
    wanted = confint_proportions_2indep(12, 1000, 30, 1100, method="newcomb")
    assert report.figure("difference").interval == pytest.approx(100 * np.array(wanted))
    assert numbers(report, "groups", "lower")[0] == pytest.approx(100 * proportion_confint(12, 1000, method="beta")[0])
    assert "12 of 1000" in say(report.verdict)
    report = ask("compare", data, value="bad", size="seen", target=1)
    assert report.values["rate"] == 2


def test_rates_that_swing_from_day_to_day_are_not_taken_for_a_difference():
    data = {"g": ["A"] * 4 + ["B"] * 4, "bad": [5, 90, 10, 60, 8, 150, 20, 70], "seen": [1000] * 8}
    values = ask("compare", data, value="bad", group="g", size="seen").values
    assert values["plain_p"] < 0.001 < 0.4 < values["p"]


def test_a_number_inspected_that_repeats_for_each_defect_type_counts_once():
    data = {
        "day": [date(2025, 4, day) for day in (1, 1, 2, 2, 3, 3, 4)],
        "g": list("AAAABBB"),
        "kind": ["dent", "stain"] * 3 + ["stain"],
        "bad": [1, 2, 3, 4, 5, 6, 7],
        "seen": [100, 100, 200, 200, 300, 300, 400],
    }
    dents = [{"column": "kind", "values": ["dent"]}]
    report = ask("compare", data, value="bad", group="g", size="seen", matching=dents)
    assert (numbers(report, "groups", "count"), numbers(report, "groups", "size")) == ([4, 5], [300, 700])


@pytest.mark.parametrize(
    ("data", "params", "cause"),
    [
        (stacked([[1, 2, 3], [4]]), {"group": "g"}, "only one value.*G1"),
        (stacked([[2, 2], [3, 3]]), {"group": "g"}, "does not vary within any group"),
        (stacked([[1, 2, 3]]), {"group": "g"}, "only one group"),
        (stacked([[1, 2], [3, 5]]), {"group": "g", "levels": ["G0", "G7"]}, "no “G7”"),
        (stacked([[1, 2], [3, 5]]), {"group": "g", "target": 3}, "one thing to compare with"),
        ({"y": [1.1, 2.2, 3.3], "z": [1.0, 2.1, 3.2]}, {"others": ["z"]}, "differs by exactly 0.1"),
        (stacked([[5], [2]]) | {"n": [4, 9]}, {"group": "g", "size": "n"}, "more than were inspected"),
    ],
)
def test_bad_input_is_named(data, params, cause):
    with pytest.raises(Problem, match=cause):
        ask("compare", data, value="y", **params)


def test_a_lot_number_is_no_measurement():
    table = table_of("t", stacked([[101, 102], [103, 104]]))
    with pytest.raises(NeedsInput, match="lot or serial numbers"):
        ask("compare", table.with_column(replace(table.column("y"), role="lot")), value="y", group="g")


def test_one_value_among_several_groups_is_named():
    assert "G2" in warnings_of(ask("compare", stacked([[1, 2, 3], [2, 3, 5], [4]]), value="y", group="g"))


def test_a_claim_does_not_hide_a_failing_reading_that_was_left_out():
    lots = normal(10, *[(10, 0.1, 5)] * 7)
    lots[3][0] = 14
    table = replace(with_spec(stacked(lots), 9, 11), left_out=(LeftOut(15, "y", "remeasured"),))
    report = ask("compare", table, value="y", group="g", focus="G3")
    assert (report.level, report.values["out_of_spec"]) == ("bad", 0)
    assert "Also out of spec" in say(report.verdict)
    assert ask("compare", table, value="y", group="g", focus="G2").level != "bad"


def test_defects_without_a_number_inspected_are_not_dropped():
    with pytest.raises(Problem, match="no number inspected"):
        ask("compare", stacked([[1, 2], [3]]) | {"n": [50, None, 50]}, value="y", group="g", size="n")


def test_before_and_after_a_lot_go_by_time_in_a_newest_first_log():
    rows = range(11, -1, -1)
    data = {"day": [date(2025, 4, 1 + row // 3) for row in rows], "lot": [f"L{row // 3}" for row in rows]}
    report = ask("compare", data | {"y": list(rows)}, value="y", group="lot", split_at="L1")
    assert numbers(report, "groups", "mean") == [1, 7]
