"""kenzan repeat: a saved project on new files, as Task Scheduler runs it."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from calc_tools.cli.reply import Reply, Session
from calc_tools.export.files import format_of
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Report
from calc_tools.workspace.appending import add_to_history
from calc_tools.workspace.batch import data_files, run_file, summary_report, summary_rows
from calc_tools.workspace.project import open_project, save_project
from calc_tools.workspace.repeat import read_for
from calc_tools.workspace.results import compute_results
from calc_tools.workspace.state import Workspace, free_name


def repeat(options: Namespace, session: Session) -> Reply:
    project, files = open_project(options.project), data_files(options.files)
    if options.export:
        format_of(options.export)
        if options.export.resolve().parent in {path.resolve().parent for path in files}:
            raise Problem(msg("Reports must go to another folder than the data, or the next run would read them."))
    if not files:
        raise Problem(msg("No data files were found there."))
    if not (options.add or any(card.request for card in project.cards)):
        raise Problem(msg("The project has no analyses to repeat."))
    reports, lines, failures = (_add if options.add else _each)(project, files, options, session)
    text, fields = session.told(reports, "\n".join(map(session.say, lines)))
    cause = "\n".join(map(session.say, failures))
    return Reply("error" if failures else "answered", text, fields, partly_done=True, cause=cause)


_Outcome = tuple[list[Report], list[Message], list[Message]]  # reports, what was done, what failed


def _named(path: Path, text: Message) -> Message:
    return msg("{name}: {value}", name=path.name, value=text)


def _each(project: Workspace, files: list[Path], options: Namespace, session: Session) -> _Outcome:
    """With --export OUT.xlsx, that is the summary, and each file's report stands beside it as OUT-file.xlsx."""
    rows, failures, reports = [], [], []
    names: list[str] = []
    for done, path in enumerate(files, 1):
        print(f"[{done}/{len(files)}] {path.name}", file=sys.stderr)
        names.append(free_name(path.stem, names))
        run = run_file(project, path, options.sheet)
        if options.export and run.reports:
            try:
                session.export(options.export.with_stem(f"{options.export.stem}-{names[-1]}"), run.reports, run.changes)
            except Problem as problem:
                run = replace(run, problems=(*run.problems, problem.message))
        rows += summary_rows(names[-1] + path.suffix, run)
        failures += [_named(path, problem) for problem in run.problems]
        reports = list(run.reports) if len(files) == 1 else []
    summary = summary_report(rows, project.conventions)
    return [*reports, summary], [session.export(options.export, [summary])] if options.export else [], failures


def _add(project: Workspace, files: list[Path], options: Namespace, session: Session) -> _Outcome:
    lines, failures, start = [], [], project
    for done, path in enumerate(files, 1):
        print(f"[{done}/{len(files)}] {path.name}", file=sys.stderr)
        try:
            appended = add_to_history(project, read_for(project, path, options.sheet))
        except Problem as problem:
            failures.append(_named(path, problem.message))
            continue
        project = appended.workspace
        lines += [_named(path, each) for each in (appended.in_words(), *appended.changes)]
    if project is not start:
        save_project(project, options.project)
    results = compute_results(project)
    failures += [each.message for each in results.outcomes.values() if isinstance(each, Problem)]
    if options.export and results.reports:
        lines.append(session.export(options.export, results.reports, project.changes))
    return results.reports, lines, failures
