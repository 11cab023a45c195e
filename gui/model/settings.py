"""Which model to use: presets, the server's own list of models, and a test that makes one real call."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from calc_tools.assistant.agent.keys import key_from_environment, save_key
from calc_tools.assistant.agent.link import Link
from calc_tools.assistant.agent.provider import (
    PRESETS,
    Calls,
    ModelSettings,
    Preset,
    Provider,
    check_usable,
    load_model_settings,
    save_model_settings,
)
from calc_tools.assistant.agent.trial import try_provider
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.numbers import narrow, read_number
from calc_tools.model.problem import Problem, Progress
from gui.background import Runner
from gui.look.dialog import Dialog, example, labelled, line
from gui.look.layouts import empty, row, stack
from gui.look.widgets import Banner, Disclosure, button, copyable, label, named
from gui.look.words import say

_CALLS: dict[Calls, Message] = {
    "auto": msg("Find out by itself"),
    "native": msg("The model's own tool calls"),
    "json": msg("JSON in the prompt"),
}
_CONTEXT, _SECONDS = msg("Context size (tokens)"), msg("Seconds to wait")


def _beside(field: QWidget, action: QWidget) -> QWidget:
    both = QWidget()
    row(field, action, on=both).setStretch(0, 1)
    return both


def _whole(field: QLineEdit, title: Message, least: int) -> int | None:
    if not field.text().strip():
        return None
    number = read_number(field.text())
    if number is None or number != int(number):
        raise Problem(msg("{parameter} must be a whole number, not “{text}”.", parameter=title, text=field.text()))
    if number < least:
        raise Problem(msg("{parameter} must be {limit} or more.", parameter=title, limit=least))
    return int(number)


class ModelSettingsDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, msg("Language model"), 600)
        self.runner = Runner(self)
        self.finished.connect(self.runner.cancel)
        self.service, self.calls = QComboBox(), QComboBox()
        self.service.addItems([say(msg("None: the built-in interpreter alone")), *(say(x.title) for x in PRESETS)])
        self.calls.addItems([say(each) for each in _CALLS.values()])
        self.address, self.key = line(), named(line(), msg("API key"))
        self.key.setEchoMode(QLineEdit.EchoMode.Password)
        self.model = named(QComboBox(editable=True), msg("Model"))
        self.version, self.workspace = line(hint=msg("Empty for the v1 interface")), line(hint=msg("Usually empty"))
        self.context, self.seconds = line(), line(hint=str(Provider(address="").seconds))
        self._form = labelled(
            (msg("Service"), self.service),
            (msg("Address"), self.address),
            (msg("API key"), _beside(self.key, button(msg("Remove the saved key"), self._remove_key))),
            (msg("Model"), _beside(self.model, button(msg("List the models"), self._list_models))),
            (msg("API version"), self.version),
            (msg("Workspace ID"), self.workspace),
        )
        more = QWidget()
        more.setLayout(labelled((msg("Tool calls"), self.calls), (_CONTEXT, self.context), (_SECONDS, self.seconds)))
        self._more = Disclosure(msg("More settings"), lambda: more)
        self._place, self._outcome = label("", "faint"), stack()
        self._test = button(msg("action::Test"), self._try)
        self.buttons.insertWidget(0, self._test)
        about = msg(
            "Kenzan works without a model. A model takes the questions that the built-in interpreter does not "
            "understand. It only chooses the analysis: Kenzan calculates every number."
        )
        parts = label(about), self._form, self._place, self._more, self._outcome, None
        self.lay_out(*parts, confirm=(msg("Save"), self._save))
        self._settings = ModelSettings()
        self.attempt(self._load)
        self.service.activated.connect(self._take_preset)
        self.address.textChanged.connect(self._follow)
        self.model.currentTextChanged.connect(self._follow)
        self._follow()

    @property
    def _preset(self) -> Preset | None:
        return PRESETS[self.service.currentIndex() - 1] if self.service.currentIndex() else None

    def _load(self) -> None:
        self._settings = load_model_settings()
        if saved := self._settings.provider:
            own = [each for each in PRESETS if each.service == saved.service]
            preset = next((each for each in own if each.address == saved.address), own[-1])
            self.service.setCurrentIndex(PRESETS.index(preset) + 1)
            self._show(saved)

    def _show(self, provider: Provider) -> None:
        self.address.setText(provider.address)
        self.model.clear()
        self.model.setCurrentText(provider.model)
        self.version.setText(provider.api_version)
        self.workspace.setText(provider.workspace)
        self.calls.setCurrentIndex(list(_CALLS).index(provider.calls))
        self.context.setText(str(provider.context or ""))
        self.seconds.setText(str(provider.seconds))

    def _take_preset(self) -> None:
        """A key that was typed for one service must not go to the next."""
        self.key.clear()
        self._show(Provider(address=self._preset.address if self._preset else ""))
        self._follow()

    def _follow(self) -> None:
        preset, provider = self._preset, self._plain_provider()
        self.runner.cancel()
        empty(self._outcome)
        self.problem.hide()
        shown = [True, *[preset is not None] * 3, provider.service == "azure", provider.service == "anthropic"]
        for at, is_shown in enumerate(shown):
            self._form.setRowVisible(at, is_shown)
        self._more.setVisible(preset is not None)
        self._test.setVisible(preset is not None)
        self.address.setPlaceholderText(say(example(preset.hint or preset.address)) if preset else "")
        place = msg("With no model, Kenzan makes no network call.") if preset is None else ""
        if preset and self._is_address(provider):
            place = (
                msg("This service is off this PC. Before the first question, Kenzan shows what it will send.")
                if provider.is_remote
                else msg("This server is on this PC.")
            )
            self.context.setPlaceholderText(str(provider.context_tokens))
            has_key = key_from_environment(provider)
            hint = msg("Empty: the saved key, or the environment's") if has_key else msg("Empty: the saved key, if any")
            self.key.setPlaceholderText(say(hint))
        self._place.setText(say(place))

    @staticmethod
    def _is_address(provider: Provider) -> bool:
        try:
            return bool(provider.host)
        except ValueError:
            return False

    def _plain_provider(self) -> Provider:
        return Provider(
            service=self._preset.service if self._preset else "compatible",
            address=narrow(self.address.text()),
            model=narrow(self.model.currentText()),
            api_version=narrow(self.version.text()),
            workspace=narrow(self.workspace.text()),
            calls=list(_CALLS)[self.calls.currentIndex()],
        )

    def _provider(self, needs_model: bool = True) -> Provider:
        numbers = {"context": _whole(self.context, _CONTEXT, 1024), "seconds": _whole(self.seconds, _SECONDS, 1)}
        provider = self._plain_provider().model_copy(update={name: each for name, each in numbers.items() if each})
        check_usable(provider, needs_model=needs_model)
        return provider

    def _tell(self, level: str, text: Shown) -> None:
        empty(self._outcome)
        self._outcome.addWidget(Banner(level, copyable(text)))

    def _ask_server[Result](
        self,
        work: Callable[[Provider, str | None, Progress], Result],
        done: Callable[[Result], object],
        needs_model: bool,
    ) -> None:
        def start() -> None:
            provider, key = self._provider(needs_model), narrow(self.key.text()) or None
            self.runner.cancel()
            self._tell("info", msg("Waiting for {host}…", host=provider.host))
            self.runner.start(
                lambda progress: work(provider, key, progress),
                done,
                lambda problem: self._tell("warning", problem.message),
            )

        self.attempt(start)

    def _list_models(self) -> None:
        def show(names: list[str]) -> None:
            typed = self.model.currentText()
            self.model.clear()
            self.model.addItems(names)
            self.model.setCurrentText(typed or self.model.currentText())
            is_azure = self._plain_provider().service == "azure"
            text = (
                msg("Azure lists models, but wants the name of your deployment: type that in.")
                if is_azure
                else msg("Models on the server: {count}.", count=len(names))
            )
            self._tell("info", text)

        self._ask_server(lambda provider, key, progress: Link(provider, key).model_names(progress), show, False)

    def _try(self) -> None:
        def show(calls: Calls) -> None:
            if calls == "json":  # the server may have dropped native tools in silence, which a later run cannot tell
                self.calls.setCurrentIndex(list(_CALLS).index(calls))
            self._tell("good", msg("The model made a right tool call ({way}).", way=_CALLS[calls]))

        self._ask_server(try_provider, show, True)

    def _remove_key(self) -> None:
        if self.attempt(lambda: save_key(self._provider(needs_model=False), "")):
            self.key.clear()
            self._tell("info", msg("No key is saved for this address now."))

    def _save(self) -> None:
        provider = self._provider() if self._preset else None
        if provider and (key := narrow(self.key.text())):
            save_key(provider, key)
        save_model_settings(self._settings.model_copy(update={"provider": provider}))
