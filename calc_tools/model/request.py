"""What is asked, as small JSON: the tool call, the undo entry, the saved job and the test case."""

from typing import Literal

from pydantic import Field, JsonValue

from calc_tools.model.conventions import Record

Period = Literal["hour", "day", "week", "month", "quarter", "year", "weekday"]
WEEKDAY_KEYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
Operator = Literal[
    "is", "is_not",  # any of the values; a date may be a day, "2025-05" or "2025"
    "over", "at_least", "under", "at_most",
    "between", "not_between",  # two values, both inside
    "contains",
    "recent",  # a period and how many back from today: ("month", "0") is this month, ("week", "1") last week
    "last_days",  # so many days up to today
    "weekday",  # any of these days of the week, as WEEKDAY_KEYS
    "first", "last",  # so many of the rows that the other conditions leave, or so many lots or days of a column
]  # fmt: skip


class Condition(Record):
    """Values are text as typed, read by the kind of the column."""

    column: str | None = None  # None only with "first" and "last"
    op: Operator = "is"
    values: tuple[str, ...]


class Grouping(Record):
    column: str
    period: Period | None = None  # for a date column; a day if left out


class Request(Record):
    analysis: str
    table: str | None = None  # None is the first table
    params: dict[str, JsonValue] = Field(default_factory=dict)
    where: tuple[Condition, ...] = ()
    by: tuple[Grouping, ...] = ()
    selection: tuple[tuple[int, int], ...] = ()  # the row ids that the user selected, as runs of (first, last)

    def with_params(self, **params: JsonValue) -> Request:
        return self.model_copy(update={"params": self.params | params})
