"""What a Chart's parts become in Excel, whose charts can do less than the window's."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from calc_tools.export.chart_axes import Span, on_second_axis, tick_step
from calc_tools.export.chart_style import Look
from calc_tools.export.xlsx.thinning import MOST_POINTS
from calc_tools.model.chart import Axis, Chart, Mark

Options = dict[str, Any]  # as XlsxWriter takes them
NONE = {"none": True}
_SYMBOLS = {"cross": "x", "ring": "circle"}


def centred(mark: Mark, chart: Chart) -> Mark:
    """A Pareto line runs through the bars' corners. Excel's column charts can only run it through their middles."""
    if mark.role != "cumulative" or chart.x.categories is None or not (mark.x % 1 == 0.5).all():
        return mark
    return replace(mark, x=mark.x[mark.x > 0] - 0.5, y=mark.y[mark.x > 0])


def stands_on_categories(chart: Chart) -> bool:
    if chart.x.categories is None or not 0 < len(chart.x.categories) <= MOST_POINTS or chart.y.ticks:
        return False
    count = len(chart.x.categories)
    for mark in (mark for mark in chart.marks if mark.shape not in ("hline", "vline")):
        places = np.rint(mark.x)  # bars that stand side by side make a clustered chart
        fits = ((places >= 0) & (places < count)).all() and len(np.unique(places)) == len(places)
        if (
            not fits
            or mark.shape == "boxes"
            or (mark.low is not None if mark.shape == "bars" else (places != mark.x).any())
        ):
            return False
    if not any(mark.shape == "bars" for mark in chart.marks):
        return True
    # XlsxWriter joins a column chart to a line chart only if the lines are all on one axis.
    return len({on_second_axis(chart, mark) for mark in chart.marks if mark.shape != "bars"}) < 2


def rounded_span(span: Span, axis: Axis, most: float) -> tuple[Span, float]:
    """Excel counts its ticks from the end of the axis, so the end must be a round number."""
    step = tick_step(span, most, axis)
    if axis.ticks or axis.categories is not None:
        return span, step
    return (math.floor(span[0] / step + 1e-9) * step, math.ceil(span[1] / step - 1e-9) * step), step


def literal(text: str) -> str:
    """XlsxWriter takes a title or label with "!" in it for a reference to a cell."""
    return text.replace("!", "！").replace("=", "＝", text.startswith("="))[:250]


def tint(colour: str) -> str:
    return "#" + "".join(f"{(int(colour[at : at + 2], 16) + 255) // 2:02X}" for at in (1, 3, 5))


def marker_of(look: Look, mark: Mark) -> Options:
    is_hollow = look.symbol in ("cross", "plus", "ring")
    size = 3 if mark.role == "data" and len(mark.x) > 300 else round(look.size * 0.85)
    fill = NONE if is_hollow else {"color": look.colour}
    return {
        "type": _SYMBOLS.get(look.symbol, look.symbol),
        "size": size,
        "fill": fill,
        "border": {"color": look.colour},
    }
