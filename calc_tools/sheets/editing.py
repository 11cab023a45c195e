"""Text typed into a table's cells, read as it would be from a file."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime

import numpy as np

from calc_tools.model.dates import read_date
from calc_tools.model.decimals import shown_places
from calc_tools.model.numbers import read_quantity
from calc_tools.model.table import Column, Status, Table
from calc_tools.sheets.cells import Cells, number_of, status_of_unread
from calc_tools.sheets.columns import read_column
from calc_tools.sheets.habits import Habits
from calc_tools.sheets.sources.builder import GridBuilder
from calc_tools.sheets.sources.fields import add_text_rows


def with_typed_cells(table: Table, texts: Mapping[tuple[int, str], str]) -> Table:
    """`texts` goes by row id and column name. Rows that the table no longer has are passed over."""
    positions = table.positions_of([row_id for row_id, _ in texts])
    position_of = dict(zip(table.row_ids[positions].tolist(), positions.tolist(), strict=True))
    edits: defaultdict[str, list[tuple[int, int, str]]] = defaultdict(list)
    for (row_id, name), text in texts.items():
        if row_id in position_of:
            edits[name].append((row_id, position_of[row_id], text.strip()))
    for name, cells in edits.items():
        table = table.with_column(_edited(_fitted(table.column(name), [text for _, _, text in cells]), cells))
    return table


def _fitted(column: Column, texts: list[str]) -> Column:
    """A column that is still empty takes the kind of what is typed into it."""
    if column.spec or column.typed or (column.status != Status.MISSING).any() or not any(texts):
        return column
    builder = GridBuilder()
    add_text_rows(builder, [[text] for text in texts])
    grid = builder.grid("")
    found = read_column(
        column.name,
        Cells(grid, grid.codes[:, 0], grid.numbers[:, 0]),
        Habits(date_order="ymd", about=datetime.now()),
        column.unit,
    )
    values = np.full(len(column.values), {"number": np.nan, "date": None}.get(found.kind, -1), found.values.dtype)
    return replace(column, kind=found.kind, values=values, labels=(), unit=found.unit)


def _edited(column: Column, cells: list[tuple[int, int, str]]) -> Column:
    values, status, typed = column.values.copy(), column.status.copy(), dict(column.typed)
    bounds = None if column.bounds is None else column.bounds.copy()
    code_of = {label: code for code, label in enumerate(column.labels)}
    known = np.flatnonzero(status == Status.PRESENT)
    year = values[known[-1]].item().year if column.kind == "date" and len(known) else date.today().year  # for 4/1
    for row_id, position, text in cells:
        if column.kind == "number":
            number, found = number_of(text, read_quantity(text) or read_quantity(text, ","), column.unit)
            values[position] = number if found == Status.PRESENT else np.nan
            if bounds is None and found >= Status.BELOW:
                bounds = np.full(len(values), np.nan)
            if bounds is not None:
                bounds[position] = number if found >= Status.BELOW else np.nan
        elif column.kind == "date":
            moment = read_date(text) or read_date(text, "ymd", year)
            values[position], found = moment, Status.PRESENT if moment else status_of_unread(text)
        else:
            values[position] = code_of.setdefault(text, len(code_of)) if text else -1
            found = Status.PRESENT if text else Status.MISSING
        status[position] = found
        typed.pop(row_id, None)
        if text and found != Status.PRESENT:
            typed[row_id] = text
    decimals = max(column.decimals, shown_places(values)) if column.kind == "number" else 0
    return replace(
        column, values=values, status=status, labels=tuple(code_of), decimals=decimals, bounds=bounds, typed=typed
    )
