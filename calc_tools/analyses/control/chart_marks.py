"""A control chart's panels as marks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calc_tools.analyses.control.signals import Signals
from calc_tools.analyses.control.timeline import Timeline
from calc_tools.analyses.grouping import Names
from calc_tools.model.chart import Axis, Chart, Mark, Role, hline, vline
from calc_tools.model.decimals import Floats, Ints, Mask
from calc_tools.model.display import Num
from calc_tools.model.message import Shown, Text, msg
from calc_tools.model.table import Status, Table
from calc_tools.stats.charting import extent

_MOST_CHANGE_POINTS = 40  # a remark on more rows than this is routine, not a change
_LONGEST_LABEL = 30


@dataclass(frozen=True)
class PanelStyle:
    title: Text
    axis: Axis
    marks: tuple[Mark, ...] = ()


def constant(line: Floats) -> float | None:
    """A line's one height, or None if it has steps or is absent."""
    low, high = extent(line)
    return low if low == high else None


def remarks(table: Table) -> list[tuple[int, str]]:
    """The row and the text of each remark. One that is repeated down the rows stands once, where it begins."""
    found = []
    for column in table.columns:
        if column.role == "remark" and column.kind == "text":
            begins = (column.status == Status.PRESENT) & (np.diff(column.values, prepend=-1) != 0)
            counts = np.bincount(column.values[begins], minlength=len(column.labels))
            rows = np.flatnonzero(begins)
            rows = rows[counts[column.values[rows]] <= _MOST_CHANGE_POINTS]
            found += [(int(row), column.labels[column.values[row]]) for row in rows]
    return sorted(found)


def _change_points(table: Table, timeline: Timeline) -> list[Mark]:
    return [
        vline(
            "change_point",
            timeline.slots.of_row[row],
            text if len(text) <= _LONGEST_LABEL else text[:_LONGEST_LABEL] + "…",
        )
        for row, text in remarks(table)[-_MOST_CHANGE_POINTS:]
    ]


def _line(role: Role, name: str, line: Floats, x: Floats, decimals: int | None) -> list[Mark]:
    if (height := constant(line)) is not None:
        return [hline(role, height, msg("{figure} {value}", figure=name, value=Num(height, decimals)))]
    return [Mark("steps", role, x, np.array(line), name)] if np.isfinite(line).any() else []


def points_mark(role: Role, table: Table, timeline: Timeline, y: Floats, chosen: Mask, label: Shown) -> Mark:
    points = np.flatnonzero(chosen)
    names = Names(len(points), lambda index: timeline.name(int(points[index])))
    mark = Mark("points", role, timeline.x[points].astype(float), y[points], label, names=names)
    if timeline.row_each:
        return replace(mark, row_ids=table.row_ids[timeline.positions[points]])
    rows = table.row_ids[timeline.positions[np.repeat(chosen, timeline.sizes)]]
    return replace(mark, row_ids=rows, point_of_row=np.repeat(np.arange(len(points)), timeline.sizes[points]))


def left_out_mark(table: Table, timeline: Timeline, values: Floats, positions: Ints) -> tuple[Mark, ...]:
    """Left-out readings at their places. Of subgroups, only those left out whole are drawn, at their mean."""
    slots = timeline.slots.of_row[positions]
    whole = ~np.isin(slots, timeline.x) if len(slots) else np.zeros(0, bool)
    if not whole.any():
        return ()
    x, point_of_row = np.unique(slots[whole], return_inverse=True)
    y = np.bincount(point_of_row, values[whole]) / np.bincount(point_of_row)
    rows = table.row_ids[positions[whole]]
    return (Mark("points", "left_out", x.astype(float), y, msg("Left out"), row_ids=rows, point_of_row=point_of_row),)


def control_charts(table: Table, signals: Signals, styles: Sequence[PanelStyle]) -> tuple[Chart, ...]:
    """One chart for each style, which may be fewer than the panels."""
    plot, timeline = signals.plot, signals.timeline
    x = timeline.x.astype(float)
    shared = [*_change_points(table, timeline), *(vline("stage", x[stage.start] - 0.5) for stage in plot.stages[1:])]
    names, row_ids = Names(len(timeline), timeline.name), table.row_ids[timeline.positions]
    point_of_row = None if timeline.row_each else timeline.point_of_reading
    charts = []
    for panel, flags, style in zip(plot.panels, plot.flags, styles, strict=False):
        decimals = style.axis.decimals
        marks = [
            Mark("line_points", "data", x, panel.values, names=names, row_ids=row_ids, point_of_row=point_of_row),
            *_line("center", "CL", panel.center, x, decimals),
            *_line("control_limit", "UCL", panel.upper, x, decimals),
            *_line("control_limit", "LCL", panel.lower, x, decimals),
            *shared,
        ]
        if flags.any():
            points = np.flatnonzero(flags)

            def said(index: int, points: Ints = points) -> Shown:
                return msg("{name}: {value}", name=timeline.name(int(points[index])), value=signals.at(points[index]))

            mark = points_mark("signal", table, timeline, panel.values, flags > 0, msg("Signal"))
            marks.append(replace(mark, names=Names(len(points), said)))
        charts.append(Chart(style.title, (*marks, *style.marks), Axis(categories=timeline.slots.labels), style.axis))
    return tuple(charts)
