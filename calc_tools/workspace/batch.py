"""Repeat a project on many files: one report for each, and one summary."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from calc_tools.analyses.repeating import shortened
from calc_tools.model.change import Change
from calc_tools.model.conventions import Conventions
from calc_tools.model.display import Num
from calc_tools.model.message import Message, Shown, Text, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import LEVELS, Check, Level, Origin, Report, ResultColumn, ResultTable
from calc_tools.model.request import Request
from calc_tools.workspace.repeat import read_for, repeat
from calc_tools.workspace.results import compute_results
from calc_tools.workspace.state import Workspace

DATA_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv", ".txt", ".db", ".sqlite", ".sqlite3")


@dataclass(frozen=True, eq=False)
class FileRun:
    reports: tuple[Report, ...] = ()
    problems: tuple[Message, ...] = ()  # what could not be done
    differences: tuple[Message, ...] = ()
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True, eq=False)
class SummaryRow:
    """Holds no readings, so that a folder of large files does not stay in memory."""

    file: str
    title: Text
    level: Level
    verdict: Message
    figure: Shown = None
    value: Shown = None


def data_files(places: Iterable[Path]) -> list[Path]:
    """A folder stands for the sheets directly in it. Excel's "~$" files are locks, not sheets."""
    found: list[Path] = []
    for place in places:
        inside = (x for x in place.glob("*") if x.suffix.lower() in DATA_SUFFIXES and not x.name.startswith(("~", ".")))
        found += sorted(inside) if place.is_dir() else [place]
    return list(dict.fromkeys(found))


def run_file(project: Workspace, path: Path, sheet: str | None = None) -> FileRun:
    try:
        reading = read_for(project, path, sheet)
        repeated = repeat(project, reading, path, sheet)
    except Problem as problem:
        return FileRun(problems=(problem.message,))
    results = compute_results(repeated.workspace)
    problems = tuple(each.message for each in results.outcomes.values() if isinstance(each, Problem))
    warnings = (*repeated.differences, *(note.text for note in reading.notes if note.level in ("warning", "bad")))
    told = (*(Check("warning", x) for x in (*warnings, *problems)), *(Check("info", x) for x in repeated.remarks))
    reports = [replace(report, checks=(*told, *report.checks)) for report in results.reports[:1]] + results.reports[1:]
    return FileRun(tuple(reports), problems, warnings, repeated.workspace.changes)


def summary_rows(file: str, run: FileRun) -> list[SummaryRow]:
    rows = [SummaryRow(file, msg("Not done"), "bad", problem) for problem in run.problems]
    rows += [SummaryRow(file, msg("Check the file"), "warning", difference) for difference in run.differences]
    for report in run.reports:
        row = SummaryRow(file, report.title, report.level, report.verdict)
        lead = next((each for each in report.figures if each.headline and isinstance(each.shown, Num)), None)
        rows.append(replace(row, figure=lead.label, value=lead.shown) if lead else row)
    return rows


def summary_report(rows: Sequence[SummaryRow], conventions: Conventions) -> Report:
    total = len({row.file for row in rows})
    troubled = list(dict.fromkeys(row.file for row in rows if row.level in ("warning", "bad")))
    verdict = (
        msg("{count} of {total} need attention: {names}.") if troubled else msg("The table shows all {total} results.")
    )
    labels = {"file": msg("File"), "title": msg("Analysis"), "verdict": msg("Verdict")}
    labels |= {"figure": msg("summary::Figure"), "value": msg("summary::Value")}
    columns = tuple(ResultColumn(key, label, [getattr(row, key) for row in rows]) for key, label in labels.items())
    levels = [row.level for row in rows]
    return Report(
        verdict.fill(count=len(troubled), total=total, names=shortened(troubled)),
        max(levels, key=LEVELS.index, default="info"),
        tables=(ResultTable("files", msg("Summary"), columns, levels=levels),),
        title=msg("All files"),
        origin=Origin(Request(analysis="repeat"), conventions),
    )
