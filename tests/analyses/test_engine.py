from dataclasses import replace
from datetime import date, datetime

import pytest

from calc_tools.analyses.engine import run
from calc_tools.model.message import Translator
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.request import Condition, Grouping, Request
from calc_tools.model.table import LeftOut, table_of, text_column

# Each reading is a power of two, so a sum tells exactly which rows were used.
TABLE = table_of(
    "t",
    {
        "day": [
            datetime(2026, 12, 28),
            datetime(2026, 12, 31, 23, 30),
            datetime(2027, 1, 4),
            datetime(2027, 1, 5),
            None,
        ],
        "line": ["A", "B", "A", None, "B"],
        "x": [1, 2, 4, 8, 16],
    },
)
say = Translator()


def describe(table=TABLE, **fields):
    return run([table], Request(analysis="describe", **fields), today=date(2027, 1, 5))


@pytest.mark.parametrize(
    ("conditions", "total"),
    [
        ([("line", "is", "ａ")], 5), ([("line", "is_not", "A")], 18), ([("x", "over", "４")], 24),
        ([("x", "between", "2", "8")], 14), ([("day", "is", "2026-12")], 3), ([("day", "at_most", "2026/12/31")], 3),
        ([("day", "recent", "month", "0")], 12), ([("day", "recent", "week", "1")], 3),
        ([("day", "last_days", "2")], 12),
        ([(None, "last", "1"), ("line", "is", "A")], 4), ([("day", "last", "2")], 12),
    ],
)  # fmt: skip
def test_conditions_choose_rows(conditions, total):
    where = [Condition(column=column, op=op, values=values) for column, op, *values in conditions]
    assert describe(where=where).values["sum"] == total


def test_a_relative_period_prints_its_dates():
    report = describe(where=[Condition(column="day", op="recent", values=("month", "0"))])
    assert "2027-01-01 to 2027-01-31" in say(report.origin.understood)


def test_an_unknown_category_is_asked_about():
    with pytest.raises(NeedsInput, match="It has: A, B"):
        describe(where=[Condition(column="line", values=("C",))])


def test_no_matching_row_is_said():
    with pytest.raises(Problem, match="No row meets"):
        describe(where=[Condition(column="x", op="over", values=("99",))])


def test_rows_with_no_group_form_their_own():
    parts = describe(by=[Grouping(column="line")]).parts
    assert [(say(part.origin.scope), part.values["sum"]) for part in parts] == [("A", 5), ("B", 18), ("(blank)", 8)]


def test_a_lone_group_is_not_told_as_a_condition():
    report = describe(table_of("t", {"line": ["A", "A"], "x": [1, 2]}), by=[Grouping(column="line")])
    assert say(report.origin.understood) == "Column: x, for each line"


def test_a_selection_limits_the_rows_and_says_so():
    report = describe(selection=[(0, 1), (4, 4)])
    assert report.values["sum"] == 19
    assert "selected rows" in say(report.origin.understood)


def test_a_left_out_reading_is_counted_and_keeps_its_reason():
    report = describe(replace(TABLE, left_out=(LeftOut(4, "x", "mistyped"),)))
    assert (report.values["sum"], report.origin.uses[0].left_out) == (15, 1)
    assert report.origin.left_out[0].reason == "mistyped"


def test_a_column_is_not_guessed_among_several():
    with pytest.raises(NeedsInput) as asked:
        describe(table_of("t", {"a": [1], "b": [2]}))
    assert asked.value.options == ("a", "b")


@pytest.mark.parametrize("order", [[0, 1, 2, 3], [3, 2, 1, 0], [2, 3, 0, 1]])
@pytest.mark.parametrize("column", [None, "lot"])
def test_the_last_rows_or_lots_are_the_newest_whatever_the_order_of_the_log(order, column):
    columns = {"day": [date(2027, 1, 4 + row) for row in order], "lot": [f"L{row}" for row in order]}
    table = table_of("t", columns | {"x": [2**row for row in order]})
    where = (Condition(column=column, op="last", values=("2",)),)
    assert run([table], Request(analysis="describe", where=where)).values["sum"] == 12


def test_the_last_lot_is_not_joined_by_earlier_ones_of_its_number():
    lots = replace(text_column("lot", list("aabbaabb")), role="lot")
    table = table_of("t", {"lot": lots, "x": [2**row for row in range(8)]})
    where = (Condition(column="lot", op="last", values=("1",)),)
    assert run([table], Request(analysis="describe", where=where)).values["sum"] == 64 + 128
