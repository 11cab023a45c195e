"""All that the user has opened, changed and asked. It is immutable: every step makes a new one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count

from calc_tools.analyses.engine import table_for
from calc_tools.model.change import Change
from calc_tools.model.conventions import Conventions, Record
from calc_tools.model.request import Request
from calc_tools.model.spec import Spec
from calc_tools.model.table import Table
from calc_tools.sheets.corrections import Corrections


class Card(Record):
    """One turn of the conversation. Its result is not kept: it is computed from the request."""

    id: int
    request: Request | None = None  # None for a reply in words alone
    question: str = ""
    reply: tuple[str, ...] = ()  # Kenzan's words, as they were shown
    model: str = ""  # the model that chose the request
    explanation: tuple[str, ...] = ()  # the model's words, as shown; dropped when the figures in them may have changed
    overview: bool = False  # appeared unasked


class OpenedFile(Record):
    """How some of the tables were read. `path` is "" for a paste."""

    path: str = ""
    sheet: str | None = None
    corrections: Corrections = Corrections()
    tables: dict[str, str]  # a table's name here to its name in the file, in the file's order


class Limits(Record):
    """Limits that the user gave a column. They stand over the sheet's own, and a Spec with no sides removes those."""

    table: str
    column: str
    in_house: bool = False
    spec: Spec


@dataclass(frozen=True, eq=False)
class Workspace:
    """`tables` are as read and edited. `Results.tables` have the user's limits and calculated columns too."""

    tables: tuple[Table, ...] = ()
    files: tuple[OpenedFile, ...] = ()
    limits: tuple[Limits, ...] = ()
    cards: tuple[Card, ...] = ()
    changes: tuple[Change, ...] = ()
    conventions: Conventions = field(default_factory=Conventions)

    def table(self, name: str) -> Table:
        return table_for(self.tables, Request(analysis="", table=name))

    def file_of(self, table: str) -> OpenedFile | None:
        return next((each for each in self.files if table in each.tables), None)

    def with_table(self, table: Table) -> Workspace:
        """With the table of that name replaced, or else added last."""
        return replace(self, tables=with_table(self.tables, table))

    def with_changes(self, changes: Iterable[Change] = ()) -> Workspace:
        """Call this after anything that can alter a figure."""
        cards = tuple(card.model_copy(update={"explanation": ()}) if card.explanation else card for card in self.cards)
        return replace(self, cards=cards, changes=(*self.changes, *changes))


def with_table(tables: tuple[Table, ...], table: Table) -> tuple[Table, ...]:
    if all(each.name != table.name for each in tables):
        return (*tables, table)
    return tuple(table if each.name == table.name else each for each in tables)


def free_name(wanted: str, taken: Iterable[str]) -> str:
    used = set(taken)
    return next(name for n in count(1) if (name := wanted if n == 1 else f"{wanted} ({n})") not in used)
