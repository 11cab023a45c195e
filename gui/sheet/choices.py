"""A drop-down list whose entries stand for values."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QComboBox

from calc_tools.model.message import Shown
from gui.look.words import say


class Choices[Value](QComboBox):
    """`chosen` is called for the user's choices alone."""

    def __init__(self, options: Mapping[Value, Shown], chosen: Callable[[Value], object]) -> None:
        super().__init__()
        self._values = list(options)
        self.addItems([say(text) for text in options.values()])
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(lambda index: chosen(self._values[index]))

    def show_value(self, value: Value) -> None:
        self.setCurrentIndex(self._values.index(value) if value in self._values else -1)
