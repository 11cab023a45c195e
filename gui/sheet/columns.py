"""The columns that were read, and the fields that correct the chosen one."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from calc_tools.model.message import Message, msg
from calc_tools.model.spec_text import write_spec
from calc_tools.model.table import Column, Kind, Role, Status, Table
from gui.look.dialog import labelled, line
from gui.look.layouts import stack
from gui.look.theme import px
from gui.look.widgets import named
from gui.look.words import say
from gui.sheet.choices import Choices

Use = tuple[Kind | None, Role]  # with no kind, the cells decide it
_USES: dict[Use, Message] = {
    ("number", "value"): msg("sheet::Readings"),
    ("date", "value"): msg("sheet::Date"),
    ("text", "value"): msg("sheet::Text"),
    ("mark", "value"): msg("sheet::Pass or fail marks"),
    (None, "lot"): msg("sheet::Lot"),
    (None, "subgroup"): msg("sheet::Subgroup"),
    (None, "identifier"): msg("sheet::Number or code"),
    (None, "remark"): msg("sheet::Remark"),
    (None, "derived"): msg("sheet::Worked out from others"),
}


def _use(column: Column) -> Use:
    return column.kind if column.role == "value" else None, column.role


class ColumnsPanel(QWidget):
    corrected = Signal(str, dict)  # a column's name, and the fields of its ColumnFix that change

    def __init__(self) -> None:
        super().__init__()
        self._columns: list[Column] = []
        self.list = named(QTreeWidget(), msg("sheet::Columns"))
        self.list.setRootIsDecorated(False)
        self.list.setMinimumHeight(px(110))
        self.list.setHeaderLabels([say(x) for x in (msg("sheet::Column"), "n", msg("sheet::Kind"), msg("sheet::Spec"))])
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setMaximumSectionSize(px(150))
        self.list.currentItemChanged.connect(self._show_current)
        self.use = Choices(_USES, lambda use: self._correct(kind=use[0], role=use[1]))
        self.unit, self.spec = line(), line(hint=msg("sheet::For example 10±0.05"))
        self.unit.editingFinished.connect(lambda: self._typed(self.unit, "unit"))
        self.spec.editingFinished.connect(lambda: self._typed(self.spec, "spec"))
        form = labelled(
            (msg("sheet::Kind"), self.use), (msg("sheet::Unit"), self.unit), (msg("sheet::Spec"), self.spec)
        )
        stack(self.list, form, on=self)

    @property
    def current(self) -> Column | None:
        index = self.list.currentIndex().row()
        return self._columns[index] if 0 <= index < len(self._columns) else None

    def show_tables(self, tables: Sequence[Table]) -> None:
        chosen = self.current
        self._columns = []
        self.list.clear()
        self._columns = [column for table in tables for column in table.columns]
        for column in self._columns:
            name = f"{column.name} ({column.unit})" if column.unit else column.name
            count = str(np.count_nonzero(column.status == Status.PRESENT))
            spec = write_spec(column.spec) if column.spec else ""
            self.list.addTopLevelItem(QTreeWidgetItem([name, count, say(_USES[_use(column)]), spec]))
        first = next((column for column in self._columns if column.is_characteristic), None)
        self.choose((chosen or first or self._columns[0]).name if self._columns else "")

    def choose(self, name: str) -> None:
        index = next((index for index, column in enumerate(self._columns) if column.name == name), 0)
        if item := self.list.topLevelItem(index):
            self.list.setCurrentItem(item)
        self._show_current()

    def _show_current(self) -> None:
        column = self.current
        self.use.setEnabled(column is not None)
        self.unit.setText(column.unit if column else "")
        self.spec.setText(write_spec(column.spec) if column and column.spec else "")
        for field in (self.unit, self.spec):
            field.setEnabled(bool(column and column.kind == "number"))
        if column:
            self.use.show_value(_use(column))

    def _typed(self, field: QLineEdit, what: str) -> None:
        if field.isModified():
            field.setModified(False)
            self._correct(**{what: field.text().strip()})

    def _correct(self, **changes: str | None) -> None:
        if column := self.current:
            self.corrected.emit(column.name, changes)
