"""Is the process stable? The control chart's card."""

from dataclasses import replace

import numpy as np
from pydantic import JsonValue

from calc_tools.analyses.charts import axis_for, spec_lines
from calc_tools.analyses.common.judging import judge
from calc_tools.analyses.control.chart_figures import decimals_of, figures_of, points_table, stages_table
from calc_tools.analyses.control.chart_kinds import CHARTS
from calc_tools.analyses.control.chart_marks import PanelStyle, control_charts, left_out_mark, points_mark, remarks
from calc_tools.analyses.control.chart_params import ChartParams
from calc_tools.analyses.control.chart_setup import Charted, JointSample, compute, defects
from calc_tools.analyses.control.counts import BINOMIAL, CountSample
from calc_tools.analyses.control.doubts import gauge_checks, mixture_checks
from calc_tools.analyses.control.samples import Sample, sigma_in_words
from calc_tools.analyses.control.signals import ENOUGH_POINTS, STABILITY_METHOD, STATISTICS, Signals, rules_in_words
from calc_tools.analyses.control.specs import checked
from calc_tools.analyses.control.timeline import recent_points
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import Analysis, Example, Words
from calc_tools.analyses.grouping import Names
from calc_tools.model.chart import Axis, Mark
from calc_tools.model.display import Num
from calc_tools.model.message import Text, msg
from calc_tools.model.report import Check, Report, ResultColumn, ResultTable
from calc_tools.stats.count_charts import dispersion

_OVERDISPERSED = 1.5
_ROW_BOUND = ("baseline", "stage_rows", "stage_from")
_METHODS = {
    "xbar_r": msg("Limits = mean ± 3σ/√n. Range chart: (d2 ± 3·d3)·σ, not under 0."),
    "xbar_s": msg("Limits = mean ± 3σ/√n. s chart: (c4 ± 3√(1 − c4²))·σ, not under 0."),
    "median_r": msg("Limits = mean ± 3·m3·σ/√n. Range chart: (d2 ± 3·d3)·σ, not under 0."),
    "imr": msg("Limits = mean ± 3σ. Moving-range chart: up to (d2 + 3·d3)·σ. No moving range spans a blank."),
    "p": msg("p̄ = all defectives / all inspected. Limits = p̄ ± 3√(p̄(1 − p̄)/n), within 0 and 1."),
    "np": msg("p̄ = all defectives / all inspected. Limits = n·p̄ ± 3√(n·p̄(1 − p̄)), within 0 and n."),
    "c": msg("c̄ = the mean count. Limits = c̄ ± 3√c̄, not under 0."),
    "u": msg("ū = all defects / all units. Limits = ū ± 3√(ū/n), not under 0."),
    "laney_p": msg("The p chart’s limits are widened by σz, the mean moving range of the standardised rates over d2."),
    "laney_u": msg("The u chart’s limits are widened by σz, the mean moving range of the standardised rates over d2."),
    "ewma": msg(
        "z = λ·x + (1 − λ)·(previous z) from the centre line on, with λ = {weight}. Limits at {width} sigmas of z."
    ),
    "cusum": msg(
        "Each sum adds up the distance from the centre beyond k = {k} sigmas, and signals over h = {h}. No reset."
    ),
    "t2": msg(
        "T² from the sample covariance, with the beta limit at α = {alpha}. Rows after a baseline have the F limit."
    ),
}


def _first_panel_marks(result: Charted, data: Data) -> tuple[Mark, ...]:
    """Spec lines judge readings, so they stand only on a chart of single readings."""
    sample = result.sample
    if isinstance(sample, JointSample) or result.chart in ("ewma", "cusum"):
        return ()
    marks = left_out_mark(data.table, sample.timeline, sample.left_out, sample.left_out_positions)
    if isinstance(sample, Sample) and sample.groups.single:
        column, values, spec = sample.column, sample.groups.values, checked(sample.column.spec, sample.column)
        marks += (
            *spec_lines(spec, upright=False),
            *spec_lines(column.house_limits, upright=False, in_house=True),
        )
        if spec and (outside := spec.outside(values)).any():
            marks += (points_mark("out_of_spec", data.table, sample.timeline, values, outside, msg("Out of spec")),)
    return marks


def _styles(result: Charted, data: Data) -> list[PanelStyle]:
    in_units = isinstance(result.sample, Sample) and result.chart != "cusum"
    label = axis_for(result.sample.column).label if isinstance(result.sample, Sample) and in_units else None
    styles = [
        PanelStyle(
            name, Axis(label or name, include=() if in_units and not index else (0,), decimals=decimals_of(result))
        )
        for index, name in enumerate(STATISTICS[result.chart])
    ]
    return [replace(styles[0], marks=_first_panel_marks(result, data)), *styles[1:]]


def _measurement_checks(sample: Sample, params: ChartParams) -> list[Check]:
    checks = []
    specs = [(column, checked(column.spec, column)) for column in sample.columns]
    if outside := sum(int(judge(column, spec).failed.sum()) for column, spec in specs if spec):
        text = msg("Readings out of spec: {count}. A stable process can still make bad parts.", count=outside)
        checks.append(Check("bad", text, msg("Open the spec check to see which they are.")))
    if (house := sample.column.house_limits) and not params.house_as_control and params.ucl is None:
        text = msg("The table’s in-house limits, {limits}, were not taken as control limits.", limits=house.in_words())
        checks.append(
            Check("info", text, msg("If they are the limits posted on the chart, say so in the options."), True)
        )
    return checks


def _count_checks(result: Charted, sample: CountSample) -> list[Check]:
    counts, binomial, checks = sample.counts, result.chart in BINOMIAL, []
    if result.chart.startswith("laney") or not 0 < counts.rate < (1 if binomial else np.inf):
        return []
    factor = dispersion(counts, counts.rate, binomial) or 0
    if len(counts) >= ENOUGH_POINTS and factor > _OVERDISPERSED:
        text = msg("The rate varies {factor} times as much as this chart assumes, so its limits are too narrow.")
        checks.append(Check("warning", text.fill(factor=Num(factor, 1)), msg("Use Laney’s p′ or u′ chart.")))
    if counts.counts.mean() < 1:
        text = msg("Most points have no defect, so single defects can cross the limit by chance.")
        checks.append(Check("info", text, msg("Gather the counts by week or month.")))
    return checks


def _checks(result: Charted, params: ChartParams) -> list[Check]:
    sample, options, checks = result.sample, result.options, list(result.checks)
    stages = result.plot.stages
    points = min((stage.stop - stage.start for stage in stages), default=len(sample.timeline))
    points = points if result.basis is None else int(result.basis.sum())
    given = options.posted[0] or (options.centre_given and (options.sigma or isinstance(sample, CountSample)))
    if points < ENOUGH_POINTS and not given:
        text = msg("There is little data: the limits come from {count} points and are provisional.", count=points)
        checks.append(Check("warning", text, msg("Set them again when there are 20 to 25 points.")))
    if len(stages) > 1:
        checks.append(Check("info", msg("Each stage has its own limits. The figures are those of the last stage.")))
    if isinstance(sample, Sample):
        checks += *_measurement_checks(sample, params), *gauge_checks(sample, stages[-1].process)
    elif isinstance(sample, CountSample):
        checks += _count_checks(result, sample)
    return checks


def _method(result: Charted, params: ChartParams) -> tuple[Text, ...]:
    options, rules = result.options, result.options.rules
    formula = _METHODS[result.chart].fill(
        weight=params.weight, width=params.width, k=params.k, h=params.h, alpha=params.alpha
    )
    lines = [msg("The limits are the ones that were typed in.") if options.posted[0] else formula]
    if isinstance(result.sample, Sample):
        lines.append(msg("σ is the one that was typed in.") if options.sigma else sigma_in_words(options))
    if formed := result.sample.timeline.slots.formed:
        lines.append(formed)
    if result.basis is not None:
        lines.append(
            msg(
                "The limits come from the {count} points of the baseline, and judge all points.",
                count=int(result.basis.sum()),
            )
        )
    lines.append(rules_in_words(rules if result.plot.panels[0].z is not None else {1: 1}))
    return (*lines, msg("A point on a limit is inside. Charts of spread use the limit rule alone."), STABILITY_METHOD)


def _with_causes(table: ResultTable, sample: JointSample) -> ResultTable:
    points = np.searchsorted(sample.timeline.x, np.asarray(table.columns[0].values) - 1)
    strongest = sample.result.contributions[points].argmax(axis=1)
    names = Names(len(points), lambda row: sample.columns[strongest[row]].name)
    return replace(table, columns=(*table.columns, ResultColumn("cause", msg("Contributes most"), names)))


def _remarks_table(data: Data) -> list[ResultTable]:
    if not (found := remarks(data.table)):
        return []
    rows = np.array([row for row, _ in found])
    columns = (
        ResultColumn("name", msg("Lot or date"), data.row_names(rows)),
        ResultColumn("remark", msg("Remark"), [text for _, text in found]),
    )
    return [ResultTable("change_points", msg("Change points"), columns, data.table.row_ids[rows])]


def _next_params(result: Charted, data: Data) -> dict[str, JsonValue] | None:
    """The limits of the baseline or the last stage, as known values. T² has too many to carry."""
    if isinstance(result.sample, JointSample):
        return None
    params = {name: value for name, value in data.request.params.items() if name not in (*_ROW_BOUND, "stage")}
    process, slots = result.plot.stages[-1].process, result.sample.timeline.slots
    params["chart"] = result.chart
    if isinstance(result.sample, CountSample):
        params |= {"rate": process.center} if process.center else {}
    elif not result.options.posted[0]:
        params["center"] = process.center
    if isinstance(result.sample, Sample) and not ("subgroup_size" in params or "across" in params):
        # The next file may be too short for its lots to be taken as subgroups unasked.
        params |= {"subgroup": slots.column.name} if slots.column else {"subgroup_size": 1}
    if process.sigma > 0 and (isinstance(result.sample, Sample) or result.chart.startswith("laney")):
        params["sigma"] = process.sigma
    return params


def present(result: Charted, data: Data, params: ChartParams) -> Report:
    sample, timeline = result.sample, result.sample.timeline
    signals = Signals(result.plot, timeline, result.options.rules, STATISTICS[result.chart])
    name: Text = (
        sample.name if isinstance(sample, Sample) else sample.column.name if isinstance(sample, CountSample) else "T²"
    )
    recent = recent_points(data.table, timeline)
    period, now = signals.whole_period(name), signals.in_latest(name, recent)
    mixed = mixture_checks(data, sample) if isinstance(sample, Sample) else []
    lead, checks = now or period, [*([period] if now else []), *mixed, *_checks(result, params)]
    listed = signals.table(data.table, recent, decimals_of(result))
    listed = _with_causes(listed, sample) if isinstance(sample, JointSample) else listed
    unseen = any(check.level == "bad" for check in checks) or any(use.censored for use in data.uses.values())
    if mixed and lead.level in ("good", "info"):
        lead = replace(mixed[0], text=msg("{finding} {advice}", finding=lead.text, advice=mixed[0].text))
        checks.remove(mixed[0])
    return Report(
        lead.text,
        "warning" if lead.level in ("good", "info") and unseen else lead.level,
        lead.next_step,
        figures_of(result),
        control_charts(data.table, signals, _styles(result, data)),
        (*([listed] if len(listed) else []), *stages_table(result), *_remarks_table(data), *points_table(result)),
        tuple(checks),
        _method(result, params),
        spec=sample.column.spec if isinstance(sample, Sample) else None,
        subgroups=sample.subgroup_of_reading if isinstance(sample, Sample) else None,
        next_params=_next_params(result, data),
        title=CHARTS[result.chart].label,
    )


CONTROL_CHART = Analysis(
    name="control_chart",
    family="control",
    title=msg("Control chart"),
    question=msg("Is the process stable?"),
    words=Words(
        ja="管理図, シューハート管理図, コントロールチャート, 管理限界, 管理限界線, 管理線, 管理状態, 安定状態, "
        "安定している, 安定してる, 安定か, 安定性, 工程の安定, 工程異常, 異常判定, 管理外れ, 管理はずれ, "
        "異常の兆候, 異常な傾向, 変化点, UCL, LCL, SPC, 安定, 不安定, Xbar, 管理され, 管理でき, 限界線, "
        "異常点, 統計的管理状態, 管理下, 異常",
        en="control chart, control charts, shewhart, spc chart, spc, process behavior chart, "
        "process behaviour chart, control limits, control limit, in control, out of control, under control, "
        "stable, stability, unstable, special cause, special causes, run rules, drifting, shifted, ucl, lcl, "
        "xbar, x-bar, steady, control lines, in statistical control, statistical control, "
        "statistically stable, predictable, signals, out-of-control points, rule violations",
        ko="관리도, 슈하트 관리도, 컨트롤 차트, 관리한계, 관리 한계, 관리한계선, 관리 상태, 안정 상태, 안정적, "
        "안정한지, 안정성, 공정 안정, 공정 이상, 이상 판정, 관리 이탈, 이상 징후, 변화점, 변경점, UCL, LCL, "
        "SPC, 안정, 불안정, Xbar, 엑스바, 관리선, 한계선, 관리되, 통계적 관리 상태, 이상 신호, 이상 유무, "
        "이상 여부",
    ),
    params=ChartParams,
    row_bound=_ROW_BOUND,
    compute=compute,
    present=present,
    defects=defects,
    method="X̄-R, X̄-s, median-R, individuals, p, np, c, u, Laney p′ and u′, EWMA, CUSUM and Hotelling's T². Three-sigma "
    "limits from R̄/d2, s̄/c4 or MR̄/d2 with unrounded constants; from all data, a baseline, each stage, or as typed. "
    "Default rules: beyond a limit, nine on one side, six rising or falling. The verdict on the whole period allows "
    "for chance (docs/control.md).",
    checked_against="Montgomery's and NIST's examples as computed by R's qcc; a point-by-point reading of each rule; "
    "seeded simulation of the verdict.",
    example=Example(
        {"x": [10, 12, 10, 12]}, {"value": "x"}, {"center": 11, "sigma": 1.77245385, "ucl": 16.3173616, "signals": 0}
    ),
)
