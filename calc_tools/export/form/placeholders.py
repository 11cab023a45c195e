"""What can stand between {{ and }} in a form, and what it stands for."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from unicodedata import normalize

from calc_tools.export.cells import as_number, bare_value, level_in_words, reading_as_typed
from calc_tools.export.document import Document, tables_of
from calc_tools.export.options import TITLE_FIELDS
from calc_tools.export.outline import made_with, measurement, source_in_words, subject
from calc_tools.model.chart import Chart
from calc_tools.model.display import Num
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Report, ResultTable
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column

PLACEHOLDER = re.compile(r"[{｛]{2}\s*(.+?)\s*[}｝]{2}")
EACH = "*"  # in place of a name: the row is repeated for each characteristic
_AMBIGUOUS = msg("{name} fits several results. Take its longer name from the list, or choose fewer results.")
_READINGS_LISTED, _MOST_LISTED = 5, 200


@dataclass(frozen=True, eq=False)
class Entry:
    key: str
    label: Shown
    value: Shown | Chart
    analysis: str = ""


def plain(name: str) -> str:
    return "".join(normalize("NFKC", name).casefold().split())


def repeats(name: str) -> bool:
    return plain(name).startswith(f"{EACH}.")


class Placeholders:
    def __init__(self, document: Document) -> None:
        self.say = document.say
        sources = tuple(dict.fromkeys(each for table in tables_of(document.reports) for each in source_in_words(table)))
        self.general = [
            Entry("title", msg("title block::Title"), document.title),
            *(Entry(name, label, getattr(document.block, name)) for name, label in TITLE_FIELDS.items()),
            Entry("source", msg("Source"), sources),
            Entry("version", msg("Made with"), made_with()),
        ]
        self.entries: dict[str, list[Entry]] = {}  # by characteristic or group, or else by analysis
        self.characteristics: list[str] = []
        self._columns: dict[str, list[tuple[Column, str]]] = {}  # with the analysis that read it
        for report in (each for whole in document.reports for each in whole.parts or (whole,)):
            self._take_in(report)

    def _take_in(self, report: Report) -> None:
        origin, about = report.origin, subject(report)
        analysis = origin.request.analysis if origin else "result"
        entries = list(_of_report(report, analysis, level_in_words(report.level, self.say)))
        columns = {use.column.name: use.column for use in origin.uses} if origin else {}
        for table in report.tables:
            for name, found in _of_rows(table, columns, analysis):
                self._add(name, found, analysis, columns[name], None)
        if about is None:
            self.entries.setdefault(analysis, []).extend(entries)
        else:
            self._add(self.say(about), entries, analysis, measurement(report), report.spec)

    def _add(self, name: str, entries: list[Entry], analysis: str, column: Column | None, spec: Spec | None) -> None:
        if name not in self.entries:
            self.characteristics.append(name)
            number = len(self.characteristics)
            self.entries[name] = [Entry("no", msg("No."), number), Entry("name", msg("Characteristic"), name)]
        if column:
            self.entries[name] += _of_column(column, spec, analysis)
            self._columns.setdefault(name, []).append((column, analysis))
        self.entries[name] += entries

    def _of(self, owner: str, key: str) -> list[Entry]:
        """Readings past those that are listed are looked up when asked for."""
        found, reading = _matching(self.entries[owner], key), re.search(r"\bx([1-9]\d{0,8})$", key)
        if found or not reading:
            return found
        return _matching([_reading(*each, int(reading[1])) for each in self._columns.get(owner, ())], key)

    def find(self, name: str, each: str | None = None) -> Shown | Chart:
        """`each` is the characteristic of a repeated row. Raises a Problem if the name is unknown or ambiguous."""
        wanted = plain(name)
        if each is not None and repeats(name):
            key = wanted.removeprefix(f"{EACH}.")
            found = self._of(each, key)
            if not found and any(self._of(other, key) for other in self.characteristics):
                return msg("not applicable")
        else:
            found = _matching(self.general, wanted)
            for owner in self.entries:
                if wanted.startswith(prefix := f"{plain(owner)}."):
                    found += self._of(owner, wanted.removeprefix(prefix))
        if not found:
            raise Problem(msg("{name} is not among these results. Copy placeholders from the list.", name=braced(name)))
        if not _agree(found):
            raise Problem(_AMBIGUOUS.fill(name=braced(name)))
        return found[0].value

    def listed(self) -> list[tuple[str, Entry]]:
        """With their braces: the general ones, those of a repeated row, and those of each result."""
        named = {owner: dict(_shortest_names(entries)) for owner, entries in self.entries.items()}
        of_each = {key: entry for owner in self.characteristics[::-1] for key, entry in named[owner].items()}
        ambiguous = {entry.key for key, entry in of_each.items() if key != entry.key}
        of_each = {key: entry for key, entry in of_each.items() if key not in ambiguous}
        return [
            *((braced(entry.key), entry) for entry in self.general),
            *((braced(f"{EACH}.{key}"), entry) for key, entry in of_each.items()),
            *(
                (braced(f"{owner}.{key}"), entry)
                for owner, keys in islice(named.items(), _MOST_LISTED)
                for key, entry in keys.items()
            ),
        ]


def braced(name: str) -> str:
    return "{{" + name + "}}"


def _matching(entries: list[Entry], key: str) -> list[Entry]:
    return [each for each in entries if key in (each.key.casefold(), f"{each.analysis}.{each.key}".casefold())]


def _agree(entries: list[Entry]) -> bool:
    def same(first: Shown | Chart, second: Shown | Chart) -> bool:
        one, other = (None if isinstance(each, Chart) else as_number(each) for each in (first, second))
        return math.isclose(one.value, other.value, rel_tol=1e-10) if one and other else first == second

    return all(same(entries[0].value, each.value) for each in entries[1:])


def _shortest_names(entries: list[Entry]) -> Iterator[tuple[str, Entry]]:
    by_key: dict[str, list[Entry]] = {}
    for entry in entries:
        by_key.setdefault(entry.key, []).append(entry)
    for key, alike in by_key.items():
        yield from [(key, alike[0])] if _agree(alike) else ((f"{each.analysis}.{key}", each) for each in alike)


def _of_report(report: Report, analysis: str, level: str) -> Iterator[Entry]:
    yield Entry("verdict", msg("Verdict"), report.verdict, analysis)
    if level:
        yield Entry("status", msg("Status"), level, analysis)
    for figure in report.figures:
        yield Entry(figure.key, figure.label, bare_value(figure) or figure.shown, analysis)
        for end, label, value in zip(
            ("from", "to"), (msg("Interval from"), msg("Interval to")), figure.interval or (), strict=False
        ):
            named = msg("{name}: {value}", name=figure.label, value=label)
            yield Entry(f"{figure.key}_{end}", named, Num(value, figure.decimals), analysis)
    for number, chart in enumerate(report.charts, 1):
        yield Entry(f"chart{number}", chart.title, chart, analysis)


def _of_column(column: Column, spec: Spec | None, analysis: str) -> Iterator[Entry]:
    yield Entry("unit", msg("Unit"), column.unit, analysis)
    if spec := spec or column.spec:
        yield Entry("spec", msg("Spec"), spec.in_words(), analysis)
        yield Entry("lsl", msg("Lower spec limit"), spec.lower, analysis)
        yield Entry("usl", msg("Upper spec limit"), spec.upper, analysis)
    yield from (_reading(column, analysis, number) for number in range(1, _READINGS_LISTED + 1))


def _reading(column: Column, analysis: str, number: int) -> Entry:
    value = reading_as_typed(column, number - 1) if number <= len(column.values) else None
    return Entry(f"x{number}", msg("Reading {number}", number=number), value, analysis)


def _of_rows(table: ResultTable, columns: dict[str, Column], analysis: str) -> Iterator[tuple[str, list[Entry]]]:
    """A table with one row for each characteristic, as the overview has. They come in the sheet's order."""
    if not 0 < len(table) <= len(columns) or table.columns[0].key != "column":
        return
    names = list(table.columns[0].values)
    for name in (name for name in columns if name in names):
        row = names.index(name)
        own = (each for each in table.columns if each.key not in ("column", "unit", "spec"))
        yield name, [Entry(each.key, each.label, _bare(each.shown(row)), analysis) for each in own]


def _bare(shown: Shown) -> Shown:
    return Num(shown.value, shown.decimals) if isinstance(shown, Num) else shown
