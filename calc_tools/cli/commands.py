"""read, ask, run and list."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from calc_tools.analyses import engine
from calc_tools.analyses.declaration import FAMILIES, AnyAnalysis
from calc_tools.analyses.registry import ANALYSES, find_analysis
from calc_tools.assistant.answer import Answer, Context
from calc_tools.cli.reply import Reply, Session
from calc_tools.model.message import Translator, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Report
from calc_tools.model.request import Request
from calc_tools.model.table import Table
from calc_tools.sheets.describe import reading_json
from calc_tools.sheets.reading import Corrections, Reading, read_file
from calc_tools.workspace.opening import add_reading, read_as_remembered
from calc_tools.workspace.project import SUFFIX, open_project
from calc_tools.workspace.results import compute_results
from calc_tools.workspace.settings import default_conventions
from calc_tools.workspace.state import Workspace, free_name


@dataclass(frozen=True)
class _Opened:
    workspace: Workspace
    tables: tuple[Table, ...]
    warnings: list[str]


def _read(path: Path, options: Namespace) -> Reading:
    """Flags answer what the window would ask about a file, and stand over remembered corrections."""
    flags = {name: value for name in Corrections.model_fields if (value := getattr(options, name, None))}
    return read_as_remembered(
        lambda known: read_file(path, (known or Corrections()).model_copy(update=flags), sheet=options.sheet)
    )


def _open(options: Namespace, say: Translator) -> _Opened:
    """Sheets, and at most one project, whose limits and conventions then hold."""
    if options.export and options.export.resolve() in [path.resolve() for path in options.files]:
        raise Problem(
            msg("{file} holds the data, so it cannot take the export. Choose another name.", file=options.export.name)
        )
    project = next((path for path in options.files if path.suffix.lower() == SUFFIX), None)
    workspace, warnings = open_project(project) if project else Workspace(conventions=default_conventions()), []
    for path in options.files:
        if path != project:
            reading = _read(path, options)
            workspace = add_reading(workspace, reading, path, options.sheet)
            warnings += [say(note.text) for note in reading.notes if note.level in ("warning", "bad")]
    for warning in warnings:  # at once, since they may be why the analysis then fails
        print(f"! {warning}", file=sys.stderr)
    return _Opened(workspace, compute_results(workspace).tables, warnings)


def _answered(reports: Sequence[Report], opened: _Opened, path: Path | None, session: Session, *lines: str) -> Reply:
    saved = session.say(session.export(path, reports, opened.workspace.changes)) if path and reports else ""
    text, fields = session.told(reports, *lines, saved)
    return Reply("answered", text, fields | {"warnings": opened.warnings} | ({"exported": str(path)} if saved else {}))


def read(options: Namespace, session: Session) -> Reply:
    reading, say = _read(options.file, options), session.say
    lines = []
    for table in reading.tables:
        lines.append(say(msg("{table}: {count} rows", table=table.name, count=len(table))))
        lines += [f"  {fact}" for fact in table.facts.values()]
        for column in table.columns:
            cells = [column.cell(position) for position in (0, len(table) - 1) if len(table)]
            spec = say(column.spec.in_words()) if column.spec else ""
            said = (column.name, column.unit and f"({column.unit})", ":".join(filter(None, cells)), column.kind, spec)
            lines.append("  " + "  ".join(filter(None, said)))
    lines += [f"! {say(note.text)}" for note in reading.notes]
    return Reply("answered", "\n".join(lines), reading_json(reading, say) if session.as_json else {})


def run(options: Namespace, session: Session) -> Reply:
    analysis, opened = find_analysis(options.analysis), _open(options, session.say)
    given = {each.name: getattr(options, f"param_{each.name}", None) for each in analysis.parameters}
    params = {name: value for name, value in given.items() if value is not None}
    table = options.table or _table_with(_columns_named(analysis, params), opened.tables)
    request = Request(analysis=analysis.name, table=table, params=params, where=options.where, by=options.by)
    return _answered(
        [engine.run(opened.tables, request, opened.workspace.conventions)], opened, options.export, session
    )


def _columns_named(analysis: AnyAnalysis, params: dict[str, Any]) -> list[str]:
    return [name for each in analysis.parameters if each.type == "column" for name in params.get(each.name, ())]


def _table_with(columns: list[str], tables: Sequence[Table]) -> str | None:
    def has_all(table: Table) -> bool:
        try:
            return all(table.column(name) for name in columns)
        except NeedsInput:
            return False

    fitting = [table.name for table in tables if has_all(table)]
    if len(fitting) > 1:
        raise NeedsInput(msg("Several tables fit. Choose one."), "table", fitting)
    return fitting[0] if fitting else None


def _answer(options: Namespace, context: Context) -> Answer:
    from calc_tools.assistant.agent.provider import Provider, disclosure, load_model_settings
    from calc_tools.assistant.conversation import Conversation, NeedsConsent

    if options.model_url is not None and options.model is None:
        raise Problem(msg("Give the name of the model."))
    if options.no_model:
        return Conversation().ask(options.question, context)
    settings = load_model_settings()
    provider = settings.provider
    if options.model is not None:
        if provider is None or options.model_url is not None:
            provider = Provider(address=options.model_url or "")
        provider = provider.model_copy(update={"model": options.model})
    put = partial(Conversation().ask, options.question, context, provider, route="model" if options.model else "either")
    try:
        return put(has_consent=provider is not None and provider.destination in settings.agreed)
    except NeedsConsent:  # a command cannot ask, so it tells
        assert provider
        print(*map(Translator(context.language), disclosure(provider)), sep="\n", file=sys.stderr)
        return put(has_consent=True)


def ask(options: Namespace, session: Session) -> Reply:
    opened = _open(options, session.say)
    answer = _answer(options, Context(opened.tables, opened.workspace.conventions, session.language))
    say = Translator(session.language, opened.workspace.conventions.rounding)
    lines = [say(each) for each in answer.text]
    choices = [say(option.label) for option in answer.options]
    trace = [{"kind": step.kind, "title": say(step.title), "detail": step.detail} for step in answer.trace]
    about = {"model": answer.model or None} | ({"trace": trace} if trace else {})
    if answer.explanation:
        said = " ".join(map(say, answer.explanation))
        lines.append(say(msg("Explanation by the model {model}: {text}", model=answer.model, text=said)))
    if answer.status != "answered":
        text = "\n".join([*lines, *(f"  {choice}" for choice in choices)])
        return Reply(answer.status, text, {"results": [], "options": choices, **about})
    path = options.export
    if path is None and answer.to_save:  # a model never causes a file to be written
        lines.append(say(msg("To save the report, add --export and the name of a file.")))
    elif path is None and answer.export:
        stem = free_name("kenzan-report", (each.stem for each in Path().glob(f"kenzan-report*.{answer.export}")))
        path = Path(f"{stem}.{answer.export}")
    reply = _answered(answer.reports, opened, path, session, *lines)
    return Reply(reply.status, reply.text, {**reply.fields, **about})


def list_analyses(options: Namespace, session: Session) -> Reply:
    say, lines = session.say, []
    width = max(len(analysis.name) for analysis in ANALYSES)
    for family, title in FAMILIES.items():
        lines.append(say(title))
        lines += [f"  {x.name:{width}}  {say(x.title)}: {say(x.question)}" for x in ANALYSES if x.family == family]
    analyses = [
        {
            "name": analysis.name,
            "title": say(analysis.title),
            "question": say(analysis.question),
            "parameters": [
                {"name": x.name, "label": say(x.about.label), "type": x.type, "many": x.many, "required": x.required}
                | ({"choices": list(x.about.choices)} if x.about.choices else {})
                for x in analysis.parameters
            ],
        }
        for analysis in ANALYSES
    ]
    return Reply("answered", "\n".join(lines), {"analyses": analyses})
