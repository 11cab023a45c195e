"""Start the window. It paints first; numpy, pydantic and the analyses load after that, off the GUI thread."""

import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QApplication

from calc_tools.model.message import Language
from gui.errors import ErrorReporter
from gui.look.icon import application_icon
from gui.window import Window

SWITCH_INTERVAL = 0.0005  # the GUI thread waits this long for Python's lock at each of the many calls of one repaint


def open_window(files: Sequence[Path] = (), language: Language | None = None) -> Window:
    if QApplication.instance() is None:
        QApplication(["kenzan"])
    QApplication.setApplicationName("Kenzan")
    QApplication.setDesktopFileName("kenzan")
    QApplication.setWindowIcon(application_icon())
    window = Window(language)
    window.show()
    if files:
        window.when_ready(lambda bench: bench.opener.open_files(files))
    return window


def run_window(files: Sequence[Path], language: Language | None) -> int:
    sys.setswitchinterval(SWITCH_INTERVAL)
    window = open_window(files, language)
    sys.excepthook = ErrorReporter(window).excepthook
    return QApplication.exec()
