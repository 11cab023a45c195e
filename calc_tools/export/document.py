"""The reports and their title block, made ready for any format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from calc_tools.export.customer import public_changes, without_private
from calc_tools.export.options import TITLE_FIELDS, ExportOptions, TitleBlock
from calc_tools.export.outline import heading, shortened
from calc_tools.model.change import change_table
from calc_tools.model.chart import Chart
from calc_tools.model.message import Language, Shown, Translator, msg
from calc_tools.model.problem import Problem, Progress, no_progress
from calc_tools.model.report import LEVELS, Check, Report, ResultTable
from calc_tools.model.table import Column, Status, Table

MOST_DETAILED_PARTS = 200
_MOST_LOTS_NAMED = 3


@dataclass(frozen=True, eq=False)
class Document:
    reports: tuple[Report, ...]
    options: ExportOptions
    block: TitleBlock
    changes: ResultTable | None
    say: Translator
    progress: Progress

    @property
    def title(self) -> str:
        return self.block.title or self.say(heading(self.reports[0]) if len(self.reports) == 1 else msg("Results"))

    @property
    def facts(self) -> list[tuple[str, str]]:
        """The filled fields of the title block, with their labels."""
        return [(self.say(label), text) for name, label in TITLE_FIELDS.items() if (text := getattr(self.block, name))]

    @property
    def stamps(self) -> list[str]:
        boxes = (msg("stamp::Approved"), msg("stamp::Checked"), msg("stamp::Prepared"))
        return [self.say(box) for box in boxes] if self.options.stamp_boxes else []

    @cached_property
    def sections(self) -> list[Report]:
        """Each report, followed by those of its parts that are shown in full."""
        return [section for report in self.reports for section in _with_parts(report)]

    def each_section(self, share: float = 1.0) -> Iterator[Report]:
        """Reports progress up to `share` on the way."""
        for index, section in enumerate(self.sections):
            self.progress(share * index / len(self.sections))
            yield section


def prepare(reports: Sequence[Report], options: ExportOptions, progress: Progress = no_progress) -> Document:
    if not reports:
        raise Problem(msg("There are no results to export yet."))
    block = options.title_block or suggested_title_block(reports, options.language)
    origin = reports[0].origin
    say = Translator(options.language, origin.conventions.rounding if origin else "half_up")
    changes = public_changes(options.changes, tables_of(reports), options.withheld)
    shown = tuple(without_private(report, options.withheld) for report in reports)
    return Document(shown, options, block, change_table(changes) if changes else None, say, progress)


def _with_parts(report: Report) -> list[Report]:
    parts = report.parts
    if len(parts) <= MOST_DETAILED_PARTS:
        return [report, *parts]
    worst = sorted(range(len(parts)), key=lambda index: -LEVELS.index(parts[index].level))[:MOST_DETAILED_PARTS]
    text = msg(
        "The summary has all {total} results. {count} follow in full, among them those that most need attention."
    )
    note = Check("info", text.fill(total=len(parts), count=len(worst)))
    return [replace(report, checks=(*report.checks, note)), *(parts[index] for index in sorted(worst))]


def chart_rows(charts: Sequence[Chart]) -> list[list[Chart]]:
    """Two charts of half width share a row."""
    rows: list[list[Chart]] = []
    for chart in charts:
        if chart.half_width and rows and len(rows[-1]) == 1 and rows[-1][0].half_width:
            rows[-1].append(chart)
        else:
            rows.append([chart])
    return rows


def tables_of(reports: Sequence[Report]) -> list[Table]:
    return [report.origin.table for report in reports if report.origin and report.origin.table is not None]


def suggested_title_block(reports: Sequence[Report], language: Language, author: str = "") -> TitleBlock:
    """The part from the sheet's own title block; lots and period from the rows that were analysed."""
    say, tables = Translator(language), tables_of(reports)
    parts = [" ".join(filter(None, map(table.facts.get, ("part", "part_number")))) for table in tables]
    lots = [_lots(table, say) for table in tables]
    days = [day for table in tables for day in _first_and_last_day(table)]
    period = _from_to(min(days), max(days)) if days else _joined([table.facts.get("date", "") for table in tables])
    return TitleBlock("", say(_joined(parts)), say(_joined(lots)), say(period), author, date.today().isoformat())


def _joined(texts: list[str]) -> Shown:
    return shortened(list(dict.fromkeys(filter(None, texts))), _MOST_LOTS_NAMED)


def _from_to(first: Shown, last: Shown) -> Shown:
    return first if first == last else msg("{lower} to {upper}", lower=first, upper=last)


def _present(column: Column) -> np.ndarray:
    return np.flatnonzero(column.status == Status.PRESENT)


def _lots(table: Table, say: Translator) -> str:
    column = next((column for column in table.columns if column.role == "lot"), None)
    if column is None or not len(rows := _present(column)):
        return table.facts.get("lot", "")
    firsts = np.sort(rows[np.unique(column.values[rows], return_index=True)[1]])
    if len(firsts) <= _MOST_LOTS_NAMED:
        return say(tuple(column.shown(row) for row in firsts))
    text = msg("{first} to {last} ({count} lots)")
    return say(text.fill(first=column.shown(firsts[0]), last=column.shown(firsts[-1]), count=len(firsts)))


def _first_and_last_day(table: Table) -> list[date]:
    column = next((column for column in table.columns if column.kind == "date"), None)
    if column is None or not len(rows := _present(column)):
        return []
    days = column.values[rows].astype("datetime64[D]")
    return [days.min().item(), days.max().item()]
