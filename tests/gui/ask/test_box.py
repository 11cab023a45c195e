import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from gui.ask.box import AskBox, completions
from gui.clipboard import holds_cells


@pytest.fixture
def box(qtbot):
    box = AskBox()
    qtbot.addWidget(box)
    box.names, box.questions = ["外径", "外観", "Diameter"], []
    box.asked.connect(box.questions.append)
    box.show()
    return box


def compose(box, preedit, commit=""):
    event = QInputMethodEvent(preedit, [])
    event.setCommitString(commit)
    QApplication.sendEvent(box, event)


def test_the_enter_that_confirms_a_conversion_does_not_send(box, qtbot):
    compose(box, "", "A")
    compose(box, "へいきん")
    qtbot.keyClick(box, Qt.Key.Key_Return)
    compose(box, "", "平均")
    assert box.questions == []
    qtbot.keyClick(box, Qt.Key.Key_Return)
    assert box.questions == ["A平均"]


def test_shift_enter_makes_a_line_and_the_box_grows(box, qtbot):
    height = box.height()
    qtbot.keyClicks(box, "A 90")
    qtbot.keyClick(box, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClicks(box, "B 70")
    assert box.height() > height
    qtbot.keyClick(box, Qt.Key.Key_Return)
    assert box.questions == ["A 90\nB 70"]


def test_the_arrows_recall_questions_and_come_back_to_the_draft(box, qtbot):
    for question in ("first", "second"):
        qtbot.keyClicks(box, question)
        qtbot.keyClick(box, Qt.Key.Key_Return)
    qtbot.keyClicks(box, "half")
    seen = []
    for key in (Qt.Key.Key_Up,) * 3 + (Qt.Key.Key_Down,) * 2:
        qtbot.keyClick(box, key)
        seen.append(box.toPlainText())
    assert seen == ["second", "first", "first", "second", "half"]


def test_tab_completes_a_name_and_enter_asks_what_was_typed(box, qtbot):
    qtbot.keyClicks(box, "mean of di")
    qtbot.keyClick(box.completer.popup(), Qt.Key.Key_Tab)
    assert box.toPlainText() == "mean of Diameter"
    compose(box, "", "と外")
    assert box.completer.popup().isVisible()
    qtbot.keyClick(box.completer.popup(), Qt.Key.Key_Return)
    assert box.questions == ["mean of Diameterと外"]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("昨日の外", (1, ["外径", "外観"])),
        ("ＤＩＡ", (3, ["Diameter"])),
        ("medi", (0, [])),
        ("外径", (0, [])),
        ("d", (0, [])),
    ],
)
def test_completions(typed, found):
    assert completions(typed, ["外径", "外観", "Diameter"]) == found


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("外径\n10.1\n10.2\n10.3", True),
        ("a\tb\n1\t2", True),
        ("1\t2\t3", True),
        ("lot,x\nA,1\nB,2\nC,3", True),
        ("A氏 90点\nB氏 70点\n偏差値を求めて", False),
        ("10.05", False),
        ("", False),
    ],
)
def test_cells_are_told_from_words(text, cells):
    source = QMimeData()
    source.setText(text)
    assert holds_cells(source) is cells
