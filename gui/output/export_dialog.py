"""Ask what to export, in which format and language, and under which title block."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem, QWidget

from calc_tools.export.files import FORMATS
from calc_tools.export.options import ExportOptions
from calc_tools.export.outline import heading
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Report
from gui.look.dialog import Dialog, labelled
from gui.look.theme import px
from gui.look.widgets import named
from gui.look.words import say
from gui.output.choices import OptionFields

Chosen = Callable[[list[Report], str, ExportOptions], object]  # the reports, the format and the options


class ReportList(QListWidget):
    """Each result with a tick box."""

    def __init__(self, reports: Sequence[Report]) -> None:
        super().__init__()
        self._reports = reports
        named(self, msg("Results")).setMaximumHeight(px(110))
        for report in reports:
            QListWidgetItem(say(heading(report)), self).setCheckState(Qt.CheckState.Checked)
        if len(reports) < 2:
            self.hide()

    def chosen(self) -> list[Report]:
        found = [each for row, each in enumerate(self._reports) if self.item(row).checkState() == Qt.CheckState.Checked]
        if not found:
            raise Problem(msg("Tick at least one result."))
        return found


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, reports: Sequence[Report], kind: str | None, options: ExportOptions, chosen: Chosen
    ) -> None:
        """With no `kind` of file it asks for printing."""
        super().__init__(parent, msg("Export") if kind else msg("Print"), 480)
        self.reports, self.fields, self.kind = ReportList(reports), OptionFields(reports, options), QComboBox()
        for ending, name in FORMATS.items():
            self.kind.addItem(f"{say(name)} (.{ending})", ending)
        self.kind.setCurrentIndex(self.kind.findData(kind))
        formats = [labelled((msg("File format"), self.kind))] if kind else []

        def confirm() -> None:
            chosen(self.reports.chosen(), self.kind.currentData() or "", self.fields.options)

        self.lay_out(self.reports, *formats, self.fields, confirm=(msg("Export…") if kind else msg("Print…"), confirm))
