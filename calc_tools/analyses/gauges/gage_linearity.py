"""Masters across the range, each measured several times: is the gauge off, and by more at one end?"""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated

import numpy as np

from calc_tools.analyses.causes.residuals import R2, RESIDUAL_SD
from calc_tools.analyses.charts import axis_for
from calc_tools.analyses.common.evidence import digits, digits_figure, p_column, p_figure, p_said
from calc_tools.analyses.common.inputs import read_together
from calc_tools.analyses.common.strata import Strata, by_column
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import NUMBER, Analysis, Example, Param, Params, Words
from calc_tools.analyses.gauges.study import (
    BIAS,
    REFERENCE_WORDS,
    Measured,
    Tolerance,
    no_repeat_scatter,
    resolution_check,
    tolerance_of,
)
from calc_tools.model.chart import Axis, Chart, Mark, hline
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.stats.exact import moments, root
from calc_tools.stats.least_squares import CONSTANT, Fit
from calc_tools.stats.means import FTest, TTest, differences, one_sample, one_way
from calc_tools.stats.tails import ALPHA, t_95


class LinearityParams(Params):
    value: Measured
    reference: Annotated[str, Param(msg("Reference value"), NUMBER, words=REFERENCE_WORDS)]
    tolerance: Tolerance = None


@dataclass(frozen=True)
class Linearity:
    reference: Readings
    biases: Readings
    masters: Strata
    fit: Fit
    slope: TTest
    mean_bias: TTest
    bend: FTest | None  # lack of fit, where masters were measured repeatedly


def compute(data: Data, params: LinearityParams) -> Linearity:
    readings, reference = read_together(data, [params.value, params.reference], at_least=4)
    biases = replace(readings, values=differences(readings.values, reference.values))
    masters = by_column(data, biases, params.reference)
    if len(masters) < 2:
        raise Problem(msg("Linearity needs at least two reference values. For one, use the type 1 gauge study."))
    fit = Fit(biases.values, [reference.values], [1])
    if not fit.residual_ss:
        raise no_repeat_scatter()
    df, pure, bend = fit.residual_df, one_way(masters.moments), None
    if pure.within and len(masters) > 2:
        lack = max(fit.residual_ss - pure.within, Fraction(0)) / (len(masters) - 2)
        bend = FTest(float(lack * pure.df[1] / pure.within), (len(masters) - 2, pure.df[1]))
    mean_bias = TTest(moments(biases.values).mean, root(fit.variance / fit.n), df)
    return Linearity(reference, biases, masters, fit, TTest(*fit.coefficient((0, 1)), df), mean_bias, bend)


def _findings(result: Linearity) -> list[Message]:
    found, slope, bias = [], result.slope, result.mean_bias
    if slope.p < ALPHA:
        text = msg("The bias changes with size, by {slope} for each unit of the reference ({p}).")
        found.append(text.fill(slope=digits(slope.estimate, 3), p=p_said(slope.p)))
    if result.bend and result.bend.p < 0.01:
        found.append(msg("The bias differs between the masters, and not along a line ({p}).", p=p_said(result.bend.p)))
    if bias.p < ALPHA:
        size = Num(bias.estimate, result.biases.fine_decimals, result.biases.column.unit)
        found.append(msg("The gauge has a bias of {bias} ({p}).", bias=size, p=p_said(bias.p)))
    return found


def present(result: Linearity, data: Data, params: LinearityParams) -> Report:
    biases, masters, fit, slope, bias = result.biases, result.masters, result.fit, result.slope, result.mean_bias
    decimals, unit, references = biases.fine_decimals, biases.column.unit, np.unique(result.reference.values)
    findings, tolerance = _findings(result), tolerance_of(biases.column, params.tolerance)
    largest = float(masters.means[np.abs(masters.means).argmax()])
    figures = [
        replace(
            digits_figure("slope", msg("Slope"), slope.estimate, 4, "SLOPE({x},{y})-1"),
            interval=slope.interval,
            headline=True,
        ),
        Figure(
            "bias",
            msg("Mean bias"),
            bias.estimate,
            decimals,
            unit,
            bias.interval,
            None,
            True,
            "AVERAGE({x})-AVERAGE({y})",
        ),
        Figure("largest_bias", msg("Largest bias"), largest, decimals, unit, headline=True),
        digits_figure("intercept", msg("Intercept"), fit.coefficient(CONSTANT)[0], 4, "INTERCEPT({x},{y})"),
        p_figure("slope_p", msg("p-value of the slope"), slope.p),
        p_figure("bias_p", msg("p-value of the bias"), bias.p),
        Figure("r2", R2, fit.r2, 3),
        Figure("residual_sd", RESIDUAL_SD, root(fit.variance), decimals, unit, excel="STEYX({x},{y})"),
    ]
    checks = [Check("warning", text) for text in findings[1:]]
    checks += resolution_check(biases.column.values[biases.positions], tolerance)
    if result.bend:
        figures.append(p_figure("lack_of_fit_p", msg("p-value for curvature"), result.bend.p))
    if tolerance:
        share = 100 * abs(largest) / float(tolerance)
        figures.append(Figure("pct_tolerance", msg("Largest bias, % of tolerance"), share, 1, "%"))
    small = len(masters) < 5 or min(map(len, masters.parts)) < 10
    if small:
        checks.append(Check("info", msg("The usual study has 5 masters, each measured 10 times or more.")))
    grid = np.linspace(references[0], references[-1], 31)
    line, errors = np.array([fit.mean_at([Fraction(each)]) for each in grid]).T
    margins = t_95(fit.residual_df) * errors
    marks = (
        Mark("band", "fit", grid, line, low=line - margins, high=line + margins),
        Mark("points", "data", result.reference.values, biases.values, row_ids=biases.row_ids),
        Mark("line", "fit", grid, line),
        Mark("points", "center", references, masters.means, msg("Mean")),
        hline("target", 0),
    )
    columns = (
        ResultColumn("reference", msg("Reference value"), references, result.reference.column.decimals, unit),
        ResultColumn("n", "n", [len(part) for part in masters.parts], 0),
        ResultColumn("bias", BIAS, masters.means, decimals, unit),
        ResultColumn("sd", msg("Standard deviation (n−1)"), masters.sds, decimals, unit),
        p_column([one_sample(each).p if each.squares else None for each in masters.moments]),
    )
    return Report(
        findings[0] if findings else msg("No bias was shown, and no change of bias across the range."),
        "warning" if findings else "info" if small else "good",
        msg("Calibrate across the range, unless a bias of this size does not matter.") if findings else None,
        figures=tuple(figures),
        charts=(Chart(msg("Bias and linearity"), marks, axis_for(result.reference.column), Axis(BIAS)),),
        tables=(ResultTable("masters", msg("Each reference value"), columns),),
        checks=tuple(checks),
        method=(msg("Bias = reading − reference, fitted by a line. Its slope and its mean have two-sided t tests."),),
    )


GAGE_LINEARITY = Analysis(
    name="gage_linearity",
    family="gauges",
    title=msg("Bias and linearity"),
    question=msg("Does the gauge read true across its range?"),
    words=Words(
        ja="直線性, 線形性, リニアリティ, 偏りと直線性, 器差",
        en="linearity, gauge linearity, gage linearity, bias and linearity, linearity study",
        ko="선형성, 직선성, 편의와 선형성, 치우침과 선형성, 기차",
    ),
    params=LinearityParams,
    compute=compute,
    present=present,
    method="Least squares of bias (reading − reference) on the reference, with two-sided t tests at 5% of the slope "
    "and of the mean bias, both on the residual standard deviation; a lack-of-fit F test at 1%; and a t test at each "
    "reference.",
    checked_against="scipy's linregress and ttest_1samp; statsmodels for the lack of fit.",
    example=Example(
        {"master": [2, 2, 4, 4, 6, 6], "reading": [2.1, 2.3, 4.0, 4.2, 5.9, 6.1]},
        {"value": "reading", "reference": "master"},
        {"slope": -0.05, "intercept": 0.3, "bias": 0.1},
    ),
)
