"""A table on its way from a block of cells to fields."""

from dataclasses import dataclass, field

import numpy as np

from calc_tools.model.grid import Indexes
from calc_tools.sheets.layout.sheet import NUMBER, Sheet


@dataclass(eq=False)
class Frame:
    """A table with its readings running down. Where they ran across, `sheet` is turned."""

    sheet: Sheet
    head: list[int]  # the rows that name the columns
    body: Indexes
    columns: list[int]
    roles: dict[int, str] = field(default_factory=dict)  # the rows that are not readings, by meaning
    dropped: list[int] = field(default_factory=list)  # rows with numbers that fit nowhere
    inferred: list[int] = field(default_factory=list)  # summaries that no known word labels
    guessed: list[int] = field(default_factory=list)  # limits that no known word labels
    labels: list[int] = field(default_factory=list)  # of a turned sheet: the columns that were its header

    def drop(self, rows: Indexes, valued: list[int]) -> None:
        """Take rows out of the body. The user is told of those that have numbers in these columns."""
        if len(rows):
            self.dropped += rows[(self.sheet.part(rows, valued) == NUMBER).any(1)].tolist()
            self.body = self.body[~np.isin(self.body, rows)]
