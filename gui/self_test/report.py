"""The findings as a report, with what identifies the PC and the program that were checked."""

import hashlib
import platform
from collections.abc import Sequence
from datetime import datetime
from importlib.metadata import version
from pathlib import Path

from PySide6.QtCore import qVersion
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QApplication

from calc_tools.analyses.registry import ANALYSES
from calc_tools.export.outline import made_with
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.report import Check, Level, Report, ResultColumn, ResultTable
from gui.self_test.finding import TOLERANCE, Finding

_ROOT = Path(__file__).parents[2]
_LIBRARIES = ("numpy", "scipy", "mpmath", "duckdb", "python-calamine", "openpyxl", "xlsxwriter")
_METHOD = msg(
    "Each of the {count} analyses ran on a small case whose values are known, under Kenzan's default "
    "conventions. A value passes if it is within {percent}% of the known one."
)
_SCOPE = msg(
    "This shows that the program works on this PC. It does not check your data, your site settings, "
    "a printer or the connection to a language model."
)


def fingerprint(root: Path = _ROOT) -> str:
    """Of Kenzan's own source files, so that two reports show whether they are of the same program."""
    paths = [root / "main.py", *(path for top in ("calc_tools", "gui") for path in (root / top).rglob("*.py"))]
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(root).as_posix() for path in paths):
        digest.update(name.encode() + b"\0" + (root / name).read_bytes() + b"\0")
    return digest.hexdigest()


def verification_report(findings: Sequence[Finding], started: datetime) -> Report:
    failed = [each for each in findings if not each.passed]
    if failed:
        verdict = msg("{failed} of {count} checks failed.", failed=len(failed), count=len(findings))
        advice = msg(
            "Do not rely on this installation. Install Kenzan again, and pass this report on if it still fails."
        )
    else:
        verdict, advice = msg("All {count} checks passed.", count=len(findings)), None
    return Report(
        verdict,
        "bad" if failed else "good",
        advice,
        tables=(
            *([_findings_table("failed", msg("Checks that failed"), failed)] if failed else []),
            _surroundings(started),
            _findings_table("checks", msg("All checks"), findings),
        ),
        checks=(Check("info", _METHOD.fill(count=len(ANALYSES), percent=TOLERANCE * 100)), Check("info", _SCOPE)),
        title=msg("Software verification report"),
    )


def _table(
    key: str,
    title: Message,
    heads: Sequence[Message],
    rows: Sequence[Sequence[Shown]],
    levels: list[Level] | None = None,
) -> ResultTable:
    columns = tuple(ResultColumn(f"{key}{at}", head, [row[at] for row in rows]) for at, head in enumerate(heads))
    return ResultTable(key, title, columns, levels=levels)


def _findings_table(key: str, title: Message, findings: Sequence[Finding]) -> ResultTable:
    heads = msg("self-test::Subject"), msg("self-test::Check"), msg("self-test::Expected"), msg("self-test::Found")
    rows = [(each.subject, each.item, each.expected, each.found) for each in findings]
    return _table(key, title, heads, rows, ["good" if each.passed else "bad" for each in findings])


def _surroundings(started: datetime) -> ResultTable:
    libraries = f"Python {platform.python_version()}", f"Qt {qVersion()}", *(f"{x} {version(x)}" for x in _LIBRARIES)
    scale = QApplication.primaryScreen().devicePixelRatio()
    rows: list[tuple[Shown, Shown]] = [
        (msg("Started"), started.astimezone().isoformat(" ", "seconds")),
        (msg("Program"), made_with()),
        (msg("Fingerprint of its source (SHA-256)"), fingerprint()),
        (msg("Computer"), platform.node()),
        (msg("Operating system"), f"{platform.platform()} ({platform.machine()})"),
        (
            msg("Display and font"),
            (QApplication.platformName(), f"{scale:.0%}", QFontInfo(QApplication.font()).family()),
        ),
        (msg("Libraries"), libraries),
    ]
    return _table("surroundings", msg("What was checked"), (msg("self-test::Item"), msg("Details")), rows)
