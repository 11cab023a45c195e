"""What will be sent, said before the first request to a service off this PC."""

from PySide6.QtWidgets import QPushButton, QWidget

from calc_tools.assistant.agent.provider import Provider, disclosure, load_model_settings, save_model_settings
from calc_tools.model.message import msg
from gui.look.dialog import Dialog
from gui.look.layouts import stack
from gui.look.widgets import label


class ConsentDialog(Dialog):
    def __init__(self, parent: QWidget, provider: Provider) -> None:
        super().__init__(parent, msg("Send this question off this PC?"), 560)
        self._provider = provider
        first, *items, last = disclosure(provider)
        listed = stack(*map(label, items), gap=3, margins=(10, 0))
        self.lay_out(label(first, "strong"), listed, label(last), confirm=(msg("Agree and send"), self._agree))
        # A key that was meant for the question must not agree.
        self.confirm_button.setDefault(False)
        self.findChildren(QPushButton)[-1].setFocus()

    def _agree(self) -> None:
        settings = load_model_settings()
        save_model_settings(settings.model_copy(update={"agreed": (*settings.agreed, self._provider.destination)}))
