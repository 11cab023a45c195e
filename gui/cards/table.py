"""A result's table. Its cells are made only as they come into view, so it may have a million rows."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from calc_tools.export.outline import LEVEL_NAMES, column_heading, trend_of
from calc_tools.model.display import Num
from calc_tools.model.message import Translator, msg
from calc_tools.model.report import Level, ResultTable
from gui.grid.model import Index
from gui.look.icon import picture
from gui.look.layouts import row, stack
from gui.look.theme import colours, px
from gui.look.widgets import ENTER, button, label, named, styled, tip, tool

_TOP = QModelIndex()
_FEW_ROWS, _MANY_ROWS, _ROWS_MEASURED, _COLUMNS_MEASURED = 10, 300, 12, 40
_SIGN_WIDTH, _PADDING = 22, 14


class ResultModel(QAbstractTableModel):
    """The trend, if there is one, is the second column, beside the name."""

    def __init__(self, table: ResultTable, translator: Translator, parent: QWidget) -> None:
        super().__init__(parent)
        self.table, self._say = table, translator
        self.columns = [*table.columns[:1], *([] if table.trends is None else [None]), *table.columns[1:]]

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.table)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.columns)

    def cell(self, row: int, section: int) -> tuple[str, bool]:
        """Its text, and whether that is a number."""
        column = self.columns[section]
        shown = column.shown(row) if column else None
        return "" if shown is None else self._say(shown), isinstance(shown, Num)

    def level(self, row: int) -> Level:
        return "info" if self.table.levels is None else self.table.levels[row]

    def heading(self, section: int) -> str:
        column = self.columns[section]
        return column_heading(column, self._say) if column else self._say(msg("Trend"))

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self.cell(index.row(), index.column())[0]
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return self._say(LEVEL_NAMES[self.level(index.row())] or "")
        if role == Qt.ItemDataRole.ToolTipRole and (text := self.cell(index.row(), index.column())[0]):
            return tip(msg("{name}: {value}", name=self.heading(index.column()), value=text))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            return self.heading(section)
        return None


class _RowPainter(QStyledItemDelegate):
    def __init__(self, view: ResultGrid) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, row, section, area = self._view.cells, index.row(), index.column(), option.rect
        level, chosen = model.level(row), option.state & QStyle.StateFlag.State_Selected
        if chosen or row == self._view.hovered:
            painter.fillRect(area, colours().of("selected"))
        elif level in ("warning", "bad"):
            painter.fillRect(area, colours().of(f"{level}_ground"))
        painter.setPen(colours().of("line"))
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        inner = area.adjusted(6, 0, -6, 0)
        if model.columns[section] is None:
            self._paint_trend(painter, QRectF(inner.adjusted(0, 4, 0, -4)), trend_of(model.table, row))
            return
        if section == 0 and model.table.levels is not None:
            if level != "info":
                painter.drawPixmap(inner.left(), inner.center().y() - px(7), picture(level, level, 16))
            inner.adjust(px(_SIGN_WIDTH), 0, 0, 0)
        text, numeric = model.cell(row, section)
        painter.setPen(colours().of("accent" if section == 0 and model.table.links is not None else "ink"))
        side = Qt.AlignmentFlag.AlignRight if numeric or self._view.numeric[section] else Qt.AlignmentFlag.AlignLeft
        if section in self._view.wrapped:
            painter.drawText(inner, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, text)
        else:
            text = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, inner.width())
            painter.drawText(inner, side | Qt.AlignmentFlag.AlignVCenter, text)

    def _paint_trend(self, painter: QPainter, area: QRectF, heights: list[float]) -> None:
        if len(heights) < 2:
            return
        step = area.width() / (len(heights) - 1)
        points = [QPointF(area.left() + at * step, area.bottom() - up * area.height()) for at, up in enumerate(heights)]
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colours().of("accent"), 1))
        painter.drawPolyline(points)
        painter.restore()


class ResultGrid(QTableView):
    """As tall as its rows, up to a limit. Headings and long sentences wrap before it scrolls sideways."""

    row_chosen = Signal(int)

    def __init__(self, table: ResultTable, translator: Translator) -> None:
        super().__init__()
        self.cells, self.hovered = ResultModel(table, translator, self), -1
        self.most_rows = len(table) if len(table) <= _FEW_ROWS + 5 else _FEW_ROWS
        self.wrapped: set[int] = set()
        self.setModel(self.cells)
        self.setItemDelegate(_RowPainter(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.setHorizontalHeader(_Headings(self))
        self.clicked.connect(lambda index: self.row_chosen.emit(index.row()))
        if table.links is not None:
            self.setMouseTracking(True)
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
            self.entered.connect(lambda index: self._hover(index.row()))
        self._measure()
        self.setMinimumWidth(1)
        named(self, table.title).fit()

    def _measure(self) -> None:
        model, measure = self.cells, self.fontMetrics().horizontalAdvance
        rows = {
            *range(min(len(model.table), _ROWS_MEASURED)),
            *range(len(model.table))[:: -1 - len(model.table) // _ROWS_MEASURED],
        }
        self.numeric, self._narrowest, self._natural = [], [], []
        for section, column in enumerate(model.columns):
            cells = [model.cell(row, section) for row in (rows if section < _COLUMNS_MEASURED else list(rows)[:1])]
            needed = max((measure(text) for text, _ in cells), default=0) if column else px(56)
            needed += _PADDING + px(_SIGN_WIDTH) * (section == 0 and model.table.levels is not None)
            heading = measure(model.heading(section)) + _PADDING
            self.numeric.append(any(numeric for _, numeric in cells))
            self._natural.append(max(needed, heading) + px(30) * (column is None))
            self._narrowest.append(max(min(needed, px(170)), min(heading, max(heading // 2 + px(16), px(56)))))

    def fit(self) -> None:
        count, metrics = len(self.cells.table), self.fontMetrics()
        room = self.width() - (self.verticalScrollBar().sizeHint().width() if count > self.most_rows else 0)
        least, most = sum(self._narrowest), sum(self._natural)
        share = min(max((room - least) / (most - least), 0), 1) if most > least else 1
        spare = min(max(room - most, 0) // max(len(self._natural), 1), px(140))
        widths = [int(a + (b - a) * share) + spare for a, b in zip(self._narrowest, self._natural, strict=True)]
        if widths and not self.numeric[-1]:
            widths[-1] += max(room - sum(widths), 0)
        self.wrapped, lines, heading_lines = set(), 1, 1
        for section, width in enumerate(widths):
            self.setColumnWidth(section, width)
            if metrics.horizontalAdvance(self.cells.heading(section)) + _PADDING > width:
                heading_lines = 2
            if self._narrowest[section] >= px(170) and width < self._natural[section]:
                self.wrapped.add(section)
                lines = max(lines, min(-(-self._natural[section] * 11 // (width * 10)), 4))
        row_height, heading_height = (metrics.height() * each + px(6) for each in (lines, heading_lines))
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.horizontalHeader().setFixedHeight(heading_height)
        bar = self.horizontalScrollBar().sizeHint().height() if sum(widths) > room else 0
        self.setFixedHeight(heading_height + row_height * min(count, self.most_rows) + bar)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.fit()

    def _hover(self, row: int) -> None:
        self.hovered = row
        self.viewport().update()

    def leaveEvent(self, event: Any) -> None:
        self._hover(-1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (*ENTER, Qt.Key.Key_Space) and self.currentIndex().isValid():
            self.row_chosen.emit(self.currentIndex().row())
        elif not event.matches(QKeySequence.StandardKey.SelectAll):
            super().keyPressEvent(event)


class _Headings(QHeaderView):
    def __init__(self, view: ResultGrid) -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self._view = view
        self.setMinimumSectionSize(1)

    def paintSection(self, painter: QPainter, area: Any, section: int) -> None:
        painter.fillRect(area, colours().of("raised"))
        painter.setPen(colours().of("border"))
        painter.drawLine(area.bottomLeft(), area.bottomRight())
        painter.setPen(colours().of("faint"))
        side = Qt.AlignmentFlag.AlignRight if self._view.numeric[section] else Qt.AlignmentFlag.AlignLeft
        flags = side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(area.adjusted(6, 0, -6, 0), flags, self._view.cells.heading(section))


class TableBlock(QWidget):
    """A table under its title, with a way to see more of its rows."""

    copy_wanted = Signal()

    def __init__(self, table: ResultTable, translator: Translator) -> None:
        super().__init__()
        self.grid = ResultGrid(table, translator)
        top = row(label(translator(table.title), "strong"))
        if table.links is not None:
            top.addWidget(label(msg("Click a row for its details"), "small", wrap=False))
        if len(table) > self.grid.most_rows:
            self.expander = styled(button(msg("Expand ({count} rows)", count=len(table)), self._expand), "row")
            top.addWidget(self.expander)
        top.addWidget(tool("copy", msg("Copy this table"), self.copy_wanted.emit))
        stack(top, self.grid, on=self, gap=3)

    def _expand(self) -> None:
        self.grid.most_rows = _MANY_ROWS
        self.grid.fit()
        self.expander.hide()
