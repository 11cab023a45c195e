"""Sheets of up to a million rows. Their cells are turned into XML a column at a time, for speed."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
from xlsxwriter.worksheet import Worksheet

from calc_tools.export.outline import text_width
from calc_tools.export.xlsx.book import Book, Cell, Formula
from calc_tools.model.address import column_letters
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.message import Shown, msg

SHEET_ROWS = 1_048_576
HEADER_ROW = 2  # under the title and a note
WIDEST = 60  # digits
_CELL_LETTERS = 32_767
_CELLS_AT_ONCE = 40_000
_WORKING_COLUMNS = 4_000
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

Cells = Callable[[int, int], list[str]]  # for the rows from one up to another: what follows `<c r="A1"`


@dataclass(frozen=True)
class Strip:
    """A column of a listing."""

    heads: Sequence[Cell]
    cells: Cells
    width: float = 12
    length: int | None = None  # if less than the listing's


def storable(text: str) -> str:
    """With Excel's own escapes for the letters that XML cannot hold."""
    return _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:_CELL_LETTERS])


def style_index(book: Book, style: str, number_format: str = "General") -> int:
    return int(book.format(style, number_format)._get_xf_index())


def cell_xml(book: Book, cell: Cell) -> str:
    opening = f' s="{style_index(book, cell.style, cell.number_format)}"'
    match cell.value:
        case None | "":
            return f"{opening}/>"
        case str(text):
            return f'{opening} t="inlineStr"><is><t xml:space="preserve">{escape(storable(text))}</t></is></c>'
        case Formula(text):
            return f"{opening}><f>{escape(text)}</f></c>"
        case number:
            return f"{opening}><v>{number!r}</v></c>"


def each_cell(book: Book, cell_at: Callable[[int], Cell]) -> Cells:
    return lambda start, stop: [cell_xml(book, cell_at(row)) for row in range(start, stop)]


def number_cells(values: Floats, styles: Ints | int) -> Cells:
    every_style = np.broadcast_to(styles, values.shape)

    def cells(start: int, stop: int) -> list[str]:
        pairs = zip(values[start:stop].tolist(), every_style[start:stop].tolist(), strict=True)
        return [
            f' s="{style}"><v>{value!r}</v></c>' if value - value == 0 else f' s="{style}"/>' for value, style in pairs
        ]

    return cells


def formula_cells(formula_at: Callable[[int], str], style: int) -> Cells:
    def cells(start: int, stop: int) -> list[str]:
        formulas = map(formula_at, range(start, stop))
        return [f' s="{style}"><f>{escape(text)}</f></c>' if text else "/>" for text in formulas]

    return cells


def width_for(texts: Iterable[str], header: str = "", most: int = WIDEST) -> float:
    """A header may take two lines."""
    header_width = text_width(header)
    needed = max([header_width if header_width <= 14 else max(14, header_width // 2 + 3), *map(text_width, texts)])
    return min(most, max(7, needed * 1.1 + 2.5))


class _Listing(Worksheet):  # type: ignore[misc]
    """Overrides two private methods of XlsxWriter, which has no way to take rows in bulk."""

    strips: Sequence[Strip]
    rows: range  # of the strips
    first_row: int
    on_progress: Callable[[float], None]

    def _write_dimension(self) -> None:
        last = f"{column_letters(max(len(self.strips), 1) - 1)}{self.first_row + len(self.rows)}"
        self.fh.write(f'<dimension ref="A1:{last}"/>')

    def _write_rows(self) -> None:
        super()._write_rows()
        step = max(1, _CELLS_AT_ONCE // max(len(self.strips), 1))
        for start in self.rows[::step]:
            self.on_progress((start - self.rows.start) / len(self.rows))
            stop = min(start + step, self.rows.stop)
            numbers = [str(row - self.rows.start + self.first_row + 1) for row in range(start, stop)]
            columns = [[f'<row r="{number}">' for number in numbers]]
            for index, strip in enumerate(self.strips):
                end, opening = (
                    stop if strip.length is None else min(stop, strip.length),
                    f'<c r="{column_letters(index)}',
                )
                if end > start:
                    cells = [
                        f'{opening}{number}"{cell}'
                        for number, cell in zip(numbers, strip.cells(start, end), strict=False)
                    ]
                    columns.append(cells + [""] * (stop - end))
            self.fh.write("</row>".join(map("".join, zip(*columns, strict=True))) + "</row>")


class Listing:
    """Has its sheet names from the start, so that formulas can point into it before it is written."""

    def __init__(self, book: Book, name: Shown, length: int, head_rows: int = 1) -> None:
        self.book, self.length = book, length
        self.first_row = HEADER_ROW + head_rows
        self.sheet_rows = SHEET_ROWS - self.first_row
        self.names = [book.reserve(name) for _ in range(0, max(length, 1), self.sheet_rows)]

    def addresses(self, column: int) -> Callable[[int], str]:
        """Gives the address of a row in this column."""
        starts = [f"'{name}'!${column_letters(column)}$" for name in self.names]
        rows, first = self.sheet_rows, self.first_row + 1
        return lambda row: f"{starts[row // rows]}{row % rows + first}"

    def ranges(self, column: int, first: int, last: int) -> list[str]:
        """One for each sheet that these rows lie on."""
        found, address = [], self.addresses(column)
        for sheet in range(first // self.sheet_rows, last // self.sheet_rows + 1):
            top, bottom = max(first, sheet * self.sheet_rows), min(last, (sheet + 1) * self.sheet_rows - 1)
            found.append(f"{address(top)}:{address(bottom).rpartition('!')[2]}")
        return found

    def write(self, title: str, note: str, strips: Sequence[Strip]) -> list[Any]:
        book, sheets = self.book, []
        for index, name in enumerate(self.names):
            sheet = book.add_sheet(name, _Listing)
            sheet.strips, sheet.first_row = strips, self.first_row
            sheet.rows = range(self.length)[index * self.sheet_rows : (index + 1) * self.sheet_rows]
            sheet.on_progress = lambda done: book.document.progress(0.3 + 0.6 * done)
            book.put(sheet, 0, 0, Cell(title, "bold"))
            book.put(sheet, 1, 0, Cell(note, "small"))
            for column, strip in enumerate(strips):
                sheet.set_column(column, column, strip.width)
                for row, head in enumerate(strip.heads):
                    book.put(sheet, HEADER_ROW + row, column, head)
            lines = max((text_width(str(strip.heads[0].value)) * 1.1 // strip.width + 1 for strip in strips), default=1)
            sheet.set_row(HEADER_ROW, min(lines, 5) * 14 + 5)
            sheet.freeze_panes(self.first_row, 1)
            sheet.repeat_rows(HEADER_ROW, self.first_row - 1)
            width = sum(strip.width for strip in strips)
            if width > 105:
                sheet.set_landscape()
            if width > 220:  # shrunk to one page's width it could not be read
                sheet.fit_to_pages(int(width // 200) + 1, 0)
                sheet.repeat_columns(0)
            sheets.append(sheet)
        return sheets


class Working:
    """Columns of any length that formulas or charts need, gathered on sheets at the back."""

    def __init__(self, book: Book, name: Shown) -> None:
        self.book, self.name = book, name
        self.sheets: list[tuple[Listing, list[Strip]]] = []

    def can_take(self, length: int) -> bool:
        return 0 < length < SHEET_ROWS - HEADER_ROW

    def add(self, header: str, length: int, cells: Cells) -> tuple[Listing, int]:
        """The listing and the column."""
        if not self.sheets or len(self.sheets[-1][1]) == _WORKING_COLUMNS:
            self.sheets.append((Listing(self.book, self.name, 0), []))
        listing, strips = self.sheets[-1]
        listing.length = max(listing.length, length)
        strips.append(Strip([Cell(header, "head")], cells, 16, length))
        return listing, len(strips) - 1

    def write(self) -> None:
        note = msg("Other sheets refer to these cells. They are not printed.")
        for listing, strips in self.sheets:
            (sheet,) = listing.write(listing.names[0], self.book.say(note), strips)
            sheet.print_area(0, 0, 1, 4)  # printing the whole workbook should not cost a page for each column
            sheet.fit_to_pages(1, 1)
