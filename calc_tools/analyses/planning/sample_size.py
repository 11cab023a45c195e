"""How many pieces a study needs, or what a given number of them can show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from calc_tools.analyses.common.evidence import digits
from calc_tools.analyses.common.inputs import missing, require_spread
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import NUMBER, Analysis, Choice, Example, Param, Params, Real, Whole, Words
from calc_tools.analyses.planning.percents import Confidence, HighPercent, Percent, percent
from calc_tools.model.chart import Axis, Chart, Mark, hline, vline
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, Figure, Report
from calc_tools.stats.exact import moments
from calc_tools.stats.power import MOST_PIECES, mean_margin, rate_margin, rate_ruled_out, rates_power, smallest, t_power

Goal = Literal["two_means", "one_mean", "two_rates", "estimate_mean", "estimate_rate", "zero_defects"]
_GOALS = {
    "two_means": Choice(
        msg("Find a difference between two means"),
        Words("2群, 平均の差", "two groups, two means", "두 그룹, 평균 차이"),
    ),
    "one_mean": Choice(
        msg("Find a shift from a target, or in pairs"),
        Words("1群, 目標との差, 対応のある", "one sample, paired", "단일 표본, 대응"),
    ),
    "two_rates": Choice(
        msg("Find a difference between two rates"),
        Words("不良率の差, 比率の差", "two rates, two proportions", "불량률 차이, 비율 차이"),
    ),
    "estimate_mean": Choice(
        msg("Estimate a mean"), Words("平均の推定, 平均を推定", "estimate the mean, margin of error", "평균 추정")
    ),
    "estimate_rate": Choice(
        msg("Estimate a rate"), Words("不良率の推定, 不良率を推定", "estimate the rate", "불량률 추정")
    ),
    "zero_defects": Choice(
        msg("Show a low rate with no defects"),
        Words(
            "不良ゼロ, 不良0, 無故障, 全数合格",
            "zero defects, zero failures, no failures, success run",
            "무결점, 무고장, 불량 0",
        ),
    ),
}
_DIFFERENCE, _SD = msg("Difference or margin that matters"), msg("Standard deviation")
_RATE, _OTHER_RATE, _POWER = msg("Defect rate (%)"), msg("Rate to tell it from (%)"), msg("Chance of finding it")
_PIECES = msg("Number of pieces")


class SampleSizeParams(Params):
    goal: Annotated[Goal | None, Param(msg("Aim"), choices=_GOALS)] = None
    difference: Annotated[
        Real | None,
        Field(gt=0),
        Param(_DIFFERENCE, words=Words("差, 誤差, 精度", "difference, shift, margin, within", "차이, 오차, 정밀도")),
    ] = None
    sd: Annotated[
        Real | None,
        Field(gt=0),
        Param(_SD, words=Words("標準偏差, σ, シグマ", "standard deviation, sd, sigma", "표준편차, 시그마")),
    ] = None
    value: Annotated[str | None, Param(msg("Or a column to take it from"), NUMBER)] = None
    rate: Annotated[
        Percent | None, Param(_RATE, words=Words("不良率, 現状", "defect rate, rate, from", "불량률, 현재"))
    ] = None
    other_rate: Annotated[
        Percent | None, Param(_OTHER_RATE, words=Words("目標, 改善後", "target rate, down to", "목표, 개선 후"))
    ] = None
    power: Annotated[HighPercent, Param(msg("Power (%)"), words=Words("検出力", "power", "검정력"))] = 80
    confidence: Confidence = 95
    n: Annotated[Whole | None, Field(ge=2, le=MOST_PIECES), Param(msg("Or the number of pieces at hand"))] = None


@dataclass(frozen=True)
class Plan:
    """What n pieces achieve: a power, which rises with n, or a margin or rate, which falls."""

    goal: Goal
    achieved: Callable[[int], float]
    wanted: float | None
    wording: Message
    method: Message
    sd: float | None = None

    @property
    def is_power(self) -> bool:
        return self.goal in ("two_means", "one_mean", "two_rates")


def _given(value: float | None, name: str, label: Message) -> float:
    if value is None:
        raise missing(name, label)
    return value


def _for_means(data: Data, params: SampleSizeParams, goal: Goal, alpha: float) -> Plan:
    sd = params.sd
    if sd is None and params.value:
        values = data.readings(params.value, at_least=2).values
        require_spread(params.value, values)
        sd = moments(values).sd()
    sigma = _given(sd, "sd", _SD)
    if goal == "estimate_mean":
        text = msg("{n} pieces give the mean to within ±{achieved}, with {confidence} confidence.")
        method = msg("Margin = t × standard deviation / √n.")
        return Plan(goal, lambda n: mean_margin(sigma, n, alpha), params.difference, text, method, sigma)
    size, groups = _given(params.difference, "difference", _DIFFERENCE), 2 if goal == "two_means" else 1
    text = msg("{n} pieces in each of two groups find a difference of {size} with a chance of {achieved}.")
    if groups == 1:
        text = msg("{n} pieces or pairs find a shift of {size} with a chance of {achieved}.")
    method = msg("The power of the two-sided t test, from the noncentral t distribution.")
    return Plan(
        goal, lambda n: t_power(size / sigma, n, groups, alpha), params.power / 100, text.fill(size=size), method, sigma
    )


def _for_rates(params: SampleSizeParams, goal: Goal, alpha: float) -> Plan:
    if goal == "zero_defects":
        text = msg("If {n} pieces are all good, the defect rate is under {achieved}, with {confidence} confidence.")
        method = msg("(1 − rate)ⁿ = 1 − confidence.")
        return Plan(goal, lambda n: rate_ruled_out(n, alpha), params.rate and params.rate / 100, text, method)
    rate = _given(params.rate, "rate", _RATE) / 100
    if goal == "estimate_rate":
        text = msg("{n} pieces give the rate to within ±{achieved} percentage points, with {confidence} confidence.")
        method = msg("Margin = z × √(rate × (1 − rate) / n).")
        return Plan(goal, lambda n: 100 * rate_margin(rate, n, alpha), params.difference, text, method)
    other = _given(params.other_rate, "other_rate", _OTHER_RATE) / 100
    if other == rate:
        raise NeedsInput(msg("The two rates are the same. Give the rate that should be told apart."), "other_rate")
    text = msg("{n} pieces in each of two groups tell {first} from {second} with a chance of {achieved}.")
    text = text.fill(first=Num(100 * rate, None, "%"), second=Num(100 * other, None, "%"))
    method = msg(
        "The power of the two-sided test of two rates, by the normal approximation with continuity correction."
    )
    return Plan(goal, lambda n: rates_power(rate, other, n, alpha), params.power / 100, text, method)


def compute(data: Data, params: SampleSizeParams) -> tuple[Plan, int]:
    has_spread = params.sd or params.value
    goal = params.goal or ("two_rates" if params.other_rate else "two_means" if has_spread else None)
    if goal is None:
        raise NeedsInput(msg("Please give: {parameter}.", parameter=msg("Aim")), "goal", tuple(_GOALS))
    alpha = 1 - params.confidence / 100
    plan = _for_means(data, params, goal, alpha) if "mean" in goal else _for_rates(params, goal, alpha)
    if params.n:
        return plan, params.n
    wanted = _given(plan.wanted, *(("rate", _RATE) if goal == "zero_defects" else ("difference", _DIFFERENCE)))
    n = smallest(lambda n: plan.achieved(n) >= wanted if plan.is_power else plan.achieved(n) <= wanted, 2)
    if n is None:
        raise Problem(msg("That would take more than {limit} pieces. Aim for a larger difference.", limit=MOST_PIECES))
    return plan, n


def present(result: tuple[Plan, int], data: Data, params: SampleSizeParams) -> Report:
    plan, n = result
    in_percent = plan.is_power or plan.goal == "zero_defects"
    achieved, scale = percent(plan.achieved(n)) if in_percent else digits(plan.achieved(n), 3), 100 if in_percent else 1
    label = _POWER if plan.is_power else msg("Defect rate") if in_percent else msg("Margin")
    sizes = np.unique(np.linspace(max(2, n // 5), 2 * n + 4, 50).round())
    marks = [Mark("line", "fit", sizes, np.array([scale * plan.achieved(int(each)) for each in sizes]))]
    marks += [vline("center", n, f"n = {n}"), *([hline("target", scale * plan.wanted)] if plan.wanted else [])]
    figures = [
        Figure("n", _PIECES, n, 0, headline=True),
        Figure("achieved", label, achieved.value, achieved.decimals, achieved.unit, headline=True),
    ]
    checks = []
    if plan.sd:
        figures.append(
            Figure("sd", _SD, plan.sd, digits(plan.sd).decimals, excel="STDEV.S({x})" if data.uses else None)
        )
        checks.append(Check("info", msg("This assumes independent pieces, and that the standard deviation holds.")))
    if plan.goal == "estimate_rate" and params.rate and n * min(params.rate, 100 - params.rate) < 500:
        checks.append(Check("warning", msg("Fewer than five defects are expected, so the true margin is wider.")))
    if plan.is_power:
        figures.append(Figure("alpha", msg("Risk of a false alarm"), round(100 - params.confidence, 9), None, "%"))
    return Report(
        plan.wording.fill(n=n, achieved=achieved, confidence=Num(params.confidence, None, "%")),
        figures=tuple(figures),
        charts=(Chart(label, tuple(marks), Axis(_PIECES, decimals=0), Axis(achieved.unit or None, include=(0,))),),
        checks=tuple(checks),
        method=(plan.method,),
    )


SAMPLE_SIZE = Analysis(
    name="sample_size",
    family="planning",
    title=msg("Sample size"),
    question=msg("How many pieces do we need to measure?"),
    words=Words(
        ja="サンプルサイズ, 必要サンプル数, 必要なサンプル数, 必要n数, 必要なn数, 何個測れば, 何個必要, 何個取れば, "
        "検出力, 標本サイズ",
        en="sample size, how many pieces do i need, how many parts do i need, power analysis, "
        "power calculation, statistical power, required samples, how many samples do i need, "
        "how many samples do we need, how many samples are needed, how many samples should, "
        "how many samples to",
        ko="샘플 크기, 표본 크기, 필요 샘플 수, 필요한 샘플 수, 필요 시료 수, 몇 개 측정해야, 몇 개 필요, 검정력",
    ),
    params=SampleSizeParams,
    compute=compute,
    present=present,
    method="The smallest n that reaches the aim, or what a given n achieves; by default 80% power and 95% confidence, "
    "two-sided. Means: the noncentral t. Two rates: the normal approximation with continuity correction. Estimates: "
    "the t interval of a mean, the normal interval of a rate. No defects: (1 − p)ⁿ ≤ 1 − confidence.",
    checked_against="statsmodels' t-test power; Fleiss's closed formula for two rates; the definitions for the rest.",
    example=Example({}, {"difference": 1, "sd": 1}, {"n": 17, "achieved": 80.7036715}),
    needs_table=False,
)
