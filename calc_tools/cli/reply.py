"""What a command gives back, and how reports become that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from calc_tools.assistant.answer import Status
from calc_tools.export.json_form import report_json
from calc_tools.export.options import Drawing, ExportOptions
from calc_tools.export.text import report_text
from calc_tools.model.change import Change
from calc_tools.model.message import Language, Message, Translator, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Report

EXIT_STATUS: dict[Status, int] = {"answered": 0, "error": 1, "needs_input": 2, "declined": 3}


@dataclass(frozen=True)
class Reply:
    status: Status
    text: str
    fields: Mapping[str, Any] = field(default_factory=dict)  # for JSON
    partly_done: bool = False  # there are results to print although something failed
    cause: str = ""  # for standard error, where it is not the whole text


@dataclass(frozen=True)
class Session:
    language: Language
    drawing: Drawing
    as_json: bool

    @property
    def say(self) -> Translator:
        return Translator(self.language)

    def export(self, path: Path, reports: Sequence[Report], changes: tuple[Change, ...] = ()) -> Message:
        from calc_tools.export.files import export

        export(path, reports, ExportOptions(self.language, changes=changes), self.drawing)
        return msg("Saved as {file}.", file=str(path))

    def told(self, reports: Sequence[Report], *lines: str) -> tuple[str, dict[str, Any]]:
        """The text, and the fields of the JSON."""
        spoken = [(x, Translator(self.language, x.origin.conventions.rounding)) for x in reports if x.origin]
        texts = [say(report.verdict) if self.as_json else report_text(report, say) for report, say in spoken]
        results = [report_json(report, say) for report, say in spoken if self.as_json]
        return "\n\n".join([*texts, *filter(None, lines)]), {"results": results}


def failure(problem: Problem, say: Translator) -> Reply:
    if not isinstance(problem, NeedsInput):
        return Reply("error", say(problem.message), {"results": []})
    hint = f" (--{problem.parameter.replace('_', '-')})" if problem.parameter else ""
    text = say(problem.message)
    listed = [f"  {option}" for option in problem.options[:30] if option not in text]
    fields = {"results": [], "parameter": problem.parameter, "options": problem.options}
    return Reply("needs_input", "\n".join([text + hint, *listed]), fields)
