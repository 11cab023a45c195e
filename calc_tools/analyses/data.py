"""The chosen rows as an analysis reads them. What it reads is counted here, so nothing is dropped in silence."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

import numpy as np

from calc_tools.analyses.accounting import unused_value_checks
from calc_tools.analyses.conditions import matching_rows
from calc_tools.analyses.grouping import Names
from calc_tools.model.conventions import Conventions
from calc_tools.model.decimals import Floats, Ints, Mask
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import Problem, Progress, no_progress
from calc_tools.model.report import Use
from calc_tools.model.request import Condition, Request
from calc_tools.model.table import Column, Status, Table


@dataclass(frozen=True, eq=False)
class Readings:
    """The usable numbers of one column, in the sheet's order."""

    column: Column
    values: Floats
    positions: Ints  # in `Data.table`; a jump is a blank or a left-out reading
    row_ids: Ints

    def __len__(self) -> int:
        return len(self.values)

    @property
    def fine_decimals(self) -> int:
        """Means and standard deviations show two more decimals than the data."""
        return self.column.decimals + 2


@dataclass(eq=False)
class Data:
    table: Table
    conventions: Conventions
    request: Request
    today: date
    progress: Progress = no_progress
    tables: Sequence[Table] = ()  # all that are open, with all their rows
    uses: dict[str, Use] = field(default_factory=dict)
    singled_out: Ints | None = None  # the row ids of the one kind of defect that this part of a repeated rate is for

    @property
    def whole_table(self) -> Table:
        return next((table for table in self.tables if table.name == self.table.name), self.table)

    @property
    def positions_in_whole(self) -> Ints:
        row_ids = self.whole_table.row_ids
        order = np.argsort(row_ids, kind="stable")
        return order[np.searchsorted(row_ids, self.table.row_ids, sorter=order)]

    def left_out(self, name: str) -> Mask:
        row_ids = [each.row_id for each in self.table.left_out if each.column in (None, name)]
        return np.isin(self.table.row_ids, row_ids) if row_ids else np.zeros(len(self.table), bool)

    def complete(self, *names: str) -> Ints:
        """The positions of the rows in which all of these columns can be used. Name the measurement first."""
        columns = [self.table.column(name) for name in names]
        left_out = [self.left_out(column.name) for column in columns]
        usable = [(column.status == Status.PRESENT) & ~out for column, out in zip(columns, left_out, strict=True)]
        positions = np.flatnonzero(np.logical_and.reduce(usable))
        for column, out, own in zip(columns, left_out, usable, strict=True):
            unused = np.bincount(column.status[~own & ~out], minlength=len(Status))
            self.uses[column.name] = Use(
                column,
                positions,
                missing=int(unused[Status.MISSING] + unused[Status.ERROR] + unused[Status.TEXT]),
                censored=int(unused[Status.BELOW] + unused[Status.ABOVE]),
                left_out=int(np.count_nonzero(out)),
                unpaired=int(np.count_nonzero(own)) - len(positions),
            )
        return positions

    def readings(self, name: str, *others: str, at_least: int = 1) -> Readings:
        """The numbers of a column, from the rows in which the other columns can be used too."""
        column, positions = self.table.column(name), self.complete(name, *others)
        if len(positions) < at_least:
            text = msg("{column} has too few usable values: {count}, where this needs at least {needed}.")
            text = text.fill(column=column.name, count=len(positions), needed=at_least)
            for check in unused_value_checks(self.table, self.uses.values())[:1]:
                text = msg("{problem} {cause}", problem=text, cause=check.text)
            raise Problem(text)
        if len(positions) == len(self.table):
            return Readings(column, column.values, positions, self.table.row_ids)
        return Readings(column, column.values[positions], positions, self.table.row_ids[positions])

    def matching(self, conditions: Sequence[Condition]) -> Mask:
        return matching_rows(self.table, conditions, self.today)

    def placeholder(self, name: str) -> str:
        """What stands for the used readings of a column in a Figure's formula."""
        return f"{{x{list(self.uses).index(self.table.column(name).name) + 1}}}"

    def counted(self, conditions: Sequence[Condition]) -> Mask:
        """The rows whose defects go into a rate."""
        rows = self.matching(conditions)
        return rows if self.singled_out is None else rows & np.isin(self.table.row_ids, self.singled_out)

    @cached_property
    def _naming_columns(self) -> list[Column]:
        """The lot or else the first text column, and the date."""
        columns = self.table.columns
        lots = [column for column in columns if column.role in ("lot", "subgroup")]
        texts = [
            column
            for column in columns
            if column.role == "identifier" or (column.kind, column.role) == ("text", "value")
        ]
        return [*(lots or texts)[:1], *[column for column in columns if column.kind == "date"][:1]]

    def row_name(self, position: int) -> Shown:
        """A row as the user would name it: by lot and date, or else by its number."""
        names = [name for column in dict.fromkeys(self._naming_columns) if (name := column.shown(position)) is not None]
        if len(names) == 2:
            return msg("{lot} ({day})", lot=names[0], day=names[1])
        number = msg("No. {number}", number=int(self.table.row_ids[position]) + 1)
        if names and self._is_named_by_category:
            return msg("{lot} ({day})", lot=names[0], day=number)
        return names[0] if names else number

    @cached_property
    def _is_named_by_category(self) -> bool:
        """A line's or machine's name alone does not tell its rows apart."""
        first = self._naming_columns[0]
        return (first.kind, first.role) == ("text", "value") and len(first.labels) < len(self.whole_table)

    def row_names(self, positions: Ints) -> Names:
        return Names(len(positions), lambda index: self.row_name(int(positions[index])))
