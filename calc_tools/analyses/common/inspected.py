"""Defects over the number inspected, from a log that may repeat that number on the row of each defect type."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, get_args

import numpy as np

from calc_tools.analyses.common.defect_log import Way, kind_columns, layout_of, named_kinds
from calc_tools.analyses.common.inputs import count_only, read_together, require_all, require_counts, subset
from calc_tools.analyses.common.judging import mark_verdicts
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import NUMBER, Choice, Defects, Param, Words
from calc_tools.analyses.repeating import shortened
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.display import Num
from calc_tools.model.message import msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, Use
from calc_tools.model.request import Condition
from calc_tools.model.table import Status, Table

_INSPECTED_NAME = re.compile(
    r"検査|生産|投入|抜取|검사|생산|투입|inspected|produced|checked|sample size", re.IGNORECASE
)
_WAYS = {
    "each_row": Choice(msg("Add up every row")),
    "each_lot": Choice(msg("Once for each lot or day, and each line or machine")),
    "whole_lot": Choice(msg("Once for each lot or day")),
}
Inspected = Annotated[Way | None, Param(msg("How to total the number inspected"), choices=_WAYS, advanced=True)]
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


def is_rate(table: Table, value: str | None, size: str | None) -> bool:
    return bool(size) or (value is not None and table.column(value).kind == "mark")


def defects_in(table: Table, name: str | None, params: Mapping[str, Any]) -> Defects:
    """Where the column `name` holds defects, and the parameters are not yet validated."""
    way = params.get("inspected")
    kinds = kind_columns(table, params.get("size"), way if way in get_args(Way) else None)
    found = np.ones(len(table), bool)
    if name and (column := table.column(name)):
        found = mark_verdicts(column)[1] if column.kind == "mark" else column.values > 0
    return Defects(kinds, table.row_ids[found])


def read_counts(data: Data, name: str, *others: str) -> Readings:
    """Marks count 1 for a fail. A row that names no kind of defect and no number says that none was found."""
    column = data.table.column(name)
    if column.kind == "mark":
        readings = data.readings(name, *others)
        passed, failed, _ = (each[readings.positions] for each in mark_verdicts(column))
        rule = msg("{column} must hold pass or fail marks, but {row} is “{value}”. Decide it, or leave the row out.")
        require_all(data, readings, passed | failed, rule)
        return replace(readings, values=failed.astype(float))
    if kinds := [data.table.column(each.name) for each in named_kinds(data.whole_table)]:
        none = np.logical_and.reduce([each.status == Status.MISSING for each in (column, *kinds)])
        filled = replace(column, values=np.where(none, 0, column.values), status=column.status * ~none)
        data = replace(data, table=data.table.with_column(filled))
    readings = read_together(data, [name], others)[0]
    data.uses[column.name] = replace(data.uses[column.name], column=column)
    return readings


@dataclass(frozen=True)
class Inspections:
    counts: Floats
    sizes: Floats
    groups: Ints


@dataclass(frozen=True, eq=False)
class Log:
    """The rows that count towards a rate. The arrays have an entry for each."""

    readings: Readings
    counts: Floats  # of the kinds that were singled out
    inspection: Ints
    sizes: Floats  # of the row's inspection
    checks: tuple[Check, ...] = ()

    def by(self, groups: Ints) -> Inspections:
        """An inspection counts once in each group that it has a row in. Rows of the group -1 are not used."""
        rows = np.flatnonzero(groups >= 0)
        pairs = groups[rows] * (int(self.inspection.max(initial=0)) + 1) + self.inspection[rows]
        _, firsts, codes = np.unique(pairs, return_index=True, return_inverse=True)
        counts = np.bincount(codes, self.counts[rows]).astype(float)
        return Inspections(counts, self.sizes[rows[firsts]], groups[rows[firsts]])


def read_log(data: Data, counts: Readings, size: str | None, way: Way | None, matching: Sequence[Condition]) -> Log:
    """With no `size`, each row is one piece. `matching` singles out defects without shrinking the number inspected."""
    chosen = counts.values * data.counted(matching)[counts.positions]
    if size is None:
        return Log(counts, chosen, np.arange(len(counts)), np.ones(len(counts)))
    whole, column = data.whole_table, data.table.column(size)
    layout, in_whole = layout_of(whole, size, way), data.positions_in_whole
    of_row = layout.inspection[in_whole]
    size_of_row = np.where(of_row >= 0, whole.column(size).values[of_row], np.nan)
    left_out = data.left_out(column.name)
    sizes, found = size_of_row[counts.positions], (counts.values > 0) & ~left_out[counts.positions]
    if (unsized := found & np.isnan(sizes)).any():
        text = msg("{row} has no number inspected, so no rate can be given. Fill it in or leave the row out.")
        raise Problem(text.fill(row=data.row_name(int(counts.positions[unsized.argmax()]))))
    rule = msg("{column} must be over zero, but {row} is {value}. Correct it, or leave the row out.")
    impossible = ((sizes < 0) & ~left_out[counts.positions]) | (found & (sizes == 0))
    require_all(data, replace(counts, column=column), ~impossible, rule)
    used = (sizes > 0) & ~left_out[counts.positions]  # a day off has no rate
    if not used.any():
        raise Problem(msg("Nothing was inspected in one of the groups, so it has no rate."))
    readings = subset(counts, used)
    count_only(data, readings.positions, as_unpaired=True)
    inspection = of_row[readings.positions]
    uncounted = (size_of_row > 0) & ~np.isin(of_row, inspection) & ~left_out & ~data.left_out(counts.column.name)
    data.uses[column.name] = Use(
        column,
        np.flatnonzero(np.isin(in_whole, inspection)),
        missing=int(np.count_nonzero((of_row < 0) & ~left_out)),
        left_out=int(np.count_nonzero(left_out)),
        unpaired=int(np.count_nonzero(uncounted)),
    )
    checks = []
    if layout.merged:
        checks.append(
            Check("info", msg("The number inspected repeats within each lot or day, so it was counted once."))
        )
    if len(odd := np.flatnonzero(np.isin(in_whole, layout.odd))):
        text = msg("{column} differs within a lot or day, and each number counted as an inspection: {rows}.")
        step = msg("Check them for a slip in measuring or typing.")
        checks.append(Check("warning", text.fill(column=column.name, rows=shortened(data.row_names(odd))), step))
    if len(blank := np.flatnonzero(uncounted & (counts.column.status == Status.MISSING))):
        text = msg("{column} is blank where pieces were inspected, and these rows are not in the rate: {rows}.")
        text = text.fill(column=counts.column.name, rows=shortened(data.row_names(blank)))
        checks.append(Check("warning", text, msg("If a blank means that none was found, enter 0.")))
    return Log(readings, chosen[used], inspection, sizes[used], tuple(checks))


def repeated_total_checks(data: Data, readings: Readings) -> list[Check]:
    """A plain sum of the number inspected is too large where a log repeats it for each kind of defect."""
    name = readings.column.name
    if not _INSPECTED_NAME.search(name) or not named_kinds(data.whole_table):
        return []
    try:
        layout = layout_of(data.whole_table, name, None)
    except NeedsInput:
        layout = layout_of(data.whole_table, name, "each_lot")
    firsts = np.unique(layout.inspection[data.positions_in_whole[readings.positions]], return_index=True)[1]
    if len(firsts) == len(readings):
        return []
    text = msg("{column} repeats within each lot or day. Counted once for each, it comes to {total}, not to its sum.")
    return [Check("warning", text.fill(column=name, total=Num(float(readings.values[firsts].sum()))))]


def inspected_formula(data: Data, size: str, total: float) -> str | None:
    """None where a lot's number stands on a row that was not chosen, or counts in several groups."""
    use = data.uses[data.table.column(size).name]
    return f"SUM({data.placeholder(size)})" if math.isclose(use.column.values[use.positions].sum(), total) else None


def read_defectives(
    data: Data, counts: Readings, size: str | None, way: Way | None, matching: Sequence[Condition]
) -> Log:
    """A log of whole pieces, of which no more can be defective than were inspected."""
    require_counts(data, counts)
    log = read_log(data, counts, size, way, matching)
    if size:
        require_counts(data, replace(log.readings, column=data.table.column(size), values=log.sizes))
    rule = msg("{column} at {row} comes to more than were inspected. Correct that row.")
    require_all(data, log.readings, np.bincount(log.inspection, log.counts)[log.inspection] <= log.sizes, rule)
    return log
