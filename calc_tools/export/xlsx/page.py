"""A sheet that is filled from the top down and printed on A4."""

import math
from collections.abc import Sequence
from typing import Any

from calc_tools.export.outline import text_width
from calc_tools.export.xlsx.book import Book, Cell

PAGE_WIDTH = 100  # in digits
_PIXELS_A_DIGIT = 7
_MOST_POINTS = 409  # Excel's tallest row
_PAGE_POINTS = 7.75 * PAGE_WIDTH  # A4's height when the page's width is fitted
_MOST_SHRINK = 1.5


class Page:
    """Excel does not fit a row's height to merged cells, so heights are estimated here."""

    def __init__(self, book: Book, name: str, widths: Sequence[float]) -> None:
        self.book, self.name, self.row, self._points = book, name, 0, 0.0
        self.widths = [width * max(1, PAGE_WIDTH / sum(widths)) for width in widths]
        self._page_points = _PAGE_POINTS * max(_MOST_SHRINK, sum(self.widths) / PAGE_WIDTH)
        self.last = len(widths) - 1
        self.sheet: Any = book.add_sheet(name)
        for column, width in enumerate(self.widths):
            self.sheet.set_column_pixels(column, column, round(width * _PIXELS_A_DIGIT))

    @property
    def pixels(self) -> int:
        return sum(round(width * _PIXELS_A_DIGIT) for width in self.widths)

    def turn(self) -> None:
        self.sheet.set_landscape()
        self._page_points /= 2.1

    def advance(self, points: float) -> None:
        self.sheet.set_row(self.row, min(points, _MOST_POINTS))
        self._points += min(points, _MOST_POINTS)
        self.row += 1

    def gap(self) -> None:
        self.advance(8)

    def line(self, cells: Sequence[Cell], to_edge: bool = True, least_points: float = 0) -> None:
        """With `to_edge` the last cell reaches the right edge."""
        points = least_points
        for column, cell in enumerate(cells):
            last = self.last if to_edge and column == len(cells) - 1 else column
            points = max(points, self.put(column, last, cell))
        self.advance(points)

    def put(self, column: int, last: int, cell: Cell) -> float:
        """Gives the height that the cell needs."""
        if not isinstance(cell.value, str):
            self.book.put(self.sheet, self.row, column, cell, last)
            return 17
        inset = " inset" if "cell" in cell.style and "centred" not in cell.style else ""
        self.book.put(self.sheet, self.row, column, Cell(cell.value, f"{cell.style} wrap{inset}"), last)
        size = 14 if "title" in cell.style else 9 if "small" in cell.style else 10
        room = max(1, (sum(self.widths[column : last + 1]) - (2 if inset else 1)) * 9.6 / size)
        lines = sum(max(1, math.ceil(text_width(each) / room)) for each in cell.value.split("\n"))
        return lines * size * 1.45 + 3

    def text(self, text: str, style: str = "plain", least_points: float = 0) -> None:
        self.line([Cell(text, style)], least_points=least_points)

    def finish(self) -> None:
        self.sheet.print_area(0, 0, self.row - 1, self.last)
        if self._points <= self._page_points:
            self.sheet.fit_to_pages(1, 1)
