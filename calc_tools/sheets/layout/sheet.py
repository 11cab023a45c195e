"""A grid as the layout sees it: each cell sorted into a few sorts, and merged cells followed to their value."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from calc_tools.model import grid as codes
from calc_tools.model.dates import DATE_ORDERS, LEAP_YEAR, read_date, read_time
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.grid import Grid, Indexes, is_unbroken
from calc_tools.model.marks import VERDICTS, read_mark
from calc_tools.model.numbers import DecimalMark, read_quantity
from calc_tools.model.spec_text import read_spec
from calc_tools.sheets.habits import Habits
from calc_tools.sheets.layout.plan import Cell

BLANK, NUMBER, DATE, MARK, ABSENT, SPEC, TEXT = range(7)  # times are DATE; bounds such as <0.01 are SPEC
Lines = Sequence[int] | Indexes | Ints

_MOST_SHAPES = 3000
_SPEC_SIGN = re.compile(
    r"[±~～〜+＋<>＜＞≤≥≦≧以未超最限이미초최한↑↓]|[\d ][-−－][\d ]*\.|\d[ /]+[-−－\d]|\d to|max|min|or |least|N[LM]T",
    re.I,
)
_SHAPE = str.maketrans("0123456789", "1111111111")
_MOST_MERGED_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Sheet:
    grid: Grid
    sorts: NDArray[np.uint8]
    anchors: dict[Cell, Cell]  # for each cell of a merge, the one that holds the value
    habits: Habits

    @classmethod
    def of(cls, grid: Grid, habits: Habits, skipped_rows: Sequence[int] = ()) -> Sheet:
        lowest = int(grid.codes.min(initial=codes.NUMBER))
        below_zero = [BLANK if x == codes.BLANK else DATE if x == codes.DATE else NUMBER for x in range(lowest, 0)]
        by_code = np.array([*_sorts_of(grid.texts), *below_zero], np.uint8)
        sorts = np.empty_like(grid.codes, np.uint8)
        for column in range(grid.width):
            sorts[:, column] = by_code.take(grid.codes[:, column], mode="wrap")
        sorts[list(skipped_rows)] = BLANK
        anchors: dict[Cell, Cell] = {}
        for top, left, bottom, right in grid.merges:
            if len(anchors) + (bottom - top + 1) * (right - left + 1) < _MOST_MERGED_CELLS:
                cells = [(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)]
                anchors |= dict.fromkeys(cells, (top, left))
        return cls(grid, sorts, anchors, habits)

    def turn(self) -> Sheet:
        anchors = {(column, row): (left, top) for (row, column), (top, left) in self.anchors.items()}
        return replace(self, grid=self.grid.turn(), sorts=self.sorts.T, anchors=anchors)

    @property
    def decimal_mark(self) -> DecimalMark:
        return self.habits.decimal_mark or "."

    def anchor(self, row: int, column: int) -> Cell:
        return self.anchors.get((row, column), (row, column))

    def label(self, row: int, column: int) -> str:
        """The text that is seen at a place, which may be that of a merged cell."""
        return self.grid.text(*self.anchor(row, column))

    def sort(self, row: int, column: int) -> int:
        return int(self.sorts[self.anchor(row, column)])

    def filled(self, row: int, columns: Lines) -> list[int]:
        places = np.asarray(columns)
        found: list[int] = places[self.sorts[row, places] != BLANK].tolist()
        return found

    def texts(self, row: int, columns: Lines) -> list[str]:
        return [self.grid.text(row, column) for column in self.filled(row, columns)]

    def part(self, rows: Lines, columns: Lines) -> NDArray[np.uint8]:
        down, across = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
        if len(down) < 5000:
            return self.sorts[np.ix_(down, across)]
        by_column = self.sorts.T[across]  # which is how a long sheet is stored
        return (by_column[:, down[0] : down[-1] + 1] if is_unbroken(down) else by_column.take(down, 1)).T

    def holding(self, rows: Lines, columns: Lines, *sorts: int) -> list[int]:
        """The columns that have a cell of one of these sorts in these rows, or with no sort given any cell."""
        part = self.part(rows, columns)
        found: list[int] = np.asarray(columns, int)[(np.isin(part, sorts) if sorts else part).any(0)].tolist()
        return found

    def usual_sorts(self, rows: Lines, columns: Lines) -> dict[int, int]:
        """What each column mostly holds, blanks and missing marks aside."""
        part = self.part(rows[:: max(1, len(rows) // 1000)], columns)
        counts = np.array([(part == sort).sum(0) * (sort not in (BLANK, ABSENT)) for sort in range(TEXT + 1)])
        return dict(zip(map(int, columns), counts.argmax(0).tolist(), strict=True))

    def numbers(self, rows: Any, columns: Any) -> Floats:
        """The numbers at these places, which broadcast as in numpy. NaN where there is none."""
        is_number = self.sorts[rows, columns] == NUMBER
        found: Floats = np.where(is_number, self.grid.numbers[rows, columns], np.nan)
        spelt = is_number & np.isnan(found)
        if spelt.any():
            distinct, which = np.unique(np.asarray(self.grid.codes[rows, columns])[spelt], return_inverse=True)
            found[spelt] = np.array([self._number(self.grid.texts[code]) for code in distinct.tolist()])[which]
        return found

    def _number(self, text: str) -> float:
        quantity = read_quantity(text, self.decimal_mark) or read_quantity(text) or read_quantity(text, ",")
        return float(quantity.value) if quantity else math.nan


def indexes(lines: Any) -> Indexes:
    return np.asarray(lines, np.int32)


def _sorts_of(texts: Sequence[str]) -> list[int]:
    """Texts that differ only in their digits are of one sort, save that a range must run upwards."""
    shapes = "\0".join(texts).translate(_SHAPE).split("\0")[: len(texts)]
    known = {
        shape: _sort_of(shape)
        for shape in (
            *dict.fromkeys(shapes[:_MOST_SHAPES]),
            *dict(Counter(shapes[_MOST_SHAPES:]).most_common(_MOST_SHAPES)),
        )
    }
    sorts = [known.get(shape, TEXT) for shape in shapes]
    for index, text in enumerate(texts[:_MOST_SHAPES]):
        if sorts[index] == TEXT and shapes[index] != text:
            sorts[index] = SPEC if _is_spec(text) else ABSENT if text.startswith("#") and read_mark(text) else TEXT
    return sorts


def _is_spec(text: str) -> bool:
    return bool(_SPEC_SIGN.search(text)) and read_spec(text) is not None


def _sort_of(text: str) -> int:
    if mark := read_mark(text):
        return MARK if mark in VERDICTS else SPEC if mark in ("below", "above") else ABSENT
    if len(text) > 80 or not re.search(r"\d", text):
        return TEXT
    if quantity := read_quantity(text) or read_quantity(text, ","):
        return SPEC if quantity.side else NUMBER
    if read_time(text) is not None or any(read_date(text, order, LEAP_YEAR) for order in DATE_ORDERS):
        return DATE
    return SPEC if _is_spec(text) else TEXT
