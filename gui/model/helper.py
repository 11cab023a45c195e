"""Joins the conversation to the window: who answers, what shows meanwhile, and what stands under a card."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from calc_tools.assistant.agent.loop import Watcher
from calc_tools.assistant.agent.provider import ModelSettings, load_model_settings
from calc_tools.assistant.answer import Answer, Context, Step
from calc_tools.assistant.conversation import Conversation, NeedsConsent, Route
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import Problem, Progress
from calc_tools.model.report import Report
from calc_tools.workspace.state import Card
from gui.background import Runner
from gui.look.layouts import discard, row, stack
from gui.look.widgets import Act, Offer, button, label
from gui.model.consent import ConsentDialog
from gui.model.settings import ModelSettingsDialog
from gui.model.trace import TraceDialog
from gui.model.views import LiveView, model_words

if TYPE_CHECKING:
    from gui.workbench import Workbench

ASK_THE_MODEL = msg("Ask the model")


class ModelHelper(QObject):
    provider_set = Signal(bool)
    _stepped = Signal(object)
    _explained = Signal(object)

    def __init__(self, bench: Workbench, runner: Runner) -> None:
        super().__init__(bench)
        self._bench, self._runner = bench, runner
        self._conversation, self._settings = Conversation(), ModelSettings()
        self._traces: dict[tuple[int, str], tuple[Step, ...]] = {}  # by a card's id and request; never saved
        self._question = ""
        self._live: LiveView | None = None
        self._stepped.connect(self._show_step, Qt.ConnectionType.QueuedConnection)
        self._explained.connect(self._show_words, Qt.ConnectionType.QueuedConnection)
        runner.changed.connect(self._notice_end)
        self._load()

    def _load(self) -> None:
        try:
            self._settings = load_model_settings()
        except Problem as problem:
            self._settings = ModelSettings()
            self._bench.show_problem(problem)
        self.provider_set.emit(self._settings.provider is not None)

    def edit_settings(self) -> None:
        dialog = ModelSettingsDialog(self._bench.window)
        dialog.accepted.connect(self._load)
        dialog.open()

    def forget(self) -> None:
        self._conversation = Conversation()

    def start_afresh(self) -> None:
        self._bench.asker.forget()
        self._bench.window.status.tell(msg("A new conversation has begun. The results stay."))

    def work(self, question: str, context: Context, route: Route) -> Callable[[Progress], Answer]:
        """What answers the question, off the GUI thread."""
        self._question, provider = question, self._settings.provider
        ask = partial(
            self._conversation.ask, question, context, provider, route=route,
            has_consent=provider is not None and provider.destination in self._settings.agreed,
            watcher=Watcher(self._stepped.emit, self._explained.emit),
        )  # fmt: skip
        return lambda progress: ask(progress=progress)

    def asks_consent(self, problem: Problem, question: str) -> bool:
        if not isinstance(problem, NeedsConsent) or self._settings.provider is None:
            return False
        dialog = ConsentDialog(self._bench.window, self._settings.provider)
        dialog.accepted.connect(self._load)
        dialog.accepted.connect(lambda: self._bench.asker.ask(question, "model"))
        dialog.rejected.connect(lambda: self._give_back(question))
        dialog.open()
        return True

    def _give_back(self, question: str) -> None:
        box = self._bench.window.ask_box
        if not box.toPlainText():
            box.show_text(question)

    @property
    def _is_running(self) -> bool:
        return any(not job.cancelled for job in self._runner.jobs)

    def _show_step(self, step: Step) -> None:
        provider = self._settings.provider
        if provider and self._is_running:
            if self._live is None or not isValid(self._live):
                self._live = LiveView(self._question, provider.model, self._bench.stop)
                self._bench.window.reply_place.addWidget(self._live)
            self._live.add_step(step)

    def _show_words(self, sentences: Sequence[str]) -> None:
        if self._live is not None and isValid(self._live):
            self._live.show_words(sentences)

    def _notice_end(self) -> None:
        if self._live is not None and any(job.cancelled for job in self._runner.jobs):
            self._give_back(self._question)
        if self._live is not None and not self._is_running:
            self.end_live()

    def end_live(self) -> None:
        if self._live is not None and isValid(self._live):
            discard(self._live)
        self._live = None

    def took(self, question: str, found: Answer, cards: Sequence[Card]) -> None:
        self._traces |= {_key(card): found.trace for card in cards}
        if found.model and found.status == "error":
            self._give_back(question)

    def words(self, found: Answer) -> list[QWidget]:
        """For a reply that has no card."""
        return [model_words(found.model, found.explanation)] if found.explanation and not found.reports else []

    def offers(self, question: str, found: Answer) -> list[Offer]:
        offers: list[Offer] = []
        if found.to_save:
            offers.append((msg("Save the report"), partial(self._save_report, found)))
        if found.model and found.status == "error":
            offers += [(msg("Ask again"), partial(self._ask, question)), (msg("Model settings…"), self.edit_settings)]
        elif self._settings.provider and not found.model and found.status != "answered":
            offers.append((ASK_THE_MODEL, partial(self._ask, question)))
        return [*offers, *([(msg("Trace"), partial(self._show_trace, found.trace))] if found.trace else [])]

    def _ask(self, question: str) -> None:
        box = self._bench.window.ask_box
        if box.toPlainText() == question:
            box.clear()
        self._bench.asker.ask(question, "model")

    def _show_trace(self, steps: Sequence[Step]) -> None:
        TraceDialog(self._bench.window, steps).open()

    def _save_report(self, found: Answer) -> None:
        def save(reports: Sequence[Report]) -> None:
            by_request = {each.origin.request.model_dump_json(): each for each in reports if each.origin}
            wanted = [by_request.get(each.model_dump_json()) for each in found.to_save]
            if all(wanted):
                self._bench.output.export_at_once(list(filter(None, wanted)), found.export or "xlsx")
            else:
                self._bench.show_problem(
                    Problem(msg("A result of this report has been changed or removed. Ask again."))
                )

        self._bench.with_reports(None, save)

    def footer(self, card: Card) -> QWidget:
        """The model's words, and who answered."""
        footer = QWidget()
        lines = stack(*([model_words(card.model, card.explanation)] if card.explanation else []), on=footer, gap=4)

        def add(text: Shown, *actions: tuple[Shown, Act]) -> None:
            lines.addLayout(row(label(text, "small"), *(button(*each, "chip") for each in actions)))

        if card.model:
            trace = self._traces.get(_key(card))
            add(
                msg("The model {model} chose the analysis. Kenzan calculated every number.", model=card.model),
                *([(msg("Trace"), partial(self._show_trace, trace))] if trace else []),
                (msg("New conversation"), self.start_afresh),
            )
        elif card.question:
            add(msg("Answered by the built-in interpreter."), (ASK_THE_MODEL, partial(self._ask, card.question)))
            self.provider_set.connect(footer.setVisible)
        if not card.model and not (card.question and self._settings.provider):
            footer.hide()
        return footer


def _key(card: Card) -> tuple[int, str]:
    return card.id, card.request.model_dump_json() if card.request else ""
