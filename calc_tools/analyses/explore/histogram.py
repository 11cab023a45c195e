"""The shape of a distribution, whole or by stratum on one common scale."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from calc_tools.analyses.charts import histogram_bars, histogram_chart, spec_lines
from calc_tools.analyses.common.inputs import read_together
from calc_tools.analyses.common.strata import (
    GROUP,
    GROUP_WORDS,
    PERIOD,
    Strata,
    by_column,
    spec_findings,
    strata_table,
    too_many_groups,
)
from calc_tools.analyses.control.specs import SpecParams, chosen_spec, failure_formula, spec_source, unit_doubt
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Analysis, Example, Param, Real, Words
from calc_tools.model.chart import Chart, vline
from calc_tools.model.decimals import Floats, to_significant
from calc_tools.model.display import Num
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.problem import NeedsInput
from calc_tools.model.report import Figure, Report, ResultColumn, ResultTable
from calc_tools.model.request import Period
from calc_tools.stats.exact import Moments, moments
from calc_tools.stats.histogram import MOST_CLASSES, class_edges, class_of, measuring_unit
from calc_tools.stats.normality import check_normality
from calc_tools.stats.summary import shape

_MOST_STRATA = 31
_FEWEST_FOR_SHAPE = 30


class HistogramParams(SpecParams):
    value: Annotated[str, Param(msg("Measurement"), NUMBER, each=True)]
    group: Annotated[str | None, Param(GROUP, ANY_KIND, words=GROUP_WORDS)] = None
    period: Annotated[Period | None, PERIOD] = None
    width: Annotated[
        Real | None,
        Field(gt=0),
        Param(
            msg("Class width"),
            words=Words("区間幅, 階級幅", "bin width, class width", "구간 폭, 계급 폭"),
            advanced=True,
        ),
    ] = None


@dataclass(frozen=True)
class Classed:
    readings: Readings
    moments: Moments
    strata: Strata
    edges: Floats


def _edges(values: Floats, width: float | None) -> Floats:
    if width is None:
        return class_edges(values)
    unit = measuring_unit(values)
    step = float(np.gcd(round(width * 1e9), round(unit * 1e9))) / 1e9 if unit and max(width, unit) < 1e9 else 0
    start = float(values.min()) - step / 2
    classes = math.floor((values.max() - start) / width) + 1
    if classes > MOST_CLASSES:
        raise NeedsInput(msg("That width makes more than {limit} classes. Widen it.", limit=MOST_CLASSES), "width")
    return start + width * np.arange(classes + 1.0)


def compute(data: Data, params: HistogramParams) -> Classed:
    readings = read_together(data, [params.value], [params.group] if params.group else [])[0]
    readings = replace(readings, column=replace(readings.column, spec=chosen_spec(readings.column, params)))
    strata = Strata([params.value], [readings])
    if params.group and len(strata := by_column(data, readings, params.group, params.period)) > _MOST_STRATA:
        raise too_many_groups(params.group, _MOST_STRATA)
    return Classed(readings, moments(readings.values), strata, _edges(readings.values, params.width))


def _shape(result: Classed) -> Message:
    values = result.readings.values
    skewness, kurtosis = shape(values, result.moments)
    finding = check_normality(values).finding if len(values) >= _FEWEST_FOR_SHAPE else "too_few"
    if finding in ("too_few", "too_coarse") or skewness is None or kurtosis is None:
        return msg("There are too few readings, or too few different ones, to judge the shape.")
    if finding != "not_normal":
        return msg("The shape is close to a bell.")
    if kurtosis - skewness**2 < -0.9 and abs(skewness) < 1.5:
        return msg("The shape is flat or has two peaks, as when machines or lots are mixed.")
    if abs(skewness) > 0.5:
        return msg("It trails off to the high side.") if skewness > 0 else msg("It trails off to the low side.")
    return msg("The shape is not a bell. Look for stray readings or mixed lots.")


def _chart(result: Classed, part: Readings, summary: Moments, name: Shown, tallest: float) -> Chart:
    column = part.column
    mean = msg("{figure} {value}", figure=msg("Mean"), value=Num(summary.mean, part.fine_decimals))
    lines = *spec_lines(column.spec, upright=True), *spec_lines(column.house_limits, upright=True, in_house=True)
    chart = histogram_chart(column, histogram_bars(part, result.edges), vline("center", summary.mean, mean), *lines)
    title = msg("{name} (n = {n})", name=name, n=len(part))
    return replace(chart, title=title, y=replace(chart.y, include=(0, tallest)))


def present(result: Classed, data: Data, params: HistogramParams) -> Report:
    readings, summary, strata, edges = result.readings, result.moments, result.strata, result.edges
    column, fine = readings.column, readings.fine_decimals
    counts = [np.bincount(class_of(values, edges), minlength=len(edges) - 1) for values in strata.values]
    width = float(to_significant(np.diff(edges)[:1], 9)[0])
    figures = [
        Figure("n", msg("Count (n)"), summary.n, 0, headline=True, excel="COUNT({x})"),
        Figure("mean", msg("Mean"), summary.mean, fine, column.unit, headline=True, excel="AVERAGE({x})"),
        Figure("sd", msg("Standard deviation (n−1)"), summary.sd() if summary.n > 1 else None, fine, column.unit,
               headline=True, excel="STDEV.S({x})"),
        Figure("width", msg("Class width"), width, None, column.unit),
    ]  # fmt: skip
    checks = spec_findings(strata, data)
    method = [msg("About √n classes, a whole number of measuring units wide, from half a unit under the minimum.")]
    if params.width:
        method = [msg("Classes have the width that was given, and start just under the minimum.")]
    if column.spec:
        failing = readings.row_ids[column.spec.outside(readings.values)]
        formula = failure_formula(column.spec)
        figures.append(
            Figure("out_of_spec", msg("Out of spec"), len(failing), 0, headline=True, excel=formula, row_ids=failing)
        )
        checks += filter(None, [unit_doubt(column.spec, column, readings.values)])
        checks.append(spec_source(column.spec, data.table.column(column.name), params))
    said = tuple(msg("{figure} {value}", figure=each.label, value=each.shown) for each in figures[1:3])
    verdict = msg("{column} (n = {n}): {figures}.", column=column.name, n=summary.n, figures=said)
    frequencies = (
        ResultColumn("lower", msg("Class from"), edges[:-1], column.decimals + 1, column.unit),
        ResultColumn("upper", msg("Class to"), edges[1:], column.decimals + 1, column.unit),
        ResultColumn("count", msg("Frequency"), np.sum(counts, axis=0), 0),
        *(
            ResultColumn(f"count{i + 1}", msg("{value}", value=name), counts[i], 0)
            for i, name in enumerate(strata.names if params.group else ())
        ),
    )
    return Report(
        msg("{finding} {advice}", finding=_shape(result), advice=verdict),
        figures=tuple(figures),
        charts=tuple(
            _chart(result, *each, float(np.max(counts)))
            for each in zip(strata.parts, strata.moments, strata.names, strict=True)
        ),
        tables=(
            *([strata_table(strata)] if params.group else []),
            ResultTable("classes", msg("Frequency table"), frequencies),
        ),
        checks=tuple(checks),
        method=tuple(method),
        spec=column.spec,
    )


HISTOGRAM = Analysis(
    name="histogram",
    family="explore",
    title=msg("Histogram"),
    question=msg("What shape does the distribution have?"),
    words=Words(
        ja="ヒストグラム, 度数分布, 度数分布表, 度数表, 柱状図, 分布図, 分布, 分布の形, ヒスト",
        en="histogram, histograms, frequency distribution, frequency table, distribution, distribution shape",
        ko="히스토그램, 도수분포, 도수분포표, 분포도, 분포, 분포 모양",
    ),
    params=HistogramParams,
    compute=compute,
    present=present,
    method="About √n classes (at most 100), each a whole number of measuring units wide, from half a unit under the "
    "minimum, unless a width is given. Strata share the classes and both axes, which cover the spec. From 30 readings "
    "the shape is named, from the normality check, skewness and kurtosis.",
    checked_against="numpy's histogram on the same edges; a case worked by hand.",
    example=Example({"x": [9.9, 10.0, 10.0, 10.3]}, {"value": "x", "usl": 10.2}, {"width": 0.2, "out_of_spec": 1}),
)
