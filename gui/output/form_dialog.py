"""Choose the user's own Excel form, and copy placeholders for it from a list."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QSortFilterProxyModel, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QAbstractItemView, QTreeView, QWidget

from calc_tools.export.document import prepare
from calc_tools.export.files import FORMATS
from calc_tools.export.form.placeholders import Placeholders
from calc_tools.export.options import ExportOptions
from calc_tools.model.chart import Chart
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Report
from gui.files.dialogs import choose_files
from gui.look.dialog import Dialog, line
from gui.look.layouts import row, stack
from gui.look.theme import px
from gui.look.widgets import button, label, named
from gui.look.words import say
from gui.output.choices import OptionFields
from gui.output.export_dialog import ReportList

_HELP = msg(
    "Copy placeholders from this list into the cells of your Excel form, and save it. A row with * in its placeholders "
    "is repeated for each characteristic. A chart fills the merged cell that it stands in."
)


class FormDialog(Dialog):
    """It stays open while the form is filled, so that a fault in it can be mended and tried again."""

    def __init__(
        self,
        parent: QWidget,
        reports: Sequence[Report],
        options: ExportOptions,
        form: str,
        fill: Callable[[Path, list[Report], ExportOptions], object],
    ) -> None:
        super().__init__(parent, msg("Fill in your own form"), 900)
        self.form = named(line(form, msg("Your form (.xlsx)")), msg("Your form (.xlsx)"))
        self.reports, self.fields = ReportList(reports), OptionFields(reports, options, for_own_form=True)
        self.fields.setMinimumWidth(px(290))
        self.search = named(line(hint=msg("Search the placeholders")), msg("Search the placeholders"))
        self._model, self._filter = QStandardItemModel(self), QSortFilterProxyModel(self)
        self._filter.setSourceModel(self._model)
        self._filter.setFilterKeyColumn(-1)
        self._filter.setFilterCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.search.textChanged.connect(self._filter.setFilterFixedString)
        self.list = named(QTreeView(), msg("Placeholder"))
        self.list.setModel(self._filter)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setMinimumSize(px(520), px(260))
        self.list.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.doubleClicked.connect(self.copy)
        QShortcut(QKeySequence.StandardKey.Copy, self.list, self.copy, context=Qt.ShortcutContext.WidgetShortcut)
        self.copied = label("", "faint")
        self.reports.itemChanged.connect(lambda: self.attempt(self._list_placeholders))

        def start() -> None:
            if not (name := self.form.text().strip().strip('"')):
                raise Problem(msg("Choose your form first."))
            fill(Path(name), self.reports.chosen(), self.fields.options)

        self.fill_button = button(msg("Fill in a copy…"), lambda: self.attempt(start))
        self.buttons.addWidget(self.fill_button)
        listing = stack(
            self.search, self.list, row(button(msg("Copy the chosen placeholders"), self.copy), self.copied)
        )
        self.lay_out(
            row(self.form, button(msg("Choose…"), self._browse)),
            label(_HELP, "faint"),
            row(listing, stack(self.reports, self.fields, None), gap=16),
        )
        self.fill_button.setDefault(True)
        self.attempt(self._list_placeholders)

    def show_problem(self, problem: Problem) -> None:
        self.problem.setText(say(problem.message))
        self.problem.show()

    def _list_placeholders(self) -> None:
        self._model.clear()
        self._model.setHorizontalHeaderLabels([say(msg("Placeholder")), say(msg("Item")), say(msg("Value"))])
        # What is withheld would take the analyses' time again, and changes few names.
        document = prepare(self.reports.chosen(), replace(self.fields.options, withheld=frozenset()))
        for name, entry in Placeholders(document).listed():
            value = say(msg("(chart)")) if isinstance(entry.value, Chart) else document.say(entry.value)
            self._model.appendRow([QStandardItem(text) for text in (name, say(entry.label), value)])
        for column in (0, 1):
            self.list.setColumnWidth(column, px(190))

    def copy(self) -> None:
        """Several are pasted side by side, which makes a row."""
        rows = sorted(self.list.selectionModel().selectedRows(), key=lambda index: index.row())
        if names := [index.data() for index in rows]:
            QGuiApplication.clipboard().setText("\t".join(names))
            self.copied.setText(say(msg("Copied. Paste into a cell in Excel.")))

    def _browse(self) -> None:
        kind, folder = (FORMATS["xlsx"], (".xlsx", ".xlsm")), Path(self.form.text()).parent
        choose_files(self, msg("Your form (.xlsx)"), folder, kind, lambda paths: self.form.setText(str(paths[0])))
