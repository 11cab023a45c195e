"""A condition as an Excel test of each used row."""

import numpy as np

from calc_tools.analyses.data import Data
from calc_tools.model.decimals import Ints
from calc_tools.model.numbers import read_number
from calc_tools.model.request import Condition

_SIGNS = {"is": "=", "is_not": "<>", "over": ">", "at_least": ">=", "under": "<", "at_most": "<="}
_MOST_LABELS = 30


def condition_formula(data: Data, condition: Condition, positions: Ints) -> str | None:
    """An array of 1 and 0 over the rows at `positions`, at which its column is used. None for dates and row ranks."""
    if condition.column is None or condition.op in ("first", "last"):
        return None
    column, cells = data.table.column(condition.column), data.placeholder(condition.column)
    if column.kind == "date":
        return None
    if column.kind != "number":
        # EXACT knows no wildcards. The labels are those that meet the condition, however it was worded.
        codes = np.unique(column.values[positions[data.matching([condition])[positions]]])
        labels = [column.labels[code].replace('"', '""') for code in codes[: _MOST_LABELS + 1]]
        tests = "+".join(f'EXACT({cells},"{label}")' for label in labels)
        return f"({tests})" if 0 < len(labels) <= _MOST_LABELS else None
    numbers = [f"{read_number(text):f}" for text in condition.values]
    if condition.op in ("between", "not_between"):
        inside = f"({cells}>={numbers[0]})*({cells}<={numbers[1]})"
        return inside if condition.op == "between" else f"(1-{inside})"
    joined = ("*" if condition.op == "is_not" else "+").join(f"({cells}{_SIGNS[condition.op]}{n})" for n in numbers)
    return f"({joined}>0)" if len(numbers) > 1 else joined
