"""The tidy table that every analysis reads. Immutable; each value knows its cell."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from enum import IntEnum
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from calc_tools.model.address import cell_name
from calc_tools.model.decimals import Floats, Ints, shown_places
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import NeedsInput
from calc_tools.model.spec import Spec

Kind = Literal["number", "date", "text", "mark"]  # marks are ○×△, OK/NG, 合否
# What a column is for. Only a number column with the role "value" is a characteristic.
Role = Literal["value", "identifier", "lot", "subgroup", "remark", "derived"]
Value = float | str | datetime | None


class Status(IntEnum):
    PRESENT = 0
    MISSING = 1
    ERROR = 2  # #DIV/0! and its kin
    TEXT = 3  # text where a number or date belongs
    BELOW = 4  # censored: <0.01, N.D.
    ABOVE = 5  # censored: >100


@dataclass(frozen=True, eq=False)
class Column:
    """`name` is unique in its table and is the column's id.

    `values` is float64 for numbers, datetime64[ms] for dates, and int32 codes into `labels` for text and marks.
    Where `status` is not PRESENT it holds NaN, NaT or -1.
    """

    name: str
    kind: Kind
    values: NDArray[Any]
    status: NDArray[np.uint8]
    labels: tuple[str, ...] = ()
    role: Role = "value"
    unit: str = ""
    decimals: int = 0
    spec: Spec | None = None
    house_limits: Spec | None = None
    bounds: Floats | None = None  # of censored values; NaN elsewhere and where none was given
    typed: Mapping[int, str] = field(default_factory=dict)  # by row id: what stood in cells that are not PRESENT
    cell_rows: NDArray[np.int32] | None = None  # zero-based source cells; -1 for a value that has none
    cell_columns: NDArray[np.int32] | None = None

    @property
    def is_characteristic(self) -> bool:
        return self.kind == "number" and self.role == "value"

    def value(self, position: int) -> Value:
        if self.status[position] != Status.PRESENT:
            return None
        found: Value = self.values[position].item()
        return self.labels[self.values[position]] if self.kind in ("text", "mark") else found

    def shown(self, position: int) -> Num | str | datetime | None:
        value = self.value(position)
        return Num(value, self.decimals) if isinstance(value, float) else value

    def cell(self, position: int) -> str | None:
        if self.cell_rows is None or self.cell_columns is None or self.cell_rows[position] < 0:
            return None
        return cell_name(int(self.cell_rows[position]), int(self.cell_columns[position]))

    def take(self, positions: Ints) -> Column:
        arrays = {name: array[positions] for name, array in vars(self).items() if isinstance(array, np.ndarray)}
        return replace(self, **arrays)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Source:
    file: str = ""  # "" for a paste, or for numbers typed in
    sheet: str = ""


@dataclass(frozen=True)
class LeftOut:
    """A reading that the user left out, or with no column a whole row."""

    row_id: int
    column: str | None
    reason: str


@dataclass(frozen=True, eq=False)
class Table:
    """`name` is unique among the open tables and is the table's id. Row ids stay with rows through edits."""

    name: str
    columns: tuple[Column, ...]
    row_ids: Ints
    sources: tuple[Source, ...] = ()
    source_of_row: NDArray[np.int32] | None = None  # index into `sources`, for stacked sheets or files
    facts: Mapping[str, str] = field(default_factory=dict)  # title block: part, part_number, lot, date, ...
    left_out: tuple[LeftOut, ...] = ()

    def __len__(self) -> int:
        return len(self.row_ids)

    @property
    def characteristics(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.is_characteristic)

    def find(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)

    def column(self, name: str) -> Column:
        """The column of that name. The name may carry the unit, as the sheet's header does: 外径(mm)."""
        if found := self.find(name):
            return found
        wanted = _plain(name)
        alike = [each for each in self.columns if wanted in (_plain(each.name), _plain(each.name + each.unit))]
        if len(alike) == 1:
            return alike[0]
        names = tuple(column.name for column in self.columns)
        raise NeedsInput(_no_column(name, names), options=names)

    def take(self, positions: Ints) -> Table:
        return replace(
            self,
            columns=tuple(column.take(positions) for column in self.columns),
            row_ids=self.row_ids[positions],
            source_of_row=None if self.source_of_row is None else self.source_of_row[positions],
        )

    def with_column(self, column: Column) -> Table:
        """The table with the column of that name replaced, or else added last."""
        if self.find(column.name) is None:
            return replace(self, columns=(*self.columns, column))
        return replace(self, columns=tuple(column if each.name == column.name else each for each in self.columns))

    def positions_of(self, row_ids: Sequence[int] | Ints) -> Ints:
        return np.flatnonzero(np.isin(self.row_ids, row_ids))


def _plain(name: str) -> str:
    return "".join(letter for letter in name.casefold() if letter not in " 　()（）[]［］")


def _no_column(name: str, names: tuple[str, ...]) -> Message:
    return msg("There is no column “{name}”. The columns are: {names}.", name=name, names=names[:30])


def number_column(name: str, values: Floats | Sequence[float | None], unit: str = "") -> Column:
    numbers = np.array(values, dtype=np.float64)
    absent = ~np.isfinite(numbers)
    numbers[absent] = np.nan
    return Column(name, "number", numbers, absent.astype(np.uint8), unit=unit, decimals=shown_places(numbers))


def date_column(name: str, values: NDArray[np.datetime64] | Sequence[date | None]) -> Column:
    moments = np.array(values, dtype="datetime64[ms]")
    return Column(name, "date", moments, np.isnat(moments).astype(np.uint8))


def text_column(name: str, values: Iterable[str | None]) -> Column:
    code_of: dict[str, int] = {}
    codes = np.array([code_of.setdefault(text, len(code_of)) if text else -1 for text in values], np.int32)
    return Column(name, "text", codes, (codes < 0).astype(np.uint8), tuple(code_of))


def table_of(name: str, columns: Mapping[str, Sequence[Any] | Floats | Column]) -> Table:
    """A table from plain lists of numbers, text or dates, in which None is a missing value."""
    built = tuple(each if isinstance(each, Column) else _column_of(title, each) for title, each in columns.items())
    return Table(name, built, np.arange(len(built[0].values) if built else 0))


def _column_of(name: str, values: Any) -> Column:
    first = next((value for value in values if value is not None), None)
    if isinstance(first, str):
        return text_column(name, values)
    return date_column(name, values) if isinstance(first, date | np.datetime64) else number_column(name, values)
