"""Choose rows by conditions, and say in words which were chosen."""

import operator
import re
import unicodedata
from collections.abc import Collection, Sequence
from datetime import date, time
from typing import Any, cast

import numpy as np

from calc_tools.analyses.grouping import (
    WEEKDAYS,
    date_column,
    group_rows,
    period_start,
    rows_by_day,
    runs_if_reused,
    time_order,
    weekday_of,
)
from calc_tools.model.dates import read_date
from calc_tools.model.decimals import Mask, to_significant
from calc_tools.model.message import Message, msg
from calc_tools.model.numbers import read_number
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.request import WEEKDAY_KEYS, Condition, Period
from calc_tools.model.table import Column, Status, Table

_PERIOD_LENGTHS = {"day": (1, "D"), "week": (7, "D"), "month": (1, "M"), "quarter": (3, "M"), "year": (1, "Y")}
_VALUES_NEEDED = {"between": 2, "not_between": 2, "recent": 2}
_WORDING = {
    "is": msg("{column} is {values}"),
    "is_not": msg("{column} is not {values}"),
    "over": msg("{column} is over {values}"),
    "at_least": msg("{column} is {values} or more"),
    "under": msg("{column} is under {values}"),
    "at_most": msg("{column} is {values} or less"),
    "between": msg("{column} is from {first} to {last}"),
    "not_between": msg("{column} is outside {first} to {last}"),
    "contains": msg("{column} contains {values}"),
    "first": msg("the first {values} of {column}"),
    "last": msg("the last {values} of {column}"),
}
_DATE_WORDING = {
    "over": msg("{column} is after {values}"),
    "at_least": msg("{column} is {values} or later"),
    "under": msg("{column} is before {values}"),
    "at_most": msg("{column} is {values} or earlier"),
}


def matching_rows(table: Table, conditions: Sequence[Condition], today: date) -> Mask:
    """Rows that meet every condition. A row with no value in a condition's column does not meet it."""
    chosen = np.ones(len(table), bool)
    for condition in sorted(conditions, key=lambda each: each.op in ("first", "last")):
        _check_form(condition)
        if condition.op in ("first", "last"):
            chosen = _at_one_end(table, condition, chosen)
        else:
            column = table.column(condition.column or "")
            chosen &= _matches(column, _with_fixed_dates(condition, today)) & (column.status == Status.PRESENT)
    return chosen


def conditions_on(table: Table, conditions: Sequence[Condition], names: Collection[str]) -> list[Condition]:
    return [each for each in conditions if each.column and table.column(each.column).name in names]


def condition_in_words(table: Table, condition: Condition, today: date) -> Message:
    if condition.column is None:
        wording = msg("the first {count} rows") if condition.op == "first" else msg("the last {count} rows")
        if time_order(date_column(table)) != "oldest_first":
            wording = msg("the {count} oldest rows") if condition.op == "first" else msg("the {count} newest rows")
        return wording.fill(count=condition.values[0])
    if condition.op == "weekday":
        days = tuple(WEEKDAYS[WEEKDAY_KEYS.index(each)] for each in condition.values)
        return _WORDING["is"].fill(column=table.column(condition.column).name, values=days)
    column, fixed = table.column(condition.column), _with_fixed_dates(condition, today)
    wording = (_WORDING | _DATE_WORDING if column.kind == "date" else _WORDING)[fixed.op]
    return wording.fill(column=column.name, values=fixed.values, first=fixed.values[0], last=fixed.values[-1])


def _check_form(condition: Condition) -> None:
    if condition.op == "weekday" and not set(condition.values) <= set(WEEKDAY_KEYS):
        raise Problem(_unusable(condition))
    any_number = condition.op in ("is", "is_not", "contains", "weekday") and condition.values
    if not any_number and len(condition.values) != _VALUES_NEEDED.get(condition.op, 1):
        raise Problem(_unusable(condition))


def _unusable(condition: Condition) -> Message:
    text = " ".join([condition.column or "", condition.op, *condition.values]).strip()
    return msg("The condition “{condition}” cannot be used. Check its column and values.", condition=text)


def _count(condition: Condition, least: int) -> int:
    number = read_number(condition.values[-1])
    if number is None or not least <= number <= 10**9 or number != int(number):
        raise Problem(_unusable(condition))
    return int(number)


def _with_fixed_dates(condition: Condition, today: date) -> Condition:
    """A period that is relative to today, as the days that it covers."""
    day: Any = np.datetime64(today)
    if condition.op == "last_days":
        first, last = day - np.timedelta64(_count(condition, 1) - 1, "D"), day
    elif condition.op == "recent":
        if condition.values[0] not in _PERIOD_LENGTHS:
            raise Problem(_unusable(condition))
        length: Any = np.timedelta64(*_PERIOD_LENGTHS[condition.values[0]])  # type: ignore[call-overload]
        start = period_start(np.array([day]), cast(Period, condition.values[0]))[0] - length * _count(condition, 0)
        first, last = start.astype("datetime64[D]"), (start + length).astype("datetime64[D]") - np.timedelta64(1, "D")
    else:
        return condition
    return Condition(column=condition.column, op="between", values=(str(first), str(last)))


def _at_one_end(table: Table, condition: Condition, chosen: Mask) -> Mask:
    """The first are the oldest, even where a log has its newest row on top."""
    dates, count = date_column(table), _count(condition, 1)
    order, positions = time_order(dates), np.flatnonzero(chosen)
    if dates and order != "oldest_first":
        positions = positions[::-1] if order == "newest_first" else positions[rows_by_day(dates.take(positions))]
    if condition.column is None:
        ranks, total = np.arange(len(positions)), len(positions)
    else:
        column = table.column(condition.column)
        groups = group_rows(column, positions, "day", as_they_come=column.kind != "date")
        ranks, total = groups.codes, len(groups)
        if column.role in ("lot", "subgroup") and (runs := runs_if_reused(ranks[ranks >= 0])) is not None:
            ranks[ranks >= 0], total = runs, int(runs.max(initial=-1)) + 1
    kept = np.zeros(len(table), bool)
    kept[positions] = (ranks >= 0) & (ranks < count if condition.op == "first" else ranks >= total - count)
    return kept


def _matches(column: Column, condition: Condition) -> Mask:
    if condition.op == "weekday":
        if column.kind != "date":
            raise Problem(_unusable(condition))
        return np.isin(weekday_of(column.values), [WEEKDAY_KEYS.index(each) for each in condition.values])
    if column.kind in ("text", "mark"):
        return _text_matches(column, condition)
    if condition.op == "contains":
        raise Problem(_unusable(condition))
    values: Any = to_significant(column.values, 15) if column.kind == "number" else column.values
    # A typed date covers a stretch of time (a day, a month), so every value is a span from its first to its last.
    spans = [
        _date_span(column, text) if column.kind == "date" else _number_span(column, text) for text in condition.values
    ]
    if condition.op in ("between", "not_between"):
        if spans[0][0] > spans[1][1]:
            raise Problem(_unusable(condition))
        spans = [(spans[0][0], spans[1][1])]
    if condition.op in ("is", "is_not", "between", "not_between"):
        inside: Mask = np.logical_or.reduce([(values >= first) & (values <= last) for first, last in spans])
        return inside if condition.op in ("is", "between") else ~inside
    first, last = spans[0]
    compare, edge = {
        "over": (operator.gt, last), "at_least": (operator.ge, first),
        "under": (operator.lt, first), "at_most": (operator.le, last),
    }[condition.op]  # fmt: skip
    result: Mask = compare(values, edge)
    return result


def _number_span(column: Column, text: str) -> tuple[Any, Any]:
    number = read_number(text)
    if number is None:
        raise Problem(
            msg("“{text}” is not a number, so {column} cannot be compared with it.", text=text, column=column.name)
        )
    return float(number), float(number)


def _date_span(column: Column, text: str) -> tuple[Any, Any]:
    start: Any
    if re.fullmatch(r"\d{4}(-(0[1-9]|1[0-2]))?", text, re.ASCII):
        start = np.datetime64(text)
    elif moment := read_date(text):
        start = np.datetime64(moment, "D" if moment.time() == time() and ":" not in text else "s")
    else:
        raise Problem(
            msg("“{text}” is not a date, so {column} cannot be compared with it.", text=text, column=column.name)
        )
    unit: Any = np.datetime_data(start.dtype)[0]
    following = start + np.timedelta64(1, unit)
    return start.astype("datetime64[ms]"), following.astype("datetime64[ms]") - np.timedelta64(1, "ms")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip()


def label_codes(column: Column, text: str) -> list[int]:
    """The categories that a typed name stands for: itself, or else those that differ in width or case alone."""
    if text in column.labels:
        return [column.labels.index(text)]
    wanted = _folded(text)
    if codes := [code for code, label in enumerate(column.labels) if _folded(label) == wanted]:
        return codes
    some = column.labels[:20]
    message = msg("{column} has no “{text}”. It has: {labels}.", column=column.name, text=text, labels=some)
    raise NeedsInput(message, "where", some)


def _text_matches(column: Column, condition: Condition) -> Mask:
    if condition.op == "contains":
        parts = [_folded(text) for text in condition.values]
        codes = [code for code, label in enumerate(column.labels) if any(part in _folded(label) for part in parts)]
    elif condition.op in ("is", "is_not"):
        codes = [code for text in condition.values for code in label_codes(column, text)]
    elif condition.op in ("between", "not_between"):  # lots "from L003 to L007", in the sheet's order
        first, last = sorted(label_codes(column, text)[0] for text in condition.values)
        codes = list(range(first, last + 1))
    else:
        raise Problem(msg("{column} holds text, so it cannot be compared by size.", column=column.name))
    return np.isin(column.values, codes, invert=condition.op in ("is_not", "not_between"))
