"""Run all checks apart from the user's own settings and recovery copies, and write the report."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtWidgets import QApplication

from calc_tools import __version__
from calc_tools.analyses.registry import ANALYSES
from calc_tools.cli import prepare_console
from calc_tools.export.files import FORMATS, ExportOptions, export, format_of
from calc_tools.export.options import TitleBlock
from calc_tools.model.message import Language, Shown, Translator, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Report
from calc_tools.workspace.home import home
from gui.output.drawing import QtDrawing
from gui.preferences import Preferences
from gui.self_test import checks
from gui.self_test.finding import Finding, attempt, failure
from gui.self_test.in_window import check_window
from gui.self_test.report import verification_report

PASSED, FAILED, NO_REPORT = 0, 1, 2


def report_name(time: datetime) -> str:
    return f"Kenzan-{__version__}-self-test-{time:%Y%m%d-%H%M%S}.pdf"


def run_self_test(language: Language | None = None, path: Path | None = None) -> int:
    prepare_console()
    started, language = datetime.now(), language or Preferences().language
    say, path = Translator(language), path or home() / report_name(started)
    try:
        format_of(path)
        if QApplication.instance() is None:
            QApplication(["kenzan", *([] if _has_display() else ["-platform", "offscreen"])])
        findings = _all_findings(language)
        report = verification_report(findings, started)
        for each in (each for each in findings if not each.passed):
            print(f"× {say((each.subject, each.item))}: {say(each.found)} ({say(each.expected)})", file=sys.stderr)
        print(say(report.verdict))
        block = TitleBlock(date=started.date().isoformat())
        export(path, [report], ExportOptions(language, block, stamp_boxes=True), QtDrawing())
    except Problem as problem:
        print(say(problem.message), file=sys.stderr)
        return NO_REPORT
    print(say(msg("Saved as {file}.", file=str(path))))
    return PASSED if report.level == "good" else FAILED


def _has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def _all_findings(language: Language) -> list[Finding]:
    reports: list[Report] = []
    findings: list[Finding] = []
    with _apart(findings) as folder:
        findings += attempt(msg("Program"), checks.check_program)
        findings += attempt(msg("Window"), partial(check_window, folder, language, reports))
        findings += attempt(msg("Reading files"), partial(checks.check_legacy_text, folder))
        for analysis in ANALYSES:
            findings += attempt(analysis.title, partial(checks.check_analysis, analysis, reports))
        for kind, name in FORMATS.items():
            path = folder / f"{checks.FILE_STEM}.{kind}"
            subject: Shown = msg("Export: {format}", format=name)
            findings += attempt(subject, partial(checks.check_export, path, reports, language, QtDrawing()))
        findings += attempt(msg("Language model"), checks.check_model_libraries)
    return findings


@contextmanager
def _apart(findings: list[Finding]) -> Iterator[Path]:
    """A scratch folder that stands in for Kenzan's home. An error in a slot or a repaint becomes a finding."""
    own_home, own_hook = home(), sys.excepthook
    with TemporaryDirectory(prefix="kenzan-", ignore_cleanup_errors=True) as folder:
        os.environ["KENZAN_HOME"] = folder
        sys.excepthook = lambda _kind, error, _trace: findings.append(failure(msg("Window"), error))
        try:
            yield Path(folder)
        finally:
            os.environ["KENZAN_HOME"], sys.excepthook = str(own_home), own_hook
