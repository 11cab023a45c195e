import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from calc_tools.sheets.reading import read_paste
from gui.look.theme import colours
from gui.sheet.dialog import SheetDialog
from tests.sheets.forms import as_text
from tests.sheets.looking import columns, limits


@pytest.fixture
def opened(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)

    def open_dialog(text):
        formats = {"text/plain": as_text(text).encode()}
        dialog = SheetDialog(
            parent, read_paste(formats), lambda fixes, progress: read_paste(formats, fixes, progress=progress)
        )
        dialog.open()
        return dialog

    return open_dialog


def applied(qtbot, dialog):
    with qtbot.waitSignal(dialog.corrected) as signal:
        dialog.apply_button.click()
    return signal.args[0]


def test_cells_have_the_colour_of_what_they_are(opened):
    model = opened("No|x\nUSL|2\n1|1.5\n2|1.6\nMean|1.55").view.cells.model()
    grounds = [model.index(row, 1).data(Qt.ItemDataRole.BackgroundRole) for row in (0, 1, 2, 4)]
    assert grounds == [colours().of(name) for name in ("selected", "warning_ground", "good_ground", "line")]


def test_choosing_the_header_row(qtbot, opened):
    dialog = opened("10|20\n1.5|2.5\n1.6|2.4")
    assert not dialog.view.header_button.isEnabled()
    dialog.view.cells.go_to("A1")
    dialog.view.header_button.click()
    assert columns(applied(qtbot, dialog)) == {"10": [1.5, 1.6], "20": [2.5, 2.4]}


def test_a_click_on_a_cell_chooses_the_column_to_correct(qtbot, opened):
    dialog = opened("x|y\n1.5|2.5\n1.6|2.4")
    cells, spec = dialog.view.cells, dialog.view.columns.spec
    qtbot.mouseClick(
        cells.viewport(), Qt.MouseButton.LeftButton, pos=cells.visualRect(cells.model().index(2, 1)).center()
    )
    qtbot.keyClicks(spec, "H7\r")
    qtbot.waitUntil(dialog.problem.isVisible)
    qtbot.keyClicks(spec, "2~3\r")
    assert limits(applied(qtbot, dialog).tables[0].column("y")) == (2, 3)


def test_one_click_answers_a_note(qtbot, opened):
    dialog = opened("load\n1,250\n1,300")
    dialog.view.banners[0].offers[0].click()
    assert columns(applied(qtbot, dialog)) == {"load": [1250, 1300]}
