"""The application's icon as pictures."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from packing.tools import ROOT, run

SVG = ROOT / "gui" / "look" / "icons" / "kenzan.svg"


def write_png(path: Path, size: int) -> Path:
    image = QImage(size, size, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(SVG)).render(painter)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(str(path))
    return path


def write_ico(path: Path) -> None:
    """With the sizes that Windows asks for from 100% to 200%."""
    run("convert", *(write_png(path.with_name(f"{size}.png"), size) for size in (16, 20, 24, 32, 48, 64, 256)), path)


def write_banner(path: Path) -> None:
    """For the installer's first and last page, at twice its size so that it stays sharp when scaled."""
    icon = write_png(path.with_suffix(".png"), 200)
    run("convert", "-size", "328x628", "xc:#E8F1FA", icon, "-geometry", "+64+90", "-composite", f"BMP3:{path}")
