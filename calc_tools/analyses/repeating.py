"""Repeat an analysis for each group or column, and gather the results into one report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import AnyAnalysis, Defects
from calc_tools.analyses.grouping import group_rows
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Ints
from calc_tools.model.display import Num
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import LEVELS, Check, Figure, Level, Origin, Report, ResultColumn, ResultTable, Use
from calc_tools.model.request import Grouping, Period
from calc_tools.model.table import Table

MOST_PARTS = 10_000
_MOST_NAMED = 6
PERIODS: dict[Period, Message] = {
    "hour": msg("period::hour"), "day": msg("period::day"), "week": msg("period::week"), "month": msg("period::month"),
    "quarter": msg("period::quarter"), "year": msg("period::year"), "weekday": msg("period::weekday"),
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Part:
    table: Table
    column: str | None
    groups: tuple[Shown, ...]
    understood: tuple[Message, ...]
    singled_out: Ints | None = None  # see Data

    @property
    def name(self) -> Shown:
        names = (*self.groups, self.column) if self.column else self.groups
        name = names[0]
        for more in names[1:]:
            name = msg("{first} / {second}", first=name, second=more)
        return name


def grouping_in_words(table: Table, grouping: Grouping) -> Message:
    column = table.column(grouping.column)
    if column.kind == "date":
        return msg("for each {period} of {column}", period=PERIODS[grouping.period or "day"], column=column.name)
    return msg("for each {column}", column=column.name)


def split(
    table: Table, by: Sequence[Grouping], columns: Sequence[str | None], defects: Defects | None = None
) -> list[Part]:
    """Rows with no value in a grouping column form a group of their own. Each kind of defect keeps all the rows."""
    parts = [Part(table, None, (), ())]
    for grouping in by:
        finer: list[Part] = []
        for part in parts:
            column = part.table.column(grouping.column)
            groups = group_rows(column, period=grouping.period or "day")
            if (len(finer) + len(groups)) * len(columns) > MOST_PARTS:
                text = msg("{column} makes more than {limit} groups. Choose a coarser column or fewer rows.")
                raise Problem(text.fill(column=column.name, limit=MOST_PARTS))
            members = [*groups.members(), np.flatnonzero(groups.codes < 0)]
            for name, rows in zip([*groups.names, msg("(blank)")], members, strict=True):
                said = msg("{column} is {values}", column=column.name, values=name)
                named = replace(part, groups=(*part.groups, name), understood=(*part.understood, said))
                if defects and column.name in defects.kinds:
                    own = part.table.row_ids[rows]
                    own = own if part.singled_out is None else np.intersect1d(own, part.singled_out)
                    if len(own) and (rows is not members[-1] or np.isin(own, defects.row_ids).any()):
                        finer.append(replace(named, singled_out=own))
                elif len(rows):
                    finer.append(replace(named, table=part.table.take(rows)))
        parts = finer
    if not parts:
        raise Problem(msg("The table has no rows."))
    return [replace(part, column=column) for part in parts for column in columns]


def summarise(
    analysis: AnyAnalysis, data: Data, parts: list[Part], outcomes: list[Report | Problem], scope: list[Message]
) -> Report:
    reports = [outcome for outcome in outcomes if isinstance(outcome, Report)]
    if not reports:
        raise next(outcome for outcome in outcomes if isinstance(outcome, Problem))
    levels: list[Level] = [outcome.level if isinstance(outcome, Report) else "warning" for outcome in outcomes]
    headlines = {figure.key: figure for report in reports[::-1] for figure in report.figures if figure.headline}
    figures = [
        {each.key: each for each in outcome.figures} if isinstance(outcome, Report) else {} for outcome in outcomes
    ]
    columns = [
        *(
            ResultColumn(f"group{i + 1}", data.table.column(each.column).name, [part.groups[i] for part in parts])
            for i, each in enumerate(data.request.by)
        ),
        *([ResultColumn("column", msg("Column"), [part.column for part in parts])] if parts[0].column else []),
        *(
            _figure_column(figure, [each.get(key) for each in figures], mixed=bool(parts[0].column))
            for key, figure in headlines.items()
        ),
    ]
    if set(levels) != {"info"} or not headlines:
        verdicts = [outcome.verdict if isinstance(outcome, Report) else outcome.message for outcome in outcomes]
        columns.append(ResultColumn("verdict", msg("Verdict"), verdicts))

    uses = _all_uses(data.table, reports)
    named = msg("{name}: {value}", name=msg("Column"), value=tuple(use.column.name for use in uses))
    origins = [report.origin for report in reports if report.origin]
    options = [said for said in origins[0].understood if all(said in other.understood for other in origins)]
    own = [*scope, *parts[0].understood]
    understood = (*([named] if parts[0].column else []), *(said for said in options if said not in own), *scope)
    left_out = tuple(dict.fromkeys(each for origin in origins for each in origin.left_out))
    lead = next(iter(headlines), "")
    return Report(
        _verdict(parts, levels, [each.get(lead) for each in figures]),
        max(levels, key=LEVELS.index),
        tables=(ResultTable("summary", msg("Summary"), tuple(columns), levels=levels),),
        charts=_overview_chart(parts, [each.get(lead) for each in figures]),
        checks=_gathered_checks(parts, outcomes),
        method=tuple(dict.fromkeys(line for report in reports[:_MOST_NAMED] for line in report.method)),
        title=analysis.title,
        parts=tuple(reports),
        origin=Origin(data.request, data.conventions, data.table, uses, left_out, understood, whole=data.whole_table),
    )


def _figure_column(example: Figure, figures: list[Figure | None], mixed: bool) -> ResultColumn:
    """Columns of the sheet differ in unit, so with `mixed` each value carries its own."""

    def cell(figure: Figure | None) -> Shown:
        if figure is None or not isinstance(figure.value, int | float):
            return figure.shown if figure else None
        return Num(figure.value, figure.decimals, figure.unit if mixed else "")

    unit = "" if mixed else example.unit
    return ResultColumn(
        example.key, example.label, [cell(each) for each in figures], unit=unit, in_house=example.in_house
    )


def _verdict(parts: list[Part], levels: list[Level], leads: list[Figure | None]) -> Message:
    if troubled := [part.name for part, level in zip(parts, levels, strict=True) if level in ("warning", "bad")]:
        text = msg("{count} of {total} need attention: {names}.", count=len(troubled), total=len(parts))
        return text.fill(names=shortened(troubled))
    if set(levels) == {"good"}:
        return msg("None of the {total} needs attention.", total=len(parts))
    pairs = [(part.name, lead) for part, lead in zip(parts, leads, strict=True) if lead]
    if not pairs:
        return msg("The table shows all {total} results.", total=len(parts))
    values = [msg("{name}: {value}", name=name, value=lead.shown) for name, lead in pairs]
    return msg("{figure} — {values}", figure=pairs[0][1].label, values=shortened(values))


def shortened(names: Sequence[Shown]) -> tuple[Shown, ...]:
    rest = len(names) - _MOST_NAMED
    return (*names[:_MOST_NAMED], msg("and {count} more", count=rest)) if rest > 0 else tuple(names)


def _overview_chart(parts: list[Part], leads: list[Figure | None]) -> tuple[Chart, ...]:
    values = np.array([lead.value if lead and isinstance(lead.value, int | float) else np.nan for lead in leads], float)
    if parts[0].column or np.isfinite(values).sum() < 2:
        return ()
    lead = next(lead for lead in leads if lead)
    rows = [part.table.row_ids if part.singled_out is None else part.singled_out for part in parts]
    mark = Mark(
        "points", "data", np.arange(len(parts), dtype=float), values,
        row_ids=np.concatenate(rows), point_of_row=np.repeat(np.arange(len(parts)), [len(each) for each in rows]),
    )  # fmt: skip
    return (
        Chart(
            lead.label,
            (mark,),
            Axis(categories=[part.name for part in parts]),
            Axis(lead.unit or None, decimals=lead.decimals),
        ),
    )


def _gathered_checks(parts: list[Part], outcomes: list[Report | Problem]) -> tuple[Check, ...]:
    """The parts' warnings, so that a reader of the summary alone misses none."""
    checks = []
    for part, outcome in zip(parts, outcomes, strict=True):
        found = outcome.checks if isinstance(outcome, Report) else (Check("warning", outcome.message),)
        checks += [
            replace(check, text=msg("{name}: {value}", name=part.name, value=check.text))
            for check in found
            if check.level in ("warning", "bad")
        ]
    if len(checks) <= _MOST_NAMED:
        return tuple(checks)
    rest = msg("There are {count} more warnings in the single results.", count=len(checks) - _MOST_NAMED)
    return (*checks[:_MOST_NAMED], Check("warning", rest))


def _all_uses(table: Table, reports: list[Report]) -> tuple[Use, ...]:
    found: dict[str, list[tuple[Table, Use]]] = {}
    for report in reports:
        if report.origin and report.origin.table:
            for use in report.origin.uses:
                found.setdefault(use.column.name, []).append((report.origin.table, use))
    # The kinds of defect are counted on the same rows, whose blanks are not to be added up.
    apart = {name: list({id(own): use for own, use in uses}.values()) for name, uses in found.items()}
    return tuple(
        Use(
            table.column(name),
            table.positions_of(np.concatenate([own.row_ids[use.positions] for own, use in uses])),
            sum(use.missing for use in apart[name]),
            sum(use.censored for use in apart[name]),
            sum(use.left_out for use in apart[name]),
            sum(use.unpaired for use in apart[name]),
        )
        for name, uses in found.items()
    )
