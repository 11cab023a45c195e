"""Run a project's analyses on another file of the same form."""

from dataclasses import dataclass, replace
from pathlib import Path

from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem, Progress, no_progress
from calc_tools.model.request import Request
from calc_tools.model.table import Table
from calc_tools.sheets.reading import Reading, read_file
from calc_tools.workspace.fixed_limits import with_fixed_limits
from calc_tools.workspace.matching import (
    another_part,
    form_differences,
    likeness,
    pair_tables,
    with_facts_as_columns,
    with_roles_of,
    with_user_choices,
)
from calc_tools.workspace.opening import add_reading
from calc_tools.workspace.state import Card, Workspace

_TYPED_LIMITS = {"lsl", "usl", "spec", "house_lower", "house_upper", "center", "sigma", "rate", "lcl", "ucl"}


@dataclass(frozen=True, eq=False)
class Repeated:
    workspace: Workspace
    differences: tuple[Message, ...]  # between the two forms; to be shown with the results
    remarks: tuple[Message, ...]  # on what was not carried over


def read_for(project: Workspace, path: Path, sheet: str | None = None, progress: Progress = no_progress) -> Reading:
    """With the project's own corrections, so that every PC reads it alike."""
    return read_file(path, project.files[0].corrections if project.files else None, sheet=sheet, progress=progress)


def continuations(project: Workspace, reading: Reading) -> dict[str, Table]:
    """For each of the project's tables that the file continues, the file's table. Empty for another form."""
    in_file = {here: there for opened in project.files for here, there in opened.tables.items()}
    pairs = pair_tables(project.tables, reading.tables, in_file)
    return {
        name: with_roles_of(with_user_choices(new, project.table(name), project.changes), project.table(name))
        for name, new in pairs.items()
    }


def no_continuation(project: Workspace, reading: Reading) -> Problem:
    if alike := tuple(new.name for new in reading.tables if any(likeness(old, new) >= 0.5 for old in project.tables)):
        return Problem(msg("Several sheets have the project's form: {names}. Choose one.", names=alike))
    names = tuple(column.name for table in project.tables[:1] for column in table.columns)
    return Problem(msg("This file is of another form. The project expects the columns: {names}.", names=names[:30]))


def repeat(project: Workspace, reading: Reading, path: Path | None = None, sheet: str | None = None) -> Repeated:
    """Layout, limits, conventions and analyses carry over. Selections, left-out points and edits do not."""
    pairs = continuations(project, reading)
    if not pairs:
        raise no_continuation(project, reading)
    project, remarks = with_fixed_limits(project)
    workspace = add_reading(Workspace(conventions=project.conventions), reading, path, sheet)
    differences, taken = [], {new.name for new in pairs.values()}
    for name, new in pairs.items():
        if other := another_part(project.table(name), new):
            if _has_own_limits(project, name):
                raise Problem(msg("{cause} Its limits were not applied to another part.", cause=other))
            differences.append(other)
        # A history of such reports has their lots and days as columns.
        promoted = with_facts_as_columns(new, project.table(name)).columns
        new = replace(new, columns=tuple(c for c in promoted if c in new.columns or project.table(name).find(c.name)))
        differences += form_differences(project.table(name), new)
        workspace = workspace.with_table(new)
    if unpaired := tuple(table.name for table in project.tables if table.name not in pairs):
        differences.append(msg("The file has nothing for these tables of the project: {names}.", names=unpaired))
    if unused := tuple(table.name for table in reading.tables if table.name not in taken):
        differences.append(msg("These tables of the file are not part of the project: {names}.", names=unused))

    def moved(request: Request) -> Request:
        return request.model_copy(update={"table": pairs[request.table].name}) if request.table in pairs else request

    cards = [(card, card.request) for card in project.cards if card.request and card.request.table not in unpaired]
    if selected := sum(bool(request.selection) for _, request in cards):
        remarks.append(msg("{count} results were for selected rows, and were not repeated.", count=selected))
    if any(project.table(name).left_out for name in pairs):
        remarks.append(msg("Points that were left out of the project's data are not left out of this file."))
    workspace = replace(
        workspace,
        limits=tuple(x.model_copy(update={"table": pairs[x.table].name}) for x in project.limits if x.table in pairs),
        cards=tuple(
            Card(id=card.id, request=moved(request), question=card.question, overview=card.overview)
            for card, request in cards
            if not request.selection
        ),
        # Tomorrow's file needs the same renaming again.
        changes=tuple(
            each.model_copy(update={"table": pairs[each.table].name})
            for each in project.changes
            if each.table in pairs and each.kind in ("renamed", "unit", "spec", "house_limits")
        ),
    )
    return Repeated(workspace, tuple(differences), tuple(remarks))


def _has_own_limits(project: Workspace, table: str) -> bool:
    requests = [card.request for card in project.cards if card.request and card.request.table == table]
    typed = any(_TYPED_LIMITS & set(request.params) for request in requests)
    return typed or any(each.table == table for each in project.limits)
