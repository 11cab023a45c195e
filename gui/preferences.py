"""What the window remembers on this PC. The plant's conventions are elsewhere: they are the same on every PC."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from calc_tools.model.language import system_language
from calc_tools.model.message import LANGUAGES, Language
from calc_tools.workspace.home import home
from gui.look.theme import TEXT_SIZES

_MOST_RECENT = 10


class Preferences:
    def __init__(self) -> None:
        self._stored = QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)

    def keep(self, key: str, value: object) -> None:
        self._stored.setValue(key, value)

    def text(self, key: str) -> str:
        return str(self._stored.value(key, ""))

    def state(self, key: str) -> QByteArray:
        found = self._stored.value(key)
        return found if isinstance(found, QByteArray) else QByteArray()

    @property
    def language(self) -> Language:
        return next((each for each in LANGUAGES if each == self.text("language")), None) or system_language()

    @property
    def text_size(self) -> int:
        return next((size for size in TEXT_SIZES if str(size) == self.text("text_size")), 100)

    @property
    def recent(self) -> list[Path]:
        return [Path(name) for name in self.text("recent").splitlines()]

    @property
    def folder(self) -> Path:
        """Where a file dialog starts."""
        return self.recent[0].parent if self.recent else Path.home()

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self.keep("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
