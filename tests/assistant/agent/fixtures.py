"""Fixtures for every test that talks to the scripted server."""

import keyring
import numpy as np
import pytest
from keyring.backend import KeyringBackend

from calc_tools.assistant.agent.loop import Watcher
from calc_tools.assistant.answer import Context
from calc_tools.assistant.conversation import Conversation
from calc_tools.model.message import Translator
from calc_tools.model.table import number_column, table_of
from tests.assistant.agent.server import Server

DIAMETERS = np.round(np.random.default_rng(5).normal(10.02, 0.03, 40), 3)
PLANT = table_of(
    "plant",
    {
        "Line": ["A", "B"] * 20,
        "Machine": ["CNC-1"] * 20 + ["CNC-2"] * 20,
        "Diameter": number_column("Diameter", DIAMETERS, "mm"),
        "Weight": number_column("Weight", np.arange(40) / 4 + 200.125, "g"),
    },
)


class MemoryKeys(KeyringBackend):
    priority = 0

    def __init__(self):
        self.saved = {}

    def get_password(self, service, name):
        return self.saved.get(name)

    def set_password(self, service, name, key):
        self.saved[name] = key

    def delete_password(self, service, name):
        del self.saved[name]


@pytest.fixture
def keys(monkeypatch):
    store = MemoryKeys()
    monkeypatch.setattr(keyring.core, "_keyring_backend", store)
    monkeypatch.delenv("KENZAN_API_KEY", raising=False)
    return store.saved


@pytest.fixture
def server(keys):
    with Server() as running:
        yield running


class Asking:
    """One conversation. `shown` is all that the user was shown in words, streamed or final."""

    def __init__(self, server):
        self.server, self.conversation, self.streamed = server, Conversation(), []

    def __call__(self, question, *script, tables=(PLANT,), language="en", route="model", **provider):
        self.server.script[:] = script
        answer = self.conversation.ask(
            question, Context(tuple(tables), language=language), self.server.provider(**provider),
            route=route, watcher=Watcher(explanation=self.streamed.append),
        )  # fmt: skip
        words = [*answer.text, *answer.explanation, *(each for so_far in self.streamed for each in so_far)]
        self.shown = " ".join(map(Translator(language), words))
        return answer


@pytest.fixture
def ask(server):
    return Asking(server)
