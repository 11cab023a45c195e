"""Short ways to lay widgets out."""

from itertools import pairwise

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QLayoutItem, QVBoxLayout, QWidget

Part = QWidget | QLayout | None  # None is a stretch
Margins = tuple[int, int]  # at the sides, and above and below


def row(*parts: Part, on: QWidget | None = None, gap: int = 6, margins: Margins = (0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, on, gap, margins)


def stack(*parts: Part, on: QWidget | None = None, gap: int = 6, margins: Margins = (0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, on, gap, margins)


def _filled[Box: QBoxLayout](box: Box, parts: tuple[Part, ...], on: QWidget | None, gap: int, margins: Margins) -> Box:
    if on is not None:
        on.setLayout(box)
    box.setSpacing(gap)
    box.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def discard(widget: QWidget) -> None:
    """Safe from within the widget's own click."""
    widget.hide()
    widget.deleteLater()


def empty(layout: QLayout) -> None:
    while layout.count() and (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            discard(widget)
        elif inner := item.layout():
            empty(inner)


def tab_stops(part: QWidget | QLayout) -> list[QWidget]:
    """In the order in which they are laid out."""
    if isinstance(part, QWidget):
        own = [part] if part.focusPolicy() & Qt.FocusPolicy.TabFocus else []
        layout = part.layout()
        return own + (tab_stops(layout) if layout is not None else [])
    items = filter(None, (part.itemAt(at) for at in range(part.count())))
    inner = (item.widget() or item.layout() for item in items)
    return [stop for each in inner if each is not None for stop in tab_stops(each)]


def order_tabs(*parts: QWidget) -> None:
    """Qt's own order is that in which the widgets were made."""
    for first, second in pairwise(stop for part in parts for stop in tab_stops(part)):
        if first.nextInFocusChain() is not second:
            QWidget.setTabOrder(first, second)


class Flow(QLayout):
    """Widgets side by side, on as many lines as they need. Those past `most_lines` get no room."""

    def __init__(self, *widgets: QWidget, gap: int = 6, most_lines: int | None = None) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._gap, self._most_lines = gap, most_lines
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)
        self.invalidate()

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.y() + place.height() for place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(0, max((item.sizeHint().height() for item in self._items), default=0))

    def setGeometry(self, area: QRect) -> None:
        super().setGeometry(area)
        for item, place in zip(self._items, self._places(area.width()), strict=True):
            item.setGeometry(place.translated(area.topLeft()))
            if self._most_lines and (widget := item.widget()):  # Tab must not stop at what has no room
                widget.setFocusPolicy(Qt.FocusPolicy.NoFocus if place.isEmpty() else Qt.FocusPolicy.TabFocus)

    def _places(self, width: int) -> list[QRect]:
        places: list[QRect] = []
        left = top = tallest = lines = 0
        for item in self._items:
            size = item.sizeHint().boundedTo(QSize(width, 1 << 20))
            if left and left + size.width() > width:
                left, top, tallest, lines = 0, top + tallest + self._gap, 0, lines + 1
            fits = self._most_lines is None or lines < self._most_lines
            places.append(QRect(QPoint(left, top), size) if fits else QRect(0, -1000, 0, 0))
            left, tallest = left + size.width() + self._gap, max(tallest, size.height())
        return places
