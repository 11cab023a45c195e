"""Counts of defectives or defects, with the number inspected, point by point."""

from dataclasses import dataclass, replace

import numpy as np

from calc_tools.analyses.common.inputs import require_all, require_counts
from calc_tools.analyses.common.inspected import ONCE_PER_LOT, inspection_of_row
from calc_tools.analyses.common.judging import mark_verdicts
from calc_tools.analyses.control.chart_params import ChartParams
from calc_tools.analyses.control.samples import NEEDS_SUBGROUPS, chosen_slots
from calc_tools.analyses.control.timeline import (
    Slots,
    Timeline,
    arrange,
    lot_and_day_columns,
    row_slots,
    slots_by,
)
from calc_tools.analyses.data import Data, Readings
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.message import msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check
from calc_tools.model.table import Column, Status
from calc_tools.stats.count_charts import Counts

BINOMIAL = ("p", "np", "laney_p")


@dataclass(frozen=True, eq=False)
class CountSample:
    column: Column
    counts: Counts
    timeline: Timeline
    checks: tuple[Check, ...]
    left_out: Floats  # as the chart would plot them
    left_out_positions: Ints


def _read_counts(data: Data, name: str) -> Readings:
    readings = data.readings(name)
    if readings.column.kind == "number":
        require_counts(data, readings)
        return readings
    passed, failed, _ = (each[readings.positions] for each in mark_verdicts(readings.column))
    rule = msg("{column} must hold pass or fail marks, but {row} is “{value}”. Decide it, or leave the row out.")
    require_all(data, readings, passed | failed, rule)
    return replace(readings, values=failed.astype(float))


def _without_days_off(data: Data, readings: Readings, size: Column) -> Readings:
    """A row with nothing inspected and nothing found has no rate."""
    working = (readings.values > 0) | (size.values[readings.positions] != 0)
    name, positions = readings.column.name, readings.positions[working]
    data.uses[name] = replace(data.uses[name], positions=positions, unpaired=len(readings) - len(positions))
    return Readings(readings.column, readings.values[working], positions, readings.row_ids[working])


def _is_defect_log(data: Data, params: ChartParams, slots: Slots) -> bool:
    """Whether the rows of a lot or day may be its defect types, and not samples of their own."""
    if params.matching or params.inspected or len(slots) == len(data.table):
        return True
    if params.size is None or not any((each.kind, each.role) == ("text", "value") for each in data.table.columns):
        return False
    sizes, largest = data.table.column(params.size).values, np.full(len(slots), np.nan)
    np.fmax.at(largest, slots.of_row, sizes)
    return not (sizes < largest[slots.of_row]).any()


def _slots(data: Data, params: ChartParams, column: Column) -> Slots:
    if params.subgroup or params.subgroup_size:
        return chosen_slots(data, params)
    keys = [each for each in lot_and_day_columns(data.table) if each]
    if column.kind == "mark" and not keys:
        raise NeedsInput(NEEDS_SUBGROUPS, "subgroup")
    if keys and (column.kind == "mark" or _is_defect_log(data, params, slots_by(data, keys[0]))):
        return slots_by(data, keys[0])
    return row_slots(data)


def _inspected(data: Data, params: ChartParams, size: str, timeline: Timeline) -> tuple[Floats, tuple[Check, ...]]:
    """For each point. It may stand on every row of the point, or on one alone."""
    readings = data.readings(size)
    rule = msg("{column} must be over zero, but {row} is {value}. Correct it, or leave the row out.")
    require_all(data, readings, (readings.values > 0) | ~np.isin(readings.positions, timeline.positions), rule)
    sizes, starts = readings.column.values[timeline.positions], np.cumsum(timeline.sizes) - timeline.sizes
    given = np.add.reduceat(np.isfinite(sizes).astype(np.int64), starts)
    if (unsized := (given == 0) | ((given > 1) & (given < timeline.sizes))).any():
        text = msg("{row} has no number inspected, so no rate can be given. Fill it in or leave the row out.")
        raise Problem(text.fill(row=timeline.name(int(unsized.argmax()))))
    known, points = np.isfinite(sizes), timeline.point_of_reading
    positions = timeline.positions[known]
    present = Readings(readings.column, sizes[known], positions, data.table.row_ids[positions])
    firsts = np.unique(inspection_of_row(data, present, params.inspected, points[known]), return_index=True)[1]
    total = np.bincount(points[known][firsts], present.values[firsts]).astype(float)
    return total, (Check("info", ONCE_PER_LOT),) if len(firsts) < len(present) else ()


def _left_out(data: Data, params: ChartParams, column: Column, chart: str) -> tuple[Floats, Ints]:
    positions = np.flatnonzero(
        data.left_out(column.name) & (column.status == Status.PRESENT) & (column.kind == "number")
    )
    values = column.values[positions].astype(float)
    if chart not in ("np", "c"):
        values = values / (data.table.column(params.size).values[positions] if params.size else params.fixed_size or 1)
    return values[np.isfinite(values)], positions[np.isfinite(values)]


def read_count_sample(data: Data, params: ChartParams, name: str, chart: str) -> CountSample:
    column = data.table.column(name)
    slots = _slots(data, params, column)
    readings = _read_counts(data, name)
    if params.size:
        readings = _without_days_off(data, readings, data.table.column(params.size))
    if len(readings) < (1 if params.rate else 2):
        raise Problem(msg("A control chart needs at least two points."))
    timeline, order = arrange(slots, readings.positions)
    counted = np.where(data.matching(params.matching)[readings.positions], readings.values, 0)
    counts, checks = np.bincount(timeline.point_of_reading, counted[order]).astype(float), slots.checks
    if chart == "c":
        sizes: Floats = np.ones(len(counts))
    elif params.size:
        sizes, more = _inspected(data, params, params.size, timeline)
        checks += more
    elif params.fixed_size or column.kind == "mark":
        sizes = timeline.sizes.astype(float) * (params.fixed_size or 1.0)
    else:
        others = [each.name for each in data.table.characteristics if each.name != column.name]
        raise NeedsInput(msg("Choose the column for: {parameter}.", parameter=msg("Number inspected")), "size", others)
    if chart in BINOMIAL and (counts > sizes).any():
        point = int((counts > sizes).argmax())
        text = msg(
            "{name} has more defectives ({count}) than pieces inspected ({size}). Correct it, or use the u chart if "
            "one piece can have several defects."
        )
        raise Problem(text.fill(name=timeline.name(point), count=counts[point].item(), size=sizes[point].item()))
    return CountSample(
        column, Counts(counts, sizes, timeline.follows), timeline, checks, *_left_out(data, params, column, chart)
    )
