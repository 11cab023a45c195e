"""The box to ask in. It completes column names, recalls earlier questions, and leaves the IME its Enter."""

import unicodedata
from collections.abc import Sequence

from PySide6.QtCore import QMimeData, QStringListModel, Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence, QResizeEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QCompleter, QFrame, QPlainTextEdit

from calc_tools.model.message import msg
from gui.clipboard import holds_cells
from gui.look.widgets import ENTER, named
from gui.look.words import say

_MOST_LINES, _MOST_COMPLETIONS, _LONGEST_STEM = 5, 12, 20
_HISTORY = {"undo": QKeySequence.StandardKey.Undo, "redo": QKeySequence.StandardKey.Redo}


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def completions(before: str, names: Sequence[str]) -> tuple[int, list[str]]:
    """How many of the last characters begin a name, and those names. Japanese has no spaces to go by."""
    folded = [(_folded(name), name) for name in names]
    for length in range(min(len(before), _LONGEST_STEM), 0, -1):
        stem, ahead = _folded(before[-length:]), before[-length - 1 : -length]
        if stem.isascii() and (length < 2 or (ahead.isascii() and ahead.isalnum())):
            continue
        if any(key == stem for key, _ in folded):
            break
        if found := [name for key, name in folded if key.startswith(stem)]:
            return length, found[:_MOST_COMPLETIONS]
    return 0, []


class AskBox(QPlainTextEdit):
    asked = Signal(str)
    cells_pasted = Signal()
    history_wanted = Signal(str)  # "undo" or "redo": while the box is empty, their keys are meant for the work

    def __init__(self) -> None:
        super().__init__()
        self.names: Sequence[str] = ()
        self.earlier: list[str] = []
        self._recalled, self._draft = 0, ""  # how far back the arrow keys have gone, and from what
        self._composing = False
        self._stem = 0
        self._offered = QStringListModel(self)
        self.completer = QCompleter(self._offered, self)
        self.completer.setWidget(self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.activated.connect(self._complete)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTabChangesFocus(True)
        self.setAcceptDrops(False)
        self.setPlaceholderText(say(msg("Ask in your own words, or type a calculation")))
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        named(self, msg("Question"))

    def send(self) -> None:
        if text := self.toPlainText().strip():
            self.earlier = [*(each for each in self.earlier if each != text), text]
            self._recalled = 0
            self.clear()
            self.asked.emit(text)

    def show_text(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def _fit(self) -> None:
        lines = max(round(self.document().size().height()), 1)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * min(lines, _MOST_LINES) + 11)
        policy = Qt.ScrollBarPolicy.ScrollBarAlwaysOn if lines > _MOST_LINES else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setVerticalScrollBarPolicy(policy)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return holds_cells(source) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if holds_cells(source):
            self.cells_pasted.emit()
        else:
            super().insertFromMimeData(source)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)
        self._offer_names(bool(event.commitString()) and not self._composing)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, popup = event.key(), self.completer.popup()
        assert popup
        if self._composing and key in ENTER:
            return  # it confirms the conversion
        if popup.isVisible() and key in (*ENTER, Qt.Key.Key_Tab):
            # Enter takes a name only if the user went to it; otherwise it asks.
            if popup.currentIndex().isValid() or key == Qt.Key.Key_Tab:
                self._complete(self._offered.stringList()[max(popup.currentIndex().row(), 0)])
                return
            popup.hide()
        if key in ENTER:
            if event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.AltModifier):
                self.insertPlainText("\n")
            else:
                self.send()
        elif steps := [name for name, keys in _HISTORY.items() if event.matches(keys) and not self.toPlainText()]:
            self.history_wanted.emit(steps[0])
        elif event.matches(QKeySequence.StandardKey.Paste) and not QApplication.clipboard().text().strip():
            self.cells_pasted.emit()  # which says that there is nothing to paste
        elif popup.isVisible() and key == Qt.Key.Key_Escape:
            popup.hide()
        elif not (key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self._recall(key == Qt.Key.Key_Up)):
            super().keyPressEvent(event)
            self._offer_names(event.text().isprintable() and bool(event.text()))

    def _recall(self, back: bool) -> bool:
        """From the first line up, or from the last line down."""
        further = self._recalled + (1 if back else -1)
        inside = self.textCursor().movePosition(
            QTextCursor.MoveOperation.Up if back else QTextCursor.MoveOperation.Down
        )
        if inside or not 0 <= further <= len(self.earlier):
            return False
        if not self._recalled:
            self._draft = self.toPlainText()
        self._recalled = further
        self.show_text(self.earlier[-further] if further else self._draft)
        return True

    def _offer_names(self, typed: bool) -> None:
        cursor, popup = self.textCursor(), self.completer.popup()
        assert popup
        cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        self._stem, found = completions(cursor.selectedText(), self.names) if typed else (0, [])
        if not found:
            popup.hide()
            return
        self._offered.setStringList(found)
        place = self.cursorRect()
        place.setWidth(popup.sizeHintForColumn(0) + 30)
        self.completer.complete(place)
        popup.setCurrentIndex(self._offered.index(-1))

    def _complete(self, name: str) -> None:
        cursor = self.textCursor()
        cursor.movePosition(QTextCursor.MoveOperation.Left, QTextCursor.MoveMode.KeepAnchor, self._stem)
        cursor.insertText(name)
        self._offer_names(False)
