"""From a message to an answer: a term, a formula, a question on an open table, or one on typed numbers."""

from dataclasses import replace

from calc_tools.assistant.answer import Answer, Context
from calc_tools.assistant.interpreter.arithmetic import formula_in
from calc_tools.assistant.interpreter.explaining import examples, explanation
from calc_tools.assistant.interpreter.headers import column_holding
from calc_tools.assistant.interpreter.lexicon import Declared, analysis_names, vocabulary
from calc_tools.assistant.interpreter.mentions import Mention, find_mentions
from calc_tools.assistant.interpreter.running import run_all
from calc_tools.assistant.interpreter.scene import Scene, Unclear
from calc_tools.assistant.interpreter.text import normalise
from calc_tools.assistant.interpreter.typed_questions import about_typed_numbers
from calc_tools.assistant.interpreter.understanding import Understood, mentions_in, understand
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem, Progress, no_progress
from calc_tools.model.request import Request
from calc_tools.model.table import Table, table_of

MOST_CHARACTERS = 10_000
_HINTS = {
    "order": ("rank",), "sort": ("rank",), "rate": ("count",), "cases": ("count",), "than": ("compare",),
    "spec": ("spec_check", "capability"), "plus_minus": ("spec_check", "capability"),
    "infix": ("calculate",), "function": ("calculate",), "percent": ("calculate",), "action_after": ("calculate",),
}  # fmt: skip


def answer(question: str, context: Context, progress: Progress = no_progress) -> Answer:
    if len(question) > MOST_CHARACTERS:
        text = msg("A question can have at most {limit} characters. Paste long data into the table.")
        return Answer("declined", (text.fill(limit=MOST_CHARACTERS),))
    scenes = [Scene(normalise(question), table, context) for table in context.tables or [table_of("", {})]]
    if explained := explanation(scenes[0]):
        return explained
    try:
        understood, typed = interpret(scenes)
    except Unclear as unclear:
        return Answer("needs_input", (unclear.message,), options=unclear.options, draft=unclear.draft)
    except Problem as problem:  # a follow-up to a column that has since been renamed
        return Answer("needs_input", (problem.message,))
    if not understood.requests:
        return _without_requests(understood, context)
    new_tables = (typed,) if typed else ()
    found = run_all(understood.requests, replace(context, tables=(*context.tables, *new_tables)), progress)
    is_kept = found.status != "declined"
    return replace(
        found,
        text=found.text or understood.notes,
        new_tables=new_tables if is_kept else (),
        draft=found.draft if is_kept or not typed else None,
        export=understood.export if is_kept else None,
    )


def interpret(scenes: list[Scene]) -> tuple[Understood, Table | None]:
    """The requests, and the table that was made if they are about typed numbers."""
    for scene in scenes:
        if formula := formula_in(scene):
            table = scene.table.name or None
            return Understood((Request(analysis="calculate", table=table, params={"expression": formula}),)), None
    readings = sorted(map(mentions_in, scenes), key=lambda reading: _misfit(*reading))
    scene, mentions = readings[0]
    has_numbers = sum("number" in each for each in mentions) > 1 or any(each.text.count(",") > 1 for each in mentions)
    try:
        understood = understand(scene, mentions)
    except Unclear:
        if has_numbers and (typed := about_typed_numbers(scene)):
            return typed
        raise
    if not understood.requests and has_numbers and (typed := about_typed_numbers(scene)):
        return typed
    return understood, None


def _misfit(scene: Scene, mentions: list[Mention]) -> tuple[int, int, bool]:
    """The question is about the table that explains most of it; among equals, the one in view."""
    unexplained = sum(
        not each.senses or each.senses.keys() <= {"quantity", "identifier_before", "identifier_after", "month"}
        for each in mentions
    )
    named = sum(2 * ("table" in each) + (each.has("column", "level") and "filler" not in each) for each in mentions)
    asks_of_defects = any(
        each.has("defects", "defect_rate") or Declared("pareto") in each.get("analysis", ()) for each in mentions
    )
    named += asks_of_defects and column_holding(scene.table, "defects") is not None
    follows_up = bool(scene.previous) and not any("analysis" in each for each in mentions)
    return unexplained, -named, not follows_up


def _without_requests(understood: Understood, context: Context) -> Answer:
    if understood.export and context.previous:
        return Answer("answered", export=understood.export)
    if understood.export:
        return Answer(
            "needs_input", (msg("There is no result to export yet. Ask a question first."),), options=examples(context)
        )
    text = msg("Kenzan found nothing to calculate in that. Name a column and what you want to know, for example:")
    return Answer("declined", (text,), options=examples(context))


def likely_analyses(question: str) -> tuple[str, ...]:
    """The names of the analyses that a question's words point to, the most exactly named first."""
    mentions = find_mentions(
        normalise(question[:MOST_CHARACTERS]), [vocabulary(), analysis_names(), vocabulary("arithmetic")]
    )
    heads = sorted((each for each in mentions if "analysis" in each), key=lambda each: each.has("general", "filler"))
    named = [each.analysis for mention in heads for each in mention["analysis"]]
    hinted = [
        name
        for mention in mentions
        for kind in mention.senses
        if "filler" not in mention
        for name in _HINTS.get(kind, ())
    ]
    return tuple(dict.fromkeys(named + hinted))
