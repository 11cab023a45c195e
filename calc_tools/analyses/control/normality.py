"""Do the readings follow a normal distribution?"""

from dataclasses import dataclass, replace
from typing import Annotated

from calc_tools.analyses.charts import histogram_bars, histogram_chart
from calc_tools.analyses.common.evidence import p_figure
from calc_tools.analyses.common.inputs import require_spread
from calc_tools.analyses.control.probability import fitted_curve, normality_check, probability_chart
from calc_tools.analyses.control.samples import MEASUREMENT
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import NUMBER, Analysis, Example, Param, Params, Words
from calc_tools.model.message import msg
from calc_tools.model.report import Check, Figure, Report
from calc_tools.stats.exact import Moments, moments
from calc_tools.stats.fits import normal
from calc_tools.stats.normality import MOST_FOR_SHAPIRO, Normality, anderson_darling, check_normality, shapiro_wilk
from calc_tools.stats.summary import shape
from calc_tools.stats.tails import ALPHA

_LITTLE_POWER = 30


class NormalityParams(Params):
    value: Annotated[str, Param(MEASUREMENT, NUMBER, each=True)]


@dataclass(frozen=True)
class Tested:
    readings: Readings
    moments: Moments
    anderson: tuple[float, float]
    shapiro: tuple[float, float] | None
    found: Normality


def compute(data: Data, params: NormalityParams) -> Tested:
    readings = data.readings(params.value, at_least=3)
    values = readings.values
    require_spread(readings.column.name, values)
    shapiro = shapiro_wilk(values) if len(values) <= MOST_FOR_SHAPIRO else None
    return Tested(readings, moments(values), anderson_darling(values), shapiro, check_normality(values))


def _checks(result: Tested) -> list[Check]:
    finding, checks = result.found.finding, []
    if finding == "normal" and result.anderson[1] < ALPHA:
        text = msg("The plain test’s small p-value comes from the gauge’s steps. The verdict allows for them.")
        checks.append(Check("info", text))
    elif finding == "normal" and result.shapiro and result.shapiro[1] < ALPHA:
        checks.append(
            Check(
                "warning",
                msg("Shapiro-Wilk finds a departure where Anderson-Darling does not."),
                msg("Look at the ends of the probability plot."),
            )
        )
    if finding == "normal" and len(result.readings) < _LITTLE_POWER:
        checks.append(Check("info", msg("With so few readings, only a large departure would show.")))
    return checks


def present(result: Tested, data: Data, params: NormalityParams) -> Report:
    readings, summary, column = result.readings, result.moments, result.readings.column
    (skewness, kurtosis), fit = shape(readings.values, summary), normal(summary.mean, summary.sd())
    lead, bars = normality_check(result.found, column.name), histogram_bars(readings)
    figures = [
        Figure("ad", "Anderson-Darling A²", result.anderson[0], 3, headline=True),
        p_figure("ad_p", msg("p-value of Anderson-Darling"), result.anderson[1], headline=True),
    ]
    if result.found.p is not None:
        figures.append(p_figure("stepped_p", msg("The same, allowing for the gauge’s steps"), result.found.p))
    if result.shapiro:
        figures += [
            Figure("sw", "Shapiro-Wilk W", result.shapiro[0], 4),
            p_figure("sw_p", msg("p-value of Shapiro-Wilk"), result.shapiro[1]),
        ]
    else:
        figures.append(
            Figure("sw", "Shapiro-Wilk W", None, note=msg("for up to {limit} readings", limit=MOST_FOR_SHAPIRO))
        )
    return Report(
        lead.text,
        lead.level,
        lead.next_step,
        (
            *figures,
            Figure("n", msg("Count (n)"), summary.n, 0, headline=True, excel="COUNT({x})"),
            Figure("mean", msg("Mean"), summary.mean, readings.fine_decimals, column.unit, excel="AVERAGE({x})"),
            Figure(
                "sd",
                msg("Standard deviation (n−1)"),
                summary.sd(),
                readings.fine_decimals,
                column.unit,
                excel="STDEV.S({x})",
            ),
            Figure("skewness", msg("Skewness"), skewness, 3, excel="SKEW({x})"),
            Figure("kurtosis", msg("Kurtosis"), kurtosis, 3, excel="KURT({x})"),
        ),
        (
            probability_chart(readings, fit.scores),
            replace(histogram_chart(column, bars, fitted_curve(bars, fit)), half_width=True),
        ),
        checks=tuple(_checks(result)),
        method=(
            msg("A² is unadjusted, and its p-value uses the small-sample adjustment. W is by Royston’s method."),
            msg(
                "For the verdict, tied readings are spread over their gauge step. A departure counts when p is under "
                "0.05 and A²/n is 0.002 or more."
            ),
        ),
    )


NORMALITY = Analysis(
    name="normality",
    family="control",
    title=msg("Normality"),
    question=msg("Do the readings follow a normal distribution?"),
    words=Words(
        ja="正規性, 正規性検定, 正規性の検定, 正規分布, 正規確率プロット, 正規確率紙, 確率プロット, QQプロット, "
        "Q-Qプロット, アンダーソン・ダーリング, アンダーソンダーリング, シャピロ・ウィルク, "
        "シャピロウィルク, シャピロ, ガウス分布, 釣鐘型, 正規, AD検定, AD統計量, AD値",
        en="normality, normality test, normal distribution, normally distributed, is it normal, look normal, "
        "gaussian, bell curve, bell shaped, anderson darling, anderson-darling, shapiro, shapiro wilk, "
        "shapiro-wilk, probability plot, normal probability plot, qq plot, q-q plot, normal, normally, "
        "ad test, ad statistic, a-squared, non-normal",
        ko="정규성, 정규성 검정, 정규분포, 정규 분포, 정규확률도, 정규 확률도, 확률도, QQ 플롯, 앤더슨 달링, "
        "앤더슨-달링, 샤피로, 샤피로 윌크, 정규, AD 검정, AD 통계량",
    ),
    params=NormalityParams,
    compute=compute,
    present=present,
    method="Anderson-Darling (unadjusted A², p with the small-sample adjustment, clamped at 13) and Shapiro-Wilk (up "
    "to 5,000 readings), with a probability plot by Benard's ranks. The verdict allows for the gauge's steps and for "
    "the size of the departure.",
    checked_against="R's nortest and shapiro.test on three published data sets; seeded simulation with coarse gauges.",
    example=Example(
        {"x": [199.31, 199.53, 200.19, 200.82, 201.92, 201.95, 202.18, 245.57]},
        {"value": "x"},
        {"ad": 2.03169737, "n": 8},
    ),
)
