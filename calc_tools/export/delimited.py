"""Results as CSV that Excel opens without garbling, and as the tab-separated text of a clipboard."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from pathlib import Path

from calc_tools.export.cells import as_number, figure_table, table_rows
from calc_tools.export.document import Document
from calc_tools.export.outline import check_in_words, heading, made_with, origin_lines, signed
from calc_tools.model.message import Shown, Translator
from calc_tools.model.report import Report

_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]")


def field_of(shown: Shown, say: Translator) -> str:
    """Numbers are unrounded. Text that Excel would run as a formula gets an apostrophe."""
    if isinstance(shown, float):
        return f"{shown:.15g}" if math.isfinite(shown) else ""
    if number := as_number(shown):
        return f"{number.value:.15g}"
    text = "" if shown is None else say(shown)
    return f"'{text}" if _FORMULA_START.match(text) else text


def report_rows(report: Report, say: Translator) -> Iterator[Sequence[Shown]]:
    yield [heading(report)]
    yield [signed(report.level, say(report.verdict))]
    if report.next_step:
        yield [f"→ {say(report.next_step)}"]
    yield from ([check_in_words(check, say)] for check in report.checks)
    if report.figures:
        yield []
        yield from table_rows(figure_table(report.figures), say)
    for table in report.tables:
        yield []
        yield [table.title]
        yield from table_rows(table, say)
    yield []
    yield from origin_lines(report)


def _document_rows(document: Document) -> Iterator[Sequence[Shown]]:
    for report in document.each_section():
        yield from report_rows(report, document.say)
        yield []
    if document.changes:
        yield [document.changes.title]
        yield from table_rows(document.changes, document.say)
        yield []
    if document.block.title:
        yield [document.block.title]
    yield from document.facts
    yield [made_with()]


def write_csv(path: Path, document: Document) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the mark to read UTF-8
        writer = csv.writer(file)
        for index, row in enumerate(_document_rows(document)):
            if index % 20_000 == 19_999:
                document.progress(0.5)
            writer.writerow([field_of(cell, document.say) for cell in row])


def tab_separated(rows: Iterable[Sequence[Shown]], say: Translator) -> str:
    text = StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows([field_of(cell, say) for cell in row] for row in rows)
    return text.getvalue()
