"""A layout and its grid to a tidy table."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from calc_tools.model.decimals import Ints
from calc_tools.model.grid import BLANK, DATE, NUMBER, Grid, Indexes, is_unbroken
from calc_tools.model.marks import DITTO_MARKS
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.spec_text import in_unit, read_spec
from calc_tools.model.table import Column, Source, Status, Table
from calc_tools.sheets.cells import Cells, Doubt
from calc_tools.sheets.columns import read_column
from calc_tools.sheets.corrections import ColumnFix, Corrections
from calc_tools.sheets.habits import Habits
from calc_tools.sheets.layout.plan import Field, Layout
from calc_tools.sheets.notes import MOST_NAMED, Note, first_few


def build_table(
    name: str, source: Source, grid: Grid, layout: Layout, habits: Habits, corrections: Corrections
) -> tuple[Table, list[Note]]:
    columns, notes = [], []
    dittos = [code for code, text in enumerate(grid.texts) if text.lower() in DITTO_MARKS]
    sheet_rows: dict[int, Indexes] = {}  # fields share their rows, and so do the columns
    for title, field in zip(unique_names(each.name for each in layout.fields), layout.fields, strict=True):
        cells = _cells(grid, field, dittos)
        column = _column(title, field, cells, habits, corrections.columns.get(title, ColumnFix()))
        if field.made is None or field.dated:
            if id(field.rows) not in sheet_rows:
                sheet_rows[id(field.rows)] = np.where(field.rows < 0, np.int32(-1), grid.rows[field.rows])
            alike = field.columns.strides == (0,)
            places = grid.columns[field.columns[:1] if alike else field.columns]
            column = replace(
                column, cell_rows=sheet_rows[id(field.rows)], cell_columns=np.broadcast_to(places, len(field.rows))
            )
        columns.append(column)
        notes += [_note(column, cells, doubt) for doubt in _doubts(column, cells)]
    return Table(name, tuple(columns), np.arange(len(layout.fields[0].rows)), (source,), facts=layout.facts), notes


def unique_names(names: Iterable[str]) -> list[str]:
    taken: dict[str, int] = {}
    for name in names:
        free = name
        while free in taken:
            taken[name] += 1
            free = f"{name} ({taken[name]})"
        taken[free] = 1
    return list(taken)


def _cells(grid: Grid, field: Field, dittos: list[int]) -> Cells:
    if field.made is not None:
        return Cells(
            grid, np.where(np.isnan(field.made), BLANK, DATE if field.dated else NUMBER).astype(np.int32), field.made
        )
    rows = field.rows
    if field.columns.strides == (0,) and is_unbroken(rows):
        place = np.s_[rows[0] : rows[-1] + 1, field.columns[0]]  # a view, so a long column is not held twice
        codes, numbers = grid.codes[place], grid.numbers[place]
    else:
        codes = np.where(rows < 0, np.int32(BLANK), grid.codes[rows, field.columns])
        numbers = np.where(rows < 0, np.nan, grid.numbers[rows, field.columns])
    cells = Cells(grid, codes, numbers)
    if dittos and len(positions := np.flatnonzero(np.isin(codes, dittos))):
        _repeat_above(cells, positions)
    return cells


def _repeat_above(cells: Cells, positions: Ints) -> None:
    own = cells.codes != BLANK
    own[positions] = False
    above = np.maximum.accumulate(np.where(own, np.arange(len(own)), 0))[positions]
    sources = np.arange(len(own))
    sources[positions] = above
    cells.codes, cells.numbers = cells.codes[sources], cells.numbers[sources]


def _column(name: str, field: Field, cells: Cells, habits: Habits, fix: ColumnFix) -> Column:
    unit = field.unit if fix.unit is None else fix.unit
    column = read_column(name, cells, habits, unit, fix.kind, fix.role or field.role)
    if column.kind != "number":
        return column
    spec = field.spec
    if fix.spec is not None:
        spec = read_spec(fix.spec, habits.decimal_mark or ".", column.unit)
        if spec is None and fix.spec.strip():
            raise Problem(
                msg("“{text}” cannot be read as a spec. Write it like 10±0.05, 9.9~10.1 or ≤0.02.", text=fix.spec)
            )
    unit = column.unit or (spec.unit if spec and fix.unit is None else "")
    spec, house_limits = (each and in_unit(each, unit) for each in (spec, field.house_limits))
    return replace(column, unit=unit, spec=spec, house_limits=house_limits)


def _doubts(column: Column, cells: Cells) -> list[Doubt]:
    if column.typed:
        told = np.concatenate([np.zeros(0, np.int64), *(doubt.positions for doubt in cells.doubts)])
        unread = np.setdiff1d(np.flatnonzero(column.status == Status.TEXT), told)
        cells.doubt(msg("{column} has cells that could not be read and were not used: {cells}."), unread)
        cells.doubt(
            msg("{column} has error cells, which count as missing: {cells}."),
            np.flatnonzero(column.status == Status.ERROR),
        )
        cells.doubt(
            msg("{column} has readings beyond the measuring range, of which only the bound is known: {cells}."),
            np.flatnonzero(column.status >= Status.BELOW),
        )
    return cells.doubts


def _note(column: Column, cells: Cells, doubt: Doubt) -> Note:
    first = doubt.positions[:MOST_NAMED].tolist()
    named = [msg("{cell} “{text}”", cell=column.cell(each), text=cells.text(each)[:40]) for each in first]
    text = doubt.text.fill(column=column.name, cells=first_few(named, len(doubt.positions)))
    return Note(text, column.cell(first[0]) or "", "warning", doubt.choices)
