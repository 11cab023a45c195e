import re
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QHeaderView,
    QLabel,
    QLineEdit,
    QWidget,
)

from calc_tools.model.message import LANGUAGES
from gui.actions import ACTIONS
from gui.cards.table import ResultGrid
from gui.errors import ErrorReporter
from gui.look.theme import DARK, LIGHT, colours
from gui.look.widgets import Disclosure
from gui.window import Window

DIALOGS = ("open", "excel", "export", "changes", "limits", "column", "filter", "choose", "formulas", "site", "about")
NAMES = re.compile(
    r"Excel|Word|Minitab|Kenzan|PySide|Ctrl\S*|Nelson|Laney|Western Electric|Box-Cox|[A-Z.]{2,}|/\S+|\S*\.\w+"
)


def tour(user):
    """The window with a card open in full, and then each of its dialogs."""
    user.click_cell(user.card(0).findChild(ResultGrid), 0, 0)
    user.click(user.card().understood)
    for each in user.card().findChildren(Disclosure):
        each.button.click()
    user.click_cell(user.bench.data.grid, 0, 3)
    yield user.window
    for name in DIALOGS:
        user.choose(name)
        yield user.dialog()
        user.dialog().reject()
        user.settle()


def visible(top, kind=QWidget):
    return [each for each in top.findChildren(kind) if each.isVisible() and not each.size().isEmpty()]


def english_in(top):
    texts = [each.text() for each in top.findChildren(QAction) + visible(top, QLabel) + visible(top, QAbstractButton)]
    texts += [each.placeholderText() for each in visible(top, QLineEdit)]
    texts += [each.accessibleName() for each in visible(top)] + [top.windowTitle()]
    if not isinstance(top, QFileDialog):
        texts += [box.itemText(at) for box in visible(top, QComboBox) for at in range(box.count())]
    return [text for text in texts if re.search("[A-Za-z]{4}", NAMES.sub("", text)) and text != "English"]


def unnamed_in(top):
    stops = [each for each in visible(top) if each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy()]
    own_words = [each for each in stops if isinstance(each, QAbstractButton) and each.text()]
    return [
        each
        for each in stops
        if not each.accessibleName() and each not in own_words and not isinstance(each, QHeaderView)
    ]


def clipped_in(top):
    single = [each for each in visible(top, QLabel) if not each.wordWrap()] + visible(top, QAbstractButton)
    wrapped = [each for each in visible(top, QLabel) if each.wordWrap()]
    return [each.text() for each in single if each.text() and each.width() < each.sizeHint().width() - 2] + [
        each.text() for each in wrapped if each.height() < each.heightForWidth(each.width()) - 2
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_all_is_named_translated_and_unclipped(visit, sample, language):
    user = visit(language)
    assert not unnamed_in(user.window) + clipped_in(user.window)
    user.drop(sample("inspection", language))
    for top in tour(user):
        assert language == "en" or not english_in(top)
        if not isinstance(top, QFileDialog):
            assert not unnamed_in(top) + clipped_in(top)
            assert top.height() <= 740


def test_no_two_actions_share_keys():
    keys = [each for action in ACTIONS.values() for each in action.keys.split()]
    assert len(keys) == len(set(keys))


def test_a_detail_is_opened_and_removed_by_keyboard_alone(visit, sample):
    user = visit("en", [sample("inspection", "en")])
    user.press("F6")
    assert user.bench.data.grid.hasFocus()
    user.press("F6")

    def tab_to(reached):
        for _ in range(30):
            user.press("Tab")
            if reached(QApplication.focusWidget()):
                return
        pytest.fail("Tab never gets there")

    tab_to(lambda widget: isinstance(widget, QAbstractItemView))
    user.press("Return")
    assert user.report().origin.request.params["value"] == user.report(0).tables[0].links[0].params["value"]
    tab_to(lambda widget: user.card().isAncestorOf(widget) and widget.accessibleName() == "Remove this result")
    user.press("Space")
    assert len(user.session.workspace.cards) == 1


def test_language_theme_and_text_size_change_at_once_and_are_remembered(filled, visit):
    height = filled.window.ask_box.fontMetrics().height()
    filled.window.change_look("language", "ja")
    filled.window.change_look("theme", "dark")
    filled.choose("larger")
    assert "コピー" in filled.reads(filled.card())
    assert colours() is DARK
    assert filled.window.ask_box.fontMetrics().height() > height
    filled.type_in_cell(0, 3, "42")
    assert filled.column("Weight")[0] == 42
    assert "サンプルで試す" in visit(None).reads()


def test_the_size_is_remembered(visit):
    first = visit("en")
    first.window.resize(780, 520)
    first.window.close()
    assert Window().size().toTuple() == (780, 520)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_every_ink_reads_on_its_grounds(theme):
    def luminance(name):
        parts = [
            part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in theme.of(name).getRgbF()
        ]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05

    levels = ("info", "good", "warning", "bad")
    pairs = [(ink, ground) for ink in ("ink", "faint", "accent") for ground in ("window", "surface", "raised")]
    pairs += [(ink, f"{level}_ground") for level in levels for ink in ("ink", level)]
    for pair in [*pairs, ("ink", "selected"), ("ink", "highlight"), ("on_accent", "accent_fill")]:
        darker, lighter = sorted(map(luminance, pair))
        assert lighter / darker >= 4.5, pair


def test_an_unexpected_error_shows_a_dialog_logs_no_values_and_leaves_the_work(filled, kenzan_home, monkeypatch):
    def faulty(workspace):
        raise ValueError(f"{workspace.tables[0].columns[2].values} sk-secret")

    monkeypatch.setattr(sys, "excepthook", ErrorReporter(filled.window).excepthook)
    filled.session.edit(faulty)
    filled.settle()
    assert "Your work is still open" in filled.reads(filled.dialog())
    log = (kenzan_home / "errors.log").read_text("utf-8")
    assert "ValueError" in log
    assert "faulty" in log
    assert not re.search(r"10\.4|sk-secret|Diameter", log)
    filled.click("Close")
    filled.ask("mean of Weight")
    assert filled.report().values["mean"] == 6.5


def test_the_window_is_built_before_anything_heavy_loads():
    script = "import sys, gui.app; w = gui.app.open_window(); print(sorted({'numpy', 'pydantic'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "[]\n"
