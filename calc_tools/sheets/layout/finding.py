"""Find a sheet's tables."""

import numpy as np

from calc_tools.model.address import column_letters
from calc_tools.model.grid import BLANK, Grid
from calc_tools.sheets.corrections import LayoutFix
from calc_tools.sheets.habits import Habits
from calc_tools.sheets.layout.labels import read_label
from calc_tools.sheets.layout.plan import Field, Layout


def find_layouts(grid: Grid, habits: Habits, fix: LayoutFix, tidy: bool) -> tuple[list[Layout], str]:
    """The tables, and a signature of the sheet's form."""
    filled = grid.codes != BLANK
    rows = np.flatnonzero(filled.any(1)).astype(np.int32)
    if not len(rows):
        return [], ""
    header = int(rows[0]) if (grid.codes[rows[0]] >= BLANK).all() else -1
    rows = rows[rows > header]
    fields = []
    for column in np.flatnonzero(filled.any(0)).tolist():
        label = read_label(grid.text(header, column) if header >= 0 else "")
        name = label.name or column_letters(int(grid.columns[column]))
        fields.append(Field(name, rows, np.broadcast_to(np.int32(column), len(rows)), label.unit, label.spec))
    return [Layout(fields, (0, 0, grid.height - 1, grid.width - 1), header_row=header)], "|".join(
        x.name for x in fields
    )
