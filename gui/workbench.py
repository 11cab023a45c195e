"""Joins the open work to the window's panes, and is what the table of actions acts on."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication, QLabel

from calc_tools.model.conventions import Conventions
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import Fault, Problem
from calc_tools.model.report import Report
from calc_tools.workspace.cards import add_overview, remove_cards
from calc_tools.workspace.settings import default_conventions
from calc_tools.workspace.state import Workspace
from gui.ask.asker import Asker
from gui.background import Runner
from gui.cards.actions import CardActions
from gui.cards.list import CardList
from gui.cards.report import translator_for
from gui.cards.table import ResultGrid
from gui.charts.view import ChartView
from gui.clipboard import files_in, formats_of, holds_cells
from gui.files.opening import Opener
from gui.files.project import Project, reveal
from gui.files.sources import Sources
from gui.forms.catalog import Catalog
from gui.grid.commands import GridCommands
from gui.grid.pane import DataPane
from gui.help import Help
from gui.look.widgets import Offer
from gui.output.actions import Output
from gui.session import Session
from gui.settings.conventions import ProjectConventionsDialog, SiteSettingsDialog
from gui.settings.formulas import FormulasDialog
from gui.window import Window


class Workbench(QObject):
    window: Window
    session: Session
    output: Output
    project: Project
    sources: Sources
    opener: Opener
    asker: Asker
    help: Help
    data: DataPane
    cells: GridCommands

    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.window = window
        self.session = Session(self.fresh_workspace(), self)
        self._faults: list[Fault] = []  # that have been reported
        self._told_of: Workspace | None = None
        self.runner = Runner(self)  # for reading and exporting
        self.output = Output(window, self.runner, window.preferences, lambda: self.session.workspace.changes)
        self.project, self.sources, self.opener = Project(self), Sources(self), Opener(self)
        self.asker, self.help = Asker(self), Help(window)
        self.card_actions = actions = CardActions(self.session, self.asker.model.footer)
        actions.export.connect(self.export)
        actions.print_card.connect(lambda card_id: self.with_reports(card_id, self.output.print))
        actions.copy.connect(lambda report: self.output.copy_reports([report], translator_for(report)))
        actions.copy_chart.connect(self.output.copy_chart)
        actions.save_chart.connect(self.output.save_chart)
        actions.copy_table.connect(self.output.copy_table)
        actions.save_formula.connect(self.edit_formulas)
        self.output.told.connect(lambda text: window.status.tell(text))
        self.output.saved.connect(self._exported)
        self.session.problem.connect(self.show_problem)
        self.runner.problem.connect(self.show_problem)
        self.session.changed.connect(self._follow)
        window.rebuilt.connect(self._rebuild_panes)
        self._build_panes()
        self.project.offer_recovery()

    def fresh_workspace(self) -> Workspace:
        try:
            return Workspace(conventions=default_conventions())
        except Problem as problem:
            warning = msg("Until then, Kenzan's own conventions are used, which may not be your plant's.")
            self.window.notices.tell("settings", "bad", problem.message, warning)
            return Workspace(conventions=Conventions())

    def _build_panes(self) -> None:
        window = self.window
        self.data, self.cards = DataPane(self.session), CardList(self.card_actions)
        self.cells = GridCommands(self.data)
        window.left.addWidget(self.data)
        window.right.addWidget(self.cards)
        self.card_actions.highlight.connect(self.data.highlight)
        self.cells.paste_wanted.connect(self.paste)
        self.data.said.connect(window.status.show_totals)
        self.data.tabs.tabBarClicked.connect(self._show_cards_of)
        self.data.reading_wanted.connect(self.sources.correct)
        self.data.table_changed.connect(self.asker.suggest)
        self.data.table_changed.connect(self._follow)
        self.data.selection_changed.connect(self.asker.show_scope)
        window.status.watch(
            [self.runner, self.asker.runner, self.cells.runner, self.session.calculator, self.project.runner]
        )
        window.status.stop_wanted.connect(self.stop)
        self.sources.forget_shown_notes()
        self.data.follow()
        self._follow()

    def _rebuild_panes(self) -> None:
        table, card = self.data.tabs.currentIndex(), self.cards.card_in_view
        self._build_panes()
        self.data.tabs.setCurrentIndex(table)
        self.cards.show_card(card)

    def _show_cards_of(self, tab: int) -> None:
        """A click on a table's tab brings its latest result into view."""
        if tab not in (-1, self.data.tabs.currentIndex()):
            name = self.session.tables[tab].name
            if own := [card for card in self.session.workspace.cards if card.request and card.request.table == name]:
                self.cards.show_card(own[-1].id)

    def _follow(self) -> None:
        session, window = self.session, self.window
        workspace = session.workspace
        opened = workspace.file_of(self.data.table.name)
        window.left.setCurrentIndex(1 if session.tables else 0)
        window.right.setCurrentIndex(1 if workspace.cards else 0)
        needs = {
            "data": session.tables, "cards": workspace.cards, "file": opened and opened.path,
            "undo": session.history.can_undo, "redo": session.history.can_redo,
        }  # fmt: skip
        window.menus.enable({need for need, met in needs.items() if met})
        self.sources.show_notes()
        self.opener.offer_heading()
        if self._told_of not in (None, workspace):
            self._told_of = None
            window.notices.withdraw("step")
        faults = [each for each in session.results.outcomes.values() if isinstance(each, Fault)]
        for fault in (each for each in faults if each not in self._faults):
            sys.excepthook(Fault, fault, None)
        self._faults = faults

    @property
    def is_busy(self) -> bool:
        """Whether anything that the user has asked for is still to show."""
        runners = self.runner, self.asker.runner, self.cells.runner, self.data.runner, self.project.runner
        return self.session.is_busy or self.cards.is_busy or self.data.is_busy or any(each.jobs for each in runners)

    def show_problem(self, problem: Problem) -> None:
        self.window.notices.tell("problem", "warning", problem.message)

    def tell_of_step(self, level: str, *lines: Shown, offers: Sequence[Offer] = ()) -> None:
        """Its offers may undo the last step, so the notice goes with the next one."""
        self._told_of = self.session.workspace
        self.window.notices.tell("step", level, *lines, offers=offers)

    def stop(self) -> None:
        self.asker.stop()
        for runner in (self.runner, self.cells.runner):
            runner.cancel()
        self.session.stop()
        self.window.status.tell(msg("Stopped."))

    def close(self) -> None:
        self.asker.stop()
        self.session.close()
        self.sources.close()
        self.project.close()

    def with_reports(self, card_id: int | None, act: Callable[[Sequence[Report]], object]) -> None:
        """Of one card or of all, and only once they are of the data as it now stands."""

        def settled() -> None:
            outcomes = self.session.results.outcomes
            act([each for key, each in outcomes.items() if card_id in (None, key) and isinstance(each, Report)])

        self.data.grid.finish_typing()
        self.session.when_settled(settled)

    def export(self, card_id: int | None, kind: str) -> None:
        output = self.output
        self.with_reports(
            card_id, lambda reports: output.export_at_once(reports, kind) if kind else output.export(reports)
        )

    def _exported(self, path: Path) -> None:
        offers = [(msg("Open it"), lambda: reveal(path)), (msg("Open its folder"), lambda: reveal(path.parent))]
        self.window.notices.tell("export", "good", msg("Saved {file}.", file=path.name), offers=offers)

    def copy(self) -> None:
        """What has the focus: cells, a chart, a result's table or selected words."""
        focus = QApplication.focusWidget()
        if isinstance(focus, QLabel) and focus.hasSelectedText():
            QApplication.clipboard().setText(focus.selectedText())
        elif report := self.cards.report_at(focus):
            if isinstance(focus, ChartView):
                self.output.copy_chart(focus.chart, translator_for(report))
            elif isinstance(focus, ResultGrid):
                self.output.copy_table(focus.cells.table, translator_for(report))
            else:
                self.output.copy_reports([report], translator_for(report))
        else:
            self.cells.copy()

    def cut(self) -> None:
        if self.window.focusWidget() is self.data.grid:
            self.cells.cut()

    def paste(self) -> None:
        """Into cells only where the user has gone to a cell; otherwise the paste is a table of its own."""
        source, data = QApplication.clipboard().mimeData(), self.data
        ranges = data.grid.ranges() if self.window.focusWidget() is data.grid else []
        if not ranges or source is None or files_in(source):
            self.opener.paste()
        elif data.is_blank and ranges[0][0].start == ranges[0][1].start == 0 and holds_cells(source):
            self.opener.paste(in_place_of=data.table.name)
        else:
            self.cells.paste(formats_of(source), self._pasted_over)

    def _pasted_over(self, count: int) -> None:
        def as_table() -> None:
            self.session.take_back()
            self.opener.paste()

        text = msg("The paste has replaced the values of {count} cells.", count=count)
        self.tell_of_step("warning", text, offers=[(msg("Paste it as a new table instead"), as_table)])

    def show_overview(self) -> None:
        name = self.data.table.name

        def show() -> None:
            cards = self.session.workspace.cards
            own = [card.id for card in cards if card.overview and card.request and card.request.table == name]
            self.cards.show_card(own[0])

        self.session.edit(lambda workspace: add_overview(workspace, name), show)

    def choose_analysis(self) -> None:
        Catalog(self.data).open()

    def remove_cards(self) -> None:
        self.session.edit(lambda workspace: remove_cards(workspace, [card.id for card in workspace.cards]))

    def edit_formulas(self, expression: str = "") -> None:
        FormulasDialog(self.window, self.session, expression).open()

    def edit_conventions(self) -> None:
        ProjectConventionsDialog(self.window, self.session).open()

    def edit_site_settings(self) -> None:
        SiteSettingsDialog(self.window, self.session).open()

    def next_pane(self) -> None:
        panes = [each for each in (self.data.grid, self.cards, self.window.ask_box) if each.isVisible()]
        focus = self.window.focusWidget()
        at = next((at for at, pane in enumerate(panes) if focus and (pane is focus or pane.isAncestorOf(focus))), -1)
        pane = panes[(at + 1) % len(panes)]
        (self.cards.first_stop() if pane is self.cards else pane).setFocus(Qt.FocusReason.TabFocusReason)
