"""The system's file dialogs, opened without blocking."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from calc_tools.model.message import Shown, msg
from gui.look.words import say

Kind = tuple[Shown, Sequence[str]]  # the name of a kind of file, and its endings with their dots


def file_dialog(parent: QWidget, title: Shown, folder: Path, kinds: Sequence[Kind]) -> QFileDialog:
    filters = (f"{say(name)} ({' '.join(f'*{ending}' for ending in endings)})" for name, endings in kinds)
    dialog = QFileDialog(parent, say(title), str(folder), ";;".join(filters))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Qt's own catalogs lack these two.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, say(msg("Folder:")))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, say(msg("Kind of file:")))
    return dialog


def choose_files(
    parent: QWidget, title: Shown, folder: Path, kind: Kind, chosen: Callable[[list[Path]], object], many: bool = False
) -> None:
    dialog = file_dialog(parent, title, folder, [kind, (msg("All files"), [""])])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles if many else QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: chosen([Path(name) for name in dialog.selectedFiles()]))
    dialog.open()


def choose_target(parent: QWidget, title: Shown, proposed: Path, kind: Kind, chosen: Callable[[Path], object]) -> None:
    dialog = file_dialog(parent, title, proposed.parent, [kind])
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(kind[1][0])
    dialog.selectFile(proposed.name)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()
