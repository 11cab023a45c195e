"""Bring data in: by paste, drop or Open, as a new table or as the next file of a project."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from calc_tools import samples
from calc_tools.export.outline import shortened
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.problem import Problem, Progress
from calc_tools.sheets.reading import Reading, read_paste
from calc_tools.workspace.appending import add_to_history
from calc_tools.workspace.batch import DATA_SUFFIXES
from calc_tools.workspace.blocks import as_pasted, has_typed_heading
from calc_tools.workspace.cards import add_overview
from calc_tools.workspace.combining import combine, tables_alike
from calc_tools.workspace.opening import add_reading, read_as_remembered, read_known_file
from calc_tools.workspace.project import SUFFIX
from calc_tools.workspace.repeat import continuations, read_for, repeat
from calc_tools.workspace.reshaping import add_empty_table, close_table
from calc_tools.workspace.state import Workspace
from gui.clipboard import files_in, formats_of
from gui.files.dialogs import choose_files
from gui.files.sources import stamp_of
from gui.look.widgets import Offer
from gui.look.words import language, say

if TYPE_CHECKING:
    from gui.workbench import Workbench

Way = Literal["beside", "repeat", "append"]
_WAYS: dict[Way, Message] = {
    "repeat": msg("Run the same analyses on this file"),
    "append": msg("Add its rows to the history"),
    "beside": msg("Open it as another table"),
}
_MOST_OVERVIEWS, _MOST_LINES = 12, 4


class Opener(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._session, self._window = bench, bench.session, bench.window

    def browse(self, way: Way | None = None) -> None:
        kind = msg("Sheets and projects"), (*DATA_SUFFIXES, SUFFIX)
        title = _WAYS[way] if way else msg("Open")
        folder = self._window.preferences.folder
        choose_files(self._window, title, folder, kind, lambda paths: self.open_files(paths, way), way != "repeat")

    def open_files(self, paths: Sequence[Path], way: Way | None = None) -> None:
        """A project comes first, and then each data file in turn."""
        self._window.notices.withdraw("problem")
        projects = [path for path in paths if path.suffix.lower() == SUFFIX]
        data = [path for path in paths if path not in projects]
        if projects:
            self._bench.project.open(projects[0], lambda: self._open_each(data, way, len(data) == 1))
        else:
            self._open_each(data, way, len(data) == 1)

    def _open_each(self, paths: Sequence[Path], way: Way | None, alone: bool) -> None:
        if not paths:
            return
        path, bench, before = paths[0], self._bench, self._session.workspace
        carry_on = partial(self._open_each, paths[1:], way, alone)
        expected = bool(way or bench.project.path) and bool(before.tables)

        def read(progress: Progress) -> tuple[Reading, bool, object]:
            stamp = stamp_of(str(path))
            if expected:
                reading = read_for(before, path, progress=progress)
                if continuations(before, reading) or way:
                    return reading, True, stamp
            reading = read_known_file(path, progress=progress)
            return reading, bool(before.tables and continuations(before, reading)), stamp

        def done(found: tuple[Reading, bool, object]) -> None:
            reading, continues, stamp = found
            bench.sources.note(reading, path, stamp=stamp)
            if not path.resolve().is_relative_to(Path(samples.__file__).resolve().parent):
                self._window.preferences.remember(path)
            # Repeating sets the open work aside, so it is done unasked only where that work is safe in its file.
            repeats = continues and alone and bench.project.path and not bench.project.is_modified
            self._take(
                reading, path, way or ("repeat" if repeats else "beside"), continues and alone and not way, carry_on
            )

        def failed(problem: Problem) -> None:
            self._window.notices.tell("problem" if alone else str(path), "warning", path.name, problem.message)
            carry_on()

        bench.runner.start(read, done, failed, msg("Reading {file}…", file=path.name))

    def _take(
        self, reading: Reading, path: Path, way: Way, offer_others: bool, then: Callable[[], object] = tuple
    ) -> None:
        said: list[Shown] = []
        warnings: list[Shown] = []
        was_detached = self._bench.project.detached

        def step(workspace: Workspace) -> Workspace:
            if way == "beside":
                said.append(msg("{file} has the same form as the open data.", file=path.name))
                return _with_overviews(add_reading(workspace, reading, path))
            if way == "append":
                appended = add_to_history(workspace, reading)
                said.append(appended.in_words())
                warnings.extend(appended.changes)
                return appended.workspace
            repeated = repeat(workspace, reading, path)
            said.extend((msg("The same analyses were run on {file}.", file=path.name), *repeated.remarks))
            warnings.extend(repeated.differences)
            return repeated.workspace

        def instead(other: Way) -> None:
            if self._session.workspace is not before:
                self._session.take_back()
            self._bench.project.detached = was_detached
            self._take(reading, path, other, offer_others=False)

        def done() -> None:
            self._bench.project.detached |= way == "repeat"
            self._show_start(way)
            if offer_others or way != "beside":
                offers: list[Offer] = [
                    (text, partial(instead, key)) for key, text in _WAYS.items() if key != way and offer_others
                ]
                if len(warnings) > _MOST_LINES:
                    offers.append((msg("Show all"), partial(self._bench.help.show_lines, path.name, warnings)))
                lines = *said, *shortened(warnings, _MOST_LINES)
                self._bench.tell_of_step("warning" if warnings else "info", *lines, offers=offers)
            else:
                self._offer_to_combine()
            then()

        def failed(problem: Problem) -> None:
            offers = [(_WAYS["beside"], lambda: self._take(reading, path, "beside", offer_others=False))]
            self._window.notices.tell("problem", "warning", path.name, problem.message, offers=offers)
            then()

        before = self._session.workspace
        self._session.edit(step, done, failed)

    def _offer_to_combine(self) -> None:
        workspace = self._session.workspace
        name = next(iter(workspace.files[-1].tables))
        if (count := len(tables_alike(workspace, name))) > 1:
            offers = [(msg("Join them into one table"), partial(self.combine, name))]
            self._bench.tell_of_step("info", msg("{count} open tables have the same form.", count=count), offers=offers)

    def combine(self, name: str = "") -> None:
        chosen = name or self._bench.data.table.name
        self._session.edit(
            lambda workspace: combine(workspace, chosen),
            lambda: self._session.card_added.emit(self._session.workspace.cards[-1].id, False),
        )

    def _show_start(self, way: Way = "beside") -> None:
        workspace = self._session.workspace
        fresh = workspace.files[-1].tables if way == "beside" else None
        if cards := [c for c in workspace.cards if c.request and (fresh is None or c.request.table in fresh)]:
            self._session.card_added.emit(cards[0].id, False)
        self._window.ask_box.setFocus()

    def paste(self, in_place_of: str = "") -> None:
        source = QApplication.clipboard().mimeData()
        if source is not None and (paths := files_in(source)):
            self.open_files(paths)
            return
        self._read_cells({} if source is None else formats_of(source), in_place_of)

    def offer_heading(self) -> None:
        name, notices = self._bench.data.table.name, self._window.notices
        if not has_typed_heading(self._session.workspace, name):
            notices.withdraw("heading")
        elif "heading" not in notices.told:
            text = msg("The first row looks like headings. While it is data, the numbers under it count as text.")

            def take() -> None:
                self._read_cells(as_pasted(self._session.workspace.table(name)), name)

            notices.tell("heading", "info", text, offers=[(msg("Make it the headings"), take)])

    def _read_cells(self, formats: Mapping[str, bytes], in_place_of: str) -> None:
        self._window.notices.withdraw("problem")

        def read(progress: Progress) -> Reading:
            return read_as_remembered(partial(read_paste, formats, progress=progress, language=language()))

        def done(reading: Reading) -> None:
            self._bench.sources.note(reading, None, formats)
            self._session.edit(
                lambda workspace: _with_overviews(add_reading(close_table(workspace, in_place_of), reading)),
                self._show_start,
            )

        self._bench.runner.start(read, done, label=msg("Reading…"))

    def open_blank(self) -> None:
        def start_typing() -> None:
            self._bench.data.grid.select_block(range(1), range(1))
            self._bench.data.grid.setFocus()

        name = say(msg("New table"))
        self._session.edit(lambda workspace: add_empty_table(workspace, name, rows=1, columns=1), start_typing)


def _with_overviews(workspace: Workspace) -> Workspace:
    for name in list(workspace.files[-1].tables)[:_MOST_OVERVIEWS]:
        workspace = add_overview(workspace, name)
    return workspace
