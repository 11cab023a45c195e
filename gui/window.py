"""The window's frame: data on the left, answers on the right, one box to ask in. It loads nothing heavy."""

import gc
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QFrame, QMainWindow, QSplitter, QStackedWidget, QWidget

from calc_tools.model.message import Language, msg
from gui.actions import ACTIONS
from gui.ask.box import AskBox
from gui.background import Runner
from gui.clipboard import files_in
from gui.look.icon import icon
from gui.look.layouts import Flow, discard, row, stack
from gui.look.theme import TEXT_SIZES, apply_theme, px
from gui.look.widgets import button, styled
from gui.look.words import use_language
from gui.menus import Menus
from gui.notices import Notices
from gui.preferences import Preferences
from gui.status import StatusBar
from gui.welcome import hint_page, welcome_page

if TYPE_CHECKING:
    from gui.workbench import Workbench


class Window(QMainWindow):
    """All that works on data is the workbench's, which joins once it has loaded."""

    rebuilt = Signal()
    ask_box: AskBox

    def __init__(self, language: Language | None = None) -> None:
        super().__init__()
        self.preferences = Preferences()
        self.bench: Workbench | None = None
        self._language = language
        self._queued: list[Callable[[Workbench], object]] = []
        self._loader: Runner | None = None
        self.setWindowTitle("Kenzan")
        self.setAcceptDrops(True)
        self.setMinimumSize(760, 480)
        self._build()
        if not self.restoreGeometry(self.preferences.state("geometry")):
            room = self.screen().availableSize()
            self.resize(min(room.width() - 20, 1440), min(room.height() - 50, 900))
            if room.width() <= 1400:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _build(self) -> None:
        use_language(self._language or self.preferences.language)
        apply_theme(self.preferences.text("theme"), self.preferences.text_size)
        self.menus, self.status, self.notices = Menus(self), StatusBar(), Notices()
        self.setMenuBar(self.menus.bar)
        self.addToolBar(self.menus.toolbar)
        self.setStatusBar(self.status)
        self.left, self.right = QStackedWidget(), QStackedWidget()
        self.left.addWidget(welcome_page(self))
        self.right.addWidget(hint_page(self))
        left, right = styled(QWidget(), "surface"), QWidget()
        stack(self.left, self.notices, on=left, gap=0).setStretch(0, 1)
        stack(self.right, self._ask_area(), on=right, gap=0).setStretch(0, 1)
        self.splitter = QSplitter(childrenCollapsible=False, handleWidth=3)
        for side, share in ((left, 42), (right, 58)):
            side.setMinimumWidth(300)
            self.splitter.addWidget(side)
            self.splitter.setStretchFactor(self.splitter.count() - 1, share)
        if not self.splitter.restoreState(self.preferences.state("splitter")):
            self.splitter.setSizes([4200, 5800])
        self.setCentralWidget(self.splitter)
        self.ask_box.setFocus()

    def _ask_area(self) -> QWidget:
        area, frame = styled(QFrame(), "tray"), styled(QFrame(), "ask")
        self.ask_box = AskBox()
        self.ask_box.asked.connect(self.ask)
        self.ask_box.cells_pasted.connect(lambda: self.run("paste_table"))
        self.ask_box.history_wanted.connect(self.run)
        send = button(msg("Ask"), self.ask_box.send, "primary")
        send.setIcon(icon("send", "on_accent"))
        row(self.ask_box, on=frame, margins=(5, 4)).addWidget(send, alignment=Qt.AlignmentFlag.AlignBottom)
        self.reply_place, self.scope_place, self.suggestions = stack(), stack(), Flow(gap=px(5), most_lines=1)
        stack(self.reply_place, self.scope_place, frame, self.suggestions, on=area, gap=5, margins=(10, 7))
        return area

    def when_ready(self, act: Callable[[Workbench], object]) -> None:
        if self.bench:
            act(self.bench)
        else:
            self._queued.append(act)
            QTimer.singleShot(300, self, self._load)  # a window that opens minimised is never painted

    def run(self, name: str) -> None:
        self.when_ready(ACTIONS[name].run)

    def ask(self, question: str) -> None:
        self.when_ready(lambda bench: bench.asker.ask(question))

    def open_files(self, paths: Sequence[Path]) -> None:
        self.when_ready(lambda bench: bench.opener.open_files(paths))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._loader is None:
            QTimer.singleShot(0, self, self._load)

    def _load(self) -> None:
        if self._loader is None:
            self._loader = Runner(self)
            self._loader.start(lambda _: import_module("gui.workbench"), lambda module: self._join(module.Workbench))

    def _join(self, workbench: type[Workbench]) -> None:
        if not gc.get_freeze_count():
            gc.freeze()  # a full collection would otherwise walk every module, and stall the window
        self.bench = workbench(self)
        while self._queued:
            self._queued.pop(0)(self.bench)

    def step_text_size(self, step: int) -> None:
        at = TEXT_SIZES.index(self.preferences.text_size) + step
        if 0 <= at < len(TEXT_SIZES):
            self.change_look("text_size", str(TEXT_SIZES[at]))

    def change_look(self, key: str, value: str) -> None:
        """The language, theme or text size. The widgets are made anew, and the work stays."""
        self.preferences.keep(key, value)
        if key == "language":
            self._language = None
        QTimer.singleShot(0, self, self._rebuild)

    def _rebuild(self) -> None:
        self.preferences.keep("splitter", self.splitter.saveState())
        box, told = self.ask_box, list(self.notices.told.values())
        self.removeToolBar(self.menus.toolbar)
        discard(self.menus.toolbar)
        self.takeCentralWidget()
        discard(self.splitter)
        self._build()
        self.ask_box.earlier = box.earlier
        self.ask_box.show_text(box.toPlainText())
        for notice in told:
            self.notices.show_notice(notice)
        self.rebuilt.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if files_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete the file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragEnterEvent(event)  # type: ignore[arg-type]
        self.open_files(files_in(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.bench and not self.bench.project.may_close():
            event.ignore()
            return
        self.preferences.keep("geometry", self.saveGeometry())
        self.preferences.keep("splitter", self.splitter.saveState())
        self.hide()  # at once, though a job may take a moment to stop
        self._loader = self._loader or Runner(self)
        if self.bench:
            self.bench.close()
        for runner in self.findChildren(Runner):
            runner.close()
