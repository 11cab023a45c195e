"""Which rows to use and how to group them: inputs that are lists of lines."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from calc_tools.analyses.grouping import WEEKDAYS
from calc_tools.analyses.repeating import PERIODS
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.request import WEEKDAY_KEYS, Condition, Grouping, Operator
from calc_tools.model.table import Kind, Table
from gui.forms.inputs import MOST_OFFERED, Pick, PickSeveral, Typed, as_list
from gui.look.dialog import example
from gui.look.layouts import discard, empty, row, stack
from gui.look.widgets import named, styled, tool

_OPERATORS: dict[Operator, Message] = {
    "is": msg("op::is"), "is_not": msg("op::is not"), "contains": msg("op::contains"),
    "at_least": msg("op::at least"), "at_most": msg("op::at most"), "over": msg("op::over"), "under": msg("op::under"),
    "between": msg("op::between"), "not_between": msg("op::not between"),
    "recent": msg("op::in the period"), "last_days": msg("op::in the last so many days"),
    "weekday": msg("op::on these weekdays"),
    "first": msg("op::the first so many"), "last": msg("op::the last so many"),
}  # fmt: skip
_DATE_OPERATORS: dict[Operator, Message] = {
    "at_least": msg("op::on or after"), "at_most": msg("op::on or before"),
    "over": msg("op::after"), "under": msg("op::before"),
}  # fmt: skip
_NOT_FOR: dict[Kind, set[Operator]] = {
    "number": {"contains", "recent", "last_days", "weekday"},
    "date": {"contains"},
    "text": {"at_least", "at_most", "over", "under", "recent", "last_days", "weekday"},
}
_RECENT: dict[tuple[str, ...], Message] = {
    ("day", "0"): msg("today"), ("day", "1"): msg("yesterday"), ("week", "0"): msg("this week"),
    ("week", "1"): msg("last week"), ("month", "0"): msg("this month"), ("month", "1"): msg("last month"),
    ("quarter", "0"): msg("this quarter"), ("year", "0"): msg("this year"),
}  # fmt: skip


class _Line(QWidget):
    edited = Signal()

    def value(self) -> Any:
        """None while the line is unfinished."""
        raise NotImplementedError


class _ConditionLine(_Line):
    def __init__(self, table: Table, given: Condition) -> None:
        super().__init__()
        self._table = table
        names: dict[str | None, Shown] = {column.name: column.name for column in table.columns}
        self.column = named(Pick(names | {None: msg("(rows)")}, given.column), msg("Column"))
        self._operator_place, self._values_place = row(), row()
        layout = row(self.column, self._operator_place, self._values_place, on=self, gap=4)
        for part in range(3):
            layout.setStretch(part, 1)
        self.column.edited.connect(lambda: self._show_operators(self.operator.value(), ()))
        self._show_operators(given.op, given.values)

    def _show_operators(self, chosen: Operator, values: tuple[str, ...]) -> None:
        column = self._table.find(self.column.value() or "")
        names = _OPERATORS | _DATE_OPERATORS if column and column.kind == "date" else _OPERATORS
        unfit = _NOT_FOR.get(column.kind, _NOT_FOR["text"]) if column else set(names) - {"first", "last"}
        # A condition that came from a question is shown as it is, even where the form would not offer it.
        offered = {key: name for key, name in names.items() if key not in unfit or (values and key == chosen)}
        empty(self._operator_place)
        self.operator = named(Pick(offered, chosen if chosen in offered else next(iter(offered))), msg("Comparison"))
        self._operator_place.addWidget(self.operator)
        self.operator.edited.connect(lambda: self._show_values(()))
        self._show_values(values)

    def _show_values(self, values: tuple[str, ...]) -> None:
        column, operator = self._table.find(self.column.value() or ""), self.operator.value()
        hint = example("2025-04-01") if column and column.kind == "date" and "last" not in operator else ""
        self.values: list[Pick | PickSeveral | Typed]
        if operator == "recent":
            self.values = [Pick(_RECENT, values or None)]
        elif operator == "weekday":
            self.values = [PickSeveral(dict(zip(WEEKDAY_KEYS, WEEKDAYS, strict=True)), values, msg("Choose…"))]
        elif column and 0 < len(column.labels) <= MOST_OFFERED and operator in ("is", "is_not"):
            self.values = [PickSeveral({each: each for each in column.labels}, values, msg("Choose…"))]
        elif "between" in operator:
            self.values = [Typed(values[:1], msg("range::from")), Typed(values[1:], msg("range::to"))]
        else:
            self.values = [Typed(values, hint)]
        empty(self._values_place)
        for field in self.values:
            self._values_place.addWidget(named(field, msg("Value")))
            field.edited.connect(self.edited)
        self.edited.emit()

    def value(self) -> Condition | None:
        values = [as_list(field.value()) for field in self.values]
        if not all(values):
            return None
        texts = tuple(text for each in values for text in each)
        return Condition(column=self.column.value(), op=self.operator.value(), values=texts)


class _GroupingLine(_Line):
    def __init__(self, table: Table, given: Grouping | None) -> None:
        super().__init__()
        self._table = table
        columns = sorted(table.columns, key=lambda column: column.is_characteristic)
        self.column = named(Pick({each.name: each.name for each in columns}, given and given.column), msg("Column"))
        self.period = named(Pick(PERIODS, (given and given.period) or "day"), msg("Period"))
        row(self.column, self.period, on=self, gap=4)
        self.period.setVisible(self._is_date())
        self.column.edited.connect(lambda: self.period.setVisible(self._is_date()))
        self.column.edited.connect(self.edited)
        self.period.edited.connect(self.edited)

    def _is_date(self) -> bool:
        column = self._table.find(self.column.value() or "")
        return column is not None and column.kind == "date"

    def value(self) -> Grouping | None:
        name = self.column.value()
        return Grouping(column=name, period=self.period.value() if self._is_date() else None) if name else None


class _Lines[Item](QWidget):
    edited = Signal()

    def __init__(self, table: Table, given: Sequence[Item], adding: Message) -> None:
        super().__init__()
        self.table = table
        self.lines: list[_Line] = []
        self._list = stack(gap=4)
        self.adder = styled(tool("add", adding, lambda: self.add(None), adding), "link")
        stack(self._list, row(self.adder, None), on=self, gap=2)
        for item in given:
            self.add(item)

    def make_line(self, item: Item | None) -> _Line:
        raise NotImplementedError

    def add(self, item: Item | None) -> None:
        line, holder = self.make_line(item), QWidget()

        def remove() -> None:
            self.lines.remove(line)
            discard(holder)
            self.edited.emit()

        row(line, tool("close", msg("Remove"), remove), on=holder, gap=2)
        self.lines.append(line)
        self._list.addWidget(holder)
        line.edited.connect(self.edited)

    def value(self) -> tuple[Item, ...]:
        return tuple(item for line in self.lines if (item := line.value()) is not None)


class Conditions(_Lines[Condition]):
    def __init__(self, table: Table, given: Sequence[Condition]) -> None:
        super().__init__(table, given, msg("Add a condition"))

    def make_line(self, item: Condition | None) -> _Line:
        likely = min(self.table.columns, key=lambda column: column.kind != "text", default=None)
        return _ConditionLine(self.table, item or Condition(column=likely and likely.name, values=()))


class Groupings(_Lines[Grouping]):
    def __init__(self, table: Table, given: Sequence[Grouping]) -> None:
        super().__init__(table, given, msg("Add a grouping"))

    def make_line(self, item: Grouping | None) -> _Line:
        return _GroupingLine(self.table, item)
