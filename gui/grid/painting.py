"""Draws the grid's cells and headers. Qt's own drawing asks the model seven times a cell, and walks whole columns."""

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QHelpEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QToolTip,
    QWidget,
)

from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.table import Column, Kind, Role
from calc_tools.workspace.viewing import State
from gui.grid.model import GridModel, Index
from gui.look.icon import picture
from gui.look.theme import colours, px
from gui.look.widgets import named, tip
from gui.look.words import say

ROLE_NAMES: dict[Role, Message] = {
    "value": msg("role::Measurement"), "identifier": msg("role::Number or code"), "lot": msg("role::Lot"),
    "subgroup": msg("role::Subgroup"), "remark": msg("role::Remarks"), "derived": msg("role::Calculated"),
}  # fmt: skip
_KIND_NAMES: dict[Kind, Message] = {
    "number": msg("kind::Numbers"), "date": msg("kind::Dates"), "text": msg("kind::Text"), "mark": msg("kind::Marks"),
}  # fmt: skip
_LOOKS: dict[State, tuple[str, str, str]] = {  # ink, ground, and a sign for those who cannot tell the colours
    State.PLAIN: ("ink", "", ""),
    State.OVER: ("bad", "bad_ground", "▲"),
    State.UNDER: ("bad", "bad_ground", "▼"),
    State.FAILED: ("bad", "bad_ground", ""),
    State.HOUSE: ("warning", "warning_ground", "△"),
    State.UNREAD: ("warning", "warning_ground", "?"),
    State.LEFT_OUT: ("faint", "line", ""),
}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SELECTED, _FOCUSED = QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus
ARROW_WIDTH = 18


def subtitle(column: Column) -> Shown:
    """Under a column's name stands its spec, or else what it was taken for."""
    if column.spec:
        return column.spec.in_words()
    return _KIND_NAMES[column.kind] if column.role == "value" or column.kind == "date" else ROLE_NAMES[column.role]


def selected_ranges(view: QTableView) -> list[tuple[range, range]]:
    """The rows and columns of each selected rectangle."""
    selection = view.selectionModel().selection()
    boxes = (selection.at(at) for at in range(selection.count()))
    return [(range(each.top(), each.bottom() + 1), range(each.left(), each.right() + 1)) for each in boxes]


def _write(painter: QPainter, area: QRect, text: str, ink: str, to_right: bool = False) -> None:
    painter.setPen(colours().of(ink))
    shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, _RIGHT if to_right else _LEFT, shown)


class CellPainter(QStyledItemDelegate):
    def __init__(self, model: GridModel, view: QTableView) -> None:
        super().__init__(view)
        self._model, self._view = model, view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, section, area, state = index.row(), index.column(), option.rect, option.state
        cell = self._model.cell(row, section)
        ink, ground, sign = _LOOKS[cell.state]
        if state & _SELECTED:
            ground = "selected"
        if self._model.is_highlighted(row, section):
            ground = "highlight"
        if ground:
            painter.fillRect(area, colours().of(ground))
        if cell.text:
            font = QFont(option.font)
            font.setStrikeOut(cell.state == State.LEFT_OUT)
            painter.setFont(font)
            inner = area.adjusted(4, 0, -5, 0)
            _write(painter, inner.adjusted(px(10) * bool(sign), 0, 0, 0), cell.text, ink, cell.to_right)
            if sign:
                font.setPixelSize(px(9))
                painter.setFont(font)
                _write(painter, inner, sign, ink)
        if state & _FOCUSED:
            painter.setPen(QPen(colours().of("accent"), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(area.adjusted(1, 1, -1, -1))

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = named(QLineEdit(parent), msg("Cell"))
        editor.setStyleSheet(f"border: 2px solid {colours().accent}; border-radius: 0; padding: 0;")
        return editor

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect)


class Header(QHeaderView):
    def __init__(self, orientation: Qt.Orientation, model: GridModel, view: QTableView) -> None:
        super().__init__(orientation, view)
        self.grid, self._view = model, view
        self.setSectionsClickable(True)

    def paint_ground(self, painter: QPainter, area: QRect, section: int) -> None:
        across = self.orientation() == Qt.Orientation.Horizontal
        chosen = any(section in (columns if across else rows) for rows, columns in selected_ranges(self._view))
        painter.fillRect(area, colours().of("selected" if chosen else "raised"))
        painter.setPen(colours().of("line"))
        painter.drawPolyline([area.topRight(), area.bottomRight(), area.bottomLeft()])
        painter.setFont(self._view.font())


class RowHeader(Header):
    def sizeHint(self) -> QSize:
        digits = max(3, len(str(len(self.grid.table))))
        return QSize(self.fontMetrics().horizontalAdvance("0" * digits) + 14, 0)

    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        self.paint_ground(painter, area, section)
        _write(painter, area.adjusted(0, 0, -6, 0), self.grid.headerData(section, self.orientation()), "faint", True)


class ColumnHeader(Header):
    menu_wanted = Signal(int, QPoint)
    arrows: dict[str, str]  # the icon of each column that is sorted or filtered

    def sizeHint(self) -> QSize:
        return QSize(0, px(42))

    def paintSection(self, painter: QPainter, area: QRect, section: int) -> None:
        self.paint_ground(painter, area, section)
        if (column := self.grid.column_at(section)) is None:
            return
        top = QRect(area.left() + 6, area.top() + 3, area.width() - 8, area.height() // 2 - 1)
        font = QFont(self._view.font())
        font.setBold(True)
        painter.setFont(font)
        name = self.grid.headerData(section, self.orientation())
        _write(painter, top.adjusted(0, 0, 4 - px(ARROW_WIDTH), 0), name, "ink")
        font.setBold(False)
        font.setPixelSize(px(11))
        painter.setFont(font)
        _write(
            painter, top.translated(0, top.height() - 2), say(subtitle(column)), "accent" if column.spec else "faint"
        )
        arrow = self.arrows.get(column.name)
        drawn = picture(arrow or "down", "accent" if arrow else "faint", 13)
        painter.drawPixmap(area.right() - px(ARROW_WIDTH) + 2, top.center().y() - px(5), drawn)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        section = self.logicalIndexAt(point)
        left = self.sectionViewportPosition(section)
        on_arrow = (
            4 < left + self.sectionSize(section) - point.x() <= px(ARROW_WIDTH) and point.y() < self.height() * 0.6
        )
        if self.grid.column_at(section) and (on_arrow or event.button() == Qt.MouseButton.RightButton):
            self.menu_wanted.emit(section, self.mapToGlobal(QPoint(left, self.height())))
        else:
            super().mousePressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (column := self.grid.column_at(self.logicalIndexAt(event.pos()))):
            limits = ((msg("Spec"), column.spec), (msg("In-house limits"), column.house_limits))
            lines = [say(msg("{name}: {value}", name=name, value=each.in_words())) for name, each in limits if each]
            QToolTip.showText(event.globalPos(), tip("\n".join([column.name, *lines])), self)
            return True
        return super().viewportEvent(event)
