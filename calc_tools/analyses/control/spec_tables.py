"""The tables and the chart of a spec check."""

from collections.abc import Sequence

import numpy as np

from calc_tools.analyses.charts import axis_for, spec_lines
from calc_tools.analyses.common.judging import Judged
from calc_tools.analyses.control.timeline import slots_by
from calc_tools.analyses.data import Data
from calc_tools.analyses.grouping import Names
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Mask
from calc_tools.model.display import Num, as_decimal, decimals_against
from calc_tools.model.message import Shown, Text, msg
from calc_tools.model.report import Level, ResultColumn, ResultTable
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column, Status


def entry(data: Data, column: Column, position: int, limits: Spec | None) -> Shown:
    """What stands in a cell, with digits enough to show on which side of a limit it lies."""
    value = column.value(position)
    if not isinstance(value, float):
        return value or column.typed.get(int(data.table.row_ids[position]))
    sides = [float(side) for side in (limits.lower, limits.upper) if side is not None] if limits else []
    return Num(value, decimals_against(value, column.decimals, *sides))


def _excess(column: Column, position: int, limits: Spec | None) -> Shown:
    value = column.value(position)
    if limits is None or not isinstance(value, float):
        return None
    limit = limits.lower if limits.below(np.array([value]))[0] else limits.upper
    return None if limit is None else Num(float(as_decimal(value, 12) - limit))


def _listed(
    data: Data, judged: Sequence[Judged], masks: Sequence[Mask], key: str, title: Text, *, house: bool
) -> ResultTable:
    found = [np.flatnonzero(mask) for mask in masks]
    positions, owners = np.concatenate(found), np.repeat(np.arange(len(found)), [len(each) for each in found])
    order = np.argsort(positions, kind="stable")
    positions, owners, count = positions[order], owners[order], len(positions)
    reasons = {(each.row_id, each.column): each.reason for each in data.table.left_out}

    def cell(row: int) -> tuple[Column, int, Spec | None]:
        owner = judged[int(owners[row])]
        return owner.column, int(positions[row]), owner.house if house else owner.limits

    def reason(row: int) -> Shown:
        row_id = int(data.table.row_ids[positions[row]])
        return reasons.get((row_id, cell(row)[0].name), reasons.get((row_id, None)))

    columns = [
        ("name", msg("Lot or date"), data.row_names(positions)),
        ("column", msg("Characteristic"), Names(count, lambda row: cell(row)[0].name)),
        ("value", msg("Reading"), Names(count, lambda row: entry(data, *cell(row)))),
        ("excess", msg("Beyond the limit by"), Names(count, lambda row: _excess(*cell(row)))),
    ]
    if any(each.column.cell_rows is not None for each in judged):
        columns.append(("cell", msg("Cell"), Names(count, lambda row: cell(row)[0].cell(cell(row)[1]))))
    if any((each.left_out & mask).any() for each, mask in zip(judged, masks, strict=True)):
        columns.append(("left_out", msg("Left out because"), Names(count, reason)))
    level: Level = "warning" if house else "bad"
    listed = tuple(ResultColumn(*each, in_house=house) for each in columns)
    return ResultTable(key, title, listed, data.table.row_ids[positions], [level] * count)


def failing_rows(data: Data, judged: Sequence[Judged]) -> list[ResultTable]:
    near = [np.zeros(len(data.table), bool) if each.near is None else each.near for each in judged]
    tables = (
        _listed(data, judged, [each.judgement.failed for each in judged], "failures", msg("Out of spec"), house=False),
        _listed(data, judged, near, "outside_house", msg("In spec, but outside the in-house limits"), house=True),
    )
    return [table for table in tables if len(table)]


def summary_table(data: Data, judged: Sequence[Judged]) -> ResultTable:
    failed = np.array([each.judgement.failed.sum() for each in judged])
    totals = np.array([each.judgement.judged.sum() for each in judged])
    columns = (
        ResultColumn("column", msg("Characteristic"), [each.column.name for each in judged]),
        ResultColumn("spec", msg("Spec"), [each.spec.in_words() if each.spec else None for each in judged]),
        ResultColumn(
            "source", msg("Cell of the spec"), [each.spec.source or None if each.spec else None for each in judged]
        ),
        ResultColumn("out_of_spec", msg("Out of spec"), failed, 0),
        ResultColumn("judged", msg("Judged"), totals, 0),
        ResultColumn("rate", msg("Share out of spec"), 100 * failed / totals, 2, "%"),
        ResultColumn("unjudged", msg("Not judged"), len(data.table) - totals, 0),
    )
    levels: list[Level] = [
        "bad" if out else "good" if total == len(data.table) else "warning"
        for out, total in zip(failed, totals, strict=True)
    ]
    links = [data.request.with_params(value=[each.column.name]) for each in judged]
    return ResultTable("characteristics", msg("Characteristics"), columns, levels=levels, links=links)


def by_subgroup(data: Data, judged: Sequence[Judged], name: str) -> ResultTable:
    slots = slots_by(data, data.table.column(name))
    failed, totals = (
        np.bincount(slots.of_row, np.sum(masks, axis=0)).astype(np.int64)
        for masks in ([each.judgement.failed for each in judged], [each.judgement.judged for each in judged])
    )
    columns = (
        ResultColumn("name", name, slots.names),
        ResultColumn("out_of_spec", msg("Out of spec"), failed, 0),
        ResultColumn("judged", msg("Judged"), totals, 0),
        ResultColumn("rate", msg("Share out of spec"), 100 * failed / totals, 2, "%"),
    )
    levels: list[Level] = ["bad" if out else "info" for out in failed.tolist()]
    return ResultTable("subgroups", msg("For each {column}", column=name), columns, levels=levels)


def readings_chart(data: Data, judged: Judged) -> Chart:
    column, rows = judged.column, data.table.row_ids
    x, present = np.arange(len(rows), dtype=float), column.status == Status.PRESENT
    marks = [
        Mark("line_points", "data", x[present], column.values[present], row_ids=rows[present]),
        *spec_lines(judged.spec, upright=False),
        *spec_lines(judged.house, upright=False, in_house=True),
    ]
    if (failed := judged.judgement.failed & present).any():
        marks.append(
            Mark("points", "out_of_spec", x[failed], column.values[failed], msg("Out of spec"), row_ids=rows[failed])
        )
    return Chart(column.name, tuple(marks), Axis(categories=data.row_names(np.arange(len(rows)))), axis_for(column))
