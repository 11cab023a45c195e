"""What makes control limits mislead although they are rightly worked out: mixed machines and a coarse gauge."""

import numpy as np

from calc_tools.analyses.control.samples import Sample
from calc_tools.analyses.data import Data
from calc_tools.analyses.grouping import Groups, group_rows
from calc_tools.model.display import Num
from calc_tools.model.message import msg
from calc_tools.model.report import Check
from calc_tools.model.table import Column
from calc_tools.stats.charting import Process
from calc_tools.stats.tails import f_p

_MOST_STREAMS = 16
_FEWEST_READINGS = 20
_LEAST_SHARE = 0.15  # of the variance: the limits are then about a tenth too wide
_SURE = 0.001
_TOO_COARSE = 1.5  # sigmas in one step


def _mixed_by(sample: Sample, column: Column) -> Check | None:
    readings = sample.readings
    groups = (
        group_rows(column, readings.positions)
        if column.kind == "number"
        else Groups(column.values[readings.positions], column.labels)
    )
    if len(groups) > _MOST_STREAMS:
        return None
    codes = groups.codes
    codes, values = codes[codes >= 0], readings.values[codes >= 0] - sample.groups.moments.mean
    sizes = np.bincount(codes)
    known = np.flatnonzero(sizes)
    # Where they run one after another, the chart itself shows the shift.
    if len(known) < 2 or len(codes) < max(_FEWEST_READINGS, 3 * len(known)) or np.diff(codes).astype(bool).mean() < 0.1:
        return None
    means = np.bincount(codes, values)[known] / sizes[known]
    total = float(values.var()) * len(values)
    between, df = float(sizes[known] @ (means - values.mean()) ** 2), (len(known) - 1, len(codes) - len(known))
    within = max(total - between, total * 1e-12)
    if between <= _LEAST_SHARE * total or f_p(between / df[0] / (within / df[1]), *df) >= _SURE:
        return None
    ends = tuple(
        msg(
            "{figure} {value}",
            figure=groups.names[int(known[i])],
            value=Num(float(means[i]) + sample.groups.moments.mean, readings.fine_decimals, sample.column.unit),
        )
        for i in (means.argmin(), means.argmax())
    )
    text = msg("The mean differs by {column} ({means}). Taken together, they hide each other’s changes.")
    step = msg("Repeat this for each {column}.", column=column.name)
    return Check("warning", text.fill(column=column.name, means=ends), step)


def mixture_checks(data: Data, sample: Sample) -> list[Check]:
    """Machines, cavities or lines that take turns in the rows and run at different levels."""
    streams = (
        column
        for column in data.table.columns
        if ((column.kind, column.role) == ("text", "value") or (column.role == "identifier" and column.kind != "date"))
        and column is not sample.timeline.slots.column
    )
    return [check for column in streams if (check := _mixed_by(sample, column))][:1]


def gauge_checks(sample: Sample, process: Process) -> list[Check]:
    if not process.step > _TOO_COARSE * process.sigma:
        return []
    text = msg("The gauge reads in steps of {step}, which is coarse for this process, so rounding alone gives signals.")
    said = text.fill(step=Num(process.step, None, sample.column.unit))
    return [Check("warning", said, msg("Check that the gauge reads finely enough."))]
