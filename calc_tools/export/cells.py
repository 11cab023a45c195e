"""Values as a spreadsheet holds them: unrounded numbers with a format, dates as serial numbers, all else as text."""

import math
import sys
from collections.abc import Iterator, Sequence
from datetime import date, datetime, time
from decimal import Decimal

import numpy as np

from calc_tools.export.outline import LEVEL_NAMES, column_heading, signed
from calc_tools.model.display import Num
from calc_tools.model.message import Message, Shown, Translator, msg
from calc_tools.model.report import Figure, Level, ResultColumn, ResultTable
from calc_tools.model.table import Column, Status

LONG_TABLE = 20_000  # rows
DAY_FORMAT, MOMENT_FORMAT = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"
EPOCH, FIRST_DAY = datetime(1899, 12, 30), datetime(1900, 3, 1)  # before that day Excel's calendar is wrong


def number_format(decimals: int | None, unit: str = "") -> str:
    digits = "General" if decimals is None else "0.000E+00" if decimals > 15 else f"{0:.{max(decimals, 0)}f}"
    suffix = Num(0, None, unit.replace('"', "″")[:30]).text()[1:]
    return f'{digits}"{suffix}"' if suffix else digits


def as_number(shown: Shown) -> Num | None:
    """None for what is no number, or none that a spreadsheet can hold."""
    if isinstance(shown, Decimal):
        shown = Num(float(shown), max(0, -int(shown.as_tuple().exponent)))
    elif isinstance(shown, int | float):
        shown = Num(shown)
    if isinstance(shown, Num) and abs(shown.value) <= sys.float_info.max and math.isfinite(shown.value):
        return shown
    return None


def bare_value(figure: Figure) -> Num | None:
    """Without its unit; None if it is no number."""
    return as_number(Num(figure.value, figure.decimals)) if isinstance(figure.value, int | float) else None


def cell_value(shown: Shown, say: Translator) -> tuple[float | str | None, str]:
    """The value and its number format."""
    if isinstance(shown, str | Message):
        return say(shown), "General"
    if number := as_number(shown):
        decimals = number.decimals
        if "E" in (text := Num(number.value, decimals).text()):
            return float(number.value), number_format(16, number.unit)
        # Excel rounds halves up. Where the plant rounds them to even, the half is shown.
        if decimals is not None and say.rounding != "half_up" and text != say(Num(number.value, decimals)):
            decimals += 1
        return float(number.value), number_format(decimals, number.unit)
    if isinstance(shown, date):
        moment = shown if isinstance(shown, datetime) else datetime.combine(shown, time())
        if moment.tzinfo is None and moment >= FIRST_DAY:
            return (moment - EPOCH).total_seconds() / 86400, DAY_FORMAT if moment.time() == time() else MOMENT_FORMAT
    return None if shown is None else say(shown), "General"


def reading_as_typed(column: Column, position: int) -> Shown:
    """A censored reading is its bound, and an unreadable one is never taken for a blank."""
    status = column.status[position]
    if status in (Status.BELOW, Status.ABOVE) and column.bounds is not None and math.isfinite(column.bounds[position]):
        return ("<" if status == Status.BELOW else ">") + Num(float(column.bounds[position])).text()
    return "?" if status > Status.MISSING else column.shown(position)


def level_in_words(level: Level, say: Translator) -> str:
    name = LEVEL_NAMES[level]
    return signed(level, say(name)) if name else ""


def figure_table(figures: Sequence[Figure]) -> ResultTable:
    """The figures as rows. Columns that would be empty are left out."""

    def end(figure: Figure, side: int) -> Shown:
        return Num(figure.interval[side], figure.decimals) if figure.interval else None

    columns = (
        ResultColumn("label", msg("Item"), [each.label for each in figures]),
        ResultColumn("value", msg("Value"), [bare_value(each) or each.shown for each in figures]),
        ResultColumn("unit", msg("Unit"), [each.unit or None for each in figures]),
        ResultColumn("lower", msg("Interval from"), [end(each, 0) for each in figures]),
        ResultColumn("upper", msg("Interval to"), [end(each, 1) for each in figures]),
        ResultColumn("note", msg("Note"), [None if each.value is None else each.note for each in figures]),
    )
    filled = tuple(column for column in columns if any(value is not None for value in column.values))
    return ResultTable("figures", msg("Figures"), filled)


def table_rows(table: ResultTable, say: Translator) -> Iterator[Sequence[Shown]]:
    """The header, and then every row. In a long table numbers come bare, which is several times as fast."""
    yield [column_heading(column, say) for column in table.columns]
    for start in range(0, len(table), LONG_TABLE):
        rows = range(len(table))[start : start + LONG_TABLE]
        columns = (
            column.values[start : rows.stop].tolist()
            if isinstance(column.values, np.ndarray) and len(table) > LONG_TABLE
            else [column.shown(row) for row in rows]
            for column in table.columns
        )
        yield from zip(*columns, strict=True)
