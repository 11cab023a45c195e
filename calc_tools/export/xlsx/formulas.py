"""The 検算 column: turn a figure's formula into one over the exported data, and compare the two."""

import re
from collections.abc import Callable
from functools import cached_property

import numpy as np

from calc_tools.export.outline import heading
from calc_tools.export.xlsx.book import Formula
from calc_tools.export.xlsx.data import DataSheet
from calc_tools.export.xlsx.listing import Listing, Working, formula_cells, style_index
from calc_tools.model.decimals import Ints
from calc_tools.model.display import Num
from calc_tools.model.message import Shown, msg
from calc_tools.model.report import Report, Use
from calc_tools.model.table import Status

MATCH, MISMATCH = "○", "×"
_PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)\}")
# These pass over blanks and text, and take any number of ranges.
_TOLERANT = re.compile(
    r"(?<![\w.])(COUNT|SUM|AVERAGE|MEDIAN|MIN|MAX|STDEV\.[SP]|VAR\.[SP]|DEVSQ|SUMSQ|SKEW|KURT)\(\{(x\d*|y)\}\)"
)
# A file names the functions that came after Excel 2007 with a prefix.
_NEWER = re.compile(r"(?<![\w.])((?:[A-Z]+\.)+[A-Z0-9]+|IFS|IFNA|MAXIFS|MINIFS|GAMMA|A?COT|SEC|CSC|PHI|GAUSS)\(")
_OF_SUBGROUPS = {
    "means": (msg("Subgroup mean"), "AVERAGE({0})", 1),
    "medians": (msg("Subgroup median"), "MEDIAN({0})", 1),
    "sizes": (msg("Subgroup size"), "COUNT({0})", 1),
    "ranges": (msg("Subgroup range"), "MAX({0})-MIN({0})", 2),
    "sds": (msg("Subgroup standard deviation"), "_xlfn.STDEV.S({0})", 2),
}
_MOST_GAPS = 8
_MOST_LETTERS, _MOST_QUOTED = 8192, 255  # Excel refuses a whole file that has a longer formula


class _NoFormula(Exception):
    """Something that the formula needs is not in the workbook, or is longer than a sheet."""


def match_mark(figure_cell: str, formula_cell: str, number: Num) -> Formula:
    """Agreement to five places more than are shown, or else to eleven digits."""
    floor = 1e-12 + 1e-9 * abs(number.value) if number.decimals is None else 10.0 ** -(number.decimals + 5)
    agrees = f"ABS({formula_cell}-{figure_cell})<={max(floor, 1e-11 * abs(number.value)):.0E}"
    return Formula(f'IF(ISNUMBER({formula_cell}),IF({agrees},"{MATCH}","{MISMATCH}"),"{MISMATCH}")')


class Formulas:
    """For one report. Every range leads back to the data sheet, so a reading changed there changes the result."""

    def __init__(self, report: Report, data: DataSheet | None, working: Working) -> None:
        self.report, self.data, self.working = report, data, working
        self.figure_cells: dict[str, str] = {}  # by key; set by whoever lays the figures out
        self._ranges: dict[str, str] = {}

    def fill(self, template: str | None, row_id: int | None = None) -> Formula | None:
        """None if there is no formula, or it cannot be given."""
        if not template:
            return None

        def direct(found: re.Match[str]) -> str:
            is_direct = found[2] not in self.figure_cells and self._with_gaps(found[2])
            return f"{found[1]}({{{found[2]}_all}})" if is_direct else found[0]

        def place(found: re.Match[str]) -> str:
            if own := re.fullmatch(r"cell(\d*)", found[1]):
                return self._own_cell(row_id, int(own[1] or 1) - 1)
            if found[1] not in self._ranges and found[1] not in self.figure_cells:
                self._ranges[found[1]] = self._range(found[1])
            return self._ranges.get(found[1]) or self.figure_cells[found[1]]

        template = template.replace("AVERAGE({moving_ranges})", "{mean_moving_range}")
        pieces = template.split('"')  # every second one is inside quotes, and may be the user's text
        try:
            pieces[::2] = (
                _PLACEHOLDER.sub(place, _NEWER.sub(r"_xlfn.\1(", _TOLERANT.sub(direct, piece))) for piece in pieces[::2]
            )
        except _NoFormula:
            return None
        text = '"'.join(pieces)
        fits = len(text) <= _MOST_LETTERS and all(len(quoted) <= _MOST_QUOTED for quoted in pieces[1::2])
        return Formula(text) if fits else None

    def _use(self, name: str) -> tuple[DataSheet, Use, Ints]:
        """With the rows of the data sheet that hold its used readings."""
        origin, index = self.report.origin, 1 if name == "y" else int(name[1:] or 1) - 1
        if self.data is None or origin is None or origin.table is None or index >= len(origin.uses):
            raise _NoFormula
        use = origin.uses[index]
        if not len(use.positions) or use.column.name not in self.data.used:
            raise _NoFormula
        return self.data, use, self.data.positions(origin.table.row_ids[use.positions])

    def _with_gaps(self, name: str) -> str:
        """The stretch of the data sheet, if all that lies between the used readings is blank or text."""
        key = f"{name}_all"
        if key not in self._ranges:
            data, use, rows = self._use(name)
            first, last = int(rows.min()), int(rows.max())
            present = np.count_nonzero(data.used[use.column.name].status[first : last + 1] == Status.PRESENT)
            ranges = data.listing.ranges(data.place_of(use.column.name), first, last)
            self._ranges[key] = ",".join(ranges) if present == len(rows) else ""
        return self._ranges[key]

    def _own_cell(self, row_id: int | None, use: int) -> str:
        origin = self.report.origin
        if row_id is None or self.data is None or origin is None or use >= len(origin.uses):
            raise _NoFormula
        row = int(self.data.positions(np.array([row_id]))[0])
        return self.data.listing.addresses(self.data.place_of(origin.uses[use].column.name))(row)

    def _range(self, name: str) -> str:
        if re.fullmatch(r"x\d*|y", name):
            data, use, rows = self._use(name)
            listing, column, first = self._gathered(data, use, rows)
            return listing.ranges(column, first, first + len(rows) - 1)[0]
        if name == "mean_moving_range":
            return self._mean_moving_range()
        if name == "moving_ranges":
            return self._moving_ranges()
        if group := re.fullmatch(r"group(\d+)", name):
            listing, column, starts = self._subgroups
            if int(group[1]) < len(starts):
                return listing.ranges(column, starts[int(group[1]) - 1], starts[int(group[1])] - 1)[0]
        if name in _OF_SUBGROUPS:
            return self._of_subgroups(*_OF_SUBGROUPS[name])
        raise _NoFormula

    def _add(self, label: Shown, length: int, formula_at: Callable[[int], str]) -> tuple[Listing, int]:
        if not self.working.can_take(length):
            raise _NoFormula
        book = self.working.book
        cells = formula_cells(formula_at, style_index(book, "cell"))
        return self.working.add(f"{book.say(heading(self.report))} / {book.say(label)}", length, cells)

    def _add_range(self, label: Shown, length: int, formula_at: Callable[[int], str]) -> str:
        listing, column = self._add(label, length, formula_at)
        return listing.ranges(column, 0, length - 1)[0]

    def _gathered(self, data: DataSheet, use: Use, rows: Ints) -> tuple[Listing, int, int]:
        """Where these readings stand one under another: a listing, its column and the first row."""
        column = data.place_of(use.column.name)
        if (np.diff(rows) == 1).all() and len(data.listing.ranges(column, int(rows[0]), int(rows[-1]))) == 1:
            return data.listing, column, int(rows[0])
        label = msg("used readings of {column}", column=use.column.name)
        address = data.listing.addresses(column)
        return *self._add(label, len(rows), lambda row: address(rows.item(row))), 0

    def _mean_moving_range(self) -> str:
        """With few gaps it needs no working column: each unbroken run is taken from itself, one row on."""
        data, use, rows = self._use("x")
        breaks = np.flatnonzero(np.diff(use.positions) != 1) + 1
        if len(breaks) > _MOST_GAPS or len(data.listing.names) > 1:
            return f"AVERAGE({self._moving_ranges()})"
        runs, column = [run for run in np.split(rows, breaks) if len(run) > 1], data.place_of(use.column.name)
        if not runs or any((np.diff(run) != 1).any() for run in runs):
            return f"AVERAGE({self._moving_ranges()})"
        ends = [(int(run[0]), int(run[-1])) for run in runs]

        def cells(first: int, last: int) -> str:
            return data.listing.ranges(column, first, last)[0]

        sums = [f"SUMPRODUCT(ABS({cells(first + 1, last)}-{cells(first, last - 1)}))" for first, last in ends]
        return f"(({'+'.join(sums)})/{sum(last - first for first, last in ends)})"

    def _moving_ranges(self) -> str:
        data, use, rows = self._use("x")
        starts = np.flatnonzero(np.diff(use.positions) == 1)
        before, after, address = rows[starts], rows[starts + 1], data.listing.addresses(data.place_of(use.column.name))

        def formula_at(index: int) -> str:
            return f"ABS({address(after.item(index))}-{address(before.item(index))})"

        return self._add_range(msg("Moving range"), len(starts), formula_at)

    @cached_property
    def _subgroups(self) -> tuple[Listing, int, list[int]]:
        """The readings sorted by subgroup, and the row at which each subgroup starts."""
        data, use, rows = self._use("x")
        codes = self.report.subgroups
        if codes is None or len(codes) != len(rows):
            raise _NoFormula
        order = np.argsort(codes, kind="stable")
        listing, column, first = self._gathered(data, use, rows[order])
        starts = np.append(np.unique(codes[order], return_index=True)[1], len(codes))
        return listing, column, (starts + first).tolist()

    def _of_subgroups(self, label: Shown, formula: str, fewest: int) -> str:
        listing, column, starts = self._subgroups

        def formula_at(index: int) -> str:
            first, end = starts[index], starts[index + 1]
            return formula.format(listing.ranges(column, first, end - 1)[0]) if end - first >= fewest else ""

        return self._add_range(label, len(starts) - 1, formula_at)
