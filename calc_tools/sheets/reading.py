"""A file or a paste to tables, in three steps: grid, layout, cells."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from calc_tools.model.grid import Grid
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem, Progress, no_progress
from calc_tools.model.table import Source, Table
from calc_tools.sheets.corrections import Corrections, LayoutFix
from calc_tools.sheets.habits import habits_of
from calc_tools.sheets.layout.finding import find_layouts
from calc_tools.sheets.layout.plan import Layout
from calc_tools.sheets.notes import Note
from calc_tools.sheets.sources.builder import Book
from calc_tools.sheets.sources.opening import open_file, open_paste
from calc_tools.sheets.tables import build_table
from calc_tools.sheets.words import column_name

__all__ = ["Corrections", "Reading", "SheetReading", "read_file", "read_paste"]


@dataclass(frozen=True, eq=False)
class SheetReading:
    """`layouts` and `tables` go in pairs. `form` is the key of this sheet in Corrections.layouts."""

    grid: Grid
    layouts: tuple[Layout, ...]
    tables: tuple[Table, ...]
    form: str


@dataclass(frozen=True, eq=False)
class Reading:
    """`form` is the same for all files of one form, whatever their rows and whatever has been corrected."""

    sheets: tuple[SheetReading, ...]
    notes: tuple[Note, ...]
    form: str
    corrections: Corrections
    sheet_names: tuple[str, ...] = ()  # all that can be asked for, hidden ones too
    encoding: str = ""  # of a text file

    @property
    def tables(self) -> tuple[Table, ...]:
        return tuple(table for sheet in self.sheets for table in sheet.tables)


def read_file(
    path: Path | str,
    corrections: Corrections | None = None,
    *,
    sheet: str | None = None,
    progress: Progress = no_progress,
) -> Reading:
    """All visible sheets, or the one that is named. Raises Problem where there is no table to give."""
    corrections = corrections or Corrections()
    book = open_file(Path(path), sheet, corrections.encoding, lambda done: progress(0.8 * done))
    return _read(book, str(path), corrections, progress)


def read_paste(
    formats: Mapping[str, bytes], corrections: Corrections | None = None, *, progress: Progress = no_progress
) -> Reading:
    """`formats` is what the clipboard offers, by MIME type. Plain text is UTF-8."""
    return _read(open_paste(formats, lambda done: progress(0.8 * done)), "", corrections or Corrections(), progress)


def _read(book: Book, file: str, corrections: Corrections, progress: Progress) -> Reading:
    sheets, notes = [], list(book.notes)
    for grid in book.grids:
        habits = habits_of(grid, book.delimiter, corrections)
        layouts, form = find_layouts(grid, habits, LayoutFix(), book.tidy)
        tables = []
        for layout in layouts:
            table, found = build_table(
                grid.name or column_name("sheet", habits.language),
                Source(file, grid.name),
                grid,
                layout,
                habits,
                corrections,
            )
            tables.append(table)
            notes += [replace(note, sheet=grid.name) for note in found]
        sheets.append(SheetReading(grid, tuple(layouts), tuple(tables), form))
    if not any(sheet.tables for sheet in sheets):
        raise Problem(msg("No table was found: there are no cells with values."))
    form = hashlib.sha256("".join(sorted({sheet.form for sheet in sheets})).encode()).hexdigest()[:16]
    return Reading(tuple(sheets), tuple(notes), form, corrections, book.sheet_names, book.encoding)
