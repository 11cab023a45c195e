"""A reading on its original grid, with its notes and the controls that correct it."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea, QSplitter, QTabBar, QWidget

from calc_tools.model.message import Message, Shown, msg
from calc_tools.sheets.corrections import ColumnFix, Corrections, Direction, Encoding, LayoutFix
from calc_tools.sheets.notes import Note
from calc_tools.sheets.reading import Reading, SheetReading
from calc_tools.sheets.zones import area_of
from gui.look.dialog import labelled
from gui.look.layouts import Flow, empty, stack
from gui.look.theme import px
from gui.look.widgets import Banner, Offer, button, copyable, label, named
from gui.look.words import caption
from gui.sheet.cells import CellsView, legend
from gui.sheet.choices import Choices
from gui.sheet.columns import ColumnsPanel

_DIRECTIONS: dict[Direction, Message] = {
    "down": msg("Down: one column for each characteristic"),
    "across": msg("Across: one row for each characteristic"),
}
_ENCODINGS: dict[Encoding, Shown] = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp932": msg("Japanese (Shift_JIS)"),
    "cp949": msg("Korean (EUC-KR)"),
    "cp1252": msg("Western European"),
}
_MOST_NOTES = 60


class SheetView(QWidget):
    """It reads nothing itself: whoever holds it reads again with the corrections, and shows it the new reading."""

    corrected = Signal(object)  # Corrections

    def __init__(self, reading: Reading) -> None:
        super().__init__()
        self.reading, self.corrections = reading, reading.corrections
        self.tabs, self.cells, self.columns = named(QTabBar(), msg("sheet::Sheets")), CellsView(), ColumnsPanel()
        self.tabs.setExpanding(False)
        self.tabs.currentChanged.connect(self._show_sheet)
        self.cells.clicked.connect(self._choose_column_at)
        self.columns.corrected.connect(self._fix_column)
        self.header_button = button(msg("This row is the header"), self._set_header)
        self.area_button = button(msg("Read only the selected cells"), self._set_area)
        self.no_header_button = button(msg("There is no header"), lambda: self._fix_layout(header_row=-1))
        self.reset_button = button(msg("Undo all corrections"), lambda: self._emit(Corrections()))
        self.direction = Choices(_DIRECTIONS, lambda direction: self._fix_layout(direction=direction))
        self.subgroups = QCheckBox(caption(msg("Repeats such as x1 … x5 form subgroups")))
        self.subgroups.clicked.connect(lambda ticked: self._fix_layout(subgroups=ticked))
        self.encoding = Choices(_ENCODINGS, lambda encoding: self._change({"encoding": encoding}))
        self._lay_out()
        self.show_reading(reading)

    def _lay_out(self) -> None:
        notes, left, right = QWidget(), QWidget(), QWidget()
        self._notes = stack(on=notes, gap=4)
        self._notes_area = QScrollArea(widgetResizable=True)
        self._notes_area.setFrameShape(QFrame.Shape.NoFrame)
        self._notes_area.setWidget(notes)
        above = QSplitter(Qt.Orientation.Vertical)
        above.addWidget(self.cells)
        above.addWidget(self._notes_area)
        above.setStretchFactor(0, 1)
        above.setSizes([px(400), px(130)])
        buttons = Flow(self.header_button, self.area_button, self.no_header_button)
        stack(self.tabs, legend(), buttons, above, on=left).setStretchFactor(above, 1)
        self._form = labelled(
            (msg("Readings run"), self.direction), ("", self.subgroups), (msg("Encoding"), self.encoding)
        )
        heading = label(msg("What was read"), "heading")
        stack(heading, self.columns, self._form, self.reset_button, on=right, gap=8).setStretchFactor(self.columns, 1)
        left.setContentsMargins(0, 0, 10, 0)
        right.setContentsMargins(10, 0, 0, 0)
        sides = QSplitter(childrenCollapsible=False)
        sides.addWidget(left)
        sides.addWidget(right)
        sides.setStretchFactor(0, 1)
        sides.setSizes([px(660), px(390)])
        stack(sides, on=self)

    @property
    def sheet(self) -> SheetReading:
        return self.reading.sheets[max(self.tabs.currentIndex(), 0)]

    def show_reading(self, reading: Reading) -> None:
        current = min(self.tabs.currentIndex(), len(reading.sheets) - 1)
        self.reading, self.corrections = reading, reading.corrections
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for sheet in reading.sheets:
            self.tabs.addTab(caption(sheet.grid.name))
        self.tabs.setCurrentIndex(current)
        self.tabs.blockSignals(False)
        self.tabs.setVisible(len(reading.sheets) > 1)
        self._form.setRowVisible(self.encoding, bool(reading.encoding))
        self.encoding.show_value(next((x for x in _ENCODINGS if reading.encoding.startswith(x)), "utf-8"))
        self.reset_button.setEnabled(reading.corrections != Corrections())
        self._show_sheet()

    def go_to(self, sheet: str, cell: str = "") -> None:
        names = [each.grid.name for each in self.reading.sheets]
        if sheet in names:
            self.tabs.setCurrentIndex(names.index(sheet))
        self.cells.go_to(cell)

    def _show_sheet(self) -> None:
        sheet = self.sheet
        self.cells.show_sheet(sheet)
        self.cells.selectionModel().selectionChanged.connect(self._enable_buttons)
        self._enable_buttons()
        self.columns.show_tables(sheet.tables)
        self.direction.show_value("across" if any(layout.across for layout in sheet.layouts) else "down")
        self.subgroups.setChecked(any(layout.subgroup_size for layout in sheet.layouts))
        empty(self._notes)
        notes = [note for note in self.reading.notes if note.sheet in ("", sheet.grid.name)]
        self.banners = [self._banner(note) for note in notes[:_MOST_NOTES]]
        for banner in self.banners:
            self._notes.addWidget(banner)
        self._notes.addStretch(1)
        self._notes_area.setVisible(bool(notes))
        self._notes_area.setMaximumHeight(sum(px(100 if note.cell else 44) for note in notes))

    def _banner(self, note: Note) -> Banner:
        offers: list[Offer] = [(choice.label, partial(self._change, choice.changes)) for choice in note.choices]
        if note.cell:
            offers.append((msg("Show {cell}", cell=note.cell), partial(self.cells.go_to, note.cell)))
        return Banner(note.level, copyable(note.text), offers=offers)

    def _enable_buttons(self) -> None:
        box = self.cells.selected_box()
        self.header_button.setEnabled(box is not None)
        self.area_button.setEnabled(box is not None and box[:2] != box[2:])

    def _choose_column_at(self, index: QModelIndex) -> None:
        for layout, table in zip(self.sheet.layouts, self.sheet.tables, strict=True):
            for field, column in zip(layout.fields, table.columns, strict=True):
                holds = field.made is None and np.any((field.columns == index.column()) & (field.rows == index.row()))
                if holds or field.header == (index.row(), index.column()):
                    self.columns.choose(column.name)
                    return

    def _set_header(self) -> None:
        if box := self.cells.selected_box():
            self._fix_layout(header_row=int(self.sheet.grid.rows[box[2]]))

    def _set_area(self) -> None:
        if box := self.cells.selected_box():
            self._fix_layout(area=area_of(self.sheet.grid, box))

    def _fix_layout(self, **changes: object) -> None:
        fix = self.corrections.layouts.get(self.sheet.form, LayoutFix()).model_copy(update=changes)
        self._change({"layouts": self.corrections.layouts | {self.sheet.form: fix}})

    def _fix_column(self, name: str, changes: dict[str, object]) -> None:
        fix = self.corrections.columns.get(name, ColumnFix()).model_copy(update=changes)
        self._change({"columns": self.corrections.columns | {name: fix}})

    def _change(self, changes: Mapping[str, object]) -> None:
        self._emit(self.corrections.model_copy(update=changes))

    def _emit(self, corrections: Corrections) -> None:
        self.corrections = corrections  # the next correction builds on this one, though its reading has not come yet
        self.corrected.emit(corrections)
