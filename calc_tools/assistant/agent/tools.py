"""The tools, made from the analyses' declarations, and the few that fit a question."""

from collections.abc import Iterable, Sequence
from typing import get_args

from calc_tools.analyses.declaration import AnyAnalysis, Parameter
from calc_tools.analyses.registry import ANALYSES
from calc_tools.assistant.agent.privacy import is_category, named_labels
from calc_tools.assistant.agent.turns import Schema, Tool
from calc_tools.assistant.answer import ExportFormat
from calc_tools.assistant.interpreter import likely_analyses
from calc_tools.model.message import Translator
from calc_tools.model.table import Table

BY_NAME = {analysis.name: analysis for analysis in ANALYSES}
MOST_OFFERED = 4
_FEW_PARAMETERS = 5  # with more, the advanced ones wait until the model asks for the tool by name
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


def _property(parameter: Parameter, tables: Sequence[Table], in_full: bool) -> Schema:
    schema: Schema = {"type": _TYPES.get(parameter.type, "string")}
    names = [column.name for table in tables for column in table.columns if parameter.fits(column)]
    if parameter.type == "choice":
        schema["enum"] = list(parameter.about.choices)
    elif parameter.type == "column" and len(tables) == 1 and 0 < len(names) <= _MOST_CHOICES and parameter.required:
        schema["enum"] = names
    # A list is rarely wanted where one column is usual: parallel calls do the same.
    if parameter.many and not parameter.about.each:
        schema = {"type": "array", "items": schema}
    about = _say(parameter.about.label) + (": column name" if parameter.type == "column" else "")
    return schema | ({"description": about} if in_full or "enum" not in schema else {})


def _row_properties(tables: Sequence[Table], question: str, in_full: bool) -> dict[str, Schema]:
    """A small model fills in whatever it is offered, so a plain list of numbers is offered neither."""
    columns = [column for table in tables for column in table.columns]
    groups = [column for column in columns if is_category(column) or column.kind == "date"]
    if not groups and not in_full and all(len(table.columns) < 3 for table in tables):
        return {}
    named = [f"{column.name}={label}" for column in groups for label in named_labels(column, question)[:1]]
    rows = f"only these rows, such as {', '.join(named[:3])}" if named else "only if the user limits the rows"
    return {
        "where": _TEXTS | {"description": rows},
        "by": _TEXT | {"description": "a column, only if the user wants a result for each of its labels"},
    }


def tool_for(
    analysis: AnyAnalysis, tables: Sequence[Table], question: str, *, has_numbers: bool = True, in_full: bool = False
) -> Tool:
    """Flat, and without `default`, `minimum` or `anyOf`, which some services refuse.

    Unless it `has_numbers` to put in them, a model is offered no optional field for one.
    """
    parameters = [
        each
        for each in analysis.parameters
        if (in_full or not each.about.advanced or len(analysis.parameters) <= _FEW_PARAMETERS)
        and (in_full or has_numbers or each.required or not (each.type in ("number", "integer") or each.name == "spec"))
        and (each.name != "name" or (analysis.name == "calculate" and tables))
        and (each.type != "column" or any(each.fits(column) for table in tables for column in table.columns))
    ]
    properties = {
        each.name: _property(each, tables, in_full) for each in sorted(parameters, key=lambda x: not x.required)
    }
    if not analysis.makes_table:
        properties |= _row_properties(tables, question, in_full)
    if len(tables) > 1 and analysis.name != "sql":
        properties["table"] = _TEXT
    about = _HINTS.get(analysis.name) or f"{_say(analysis.title)}. {_say(analysis.question)}"
    # The user's own word for it helps a model that reads little of the user's language.
    said = [word for word in (*analysis.words.of("ja"), *analysis.words.of("ko")) if word in question]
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
