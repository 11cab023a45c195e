"""Conditions and groupings in their short written form: Line=A, Weight>=25, Date:month."""

import re
from typing import get_args

from calc_tools.model.request import Condition, Grouping, Operator, Period

_SIGNS: dict[str, Operator] = {
    "!=": "is_not", ">=": "at_least", "<=": "at_most", "=": "is", ">": "over", "<": "under", "~": "contains",
}  # fmt: skip


def condition(text: str) -> Condition:
    found = re.fullmatch(rf"(.+?)({'|'.join(_SIGNS)})(.+)", text)
    if found is None:
        raise ValueError(text)
    column, op, value = found[1].strip(), _SIGNS[found[2]], found[3].strip()
    if column in ("first", "last") and op == "is":
        return Condition(op="first" if column == "first" else "last", values=(value,))
    if ".." in value and op in ("is", "is_not"):
        return Condition(column=column, op="between" if op == "is" else "not_between", values=tuple(value.split("..")))
    return Condition(column=column, op=op, values=tuple(value.split("|")))


def grouping(text: str) -> Grouping:
    column, _, period = text.rpartition(":")
    return Grouping.model_validate(
        {"column": column, "period": period} if period in get_args(Period) else {"column": text}
    )
