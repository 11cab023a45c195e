"""What a card can ask of the rest of the window."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from calc_tools.workspace.state import Card
from gui.session import Session


class CardActions(QObject):
    highlight = Signal(str, object, object)  # a table's name, row ids, and the names of columns
    export = Signal(object, str)  # a card's id; a format, or "" for the dialog
    copy = Signal(object)  # a Report
    copy_chart = Signal(object, object)  # a Chart, and its Translator
    save_chart = Signal(object, object)
    copy_table = Signal(object, object)
    print_card = Signal(int)
    save_formula = Signal(str)
    reveal = Signal(object)  # a widget of a card, to be scrolled into view

    def __init__(self, session: Session, footer: Callable[[Card], QWidget] = lambda card: QWidget()) -> None:
        super().__init__(session)
        self.session = session
        self.footer = footer  # says who answered, with a model's words
