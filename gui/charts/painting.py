"""Paint a whole chart: title, legend, axes, marks and the labels of its lines.

It needs only a QPainter, so it serves widgets, images, SVG and PDF alike, and works off the GUI thread.
"""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from calc_tools.export.chart_axes import Span
from calc_tools.export.chart_style import in_drawing_order, is_labelled_in_place, look_of, name_of
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.message import Shown, Translator, msg
from gui.charts.marks import MarkPainter, Series, paint_sample
from gui.charts.scales import Plot, Scale, Tick, Viewport, ticks
from gui.charts.theme import LIGHT, Theme, faded, font_for

_LINE = 15.0  # the height of a line of text
_SAMPLE = 22.0
_SLANT = 40
_MOST_LEGEND_ROWS = 3
_MOST_LABEL_ROWS = 3


@dataclass(frozen=True)
class _Label:
    text: str
    mark: Mark
    place: float  # on the axis across the line


class ChartPainter:
    def __init__(self, chart: Chart, translator: Translator) -> None:
        self.chart, self.say = chart, translator
        self.series = [Series(mark) for mark in in_drawing_order(chart)]
        self.whole = Viewport.whole(chart)
        self.font, self.title_font = font_for(translator.language, 11), font_for(translator.language, 13, bold=True)
        self.metrics = QFontMetricsF(self.font)

    def paint(
        self,
        painter: QPainter,
        box: QRectF,
        theme: Theme = LIGHT,
        viewport: Viewport | None = None,
        sharpness: float = 2,
    ) -> Plot:
        """`sharpness` is the device's pixels to one of the painter's. Gives where the marks were put."""
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        plot = _Frame(self, painter, theme, viewport or self.whole).paint(box.adjusted(4, 2, -4, -2), sharpness)
        painter.restore()
        return plot


class _Frame:
    """One painting of a chart."""

    def __init__(self, owner: ChartPainter, painter: QPainter, theme: Theme, viewport: Viewport) -> None:
        self.owner, self.painter, self.theme, self.viewport = owner, painter, theme, viewport
        self.chart, self.say, self.width_of = owner.chart, owner.say, owner.metrics.horizontalAdvance

    def paint(self, box: QRectF, sharpness: float) -> Plot:
        chart, view = self.chart, self.viewport
        top = self._heading(box)
        left_ticks = self._side_ticks(chart.y, view.y, box)
        right_ticks = self._side_ticks(chart.second_y, view.second_y, box) if chart.second_y else []
        level, upright = self._line_labels(box.width() * 0.25)
        left = box.left() + self._side_width(chart.y, left_ticks)
        beside = self._side_width(chart.second_y, right_ticks) if chart.second_y else 0
        named = 0 if chart.second_y else max((self.width_of(label.text) + 6 for label in level), default=0)
        if chart.x.categories is not None and not chart.half_width and level:
            left, named = (
                max(left, box.left() + 62),
                max(named, min(112, box.width() * 0.2)),
            )  # stacked control charts line up
        right = max(left + 20, box.right() - max(beside, named, 12))
        across = Scale(view.x, left, right)
        rows = self._label_rows(upright, across, box)
        top += _LINE * len(rows) + 5
        below, slant_room = self._bottom_ticks(across, box)
        bottom = box.bottom() - (slant_room or _LINE) - 4 - (_LINE if chart.x.label else 0)
        plot = Plot(chart, view, QRectF(left, top, right - left, max(bottom - top, 20)))

        self._side_axis(plot, chart.y, view.y, left_ticks, box.left(), on_left=True)
        if chart.second_y:
            self._side_axis(plot, chart.second_y, view.second_y, right_ticks, box.right() - _LINE, on_left=False)
        self._bottom_axis(plot, below, slant_room, box)
        self.painter.setPen(QPen(QColor(self.theme.frame), 1))
        self.painter.setBrush(Qt.BrushStyle.NoBrush)
        self.painter.drawRect(plot.area)
        for series in self.owner.series:
            self.painter.save()
            rim = 5 if series.mark.shape == "points" else 1
            self.painter.setClipRect(plot.area.adjusted(-rim, -rim, rim, rim), Qt.ClipOperation.IntersectClip)
            MarkPainter(self.painter, plot, series, self.theme, sharpness).paint()
            self.painter.restore()
        self._level_labels(plot, level)
        for index, row in enumerate(rows):
            for start, label in row:
                self._text(label.text, start, top - _LINE * (index + 0.5) - 2, self._colour(label.mark))
        return plot

    def _colour(self, mark: Mark) -> str:
        return look_of(mark, self.theme.dark).colour

    def _fitted(self, shown: Shown, room: float) -> str:
        return self.owner.metrics.elidedText(" ".join(self.say(shown).split()), Qt.TextElideMode.ElideRight, room + 1)

    def _text(self, text: str, left: float, middle: float, colour: str = "") -> None:
        self.painter.setPen(QColor(colour or self.theme.faint_ink))
        self.painter.drawText(QPointF(left, middle + 4), text)

    def _turned_text(self, text: str, anchor: QPointF, degrees: float, before: float) -> None:
        self.painter.save()
        self.painter.translate(anchor)
        self.painter.rotate(-degrees)
        self._text(text, -self.width_of(text) * before, 0)
        self.painter.restore()

    def _heading(self, box: QRectF) -> float:
        """The title, with the legend beside it if there is room and else under it. Gives their lower edge."""
        metrics = QFontMetricsF(self.owner.title_font)
        title = metrics.elidedText(self.say(self.chart.title), Qt.TextElideMode.ElideRight, box.width())
        self.painter.setFont(self.owner.title_font)
        self._text(title, box.left(), box.top() + 10, self.theme.ink)
        self.painter.setFont(self.owner.font)
        entries: dict[str, Mark] = {}
        for mark in self.chart.marks:
            if name_of(mark) is not None and len(mark.x) and not is_labelled_in_place(mark):
                entries.setdefault(self._fitted(name_of(mark), box.width() * 0.6), mark)
        widths = [_SAMPLE + self.width_of(text) + 12 for text in entries]
        x, y = box.right() - sum(widths), box.top() + 10
        if x < box.left() + metrics.horizontalAdvance(title) + 16 and entries:
            x, y = box.left(), y + _LINE + 2
        rows = 1
        for index, ((text, mark), width) in enumerate(zip(entries.items(), widths, strict=True)):
            if rows == _MOST_LEGEND_ROWS and x + width > box.right() - 70 and index < len(entries) - 1:
                self._text(self.say(msg("and {count} more", count=len(entries) - index)), x, y)
                break
            if x + width > box.right() + 1 and rows < _MOST_LEGEND_ROWS:
                x, y, rows = box.left(), y + _LINE, rows + 1
            paint_sample(self.painter, mark, QRectF(x, y - 5, _SAMPLE - 4, 10), self.theme)
            self._text(text, x + _SAMPLE, y)
            x += width
        return y + 9

    def _side_ticks(self, axis: Axis, span: Span, box: QRectF) -> list[Tick]:
        most = (box.height() - 60) / (22 if axis.categories is None else 13)
        return [(place, self._fitted(text, box.width() * 0.3)) for place, text in ticks(axis, span, most, self.say)]

    def _side_width(self, axis: Axis, marks: list[Tick]) -> float:
        return max((self.width_of(text) for _, text in marks), default=0) + 7 + (_LINE + 2 if axis.label else 0)

    def _side_axis(self, plot: Plot, axis: Axis, span: Span, marks: list[Tick], edge: float, on_left: bool) -> None:
        area, last = plot.area, math.inf
        for place, text in marks:
            y = plot.upright(span).pixel(place)
            if last - y < 11:
                continue
            last = y
            self._text(text, area.left() - 5 - self.width_of(text) if on_left else area.right() + 5, y)
            if on_left:
                self.painter.setPen(QPen(QColor(self.theme.grid), 1))
                self.painter.drawLine(QLineF(area.left(), y, area.right(), y))
        if axis.label:
            anchor = QPointF(edge + _LINE / 2, area.center().y())
            self._turned_text(self._fitted(axis.label, area.height() + 30), anchor, 90, 0.5)

    def _bottom_ticks(self, across: Scale, box: QRectF) -> tuple[list[Tick], float]:
        """The ticks, and the height that they need if they must slant for all to be named."""
        axis, length = self.chart.x, across.end - across.start
        found = ticks(axis, across.span, length / (55 if axis.categories is None else 17), self.say)
        widest = max((self.width_of(text) for _, text in found), default=0) + 8
        if axis.ticks or widest * len(found) <= length:
            return found, 0
        are_names = any(mark.shape in ("bars", "boxes", "ranges") for mark in self.chart.marks) or len(found) <= 12
        if axis.categories is not None and are_names and across.span[1] - across.span[0] <= length / 17:
            room = min(widest, box.height() * 0.42)
            sine, cosine = math.sin(math.radians(_SLANT)), math.cos(math.radians(_SLANT))
            reach = [(across.pixel(place) - box.left()) / cosine for place, _ in found]
            fitted = [
                (place, self._fitted(text, min(room, most))) for (place, text), most in zip(found, reach, strict=True)
            ]
            return fitted, room * sine + 10
        found = ticks(axis, across.span, length / min(widest + 14, 180), self.say)
        return [(place, self._fitted(text, 162)) for place, text in found], 0

    def _bottom_axis(self, plot: Plot, marks: list[Tick], slant_room: float, box: QRectF) -> None:
        area, free = plot.area, -math.inf
        for place, text in marks:
            x, width = plot.x.pixel(place), self.width_of(text)
            start = min(max(x - width / 2, box.left()), box.right() - width)
            if slant_room:
                self._turned_text(text, QPointF(x + 2, area.bottom() + 8), _SLANT, 1)
            elif start >= free:
                self._text(text, start, area.bottom() + 11)
                free = start + width + 5
            else:
                continue
            self.painter.setPen(QPen(QColor(self.theme.frame), 1))
            self.painter.drawLine(QLineF(x, area.bottom(), x, area.bottom() + 3))
        if self.chart.x.label:
            label = self._fitted(self.chart.x.label, area.width())
            self._text(label, area.center().x() - self.width_of(label) / 2, box.bottom() - _LINE / 2)

    def _line_labels(self, room: float) -> tuple[list[_Label], list[_Label]]:
        """Those of level lines and those of upright ones."""
        level, upright = [], []
        for series in self.owner.series:
            mark, (low, high) = series.mark, self.viewport.x
            if mark.shape == "vline":
                for index in np.flatnonzero((mark.x >= low) & (mark.x <= high))[-40:].tolist():
                    name = mark.label if mark.names is None else mark.names[index]
                    if name is not None:
                        upright.append(_Label(self._fitted(name, max(room, 170)), mark, float(mark.x[index])))
            elif mark.label is not None and is_labelled_in_place(mark):
                values = mark.y if mark.shape == "hline" else mark.y[series.within(low, high)][-1000:]
                level += [
                    _Label(self._fitted(mark.label, max(room, 110)), mark, float(value))
                    for value in values[np.isfinite(values)][-1:]
                ]
        return level, upright

    def _label_rows(self, labels: list[_Label], across: Scale, box: QRectF) -> list[list[tuple[float, _Label]]]:
        """Labels above the plot, each in the lowest row that has room. The pointer names those that find none."""
        rows: list[list[tuple[float, _Label]]] = []
        for label in sorted(labels, key=lambda each: each.mark.role != "spec"):
            width = self.width_of(label.text)
            start = min(max(across.pixel(label.place) - width / 2, box.left()), box.right() - width)
            for row in rows:
                if all(start > at + self.width_of(other.text) + 6 or at > start + width + 6 for at, other in row):
                    row.append((start, label))
                    break
            else:
                rows += [[(start, label)]] if len(rows) < _MOST_LABEL_ROWS else []
        return rows

    def _level_labels(self, plot: Plot, labels: list[_Label]) -> None:
        """Beside their lines, pushed apart where lines are close."""
        area = plot.area
        placed = [(plot.y(label.mark).pixel(label.place), label) for label in labels]
        placed = sorted((each for each in placed if area.top() <= each[0] <= area.bottom()), key=lambda each: each[0])
        heights = [y for y, _ in placed]
        for index in range(1, len(heights)):
            heights[index] = max(heights[index], heights[index - 1] + 12)
        floor = area.bottom()
        for y, (_, label) in zip(heights[::-1], placed[::-1], strict=True):
            y, width = min(y, floor), self.width_of(label.text)
            floor = y - 12
            if self.chart.second_y:  # the margin is taken
                self.painter.fillRect(
                    QRectF(area.right() - width - 6, y + 2, width + 4, 13), faded(self.theme.ground, 0.7)
                )
                self._text(label.text, area.right() - width - 4, y + 8, self._colour(label.mark))
            else:
                self._text(label.text, area.right() + 5, y, self._colour(label.mark))
