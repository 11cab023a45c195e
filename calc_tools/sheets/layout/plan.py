"""The result of finding a table: which cells make up each of its columns."""

from dataclasses import dataclass, field

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.model.grid import Box, Indexes
from calc_tools.model.spec import Spec
from calc_tools.model.table import Role
from calc_tools.sheets.notes import Note

Cell = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Field:
    """One column to be. Its cells are grid positions, with -1 where it has none."""

    name: str
    rows: Indexes
    columns: Indexes
    unit: str = ""
    spec: Spec | None = None
    house_limits: Spec | None = None
    role: Role | None = None  # None leaves it to the name and the cells
    group: str = ""  # the header above its own, where one spans several columns
    leaf: str = ""  # its own header, as written
    is_label: bool = False  # it names the rows, so a blank may mean "as above"
    made: Floats | None = None  # values that stand in no cell: subgroup numbers, or milliseconds if `dated`
    dated: bool = False

    def take(self, positions: Indexes) -> "Field":
        """-1 gives no cell."""
        rows = np.where(positions < 0, np.int32(-1), self.rows[positions])
        made = None if self.made is None else np.where(positions < 0, np.nan, self.made[positions])
        return Field(**{**vars(self), "rows": rows, "columns": self.columns[positions], "made": made})


@dataclass(frozen=True, eq=False)
class Claim:
    """A figure or verdict that the sheet itself gives for some readings."""

    what: str  # a meaning in words.STATISTICS, or "verdict"
    cell: Cell
    rows: Indexes
    columns: Indexes


@dataclass(eq=False)
class Layout:
    """One table. All places are positions in the grid as it stands in the file."""

    fields: list[Field]
    box: Box
    across: bool = False  # each characteristic's readings run across the sheet
    subgrouped: bool = False
    header_row: int = -1
    caption: str = ""
    header_cells: list[Cell] = field(default_factory=list)
    spec_cells: list[Cell] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
