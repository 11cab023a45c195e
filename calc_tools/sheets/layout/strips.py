"""Tables that stand side by side."""

from itertools import pairwise, takewhile

import numpy as np

from calc_tools.model.grid import Indexes
from calc_tools.sheets.layout.sheet import BLANK, TEXT, Sheet, indexes
from calc_tools.sheets.words import SPEC_PARTS, means


def side_by_side(sheet: Sheet, head: list[int], body: Indexes, columns: list[int]) -> list[list[int]]:
    """A block's columns, cut where one table ends and another begins."""
    if not len(body) or len(columns) < 2:
        return [columns]
    rows = indexes([*head, *body[:2000]])
    part = sheet.part(rows, columns)
    # A footnote under an empty column does not join its neighbours.
    full = part[(part != BLANK).sum(1) > 1]
    used = [x for x, has in zip(columns, full.any(0), strict=True) if has] or columns
    names = {x: sheet.label(head[-1], x) if head else "" for x in columns}
    gaps = {
        x
        for before, x in pairwise(used)
        if x > before + 1 and not any((row, x - 1) in sheet.anchors for row in rows[:8].tolist())
    }
    strips = [[used[0]]]
    for index, column in enumerate(used[1:], 1):
        again = (
            names[column] == names[strips[-1][0]]
            and len(strips[-1]) > 1
            and bool(sheet.sorts[head, column].any())
            and means(names[column], "number", "date", "time", "item", "lot", "subgroup")
        )
        right = [column, *takewhile(lambda x: x not in gaps, used[index + 1 :])] if column in gaps else []
        if again or (right and _stands_alone(sheet, rows, strips[-1], right, names)):
            strips.append([])
        strips[-1].append(column)
    return strips


def _stands_alone(sheet: Sheet, rows: Indexes, left: list[int], right: list[int], names: dict[int, str]) -> bool:
    if means(names[right[0]], "number", "date", "time", "item", "subgroup") and len(right) > 1:
        return len(left) > 1
    if any(means(names[x], "item", *SPEC_PARTS) for x in left) and names[right[0]]:
        return False
    first, second = (np.flatnonzero(sheet.part(rows, side).any(1)) for side in (left, right))
    labelled = sheet.usual_sorts(rows, right[:1])[right[0]] == TEXT
    return len(right) > 1 and (first[0] != second[0] or first[-1] != second[-1]) and (labelled or not names[right[0]])
