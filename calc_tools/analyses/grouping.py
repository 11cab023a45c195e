"""Split rows by a column: into strata, lots, subgroups or periods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from calc_tools.model.decimals import Ints
from calc_tools.model.display import Num
from calc_tools.model.message import Shown, msg
from calc_tools.model.request import Period
from calc_tools.model.table import Column, Status, Table

WEEKDAYS = (
    msg("Monday"), msg("Tuesday"), msg("Wednesday"), msg("Thursday"), msg("Friday"), msg("Saturday"), msg("Sunday"),
)  # fmt: skip
_UNITS = {"hour": "h", "day": "D", "month": "M", "year": "Y"}
_EPOCH_WEEKDAY = 3  # 1970-01-01 was a Thursday


class Names(Sequence[Shown]):
    """Names that are made when asked for, since a million points have a million."""

    def __init__(self, count: int, name_of: Callable[[int], Shown]) -> None:
        self._count, self._name_of = count, name_of

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Shown: ...
    @overload
    def __getitem__(self, index: slice) -> list[Shown]: ...
    def __getitem__(self, index: int | slice) -> Shown | list[Shown]:
        chosen = range(self._count)[index]
        return self._name_of(chosen) if isinstance(chosen, int) else [self._name_of(i) for i in chosen]


@dataclass(frozen=True, eq=False)
class Groups:
    codes: Ints  # the group of each row; -1 where the column has no value
    names: Sequence[Shown]

    def __len__(self) -> int:
        return len(self.names)

    def members(self) -> list[Ints]:
        """Each group's indexes into `codes`, in row order."""
        order = np.argsort(self.codes, kind="stable")
        return np.split(order, np.searchsorted(self.codes[order], np.arange(len(self))))[1:]


def weekday_of(moments: NDArray[np.datetime64]) -> Ints:
    """Monday is 0."""
    return (moments.astype("datetime64[D]").astype(np.int64) + _EPOCH_WEEKDAY) % 7


def period_start(moments: NDArray[np.datetime64], period: Period) -> Any:
    """Weeks start on Monday. Every weekday falls into one and the same week."""
    days = moments.astype("datetime64[D]")
    weekday = weekday_of(days)
    match period:
        case "week":
            return days - weekday.astype("timedelta64[D]")
        case "weekday":
            return (weekday + 7 - _EPOCH_WEEKDAY).astype("datetime64[D]")
        case "quarter":
            months = moments.astype("datetime64[M]")
            return months - months.astype(np.int64) % 3
        case _:
            return moments.astype(f"datetime64[{_UNITS[period]}]")


def runs_if_reused(codes: Ints) -> Ints | None:
    """Each row's unbroken run of one code, where codes come round again: numbers that restart, or shifts in turn."""
    begins = np.diff(codes, prepend=-2) != 0
    returns = np.bincount(codes[begins & (codes >= 0)], minlength=1)
    return np.cumsum(begins) - 1 if np.median(returns) > 1 and begins.sum() * 2 <= len(codes) else None


def date_column(table: Table) -> Column | None:
    return next((column for column in table.columns if column.kind == "date"), None)


def time_order(column: Column | None) -> Literal["oldest_first", "newest_first", "mixed"]:
    if column is None:
        return "oldest_first"
    moments = column.values[column.status == Status.PRESENT]
    steps = np.diff(moments.astype("datetime64[D]").astype(np.int64))
    if not steps.any():
        steps = np.diff(moments.astype(np.int64))
        if (steps > 0).any():  # times of day alone fall back at midnight
            return "oldest_first"
    return "oldest_first" if not (steps < 0).any() else "mixed" if (steps > 0).any() else "newest_first"


def rows_by_day(column: Column) -> Ints:
    """The positions from the first day to the last. A row with no date stays with the row above it."""
    dated = np.where(column.status == Status.PRESENT, np.arange(len(column.values)), 0)
    days = column.values[np.maximum.accumulate(dated)].astype("datetime64[D]").astype(np.int64)
    return np.argsort(days, kind="stable")


def _period_name(start: Any, period: Period | None) -> Shown:
    moment = start.astype("datetime64[ms]").item()
    match period:
        case "week":
            return msg("week of {day}", day=moment)
        case "weekday":
            return WEEKDAYS[moment.weekday()]
        case "quarter":
            return f"{start}–{moment.month + 2:02}"
        case "hour":
            return f"{moment:%Y-%m-%d %H:00}"
        case "month" | "year":
            return str(start)
    name: Shown = moment
    return name


def group_rows(
    column: Column, positions: Ints | None = None, period: Period | None = None, *, as_they_come: bool = False
) -> Groups:
    """Group the rows at `positions`. Text keeps the sheet's order; numbers and dates rise, unless `as_they_come`."""
    chosen = slice(None) if positions is None else positions
    present = column.status[chosen] == Status.PRESENT
    keys = column.values[chosen][present]
    if column.kind == "date" and period:
        keys = period_start(keys, period)
    distinct, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    if as_they_come or column.kind in ("text", "mark"):
        order = np.argsort(first)
        distinct, inverse = distinct[order], np.argsort(order)[inverse]
    codes = np.full(len(present), -1, np.int64)
    codes[present] = inverse

    def name_of(group: int) -> Shown:
        if column.kind == "date":
            return _period_name(distinct[group], period)
        return Num(float(distinct[group])).text() if column.kind == "number" else column.labels[distinct[group]]

    return Groups(codes, Names(len(distinct), name_of))
