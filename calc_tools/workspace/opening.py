"""Bring files and pastes into the workspace, and read them again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from calc_tools.model.problem import Progress, no_progress
from calc_tools.model.table import Table
from calc_tools.sheets.corrections import Corrections
from calc_tools.sheets.reading import Reading, read_file
from calc_tools.workspace.changes import cell_text, change
from calc_tools.workspace.matching import pair_tables, with_user_choices
from calc_tools.workspace.reshaping import close_table
from calc_tools.workspace.settings import load_settings, update_settings
from calc_tools.workspace.state import OpenedFile, Workspace, free_name


def read_as_remembered(read: Callable[[Corrections | None], Reading]) -> Reading:
    """With the corrections that the user last made to this form."""
    reading = read(None)
    remembered = load_settings().corrections.get(reading.form, reading.corrections)
    return reading if remembered == reading.corrections else read(remembered)


def read_known_file(path: Path, sheet: str | None = None, progress: Progress = no_progress) -> Reading:
    return read_as_remembered(lambda corrections: read_file(path, corrections, sheet=sheet, progress=progress))


def remember_corrections(reading: Reading) -> None:
    if reading.form:  # cells with no header have no form to know them by
        update_settings(corrections=load_settings().corrections | {reading.form: reading.corrections})


def add_reading(
    workspace: Workspace, reading: Reading, path: Path | None = None, sheet: str | None = None
) -> Workspace:
    """Its tables come last, and `files[-1].tables` has their names."""
    names = {}
    for table in reading.tables:
        name = free_name(table.name, (each.name for each in workspace.tables))
        names[name] = table.name
        workspace = workspace.with_table(replace(table, name=name))
    place = str(path.resolve()) if path else ""
    opened = OpenedFile(path=place, sheet=sheet, corrections=reading.corrections, tables=names)
    return replace(workspace, files=(*workspace.files, opened))


def has_edits(workspace: Workspace, opened: OpenedFile) -> bool:
    """Whether reading the file again would undo values that the user has typed, removed or added."""
    edited = False
    for each in workspace.changes:
        if each.table in opened.tables and each.kind in ("edit", "filled", "row_removed", "rows_added", "reloaded"):
            edited = each.kind != "reloaded"
    return edited


def reload(workspace: Workspace, opened: OpenedFile, reading: Reading) -> Workspace:
    """The file as it is now, or as corrected. Cards and limits stay; what points at rows stays if those rows do."""
    old = [workspace.table(name) for name in opened.tables]
    pairs = pair_tables(old, reading.tables, opened.tables)
    if len(old) == len(reading.tables) == 1:
        pairs = {old[0].name: reading.tables[0]}  # a correction can change every column's name
    names = {}
    for table in old:
        if (new := pairs.get(table.name)) is None:
            workspace = close_table(workspace, table.name)
            continue
        names[table.name] = new.name
        workspace = _with_new_rows(workspace, table, with_user_choices(new, table, workspace.changes))
    for table in reading.tables:
        if table not in pairs.values():
            name = free_name(table.name, (each.name for each in workspace.tables))
            names[name] = table.name
            workspace = workspace.with_table(replace(table, name=name))
    fresh = opened.model_copy(update={"tables": names, "corrections": reading.corrections})
    others = (each for each in workspace.files if not set(each.tables) & set(opened.tables))
    return replace(workspace, files=(*others, fresh))


def _with_new_rows(workspace: Workspace, old: Table, new: Table) -> Workspace:
    kept = tuple(each for each in old.left_out if _same_rows(old, new, [each.row_id]))
    cards = tuple(
        card
        for card in workspace.cards
        if not (card.request and card.request.table == old.name and card.request.selection)
        or _same_rows(old, new, [row for first, last in card.request.selection for row in range(first, last + 1)])
    )
    changes = [
        change("put_back", old.name, column=each.column or "", place=f"#{each.row_id + 1}")
        for each in old.left_out
        if each not in kept
    ]
    changed = replace(workspace, cards=cards).with_table(replace(new, name=old.name, left_out=kept))
    return changed.with_changes([change("reloaded", old.name, old=str(len(old)), new=str(len(new))), *changes])


def _same_rows(old: Table, new: Table, row_ids: Sequence[int]) -> bool:
    before, after = old.positions_of(row_ids), new.positions_of(row_ids)
    shared = [(column, twin) for column in old.columns if column.role != "remark" and (twin := new.find(column.name))]
    if not shared or len(before) != len(after):
        return False
    return all(
        np.array_equal(column.values[before], twin.values[after], equal_nan=True)
        if column.kind == twin.kind == "number"
        else [cell_text(old, column, at) for at in before] == [cell_text(new, twin, at) for at in after]
        for column, twin in shared
    )
