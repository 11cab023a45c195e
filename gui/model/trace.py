"""Every request as it was sent, and every call with its arguments and result."""

import json
from collections.abc import Sequence

from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from calc_tools.assistant.answer import Step
from calc_tools.model.message import msg
from gui.look.dialog import Dialog
from gui.look.icon import icon
from gui.look.layouts import row
from gui.look.theme import px
from gui.look.widgets import label, named
from gui.look.words import say

SIGNS = {"sent": ("send", "accent"), "done": ("chart", "accent"), "refused": ("warning", "warning")}  # icon and ink


def _readable(step: Step) -> str:
    if step.kind != "sent":
        return step.detail
    return json.dumps(json.loads(step.detail), ensure_ascii=False, indent=1).replace("\\n", "\n")


class TraceDialog(Dialog):
    def __init__(self, parent: QWidget, steps: Sequence[Step]) -> None:
        super().__init__(parent, msg("Trace"), 900)
        self.steps, self.detail = named(QListWidget(), msg("Steps")), named(QPlainTextEdit(readOnly=True), msg("Trace"))
        for step in steps:
            QListWidgetItem(icon(*SIGNS[step.kind]), say(step.title), self.steps)
        self.steps.setFixedWidth(px(240))
        self.detail.setMinimumHeight(px(380))
        self.steps.currentRowChanged.connect(lambda at: self.detail.setPlainText(_readable(steps[at])))
        self.steps.setCurrentRow(0)
        about = msg(
            "All that was sent to the model, and each call that it made. A call with a warning sign was refused, "
            "and none of its numbers was used."
        )
        self.lay_out(label(about, "faint"), row(self.steps, self.detail))
