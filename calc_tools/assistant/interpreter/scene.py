"""What every step knows of the message, and how a step asks back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from calc_tools.assistant.answer import Context, Option
from calc_tools.assistant.interpreter.mentions import Mention
from calc_tools.model.message import Message, msg
from calc_tools.model.request import Request
from calc_tools.model.table import Column, Table

MOST_OPTIONS = 12
ONE_STEP = msg("“{text}” takes more than one step. Ask for one thing at a time.")


class Unclear(Exception):
    """The message can be read in more than one way, or in none."""

    def __init__(self, message: Message, options: Iterable[Option] = (), draft: Request | None = None) -> None:
        super().__init__(message.text)
        self.message, self.options, self.draft = message, tuple(options)[:MOST_OPTIONS], draft


@dataclass(frozen=True, eq=False)
class Scene:
    text: str  # normalised
    table: Table  # with no columns when nothing is open
    context: Context

    @property
    def is_in_view(self) -> bool:
        return bool(self.context.tables) and self.context.tables[0] is self.table

    @property
    def previous(self) -> tuple[Request, ...]:
        """The last answer's requests, if they were about this table."""
        names = (self.table.name, None) if self.is_in_view or not self.table.name else (self.table.name,)
        return tuple(each for each in self.context.previous if each.table in names)

    def columns(self, mention: Mention) -> list[Column]:
        """Those that a mention could mean."""
        return [self.table.column(name) for name in mention.get("column") or mention.get("part", ())]

    def reworded(self, mention: Mention, label: str, words: str) -> Option:
        return Option(label, question=f"{self.text[: mention.start]} {words} {self.text[mention.end :]}".strip())

    def only_one(self, mention: Mention, columns: Sequence[Column]) -> Column:
        if len(columns) == 1:
            return columns[0]
        text = msg("“{text}” could be {names}. Which one?", text=mention.text, names=tuple(c.name for c in columns))
        raise Unclear(text, (self.reworded(mention, column.name, column.name) for column in columns))


def is_measured(column: Column) -> bool:
    return column.kind == "number" and column.role in ("value", "derived")
