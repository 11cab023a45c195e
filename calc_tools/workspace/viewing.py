"""How the grid looks at a table. Sorting and filtering change the view alone, never what an analysis reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from calc_tools.analyses.common.judging import judge, mark_verdicts
from calc_tools.analyses.conditions import matching_rows
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.request import Condition
from calc_tools.model.table import Column, Status, Table
from calc_tools.stats.exact import moments


class State(IntEnum):
    PLAIN = 0
    UNREAD = 1
    HOUSE = 2  # outside the in-house limits
    OVER = 3
    UNDER = 4
    FAILED = 5  # a mark such as × or NG
    LEFT_OUT = 6


_FAILING = State.OVER, State.UNDER, State.FAILED


@dataclass(frozen=True)
class View:
    sort_by: str = ""
    descending: bool = False
    conditions: tuple[Condition, ...] = ()
    out_of_spec_only: bool = False


def states_of(column: Column) -> NDArray[np.uint8]:
    """Each cell's State, judged as a spec check judges it."""
    states = np.where(column.status > Status.MISSING, State.UNREAD, State.PLAIN).astype(np.uint8)
    if column.kind == "mark":
        states[mark_verdicts(column)[1]] = State.FAILED
    elif column.kind == "number":
        if column.house_limits:
            states[judge(column, column.house_limits).failed] = State.HOUSE
        if column.spec:
            judgement = judge(column, column.spec)
            states[judgement.high], states[judgement.low] = State.OVER, State.UNDER
    return states


def positions_in_view(table: Table, view: View) -> Ints:
    shown = matching_rows(table, view.conditions, date.today())
    if view.out_of_spec_only:
        judged = (column for column in table.columns if column.spec or column.kind == "mark")
        shown &= np.logical_or.reduce([np.isin(states_of(column), _FAILING) for column in judged], initial=False)
    positions = np.flatnonzero(shown)
    if not view.sort_by:
        return positions
    keys = _sort_keys(table.column(view.sort_by))[positions]
    return positions[np.argsort(-keys if view.descending else keys, kind="stable")]


def _sort_keys(column: Column) -> Floats:
    """Blanks are NaN, which stands last either way, as in Excel."""
    values = column.values
    if column.labels:
        values = np.argsort(sorted(range(len(column.labels)), key=column.labels.__getitem__))[values]
    return np.where(column.status == Status.PRESENT, values.astype(np.float64), np.nan)


def as_runs(row_ids: Ints) -> tuple[tuple[int, int], ...]:
    """In the form of Request.selection."""
    ids = np.sort(row_ids)
    if not len(ids):
        return ()
    breaks = np.flatnonzero(np.diff(ids) > 1)
    return tuple(zip(ids[np.r_[0, breaks + 1]].tolist(), ids[np.r_[breaks, -1]].tolist(), strict=True))


def totals_in_words(cells: Sequence[tuple[Column, Ints]]) -> tuple[Message, ...]:
    """The count, sum and mean of some positions of some columns."""
    present = [(column, positions[column.status[positions] == Status.PRESENT]) for column, positions in cells]
    count = msg("Cells with values: {count}", count=sum(len(positions) for _, positions in present))
    numeric = [(column, positions) for column, positions in present if column.kind == "number" and len(positions)]
    if not numeric:
        return (count,)
    found = moments(np.concatenate([column.values[positions] for column, positions in numeric]))
    decimals = max(column.decimals for column, _ in numeric)
    try:
        total = Num(float(found.total), decimals)
    except OverflowError:
        return (count,)
    return msg("Mean: {value}", value=Num(found.mean, decimals + 2)), count, msg("Sum: {value}", value=total)
