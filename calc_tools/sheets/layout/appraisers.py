"""A gauge study's sheet, whose groups of trials are by different people and not of different characteristics."""

import re

import numpy as np

from calc_tools.sheets.layout.labels import read_label
from calc_tools.sheets.layout.plan import Cell, Field, Layout
from calc_tools.sheets.layout.sheet import Sheet, indexes
from calc_tools.sheets.words import column_name, means


def level_name(sheet: Sheet, layout: Layout, header: Cell) -> str:
    """What the corner of a table calls the headers on this one's level: 測定者 for A, B and C."""
    row, column = (layout.header_row, header[1]) if layout.across else (header[0], layout.box[1])
    return read_label(sheet.label(row, column)).name


def appraiser_cells(sheet: Sheet, layout: Layout, groups: list[list[Field]]) -> list[Cell]:
    """For each field of these groups, the cell that names its appraiser. [] where they are no appraisers."""
    if len(groups) < 2 or len({len(group) for group in groups}) > 1 or not all(x[0].group for x in groups):
        return []
    places = {read_label(sheet.grid.text(*cell)).name: cell for cell in layout.header_cells[::-1]}
    cells = [places[x.group] for group in groups for x in group if x.group in places]
    if len(cells) < len(groups) * len(groups[0]):
        return []
    titled = all(means(re.sub(r"\W*[A-Z\d]$", "", group[0].group), "signature") for group in groups)
    return cells if titled or means(level_name(sheet, layout, cells[0]), "signature") else []


def add_appraisers(sheet: Sheet, layout: Layout, cells: list[Cell]) -> None:
    """A part's readings by several people are no subgroup, so the appraiser takes its place."""
    rows, columns = np.tile(indexes(cells).T, len(layout) // len(cells))
    appraiser = Field(column_name("appraiser", sheet.habits.language), rows, columns, is_label=True)
    labels = [x for x in layout.fields if x.is_label]
    kept = [x for x in labels if x.made is None] or labels
    layout.fields = [*kept, appraiser, *(x for x in layout.fields if not x.is_label)]
    layout.subgroup_size = 0
