import threading
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication, QLabel

from calc_tools.analyses.engine import run
from calc_tools.analyses.registry import ANALYSES
from calc_tools.model.request import Grouping, Request
from calc_tools.model.table import table_of
from calc_tools.workspace import results
from calc_tools.workspace.cards import add_card
from calc_tools.workspace.state import Workspace
from gui.cards.actions import CardActions
from gui.cards.report import ReportView
from gui.cards.table import ResultGrid
from gui.look.widgets import Clickable, Disclosure
from gui.session import Session
from tests.gui.user import wait_until


@pytest.mark.parametrize("analysis", ANALYSES, ids=lambda each: each.name)
def test_every_analysis_shows_its_verdict_and_every_figure(qtbot, analysis):
    request = Request(analysis=analysis.name, params=dict(analysis.example.params))
    report, session = run([table_of("t", analysis.example.columns)], request), Session(Workspace())
    view = ReportView(report, CardActions(session), set())
    qtbot.addWidget(view)
    for each in view.findChildren(Disclosure):
        each.button.click()
    view.grab()
    words = "\n".join(each.text() for each in view.findChildren(QLabel))
    assert view.say(report.verdict) in words
    assert all(view.say(figure.shown) in words for figure in report.figures[:60])
    assert "{" not in words


def test_how_it_was_calculated_names_the_cells_and_the_excel_formula(filled):
    filled.ask("mean of Weight")
    filled.click("How this was calculated", filled.card())
    assert "=AVERAGE(D2:D7)" in filled.reads(filled.card())
    filled.ask("mean of Weight for machine A")
    filled.click("How this was calculated", filled.card())
    assert "=AVERAGE([Weight])" in filled.reads(filled.card())  # D2:D6 would hold machine B's readings too


def test_a_figure_lights_up_its_cells_and_selects_nothing(filled):
    filled.ask("maximum of Weight")
    [tile] = [each for each in filled.card().findChildren(Clickable) if each.accessibleName() == "Maximum: 9"]
    filled.click(tile)
    model = filled.bench.data.grid.grid
    assert [(row, at) for row in range(6) for at in range(4) if model.is_highlighted(row, at)] == [(4, 3)]
    assert not filled.bench.data.grid.ranges()


def test_a_row_of_a_summary_opens_its_own_result(filled):
    filled.session.add_card(Request(analysis="describe", params={"value": "Weight"}, by=(Grouping(column="Machine"),)))
    filled.settle()
    filled.click_cell(filled.card().findChild(ResultGrid), 1, 0)
    [part] = [each for each in filled.card().body.findChildren(ReportView) if each.isVisible()]
    assert part.report.values["mean"] == 6


def test_a_sheets_text_is_never_markup(user):
    user.paste("<b>x</b>&y\n1\n2\n3")
    labels = [each for each in user.card().findChildren(QLabel) if "<b>x</b>" in each.text()]
    assert labels
    assert {each.textFormat().name for each in labels} == {"PlainText"}


def test_of_two_hundred_cards_only_a_few_exist_and_each_can_be_reached(filled):
    def many(workspace):
        for number in range(200):
            workspace = add_card(workspace, Request(analysis="calculate", params={"expression": f"{number} * 2"}))
        return workspace

    filled.session.edit(many)
    filled.settle()
    for index in (200, 100, 50, 1):
        assert filled.report(index).values["result"] == (index - 1) * 2
        assert filled.card(index).visibleRegion().boundingRect().height() == filled.card(index).height()
        assert len(filled.bench.cards.views) < 16


def test_stop_leaves_no_figure_of_the_old_data(filled, monkeypatch):
    filled.ask("mean of Weight")
    started = threading.Event()

    def endless(*args, progress, **options):
        started.set()
        while True:
            progress(0.5)

    with monkeypatch.context() as patch:
        patch.setattr(results, "run", endless)
        filled.bench.data.grid.grid.setData(filled.bench.data.grid.grid.index(0, 3), "11")
        wait_until(lambda: started.is_set() and filled.window.status.stop.isVisible())
        filled.click("Stop")
    assert "6.50" not in filled.reads()
    filled.click("Calculate again", filled.card())
    assert filled.report().values["mean"] == 7.5


def test_cards_round_by_their_own_conventions(user):
    user.paste("x\n1\n1\n1\n1\n1\n1\n1\n2")
    user.session.edit(
        lambda work: replace(work, conventions=work.conventions.model_copy(update={"rounding": "half_even"}))
    )
    user.ask("mean")
    assert "1.12" in user.card().body.verdict.text()
    user.click("Copy the figures, for Excel or Word", user.card())
    assert "1.125" in QApplication.clipboard().text()
