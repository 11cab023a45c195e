"""The result of finding a table: which cells make up each of its columns."""

from dataclasses import dataclass, field, replace
from datetime import datetime

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.model.grid import Box, Indexes
from calc_tools.model.spec import Spec
from calc_tools.model.table import Role
from calc_tools.sheets.notes import Note

Cell = tuple[int, int]
Places = tuple[Indexes, Indexes]  # rows and columns, which broadcast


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
    header: Cell | None = None  # where that stands
    is_label: bool = False  # it names the rows, so a blank may mean "as above"
    made: Floats | None = None  # values that stand in no cell: subgroup numbers, or milliseconds if `dated`
    dated: bool = False

    def take(self, positions: Indexes) -> Field:
        """-1 gives no cell."""
        rows = np.where(positions < 0, np.int32(-1), self.rows[positions])
        made = None if self.made is None else np.where(positions < 0, np.nan, self.made[positions])
        return replace(self, rows=rows, columns=self.columns[positions], made=made)


@dataclass(frozen=True, eq=False)
class Claim:
    """Figures or verdicts that the sheet itself gives. Each scope has a row of cells for each, and any may be meant."""

    what: str  # a meaning in words.STATISTICS, or "verdict"
    cells: Places
    scopes: list[Places]


@dataclass(eq=False)
class Layout:
    """One table. All places are positions in the grid as it stands in the file."""

    fields: list[Field]
    box: Box
    across: bool = False  # each characteristic's readings run across the sheet
    subgroup_size: int = 0  # where columns such as x1 … x5 were gathered into one
    is_cover: bool = False  # no table at all, where the file has others
    has_weekdays: bool = False
    month: datetime | None = None  # from the title block, for days 1 to 31
    about: datetime | None = None  # any month that it names, for the year of 4/1
    header_row: int = -1
    caption: str = ""
    header_cells: list[Cell] = field(default_factory=list)
    spec_cells: list[Cell] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.fields[0].rows) if self.fields else 0

    def turn_back(self) -> None:
        """Places that were found on a turned sheet become those of the sheet itself."""
        self.fields = [
            replace(x, rows=x.columns.copy(), columns=x.rows, header=x.header and x.header[::-1]) for x in self.fields
        ]
        self.header_cells = [cell[::-1] for cell in self.header_cells]
        self.spec_cells = [cell[::-1] for cell in self.spec_cells]
        self.claims = [Claim(x.what, x.cells[::-1], [scope[::-1] for scope in x.scopes]) for x in self.claims]
