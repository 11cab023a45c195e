"""Each analysis's example goes through every renderer."""

import csv
from base64 import b64decode
from html import escape
from re import findall
from xml.dom.minidom import parseString
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook

from calc_tools.analyses.registry import ANALYSES
from calc_tools.export.document import prepare
from calc_tools.export.files import ExportOptions, export
from calc_tools.export.form.placeholders import Placeholders
from calc_tools.export.options import CUSTOMER_COPY
from calc_tools.export.outline import made_with
from calc_tools.export.text import report_text
from calc_tools.model.message import LANGUAGES, Translator
from gui.charts.view import ChartView
from gui.output.copying import reports_as_cells
from tests.export.plant import example_report


@pytest.mark.parametrize("analysis", ANALYSES, ids=lambda analysis: analysis.name)
def test_example_goes_through_every_renderer(analysis, drawing, qtbot, tmp_path):
    report, language = example_report(analysis), LANGUAGES[ANALYSES.index(analysis) % 3]
    say, options = Translator(language), ExportOptions(language, stamp_boxes=True)
    verdict, expected = say(report.verdict), analysis.example.expected.values()
    for kind in ("xlsx", "pdf", "html", "csv"):
        export(tmp_path / f"out.{kind}", [report], options, drawing)

    def has_the_figures(cells):
        return all(any(cell == pytest.approx(value, rel=1e-5) for cell in cells) for value in expected)

    workbook = CalamineWorkbook.from_path(tmp_path / "out.xlsx")
    cells = [cell for row in workbook.get_sheet_by_index(1, load_merged_cells=False).to_python() for cell in row]
    assert has_the_figures(cells) and made_with() in cells
    with ZipFile(tmp_path / "out.xlsx") as archive:
        parts = [name for name in archive.namelist() if parseString(archive.read(name))]
    assert sum("/charts/" in name for name in parts) == sum(len(each.charts) for each in (report, *report.parts))

    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        fields = [field for row in csv.reader(file) for field in row]
    assert has_the_figures([float(each) for each in fields if findall(r"^-?\d[\d.]*(?:e[-+]\d+)?$", each)])

    page = (tmp_path / "out.html").read_text("utf-8")
    assert escape(verdict, quote=False) in page.replace("&#39;", "'").replace("&#34;", '"')
    pictures = [parseString(b64decode(each)) for each in findall(r"base64,([^\"]+)", page)]
    assert len(pictures) >= len(report.charts)

    pdf = (tmp_path / "out.pdf").read_bytes()
    assert b"/FontFile" in pdf and b"/Subtype /Image" not in pdf

    assert verdict in report_text(report, say)
    assert verdict.replace('"', '""') in reports_as_cells([report], say).text
    placeholders = Placeholders(prepare([report], options))
    assert has_the_figures([getattr(entry.value, "value", None) for _, entry in placeholders.listed()])
    assert prepare([report], ExportOptions(withheld=CUSTOMER_COPY)).reports[0].verdict == report.verdict
    for chart in report.charts:
        view = ChartView(chart, say)
        qtbot.addWidget(view)
        view.grab()
        assert view.plot.area.width() > 100 and view.plot.area.height() > 60
