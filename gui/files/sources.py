"""The files behind the open tables: what was noticed in reading them, and reading them again."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from calc_tools.model.message import msg
from calc_tools.model.problem import Problem, Progress
from calc_tools.model.report import LEVELS
from calc_tools.sheets.corrections import Corrections
from calc_tools.sheets.notes import Note
from calc_tools.sheets.reading import Reading, read_file, read_paste
from calc_tools.workspace.opening import has_edits, reload, remember_corrections
from calc_tools.workspace.state import OpenedFile, Workspace
from gui.background import Runner
from gui.look.layouts import empty
from gui.look.widgets import Banner, Offer, copyable
from gui.look.words import language
from gui.sheet.dialog import SheetDialog

if TYPE_CHECKING:
    from gui.workbench import Workbench

_LOOK_EVERY = 2000  # milliseconds. Asking, unlike watching, works on shared folders and keeps no folder locked.
_LOSES_EDITS = msg("Reading it again drops the edits and added rows made here. Undo brings them back.")


def stamp_of(path: str) -> object:
    """Changes when the file is saved. None while it is not there, as in the midst of Excel's saving."""
    try:
        found = Path(path).stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size


@dataclass(eq=False)
class _Read:
    path: str
    corrections: Corrections  # the very object that the workspace holds, which tells two pastes apart
    notes: tuple[Note, ...]
    formats: Mapping[str, bytes] | None
    dismissed: bool = False


class Sources(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._session = bench, bench.session
        self._reads: list[_Read] = []
        self._stamps: dict[str, object] = {}
        self._shown: tuple[_Read | None, str] | None = None
        self.watcher = Runner(self)
        self._timer = QTimer(self, interval=_LOOK_EVERY)
        self._timer.timeout.connect(self.look_for_changes)
        self._timer.start()

    def close(self) -> None:
        self._timer.stop()

    def note(
        self, reading: Reading, path: Path | None, formats: Mapping[str, bytes] | None = None, stamp: object = None
    ) -> None:
        place = str(path.resolve()) if path else ""
        self._reads.append(_Read(place, reading.corrections, reading.notes, formats))
        self._stamps[place] = stamp

    def _current(self) -> OpenedFile | None:
        return self._session.workspace.file_of(self._bench.data.table.name)

    def _read_of(self, opened: OpenedFile | None) -> _Read | None:
        same = (each for each in reversed(self._reads) if opened and each.corrections is opened.corrections)
        return next((each for each in same if opened and each.path == opened.path), None)

    def forget_shown_notes(self) -> None:
        self._shown = None

    def show_notes(self) -> None:
        """The most pressing note stands above the grid, with its answers to click."""
        data, opened = self._bench.data, self._current()
        read = self._read_of(opened)
        data.reading_button.setVisible(bool(opened and (opened.path or read)))
        if self._shown == (read, data.table.name):
            return
        self._shown = read, data.table.name
        empty(data.notes_place)
        sheets = {"", *(source.sheet for source in data.table.sources)}
        notes = [note for note in read.notes if note.sheet in sheets] if read and not read.dismissed else []
        if not (notes and opened and read):
            return
        first = max(notes, key=lambda note: (bool(note.choices), LEVELS.index(note.level)))
        offers: list[Offer] = [
            (choice.label, partial(self._read_again, opened, opened.corrections.model_copy(update=choice.changes)))
            for choice in first.choices
        ]
        if len(notes) > 1:
            offers.append((msg("All {count} notes", count=len(notes)), self.correct))
        banner = Banner(first.level, copyable(first.text), offers=offers, closable=True)
        banner.closed.connect(lambda: setattr(read, "dismissed", True))
        data.notes_place.addWidget(banner)

    def _read(self, opened: OpenedFile, corrections: Corrections, progress: Progress) -> Reading:
        if opened.path:
            return read_file(opened.path, corrections, sheet=opened.sheet, progress=progress)
        if (read := self._read_of(opened)) and read.formats:
            return read_paste(read.formats, corrections, progress=progress, language=language())
        raise Problem(msg("This table was typed, calculated or pasted earlier, so there is no sheet to read again."))

    def correct(self) -> None:
        opened = self._current() or OpenedFile(tables={})

        def show(reading: Reading) -> None:
            dialog = SheetDialog(self._bench.window, reading, partial(self._read, opened))
            dialog.corrected.connect(lambda corrected: self._read_again(opened, corrected.corrections))
            dialog.open()

        self._bench.runner.start(partial(self._read, opened, opened.corrections), show, label=msg("Reading…"))

    def reload_current(self) -> None:
        if opened := self._current():
            self._read_again(opened, opened.corrections)

    def _read_again(self, opened: OpenedFile, corrections: Corrections, agreed: bool = False) -> None:
        notices, earlier = self._bench.window.notices, self._read_of(opened)
        if has_edits(self._session.workspace, opened) and not agreed:
            again = partial(self._read_again, opened, corrections, True)
            notices.tell(f"source {opened.path}", "warning", _LOSES_EDITS, offers=[(msg("Read it again"), again)])
            return

        def work(progress: Progress) -> tuple[object, Reading]:
            stamp, reading = stamp_of(opened.path), self._read(opened, corrections, progress)
            if corrections != opened.corrections:
                remember_corrections(reading)
            return stamp, reading

        def done(found: tuple[object, Reading]) -> None:
            stamp, reading = found

            def step(workspace: Workspace) -> Workspace:
                now = (
                    each for each in workspace.files if each.path == opened.path and each.tables.keys() & opened.tables
                )
                return next((reload(workspace, each, reading) for each in now), workspace)

            self.note(reading, Path(opened.path) if opened.path else None, earlier.formats if earlier else None, stamp)
            notices.withdraw(f"source {opened.path}")
            self._session.edit(step, lambda: self._bench.window.status.tell(msg("The sheet was read again.")))

        self._bench.runner.start(work, done, label=msg("Reading…"))

    def look_for_changes(self) -> None:
        paths = {each.path for each in self._session.workspace.files if each.path}
        if paths and not self.watcher.jobs and not self._bench.runner.jobs:
            known = dict(self._stamps)
            self.watcher.start(lambda _: {path: stamp_of(path) for path in paths}, partial(self._compare, known))

    def _compare(self, known: dict[str, object], stamps: dict[str, object]) -> None:
        workspace = self._session.workspace
        for opened in workspace.files:
            before, now = known.get(opened.path), stamps.get(opened.path)
            if now is None or now == before or before != self._stamps.get(opened.path):
                continue
            self._stamps[opened.path] = now
            if before is not None:
                text = msg("{file} has been saved again since it was read.", file=Path(opened.path).name)
                edited = has_edits(workspace, opened)
                offers = [(msg("Read it again"), partial(self._read_again, opened, opened.corrections, edited))]
                lines = [text, _LOSES_EDITS] if edited else [text]
                self._bench.window.notices.tell(f"source {opened.path}", "warning", *lines, offers=offers)
