"""Can the process hold the spec?"""

from dataclasses import replace
from typing import Annotated

from calc_tools.analyses.charts import axis_for, histogram_bars, histogram_chart, spec_lines
from calc_tools.analyses.common.inputs import require_all, require_spread
from calc_tools.analyses.common.judging import judge_column
from calc_tools.analyses.control.capability_figures import Capability, figures_of
from calc_tools.analyses.control.capability_study import Distribution, index_name, study
from calc_tools.analyses.control.capability_verdict import (
    amount_check,
    other_sigma_check,
    shape_check,
    stability_check,
    verdict,
)
from calc_tools.analyses.control.chart_marks import PanelStyle, control_charts, left_out_mark
from calc_tools.analyses.control.doubts import mixture_checks
from calc_tools.analyses.control.probability import fitted_curve, probability_chart
from calc_tools.analyses.control.samples import (
    MEASUREMENT,
    Method,
    Sample,
    SubgroupParams,
    chosen_slots,
    read_sample,
    require_points,
    sigma_in_words,
)
from calc_tools.analyses.control.signals import Signals
from calc_tools.analyses.control.spec_tables import failing_rows
from calc_tools.analyses.control.specs import SpecParams, chosen_spec, no_spec, spec_source, unit_doubt
from calc_tools.analyses.control.timeline import put_in_time_order, recent_points
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import NUMBER, Analysis, Choice, Example, Param, Params, Words
from calc_tools.model.chart import Axis, Chart, vline
from calc_tools.model.message import Text, msg
from calc_tools.model.problem import NeedsInput
from calc_tools.model.report import Check, Report
from calc_tools.model.spec import Spec
from calc_tools.stats.fits import normal

DISTRIBUTIONS = {
    "normal": Choice(
        msg("Normal distribution"),
        Words("正規分布として, 正規分布で", "assuming normal, as normal", "정규분포로, 정규분포 가정"),
    ),
    "lognormal": Choice(
        msg("Lognormal distribution"),
        Words(
            "対数正規, 対数正規分布, 対数変換",
            "lognormal, log-normal, log normal, log transform",
            "로그정규, 로그 정규, 대수정규, 로그 변환",
        ),
    ),
    "weibull": Choice(msg("Weibull distribution"), Words("ワイブル, ワイブル分布", "weibull", "와이블, 와이블 분포")),
    "box_cox": Choice(
        msg("Box-Cox transformation"),
        Words(
            "Box-Cox, BoxCox, ボックスコックス, ボックス・コックス, べき変換",
            "box-cox, box cox, boxcox, power transform",
            "Box-Cox, 박스콕스, 박스-콕스",
        ),
    ),
}


class _Value(Params):
    value: Annotated[str, Param(MEASUREMENT, NUMBER, each=True)]


class CapabilityParams(SubgroupParams, SpecParams, _Value):
    distribution: Annotated[
        Distribution,
        Param(
            msg("Distribution"),
            choices=DISTRIBUTIONS,
            words=Words("分布, 非正規", "distribution, non-normal, nonnormal", "분포, 비정규"),
        ),
    ] = "normal"
    sigma_method: Method = None


def _for_positive_values(data: Data, sample: Sample, spec: Spec) -> tuple[Spec, list[Check]]:
    rule = msg("This distribution needs readings over zero, but {column} has {value} at {row}. Use the normal one.")
    require_all(data, sample.readings, sample.readings.values > 0, rule)
    if (spec.upper is not None and spec.upper <= 0) or (
        spec.upper is None and spec.lower is not None and spec.lower <= 0
    ):
        raise NeedsInput(msg("This distribution needs a spec limit over zero."), "usl")
    if spec.lower is not None and spec.lower <= 0:
        return replace(spec, lower=None), [
            Check("info", msg("This distribution never reaches zero, so only the upper limit counts."))
        ]
    return spec, []


def compute(data: Data, params: CapabilityParams) -> Capability:
    checks, column = put_in_time_order(data), data.table.column(params.value)
    if (spec := chosen_spec(column, params)) is None:
        raise no_spec(column.name)
    if spec.lower == spec.upper:
        raise NeedsInput(msg("The two limits are the same, so there is no tolerance to compare with."), "usl")
    slots = chosen_slots(data, params)
    sample = read_sample(data, [params.value, *params.across], slots)
    require_spread(sample.name, sample.groups.values)
    if params.subgroup or params.subgroup_size:
        require_points(sample.timeline)
    if params.sigma_method == "mr" and not sample.groups.single:
        sample = read_sample(data, [params.value, *params.across], chosen_slots(data, SubgroupParams(subgroup_size=1)))
    if doubt := unit_doubt(spec, column, sample.groups.values):
        if spec.outside(sample.groups.values).all():
            raise NeedsInput(msg("{problem} {step}", problem=doubt.text, step=doubt.next_step), "spec")
        checks.append(doubt)
    checks += [spec_source(spec, column, params), *sample.timeline.slots.checks]
    judged = [judge_column(data, each, spec) for each in sample.columns]
    if params.distribution != "normal":
        spec, more = _for_positive_values(data, sample, spec)
        checks += more
    found = study(sample.groups, spec, data.conventions, params.distribution, params.sigma_method)
    if (
        spec.lower == 0
        and spec.upper is not None
        and found.overall.actual == found.overall.lower
        and sample.groups.values.min() >= 0
    ):
        text = msg(
            "The lower limit of 0 decides the index. If the readings cannot go under 0, as with flatness, it is no "
            "spec limit."
        )
        checks.append(Check("warning", text, msg("In that case give the upper limit alone.")))
    return Capability(sample, spec, params.distribution, found, judged, tuple(checks))


def _charts(result: Capability, data: Data, signals: Signals | None) -> tuple[Chart, ...]:
    sample, found, spec = result.sample, result.study, result.spec
    column, bars, plain = sample.column, histogram_bars(sample.readings), result.distribution == "normal"
    marks = [
        bars,
        fitted_curve(bars, found.fit, msg("Overall σ") if plain else DISTRIBUTIONS[result.distribution].label),
        *spec_lines(spec, upright=True),
        *spec_lines(column.house_limits, upright=True, in_house=True),
    ]
    if plain and found.stability.sigma:
        marks.append(fitted_curve(bars, normal(sample.groups.moments.mean, found.stability.sigma), msg("Within σ"), 1))
    if spec.target is not None:
        marks.append(vline("target", float(spec.target), msg("Target")))
    charts = [
        replace(histogram_chart(column, *marks), half_width=True),
        probability_chart(sample.readings, found.fit.scores),
    ]
    if signals:
        axis = (
            replace(axis_for(column), decimals=sample.readings.fine_decimals)
            if plain
            else Axis(msg("Normal score"), decimals=2)
        )
        left_out = (
            left_out_mark(data.table, sample.timeline, sample.left_out, sample.left_out_positions) if plain else ()
        )
        styles = [
            PanelStyle(signals.statistics[0], axis, left_out),
            PanelStyle(signals.statistics[1], replace(axis, include=(0,))),
        ]
        charts += control_charts(data.table, signals, styles)
    return tuple(charts)


def _method(result: Capability, data: Data) -> tuple[Text, ...]:
    conventions, lines = data.conventions, []
    if result.distribution in ("lognormal", "weibull"):
        text = msg(
            "Fitted by maximum likelihood. The index is the distance from the median to a limit, over that from the "
            "median to the 0.135% or 99.865% point."
        )
        lines.append(text)
    else:
        if result.distribution == "box_cox":
            lines.append(
                msg("Readings and limits were raised to the power λ that makes the readings most nearly normal.")
            )
        text = msg("{potential} = (USL − LSL) / 6σ and {actual} = min(USL − mean, mean − LSL) / 3σ, with: {sigma}.")
        lines += [
            text.fill(
                potential=index_name("", overall, conventions),
                actual=index_name("k", overall, conventions),
                sigma=sigma,
            )
            for overall, sigma in ((True, msg("Overall σ (STDEV.S)")), (False, msg("Within σ")))
        ]
        lines += [
            sigma_in_words(result.study.stability.options),
            msg(
                "The 95% intervals have n − 1 degrees of freedom: chi-square for Cp and Pp, Bissell’s for Cpk and Ppk."
            ),
        ]
    if formed := result.sample.timeline.slots.formed:
        lines.append(formed)
    index = index_name("k", result.study.deciding(conventions)[1], conventions)
    return (
        *lines,
        msg(
            "The verdict goes by {index}, against {thresholds}.", index=index, thresholds=conventions.capability_grades
        ),
    )


def present(result: Capability, data: Data, params: CapabilityParams) -> Report:
    sample, found, conventions = result.sample, result.study.stability, data.conventions
    signals = found.signals(sample.timeline)
    stability, shape = stability_check(result, signals), shape_check(result)
    censored = any(data.uses[column.name].censored for column in sample.columns)
    lead = verdict(result, conventions, stability, shape, censored=censored)
    now = signals.in_latest(sample.name, recent_points(data.table, sample.timeline)) if signals else None
    graded = not censored and result.n >= conventions.fewest_readings
    return Report(
        lead.text,
        lead.level,
        lead.next_step,
        figures_of(result, conventions),
        _charts(result, data, signals),
        tuple(failing_rows(data, result.judged)),
        (
            *([replace(now, level="warning")] if now else []),
            stability,
            shape,
            *mixture_checks(data, sample),
            *([] if censored else [amount_check(result, conventions)]),
            *(other_sigma_check(result, conventions) if graded else []),
            *result.checks,
        ),
        _method(result, data),
        spec=result.spec,
        subgroups=sample.subgroup_of_reading,
    )


CAPABILITY = Analysis(
    name="capability",
    family="control",
    title=msg("Process capability"),
    question=msg("Can the process hold the spec?"),
    words=Words(
        ja="工程能力, 工程能力指数, 工程能力調査, 工程能力分析, 工程性能, 工程性能指数, 能力指数, 機械能力, "
        "Cpk, Cp, Ppk, Pp, Cpm, Cpu, Cpl, シーピーケー, シーピーケイ, ピーピーケー, 規格に対する余裕, "
        "規格に対して余裕, 推定不良率, 予想不良率, 能力, 実力, 余裕, Cpk値, 工程能力値",
        en="capability, process capability, capability study, capability analysis, capability index, capable, "
        "process performance, cpk, cp, ppk, pp, cpm, cpu, cpl, sixpack, expected ppm, hold the tolerance, "
        "hold the spec, capability indices, cpk value, performance index",
        ko="공정능력, 공정 능력, 공정능력지수, 공정 능력 지수, 공정능력 분석, 공정성능, 공정 성능, 능력지수, "
        "Cpk, Cp, Ppk, Pp, Cpm, 씨피케이, 피피케이, 예상 불량률, 추정 불량률, 능력, 공정능력치",
    ),
    params=CapabilityParams,
    compute=compute,
    present=present,
    method="Cp and Cpk from the within sigma, Pp and Ppk from STDEV.S, Cpm from both; 95% intervals with n − 1 degrees "
    "of freedom (chi-square, Bissell, Boyles). Lognormal and Weibull by maximum likelihood and percentiles; Box-Cox on "
    "the transformed scale. The verdict goes by Ppk (site: Cpk) and comes with checks of stability, shape and amount.",
    checked_against="Montgomery's piston rings as computed by R's qcc; SciPy's fits.",
    example=Example({"x": [9, 10, 11]}, {"value": "x", "usl": 13}, {"ppk": 1, "cpk": 1.12837917, "mean": 10}),
)
