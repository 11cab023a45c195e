"""A file or a paste to tables, in three steps: grid, layout, cells."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from calc_tools.model.grid import Grid
from calc_tools.model.message import Language, msg
from calc_tools.model.problem import Problem, Progress, no_progress
from calc_tools.model.report import LEVELS
from calc_tools.model.table import Source, Table
from calc_tools.sheets.checking import check_sheet
from calc_tools.sheets.corrections import Corrections, LayoutFix
from calc_tools.sheets.grid_notes import grid_notes
from calc_tools.sheets.habits import habits_of
from calc_tools.sheets.layout.finding import find_layouts, form_of
from calc_tools.sheets.layout.joining import share_specs
from calc_tools.sheets.layout.plan import Layout
from calc_tools.sheets.layout.sheet import Sheet
from calc_tools.sheets.notes import Note
from calc_tools.sheets.sources.builder import Book
from calc_tools.sheets.sources.opening import open_file, open_paste
from calc_tools.sheets.suspicious import suspicious_readings
from calc_tools.sheets.tables import build_table, unique_names
from calc_tools.sheets.words import column_name

__all__ = ["Corrections", "Reading", "SheetReading", "read_file", "read_paste"]
_NO_FORM = "no header"


@dataclass(frozen=True, eq=False)
class SheetReading:
    """`layouts` and `tables` go in pairs. `form` is the key of this sheet in Corrections.layouts."""

    grid: Grid
    layouts: tuple[Layout, ...]
    tables: tuple[Table, ...]
    form: str


@dataclass(frozen=True, eq=False)
class Reading:
    """`form` is the same for all files of one form, whatever their rows and whatever has been corrected.

    It is "" for cells without a header, whose corrections must not be remembered.
    """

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
    language: Language = "en",
) -> Reading:
    """All visible sheets, or the one that is named. Raises Problem where there is no table to give.

    `language` is the user's, and counts only for cells that hold no words.
    """
    corrections = corrections or Corrections()
    book = open_file(Path(path), sheet, corrections.encoding, lambda done: progress(0.8 * done))
    reading = _read(book, str(path), corrections, progress, language)
    if corrections.encoding and book.encoding:  # the next file is first seen with the letters that were corrected away
        with suppress(Problem):
            return replace(reading, form=read_file(path, sheet=sheet).form)
    return reading


def read_paste(
    formats: Mapping[str, bytes],
    corrections: Corrections | None = None,
    *,
    progress: Progress = no_progress,
    language: Language = "en",
) -> Reading:
    """`formats` is what the clipboard offers, by MIME type. Plain text is UTF-8."""
    return _read(
        open_paste(formats, lambda done: progress(0.8 * done)), "", corrections or Corrections(), progress, language
    )


def _read(book: Book, file: str, corrections: Corrections, progress: Progress, language: Language) -> Reading:
    found = [_lay_out(grid, book, corrections, language) for grid in book.grids]
    share_specs([layout for _, layouts, _ in found for layout in layouts])
    real = [x for _, layouts, _ in found for x in layouts if len(x) and not x.is_cover]
    real = real or [x for _, layouts, _ in found for x in layouts if len(x)]
    if not real:
        if any(layouts for _, layouts, _ in found):
            raise Problem(msg("There are headers, but no readings under them."))
        raise Problem(book.notes[0].text if book.notes else msg("No table was found: there are no cells with values."))
    found = [(sheet, [x for x in layouts if x in real], form) for sheet, layouts, form in found]
    names = iter(unique_names(name for sheet, layouts, _ in found for name in _table_names(sheet, layouts)))
    sheets, notes = [], list(book.notes)
    for index, (sheet, layouts, form) in enumerate(found):
        progress(0.85 + 0.15 * index / len(found))
        grid, tables = sheet.grid, []
        own = grid_notes(grid, layouts, corrections)
        for layout in layouts:
            habits = replace(sheet.habits, about=layout.about)
            table, doubts = build_table(next(names), Source(file, grid.name), grid, layout, habits, corrections)
            tables.append(table)
            own += [*layout.notes, *doubts, *suspicious_readings(table), *check_sheet(sheet, layout, table)]
        notes += [replace(note, sheet=grid.name) for note in own]
        if grid.codes.size:
            sheets.append(SheetReading(grid, tuple(layouts), tuple(tables), form))
    notes.sort(key=lambda note: (not note.choices or note.level == "info", -LEVELS.index(note.level)))
    form = _signature(sorted({sheet.form for sheet in sheets} - {_NO_FORM}))
    return Reading(tuple(sheets), tuple(notes), form, corrections, book.sheet_names, book.encoding)


def _lay_out(grid: Grid, book: Book, corrections: Corrections, language: Language) -> tuple[Sheet, list[Layout], str]:
    """The form is known by the uncorrected layout, which is all that the next file has to show."""
    sheet = Sheet.of(
        grid,
        habits_of(grid, book.delimiter, corrections, language),
        grid.hidden_rows if corrections.skip_hidden_rows else (),
    )
    layouts = find_layouts(sheet, LayoutFix(), book.tidy)
    form = _signature(form_of(layouts)) or _NO_FORM
    if form in corrections.layouts:
        layouts = find_layouts(sheet, corrections.layouts[form], book.tidy)
    largest = max((len(layout) * len(layout.fields) for layout in layouts), default=0)
    return sheet, sorted(layouts, key=lambda layout: 10 * len(layout) * len(layout.fields) < largest), form


def _signature(parts: list[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16] if parts else ""


def _table_names(sheet: Sheet, layouts: list[Layout]) -> list[str]:
    name = sheet.grid.name or column_name("sheet", sheet.habits.language)
    captions = [layout.caption.strip("■□●◆【】 ")[:30] if len(layouts) > 1 else "" for layout in layouts]
    return [f"{name} {caption}".strip() for caption in captions]
