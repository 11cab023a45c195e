"""A result's table as cells, each column that Excel can compute followed by its 検算 formula and mark."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from calc_tools.export.cells import as_number, level_in_words, number_format
from calc_tools.export.outline import column_heading
from calc_tools.export.xlsx.book import Book, Cell
from calc_tools.export.xlsx.formulas import Formulas, match_mark
from calc_tools.export.xlsx.listing import (
    WIDEST,
    Cells,
    Listing,
    Strip,
    each_cell,
    number_cells,
    style_index,
    width_for,
)
from calc_tools.export.xlsx.page import Page
from calc_tools.model.address import cell_name
from calc_tools.model.message import msg
from calc_tools.model.report import ResultColumn, ResultTable

FORMULA_HEAD, MARK_HEAD = msg("Excel's check"), msg("Match")
MOST_CHECKED_ROWS = 1000  # a row's formula reads all the data, so Excel's time would grow with the square


@dataclass(frozen=True)
class _Field:
    header: str
    width: float
    cell_at: Callable[[int, int], Cell]  # from the row of the table and that of the sheet
    is_mark: bool = False
    can_wrap: bool = False
    in_bulk: Cells | None = None
    length: int | None = None  # if only the first rows have cells


class TableCells:
    def __init__(self, book: Book, table: ResultTable, formulas: Formulas | None = None) -> None:
        self.book, self.table, self.formulas = book, table, formulas
        self.fields: list[_Field] = []
        self.marks: list[str] = []  # the ranges of match marks, once written
        for column in table.columns:
            self._add(column)
        if table.levels is not None and any(level in ("warning", "bad") for level in table.levels):
            self.fields.append(_Field(book.say(msg("Status")), 16, self._level))

    def _style(self, row: int) -> str:
        level = None if self.table.levels is None else self.table.levels[row]
        return f"cell {level}" if level in ("warning", "bad") else "cell"

    def _level(self, row: int, _: int) -> Cell:
        assert self.table.levels is not None
        return Cell(level_in_words(self.table.levels[row], self.book.say), self._style(row))

    def _add(self, column: ResultColumn) -> None:
        book, place, values = self.book, len(self.fields), column.values
        rows = list(range(0, len(self.table), len(self.table) // 200 + 1))
        in_bulk = None
        if isinstance(values, np.ndarray) and values.dtype.kind in "fi" and np.isfinite(values).any():
            rows += [int(np.nanargmin(values)), int(np.nanargmax(values))]
            if self.table.levels is None and len(values) > MOST_CHECKED_ROWS:
                in_bulk = number_cells(values.astype(float), style_index(book, "cell", number_format(column.decimals)))
        header = column_heading(column, book.say)
        width = width_for((book.say(column.shown(row)) for row in rows), header)
        can_wrap = not any(isinstance(book.cell(column.shown(row)).value, float) for row in rows)
        self.fields.append(
            _Field(
                header, width, lambda row, _: book.cell(column.shown(row), self._style(row)), False, can_wrap, in_bulk
            )
        )
        if not any(self._formula(column, row).value for row in range(min(len(self.table), MOST_CHECKED_ROWS))):
            return

        def mark(row: int, sheet_row: int) -> Cell:
            if not (self._formula(column, row).value and (number := as_number(column.shown(row)))):
                return Cell(None)
            return Cell(
                match_mark(cell_name(sheet_row, place), cell_name(sheet_row, place + 1), number), "cell centred"
            )

        self.fields.append(
            _Field(
                book.say(FORMULA_HEAD),
                max(width, 14),
                lambda row, _: self._formula(column, row),
                length=MOST_CHECKED_ROWS,
            )
        )
        self.fields.append(_Field(book.say(MARK_HEAD), 8, mark, is_mark=True, length=MOST_CHECKED_ROWS))

    def _formula(self, column: ResultColumn, row: int) -> Cell:
        template = column.excel if column.row_excel is None else column.row_excel[row]
        if not (template and self.formulas and row < MOST_CHECKED_ROWS and (number := as_number(column.shown(row)))):
            return Cell(None)
        row_id = None if self.table.row_ids is None else int(self.table.row_ids[row])
        return replace(self.book.cell(number), value=self.formulas.fill(template, row_id))

    @property
    def widths(self) -> list[float]:
        """Under a result, where long text wraps."""
        return [min(field.width, 30) if field.can_wrap else field.width for field in self.fields]

    def write_on(self, page: Page) -> None:
        page.text(self.book.say(self.table.title), "bold")
        to_edge = self.fields[-1].can_wrap and self.fields[-1].width > page.widths[len(self.fields) - 1]
        page.line([Cell(field.header, "head") for field in self.fields], to_edge)
        top = page.row
        for row in range(len(self.table)):
            page.line([field.cell_at(row, page.row) for field in self.fields], to_edge)
        self._flag(page.sheet, top)

    def write_alone(self, listing: Listing, note: str) -> None:
        def strip(field: _Field) -> Strip:
            def cell_at(row: int) -> Cell:
                cell = field.cell_at(row, listing.first_row + row)
                return replace(cell, style=f"{cell.style} wrap") if field.width >= WIDEST else cell

            cells = each_cell(self.book, cell_at)
            return Strip([Cell(field.header, "head")], field.in_bulk or cells, field.width, field.length)

        if len(self.table) > MOST_CHECKED_ROWS and any(field.is_mark for field in self.fields):
            note += " " + self.book.say(msg("The first {count} rows have a check.", count=MOST_CHECKED_ROWS))
        sheets = listing.write(self.book.say(self.table.title), note, [strip(field) for field in self.fields])
        self._flag(sheets[0], listing.first_row)

    def _flag(self, sheet: Any, top: int) -> None:
        bottom = top + min(len(self.table), MOST_CHECKED_ROWS) - 1
        for column in (index for index, field in enumerate(self.fields) if field.is_mark):
            self.marks.append(self.book.flag_mismatches(sheet, top, bottom, column))
