"""Copy: tables paste into Excel as cells, and charts into Word as pictures."""

from collections.abc import Iterable
from itertools import chain

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from calc_tools.export.cells import table_rows
from calc_tools.export.clipboard import Copied, copied
from calc_tools.export.delimited import report_rows
from calc_tools.export.outline import made_with
from calc_tools.model.chart import Chart
from calc_tools.model.message import Translator
from calc_tools.model.report import Report, ResultTable
from gui.charts.pictures import chart_image

CHART_SIZE = (600, 300)  # fits between the margins of an A4 page in Word


def reports_as_cells(reports: Iterable[Report], translator: Translator) -> Copied:
    """May be made off the GUI thread, as a long table should be."""
    rows = (row for report in reports for row in chain(report_rows(report, translator), [()]))
    return copied(chain(rows, [(made_with(),)]), translator)


def table_as_cells(table: ResultTable, translator: Translator) -> Copied:
    return copied(table_rows(table, translator), translator)


def put_on_clipboard(cells: Copied) -> None:
    data = QMimeData()
    data.setText(cells.text)
    if cells.html:
        data.setHtml(cells.html)
    QGuiApplication.clipboard().setMimeData(data)


def copy_chart(chart: Chart, translator: Translator) -> None:
    QGuiApplication.clipboard().setImage(chart_image(chart, translator, CHART_SIZE))
