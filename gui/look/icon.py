"""Line icons in the theme's inks."""

from functools import cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from gui.look.theme import FOLDER, application, colours, px

_SIZE = 18


def icon_size() -> QSize:
    return QSize(px(_SIZE), px(_SIZE))


def picture(name: str, ink: str = "faint", size: int = _SIZE) -> QPixmap:
    """`ink` names one of the theme's colours."""
    return _drawn(name, getattr(colours(), ink), px(size), application().devicePixelRatio())


def icon(name: str, ink: str = "faint") -> QIcon:
    found = QIcon(picture(name, ink))
    found.addPixmap(picture(name, "border"), QIcon.Mode.Disabled)
    return found


def application_icon() -> QIcon:
    return QIcon(str(FOLDER / "icons" / "kenzan.svg"))


@cache
def _drawn(name: str, colour: str, size: int, ratio: float) -> QPixmap:
    drawing = (FOLDER / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    pixmap = QPixmap(QSize(size, size) * ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing).render(painter)
    pixmap.setDevicePixelRatio(ratio)
    return pixmap
