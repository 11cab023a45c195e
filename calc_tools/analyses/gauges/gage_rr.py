"""How much of the variation in readings comes from the gauge and from the people who use it."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from calc_tools.analyses.causes.design import interaction_chart
from calc_tools.analyses.causes.residuals import variance_table
from calc_tools.analyses.common.evidence import digits_column, p_figure
from calc_tools.analyses.common.inputs import read_together
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import Analysis, Choice, Example, Param, Params, Real, Words
from calc_tools.analyses.gauges.study import (
    OPERATOR,
    TOLERANCE,
    Measured,
    Operator,
    Part,
    Study,
    StudySigmas,
    Tolerance,
    crossed_study,
    no_repeat_scatter,
    operator_column,
    resolution_check,
    tolerance_of,
)
from calc_tools.analyses.grouping import Names
from calc_tools.analyses.repeating import shortened
from calc_tools.model.chart import Axis, Chart, Mark, hline
from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num, decimals_against
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check, Figure, Level, Report, ResultColumn, ResultTable
from calc_tools.stats.constants import d2, d3
from calc_tools.stats.exact import deviations
from calc_tools.stats.gauge import Components, GaugeAnova, by_anova, by_ranges

_METHODS = {
    "anova": Choice(msg("Analysis of variance"), Words("分散分析法, ANOVA法", "anova method", "분산분석법")),
    "range": Choice(
        msg("Average and range"),
        Words(
            "平均値-範囲法, 平均範囲法, 範囲法", "average and range, range method, xbar-r method", "평균-범위법, 범위법"
        ),
    ),
}
_OF_TOTAL, _OF_TOLERANCE = msg("% of total variation"), msg("% of tolerance")
_SOURCES = {
    "grr": msg("Gauge R&R"), "ev": msg("Repeatability (EV)"), "av": msg("Reproducibility (AV)"),
    "pv": msg("Part to part (PV)"), "tv": msg("Total variation (TV)"),
}  # fmt: skip
_INTERACTION = msg("Part × operator")


class GageParams(Params):
    value: Measured
    part: Part
    operator: Operator = None
    tolerance: Tolerance = None
    method: Annotated[Literal["anova", "range"], Param(msg("Method"), choices=_METHODS)] = "anova"
    study_sigmas: StudySigmas = 6
    alpha_pool: Annotated[Real, Field(gt=0, le=1), Param(msg("Pool the interaction when p is over"), advanced=True)] = (
        0.05
    )


@dataclass(frozen=True)
class Gauged:
    readings: Readings
    study: Study
    ranges: Floats  # of each operator's repeats on each part, operator by operator
    components: Components
    anova: GaugeAnova | None
    tolerance: Decimal | None

    @property
    def sds(self) -> dict[str, float]:
        found = self.components
        variances = found.gauge, found.repeatability, found.reproducibility, found.part, found.total
        return dict(zip(_SOURCES, map(math.sqrt, variances), strict=True))

    def cell_name(self, index: int) -> Shown:
        operator, part = divmod(index, len(self.study.parts))
        return msg(
            "{first} / {second}", first=self.study.operators.names[operator], second=self.study.parts.names[part]
        )


def compute(data: Data, params: GageParams) -> Gauged:
    operator = operator_column(data, params.operator)
    readings = read_together(data, [params.value], [params.part, *filter(None, [operator])], at_least=4)[0]
    study = crossed_study(data, readings.positions, params.part, operator)
    if study.order.shape[2] < 2:
        raise Problem(msg("Each operator took each part only once. Repeatability needs at least two readings."))
    cube = deviations(readings.values)[study.order]
    ranges = np.ptp(cube, axis=2).T.ravel()
    if not ranges.any():
        raise no_repeat_scatter()
    anova = by_anova(cube, params.alpha_pool) if params.method == "anova" else None
    components = anova.components if anova else by_ranges(cube, data.conventions.constants == "printed")
    return Gauged(readings, study, ranges, components, anova, tolerance_of(readings.column, params.tolerance))


def _percent(value: float) -> Num:
    return Num(value, decimals_against(value, 2, 10, 30), "%")


def _grade(share: float) -> tuple[Level, Message]:
    if share < 10:
        return "good", msg("The gauge is acceptable: it takes {share} (under 10%).")
    if share <= 30:
        return "warning", msg("The gauge is marginal: it takes {share} (10% to 30%).")
    return "bad", msg("The gauge is not acceptable: it takes {share} (over 30%).")


def _range_limit(result: Gauged) -> float:
    repeats = result.study.order.shape[2]
    return float(result.ranges.mean()) * (1 + 3 * d3(repeats) / d2(repeats))


def _checks(result: Gauged) -> list[Check]:
    parts, operators, _ = result.study.order.shape
    checks = [Check("info", result.study.in_words()), *resolution_check(result.readings.values, result.tolerance)]
    if operators > parts:
        checks.append(Check("warning", msg("There are more operators than parts. Are the two columns swapped?")))
    elif parts < 10 or operators < 2:
        checks.append(Check("info", msg("The usual study has 10 parts and 3 operators. A smaller one is rougher.")))
    if result.components.categories < 5:
        text = msg("The gauge tells only {count} categories of these parts apart, and 5 are wanted.")
        step = msg("Check that the parts span the range of the process.")
        checks.append(Check("warning", text.fill(count=result.components.categories), step))
    if len(wide := np.flatnonzero(result.ranges > _range_limit(result))):
        names = shortened(Names(len(wide), lambda i: result.cell_name(int(wide[i]))))
        text = msg("These repeats differ unusually much: {names}.", names=names)
        checks.append(Check("warning", text, msg("Check them for a slip in measuring or typing.")))
    if (result.ranges == 0).mean() > 0.5:
        text = msg("Most repeats gave the same reading, so the gauge's scatter may be understated.")
        checks.append(Check("warning", text, msg("Check that the gauge reads finely enough.")))
    return checks


def _charts(result: Gauged, params: GageParams, shares: dict[Message, list[float]]) -> tuple[Chart, ...]:
    readings, study, width = result.readings, result.study, 0.8 / len(shares)
    bars = tuple(
        Mark("bars", "data", np.arange(4) - 0.4 + (i + 0.5) * width, np.array(values[:4]), label, i, width)
        for i, (label, values) in enumerate(shares.items())
    )
    limits = hline("reference", 10, "10%"), hline("reference", 30, "30%")
    sources = Axis(categories=list(_SOURCES.values())[:4])
    x, cell_of_row = (
        np.arange(len(result.ranges), dtype=float),
        study.operators.codes * len(study.parts) + study.parts.codes,
    )
    ranges = (
        Mark("line_points", "data", x, result.ranges, row_ids=readings.row_ids, point_of_row=cell_of_row),
        hline("center", float(result.ranges.mean())),
        hline("control_limit", _range_limit(result), "UCL"),
    )
    cells = Axis(categories=Names(len(x), result.cell_name))
    by_part = interaction_chart(
        readings, study.parts, study.operators, msg("Mean of each part by operator"), params.part
    )
    return (
        Chart(msg("Components of variation"), (*bars, *limits), sources, Axis("%", include=(0,))),
        Chart(msg("Range of the repeats"), ranges, cells, Axis(msg("Range"), include=(0,)), half_width=True),
        *by_part,
    )


def present(result: Gauged, data: Data, params: GageParams) -> Report:
    sds, tolerance, anova, sigmas = result.sds, result.tolerance, result.anova, params.study_sigmas
    decimals, unit = result.readings.fine_decimals + 1, result.readings.column.unit
    shares = {_OF_TOTAL: [100 * sd / sds["tv"] for sd in sds.values()]}
    said = [msg("{share} of the total variation", share=(of_total := _percent(shares[_OF_TOTAL][0])))]
    figures = [Figure("pct_grr", "%GRR", of_total.value, of_total.decimals, "%", headline=True, excel="100*{grr}/{tv}")]
    checks, judged = _checks(result), of_total
    if tolerance:
        shares[_OF_TOLERANCE] = [100 * sigmas * sd / float(tolerance) for sd in sds.values()]
        judged = _percent(shares[_OF_TOLERANCE][0])
        said.insert(0, msg("{share} of the tolerance", share=judged))
        figures += [
            Figure("pct_tolerance", _OF_TOLERANCE, judged.value, judged.decimals, "%", headline=True,
                   excel=f"100*{sigmas:g}*{{grr}}/{{tolerance}}"),
            Figure("tolerance", TOLERANCE, float(tolerance), None, unit),
        ]  # fmt: skip
        if _grade(judged.value)[0] != _grade(of_total.value)[0]:
            text = msg("The grade is for judging parts against the tolerance. For watching the process: {grade}")
            other, grade = _grade(of_total.value)
            checks.insert(
                0, Check("info" if other == "good" else "warning", text.fill(grade=grade.fill(share=said[1])))
            )
    level, verdict = _grade(judged.value)
    formulas = {"grr": "SQRT({ev}^2+{av}^2)", "tv": "SQRT({grr}^2+{pv}^2)"}
    figures += [
        Figure("ndc", msg("Distinct categories (ndc)"), result.components.categories, 0, headline=True,
               excel="MAX(1,INT(1.41*{pv}/{grr}))"),
        *(Figure(key, _SOURCES[key], sd, decimals, unit, excel=formulas.get(key)) for key, sd in sds.items()),
    ]  # fmt: skip
    columns = (
        ResultColumn("source", msg("Source of variation"), list(_SOURCES.values())),
        digits_column("variance", msg("Variance"), [sd * sd for sd in sds.values()]),
        ResultColumn("contribution", msg("% of variance"), [each**2 / 100 for each in shares[_OF_TOTAL]], 2),
        ResultColumn("sd", msg("Standard deviation"), list(sds.values()), decimals, unit),
        ResultColumn("spread", f"{sigmas:g}σ", [sigmas * sd for sd in sds.values()], decimals, unit),
        *(
            ResultColumn(key, label, shares[label], 2)
            for key, label in zip(("of_total", "of_tolerance"), shares, strict=False)
        ),
    )
    tables = [ResultTable("components", msg("Components of variation"), columns)]
    method = [msg("Average-and-range method: K1 = 1 / d2; K2 and K3 = 1 / √(d2² + d3²). It cannot see an interaction.")]
    if anova:
        names = [msg("gauge::Part"), OPERATOR, _INTERACTION, _SOURCES["ev"]]
        tables.append(variance_table(names, anova.ss, anova.df, anova.f, anova.p))
        method = [msg("ANOVA with random parts and operators. Negative variances count as zero.")]
        if anova.p[2] is not None:
            figures.append(p_figure("p_interaction", msg("p-value of the interaction"), anova.p[2]))
            pooling = msg("The interaction has p over {limit}, so it was pooled with repeatability.")
            kept = msg("The interaction has p of {limit} or less, so it counts towards reproducibility.")
            method.append((pooling if anova.pooled else kept).fill(limit=params.alpha_pool))
    step = msg("Repeatability is the larger part: look at the gauge, the fixture and the measuring point.")
    if sds["av"] > sds["ev"]:
        step = msg("Reproducibility is the larger part: agree on one way of measuring, and train for it.")
    return Report(
        verdict.fill(share=said[0]),
        level,
        None if level == "good" else step,
        figures=tuple(figures),
        charts=_charts(result, params, shares),
        tables=tuple(tables),
        checks=tuple(checks),
        method=(
            *method,
            msg(
                "The gauge's spread is {sigmas} standard deviations. ndc = 1.41 × PV / GRR, rounded down.",
                sigmas=sigmas,
            ),
        ),
    )


GAGE_RR = Analysis(
    name="gage_rr",
    family="gauges",
    title=msg("Gauge R&R"),
    question=msg("Can this gauge tell the parts apart, whoever uses it?"),
    words=Words(
        ja="ゲージR&R, ゲージRR, GRR, GR&R, R&R, MSA, 測定システム解析, 測定システム分析, 繰返し性, 繰り返し性, "
        "再現性, 測定誤差, 測定のばらつき, ndc, 測定器は大丈夫, 測定器は信頼, 測定は信頼",
        en="gage r&r, gauge r&r, gage rr, gauge rr, grr, gr&r, r&r, msa, measurement system analysis, "
        "repeatability, reproducibility, gauge study, gage study, measurement error, ndc, gauge any good, "
        "gage any good, gauge good enough, trust the gauge, trust my gauge, trust the gage",
        ko="게이지 R&R, 게이지 RR, GRR, R&R, MSA, 측정시스템 분석, 측정 시스템 분석, 반복성, 재현성, 측정 오차, "
        "ndc, 측정기는 괜찮, 측정기 믿을",
    ),
    params=GageParams,
    compute=compute,
    present=present,
    method="A balanced, crossed study. ANOVA with random effects: the interaction is pooled when p > 0.05, and "
    "negative variances become 0. Or average and range, with K1 = 1 / d2 and K2, K3 = 1 / √(d2² + d3²). The spread is "
    "6 sigma; ndc = floor(1.41 PV / GRR), at least 1. Graded at 10% and 30% of the tolerance where one is given or "
    "the spec has both limits, and otherwise of the total variation. Nested (destructive) studies are not covered.",
    checked_against="R on the AIAG example, by both methods, pooled and not; a case worked by hand.",
    example=Example(
        {
            "part": [1, 1, 2, 2, 3, 3] * 2,
            "operator": ["A"] * 6 + ["B"] * 6,
            "reading": [1, 1.2, 2, 2.2, 3, 3.2, 1.1, 1.3, 2.1, 2.3, 3.1, 3.3],
        },
        {"value": "reading", "part": "part", "operator": "operator"},
        {"ev": 0.122474487, "av": 0.05, "ndc": 10, "pct_grr": 13.1387361},
    ),
)
