"""Carries out a model's calls for one question. No tool runs code or touches a file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from calc_tools.analyses.engine import run, table_for
from calc_tools.assistant.agent import tools
from calc_tools.assistant.agent.arguments import Unusable, to_request
from calc_tools.assistant.agent.grounding import LIMITS, MadeUp, Sources
from calc_tools.assistant.agent.privacy import brief, summary, table_lines
from calc_tools.assistant.agent.results import Earlier, Results
from calc_tools.assistant.agent.turns import Call, Tool, compact
from calc_tools.assistant.agent.typed_table import typed_table
from calc_tools.assistant.answer import Context, ExportFormat
from calc_tools.export.outline import heading
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import NeedsInput, Problem, Progress
from calc_tools.model.report import Report
from calc_tools.model.request import Request
from calc_tools.model.table import Table
from calc_tools.workspace.state import free_name, with_table

_COLUMNS_A_PAGE = 30
_TITLES = {
    "find_tools": msg("Looking for an analysis"), "list_tables": msg("Looking at the tables"),
    "describe_table": msg("Looking at the tables"), "make_report": msg("Putting a report together"),
}  # fmt: skip


@dataclass(frozen=True)
class Outcome:
    title: Shown
    told: dict[str, Any]  # to the model
    problem: Problem | None = None  # for the user, if the model does not mend it
    draft: Request | None = None
    is_final: bool = False  # only the user can mend it
    is_repeat: bool = False

    @property
    def failed(self) -> bool:
        return "error" in self.told


class Toolbox:
    def __init__(self, question: str, context: Context, earlier: Sequence[Earlier], progress: Progress) -> None:
        self.question, self._progress = question, progress
        self.typed = typed_table(question, context)
        self._selected = context.tables[0].name if context.tables and context.selected_rows else None
        self.context = replace(context, tables=(*context.tables, *filter(None, [self.typed])))
        self.results = Results(self._run_again)
        self.earlier = [(each, [self.results.add(request) for request in each.requests]) for each in earlier]
        self.reports: list[Report] = []
        self.to_save: tuple[Request, ...] = ()
        self.format: ExportFormat | None = None
        last = [request.analysis for each in earlier[-1:] for request in each.requests]
        self._words = [question]
        for each in earlier[::-1]:
            if not each.is_open:
                break
            self._words.insert(0, each.question)
        self.offered = tools.fitting(" ".join(self._words), last, self.context.tables)
        self._in_full: set[str] = set()
        self._done: dict[str, Outcome] = {}

    @property
    def tables(self) -> tuple[Table, ...]:
        return self.context.tables

    @property
    def _sources(self) -> Sources:
        return Sources(self._words, [each.question for each, _ in self.earlier], self.typed, self.context, self.results)

    def tools(self, lists_all_columns: bool) -> list[Tool]:
        has_numbers = self._sources.has_numbers
        analyses = [
            tools.tool_for(
                tools.BY_NAME[name], self.tables, self.question, has_numbers=has_numbers, in_full=name in self._in_full
            )
            for name in self.offered
        ]
        about_tables = [] if lists_all_columns else [tools.LIST_TABLES, tools.DESCRIBE_TABLE]
        return [*analyses, *about_tables, tools.FIND_TOOLS, *([tools.MAKE_REPORT] if self.results.requests else [])]

    def call(self, call: Call) -> Outcome:
        analysis = tools.BY_NAME.get(call.name)
        title = analysis.title if analysis else _TITLES.get(call.name, msg("Unknown tool"))
        key = compact([call.name, sorted((call.arguments or {}).items())])
        if done := self._done.get(key):
            return replace(
                done, told=done.told | {"note": "You made this call already. Do not repeat it."}, is_repeat=True
            )
        try:
            if call.arguments is None:
                raise Unusable("The arguments were not a valid JSON object.")
            outcome = (
                self._analyse(call.name, call.arguments)
                if analysis
                else Outcome(title, self._help(call.name, call.arguments))
            )
        except Unusable as unusable:
            outcome = Outcome(title, {"error": str(unusable)})
        except Problem as problem:
            outcome = Outcome(title, {"error": brief(problem.message, self.tables)}, problem)
        if call.arguments is not None and call.name != "make_report":
            self._done[key] = outcome
        return outcome

    def _analyse(self, name: str, arguments: dict[str, Any]) -> Outcome:
        analysis = tools.BY_NAME[name]
        request = to_request(analysis, arguments, self.tables, self.results)
        if self._selected and request.table == self._selected:
            request = request.model_copy(update={"selection": self.context.selected_rows})
        try:
            self._sources.check(analysis, request)
        except MadeUp as made_up:
            return Outcome(analysis.title, {"error": made_up.advice}, made_up, made_up.draft, not made_up.has_source)
        if name == "sql":
            request = request.with_params(name=free_name("SQL", (table.name for table in self.tables)))
        try:
            report = self._run(request)
        except NeedsInput as needed:
            is_final = needed.parameter in LIMITS and not self._sources.limits_for(request)
            return Outcome(analysis.title, {"error": brief(needed.message, self.tables)}, needed, request, is_final)
        assert report.origin
        for known, each in self.results.reports.items():
            if each in self.reports and each.origin and each.origin.request == report.origin.request:
                return Outcome(heading(report), summary(known, each, self.tables), is_repeat=True)
        self.reports.append(report)
        if report.new_table is not None:
            self.context = replace(self.context, tables=with_table(self.tables, report.new_table))
        return Outcome(heading(report), summary(self.results.add(report.origin.request, report), report, self.tables))

    def _run(self, request: Request) -> Report:
        context = self.context
        return run(context.tables, request, context.conventions, today=context.today, progress=self._progress)

    def _run_again(self, request: Request) -> Report:
        """The column or table that it made is there by now, so this run's needs another name."""
        is_named = request.analysis == "sql" or "name" in request.params
        return self._run(request.with_params(name=f"{request.params.get('name', '')}′") if is_named else request)

    def _help(self, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
        match name:
            case "find_tools":
                found = tools.search(str(arguments.get("topic", "")))
                self.offered = list(dict.fromkeys([*found, *self.offered]))[: tools.MOST_OFFERED]
                self._in_full = set(found[:1])
                return {"now offered": found, "all tools, to find by name": " ".join(tools.BY_NAME)}
            case "list_tables":
                return {
                    "tables": {each.name: f"{len(each)} rows, {len(each.columns)} columns" for each in self.tables[:50]}
                }
            case "describe_table":
                table = table_for(self.tables, Request(analysis="", table=str(arguments.get("table", "")) or None))
                page = arguments.get("page")
                start = (max(page, 1) - 1) * _COLUMNS_A_PAGE if isinstance(page, int) else 0
                return {"columns": table_lines(table, self.question, _COLUMNS_A_PAGE, start)[1:]}
            case "make_report":
                return self._make_report(arguments.get("format") or "xlsx", arguments.get("results") or [])
        raise Unusable(f"There is no such tool. The tools are: {', '.join([*self.offered, 'find_tools'])}.")

    def _make_report(self, kind: Any, names: Any) -> dict[str, Any]:
        known = self.results.requests
        listed = [str(each).strip("{} ") for each in (names if isinstance(names, list) else [names])]
        if kind not in get_args(ExportFormat) or not known or any(each not in known for each in listed):
            raise Unusable(
                f"Give a format (xlsx, pdf, html or csv) and results out of: {', '.join(known) or 'none yet'}."
            )
        fresh = [each.origin.request for each in self.reports if each.origin]
        self.to_save, self.format = tuple([known[each] for each in listed] or fresh or known.values()), kind
        return {"report": "The user now has a button that saves it."}
