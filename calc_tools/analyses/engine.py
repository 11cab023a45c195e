"""Run a request: choose its rows, repeat it for each group or column, and record where the result came from."""

import math
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np

from calc_tools.analyses.accounting import unused_value_checks
from calc_tools.analyses.binding import params_in_words, resolve, validate
from calc_tools.analyses.conditions import condition_in_words, conditions_on, matching_rows
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import AnyAnalysis, Defects
from calc_tools.analyses.registry import find_analysis
from calc_tools.analyses.repeating import Part, grouping_in_words, split, summarise
from calc_tools.model.conventions import Conventions
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import NeedsInput, Problem, Progress, no_progress
from calc_tools.model.report import Figure, Origin, Report
from calc_tools.model.request import Request
from calc_tools.model.table import Table, table_of

_TOO_LARGE = msg("The values are too large or too small to calculate with. Check them for instrument codes.")


def run(
    tables: Sequence[Table],
    request: Request,
    conventions: Conventions | None = None,
    *,
    today: date | None = None,
    progress: Progress = no_progress,
    chosen_from: Table | None = None,
) -> Report:
    """The report, or else a Problem.

    `today` anchors conditions such as "this month". `chosen_from` is the whole of a table that is already cut down.
    """
    analysis, today = find_analysis(request.analysis), today or date.today()
    whole = table_for(tables, request) if tables or analysis.needs_table else table_of("", {})
    resolved = resolve(analysis, request.params, whole)
    has_rows_chosen = request.where or request.by
    defects = analysis.defects(chosen_from or whole, resolved) if analysis.defects and has_rows_chosen else None
    if defects:
        request, resolved = _with_kinds_singled_out(whole, request, resolved, defects)
    table, scope = _chosen_rows(whole, request, today)
    request = request.model_copy(update={"params": resolved, "table": whole.name or None})
    data = Data(table, conventions or Conventions(), request, today, progress, [chosen_from] if chosen_from else tables)

    repeated = next(
        (each.name for each in analysis.parameters if each.about.each and isinstance(resolved.get(each.name), list)),
        None,
    )
    if repeated is None and not request.by:
        return _run_once(analysis, data, resolved, scope)
    parts = split(table, request.by, resolved[repeated] if repeated else [None], defects)
    if defects and (kinds := {table.column(each.column).name for each in request.by} & defects.kinds):
        first = validate(analysis, resolved | {repeated: resolved[repeated][0]} if repeated else resolved)
        wanted = table.row_ids[data.matching(conditions_on(table, vars(first)["matching"], kinds))]
        parts = [part for part in parts if part.singled_out is None or np.isin(part.singled_out, wanted).any()] or parts
    outcomes = []
    for index, part in enumerate(parts):
        progress(index / len(parts))
        outcomes.append(
            _run_part(analysis, data, resolved | {repeated: part.column} if repeated else resolved, scope, part)
        )
    return summarise(
        analysis, data, parts, outcomes, [*scope, *(grouping_in_words(table, each) for each in request.by)]
    )


def table_for(tables: Sequence[Table], request: Request) -> Table:
    if not tables:
        raise NeedsInput(msg("There is no data yet. Paste cells from Excel or open a file."), "table")
    if found := [table for table in tables if request.table in (None, table.name)]:
        return found[0]
    names = tuple(table.name for table in tables)
    raise NeedsInput(
        msg("There is no table “{name}”. The tables are: {names}.", name=request.table, names=names), "table", names
    )


def _with_kinds_singled_out(
    table: Table, request: Request, params: dict[str, Any], defects: Defects
) -> tuple[Request, dict[str, Any]]:
    """A condition on the kind of defect says what is counted, and takes no row away."""
    kinds = conditions_on(table, request.where, defects.kinds)
    if not kinds:
        return request, params
    matching = [*params.get("matching", ()), *(each.model_dump(mode="json") for each in kinds)]
    where = tuple(each for each in request.where if each not in kinds)
    return request.model_copy(update={"where": where}), params | {"matching": matching}


def _chosen_rows(table: Table, request: Request, today: date) -> tuple[Table, list[Message]]:
    scope = []
    if request.selection:
        runs = np.array(sorted(request.selection))
        run_of_row = np.searchsorted(runs[:, 0], table.row_ids, side="right") - 1
        reach = np.maximum.accumulate(runs[:, 1])
        table = table.take(np.flatnonzero((run_of_row >= 0) & (table.row_ids <= reach[run_of_row])))
        scope.append(msg("the selected rows only ({count})", count=len(table)))
    if request.where:
        chosen = matching_rows(table, request.where, today)
        scope += [condition_in_words(table, condition, today) for condition in request.where]
        table = table.take(np.flatnonzero(chosen))
    if scope and not len(table):
        raise Problem(msg("No row meets these conditions: {conditions}.", conditions=tuple(scope)))
    return table, scope


def _run_part(
    analysis: AnyAnalysis, data: Data, params: dict[str, Any], scope: list[Message], part: Part
) -> Report | Problem:
    """One group's trouble, such as a single value, does not stop the others."""
    request = data.request.model_copy(update={"params": params})
    own = replace(data, table=part.table, uses={}, request=request, singled_out=part.singled_out)
    try:
        report = _run_once(analysis, own, params, [*scope, *part.understood])
    except Problem as problem:
        return problem
    assert report.origin
    return replace(report, origin=replace(report.origin, scope=part.name))


def _run_once(analysis: AnyAnalysis, data: Data, resolved: dict[str, Any], scope: list[Message]) -> Report:
    params = validate(analysis, resolved)
    try:
        # An overflow would otherwise pass as inf or 0 into a figure that looks right.
        with np.errstate(over="raise", divide="ignore", invalid="ignore"):
            report = analysis.present(analysis.compute(data, params), data, params)
    except OverflowError, FloatingPointError:
        raise Problem(_TOO_LARGE) from None
    uses, table = tuple(data.uses.values()), data.table
    left_out = [each for each in table.left_out if each.column is None or each.column in data.uses]
    chosen = np.isin([each.row_id for each in left_out], table.row_ids) if left_out else np.zeros(0, bool)
    origin = Origin(
        data.request,
        data.conventions,
        table if uses else None,
        uses,
        tuple(each for each, is_chosen in zip(left_out, chosen, strict=True) if is_chosen),
        (*params_in_words(analysis, params, data), *scope),
        whole=data.whole_table,
    )
    return replace(
        report,
        title=report.title or analysis.title,
        figures=tuple(map(_plain_figure, report.figures)),
        checks=(*report.checks, *unused_value_checks(table, uses)),
        origin=origin,
    )


def _plain_figure(figure: Figure) -> Figure:
    """With Python's own numbers, and never nan or inf."""
    value: Any = figure.value
    if isinstance(value, np.generic):
        figure = replace(figure, value=value.item())
    if isinstance(value, float) and not math.isfinite(value):
        return replace(figure, value=None, interval=None)
    if figure.interval and not all(map(math.isfinite, figure.interval)):
        return replace(figure, interval=None)
    return figure
