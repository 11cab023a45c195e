"""Which readings stand apart from the rest? It points, and removes nothing."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from calc_tools.analyses.charts import axis_for
from calc_tools.analyses.common.evidence import p_figure
from calc_tools.analyses.common.inputs import require_spread
from calc_tools.analyses.control.samples import MEASUREMENT
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import NUMBER, Analysis, Example, Param, Params, Real, Words
from calc_tools.analyses.grouping import Names
from calc_tools.model.chart import Axis, Chart, Mark, hline
from calc_tools.model.decimals import Ints
from calc_tools.model.display import Num, as_decimal, decimals_against
from calc_tools.model.message import msg
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.model.spec import Spec
from calc_tools.stats.exact import moments
from calc_tools.stats.normality import check_normality
from calc_tools.stats.outliers import Fences, Grubbs, fences, grubbs

_OUTSIDE_BY_CHANCE = 0.007  # of normal readings
_LOWER, _UPPER = msg("Lower fence"), msg("Upper fence")


class OutlierParams(Params):
    value: Annotated[str, Param(MEASUREMENT, NUMBER, each=True)]
    alpha: Annotated[
        Real,
        Field(gt=0, lt=1),
        Param(
            msg("Significance level"),
            words=Words("有意水準, 危険率", "alpha, significance level", "유의수준"),
            advanced=True,
        ),
    ] = 0.05


@dataclass(frozen=True)
class Outliers:
    readings: Readings
    test: Grubbs
    fences: Fences
    found: Ints  # indexes into the readings, furthest first

    @property
    def significant(self) -> bool:
        return self.test.g > self.test.critical


def compute(data: Data, params: OutlierParams) -> Outliers:
    readings = data.readings(params.value, at_least=3)
    values = readings.values
    require_spread(readings.column.name, values)
    test, box = grubbs(values, params.alpha), fences(values, data.conventions.quartiles == "exclusive")
    apart = Spec(as_decimal(box.lower), as_decimal(box.upper)).outside(values)
    apart[test.index] |= test.g > test.critical
    found = np.flatnonzero(apart)
    return Outliers(readings, test, box, found[np.argsort(-np.abs(values[found] - box.median), kind="stable")])


def _figures(result: Outliers, quartile: str) -> tuple[Figure, ...]:
    readings, test, box = result.readings, result.test, result.fences
    fine, unit, decimals = readings.fine_decimals, readings.column.unit, decimals_against(test.g, 3, test.critical)
    furthest = readings.row_ids[test.index : test.index + 1]
    return (
        Figure(
            "outside_fences",
            msg("Readings that stand apart"),
            len(result.found),
            0,
            headline=True,
            row_ids=readings.row_ids[result.found],
        ),
        Figure(
            "g",
            msg("Grubbs’s G"),
            test.g,
            decimals,
            headline=True,
            row_ids=furthest,
            excel="MAX(MAX({x})-AVERAGE({x}),AVERAGE({x})-MIN({x}))/STDEV.S({x})",
        ),
        Figure("critical", msg("Critical value of G"), test.critical, decimals),
        p_figure("p", msg("p-value"), test.p, headline=True),
        Figure(
            "furthest",
            msg("Furthest reading"),
            float(readings.values[test.index]),
            readings.column.decimals,
            unit,
            row_ids=furthest,
        ),
        Figure("q1", msg("First quartile"), box.q1, fine, unit, excel=quartile + "({x},1)"),
        Figure("q3", msg("Third quartile"), box.q3, fine, unit, excel=quartile + "({x},3)"),
        Figure("lower_fence", _LOWER, box.lower, fine, unit, excel="{q1}-1.5*({q3}-{q1})"),
        Figure("upper_fence", _UPPER, box.upper, fine, unit, excel="{q3}+1.5*({q3}-{q1})"),
        Figure("n", msg("Count (n)"), len(readings), 0, excel="COUNT({x})"),
    )


def _table(result: Outliers, data: Data) -> ResultTable:
    readings, found, column = result.readings, result.found, result.readings.column
    positions, summary = readings.positions[found], moments(readings.values)
    columns = (
        ResultColumn("name", msg("Lot or date"), data.row_names(positions)),
        ResultColumn("cell", msg("Cell"), Names(len(found), lambda row: column.cell(positions[row]))),
        ResultColumn("value", column.name, readings.values[found], column.decimals, column.unit),
        ResultColumn(
            "z", msg("Distance from the mean, in σ"), (readings.values[found] - summary.mean) / summary.sd(), 2
        ),
    )
    return ResultTable("outliers", msg("Readings that stand apart"), columns, readings.row_ids[found])


def _chart(result: Outliers, data: Data) -> Chart:
    readings, found, box = result.readings, result.found, result.fences
    x = readings.positions.astype(float)
    marks = (
        Mark("points", "data", x, readings.values, row_ids=readings.row_ids),
        hline("center", box.median, msg("Median")),
        hline("reference", box.lower, _LOWER),
        hline("reference", box.upper, _UPPER),
        Mark(
            "points",
            "signal",
            x[np.sort(found)],
            readings.values[np.sort(found)],
            msg("Stands apart"),
            row_ids=readings.row_ids[np.sort(found)],
        ),
    )
    rows = Axis(categories=data.row_names(np.arange(len(data.table))))
    return Chart(msg("Readings and fences"), marks if len(found) else marks[:-1], rows, axis_for(readings.column))


def _lead(result: Outliers, data: Data) -> Check:
    readings, column, index = result.readings, result.readings.column, result.test.index
    step = msg("Check the entry and the measurement. Leave a reading out only when its cause is known.")
    if result.significant:
        text = msg("{column}: {value} at {row} is an outlier by Grubbs’s test. Readings that stand apart: {count}.")
        value = Num(float(readings.values[index]), column.decimals, column.unit)
        row = data.row_name(int(readings.positions[index]))
        return Check("warning", text.fill(column=column.name, value=value, row=row, count=len(result.found)), step)
    if len(result.found):
        text = msg(
            "{column}: Grubbs’s test finds no outlier. Readings outside the box-plot fences: {count}, where normal "
            "data would have about {expected}."
        )
        expected = _OUTSIDE_BY_CHANCE * len(readings)
        many = len(result.found) > expected + 3 * expected**0.5 + 1  # several outliers hide each other from Grubbs
        said = text.fill(column=column.name, count=len(result.found), expected=Num(expected, 1))
        return Check("warning" if many else "info", said, step)
    return Check("good", msg("{column}: no outlier was found.", column=column.name))


def present(result: Outliers, data: Data, params: OutlierParams) -> Report:
    lead, checks = _lead(result, data), []
    quartile = "QUARTILE.EXC" if data.conventions.quartiles == "exclusive" else "QUARTILE.INC"
    if len(result.found):
        checks.append(Check("info", msg("Nothing was removed: every other result still includes these readings.")))
        if check_normality(np.delete(result.readings.values, result.test.index)).departs:
            text = msg("The other readings are not normal either, so a far reading may be part of a long tail.")
            checks.append(Check("warning", text, msg("Look at the histogram before treating it as a mistake.")))
    return Report(
        lead.text,
        lead.level,
        lead.next_step,
        _figures(result, quartile),
        (_chart(result, data),),
        (_table(result, data),) if len(result.found) else (),
        tuple(checks),
        (
            msg("Grubbs: G = the largest distance from the mean / s, two-sided at α = {alpha}.", alpha=params.alpha),
            msg("The fences stand 1.5 interquartile ranges outside the quartiles ({function}).", function=quartile),
        ),
    )


OUTLIERS = Analysis(
    name="outliers",
    family="control",
    title=msg("Outliers"),
    question=msg("Which readings stand apart from the rest?"),
    words=Words(
        ja="外れ値, はずれ値, 外れ値検定, 異常値, 飛び値, 飛び離れた値, 離れ小島, おかしな値, おかしい値, 変な値, "
        "棄却検定, グラブス, グラッブス, スミルノフ・グラブス, スミルノフグラブス, 入力ミス",
        en="outlier, outliers, outlier test, grubbs, grubbs test, flyer, flier, odd values, odd readings, "
        "unusual values, unusual readings, suspicious values, extreme values, anomalies, typos, fences",
        ko="이상치, 이상값, 이상점, 특이값, 특이치, 튀는 값, 튀는 데이터, 아웃라이어, 그럽스, 그럽스 검정, 입력 오류",
    ),
    params=OutlierParams,
    compute=compute,
    present=present,
    method="Grubbs's two-sided test of the furthest reading, and fences 1.5 interquartile ranges outside the "
    "quartiles. Nothing is removed.",
    checked_against="The example in the NIST/SEMATECH e-Handbook.",
    example=Example(
        {"x": [199.31, 199.53, 200.19, 200.82, 201.92, 201.95, 202.18, 245.57]},
        {"value": "x"},
        {"g": 2.4687646, "critical": 2.1266451},
    ),
)
