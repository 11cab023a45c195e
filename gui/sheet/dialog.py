"""The dialog in which a reading is checked and corrected."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QWidget

from calc_tools.model.message import msg
from calc_tools.model.problem import Problem, Progress
from calc_tools.sheets.reading import Corrections, Reading
from gui.background import Runner
from gui.look.dialog import Dialog
from gui.look.theme import px
from gui.look.widgets import button, label
from gui.look.words import say
from gui.sheet.view import SheetView


class SheetDialog(Dialog):
    """Each correction is read at once, off the GUI thread. Nothing changes outside until Apply."""

    corrected = Signal(object)  # the new Reading, which holds its Corrections

    def __init__(
        self, parent: QWidget, reading: Reading, read_again: Callable[[Corrections, Progress], Reading]
    ) -> None:
        super().__init__(parent, msg("How the sheet was read"), 760)
        self._first, self._read_again, self._applying = reading, read_again, False
        self._runner, self.view = Runner(self), SheetView(reading)
        self.view.corrected.connect(self._read)
        self.finished.connect(self._runner.cancel)
        if reading.form:
            self.buttons.insertWidget(
                0, label(msg("Corrections are remembered for the next file of this form."), "faint", wrap=False)
            )
        self.apply_button = button(msg("Apply"), self._apply, "primary")
        self.buttons.addWidget(self.apply_button)
        self.lay_out(self.view)
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.resize(self.screen().availableGeometry().size().boundedTo(QSize(px(1120), px(700))) * 0.95)

    def _read(self, corrections: Corrections) -> None:
        self._runner.cancel()
        self.problem.hide()
        self.view.setCursor(Qt.CursorShape.BusyCursor)
        self._runner.start(lambda progress: self._read_again(corrections, progress), self._show, self._refuse)

    def _show(self, reading: Reading) -> None:
        self.view.unsetCursor()
        self.view.show_reading(reading)
        if self._applying:
            self._apply()

    def _refuse(self, problem: Problem) -> None:
        self._applying = False
        self._show(self.view.reading)
        self.problem.setText(say(problem.message))
        self.problem.show()

    def _apply(self) -> None:
        """A correction that is still being read is waited for."""
        self._applying = any(not job.cancelled for job in self._runner.jobs)
        if not self._applying:
            if self.view.reading.corrections != self._first.corrections:
                self.corrected.emit(self.view.reading)
            self.accept()
