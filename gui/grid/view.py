"""The grid, with the keys that Excel users have in their fingers."""

from itertools import islice

import numpy as np
from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QAbstractItemView, QHeaderView, QTableView, QWidget

from calc_tools.export.outline import text_width
from calc_tools.model.decimals import Ints
from calc_tools.model.message import msg
from calc_tools.model.table import Column, Status
from gui.grid.model import GridModel, Index
from gui.grid.painting import ARROW_WIDTH, CellPainter, ColumnHeader, RowHeader, selected_ranges, subtitle
from gui.look.theme import px
from gui.look.widgets import ENTER, named
from gui.look.words import say

_Move = QAbstractItemView.CursorAction
_Flag = QItemSelectionModel.SelectionFlag
_STEPS = {_Move.MoveUp: (-1, 0), _Move.MoveDown: (1, 0), _Move.MoveLeft: (0, -1), _Move.MoveRight: (0, 1)}
_COLUMNS_FITTED = 60


class GridView(QTableView):
    selected = Signal()
    clear_wanted = Signal()
    menu_wanted = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.grid = GridModel(self)
        self._tabbed: tuple[int, tuple[int, int] | None] = 0, None  # from which column, and to which cell
        self.columns = ColumnHeader(Qt.Orientation.Horizontal, self.grid, self)
        self.columns.arrows = {}
        self.rows = RowHeader(Qt.Orientation.Vertical, self.grid, self)
        self.setHorizontalHeader(self.columns)
        self.setVerticalHeader(self.rows)
        self.setModel(self.grid)
        self.setItemDelegate(CellPainter(self.grid, self))
        self.rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.rows.setMinimumSectionSize(1)
        self.rows.setDefaultSectionSize(px(23))
        self.columns.setDefaultSectionSize(px(92))
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.grid.repainted.connect(self.repaint_all)
        named(self, msg("Data"))

    def repaint_all(self) -> None:
        self.updateGeometries()
        for part in (self, self.columns, self.rows):
            part.viewport().update()

    def fit_columns(self, first: int = 0) -> None:
        for section in range(first, min(self.grid.columnCount(), first + _COLUMNS_FITTED)):
            self.setColumnWidth(section, self.sizeHintForColumn(section))

    def sizeHintForColumn(self, section: int) -> int:
        if (column := self.grid.column_at(section)) is None:
            return px(80)
        count = len(self.grid.order)
        some = self.grid.order[:: max(count // 500, 1)]
        if column.kind == "number" and (column.status[some] == Status.PRESENT).any():
            some = some[[np.nanargmin(column.values[some]), np.nanargmax(column.values[some])]]
        some = some[:: len(some) // 6 + 1]
        texts = ["", *islice(column.typed.values(), 3), *(say(column.shown(at) or "") for at in some)]
        measure = self.fontMetrics().horizontalAdvance
        name = measure(self.grid.headerData(section, Qt.Orientation.Horizontal)) * 1.08 + px(ARROW_WIDTH)
        cells = measure(max(texts, key=text_width)[:60]) + px(14 if column.kind == "number" else 8)
        return min(max(round(max(name, cells, measure(say(subtitle(column))) * 0.86)) + 12, px(60)), px(220))

    def ranges(self) -> list[tuple[range, range]]:
        return selected_ranges(self)

    def selected_cells(self) -> list[tuple[Column, Ints]]:
        """Each selected column, with the selected positions of the table in the order shown."""
        ranges, found = self.ranges(), {}
        chosen = []
        for section, column in enumerate(self.grid.table.columns):
            if spans := tuple(rows for rows, columns in ranges if section in columns):
                if spans not in found:
                    found[spans] = self._positions(spans)
                chosen.append((column, found[spans]))
        return chosen

    def selected_positions(self) -> Ints:
        return self._positions(tuple(rows for rows, _ in self.ranges()))

    def _positions(self, spans: tuple[range, ...]) -> Ints:
        chosen = np.zeros(len(self.grid.order), bool)
        for rows in spans:
            chosen[rows.start : rows.stop] = True
        return self.grid.order[chosen]

    def select_block(self, rows: range, columns: range) -> None:
        first, last = self.grid.index(rows[0], columns[0]), self.grid.index(rows[-1], columns[-1])
        self.selectionModel().setCurrentIndex(first, _Flag.NoUpdate)
        self.selectionModel().select(QItemSelection(first, last), _Flag.ClearAndSelect)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        # Qt's own lists every selected cell for screen readers, which takes seconds for a long column.
        self.repaint_all()
        self.selected.emit()

    def selectionCommand(self, index: Index, event: QEvent | None = None) -> QItemSelectionModel.SelectionFlag:
        # Ctrl+click on a header adds to the selection. To toggle it, Qt would walk every cell of the selection.
        command = super().selectionCommand(index, event)
        return command & ~_Flag.Toggle | _Flag.Select if event is None and command & _Flag.Toggle else command

    def moveCursor(self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        current, model = self.currentIndex(), self.grid
        last = max(len(model.order) - 1, 0), max(len(model.table.columns) - 1, 0)
        if modifiers & Qt.KeyboardModifier.ControlModifier and current.isValid():
            if action in (_Move.MoveHome, _Move.MoveEnd):
                return model.index(*(last if action == _Move.MoveEnd else (0, 0)))
            if action in _STEPS:
                down, across = _STEPS[action]
                if across:
                    return model.index(current.row(), last[1] if across > 0 else 0)
                return model.index(self._end_of_run(current, down), current.column())
        return super().moveCursor(action, modifiers)

    def _end_of_run(self, start: QModelIndex, step: int) -> int:
        """Ctrl+arrow goes to the last filled cell before a blank, or else to the next filled one."""
        column, count = self.grid.column_at(start.column()), len(self.grid.order)
        if column is None or start.row() >= count:
            return max(count - 1, 0) if step < 0 else start.row()
        filled = column.status[self.grid.order[start.row() :: step]] != Status.MISSING
        within = len(filled) > 1 and filled[0] and filled[1]
        stops = np.flatnonzero(~filled[1:] if within else filled[1:])
        return start.row() + step * (int(stops[0]) + (not within) if len(stops) else len(filled) - 1)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        hints = QAbstractItemDelegate.EndEditHint
        moves = {
            hints.SubmitModelCache: _Move.MoveDown,
            hints.EditNextItem: _Move.MoveNext,
            hints.EditPreviousItem: _Move.MovePrevious,
        }
        super().closeEditor(editor, hints.NoHint)
        if hint in moves:
            self._step(moves[hint])

    def finish_typing(self) -> None:
        if editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)

    def _step(self, move: QAbstractItemView.CursorAction) -> None:
        """After typing across a row with Tab, Enter goes back to the column where that began."""
        current, target = self.currentIndex(), self.moveCursor(move, Qt.KeyboardModifier.NoModifier)
        began = self._tabbed[0] if self._tabbed[1] == (current.row(), current.column()) else current.column()
        if move == _Move.MoveDown:
            target = target.siblingAtColumn(began)
        self._tabbed = began, (target.row(), target.column()) if move == _Move.MoveNext else None
        self.selectionModel().setCurrentIndex(target, _Flag.ClearAndSelect)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        if self.state() == QAbstractItemView.State.EditingState:
            super().keyPressEvent(event)
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.clear_wanted.emit()
        elif key in ENTER:
            self._step(_Move.MoveUp if modifiers & Qt.KeyboardModifier.ShiftModifier else _Move.MoveDown)
        elif key == Qt.Key.Key_Escape:
            self.clearSelection()
            self.grid.clear_highlight()
        elif key == Qt.Key.Key_Down and modifiers & Qt.KeyboardModifier.AltModifier:
            self.columns.menu_wanted.emit(self.currentIndex().column(), self._under_current())
        elif key == Qt.Key.Key_Space and modifiers & Qt.KeyboardModifier.ControlModifier:
            self.selectColumn(self.currentIndex().column())
        elif key == Qt.Key.Key_Space and modifiers & Qt.KeyboardModifier.ShiftModifier:
            row = self.currentIndex().row()
            self.select_block(range(row, row + 1), range(self.grid.columnCount()))
        elif not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        self.menu_wanted.emit(self._under_current() if by_key else event.globalPos())

    def _under_current(self) -> QPoint:
        return self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft())
