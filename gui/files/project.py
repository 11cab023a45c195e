"""The project file, and the copy that outlives a crash."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, QUrl
from PySide6.QtGui import QDesktopServices

from calc_tools.model.change import change_table
from calc_tools.model.message import Translator, msg
from calc_tools.model.problem import Problem
from calc_tools.workspace.project import SUFFIX, open_project, save_project
from calc_tools.workspace.recovery import Recovery, abandoned_work
from calc_tools.workspace.state import Workspace
from gui.background import Runner
from gui.cards.table import ResultGrid
from gui.files.dialogs import choose_target
from gui.look.dialog import Dialog
from gui.look.widgets import button, label
from gui.look.words import language

if TYPE_CHECKING:
    from gui.workbench import Workbench

_KEEP_AFTER = 1500  # milliseconds
Then = Callable[[], object]


def reveal(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


class Project(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._session, self._window = bench, bench.session, bench.window
        self.path: Path | None = None
        self.detached = False  # the work is now another file's, so Save must not write it over the project's own data
        self._saved = self._kept = self._session.workspace
        self._given_up: Workspace | None = None
        self._recovered = False
        self._recovery: Recovery | None = None
        self._abandoned: list[Recovery] = []
        self.runner, self.keeper = Runner(self), Runner(self)
        self.runner.problem.connect(bench.show_problem)
        self._timer = QTimer(self, singleShot=True, interval=_KEEP_AFTER)
        self._timer.timeout.connect(self.keep)
        self._session.changed.connect(self._follow)

    @property
    def is_modified(self) -> bool:
        return self._session.workspace is not self._saved

    @property
    def _would_lose_work(self) -> bool:
        """A file that was only opened and looked at is not worth a question."""
        now = self._session.workspace
        if not self.is_modified or now is self._given_up or not now.tables:
            return False
        return bool(self.path or self._recovered or now.changes or any(not card.overview for card in now.cards))

    def _follow(self) -> None:
        files = [Path(each.path).name for each in self._session.workspace.files if each.path]
        names = [self.path.name, *(files[-1:] if self.detached else [])] if self.path else files[:1]
        title = " → ".join(names) + " *" * self._would_lose_work
        self._window.setWindowTitle(f"{title} — Kenzan" if names else "Kenzan")
        if self._session.workspace is not self._kept and not self._timer.isActive():
            self._timer.start()

    def start_afresh(self) -> None:
        self._after_asking(lambda: self._begin(self._bench.fresh_workspace(), None))

    def open(self, path: Path, then: Then = tuple) -> None:
        def opened(workspace: Workspace) -> None:
            self._window.preferences.remember(path)
            self._after_asking(lambda: self._begin(workspace, path, then))

        self._bench.runner.start(lambda _: open_project(path), opened, label=msg("Reading {file}…", file=path.name))

    def _begin(self, workspace: Workspace, path: Path | None, then: Then = tuple) -> None:
        def begun() -> None:
            self.path, self.detached, self._saved, self._recovered = path, False, workspace, False
            self._window.notices.withdraw(*(set(self._window.notices.banners) - {"recovery", "settings"}))
            self._window.ask_box.earlier = [card.question for card in workspace.cards if card.question]
            self._bench.asker.forget()
            self._bench.data.forget_views()
            if workspace.cards:
                self._session.card_added.emit(workspace.cards[0].id, False)
            then()

        self._session.begin(workspace, begun)

    def save(self, then: Then = tuple) -> None:
        if self.path and not self.detached:
            self._save_to(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = tuple) -> None:
        files = [Path(each.path) for each in self._session.workspace.files if each.path]
        stem = (
            self.path.stem
            if self.path and not self.detached
            else files[-1].stem
            if files
            else f"{datetime.now():%Y%m%d}"
        )
        folder = self.path.parent if self.path else self._window.preferences.folder
        kind = msg("Kenzan project"), [SUFFIX]

        def chosen(path: Path) -> None:
            self._save_to(path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX), then)

        choose_target(self._window, msg("Save the project"), folder / f"{stem}{SUFFIX}", kind, chosen)

    def _save_to(self, path: Path, then: Then) -> None:
        def start() -> None:
            workspace = self._session.workspace
            self.runner.start(lambda _: save_project(workspace, path), lambda _: saved(workspace), label=msg("Saving…"))

        def saved(workspace: Workspace) -> None:
            self.path, self.detached, self._saved = path, False, workspace
            self._window.preferences.remember(path)
            self._window.status.tell(msg("Saved {file}.", file=path.name))
            self.keep()
            self._follow()
            then()

        self._bench.data.grid.finish_typing()
        self._session.when_edited(start)

    def give_up(self) -> None:
        """The work as it now stands may be lost."""
        self._given_up = self._session.workspace

    def may_close(self) -> bool:
        """If not, it asks, and closes the window itself once that is settled."""
        self._bench.data.grid.finish_typing()
        if self._session.editor.jobs:
            self._session.when_edited(self._close_window)
        elif self.runner.jobs:
            self.runner.start(lambda _: None, lambda _: self._close_window())
        elif self._would_lose_work:
            self._after_asking(self._close_window)
        else:
            return True
        return False

    def _close_window(self) -> None:
        QTimer.singleShot(0, self._window, self._window.close)

    def _after_asking(self, then: Then) -> None:
        if not self._would_lose_work:
            then()
            return

        def give_up() -> None:
            self.give_up()
            dialog.accept()
            then()

        dialog = Dialog(self._window, msg("Save the work?"))
        dialog.buttons.insertWidget(0, button(msg("Do not save"), give_up))
        text = label(msg("The data, changes and results can be saved as a project, to open again or to repeat."))
        dialog.lay_out(label(msg("Save the work?"), "title"), text, confirm=(msg("Save"), lambda: self.save(then)))
        dialog.open()

    def keep(self) -> None:
        if self.keeper.jobs:
            self._timer.start()
            return
        workspace = self._kept = self._session.workspace
        unsaved = self.is_modified and bool(workspace.tables)

        def work() -> None:
            if unsaved:
                self._recovery = self._recovery or Recovery()
                self._recovery.keep(workspace)
            elif self._recovery:
                self._recovery.clear()

        def failed(problem: Problem) -> None:
            self._window.notices.tell("keeping", "warning", msg("No recovery copy could be kept."), problem.message)

        self.keeper.start(lambda _: work(), lambda _: None, failed)

    def offer_recovery(self) -> None:
        def found(abandoned: list[Recovery]) -> None:
            self._abandoned = abandoned
            self._offer_next()

        self.runner.start(lambda _: abandoned_work(), found)

    def _offer_next(self) -> None:
        if not self._abandoned:
            return
        recovery = self._abandoned[0]

        def drop() -> None:
            self._abandoned.remove(recovery)
            recovery.discard()
            self._offer_next()

        def restored() -> None:
            # Its file becomes this window's copy, so the work is never without one.
            self._abandoned.remove(recovery)
            self._saved, self._recovered = Workspace(), True
            self.keeper.start(lambda _: self._adopt(recovery), lambda _: None)

        def restore() -> None:
            self.runner.start(
                lambda _: recovery.restore(),
                lambda workspace: self._after_asking(lambda: self._begin(workspace, None, restored)),
                label=msg("Reading…"),
            )

        time = datetime.fromtimestamp(int(recovery.path.stat().st_mtime))
        text = msg("Kenzan was not closed properly. The work as of {time} can be brought back.", time=time)
        offers = [(msg("Bring it back"), restore), (msg("Discard it"), drop)]
        self._window.notices.tell("recovery", "warning", text, offers=offers)

    def _adopt(self, recovery: Recovery) -> None:
        if self._recovery:
            self._recovery.discard()
        self._recovery = recovery

    def close(self) -> None:
        self._timer.stop()
        self.keeper.close()
        while self._abandoned:
            self._abandoned.pop().release()
        if self._recovery:
            self._recovery.discard()
            self._recovery = None

    def show_changes(self) -> None:
        changes, dialog = self._session.workspace.changes, Dialog(self._window, msg("List of changes"), 900)
        if not changes:
            dialog.setMinimumWidth(0)
            dialog.lay_out(label(msg("Nothing has been edited, left out or changed."), wrap=False))
        else:
            table, translator = change_table(changes[::-1]), Translator(language())
            dialog.buttons.insertWidget(
                0, button(msg("Copy"), lambda: self._bench.output.copy_table(table, translator))
            )
            about = label(msg("Newest first. The list is saved with the project, and printed in its exports."), "faint")
            dialog.lay_out(about, ResultGrid(table, translator), None)
        dialog.open()
