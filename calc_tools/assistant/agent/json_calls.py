"""The same tools through JSON in the prompt, for models that have no native tool calls."""

import json
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from calc_tools.assistant.agent.turns import Call, Reply, Schema, Tool, Turn, compact, read_object

_FORM = """Answer with one JSON object and nothing else: either
{"calls":[{"name":"TOOL","arguments":{...}}]}
or, when you have the results or no tool fits,
{"reply":"..."}
Tools (? marks an argument to leave out unless the user gave it):"""
_THINKING = re.compile(r"^\s*<think>.*?(?:</think>|$)", re.DOTALL)
_WRAPPING = re.compile(r"^(?:```(?:json)?|<tool_call>)|(?:```|</tool_call>)$")
_REPLY = re.compile(r'\{\s*"reply"\s*:\s*"((?:[^"\\]|\\u[0-9a-fA-F]{4}|\\["\\/bfnrt])*)')
_MOST_CALLS = 3  # small models repeat a call for as long as they may


def _signature(tool: Tool) -> str:
    def argument(name: str, schema: Schema) -> str:
        item = schema.get("items", schema)
        kind = "|".join(item.get("enum", [item["type"]]))
        about = f" ({schema['description']})" if "description" in schema else ""
        return f"{name}{'' if name in tool.required else '?'}: {f'[{kind}]' if 'items' in schema else kind}{about}"

    return f"- {tool.name}: {tool.description}\n  " + "; ".join(argument(*each) for each in tool.properties.items())


def as_plain_turns(turns: Sequence[Turn], tools: Sequence[Tool]) -> list[Turn]:
    """Some chat templates insist that user and assistant take turns, so neighbours of one role are joined."""

    def plain(turn: Turn) -> Turn:
        if turn.role == "system":
            return Turn("system", "\n".join([turn.text, "", _FORM, *map(_signature, tools)]))
        if turn.role == "tool":
            return Turn("user", f"Result of {turn.calls[0].name}: {turn.text}")
        calls = [{"name": each.name, "arguments": each.arguments or {}} for each in turn.calls]
        return Turn(turn.role, compact({"calls": calls}) if calls else turn.text)

    runs = groupby(map(plain, turns), lambda turn: turn.role)
    return [Turn(role, "\n".join(each.text for each in run)) for role, run in runs]


def reply_schema(tools: Sequence[Tool]) -> Schema:
    """A help to small models. Not every server enforces it, so all that comes back is checked anyway."""

    def only(**properties: Schema) -> Schema:
        return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}

    calls = [only(name={"enum": [x.name]}, arguments=x.schema | {"additionalProperties": False}) for x in tools]
    listed = {"type": "array", "items": {"anyOf": calls}, "minItems": 1, "maxItems": _MOST_CALLS}
    return {"anyOf": [only(calls=listed), only(reply={"type": "string"})]}


def _bare(text: str) -> str:
    return _WRAPPING.sub("", _THINKING.sub("", text).strip()).strip()


def words_so_far(text: str) -> str:
    """Of a reply that may be unfinished: the words for the user, without reasoning and without JSON."""
    if found := _REPLY.match(_bare(text)):
        words: str = json.loads(f'"{found[1]}"', strict=False)
        return words
    return "" if re.match(r'[\[\s]*(?:\{\s*(?:"|$)|$)', _bare(text)) else _THINKING.sub("", text).lstrip()


def read_reply(text: str) -> Reply:
    """Models with native calls write them as text now and then, too."""
    if words := words_so_far(text):
        return Reply(words)
    if not (bare := _bare(text)) or _REPLY.match(bare):
        return Reply()
    found = read_object(f'{{"calls":{bare}}}' if bare.startswith("[") else bare) or {}
    if "calls" not in found and isinstance(found.get("reply"), str):
        return Reply(found["reply"])
    listed = found.get("calls", [found])
    return Reply(calls=tuple(map(_call, listed if isinstance(listed, list) else [listed])))


def _call(given: Any) -> Call:
    if not isinstance(given, dict) or not isinstance(given.get("name"), str):
        return Call("", "", None)
    arguments = given.get("arguments", {})
    return Call("", given["name"], read_object(arguments if isinstance(arguments, str) else compact(arguments)))
