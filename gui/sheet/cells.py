"""The original cells, each on the colour of what it was taken for."""

import re
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QAbstractItemView, QHBoxLayout, QTableView

from calc_tools.model.address import column_letters, column_number
from calc_tools.model.grid import BLANK, Box
from calc_tools.model.message import msg
from calc_tools.sheets.reading import SheetReading
from calc_tools.sheets.zones import Zone, zones_of
from gui.look.layouts import row
from gui.look.theme import colours, px
from gui.look.widgets import label, named, tip
from gui.look.words import say

Index = QModelIndex | QPersistentModelIndex
# The words, the ground and the ink. Headers are bold and ignored cells slanted, so colour is not the only sign.
_LOOKS = {
    Zone.HEADER: (msg("sheet::Header"), "selected", "ink"),
    Zone.READING: (msg("sheet::Readings"), "good_ground", "ink"),
    Zone.LABEL: (msg("sheet::Dates, lots and marks"), "surface", "ink"),
    Zone.SPEC: (msg("sheet::Spec"), "warning_ground", "warning"),
    Zone.IGNORED: (msg("sheet::Not used as readings"), "line", "faint"),
}
_MOST_SPANS = 3000
_MEASURED_ROWS, _MEASURED_COLUMNS = 60, 200


class CellsModel(QAbstractTableModel):
    def __init__(self, sheet: SheetReading, parent: QTableView) -> None:
        super().__init__(parent)
        self.grid, self.zones = sheet.grid, zones_of(sheet)

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else self.grid.height

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else self.grid.width

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return column_letters(int(self.grid.columns[section]))
        return str(self.grid.rows[section] + 1)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        place = index.row(), index.column()
        zone = Zone(self.zones[place])
        words, ground, ink = _LOOKS[zone]
        blank = self.grid.codes[place] == BLANK
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return " ".join(self.grid.text(*place)[:200].split())
            case Qt.ItemDataRole.BackgroundRole:
                return colours().of("raised" if blank and zone == Zone.IGNORED else ground)
            case Qt.ItemDataRole.ForegroundRole:
                return colours().of(ink)
            case Qt.ItemDataRole.FontRole if zone in (Zone.HEADER, Zone.IGNORED):
                font = QFont()
                font.setBold(zone == Zone.HEADER)
                font.setItalic(zone == Zone.IGNORED)
                return font
            case Qt.ItemDataRole.TextAlignmentRole if self.grid.codes[place] < BLANK:
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            case Qt.ItemDataRole.ToolTipRole if not blank:
                return tip(msg("{name}: {value}", name=words, value=self.grid.text(*place)[:500]))
            case Qt.ItemDataRole.AccessibleDescriptionRole:
                return say(words)
        return None


class CellsView(QTableView):
    def __init__(self) -> None:
        super().__init__()
        named(self, msg("The sheet as it is"))
        self.cells: CellsModel | None = None
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setStyleSheet(f"QTableView {{ selection-background-color: {colours().highlight}; }}")
        self.verticalHeader().setDefaultSectionSize(px(23))
        self.horizontalHeader().setMinimumSectionSize(px(18))

    def show_sheet(self, sheet: SheetReading) -> None:
        scrolled = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        earlier, self.cells = self.cells, CellsModel(sheet, self)
        self.setModel(self.cells)
        self.clearSpans()
        grid = sheet.grid
        for top, left, bottom, right in grid.merges[:_MOST_SPANS]:
            if (top, left) != (bottom, right):
                self.setSpan(top, left, bottom - top + 1, right - left + 1)
        spread = {box[:2] for box in grid.merges[:_MOST_SPANS] if box[3] > box[1]}
        for column in range(min(grid.width, _MEASURED_COLUMNS)):
            rows = [each for each in range(min(grid.height, _MEASURED_ROWS)) if (each, column) not in spread]
            widest = max((self.fontMetrics().horizontalAdvance(grid.text(x, column)[:40]) for x in rows), default=0)
            used = self.cells.zones[rows, column].any() and widest
            self.setColumnWidth(column, min(widest + px(22), px(170 if used else 110)))
        if earlier:
            self.horizontalScrollBar().setValue(scrolled[0])
            self.verticalScrollBar().setValue(scrolled[1])
            earlier.deleteLater()

    def selected_box(self) -> Box | None:
        """Read from the ranges, since a whole column may be a million cells."""
        selection = self.selectionModel().selection()
        ranges = [selection.at(index) for index in range(selection.count())]
        if not ranges:
            return None
        top, left = min(x.top() for x in ranges), min(x.left() for x in ranges)
        return top, left, max(x.bottom() for x in ranges), max(x.right() for x in ranges)

    def go_to(self, cell: str) -> None:
        found = re.fullmatch(r"([A-Z]+)(\d+)", cell)
        if found and self.cells:
            grid = self.cells.grid
            place = (
                np.searchsorted(grid.rows, int(found[2]) - 1),
                np.searchsorted(grid.columns, column_number(found[1])),
            )
            self.setCurrentIndex(self.cells.index(int(place[0]), int(place[1])))
            self.scrollTo(self.currentIndex(), QAbstractItemView.ScrollHint.PositionAtCenter)


def legend() -> QHBoxLayout:
    keys = []
    for words, ground, ink in _LOOKS.values():
        key = label(words, wrap=False)
        shades = f"background: {getattr(colours(), ground)}; color: {getattr(colours(), ink)}"
        key.setStyleSheet(f"{shades}; border: 1px solid {colours().border}; border-radius: 3px; padding: 1px 7px")
        keys.append(key)
    return row(*keys, None)
