"""What the assistant is given and what it gives back, whoever does the interpreting."""

from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from calc_tools.model.conventions import Conventions
from calc_tools.model.message import Language, Message, Shown, Text
from calc_tools.model.report import Report
from calc_tools.model.request import Request
from calc_tools.model.table import Table

Status = Literal["answered", "needs_input", "declined", "error"]
ExportFormat = Literal["xlsx", "pdf", "html", "csv"]


@dataclass(frozen=True, eq=False)
class Context:
    tables: tuple[Table, ...] = ()  # the one in view comes first
    conventions: Conventions = field(default_factory=Conventions)
    language: Language = "en"
    previous: tuple[Request, ...] = ()  # of the last answer, for follow-ups
    selected_rows: tuple[tuple[int, int], ...] = ()  # as Request.selection, in the first table
    selected_columns: tuple[str, ...] = ()
    today: date = field(default_factory=date.today)


@dataclass(frozen=True)
class Option:
    """A reply that the user can click: requests to run as they are, or else a question to ask."""

    label: Text
    requests: tuple[Request, ...] = ()
    question: str = ""


@dataclass(frozen=True)
class Step:
    """One line of a model's trace: a request as it was sent, or a call with its arguments and result."""

    kind: Literal["sent", "done", "refused"]
    title: Shown
    detail: str = ""


@dataclass(frozen=True, eq=False)
class Answer:
    status: Status
    text: tuple[Message, ...] = ()  # Kenzan's own words: a question back, a refusal, a glossary entry
    reports: tuple[Report, ...] = ()
    new_tables: tuple[Table, ...] = ()  # made from numbers typed into the question; to be opened beside the others
    options: tuple[Option, ...] = ()
    draft: Request | None = None  # the form, filled in as far as the question went
    export: ExportFormat | None = None  # the user asked for a file of these reports, or else of the last ones
    model: str = ""  # the model that chose the tools; "" for the built-in interpreter
    explanation: tuple[Text, ...] = ()  # the model's own sentences, after the number guard
    to_save: tuple[Request, ...] = ()  # a model put these into a report of the format `export`; the user saves it
    trace: tuple[Step, ...] = ()
