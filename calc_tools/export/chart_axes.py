"""What a chart's axes cover, and where their ticks stand."""

import math
from typing import Literal

import numpy as np

from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Floats

Span = tuple[float, float]


def x_span(chart: Chart) -> Span:
    ends = list(chart.x.include)
    for mark in chart.marks:
        reach = mark.width / 2 if mark.shape in ("bars", "boxes") else 0.5 if mark.shape == "steps" else 0
        ends += [end + side * reach for end, side in zip(_ends(mark.x), (-1, 1), strict=False)]
    if (names := chart.x.categories) is not None:
        margin = max(0.5, len(names) * 0.008)  # room for the symbol of the first and last point
        return min([-margin, *ends]), max([len(names) - 1 + margin, *ends])
    return _padded(ends, 0.04)


def y_span(chart: Chart, which: Literal["first", "second"] = "first") -> Span:
    axis = chart.second_y if which == "second" and chart.second_y else chart.y
    marks = [mark for mark in chart.marks if on_second_axis(chart, mark) == (which == "second")]
    firm = (*axis.include, *(0.0 for mark in marks if mark.shape == "bars"))
    ends = [end for mark in marks for values in (mark.y, mark.low, mark.high) for end in _ends(values)]
    if axis.categories is not None:
        return min([-0.5, *ends]), max([len(axis.categories) - 0.5, *ends])
    return _padded([*firm, *ends], 0.07)


def on_second_axis(chart: Chart, mark: Mark) -> bool:
    return mark.on_second_axis and chart.second_y is not None


def _ends(values: Floats | None) -> list[float]:
    finite = np.zeros(0) if values is None else values[np.isfinite(values)]
    return [float(finite.min()), float(finite.max())] if len(finite) else []


def _padded(ends: list[float], share: float) -> Span:
    """Values that are never negative get no negative axis."""
    low, high = (min(ends), max(ends)) if ends else (0.0, 1.0)
    flat = high - low <= abs(high) * 1e-14
    margin = (abs(high) * 0.01 or 1.0) if flat else high * share - low * share
    return max(low - margin, 0.0 if low >= 0 else -math.inf), high + margin


def tick_step(span: Span, most: float, axis: Axis) -> float:
    """1, 2 or 5 times a power of ten. Counts and categories get whole steps."""
    rough = max((span[1] - span[0]) / max(most, 2), 1e-300)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * (1 - 1e-9))
    whole = axis.categories is not None or (axis.decimals == 0 and span[1] - span[0] >= 1)
    return max(step, 1.0) if whole else step


def tick_decimals(step: float) -> int:
    return max(0, -math.floor(math.log10(step) + 1e-9))


def multiples(span: Span, step: float) -> list[float]:
    return [index * step for index in range(math.ceil(span[0] / step - 1e-9), math.floor(span[1] / step + 1e-9) + 1)]
