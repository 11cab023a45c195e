"""The sheet of one result: verdict, charts, figures with their 検算 column, checks, tables and origin."""

from dataclasses import replace
from io import BytesIO

from calc_tools.export.cells import bare_value
from calc_tools.export.document import chart_rows
from calc_tools.export.options import Drawing
from calc_tools.export.outline import (
    ORIGIN_TITLE,
    check_in_words,
    heading,
    made_with,
    shown_origin,
    signed,
)
from calc_tools.export.xlsx.book import Book, Cell, Formula
from calc_tools.export.xlsx.charts import native_chart
from calc_tools.export.xlsx.formulas import Formulas, match_mark
from calc_tools.export.xlsx.listing import Listing, Working, width_for
from calc_tools.export.xlsx.page import Page
from calc_tools.export.xlsx.tables import FORMULA_HEAD, MARK_HEAD, TableCells
from calc_tools.model.address import cell_name
from calc_tools.model.chart import Chart
from calc_tools.model.display import Num
from calc_tools.model.message import msg
from calc_tools.model.report import Figure, Report

_VALUE, _FORMULA, _MARK = 1, 3, 4  # columns
_MOST_INLINE_ROWS = 60
_UPRIGHT_WIDTH, _LEVEL_WIDTH = 150, 230  # in digits: what can still be read on A4, upright and on its side
CHECK_NOTE = msg(
    "“Excel's check” is a live formula over the data sheet, and ○ means that it agrees with Kenzan. "
    "If it is empty, click Enable Editing."
)


class ResultSheet:
    def __init__(self, book: Book, name: str, report: Report, formulas: Formulas) -> None:
        self.book, self.name, self.report, self.formulas, self.say = book, name, report, formulas, book.say
        self.marks: list[str] = []  # the ranges of its match marks

    def write(self, chart_data: Working, drawing: Drawing) -> None:
        report, say = self.report, self.say
        # Until the figures have their rows, any address will do to find out which formulas can be given.
        self.formulas.figure_cells = {figure.key: "A1" for figure in report.figures if bare_value(figure)}
        tables = [TableCells(self.book, table, self.formulas) for table in report.tables if table.columns]
        widths, inline = self._widths(tables)
        page = Page(self.book, self.name, widths)
        if sum(widths) > _UPRIGHT_WIDTH:
            page.turn()
        page.text(say(heading(report)), "title")
        if facts := self.book.document.facts:
            page.text("   ".join(f"{label}: {text}" for label, text in facts), "small")
        page.text(signed(report.level, say(report.verdict)), f"bold {report.level}", 26)
        if report.next_step:
            page.text(f"→ {say(report.next_step)}", report.level)
        for check in report.checks:
            page.text(check_in_words(check, say))
        for charts in chart_rows(report.charts):
            self._charts(page, charts, chart_data, drawing)
        if report.figures:
            page.gap()
            self._figures(page)
        for table in tables:
            page.gap()
            if table in inline:
                table.write_on(page)
            else:
                self._on_its_own_sheet(page, table)
            self.marks += table.marks
        page.gap()
        page.text(say(ORIGIN_TITLE), "bold")
        for label, text in shown_origin(report, say):
            page.line([Cell(label, "small"), Cell(text, "small")])
        if self.marks:
            page.line([Cell(say(FORMULA_HEAD), "small"), Cell(say(CHECK_NOTE), "small")])
        page.line([Cell(say(msg("Made with")), "small"), Cell(made_with(), "small")])
        page.finish()

    def _widths(self, tables: list[TableCells]) -> tuple[list[float], list[TableCells]]:
        """The columns' widths, and the tables that fit under the figures."""
        figures, say = self.report.figures, self.say
        widths = [14.0]
        if figures:
            number = max(13, width_for(say(value) for value in map(bare_value, figures) if value))
            label = width_for((say(figure.label) for figure in figures), most=36)
            widths = [max(14, label), number, width_for(each.unit for each in figures), number, 8, number, number]
        inline = []
        for table in tables:
            own = table.widths
            if len(own) < len(widths) and table.fields[-1].can_wrap:  # its last column can be merged up to the edge
                own[-1] = max(0, own[-1] - sum(widths[len(own) :]))
            both = [
                max(widths[index : index + 1] + own[index : index + 1]) for index in range(max(len(own), len(widths)))
            ]
            if len(table.table) <= _MOST_INLINE_ROWS and sum(both) <= (
                _UPRIGHT_WIDTH if self.report.charts else _LEVEL_WIDTH
            ):
                widths = both
                inline.append(table)
        spare = 100 - sum(widths)
        return ([*widths, max(spare, 20)] if len(widths) < 3 else widths), inline

    def _charts(self, page: Page, charts: list[Chart], chart_data: Working, drawing: Drawing) -> None:
        """In one tall row, which no page break can cut."""
        size = (page.pixels // len(charts) - 2, min(400, round(page.pixels * 0.41)))
        for index, chart in enumerate(charts):
            place = {"x_offset": index * (size[0] + 2), "y_offset": 6, "description": self.say(chart.title)}
            if "data" in self.book.document.options.withheld:  # a native chart would carry its readings along
                picture = BytesIO(drawing.png(chart, self.say, size))
                page.sheet.insert_image(page.row, 0, "chart.png", place | {"image_data": picture})
            elif native := native_chart(chart_data, chart, size):
                page.sheet.insert_chart(page.row, 0, native, place)
        page.advance((size[1] + 8) * 0.75)

    def _figures(self, page: Page) -> None:
        figures, book, say, top = self.report.figures, self.book, self.say, page.row + 1
        has_note = [figure.note is not None and figure.value is not None for figure in figures]
        rows = [top + index + sum(has_note[:index]) for index in range(len(figures))]
        numbers = [(figure, row) for figure, row in zip(figures, rows, strict=True) if bare_value(figure)]
        checkable = "data" not in book.document.options.withheld
        checked = {figure.key for figure, _ in numbers if checkable and self.formulas.fill(figure.excel)}
        # One formula builds on another's result, never on Kenzan's, wherever there is one.
        self.formulas.figure_cells = {
            figure.key: f"'{self.name}'!{cell_name(row, _FORMULA if figure.key in checked else _VALUE)}"
            for figure, row in numbers
        }
        heads = [msg("Item"), msg("Value"), msg("Unit"), *((FORMULA_HEAD, MARK_HEAD) if checked else ())]
        intervals = [msg("Interval from"), msg("Interval to")] if any(each.interval for each in figures) else []
        page.line([Cell(say(head), "head") for head in (*heads, *intervals)], to_edge=False)
        last = len(heads) + len(intervals) - 1
        for figure, noted in zip(figures, has_note, strict=True):
            style = "cell bold" if figure.headline else "cell"
            if not (number := bare_value(figure)):
                page.advance(
                    max(page.put(0, 0, book.cell(figure.label, style)), page.put(1, last, book.cell(figure.shown)))
                )
            else:
                cells = [book.cell(figure.label, style), book.cell(number, style), Cell(figure.unit, "cell centred")]
                cells += self._check(figure, number, page.row) if checked else []
                ends = [Num(end, figure.decimals) for end in figure.interval] if figure.interval else [None, None]
                page.line([*cells, *map(book.cell, ends[: len(intervals)])], to_edge=False)
            if noted:
                page.advance(page.put(0, last, Cell(f"  ※ {say(figure.note)}", "cell small")))
        if checked:
            self.marks.append(book.flag_mismatches(page.sheet, top, page.row - 1, _MARK))

    def _check(self, figure: Figure, number: Num, row: int) -> list[Cell]:
        if not (formula := self.formulas.fill(figure.excel)):
            return [Cell(None), Cell(None)]
        formula = Formula(formula.text.replace(f"'{self.name}'!", ""))
        mark = match_mark(cell_name(row, _VALUE), cell_name(row, _FORMULA), number)
        return [replace(self.book.cell(number), value=formula), Cell(mark, "cell centred")]

    def _on_its_own_sheet(self, page: Page, table: TableCells) -> None:
        title, rows = self.say(table.table.title), len(table.table)
        listing = Listing(self.book, f"{self.name.split()[0]} {title}", rows)
        table.write_alone(listing, self.say(heading(self.report)))
        text = msg("{table} ({count} rows) is on the sheet “{sheet}”.", table=title, count=rows, sheet=listing.names[0])
        self.book.link(page.sheet, page.row, 0, listing.names[0], Cell(self.say(text), "plain"), page.last)
        page.advance(18)
