"""Which model to ask and where. The key is no part of this; see keys.py."""

import ipaddress
from dataclasses import dataclass
from typing import Literal
from urllib.parse import urlsplit

from pydantic import Field

from calc_tools.model.conventions import Record
from calc_tools.model.message import Message, Text, msg
from calc_tools.model.problem import Problem
from calc_tools.workspace.home import home
from calc_tools.workspace.settings import load_site_settings, read_record, write_record

Service = Literal["openai", "azure", "anthropic", "ollama", "compatible"]
Calls = Literal["auto", "native", "json"]  # auto: native, until the server turns out to lack them
_LOCAL_CONTEXT, _REMOTE_CONTEXT = 4096, 32_768


@dataclass(frozen=True)
class Preset:
    title: Text
    service: Service
    address: str = ""
    hint: str = ""  # the form of an address that only the user knows


PRESETS = (
    Preset("Ollama", "ollama", "http://127.0.0.1:11434/v1"),
    Preset("LM Studio", "compatible", "http://127.0.0.1:1234/v1"),
    Preset("llama.cpp", "compatible", "http://127.0.0.1:8080/v1"),
    Preset("OpenAI", "openai", "https://api.openai.com/v1"),
    Preset("Azure OpenAI", "azure", hint="https://NAME.openai.azure.com"),
    Preset("Anthropic (Claude)", "anthropic", "https://api.anthropic.com/v1"),
    Preset(msg("Another OpenAI-compatible address"), "compatible", hint="https://gateway.example/v1"),
)


class Provider(Record):
    service: Service = "compatible"
    address: str
    model: str = ""  # on Azure, the name of the deployment
    api_version: str = ""  # Azure's classic interface; without it, v1
    workspace: str = ""  # for an Anthropic key that is not tied to one
    calls: Calls = "auto"
    context: int | None = Field(None, ge=1024)  # tokens
    seconds: int = Field(120, ge=1)  # to wait for the next word of a reply

    @property
    def host(self) -> str:
        """With the port. It is what messages name, and what keys and consent are kept by."""
        return urlsplit(self.address).netloc.lower()

    @property
    def is_loopback(self) -> bool:
        name = urlsplit(self.address).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    @property
    def is_remote(self) -> bool:
        """Ollama on this PC relays a model whose tag ends in "cloud" to its maker's servers."""
        return not self.is_loopback or self.model.lower().endswith(("-cloud", ":cloud"))

    @property
    def destination(self) -> str:
        return f"{self.model} ({self.host})" if self.is_loopback else self.host

    @property
    def context_tokens(self) -> int:
        return self.context or (_LOCAL_CONTEXT if self.service == "ollama" or not self.is_remote else _REMOTE_CONTEXT)

    @property
    def base_url(self) -> str:
        address = self.address.rstrip("/").removesuffix("/chat/completions")
        if self.service == "azure":
            resource = address.removesuffix("/v1").removesuffix("/openai")
            return resource if self.api_version else f"{resource}/openai/v1"
        return address if urlsplit(address).path else f"{address}/v1"


class ModelSettings(Record):
    format: Literal[1] = 1
    provider: Provider | None = None
    agreed: tuple[str, ...] = ()  # destinations off this PC, for which the user has seen what is sent


def load_model_settings() -> ModelSettings:
    path = home() / "model.json"
    return read_record(path, ModelSettings) if path.exists() else ModelSettings()


def save_model_settings(settings: ModelSettings) -> None:
    write_record(home() / "model.json", settings)


def check_usable(provider: Provider, *, needs_model: bool = True) -> None:
    """Before every request. A blank address would otherwise mean OpenAI's own."""
    try:
        parts = urlsplit(provider.address)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address or not provider.address.isprintable() or " " in provider.address:
        raise Problem(msg("Give the model's address, starting with http:// or https://."))
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise Problem(msg("The address must hold no key or password, and nothing after a “?”."))
    if needs_model and not provider.model.strip():
        raise Problem(msg("Give the name of the model."))
    if provider.is_remote and not load_site_settings().allow_remote_models:
        text = msg("The site settings forbid services off this PC, such as {host}. Use a model that runs on this PC.")
        raise Problem(text.fill(host=provider.destination))


def disclosure(provider: Provider) -> tuple[Message, ...]:
    """What the user is told before the first request to a service off this PC."""
    return (
        msg("{host} is a service off this PC. Kenzan will send it:", host=provider.destination),
        msg("• your question, with any numbers typed into it, and the last few questions before it"),
        msg("• the names of the tables and columns, with their kinds, units and specs"),
        msg("• a few category labels of each column, such as the names of lines"),
        msg("• short summaries of results, such as a mean, a maximum or a verdict"),
        msg("The sheet and its rows are never sent. The trace of each answer shows exactly what was."),
    )
