"""The open tables as tabs over one grid, each with its own sorting and filter."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QTabBar

from calc_tools.model.decimals import Ints
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import Problem
from calc_tools.model.table import Status, Table, table_of
from calc_tools.workspace.blocks import Place, write_block
from calc_tools.workspace.reshaping import close_table
from calc_tools.workspace.viewing import View, as_runs, positions_in_view, totals_in_words
from gui.background import Job, Runner
from gui.grid.view import GridView
from gui.look.layouts import empty, row, stack
from gui.look.widgets import Banner, Offer, label, named, styled, tip, tool
from gui.look.words import caption
from gui.session import Session


class DataPane(QFrame):
    table_changed = Signal()  # another is in view, or it has other columns
    selection_changed = Signal()
    said = Signal(object)  # words on the selection, for the status bar
    reading_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.runner = session, Runner(self)
        self.tabs, self.grid = named(QTabBar(), msg("Tables")), GridView()
        self._names: list[str] = []
        self._views: dict[str, View] = {}
        self._ordered_by = View()
        self._ordering: Job | None = None
        self._summing: Job | None = None
        self._lit: tuple[Ints, set[str]] | None = None  # to be highlighted once its table is in view
        self.tabs.setTabsClosable(True)
        self.tabs.setExpanding(False)
        self.tabs.setDrawBase(False)
        self.tabs.currentChanged.connect(self._show_table)
        self.tabs.tabCloseRequested.connect(lambda at: self.close_table(self._names[at]))
        self.reading_button = tool(
            "search", msg("See and correct how the sheet was read"), self.reading_wanted.emit, msg("How it was read")
        )
        self._size = label("", "small", wrap=False)
        self.notes_place, self._filter_place = stack(margins=(6, 0)), stack(margins=(6, 0))
        top = row(self.tabs, None, self._size, self.reading_button, margins=(4, 0))
        stack(top, self.notes_place, self._filter_place, self.grid, on=styled(self, "surface"), gap=2)
        self._settled = QTimer(self, singleShot=True, interval=40)
        self._settled.timeout.connect(self._describe_selection)
        self.grid.selected.connect(self._settled.start)
        self.grid.grid.typed.connect(self.write)
        session.changed.connect(self.follow)
        session.card_added.connect(self.grid.grid.clear_highlight)

    @property
    def table(self) -> Table:
        return self.grid.grid.table

    @property
    def view(self) -> View:
        return self._views.get(self.table.name, View())

    @property
    def is_busy(self) -> bool:
        return self._settled.isActive()

    @property
    def is_blank(self) -> bool:
        return all((column.status == Status.MISSING).all() for column in self.table.columns)

    def follow(self) -> None:
        names, current = [table.name for table in self.session.tables], self.table.name
        if names != self._names:
            fresh = [name for name in names if name not in self._names]
            self.tabs.blockSignals(True)
            while self.tabs.count():
                self.tabs.removeTab(0)
            for name in names:
                at = self.tabs.addTab(caption(name if len(name) <= 24 else name[:23] + "…"))
                self.tabs.setTabToolTip(at, tip(name))
                if closer := self.tabs.tabButton(at, QTabBar.ButtonPosition.RightSide):
                    named(closer, msg("Close this table"))
            self._names, self._views = names, {name: view for name, view in self._views.items() if name in names}
            wanted = fresh[0] if fresh else current
            self.tabs.setCurrentIndex(names.index(wanted) if wanted in names else len(names) - 1)
            self.tabs.blockSignals(False)
        self._show_table()

    def forget_views(self) -> None:
        """Other work may have tables of the same names."""
        self._views.clear()
        self.grid.clearSelection()

    def close_table(self, name: str) -> None:
        self.session.edit(lambda workspace: close_table(workspace, name))

    def write(self, place: Place, block: Sequence[Sequence[str]]) -> None:
        name = self.table.name
        own = next((table for table in self.session.workspace.tables if table.name == name), self.table)
        calculated = sum(own.find(column.name) is None for column in self.table.columns)  # they stand last
        place = replace(place, new_columns=[at - calculated for at in place.new_columns])
        self.session.edit(lambda workspace: write_block(workspace, name, place, block))

    def set_view(self, view: View) -> None:
        self._views[self.table.name] = view
        self.grid.clearSelection()
        self._show_table()

    def _show_table(self) -> None:
        at = self.tabs.currentIndex()
        table = (self.session.table(self._names[at]) if self._names else None) or table_of("", {})
        view, model = self._views.get(table.name, View()), self.grid.grid
        if self._ordering:
            self._ordering.cancel()
        if (table.name, view) == (self.table.name, self._ordered_by) and table.row_ids is self.table.row_ids:
            self._take_order(table, view, model.order)  # as in Excel, an edit does not move its row
        elif view == View():
            self._take_order(table, view, np.arange(len(table)))
        else:
            self._ordering = self.runner.start(
                lambda _: positions_in_view(table, view),
                lambda order: self._take_order(table, view, order),
                lambda problem: self._drop_view(table, problem),
            )

    def _drop_view(self, table: Table, problem: Problem) -> None:
        self._views.pop(table.name, None)
        self._show_table()
        self.session.problem.emit(problem)

    def _take_order(self, table: Table, view: View, order: Ints) -> None:
        old, model, grid = self.table, self.grid.grid, self.grid
        if table is not old or order is not model.order:
            other_table = (table.name, table.sources) != (old.name, old.sources)
            if other_table:
                grid.finish_typing()
                grid.reset()
                grid.scrollToTop()
                grid.horizontalScrollBar().setValue(0)
            elif len(table) < len(old) or not np.array_equal(table.row_ids[: len(old)], old.row_ids):
                grid.clearSelection()  # it would now stand for other rows
            grid.columns.arrows = {each.column or "": "filter" for each in view.conditions}
            grid.columns.arrows[view.sort_by] = "descending" if view.descending else "ascending"
            self._ordered_by = view
            model.show_table(table, order)
            outline, old_outline = ([(c.name, c.kind, c.role, c.spec, c.unit) for c in t.columns] for t in (table, old))
            if other_table or outline != old_outline:
                same = 0 if other_table else sum(a == b for a, b in zip(outline, old_outline, strict=False))
                grid.fit_columns(same if outline[:same] == old_outline[:same] else 0)
            if other_table or outline != old_outline or len(table) != len(old):
                self.table_changed.emit()
            self._size.setText(
                caption(msg("{rows} rows × {columns} columns", rows=len(table), columns=len(table.columns)))
            )
            self._show_filter()
            self._settled.start()
        if self._lit:
            (row_ids, columns), self._lit = self._lit, None
            if (first := model.highlight(row_ids, columns)).isValid():
                grid.scrollTo(first)
                if not grid.viewport().rect().contains(grid.visualRect(first.siblingAtRow(first.row() + 3))):
                    grid.verticalScrollBar().setValue(first.row() - grid.verticalScrollBar().pageStep() // 2)
            elif len(row_ids):
                self.said.emit(msg("The filter hides these cells."))

    def _show_filter(self) -> None:
        empty(self._filter_place)
        view, shown = self.view, len(self.grid.grid.order)
        if view == View():
            return
        offers: list[Offer] = [(msg("Show the table as it is"), lambda: self.set_view(View()))]
        text = msg("Sorted for viewing only. Analyses read the rows in their original order.")
        if view.conditions or view.out_of_spec_only:
            text = msg("{shown} of {total} rows are shown. Analyses use all rows unless you select some.")
            if shown > 1:
                offers.append(
                    (msg("Select these rows"), lambda: self.grid.select_block(range(shown), self._all_columns))
                )
        self._filter_place.addWidget(
            Banner("info", label(text.fill(shown=shown, total=len(self.table))), offers=offers)
        )

    @property
    def _all_columns(self) -> range:
        return range(max(len(self.table.columns), 1))

    def highlight(self, table: str, row_ids: Ints, columns: set[str]) -> None:
        if table in self._names:
            self._lit = row_ids, columns
            self.tabs.setCurrentIndex(self._names.index(table))
            self._show_table()

    def selected_count(self) -> int:
        """How many rows the selection limits an analysis to. One row is only the cursor, and all rows are no limit."""
        count = len(self.grid.selected_positions())
        return count if 1 < count < len(self.table) else 0

    def selected_rows(self) -> tuple[tuple[int, int], ...]:
        return as_runs(self.table.row_ids[self.grid.selected_positions()]) if self.selected_count() else ()

    def selected_columns(self) -> tuple[str, ...]:
        cells = self.grid.selected_cells()
        meant = any(len(positions) > 1 for _, positions in cells) and len(cells) < max(len(self.table.columns), 2)
        return tuple(column.name for column, _ in cells) if meant else ()

    def _describe_selection(self) -> None:
        self.selection_changed.emit()
        cells, current = self.grid.selected_cells(), self.grid.currentIndex()
        if self._summing:
            self._summing.cancel()
        if sum(len(positions) for _, positions in cells) > 1:
            self.said.emit(())
            self._summing = self.runner.start(lambda _: totals_in_words(cells), self.said.emit)
        else:
            remarks: list[Shown] = self.grid.grid.remarks(current.row(), current.column()) if cells else []
            self.said.emit(tuple(remarks))
