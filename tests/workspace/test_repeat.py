from dataclasses import replace
from decimal import Decimal

import pytest

from calc_tools.model.message import Translator
from calc_tools.model.problem import Problem
from calc_tools.model.request import Request
from calc_tools.model.spec import Spec
from calc_tools.workspace.appending import add_to_history
from calc_tools.workspace.cards import add_card
from calc_tools.workspace.edits import leave_out, set_limits
from calc_tools.workspace.opening import add_reading
from calc_tools.workspace.repeat import repeat
from calc_tools.workspace.reshaping import rename_column
from calc_tools.workspace.results import compute_results
from calc_tools.workspace.state import Workspace

HEADER = "Date,Lot,Bore (mm),Load"
TUESDAY = ["2027-01-05,L3,10.00,5", "2027-01-05,L3,10.02,6", "2027-01-05,L4,10.04,7", "2027-01-05,L4,10.06,8"]
say = Translator()


def test_limits_and_analyses_carry_over_but_not_what_points_at_rows(monday, sheet):
    project = leave_out(set_limits(monday, "mon", "Bore", Spec(upper=Decimal(11))), "mon", [3], "Bore", "trial")
    project = add_card(
        project, Request(analysis="describe", table="mon", params={"value": "Bore"}, selection=((0, 1),))
    )
    repeated = repeat(rename_column(project, "mon", "Bore", "内径"), *sheet("tue.csv", HEADER, *TUESDAY))
    results = compute_results(repeated.workspace)
    assert [report.values["mean"] for report in results.reports] == [10.03]
    assert results.tables[0].column("内径").spec.upper == 11
    assert (repeated.differences, len(repeated.remarks)) == ((), 2)
    assert repeat(repeated.workspace, *sheet("wed.csv", HEADER, *TUESDAY)).differences == ()


def test_a_renamed_column_is_reported_and_not_guessed(monday, sheet):
    repeated = repeat(monday, *sheet("tue.csv", HEADER.replace("Bore", "Bore2"), *TUESDAY))
    assert "lacks these columns of the project: Bore" in say(repeated.differences)
    assert isinstance(compute_results(repeated.workspace).outcomes[1], Problem)


def test_another_unit_or_form_stops_the_work(monday, sheet):
    with pytest.raises(Problem, match="in cm"):
        repeat(monday, *sheet("tue.csv", HEADER.replace("mm", "cm"), *TUESDAY))
    with pytest.raises(Problem, match="another form"):
        repeat(monday, *sheet("other.csv", "a,b", "1,2", "3,4"))


def changed(reading, change):
    return replace(reading, sheets=(replace(reading.sheets[0], tables=(change(reading.tables[0]),)),))


def test_another_spec_is_reported(monday, sheet):
    reading = changed(
        sheet("tue.csv", HEADER, *TUESDAY)[0],
        lambda table: table.with_column(replace(table.column("Bore"), spec=Spec(upper=Decimal(12)))),
    )
    assert "in this file is 12 or less" in say(repeat(monday, reading).differences)


def test_the_users_limits_never_go_to_another_part(monday, sheet):
    project = monday.with_table(replace(monday.tables[0], facts={"part_number": "A-1"}))
    reading = changed(sheet("tue.csv", HEADER, *TUESDAY)[0], lambda table: replace(table, facts={"part_number": "B-2"}))
    with pytest.raises(Problem, match="B-2"):
        repeat(set_limits(project, "mon", "Bore", Spec(upper=Decimal(11))), reading)


def test_history_skips_known_rows_and_lists_changed_ones(monday, sheet):
    known = ["2027-01-04,L1,10.01,5", "2027-01-04,L2,10.02,7", "2027-01-04,L2,10.08,9"]
    reading = sheet("tue.csv", HEADER, *known, *TUESDAY)[0]
    appended = add_to_history(leave_out(monday, "mon", [3], "Bore", "trial"), reading)
    assert (appended.added, appended.skipped, appended.changed) == (4, 2, 1)
    assert say(appended.changes) == "Bore, C4: the history has “10.18”, and the file has “10.08”."
    assert compute_results(appended.workspace).outcomes[1].values["sum"] == 70.18
    assert add_to_history(appended.workspace, reading).added == 0


@pytest.mark.parametrize(
    ("first", "second", "counts"),
    [
        (["x", "1.5", "2.5", "3.5"], ["x", "1.5", "2.5", "3.5", "4.5"], (1, 3, 0)),
        (["x", "1.5", "2.5", "3.5"], ["x", "2.5", "1.5", "3.5"], (3, 0, 0)),
        (["Date,x", "2027-01-04,1.5", "2027-01-04,2.5"], ["Date,x", "2027-01-04,3.5", "2027-01-04,4.5"], (2, 0, 0)),
        (["x", *(f"{n}.5" for n in range(12))], ["x", *(f"{n}.5" for n in range(6, 15))], (3, 6, 0)),
    ],
)
def test_rows_with_no_lot_are_known_only_as_a_stretch(sheet, first, second, counts):
    appended = add_to_history(add_reading(Workspace(), *sheet("a.csv", *first)), sheet("b.csv", *second)[0])
    assert (appended.added, appended.skipped, appended.changed) == counts


def test_a_lot_in_the_title_block_becomes_a_column_of_the_history(sheet):
    def lot(name):
        return changed(sheet("a.csv", "x", "1.5", "2.5")[0], lambda table: replace(table, facts={"lot": name}))

    work = add_reading(Workspace(), lot("L1"))
    for name in ("L2", "L1", "L3"):
        work = add_to_history(work, lot(name)).workspace
    assert [work.tables[0].column("Lot").value(row) for row in range(len(work.tables[0]))] == [
        "L1",
        "L1",
        "L2",
        "L2",
        "L3",
        "L3",
    ]


def test_further_readings_of_a_known_lot_are_added_once(monday, sheet):
    more = sheet("pm.csv", HEADER, "2027-01-04,L2,10.05,4", "2027-01-04,L2,10.02,7", "2027-01-04,L2,10.06,3")[0]
    appended = add_to_history(monday, more)
    assert (appended.added, appended.skipped, appended.changed) == (3, 0, 0)
    assert add_to_history(appended.workspace, more).added == 0


def test_a_history_of_reports_is_of_the_same_form_as_the_next_report(sheet):
    def lot(name):
        return changed(sheet("a.csv", "x", "1.5", "2.5")[0], lambda table: replace(table, facts={"lot": name}))

    history = add_to_history(add_reading(Workspace(), lot("L1")), lot("L2")).workspace
    assert repeat(history, lot("L3")).differences == ()
