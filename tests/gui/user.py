"""Someone at the window: clicks, keys, drops and typed questions, each followed by a wait until all has shown."""

import time

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent, QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLabel, QMenu, QWidget

from calc_tools.model.report import Report
from gui.app import open_window

LEFT = Qt.MouseButton.LeftButton


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the window did not get there"
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        time.sleep(0.001)


class User:
    """`actions` counts clicks, drops, shortcuts and typed questions."""

    def __init__(self, language="ja", files=()):
        self.window, self.actions = open_window(files, language), 0
        self.window.showNormal()
        self.window.resize(1366, 740)
        wait_until(lambda: self.window.bench)
        self.bench, self.session = self.window.bench, self.window.bench.session
        self.settle()

    def settle(self):
        for _ in range(2):
            QApplication.processEvents()
            wait_until(lambda: not self.bench.is_busy)
        if not self.dialog() and not QApplication.activePopupWidget() and not self.window.isActiveWindow():
            self.window.activateWindow()
            QApplication.processEvents()

    def acted(self):
        self.actions += 1
        self.settle()

    def leave(self):
        """Closes the window, giving up what is not saved."""
        while dialog := self.dialog():
            dialog.reject()
        self.bench.project.give_up()
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def press(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        self.acted()

    def type(self, text):
        """As an IME commits it."""
        event = QInputMethodEvent()
        event.setCommitString(text)
        QApplication.sendEvent(QApplication.focusWidget(), event)

    def paste(self, text, **formats):
        source = QMimeData()
        source.setText(text)
        for name, data in formats.items():
            source.setData(name, data)
        QApplication.clipboard().setMimeData(source)
        self.press("Ctrl+V")

    def drop(self, *paths):
        source = QMimeData()
        source.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        rest = Qt.DropAction.CopyAction, source, LEFT, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(99, 300), *rest))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(99, 300), *rest))
        self.acted()

    def ask(self, question):
        self.window.ask_box.setFocus()
        self.window.ask_box.show_text(question)
        self.press("Return")

    def choose(self, action):
        """From the menus."""
        assert self.window.menus.actions[action].isEnabled()
        self.window.menus.actions[action].trigger()
        self.acted()

    def click(self, target, within=None, at=None):
        """`target` is a widget, or the accessible name of a button."""
        if isinstance(target, str):
            buttons = (within or self.dialog() or self.window).findChildren(QAbstractButton)
            [target] = [each for each in buttons if each.isVisible() and each.accessibleName() == target]
        QTest.mouseClick(target, LEFT, pos=at or target.rect().center())
        self.acted()

    def click_cell(self, view, row, column, modifier=Qt.KeyboardModifier.NoModifier):
        index = view.model().index(row, column)
        view.scrollTo(index)
        view.setFocus()
        QTest.mouseClick(view.viewport(), LEFT, modifier, view.visualRect(index).center())
        self.acted()

    def right_click_cell(self, row, column):
        grid = self.bench.data.grid
        self.click_cell(grid, row, column)
        place = grid.visualRect(grid.currentIndex()).center()
        QApplication.sendEvent(grid.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))

    def pick(self, text):
        """From the menu that is open."""
        [menu] = [each for each in self.window.findChildren(QMenu) if each.isVisible()]
        [action] = [each for each in menu.actions() if each.text() == text]
        menu.close()
        action.trigger()
        self.acted()

    def type_in_cell(self, row, column, text):
        self.click_cell(self.bench.data.grid, row, column)
        self.press("F2")
        QApplication.focusWidget().setText(text)
        self.press("Return")

    def name_file(self, path):
        dialog = self.dialog()
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QWidget, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.acted()

    def dialog(self):
        return next((each for each in reversed(self.window.findChildren(QDialog)) if each.isVisible()), None)

    def card(self, index=-1):
        card_id = self.session.workspace.cards[index].id
        self.bench.cards.show_card(card_id)
        self.settle()
        return self.bench.cards.views[card_id]

    def report(self, index=-1):
        outcome = self.card(index).outcome
        assert isinstance(outcome, Report), outcome
        return outcome

    def reads(self, widget=None):
        """The words that are to be seen."""
        widgets = (widget or self.window).findChildren(QWidget)
        return "\n".join(w.text() for w in widgets if isinstance(w, QLabel | QAbstractButton) and w.isVisible())

    def column(self, name):
        column = self.bench.data.table.column(name)
        return [column.value(at) for at in range(len(column.values))]
