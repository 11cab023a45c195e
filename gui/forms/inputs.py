"""The inputs that forms are made of. Each has a `value()` and says when the user has changed it."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QSizePolicy,
    QWidgetAction,
)

from calc_tools.model.message import Shown, msg
from calc_tools.model.numbers import read_number
from calc_tools.model.problem import Problem
from gui.look.theme import px
from gui.look.widgets import named, styled
from gui.look.words import caption, say

MOST_OFFERED = 1000


class Pick(QComboBox):
    """One of some options. A value that is not among them is kept and shown."""

    edited = Signal()

    def __init__(self, options: Mapping[Any, Shown], value: Any = None) -> None:
        super().__init__()
        self._keys = list(options) if value in options else [value, *options]
        self.addItems([say(options.get(key, msg("Choose…") if key is None else str(key))) for key in self._keys])
        self.setCurrentIndex(self._keys.index(value))
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(5)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.currentIndexChanged.connect(self.edited)

    def value(self) -> Any:
        return self._keys[self.currentIndex()]

    def choose(self, value: Any) -> None:
        self.setCurrentIndex(self._keys.index(value))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + px(30), px(520)))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a form must not change it


class PickSeveral(QPushButton):
    """Some of the options, in the order in which they were ticked."""

    edited = Signal()

    def __init__(self, options: Mapping[str, Shown], value: Sequence[str], none: Shown) -> None:
        super().__init__()
        self._options, self._chosen, self._none = {key: key for key in value} | dict(options), list(value), none
        self._keys = list(dict.fromkeys([*options, *value]))
        self.list = named(QListWidget(), msg("Choices"))
        self.list.setUniformItemSizes(True)
        self.list.itemChanged.connect(self._ticked)
        self.list.itemClicked.connect(self._toggle)
        self.list.installEventFilter(self)
        menu, holder = QMenu(self), QWidgetAction(self)
        holder.setDefaultWidget(self.list)
        menu.addAction(holder)
        menu.aboutToShow.connect(self.fill)
        self.setMenu(menu)
        self.setAutoDefault(False)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        styled(self, "pick")._show()

    def value(self) -> list[str]:
        return list(self._chosen)

    def sizeHint(self) -> QSize:
        return QSize(px(110), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def fill(self) -> None:
        if not self.list.count():
            for key in self._keys:
                item = QListWidgetItem(say(self._options[key]))
                item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)  # a click anywhere ticks it
                item.setCheckState(Qt.CheckState.Checked if key in self._chosen else Qt.CheckState.Unchecked)
                self.list.addItem(item)
        height = self.list.sizeHintForRow(0) * min(self.list.count(), 14) + 12
        self.list.setFixedSize(max(self.width() - 10, px(220)), max(height, px(30)))
        self.list.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Space:
            if self.list.currentRow() >= 0:
                self._toggle(self.list.currentItem())
            return True
        return False

    def _toggle(self, item: QListWidgetItem) -> None:
        ticked = item.checkState() == Qt.CheckState.Checked
        item.setCheckState(Qt.CheckState.Unchecked if ticked else Qt.CheckState.Checked)

    def _ticked(self, item: QListWidgetItem) -> None:
        key = self._keys[self.list.row(item)]
        self._chosen = [each for each in self._chosen if each != key]
        if item.checkState() == Qt.CheckState.Checked:
            self._chosen.append(key)
        self._show()
        self.edited.emit()

    def _show(self) -> None:
        self.setText(caption(tuple(self._options[key] for key in self._chosen[:12]) or self._none))


class Typed(QLineEdit):
    """Text as it was typed; the analysis reads the numbers in it. It counts on Enter, or on leaving the field."""

    edited = Signal()

    def __init__(self, value: Any, hint: Shown = "", many: bool = False) -> None:
        super().__init__(", ".join(say(each) for each in as_list(value)))
        self._many, self._given, self._first_text = many, value, self.text()
        self.setPlaceholderText(say(hint))
        self.editingFinished.connect(self.edited)

    def value(self) -> Any:
        if self.text() == self._first_text:
            return self._given
        if self._many:
            return [each.strip() for each in re.split(r"[,;、，；]", self.text()) if each.strip()]
        return self.text().strip()


class Flag(QCheckBox):
    edited = Signal()

    def __init__(self, value: bool) -> None:
        super().__init__()
        self.setChecked(value)
        self.toggled.connect(self.edited)

    def value(self) -> bool:
        return self.isChecked()


def as_list(value: Any) -> list[Any]:
    return [] if value is None or value == "" else list(value) if isinstance(value, list | tuple) else [value]


def number_in(field: QLineEdit) -> Decimal | None:
    text = field.text().strip()
    if text and read_number(text) is None:
        field.setFocus()
        raise Problem(msg("{parameter} must be a number, not “{text}”.", parameter=field.accessibleName(), text=text))
    return read_number(text)
