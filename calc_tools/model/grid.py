"""A sheet's cells as they are, before anything is made of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from calc_tools.model.address import cell_name
from calc_tools.model.decimals import Floats
from calc_tools.model.message import Translator

Indexes = NDArray[np.int32]
Box = tuple[int, int, int, int]  # top, left, bottom, right; both corners are inside

# A cell's code is an index into the grid's texts, or one of these.
BLANK = -1
DATE = -2  # its number is milliseconds since EPOCH
PERCENT = -3  # its number is the percentage that Excel shows
NUMBER = -4
TYPED = -5  # a number from a text file; each decimal that it was written with lowers the code by one
EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True, eq=False)
class Grid:
    """Long runs of empty rows and columns may be left out, so `rows` and `columns` give each one's place in the sheet.

    All other positions count within the grid.
    """

    name: str
    codes: Indexes
    numbers: Floats
    texts: Sequence[str]
    rows: Indexes
    columns: Indexes
    merges: tuple[Box, ...] = ()
    formulas: Mapping[tuple[int, int], str] = field(default_factory=dict)
    hidden_rows: tuple[int, ...] = ()
    turned: bool = False  # rows and columns have changed places

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.columns)

    def text(self, row: int, column: int) -> str:
        return self.spell(int(self.codes[row, column]), float(self.numbers[row, column]))

    def spell(self, code: int, number: float) -> str:
        if code >= BLANK:
            return "" if code == BLANK else self.texts[code]
        if code == DATE:
            return Translator()(EPOCH + timedelta(milliseconds=number))
        return f"{number:.{TYPED - code}f}" if code <= TYPED else f"{number:.15g}" + "%" * (code == PERCENT)

    def address(self, row: int, column: int) -> str:
        place = int(self.rows[row]), int(self.columns[column])
        return cell_name(*(place[::-1] if self.turned else place))

    def turn(self) -> Grid:
        """The same cells with rows as columns."""
        return replace(
            self,
            codes=self.codes.T,
            numbers=self.numbers.T,
            rows=self.columns,
            columns=self.rows,
            merges=tuple((left, top, right, bottom) for top, left, bottom, right in self.merges),
            formulas={(column, row): text for (row, column), text in self.formulas.items()},
            hidden_rows=(),
            turned=not self.turned,
        )


def is_unbroken(rows: Indexes) -> bool:
    """Whether a slice can stand for these positions."""
    return len(rows) > 0 and rows[0] >= 0 and bool((np.diff(rows) == 1).all())
