"""The checks in a real window: open a sample, ask about it, save the work and open it again."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QApplication

from calc_tools.model.message import Language, Shown, msg
from calc_tools.model.report import Report
from calc_tools.samples import SAMPLES
from calc_tools.workspace.project import SUFFIX, open_project, save_project
from calc_tools.workspace.results import compute_results
from gui.app import open_window
from gui.charts.view import ChartView
from gui.self_test.checks import FILE_STEM
from gui.self_test.finding import Finding, compared, confirmed

# Of the inspection sample's first characteristic, by Python's `statistics` module.
SAMPLE_VALUES = {
    "n": 100,
    "mean": 10.00476,
    "sigma_overall": 0.0154848378,
    "lsl": 9.95,
    "usl": 10.05,
    "ppk": 0.973855857,
}
_QUESTIONS: dict[Language, str] = {
    "ja": "外径の工程能力は？", "en": "What is the capability of Outer diameter?", "ko": "외경의 공정능력은?",
}  # fmt: skip
_LETTERS: dict[Language, str] = {"ja": "検算あσ±", "en": "Kσ±", "ko": "검산σ±"}
_PATIENCE = 180  # seconds; a first start from a shared folder is slow


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + _PATIENCE
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if condition():
            return
        if time.monotonic() > deadline:
            raise TimeoutError(f"{_PATIENCE} s")
        time.sleep(0.005)


def check_window(folder: Path, language: Language, reports: list[Report], subject: Shown) -> Iterator[Finding]:
    """Adds the answer to `reports`, for the exports."""
    sample = folder / f"{FILE_STEM} sample.xlsx"
    sample.write_bytes(next(each for each in SAMPLES if each.name == "inspection").path(language).read_bytes())
    window = open_window([sample], language)
    try:
        wait_until(lambda: window.bench and not window.bench.is_busy)
        assert window.bench
        bench, session = window.bench, window.bench.session
        yield confirmed(subject, msg("The window opens"), window.isVisible())
        metrics = QFontMetrics(QApplication.font())
        has_letters = all(metrics.inFontUcs4(ord(letter)) for letter in _LETTERS[language])
        yield confirmed(subject, msg("A font has this language's letters"), has_letters)
        yield confirmed(subject, msg("The sample opens with its overview"), session.results.reports)

        window.ask(_QUESTIONS[language])
        wait_until(lambda: not bench.is_busy)
        answer = session.results.reports[-1]
        yield from compared(msg("Question: {question}", question=_QUESTIONS[language]), answer, SAMPLE_VALUES)
        reports.append(answer)
        wait_until(lambda: window.findChildren(ChartView))
        drawn = window.findChildren(ChartView)[-1].grab().toImage()
        colours = {drawn.pixel(x, y) for x in range(0, drawn.width(), 3) for y in range(0, drawn.height(), 3)}
        yield confirmed(subject, msg("A chart is drawn"), len(colours) > 3)

        project = folder / f"{FILE_STEM}{SUFFIX}"
        save_project(session.workspace, project)
        again = compute_results(open_project(project)).reports[-1]
        yield confirmed(subject, msg("A saved project opens with the same numbers"), again.values == answer.values)
    finally:
        if window.bench:
            window.bench.project.give_up()
        window.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
