"""A chart in the window: it zooms, pans, names the point under the pointer and tells of a click on it."""

from html import escape

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPalette, QPen, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton, QToolTip, QWidget

from calc_tools.export.chart_axes import Span
from calc_tools.model.chart import Chart
from calc_tools.model.message import Translator, msg
from gui.charts.painting import ChartPainter
from gui.charts.pointing import Hit, hits_at, hits_in_words
from gui.charts.scales import Plot, Viewport
from gui.charts.theme import DARK, LIGHT, faded

_SMALLEST_DRAG = 5  # pixels; less is a click
_DEEPEST_ZOOM = 1e-7
_HELP = msg("Drag over a range, or Ctrl+wheel, to zoom in. Then drag to move, and double-click to see it all.")


class ChartView(QWidget):
    """Light or dark as its palette is. A plain wheel is left to the list that the chart stands in."""

    rows_clicked = Signal(object)  # the row ids behind the point, as an array

    def __init__(self, chart: Chart, translator: Translator, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.chart, self._say = chart, translator
        self._painter = ChartPainter(chart, translator)
        self.viewport = self._painter.whole
        self.plot = Plot(chart, self.viewport, QRectF(0, 0, 1, 1))  # as last painted
        self.magnification = 1.0  # of text, lines and symbols; `plot` is in pixels before it
        self._hits: list[Hit] = []
        self._pressed: tuple[QPointF, Viewport] | None = None
        self._band: QRectF | None = None
        self._dragged = False
        self._reset = QToolButton(self)
        self._reset.setText(translator(msg("Show all")))
        self._reset.clicked.connect(self.show_all)
        self._reset.hide()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMinimumSize(220, 220)
        self.setAccessibleName(translator(chart.title))
        self.setStatusTip(translator(_HELP))

    def sizeHint(self) -> QSize:
        return QSize(320 if self.chart.half_width else 640, 260)

    @property
    def is_zoomed(self) -> bool:
        return self.viewport != self._painter.whole

    def show_all(self) -> None:
        self._look_at(self._painter.whole)

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        """A factor under 1 zooms in. A series zooms along its length alone, so its limits stay in view."""
        area, centre = self.plot.area, around or self.plot.area.center()
        box = QRectF(centre + (area.topLeft() - centre) * factor, area.size() * factor)
        self._frame(box, self.viewport, upright=self.chart.x.categories is None and not self._has_bars)

    def pan(self, pixels: QPointF, start: Viewport | None = None) -> None:
        self._frame(self.plot.area.translated(-pixels), start or self.viewport, upright=True)

    def name_at(self, place: QPointF) -> str:
        hits = hits_at(self.plot, self._painter.series, place)
        return hits_in_words(self.chart, hits, self._say) if hits else ""

    @property
    def _has_bars(self) -> bool:
        return any(mark.shape == "bars" for mark in self.chart.marks)

    def _frame(self, box: QRectF, start: Viewport, upright: bool) -> None:
        """Bring into view what `box` covers while `start` is in view."""
        plot, whole = Plot(self.chart, start, self.plot.area), self._painter.whole

        def up(span: Span, limits: Span) -> Span:
            scale = plot.upright(span)
            return _inside((scale.value(box.bottom()), scale.value(box.top())), limits, span) if upright else span

        x = _inside((plot.x.value(box.left()), plot.x.value(box.right())), whole.x, start.x)
        self._look_at(Viewport(x, up(start.y, whole.y), up(start.second_y, whole.second_y)))

    def _look_at(self, viewport: Viewport) -> None:
        self.viewport, self._hits = viewport, []
        self._reset.setVisible(self.is_zoomed)
        self._reset.adjustSize()
        self._reset.move(self.rect().bottomRight() - self._reset.rect().bottomRight())  # where it covers no point
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = DARK if self.palette().color(QPalette.ColorRole.Window).lightness() < 128 else LIGHT
        with QPainter(self) as painter:
            larger = self.magnification
            painter.scale(larger, larger)
            area = QRectF(0, 0, self.width() / larger, self.height() / larger)
            self.plot = self._painter.paint(painter, area, theme, self.viewport, self.devicePixelRatioF() * larger)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.ink), 1.2))
            if self._hits:
                painter.drawEllipse(self._hits[0].place, 7, 7)
            if self._band:
                painter.fillRect(self._band, faded(theme.ink, 0.12))

    def _place(self, event: QMouseEvent | QWheelEvent) -> QPointF:
        return event.position() / self.magnification

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(0.8 ** (event.angleDelta().y() / 120), self._place(event))
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal:
                self.zoom(0.5)
            case Qt.Key.Key_Minus:
                self.zoom(2)
            case Qt.Key.Key_Left | Qt.Key.Key_Right:
                self.pan(QPointF(self.plot.area.width() / (5 if event.key() == Qt.Key.Key_Left else -5), 0))
            case Qt.Key.Key_Home:
                self.show_all()
            case _:
                super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragged = (self._place(event), self.viewport), False
        else:
            event.ignore()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            self._point_at(event)
            return
        start, viewport = self._pressed
        moved = self._place(event) - start
        self._dragged |= moved.manhattanLength() >= _SMALLEST_DRAG
        if not self._dragged:
            return
        if self.is_zoomed and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.pan(moved, viewport)
            return
        self._band = QRectF(start, self._place(event)).normalized()
        if self._band.height() < 25:  # a level stroke means a range of x
            self._band.setTop(self.plot.area.top())
            self._band.setBottom(self.plot.area.bottom())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_pressed, band, self._pressed, self._band = self._pressed, self._band, None, None
        if band and band.width() >= _SMALLEST_DRAG:
            self._frame(band, self.viewport, upright=True)
        elif was_pressed and not self._dragged:
            hits = hits_at(self.plot, self._painter.series, self._place(event))
            rows = [hit.mark.rows_of(hit.point) for hit in hits if hit.mark.row_ids is not None]
            if rows:
                self.rows_clicked.emit(np.unique(np.concatenate(rows)))
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.show_all()

    def leaveEvent(self, event: QEvent) -> None:
        self._hits = []
        self.update()

    def _point_at(self, event: QMouseEvent) -> None:
        inside = self.plot.area.adjusted(-5, -5, 5, 5).contains(self._place(event))
        hits = hits_at(self.plot, self._painter.series, self._place(event)) if inside else []
        if hits == self._hits:
            return
        self._hits = hits
        # A tooltip takes anything that looks like markup for markup, and lots are named by the sheet.
        words = escape(hits_in_words(self.chart, hits, self._say)) if hits else ""
        QToolTip.showText(event.globalPosition().toPoint(), words and f"<p style='white-space:pre'>{words}</p>", self)
        self.update()


def _inside(span: Span, limits: Span, before: Span) -> Span:
    """The span, moved or cut to lie within the limits."""
    length, whole = span[1] - span[0], limits[1] - limits[0]
    if length >= whole * (1 - 1e-9):
        return limits
    if length < max(whole * _DEEPEST_ZOOM, abs(span[1]) * 1e-13):
        return before
    low = min(max(span[0], limits[0]), limits[1] - length)
    return low, low + length
