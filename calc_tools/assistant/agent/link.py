"""A model, as the loop sees it: turns go out and a whole reply comes back, however the server likes to be asked."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from calc_tools.assistant.agent import failures
from calc_tools.assistant.agent.failures import ServiceFailure
from calc_tools.assistant.agent.json_calls import as_plain_turns, read_reply, reply_schema, words_so_far
from calc_tools.assistant.agent.keys import find_key
from calc_tools.assistant.agent.provider import Provider, check_usable
from calc_tools.assistant.agent.turns import Call, Reply, Tool, Turn, compact, estimated_tokens
from calc_tools.assistant.agent.waiting import Post, wait_for
from calc_tools.model.problem import Progress

if TYPE_CHECKING:
    from calc_tools.assistant.agent.client import Client, Received

# Gemini wants a signature back with each native call, and langchain drops it. JSON calls need none.
_NO_NATIVE_CALLS = re.compile(
    r"not support (?:tools|function)|tools.{0,20}not supported|thought.signature|--jinja|auto-tool-choice"
)
_NO_SCHEMA = re.compile(r"response_format|json_schema|grammar")
_ROOM_FOR_REPLY = 300  # tokens
_SMALLEST_WINDOW = 256
_ASIDE_SECONDS = 2


class Link:
    """It remembers what a server turns out to lack. `key` stands over the saved one."""

    def __init__(self, provider: Provider, key: str | None = None) -> None:
        self.provider, self._key = provider, key
        self.is_native = provider.calls != "json"
        self._streams = self._takes_schema = True
        self._is_probed = False

    def room_left(self, turns: Sequence[Turn], tools: Sequence[Tool]) -> int:
        """In tokens. Ollama cuts a prompt that is too long without a word, so it must be made to fit beforehand."""
        return self.provider.context_tokens - _ROOM_FOR_REPLY - self._size(turns, tools)

    def _size(self, turns: Sequence[Turn], tools: Sequence[Tool]) -> int:
        declared = compact([[x.name, x.description, x.schema] for x in tools]) if self.is_native else ""
        spoken = as_plain_turns(turns, () if self.is_native else tools)
        return estimated_tokens(declared + "".join(each.text for each in spoken))

    def send(
        self,
        turns: Sequence[Turn],
        tools: Sequence[Tool],
        progress: Progress,
        on_sent: Callable[[str], None] = lambda body: None,
        on_words: Callable[[str], None] = lambda words: None,
    ) -> Reply:
        """`on_sent` gets the body of each request, and `on_words` the reply's words so far."""
        check_usable(self.provider)
        if self.room_left(turns, tools) < 0:
            raise ServiceFailure(failures.NO_ROOM, self.provider)

        async def work(post: Post) -> Received:
            client = self._client(lambda body: post(partial(on_sent, body)) if body else None)
            await self._probe(client)
            return await self._exchange(client, turns, tools, lambda text: post(lambda: on_words(words_so_far(text))))

        received = wait_for(work, progress)
        self._check_whole(received, self._size(turns, tools))
        reply = received.reply if received.parts else read_reply(received.text)
        return replace(reply, calls=_repaired(reply.calls, turns))

    def model_names(self, progress: Progress) -> list[str]:
        """The server's own list."""
        check_usable(self.provider, needs_model=False)
        url = self.provider.model_copy(update={"api_version": ""}).base_url + "/models"
        listing = wait_for(lambda post: self._client(lambda body: None).get(url), progress)
        try:
            return sorted(str(each["id"]) for each in listing["data"] or ())
        except TypeError, KeyError:
            raise ServiceFailure(failures.NOT_A_SERVICE, self.provider) from None

    def _client(self, on_sent: Callable[[str], None]) -> Client:
        from calc_tools.assistant.agent.client import Client

        return Client(self.provider, find_key(self.provider) if self._key is None else self._key, on_sent)

    async def _probe(self, client: Client) -> None:
        """llama.cpp drops the tools without a word if the model's template has no place for them."""
        provider = self.provider
        if self._is_probed or (provider.service, provider.calls) != ("compatible", "auto") or provider.is_remote:
            return
        try:
            facts: Any = await asyncio.wait_for(
                client.get(provider.base_url.removesuffix("/v1") + "/props"), _ASIDE_SECONDS
            )
            self.is_native = facts["chat_template_caps"]["supports_tools"] is not False
        except ServiceFailure, TimeoutError, TypeError, KeyError:
            pass  # another kind of server
        self._is_probed = True

    async def _exchange(
        self, client: Client, turns: Sequence[Turn], tools: Sequence[Tool], on_text: Callable[[str], None]
    ) -> Received:
        has_waited = False
        while True:
            schema = reply_schema(tools) if self._takes_schema and not self.is_native else None
            spoken, declared = (turns, tools) if self.is_native else (as_plain_turns(turns, tools), ())
            try:
                received = await client.chat(spoken, declared, schema, on_text if self._streams else None)
                if received.ending or not self._streams or "/json" not in received.content_type:
                    return received
                self._streams = False  # a gateway that answers in one piece
            except ServiceFailure as failure:
                if self.is_native and self.provider.calls == "auto" and _NO_NATIVE_CALLS.search(failure.said):
                    self.is_native = False
                elif schema and _NO_SCHEMA.search(failure.said):
                    self._takes_schema = False
                elif failure.wait is not None and not has_waited:
                    has_waited = True
                    await asyncio.sleep(failure.wait)
                else:
                    raise

    def _check_whole(self, received: Received, size: int) -> None:
        """Of a reply that did not end properly, or to a prompt that the server cut, nothing is used."""
        read = received.input_tokens
        is_window = read >= _SMALLEST_WINDOW and read.bit_count() == 1 and size > read * 1.2
        if is_window or read == self.provider.context_tokens:
            text = failures.NO_ROOM
        elif received.ending in ("length", "max_output_tokens"):
            text = failures.TOO_LONG
        elif received.ending == "content_filter":
            text = failures.FILTERED
        elif received.ending in ("", "error", "failed", "incomplete", "in_progress", "cancelled"):
            text = failures.CUT if "event-stream" in received.content_type else failures.NOT_A_SERVICE
        else:
            return
        raise ServiceFailure(text, self.provider)


def _repaired(calls: Sequence[Call], turns: Sequence[Turn]) -> tuple[Call, ...]:
    """Services refuse a history with a missing or repeated id, or with a name that no tool could have."""
    taken, repaired = {call.id for turn in turns for call in turn.calls}, []
    for call in calls:
        name = call.name if re.fullmatch(r"[A-Za-z][\w-]{0,63}", call.name, re.ASCII) else "unknown"
        repaired.append(
            Call(call.id if call.id and call.id not in taken else f"kenzan{len(taken):03}", name, call.arguments)
        )
        taken.add(repaired[-1].id)
    return tuple(repaired)
