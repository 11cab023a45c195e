"""The commands and their flags. An analysis's flags come from its parameters."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn, get_args

from calc_tools import __version__
from calc_tools.analyses.declaration import AnyAnalysis
from calc_tools.analyses.registry import find_analysis
from calc_tools.cli import commands, repeat_command
from calc_tools.model.dates import DateOrder
from calc_tools.model.language import system_language
from calc_tools.model.message import LANGUAGES, Language, Translator, msg
from calc_tools.model.numbers import DecimalMark
from calc_tools.model.problem import Problem
from calc_tools.model.request_text import condition, grouping
from calc_tools.sheets.corrections import Encoding

_CONDITION_HELP = msg("Rows to use: Line=A, Line!=A|B, Weight>=25, Date=2027-01-04..2027-01-08, Remarks~tool, last=20")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        text = msg("The command was not understood ({cause}). See: {command} --help", cause=message, command=self.prog)
        raise Problem(text)


def wanted_language(words: Sequence[str]) -> Language:
    """Known before the rest is parsed, since help and errors are in it."""
    found = re.search(r"\0--lang[=\0](\w+)", "\0" + "\0".join(words))
    return next((language for language in LANGUAGES if found and found[1] == language), None) or system_language()


def _add_flags(parser: argparse.ArgumentParser, analysis: AnyAnalysis, say: Translator) -> None:
    parser.description = f"{say(analysis.title)}: {say(analysis.question)}"
    for parameter in analysis.parameters:
        choices = "|".join(parameter.about.choices)
        how: dict[str, Any] = {"action": "append", "metavar": choices or parameter.type.upper()}
        if parameter.type == "flag":
            how = {"action": argparse.BooleanOptionalAction}
        elif parameter.type == "condition":
            how["type"] = lambda text: condition(text).model_dump(mode="json")
        flag, label = "--" + parameter.name.replace("_", "-"), say(parameter.about.label).replace("%", "%%")
        parser.add_argument(flag, dest=f"param_{parameter.name}", help=label, **how)


def parse_arguments(words: Sequence[str], say: Translator) -> argparse.Namespace:
    about = msg(
        "Kenzan, a statistics assistant for factories. With no command it opens its window, on any files given."
    )
    top = _Parser("kenzan", description=say(about))
    top.add_argument("--version", action="version", version=f"Kenzan {__version__}")
    top.add_argument("--self-test", action="store_true", help=say(msg("Check this installation and write a report")))
    choose = top.add_subparsers(required=True, metavar="COMMAND")
    parsers = {}
    for name, handler, text in (
        ("read", commands.read, msg("Show what was understood of a file")),
        ("ask", commands.ask, msg("Ask in plain language")),
        ("run", commands.run, msg("Run one analysis")),
        ("repeat", repeat_command.repeat, msg("Run a saved project's analyses on new files")),
        ("list", commands.list_analyses, msg("List the analyses")),
    ):
        parser = parsers[name] = choose.add_parser(name, help=say(text), description=say(text), allow_abbrev=False)
        parser.set_defaults(handler=handler)
        parser.add_argument("--json", action="store_true", help=say(msg("Print JSON, with unrounded numbers")))
        parser.add_argument("--lang", choices=LANGUAGES)
        if name != "list":
            parser.add_argument("--sheet", help=say(msg("Read this sheet alone")))
        if name not in ("list", "read"):
            parser.add_argument("--export", type=Path, metavar="OUT.xlsx|.pdf|.html|.csv")
        if name in ("read", "ask", "run"):
            parser.add_argument("--encoding", choices=get_args(Encoding))
            parser.add_argument("--decimal-mark", choices=get_args(DecimalMark), metavar="'.'|','")
            parser.add_argument("--date-order", choices=get_args(DateOrder))
            parser.add_argument("--skip-hidden-rows", action="store_const", const=True)
    parsers["read"].add_argument("file", type=Path)

    parsers["ask"].add_argument("question")
    parsers["ask"].add_argument("files", type=Path, nargs="*")
    how = parsers["ask"].add_mutually_exclusive_group()
    how.add_argument("--no-model", action="store_true", help=say(msg("Use the built-in interpreter alone")))
    how.add_argument("--model", metavar="NAME", help=say(msg("Use this model alone (key: KENZAN_API_KEY)")))
    parsers["ask"].add_argument("--model-url", metavar="URL", help=say(msg("The model's OpenAI-compatible address")))

    parsers["run"].add_argument("analysis")
    parsers["run"].add_argument("files", type=Path, nargs="*")
    parsers["run"].add_argument("--table", help=say(msg("The table to use, where the file has several")))
    parsers["run"].add_argument("--where", type=condition, action="append", default=[], help=say(_CONDITION_HELP))
    parsers["run"].add_argument("--by", type=grouping, action="append", default=[], metavar="COLUMN[:month]")
    if len(words) > 1 and words[0] == "run" and not words[1].startswith("-"):
        _add_flags(parsers["run"], find_analysis(words[1]), say)

    parsers["repeat"].add_argument("project", type=Path)
    parsers["repeat"].add_argument("files", type=Path, nargs="+", metavar="FILE_OR_FOLDER")
    parsers["repeat"].add_argument("--add", action="store_true", help=say(msg("Add the rows to the project's history")))
    if words and words[0] in parsers:
        return parsers[words[0]].parse_intermixed_args(words[1:])
    return top.parse_args(words)
