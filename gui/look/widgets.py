"""Small widgets in the window's style. All take text as plain text, since much of it comes from sheets."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QLabel, QMenu, QPushButton, QSizePolicy, QToolButton, QWidget

from calc_tools.model.message import Shown, msg
from gui.look.icon import icon, icon_size, picture
from gui.look.layouts import Flow, discard, row, stack
from gui.look.words import caption, say

Act = Callable[[], object]
ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
Offer = tuple[Shown, Act]  # a button's words, and what it does


def styled[Widget: QWidget](widget: Widget, look: str) -> Widget:
    """The looks are in style.qss."""
    widget.setProperty("look", look)
    return widget


def named[Widget: QWidget](widget: Widget, name: Shown) -> Widget:
    widget.setAccessibleName(say(name))
    return widget


def tip(text: Shown) -> str:
    """A tooltip would take anything that looks like markup for markup."""
    return f"<p style='white-space:pre-wrap'>{escape(say(text))}</p>"


def label(text: Shown, look: str = "", wrap: bool = True) -> QLabel:
    found = styled(QLabel(), look)
    found.setTextFormat(Qt.TextFormat.PlainText)
    found.setText(say(text))
    if wrap:
        found.setMinimumWidth(1)  # a long name without spaces must not widen the window
        found.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        found.setWordWrap(True)
    return found


def copyable(text: Shown, look: str = "") -> QLabel:
    found = label(text, look)
    found.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    found.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
    return found


def sign(name: str, ink: str = "faint", size: int = 18) -> QLabel:
    found = QLabel()
    found.setPixmap(picture(name, ink, size))
    found.setAlignment(Qt.AlignmentFlag.AlignTop)
    found.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
    return found


class _Button(QPushButton):
    """Enter presses the button that has the focus, and not the dialog's default one."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.click()
        else:
            super().keyPressEvent(event)


class _Tool(QToolButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: Shown, act: Act, look: str = "") -> QPushButton:
    found = named(styled(_Button(caption(text)), look), text)
    found.setAutoDefault(False)
    found.clicked.connect(lambda: act())
    return found


def tool(icon_name: str, name: Shown, act: Act | None = None, text: Shown = "") -> QToolButton:
    found = named(_Tool(), name)
    found.setIcon(icon(icon_name))
    found.setIconSize(icon_size())
    found.setToolTip(tip(name))
    if text:
        found.setText(caption(text))
        found.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if act:
        found.clicked.connect(lambda: act())
    return found


def add_item(menu: QMenu, text: Shown, act: Act, icon_name: str = "") -> QAction:
    action = menu.addAction(caption(text))
    if icon_name:
        action.setIcon(icon(icon_name))
    action.triggered.connect(lambda: act())
    return action


def popup(parent: QWidget, place: QPoint, fill: Callable[[QMenu], object]) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    fill(menu)
    menu.popup(place)


class Clickable(QFrame):
    """A button that holds other widgets, so that its text can wrap."""

    clicked = Signal()

    def __init__(self, name: Shown, look: str = "clickable") -> None:
        super().__init__()
        named(styled(self, look), name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.setAccepted(event.button() == Qt.MouseButton.LeftButton)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.rect().contains(event.position().toPoint()):
            self.clicked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, *ENTER):
            self.clicked.emit()
        else:
            super().keyPressEvent(event)


class Disclosure(QWidget):
    """A heading that opens. What it holds is made when it is first opened."""

    toggled = Signal(bool)

    def __init__(self, title: Shown, make: Callable[[], QWidget], opened: bool = False) -> None:
        super().__init__()
        self._make = make
        self.content: QWidget | None = None
        self.button = styled(tool("right", title, text=title), "link")
        self.button.setToolTip("")
        self.button.setCheckable(True)
        self.button.toggled.connect(self._open)
        self._layout = stack(row(self.button, None), on=self, gap=3)
        self.button.setChecked(opened)

    def _open(self, opened: bool) -> None:
        if self.content is None:
            self.content = self._make()
            self._layout.addWidget(self.content)
        self.content.setVisible(opened)
        self.button.setIcon(icon("down" if opened else "right"))
        self.toggled.emit(opened)


class Banner(QFrame):
    """Words on the colour of their level, with the level's sign, and buttons for what can be done next."""

    closed = Signal()

    def __init__(self, level: str, *lines: QWidget, offers: Sequence[Offer] = (), closable: bool = False) -> None:
        super().__init__()
        styled(self, "banner").setProperty("level", level)
        self.words = stack(*lines, gap=3)
        self.offers = [button(text, act, "chip") for text, act in offers]
        if offers:
            self.words.addLayout(Flow(*self.offers))
        layout = row(sign(level, level, 20), self.words, on=self, gap=8, margins=(10, 7))
        if closable:
            closer = tool("close", msg("Close"), self.dismiss)
            closer.setIconSize(icon_size() * 0.75)
            layout.addWidget(closer, alignment=Qt.AlignmentFlag.AlignTop)

    def dismiss(self) -> None:
        self.closed.emit()
        discard(self)
