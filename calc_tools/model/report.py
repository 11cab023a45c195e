"""A result as plain data. Values are unrounded; text is translated when it is shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray
from pydantic import JsonValue

from calc_tools.model.chart import Chart
from calc_tools.model.conventions import Conventions
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.display import Num
from calc_tools.model.message import Message, Shown, Text, msg
from calc_tools.model.request import Request
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column, LeftOut, Table

Level = Literal["info", "good", "warning", "bad"]
LEVELS: tuple[Level, ...] = ("info", "good", "warning", "bad")  # in order of how much attention each needs


@dataclass(frozen=True, eq=False)
class Figure:
    """One named number. With no value it is undefined, and `note` says why.

    `excel` is a formula that gives the same number, without "=". Its placeholders are `{x}` and `{y}` for the used
    readings of the first and second of the origin's `uses`; `{moving_ranges}` of x; the subgroups' `{means}`,
    `{medians}`, `{ranges}`, `{sds}` and `{sizes}` (see `Report.subgroups`); and the key of any other figure.
    `{x3}`, … are the used readings of the further uses, and `{group1}`, … the readings of x in one subgroup.
    """

    key: str
    label: Text
    value: float | int | Text | None
    decimals: int | None = None
    unit: str = ""
    interval: tuple[float, float] | None = None
    note: Message | None = None
    headline: bool = False  # shown large, and in the summary of a repeated analysis
    excel: str | None = None
    row_ids: Ints | None = None  # the rows to highlight, if not all that were used
    in_house: bool = False  # left out of a customer's copy

    @property
    def shown(self) -> Shown:
        if self.value is None:
            return self.note or msg("not defined")
        return Num(self.value, self.decimals, self.unit) if isinstance(self.value, int | float) else self.value


@dataclass(frozen=True, eq=False)
class ResultColumn:
    """`values` may be an array or a lazy sequence. A Num among them has decimals of its own; NaN is an empty cell.

    `excel` is as in Figure, with `{cell}` for the row's own reading of x, and `{cell2}`, … of the further uses.
    """

    key: str
    label: Text
    values: Sequence[Shown] | NDArray[Any]
    decimals: int | None = None
    unit: str = ""
    excel: str | None = None
    in_house: bool = False
    row_excel: Sequence[str | None] | None = None  # in place of `excel`, where each row has a formula of its own

    def shown(self, row: int) -> Shown:
        value: Any = self.values[row]
        value = value.item() if hasattr(value, "item") else value
        if isinstance(value, int | float):
            return None if value != value else Num(value, self.decimals)
        found: Shown = value
        return found


@dataclass(frozen=True, eq=False)
class ResultTable:
    key: str
    title: Text
    columns: tuple[ResultColumn, ...]
    row_ids: Ints | None = None  # set when each row is a row of the sheet; such a table never goes to a model
    levels: Sequence[Level] | None = None
    links: Sequence[Request | None] | None = None  # what a click on each row opens
    trends: Sequence[Floats] | None = None  # a small trend line for each row

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0


@dataclass(frozen=True)
class Check:
    level: Level
    text: Message
    next_step: Message | None = None
    in_house: bool = False


@dataclass(frozen=True, eq=False)
class Use:
    """What an analysis read of one column of `Origin.table`."""

    column: Column
    positions: Ints  # of the values that were used
    missing: int = 0  # blanks, errors and text
    censored: int = 0
    left_out: int = 0
    unpaired: int = 0  # present, but its row lacks a value that goes with it


@dataclass(frozen=True, eq=False)
class Origin:
    request: Request
    conventions: Conventions
    table: Table | None = None  # the chosen rows
    uses: tuple[Use, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    understood: tuple[Message, ...] = ()  # the columns, rows and options, in words
    scope: Shown = None  # the group or column that this part of a repeated analysis is for
    whole: Table | None = None  # that the rows were chosen from


@dataclass(frozen=True, eq=False)
class Report:
    """An analysis's `present` fills the fields down to `new_table`; the engine adds the rest."""

    verdict: Message
    level: Level = "info"
    next_step: Message | None = None
    figures: tuple[Figure, ...] = ()
    charts: tuple[Chart, ...] = ()
    tables: tuple[ResultTable, ...] = ()
    checks: tuple[Check, ...] = ()
    method: tuple[Text, ...] = ()  # the formulas and conventions that were used
    spec: Spec | None = None  # what x was judged by
    subgroups: Ints | None = None  # the subgroup of each used reading of x
    next_params: Mapping[str, JsonValue] | None = None  # for another file, with what row-bound ones gave as numbers
    new_table: Table | None = None  # replaces the open table of its name, or joins them

    title: Text = ""
    parts: tuple[Report, ...] = ()  # of an analysis repeated for each group or column
    origin: Origin | None = None

    def figure(self, key: str) -> Figure:
        return {figure.key: figure for figure in self.figures}[key]

    @property
    def values(self) -> dict[str, float | int | Text | None]:
        return {figure.key: figure.value for figure in self.figures}
