"""What every renderer says of a report: its heading, its figures and tables in words, and where it came from."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import PureWindowsPath
from unicodedata import east_asian_width

import numpy as np

from calc_tools.analyses.accounting import use_in_words
from calc_tools.model.display import Num
from calc_tools.model.message import Message, Shown, Translator, msg
from calc_tools.model.report import Check, Figure, Level, Origin, Report, ResultColumn, ResultTable
from calc_tools.model.table import Column, LeftOut, Table

LEVEL_SIGNS: dict[Level, str] = {"info": "", "good": "○", "warning": "△", "bad": "×"}  # they survive a fax
LEVEL_NAMES: dict[Level, Message | None] = {
    "info": None, "good": msg("level::OK"), "warning": msg("level::Caution"), "bad": msg("level::Action needed"),
}  # fmt: skip
ORIGIN_TITLE = msg("How this was calculated")
_MOST_NAMED = 12


@cache
def made_with() -> str:
    return f"Kenzan {version('kenzan')}"


def text_width(text: str) -> int:
    """In the widths of a digit; a kanji takes two."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(letter) in "WFA") for letter in text)


def measurement(report: Report) -> Column | None:
    """The one column that a report is about, if there is such. Others may name its subgroups or its parts."""
    if report.origin is None or not report.origin.uses:
        return None
    first, *others = (use.column for use in report.origin.uses)
    if report.origin.request.params.get("value") in (first.name, [first.name]):
        return first
    return first if first.is_characteristic and not any(each.is_characteristic for each in others) else None


def subject(report: Report) -> Shown:
    """The group or the one measurement that a report is about, if there is such."""
    if report.origin is None:
        return None
    column = measurement(report)
    return report.origin.scope or (column.name if column else None)


def heading(report: Report) -> Shown:
    about = subject(report)
    return report.title if about is None else msg("{name}: {value}", name=report.title, value=about)


def signed(level: Level, text: str) -> str:
    return f"{LEVEL_SIGNS[level]} {text}".lstrip()


def check_in_words(check: Check, say: Translator) -> str:
    return signed(check.level, say(check.text) + (f" → {say(check.next_step)}" if check.next_step else ""))


def figure_remark(figure: Figure, say: Translator) -> str:
    """The interval and the note that stand beside a value."""
    remarks: list[Shown] = []
    if figure.interval:
        lower, upper = (Num(end, figure.decimals) for end in figure.interval)
        remarks.append(msg("interval {lower} to {upper}", lower=lower, upper=upper))
    if figure.note and figure.value is not None:
        remarks.append(figure.note)
    return say(tuple(remarks))


def with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit else label


def column_heading(column: ResultColumn, say: Translator) -> str:
    return with_unit(say(column.label), column.unit)


@dataclass(frozen=True)
class ShownTable:
    """The first rows of a table as a reader sees them."""

    title: str
    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]
    levels: list[Level]
    trends: list[list[float]]  # for each row, from 0 to 1; empty if the table has none
    omitted: str  # says how many rows are not shown

    @property
    def has_signs(self) -> bool:
        return any(LEVEL_SIGNS[level] for level in self.levels)


def shown_table(table: ResultTable, say: Translator, most_rows: int) -> ShownTable:
    count = min(len(table), most_rows)
    columns = [[column.shown(row) for row in range(count)] for column in table.columns]
    rest = msg("{count} more rows are not shown here. An Excel or CSV export has them all.", count=len(table) - count)
    return ShownTable(
        say(table.title),
        [column_heading(column, say) for column in table.columns],
        [["" if cell is None else say(cell) for cell in row] for row in zip(*columns, strict=True)],
        [any(isinstance(cell, Num) for cell in cells) for cells in columns],
        ["info" if table.levels is None else table.levels[row] for row in range(count)],
        [] if table.trends is None else [trend_of(table, row) for row in range(count)],
        say(rest) if count < len(table) else "",
    )


def trend_of(table: ResultTable, row: int) -> list[float]:
    assert table.trends is not None
    values = table.trends[row][np.isfinite(table.trends[row])]
    if len(values) > 80:  # the highest and lowest of each stretch, so that a spike stays
        values = np.array([end(piece) for piece in np.array_split(values, 40) for end in (np.min, np.max)])
    if len(values) < 2 or not np.ptp(values):
        return [0.5] * len(values)
    return [float(each) for each in (values - values.min()) / np.ptp(values)]


def shortened(items: list[Shown], most: int = _MOST_NAMED) -> tuple[Shown, ...]:
    return (*items[:most], msg("and {count} more", count=len(items) - most)) if len(items) > most else tuple(items)


def source_in_words(table: Table) -> tuple[Shown, ...]:
    """Files go by their name alone: a folder can tell a customer of other customers."""
    used = range(len(table.sources)) if table.source_of_row is None else np.unique(table.source_of_row)
    names: list[Shown] = []
    for source in (table.sources[index] for index in used if index >= 0):
        if source.file:
            file = PureWindowsPath(source.file).name  # knows both kinds of slash
            names.append(f"{file} [{source.sheet}]" if source.sheet else file)
    return shortened(names) or (msg("pasted or typed data ({table})", table=table.name),)


def origin_lines(report: Report) -> list[tuple[Message, Shown]]:
    """The source file, cells, conditions, left-out points and method, each under its label."""
    lines: list[tuple[Message, Shown]] = []
    if origin := report.origin:
        if origin.table is not None:
            lines.append((msg("Source"), source_in_words(origin.table)))
        if origin.uses:
            lines.append((msg("Cells"), shortened([use_in_words(use) for use in origin.uses])))
        if origin.understood:
            lines.append((msg("Conditions"), origin.understood))
        lines += [(msg("Left out"), _left_out_in_words(origin, each)) for each in origin.left_out]
    return lines + [(msg("Method"), line) for line in report.method]


def shown_origin(report: Report, say: Translator) -> list[tuple[str, str]]:
    """As `origin_lines`, with a label that repeats given only once."""
    lines = origin_lines(report)
    return [
        ("" if index and lines[index - 1][0] == label else say(label), say(text))
        for index, (label, text) in enumerate(lines)
    ]


def _left_out_in_words(origin: Origin, left_out: LeftOut) -> Shown:
    readings: list[Shown] = []
    if origin.table is not None:
        for position in np.flatnonzero(origin.table.row_ids == left_out.row_id).tolist():
            for column in (use.column for use in origin.uses if left_out.column in (None, use.column.name)):
                cell = column.cell(position)
                name = f"{column.name} ({cell})" if cell else column.name
                failed = column.kind == "number" and column.spec and column.spec.outside(column.values[[position]])[0]
                text = msg("{name} = {value}, out of spec") if failed else msg("{name} = {value}")
                readings.append(text.fill(name=name, value=column.shown(position)))
    text = msg("No. {number}: {readings}. Reason: {reason}")
    return text.fill(number=left_out.row_id + 1, readings=shortened(readings) or None, reason=left_out.reason or None)
