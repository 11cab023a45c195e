"""A chart as a picture, always on white."""

from PySide6.QtCore import QBuffer, QRect, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from calc_tools.model.chart import Chart
from calc_tools.model.message import Translator
from gui.charts.painting import ChartPainter
from gui.charts.theme import LIGHT

_SHARPNESS = 3  # 288 dots an inch prints cleanly
_DOTS_PER_METRE = round(96 * _SHARPNESS / 0.0254)


def chart_image(chart: Chart, translator: Translator, size: tuple[int, int]) -> QImage:
    """`size` is in pixels at 96 an inch. The image has more, and says so, so Word shows it at that size."""
    image = QImage(QSize(*size) * _SHARPNESS, QImage.Format.Format_RGB32)
    image.fill(QColor(LIGHT.ground))
    with QPainter(image) as painter:
        painter.scale(_SHARPNESS, _SHARPNESS)
        ChartPainter(chart, translator).paint(painter, QRectF(0, 0, *size))
    image.setDotsPerMeterX(_DOTS_PER_METRE)
    image.setDotsPerMeterY(_DOTS_PER_METRE)
    return image


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]  # the stub asks for bytes, which Qt refuses
    return bytes(buffer.data().data())


def chart_svg(chart: Chart, translator: Translator, size: tuple[int, int]) -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 can clip
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(QSize(*size))
    generator.setViewBox(QRect(0, 0, *size))
    generator.setTitle(translator(chart.title))
    with QPainter(generator) as painter:
        painter.fillRect(QRect(0, 0, *size), QColor(LIGHT.ground))
        ChartPainter(chart, translator).paint(painter, QRectF(0, 0, *size))
    return bytes(buffer.data().data())
