"""The results that a model may refer to, and what each placeholder stands for."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from calc_tools.export.outline import heading, subject
from calc_tools.model.display import Num
from calc_tools.model.message import Message, Shown, Text, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Report, ResultTable
from calc_tools.model.request import Request

PLACEHOLDER = re.compile(r"\{+ ?([re][0-9]{1,3})\.(?:row([0-9]{1,7})\.)?(\w+) ?\}+")


@dataclass(frozen=True)
class Earlier:
    """A question before this one, whoever answered it."""

    question: str
    requests: tuple[Request, ...] = ()
    is_open: bool = False  # Kenzan asked back, so the next message may complete it


@dataclass(frozen=True)
class Reference:
    result: str
    key: str
    label: Text
    value: Shown
    shown: Message  # the value with all that says what it is
    unit: str = ""

    @property
    def number(self) -> float | None:
        return self.value.value if isinstance(self.value, Num) else None


@dataclass
class Results:
    """By name: r1, r2, … Those of earlier questions, e1, …, run again when referred to: the data may have changed."""

    run: Callable[[Request], Report]
    requests: dict[str, Request] = field(default_factory=dict)
    reports: dict[str, Report] = field(default_factory=dict)
    referred: set[float] = field(default_factory=set)  # the numbers that placeholders in calls stood for

    def add(self, request: Request, report: Report | None = None) -> str:
        letter = "r" if report else "e"
        name = f"{letter}{sum(each[0] == letter for each in self.requests) + 1}"
        self.requests[name] = request
        if report:
            self.reports[name] = report
        return name

    def report(self, name: str) -> Report | None:
        if name in self.requests and name not in self.reports:
            try:
                self.reports[name] = self.run(self.requests[name])
            except Problem:
                return None
        return self.reports.get(name)

    def reference(self, placeholder: re.Match[str]) -> Reference | None:
        name, row, key = placeholder.groups()
        report = self.report(name)
        if report is None:
            return None
        if row:
            return _cell(name, report, int(row) - 1, key)
        if key == "verdict":
            said = _bracketed(_qualified(heading(report), _scope(report)), report.verdict)
            return Reference(name, key, report.title, report.verdict, said)
        figure = next((each for each in report.figures if each.key == key), None)
        if figure is None:
            return None
        # The figure "Result" of a formula says nothing, so its verdict stands in: the formula and its value.
        said = _bracketed(_qualified(figure.label, _about(report)), report.verdict if key == "result" else figure.shown)
        return Reference(name, key, figure.label, figure.shown, said, figure.unit)


def _scope(report: Report) -> tuple[Shown, ...]:
    """The words for the chosen rows, which end the origin's account."""
    assert report.origin
    request = report.origin.request
    count = len(request.where) + len(request.by) + bool(request.selection)
    return report.origin.understood[-count:] if count else ()


def _about(report: Report) -> tuple[Shown, ...]:
    assert report.origin
    measured = subject(report)
    columns = (measured,) if measured else tuple(use.column.name for use in report.origin.uses[:3])
    return *columns, *_scope(report)


def _qualified(label: Shown, about: Sequence[Shown]) -> Shown:
    return msg("{label} ({about})", label=label, about=tuple(about)) if about else label


def _bracketed(label: Shown, value: Shown) -> Message:
    return msg("[{label}: {value}]", label=label, value=value)


def main_table(report: Report) -> ResultTable | None:
    return report.tables[0] if report.tables else None


def _cell(name: str, report: Report, row: int, key: str) -> Reference | None:
    table = main_table(report)
    column = next((each for each in table.columns if each.key == key), None) if table else None
    if table is None or column is None or not 0 <= row < len(table):
        return None
    value, cells = column.shown(row), [each.shown(row) for each in table.columns[:3] if each is not column]
    if isinstance(value, Num):
        value = Num(value.value, value.decimals, value.unit or column.unit)
    names = [each for each in cells if not isinstance(each, Num)][:2] or [msg("No. {number}", number=row + 1)]
    said = _bracketed(_qualified(column.label, (*names, *_about(report))), value)
    return Reference(name, key, column.label, value, said, column.unit)
