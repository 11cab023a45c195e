"""The frame that the window's own dialogs share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPushButton, QWidget

from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import Problem
from gui.look.layouts import Part, row, stack
from gui.look.theme import px
from gui.look.widgets import button, label, named
from gui.look.words import say


class Dialog(QDialog):
    """Shown with `open()`, and deleted when it closes. If `confirm` raises a Problem, it stays open and says why."""

    def __init__(self, parent: QWidget, title: Shown, width: int = 440) -> None:
        super().__init__(parent)
        self.setWindowTitle(say(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(min(px(width), self.screen().availableGeometry().width() - 40))
        self.problem = label("", "problem")
        self.buttons = row(None)

    def lay_out(self, *parts: Part, confirm: tuple[Shown, Callable[[], object]] | None = None) -> None:
        stack(*parts, self.problem, self.buttons, on=self, gap=10, margins=(18, 14))
        self.problem.hide()
        if confirm:
            self.confirm_button = button(confirm[0], lambda: self.accept() if self.attempt(confirm[1]) else None)
            self.buttons.addWidget(self.confirm_button)
            self.confirm_button.setDefault(True)
        closer = button(msg("Cancel") if confirm else msg("Close"), self.reject)
        self.buttons.addWidget(closer)
        self._safest = self.confirm_button if confirm else closer

    def showEvent(self, event: QShowEvent) -> None:
        """A stray Enter or Space must not land on a button such as "Do not save"."""
        super().showEvent(event)
        inputs = (each for each in self.findChildren(QWidget) if each.isVisible() and not isinstance(each, QPushButton))
        if not event.spontaneous() and not any(each.focusPolicy() & Qt.FocusPolicy.TabFocus for each in inputs):
            self._safest.setFocus()

    def attempt(self, act: Callable[[], object]) -> bool:
        try:
            act()
        except Problem as problem:
            self.problem.setText(say(problem.message))
            self.problem.show()
            return False
        self.problem.hide()
        return True


def labelled(*fields: tuple[Shown, QWidget]) -> QFormLayout:
    """Each field beside its label, which is its accessible name too."""
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    form.setHorizontalSpacing(12)
    form.setVerticalSpacing(6)
    form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for text, field in fields:
        form.addRow(label(text, wrap=False), named(field, text))
    return form


def example(text: Shown) -> Shown:
    """A hint that cannot be taken for a value."""
    return msg("e.g. {example}", example=text)


def line(text: str = "", hint: Shown = "") -> QLineEdit:
    found = QLineEdit(text)
    found.setPlaceholderText(say(hint))
    return found
