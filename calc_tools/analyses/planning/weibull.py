"""How long pieces last, from lives that have ended and lives that have not."""

import math
import re
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from pydantic import Field

from calc_tools.analyses.charts import axis_for
from calc_tools.analyses.common.evidence import LOWER_END, UPPER_END, digits, digits_column, span_said
from calc_tools.analyses.common.inputs import read_together, require_all
from calc_tools.analyses.common.strata import rows_at_level
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Analysis, Example, Param, Params, Real, Words
from calc_tools.analyses.grouping import group_rows
from calc_tools.analyses.planning.percents import percent
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Floats, Ints, Mask
from calc_tools.model.display import significant
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.model.table import Status
from calc_tools.stats.correlation import pearson
from calc_tools.stats.weibull import Weibull, fit_weibull, median_ranks

_FAILED = re.compile(r"1|f|fail(ed|ure)?|broken?|ng|故障|破損|破断|破壊|고장|파손|파단", re.IGNORECASE)
_RUNNING = re.compile(
    r"0|s|c|ok|suspen\w+|censored|running|survived|打ち?切り?|中断|未故障|正常|稼働中|生存|중도\s?절단|중단|정상|가동\s?중",
    re.IGNORECASE,
)
_NAMED_FOR_RUNNING = re.compile(r"cens|susp|surviv|打ち?切|中断|生存|절단|중단|생존", re.IGNORECASE)
_SHARES = (0.1, 1, 5, 10, 20, 50, 63.2, 90, 99)
_MOST_PLOTTED = 2000
_FEW = 10  # failures


class WeibullParams(Params):
    time: Annotated[
        str,
        Param(
            msg("Life (time or cycles)"),
            NUMBER,
            each=True,
            words=Words("寿命, 時間, 回数, サイクル", "life, time, hours, cycles", "수명, 시간, 횟수, 사이클"),
        ),
    ]
    failed: Annotated[
        str | None,
        Param(
            msg("Failed (1) or still running (0)"),
            ANY_KIND,
            words=Words("故障, 打切り, 打ち切り, 状態", "failed, censored, status", "고장, 중도절단, 상태"),
        ),
    ] = None
    failed_level: Annotated[str | None, Param(msg("Entry that means failed"), levels_of="failed", advanced=True)] = None
    at: Annotated[
        Real | None,
        Field(gt=0),
        Param(msg("Share failed by this time"), words=Words("時点, までに", "at, by", "시점, 까지")),
    ] = None


@dataclass(frozen=True)
class Lives:
    times: Readings
    failed: Mask
    fit: Weibull


def _with_open_lives(data: Data, name: str) -> Mask:
    """A life typed as >1000 was still running then. Such cells become readings, and this says which."""
    column = data.table.column(name)
    if column.bounds is None:
        return np.zeros(len(data.table), bool)
    running: Mask = (column.status == Status.ABOVE) & np.isfinite(column.bounds)
    values, status = np.where(running, column.bounds, column.values), np.where(running, 0, column.status)
    data.table = data.table.with_column(replace(column, values=values, status=status.astype(np.uint8)))
    return running


def _failures(data: Data, times: Readings, column: str, level: str | None) -> Mask:
    if level is not None:
        return rows_at_level(data, times, column, level, "failed_level")
    groups = group_rows(data.table.column(column), times.positions)
    names = [str(name) for name in groups.names[:20]]
    known = all(_FAILED.fullmatch(name) or _RUNNING.fullmatch(name) for name in names)
    # In a column headed "censored", 1 may mean either.
    if not known or (_NAMED_FOR_RUNNING.search(column) and {"0", "1"} & set(names)):
        raise NeedsInput(
            msg("Which entry of {column} means that the piece failed?", column=column), "failed_level", names
        )
    return np.isin(groups.codes, [code for code, name in enumerate(names) if _FAILED.fullmatch(name)])


def compute(data: Data, params: WeibullParams) -> Lives:
    running = _with_open_lives(data, params.time)
    times = read_together(data, [params.time], [params.failed] if params.failed else [], at_least=2)[0]
    rule = msg("A life must be over zero, but {column} is {value} at {row}. Correct that row, or leave it out.")
    require_all(data, times, times.values > 0, rule)
    failed = ~running[times.positions]
    if params.failed:
        failed &= _failures(data, times, params.failed, params.failed_level)
    if failed.sum() < 2 or times.values[failed].min() == times.values.max():
        raise Problem(msg("A Weibull fit needs at least two failures, not all at the longest time. Test for longer."))
    return Lives(times, failed, fit_weibull(times.values, failed))


def _height(shares: Floats) -> Floats:
    return np.log(-np.log1p(-shares))


def _time_ticks(low: float, high: float) -> tuple[tuple[float, str], ...]:
    """Round times between two common logarithms."""
    if high - low < 0.7:
        digits_needed = 2 + max(0, math.ceil(-math.log10(high - low)))
        times = [float(f"{10**each:.{digits_needed}g}") for each in np.linspace(low, high, 5)]
    else:
        steps = (1, 2, 5) if high - low < 3 else (1,)
        times = [step * 10.0**power for power in range(math.floor(low), math.ceil(high) + 1) for step in steps]
    return tuple((math.log10(time), f"{time:.10g}") for time in times)


def _chart(result: Lives, rows: Ints, shares: Floats) -> Chart:
    times, shown = result.times, slice(None, None, 1 + len(rows) // _MOST_PLOTTED)
    bottom, top = _height(np.array([min(shares[0], 0.05) / 2, max(shares[-1], 0.7)]))
    along = -np.expm1(-np.exp(np.linspace(bottom, top, 30)))
    lives, low, high = np.log10([(life, *ends) for life, ends in map(result.fit.life, along)]).T
    x = np.log10(times.values[rows[shown]])
    marks = (
        Mark("points", "data", x, _height(shares[shown]), row_ids=times.row_ids[rows[shown]]),
        Mark("line", "fit", lives, _height(along)),
        Mark("line", "reference", low, _height(along), msg("95% interval")),
        Mark("line", "reference", high, _height(along)),
    )
    across = replace(axis_for(times.column), ticks=_time_ticks(min(low[0], x[0]), max(high[-1], x[-1])))
    ticks = tuple((float(_height(np.array(share / 100))), f"{share:g}") for share in _SHARES)
    return Chart(msg("Weibull plot"), marks, across, Axis(msg("Share failed (%)"), ticks=ticks))


def _pattern(fit: Weibull) -> Message:
    low, high = fit.shape_interval
    if low > 1:
        return msg("The shape {shape} is over 1: failures come from wear.")
    if high < 1:
        return msg("The shape {shape} is under 1: these are early failures.")
    return msg("The shape {shape} cannot be told from 1, at which failures come at random.")


def present(result: Lives, data: Data, params: WeibullParams) -> Report:
    fit, times, failures = result.fit, result.times, int(result.failed.sum())
    unit, (b10, b10_interval) = times.column.unit, fit.life(0.1)
    decimals = max(significant(b10, 3), significant(b10_interval[1] - b10_interval[0], 2))
    figures = [
        Figure("b10", msg("B10 life"), b10, decimals, unit, b10_interval, None, True, "{scale}*(-LN(0.9))^(1/{shape})"),
        Figure("shape", msg("Shape (m)"), fit.shape, 3, "", fit.shape_interval, headline=True),
        Figure("scale", msg("Scale (η)"), fit.scale, decimals, unit, fit.scale_interval, headline=True),
        Figure("mean_life", msg("Mean life"), fit.scale * math.gamma(1 + 1 / fit.shape), decimals, unit,
               excel="{scale}*EXP(GAMMALN(1+1/{shape}))"),
        Figure("failures", msg("Failures"), failures, 0, row_ids=times.row_ids[result.failed]),
        Figure("running", msg("Still running"), len(times) - failures, 0),
        Figure("loglik", msg("Log-likelihood"), fit.loglik, 3),
    ]  # fmt: skip
    text = msg("10% have failed by {life} (95% interval {span}).", life=figures[0].shown)
    verdict = text.fill(span=span_said(b10_interval, decimals, unit))
    if failures >= _FEW:  # with fewer, the fitted shape runs high and would suggest wear
        verdict = msg("{finding} {advice}", finding=verdict, advice=_pattern(fit).fill(shape=digits(fit.shape, 3)))
    if params.at:
        share, (low, high) = fit.failed_by(params.at)
        label, formula = (
            msg("Share failed by {time}", time=params.at),
            f"100*WEIBULL.DIST({params.at},{{shape}},{{scale}},TRUE)",
        )
        figures.insert(
            0,
            Figure(
                "failed_by",
                label,
                100 * share,
                percent(share).decimals,
                "%",
                (100 * low, 100 * high),
                None,
                True,
                formula,
            ),
        )
        said = msg("{share} have failed by {time}.", share=percent(share), time=params.at)
        verdict = msg("{finding} {advice}", finding=said, advice=verdict)
    rows, shares = median_ranks(times.values, result.failed)
    checks = []
    if failures < _FEW:
        checks.append(
            Check("warning", msg("With only {count} failures, even the intervals are rough.", count=failures))
        )
    elif np.ptp(times.values[rows]) and pearson(np.log(times.values[rows]), _height(shares)).r < max(
        0.98 - 0.6 / failures**0.7, 0.85
    ):
        text = msg("The points bend away from the line, so one Weibull distribution may not fit.")
        checks.append(Check("warning", text, msg("Look for more than one way of failing, and fit each by itself.")))
    if max(b10, params.at or 0) > times.values.max():
        checks.append(Check("warning", msg("This reaches beyond the longest life that was observed.")))
    if not params.failed and failures == len(times):
        text = msg("Every life was taken as a failure.")
        checks.append(Check("info", text, msg("If some pieces were still running, give the column that says which.")))
    lives, lows, highs = np.array([(life, *ends) for life, ends in (fit.life(each / 100) for each in _SHARES)]).T
    columns = (
        ResultColumn("share", msg("Share failed (%)"), _SHARES),
        *(
            replace(digits_column(key, label, values, 4 + max(0, round(math.log10(fit.shape)) - 1)), unit=unit)
            for key, label, values in (
                ("life", times.column.name, lives),
                ("lower", LOWER_END, lows),
                ("upper", UPPER_END, highs),
            )
        ),
    )
    return Report(
        verdict,
        figures=tuple(figures),
        charts=(_chart(result, rows, shares),),
        tables=(ResultTable("lives", msg("Lives by share failed"), columns),),
        checks=tuple(checks),
        method=(
            msg("Maximum likelihood, counting pieces that were still running. Intervals are Wald's, on logarithms."),
        ),
    )


WEIBULL = Analysis(
    name="weibull",
    family="planning",
    title=msg("Weibull life analysis"),
    question=msg("How long do the pieces last?"),
    words=Words(
        ja="ワイブル, ワイブル解析, ワイブル分析, ワイブルプロット, 寿命解析, 寿命分析, 寿命推定, B10, B10ライフ, "
        "L10, 信頼性解析, 平均寿命, MTTF, 形状パラメータ, 累積故障率",
        en="weibull, weibull analysis, weibull plot, life analysis, life data, reliability analysis, b10, b10 life, "
        "l10, mttf, time to failure, shape parameter, characteristic life",
        ko="와이블, 와이블 분석, 와이불, 수명 분석, 수명 추정, B10, B10 수명, L10, 신뢰성 분석, 평균 수명, MTTF, "
        "형상 모수, 누적 고장률",
    ),
    params=WeibullParams,
    compute=compute,
    present=present,
    method="Two-parameter maximum likelihood with right censoring, from a column of failed or running, or from lives "
    "typed as >1000. Wald 95% intervals on the log scale for shape, scale and B lives. The plot uses Johnson's "
    "adjusted ranks in Benard's formula. No small-sample correction is made.",
    checked_against="R's survival package on the ball bearing and generator fan data; scipy's censored fit.",
    example=Example({"hours": [1, 2, 3, 4, 5]}, {"time": "hours"}, {"shape": 2.29380667, "scale": 3.39429072}),
)
