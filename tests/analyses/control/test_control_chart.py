from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from pytest import approx

from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.table import LeftOut, table_of, text_column


@pytest.fixture
def chart(ask):
    return lambda columns, **params: ask("control_chart", columns, **params)


def test_zones_come_from_the_sigma_of_the_mean(chart, cells, say):
    x = np.repeat([11.5, 11.5, 8.5, 8.5] * 4, 4) + np.tile([-1, 1, -2, 2], 16)
    report = chart({"x": x}, subgroup_size=4, center=10, sigma=2, rule_set="nelson")
    assert (report.values["lcl"], report.values["ucl"]) == (7, 13)
    assert sorted(cells(report, "signals", "point")) == list(range(8, 17))
    assert set(map(say, cells(report, "signals", "signal"))) == {"Mean 8 in a row outside 1σ"}


def test_p_chart_stops_at_zero(chart):
    values = chart({"bad": [1, 0, 2, 1], "n": [50] * 4}, count="bad", size="n").values
    assert (values["center"], values["lcl"], values["ucl"]) == (0.02, 0, approx(0.0794, abs=5e-5))
    assert (values["count"], values["inspected"]) == (4, 200)


def test_four_readings_get_limits_and_a_note(chart, said):
    report = chart({"x": [10, 12, 10, 12]})
    assert (report.values["center"], report.values["sigma"], report.values["signals"]) == (
        11,
        approx(1.772, abs=5e-4),
        0,
    )
    assert "little data" in said(report)


def test_no_moving_range_spans_a_blank(chart):
    assert chart({"x": [10, 12, None, 11, 13]}).values["sigma"] == approx(1.772, abs=5e-4)


def test_moving_ranges_use_the_limit_rule_alone(chart, marks):
    assert not marks(chart({"x": [0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 4, 1]}, rule_set="nelson").charts[1], "signal")


def test_baseline_limits_stay_when_rows_are_added(chart):
    values = chart({"x": [10, 12, 10, 12, 30, 50]}, baseline=[{"op": "first", "values": ["4"]}]).values
    assert (values["lcl"], values["ucl"], values["beyond"]) == (approx(5.68, abs=5e-3), approx(16.32, abs=5e-3), 2)


@pytest.mark.parametrize(
    "stage", [{"stage_rows": [5]}, {"stage": "die"}, {"stage_from": [{"column": "die", "values": ["new"]}]}]
)
def test_a_stage_from_row_five_breaks_after_subgroup_two(chart, cells, marks, stage):
    columns = {"x": [1, 2, 2, 3, 11, 13, 12, 14], "die": ["old"] * 4 + ["new"] * 4}
    report = chart(columns, subgroup_size=2, **stage)
    assert marks(report.charts[0], "stage")[0].x == [1.5]
    assert cells(report, "stages", "center") == [2, 12.5]
    assert report.values["signals"] == 0


def test_runs_do_not_cross_stages(chart, marks):
    x = [-9, -8, 1, 2, 1, 2, 1, 2, 1, 2, 1, 2, -8, -9]
    assert marks(chart({"x": x}, rules=[2]).charts[0], "signal")
    assert not marks(chart({"x": x}, rules=[2], stage_rows=[8]).charts[0], "signal")


def test_a_point_on_a_limit_is_inside_and_one_on_the_centre_ends_a_run(chart, marks):
    on_limits = chart({"x": [1000.4, 1000.1, 999.8, 1000.1, 1000.41]}, center=1000.1, sigma=0.1)
    assert list(marks(on_limits.charts[0], "signal")[0].x) == [4]
    means_of_decimals = np.ravel([[0.3, 0.4]] * 8 + [[0.2, 0.4]] + [[0.3, 0.4]] * 8)
    assert chart({"x": means_of_decimals}, subgroup_size=2, center=0.3).values["signals"] == 0


@pytest.mark.parametrize(("size", "title"), [(1, "Individuals"), (8, "X̄-R"), (9, "X̄-s")])
def test_the_chart_is_chosen_from_the_data(chart, lots, calm, say, size, title):
    assert say(chart(lots(10, size) | {"x": calm[: 10 * size]}).title).startswith(title)


def test_a_subgroup_of_one_is_plotted_and_adds_nothing_to_sigma(chart, marks):
    report = chart({"g": list("aabbc"), "x": [1, 3, 2, 4, 10]}, subgroup="g")
    assert (report.values["center"], report.values["sigma"]) == (4, approx(np.sqrt(np.pi)))
    assert report.values["ucl"] is None
    upper = marks(report.charts[0], "control_limit")[0]
    assert (upper.shape, upper.y) == ("steps", approx(4 + 3 * np.sqrt(np.pi / np.array([2, 2, 1]))))


def test_every_layout_of_the_same_subgroups_gives_the_same_limits(chart, lots, calm):
    wanted = chart({"x": calm}, subgroup_size=5).values
    across = {f"x{i}": calm[i::5] for i in range(5)}
    first_row_only = [f"L{i // 5}" if i % 5 == 0 else None for i in range(125)]
    for report in (
        chart(lots(25) | {"x": calm}),
        chart(across, across=list(across)),
        chart({"g": list(range(25)) * 5, "x": np.concatenate(list(across.values()))}, value="x", subgroup="g"),
        chart({"g": first_row_only, "x": calm}, subgroup="g"),
        chart({"g": [["day", "night"][i // 5 % 2] for i in range(125)], "x": calm}, subgroup="g"),
    ):
        assert report.values == approx(wanted)


def test_a_newest_first_table_is_read_from_the_bottom(chart, lots, calm, said):
    calm[-5:] += 0.05
    table = table_of("t", lots(25) | {"x": calm})
    assert "signal in the latest data, at L25 (2025-04-25)" in said(chart(table.take(np.arange(125)[::-1])))
    shuffled = table.take(np.argsort(calm))
    assert chart(shuffled).values == approx(chart(table).values)
    assert "not in order of date" in said(chart(shuffled, subgroup_size=5))


def test_a_lasting_change_of_spread_is_unstable_and_named(chart, lots, calm, said):
    wider = np.round(np.random.default_rng(1).normal(10, np.where(np.arange(125) < 60, 0.005, 0.012)), 3)
    assert "the spread grew at about L13" in said(chart(lots(25) | {"x": wider}))
    assert "the spread shrank at about" in said(chart({"x": wider[::-1]}))
    assert "wider than the known σ" in said(chart(lots(25) | {"x": calm}, center=10, sigma=0.0078))
    assert "not stable" not in said(chart(lots(25) | {"x": calm}, center=10, sigma=0.02))


def test_machines_at_two_levels_in_one_subgroup_are_not_passed_as_stable(ask, lots, calm, said):
    columns = lots(25) | {"machine": (["M1", "M2"] * 63)[:125]}
    mixed = columns | {"x": calm + np.arange(125) % 2 * 0.02}
    assert ask("control_chart", columns | {"x": calm}).level == "good"
    report = ask("control_chart", mixed)
    assert report.level == "warning"
    assert f"differs by machine (M1 {calm[::2].mean():.5f}" in said(report)
    assert "differs by machine" in said(ask("capability", mixed, usl=11))


def test_the_steps_of_a_coarse_gauge_are_no_instability_but_a_jump_is(chart, said):
    x = np.where(np.arange(60) % 15 == 7, 5.1, 5.0)
    text = said(chart({"x": x}))
    assert "stable on the whole" in text and "steps of 0.1" in text
    x[30] = 5.4
    assert "not stable" in said(chart({"x": x}))


def test_printed_constants_give_the_hand_calculation(chart, calm):
    values = chart({"x": calm}, subgroup_size=5, site={"constants": "printed"}).values
    mean_range = np.ptp(calm.reshape(-1, 5), axis=1).mean()
    assert values["ucl"] - calm.mean() == approx(0.577 * mean_range)
    assert (values["r_ucl"], values["sigma"]) == approx((2.114 * mean_range, mean_range / 2.326))
    singly = chart({"x": [10, 12, 10, 12]}, site={"constants": "printed"}).values
    assert (singly["ucl"], singly["mr_ucl"]) == approx((11 + 2.66 * 2, 3.267 * 2))


def test_median_chart_uses_the_tabled_factor(chart, calm):
    values = chart({"x": calm}, chart="median_r", subgroup_size=5, site={"constants": "printed"}).values
    assert values["center"] == approx(calm.mean())
    assert values["ucl"] - values["center"] == approx(0.691 * values["r_center"])


def test_the_site_chooses_rules_and_their_lengths(chart):
    columns, known = {"x": [1, 2, 1, 2, 1, 2, 1, 2, -1]}, {"center": 0, "sigma": 1.5}
    sites = ({}, {"rule_set": "runs_of_seven"}, {"rule_set": "western_electric"}, {"rule_lengths": {2: 5}})
    assert [chart(columns, site=site, **known).values["signals"] for site in sites] == [0, 2, 1, 4]


def test_posted_limits_judge_the_points(chart, measured, cells):
    x = [10, 10.1, 10.3, 9.9, 10.31, 9.79]
    typed = chart({"x": x}, lcl=9.8, ucl=10.3, center=10, spread_ucl=0.6)
    assert (typed.values["lcl"], typed.values["ucl"], typed.values["mr_ucl"]) == (9.8, 10.3, 0.6)
    assert cells(typed, "signals", "point") == [6, 5]
    posted = {"x": measured("x", x, house="9.8~10.3")}
    assert (chart(posted).values["beyond"], chart(posted, house_as_control=True).values["beyond"]) == (0, 2)


def test_a_left_out_point_is_drawn_and_its_reason_kept(chart, marks):
    table = replace(table_of("t", {"x": [10, 12, 99, 10, 12]}), left_out=(LeftOut(2, "x", "dropped part"),))
    report = chart(table)
    assert (report.values["center"], report.values["sigma"]) == (11, approx(np.sqrt(np.pi)))
    assert marks(report.charts[0], "left_out")[0].y == [99]
    assert report.origin.left_out[0].reason == "dropped part"


def test_remarks_are_change_points(chart, lots, calm, marks):
    remarks = replace(
        text_column("note", ["tool change" if i in (52, 53) else None for i in range(125)]), role="remark"
    )
    (mark,) = marks(chart(lots(25) | {"x": calm, "note": remarks}).charts[0], "change_point")
    assert (mark.x, mark.label) == ([10], "tool change")


def test_spec_lines_stand_only_beside_single_readings(chart, measured, calm, marks):
    columns = {"x": measured("x", calm, "10±0.1")}
    assert len(marks(chart(columns).charts[0], "spec")) == 2
    assert not marks(chart(columns, subgroup_size=5).charts[0], "spec")


def test_the_verdict_names_a_shift_and_allows_for_chance(chart, lots, calm, said):
    assert chart(lots(25) | {"x": calm}).level == "good"
    calm[:50] += 0.009
    assert "fell at about L11 (2025-04-11)" in said(chart(lots(25) | {"x": calm}))
    long = chart({"x": np.random.default_rng(0).normal(size=5000)})
    assert long.values["beyond"] > 5
    assert "stable on the whole" in said(long)


def test_a_wild_spread_alone_makes_a_process_unstable(chart, calm, said):
    calm[50:52] += (0.06, -0.06)
    assert "not stable: Range over the upper control limit" in said(chart({"x": calm}, subgroup_size=5))


@pytest.mark.parametrize("kind", ["p", "u"])
def test_laney_widens_the_limits_by_sigma_z(chart, said, kind):
    counts = np.random.default_rng(1).integers(300, 700, 30)
    columns, rate = {"bad": counts.astype(float), "n": [10_000] * 30}, counts.mean() / 10_000
    plain, laney = (chart(columns, chart=name, count="bad", size="n") for name in (kind, f"laney_{kind}"))
    assert "too narrow" in said(plain)
    # With equal sizes it is the individuals chart of the rates.
    assert laney.values["ucl"] == approx(rate + 3 * np.abs(np.diff(counts)).mean() / 10_000 / 1.1283791671)


def test_one_defect_type_does_not_shrink_the_number_inspected(chart):
    days = [date(2025, 4, day) for day in (1, 1, 2, 2, 3, 3, 4)]
    columns = {
        "day": days,
        "type": list("ababbcb"),
        "bad": [1, 2, 3, 4, 5, 6, 7],
        "n": [100, 100, 200, 200, 300, 300, 400],
    }
    assert chart(columns, count="bad", size="n").values["center"] == 28 / 1000
    only_a = chart(columns, count="bad", size="n", matching=[{"column": "type", "values": ["a"]}]).values
    assert (only_a["center"], only_a["points"]) == (4 / 1000, 4)
    with pytest.raises(NeedsInput, match="for each row, or for the whole lot"):
        chart(columns | {"n": [100] * 7}, count="bad", size="n")
    assert chart(columns | {"n": [100] * 7}, count="bad", size="n", inspected="each_row").values["inspected"] == 700


def test_marks_make_a_p_chart_and_a_day_off_is_no_point(chart, lots):
    results = replace(text_column("result", list("○○○×○○○○○○××○○○")), kind="mark")
    assert chart(lots(3) | {"result": results}, count="result").values["center"] == 0.2
    assert chart({"bad": [1, 0, 3], "n": [50, 0, 50]}, count="bad", size="n").values["points"] == 2


def test_t2_finds_a_broken_relation_and_names_the_cause(chart, cells):
    noise = np.random.default_rng(2).normal(size=(3, 60))
    a, b = noise[0], noise[0] + 0.1 * noise[1]
    a[30], b[30] = 1, -1
    report = chart({"a": a, "b": b, "c": noise[2]}, chart="t2")
    assert 31 in cells(report, "signals", "point")
    assert cells(report, "signals", "cause")[cells(report, "signals", "point").index(31)] in "ab"


@pytest.mark.parametrize(
    ("columns", "params", "words"),
    [
        ({"x": [1, 2, 3]}, {"lcl": 5, "ucl": 1}, "wrong way round"),
        ({"bad": [1, 60], "n": [50, 50]}, {"count": "bad", "size": "n"}, r"No. 2 has more defectives \(60\)"),
        ({"bad": [1, -2, 3]}, {"chart": "c"}, "No. 2 is -2"),
        ({"bad": [1, 2.5, 3]}, {"chart": "c"}, "whole counts"),
        ({"bad": [1, 2], "n": [50, -50]}, {"count": "bad", "size": "n"}, "must be over zero"),
        ({"bad": [1, 2, 3], "n": [50, None, 50]}, {"count": "bad", "size": "n"}, "No. 2 has no number inspected"),
        ({"bad": [0, 0, 0]}, {"chart": "np", "fixed_size": 50}, "Not one defect"),
        ({"bad": [1, 2, 3]}, {"chart": "p"}, "Number inspected"),
        ({"g": list("aaa"), "x": [1, 2, 3]}, {"subgroup": "g"}, "only one subgroup, a"),
        ({"g": list("abc"), "x": [1, 2, 3]}, {"subgroup": "g", "chart": "xbar_r"}, "Every subgroup has one reading"),
        ({"x": [1, 2, 3]}, {"chart": "xbar_s"}, "into subgroups"),
        ({"x": [5, 5, 5]}, {}, "no short-term spread"),
        ({"x": [5, None, 6]}, {}, "no moving range"),
        ({"x": [5]}, {}, "too few"),
        ({"x": [1, 2, 3, 4]}, {"stage_rows": [4]}, "has one point"),
        ({"a": [1, 2, 3, 5], "b": [2, 4, 6, 10]}, {"chart": "t2"}, "follows from the others"),
    ],
)
def test_bad_input_is_named(chart, columns, params, words):
    with pytest.raises(Problem, match=words):
        chart(columns, **params)


@pytest.mark.parametrize("kind", ["p", "np", "laney_p", "u", "c"])
def test_count_limits_go_to_the_next_file_as_a_rate(chart, kind):
    columns = {"bad": [4, 9, 2, 7, 30], "n": [100] * 5}
    first = chart(columns, chart=kind, count="bad", size="n", baseline=[{"op": "first", "values": ["4"]}])
    later = chart({"bad": [40], "n": [100]}, **first.next_params)
    assert (later.values["ucl"], later.values["beyond"]) == (approx(first.values["ucl"]), 1)
