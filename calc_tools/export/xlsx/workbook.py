"""Write the workbook: a summary, a sheet for each result, the changes, the data, and what formulas and charts need."""

from pathlib import Path
from tempfile import TemporaryDirectory

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from calc_tools.export.document import Document, tables_of
from calc_tools.export.options import Drawing
from calc_tools.export.outline import heading, made_with, signed, source_in_words, subject
from calc_tools.export.xlsx.book import Book, Cell, Formula
from calc_tools.export.xlsx.data import data_sheets
from calc_tools.export.xlsx.formulas import MATCH, MISMATCH, Formulas
from calc_tools.export.xlsx.listing import Listing, Working
from calc_tools.export.xlsx.page import Page
from calc_tools.export.xlsx.result import CHECK_NOTE, ResultSheet
from calc_tools.export.xlsx.tables import TableCells
from calc_tools.model.message import msg

_COLUMNS = 6
_AGREES, _DIFFERS = msg("Excel agrees"), msg("Excel differs")


def write_workbook(path: Path, document: Document, drawing: Drawing) -> None:
    with TemporaryDirectory(prefix="kenzan-", ignore_cleanup_errors=True) as scratch:
        workbook = Workbook(path, {"tmpdir": scratch, "use_zip64": True})
        workbook.set_properties({"title": document.title, "author": document.block.author, "comments": made_with()})
        _fill(Book(workbook, document), drawing)
        try:
            workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, which tells a full disk from a lock


def _fill(book: Book, drawing: Drawing) -> None:
    document, say = book.document, book.say
    summary = Page(book, book.reserve(msg("Summary")), [17] * _COLUMNS)
    data = data_sheets(book)
    working, chart_data = Working(book, msg("sheet::Check working")), Working(book, msg("sheet::Chart data"))
    parts = {id(part) for report in document.reports for part in report.parts}
    results, number, part_number = [], 0, 0
    for report in document.each_section(0.3):
        if id(report) in parts:
            part_number += 1
            name = f"{number}.{part_number} {say(subject(report))}"
        else:
            number, part_number = number + 1, 0
            name = f"{number} {say(heading(report))}"
        formulas = Formulas(report, data.get(id(report.origin)), working)
        results.append(ResultSheet(book, book.reserve(name), report, formulas))
        results[-1].write(chart_data, drawing)
    if changes := document.changes:
        TableCells(book, changes).write_alone(Listing(book, changes.title, len(changes)), "")
    for sheet in dict.fromkeys(data.values()):
        sheet.write()
    working.write()
    chart_data.write()
    _title_block(summary)
    for result in results:
        _entry(summary, result)
    _sources(summary, has_checks=any(result.marks for result in results))
    summary.finish()


def _title_block(page: Page) -> None:
    document = page.book.document
    page.text(document.title, "title", 30)
    if stamps := document.stamps:
        for row, points in (([Cell(stamp, "head") for stamp in stamps], 17), ([Cell(None)] * len(stamps), 56)):
            page.line([Cell(None, "plain")] * (_COLUMNS - len(stamps)) + row, least_points=points)
        page.gap()
    for label, text in document.facts:
        page.line([Cell(label, "head"), Cell(text)])


def _entry(page: Page, result: ResultSheet) -> None:
    """A link to the result, whether its formulas agree, its verdict and its leading figures."""
    book, report, say = page.book, result.report, page.book.say
    page.gap()
    title = Cell(f"{result.name.split()[0]}  {say(heading(report))}", "bold")
    book.link(page.sheet, page.row, 0, result.name, title, page.last - 2)
    if result.marks:
        mismatches = "+".join(f'COUNTIF({marks},"{MISMATCH}")' for marks in result.marks)
        agrees, differs = f"{MATCH} {say(_AGREES)}", f"{MISMATCH} {say(_DIFFERS)}"
        page.put(page.last - 1, page.last, Cell(Formula(f'IF({mismatches}=0,"{agrees}","{differs}")'), "right"))
        book.flag_mismatches(page.sheet, page.row, page.row, page.last - 1)
    page.advance(20)
    page.text(signed(report.level, say(report.verdict)), report.level, 20)
    if leading := [figure for figure in report.figures if figure.headline][:_COLUMNS]:
        page.line([book.cell(figure.label, "head") for figure in leading], to_edge=False)
        page.line([book.cell(figure.shown, "cell centred") for figure in leading], to_edge=False)


def _sources(page: Page, has_checks: bool) -> None:
    document, say = page.book.document, page.book.say
    page.gap()
    for source in dict.fromkeys(say(source_in_words(table)) for table in tables_of(document.reports)):
        page.line([Cell(say(msg("Source")), "small"), Cell(source, "small")])
    page.line([Cell(say(msg("Made with")), "small"), Cell(made_with(), "small")])
    if has_checks:
        page.text(say(CHECK_NOTE), "small")
