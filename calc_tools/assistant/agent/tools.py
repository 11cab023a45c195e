"""The tools, made from the analyses' declarations, and the few that fit a question."""

import re
from collections.abc import Iterable, Sequence
from typing import get_args

from calc_tools.analyses.declaration import AnyAnalysis, Parameter, Words
from calc_tools.analyses.registry import ANALYSES
from calc_tools.assistant.agent.privacy import is_category
from calc_tools.assistant.agent.turns import Schema, Tool
from calc_tools.assistant.answer import ExportFormat
from calc_tools.assistant.interpreter import likely_analyses
from calc_tools.model.message import LANGUAGES, Translator
from calc_tools.model.table import Table

BY_NAME = {analysis.name: analysis for analysis in ANALYSES}
MOST_OFFERED = 4
_MOST_CHOICES = 20  # of column names in one list
_TYPES = {"number": "number", "integer": "integer", "flag": "boolean"}
_TEXT: Schema = {"type": "string"}
_TEXTS: Schema = {"type": "array", "items": _TEXT}
_HINTS = {
    "calculate": "Arithmetic on numbers or [columns]: + - * / ^ %, sqrt, log10, ln, sin, cos, tan (degrees).",
    "sql": 'One DuckDB SELECT, to join tables. Put names in "double quotes". Other tools can read its result.',
    "describe": "Mean, standard deviation, sum, median, quartiles, minimum and maximum of a column.",
    "deviation_scores": "The deviation score of every row, together with the mean and the standard deviation.",
    "capability": "Process capability: Cp, Cpk, Pp and Ppk.",
}
_say = Translator()

FIND_TOOLS = Tool("find_tools", "Find other analyses, or all options of one.", {"topic": _TEXT}, ("topic",))
LIST_TABLES = Tool("list_tables", "List the open tables.", {})
DESCRIBE_TABLE = Tool(
    "describe_table", "The columns of a table.", {"table": _TEXT, "page": {"type": "integer"}}, ("table",)
)
MAKE_REPORT = Tool(
    "make_report",
    "Put results into a report, if the user asks for a file.",
    {"format": {"type": "string", "enum": list(get_args(ExportFormat))}, "results": _TEXTS | {"description": "r1, …"}},
    ("format",),
)


def _property(parameter: Parameter, tables: Sequence[Table], question: str | None) -> Schema:
    """With no question it is told in full."""
    schema: Schema = {"type": _TYPES.get(parameter.type, "string")}
    names = [column.name for table in tables for column in table.columns if parameter.fits(column)]
    if parameter.type == "choice":
        said = _said_choices(parameter, question) if question and parameter.many else []
        schema["enum"] = said or list(parameter.about.choices)
    elif parameter.type == "column" and len(tables) == 1 and 0 < len(names) <= _MOST_CHOICES and parameter.required:
        schema["enum"] = names
    # A list is rarely wanted where one column is usual: parallel calls do the same.
    if parameter.many and not parameter.about.each:
        schema = {"type": "array", "items": schema}
    about = _say(parameter.about.label) + (": column name" if parameter.type == "column" else "")
    return schema | ({"description": about} if question is None or "enum" not in schema.get("items", schema) else {})


def _said(words: Words, question: str) -> list[str]:
    phrases = (phrase for language in LANGUAGES for phrase in words.of(language))
    return [each for each in phrases if re.search(rf"(?i)(?<![a-z]){re.escape(each)}(?![a-z])", question)]


def _said_choices(parameter: Parameter, question: str) -> list[str]:
    return [key for key, choice in parameter.about.choices.items() if _said(choice.words, question)]


def _is_open(parameter: Parameter, analysis: AnyAnalysis, tables: Sequence[Table]) -> bool:
    """Kenzan names a query's table itself, and a column can be given only if one fits."""
    if parameter.name == "name":
        return analysis.name != "sql" and bool(tables)
    return parameter.type != "column" or any(parameter.fits(each) for table in tables for each in table.columns)


def _may_be_meant(parameter: Parameter, question: str, has_numbers: bool) -> bool:
    """A model fills in what it is offered, and so would change a convention that nobody spoke of."""
    if parameter.required:
        return True
    if not has_numbers and (parameter.type in ("number", "integer") or parameter.name == "spec"):
        return False
    return not parameter.about.advanced or bool(
        _said(parameter.about.words, question) or _said_choices(parameter, question)
    )


def _row_properties(tables: Sequence[Table], in_full: bool) -> dict[str, Schema]:
    """A plain list of numbers has no rows to choose or group."""
    columns = [column for table in tables for column in table.columns]
    groups = [column for column in columns if is_category(column) or column.kind == "date"]
    if not groups and not in_full and all(len(table.columns) < 3 for table in tables):
        return {}
    return {
        "where": _TEXTS | {"description": "only if the user limits the rows"},
        "by": _TEXT | {"description": "a column, only for a result for each label"},
    }


def tool_for(
    analysis: AnyAnalysis, tables: Sequence[Table], question: str, *, has_numbers: bool = True, in_full: bool = False
) -> Tool:
    """Flat, and without `default`, `minimum` or `anyOf`, which some services refuse."""
    parameters = [each for each in analysis.parameters if _is_open(each, analysis, tables)]
    if not in_full:
        parameters = [each for each in parameters if _may_be_meant(each, question, has_numbers)]
    parameters.sort(key=lambda each: not each.required)
    properties = {each.name: _property(each, tables, None if in_full else question) for each in parameters}
    if not analysis.makes_table:
        properties |= _row_properties(tables, in_full)
    if len(tables) > 1 and analysis.name != "sql":
        properties["table"] = _TEXT
    about = _HINTS.get(analysis.name) or f"{_say(analysis.title)}. {_say(analysis.question)}"
    # The user's own word for it helps a model that reads little of the user's language.
    said = [word for word in _said(analysis.words, question) if not word.isascii()]
    about += f" ({max(said, key=len)})" if said else ""
    return Tool(analysis.name, about, properties, tuple(each.name for each in parameters if each.required))


def fitting(question: str, earlier: Iterable[str], tables: Sequence[Table]) -> list[str]:
    """The names of the analyses to offer at first, the likeliest first."""
    # Most analyses give the mean and the spread too, so a more particular one goes before `describe`.
    likely = sorted(likely_analyses(question)[: MOST_OFFERED - 1], key=lambda name: name == "describe")
    usual = ["sql"] * (len(tables) > 1) + ([] if likely else [*earlier, "describe", "calculate", "count"])
    names = dict.fromkeys([*likely, *usual, *earlier, *([] if tables else ["calculate"])])
    return [name for name in names if name in BY_NAME and (tables or not BY_NAME[name].needs_table)][:MOST_OFFERED]


def search(topic: str) -> list[str]:
    if (name := topic.strip().lower()) in BY_NAME:
        return [name]
    words = [word for word in topic.lower().replace("_", " ").split() if len(word) > 3]

    def hits(analysis: AnyAnalysis) -> int:
        text = f"{analysis.name} {_say(analysis.title)} {_say(analysis.question)} {analysis.words.en}".lower()
        return sum(word in text for word in words)

    by_words = [each.name for each in sorted(ANALYSES, key=hits, reverse=True) if hits(each)]
    return list(dict.fromkeys([*likely_analyses(topic), *by_words]))[:2]
