"""The status bar: the sums of the selection, and the progress of long work with Stop."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from calc_tools.model.message import Shown, msg
from gui.background import Job, Runner
from gui.look.layouts import row
from gui.look.theme import px
from gui.look.widgets import button, label, named
from gui.look.words import say

_GLANCE = 250  # milliseconds; shorter work shows no bar
_MESSAGE_TIME = 6000


class StatusBar(QStatusBar):
    stop_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._runners: Sequence[Runner] = ()
        self.totals, self._doing = label("", wrap=False), label("", "faint", wrap=False)
        self.totals.setMinimumWidth(1)
        self._bar, self.work = named(QProgressBar(textVisible=False), msg("Progress")), QWidget()
        self._bar.setFixedWidth(px(140))
        self.stop = button(msg("Stop"), self.stop_wanted.emit, "chip")
        row(self._doing, self._bar, self.stop, on=self.work, gap=8, margins=(8, 0))
        self.addWidget(self.totals, 1)
        self.addPermanentWidget(self.work)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(6, 0, 0, 0)
        self.setMinimumHeight(self.work.sizeHint().height() + 5)
        self.work.hide()
        self._timer = QTimer(self, interval=_GLANCE)
        self._timer.timeout.connect(self._show_work)

    def watch(self, runners: Sequence[Runner]) -> None:
        self._runners = runners
        for runner in runners:
            runner.changed.connect(self._work_changed)

    def tell(self, text: Shown) -> None:
        self.showMessage(say(text), _MESSAGE_TIME)

    def show_totals(self, totals: Shown) -> None:
        text = "     ".join(map(say, totals if isinstance(totals, tuple) else [totals]))
        if text and text != self.totals.text():
            self.clearMessage()
        self.totals.setText(text)

    def _job(self) -> Job | None:
        return next((job for each in self._runners for job in each.jobs if job.label and not job.cancelled), None)

    def _work_changed(self) -> None:
        if self._job() is None:
            self._timer.stop()
            self.work.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _show_work(self) -> None:
        if job := self._job():
            self._doing.setText(say(job.label))
            self._bar.setRange(0, 100 if job.share else 0)
            self._bar.setValue(round(job.share * 100))
        self.work.setVisible(job is not None)
