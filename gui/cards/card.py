"""One card: what was asked, what was understood, and the result or what stands in its way."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from calc_tools.analyses.registry import ANALYSES
from calc_tools.export.outline import heading, shortened, subject
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Report
from calc_tools.model.request import Request
from calc_tools.workspace.cards import change_card, keep_given_specs, remove_cards
from calc_tools.workspace.state import Card
from gui.cards.actions import CardActions
from gui.cards.report import ReportView, translator_for
from gui.forms.request_form import RequestForm
from gui.look.layouts import discard, empty, row, stack
from gui.look.widgets import Banner, Clickable, Offer, add_item, copyable, label, named, popup, sign, styled, tool
from gui.look.words import say

_PATIENCE = 200  # milliseconds for which the old result stands while the new one is calculated
_MOST_OPTIONS = 12
_STOPPED = Problem(msg("The calculation was stopped, so there is no result for the data as it is now."))
_ANALYSES = {analysis.name: analysis for analysis in ANALYSES}


class CardView(QFrame):
    def __init__(self, card: Card, actions: CardActions) -> None:
        super().__init__()
        self.card, self._actions, self._session = card, actions, actions.session
        self.outcome: Report | Problem | None = None
        self.body: QWidget | None = None
        self.form: RequestForm | None = None
        self._shown: Card | None = None
        self._opened: set[str] = set()
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE)
        self._patience.timeout.connect(self._show_waiting)
        self.title, self._question = label("", "heading"), copyable("", "faint")
        self._tools = [
            tool("copy", msg("Copy the figures, for Excel or Word"), self._copy, msg("Copy")),
            tool("table", msg("Export this result to Excel"), lambda: self._export("xlsx"), "Excel"),
            tool("page", msg("Export this result as PDF"), lambda: self._export("pdf"), "PDF"),
        ]
        self._more = tool("more", msg("More actions"), self._show_menu)
        top = row(self.title, *self._tools, self._more, tool("close", msg("Remove this result"), self._remove), gap=1)
        self.understood, self._understood = Clickable(msg("Change the conditions")), label("", "faint")
        row(sign("edit", "accent", 16), self._understood, on=self.understood, margins=(3, 1))
        self.understood.setToolTip(say(msg("Change the conditions")))
        self.understood.clicked.connect(self.toggle_form)
        self._form_place, self._body_place, self._words_place = stack(), stack(), stack()
        parts = top, self._question, self.understood, self._form_place, self._body_place, self._words_place
        stack(*parts, on=styled(self, "card"), gap=4, margins=(12, 8))

    def _outcome_now(self, card: Card) -> Report | Problem | None:
        found = self._session.outcome(card)
        return _STOPPED if found is None and card.request and self._session.is_stopped else found

    def is_behind(self, card: Card) -> bool:
        return card is not self._shown or self._outcome_now(card) is not self.outcome

    def catch_up(self, card: Card) -> None:
        outcome, request = self._outcome_now(card), card.request
        if card is not self._shown:
            self._show_words(card)
        self.card = self._shown = card
        if (
            self.form
            and request
            and not self.form.is_for(request, self._session.tables)
            and not self._session.editor.jobs
        ):
            self.form.show_request(request, self._session.tables)
        self.outcome = outcome
        for each in self._tools:
            each.setVisible(isinstance(outcome, Report) or (outcome is None and isinstance(self.body, ReportView)))
        self._more.setVisible(request is not None)
        self.understood.setVisible(request is not None and request.analysis in _ANALYSES)
        if request is None:
            self._set_title(msg("Answer"))
        elif outcome is None and self.body:
            self._patience.start()
        else:
            self._patience.stop()
            self._show_outcome(request, outcome)
            self._mark_wanted()

    def _set_title(self, title: Shown) -> None:
        self.title.setText(say(title))
        named(self, title)

    def _show_words(self, card: Card) -> None:
        self._question.setText(say(msg("“{question}”", question=card.question[:400])))
        self._question.setVisible(bool(card.question))
        empty(self._words_place)
        for words in card.reply:
            self._words_place.addWidget(copyable(words))
        self._words_place.addWidget(self._actions.footer(card))

    def _show_outcome(self, request: Request, outcome: Report | Problem | None) -> None:
        analysis = _ANALYSES.get(request.analysis)
        self._set_title(heading(outcome) if isinstance(outcome, Report) else analysis.title if analysis else "")
        understood: list[Shown] = []
        if len(self._session.tables) > 1 and request.table:
            understood.append(msg("{name}: {value}", name=msg("Table"), value=request.table))
        if isinstance(outcome, Report):
            understood += outcome.origin.understood if outcome.origin else ()
            if outcome.spec and subject(outcome):
                understood.append(msg("{name}: {value}", name=msg("Spec"), value=outcome.spec.in_words()))
            if outcome.origin and outcome.origin.left_out:
                understood.append(msg("{count} left out", count=len(outcome.origin.left_out)))
            parts = [translator_for(outcome)(each)[:300] for each in shortened(understood)]
            self._understood.setText("  ·  ".join(parts) or say(msg("All rows")))
            if not (isinstance(self.body, ReportView) and self.body.report is outcome):
                self._set_body(ReportView(outcome, self._actions, self._opened))
            return
        self._understood.setText(say(msg("Change the conditions")))
        if outcome is None:
            self._show_waiting()
        else:
            level = "info" if isinstance(outcome, NeedsInput) else "warning"
            self._set_body(Banner(level, copyable(outcome.message), offers=self._offers(request, outcome)))
            if isinstance(outcome, NeedsInput) and not outcome.options and not self.form and analysis:
                self.toggle_form()

    def _mark_wanted(self) -> None:
        if self.form:
            self.form.mark(self.outcome.parameter if isinstance(self.outcome, NeedsInput) else "")

    def _show_waiting(self) -> None:
        height = self.body.height() if self.body else 0
        waiting = label(msg("Calculating…"), "faint")
        waiting.setMinimumHeight(height)  # so that the cards below do not jump
        self._set_body(waiting)

    def _set_body(self, body: QWidget) -> None:
        empty(self._body_place)
        self.body = body
        self._body_place.addWidget(body)
        body.show()

    def _offers(self, request: Request, problem: Problem) -> list[Offer]:
        if problem is _STOPPED:
            return [(msg("Calculate again"), self._session.calculate)]
        if not isinstance(problem, NeedsInput) or request.analysis not in _ANALYSES:
            return []
        parameter = next((p for p in _ANALYSES[request.analysis].parameters if p.name == problem.parameter), None)
        if parameter is None:
            return []

        def offer(option: str) -> Offer:
            choice = parameter.about.choices.get(option)
            changed = request.with_params(**{parameter.name: option})
            return choice.label if choice else option, lambda: self._change(changed)

        return [offer(option) for option in problem.options[:_MOST_OPTIONS]]

    def toggle_form(self) -> None:
        if self.form:
            discard(self.form)
            self.form = None
            if isinstance(report := self.outcome, Report):  # the spec is now typed in full
                self._session.edit(lambda workspace: keep_given_specs(workspace, [report]))
        elif self.card.request:
            self.form = RequestForm(self.card.request, self._session.tables)
            self.form.edited.connect(self._change)
            self._form_place.addWidget(self.form)
            self._mark_wanted()

    def _change(self, request: Request) -> None:
        card_id = self.card.id
        self._session.edit(lambda workspace: change_card(workspace, card_id, request))

    def _remove(self) -> None:
        card_id = self.card.id
        self._session.edit(lambda workspace: remove_cards(workspace, [card_id]))

    def _copy(self) -> None:
        if isinstance(self.outcome, Report):
            self._actions.copy.emit(self.outcome)

    def _export(self, kind: str) -> None:
        self._actions.export.emit(self.card.id, kind)

    def _show_menu(self) -> None:
        def fill(menu: QMenu) -> None:
            request = self.card.request
            assert request
            if request.analysis in _ANALYSES:
                add_item(menu, msg("Change the conditions"), self.toggle_form, "edit")
                add_item(menu, msg("Duplicate"), lambda: self._session.add_card(request, with_form=True), "add")
            if isinstance(self.outcome, Report):
                add_item(menu, msg("Export with options…"), lambda: self._export(""), "export")
                add_item(menu, msg("Print…"), lambda: self._actions.print_card.emit(self.card.id), "print")
            if request.analysis == "calculate":
                formula = str(request.params.get("expression", ""))
                add_item(menu, msg("Save this formula…"), lambda: self._actions.save_formula.emit(formula), "save")

        popup(self, self._more.mapToGlobal(self._more.rect().bottomLeft()), fill)
