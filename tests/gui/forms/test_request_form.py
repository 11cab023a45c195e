from datetime import date
from typing import get_args

import pytest
from PySide6.QtTest import QTest

from calc_tools.analyses.engine import run
from calc_tools.analyses.registry import ANALYSES
from calc_tools.model.request import WEEKDAY_KEYS, Condition, Grouping, Operator, Request
from calc_tools.model.table import table_of
from gui.forms.request_form import RequestForm


def tick(field, text):
    field.fill()
    [item] = [item for at in range(field.list.count()) if (item := field.list.item(at)).text() == text]
    field.list.itemClicked.emit(item)


@pytest.mark.parametrize("analysis", ANALYSES, ids=lambda each: each.name)
def test_every_form_has_each_parameter_and_gives_back_the_same_result(qtbot, analysis):
    tables = [table_of("t", analysis.example.columns)]
    request = Request(analysis=analysis.name, table="t", params=dict(analysis.example.params))
    form = RequestForm(request, tables)
    qtbot.addWidget(form)
    if any(each.name not in form.fields for each in analysis.parameters):
        form.more.button.click()
    assert set(form.fields) == {each.name for each in analysis.parameters}
    assert run(tables, form.value()).values == run(tables, request).values


def test_an_analysis_from_the_list_waits_for_its_column_and_then_follows_its_form(filled):
    filled.press("Ctrl+F")
    QTest.keyClicks(filled.dialog().search, "average")
    filled.press("Return")
    card = filled.card()
    assert "Choose the column" in filled.reads(card)
    filled.click("Diameter", card.body)
    assert filled.report().values["mean"] == 10.2

    card.form.where.adder.click()
    [line] = card.form.where.lines
    line.column.choose("Machine")
    tick(line.values[0], "B")
    filled.settle()
    assert filled.report().values["mean"] == 10.4
    assert "Machine is B" in filled.reads(card.understood)

    filled.press("Ctrl+Z")
    assert card.form.where.value() == ()


def test_selected_columns_fill_the_form(filled):
    filled.bench.data.grid.select_block(range(6), range(1, 3))
    filled.press("Ctrl+F")
    QTest.keyClicks(filled.dialog().search, "compare")
    filled.press("Return")
    assert filled.session.workspace.cards[-1].request.params == {"value": "Diameter", "group": "Machine"}


def test_conditions_and_groupings_survive_the_form(qtbot):
    table = table_of("t", {"day": [date(2025, 4, 1)] * 2, "line": ["A", "B"], "x": [1.0, 2.0]})
    where = (
        Condition(column="x", op="between", values=("1", "2")),
        Condition(column="x", op="is", values=("1", "2")),
        Condition(column="day", op="recent", values=("month", "3")),
        Condition(column="line", op="is_not", values=("A", "gone")),
        Condition(op="last", values=("5",)),
        Condition(column="day", op="weekday", values=WEEKDAY_KEYS[:2]),
        *(Condition(column="gone", op=op, values=("1", "2")) for op in get_args(Operator)),
    )
    by = Grouping(column="day", period="month"), Grouping(column="line")
    request = Request(analysis="describe", table="t", params={"value": "x"}, where=where, by=by, selection=((0, 1),))
    form = RequestForm(request, [table])
    qtbot.addWidget(form)
    assert form.value() == request


def test_a_spec_typed_in_the_form_becomes_the_columns_when_the_form_closes(filled):
    filled.session.add_card(Request(analysis="spec_check", params={"value": "Diameter"}), with_form=True)
    filled.settle()
    card = filled.card()
    for name, text in (("lsl", "10"), ("usl", "10.4")):
        card.form.fields[name].setText(text)
        card.form.fields[name].editingFinished.emit()
        filled.settle()
    filled.click(card.understood)
    spec = filled.bench.data.table.column("Diameter").spec
    assert (float(spec.lower), float(spec.upper)) == (10, 10.4)
