"""A question's way from the box to cards, a reply, or a question back."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from calc_tools.assistant.answer import Answer, Context, Option
from calc_tools.assistant.conversation import Route
from calc_tools.assistant.interpreter import likely_analyses
from calc_tools.assistant.suggestions import suggestions
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Report
from calc_tools.model.request import Request
from calc_tools.workspace.cards import add_card, add_reports
from calc_tools.workspace.results import Results
from calc_tools.workspace.state import Workspace
from gui.background import Runner
from gui.look.layouts import empty
from gui.look.widgets import Banner, Offer, button, copyable, label
from gui.look.words import language, say
from gui.model.helper import ModelHelper

if TYPE_CHECKING:
    from gui.workbench import Workbench

_MOST_OPTIONS = 12


class Asker(QObject):
    model: ModelHelper

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._session, self._window = bench, bench.session, bench.window
        self.runner, self._suggester = Runner(self), Runner(self)
        self._draft: tuple[Request, ...] = ()  # of a question that was asked back
        self._last: list[int] = []  # the cards of the last answer
        self.model = ModelHelper(bench, self.runner)
        self._waiting: list[tuple[str, Route]] = []
        self._session.card_added.connect(self._follow_card)
        for runner in (self.runner, bench.runner, self._session.editor, self._session.calculator):
            runner.changed.connect(self._ask_next)
        self._suggester.start(lambda _: likely_analyses(""), lambda _: None)  # reads the vocabulary ahead of need

    def forget(self) -> None:
        self._draft, self._last = (), []
        self.model.forget()
        self.stop()
        empty(self._window.reply_place)

    def _follow_card(self, card_id: int) -> None:
        if card_id not in self._last:
            self._draft, self._last = (), [card_id]
            empty(self._window.reply_place)

    def ask(self, question: str, route: Route = "either") -> None:
        """A question waits for the data and the answers before it, since it may be about them."""
        self._waiting.append((question, route))
        self._ask_next()

    def stop(self) -> None:
        self._waiting.clear()
        self.runner.cancel()

    def _ask_next(self) -> None:
        if not self._waiting or self._session.is_busy or self._bench.runner.jobs or self.runner.jobs:
            return
        question, route = self._waiting.pop(0)
        empty(self._window.reply_place)
        self._window.notices.withdraw("problem")
        context, basis = self._context(), self._session.results
        self.runner.start(
            self.model.work(question, context, route),
            partial(self._take, question, basis),
            partial(self._fail, question, basis),
            msg("Working on the question…"),
        )

    def _context(self) -> Context:
        data, workspace = self._bench.data, self._session.workspace
        last = tuple(card.request for card in workspace.cards if card.id in self._last and card.request)
        return Context(
            tuple(sorted(self._session.tables, key=lambda table: table.name != data.table.name)),
            workspace.conventions,
            language(),
            self._draft or last,
            data.selected_rows(),
            data.selected_columns(),
        )

    def _fail(self, question: str, basis: Results, problem: Problem) -> None:
        if not self.model.asks_consent(problem, question):
            self._take(question, basis, Answer("error", (problem.message,)))

    def _take(self, question: str, basis: Results, found: Answer) -> None:
        self._draft = (found.draft,) if found.draft else ()
        answered, words = found.status == "answered", tuple(map(say, found.text))
        # The data may have been edited while a model was at work, and its words hold figures of the old data.
        is_current = self._session.tables == basis.tables and all(
            each.origin and each.origin.conventions == self._session.workspace.conventions for each in found.reports
        )
        explanation = [say(each) for each in found.explanation if is_current]
        self.model.end_live()
        known = len(self._session.workspace.cards)

        def step(workspace: Workspace) -> Workspace:
            nonlocal known
            known = len(workspace.cards)
            for table in found.new_tables:
                workspace = workspace.with_table(table)
            if found.reports:
                return add_reports(workspace, found.reports, question, found.model, explanation)
            if answered and words and not found.export:
                return add_card(workspace, question=question, reply=words)
            return workspace

        def show() -> None:
            self.model.took(question, found, self._session.workspace.cards[known:])
            if added := [card.id for card in self._session.workspace.cards[known:]]:
                if found.reports:
                    self._last = added
                kept = self._draft, self._last
                self._session.card_added.emit(added[0], False)
                self._draft, self._last = kept
            lines: Sequence[Shown] = found.text if found.reports or not added else ()
            if lines or found.options or found.draft or found.to_save or (found.explanation and not added):
                self._reply(question, found, lines)
            if found.export and not found.to_save:
                self._session.when_settled(partial(self._export, found.export))

        self._session.offer(found.reports, basis)
        self._session.edit(step, show)

    def _export(self, kind: str) -> None:
        outcomes = self._session.results.outcomes
        last = [each for key in self._last if isinstance(each := outcomes.get(key), Report)]
        self._bench.output.export_at_once(last or self._session.results.reports, kind)

    def _reply(self, question: str, found: Answer, lines: Sequence[Shown]) -> None:
        offers: list[Offer] = [
            (say(option.label)[:60], partial(self._choose, question, option))
            for option in found.options[:_MOST_OPTIONS]
        ]
        if draft := found.draft:
            offers.append((msg("Fill in the form"), lambda: self._session.add_card(draft, with_form=True)))
        elif found.status == "declined":
            offers.append((msg("Choose an analysis…"), self._bench.choose_analysis))
        offers += self.model.offers(question, found)
        if found.to_save:
            lines = [*lines, msg("The report is ready.")]
        level = "warning" if found.status == "error" else "info"
        asked = [] if found.status == "answered" else [label(msg("“{question}”", question=question[:120]), "faint")]
        banner = Banner(level, *asked, *map(copyable, lines), *self.model.words(found), offers=offers, closable=True)
        banner.closed.connect(lambda: setattr(self, "_draft", ()))
        empty(self._window.reply_place)
        self._window.reply_place.addWidget(banner)

    def _choose(self, question: str, option: Option) -> None:
        if not option.requests:
            self.ask(option.question)
            return

        def step(workspace: Workspace) -> Workspace:
            for request in option.requests:
                workspace = add_card(workspace, request, question=question if request is option.requests[0] else "")
            return workspace

        def show() -> None:
            added = [card.id for card in self._session.workspace.cards[-len(option.requests) :]]
            self._session.card_added.emit(added[0], False)
            self._last = added

        self._session.edit(step, show)

    def suggest(self) -> None:
        """A few questions that fit the table in view."""
        table, window, spoken = self._bench.data.table, self._window, language()
        window.ask_box.names = [column.name for column in table.columns]

        def show(questions: Sequence[str]) -> None:
            empty(window.suggestions)
            for question in questions:
                window.suggestions.addWidget(button(question, partial(self.ask, question), "chip"))

        self._suggester.cancel()
        self._suggester.start(lambda _: suggestions(table, spoken) if table.columns else (), show)

    def show_scope(self) -> None:
        """A selection limits the next question, so that is said where the question is typed."""
        empty(self._window.scope_place)
        if count := self._bench.data.selected_count():
            text = msg("Only the {count} selected rows will be analysed.", count=count)
            banner = Banner("warning", label(text), closable=True)
            banner.closed.connect(self._bench.data.grid.clearSelection)
            self._window.scope_place.addWidget(banner)
