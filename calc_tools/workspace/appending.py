"""Add a file's rows to a project's history. Rows that are there already are skipped, and changed ones listed."""

from dataclasses import dataclass, replace

import numpy as np

from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem
from calc_tools.model.table import Table
from calc_tools.sheets.reading import Reading
from calc_tools.sheets.stacking import stack
from calc_tools.workspace.changes import cell_text, change, place_of
from calc_tools.workspace.matching import another_part, with_facts_as_columns
from calc_tools.workspace.repeat import continuations, no_continuation
from calc_tools.workspace.state import Workspace
from calc_tools.workspace.twins import find_twins

_MOST_LISTED = 200


@dataclass(frozen=True, eq=False)
class Appended:
    workspace: Workspace
    added: int
    skipped: int
    changed: int  # rows that are there with other values; the history keeps its own
    changes: tuple[Message, ...]

    def in_words(self) -> Message:
        text = msg("{added} rows were added. {skipped} were there already, and {changed} differ and were not taken.")
        return text.fill(added=self.added, skipped=self.skipped, changed=self.changed)


def add_to_history(workspace: Workspace, reading: Reading) -> Appended:
    pairs = continuations(workspace, reading)
    if not pairs:
        raise no_continuation(workspace, reading)
    added = skipped = changed = 0
    listed: list[Message] = []
    for name, new in pairs.items():
        old = workspace.table(name)
        if other := another_part(old, new):
            raise Problem(other)
        old, new = with_facts_as_columns(old, old), with_facts_as_columns(new, old)
        twins, differ = find_twins(_joined(old, new), len(old))
        fresh = np.flatnonzero(twins < 0)
        added, changed = added + len(fresh), changed + len(differ)
        skipped += len(new) - len(fresh) - len(differ)
        listed += [said for at in differ[:_MOST_LISTED] for said in _cell_changes(old, int(twins[at]), new, int(at))]
        if len(fresh):
            workspace = _with_longer(workspace, old, _joined(old, new.take(fresh)))
    return Appended(workspace, added, skipped, changed, tuple(listed))


def _joined(old: Table, new: Table) -> Table:
    both = stack([old, new])
    columns = tuple(column for column in both.columns if old.find(column.name) or new.find(column.name))
    return replace(both, name=old.name, columns=columns)


def _cell_changes(old: Table, before: int, new: Table, after: int) -> list[Message]:
    text = msg("{column}, {cell}: the history has “{old}”, and the file has “{new}”.")
    return [
        text.fill(column=column.name, cell=place_of(new, twin, after), old=was, new=now)
        for column in old.columns
        if column.role != "subgroup" and (twin := new.find(column.name))
        if (was := cell_text(old, column, before)) != (now := cell_text(new, twin, after))
    ]


def _with_longer(workspace: Workspace, old: Table, longer: Table) -> Workspace:
    """Joining numbers the rows afresh, and the old rows take their own ids back."""
    first = int(old.row_ids.max(initial=-1)) + 1
    ids = np.concatenate([old.row_ids, np.arange(first, first + len(longer) - len(old))])
    columns = (replace(c, typed={int(ids[row]): text for row, text in c.typed.items()}) for c in longer.columns)
    longer = replace(longer, row_ids=ids, columns=tuple(columns), left_out=old.left_out)
    recorded = change("rows_added", old.name, old=str(len(old)), new=str(len(longer)), reason=longer.sources[-1].file)
    return workspace.with_table(longer).with_changes([recorded])
