"""Find the point under the pointer, and name it."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF

from calc_tools.export.chart_axes import on_second_axis
from calc_tools.export.chart_style import ALARMS, name_of
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num, significant
from calc_tools.model.message import Shown, Translator, msg
from gui.charts.marks import Series
from gui.charts.scales import Plot

_REACH = 10.0  # pixels


@dataclass(frozen=True)
class Hit:
    mark: Mark
    point: int
    place: QPointF


def hits_at(plot: Plot, all_series: list[Series], pointer: QPointF) -> list[Hit]:
    """The nearest point, in every mark that has it. An alarm within reach wins over the crowd around it."""
    found = [near for series in all_series if (near := _nearest(plot, series, pointer))]
    if not found:
        return []
    found.sort(key=lambda near: (near[1].mark.role not in ALARMS, near[0]))
    best = found[0][1]
    return [hit for _, hit in found if (hit.place - best.place).manhattanLength() < 0.01]


def _nearest(plot: Plot, series: Series, pointer: QPointF) -> tuple[float, Hit] | None:
    mark, scale = series.mark, plot.y(series.mark)
    is_plain_line = mark.shape in ("line", "steps") and mark.row_ids is None and mark.role != "data"
    if mark.shape in ("hline", "band") or is_plain_line:
        return None
    seen = series.within(plot.x.value(pointer.x() - _REACH), plot.x.value(pointer.x() + _REACH))
    x = plot.x.pixel(mark.x[seen])
    aside = np.abs(x - pointer.x())
    y: Floats
    if mark.shape == "vline":
        y, distance = np.full(len(x), plot.area.top()), aside + _REACH * 0.6
    elif mark.shape in ("bars", "boxes", "ranges"):
        bottom = scale.pixel(np.zeros(len(x)) if mark.low is None else mark.low[seen])
        top = scale.pixel((mark.y if mark.high is None else mark.high)[seen])
        half = 0.0 if mark.shape == "ranges" else plot.x.pixel(mark.width / 2) - plot.x.pixel(0.0)
        above = np.abs((top + bottom) / 2 - pointer.y()) - np.abs(top - bottom) / 2
        y = scale.pixel(mark.y[seen]) if len(mark.y) else top
        distance = np.hypot((aside - half).clip(0), above.clip(0)) + _REACH * 0.6  # a dot on a bar comes first
    else:
        y = scale.pixel(mark.y[seen])
        distance = np.hypot(aside, y - pointer.y())
    near = np.flatnonzero(distance <= _REACH)
    if not len(near):
        return None
    index = int(near[distance[near].argmin()])
    return float(distance[index]), Hit(mark, seen.start + index, QPointF(x[index], y[index]))


def hits_in_words(chart: Chart, hits: list[Hit], say: Translator) -> str:
    """Plain text: the point's name, its value, and what else is said of it."""
    names = [name for hit in hits[::-1] if (name := _name(chart, hit)) is not None]
    lines = [*names[:1], _value(chart, hits[-1]), *names[1:], *(name_of(hit.mark) for hit in hits)]
    return "\n".join(dict.fromkeys(say(line) for line in lines if line is not None))


def _number(value: float, axis: Axis) -> Num:
    is_as_typed = axis.decimals is not None and round(value, axis.decimals) == round(value, axis.decimals + 6)
    fine = significant(value, 5) if axis.decimals is None else axis.decimals + 2
    return Num(float(value), axis.decimals if is_as_typed else fine)


def _name(chart: Chart, hit: Hit) -> Shown:
    mark, x, categories = hit.mark, float(hit.mark.x[hit.point]), chart.x.categories
    if mark.names is not None:
        return mark.names[hit.point]
    if categories is not None:
        return categories[round(x)] if 0 <= round(x) < len(categories) else None
    if mark.shape == "bars":
        lower, upper = (_number(x + side * mark.width / 2, chart.x) for side in (-1, 1))
        return msg("{lower} to {upper}", lower=lower, upper=upper)
    return None


def _value(chart: Chart, hit: Hit) -> Shown:
    mark, point = hit.mark, hit.point
    axis = chart.second_y if chart.second_y and on_second_axis(chart, mark) else chart.y
    said: list[Shown] = []
    if chart.x.categories is None and mark.shape not in ("bars", "vline") and not chart.x.ticks:
        said.append(_labelled(chart.x, _number(mark.x[point], chart.x)))
    if len(mark.y) and np.isfinite(mark.y[point]) and not axis.ticks:
        said.append(_labelled(axis, _number(mark.y[point], axis)))
    if mark.low is not None and mark.high is not None:
        lower, upper = _number(mark.low[point], axis), _number(mark.high[point], axis)
        said.append(msg("{lower} to {upper}", lower=lower, upper=upper))
    return tuple(said) or None


def _labelled(axis: Axis, value: Num) -> Shown:
    return msg("{name}: {value}", name=axis.label, value=value) if axis.label else value
