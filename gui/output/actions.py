"""All that the window's buttons and menus can do with results. Files are written off the GUI thread."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QFileDialog, QWidget

from calc_tools.export.atomic import replacing
from calc_tools.export.clipboard import Copied
from calc_tools.export.document import prepare
from calc_tools.export.files import FORMATS, export
from calc_tools.export.options import ExportOptions
from calc_tools.export.outline import heading, shortened
from calc_tools.model.change import Change
from calc_tools.model.chart import Chart
from calc_tools.model.message import Message, Translator, msg
from calc_tools.model.problem import Problem, Progress
from calc_tools.model.report import Report, ResultTable
from gui.background import Runner
from gui.files.dialogs import file_dialog
from gui.look.dialog import Dialog
from gui.look.widgets import label
from gui.look.words import say
from gui.output.choices import remember_options, remembered_options
from gui.output.copying import CHART_SIZE, copy_chart, put_on_clipboard, reports_as_cells, table_as_cells
from gui.output.drawing import A4, QtDrawing
from gui.output.export_dialog import ExportDialog
from gui.output.form_dialog import FormDialog
from gui.output.pages import paint_document
from gui.preferences import Preferences

if TYPE_CHECKING:
    from calc_tools.export.form.filling import FilledForm

_COPIED = msg("Copied. Paste it into Excel or Word.")
_MOST_LOSSES_SHOWN = 8


class Output(QObject):
    """Problems go to the runner's `problem` signal."""

    saved = Signal(object)  # the Path of a file that has been written
    told = Signal(object)  # a Message for the status line

    def __init__(
        self, window: QWidget, runner: Runner, preferences: Preferences, changes: Callable[[], Sequence[Change]] = tuple
    ) -> None:
        super().__init__(window)
        self._window, self._runner, self._preferences, self._changes = window, runner, preferences, changes
        self._drawing = QtDrawing()

    def copy_reports(self, reports: Sequence[Report], translator: Translator) -> None:
        self._runner.start(lambda _: reports_as_cells(reports, translator), self._copy, label=msg("Copying…"))

    def copy_table(self, table: ResultTable, translator: Translator) -> None:
        self._runner.start(lambda _: table_as_cells(table, translator), self._copy, label=msg("Copying…"))

    def _copy(self, cells: Copied) -> None:
        put_on_clipboard(cells)
        self.told.emit(_COPIED)

    def copy_chart(self, chart: Chart, translator: Translator) -> None:
        copy_chart(chart, translator)
        self.told.emit(_COPIED)

    def save_chart(self, chart: Chart, translator: Translator) -> None:
        def write(path: Path, _: Progress) -> None:
            draw = self._drawing.svg if path.suffix.lower() == ".svg" else self._drawing.png
            with replacing(path) as draft:
                draft.write_bytes(draw(chart, translator, CHART_SIZE))

        self._save(translator(chart.title), {"png": "PNG", "svg": "SVG"}, write)

    def export(self, reports: Sequence[Report], kind: str | None = None) -> None:
        """Asks for the options, and then for the file's name."""

        def chosen(ticked: list[Report], chosen_kind: str, options: ExportOptions) -> None:
            remember_options(self._preferences, options)
            self._preferences.keep("export/format", chosen_kind)
            self._export(ticked, chosen_kind, options)

        if self._has(reports):
            last = self._preferences.text("export/format")
            kind = kind or (last if last in FORMATS else "xlsx")
            ExportDialog(self._window, reports, kind, self._options(reports), chosen).open()

    def export_at_once(self, reports: Sequence[Report], kind: str) -> None:
        """Asks only for the file's name, and takes the last export's options."""
        if self._has(reports):
            self._export(reports, kind, self._options(reports))

    def print(self, reports: Sequence[Report]) -> None:
        def chosen(ticked: list[Report], _: str, options: ExportOptions) -> None:
            remember_options(self._preferences, options)
            printer = QPrinter(QPrinter.PrinterMode.HighResolution)
            printer.setPageLayout(A4)
            if QPrintDialog(printer, self._window).exec():
                self.print_on(printer, ticked, options)

        if self._has(reports):
            ExportDialog(self._window, reports, None, self._options(reports), chosen).open()

    def print_on(self, printer: QPrinter, reports: Sequence[Report], options: ExportOptions) -> None:
        def work(progress: Progress) -> None:
            document = prepare(reports, options, progress)
            printer.setDocName(document.title)
            paint_document(printer, document)

        self._runner.start(work, lambda _: self.told.emit(msg("Sent to the printer.")), label=msg("Printing…"))

    def fill_own_form(self, reports: Sequence[Report]) -> None:
        def fill(form: Path, ticked: list[Report], options: ExportOptions) -> None:
            def work(progress: Progress) -> FilledForm:
                from calc_tools.export.form.filling import fill_form

                return fill_form(form, ticked, options, self._drawing, progress)

            self._preferences.keep("export/form", str(form))
            remember_options(self._preferences, options)
            job = self._runner.start(work, filled, dialog.show_problem, msg("Filling in the form…"))
            dialog.finished.connect(lambda: job.cancel())

        def filled(copy: FilledForm) -> None:
            dialog.accept()
            self._offer(copy)

        if self._has(reports):
            dialog = FormDialog(
                self._window, reports, self._options(reports), self._preferences.text("export/form"), fill
            )
            dialog.open()

    def _offer(self, copy: FilledForm) -> None:
        def save() -> None:
            self._save(
                copy.form.stem, {copy.form.suffix[1:].lower(): say(FORMATS["xlsx"])}, lambda path, _: copy.save(path)
            )

        if not copy.losses:
            save()
            return
        losses = [label(each) for each in shortened(list(copy.losses), _MOST_LOSSES_SHOWN)]
        question = Dialog(self._window, msg("The copy will differ from the form"), 520)
        question.lay_out(*losses, confirm=(msg("Save the copy anyway…"), save))
        question.open()

    def _has(self, reports: Sequence[Report]) -> bool:
        if not reports:
            self._runner.problem.emit(Problem(msg("There are no results to export yet.")))
        return bool(reports)

    def _options(self, reports: Sequence[Report]) -> ExportOptions:
        return replace(remembered_options(self._preferences, reports), changes=tuple(self._changes()))

    def _export(self, reports: Sequence[Report], kind: str, options: ExportOptions) -> None:
        translator, block = Translator(options.language), options.title_block
        title = translator(heading(reports[0]) if len(reports) == 1 else msg("Results"))
        name = f"{block.part} {block.title or title}" if block else title
        self._save(
            name,
            {kind: say(FORMATS[kind])},
            lambda path, progress: export(path, reports, options, self._drawing, progress),
            msg("Save a customer's copy") if options.withheld else None,
        )

    def _save(
        self, name: str, kinds: dict[str, str], write: Callable[[Path, Progress], object], title: Message | None = None
    ) -> None:
        """Asks for a file of one of these kinds, named by their endings, and writes it."""
        stem = "_".join(re.sub(r'[\\/:*?"<>|：\x00-\x1f]', " ", name).split())[:80]
        folder = Path(self._preferences.text("export/folder") or self._preferences.folder)
        named = [(text, [f".{ending}"]) for ending, text in kinds.items()]
        dialog = file_dialog(self._window, title or msg("Export"), folder, named)
        filters = dict(zip(dialog.nameFilters(), kinds, strict=True))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(next(iter(kinds)))
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))
        dialog.selectFile(f"{stem}_{date.today():%Y%m%d}.{next(iter(kinds))}")

        def chosen(file: str) -> None:
            path = Path(file)
            self._preferences.keep("export/folder", str(path.parent))
            self._runner.start(
                lambda progress: write(path, progress), lambda _: self.saved.emit(path), label=msg("Exporting…")
            )

        dialog.fileSelected.connect(chosen)
        dialog.open()
