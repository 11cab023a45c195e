"""Leave readings out. The usual reasons take one click, and none is left out without one."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.table import Table
from calc_tools.workspace.edits import leave_out, put_back
from calc_tools.workspace.state import Workspace
from gui.look.dialog import Dialog, labelled, line
from gui.look.widgets import Offer, label
from gui.look.words import say
from gui.session import Session

MOST_AT_ONCE = 1000
_REASONS = (msg("Typing error"), msg("Measuring error"), msg("Set-up or trial piece"))
Cells = Sequence[tuple[str | None, Sequence[int]]]  # a column, or None for whole rows, and its row ids


class ReasonDialog(Dialog):
    def __init__(self, parent: QWidget, leave: Callable[[str], object]) -> None:
        super().__init__(parent, msg("Leave out with a reason"))
        self.reason = line()
        self.lay_out(
            label(msg("The values stay in the table, and the reason is printed with the results."), "faint"),
            labelled((msg("Reason"), self.reason)),
            confirm=(msg("Leave out"), lambda: leave(self.reason.text())),
        )


def reason_offers(parent: QWidget, session: Session, table: str, cells: Cells) -> list[Offer]:
    def leave(reason: str) -> None:
        if not reason.strip():
            raise Problem(msg("Give a reason for leaving it out. It is printed with the results."))

        def step(workspace: Workspace) -> Workspace:
            for column, row_ids in cells:
                workspace = leave_out(workspace, table, row_ids, column, reason)
            return workspace

        session.edit(step)

    def offer(reason: str) -> Offer:
        return reason, lambda: leave(reason)

    return [
        *(offer(say(each)) for each in _REASONS),
        (msg("Another reason…"), lambda: ReasonDialog(parent.window(), leave).open()),
    ]


def put_back_offer(session: Session, table: Table, cells: Cells) -> Offer | None:
    """None if none of the cells is left out."""
    if not any(
        each.row_id in row_ids and (None in (column, each.column) or column == each.column)
        for column, row_ids in ((column, set(row_ids)) for column, row_ids in cells)
        for each in table.left_out
    ):
        return None

    def step(workspace: Workspace) -> Workspace:
        for column, row_ids in cells:
            workspace = put_back(workspace, table.name, row_ids, column)
        return workspace

    return msg("Put back"), lambda: session.edit(step)
