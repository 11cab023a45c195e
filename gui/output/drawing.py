"""The painting that exports need, with or without a window."""

import sys
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF
from PySide6.QtGui import QPageLayout, QPageSize, QPdfWriter
from PySide6.QtWidgets import QApplication

from calc_tools.export.document import Document
from calc_tools.export.outline import made_with
from calc_tools.model.chart import Chart
from calc_tools.model.message import Translator
from gui.charts.pictures import chart_image, chart_svg, png_of
from gui.output.pages import paint_document

A4 = QPageLayout(
    QPageSize(QPageSize.PageSizeId.A4),
    QPageLayout.Orientation.Portrait,
    QMarginsF(16, 12, 12, 10),  # the left one leaves room for a binder's holes
    QPageLayout.Unit.Millimeter,
)


class QtDrawing:
    """Make it on the main thread; it may then be used on any. It needs no display."""

    def __init__(self) -> None:
        # On Windows there always is a desktop, and only that platform knows the system's fonts.
        platform = [] if sys.platform == "win32" else ["-platform", "offscreen"]
        self._application = QApplication.instance() or QApplication(["kenzan", *platform])

    def svg(self, chart: Chart, translator: Translator, size: tuple[int, int]) -> bytes:
        return chart_svg(chart, translator, size)

    def png(self, chart: Chart, translator: Translator, size: tuple[int, int]) -> bytes:
        return png_of(chart_image(chart, translator, size))

    def pdf(self, path: Path, document: Document) -> None:
        buffer = QBuffer()  # QPdfWriter would not tell of a full disk
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        writer = QPdfWriter(buffer)
        writer.setPageLayout(A4)
        writer.setResolution(96)
        writer.setTitle(document.title)
        writer.setCreator(made_with())
        paint_document(writer, document)
        path.write_bytes(buffer.data().data())
