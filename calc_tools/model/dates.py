"""The one reader of typed dates."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal

from calc_tools.model.numbers import narrow

DateOrder = Literal["ymd", "dmy", "mdy"]
DATE_ORDERS: tuple[DateOrder, ...] = ("ymd", "dmy", "mdy")
LEAP_YEAR = 2024  # in which any day that is written without a year exists

_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "R": 2018, "H": 1988, "S": 1925, "令": 2018, "平": 1988, "㋿": 2018}
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_WEEKDAY = re.compile(
    r"\([月火水木金土日월화수목금토일]\)|[月火水木金土日]曜日?|.요일"
    r"|\(?\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[,)]?",
    re.I,
)
_TIME = re.compile(
    r"(?:^|[ T,]+|(?<=[日일]))(?P<early>午前|午後|오전|오후)? ?"
    r"(?P<hour>\d{1,2})(?::|[時시] ?)(?P<minute>\d{1,2})[分분]?"
    r"(?:[: ]?(?P<second>\d{1,2}(?:\.\d+)?)[秒초s]?)? ?(?P<late>[AP]M)? ?(?:Z|UTC|[+-]\d\d:?\d\d)?$",
    re.I,
)
_WRITTEN = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?P<era>{'|'.join(_ERAS)}) ?(?P<y>\d\d?|元) ?[年./-] ?(?P<m>\d\d?) ?[月./-] ?(?P<d>\d\d?)日?",
        r"(?P<y>\d{4}) ?[年년./-] ?(?P<m>\d\d?) ?[月월./-] ?(?P<d>\d\d?) ?[日일.]?",
        r"(?:(?P<y>\d\d)[年년] ?)?(?P<m>\d\d?)[月월] ?(?P<d>\d\d?)[日일]",
        r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>\d{4})",
        rf"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?[ /-]?{_MONTH}(?:,?[ /-]?(?P<y>\d{{4}}|\d\d))?",
        rf"{_MONTH}[ -](?P<d>\d\d?)(?:st|nd|rd|th)?(?:,?[ -](?P<y>\d{{4}}))?",
    )
]
_USUAL = re.compile(r"(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[ T](\d\d?):(\d\d)(?::(\d\d))?)?")
_BARE = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d?)")
_NO_YEAR = re.compile(r"(\d\d?)/(\d\d?)")
_MONTH_OF_YEAR = re.compile(
    rf"(?:(?P<era>令和|平成|R) ?(?P<short>\d\d?|元)|(?P<y>(?:19|20)\d\d)) ?(?:年度?|[년/.-]) ?(?P<m>\d\d?)(?!\d)"
    rf"|\b{_MONTH},? (?P<year>(?:19|20)\d\d)",
    re.I,
)


def read_date(text: str, order: DateOrder | None = None, year: int | None = None) -> datetime | None:
    """The day or moment that the whole text spells, or None.

    01/02/2025 needs an `order`, and 4月1日 a `year`. A time zone is dropped: the plant's own clock is what counts.
    """
    if len(text) > 50:
        return None
    if usual := _USUAL.fullmatch(text):  # at a tenth of the cost
        with suppress(ValueError):
            y, m, d, hour, minute, second = map(int, usual.groups("0"))
            return datetime(y, m, d, hour, minute, second)
    plain = _WEEKDAY.sub("", narrow(text).removeprefix("'")).strip()
    clock = _TIME.search(plain)
    since_midnight = _clock(clock) if clock else timedelta()
    days = _days(plain[: clock.start()].strip() if clock else plain, order, year)
    return days.pop() + since_midnight if len(days) == 1 and since_midnight is not None else None


def read_time(text: str) -> timedelta | None:
    """The time of day that the whole text spells."""
    clock = _TIME.fullmatch(narrow(text))
    return _clock(clock) if clock else None


def month_in(text: str) -> datetime | None:
    """The first day of the month that a title names: 点検表 2024年6月."""
    found = _MONTH_OF_YEAR.search(narrow(text))
    if not found:
        return None
    if found["name"]:
        return _day(int(found["year"]), _MONTHS.index(found["name"][:3].lower()) + 1, 1)
    return _day(_era_year(found["era"], found["short"]) if found["era"] else int(found["y"]), int(found["m"]), 1)


def _clock(found: re.Match[str]) -> timedelta | None:
    hour, minute, second = int(found["hour"]), int(found["minute"]), float(found["second"] or 0)
    if half := (found["early"] or found["late"] or "").upper():
        hour = hour % 12 + 12 * (half in ("PM", "午後", "오후"))
    # Night shifts write 25:30 for half past one.
    return timedelta(hours=hour, minutes=minute, seconds=second) if hour < 36 and max(minute, second) < 60 else None


def _days(text: str, order: DateOrder | None, year: int | None) -> set[datetime]:
    """Every day that the text could mean."""
    meanings: list[datetime | None] = []
    if found := next(filter(None, (pattern.fullmatch(text) for pattern in _WRITTEN)), None):
        parts = found.groupdict()
        month = _MONTHS.index(parts["name"][:3].lower()) + 1 if "name" in parts else int(parts["m"])
        own = _era_year(parts["era"], parts["y"]) if "era" in parts else _full_year(parts["y"]) if parts["y"] else year
        meanings = [_day(own, month, int(parts["d"]))]
    elif found := _BARE.fullmatch(text):
        for each in (order,) if order else DATE_ORDERS:
            parts = dict(zip(each, found.group(1, 3, 4), strict=True))
            if len(parts["y"]) > 1:
                meanings.append(_day(_full_year(parts["y"]), int(parts["m"]), int(parts["d"])))
    elif found := _NO_YEAR.fullmatch(text):
        first, second = map(int, found.groups())
        meanings = [_day(year, second, first) if order == "dmy" else _day(year, first, second)]
    return set(filter(None, meanings))


def _era_year(era: str, year: str) -> int:
    return _ERAS[era.upper()] + (1 if year == "元" else int(year))


def _full_year(year: str) -> int:
    return int(year) if len(year) == 4 else int(year) + (2000 if int(year) < 70 else 1900)


def _day(year: int | None, month: int, day: int) -> datetime | None:
    try:
        return datetime(year, month, day) if year else None
    except ValueError:
        return None
