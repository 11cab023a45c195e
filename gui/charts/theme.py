"""The grounds, inks and fonts of charts and printed pages."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPen

from calc_tools.export.chart_style import Dash, Look
from calc_tools.export.fonts import FONT_FAMILIES
from calc_tools.model.message import Language


@dataclass(frozen=True)
class Theme:
    dark: bool
    ground: str
    ink: str
    faint_ink: str
    grid: str
    frame: str


LIGHT = Theme(False, "#FFFFFF", "#1F2328", "#57606A", "#ECEEF1", "#B4BAC2")
DARK = Theme(True, "#22262B", "#E6E9ED", "#AAB2BC", "#343A42", "#5C646E")
_DASHES: dict[Dash, list[float]] = {"solid": [], "dash": [5, 3], "dot": [1.5, 2], "dash_dot": [6, 2, 1.5, 2]}


def font_for(language: Language, pixels: int, bold: bool = False) -> QFont:
    """Sized in pixels and unhinted, so that text measures the same on every device."""
    font = QFont()
    font.setFamilies(list(FONT_FAMILIES[language]))
    font.setPixelSize(pixels)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def pen_for(look: Look) -> QPen:
    pen = QPen(QColor(look.colour), look.width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if _DASHES[look.dash]:
        pen.setDashPattern(_DASHES[look.dash])
    return pen


def faded(colour: str, opacity: float) -> QColor:
    found = QColor(colour)
    found.setAlphaF(opacity)
    return found
