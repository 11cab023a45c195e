"""Charts and marks that several analyses share."""

import numpy as np

from calc_tools.analyses.data import Readings
from calc_tools.model.chart import Axis, Chart, Mark, hline, vline
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.message import Shown, msg
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column
from calc_tools.stats.histogram import class_edges, class_of
from calc_tools.stats.normality import normal_scores

_MOST_PLOTTED = 2000
_TAIL = 200


def axis_for(column: Column) -> Axis:
    label: Shown = f"{column.name} ({column.unit})" if column.unit else column.name
    return Axis(label, decimals=column.decimals)


def spec_lines(spec: Spec | None, *, upright: bool, in_house: bool = False) -> tuple[Mark, ...]:
    if spec is None:
        return ()
    if in_house:
        sides = ((spec.lower, msg("In-house lower {limit}")), (spec.upper, msg("In-house upper {limit}")))
    else:
        sides = ((spec.lower, msg("LSL {limit}")), (spec.upper, msg("USL {limit}")))
    line = vline if upright else hline
    return tuple(
        line("house_limit" if in_house else "spec", float(limit), label.fill(limit=limit))
        for limit, label in sides
        if limit is not None
    )


def histogram_bars(readings: Readings, edges: Floats | None = None) -> Mark:
    edges = class_edges(readings.values) if edges is None else edges
    classes = class_of(readings.values, edges)
    counts = np.bincount(classes, minlength=len(edges) - 1).astype(float)
    width = float(edges[1] - edges[0])
    return Mark(
        "bars", "data", edges[:-1] + width / 2, counts, width=width, row_ids=readings.row_ids, point_of_row=classes
    )


def histogram_chart(column: Column, *marks: Mark) -> Chart:
    """The axis covers every mark, spec lines included."""
    return Chart(msg("Histogram"), marks, axis_for(column), Axis(msg("Frequency"), include=(0,), decimals=0))


def on_normal_paper(values: Floats) -> tuple[Ints, Floats]:
    """Which values to plot, rising, and their normal scores. Of many, the middle is a solid line and is thinned."""
    n, ranks = len(values), np.arange(len(values))
    if n > _MOST_PLOTTED:
        ranks = np.unique(np.concatenate([ranks[:_TAIL], ranks[:: n // _MOST_PLOTTED], ranks[-_TAIL:]]))
    return np.argsort(values)[ranks], normal_scores(n)[ranks]
