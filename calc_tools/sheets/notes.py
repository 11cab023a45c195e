"""What the user is told about a reading."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.report import Level

MOST_NAMED = 5


@dataclass(frozen=True, eq=False)
class Choice:
    """An answer to a note, as the fields of Corrections that it sets."""

    label: Message
    changes: Mapping[str, object]


@dataclass(frozen=True, eq=False)
class Note:
    """`cell` is the first cell concerned, or "". The text names its cells itself."""

    text: Message
    cell: str = ""
    level: Level = "info"
    choices: tuple[Choice, ...] = ()
    sheet: str = ""


def first_few(names: Sequence[Shown], count: int | None = None) -> tuple[Shown, ...]:
    """The start of a list that has `count` entries in all."""
    rest = (len(names) if count is None else count) - MOST_NAMED
    return (*names[:MOST_NAMED], *([msg("and {count} more", count=rest)] if rest > 0 else []))
