"""The rows in order of time: the places along a chart that they fall into, and the latest day or lot."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from calc_tools.analyses.data import Data
from calc_tools.analyses.grouping import Names, date_column, group_rows, rows_by_day, runs_if_reused, time_order
from calc_tools.model.decimals import Ints, Mask
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.report import Check
from calc_tools.model.request import Period
from calc_tools.model.table import Column, Status, Table

_FEWEST_LOTS = 5  # with fewer, a chart of single readings tells more than one of lots
_LARGEST_LOT = 50


def _with_role(table: Table, role: str) -> Column | None:
    return next((column for column in table.columns if column.role == role), None)


def lot_and_day_columns(table: Table) -> tuple[Column | None, ...]:
    """What may group the rows, likeliest first."""
    return _with_role(table, "subgroup"), _with_role(table, "lot"), date_column(table)


def put_in_time_order(data: Data) -> list[Check]:
    """Turn a newest-first table round, and sort any other by day. Call it before reading a column."""
    column = date_column(data.table)
    if column is None or (order := time_order(column)) == "oldest_first":
        return []
    if order == "newest_first":
        data.table = data.table.take(np.arange(len(data.table))[::-1])
        return [Check("info", msg("The table has the newest row first, so it was read from the bottom up."))]
    # With a second column of dates, or subgroups of so many rows, the sheet's own order may be the meant one.
    in_doubt = (
        sum(each.kind == "date" for each in data.table.columns) > 1
        or str(data.request.params.get("subgroup_size", 1)) != "1"
    )
    if not in_doubt:
        data.table = data.table.take(rows_by_day(column))
        return [Check("info", msg("The rows were put in order of {column}.", column=column.name))]
    text = msg("The rows are not in order of {column}. Stability and the within σ go by the order of the rows.")
    return [Check("warning", text.fill(column=column.name), msg("Put the rows in the order in which they were made."))]


@dataclass(frozen=True, eq=False)
class Slots:
    """The places along a chart. Every row belongs to one, whether or not it has a reading."""

    of_row: Ints
    labels: Sequence[Shown]  # for the axis
    names: Sequence[Shown]  # for sentences
    formed: Message | None = None  # how, unless each row is a place of its own
    column: Column | None = None
    checks: tuple[Check, ...] = ()

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def in_order(self) -> bool:
        return bool((self.of_row[1:] >= self.of_row[:-1]).all())


def row_slots(data: Data) -> Slots:
    rows = np.arange(len(data.table))
    names = data.row_names(rows)
    return Slots(rows, names, names)


def slots_of_size(data: Data, size: int) -> Slots:
    if size == 1:
        return row_slots(data)
    names = data.row_names(np.arange(0, len(data.table), size))
    return Slots(np.arange(len(data.table)) // size, names, names, msg("Subgroups: every {size} rows.", size=size))


def slots_by(data: Data, column: Column, period: Period | None = None) -> Slots:
    if column.kind == "date" and period is None and len(np.unique(column.values)) * 2 > len(column.values):
        period = "day"  # each reading has a time of its own
    groups = group_rows(column, period=period, as_they_come=True)
    codes, checks = groups.codes, []
    if blanks := int(np.count_nonzero(codes < 0)):
        if blanks * 2 >= len(codes):
            codes = codes[np.maximum.accumulate(np.where(codes < 0, 0, np.arange(len(codes))))]
            text = msg("{count} rows have no {column}. Each was put with the row above it.")
        else:
            text = msg("{count} rows have no {column}. They were kept, as subgroups of their own.")
        checks.append(Check("info", text.fill(count=blanks, column=column.name)))
    begins = np.diff(codes, prepend=-2) != 0
    run_of_row = np.cumsum(begins) - 1
    if runs_if_reused(codes) is not None:
        keys = run_of_row
        text = msg("The values of {column} come round again, so each unbroken run of rows is one subgroup.")
        checks.append(Check("info", text.fill(column=column.name)))
    else:
        keys = np.where(codes < 0, -1 - run_of_row, codes)
    _, first, inverse = np.unique(keys[begins], return_index=True, return_inverse=True)
    order = np.argsort(first)
    first, dates = np.flatnonzero(begins)[first[order]], date_column(data.table)

    def label(slot: int) -> Shown:
        return groups.names[int(codes[first[slot]])] if codes[first[slot]] >= 0 else msg("(blank)")

    def name(slot: int) -> Shown:
        lot = msg("No. {number}", number=label(slot)) if column.kind == "number" else label(slot)
        day = dates.shown(int(first[slot])) if dates and column.kind != "date" else None
        return msg("{lot} ({day})", lot=lot, day=day) if day else lot

    formed = msg("Subgroups: by {column}.", column=column.name)
    return Slots(
        np.argsort(order)[inverse][run_of_row],
        Names(len(first), label),
        Names(len(first), name),
        formed,
        column,
        tuple(checks),
    )


def natural_slots(data: Data, *, needed: bool = False) -> Slots:
    """The table's own subgroups, or its lots where they can serve. If subgroups are `needed`, days will do too."""
    for column in lot_and_day_columns(data.table):
        if (
            column is None
            or not len(data.table)
            or (column.kind == "date" and column.role != "subgroup" and not needed)
        ):
            continue
        slots = slots_by(data, column)
        size = np.median(np.bincount(slots.of_row))
        telling = needed or column.role == "subgroup" or (len(slots) >= _FEWEST_LOTS and size <= _LARGEST_LOT)
        if size > 1 and telling and (needed or len(slots) > 1):
            assert slots.formed
            return replace(slots, checks=(Check("info", slots.formed), *slots.checks))
    return row_slots(data)


@dataclass(frozen=True, eq=False)
class Latest:
    rows: Mask
    name: Shown


def latest(table: Table, filled: Mask) -> Latest | None:
    """The last day with an entry, or else the last lot. None where the table has no earlier one to set it against."""
    for column in lot_and_day_columns(table)[::-1]:
        if column is None or not len(known := np.flatnonzero(filled & (column.status == Status.PRESENT))):
            continue
        keys = column.values.astype("datetime64[D]") if column.kind == "date" else column.values
        last = int(known[keys[known].argmax()] if column.kind == "date" else known[-1])
        rows = keys == keys[last]
        if column.kind != "date" and (runs := runs_if_reused(group_rows(column).codes)) is not None:
            rows = runs == runs[last]
        if not rows[known].all():
            name = keys[last].item() if column.kind == "date" else column.shown(last)
            return Latest(rows, msg("No. {number}", number=name) if column.kind == "number" else name)
    return None


@dataclass(frozen=True, eq=False)
class Timeline:
    """The plotted points, and the rows behind them."""

    slots: Slots
    positions: Ints  # of the row of each reading, point after point
    x: Ints  # the slot of each point
    sizes: Ints

    def __len__(self) -> int:
        return len(self.x)

    @property
    def follows(self) -> Mask:
        return np.concatenate([[False], np.diff(self.x) == 1])[: len(self)]

    @property
    def row_each(self) -> bool:
        return len(self.positions) == len(self.x)

    @cached_property
    def point_of_reading(self) -> Ints:
        return np.repeat(np.arange(len(self)), self.sizes)

    def name(self, point: int) -> Shown:
        return self.slots.names[int(self.x[point])]

    def points_with(self, rows: Mask) -> Mask:
        """The points that have a reading from any of these rows."""
        if self.row_each:
            return rows[self.positions]
        return np.bincount(self.point_of_reading[rows[self.positions]], minlength=len(self)) > 0


def arrange(slots: Slots, positions: Ints, *, ordered: bool = True) -> tuple[Timeline, Ints | slice]:
    """The timeline of readings from these rows, and the index that puts the readings in its order."""
    if ordered and len(slots) == len(slots.of_row):
        return Timeline(slots, positions, positions, np.ones(len(positions), np.int64)), slice(None)
    of_reading = slots.of_row[positions]
    order = slice(None) if ordered and slots.in_order else np.argsort(of_reading, kind="stable")
    sizes = np.bincount(of_reading, minlength=len(slots))
    x = np.flatnonzero(sizes)
    return Timeline(slots, positions[order], x, sizes[x]), order


def recent_points(table: Table, timeline: Timeline) -> Mask:
    """Those of the latest day or lot, or else the last one."""
    filled = np.zeros(len(table), bool)
    filled[timeline.positions] = True
    found = latest(table, filled)
    return timeline.points_with(found.rows) if found else np.arange(len(timeline)) == len(timeline) - 1
