"""A model's part on screen: its steps as they run, and its words, which stand apart from Kenzan's."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QWidget

from calc_tools.assistant.answer import Step
from calc_tools.model.message import Shown, msg
from gui.look.layouts import discard, empty, row, stack
from gui.look.widgets import Act, button, copyable, label, sign, styled
from gui.model.trace import SIGNS

_MOST_STEPS = 5


def model_words(model: str, sentences: Sequence[Shown]) -> QWidget:
    panel = styled(QFrame(), "panel")
    title = msg("In the words of the model {model}. The values in brackets are Kenzan's own.", model=model)
    stack(label(title, "small"), *map(copyable, sentences), on=panel, gap=2, margins=(9, 6))
    return panel


class LiveView(QFrame):
    def __init__(self, question: str, model: str, stop: Act) -> None:
        super().__init__()
        self._model = model
        self._steps, self._words, self._lines = stack(gap=2), stack(), list[QWidget]()
        asked = label(msg("“{question}”", question=question[:120]), "faint")
        top = row(asked, button(msg("Stop"), stop, "chip"))
        stack(top, self._steps, self._words, on=styled(self, "card"), gap=4, margins=(10, 7))

    def add_step(self, step: Step) -> None:
        line = QWidget()
        row(sign(*SIGNS[step.kind], 16), label(step.title), on=line)
        self._steps.addWidget(line)
        self._lines.append(line)
        if len(self._lines) > _MOST_STEPS:
            discard(self._lines.pop(0))

    def show_words(self, sentences: Sequence[str]) -> None:
        empty(self._words)
        if sentences:
            self._words.addWidget(model_words(self._model, sentences))
