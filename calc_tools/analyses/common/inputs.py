"""Checks of what analyses are given. Each names the cause and what to do."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calc_tools.analyses.data import Data, Readings
from calc_tools.model.decimals import Floats, Ints, Mask
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import NeedsInput, Problem


def require_workable(values: Floats) -> None:
    """Their squares must fit a float. The engine words the overflow."""
    if len(values) and (largest := float(np.abs(values).max())) and not 1e-100 < largest < 1e100:
        raise OverflowError


def require_spread(name: str, values: Floats) -> None:
    require_workable(values)
    if values.min() == values.max():
        raise Problem(
            msg(
                "{column} has the same value in every row. Choose another column, or check that the gauge reads "
                "finely enough.",
                column=name,
            )
        )


def require_distinct(names: Sequence[str]) -> None:
    if twice := [name for name in names if names.count(name) > 1]:
        raise Problem(msg("{column} was chosen twice. Give each column one role.", column=twice[0]))


def require_all(data: Data, readings: Readings, fine: Mask, rule: Message) -> None:
    """`rule` says what the values must be, with {column}, {value} and {row} for the first that is not."""
    if not fine.all():
        position = int(readings.positions[np.argmin(fine)])
        row = readings.column.cell(position) or data.row_name(position)
        raise Problem(rule.fill(column=readings.column.name, value=readings.column.shown(position), row=row))


def require_counts(data: Data, readings: Readings) -> None:
    rule = msg("{column} must hold whole counts of zero or more, but {row} is {value}. Correct it, or choose another.")
    require_all(data, readings, (readings.values >= 0) & (readings.values % 1 == 0), rule)


def missing(parameter: str, label: Message) -> NeedsInput:
    return NeedsInput(msg("Please give: {parameter}.", parameter=label), parameter)


def read_together(data: Data, names: Sequence[str], others: Sequence[str] = (), at_least: int = 1) -> list[Readings]:
    """The numbers of several columns, from the rows in which these and the others are all there."""
    require_distinct([*names, *others])
    first = data.readings(*names, *others, at_least=at_least)
    columns = [data.table.column(name) for name in names[1:]]
    found = [first, *(replace(first, column=each, values=each.values[first.positions]) for each in columns)]
    for readings in found:
        require_workable(readings.values)
    return found


def subset(readings: Readings, chosen: Ints | Mask) -> Readings:
    return Readings(readings.column, readings.values[chosen], readings.positions[chosen], readings.row_ids[chosen])


def count_only(data: Data, positions: Ints, *, as_unpaired: bool = False) -> None:
    """Record that of the rows that were read, only these were used."""
    for name, use in data.uses.items():
        unpaired = use.unpaired + as_unpaired * (len(use.positions) - len(positions))
        data.uses[name] = replace(use, positions=positions, unpaired=unpaired)
