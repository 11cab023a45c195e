"""A run chart: readings in order, or their mean, total or rate for each day, week or month."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import numpy as np

from calc_tools.analyses.charts import spec_lines
from calc_tools.analyses.common.evidence import P_VALUE, digits, p_figure, p_said
from calc_tools.analyses.common.inputs import read_together
from calc_tools.analyses.common.inspected import (
    Inspected,
    Matching,
    Size,
    defects_in,
    is_rate,
    read_counts,
    read_defectives,
)
from calc_tools.analyses.common.strata import PERIOD, Strata, spec_findings
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import NUMBER, Analysis, Choice, Defects, Example, Param, Params, Words
from calc_tools.analyses.grouping import group_rows, period_start
from calc_tools.analyses.repeating import PERIODS
from calc_tools.model.chart import Axis, Chart, Mark, hline
from calc_tools.model.decimals import Floats, Ints, Mask, to_significant
from calc_tools.model.display import significant
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.model.request import Period
from calc_tools.model.table import Column, Table
from calc_tools.stats.tails import ALPHA
from calc_tools.stats.trends import Trend, clustering_p, find_trend

_DATE = msg("Date")
_STATISTICS = {
    "mean": Choice(msg("Mean"), Words("平均, 平均値", "mean, average", "평균")),
    "sum": Choice(msg("Sum"), Words("合計, 総数", "sum, total", "합계, 총")),
}
_TICKS = {"week": 7, "quarter": 3}  # days or months in one period
_FEWEST = 6


class TrendParams(Params):
    value: Annotated[str, Param(msg("Measurement, or number defective"), NUMBER, each=True, or_marks=True)]
    date: Annotated[str | None, Param(_DATE, ("date",))] = None
    period: Annotated[Period | None, PERIOD] = None
    statistic: Annotated[Literal["mean", "sum"], Param(msg("For each period, show"), choices=_STATISTICS)] = "mean"
    size: Size = None
    matching: Matching = ()
    inspected: Inspected = None


@dataclass(frozen=True)
class Series:
    readings: Readings
    period: Period | None  # None where each point is one row
    point_of_row: Ints
    names: Sequence[Shown]
    times: Floats  # in periods, or in rows
    values: Floats
    parts: tuple[ResultColumn, ...]  # what stands behind each value
    trend: Trend | None
    checks: list[Check]
    is_rate: bool


def _date_column(data: Data, params: TrendParams) -> Column | None:
    if params.date:
        return data.table.column(params.date)
    dates = [column for column in data.table.columns if column.kind == "date"]
    if len(dates) > 1:
        text = msg("Choose the column for: {parameter}.", parameter=_DATE)
        raise NeedsInput(text, "date", [column.name for column in dates])
    if params.period and not dates:
        raise Problem(msg("This table has no column that can serve as: {parameter}.", parameter=_DATE))
    return dates[0] if dates else None


def _points(
    data: Data, readings: Readings, dates: Column | None, period: Period | None
) -> tuple[Ints, Sequence[Shown], Floats]:
    """Each row's point, and the points' names and times."""
    if dates and period:
        groups = group_rows(dates, readings.positions, period)
        times = np.zeros(len(groups))
        times[groups.codes] = period_start(dates.values[readings.positions], period).astype(np.int64)
        return groups.codes, groups.names, times / _TICKS.get(period, 1)
    order = np.argsort(dates.values[readings.positions], kind="stable") if dates else np.arange(len(readings))
    return np.argsort(order), data.row_names(readings.positions[order]), np.arange(len(order), dtype=float)


def _defects(table: Table, params: Mapping[str, Any]) -> Defects | None:
    value = params["value"] if isinstance(params["value"], str) else None
    counted = is_rate(table, value, params.get("size")) or params.get("statistic") == "sum"
    return defects_in(table, value, params) if counted else None


def compute(data: Data, params: TrendParams) -> Series:
    dates = _date_column(data, params)
    beside, log = [dates.name] if dates else [], None
    if is_rate(data.table, params.value, params.size):
        counts = read_counts(data, params.value, *beside)
        log = read_defectives(data, counts, params.size, params.inspected, params.matching)
    readings = log.readings if log else read_together(data, [params.value], beside)[0]
    period = params.period
    if dates and period is None:
        moments = dates.values[readings.positions]
        days = period_start(moments, "day")
        if log or params.statistic == "sum" or (moments == days).all():
            period = "day"
        elif len(np.unique(moments)) < len(moments):
            period = "day" if np.ptp(days.astype(np.int64)) >= _FEWEST else "hour"
        # One day's readings still have an order, which a single point would hide.
        if np.ptp(moments.astype(np.int64)) == 0:
            dates, period = None, None
    if log and period is None and len(np.unique(log.inspection) if params.size else ()) < len(readings):
        raise Problem(msg("A rate over time needs a column of dates with more than one day. Use the p chart for lots."))
    points, names, times = _points(data, readings, dates, period)
    rows, checks = np.bincount(points), list(log.checks if log else ())
    parts = [ResultColumn("n", "n", rows, 0)]
    if log:
        found = log.by(points)
        defects, sizes = np.bincount(found.groups, found.counts), np.bincount(found.groups, found.sizes)
        values = 100 * defects / sizes
        parts = [
            ResultColumn("count", params.value if params.size else msg("Number defective"), defects, 0),
            ResultColumn("size", params.size or msg("Number inspected"), sizes, 0),
        ]
    elif params.matching and params.statistic == "mean":
        raise NeedsInput(msg("Rows can be singled out only for a total or a rate."), "statistic", ("sum",))
    else:
        totals = np.bincount(points, readings.values * data.counted(params.matching)[readings.positions])
        totals = totals.round(readings.column.decimals + 6) if len(rows) < len(points) else totals
        values = totals / (1.0 if params.statistic == "sum" else rows)
    known = np.isfinite(values)
    if params.statistic == "sum" and not log and dates and period in ("week", "month", "quarter", "year"):
        known &= _whole_periods(dates, readings, points, checks)
    values = to_significant(values, 15)
    testable = known.sum() >= _FEWEST and np.ptp(values[known]) > 0 and period != "weekday"
    trend = find_trend(times[known], values[known]) if testable else None
    return Series(readings, period, points, names, times, values, tuple(parts), trend, checks, bool(log))


def _whole_periods(dates: Column, readings: Readings, points: Ints, checks: list[Check]) -> Mask:
    """A first or last period with fewer days than usual has a small total that would pass for a trend."""
    firsts = np.unique(period_start(dates.values[readings.positions], "day"), return_index=True)[1]
    days = np.bincount(points[firsts])
    whole = days >= 0.8 * np.median(days)
    whole[1:-1] = True
    if not whole.all():
        text = msg("The first or last period has fewer days than the others. Its total is not used to judge the trend.")
        checks.append(Check("info", text))
    return whole


def _verdict(result: Series, unit: str, step: Message) -> Message:
    if result.trend is None:
        return msg("No trend can be judged from these points.")
    if result.trend.p >= ALPHA:
        return msg("No steady rise or fall was shown ({p}).", p=p_said(result.trend.p))
    slope = result.trend.slope.estimate
    text = (
        msg("It rises by about {size} per {step} ({p}).")
        if slope > 0
        else msg("It falls by about {size} per {step} ({p}).")
    )
    size = digits(abs(slope), 2, unit)
    return text.fill(
        size=msg("{size} percentage points", size=replace(size, unit="")) if unit == "%" else size,
        step=step,
        p=p_said(result.trend.p),
    )


def _chart(result: Series, median: float, axis: Axis) -> Chart:
    readings, x = result.readings, np.arange(len(result.values), dtype=float)
    marks = [
        Mark("line_points", "data", x, result.values, row_ids=readings.row_ids, point_of_row=result.point_of_row),
        hline("center", median, msg("Median")),
    ]
    if result.trend and result.trend.p < ALPHA:
        line = np.nanmean(result.values) + result.trend.slope.estimate * (result.times - result.times.mean())
        marks.append(Mark("line", "fit", x, line))
    if len(x) == len(readings) and not result.is_rate:  # limits judge single readings, not their means or totals
        column = readings.column
        marks += *spec_lines(column.spec, upright=False), *spec_lines(column.house_limits, upright=False, in_house=True)
    return Chart(msg("Run chart"), tuple(marks), Axis(categories=result.names), axis)


def present(result: Series, data: Data, params: TrendParams) -> Report:
    readings, values, trend = result.readings, result.values, result.trend
    known = np.flatnonzero(np.isfinite(values))
    median, single = float(np.median(values[known])), len(values) == len(readings)
    label = (
        readings.column.name
        if single
        else msg("{name}: {value}", name=params.value, value=_STATISTICS[params.statistic].label)
    )
    unit = readings.column.unit
    decimals = readings.column.decimals if single or params.statistic == "sum" else readings.fine_decimals
    if result.is_rate:
        label, unit, decimals = msg("Defect rate"), "%", max(2, significant(median, 2))
    step = PERIODS[result.period] if result.period else msg("period::row")
    last = int(known[-1])
    figures = [
        Figure("latest", msg("Latest"), values[last], decimals, unit, headline=True,
               row_ids=readings.row_ids[result.point_of_row == last]),
        Figure("median", msg("Median"), median, decimals + single, unit, headline=True,
               excel="MEDIAN({x})" if single and not result.is_rate and data.counted(params.matching).all() else None),
        Figure("points", msg("Number of points"), len(known), 0),
    ]  # fmt: skip
    checks = [*spec_findings(Strata([params.value], [readings]), data), *result.checks]
    if trend:
        slope = trend.slope
        label_of_slope = msg("Change per {step}", step=step)
        figures += [
            Figure("slope", label_of_slope, slope.estimate, significant(slope.estimate, 3), unit, slope.interval),
            p_figure("p", P_VALUE, trend.p),
        ]
        if trend.p >= ALPHA and (runs_p := clustering_p(values[known])) is not None and runs_p < 0.01:
            text = msg("The points stay long on one side of the median, so the level has shifted at times.")
            checks.append(Check("warning", text, msg("Draw a control chart to find when.")))
    latest = msg("The latest is {value} ({name}).", value=figures[0].shown, name=result.names[last])
    columns = (
        ResultColumn("period", _DATE, result.names),
        ResultColumn("value", label, values, decimals, unit),
        *result.parts,
    )
    axis = Axis(msg("{name} ({unit})", name=label, unit=unit) if unit else label, decimals=decimals)
    return Report(
        msg("{finding} {advice}", finding=_verdict(result, unit, step), advice=latest),
        figures=tuple(figures),
        charts=(_chart(result, median, axis),),
        tables=(ResultTable("periods", msg("Each period"), columns),) if result.period or result.is_rate else (),
        checks=tuple(checks),
        method=(
            msg("A trend needs six points, and both the fitted line and the rank correlation with time to show it."),
            msg("Neighbouring points that resemble each other count as fewer points."),
        ),
    )


TREND = Analysis(
    name="trend",
    family="explore",
    title=msg("Run chart"),
    question=msg("Is it rising or falling over time?"),
    words=Words(
        ja="推移, 推移図, 推移グラフ, トレンド, 傾向, 時系列, 折れ線, 折れ線グラフ, ランチャート, 経時変化, "
        "増えている, 減っている, 上がっている, 下がっている, ドリフト",
        en="trend, trends, trending, run chart, over time, time series, line chart, line graph, drift, drifting, "
        "going up, going down, increasing, decreasing",
        ko="추이, 추이도, 추세, 트렌드, 경향, 시계열, 꺾은선, 런 차트, 런차트, 경시 변화, 늘고 있, 줄고 있, 드리프트",
    ),
    params=TrendParams,
    compute=compute,
    present=present,
    defects=_defects,
    method="The mean, total or rate (all defects over all inspected) of each period, by day unless another is chosen, "
    "or single readings in order of time. From six points, p is the larger of those of the least-squares slope and of "
    "Spearman's correlation with time, with n cut to n (1 − r) / (1 + r) for a positive lag-1 correlation r of the "
    "residuals. Short first and last periods of totals are not tested. The runs test about the median warns at 1%.",
    checked_against="scipy's linregress and spearmanr; statsmodels' runs test; simulation for false alarms.",
    example=Example({"x": [1, 3, 2, 5, 4, 7, 6]}, {"value": "x"}, {"slope": 0.892857143, "median": 4, "latest": 6}),
)
