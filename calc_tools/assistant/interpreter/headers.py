"""What a header says about its column: that it holds defects, the number inspected, an amount or a kind of defect."""

import re

from calc_tools.assistant.interpreter.lexicon import word_groups
from calc_tools.assistant.interpreter.text import key_of
from calc_tools.model.table import Column, Table


def holds(column: Column, role: str) -> bool:
    key = key_of(column.name)
    if (column.kind == "number") == (role == "kind") or re.search("率|률|율|rate|%", key + column.unit):
        return False
    plain = role == "defects" and key in (*word_groups("alike")["defects"], "ng", "count")
    return plain or any(word in key for word in word_groups("holds")[role])


def column_holding(table: Table, role: str) -> Column | None:
    """The one column that holds this, if there is just one."""
    found = [column for column in table.columns if holds(column, role) and column.kind != "date"]
    return found[0] if len(found) == 1 else None


def is_tally(column: Column) -> bool:
    """Counts and costs are added up, where measurements are averaged."""
    return any(holds(column, role) for role in ("defects", "inspected", "amount"))
