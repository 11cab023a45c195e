"""What passes between Kenzan and a model, in a form that suits native and JSON calls alike."""

import json
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

Schema = dict[str, Any]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    properties: dict[str, Schema]
    required: tuple[str, ...] = ()

    @property
    def schema(self) -> Schema:
        return {"type": "object", "properties": self.properties, "required": list(self.required)}


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: dict[str, Any] | None  # None if they were no JSON object


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: tuple[Call, ...] = ()


@dataclass(frozen=True)
class Turn:
    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    calls: tuple[Call, ...] = ()  # that an assistant makes, or the one that a tool answers


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


def read_object(text: str) -> dict[str, Any] | None:
    """Strictly. langchain closes what was cut off, and so reads 10 from half of 10.1."""
    try:
        found = json.loads(text.strip() or "{}", parse_constant=_refuse, strict=False)
    except ValueError, RecursionError:
        return None
    return found if isinstance(found, dict) else None


def estimated_tokens(text: str) -> int:
    """On the high side for most models. Counting them exactly would fetch a vocabulary from the network."""
    plain = len(text.encode("ascii", "ignore"))
    return round(plain / 3.4 + (len(text) - plain) * 1.5)
