"""Readings split into groups: by a column, or one group to a column. With their box plot and table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from calc_tools.analyses.charts import axis_for, spec_lines
from calc_tools.analyses.common.inputs import count_only, read_together, require_distinct, subset
from calc_tools.analyses.common.judging import judge
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import Choice, Param, Words
from calc_tools.analyses.grouping import group_rows
from calc_tools.analyses.repeating import PERIODS, shortened
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Floats, Ints, Mask
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, ResultColumn, ResultTable
from calc_tools.model.request import Condition, Period
from calc_tools.model.table import Column, Status
from calc_tools.stats.exact import Moments, moments
from calc_tools.stats.summary import QUARTILES, quantiles

MOST_GROUPS = 1000
_ALL_POINTS_UP_TO = 12  # a box of so few readings hides more than it shows
_FEWEST_FOR_FENCES = 8  # with five normal readings, a third of all boxes would flag one
_PERIOD_WORDS: dict[Period, Words] = {
    "hour": Words("時間ごと, 時間別, 時間毎", "hourly, by hour, per hour", "시간별"),
    "day": Words("日別, 日ごと, 日毎, 日次, 毎日", "daily, by day, per day", "일별, 날짜별, 매일"),
    "week": Words("週別, 週ごと, 週毎, 週次", "weekly, by week, per week", "주별, 주차별, 매주"),
    "month": Words("月別, 月ごと, 月毎, 月次", "monthly, by month, per month", "월별, 매월"),
    "quarter": Words("四半期別, 四半期ごと", "quarterly, by quarter", "분기별"),
    "year": Words("年別, 年ごと, 年次", "yearly, by year, per year", "연도별, 연별"),
    "weekday": Words("曜日別, 曜日ごと", "by weekday, by day of the week", "요일별"),
}
PERIOD = Param(
    msg("Group dates by"), choices={key: Choice(PERIODS[key], words) for key, words in _PERIOD_WORDS.items()}
)
GROUP = msg("Group")
GROUP_WORDS = Words("層別, 別, ごと, 毎, 間", "by, per, between, across, for each", "층별, 별, 간")


@dataclass(frozen=True, eq=False)
class Strata:
    names: Sequence[Shown]
    parts: Sequence[Readings]

    def __len__(self) -> int:
        return len(self.parts)

    @property
    def column(self) -> Column:
        return self.parts[0].column

    @property
    def fine_decimals(self) -> int:
        return max(part.fine_decimals for part in self.parts)

    @property
    def values(self) -> list[Floats]:
        return [part.values for part in self.parts]

    @cached_property
    def moments(self) -> list[Moments]:
        return [moments(values) for values in self.values]

    @cached_property
    def means(self) -> Floats:
        return np.array([each.mean for each in self.moments])

    @cached_property
    def sds(self) -> Floats:
        return np.array([each.sd() if each.n > 1 else np.nan for each in self.moments])

    @cached_property
    def out_of_spec(self) -> list[int]:
        return [int(part.column.spec.outside(part.values).sum()) if part.column.spec else 0 for part in self.parts]

    @property
    def subgroups(self) -> Ints | None:
        """The group of each used reading, in the sheet's order, where all are from one column."""
        if any(part.column is not self.column for part in self.parts):
            return None
        order = np.argsort(np.concatenate([part.positions for part in self.parts]), kind="stable")
        return self.mark_rows()["point_of_row"][order]

    def mark_rows(self) -> dict[str, Ints]:
        """The fields of a Mark that has one point for each group."""
        return {
            "row_ids": np.concatenate([part.row_ids for part in self.parts]),
            "point_of_row": np.repeat(np.arange(len(self)), [len(part) for part in self.parts]),
        }


def rows_at_level(data: Data, readings: Readings, group: str, level: str, parameter: str) -> Mask:
    """Which readings belong to a category, a number, a day or a month, as the user typed it."""
    try:
        chosen: Mask = data.matching([Condition(column=group, values=(level,))])[readings.positions]
    except NeedsInput as unknown:
        raise NeedsInput(unknown.message, parameter, unknown.options) from None
    if not chosen.any():
        text = msg("{column} has no usable value where {group} is {level}. Choose another.", group=group, level=level)
        raise NeedsInput(text.fill(column=readings.column.name), parameter)
    return chosen


def too_many_groups(column: str, limit: int) -> Problem:
    text = msg("{column} makes more than {limit} groups. Choose a coarser column or fewer rows.")
    return Problem(text.fill(column=column, limit=limit))


def by_column(
    data: Data, readings: Readings, group: str, period: Period | None = None, levels: Sequence[str] = ()
) -> Strata:
    """`readings` come from rows in which the group is known. With `levels`, only those, in that order."""
    require_distinct([readings.column.name, group])
    if levels:
        chosen = [rows_at_level(data, readings, group, level, "levels") for level in levels]
        times = np.sum(chosen, axis=0)
        if times.max() > 1:
            raise NeedsInput(msg("The chosen groups share rows. Choose groups that do not overlap."), "levels")
        count_only(data, readings.positions[times > 0])
        return Strata(list(levels), [subset(readings, each) for each in chosen])
    groups = group_rows(data.table.column(group), readings.positions, period or "day")
    if len(groups) > MOST_GROUPS:
        raise too_many_groups(group, MOST_GROUPS)
    return Strata(list(groups.names), [subset(readings, members) for members in groups.members()])


def read_strata(
    data: Data,
    value: str,
    group: str | None,
    period: Period | None = None,
    levels: Sequence[str] = (),
    others: Sequence[str] = (),
) -> Strata:
    """Split by the group column, or else one group for the value and each other column."""
    if group and others:
        raise Problem(msg("Give either a group column or other columns to compare with, not both."))
    if group:
        return by_column(data, read_together(data, [value], [group])[0], group, period, levels)
    require_distinct([value, *others])
    parts = [read_together(data, [name])[0] for name in (value, *others)]
    if len(units := dict.fromkeys(part.column.unit for part in parts if part.column.unit)) > 1:
        text = msg("These columns have different units ({units}), so their values cannot be compared.")
        raise Problem(text.fill(units=tuple(units)))
    return Strata([part.column.name for part in parts], parts)


@dataclass(frozen=True, eq=False)
class Boxes:
    q1: Floats
    median: Floats
    q3: Floats
    low: Floats  # the whiskers' ends: the furthest readings within 1.5 boxes of the box
    high: Floats
    far: list[Mask]


def boxes_of(strata: Strata, data: Data) -> Boxes:
    rows, far = [], []
    for values in strata.values:
        exclusive = data.conventions.quartiles == "exclusive" and len(values) > 2
        q1, median, q3 = (each or 0 for each in quantiles(values, QUARTILES, exclusive))
        reach = float(q3 - q1) * 1.5 + 1e-14 * float(max(-q1, q3))  # a reading on the fence is inside
        far.append(((values < float(q1) - reach) | (values > float(q3) + reach)) & (len(values) >= _FEWEST_FOR_FENCES))
        inside = values[~far[-1]]
        rows.append((q1, median, q3, inside.min(), inside.max()))
    q1s, medians, q3s, lows, highs = np.array(rows, float).T
    return Boxes(q1s, medians, q3s, lows, highs, far)


def box_chart(strata: Strata, boxes: Boxes, *more: Mark) -> Chart:
    x, rows = np.arange(len(strata), dtype=float), strata.mark_rows()
    values, places = np.concatenate(strata.values), rows["point_of_row"].astype(float)
    far = np.concatenate(boxes.far)
    few = np.array([len(part) <= _ALL_POINTS_UP_TO for part in strata.parts])[rows["point_of_row"]] & ~far
    specs = {part.column.spec for part in strata.parts}
    marks = [
        Mark("boxes", "data", x, boxes.median, width=0.5, low=boxes.q1, high=boxes.q3,
             row_ids=rows["row_ids"], point_of_row=rows["point_of_row"]),
        Mark("ranges", "data", x, strata.means, low=boxes.low, high=boxes.high),
        Mark("points", "reference", places[few] + 0.33, values[few], row_ids=rows["row_ids"][few]),
        Mark("points", "signal", places[far], values[far], msg("Far from the rest"), row_ids=rows["row_ids"][far]),
    ]  # fmt: skip
    lines = spec_lines(specs.pop(), upright=False) if len(specs) == 1 else ()
    one_column = len({part.column.name for part in strata.parts}) == 1
    return Chart(
        msg("Box plot"),
        (*(mark for mark in marks if len(mark.x)), *lines, *more),
        Axis(categories=strata.names, include=(-0.6, len(strata) - 0.4)),
        axis_for(strata.column) if one_column else Axis(strata.column.unit or None),
    )


def strata_table(strata: Strata, *more: ResultColumn) -> ResultTable:
    unit, fine = strata.column.unit, strata.fine_decimals
    has_spec = any(part.column.spec for part in strata.parts)
    columns = (
        ResultColumn("group", GROUP, strata.names),
        ResultColumn("n", "n", [len(part) for part in strata.parts], 0),
        ResultColumn("mean", msg("Mean"), strata.means, fine, unit),
        ResultColumn("sd", msg("Standard deviation (n−1)"), strata.sds, fine, unit),
        ResultColumn("min", msg("Minimum"), [float(values.min()) for values in strata.values], fine - 2, unit),
        ResultColumn("max", msg("Maximum"), [float(values.max()) for values in strata.values], fine - 2, unit),
        *([ResultColumn("out_of_spec", msg("Out of spec"), strata.out_of_spec, 0)] if has_spec else []),
        *more,
    )
    return ResultTable("groups", msg("Each group"), columns)


def hidden_failures(data: Data, column: Column, among: Mask | bool = True) -> list[Check]:
    """Readings that fail the spec and are in no statistic: left out, or beyond the measuring range."""
    if column.spec is None:
        return []
    unused = data.left_out(column.name) | (column.status != Status.PRESENT)
    rows = np.flatnonzero(judge(column, column.spec).failed & unused & among)
    text = msg("Also out of spec, but left out or beyond the measuring range: {rows}.")
    return [Check("bad", text.fill(rows=shortened(data.row_names(rows))))] if len(rows) else []


def spec_findings(strata: Strata, data: Data) -> list[Check]:
    names = [name for name, count in zip(strata.names, strata.out_of_spec, strict=True) if count]
    text = msg("Readings out of spec: {count} ({names}).", count=sum(strata.out_of_spec), names=shortened(names))
    columns = dict.fromkeys(part.column for part in strata.parts)
    return [Check("bad", text)] * bool(names) + [check for each in columns for check in hidden_failures(data, each)]
