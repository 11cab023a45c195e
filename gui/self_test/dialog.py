"""The self-test from the Help menu. It runs in a process of its own, so the open work is never touched."""

import sys
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QProcess, QStandardPaths
from PySide6.QtWidgets import QProgressBar, QWidget

from calc_tools.export.files import FORMATS
from calc_tools.model.message import msg
from gui.files.dialogs import choose_target
from gui.files.project import reveal
from gui.look.dialog import Dialog
from gui.look.layouts import empty, stack
from gui.look.widgets import Banner, copyable, label, named
from gui.look.words import language
from gui.self_test.running import FAILED, PASSED, report_name


def own_command() -> list[str]:
    """In the Windows packages, the executable is Kenzan's launcher and not Python."""
    if Path(sys.executable).name.lower().startswith("python"):
        return [sys.executable, str(Path(__file__).parents[2] / "main.py")]
    return [sys.executable]


def offer_self_test(window: QWidget) -> None:
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    title, kind = msg("Save the verification report"), (FORMATS["pdf"], [".pdf"])
    choose_target(window, title, folder / report_name(datetime.now()), kind, lambda at: SelfTest(window, at).open())


class SelfTest(Dialog):
    def __init__(self, window: QWidget, path: Path) -> None:
        super().__init__(window, msg("Self-test"), 520)
        self._path = path
        self._older = self._written_at()
        waiting = label(msg("Kenzan is checking itself. A second window opens and closes; please leave it alone."))
        self._state = stack(waiting, named(QProgressBar(maximum=0, textVisible=False), msg("Self-test")))
        self.lay_out(self._state)
        self.process = QProcess(self)
        self.process.finished.connect(self._tell)
        self.process.errorOccurred.connect(lambda _: self._tell(None))
        self.finished.connect(self._stop)
        program, *words = own_command()
        self.process.start(program, [*words, "--self-test", "--lang", language(), "--export", str(path)])

    def _written_at(self) -> int | None:
        return self._path.stat().st_mtime_ns if self._path.exists() else None

    def _tell(self, status: int | None) -> None:
        empty(self._state)
        if status not in (PASSED, FAILED) or self._written_at() == self._older:
            cause = msg("No report was written. Choose a folder that you may write to, or install Kenzan again.")
            self._state.addWidget(Banner("bad", label(cause)))
            return
        verdict = msg("All checks passed.") if status == PASSED else msg("Some checks failed. See the report.")
        lines = label(verdict, "verdict"), copyable(msg("Saved as {file}.", file=str(self._path)))
        offers = [(msg("Open it"), lambda: reveal(self._path))]
        self._state.addWidget(Banner("good" if status == PASSED else "bad", *lines, offers=offers))

    def _stop(self) -> None:
        self.process.blockSignals(True)
        self.process.kill()
        self.process.waitForFinished()
