"""A few questions that fit a table, in the user's language. The built-in interpreter answers each of them."""

from collections.abc import Iterator

import numpy as np

from calc_tools.assistant.interpreter.headers import column_holding, is_tally
from calc_tools.model.message import Language, Message, Translator, msg
from calc_tools.model.table import Column, Status, Table

_ENOUGH = 8  # readings, for a chart or a test
_MOST_GROUPS = 12


def suggestions(table: Table | None, language: Language, count: int = 4) -> tuple[str, ...]:
    questions = list(_for_table(table)) if table is not None and len(table) else []
    questions += [
        msg("Mean and standard deviation of 10.02, 9.98, 10.05, 9.97"),
        msg("What is Cpk?"),
        msg("cosine of 30 degrees"),
    ]
    return tuple(map(Translator(language), questions[:count]))


def _varies(column: Column) -> bool:
    values = column.values[:1000][column.status[:1000] == Status.PRESENT]
    return len(values) > 1 and bool(np.ptp(values))


def _has_enough(column: Column) -> bool:
    return int(np.count_nonzero(column.status[:1000] == Status.PRESENT)) >= _ENOUGH


def _for_table(table: Table) -> Iterator[Message]:
    defects, kind = column_holding(table, "defects"), column_holding(table, "kind")
    dated = sum(column.kind == "date" for column in table.columns) == 1
    groups = [
        column.name
        for column in table.columns
        if (column.kind, column.role) == ("text", "value")
        and 1 < len(column.labels) <= min(_MOST_GROUPS, len(table) // 3)
    ]
    if defects and kind:
        yield msg("Pareto chart of {column} by {group}", column=defects.name, group=kind.name)
    if defects and column_holding(table, "inspected"):
        yield msg("Defect rate by month") if dated else msg("What is the defect rate?")
    if defects and dated:
        yield msg("Trend of {column} by week", column=defects.name)
    measured = [column for column in table.characteristics if _varies(column) and not is_tally(column)]
    if not measured:
        yield from (
            msg("Total of {column}", column=column.name) for column in table.characteristics[:2] if _varies(column)
        )
        return
    column = next((each for each in measured if each.spec), measured[0])
    if column.spec:
        yield msg("How many {column} readings are out of spec?", column=column.name)
    if column.spec and _has_enough(column):
        yield msg("Cpk of {column}", column=column.name)
    else:
        yield msg("Mean and standard deviation of {column}", column=column.name)
    if not _has_enough(column):
        yield msg("Deviation scores of {column}", column=column.name)
        yield msg("The three highest values of {column}", column=column.name)
        return
    yield msg("Is {column} stable?", column=column.name)
    if groups:
        yield msg("Does {column} differ by {group}?", column=column.name, group=groups[0])
    yield msg("Histogram of {column}", column=column.name)
    yield msg("The three highest values of {column}", column=column.name)
