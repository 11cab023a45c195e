"""Bring every card's result up to date with the workspace, running only what has changed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from calc_tools.analyses.engine import run
from calc_tools.analyses.registry import ANALYSES
from calc_tools.model.conventions import Conventions
from calc_tools.model.problem import Cancelled, Fault, Problem, Progress, no_progress
from calc_tools.model.report import Report
from calc_tools.model.request import Request
from calc_tools.model.table import Table
from calc_tools.workspace.state import Limits, Workspace, with_table

_TABLE_MAKERS = {analysis.name for analysis in ANALYSES if analysis.makes_table}
_Key = tuple[str, tuple[Table, ...], str, date]  # tables compare by identity, which is enough as they never change
_Limited = dict[tuple[Table, tuple[Limits, ...]], Table]


@dataclass(frozen=True, eq=False)
class Results:
    tables: tuple[Table, ...] = ()  # what the grid shows and questions are asked of
    outcomes: Mapping[int, Report | Problem] = field(default_factory=dict)  # by card id; the same object if unchanged
    _known: Mapping[_Key, Report | Problem] = field(default_factory=dict)
    _limited: _Limited = field(default_factory=dict)

    @property
    def reports(self) -> list[Report]:
        return [outcome for outcome in self.outcomes.values() if isinstance(outcome, Report)]

    def including(self, reports: Iterable[Report]) -> Results:
        """With reports that were just computed from `tables`, so that their cards need not run them again."""
        fresh = {
            _key(report.origin.request, self.tables, report.origin.conventions, date.today()): report
            for report in reports
            if report.origin
        }
        return replace(self, _known={**self._known, **fresh})


def _key(request: Request, tables: tuple[Table, ...], conventions: Conventions, today: date) -> _Key:
    if request.analysis not in _TABLE_MAKERS:
        tables = tuple(table for table in tables if request.table in (None, table.name))
    return request.model_dump_json(), tables, conventions.model_dump_json(), today


def with_limits(table: Table, limits: Iterable[Limits]) -> Table:
    for each in limits:
        if each.table == table.name and (column := table.find(each.column)):
            spec = None if each.spec.lower is None and each.spec.upper is None else each.spec
            table = table.with_column(
                replace(column, house_limits=spec) if each.in_house else replace(column, spec=spec)
            )
    return table


def compute_results(
    workspace: Workspace,
    previous: Results | None = None,
    *,
    today: date | None = None,
    progress: Progress = no_progress,
) -> Results:
    """Cards that make columns or tables run first, in order. The others then see all of those."""
    earlier, day = previous or Results(), today or date.today()
    known: dict[_Key, Report | Problem] = {}
    limited: _Limited = {}

    def limit(table: Table) -> Table:
        key = table, tuple(each for each in workspace.limits if each.table == table.name)
        limited[key] = earlier._limited[key] if key in earlier._limited else with_limits(*key)
        return limited[key]

    tables = tuple(map(limit, workspace.tables))
    requests = {card.id: card.request for card in workspace.cards if card.request}
    outcomes = {}
    for done, (card_id, request) in enumerate(sorted(requests.items(), key=lambda each: not makes_table(each[1]))):
        progress(done / len(requests))
        key = _key(request, tables, workspace.conventions, day)
        outcome = known.get(key) or earlier._known.get(key)
        if outcome is None:
            try:
                outcome = run(tables, request, workspace.conventions, today=day, progress=progress)
            except Problem as problem:
                outcome = problem.with_traceback(None)
            except Cancelled:
                raise
            except Exception as error:
                outcome = Fault(error)
        outcomes[card_id] = known[key] = outcome
        if isinstance(outcome, Report) and outcome.new_table is not None:
            tables = with_table(tables, limit(outcome.new_table))
    return Results(tables, {card_id: outcomes[card_id] for card_id in requests}, known, limited)


def makes_table(request: Request) -> bool:
    return request.analysis in _TABLE_MAKERS
