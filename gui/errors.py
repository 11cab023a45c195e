"""An unexpected error: a dialog and a line in the log. The work stays open."""

from contextlib import suppress
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from calc_tools.model.message import msg
from calc_tools.workspace.error_log import error_report, log_error
from gui.look.dialog import Dialog
from gui.look.widgets import Banner, Disclosure, button, copyable, label, named


class ErrorReporter(QObject):
    _raised = Signal(object)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._showing = False
        self._seen: set[str] = set()
        self._raised.connect(self._report, Qt.ConnectionType.QueuedConnection)  # never from within a repaint

    def excepthook(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            self._window.close()
        else:
            self._raised.emit(error)

    def _report(self, error: BaseException) -> None:
        report = error_report(error)
        place = report.partition("\n")[2]
        # An error in painting comes again as soon as the dialog uncovers the widget.
        if place in self._seen and (self._showing or "paint" in place):
            return
        self._seen.add(place)
        logged: list[QWidget] = []
        with suppress(OSError):
            logged.append(copyable(msg("The log is in {file}.", file=str(log_error(error))), "faint"))
        if not self._showing:
            self._show(error, report, logged)

    def _show(self, error: BaseException, report: str, logged: list[QWidget]) -> None:
        def details() -> QWidget:
            text = named(QPlainTextEdit(report), msg("Details"))
            text.setReadOnly(True)
            return text

        dialog = Dialog(self._window, msg("Unexpected error"), 520)
        cause = msg("There was not enough memory for this.") if isinstance(error, MemoryError) else None
        dialog.buttons.insertWidget(
            0, button(msg("Copy the details"), lambda: QApplication.clipboard().setText(report))
        )
        dialog.lay_out(
            Banner("warning", label(cause or msg("Kenzan could not finish the last step."), "verdict")),
            label(msg("Your work is still open. Save it, and pass the details on to whoever looks after Kenzan.")),
            label(msg("The details and the log hold no measurements, names or keys."), "faint"),
            *logged,
            Disclosure(msg("Details"), details),
        )
        dialog.finished.connect(lambda: setattr(self, "_showing", False))
        self._showing = True
        dialog.open()
