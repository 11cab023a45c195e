"""The summary statistics of one column."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from calc_tools.analyses.charts import histogram_bars, histogram_chart, spec_lines
from calc_tools.analyses.common.inspected import repeated_total_checks
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import NUMBER, Analysis, Choice, Exact, Example, Param, Params, Words
from calc_tools.model.chart import vline
from calc_tools.model.display import Num, significant
from calc_tools.model.message import Message, msg
from calc_tools.model.report import Check, Figure, Report
from calc_tools.stats.exact import Moments, moments
from calc_tools.stats.summary import QUARTILES, mean_interval, quantiles, shape, typed

Statistic = Literal[
    "n", "sum", "mean", "sd", "sd_population", "variance", "min", "max", "range",
    "median", "q1", "q3", "iqr", "cv", "skewness", "kurtosis", "mean_interval",
]  # fmt: skip


def _statistic(label: Message, ja: str, en: str, ko: str) -> Choice:
    return Choice(label, Words(ja, en, ko), names_analysis=True)


STATISTICS = {
    "n": _statistic(
        msg("Count (n)"),
        "データ数, n数, サンプル数, 測定数, 標本数, n, データの数, データ個数",
        "sample count, number of readings, n, number of values, number of measurements, number of samples",
        "데이터 수, 샘플 수, 데이터 개수, 표본 수, 시료 수, n수",
    ),
    "sum": _statistic(
        msg("Sum"),
        "合計, 総計, 総和, 総額, 累計, トータル, 合計値, 総数, 総量, 合計額, 足し合わせ, 足すと, 足したら, 足して, 計",
        "sum, total, add up, added up, adds up, sum up, summed, totaled, totalled",
        "합계, 총합, 총계, 합, 총액, 누계, 토탈, 더하면, 더해, 합하면, 합치면",
    ),
    "mean": _statistic(
        msg("Mean"),
        "平均, 平均値, アベレージ, へいきん, 算術平均, 相加平均, 単純平均, ならして, ならすと",
        "mean, average, avg, ave, averaged, averaging, on average",
        "평균, 평균값, 평균치, 산술 평균, 에버리지",
    ),
    "sd": _statistic(
        msg("Standard deviation (n−1)"),
        "標準偏差, 標本標準偏差, シグマ, σ, ばらつき, バラ付き, ばら付き, ばらつい, ばらつく, 散らばり, "
        "ひょうじゅんへんさ, 不偏標準偏差, ばらつき具合, ばらつきの大きさ, 変動, ぶれ, ブレ",
        "standard deviation, std dev, stdev, std, sd, sigma, spread, variation, st dev, stddev, "
        "std deviation, standard dev, stdev.s, s.d., sample standard deviation, sample std dev, sample sd, "
        "variability, dispersion, spread out, vary, varies, how variable, how consistent, fluctuate, "
        "scatter",
        "표준편차, 시그마, 산포, 표본 표준편차, 표편, 흩어짐, 산포도, 퍼짐, 변동, 들쭉날쭉",
    ),
    "sd_population": _statistic(
        msg("Standard deviation (n)"),
        "母標準偏差, 母集団の標準偏差, 母集団標準偏差",
        "population standard deviation, stdev.p, stdevp, population std dev, population sd, "
        "population stdev, population sigma",
        "모표준편차, 모집단 표준편차",
    ),
    "variance": _statistic(
        msg("Variance (n−1)"), "分散, 不偏分散, 標本分散", "variance, var, sample variance", "분산, 표본 분산"
    ),
    "min": _statistic(
        msg("Minimum"),
        "最小, 最小値, 最低, 最低値, ミニマム, ミニ",
        "min, minimum, lo",
        "최소, 최솟값, 최소값, 최저, 최저값, 최저치, 최소치, 미니멈, 민값, 민 값",
    ),
    "max": _statistic(
        msg("Maximum"),
        "最大, 最大値, 最高, 最高値, マックス, マキシマム",
        "max, maximum, peak value",
        "최대, 최댓값, 최대값, 최고, 최고값, 최고치, 최대치, 맥스",
    ),
    "range": _statistic(
        msg("Range"),
        "範囲, レンジ, 最大と最小の差, 最大値と最小値の差, 最大-最小, 振れ幅, 最大最小の差, 最大と最小の開き",
        "range, max minus min, max-min range, difference between max and min, "
        "difference between the max and min, difference between the max and the min, "
        "difference between maximum and minimum, difference between the highest and lowest, "
        "difference between highest and lowest",
        "범위, 레인지, 최대와 최소의 차이, 최대 최소 차이",
    ),
    "median": _statistic(
        msg("Median"),
        "中央値, メジアン, メディアン, 中間値, 中位数, 真ん中の値",
        "median, middle value, 50th percentile",
        "중앙값, 중위수, 중간값, 중위값, 메디안, 가운데 값",
    ),
    "q1": _statistic(
        msg("First quartile"),
        "第1四分位数, 第一四分位数, 四分位数, 四分位, 四分位点, 第1四分位, 第一四分位, 25パーセンタイル",
        "first quartile, lower quartile, q1, quartile, 1st quartile, 25th percentile",
        "제1사분위수, 사분위수, 사분위, 1사분위수, 1사분위, 제1사분위",
    ),
    "q3": _statistic(
        msg("Third quartile"),
        "第3四分位数, 第三四分位数, 第3四分位, 第三四分位, 75パーセンタイル, 四分位数, 四分位, 四分位点",
        "third quartile, upper quartile, q3, 3rd quartile, 75th percentile, quartile",
        "제3사분위수, 3사분위수, 3사분위, 제3사분위, 사분위수, 사분위",
    ),
    "iqr": _statistic(msg("Interquartile range"), "四分位範囲", "interquartile range, iqr", "사분위 범위"),
    "cv": _statistic(
        msg("Coefficient of variation"),
        "変動係数, CV値, 相対標準偏差",
        "coefficient of variation, cv, rsd, relative standard deviation, %rsd, cv%",
        "변동계수, 상대 표준편차",
    ),
    "skewness": _statistic(msg("Skewness"), "歪度", "skewness, skew", "왜도"),
    "kurtosis": _statistic(msg("Kurtosis"), "尖度", "kurtosis", "첨도"),
    "mean_interval": _statistic(
        msg("95% interval of the mean"),
        "信頼区間, 95%信頼区間, 95%の信頼区間",
        "confidence interval, 95% confidence interval, 95% ci, ci",
        "신뢰구간, 95% 신뢰구간",
    ),
}


class DescribeParams(Params):
    value: Annotated[str, Param(msg("Column"), NUMBER, each=True)]
    statistics: Annotated[
        tuple[Statistic, ...], Param(msg("Figures to lead with"), choices=STATISTICS, advanced=True)
    ] = ()
    percentiles: Annotated[
        tuple[Annotated[Exact, Field(ge=0, le=100)], ...],
        Param(
            msg("Percentiles"),
            words=Words("パーセンタイル, パーセント点", "percentile", "백분위수, 퍼센타일"),
            advanced=True,
        ),
    ] = ()


@dataclass(frozen=True)
class Summary:
    readings: Readings
    moments: Moments
    quantiles: list[Fraction | None]  # the quartiles, then the percentiles that were asked for
    skewness: float | None
    kurtosis: float | None
    interval: tuple[float, float] | None


def compute(data: Data, params: DescribeParams) -> Summary:
    readings = data.readings(params.value)
    summary = moments(readings.values)
    shares = [*QUARTILES, *(Fraction(percent) / 100 for percent in params.percentiles)]
    found = quantiles(readings.values, shares, data.conventions.quartiles == "exclusive")
    interval = mean_interval(summary) if summary.n > 1 else None
    return Summary(readings, summary, found, *shape(readings.values, summary), interval)


def _figures(result: Summary, quartile_function: str) -> list[Figure]:
    readings, summary = result.readings, result.moments
    unit, plain, fine = readings.column.unit, readings.column.decimals, readings.fine_decimals
    lowest, highest = float(readings.values.min()), float(readings.values.max())
    q1, median, q3 = result.quantiles[:3]
    variance = float(summary.variance()) if summary.n > 1 else None
    sd = summary.sd() if summary.n > 1 else None
    cv = 100 * sd / abs(summary.mean) if sd is not None and summary.total else None
    why = msg("too few values") if summary.squares or summary.n < 4 else msg("no spread")

    def figure(key: str, value: float | Fraction | None, decimals: int, excel: str, unit: str = unit) -> Figure:
        number = float(value) if isinstance(value, Fraction) else value
        return Figure(
            key, STATISTICS[key].label, number, decimals, unit, note=why if value is None else None, excel=excel
        )

    def extreme(key: str, value: float, excel: str) -> Figure:
        return replace(figure(key, value, plain, excel), row_ids=readings.row_ids[readings.values == value])

    relative = figure("cv", cv, significant(cv, 3), "100*STDEV.S({x})/ABS(AVERAGE({x}))", "%")
    return [
        figure("n", summary.n, 0, "COUNT({x})", ""),
        figure("sum", summary.total, plain, "SUM({x})"),
        replace(figure("mean", summary.mean, fine, "AVERAGE({x})"), interval=result.interval),
        figure("sd", sd, fine, "STDEV.S({x})"),
        figure("sd_population", summary.sd(population=True), fine, "STDEV.P({x})"),
        figure("variance", variance, max(fine, significant(variance)), "VAR.S({x})", ""),
        extreme("min", lowest, "MIN({x})"),
        extreme("max", highest, "MAX({x})"),
        figure("range", typed(highest) - typed(lowest), plain, "MAX({x})-MIN({x})"),
        figure("median", median, plain + 1, "MEDIAN({x})"),
        figure("q1", q1, fine, quartile_function + "({x},1)"),
        figure("q3", q3, fine, quartile_function + "({x},3)"),
        figure("iqr", None if q1 is None or q3 is None else q3 - q1, fine, "{q3}-{q1}"),
        replace(relative, note=msg("the mean is zero")) if sd is not None and cv is None else relative,
        figure("skewness", result.skewness, 3, "SKEW({x})", ""),
        figure("kurtosis", result.kurtosis, 3, "KURT({x})", ""),
    ]


def _percentile_figures(result: Summary, params: DescribeParams, function: str) -> list[Figure]:
    return [
        Figure(
            f"p{percent:f}".replace(".", "_"),
            msg("Percentile {percent}", percent=percent),
            None if value is None else float(value),
            result.readings.fine_decimals,
            result.readings.column.unit,
            note=msg("too few values") if value is None else None,
            excel=f"{function}({{x}},{percent / 100:f})",
        )
        for percent, value in zip(params.percentiles, result.quantiles[3:], strict=True)
    ]


def present(result: Summary, data: Data, params: DescribeParams) -> Report:
    readings, column = result.readings, result.readings.column
    quartile_function = "QUARTILE.EXC" if data.conventions.quartiles == "exclusive" else "QUARTILE.INC"
    percentiles = _percentile_figures(result, params, quartile_function.replace("QUARTILE", "PERCENTILE"))
    figures = {figure.key: figure for figure in (*_figures(result, quartile_function), *percentiles)}
    asked = (*params.statistics, *(figure.key for figure in percentiles)) or ("mean", "sd")
    leading = dict.fromkeys(["mean" if key == "mean_interval" else key for key in asked])
    leading |= dict.fromkeys(["n"] if params.statistics or percentiles else ["n", "min", "max"])

    def said(key: str) -> Message:
        figure = figures["mean" if key == "mean_interval" else key]
        value = figure.shown
        if key == "mean_interval":
            ends = [Num(end, figure.decimals, figure.unit) for end in result.interval or ()]
            value = msg("{lower} to {upper}", lower=ends[0], upper=ends[1]) if ends else msg("too few values")
        if figure.row_ids is not None and len(figure.row_ids) == 1:
            value = msg(
                "{value} at {row}", value=value, row=data.row_name(int(data.table.positions_of(figure.row_ids)[0]))
            )
        return msg("{figure} {value}", figure=STATISTICS.get(key, figure).label, value=value)

    checks = repeated_total_checks(data, readings)
    if len(readings) == 1:
        checks.append(Check("warning", msg("There is only one value, so the spread cannot be calculated.")))
    elif np.ptp(readings.values) == 0:
        checks.append(
            Check("warning", msg("All values are the same."), msg("Check that the gauge reads finely enough."))
        )
    mean_line = vline("center", result.moments.mean, said("mean"))
    return Report(
        msg("{column} (n = {n}): {figures}.", column=column.name, n=len(readings), figures=tuple(map(said, asked))),
        figures=(
            *(replace(figures[key], headline=True) for key in leading),
            *(each for key, each in figures.items() if key not in leading),
        ),
        charts=(histogram_chart(column, histogram_bars(readings), mean_line, *spec_lines(column.spec, upright=True)),),
        checks=tuple(checks),
        method=(
            msg("Mean = Σx / n. Sums are taken exactly on the decimals as typed, and rounded once."),
            msg("Standard deviation (n−1) = √(Σ(x − mean)² / (n − 1)), as STDEV.S. The one with n is STDEV.P."),
            msg("Quartiles as {function}; skewness and kurtosis as SKEW and KURT.", function=quartile_function),
            msg("The interval of the mean is two-sided, 95%, from the t distribution."),
        ),
    )


DESCRIBE = Analysis(
    name="describe",
    family="basics",
    title=msg("Summary statistics"),
    question=msg("What are the mean and the spread?"),
    words=Words(
        ja="基本統計量, 基本統計, 統計量, 記述統計, 要約, 統計, 統計値, 統計情報, サマリー, サマリ, 要約統計量, "
        "基礎統計, 基礎統計量, 代表値",
        en="describe, summary, summarise, summarize, statistics, stats, descriptive statistics, "
        "summary statistics, summary stats, basic stats, descriptives, rundown, five number summary",
        ko="기초 통계, 기술 통계, 통계량, 요약, 통계, 통계치, 기초 통계량, 기술 통계량, 요약 통계, 기본 통계",
    ),
    params=DescribeParams,
    compute=compute,
    present=present,
    method="Exact sums of the typed decimals, rounded once. Both standard deviations (STDEV.S, STDEV.P), quartiles as "
    "QUARTILE.INC (site: .EXC) and percentiles likewise, SKEW, KURT, CV = 100 s / |mean|, and the 95% t interval of "
    "the mean.",
    checked_against="NIST's nine univariate data sets; exact fractions in property tests.",
    example=Example(
        {"score": [90, 70, 40, 65]},
        {"value": "score"},
        {"mean": 66.25, "sd": 20.5649378, "sd_population": 17.8097586, "q1": 58.75},
    ),
)
