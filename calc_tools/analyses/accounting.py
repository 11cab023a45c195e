"""Tell the user of every value that an analysis did not use, and where the used ones stand."""

from collections.abc import Iterable

import numpy as np

from calc_tools.model.address import range_name
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.report import Check, Use
from calc_tools.model.table import Status, Table

_MOST_NAMED = 5


def unused_value_checks(table: Table, uses: Iterable[Use]) -> list[Check]:
    checks = []
    for use in uses:
        if use.missing and (cells := _cells_with(table, use, Status.ERROR, Status.TEXT)):
            text = msg(
                "{column} has cells that could not be read and were not used: {cells}.",
                column=use.column.name,
                cells=cells,
            )
            checks.append(Check("warning", text, msg("Correct these cells if they should count.")))
        if use.censored and (cells := _cells_with(table, use, Status.BELOW)):
            text = msg(
                "{column} has readings below the measuring range: {cells}. Statistics without them read too high."
            )
            checks.append(Check("warning", text.fill(column=use.column.name, cells=cells)))
        if use.censored and (cells := _cells_with(table, use, Status.ABOVE)):
            text = msg(
                "{column} has readings above the measuring range: {cells}. Statistics without them read too low."
            )
            checks.append(Check("warning", text.fill(column=use.column.name, cells=cells)))
    return checks


def _cells_with(table: Table, use: Use, *statuses: Status) -> tuple[Shown, ...]:
    positions = np.flatnonzero(np.isin(use.column.status, statuses))
    cells: list[Shown] = []
    for position in positions[:_MOST_NAMED].tolist():
        row_id = int(table.row_ids[position])
        cell = use.column.cell(position) or msg("No. {number}", number=row_id + 1)
        typed = use.column.typed.get(row_id)
        cells.append(msg("{cell} “{text}”", cell=cell, text=typed[:40]) if typed else cell)
    if len(positions) > _MOST_NAMED:
        cells.append(msg("and {count} more", count=len(positions) - _MOST_NAMED))
    return tuple(cells)


def cells_of(use: Use) -> str:
    """The smallest range of the source sheet that holds the used values, or "" if they came from none."""
    if use.column.cell_rows is None or use.column.cell_columns is None:
        return ""
    rows, columns = use.column.cell_rows[use.positions], use.column.cell_columns[use.positions]
    rows, columns = rows[rows >= 0], columns[rows >= 0]
    return range_name(int(rows.min()), int(columns.min()), int(rows.max()), int(columns.max())) if len(rows) else ""


def use_in_words(use: Use) -> Message:
    """The column, its cells and its counts: 外径 (F2:F121): 118 used, 2 missing."""
    others = (
        (use.missing, msg("{count} missing")),
        (use.censored, msg("{count} beyond the measuring range")),
        (use.left_out, msg("{count} left out")),
        (use.unpaired, msg("{count} in incomplete rows")),
    )
    counts = (
        msg("{count} used", count=len(use.positions)),
        *(text.fill(count=count) for count, text in others if count),
    )
    if cells := cells_of(use):
        return msg("{column} ({cells}): {counts}", column=use.column.name, cells=cells, counts=counts)
    return msg("{name}: {value}", name=use.column.name, value=counts)
