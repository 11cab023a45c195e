"""The same inspections, logged in the ways that plants log them, give the same rates."""

from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest
from scipy.stats import fisher_exact

from calc_tools.analyses.engine import run
from calc_tools.export.customer import without_private
from calc_tools.model.problem import NeedsInput
from calc_tools.model.request import Condition, Grouping, Request
from calc_tools.model.table import LeftOut, table_of, text_column
from tests.analyses.asking import names, numbers, warnings_of

KINDS = ("k1", "k2", "k3")
DAYS = [date(2026, 10, 1) + timedelta(each) for each in range(20)]
FOUND = np.random.default_rng(3).poisson((0.6, 2.5, 1.5), (20, 2, 3))
FOUND[4, 0] = 0
VARIED = np.random.default_rng(4).integers(400, 430, (20, 2))
VARIED[2] = 400  # both lines by chance
RATE = {"value": "bad", "size": "n"}
FIRST = (Condition(column="defect", values=("k1",)),)


def log(sizes=VARIED, line="line", kind="defect", once=False, zero=0):
    """A row for each kind that was found, or one with no kind where none was."""
    rows = []
    for (day, place), size in np.ndenumerate(sizes):
        found = [(name, count) for name, count in zip(KINDS, FOUND[day, place], strict=True) if count]
        for index, (name, count) in enumerate(found or [(None, zero)]):
            rows.append((DAYS[day], "AB"[place], None if once and index else size, name, count))
    columns = dict(zip(("day", line, "n", kind, "bad"), map(list, zip(*rows, strict=True)), strict=True))
    return table_of("t", {name: values for name, values in columns.items() if name})


def ask(analysis, table, where=(), by=(), **params):
    groupings = tuple(Grouping(column=each) for each in by)
    return run([table], Request(analysis=analysis, params=params, where=where, by=groupings))


SHAPES = {
    "repeated": (log(), VARIED),
    "on the first row": (log(once=True), VARIED),
    "blank where none was found": (log(zero=None), VARIED),
    "always 200": (log(np.full((20, 2), 200)), np.full((20, 2), 200)),
    "always 200, lines by another name": (log(np.full((20, 2), 200), line="cell"), np.full((20, 2), 200)),
    "lines by another name": (log(line="cell"), VARIED),
    "newest first": (log().take(np.arange(len(log()))[::-1]), VARIED),
}


@pytest.mark.parametrize(("table", "sizes"), SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize(("where", "found"), [((), FOUND.sum(axis=2)), (FIRST, FOUND[..., 0])], ids=("all", "one kind"))
def test_every_rate_has_all_that_was_inspected_below_it(table, sizes, where, found):
    counted = ask("count", table, where, **RATE).values
    assert (counted["count"], counted["total"]) == (found.sum(), sizes.sum())
    chart = ask("control_chart", table, where, count="bad", size="n")
    assert numbers(chart, "points", "value") == pytest.approx(found.sum(axis=1) / sizes.sum(axis=1))
    trend = ask("trend", table, where, **RATE)
    assert numbers(trend, "periods", "value") == pytest.approx(100 * found.sum(axis=1) / sizes.sum(axis=1))
    lines = ask("compare", table, where, group=table.columns[1].name, levels=["A", "B"], **RATE)
    assert numbers(lines, "groups", "count") == found.sum(axis=0).tolist()
    assert numbers(lines, "groups", "size") == sizes.sum(axis=0).tolist()
    assert ask("control_chart", table, where, count="bad", chart="c").values["center"] == found.sum() / 20


@pytest.mark.parametrize(("table", "sizes"), SHAPES.values(), ids=SHAPES)
def test_each_kind_is_set_against_all_that_was_inspected(table, sizes):
    expected = dict(zip(KINDS, FOUND.sum(axis=(0, 1)), strict=True))
    for report, key, group, size in (
        (ask("count", table, by=["defect"], **RATE), "summary", "group1", "total"),
        (ask("compare", table, group="defect", **RATE), "groups", "group", "size"),
    ):
        assert dict(zip(names(report, key, group), numbers(report, key, "count"), strict=True)) == expected
        assert numbers(report, key, size) == [sizes.sum()] * 3


def test_kinds_that_were_not_chosen_are_not_shown_as_zero():
    two = (Condition(column="defect", values=("k1", "k3")),)
    assert set(names(ask("count", log(), two, ["defect"], **RATE), "summary", "group1")) == {"k1", "k3"}
    assert set(names(ask("compare", log(), two, group="defect", **RATE), "groups", "group")) == {"k1", "k3"}


def test_a_kind_is_known_by_its_place_in_the_log_or_by_its_entries():
    where = (Condition(column="code", values=("k1",)),)
    assert ask("count", log(kind="code"), where, **RATE).values["total"] == VARIED.sum()
    table = table_of("t", {"item": ["scratch", "dent", "scratch"], "bad": [3, 4, 2], "n": [100, 200, 300]})
    assert ask("count", table, (Condition(column="item", values=("dent",)),), **RATE).values["total"] == 600


def test_choosing_a_line_or_day_does_choose_its_inspections_and_a_customers_copy_agrees():
    table = log(np.full((20, 2), 200))
    table = table.with_column(replace(text_column("note", ["x"] * len(table)), role="remark"))
    where = (Condition(column="line", values=("B",)), Condition(column="day", values=("2026-10-02",)), *FIRST)
    report = ask("count", table, where, **RATE)
    assert (report.values["count"], report.values["total"]) == (FOUND[1, 1, 0], 200)
    assert without_private(report, frozenset({"remarks"})).values == report.values


def test_leaving_out_the_row_that_holds_the_number_keeps_it_for_the_others():
    table = log(once=True)
    assert np.isnan(table.column("n").values[1])
    values = ask("count", replace(table, left_out=(LeftOut(0, None, "trial"),)), **RATE).values
    assert (values["count"], values["total"]) == (FOUND.sum() - table.column("bad").values[0], VARIED.sum())


def test_a_days_number_that_stands_on_each_lines_rows_is_asked_about():
    table = log(np.repeat(VARIED[:, :1], 2, axis=1))
    with pytest.raises(NeedsInput, match="every line or machine") as asked:
        ask("count", table, **RATE)
    totals = [ask("count", table, inspected=way, **RATE).values["total"] for way in asked.value.options]
    assert totals == [2 * VARIED[:, 0].sum(), VARIED[:, 0].sum()]


def test_one_slip_in_a_repeated_number_is_named_and_does_not_undo_the_rest():
    table = log()
    table.column("n").values[1] = 41
    report = ask("count", table, **RATE)
    assert report.values["total"] == VARIED.sum() + 41
    assert "differs within a lot or day" in warnings_of(report)


def test_samples_of_one_size_through_the_day_are_each_inspected():
    table = table_of("t", {"day": [day for day in DAYS for _ in range(2)], "bad": FOUND[..., 1].ravel() * 1.0})
    table = table.with_column(replace(table.column("bad"), name="n", values=np.full(40, 50.0)))
    assert ask("count", table, **RATE).values["total"] == 2000


def test_a_fixed_size_counts_once_for_each_line_and_day():
    assert ask("control_chart", log(), count="bad", fixed_size=200).values["inspected"] == 8000


def test_a_blank_count_is_not_zero():
    report = ask("count", table_of("t", {"bad": [1, None, 3], "n": [50, 60, 70]}), **RATE)
    assert report.values["total"] == 120
    assert "blank where pieces were inspected" in warnings_of(report)


def test_marks_are_compared_and_followed_as_rates():
    failed = np.arange(200) % np.repeat((20, 5), 100) == 0
    table = table_of(
        "t",
        {
            "day": [DAYS[row // 20] for row in range(200)],
            "line": ["A"] * 100 + ["B"] * 100,
            "result": replace(text_column("result", np.where(failed, "NG", "OK").tolist()), kind="mark"),
            "defect": [KINDS[row // 20 % 2] if failed[row] else "" for row in range(200)],
        },
    )
    assert ask("compare", table, group="line").values["p"] == pytest.approx(fisher_exact([[5, 95], [20, 80]]).pvalue)
    assert ask("compare", table, target=5).values["rate"] == 12.5
    one_kind = ask("compare", table, FIRST, group="line")
    assert (numbers(one_kind, "groups", "count"), numbers(one_kind, "groups", "size")) == ([3, 8], [100, 100])
    assert numbers(ask("trend", table), "periods", "value") == [5] * 5 + [20] * 5
    assert ask("count", table, FIRST, matching=[{"column": "result", "values": ["NG"]}]).values["rate"] == 5.5


def test_a_repeated_number_inspected_is_not_passed_off_as_a_total():
    table = log()
    table = table.with_column(replace(table.column("n"), name="inspected"))
    assert f"comes to {VARIED.sum()}," in warnings_of(ask("describe", table, value="inspected"))
    assert numbers(ask("screen", table, value=["inspected"]), "characteristics", "n") == [len(table)]
    assert "sum" not in [column.key for column in ask("screen", table, value=["inspected"]).tables[0].columns]
