"""A workbook under construction: its sheet names, cell formats and print set-up."""

import re
from dataclasses import dataclass
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from calc_tools.export.cells import cell_value
from calc_tools.export.document import Document
from calc_tools.export.fonts import FONT_FAMILIES
from calc_tools.export.outline import made_with
from calc_tools.export.palette import HEAD_GROUND, LEVEL_GROUNDS, LEVEL_INKS, RULE
from calc_tools.model.address import range_name
from calc_tools.model.message import Shown

_GRID = {"border": 1, "border_color": RULE}
_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "wrap": {"text_wrap": True},
    "cell": _GRID,
    "centred": {"align": "center"},
    "inset": {"align": "left", "indent": 1},
    "right": {"align": "right"},
    "title": {"bold": True, "font_size": 14},
    "bold": {"bold": True},
    "small": {"font_size": 9, "font_color": "#57606A"},
    "link": {"font_color": "#0B5CAD", "underline": 1},
    "head": _GRID | {"bold": True, "bg_color": HEAD_GROUND, "text_wrap": True, "align": "center"},
    "left_out": {"font_strikeout": True},
    "in_house": {"italic": True, "bg_color": LEVEL_GROUNDS["warning"]},
    "failed": {"bold": True, "bg_color": LEVEL_GROUNDS["bad"], "font_color": LEVEL_INKS["bad"]},
    **{level: {"bg_color": ground} for level, ground in LEVEL_GROUNDS.items()},
}
_NAME_LENGTH = 31
_A4 = 9


@dataclass(frozen=True)
class Formula:
    """Without its "=". It is saved with no result, so what shows was computed by the spreadsheet itself."""

    text: str


@dataclass(frozen=True)
class Cell:
    value: float | str | Formula | None
    style: str = "cell"  # names from _STYLES, separated by spaces
    number_format: str = "General"


class Book:
    def __init__(self, workbook: Workbook, document: Document) -> None:
        self.workbook, self.document, self.say = workbook, document, document.say
        self.font = FONT_FAMILIES[document.say.language][0]
        self._formats: dict[tuple[str, str], Any] = {}
        self._names = {"history"}  # Excel keeps this one for itself

    def format(self, style: str, number_format: str = "General") -> Any:
        if (style, number_format) not in self._formats:
            properties = {"font_name": self.font, "font_size": 10, "valign": "vcenter", "num_format": number_format}
            for name in style.split():
                properties |= _STYLES[name]
            self._formats[style, number_format] = self.workbook.add_format(properties)
        return self._formats[style, number_format]

    def cell(self, shown: Shown, style: str = "cell") -> Cell:
        value, number_format = cell_value(shown, self.say)
        return Cell(value, style, number_format)

    def reserve(self, wanted: Shown) -> str:
        """A sheet name that Excel accepts and no other sheet has."""
        # Excel counts in UTF-16, so letters that take two units go too.
        stem = " ".join(re.sub(r"[\[\]:*?/\\'\"\x00-\x1f\U00010000-\U0010ffff]", " ", self.say(wanted)).split()) or "_"
        name, number = stem[:_NAME_LENGTH].strip(), 1
        while name.casefold() in self._names:
            number += 1
            name = f"{stem[: _NAME_LENGTH - 3 - len(str(number))]} ({number})"
        self._names.add(name.casefold())
        return name

    def add_sheet(self, name: str, kind: type[Worksheet] = Worksheet) -> Any:
        sheet = self.workbook.add_worksheet(name, kind)
        sheet.set_paper(_A4)
        sheet.set_margins(0.6, 0.5, 0.6, 0.7)
        sheet.set_footer(f"&L&8 {made_with()}&C&8&A&R&8&P / &N")
        sheet.fit_to_pages(1, 0)
        sheet.hide_gridlines(2)
        return sheet

    def put(self, sheet: Any, row: int, column: int, cell: Cell, last_column: int = 0) -> None:
        """Text is written as text, whatever it looks like. With `last_column` the cell is merged up to there."""
        look = self.format(cell.style, cell.number_format)
        if last_column > column:
            sheet.merge_range(row, column, row, last_column, "", look)
        match cell.value:
            case None | "":
                sheet.write_blank(row, column, None, look)
            case str(text):
                # XlsxWriter would take a string in <r> and </r> for its own markup.
                sheet.write_string(row, column, f"{text} " if text.endswith("</r>") else text, look)
            case Formula(text):
                sheet.write_formula(row, column, text, look, "")
            case number:
                sheet.write_number(row, column, number, look)

    def link(self, sheet: Any, row: int, column: int, target: str, cell: Cell, last_column: int = 0) -> None:
        sheet.write_url(row, column, f"internal:'{target}'!A1")
        self.put(sheet, row, column, Cell(cell.value, f"{cell.style} link"), last_column)

    def flag_mismatches(self, sheet: Any, top: int, bottom: int, column: int) -> str:
        """Gives the range of the marks."""
        look = self.workbook.add_format({"bg_color": LEVEL_INKS["bad"], "font_color": "#FFFFFF", "bold": True})
        rule = {"type": "text", "criteria": "begins with", "value": "×", "format": look}
        sheet.conditional_format(top, column, bottom, column, rule)
        return f"'{sheet.name}'!{range_name(top, column, bottom, column)}"
