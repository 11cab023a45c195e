"""xlsx, xlsm, xlsb, xls and ods."""

import io
import re
import zipfile
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from calc_tools.model.grid import Box, Grid
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem, Progress
from calc_tools.sheets.notes import Note, first_few
from calc_tools.sheets.sources.builder import Book, GridBuilder, chosen_sheets
from calc_tools.sheets.sources.limits import check_extent, check_size, damaged, too_large
from calc_tools.sheets.sources.ods import merges_by_sheet
from calc_tools.sheets.sources.xlsx import LONGEST_GAP, Package

_ROOM_AT_FIRST = 2_000_000  # cells
# A workbook's first record, then perhaps WriteProtect, then FilePass.
_XLS_PASSWORD = re.compile(rb"\x09\x08\x10\x00\x00\x06\x05\x00.{12}(\x86\x00\x00\x00)?\x2f\x00", re.DOTALL)


def read_workbook(data: bytes, sheet: str | None, progress: Progress) -> Book:
    with _refusing_bad_files(data):
        package, merges = None, None
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            check_size(sum(member.file_size for member in archive.infolist()))
            package = Package.of(archive)
            merges = merges_by_sheet(archive) if "content.xml" in archive.namelist() else None
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        book = Book([], sheet_names=tuple(each.name for each in sheets))
        hidden = [each.name for each in sheets if each.visible != SheetVisibleEnum.Visible]
        names = chosen_sheets(book.sheet_names, sheet) if sheet else [x for x in book.sheet_names if x not in hidden]
        if hidden and not sheet:
            book.notes.append(Note(msg("Hidden sheets were not read: {sheets}.", sheets=first_few(hidden))))
        for index, name in enumerate(names):

            def share(done: float, index: int = index) -> None:
                progress((index + done) / len(names))

            if package is None:
                book.grids.append(_grid(workbook, name, None if merges is None else merges[name], share))
                continue
            extras = package.scan(name, lambda done: share(0.2 * done))
            source = CalamineWorkbook.from_filelike(package.closed_up(name, extras)) if extras.sparse else workbook
            grid = _grid(source, name, [], lambda done: share(0.6 + 0.4 * done))
            book.grids.append(extras.applied(grid, book.notes))
        return book


def _grid(workbook: CalamineWorkbook, name: str, merges: list[Box] | None, progress: Progress) -> Grid:
    """calamine is asked for the merges only where they are not given."""
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=merges is None)
    if sheet.start is None:
        return GridBuilder().grid(name)
    check_extent(sheet.height, sheet.width)
    left = sheet.start[1]  # the rows that are given start at the sheet's top, and at the first filled column
    places: list[int] = []
    builder = GridBuilder(min(sheet.total_height + 1, _ROOM_AT_FIRST // sheet.width))
    builder.add_values(_without_long_gaps(sheet, places, progress))
    if merges is None:
        merges = [(*first, *last) for first, last in sheet.merged_cell_ranges]
    boxes = [(bisect_left(places, a), b - left, bisect_right(places, c) - 1, d - left) for a, b, c, d in merges]
    return replace(builder.grid(name, boxes, left), rows=np.array(places, np.int32))


def _without_long_gaps(sheet: CalamineSheet, places: list[int], progress: Progress) -> Iterator[list[Any]]:
    """The rows, whose numbers are added to `places`. A stray cell may have a million empty ones above it."""
    empty, last_filled = [""] * sheet.width, 0
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for index, row in enumerate(rows):
        if not index % 2000:
            progress(index / (sheet.total_height + 1))
        last_filled = last_filled if row == empty else index
        if index - last_filled <= LONGEST_GAP:
            places.append(index)
            yield row


def _has_password(data: bytes) -> bool:
    """Given bytes and no file name, calamine says only that it knows no such format."""
    if data.startswith(b"PK"):
        with suppress(zipfile.BadZipFile, zlib.error, KeyError), zipfile.ZipFile(io.BytesIO(data)) as archive:
            return b"encryption-data" in archive.open("META-INF/manifest.xml").read(100_000)
        return False
    return "EncryptedPackage".encode("utf-16-le") in data or bool(_XLS_PASSWORD.search(data))


@contextmanager
def _refusing_bad_files(data: bytes) -> Iterator[None]:
    try:
        yield
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, EOFError, KeyError, ValueError, OSError,
            NotImplementedError, RuntimeError, OverflowError) as error:  # fmt: skip
        if "cell limit" in str(error).lower():
            raise too_large() from None
        if _has_password(data):
            raise Problem(msg("This file has a password. Open it in Excel and save a copy without one.")) from None
        raise damaged() from None
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # calamine's own crash on a broken file; it cannot be imported
            raise damaged() from None
        raise
