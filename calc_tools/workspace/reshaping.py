"""Add, remove and rename rows, columns and tables."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from calc_tools.analyses.registry import find_analysis
from calc_tools.model.address import column_letters
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.request import Request
from calc_tools.model.table import Column, Role, Status, Table, number_column
from calc_tools.workspace.changes import cell_text, change, place_of
from calc_tools.workspace.edits import own_column, own_table
from calc_tools.workspace.state import Workspace, free_name

_BLANKS = {"f": np.nan, "M": np.datetime64("NaT", "ms"), "i": -1, "u": Status.MISSING}  # by the kind of the array
_MOST_REMOVED_LISTED = 1000


def add_table(workspace: Workspace, table: Table) -> Workspace:
    """The table comes last, under another name if its own is taken."""
    return workspace.with_table(replace(table, name=free_name(table.name, (each.name for each in workspace.tables))))


def add_empty_table(workspace: Workspace, name: str, rows: int = 30, columns: int = 3) -> Workspace:
    blank = tuple(number_column(column_letters(index), np.full(rows, np.nan)) for index in range(columns))
    return add_table(workspace, Table(name, blank, np.arange(rows)))


def close_table(workspace: Workspace, name: str) -> Workspace:
    """Its cards, limits and changes go with it."""
    files = (
        each.model_copy(update={"tables": {here: there for here, there in each.tables.items() if here != name}})
        for each in workspace.files
    )
    return replace(
        workspace,
        tables=tuple(table for table in workspace.tables if table.name != name),
        files=tuple(each for each in files if each.tables),
        limits=tuple(each for each in workspace.limits if each.table != name),
        cards=tuple(card for card in workspace.cards if not card.request or card.request.table != name),
        changes=tuple(each for each in workspace.changes if each.table != name),
    )


def add_rows(workspace: Workspace, name: str, count: int, before: int | None = None) -> Workspace:
    """Blank rows, before the row at that position or else last."""
    table = own_table(workspace, name)
    at = len(table) if before is None else before

    def widened(array: Any, blank: Any = None) -> Any:
        return np.insert(array, at, np.full(count, _BLANKS[array.dtype.kind] if blank is None else blank, array.dtype))

    def longer(column: Column) -> Column:
        return replace(column, **{key: widened(v) for key, v in vars(column).items() if isinstance(v, np.ndarray)})

    first_id = int(table.row_ids.max(initial=-1)) + 1
    return workspace.with_table(
        replace(
            table,
            columns=tuple(map(longer, table.columns)),
            row_ids=np.insert(table.row_ids, at, np.arange(first_id, first_id + count)),
            source_of_row=None if table.source_of_row is None else widened(table.source_of_row, 0),
        )
    )


def remove_rows(workspace: Workspace, name: str, row_ids: Sequence[int], reason: str = "") -> Workspace:
    table, gone = own_table(workspace, name), set(row_ids)
    positions = table.positions_of(row_ids).tolist()
    texts = {at: [cell_text(table, each, at) for each in table.columns] for at in positions[:_MOST_REMOVED_LISTED]}
    changes = [
        change("row_removed", name, place=place_of(table, None, at), old=", ".join(cells), reason=reason)
        for at, cells in texts.items()
        if any(cells)
    ]
    if rest := positions[_MOST_REMOVED_LISTED:]:
        span = f"{place_of(table, None, rest[0])}…{place_of(table, None, rest[-1])} ({len(rest)})"
        changes.append(change("row_removed", name, place=span, reason=reason))
    shorter = table.take(np.delete(np.arange(len(table)), positions))
    left_out = tuple(each for each in table.left_out if each.row_id not in gone)
    return workspace.with_table(replace(shorter, left_out=left_out)).with_changes(changes)


def add_column(workspace: Workspace, name: str, column: str = "") -> Workspace:
    table = own_table(workspace, name)
    title = free_name(column or column_letters(len(table.columns)), (each.name for each in table.columns))
    return workspace.with_table(table.with_column(number_column(title, np.full(len(table), np.nan))))


def remove_column(workspace: Workspace, name: str, column: str) -> Workspace:
    table = own_table(workspace, name)
    gone = own_column(table, column)
    narrower = replace(
        table,
        columns=tuple(each for each in table.columns if each is not gone),
        left_out=tuple(each for each in table.left_out if each.column != column),
    )
    limits = tuple(each for each in workspace.limits if (each.table, each.column) != (name, column))
    changed = replace(workspace, limits=limits).with_table(narrower)
    return changed.with_changes([change("column_removed", name, column=column)])


def describe_column(
    workspace: Workspace, name: str, column: str, *, role: Role | None = None, unit: str | None = None
) -> Workspace:
    """Say what a column is for, or give its unit."""
    table = own_table(workspace, name)
    old = own_column(table, column)
    new = replace(old, role=role or old.role, unit=old.unit if unit is None else unit)
    changes = [change("unit", name, column=column, old=old.unit, new=new.unit)] if new.unit != old.unit else []
    return workspace.with_table(table.with_column(new)).with_changes(changes)


def rename_column(workspace: Workspace, name: str, old: str, new: str) -> Workspace:
    """Cards, limits and left-out points follow the column."""
    table, new = own_table(workspace, name), new.strip()
    renamed = replace(own_column(table, old), name=new)
    if new == old:
        return workspace
    if not new or table.find(new):
        raise Problem(msg("There is already a column “{name}”. Choose another name.", name=new or old))
    table = replace(
        table,
        columns=tuple(renamed if each.name == old else each for each in table.columns),
        left_out=tuple(replace(each, column=new) if each.column == old else each for each in table.left_out),
    )
    limits = tuple(
        each.model_copy(update={"column": new}) if (each.table, each.column) == (name, old) else each
        for each in workspace.limits
    )
    cards = tuple(
        card.model_copy(update={"request": _renamed(card.request, old, new)})
        if card.request and card.request.table == name
        else card
        for card in workspace.cards
    )
    changed = replace(workspace, limits=limits, cards=cards).with_table(table)
    return changed.with_changes([change("renamed", name, column=new, old=old, new=new)])


def _renamed(request: Request, old: str, new: str) -> Request:
    def swapped(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [swapped(each) for each in value]
        if isinstance(value, dict):
            return value | {"column": swapped(value.get("column"))}
        return new if value == old else value

    fields = request.model_dump()
    naming = [each.name for each in find_analysis(request.analysis).parameters if each.type in ("column", "condition")]
    params = {key: swapped(value) if key in naming else value for key, value in request.params.items()}
    return Request(**fields | {"params": params, "where": swapped(fields["where"]), "by": swapped(fields["by"])})
