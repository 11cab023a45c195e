"""The figures, tables and formulas of a control chart."""

from dataclasses import replace

import numpy as np

from calc_tools.analyses.control.chart_marks import constant
from calc_tools.analyses.control.chart_setup import Charted, JointSample
from calc_tools.analyses.control.counts import BINOMIAL, CountSample
from calc_tools.analyses.control.samples import WITHIN_SIGMA, Sample, sigma_formula
from calc_tools.analyses.control.signals import STATISTICS
from calc_tools.analyses.grouping import Names
from calc_tools.model.display import significant
from calc_tools.model.message import msg
from calc_tools.model.report import Figure, ResultColumn, ResultTable
from calc_tools.stats.exact import moments

_MOST_LISTED = 1000
_SPREADS = {
    "xbar_r": ("r", "ranges"),
    "median_r": ("r", "ranges"),
    "xbar_s": ("s", "sds"),
    "imr": ("mr", "moving_ranges"),
}
_LINES = {"center": msg("Centre line"), "ucl": msg("Upper control limit"), "lcl": msg("Lower control limit")}


def decimals_of(result: Charted) -> int:
    if result.chart in ("cusum", "t2", "np", "c"):
        return 2
    if isinstance(result.sample, Sample):
        return result.sample.readings.fine_decimals
    return max(2, significant(result.plot.stages[-1].process.center, 3))


def _is_plain(result: Charted) -> bool:
    """Whether the limits come from all of the data and nothing else, so that a short formula gives them."""
    options = result.options
    given = options.centre_given or options.sigma or any(options.posted)
    return not given and result.basis is None and len(result.plot.stages) == 1


def _line_figures(result: Charted, panel: int, formulas: dict[str, str]) -> list[Figure]:
    """Of the last stage. A line with steps has no one height, so its height at the last point is given too."""
    found, start = result.plot.panels[panel], result.plot.stages[-1].start
    prefix = _SPREADS[result.chart][0] + "_" if panel else ""
    unit = result.sample.column.unit if isinstance(result.sample, Sample) else ""
    figures = []
    for key, line in (("center", found.center), ("ucl", found.upper), ("lcl", found.lower)):
        label = msg("{name}: {value}", name=STATISTICS[result.chart][1], value=_LINES[key]) if panel else _LINES[key]
        figure = Figure(prefix + key, label, constant(line[start:]), decimals_of(result), unit, headline=not panel)
        if figure.value is not None:
            figures.append(replace(figure, excel=formulas.get(figure.key)))
        elif len(known := line[start:][np.isfinite(line[start:])]):
            last = msg("{line}, at the last point", line=label)
            figures += [
                replace(figure, note=msg("varies from point to point"), headline=False),
                replace(figure, key=figure.key + "_last", label=last, value=float(known[-1])),
            ]
    return figures


def _measurement_formulas(result: Charted, sample: Sample) -> dict[str, str]:
    if not _is_plain(result) or len(sample.columns) > 1 or (result.chart == "imr" and not sample.groups.single):
        return {}
    formulas = {"center": "AVERAGE({x})"}
    if sigma := sigma_formula(sample.groups, result.options):
        formulas["sigma"] = sigma
    if result.chart not in _SPREADS or np.ptp(sample.groups.sizes):
        return formulas
    (prefix, values), (location, spread) = _SPREADS[result.chart], result.plot.panels
    center = f"{{{prefix}_center}}"
    own_estimate = result.options.method == {"r": "rbar", "s": "sbar", "mr": "mr"}[prefix]
    per_sigma = spread.center[0] / result.plot.stages[0].process.sigma
    formulas[f"{prefix}_center"] = f"AVERAGE({{{values}}})" if own_estimate else f"{per_sigma:.15g}*{{sigma}}"
    # The factors are A2, D4 and their kin, as the tables name them.
    factor = (location.upper[0] - location.center[0]) / spread.center[0]
    return formulas | {
        "ucl": f"{{center}}+{factor:.12g}*{center}",
        "lcl": f"{{center}}-{factor:.12g}*{center}",
        f"{prefix}_ucl": f"{spread.upper[0] / spread.center[0]:.12g}*{center}",
        f"{prefix}_lcl": f"{spread.lower[0] / spread.center[0]:.12g}*{center}",
    }


def _measurement_figures(result: Charted, sample: Sample) -> list[Figure]:
    process, formulas = result.plot.stages[-1].process, _measurement_formulas(result, sample)
    fine, unit = sample.readings.fine_decimals, sample.column.unit
    if result.chart == "cusum":
        figures = [
            Figure("center", _LINES["center"], process.center, fine, unit, headline=True, excel=formulas.get("center")),
            *(
                Figure(key, msg("{line}, at the last point", line=name), float(panel.values[-1]), 2, headline=True)
                for key, name, panel in zip(
                    ("upper_sum", "lower_sum"), STATISTICS["cusum"], result.plot.panels, strict=True
                )
            ),
        ]
    else:
        figures = [each for panel in range(len(result.plot.panels)) for each in _line_figures(result, panel, formulas)]
    return [
        *figures,
        Figure("sigma", WITHIN_SIGMA, process.sigma, fine, unit, excel=formulas.get("sigma")),
        Figure("n", msg("Count (n)"), len(sample.readings), 0, excel=sample.excel("COUNT({x})")),
    ]


def _count_formulas(result: Charted, sample: CountSample) -> dict[str, str]:
    sizes = sample.counts.sizes
    if not _is_plain(result):
        return {}
    size, factor = f"{sizes[0]:.15g}", "{sigma_z}*" if result.chart.startswith("laney") else ""
    variance = {"c": "{center}", "np": f"{{center}}*(1-{{center}}/{size})"}.get(
        result.chart, f"{{center}}*(1-{{center}})/{size}" if result.chart in BINOMIAL else f"{{center}}/{size}"
    )
    upper, most = f"{{center}}+3*{factor}SQRT({variance})", size if result.chart == "np" else "1"
    return {
        "center": "{count}/{points}" if result.chart in ("c", "np") else "{count}/{inspected}",
        "ucl": f"MIN({most},{upper})" if result.chart in BINOMIAL else upper,
        "lcl": f"MAX(0,{{center}}-3*{factor}SQRT({variance}))",
    }


def _count_figures(result: Charted, sample: CountSample) -> list[Figure]:
    counts = sample.counts
    figures = _line_figures(result, 0, _count_formulas(result, sample))
    summed = sample.column.kind == "number" and sample.counts.counts.sum() == np.nansum(
        sample.column.values[sample.timeline.positions]
    )
    label = STATISTICS["np" if result.chart in BINOMIAL else "c"][0]
    figures.append(Figure("count", label, int(counts.counts.sum()), 0, excel="SUM({x})" if summed else None))
    if result.chart != "c":
        figures.append(Figure("inspected", msg("Number inspected"), float(moments(counts.sizes).total)))
    if result.chart in BINOMIAL:
        rate = 100 * counts.rate
        figures.append(
            Figure("rate", msg("Rate"), rate, max(2, significant(rate, 2)), "%", excel="100*{count}/{inspected}")
        )
    if result.chart.startswith("laney"):
        figures.append(Figure("sigma_z", "σz", result.plot.stages[-1].process.sigma, 3))
    return figures


def figures_of(result: Charted) -> tuple[Figure, ...]:
    sample = result.sample
    if isinstance(sample, JointSample):
        figures = [
            Figure("ucl", _LINES["ucl"], sample.result.limit, 2, headline=True),
            Figure("ucl_later", msg("Upper control limit for later rows"), sample.result.later_limit, 2),
        ]
    else:
        figures = _measurement_figures(result, sample) if isinstance(sample, Sample) else _count_figures(result, sample)
    return (
        *figures,
        Figure("points", msg("Points"), len(sample.timeline), 0),
        Figure("beyond", msg("Points beyond the limits"), int(result.plot.beyond.sum()), 0),
        Figure("signals", msg("Points with a signal"), int(result.plot.signals.sum()), 0, headline=True),
    )


def stages_table(result: Charted) -> list[ResultTable]:
    stages, timeline, first = result.plot.stages, result.sample.timeline, result.plot.panels[0]
    if len(stages) < 2:
        return []
    decimals = decimals_of(result)
    columns = [
        ResultColumn("from", msg("First point"), [timeline.name(stage.start) for stage in stages]),
        ResultColumn("points", msg("Points"), [stage.stop - stage.start for stage in stages], 0),
        *(
            ResultColumn(key, _LINES[key], [constant(line[stage.start : stage.stop]) for stage in stages], decimals)
            for key, line in (("center", first.center), ("ucl", first.upper), ("lcl", first.lower))
        ),
    ]
    if isinstance(result.sample, Sample):
        columns.append(
            ResultColumn(
                "sigma", WITHIN_SIGMA, [stage.process.sigma for stage in stages], result.sample.readings.fine_decimals
            )
        )
    return [ResultTable("stages", msg("Stages"), tuple(columns))]


def points_table(result: Charted) -> list[ResultTable]:
    """The data sheet of the chart. An individuals chart's would only repeat the table."""
    sample, timeline, decimals = result.sample, result.sample.timeline, decimals_of(result)
    if len(timeline) > _MOST_LISTED or (result.chart == "imr" and timeline.row_each):
        return []
    columns = [ResultColumn("name", msg("Lot or date"), Names(len(timeline), timeline.name))]
    if isinstance(sample, CountSample) and result.chart != "c":
        columns.append(ResultColumn("size", msg("Number inspected"), sample.counts.sizes))
    elif not timeline.row_each:
        columns.append(ResultColumn("size", msg("Count (n)"), timeline.sizes, 0))
    for index, (name, panel) in enumerate(zip(STATISTICS[result.chart], result.plot.panels, strict=True)):
        prefix = "second_" if index else ""
        columns.append(ResultColumn(prefix + "value", name, panel.values, decimals))
        columns += [
            ResultColumn(prefix + key, label, np.array(line), decimals)
            for key, label, line in (
                ("center", "CL", panel.center),
                ("ucl", "UCL", panel.upper),
                ("lcl", "LCL", panel.lower),
            )
            if constant(line) is None and np.isfinite(line).any()
        ]
    return [ResultTable("points", msg("Plotted points"), tuple(columns))]
