"""From what was asked to a plotted control chart: its kind, its points, and where its limits come from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from calc_tools.analyses.common.inputs import read_together
from calc_tools.analyses.common.inspected import defects_in
from calc_tools.analyses.control.chart_params import ChartParams
from calc_tools.analyses.control.counts import CountSample, read_count_sample
from calc_tools.analyses.control.samples import (
    NEEDS_SUBGROUPS,
    Sample,
    chosen_slots,
    fitting_chart,
    only_characteristic,
    options_for,
    read_sample,
    require_points,
    rules_of,
)
from calc_tools.analyses.control.specs import sides_of
from calc_tools.analyses.control.timeline import Timeline, arrange, put_in_time_order, row_slots
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import Defects
from calc_tools.analyses.grouping import group_rows
from calc_tools.model.decimals import Mask
from calc_tools.model.message import msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check
from calc_tools.model.table import Column, Table
from calc_tools.stats.charting import Limits, Options, Plot, plot
from calc_tools.stats.count_charts import COUNT_CHARTS
from calc_tools.stats.hotelling import Hotelling, hotelling
from calc_tools.stats.subgroups import single_readings
from calc_tools.stats.variable_charts import VARIABLE_CHARTS

_OF_SUBGROUPS = ("xbar_r", "xbar_s", "median_r")
_LARGEST_FOR_MEDIAN = 50
_MOST_STAGES = 200


@dataclass(frozen=True, eq=False)
class JointSample:
    columns: tuple[Column, ...]
    timeline: Timeline
    result: Hotelling


@dataclass(frozen=True, eq=False)
class Charted:
    chart: str
    sample: Sample | CountSample | JointSample
    plot: Plot
    options: Options
    basis: Mask | None
    checks: tuple[Check, ...]


def _basis(data: Data, params: ChartParams, timeline: Timeline) -> Mask | None:
    if not params.baseline:
        return None
    basis = ~timeline.points_with(~data.matching(params.baseline))
    if basis.sum() < 2:
        raise NeedsInput(msg("The baseline holds fewer than two points. Choose a longer period."), "baseline")
    return basis


def _stage_rows(data: Data, params: ChartParams) -> list[int]:
    """The positions of the rows that begin a new stage."""
    rows = []
    for number in params.stage_rows:
        if not len(found := data.table.positions_of([number - 1])):
            raise NeedsInput(msg("Row No. {number} is not among the chosen rows.", number=number), "stage_rows")
        rows.append(int(found[0]))
    for condition in params.stage_from:
        if not (meets := data.matching([condition])).any():
            raise NeedsInput(msg("No row meets the condition for a new stage."), "stage_from")
        rows.append(int(meets.argmax()))
    if params.stage:
        codes = group_rows(data.table.column(params.stage), period="day").codes
        named = np.flatnonzero(codes >= 0)
        rows += named[np.diff(codes[named], prepend=-1) != 0].tolist()
    return rows


def _breaks(data: Data, params: ChartParams, timeline: Timeline) -> list[int]:
    rows = _stage_rows(data, params)
    if rows and params.baseline:
        raise NeedsInput(msg("Limits come either from a baseline or from each stage. Choose one."), "baseline")
    points = np.unique(np.searchsorted(timeline.x, timeline.slots.of_row[rows]))
    breaks = points[(points > 0) & (points < len(timeline))]
    if len(breaks) >= _MOST_STAGES:
        raise NeedsInput(
            msg("That makes more than {limit} stages. Choose a coarser column.", limit=_MOST_STAGES), "stage"
        )
    if len(breaks) and (short := np.diff([0, *breaks, len(timeline)]) < 2).any():
        name = timeline.name([0, *breaks][int(short.argmax())])
        raise NeedsInput(msg("The stage from {name} has one point, too few to set limits from.", name=name), "stage")
    return [int(point) for point in breaks]


def _posted(params: ChartParams, column: Column, chart: str) -> tuple[Limits | None, Limits | None]:
    lower, upper = params.lcl, params.ucl
    if params.house_as_control and lower is None and upper is None:
        if column.house_limits is None:
            raise NeedsInput(msg("The table has no in-house limits for {column}.", column=column.name), "ucl")
        lower, upper = sides_of(column.house_limits)
    if lower is not None and upper is not None and lower >= upper:
        text = msg("The limits of {column} are the wrong way round: the lower, {lower}, is over the upper, {upper}.")
        raise NeedsInput(text.fill(column=column.name, lower=lower, upper=upper), "lcl")
    if chart in ("p", "laney_p") and upper is not None and upper > 1:
        raise NeedsInput(msg("Give the limits of a p chart as shares: 2% is 0.02."), "ucl")
    posted = (
        None if lower is None and upper is None else Limits(lower, upper, params.center),
        None if params.spread_ucl is None else Limits(None, params.spread_ucl),
    )
    if chart in ("ewma", "cusum") and any(posted):
        raise NeedsInput(msg("This chart takes a centre line and a known σ, not typed limits."), "ucl")
    return posted


def _with_choices(options: Options, data: Data, params: ChartParams, column: Column, chart: str) -> Options:
    return replace(
        options,
        rules=rules_of(data.conventions, params.rule_set, params.rules),
        center=params.center,
        sigma=params.sigma,
        rate=params.rate if chart in COUNT_CHARTS else None,
        posted=_posted(params, column, chart),
        weight=params.weight,
        width=params.width,
        k=params.k,
        h=params.h,
    )


def _limits_are_known(params: ChartParams) -> bool:
    """Then a single new point can be judged."""
    return bool(params.rate) or (params.center is not None and params.sigma is not None)


def _of_measurements(data: Data, params: ChartParams, checks: Sequence[Check]) -> Charted:
    names = [name for name in (params.value or params.count, *params.across) if name] or [
        only_characteristic(data.table)
    ]
    if data.table.column(names[0]).kind != "number":
        raise NeedsInput(msg("{column} holds marks, which need the p chart.", column=names[0]), "chart", ["p"])
    if params.chart == "imr" and not (params.subgroup or params.subgroup_size):
        slots = row_slots(data)
    else:
        slots = chosen_slots(data, params, needed=params.chart in _OF_SUBGROUPS)
    sample = read_sample(data, names, slots, at_least=1 if _limits_are_known(params) else 2)
    groups, checks = sample.groups, [*checks, *slots.checks]
    if not _limits_are_known(params):
        require_points(sample.timeline)
    chart = params.chart or fitting_chart(groups)
    if chart in _OF_SUBGROUPS and groups.single and slots.formed is None:
        raise NeedsInput(NEEDS_SUBGROUPS, "subgroup")
    if chart in _OF_SUBGROUPS and groups.single:
        raise Problem(msg("Every subgroup has one reading, so there is no range. Use the individuals chart."))
    if chart == "median_r" and groups.sizes.max() > _LARGEST_FOR_MEDIAN:
        raise Problem(
            msg("The median chart takes subgroups of up to {limit}. Use the X̄-s chart.", limit=_LARGEST_FOR_MEDIAN)
        )
    if chart == "imr" and not groups.single:
        groups = single_readings(groups.means, groups.follows)
        checks.append(
            Check("info", msg("Each point is the mean of a subgroup, and the limits come from their moving ranges."))
        )
    elif params.sigma_method == "mr" and not groups.single:
        raise NeedsInput(
            msg("Moving ranges serve single readings. Choose another estimate, or the individuals chart."),
            "sigma_method",
        )
    options = _with_choices(
        options_for(chart, groups, data.conventions, params.sigma_method), data, params, sample.column, chart
    )
    basis = _basis(data, params, sample.timeline)
    found = plot(VARIABLE_CHARTS[chart], groups, options, _breaks(data, params, sample.timeline), basis)
    return Charted(chart, sample, found, options, basis, tuple(checks))


def _of_counts(data: Data, params: ChartParams, checks: Sequence[Check]) -> Charted:
    name = params.count or params.value
    if name is None and params.size and len(data.table.characteristics) == 2:
        name = next(column.name for column in data.table.characteristics if column.name != params.size)
    name = name or only_characteristic(data.table, "count", msg("Defectives, defects or pass/fail marks"))
    sized = params.size or params.fixed_size or data.table.column(name).kind == "mark"
    chart = params.chart or ("p" if sized else "c")
    sample = read_count_sample(data, params, name, chart)
    if not _limits_are_known(params):
        require_points(sample.timeline)
    options = _with_choices(
        Options(printed=data.conventions.constants == "printed"), data, params, sample.column, chart
    )
    if (params.sigma and not chart.startswith("laney")) or params.spread_ucl:
        raise NeedsInput(msg("On a chart of counts, σ follows from the centre line. Give that alone."), "sigma")
    basis = _basis(data, params, sample.timeline)
    found = plot(COUNT_CHARTS[chart], sample.counts, options, _breaks(data, params, sample.timeline), basis)
    return Charted(chart, sample, found, options, basis, (*checks, *sample.checks))


def _of_several(data: Data, params: ChartParams, checks: Sequence[Check]) -> Charted:
    names = list(dict.fromkeys(name for name in (params.value, *params.together) if name))
    names = names or [column.name for column in data.table.characteristics]
    if len(names) < 2:
        raise NeedsInput(msg("The T² chart needs two or more characteristics."), "together")
    unusable = (params.subgroup, params.subgroup_size, params.center, params.sigma, params.ucl, params.lcl)
    if any(each is not None for each in unusable) or _stage_rows(data, params):
        raise Problem(msg("The T² chart takes single rows and a baseline, but no subgroups, stages or typed limits."))
    readings = read_together(data, names, at_least=2)
    timeline, _ = arrange(row_slots(data), readings[0].positions)
    basis = _basis(data, params, timeline)
    values = np.column_stack([each.values for each in readings])
    result = hotelling(values, np.ones(len(timeline), bool) if basis is None else basis, params.alpha)
    sample = JointSample(tuple(each.column for each in readings), timeline, result)
    return Charted("t2", sample, result.plot, Options(rules={1: 1}), basis, tuple(checks))


def _is_of_counts(params: Mapping[str, Any]) -> bool:
    chart = params.get("chart")
    return chart in list(COUNT_CHARTS) or (chart is None and any(map(params.get, ("count", "size", "fixed_size"))))


def defects(table: Table, params: Mapping[str, Any]) -> Defects | None:
    name = params.get("count") or params.get("value")
    return defects_in(table, name if isinstance(name, str) else None, params) if _is_of_counts(params) else None


def compute(data: Data, params: ChartParams) -> Charted:
    checks = put_in_time_order(data)
    if params.chart == "t2" or (params.chart is None and params.together):
        return _of_several(data, params, checks)
    if _is_of_counts(vars(params)):
        return _of_counts(data, params, checks)
    return _of_measurements(data, params, checks)
