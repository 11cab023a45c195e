"""Keys live in the system's key store or in the environment, and each goes only to the host that it is for."""

import os

from calc_tools.assistant.agent.provider import Provider
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem

_STORE = "Kenzan"
_VENDORS = {
    "api.openai.com": "OPENAI_API_KEY",
    "api.anthropic.com": "ANTHROPIC_API_KEY",
    ".openai.azure.com": "AZURE_OPENAI_API_KEY",
}


def key_from_environment(provider: Provider) -> str:
    own = [name for host, name in _VENDORS.items() if f".{provider.host}".endswith("." + host.lstrip("."))]
    return next(filter(None, (os.environ.get(name, "").strip() for name in ("KENZAN_API_KEY", *own))), "")


def find_key(provider: Provider) -> str:
    """The key that was saved for this host, or else the environment's, or else ""."""
    import keyring

    try:
        saved = keyring.get_password(_STORE, provider.host)
    except keyring.errors.KeyringError:
        saved = None
    return saved or key_from_environment(provider)


def save_key(provider: Provider, key: str) -> None:
    """An empty key removes the saved one."""
    import keyring

    try:
        if key:
            keyring.set_password(_STORE, provider.host, key)
        elif keyring.get_password(_STORE, provider.host):
            keyring.delete_password(_STORE, provider.host)
    except keyring.errors.KeyringError:
        text = msg("This PC's key store cannot be used. Put the key in the environment variable KENZAN_API_KEY.")
        raise Problem(text) from None
