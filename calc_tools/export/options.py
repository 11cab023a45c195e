"""What the user chooses for an export, and the drawing that the caller lends to it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from calc_tools.model.change import Change
from calc_tools.model.chart import Chart
from calc_tools.model.message import Language, Message, Translator, msg

if TYPE_CHECKING:
    from calc_tools.export.document import Document

Private = Literal["data", "remarks", "house_limits"]
CUSTOMER_COPY: frozenset[Private] = frozenset({"data", "remarks", "house_limits"})


@dataclass(frozen=True)
class TitleBlock:
    """All is text as the user wants it printed. An empty field is not printed."""

    title: str = ""
    part: str = ""
    lot: str = ""
    period: str = ""
    author: str = ""
    date: str = ""


TITLE_FIELDS: dict[str, Message] = {
    "part": msg("title block::Part"),
    "lot": msg("title block::Lot"),
    "period": msg("title block::Period"),
    "author": msg("title block::Author"),
    "date": msg("title block::Date"),
}


@dataclass(frozen=True)
class ExportOptions:
    language: Language = "en"
    title_block: TitleBlock | None = None  # None takes what the data tells, and today's date
    stamp_boxes: bool = False
    withheld: frozenset[Private] = frozenset()  # CUSTOMER_COPY, or a part of it
    changes: tuple[Change, ...] = ()


class Drawing(Protocol):
    """Painting needs Qt, which the core does not import. Sizes are in pixels, at 96 an inch."""

    def svg(self, chart: Chart, translator: Translator, size: tuple[int, int]) -> bytes: ...

    def png(self, chart: Chart, translator: Translator, size: tuple[int, int]) -> bytes: ...

    def pdf(self, path: Path, document: Document) -> None: ...
