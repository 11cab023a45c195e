"""Counts of defectives or defects, with the number inspected, point by point."""

from dataclasses import dataclass

import numpy as np

from calc_tools.analyses.common.defect_log import layout_of, named_kinds, sample_of_row
from calc_tools.analyses.common.inputs import require_counts
from calc_tools.analyses.common.inspected import read_counts, read_log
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
from calc_tools.analyses.data import Data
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


def _lists_kinds(data: Data, params: ChartParams) -> bool:
    """Whether the rows of a lot or day are its kinds of defect, and not samples of their own."""
    if params.matching or data.singled_out is not None:
        return True
    whole = data.whole_table
    return layout_of(whole, params.size, params.inspected).merged if params.size else bool(named_kinds(whole))


def _slots(data: Data, params: ChartParams, column: Column) -> Slots:
    if params.subgroup or params.subgroup_size:
        return chosen_slots(data, params)
    keys = [slots_by(data, each) for each in [each for each in lot_and_day_columns(data.table) if each][:1]]
    if column.kind == "mark" and not keys:
        raise NeedsInput(NEEDS_SUBGROUPS, "subgroup")
    by_lot = column.kind == "mark" or _lists_kinds(data, params)
    if by_lot and not keys and params.size and layout_of(data.whole_table, params.size, params.inspected).merged:
        raise NeedsInput(NEEDS_SUBGROUPS, "subgroup")
    return keys[0] if keys and (by_lot or len(keys[0]) == len(data.table)) else row_slots(data)


def _samples_in_points(data: Data, timeline: Timeline) -> Floats:
    """How many samples of the fixed size each point holds. The rows of one sample's kinds of defect are one."""
    if not named_kinds(data.whole_table):
        return timeline.sizes.astype(float)
    samples = sample_of_row(data.table)[timeline.positions]
    firsts = np.unique(timeline.point_of_reading * len(data.table) + samples, return_index=True)[1]
    return np.bincount(timeline.point_of_reading[firsts]).astype(float)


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
    readings = read_counts(data, name)
    require_counts(data, readings)
    log = read_log(data, readings, params.size, params.inspected, params.matching)
    if len(log.readings) < (1 if params.rate else 2):
        raise Problem(msg("A control chart needs at least two points."))
    timeline, order = arrange(slots, log.readings.positions)
    points = np.empty(len(log.readings), np.int64)
    points[order] = timeline.point_of_reading
    counts, checks = np.bincount(points, log.counts).astype(float), (*slots.checks, *log.checks)
    if chart == "c":
        sizes: Floats = np.ones(len(counts))
    elif params.size:
        found = log.by(points)
        sizes = np.bincount(found.groups, found.sizes).astype(float)
    elif column.kind == "mark":
        sizes = timeline.sizes.astype(float) * (params.fixed_size or 1.0)
    elif params.fixed_size:
        sizes = _samples_in_points(data, timeline) * params.fixed_size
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
