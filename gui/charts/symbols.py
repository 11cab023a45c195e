"""The symbols of points: one by one while they are few, and as one picture when they are a cloud."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF, QTransform

from calc_tools.export.chart_style import Look, Symbol
from calc_tools.model.decimals import Floats

MOST_SINGLE = 1500
_ARM = 0.24
_PLUS = [(_ARM, _ARM), (1.1, _ARM), (1.1, -_ARM), (_ARM, -_ARM), (_ARM, -1.1), (-_ARM, -1.1)]
_CORNERS: dict[Symbol, list[tuple[float, float]]] = {
    "square": [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    "diamond": [(0, -1), (1, 0), (0, 1), (-1, 0)],
    "triangle": [(0, -1.1), (1, 0.7), (-1, 0.7)],
    "plus": [*_PLUS, *((-x, -y) for x, y in _PLUS)],
}


@cache
def _outline(symbol: Symbol, size: float) -> QPainterPath:
    if symbol == "cross":
        return QTransform().rotate(45).map(_outline("plus", size * 1.2))
    path = QPainterPath()
    if symbol in _CORNERS:
        path.addPolygon(QPolygonF([QPointF(x * size / 2, y * size / 2) for x, y in _CORNERS[symbol]]))
        path.closeSubpath()
        return path
    path.addEllipse(QPointF(), size / 2, size / 2)
    if symbol == "ring":
        path.addEllipse(QPointF(), size / 2 - 1.3, size / 2 - 1.3)
    return path


def paint_symbols(painter: QPainter, x: Floats, y: Floats, look: Look) -> None:
    outline = _outline(look.symbol, look.size)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(look.colour))
    for left, top in zip(x.tolist(), y.tolist(), strict=True):
        painter.drawPath(outline.translated(left, top))


def paint_cloud(painter: QPainter, x: Floats, y: Floats, look: Look, area: QRectF, sharpness: float) -> None:
    """Every point is in the picture, and the time that it takes hardly depends on their number."""
    offsets = _stencil(look.symbol, look.size * sharpness)
    rim = int(np.abs(offsets).max()) + 1
    width, height = (math.ceil(side * sharpness) + 2 * rim + 1 for side in (area.width(), area.height()))
    width += -width % 4  # a QImage's rows start on whole words
    cells = ((y - area.top()) * sharpness + rim).astype(np.int32) * width
    cells += ((x - area.left()) * sharpness + rim).astype(np.int32)
    centres = np.zeros(width * height, np.uint8)
    centres[cells] = 1
    covered, edge = np.zeros_like(centres), rim * width + rim
    for shift in (offsets @ (width, 1)).tolist():
        covered[edge + shift : len(covered) - edge + shift] |= centres[edge:-edge]
    image = QImage(covered.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable([0, QColor(look.colour).rgba()])
    corner = area.topLeft() - QPointF(rim, rim) / sharpness
    target = QRectF(corner.x(), corner.y(), width / sharpness, height / sharpness)
    painter.drawImage(target, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))


@cache
def _stencil(symbol: Symbol, size: float) -> NDArray[np.int64]:
    """The (row, column) of each pixel of a symbol, from its middle."""
    outline, steps = _outline(symbol, size), range(-math.ceil(size), math.ceil(size) + 1)
    return np.array([(row, column) for row in steps for column in steps if outline.contains(QPointF(column, row))])
