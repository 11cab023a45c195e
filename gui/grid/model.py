"""A table as the grid shows it, with empty rows and columns past its end to type into."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt, Signal

from calc_tools.export.outline import with_unit
from calc_tools.model.decimals import Ints, Mask
from calc_tools.model.message import Shown, msg
from calc_tools.model.table import Column, Table, table_of
from calc_tools.workspace.blocks import Place
from calc_tools.workspace.changes import cell_text
from calc_tools.workspace.viewing import State, states_of
from gui.look.widgets import tip
from gui.look.words import say

Index = QModelIndex | QPersistentModelIndex
_BLOCK = 16  # rows that are judged at once
_TOP = QModelIndex()
_SPARE_ROWS, _SPARE_COLUMNS, _FEWEST_COLUMNS = 40, 1, 8
_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
_STATES: dict[State, Shown] = {
    State.OVER: msg("Above the upper spec limit"),
    State.UNDER: msg("Below the lower spec limit"),
    State.FAILED: msg("Marked as failed"),
    State.HOUSE: msg("Outside the in-house limits"),
    State.UNREAD: msg("This is not an ordinary reading, so statistics do not use it."),
}


@dataclass(frozen=True)
class Cell:
    text: str = ""
    to_right: bool = False
    state: State = State.PLAIN


_EMPTY = Cell()


class GridModel(QAbstractTableModel):
    typed = Signal(object, object)  # a Place, and the block of text for it
    repainted = Signal()  # in place of dataChanged, which would overwrite what is being typed into the next cell

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.table = table_of("", {})
        self.order: Ints = np.zeros(0, np.int64)  # the table's positions, in the order shown
        self._size = 0, 0
        self._blocks: dict[tuple[int, int], list[Cell]] = {}
        self._reasons: dict[tuple[int, str | None], str] = {}
        self._lit: tuple[Mask, set[str]] | None = None

    def show_table(self, table: Table, order: Ints) -> None:
        if table.row_ids is not self.table.row_ids:
            self._lit = None
        self.table, self.order, self._blocks = table, order, {}
        self._reasons = {(each.row_id, each.column): each.reason for each in table.left_out}
        self._resize(len(order) + _SPARE_ROWS, max(len(table.columns) + _SPARE_COLUMNS, _FEWEST_COLUMNS))
        self.repainted.emit()

    def _resize(self, rows: int, columns: int) -> None:
        """Without a reset, which would lose the current cell."""
        old_rows, old_columns = self._size
        if rows != old_rows:
            grows = rows > old_rows
            (self.beginInsertRows if grows else self.beginRemoveRows)(
                _TOP, min(rows, old_rows), max(rows, old_rows) - 1
            )
            self._size = rows, old_columns
            (self.endInsertRows if grows else self.endRemoveRows)()
        if columns != old_columns:
            grows, first, last = columns > old_columns, min(columns, old_columns), max(columns, old_columns) - 1
            (self.beginInsertColumns if grows else self.beginRemoveColumns)(_TOP, first, last)
            self._size = rows, columns
            (self.endInsertColumns if grows else self.endRemoveColumns)()

    def column_at(self, section: int) -> Column | None:
        return self.table.columns[section] if 0 <= section < len(self.table.columns) else None

    def row_id(self, row: int) -> int | None:
        return int(self.table.row_ids[self.order[row]]) if 0 <= row < len(self.order) else None

    def place(self, rows: range, columns: range) -> Place:
        shown, width = len(self.order), len(self.table.columns)
        return Place(
            self.table.row_ids[self.order[rows.start : rows.stop]].tolist(),
            [column.name for column in self.table.columns[columns.start : columns.stop]],
            [len(self.table) + row - shown for row in range(max(rows.start, shown), rows.stop)],
            range(max(columns.start, width), columns.stop),
        )

    def highlight(self, row_ids: Ints, columns: set[str]) -> QModelIndex:
        """Gives the first highlighted cell. No columns means whole rows."""
        rows = np.isin(self.table.row_ids, row_ids)
        self._lit = (rows, columns) if len(row_ids) else None
        self.repainted.emit()
        shown = np.flatnonzero(rows[self.order])
        first = next((at for at, column in enumerate(self.table.columns) if column.name in columns), 0)
        return self.index(int(shown[0]), first) if len(shown) else QModelIndex()

    def clear_highlight(self) -> None:
        self._lit = None
        self.repainted.emit()

    def is_highlighted(self, row: int, section: int) -> bool:
        column = self.column_at(section)
        if self._lit is None or column is None or row >= len(self.order):
            return False
        return bool(self._lit[0][self.order[row]]) and (not self._lit[1] or column.name in self._lit[1])

    def cell(self, row: int, section: int) -> Cell:
        column = self.column_at(section)
        if column is None or row >= len(self.order):
            return _EMPTY
        block, within = divmod(row, _BLOCK)
        if (block, section) not in self._blocks:
            if len(self._blocks) > 1000:
                self._blocks.clear()
            self._blocks[block, section] = self._read(column, self.order[block * _BLOCK : (block + 1) * _BLOCK])
        return self._blocks[block, section][within]

    def reason(self, row_id: int, column: str) -> str | None:
        """Why the cell is left out, if it is."""
        return self._reasons.get((row_id, column), self._reasons.get((row_id, None)))

    def _read(self, column: Column, positions: Ints) -> list[Cell]:
        numeric, states = column.kind == "number", map(State, states_of(column.take(positions)).tolist())
        cells = []
        for position, row_id, state in zip(positions, self.table.row_ids[positions].tolist(), states, strict=True):
            shown = column.shown(position)
            text = column.typed.get(row_id, "") if shown is None else say(shown)
            left_out = self.reason(row_id, column.name) is not None
            cells.append(Cell(text[:200].replace("\n", " "), numeric, State.LEFT_OUT if left_out else state))
        return cells

    def remarks(self, row: int, section: int) -> list[Shown]:
        """What is to be said of a cell: its state, and where it stands in its file."""
        column, row_id = self.column_at(section), self.row_id(row)
        if column is None or row_id is None:
            return []
        reason, source = self.reason(row_id, column.name), column.cell(self.order[row])
        state = _STATES.get(self.cell(row, section).state)
        said = [
            state,
            reason and msg("Left out: {reason}", reason=reason),
            source and msg("Source cell {cell}", cell=source),
        ]
        return [each for each in said if each]

    def rowCount(self, parent: Index = _TOP) -> int:
        return self._size[0]

    def columnCount(self, parent: Index = _TOP) -> int:
        return self._size[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row, section = index.row(), index.column()
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self.cell(row, section).text
        if role == Qt.ItemDataRole.EditRole:
            column = self.column_at(section)
            return cell_text(self.table, column, self.order[row]) if column and row < len(self.order) else ""
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return say(tuple(self.remarks(row, section)))
        if role == Qt.ItemDataRole.ToolTipRole and (text := self.cell(row, section).text):
            return tip("\n".join([text, *map(say, self.remarks(row, section))]))
        return None

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if value != self.data(index, Qt.ItemDataRole.EditRole):
            row, section = index.row(), index.column()
            self.typed.emit(self.place(range(row, row + 1), range(section, section + 1)), [[value]])
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            row_id = self.row_id(section)
            return "" if row_id is None else str(row_id + 1)
        column = self.column_at(section)
        return with_unit(column.name, column.unit).replace("\n", " ") if column else ""
