"""Change readings, leave them out, and set limits. Each change is recorded."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from calc_tools.analyses.formula.functions import ALIASES, ARGUMENT_COUNTS
from calc_tools.analyses.formula.parsing import parse
from calc_tools.model.change import ChangeKind
from calc_tools.model.conventions import Conventions, SavedFormula
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column, LeftOut, Table, table_of
from calc_tools.sheets.editing import with_typed_cells
from calc_tools.workspace.changes import cell_text, change, place_of, spec_text
from calc_tools.workspace.state import Limits, Workspace

_MOST_FILLS_LISTED = 50  # more blanks than this filled at once are data entry, and are recorded as one change
_CALCULATED = msg("{name} is calculated. Change its formula or the values that it comes from.")


def own_table(workspace: Workspace, name: str) -> Table:
    """A table that can be edited, unlike a query's result."""
    if all(table.name != name for table in workspace.tables):
        raise Problem(_CALCULATED.fill(name=name))
    return workspace.table(name)


def own_column(table: Table, name: str) -> Column:
    if column := table.find(name):
        return column
    raise Problem(_CALCULATED.fill(name=name))


def _positions(table: Table, row_ids: Sequence[int]) -> dict[int, int]:
    positions = table.positions_of(row_ids)
    return dict(zip(table.row_ids[positions].tolist(), positions.tolist(), strict=True))


def edit_cells(workspace: Workspace, name: str, cells: Mapping[tuple[int, str], str], reason: str = "") -> Workspace:
    """`cells` maps a row id and a column to the text that was typed."""
    table = own_table(workspace, name)
    columns = {column: own_column(table, column) for _, column in cells}
    edited, position_of = with_typed_cells(table, cells), _positions(table, [row_id for row_id, _ in cells])
    after = {column: edited.column(column) for column in columns}
    texts = [
        (column, at, cell_text(table, columns[column], at), cell_text(edited, after[column], at))
        for column, at in ((column, position_of[row_id]) for row_id, column in cells)
    ]
    differing = [each for each in texts if each[2] != each[3]]
    if not differing:
        return workspace
    fills = sum(not old for _, _, old, _ in differing)
    changes = [
        change("edit", name, column=column, place=place_of(table, columns[column], at), old=old, new=new, reason=reason)
        for column, at, old, new in differing
        if old or fills <= _MOST_FILLS_LISTED
    ]
    if fills > _MOST_FILLS_LISTED:
        changes.append(change("filled", name, new=str(fills), reason=reason))
    return workspace.with_table(edited).with_changes(changes)


def leave_out(workspace: Workspace, name: str, row_ids: Sequence[int], column: str | None, reason: str) -> Workspace:
    """With no column, the whole rows."""
    if not reason.strip():
        raise Problem(msg("Give a reason for leaving it out. It is printed with the results."))
    return _with_left_out(workspace, name, row_ids, column, reason.strip())


def put_back(workspace: Workspace, name: str, row_ids: Sequence[int], column: str | None) -> Workspace:
    """With no column, all that is left out of these rows."""
    return _with_left_out(workspace, name, row_ids, column, "")


def _with_left_out(
    workspace: Workspace, name: str, row_ids: Sequence[int], column: str | None, reason: str
) -> Workspace:
    table = own_table(workspace, name)
    position_of = _positions(table, row_ids)

    def is_meant(each: LeftOut) -> bool:
        return each.row_id in position_of and (column in (None, each.column) or (each.column is None and not reason))

    added = [LeftOut(row_id, column, reason) for row_id in position_of if reason]
    changes = []
    for each in added or filter(is_meant, table.left_out):
        found, at = table.find(each.column or ""), position_of[each.row_id]
        said = {"column": each.column or "", "place": place_of(table, found, at), "reason": reason}
        text = cell_text(table, found, at) if found else ""
        changes.append(
            change("left_out", name, old=text, **said) if reason else change("put_back", name, new=text, **said)
        )
    if not changes:
        return workspace
    left_out = (*(each for each in table.left_out if not is_meant(each)), *added)
    return workspace.with_table(replace(table, left_out=left_out)).with_changes(changes)


def set_limits(
    workspace: Workspace, table: str, column: str, spec: Spec | None, *, in_house: bool = False, reason: str = ""
) -> Workspace:
    """Calculated columns can have limits too. None removes them."""
    if spec and spec.lower is not None and spec.upper is not None and spec.lower > spec.upper:
        text = msg("The lower limit {lower} is above the upper limit {upper}. Swap them.")
        raise Problem(text.fill(lower=spec.lower, upper=spec.upper))
    given = [each for each in workspace.limits if (each.table, each.column, each.in_house) == (table, column, in_house)]
    read = [found for each in workspace.tables if each.name == table and (found := each.find(column))]
    old = given[0].spec if given else (read[0].house_limits if in_house else read[0].spec) if read else None
    if old == spec:
        return workspace
    new = Limits(table=table, column=column, in_house=in_house, spec=spec or Spec())
    kind: ChangeKind = "house_limits" if in_house else "spec"
    recorded = change(kind, table, column=column, old=spec_text(old), new=spec_text(spec), reason=reason)
    limits = (*(each for each in workspace.limits if each not in given), new)
    return replace(workspace, limits=limits).with_changes([recorded])


def set_conventions(workspace: Workspace, conventions: Conventions) -> Workspace:
    return (
        workspace
        if conventions == workspace.conventions
        else replace(workspace, conventions=conventions).with_changes()
    )


def with_formula(formulas: Sequence[SavedFormula], formula: SavedFormula) -> tuple[SavedFormula, ...]:
    """The formulas with this one added or replaced. Its parameters must be all the names that it uses."""
    name = formula.name.casefold()
    if not name.isidentifier() or ALIASES.get(name, name) in ARGUMENT_COUNTS:
        text = msg("“{name}” cannot name a formula. Use one word that is not already a function.")
        raise Problem(text.fill(name=formula.name))
    others = tuple(each for each in formulas if each.name.casefold() != name)
    parse(formula.expression, table_of("", {parameter: np.zeros(0) for parameter in formula.parameters}), others)
    return (*others, formula)
