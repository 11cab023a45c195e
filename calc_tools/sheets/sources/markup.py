"""Tables in HTML, and Excel's XML Spreadsheet format. Production systems save both under an .xls name."""

import io
import math
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from html.parser import HTMLParser
from typing import Any
from xml.etree import ElementTree

import numpy as np

from calc_tools.model.grid import Box, Grid
from calc_tools.model.problem import Progress, no_progress
from calc_tools.sheets.sources.builder import GridBuilder, show_as_percent, telling_format
from calc_tools.sheets.sources.fields import add_text_rows
from calc_tools.sheets.sources.limits import MOST_COLUMNS, check_extent, damaged

SPREADSHEET = "urn:schemas-microsoft-com:office:spreadsheet"
_SS = f"{{{SPREADSHEET}}}"
_BLOCKS = ("p", "div", "h1", "h2", "h3", "h4", "caption", "table")


class _Tables(HTMLParser):
    """All tables of a page one under another, with the text between them as rows of one cell."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = []
        self.merges: list[Box] = []
        self._covered_until: dict[int, int] = {}  # by column: the last row that a merge takes up
        self._text: list[str] = []
        self._span: tuple[int, int] | None = None  # of the open cell
        self._unseen = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("td", "th", "tr", "table") or (tag in _BLOCKS and not self._span):
            self.end_text()
        if tag == "tr" or (tag in ("td", "th") and not self.rows):
            self.rows.append([])
        if tag in ("td", "th"):
            spans = {name: int(value) for name, value in attrs if value and value.isdecimal() and len(value) < 8}
            self._span = max(spans.get("rowspan", 1), 1), min(max(spans.get("colspan", 1), 1), MOST_COLUMNS)
        self._text.append(" " if tag == "br" else "")
        self._unseen = tag in ("style", "script", "title", "xml", "rt")

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        if tag in ("td", "th", "tr", "table") or (tag in _BLOCKS and not self._span):
            self.end_text()
        if tag == "table":
            self.rows.append([])
            self._covered_until.clear()

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._text.append(data)

    def end_text(self) -> None:
        text, span = " ".join("".join(self._text).split()), self._span
        self._text, self._span = [], None
        if span is None:
            self.rows += [[text]] if text else []
            return
        row, top = self.rows[-1], len(self.rows) - 1
        while self._covered_until.get(len(row), -1) >= top:
            row.append("")
        if span != (1, 1):
            self.merges.append((top, len(row), top + span[0] - 1, len(row) + span[1] - 1))
            self._covered_until |= dict.fromkeys(range(len(row), len(row) + span[1]), top + span[0] - 1)
        row += [text, *[""] * (span[1] - 1)]
        check_extent(len(self.rows), len(row))


def read_html(name: str, pieces: Iterable[str]) -> Grid:
    page, builder = _Tables(), GridBuilder()
    for piece in pieces:
        page.feed(piece)
    page.end_text()
    add_text_rows(builder, page.rows)
    return builder.grid(name, page.merges)


def read_xml_spreadsheet(text: str, progress: Progress = no_progress) -> list[Grid]:
    """Unlike the clipboard's plain text, this holds each value in full and not as it is displayed."""
    source, grids = io.StringIO(text.strip("\0\n\r ")), []
    formats: dict[str | None, int | None] = {}
    sheet = _Sheet()
    try:
        for _, element in ElementTree.iterparse(source):
            if element.tag == _SS + "Style" and (found := element.find(_SS + "NumberFormat")) is not None:
                formats[element.get(_SS + "ID")] = telling_format(found.get(_SS + "Format", "").replace("Percent", "%"))
            elif element.tag == _SS + "Column":
                sheet.add_column(element)
            elif element.tag == _SS + "Row":
                sheet.add_row(element, formats)
                element.clear()
                progress(source.tell() / len(text))
            elif element.tag == _SS + "Worksheet":
                grids.append(sheet.grid(element.get(_SS + "Name", "")))
                sheet = _Sheet()
    except ElementTree.ParseError, ValueError:
        raise damaged() from None
    return grids


class _Sheet:
    def __init__(self) -> None:
        self._rows: list[list[Any]] = []
        self._merges: list[Box] = []
        self._percents: list[tuple[int, int]] = []
        self._formulas: dict[tuple[int, int], str] = {}
        self._hidden: list[int] = []
        self._column_styles: list[str | None] = []

    def add_column(self, column: ElementTree.Element) -> None:
        first, count = (
            int(column.get(_SS + "Index", len(self._column_styles) + 1)),
            int(column.get(_SS + "Span", 0)) + 1,
        )
        check_extent(1, first + count - 1)
        self._column_styles += [None] * (first - 1 - len(self._column_styles)) + [column.get(_SS + "StyleID")] * count

    def add_row(self, row: ElementTree.Element, formats: dict[str | None, int | None]) -> None:
        top = max(int(row.get(_SS + "Index", 0)) - 1, len(self._rows))
        values: list[Any] = []
        for cell in row.iterfind(_SS + "Cell"):
            left = max(int(cell.get(_SS + "Index", 0)) - 1, len(values))
            down, across = int(cell.get(_SS + "MergeDown", 0)), int(cell.get(_SS + "MergeAcross", 0))
            check_extent(top + 1, left + across + 1)
            inherited = row.get(_SS + "StyleID") or next(iter(self._column_styles[left : left + 1]), None)
            value, digits = _value(cell.find(_SS + "Data")), formats.get(cell.get(_SS + "StyleID", inherited))
            if isinstance(value, float) and digits == 0:
                self._percents.append((top, left))
            elif isinstance(value, float) and digits and value.is_integer():
                value = f"{value:0{digits}.0f}"
            values += [*[None] * (left - len(values)), value, *[None] * across]
            if down or across:
                self._merges.append((top, left, top + down, left + across))
            if formula := cell.get(_SS + "Formula"):
                self._formulas[top, left] = formula.removeprefix("=")
        check_extent(top + 1, 1)
        self._hidden += [top] if values and row.get(_SS + "Hidden") == "1" else []
        self._rows += [*[[]] * (top - len(self._rows)), values]

    def grid(self, name: str) -> Grid:
        builder = GridBuilder()
        builder.add_values(self._rows)
        grid = builder.grid(name, self._merges)
        if self._percents:
            show_as_percent(grid, *np.array(self._percents, np.int32).T)
        return replace(grid, formulas=self._formulas, hidden_rows=tuple(self._hidden))


def _value(data: ElementTree.Element | None) -> Any:
    if data is None:
        return None
    text, kind = "".join(data.itertext()), data.get(_SS + "Type")
    with suppress(ValueError):
        if kind == "Number" and not math.isnan(float(text)):
            return float(text)
        if kind == "DateTime":
            moment = datetime.fromisoformat(text)
            return moment.time() if moment.year < 1900 else moment  # a time alone is on the day before the calendar
    return ("TRUE" if text == "1" else "FALSE") if kind == "Boolean" else text
