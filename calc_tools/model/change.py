"""The record of what the user changed, which is saved with a project and printed in its exports."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from calc_tools.model.conventions import Record
from calc_tools.model.message import msg
from calc_tools.model.report import ResultColumn, ResultTable

ChangeKind = Literal[
    "edit", "filled", "left_out", "put_back", "spec", "house_limits", "unit",
    "rows_added", "row_removed", "renamed", "column_removed", "reloaded",
]  # fmt: skip
_KINDS = {
    "edit": msg("Value edited"),
    "filled": msg("Blank cells filled"),
    "left_out": msg("change::Left out"),
    "put_back": msg("change::Put back"),
    "spec": msg("Spec changed"),
    "house_limits": msg("In-house limits changed"),
    "unit": msg("Unit changed"),
    "rows_added": msg("Rows added"),
    "row_removed": msg("Row removed"),
    "renamed": msg("Column renamed"),
    "column_removed": msg("Column removed"),
    "reloaded": msg("File read again"),
}


class Change(Record):
    kind: ChangeKind
    table: str
    column: str = ""
    place: str = ""  # the source cell, or else the row's number
    old: str = ""
    new: str = ""
    reason: str = ""
    user: str
    time: datetime


def change_table(changes: Sequence[Change]) -> ResultTable:
    columns = (
        ResultColumn("time", msg("change::Time"), [each.time for each in changes]),
        ResultColumn("user", msg("change::User"), [each.user for each in changes]),
        ResultColumn("kind", msg("change::Change"), [_KINDS[each.kind] for each in changes]),
        ResultColumn("table", msg("change::Table"), [each.table for each in changes]),
        ResultColumn("column", msg("Column"), [each.column for each in changes]),
        ResultColumn("place", msg("Cell"), [each.place for each in changes]),
        ResultColumn("old", msg("Old value"), [each.old for each in changes]),
        ResultColumn("new", msg("New value"), [each.new for each in changes]),
        ResultColumn("reason", msg("Reason"), [each.reason for each in changes]),
    )
    return ResultTable("changes", msg("List of changes"), columns)
