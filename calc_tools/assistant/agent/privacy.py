"""All that a model is told of the data. Nothing else reads a table or a report for it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from calc_tools.assistant.agent.results import main_table
from calc_tools.assistant.agent.wording import MOST_LABELS_SEARCHED
from calc_tools.model.message import Message, Shown, Translator
from calc_tools.model.numbers import narrow
from calc_tools.model.report import Report
from calc_tools.model.spec_text import write_spec
from calc_tools.model.table import Column, Table

_FIRST_LABELS, _MOST_LABELS, _LONGEST_LABEL, _MOST_LABEL_WORDS = 4, 8, 24, 3
_LONGEST_NAME, _MOST_LISTED, _MOST_FIGURES, _MOST_ROWS, _MOST_WARNINGS = 60, 8, 16, 6, 2
_FEWEST_SUMMED = 3
_KINDS = {"number": "Numeric", "date": "Date", "text": "Category", "mark": "Category"}
_say = Translator()


def brief(shown: Shown, tables: Sequence[Table] = ()) -> str:
    """In English, with lists cut short, and without the cells of `tables` that are no category's label."""
    own = [x.labels for table in tables for x in table.columns if x.labels and not is_category(x)]
    quotes_cell = isinstance(shown, Message) and "cell" in shown.args

    def cut(part: Shown) -> Shown:
        if isinstance(part, Message):
            return replace(part, args={name: cut(each) for name, each in part.args.items()})
        if isinstance(part, tuple):
            return (*map(cut, part[:_MOST_LISTED]), *(["…"] if len(part) > _MOST_LISTED else []))
        if not isinstance(part, str):
            return part
        return "…" if len(part) > 5 * _LONGEST_NAME or any(part in labels for labels in own) else part

    return _say(cut(shown.fill(text="…") if quotes_cell and isinstance(shown, Message) else shown))


def named_labels(column: Column, question: str) -> list[str]:
    """The labels that stand in the question as words of their own. The "a" of a sentence is not line A."""
    text = narrow(question)
    folded = text.casefold()
    found = (
        label
        for label in column.labels[:MOST_LABELS_SEARCHED]
        if (label in text if len(label) == 1 else label.casefold() in folded)
    )
    return [x for x in found if re.search(rf"(?i)(?<![a-z0-9]){re.escape(x)}(?![a-z0-9])", text)]


def is_category(column: Column) -> bool:
    return column.role in ("value", "lot", "subgroup") and 0 < len(column.labels) < len(column.values)


def _few_labels(column: Column, question: str) -> list[str]:
    """The first few, and those that the question names. Remarks, sentences and unshared names stay here."""
    if column.role == "remark":
        return []
    named = named_labels(column, question)
    others = column.labels[: _FIRST_LABELS if column.role == "value" else 1] if is_category(column) else ()
    short = (x for x in (*others, *named) if len(x) <= _LONGEST_LABEL and len(x.split()) <= _MOST_LABEL_WORDS)
    return list(dict.fromkeys(short))[:_MOST_LABELS]


def _column_in_words(column: Column, question: str) -> str:
    facts = [column.unit, f"spec {write_spec(column.spec)}" if column.spec else ""]
    if labels := _few_labels(column, question):
        facts.append("/".join(labels) + ("/…" if len(labels) < len(column.labels) else ""))
    about = ", ".join(filter(None, facts))
    return " ".join((f'"{column.name[:_LONGEST_NAME]}"' + (f" ({about})" if about else "")).split())


def table_lines(table: Table, question: str, most_columns: int, start: int = 0) -> list[str]:
    """Of a wide table, the columns that the question names come first."""
    columns: Sequence[Column] = table.columns
    if len(columns) > most_columns:
        columns = sorted(columns, key=lambda each: each.name.casefold() not in question.casefold())
    kinds: dict[str, list[str]] = {}
    for column in columns[start : start + most_columns]:
        kinds.setdefault(_KINDS[column.kind], []).append(_column_in_words(column, question))
    lines = [f"- {kind} columns: {', '.join(listed)}" for kind, listed in kinds.items()]
    rest = len(columns) - start - most_columns
    more = [f"- {rest} more columns: see describe_table"] if rest > 0 else []
    return [f'Table "{table.name[:_LONGEST_NAME]}":', *lines, *more]


def _tells_rows(report: Report) -> bool:
    """The mean of one reading is that reading."""
    uses = report.origin.uses if report.origin else ()
    return any(each.row_ids is not None for each in report.tables) or any(
        len(x.positions) < _FEWEST_SUMMED for x in uses
    )


def summary(name: str, report: Report, tables: Sequence[Table]) -> dict[str, Any]:
    """A result that lists rows of the sheet is told by its shape and placeholders, without any value."""
    assert report.origin
    table, request = main_table(report), report.origin.request
    is_private = request.analysis == "sql" or any(map(_tells_rows, (report, *report.parts)))
    figures = sorted(report.figures, key=lambda each: not each.headline)[:_MOST_FIGURES]
    told: dict[str, Any] = {f"{{{name}.verdict}}": "the verdict" if is_private else brief(report.verdict, tables)}
    if figures:
        told[f"{{{name}.KEY}}"] = " ".join(each.key for each in figures)
    if report.level != "info":
        told["level"] = report.level
    warnings = [each.text for each in report.checks if each.level in ("warning", "bad")]
    if warnings and not is_private:
        told["warnings"] = [brief(each, tables) for each in warnings[:_MOST_WARNINGS]]
    if table is not None:
        keys = " ".join(each.key for each in table.columns[:_MOST_LISTED])
        told["table"] = {"rows": len(table), f"{{{name}.row1.KEY}}": keys}
        if not is_private and request.by:
            told["table"]["row names"] = [
                brief(table.columns[0].shown(at), tables)[:_LONGEST_LABEL] for at in range(min(len(table), _MOST_ROWS))
            ]
    if report.new_table is not None and request.analysis == "sql":
        told["new table"] = {
            report.new_table.name: [each.name[:_LONGEST_NAME] for each in report.new_table.columns[:30]]
        }
    elif report.new_table is not None:
        told["new column"] = report.new_table.columns[-1].name
    return told
