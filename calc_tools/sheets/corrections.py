"""What the user has said about a form. It holds for every file of that form, however many rows it has."""

from typing import Literal

from pydantic import Field

from calc_tools.model.conventions import Record
from calc_tools.model.dates import DateOrder
from calc_tools.model.numbers import DecimalMark
from calc_tools.model.table import Kind, Role

Encoding = Literal["utf-8", "utf-16", "cp932", "cp949", "cp1252"]
Direction = Literal["down", "across"]  # the way in which one characteristic's readings run


class ColumnFix(Record):
    """None keeps what was read. The spec is written as on a drawing, and "" removes it."""

    kind: Kind | None = None
    role: Role | None = None
    unit: str | None = None
    spec: str | None = None


class Area(Record):
    """A table's place, counted from zero. Its end is counted from the sheet's end, since the next file is longer."""

    top: int = Field(ge=0)
    left: int = Field(ge=0)
    columns_after: int = Field(0, ge=0)  # filled columns to its right
    rows_after: int = Field(0, ge=0)  # filled rows below it


class LayoutFix(Record):
    header_row: int | None = Field(None, ge=-1)  # counted from zero; -1 says that there is none
    area: Area | None = None
    direction: Direction | None = None
    subgroups: bool | None = None  # whether the readings of one row are a subgroup of one characteristic


class Corrections(Record):
    encoding: Encoding | None = None
    decimal_mark: DecimalMark | None = None  # for columns that do not show theirs
    date_order: DateOrder | None = None  # likewise
    skip_hidden_rows: bool = False
    layouts: dict[str, LayoutFix] = Field(default_factory=dict)  # by SheetReading.form
    columns: dict[str, ColumnFix] = Field(default_factory=dict)  # by column name
