"""What a header says about its column: that it holds defects, the number inspected, an amount or a kind of defect."""

import re

from calc_tools.analyses.declaration import Parameter
from calc_tools.assistant.interpreter.lexicon import phrases_of, word_groups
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


def is_named_for(column: Column, parameter: Parameter) -> bool:
    """Whether the header holds one of the parameter's own words. A word as short as "on" or 群 proves nothing."""
    name, keys = key_of(column.name), map(key_of, phrases_of(parameter.about.words))
    is_kind = parameter.name == "category" and holds(column, "kind")
    return is_kind or any(key in name for key in keys if len(key) > (3 if key.isascii() else 1))
