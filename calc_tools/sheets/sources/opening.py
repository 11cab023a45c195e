"""Choose the reader from a file's first bytes, since its name often lies."""

import re
from collections.abc import Mapping
from pathlib import Path

from calc_tools.model.dates import read_date
from calc_tools.model.message import msg
from calc_tools.model.numbers import read_quantity
from calc_tools.model.problem import Problem, Progress
from calc_tools.sheets.notes import Note
from calc_tools.sheets.sources.builder import Book, chosen_sheets
from calc_tools.sheets.sources.delimited import encoding_of, read_delimited, text_pieces
from calc_tools.sheets.sources.limits import check_size, damaged

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_HTML = re.compile(r"\s*<(!doctype html|html|head|body|meta|table|style|div|!--|\?xml)", re.I)


def open_file(path: Path, sheet: str | None, encoding: str | None, progress: Progress) -> Book:
    """The file is read once and closed at once, so it is never kept locked."""
    try:
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            is_database = file.read(16) == b"SQLite format 3\0"
        data = b"" if is_database else path.read_bytes()
    except FileNotFoundError:
        raise Problem(msg("There is no file “{name}”.", name=str(path))) from None
    except OSError as error:
        text = msg("“{name}” could not be opened ({reason}). Check that it is a file that you may read.")
        raise Problem(text.fill(name=path.name, reason=error.strerror)) from None
    if is_database:
        from calc_tools.sheets.sources.database import read_database

        return read_database(path, sheet, progress)
    if data.startswith(_WORKBOOKS):
        from calc_tools.sheets.sources.workbook import read_workbook

        return read_workbook(data, sheet, progress)
    if data.startswith(b"%PDF"):
        raise damaged()
    book = _text_book(path.stem, data, encoding or encoding_of(data), progress)
    if sheet and len(book.sheet_names) > 1:
        book.grids = [grid for grid in book.grids if grid.name in chosen_sheets(book.sheet_names, sheet)]
    return book


def _text_book(name: str, data: bytes, encoding: str, progress: Progress) -> Book:
    start = data[:2000].decode(encoding, "replace").lstrip("\ufeff")
    if _HTML.match(start) or start.startswith("<Workbook"):
        from calc_tools.sheets.sources.markup import SPREADSHEET, read_html, read_xml_spreadsheet

        if SPREADSHEET in start and "<html" not in start.lower():
            book = Book(read_xml_spreadsheet("".join(text_pieces(data, encoding)), progress))
        else:
            book = Book([read_html(name, text_pieces(data, encoding, progress))])
    else:
        grid, delimiter = read_delimited(name, data, encoding, progress=progress)
        book = Book([grid], delimiter=delimiter)
    book.encoding, book.sheet_names = encoding, tuple(grid.name for grid in book.grids)
    if not data.isascii() and any("\ufffd" in text for grid in book.grids for text in grid.texts):
        text = msg("Some letters could not be read as {encoding}. If they look wrong, choose another encoding.")
        book.notes.append(Note(text.fill(encoding=encoding), level="warning"))
    return book


def open_paste(formats: Mapping[str, bytes], progress: Progress) -> Book:
    """`formats` goes by MIME type. Qt names Excel's own application/x-qt-windows-mime;value="XML Spreadsheet"."""
    check_size(max(map(len, formats.values()), default=0))
    spreadsheet = next((data for kind, data in formats.items() if "xml spreadsheet" in kind.lower() and data), b"")
    if spreadsheet:
        from calc_tools.sheets.sources.markup import read_xml_spreadsheet

        try:
            return Book(read_xml_spreadsheet(spreadsheet.decode(errors="replace").lstrip("\ufeff"), progress))
        except Problem:
            if "text/plain" not in formats:
                raise
    plain = formats.get("text/plain") or next((x for kind, x in formats.items() if kind.startswith("text/plain")), b"")
    if not plain.strip(b"\0 \t\r\n"):
        raise Problem(msg("The clipboard holds no cells. Copy them in Excel, then paste again."))
    grid, _ = read_delimited("", plain.rstrip(b"\0"), "utf-8", _pasted_delimiter(plain), progress)
    book = Book([grid])
    if spreadsheet:
        text = msg("The cells were pasted as they are displayed, so they may be rounded. Open the file for all digits.")
        book.notes.append(Note(text, level="warning"))
    return book


def _pasted_delimiter(plain: bytes) -> str:
    """Cells from a sheet come with tabs, and a column of 1,250 must not be split. Lines from a CSV file may be."""
    lines = [line for line in plain[:20_000].decode(errors="replace").splitlines()[:50] if line.strip()]
    if any("\t" in line for line in lines):
        return "\t"
    several = [line for line in lines if not (read_quantity(line) or read_quantity(line, ",") or read_date(line))]
    if 2 * sum(
        len(words := line.split()) > 1
        and all(map(read_quantity, words[len(words) > 2 or "." in words[-1] :]))
        and "," not in line
        for line in several
    ) > len(lines):
        return " "
    return "" if 2 * sum("," in line or ";" in line for line in several) > len(lines) else "\t"
