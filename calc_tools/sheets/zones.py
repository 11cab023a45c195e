"""What each cell of a sheet was taken for, so that the user can see it and point at what is wrong."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from calc_tools.model.grid import BLANK, Box, Grid
from calc_tools.sheets.corrections import Area
from calc_tools.sheets.reading import SheetReading


class Zone(IntEnum):
    IGNORED = 0
    HEADER = 1
    READING = 2
    LABEL = 3  # dates, lots, marks and remarks
    SPEC = 4


def zones_of(sheet: SheetReading) -> NDArray[np.uint8]:
    """A Zone for each position in the grid."""
    zones = np.zeros(sheet.grid.codes.shape, np.uint8, order="F")
    for layout, table in zip(sheet.layouts, sheet.tables, strict=True):
        for field, column in zip(layout.fields, table.columns, strict=True):
            if field.made is None or field.dated:
                own = field.rows >= 0
                zones[field.rows[own], field.columns[own]] = Zone.READING if column.is_characteristic else Zone.LABEL
        for cells, zone in ((layout.spec_cells, Zone.SPEC), (layout.header_cells, Zone.HEADER)):
            if cells:
                zones[tuple(np.array(cells).T)] = zone
    return zones


def area_of(grid: Grid, box: Box) -> Area:
    """A selection as a correction that still holds when the sheet has grown."""
    top, left, bottom, right = box
    return Area(
        top=int(grid.rows[top]),
        left=int(grid.columns[left]),
        rows_after=int((grid.codes[bottom + 1 :] != BLANK).any(1).sum()),
        columns_after=int((grid.codes[:, right + 1 :] != BLANK).any(0).sum()),
    )
