"""Light and dark, and the size of type. The hues of the levels are ones that colour-blind readers tell apart."""

from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

from calc_tools.export.fonts import FONT_FAMILIES
from gui.look.words import language

FOLDER = Path(__file__).parent
TEXT_SIZES = (90, 100, 115, 130, 150, 175)  # per cent
_TYPE_PIXELS = 13


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    raised: str
    line: str
    border: str
    ink: str
    faint: str
    hint: str
    accent: str
    accent_fill: str
    selected: str
    highlight: str
    info: str
    info_ground: str
    good: str
    good_ground: str
    warning: str
    warning_ground: str
    bad: str
    bad_ground: str
    on_accent: str = "#FFFFFF"

    def of(self, name: str) -> QColor:
        return QColor(getattr(self, name))


LIGHT = Colours(
    window="#EFF2F6", surface="#FFFFFF", raised="#F6F8FA", line="#E1E5EA", border="#BCC4CE",
    ink="#1F2328", faint="#57606A", hint="#7A848F",
    accent="#14589E", accent_fill="#1763B0", selected="#D9E9FB", highlight="#FFE98A",
    info="#14589E", info_ground="#EAF2FB", good="#00694C", good_ground="#E4F5EE",
    warning="#855600", warning_ground="#FFF4D9", bad="#B03400", bad_ground="#FDE9E0",
)  # fmt: skip
DARK = Colours(
    window="#17191D", surface="#22262B", raised="#2A2F36", line="#363C45", border="#56606C",
    ink="#E6E9ED", faint="#AAB2BC", hint="#868F9A",
    accent="#7DB9F5", accent_fill="#2570BD", selected="#27476A", highlight="#5E5010",
    info="#7DB9F5", info_ground="#223246", good="#52D6AE", good_ground="#1B3932",
    warning="#F2BE55", warning_ground="#40351B", bad="#FF9C70", bad_ground="#4A2A1F",
)  # fmt: skip
_colours, _scale = LIGHT, 1.0


def colours() -> Colours:
    return _colours


def px(pixels: float) -> int:
    """A length that grows with the type."""
    return round(pixels * _scale)


def application() -> QApplication:
    return cast(QApplication, QApplication.instance())


def apply_theme(name: str, text_size: int) -> None:
    """`name` is "light", "dark", or else the system's choice is followed."""
    global _colours, _scale
    app, hints = application(), application().styleHints()
    asked = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}.get(name, Qt.ColorScheme.Unknown)
    hints.setColorScheme(asked)  # Windows then draws the title bar to match
    _colours = DARK if Qt.ColorScheme.Dark in (asked, hints.colorScheme()) and name != "light" else LIGHT
    _scale = text_size / 100
    font = QFont()
    font.setFamilies(list(FONT_FAMILIES[language()]))
    font.setPixelSize(px(_TYPE_PIXELS))
    sizes = {f"px{size}": f"{px(size)}px" for size in (12, 13, 14, 15, 16, 19, 26)}
    sheet = Template((FOLDER / "style.qss").read_text(encoding="utf-8"))
    style = sheet.substitute(asdict(_colours) | sizes, icons=(FOLDER / "icons").as_posix())
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setFont(font)
    if style != app.styleSheet():
        app.setPalette(_palette(_colours))
        app.setStyleSheet(style)


def _palette(colours: Colours) -> QPalette:
    palette, role = QPalette(colours.of("raised"), colours.of("window")), QPalette.ColorRole
    inks = (role.WindowText, role.Text, role.ButtonText)
    named = {
        role.Base: "surface", role.AlternateBase: "raised", role.Highlight: "selected", role.HighlightedText: "ink",
        role.PlaceholderText: "hint", role.Link: "accent", role.Accent: "accent_fill",
        role.ToolTipBase: "surface", role.ToolTipText: "ink",
    }  # fmt: skip
    for each, name in (named | dict.fromkeys(inks, "ink")).items():
        palette.setColor(each, colours.of(name))
    for each in inks:
        palette.setColor(QPalette.ColorGroup.Disabled, each, colours.of("border"))
    return palette
