"""Defects over the number inspected, from a log that may repeat that number on the row of each defect type."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from calc_tools.analyses.common.inputs import require_all, require_counts
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import NUMBER, Choice, Param, Words
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.message import msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.request import Condition

_WAYS = {"each_row": Choice(msg("Add up every row")), "each_lot": Choice(msg("Once for each lot or day"))}
Way = Literal["each_row", "each_lot"] | None
Inspected = Annotated[Way, Param(msg("How to total the number inspected"), choices=_WAYS, advanced=True)]
Matching = Annotated[tuple[Condition, ...], Param(msg("Count the rows where"), advanced=True)]
Size = Annotated[
    str | None,
    Param(
        msg("Number inspected (for rates)"),
        NUMBER,
        words=Words(
            "検査数, 生産数, 不良率, 不適合品率",
            "inspected, defect rate, reject rate, proportion",
            "검사수, 생산수, 불량률",
        ),
    ),
]
ONCE_PER_LOT = msg("The number inspected repeats within each lot or day, so it was counted once.")


def inspection_of_row(data: Data, sizes: Readings, way: Way, groups: Ints | None = None) -> Ints:
    """Numbers the inspections from 0. Rows share one when their lot, day, group and number inspected agree."""
    keys = [each.values[sizes.positions] for each in data.table.columns if each.role == "lot" or each.kind == "date"]
    if not keys or way == "each_row":
        return np.arange(len(sizes))
    lot = np.zeros(len(sizes), np.int64) if groups is None else groups
    for key in keys:
        codes = np.unique(key, return_inverse=True)[1]
        _, firsts, lot, rows = np.unique(lot * len(key) + codes, True, True, True)
    repeats = (rows > 1).any() and (sizes.values == sizes.values[firsts][lot]).all()
    if repeats and way is None and len(np.unique(sizes.values[firsts][rows > 1])) < 3:
        text = msg("{column} is the same on every row of a lot or day. Is it for each row, or for the whole lot?")
        raise NeedsInput(text.fill(column=sizes.column.name), "inspected", tuple(_WAYS))
    if not repeats and (rows > 1).any() and way == "each_lot":
        text = msg("{column} differs within a lot or day, so it cannot count once for each.")
        raise Problem(text.fill(column=sizes.column.name))
    return lot if repeats else np.arange(len(sizes))


@dataclass(frozen=True)
class Inspections:
    counts: Floats
    sizes: Floats
    groups: Ints
    merged: bool  # several rows made up one inspection


def inspections(
    data: Data, counts: Readings, groups: Ints, size: str | None, way: Way, matching: Sequence[Condition]
) -> Inspections:
    """With no `size`, each row is one piece. `matching` singles out defects without shrinking the number inspected."""
    require_counts(data, counts)
    chosen = counts.values * data.matching(matching)[counts.positions]
    if size is None:
        return Inspections(chosen, np.ones(len(counts)), groups, False)
    column = data.table.column(size)
    # Dropping such rows would lose their defects while the lot's number inspected, on another row, stays.
    left_out = data.left_out(counts.column.name) | data.left_out(column.name)
    if len(unsized := np.flatnonzero((counts.column.values > 0) & np.isnan(column.values) & ~left_out)):
        text = msg("{row} has no number inspected, so no rate can be given. Fill it in or leave the row out.")
        raise Problem(text.fill(row=data.row_name(int(unsized[0]))))
    sizes = Readings(column, column.values[counts.positions], counts.positions, counts.row_ids)
    require_counts(data, sizes)
    inspection = inspection_of_row(data, sizes, way, groups)
    totals, firsts = np.bincount(inspection, chosen).astype(float), np.unique(inspection, return_index=True)[1]
    rule = msg("{column} at {row} comes to more than were inspected. Correct that row.")
    require_all(data, counts, totals[inspection] <= sizes.values, rule)
    return Inspections(totals, sizes.values[firsts], groups[firsts], len(totals) < len(counts))
