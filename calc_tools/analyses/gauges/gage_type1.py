"""One master part measured many times: is the gauge itself precise and true enough?"""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Annotated

import numpy as np
from pydantic import Field

from calc_tools.analyses.causes.residuals import drift_check
from calc_tools.analyses.charts import axis_for
from calc_tools.analyses.common.evidence import p_figure, p_said
from calc_tools.analyses.common.inputs import missing, read_together
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import Analysis, Exact, Example, Param, Params, Real, Words
from calc_tools.analyses.gauges.study import (
    BIAS,
    REFERENCE_WORDS,
    TOLERANCE,
    Measured,
    StudySigmas,
    Tolerance,
    no_repeat_scatter,
    resolution_check,
    tolerance_of,
)
from calc_tools.model.chart import Axis, Chart, Mark, hline
from calc_tools.model.display import Num, decimals_against
from calc_tools.model.message import msg
from calc_tools.model.report import Check, Figure, Report
from calc_tools.stats.exact import Moments, deviations, moments
from calc_tools.stats.means import TTest, one_sample
from calc_tools.stats.tails import ALPHA

_CAPABLE = 1.33
_REFERENCE = msg("Reference value")


class Type1Params(Params):
    value: Measured
    reference: Annotated[Exact, Param(_REFERENCE, words=REFERENCE_WORDS)]
    tolerance: Tolerance = None
    percent: Annotated[Real, Field(ge=1, le=100), Param(msg("Percent of the tolerance allowed"), advanced=True)] = 20
    study_sigmas: StudySigmas = 6


@dataclass(frozen=True)
class Type1:
    readings: Readings
    moments: Moments
    bias: TTest
    tolerance: Decimal
    allowed: float  # to each side of the reference
    cg: float
    cgk: float


def compute(data: Data, params: Type1Params) -> Type1:
    readings = read_together(data, [params.value], at_least=5)[0]
    if (tolerance := tolerance_of(readings.column, params.tolerance)) is None:
        raise missing("tolerance", TOLERANCE)
    if not (summary := moments(readings.values)).squares:
        raise no_repeat_scatter()
    bias = one_sample(summary, Fraction(params.reference))
    allowed, reach = float(tolerance) * params.percent / 200, summary.sd() * params.study_sigmas / 2
    return Type1(readings, summary, bias, tolerance, allowed, allowed / reach, (allowed - abs(bias.estimate)) / reach)


def present(result: Type1, data: Data, params: Type1Params) -> Report:
    readings, bias, reference = result.readings, result.bias, float(params.reference)
    decimals, unit = readings.fine_decimals, readings.column.unit
    cg, cgk = (Num(index, decimals_against(index, 2, _CAPABLE)) for index in (result.cg, result.cgk))
    verdict, step = msg("The gauge is capable: Cg {cg} and Cgk {cgk} reach 1.33."), None
    if result.cg < _CAPABLE:
        verdict = msg("The gauge scatters too much: Cg {cg} and Cgk {cgk} are under 1.33.")
        step = msg("Look at the gauge, the fixture and the measuring point.")
    elif result.cgk < _CAPABLE:
        verdict = msg("The gauge is precise but off: Cg is {cg}, and Cgk {cgk} is under 1.33.")
        step = msg("Calibrate the gauge.")
    checks = [*resolution_check(readings.values, result.tolerance), *drift_check(deviations(readings.values))]
    if bias.p < ALPHA:
        text = msg("The gauge has a bias of {bias} ({p}).", bias=Num(bias.estimate, decimals, unit), p=p_said(bias.p))
        checks.append(Check("info", text))
    if len(readings) < 25:
        checks.append(Check("warning", msg("The study should have at least 25 readings, and 50 are usual.")))
    marks = (
        Mark("line_points", "data", np.arange(1.0, len(readings) + 1), readings.values, row_ids=readings.row_ids),
        hline("target", reference, _REFERENCE),
        hline("reference", reference - result.allowed, f"−{params.percent / 2:g}% T"),
        hline("reference", reference + result.allowed, f"+{params.percent / 2:g}% T"),
    )
    allowed, reach = f"{params.percent / 200:g}*{{tolerance}}", f"({params.study_sigmas / 2:g}*{{sd}})"
    return Report(
        verdict.fill(cg=cg, cgk=cgk),
        "bad" if step else "good",
        step,
        figures=(
            Figure("cg", "Cg", cg.value, cg.decimals, headline=True, excel=f"{allowed}/{reach}"),
            Figure("cgk", "Cgk", cgk.value, cgk.decimals, headline=True, excel=f"({allowed}-ABS({{bias}}))/{reach}"),
            Figure("bias", BIAS, bias.estimate, decimals, unit, bias.interval, headline=True,
                   excel=f"{{mean}}-({params.reference:f})"),
            Figure("mean", msg("Mean"), result.moments.mean, decimals, unit, excel="AVERAGE({x})"),
            Figure("sd", msg("Standard deviation (n−1)"), result.moments.sd(), decimals, unit, excel="STDEV.S({x})"),
            Figure("t", "t", bias.t, 3, excel="{bias}/{sd}*SQRT({n})"),
            p_figure("p", msg("p-value of the bias"), bias.p, "T.DIST.2T(ABS({t}),{n}-1)"),
            Figure("n", msg("Count (n)"), len(readings), 0, excel="COUNT({x})"),
            Figure("tolerance", TOLERANCE, float(result.tolerance), None, unit),
        ),
        charts=(Chart(msg("Run chart"), marks, Axis(msg("Row order"), decimals=0), axis_for(readings.column)),),
        checks=tuple(checks),
        method=(
            msg("Cg = {share} T / ({sigmas} s) and Cgk = ({half} T − |bias|) / ({reach} s), where T is the tolerance.",
                share=params.percent / 100, sigmas=params.study_sigmas, half=params.percent / 200,
                reach=params.study_sigmas / 2),
        ),
    )  # fmt: skip


GAGE_TYPE1 = Analysis(
    name="gage_type1",
    family="gauges",
    title=msg("Type 1 gauge study"),
    question=msg("Is the gauge itself precise and true enough?"),
    words=Words(
        ja="タイプ1, タイプ1ゲージ, Cg, Cgk, ゲージ能力, 測定器能力, 測定機の能力, 偏り, かたより, バイアス",
        en="type 1, type 1 gauge, type 1 gage, type i study, cg, cgk, gauge capability, gage capability, bias, "
        "bias study",
        ko="타입 1, 유형 1, 제1종 게이지, Cg, Cgk, 게이지 능력, 계측기 능력, 편의, 치우침, 바이어스",
    ),
    params=Type1Params,
    compute=compute,
    present=present,
    method="Cg = 0.2 T / (6 s) and Cgk = (0.1 T − |bias|) / (3 s), both against 1.33; the 20% and the 6 can be "
    "changed. The bias has a two-sided t test. It warns under 25 readings, and of a resolution over 5% of the "
    "tolerance T.",
    checked_against="R, and the published values of JASP's test data.",
    example=Example(
        {"reading": [10.0, 10.2, 10.0, 10.2, 10.1]},
        {"value": "reading", "reference": 10, "tolerance": 6},
        {"cg": 2, "cgk": 1.66666667, "bias": 0.1},
    ),
)
