from decimal import Decimal

import pytest

from calc_tools.analyses.engine import run
from calc_tools.model.conventions import SavedFormula
from calc_tools.model.problem import Problem
from calc_tools.model.request import Condition, Request
from calc_tools.model.spec import Spec
from calc_tools.workspace.cards import add_card, add_reports, remove_cards
from calc_tools.workspace.edits import edit_cells, leave_out, put_back, set_limits, with_formula
from calc_tools.workspace.history import History
from calc_tools.workspace.opening import has_edits, reload
from calc_tools.workspace.reshaping import add_rows, close_table, remove_rows, rename_column
from calc_tools.workspace.results import compute_results


def mean(workspace, card=1):
    return compute_results(workspace).outcomes[card].values["mean"]


def test_an_edit_updates_the_cards_is_recorded_and_can_be_undone(monday):
    history = History(monday)
    edited = history.push(edit_cells(monday, "mon", {(3, "Bore"): "１０．０２"}, "typo"))
    change = edited.changes[-1]
    assert (change.place, change.old, change.new, change.reason) == ("C5", "10.18", "10.02", "typo")
    assert change.user
    assert [mean(edited), mean(history.undo()), mean(history.undo()), mean(history.redo())] == [
        10.02,
        10.06,
        10.06,
        10.02,
    ]


def test_leaving_out_needs_a_reason_and_can_be_taken_back(monday):
    with pytest.raises(Problem, match="reason"):
        leave_out(monday, "mon", [3], "Bore", " ")
    without = leave_out(monday, "mon", [3], "Bore", "dropped part")
    again = put_back(without, "mon", [3], "Bore")
    assert (mean(without), mean(again)) == (10.02, 10.06)
    assert [each.kind for each in again.changes] == ["left_out", "put_back"]


def test_a_calculated_column_follows_its_source_and_keeps_its_limits(monday):
    work = add_card(monday, Request(analysis="calculate", table="mon", params={"expression": "Bore-10", "name": "Off"}))
    work = add_card(work, Request(analysis="describe", table="mon", params={"value": "Off"}))
    work = edit_cells(set_limits(work, "mon", "Off", Spec(upper=Decimal(1))), "mon", {(3, "Bore"): "10.02"})
    assert mean(work, 3) == 0.02
    assert compute_results(work).tables[0].column("Off").spec.upper == 1
    assert isinstance(compute_results(remove_cards(work, [2])).outcomes[3], Problem)
    with pytest.raises(Problem, match="is calculated"):
        edit_cells(work, "mon", {(0, "Off"): "1"})


def test_unchanged_cards_are_not_run_again(monday):
    work = set_limits(monday, "mon", "Bore", Spec(upper=Decimal(11)))
    before = compute_results(work)
    report = run(before.tables, Request(analysis="describe", params={"value": "Load"}))
    after = compute_results(add_reports(work, [report]), before.including([report]))
    assert after.outcomes[1] is before.outcomes[1]
    assert after.outcomes[2] is report


def test_a_spec_given_in_a_request_stays_with_its_column(monday):
    report = run(monday.tables, Request(analysis="spec_check", params={"value": "Bore", "usl": "10.1"}))
    assert compute_results(add_reports(monday, [report])).tables[0].column("Bore").spec.upper == Decimal("10.1")


def test_the_models_words_go_when_the_data_changes(monday):
    work = add_card(monday, explanation=("The mean is 10.06.",))
    assert edit_cells(work, "mon", {(0, "Bore"): "9"}).cards[-1].explanation == ()


def test_rows_can_be_added_and_removed(monday):
    work = edit_cells(add_rows(monday, "mon", 2, before=1), "mon", {(4, "Bore"): "10.06"})
    work = remove_rows(leave_out(work, "mon", [3], None, "trial"), "mon", [3])
    assert (work.tables[0].row_ids.tolist(), work.tables[0].left_out) == ([0, 4, 5, 1, 2], ())
    assert mean(work) == 10.03
    assert work.changes[-1].old == "2027-01-04, L2, 10.18, 9"


def test_cards_follow_a_renamed_column(monday):
    over = Condition(column="Bore", op="over", values=("10.02",))
    work = add_card(monday, Request(analysis="describe", table="mon", params={"value": "Bore"}, where=(over,)))
    assert mean(rename_column(work, "mon", "Bore", "内径"), 2) == 10.105


def test_closing_a_table_takes_its_cards(monday):
    closed = close_table(monday, "mon")
    assert (closed.tables, closed.cards, closed.files) == ((), (), ())


def test_a_reload_keeps_a_point_left_out_only_while_it_is_the_same_reading(monday, sheet):
    work = edit_cells(leave_out(monday, "mon", [0, 3], "Bore", "trial"), "mon", {(1, "Load"): "2"})
    assert has_edits(work, work.files[0])
    rows = ["2027-01-04,L1,10.01,5", "2027-01-04,L1,10.03,6", "2027-01-04,L2,10.02,7", "2027-01-04,L2,10.04,9"]
    again = reload(work, work.files[0], sheet("mon.csv", "Date,Lot,Bore (mm),Load", *rows)[0])
    assert [each.row_id for each in again.tables[0].left_out] == [0]
    assert mean(again) == 10.03
    assert not has_edits(again, again.files[0])


@pytest.mark.parametrize(("name", "expression"), [("cos", "d"), ("two words", "d"), ("area", "d*h"), ("area", "d*")])
def test_a_faulty_formula_is_not_saved(name, expression):
    with pytest.raises(Problem):
        with_formula((), SavedFormula(name=name, parameters=("d",), expression=expression))
