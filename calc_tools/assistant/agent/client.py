"""One request to a service through langchain-openai. Nothing else imports langchain, and this is imported late."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import httpx2
import langsmith
import openai
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_openai import AzureChatOpenAI, ChatOpenAI

from calc_tools.assistant.agent import failures
from calc_tools.assistant.agent.failures import ServiceFailure, http_failure
from calc_tools.assistant.agent.provider import Provider
from calc_tools.assistant.agent.turns import Call, Reply, Schema, Tool, Turn, compact, read_object

# With these set, the libraries upload prompts, fail, or send another account's details and headers along.
_FOREIGN_SETTINGS = ("LANGCHAIN_", "LANGSMITH_", "LC_OUTPUT_VERSION", "OPENAI_", "AZURE_OPENAI_")
_KEYS = ("OPENAI_API_KEY", "AZURE_OPENAI_API_KEY")  # never picked up, since a key is always passed
_MOST_CHARACTERS = 30_000
_MOST_WAITS = 5  # a reply that trickles on is given this many times the wait for one word
_CONNECT_SECONDS = 10
_ANTHROPIC_TOKENS = 4096


@dataclass
class Received:
    """A reply, as far as it has come."""

    text: str = ""
    parts: list[dict[str, Any]] = field(default_factory=list)  # of each call: index, id, name, args
    ending: str = ""
    input_tokens: int = 0
    content_type: str = ""

    def add(self, message: Any) -> None:
        self.text += message.text
        for piece in getattr(message, "tool_call_chunks", ()):
            self._add_piece(piece)
        if type(message) is AIMessage:
            self.parts += [{**each, "args": compact(each["args"])} for each in message.tool_calls]
            self.parts += [dict(each) for each in message.invalid_tool_calls]
        facts = message.response_metadata
        cause = (facts.get("incomplete_details") or {}).get("reason")
        self.ending = cause or facts.get("finish_reason") or facts.get("status") or self.ending
        self.input_tokens = (message.usage_metadata or {}).get("input_tokens") or self.input_tokens

    def _add_piece(self, piece: dict[str, Any]) -> None:
        """Servers leave out the index or the id, or repeat them. A name after whole arguments begins a new call."""
        known = next((each for each in reversed(self.parts) if piece["index"] in (None, each["index"])), None)
        is_other = known and piece["id"] and known["id"] and piece["id"] != known["id"]
        is_next = known and piece["name"] and known["args"] and read_object(known["args"]) is not None
        if known is None or (piece["name"] and is_other) or is_next:
            self.parts.append({**piece, "args": piece["args"] or ""})
        else:
            known["name"] = known["name"] or piece["name"]
            known["args"] += piece["args"] or ""

    @property
    def reply(self) -> Reply:
        calls = (Call(each["id"] or "", each["name"] or "", read_object(each["args"] or "")) for each in self.parts)
        return Reply(self.text, tuple(calls))


@dataclass(frozen=True)
class Client:
    provider: Provider
    key: str = field(repr=False)
    on_sent: Callable[[str], None] = lambda body: None

    async def chat(
        self,
        turns: Sequence[Turn],
        tools: Sequence[Tool],
        reply_schema: Schema | None,
        on_text: Callable[[str], None] | None,
    ) -> Received:
        """Streams if there is an `on_text`, which gets all of the text so far."""
        received, messages = Received(), [_message(each) for each in turns]
        async with self._connection(received) as http:
            with openai.DefaultHttpxClient(trust_env=False, transport=httpx2.BaseTransport()) as unused:
                model = self._model(http, unused, tools, reply_schema)
            try:
                if on_text is None:
                    received.add(await model.ainvoke(messages))
                    return received
                async with contextlib.aclosing(model.astream(messages)) as stream:
                    async for chunk in stream:
                        received.add(chunk)
                        if len(received.text) + sum(len(each["args"]) for each in received.parts) > _MOST_CHARACTERS:
                            raise ServiceFailure(failures.TOO_LONG, self.provider)
                        if chunk.text:
                            on_text(received.text)
            except (ValueError, TypeError, AttributeError, LookupError) as error:
                # The client's own objections to what a server sent, none of which is an openai exception.
                if "tool_call" in str(error):
                    received.parts, received.ending = [{"id": "", "name": "", "args": "?"}], "stop"
                elif "No generation chunks" in str(error):
                    pass  # an empty stream has no ending, which the caller reports
                elif type(error) is ValueError and "event-stream" in received.content_type:  # an error event
                    raise http_failure(self.provider, 500, self._without_key(str(error)), "") from None
        return received

    async def get(self, url: str) -> Any:
        """The JSON at an address of the service."""
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        if self.provider.service == "anthropic":
            headers = {"x-api-key": self.key, "anthropic-version": "2023-06-01", **self._headers}
        async with self._connection(Received()) as http:
            response = await http.get(url, headers=headers)
            if not response.is_success:
                raise self._refusal(response)
            try:
                return response.json()
            except ValueError:
                raise ServiceFailure(failures.NOT_A_SERVICE, self.provider) from None

    @property
    def _headers(self) -> dict[str, str]:
        return {"anthropic-workspace-id": self.provider.workspace} if self.provider.workspace else {}

    def _model(self, http: Any, unused: Any, tools: Sequence[Tool], reply_schema: Schema | None) -> Any:
        provider, is_classic = self.provider, bool(self.provider.service == "azure" and self.provider.api_version)
        uses_responses = provider.service in ("openai", "azure") and not is_classic
        settings: dict[str, Any] = {
            "model": provider.model, "api_key": self.key or "none", "timeout": http.timeout, "max_retries": 0,
            "use_responses_api": uses_responses, "default_headers": self._headers, "stream_chunk_timeout": None,
            "http_async_client": http, "http_client": unused,  # or it builds one of its own, from the proxy variables
        }  # fmt: skip
        body: dict[str, Any] = {}
        if uses_responses:
            settings["store"] = False
        elif provider.service == "anthropic":
            settings["max_tokens"] = _ANTHROPIC_TOKENS
        elif provider.service == "ollama" or (provider.service == "compatible" and not provider.is_remote):
            # Ollama ignores max_completion_tokens, which is what langchain makes of max_tokens.
            body["max_tokens"] = provider.context_tokens // 4
            settings |= {"stream_usage": True} | ({} if provider.is_remote else {"temperature": 0})
        if reply_schema and provider.service in ("ollama", "compatible"):
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "step", "schema": reply_schema}}
        settings["extra_body"] = body or None
        model = (
            AzureChatOpenAI(azure_endpoint=provider.base_url, api_version=provider.api_version, **settings)
            if is_classic
            else ChatOpenAI(base_url=provider.base_url, **settings)
        )
        declared = [
            {"type": "function", "function": {"name": x.name, "description": x.description, "parameters": x.schema}}
            for x in tools
        ]
        # Responses is strict unless told otherwise, and a strict model has to invent a value for every field.
        return model.bind_tools(declared, strict=False if uses_responses else None) if tools else model

    @contextlib.asynccontextmanager
    async def _connection(self, received: Received) -> AsyncIterator[Any]:
        """The HTTP client, with whatever goes wrong on it turned into a ServiceFailure."""
        provider = self.provider
        if not (self.key + provider.workspace).isascii() or not self.key.isprintable():
            raise ServiceFailure(failures.BAD_KEY, provider)
        for name in [name for name in os.environ if name.startswith(_FOREIGN_SETTINGS) and name not in _KEYS]:
            del os.environ[name]
        langsmith.configure(enabled=False)

        async def sent(request: httpx2.Request) -> None:
            self.on_sent(request.content.decode())

        async def answered(response: httpx2.Response) -> None:
            received.content_type = response.headers.get("content-type", "")

        try:
            async with (
                asyncio.timeout(provider.seconds * _MOST_WAITS),
                openai.DefaultAsyncHttpxClient(
                    trust_env=not provider.is_loopback,
                    follow_redirects=False,  # which could lead off this PC
                    timeout=httpx2.Timeout(provider.seconds, connect=min(provider.seconds, _CONNECT_SECONDS)),
                    event_hooks={"request": [sent], "response": [answered]},
                ) as http,
            ):
                yield http
        except openai.APIStatusError as error:
            raise self._refusal(error.response) from None
        except openai.APITimeoutError, httpx2.TimeoutException, TimeoutError:
            raise ServiceFailure(failures.TIMED_OUT, provider) from None
        except (openai.APIConnectionError, httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
            untrusted = "CERTIFICATE" in f"{error} {error.__cause__}".upper()
            text = failures.CUT if received.content_type else failures.UNTRUSTED if untrusted else failures.UNREACHABLE
            raise ServiceFailure(text, provider) from None
        except openai.OpenAIError as error:  # an error inside a stream that began well
            raise http_failure(provider, 500, self._without_key(f"{error} {getattr(error, 'code', '')}"), "") from None

    def _refusal(self, response: httpx2.Response) -> ServiceFailure:
        retry_after = response.headers.get("retry-after", "")
        return http_failure(self.provider, response.status_code, self._without_key(response.text), retry_after)

    def _without_key(self, text: str) -> str:
        return text.replace(self.key, "…") if self.key else text


def _message(turn: Turn) -> BaseMessage:
    if turn.role == "assistant":
        calls = [{"id": each.id, "name": each.name, "args": each.arguments or {}} for each in turn.calls]
        return AIMessage(turn.text, tool_calls=calls)
    if turn.role == "tool":
        return ToolMessage(turn.text, tool_call_id=turn.calls[0].id)
    return SystemMessage(turn.text) if turn.role == "system" else HumanMessage(turn.text)
