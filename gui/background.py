"""Work off the GUI thread, with progress and Stop."""

import gc
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from time import monotonic, sleep
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from calc_tools.model.message import Shown
from calc_tools.model.problem import Cancelled, Problem, Progress

_PULSE, _LONGEST_YIELD = 0.01, 0.1  # seconds


@dataclass(eq=False)
class Job:
    done: Callable[[Any], object]
    failed: Callable[[Problem], object] | None
    label: Shown
    share: float = 0.0  # of the work that is done
    cancelled: bool = False
    served: float = field(default_factory=monotonic)  # when the GUI thread last had time for its timers

    def cancel(self) -> None:
        """Neither `done` nor `failed` is called after this."""
        self.cancelled = True

    def progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share
        # Many short numpy calls take Python's lock back so fast that the GUI thread starves, so it is let through.
        deadline = monotonic() + _LONGEST_YIELD
        while self.served + 2 * _PULSE < monotonic() < deadline and not self.cancelled:
            sleep(0.001)


# Python collects cycles on whichever thread happens to allocate, and a widget that is destroyed off the GUI thread
# brings the program down. So the collector rests while any job runs.
_running: set[Job] = set()


class Runner(QObject):
    """Runs its jobs one after another, and reports each on the GUI thread."""

    changed = Signal()  # a job has started or ended
    problem = Signal(object)  # of a job that has no `failed` of its own
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self._closed = False
        self._thread = ThreadPoolExecutor(1)
        self._pulse = QTimer(self, interval=round(_PULSE * 1000))
        self._pulse.timeout.connect(self._beat)
        self._ended.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def start[Result](
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[Problem], object] | None = None,
        label: Shown = None,
    ) -> Job:
        job = Job(done, failed, label)
        if self._closed:
            job.cancel()
            return job
        self.jobs.append(job)
        _running.add(job)
        gc.disable()
        if not self._pulse.isActive():
            self._pulse.start()
        self._thread.submit(self._run, job, work)
        self.changed.emit()
        return job

    def cancel(self) -> None:
        for job in self.jobs:
            job.cancel()
        self.changed.emit()

    def close(self) -> None:
        """Cancels, and waits for the job in hand to notice."""
        self._closed = True
        self.cancel()
        self._thread.shutdown()

    def _beat(self) -> None:
        for job in self.jobs:
            job.served = monotonic()
        if not self.jobs:
            self._pulse.stop()

    def _run(self, job: Job, work: Callable[[Progress], object]) -> None:
        result, error = None, None
        try:
            result = None if job.cancelled else work(job.progress)
        except Exception as raised:
            error = raised
        _running.discard(job)
        try:
            self._ended.emit(job, result, error)
        except RuntimeError:  # the runner went with its dialog, so nobody waits for the result
            job.cancel()

    def _report(self, job: Job, result: object, error: Exception | None) -> None:
        self.jobs.remove(job)
        if not _running:
            gc.enable()
        try:
            if job.cancelled or isinstance(error, Cancelled):
                return
            if error is None:
                job.done(result)
            elif isinstance(error, Problem):
                (job.failed or self.problem.emit)(error)
            else:
                raise error
        finally:
            self.changed.emit()
