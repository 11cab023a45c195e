"""A seeded walk over the window. Most steps do not wait for the last one, as an impatient user would not."""

import random

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QToolButton, QWidget

from calc_tools.analyses.registry import ANALYSES
from calc_tools.model.message import Translator
from calc_tools.model.problem import Problem
from calc_tools.model.request import Request
from calc_tools.samples import SAMPLES
from calc_tools.workspace.results import compute_results
from calc_tools.workspace.viewing import View
from gui.cards.report import ReportView
from gui.cards.table import ResultGrid
from gui.charts.view import ChartView
from gui.forms.inputs import Pick, Typed
from gui.leaving_out import reason_offers
from gui.look.widgets import Clickable
from tests.gui.user import LEFT, wait_until

KINDS = ("edit", "ask", "command", "poke") * 3 + ("open", "form", "select", "view", "leave", "stop", "export", "tab")
TYPED = ("10.01", "", "abc", "-3", "<0.01", "1e308", "2025/4/1", "０.５", "=1+1")
QUESTIONS = (
    "{}の平均",
    "{}の管理図",
    "{}の工程能力",
    "{} * 2",
    "{}の上位3件",
    "Cpkとは",
    "cos 60°",
    "{}は 10±1 で合格？",
)
COMMANDS = ("undo", "undo", "redo", "overview", "insert_rows", "delete_rows", "add_column", "copy", "cut", "failing")
POKED = (Pick, Typed, QCheckBox, QToolButton, Clickable, ChartView, ResultGrid)
RARE_COMMANDS = ("close_table", "blank", "reload", "clear", "larger", "smaller")


def poke(user, chance):
    """Scrolls the cards, and uses anything on them that is to be seen."""
    bar = user.bench.cards.verticalScrollBar()
    if chance.random() < 0.3:
        bar.setValue(chance.randint(0, bar.maximum()))
    widgets = [each for each in user.bench.cards.findChildren(QWidget) if each.isVisible() and isinstance(each, POKED)]
    if not widgets:
        return
    match widget := chance.choice(widgets):
        case Pick():
            widget.setCurrentIndex(chance.randrange(widget.count()))
        case Typed():
            widget.setText(chance.choice(TYPED))
            widget.editingFinished.emit()
        case _:
            target = widget.viewport() if isinstance(widget, ResultGrid) else widget
            place = QPoint(chance.randint(0, target.width()), chance.randint(0, target.height()))
            QTest.mouseClick(target, LEFT, pos=place)
    while (opened := QApplication.activePopupWidget() or user.dialog()) is not None:
        opened.close()


def step(user, chance, folder):
    bench, session = user.bench, user.session
    data, table = bench.data, bench.data.table
    column = chance.choice(table.columns).name if table.columns else "x"
    top, left = chance.randrange(len(data.grid.grid.order) + 2), chance.randrange(len(table.columns) + 1)
    kind = chance.choice(KINDS)
    if kind == "open" or not session.tables:
        user.window.open_files([chance.choice(SAMPLES).path("ja")])
        user.settle()
    elif kind == "edit":
        data.grid.grid.setData(data.grid.grid.index(top, left), chance.choice(TYPED))
    elif kind == "ask":
        user.window.ask(chance.choice(QUESTIONS).format(column))
    elif kind == "command":
        user.window.menus.actions[chance.choice(RARE_COMMANDS if chance.random() < 0.15 else COMMANDS)].trigger()
    elif kind == "form":
        session.add_card(Request(analysis=chance.choice(ANALYSES).name, table=table.name), with_form=True)
    elif kind == "poke":
        poke(user, chance)
    elif kind == "select":
        data.grid.setFocus()
        data.grid.select_block(range(top, top + chance.randint(1, 9)), range(left, left + 1))
    elif kind == "view":
        data.set_view(chance.choice([View(), View(sort_by=column, descending=True)]))
    elif kind == "leave" and len(table):
        reason_offers(data, session, table.name, [(column, [int(chance.choice(table.row_ids))])])[0][1]()
    elif kind == "stop":
        bench.stop()
    elif kind == "tab":
        data.tabs.setCurrentIndex(chance.randrange(data.tabs.count()))
    elif kind == "export" and session.workspace.cards:
        ending = chance.choice(["xlsx", "html", "csv"])
        bench.export(chance.choice(session.workspace.cards).id, ending)
        user.settle()
        if isinstance(user.dialog(), QFileDialog):
            user.name_file(folder / f"{chance.random()}.{ending}")
    QApplication.processEvents()


def check(user):
    """What is on screen is what a fresh calculation of the open data gives."""
    user.settle()
    if user.session.is_stopped:
        user.session.calculate()
        user.settle()
    fresh, say = compute_results(user.session.workspace), Translator("ja")
    for card_id, view in user.bench.cards.views.items():
        expected = fresh.outcomes.get(card_id)
        if isinstance(expected, Problem):
            assert not isinstance(view.body, ReportView)
        elif expected:
            assert view.body.verdict.text() == say(expected.verdict)
            assert view.body.report.values == expected.values
    for card_id, expected in fresh.outcomes.items():
        shown = user.session.results.outcomes[card_id]
        assert getattr(shown, "values", None) == getattr(expected, "values", None)
    assert not fresh.tables or user.bench.data.table in user.session.results.tables


@pytest.mark.parametrize("seed", range(2))
def test_no_error_and_no_card_that_disagrees_with_its_data(visit, tmp_path, kenzan_home, seed):
    user, chance = visit("ja"), random.Random(seed)
    for _ in range(45):
        step(user, chance, tmp_path)
        if chance.random() < 0.2:
            check(user)
    check(user)

    user.window.open_files([SAMPLES[0].path("ja")])
    user.window.ask("外径の工程能力")
    while user.dialog():
        user.dialog().reject()
    user.window.close()  # in mid-run
    wait_until(lambda: user.dialog() or not user.window.isVisible())
    while user.window.isVisible():
        user.dialog().buttons.itemAt(0).widget().click()  # do not save
        wait_until(lambda: user.dialog() or not user.window.isVisible())
    assert not list((kenzan_home / "recovery").glob("*.kenzan"))
