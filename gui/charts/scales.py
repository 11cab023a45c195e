"""Between a chart's values and pixels."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from calc_tools.export.chart_axes import Span, multiples, on_second_axis, tick_decimals, tick_step, x_span, y_span
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num
from calc_tools.model.message import Translator

Tick = tuple[float, str]


@dataclass(frozen=True)
class Scale:
    span: Span
    start: float  # the pixel of the span's low end
    end: float

    def pixel[V: (float, Floats)](self, value: V) -> V:
        return (value - self.span[0]) * ((self.end - self.start) / (self.span[1] - self.span[0])) + self.start

    def value(self, pixel: float) -> float:
        return (pixel - self.start) / (self.end - self.start) * (self.span[1] - self.span[0]) + self.span[0]


@dataclass(frozen=True)
class Viewport:
    """The part of a chart that is in view."""

    x: Span
    y: Span
    second_y: Span

    @staticmethod
    def whole(chart: Chart) -> Viewport:
        return Viewport(x_span(chart), y_span(chart), y_span(chart, "second"))


@dataclass(frozen=True)
class Plot:
    """A viewport on the pixels inside the axes."""

    chart: Chart
    viewport: Viewport
    area: QRectF

    @property
    def x(self) -> Scale:
        return Scale(self.viewport.x, self.area.left(), self.area.right())

    def upright(self, span: Span) -> Scale:
        return Scale(span, self.area.bottom(), self.area.top())

    def y(self, mark: Mark) -> Scale:
        return self.upright(self.viewport.second_y if on_second_axis(self.chart, mark) else self.viewport.y)


def ticks(axis: Axis, span: Span, most: float, say: Translator) -> list[Tick]:
    """Fixed ticks are all given; the caller drops those that would collide."""
    if axis.ticks:
        return sorted((place, text) for place, text in axis.ticks if span[0] <= place <= span[1])
    if axis.categories is None:
        size = tick_step(span, most, axis)
        return [(place, Num(place, tick_decimals(size)).text()) for place in multiples(span, size)]
    step = max(1, math.ceil((span[1] - span[0]) / max(most, 1)))
    if step > 50:
        step = round(tick_step(span, most, axis))
    places = [place for place in multiples(span, step) if 0 <= place < len(axis.categories)]
    return [(place, " ".join(say(axis.categories[int(place)]).split())) for place in places]
