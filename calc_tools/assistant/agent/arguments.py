"""A call's arguments as a Request. Their form is checked here, and their numbers in grounding.py."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from calc_tools.analyses.declaration import AnyAnalysis
from calc_tools.assistant.agent.results import PLACEHOLDER, Results
from calc_tools.model.problem import NeedsInput
from calc_tools.model.request import Condition, Request
from calc_tools.model.request_text import condition, grouping
from calc_tools.model.table import Table

_ABSENT: tuple[object, ...] = (None, "", [], {}, "null")


class Unusable(Exception):
    """A fault of the model's own. The text is for the model, and the user does not see it."""


def _listed(value: Any) -> list[Any]:
    return [each for each in (value if isinstance(value, list) else [value]) if each not in _ABSENT]


def _filled(value: Any, results: Results, in_formula: bool) -> Any:
    """With each placeholder replaced by its unrounded number."""

    def number(placeholder: re.Match[str]) -> str:
        found = results.reference(placeholder)
        if found is None or found.number is None:
            raise Unusable(f"{placeholder[0]} is no number of an earlier result.")
        results.referred.add(found.number)
        text = f"{Decimal(repr(found.number)):f}"
        return f"({text})" if in_formula and found.number < 0 else text

    if isinstance(value, list):
        return [_filled(each, results, in_formula) for each in value]
    return PLACEHOLDER.sub(number, value) if isinstance(value, str) else value


def _conditions(given: Any, tables: Sequence[Table]) -> tuple[Condition, ...]:
    """Two labels of one column mean either, since no row has both. A bare label is of the one column that has it."""
    merged: list[Condition] = []
    for each in _listed(given):
        having = [column.name for table in tables for column in table.columns if each in column.labels]
        new = Condition(column=having[0], values=(each,)) if len(having) == 1 else _condition(each)
        same = [at for at, old in enumerate(merged) if (old.column, old.op, new.op) == (new.column, "is", "is")]
        if same:
            merged[same[0]] = Condition(column=new.column, values=(*merged[same[0]].values, *new.values))
        else:
            merged.append(new)
    return tuple(merged)


def _condition(given: Any) -> Condition:
    try:
        if isinstance(given, dict):
            return Condition.model_validate(given | {"values": list(map(str, _listed(given.get("values"))))})
        found = condition(str(given).replace("==", "="))
    except ValueError:
        raise Unusable("Write a condition as COLUMN=LABEL, COLUMN!=LABEL, COLUMN>NUMBER or COLUMN=FROM..TO.") from None
    quotes = "'\"`"
    column = found.column and found.column.strip(quotes)
    return Condition(column=column, op=found.op, values=tuple(each.strip(quotes + " ") for each in found.values))


def to_request(
    analysis: AnyAnalysis, arguments: Mapping[str, Any], tables: Sequence[Table], results: Results
) -> Request:
    given = {
        name: _filled(value, results, analysis.makes_table) for name, value in arguments.items() if value not in _ABSENT
    }
    where, by = _conditions(given.pop("where", None), tables), _listed(given.pop("by", None))
    table, parameters = given.pop("table", None), {each.name: each for each in analysis.parameters}
    if unknown := [name for name in given if name not in parameters]:
        raise Unusable(f"{analysis.name} has no argument {unknown[0][:40]}. It has: {', '.join(parameters)}.")
    for name, value in given.items():
        if parameters[name].type == "condition":
            given[name] = [each.model_dump(mode="json") for each in _conditions(value, tables)]
        elif any(isinstance(each, dict | list) for each in _listed(value)):
            raise Unusable(f"{name} takes a plain value.")
        elif parameters[name].type == "text" and not parameters[name].many:
            given[name] = str(value)
    groups = tuple(grouping(str(each)) for each in by)
    named = [str(each) for name in given if parameters[name].type == "column" for each in _listed(given[name])]
    named += [each.column for each in where if each.column] + [each.column for each in groups]
    named += re.findall(r"\[([^\]]+)\]", given.get("expression", ""))
    chosen = str(table) if table and len(tables) > 1 else _table_with(named, tables)
    return Request(analysis=analysis.name, table=chosen, params=given, where=where, by=groups)


def _table_with(columns: Sequence[str], tables: Sequence[Table]) -> str | None:
    """The first that has most of the columns."""

    def has(table: Table, name: str) -> bool:
        try:
            return bool(table.column(name))
        except NeedsInput:
            return False

    return max(tables, key=lambda table: sum(has(table, name) for name in columns)).name if tables else None
