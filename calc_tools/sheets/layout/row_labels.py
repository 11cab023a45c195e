"""The columns that name the rows: numbers, days and lots, which are often written once for several rows."""

import re
from dataclasses import replace

import numpy as np

from calc_tools.sheets.layout.frame import Frame
from calc_tools.sheets.layout.labels import one_line
from calc_tools.sheets.layout.plan import Field
from calc_tools.sheets.layout.sheet import BLANK, DATE, TEXT, Sheet
from calc_tools.sheets.words import column_name, means


def numbers_rows(frame: Frame, column: int, field: Field) -> bool:
    """1, 2, 3 in a first column that has no name of its own, or that also holds the labels of spec and summary rows."""
    sheet = frame.sheet
    shared = any(sheet.sorts[row, column] == TEXT for row in frame.roles) or means(field.name, "item")
    if (
        len(frame.columns) < 2
        or not frame.head
        or field.unit
        or not (shared or not field.leaf)
        or means(field.name, "subgroup", "lot", "date")
    ):
        return False
    return bool((np.diff(sheet.numbers(frame.body, column)) == 1).all())


def sample_labels(frame: Frame, column: int, usual: int) -> Field | None:
    """What was a header row: sample numbers, days or lots."""
    sheet = frame.sheet
    texts = {sheet.label(row, column) for row in frame.body.tolist()} - {""}
    if not texts or all(means(text, "reading") for text in texts) or all(means(text, "weekday") for text in texts):
        return None
    corners = [one_line(sheet.grid.text(row, column)) for row in frame.head]
    corner = next(
        (text for text in corners if means(text, "date", "time", "lot", "subgroup")),
        corners[0] if len(corners) == 1 else "",
    )
    corner = re.split(r"[＼\\]", corner)[-1]
    own = corner and not means(corner, "item") and corner.lower().strip(".") != "no"
    what = "date" if usual == DATE else "shift" if all(means(text, "shift") for text in texts) else "sample"
    name = corner if own else column_name(what, sheet.habits.language)
    field = Field(name, frame.body, np.broadcast_to(np.int32(column), len(frame.body)), is_label=True, leaf=name)
    return filled_down(sheet, field if own or what != "sample" else replace(field, role="identifier"))


def through_merges(sheet: Sheet, field: Field) -> Field:
    rows = field.rows
    for top, left, bottom, right in sheet.grid.merges:
        if (
            bottom > top
            and len(rows)
            and left <= field.columns[0] <= right
            and left == field.columns[0]
            and top >= field.rows[0]
        ):
            rows = rows.copy() if rows is field.rows else rows
            rows[slice(*np.searchsorted(field.rows, (top, bottom + 1)))] = top
    return replace(field, rows=rows)


def filled_down(sheet: Sheet, field: Field) -> Field:
    """A day or lot that is written on its first row alone holds for the rows below."""
    field = through_merges(sheet, field)
    if not len(field.rows) or means(field.name, "remark"):
        return field
    column = int(field.columns[0])
    own = sheet.sorts[:, column][field.rows] != BLANK
    if not own[0] or own.mean() > 0.75:
        return field
    rows = field.rows[own]
    same = (
        (np.diff(sheet.grid.codes[rows, column]) == 0)
        & ~(np.abs(np.diff(sheet.grid.numbers[rows, column])) > 0)
        & (np.diff(rows) == 1)
    )
    if same.any() or (
        len(rows) == 1 and sheet.sorts[rows[0], column] == TEXT and not means(field.name, "lot", "part", "item")
    ):
        return field
    return replace(field, rows=field.rows[np.maximum.accumulate(np.where(own, np.arange(len(own)), 0))])
