"""What the empty window shows: three ways in on the left, and on the right what can be asked."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QSizePolicy, QWidget

from calc_tools.model.message import Message, Shown, msg
from calc_tools.samples import SAMPLES
from gui.look.icon import application_icon, icon
from gui.look.layouts import row, stack
from gui.look.theme import px
from gui.look.widgets import Act, Clickable, button, label, sign, styled, tip
from gui.look.words import language, say

if TYPE_CHECKING:
    from gui.window import Window

_MOST_RECENT = 4
EXAMPLES = (
    msg("Standard deviation and deviation scores of 90, 70, 40, 65"),
    msg("100 × cos 30°"),
    msg("What is Cpk?"),
)


def _centred(content: QWidget, width: int, look: str = "") -> QScrollArea:
    page, area = styled(QWidget(), look), QScrollArea()
    content.setMaximumWidth(px(width))
    middle = row(None, content, None)
    middle.setStretch(1, 100)
    stack(None, middle, None, on=page, margins=(24, 12))
    area.setWidget(page)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def _way(icon_name: str, title: Message, hint: Message, act: Act) -> QWidget:
    way, mark = Clickable(title, "way"), sign(icon_name, "accent", 30)
    mark.setAlignment(Qt.AlignmentFlag.AlignVCenter)
    row(mark, stack(label(title, "heading"), label(hint, "faint"), gap=0), on=way, gap=14, margins=(16, 11))
    way.clicked.connect(act)
    return way


def _link(text: Shown, icon_name: str, act: Act) -> QWidget:
    link = button(text, act, "row")
    link.setIcon(icon(icon_name))
    link.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    return link


def welcome_page(window: Window) -> QWidget:
    logo, content = QLabel(), QWidget()
    logo.setPixmap(application_icon().pixmap(px(54)))
    name = stack(
        label(msg("Kenzan"), "brand"), label(msg("Numbers that you can check, from your own sheets."), "faint"), gap=0
    )
    samples = [_link(each.title, "sample", partial(window.open_files, [each.path(language())])) for each in SAMPLES]
    blank = _link(msg("Type into an empty table"), "table", partial(window.run, "blank"))
    lists = row(stack(label(msg("Try a sample"), "strong"), *samples, blank, None, gap=1), gap=16)
    if recent := window.preferences.recent[:_MOST_RECENT]:
        column = stack(label(msg("Recent files"), "strong"), gap=1)
        for path in recent:
            link = _link(path.name, "page", partial(window.open_files, [path]))
            link.setToolTip(tip(str(path)))
            column.addWidget(link)
        column.addStretch()
        lists.addLayout(column)
        lists.setStretch(0, 1)
        lists.setStretch(1, 1)
    paste, browse = partial(window.run, "paste_table"), partial(window.run, "open")
    stack(
        row(logo, name, gap=14, margins=(0, 8)),
        _way("paste", msg("Paste from Excel"), msg("Copy the cells with their headings, and press Ctrl+V."), paste),
        _way("open", msg("Drop a file here, or open one"), msg("Excel, CSV or a Kenzan project, as it is."), browse),
        lists,
        on=content,
        gap=12,
    )
    return _centred(content, 470, "surface")


def hint_page(window: Window) -> QWidget:
    content, mark = QWidget(), sign("chart", "border", 44)
    lines = label(msg("Results appear here"), "heading"), label(msg("You can also ask without any data:"), "faint")
    examples = [_link(text, "send", partial(window.ask, say(text))) for text in EXAMPLES]
    stack(mark, *lines, *examples, on=content, gap=4)
    return _centred(content, 380)
