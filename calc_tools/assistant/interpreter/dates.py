"""Dates and periods in a question, as conditions on the table's date column."""

import calendar
import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from calc_tools.assistant.interpreter.lexicon import Senses
from calc_tools.assistant.interpreter.mentions import Mention, Span
from calc_tools.assistant.interpreter.patterns import Rule
from calc_tools.assistant.interpreter.scene import Scene, Unclear
from calc_tools.model.message import msg
from calc_tools.model.request import WEEKDAY_KEYS, Condition, Operator
from calc_tools.model.table import Column

_WRITTEN = [
    re.compile(pattern)
    for pattern in (
        r"(?P<y>(?:19|20)\d\d)[-/.](?P<m>\d\d?)(?:[-/.](?P<d>\d\d?))?(?![\d.]\d|\d)",
        r"(?<![\d./])(?P<m>\d\d?)/(?P<d>\d\d?)(?:/(?P<y>20\d\d))?(?![\d/]|\.\d)",
        r"(?<![\d.])(?:(?P<y>\d{4}|\d\d)[年년] ?の?)?(?P<m>\d\d?)[月월](?:度|달)?(?: ?(?P<d>\d\d?)[日일])?",
        r"(?P<y>(?:19|20)\d\d)[年년](?!度|도)",
    )
]
_DAYS = {"day": 1, "week": 7}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}


class When(NamedTuple):
    year: int | None
    month: int | None
    day: int | None = None

    def days(self, year: int) -> tuple[date, date]:
        """Its first and last day. A day past the month's end, as in 2/30, stands for the last."""
        year, last_month = self.year or year, self.month or 12
        length = calendar.monthrange(year, last_month)[1]
        return date(year, self.month or 1, min(self.day or 1, length)), date(
            year, last_month, min(self.day or 31, length)
        )

    def spelt(self, year: int) -> str:
        return self.days(year)[0].isoformat()[: 10 if self.day else 7 if self.month else 4]


class Times(NamedTuple):
    op: Operator
    whens: tuple[When, ...]


def _time(year: int | None, month: int | None, day: int | None = None) -> Senses | None:
    if month is not None and not (
        1 <= month <= 12 and (day is None or 1 <= day <= calendar.monthrange(2000, month)[1])
    ):
        return None
    return {"time": Times("is", (When(year, month, day),))}


def written_dates(text: str) -> Iterator[Span]:
    for pattern in _WRITTEN:
        for found in pattern.finditer(text):
            year, month, day = (int(each) if (each := found.groupdict().get(key)) else None for key in "ymd")
            if senses := _time(year + 2000 if year and year < 100 else year, month, day):
                yield *found.span(), senses


def whole_number(mention: Mention | None, least: int = 1, most: int = 10**9) -> int | None:
    value = mention.get("number") if mention else None
    return int(value) if value is not None and least <= value <= most and value % 1 == 0 else None


class Dates:
    def __init__(self, scene: Scene, comparing: bool) -> None:
        self.scene, self.comparing = scene, comparing
        self.columns = [column for column in scene.table.columns if column.kind == "date"]

    def rules(self) -> list[Rule]:
        if not self.columns:
            return []
        return [
            ("month .number .comma? .number?", self.month_first),
            ("number month .number?", lambda day, month, year: self.month_first(month, day, None, year)),
            ("month", lambda month: _time(None, int(month["month"]))),
            ("recent time", self.in_year),
            ("time part_of_month", self.part_of_month),
            ("part_of_month time", lambda part, time: self.part_of_month(time, part)),
            ("time to .number .period? until?", self.to_day),
            ("number .to|and|comma .time until?", self.from_month),
            ("between? time to time until?", lambda _, first, to, last, until: self.range(first, last)),
            ("between time and time", lambda _, first, word, last: self.between(first, last)),
            ("time and|or|comma|than|general time", lambda first, _, last: self.listed(first, last)),
            (
                "period time",
                lambda period, time: time.senses if period.text.isascii() and period["period"] == "month" else None,
            ),
            ("edge_before time", lambda edge, time: self.edge(edge["edge_before"], time)),
            ("time edge_after", lambda time, edge: self.edge(edge["edge_after"], time)),
            ("last number? period", self.last_stretch),
            ("weekday and|or|comma? weekday", lambda first, _, last: {"weekday": first["weekday"] + last["weekday"]}),
            ("weekday", self.on_weekdays),
            ("column time|recent", self.on_column),
            ("time|recent", lambda time: self.on_column(None, time)),
        ]

    def month_first(self, month: Mention, number: Mention, _: Mention | None, year: Mention | None) -> Senses | None:
        if (year and not whole_number(year, 1900, 2200)) or (_ and not year) or "in_words" in number:
            return None
        if not year and whole_number(number, 1900, 2200):
            return _time(whole_number(number), int(month["month"]))
        is_day = whole_number(number, 1, 31) and number.get("counted", "th") in ("st", "nd", "rd", "th")
        return _time(whole_number(year), int(month["month"]), whole_number(number)) if is_day else None

    def in_year(self, recent: Mention, time: Mention) -> Senses | None:
        period, back = recent["recent"].split()
        _, month, day = time["time"].whens[0]
        return _time(self.scene.context.today.year - int(back), month, day) if period == "year" else None

    def part_of_month(self, time: Mention, part: Mention) -> Senses | None:
        when = time["time"].whens[0]
        if when.day or not when.month:
            return None
        return {"time": Times("between", tuple(when._replace(day=int(day)) for day in part["part_of_month"].split()))}

    def to_day(self, time: Mention, _: Mention, number: Mention, period: Mention | None, __: Any) -> Senses | None:
        """The 15 of 4月1日から15日まで and of July 1-15."""
        when, day = time["time"].whens[0], whole_number(number, 1, 31)
        if not (when.day and day and day > when.day) or (period and period["period"] != "day"):
            return None
        return {"time": Times("between", (when, when._replace(day=day)))}

    def from_month(self, number: Mention, link: Mention, time: Mention, _: Any) -> Senses | None:
        """The 4 of 4~6月 and of 4、5月."""
        when, month = time["time"].whens[0], whole_number(number, 1, 12)
        if when.day or not when.month or not month or "counted" in number or time.text.isascii():
            return None
        return {"time": Times("between" if "to" in link else "is", (when._replace(month=month), when))}

    def range(self, first: Mention, last: Mention) -> Senses | None:
        if {first["time"].op, last["time"].op} - {"is", "between"}:
            return None
        start, end = first["time"].whens[0], last["time"].whens[-1]
        if end.year and not start.year:
            start = start._replace(year=end.year - ((start.month or 1) > (end.month or 12)))
        return {"time": Times("between", (start, end))}

    def between(self, first: Mention, last: Mention) -> Senses | None:
        return (
            self.listed(first, last) if self.comparing and not first["time"].whens[0].day else self.range(first, last)
        )

    def listed(self, first: Mention, last: Mention) -> Senses | None:
        both = first["time"].op == last["time"].op == "is"
        return {"time": Times("is", first["time"].whens + last["time"].whens)} if both else None

    def edge(self, op: Operator, time: Mention) -> Senses | None:
        if time["time"].op == op:  # said twice: "from May onward"
            return time.senses
        return (
            {"time": Times(op, time["time"].whens)}
            if time["time"].op == "is" and len(time["time"].whens) == 1
            else None
        )

    def last_stretch(self, last: Mention, number: Mention | None, period: Mention) -> Senses | None:
        """So many days up to today; in a sheet that ends before them, up to its last day."""
        count, unit = whole_number(number, 1, 3000) if number else 1, period["period"]
        if not count or unit not in _DAYS | _MONTHS:
            return None
        column, today = self.the_column(last), self.scene.context.today
        latest = self.extent[1]
        if unit == "day" and count == 1:
            return {"condition": Condition(column=column.name, op="last", values=("1",))}
        if _start(today, unit, count) <= latest and unit in _DAYS:
            return {"condition": Condition(column=column.name, op="last_days", values=(str(count * _DAYS[unit]),))}
        end = today if _start(today, unit, count) <= latest else latest
        days = (str(_start(end, unit, count)), str(end))
        return {"condition": Condition(column=column.name, op="between", values=days)}

    def on_column(self, named: Mention | None, time: Mention) -> Senses | None:
        columns = [column for column in self.scene.columns(named) if column.kind == "date"] if named else []
        if named and len(columns) != 1:
            return None
        name = (columns[0] if named else self.the_column(time)).name
        if "recent" in time:
            return {"condition": Condition(column=name, op="recent", values=tuple(time["recent"].split()))}
        return {"condition": Condition(column=name, op=time["time"].op, values=self.spelt(time))}

    def on_weekdays(self, days: Mention) -> Senses | None:
        if days.has("level", "period"):  # a column of its own says the day, or "by weekday" is meant
            return None
        values = tuple(WEEKDAY_KEYS[int(each)] for each in sorted(set(days["weekday"])))
        return {"condition": Condition(column=self.the_column(days).name, op="weekday", values=values)}

    def the_column(self, mention: Mention) -> Column:
        if len(self.columns) == 1:
            return self.columns[0]
        options = (self.scene.reworded(mention, each.name, f"{each.name} {mention.text}") for each in self.columns)
        raise Unclear(msg("Which date column does “{text}” refer to?", text=mention.text), options)

    @cached_property
    def extent(self) -> tuple[date, date]:
        ends = [end.reduce(each.values) for each in self.columns if len(each.values) for end in (np.fmin, np.fmax)]
        days = [end.astype("datetime64[D]").item() for end in ends if not np.isnat(end)] or [self.scene.context.today]
        return min(days), max(days)

    def spelt(self, time: Mention) -> tuple[str, ...]:
        """With the year in which the sheet has such days."""
        op, whens = time["time"]
        if op == "between":
            first, last = whens
            turns = not last.year and (last.month or 12, last.day or 31) < (first.month or 1, first.day or 1)
            year = self.year_of(time, first, last, turns)
            return first.spelt(year), last.spelt(year + turns)
        return tuple(when.spelt(self.year_of(time, when, when, turns=False)) for when in whens)

    def year_of(self, time: Mention, first: When, last: When, turns: bool) -> int:
        if first.year:
            return first.year
        earliest, latest = self.extent

        def days_away(year: int) -> int:
            return max(0, (first.days(year)[0] - latest).days, (earliest - last.days(year + turns)[1]).days)

        years = range(max(2, earliest.year - 1), min(9998, latest.year + 1))
        if len(fitting := [year for year in years if not days_away(year)]) < 2:
            return min(years, key=days_away)
        spellings = ["~".join(dict.fromkeys([first.spelt(year), last.spelt(year + turns)])) for year in fitting[::-1]]
        is_whole = time["time"].op == "between" or time["time"] == ("is", (first,))
        options = [self.scene.reworded(time, each, each) for each in spellings] if is_whole else []
        raise Unclear(msg("The table has “{text}” in more than one year. Which year?", text=time.text), options)


def _start(end: date, unit: str, count: int) -> date:
    if unit in _DAYS:
        return end - timedelta(days=count * _DAYS[unit] - 1)
    year, month = divmod(max(12, end.year * 12 + end.month - 1 - count * _MONTHS[unit]), 12)
    return When(year, month + 1, end.day).days(year)[0] + timedelta(days=1)
