"""What can go wrong with a service, each with its cause and the next step."""

import re

from calc_tools.assistant.agent.provider import Provider
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem

CUT = msg("The reply from {host} broke off, so none of it was used. Ask again.")
TOO_LONG = msg("The reply of {model} ran past its length limit, so none of it was used. Ask in smaller steps.")
TIMED_OUT = msg("{host} did not answer within {seconds} seconds. Ask again, or allow more time in the model settings.")
UNREACHABLE = msg(
    "{host} cannot be reached. Check that the server is running, and check the address, the network and the proxy."
)
UNTRUSTED = msg("The certificate of {host} is not trusted by this PC. Ask your IT department to install it.")
NO_ROOM = msg(
    "The question and the tables' columns do not fit in the context of {model}. Start a new conversation, close "
    "tables, or raise the context size in the server and in the model settings."
)
FILTERED = msg("The content filter of {host} stopped this question. Put it in other words.")
NOT_A_SERVICE = msg("{host} did not answer as a model service does. Check the address, which usually ends in /v1.")
BAD_KEY = msg("{host} did not accept the key. Enter a valid key in the model settings.")
_NO_QUOTA = msg("The account at {host} has no credit or quota left. Ask the person who manages its billing.")
_BUSY = msg("{host} has had too many requests. Wait a minute and ask again.")
_NO_MODEL = msg("{host} has no model or deployment “{model}”. Check the name and the address in the model settings.")
_DOWN = msg("{host} has a fault of its own (HTTP {status}). Try again later.")
_REFUSED = msg("{host} refused the request (HTTP {status}: {cause}). Check the model settings.")
_QUOTA = re.compile(r"insufficient_quota|credit balance|exceeded your current quota")
_OVERFLOW = re.compile(r"context[ _](?:length|size|window)|exceed_context|prompt is too long|too many tokens")
_LONGEST_WAIT = 8.0


class ServiceFailure(Problem):
    """`said` is the server's own text, in lower case; `wait` the seconds after which a second try may help."""

    def __init__(self, text: Message, provider: Provider, said: str = "", wait: float | None = None) -> None:
        super().__init__(text.fill(host=provider.host, model=provider.model, seconds=provider.seconds))
        self.said, self.wait = said, wait


def http_failure(provider: Provider, status: int, body: str, retry_after: str) -> ServiceFailure:
    said = body.lower()
    seconds = float(retry_after) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", retry_after) else 1.0
    wait = seconds if seconds <= _LONGEST_WAIT else None
    if status == 402 or _QUOTA.search(said):
        return ServiceFailure(_NO_QUOTA, provider)
    if status in (401, 403):
        return ServiceFailure(BAD_KEY, provider)
    if status == 429:
        return ServiceFailure(_BUSY, provider, wait=wait)
    if status == 413 or _OVERFLOW.search(said):
        return ServiceFailure(NO_ROOM, provider)
    if "content_filter" in said:
        return ServiceFailure(FILTERED, provider)
    if status == 404:
        return ServiceFailure(_NO_MODEL, provider)
    if status in (408, 504):
        return ServiceFailure(TIMED_OUT, provider)
    if status >= 500:
        return ServiceFailure(_DOWN.fill(status=status), provider, said, wait)
    if status < 400:
        return ServiceFailure(NOT_A_SERVICE, provider)
    return ServiceFailure(_REFUSED.fill(status=status, cause=" ".join(body.split())[:200]), provider, said)
