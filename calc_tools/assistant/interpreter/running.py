"""Step 8, run the requests, and turn what stops one into a question with choices."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import JsonValue

from calc_tools.analyses.engine import run
from calc_tools.analyses.registry import find_analysis
from calc_tools.assistant.answer import Answer, Context, Option
from calc_tools.assistant.interpreter.scene import MOST_OPTIONS
from calc_tools.model.message import Text, msg
from calc_tools.model.problem import NeedsInput, Problem, Progress
from calc_tools.model.request import Request


def run_all(requests: Sequence[Request], context: Context, progress: Progress) -> Answer:
    """All or none: half an answer would pass for the whole."""
    reports = []
    for at, request in enumerate(requests):
        try:
            reports.append(run(context.tables, request, context.conventions, today=context.today, progress=progress))
        except NeedsInput as needed:
            is_unnamed = needed.parameter == "value" and needed.options and "value" not in request.params
            text = msg("Which column do you mean?") if is_unnamed else needed.message
            return Answer("needs_input", (text,), options=_options(requests, at, needed), draft=request)
        except Problem as problem:
            return Answer("declined", (problem.message,), draft=request)
        if new_table := reports[-1].new_table:
            context = replace(
                context, tables=tuple(new_table if each.name == new_table.name else each for each in context.tables)
            )
    return Answer("answered", reports=tuple(reports))


def _options(requests: Sequence[Request], at: int, needed: NeedsInput) -> tuple[Option, ...]:
    parameter = next(
        (each for each in find_analysis(requests[at].analysis).parameters if each.name == needed.parameter), None
    )
    if parameter is None:
        return ()

    def filled(label: Text, value: str | list[str]) -> Option:
        """The other requests that lack the same thing get it too."""
        lacking = [
            index == at
            or (
                parameter.name not in each.params
                and any(p.name == parameter.name and p.required for p in find_analysis(each.analysis).parameters)
            )
            for index, each in enumerate(requests)
        ]
        given: dict[str, JsonValue] = {parameter.name: list(value) if isinstance(value, list) else value}
        return Option(
            label,
            tuple(each.with_params(**given) if lacks else each for each, lacks in zip(requests, lacking, strict=True)),
        )

    choices = parameter.about.choices
    options = [filled(choices[each].label if each in choices else each, each) for each in needed.options[:MOST_OPTIONS]]
    if parameter.about.each and len(needed.options) > 1:
        options.append(filled(msg("All of them"), list(needed.options)))
    return tuple(options)
