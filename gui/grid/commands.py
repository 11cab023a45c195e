"""What can be done to the selected cells, rows and columns, and the grid's menus of it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu

from calc_tools.analyses.registry import find_analysis
from calc_tools.export.clipboard import Copied, copied
from calc_tools.model.display import Num
from calc_tools.model.message import Shown, Translator, msg
from calc_tools.model.problem import Problem, Progress
from calc_tools.model.request import Condition, Request
from calc_tools.model.table import Column
from calc_tools.sheets.sources.opening import open_paste
from calc_tools.workspace.blocks import MOST_CELLS, check_size
from calc_tools.workspace.changes import cell_text
from calc_tools.workspace.edits import edit_cells
from calc_tools.workspace.reshaping import add_column, add_rows, remove_column, remove_rows
from gui.background import Runner
from gui.grid.dialogs import ColumnDialog, CorrectionDialog, FilterDialog, LimitsDialog
from gui.grid.pane import DataPane
from gui.leaving_out import MOST_AT_ONCE, put_back_offer, reason_offers
from gui.look.widgets import add_item, popup
from gui.look.words import language, say
from gui.output.copying import put_on_clipboard

_MOST_COPIED = 2_000_000
_FOR_A_COLUMN = ("describe", "control_chart", "capability")


class GridCommands(QObject):
    paste_wanted = Signal()

    def __init__(self, pane: DataPane) -> None:
        super().__init__(pane)
        self._pane, self._grid, self._model, self._session = pane, pane.grid, pane.grid.grid, pane.session
        self.runner = Runner(self)
        self.runner.problem.connect(self._session.problem)
        self._grid.clear_wanted.connect(self.clear)
        self._grid.menu_wanted.connect(lambda place: popup(pane, place, self._fill_cell_menu))
        self._grid.columns.menu_wanted.connect(self._column_menu)
        self._grid.columns.sectionDoubleClicked.connect(lambda at: self.describe(self._model.column_at(at)))
        self._grid.rows.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._grid.rows.customContextMenuRequested.connect(self._row_menu)

    def current_column(self) -> Column | None:
        return self._model.column_at(self._grid.currentIndex().column())

    def copy(self) -> None:
        """With every digit, and with the names where whole columns are selected."""
        cells, table, positions = self._grid.selected_cells(), self._pane.table, self._grid.selected_positions()
        whole = any(len(rows) == self._model.rowCount() for rows, _ in self._grid.ranges())

        def shown(column: Column, at: int) -> Shown:
            value = column.value(at)
            return Num(value) if isinstance(value, float) else value or cell_text(table, column, at)

        def work(progress: Progress) -> Copied:
            if any(len(own) != len(positions) for _, own in cells) or len(cells) * len(positions) > _MOST_COPIED:
                text = msg("Select one block of at most {limit} cells to copy. An export holds any number.")
                raise Problem(text.fill(limit=_MOST_COPIED))
            rows: list[list[Shown]] = [[column.name for column, _ in cells]] if whole else []
            for done, at in enumerate(positions.tolist()):
                progress(done / len(positions))
                rows.append([shown(column, at) for column, _ in cells])
            return copied(rows, Translator(language()))

        if cells:
            self.runner.start(work, put_on_clipboard, label=msg("Copying…"))

    def cut(self) -> None:
        self.copy()
        self.clear()

    def paste(self, formats: Mapping[str, bytes], replaced: Callable[[int], object]) -> None:
        """Into the cells from the selection's corner on. One value fills the whole selection."""
        (rows, columns), table = self._grid.ranges()[0], self._pane.table

        def work(progress: Progress) -> list[list[str]]:
            grid = open_paste(formats, progress).grids[0]
            height, width = (int(places.max(initial=0)) + 1 for places in (grid.rows, grid.columns))
            check_size(height * width)
            block = [[""] * width for _ in range(height)]
            for down, row in enumerate(grid.rows):
                for across, column in enumerate(grid.columns):
                    block[row][column] = grid.text(down, across)
            return block

        def write(block: list[list[str]]) -> None:
            down, across = (
                range(rows.start, rows.start + len(block)),
                range(columns.start, columns.start + len(block[0])),
            )
            if len(down) == len(across) == 1 and len(rows) * len(columns) <= MOST_CELLS:
                down = range(rows.start, max(min(rows.stop, len(self._model.order)), down.stop))
                across = range(columns.start, max(min(columns.stop, len(table.columns)), across.stop))
            if self._pane.table.name == table.name:
                known = len(self._session.workspace.changes)
                self._pane.write(self._model.place(down, across), block)
                self._session.when_edited(lambda: tell(known, len(block) * len(block[0])))

        def tell(known: int, size: int) -> None:
            count = sum(bool(each.old) for each in self._session.workspace.changes[known:])
            if count > 1 and size > 1:
                replaced(count)

        self.runner.start(work, write)

    def clear(self) -> None:
        cells, table = self._grid.selected_cells(), self._pane.table

        def blanks() -> dict[tuple[int, str], str]:
            check_size(sum(len(positions) for _, positions in cells))
            return {(row_id, column.name): "" for column, at in cells for row_id in table.row_ids[at].tolist()}

        if cells:
            self._session.edit(lambda workspace: edit_cells(workspace, table.name, blanks()))

    def insert_rows(self) -> None:
        name, positions = self._pane.table.name, self._grid.selected_positions()
        before = int(positions[0]) if len(positions) else None
        count = min(max(len(positions), 1), MOST_AT_ONCE)
        self._session.edit(lambda workspace: add_rows(workspace, name, count, before))

    def delete_rows(self) -> None:
        table, positions = self._pane.table, self._grid.selected_positions()
        if len(positions):
            self._session.edit(lambda workspace: remove_rows(workspace, table.name, table.row_ids[positions].tolist()))

    def add_column(self) -> None:
        name = self._pane.table.name
        self._session.edit(lambda workspace: add_column(workspace, name))

    def describe(self, column: Column | None) -> None:
        if column:
            ColumnDialog(self._pane, column).open()

    def set_limits(self) -> None:
        """Of the current column, or else of the only one that can have them."""
        column, measured = self.current_column(), self._pane.table.characteristics
        if not (column and column.kind == "number"):
            column = measured[0] if len(measured) == 1 else None
        if column:
            LimitsDialog(self._pane, column).open()
        else:
            self._session.problem.emit(Problem(msg("First click a cell in the column of measurements.")))

    def filter(self, column: Column | None = None) -> None:
        if column := column or self.current_column() or next(iter(self._pane.table.columns), None):
            FilterDialog(self._pane, column).open()

    def show_out_of_spec(self) -> None:
        self._pane.set_view(replace(self._pane.view, out_of_spec_only=True))

    def _sort(self, column: Column, descending: bool) -> None:
        self._pane.set_view(replace(self._pane.view, sort_by=column.name, descending=descending))

    def _row_menu(self, place: QPoint) -> None:
        row = self._grid.rows.logicalIndexAt(place)
        if row >= 0 and not any(row in rows for rows, _ in self._grid.ranges()):
            self._grid.selectRow(row)
        popup(self._pane, self._grid.rows.mapToGlobal(place), self._fill_cell_menu)

    def _fill_cell_menu(self, menu: QMenu) -> None:
        add_item(menu, msg("Cut"), self.cut)
        add_item(menu, msg("Copy"), self.copy, "copy")
        add_item(menu, msg("Paste"), self.paste_wanted.emit, "paste")
        menu.addSeparator()
        self._add_leaving_out(menu)
        column, row = self.current_column(), self._grid.currentIndex().row()
        if column and 0 <= row < len(self._model.order):
            self._add_for_value(menu, column, int(self._model.order[row]))
        if column and column.kind == "number":
            add_item(menu, msg("Spec and in-house limits…"), self.set_limits, "limits")
        menu.addSeparator()
        add_item(menu, msg("Insert rows"), self.insert_rows, "add")
        add_item(menu, msg("Delete rows"), self.delete_rows)

    def _add_for_value(self, menu: QMenu, column: Column, position: int) -> None:
        pane = self._pane
        add_item(menu, msg("Correct with a reason…"), lambda: CorrectionDialog(pane, column, position).open(), "edit")
        if column.value(position) is not None:
            same = Condition(column=column.name, values=(cell_text(pane.table, column, position),))
            narrower = replace(pane.view, conditions=(*pane.view.conditions, same))
            add_item(menu, msg("Show only rows with this value"), lambda: pane.set_view(narrower), "filter")

    def _add_leaving_out(self, menu: QMenu) -> None:
        table, chosen = self._pane.table, self._grid.selected_cells()
        if not 0 < len(positions := self._grid.selected_positions()) <= MOST_AT_ONCE:
            return
        cells: list[tuple[str | None, list[int]]] = [(column.name, table.row_ids[at].tolist()) for column, at in chosen]
        if len(chosen) == len(table.columns) > 1:
            cells = [(None, table.row_ids[positions].tolist())]
        if back := put_back_offer(self._session, table, cells):
            add_item(menu, *back, "undo")
        elif cells:
            for reason, act in reason_offers(self._pane, self._session, table.name, cells):
                add_item(menu, msg("Leave out: {reason}", reason=say(reason)), act, "leave_out")
        menu.addSeparator()

    def _column_menu(self, section: int, place: QPoint) -> None:
        if column := self._model.column_at(section):
            popup(self._pane, place, partial(self._fill_column_menu, column))

    def _fill_column_menu(self, column: Column, menu: QMenu) -> None:
        name = self._pane.table.name
        if column.kind == "number" and column.role in ("value", "derived"):
            for analysis in map(find_analysis, _FOR_A_COLUMN):
                request = Request(analysis=analysis.name, table=name, params={"value": column.name})
                add_item(menu, analysis.title, partial(self._session.show_or_add, request), "chart")
            menu.addSeparator()
            add_item(menu, msg("Spec and in-house limits…"), lambda: LimitsDialog(self._pane, column).open(), "limits")
        add_item(menu, msg("Name, unit and use…"), lambda: self.describe(column), "edit")
        menu.addSeparator()
        add_item(menu, msg("Sort ascending"), lambda: self._sort(column, False), "ascending")
        add_item(menu, msg("Sort descending"), lambda: self._sort(column, True), "descending")
        add_item(menu, msg("Filter…"), lambda: self.filter(column), "filter")
        if column.spec or column.kind == "mark":
            add_item(menu, msg("Show only rows that are out of spec"), self.show_out_of_spec)
        menu.addSeparator()
        add_item(menu, msg("Add a column"), self.add_column, "add")
        add_item(
            menu, msg("Delete this column"), lambda: self._session.edit(lambda w: remove_column(w, name, column.name))
        )
