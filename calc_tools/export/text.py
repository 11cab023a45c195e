"""A report as plain text, for the terminal."""

from collections.abc import Sequence

from calc_tools.export.outline import (
    LEVEL_SIGNS,
    ShownTable,
    check_in_words,
    figure_remark,
    heading,
    shown_origin,
    shown_table,
    signed,
    text_width,
)
from calc_tools.model.message import Translator
from calc_tools.model.report import Report

_MOST_ROWS = 200
_CONTROL_CODES = dict.fromkeys([*range(32), *range(127, 160)], " ")  # a cell must not steer the terminal


def report_text(report: Report, translator: Translator, most_rows: int = _MOST_ROWS) -> str:
    """A repeated analysis gives its summary alone."""
    say = translator
    lead = [f"■ {say(heading(report))}", signed(report.level, say(report.verdict))]
    figures = [[say(each.label), say(each.shown), figure_remark(each, say)] for each in report.figures]
    paragraphs = [
        [*lead, f"→ {say(report.next_step)}"] if report.next_step else lead,
        _aligned(figures, [False] * 3),
        [check_in_words(check, say) for check in report.checks],
        *(_table_lines(shown_table(table, say, most_rows)) for table in report.tables),
        _aligned(shown_origin(report, say), [False] * 2),
    ]
    return "\n\n".join("\n".join(line.translate(_CONTROL_CODES) for line in lines) for lines in paragraphs if lines)


def _table_lines(table: ShownTable) -> list[str]:
    signs = ["", *(LEVEL_SIGNS[level] for level in table.levels)]
    rows = [[sign, *row] if any(signs) else row for sign, row in zip(signs, [table.header, *table.rows], strict=True)]
    lines = _aligned(rows, [False, *table.numeric] if any(signs) else table.numeric)
    return [table.title, *lines, *filter(None, [table.omitted])]


def _aligned(rows: Sequence[Sequence[str]], to_right: list[bool]) -> list[str]:
    widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]

    def padded(text: str, width: int, right: bool) -> str:
        gap = " " * (width - text_width(text))
        return gap + text if right else text + gap

    return [("  " + "  ".join(map(padded, row, widths, to_right, strict=True))).rstrip() for row in rows]
