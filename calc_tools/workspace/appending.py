"""Add a file's rows to a project's history. Rows that are there already are skipped, and changed ones listed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calc_tools.model.dates import read_date
from calc_tools.model.decimals import Ints
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem
from calc_tools.model.table import Column, Table, date_column, text_column
from calc_tools.sheets.reading import Reading
from calc_tools.sheets.stacking import stack
from calc_tools.sheets.words import column_name, language_of
from calc_tools.workspace.changes import cell_text, change, place_of
from calc_tools.workspace.matching import another_part
from calc_tools.workspace.repeat import continuations, no_continuation
from calc_tools.workspace.state import Workspace

_MOSTLY = 0.8  # rows with no date or lot are the same rows when this share of a stretch is equal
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
        old, new = _with_facts_as_columns(old, new)
        twins, differ = _twins(_joined(old, new), len(old))
        fresh = np.flatnonzero(twins < 0)
        added, changed = added + len(fresh), changed + len(differ)
        skipped += len(new) - len(fresh) - len(differ)
        listed += [said for at in differ[:_MOST_LISTED] for said in _cell_changes(old, int(twins[at]), new, int(at))]
        if len(fresh):
            workspace = _with_longer(workspace, old, _joined(old, new.take(fresh)))
    return Appended(workspace, added, skipped, changed, tuple(listed))


def _with_facts_as_columns(old: Table, new: Table) -> tuple[Table, Table]:
    """A report for one lot names the lot and day in its title block alone."""
    language = language_of(column.name for column in old.columns)

    def promoted(table: Table) -> Table:
        columns = list(table.columns)
        if (day := read_date(table.facts.get("date", ""))) and all(each.kind != "date" for each in columns):
            columns.insert(0, date_column(column_name("date", language), [day] * len(table)))
        if (lot := table.facts.get("lot")) and all(each.role != "lot" for each in columns):
            columns.insert(0, replace(text_column(column_name("lot", language), [lot] * len(table)), role="lot"))
        return replace(table, columns=tuple(columns))

    return promoted(old), promoted(new)


def _joined(old: Table, new: Table) -> Table:
    both = stack([old, new])
    columns = tuple(column for column in both.columns if old.find(column.name) or new.find(column.name))
    return replace(both, name=old.name, columns=columns)


def _codes(columns: Sequence[Column], length: int) -> Ints:
    """Equal for rows that are equal in these columns."""
    codes = np.zeros(length, np.int64)
    for column in columns:
        codes = np.unique(codes * length + np.unique(column.values, return_inverse=True)[1], return_inverse=True)[1]
    return codes


def _pair(codes: Ints, old: Ints, new: Ints) -> tuple[Ints, Ints]:
    """Pairs the first old row of each code with the first new one, the second with the second, and so on."""

    def numbered(rows: Ints) -> Ints:
        order = np.argsort(codes[rows], kind="stable")
        ordered, keys = codes[rows][order], np.empty(len(rows), np.int64)
        keys[order] = ordered * len(codes) + np.arange(len(rows)) - np.searchsorted(ordered, ordered)
        return keys

    _, in_old, in_new = np.intersect1d(numbered(old), numbered(new), assume_unique=True, return_indices=True)
    return old[in_old], new[in_new]


def _twins(both: Table, count: int) -> tuple[Ints, Ints]:
    """For each new row the old row that it is, or -1; and which new rows differ from their twins."""
    columns = [column for column in both.columns if column.role != "subgroup"]  # each file numbers its own
    whole, twins = _codes(columns, len(both)), np.full(len(both) - count, -1)
    when = [column for column in columns if column.kind == "date" or column.role == "lot"]
    if not when:
        sources = np.zeros(count) if both.source_of_row is None else both.source_of_row[:count]
        for start in np.flatnonzero(np.diff(sources, prepend=-1)).tolist():
            overlap = min(count - start, len(twins))
            if (whole[start : start + overlap] == whole[count : count + overlap]).mean() >= _MOSTLY:
                twins[:overlap] = np.arange(start, start + overlap)
    else:
        labels = [c for c in columns if c.role == "identifier" or (c.kind, c.role) == ("text", "value")]
        named = any(column.role in ("lot", "identifier") for column in columns)
        for keys in (columns, [*when, *labels], [*when, *both.characteristics]):
            left = np.setdiff1d(np.arange(count), twins)
            old, new = _pair(_codes(keys, len(both)), left, count + np.flatnonzero(twins < 0))
            twins[new - count] = old
            if not named and (twins < 0).all():
                break  # the afternoon's readings share only their date with the morning's
    return twins, np.flatnonzero((twins >= 0) & (whole[twins] != whole[count:]))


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
