import os
import re
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QGuiApplication, QPageRanges
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QFileDialog, QWidget

from calc_tools.export.files import export
from calc_tools.export.options import CUSTOMER_COPY, ExportOptions
from calc_tools.model.message import LANGUAGES, Translator, msg
from calc_tools.model.report import Report, ResultColumn, ResultTable
from gui.background import Runner
from gui.look.dialog import Dialog
from gui.look.words import use_language
from gui.output.actions import Output
from gui.output.choices import remembered_options
from gui.output.drawing import A4, QtDrawing
from gui.output.export_dialog import ExportDialog
from gui.output.form_dialog import FormDialog
from gui.preferences import Preferences
from tests.export.plant import report_of


@pytest.fixture
def output(qtbot):
    use_language("en")
    window = QWidget()
    qtbot.addWidget(window)
    runner = Runner(window)
    yield Output(window, runner, Preferences())
    runner.close()
    QGuiApplication.clipboard().clear()


def opened(output, kind):
    return next((each for each in output.parent().findChildren(kind) if each.isVisible()), None)


def save_as(qtbot, output, path):
    qtbot.waitUntil(lambda: opened(output, QFileDialog) is not None)
    dialog = opened(output, QFileDialog)
    with qtbot.waitSignal(output.saved, timeout=20_000):
        dialog.setFocus()
        dialog.selectFile(str(path))
        dialog.accept()


def pages_of(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def test_the_dialog_exports_what_was_ticked_and_remembers_the_choices(output, qtbot, tmp_path):
    reports = [report_of("describe", value="外径"), report_of("describe", value="全長")]
    output.export(reports, "html")
    dialog = opened(output, ExportDialog)
    dialog.reports.item(1).setCheckState(Qt.CheckState.Unchecked)
    dialog.fields.language.setCurrentIndex(LANGUAGES.index("ja"))
    dialog.fields.texts["author"].setText("佐藤")
    for box in (dialog.fields.stamp_boxes, *dialog.fields.withheld.values()):
        box.setChecked(True)
    dialog.confirm_button.click()
    save_as(qtbot, output, tmp_path / "report")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(each in page for each in ("承認", "佐藤", "外径", "20 ロット")) and "全長" not in page
    again = remembered_options(Preferences(), reports)
    assert (again.language, again.title_block.author, again.withheld) == ("ja", "佐藤", CUSTOMER_COPY)


def test_one_characteristic_is_one_page(output, qtbot, tmp_path):
    output.export_at_once([report_of("capability", value="外径", subgroup="ロット")], "pdf")
    save_as(qtbot, output, tmp_path / "one.pdf")
    assert pages_of(tmp_path / "one.pdf") == 1 and b"/MediaBox [0 0 595" in (tmp_path / "one.pdf").read_bytes()


def test_a_long_wide_table_runs_on_over_pages_and_is_capped(qapp, tmp_path):
    columns = tuple(ResultColumn(f"c{each}", f"c{each}", np.arange(1e6), 3) for each in range(2))
    export(
        tmp_path / "long.pdf",
        [Report(msg("Mean"), tables=(ResultTable("t", "t", columns),))],
        ExportOptions(),
        QtDrawing(),
    )
    assert 10 < pages_of(tmp_path / "long.pdf") < 25


def test_printing_keeps_to_the_chosen_pages(output, qtbot, tmp_path):
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    printer.setPageLayout(A4)
    printer.setPageRanges(QPageRanges.fromString("2-3"))
    with qtbot.waitSignal(output.told, timeout=20_000):
        output.print_on(printer, [report_of("capability", value="外径")] * 4, ExportOptions())
    assert pages_of(tmp_path / "printed.pdf") == 2


def test_a_pdf_needs_no_display(tmp_path):
    script = (
        "import sys, pathlib; from calc_tools.export.files import *; from gui.output.drawing import QtDrawing;"
        "from calc_tools.model.report import *;"
        "export(pathlib.Path(sys.argv[1]), [Report(msg('Mean'))], ExportOptions(), QtDrawing())"
    )
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"}
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.pdf"], env=bare, check=True)
    assert pages_of(tmp_path / "a.pdf") == 1


def test_a_table_is_copied_as_cells_and_a_chart_as_a_picture(output, qtbot):
    columns = (ResultColumn("lot", "lot", ["001", "=A1<b>"]), ResultColumn("x", "x", [1 / 3, -2.0], 2, "mm"))
    with qtbot.waitSignal(output.told):
        output.copy_table(ResultTable("t", "t", columns), Translator())
    data = QGuiApplication.clipboard().mimeData()
    assert data.text() == "lot\tx (mm)\n001\t0.333333333333333\n'=A1<b>\t-2\n"
    assert 'x:num="0.3333333333333333"' in data.html() and "\\@'\">=A1&lt;b&gt;<" in data.html()
    output.copy_chart(report_of("describe", value="外径").charts[0], Translator())
    assert QGuiApplication.clipboard().image().width() == 1800


def test_a_chart_is_saved_as_svg(output, qtbot, tmp_path):
    output.save_chart(report_of("describe", value="外径").charts[0], Translator("ja"))
    save_as(qtbot, output, tmp_path / "chart.svg")
    assert "規格上限" in (tmp_path / "chart.svg").read_text("utf-8")


def test_a_placeholder_is_copied_from_the_list_and_filled(output, qtbot, tmp_path):
    report = report_of("capability", value="外径")
    output.fill_own_form([report])
    dialog = opened(output, FormDialog)
    dialog.search.setText("外径.cpk}")
    flags = QItemSelectionModel.SelectionFlag
    dialog.list.selectionModel().select(dialog.list.model().index(0, 0), flags.Select | flags.Rows)
    dialog.copy()
    form = openpyxl.Workbook()
    form.active["A1"] = "{{typo}}"
    form.save(tmp_path / "form.xlsx")
    dialog.form.setText(str(tmp_path / "form.xlsx"))
    dialog.fill_button.click()
    qtbot.waitUntil(lambda: "Sheet!A1" in dialog.problem.text())

    form.active["A1"] = QGuiApplication.clipboard().text()
    form.active.oddHeader.center.text = "{{part}}"
    form.save(tmp_path / "form.xlsx")
    dialog.fill_button.click()
    qtbot.waitUntil(lambda: opened(output, FormDialog) is None)
    assert opened(output, QFileDialog) is None  # the loss comes first
    opened(output, Dialog).confirm_button.click()
    save_as(qtbot, output, tmp_path / "copy.xlsx")
    assert openpyxl.load_workbook(tmp_path / "copy.xlsx").active["A1"].value == report.values["cpk"]
