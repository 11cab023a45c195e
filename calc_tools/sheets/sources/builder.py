"""Collect a grid piece by piece, so that a long read stays small and can be cancelled."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import count, islice, zip_longest
from typing import Any

import numpy as np

from calc_tools.model.decimals import Floats, to_significant
from calc_tools.model.grid import BLANK, DATE, EPOCH, NUMBER, PERCENT, Box, Grid, Indexes
from calc_tools.model.message import msg
from calc_tools.model.problem import NeedsInput, Progress, no_progress
from calc_tools.sheets.notes import Note
from calc_tools.sheets.sources.limits import MOST_CELLS, check_extent

_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]|_.')
_ROWS_AT_ONCE = 500  # few enough to stay in the processor's cache
_MILLISECOND = timedelta(milliseconds=1)


@dataclass(eq=False)
class Book:
    """The grids of one file or paste."""

    grids: list[Grid]
    notes: list[Note] = field(default_factory=list)
    sheet_names: tuple[str, ...] = ()  # all that can be asked for, hidden ones too
    encoding: str = ""  # of a text file
    delimiter: str = ""
    tidy: bool = False  # the first row is the header and all others are data, as in a database


class GridBuilder:
    def __init__(self, expected_rows: int = 0) -> None:
        self.code_of: defaultdict[str, int] = defaultdict(count().__next__)
        self._codes, self._numbers = np.empty((0, 0), np.int32), np.empty((0, 0))
        self._height, self._room = 0, expected_rows

    def more_rows(self, height: int, width: int) -> tuple[Indexes, Floats]:
        """Blank cells under those so far, for the caller to fill."""
        top, known = self._height, self._codes.shape[1]
        self._height += height
        check_extent(self._height, max(width, known))
        if self._height > len(self._codes) or width > known:
            if self._height > self._room:
                self._room = 2 * self._height
            shape = min(self._room, MOST_CELLS // max(width, known, 1)), max(width, known)
            codes, numbers = np.empty(shape, np.int32, order="F"), np.empty(shape, order="F")
            codes[:top, :known], numbers[:top, :known] = self._codes[:top], self._numbers[:top]
            codes[:top, known:], numbers[:top, known:] = BLANK, np.nan
            self._codes, self._numbers = codes, numbers
        codes, numbers = self._codes[top : self._height], self._numbers[top : self._height]
        codes[:], numbers[:] = BLANK, np.nan
        return codes, numbers

    def add_values(self, rows: Iterable[Sequence[Any]], progress: Progress = no_progress) -> None:
        """Rows of Python values, as workbooks and databases give them."""
        remaining = iter(rows)
        while piece := list(islice(remaining, _ROWS_AT_ONCE)):
            columns = list(zip_longest(*piece))
            codes, numbers = self.more_rows(len(piece), len(columns))
            for index, values in enumerate(columns):
                types = set(map(type, values))
                if types == {float}:
                    codes[:, index], numbers[:, index] = NUMBER, values
                elif types == {str}:
                    codes[:, index] = list(map(self.code_of.__getitem__, values))
                elif types == {date}:
                    days = np.array(list(map(date.toordinal, values))) - EPOCH.toordinal()
                    codes[:, index], numbers[:, index] = DATE, days * (timedelta(days=1) / _MILLISECOND)
                else:
                    codes[:, index], numbers[:, index] = zip(*map(self._cell, values), strict=True)
            codes[np.isinf(numbers)] = self.code_of["#NUM!"]
            progress(min(1, self._height / max(self._room, 1)))

    def _cell(self, value: Any) -> tuple[int, float]:
        kind = type(value)
        if kind is float or (kind is int and abs(value) < 10**15):
            return NUMBER, value
        if value is None:
            return BLANK, np.nan
        if kind is datetime:
            return DATE, (value.replace(tzinfo=None) - EPOCH) / _MILLISECOND
        if kind is date:
            return DATE, (value - EPOCH.date()) / _MILLISECOND
        return self.code_of[value if kind is str else _as_text(value)], np.nan

    def grid(self, name: str, merges: Iterable[Box] = (), left: int = 0) -> Grid:
        """`left` is the place of the first column that was added; merges count from that column."""
        codes, numbers, width = self._codes[: self._height], self._numbers[: self._height], self._codes.shape[1]
        texts = list(map(str.strip, self.code_of))
        for code in [code for code, text in enumerate(texts) if not text]:
            codes[codes == code] = BLANK
        rows, columns = np.arange(self._height, dtype=np.int32), np.arange(width, dtype=np.int32)
        inside = tuple(
            (first, start, min(last, self._height - 1), min(stop, width - 1))
            for first, start, last, stop in merges
            if 0 <= first <= last and first < self._height and 0 <= start < width
        )
        return Grid(name, codes, numbers, texts, rows, columns + left, inside)


def chosen_sheets(names: tuple[str, ...], sheet: str) -> list[str]:
    found = [name for name in names if name == sheet] or [name for name in names if name.lower() == sheet.lower()]
    if not found:
        raise NeedsInput(
            msg("There is no sheet “{name}”. The sheets are: {names}.", name=sheet, names=names), "sheet", names
        )
    return found[:1]


def show_as_percent(grid: Grid, rows: Indexes, columns: Indexes) -> None:
    """Make 0.125 the 12.5% that the user sees, as it would be in a CSV file."""
    numeric = grid.codes[rows, columns] == NUMBER
    place = rows[numeric], columns[numeric]
    grid.codes[place], grid.numbers[place] = PERCENT, to_significant(grid.numbers[place] * 100, 15)


def telling_format(code: str) -> int | None:
    """0 for a percent format, the digits to which a format pads whole numbers, or None for any other."""
    plain = _LITERAL.sub("", code)
    return 0 if "%" in plain else len(plain) if re.fullmatch("00+", plain) else None


def _as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, time):
        return value.isoformat("auto" if value.second or value.microsecond else "minutes")
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return f"({len(value)} B)" if isinstance(value, bytes) else str(getattr(value, "value", value))
