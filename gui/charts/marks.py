"""Paint the marks of a chart. Long series are thinned to what pixels can show, and no extreme or signal is lost."""

from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from calc_tools.export.chart_style import Look, look_of
from calc_tools.model.chart import Mark
from calc_tools.model.decimals import Floats
from gui.charts.scales import Plot
from gui.charts.symbols import MOST_SINGLE, paint_cloud, paint_symbols
from gui.charts.theme import Theme, faded, pen_for

_FAR = 1e5  # pixels; Qt dashes a line along all its length, seen or not
_SMOOTH_POINTS = 300  # beyond this a wide pen is slow


class Series:
    """A mark, with what is worked out once for all frames."""

    def __init__(self, mark: Mark) -> None:
        self.mark = mark

    @cached_property
    def is_sorted(self) -> bool:
        return bool((self.mark.x[1:] >= self.mark.x[:-1]).all())

    def within(self, low: float, high: float) -> slice:
        """The points between two x, and one more on each side, to which a line runs."""
        if not self.is_sorted:
            return slice(0, len(self.mark.x))
        first, last = np.searchsorted(self.mark.x, (low, high))
        return slice(max(0, int(first) - 1), int(last) + 1)


class MarkPainter:
    def __init__(self, painter: QPainter, plot: Plot, series: Series, theme: Theme, sharpness: float) -> None:
        self.painter, self.plot, self.mark, self.sharpness = painter, plot, series.mark, sharpness
        self.look, self.scale = look_of(series.mark, theme.dark), plot.y(series.mark)
        self.seen = series.within(*plot.viewport.x)
        self.x = series.mark.x[self.seen]
        self.is_dense = series.is_sorted and len(self.x) > 2 * plot.area.width()

    def paint(self) -> None:
        mark = self.mark
        match mark.shape:
            case "hline" | "vline":
                self._rules()
            case "points":
                self._points()
            case "line" | "line_points" | "steps" if self.is_dense:
                self._envelope(mark.y, mark.y, joined=True)
            case "line" | "line_points":
                self._line(self.x, mark.y[self.seen])
                if mark.shape == "line_points":
                    self._points()
            case "steps":
                self._steps()
            case "bars":
                self._blocks(np.zeros(len(mark.y)) if mark.low is None else mark.low, mark.y, 0.6)
            case "boxes" | "ranges" | "band":
                assert mark.low is not None and mark.high is not None
                {"boxes": self._boxes, "ranges": self._whiskers, "band": self._band}[mark.shape](mark.low, mark.high)

    def _across(self, x: Floats) -> Floats:
        return self.plot.x.pixel(x).clip(-_FAR, _FAR)

    def _up(self, y: Floats) -> Floats:
        return self.scale.pixel(y).clip(-_FAR, _FAR)

    def _segments(self, *ends: Floats) -> None:
        rows = np.column_stack(ends)
        self.painter.setPen(pen_for(self.look))
        self.painter.drawLines([QLineF(*row) for row in rows[np.isfinite(rows).all(axis=1)].tolist()])

    def _rules(self) -> None:
        area, upright = self.plot.area, self.mark.shape == "vline"
        places = self._across(self.x) if upright else self._up(self.mark.y)
        places = places[np.unique(np.rint(places / 2), return_index=True)[1]]
        ends = (area.top(), area.bottom()) if upright else (area.left(), area.right())
        start, end = (np.full(len(places), each) for each in ends)
        self._segments(*((places, start, places, end) if upright else (start, places, end, places)))

    def _points(self) -> None:
        area, look = self.plot.area.adjusted(-1, -1, 1, 1), self.look
        x, y = self.plot.x.pixel(self.x), self.scale.pixel(self.mark.y[self.seen])
        inside = (x >= area.left()) & (x <= area.right()) & (y >= area.top()) & (y <= area.bottom())
        if not inside.all():
            x, y = x[inside], y[inside]
        if self.mark.role == "data" and len(x) > area.width() / 6:
            look = replace(look, size=look.size * (0.7 if len(x) < area.width() else 0.5))
        elif self.mark.role == "data" and self.mark.shape == "points" and len(self.mark.x) <= 30:
            look = replace(look, size=look.size * 1.3)
        elif len(x) > MOST_SINGLE:
            look = replace(look, size=look.size * 0.5)
        if len(x) > MOST_SINGLE:
            paint_cloud(self.painter, x, y, look, area, self.sharpness)
        else:
            paint_symbols(self.painter, x, y, look)

    def _line(self, x: Floats, y: Floats) -> None:
        pen = pen_for(self.look)
        if len(x) > _SMOOTH_POINTS and self.look.dash == "solid":
            pen.setWidthF(1 / self.sharpness)
        self.painter.setPen(pen)
        for piece in _unbroken(self._across(x), self._up(y)):
            self.painter.drawPolyline(_polygon(piece))

    def _steps(self) -> None:
        x, y = np.column_stack([self.x - 0.5, self.x + 0.5]).ravel(), np.repeat(self.mark.y[self.seen], 2)
        turns = np.ones(len(y), bool)
        turns[1:-1] = (y[1:-1] != y[:-2]) | (y[1:-1] != y[2:])
        self._line(x[turns], y[turns])

    def _extremes(self, low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
        """For each column of pixels that has points: its place, and the pixels of its lowest and highest value."""
        edges = np.linspace(*self.plot.viewport.x, int(self.plot.area.width()) + 1)
        starts = np.unique(np.append(np.searchsorted(self.x, edges), 0))
        starts = starts[starts < len(self.x)]
        lowest, highest = np.fmin.reduceat(low[self.seen], starts), np.fmax.reduceat(high[self.seen], starts)
        return self._across(self.x[starts]), self._up(lowest), self._up(highest)

    def _envelope(self, low: Floats, high: Floats, joined: bool = False, opacity: float = 1) -> None:
        x, bottom, top = self._extremes(low, high)
        if joined and np.nanmax(bottom - top, initial=0) < 1:  # a limit that stays level keeps its dashes
            self.painter.setPen(pen_for(self.look))
            for piece in _unbroken(x, top):
                self.painter.drawPolyline(_polygon(piece))
            return
        if joined:  # each column reaches its neighbour
            bottom[1:], top[1:] = (
                np.where(top[:-1] > bottom[1:], top[:-1], bottom[1:]),
                np.where(bottom[:-1] < top[1:], bottom[:-1], top[1:]),
            )
        rows = np.column_stack([x - 0.6, top - 0.6, np.full(len(x), 1.6), bottom - top + 1.2])
        self.painter.save()
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(faded(self.look.colour, opacity))
        self.painter.drawRects([QRectF(*row) for row in rows[np.isfinite(rows).all(axis=1)].tolist()])
        self.painter.restore()
        if joined:  # across stretches of x that have no points
            gaps = np.flatnonzero(np.diff(x) > 2.5)
            middle = (bottom + top) / 2
            self._segments(x[gaps], middle[gaps], x[gaps + 1], middle[gaps + 1])

    def _sides(self) -> tuple[Floats, Floats]:
        return self._across(self.x - self.mark.width / 2), self._across(self.x + self.mark.width / 2)

    def _blocks(self, low: Floats, high: Floats, opacity: float) -> None:
        if self.is_dense:
            self._envelope(np.minimum(low, high), np.maximum(low, high))
            return
        (left, right), bottom, top = self._sides(), self._up(low[self.seen]), self._up(high[self.seen])
        rows = np.column_stack([left, np.minimum(top, bottom), right - left, np.abs(bottom - top)])
        self.painter.setPen(pen_for(Look(self.look.colour, width=1)))
        self.painter.setBrush(faded(self.look.colour, opacity))
        self.painter.drawRects(
            [QRectF(*row) for row in rows[np.isfinite(rows).all(axis=1) & (rows[:, 3] > 0)].tolist()]
        )

    def _boxes(self, low: Floats, high: Floats) -> None:
        self._blocks(low, high, 0.3)
        if len(self.mark.y) and not self.is_dense:
            (left, right), middle = self._sides(), self._up(self.mark.y[self.seen])
            self.look = replace(self.look, width=2.2)
            self._segments(left, middle, right, middle)

    def _whiskers(self, low: Floats, high: Floats) -> None:
        if self.is_dense:
            self._envelope(low, high, opacity=0.5)
        else:
            x, bottom, top = self._across(self.x), self._up(low[self.seen]), self._up(high[self.seen])
            self._segments(x, bottom, x, top)
            for end in (bottom, top):
                self._segments(x - 4, end, x + 4, end)
        if len(self.mark.y):
            self._points()

    def _band(self, low: Floats, high: Floats) -> None:
        if self.is_dense:
            columns = self._extremes(low, high)
        else:
            columns = self._across(self.x), self._up(low[self.seen]), self._up(high[self.seen])
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(faded(self.look.colour, 0.15))
        for piece in _unbroken(*columns):
            self.painter.drawPolygon(_polygon(np.concatenate([piece[:, :2], piece[::-1, ::2]])))


def _unbroken(*columns: Floats) -> list[Floats]:
    """The stretches of rows between those that hold a NaN."""
    rows = np.column_stack(columns)
    breaks = [-1, *np.flatnonzero(~np.isfinite(rows).all(axis=1)).tolist(), len(rows)]
    return [rows[start + 1 : end] for start, end in pairwise(breaks) if end - start > 2]


def _polygon(rows: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in rows.tolist()])


def paint_sample(painter: QPainter, mark: Mark, box: QRectF, theme: Theme) -> None:
    """What stands for a mark in the legend."""
    look, middle = look_of(mark, theme.dark), box.center()
    if mark.shape in ("bars", "boxes", "band"):
        painter.setPen(QColor(look.colour))
        painter.setBrush(faded(look.colour, 0.6 if mark.shape == "bars" else 0.2))
        painter.drawRect(QRectF(middle.x() - 6, middle.y() - 4, 12, 8))
        return
    if mark.shape != "points":
        painter.setPen(pen_for(look))
        painter.drawLine(QLineF(box.left(), middle.y(), box.right(), middle.y()))
    if mark.shape in ("points", "line_points", "ranges"):
        paint_symbols(painter, np.array([middle.x()]), np.array([middle.y()]), look)
