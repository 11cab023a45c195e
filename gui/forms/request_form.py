"""The form of any analysis, made from its declared parameters."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QWidget

from calc_tools.analyses.declaration import Parameter
from calc_tools.analyses.registry import find_analysis
from calc_tools.model.message import Shown, msg
from calc_tools.model.request import Condition, Request
from calc_tools.model.table import Table, table_of
from gui.forms.inputs import MOST_OFFERED, Flag, Pick, PickSeveral, Typed, as_list
from gui.forms.rows import Conditions, Groupings
from gui.look.dialog import labelled
from gui.look.layouts import Flow, empty, stack
from gui.look.theme import px
from gui.look.widgets import Disclosure, label, named, styled
from gui.look.words import say

Field = Pick | PickSeveral | Typed | Flag | Conditions
_FIELD_WIDTH = 168
_SPEC_SIDES = {"lsl": "lower", "usl": "upper", "target": "target"}
_AUTOMATIC = msg("(not set)")


def field_for(parameter: Parameter, value: Any, table: Table, params: dict[str, Any]) -> Field:
    default = parameter.default
    if parameter.type == "condition":
        return Conditions(table, [Condition.model_validate(each) for each in as_list(value)])
    if parameter.type == "flag":
        if default is None:
            return Pick({None: _AUTOMATIC, True: msg("yes"), False: msg("no")}, value)
        return Flag(default if value is None else bool(value))
    options = _options(parameter, table, params)
    if options is None:
        field = Typed(value, _hint(parameter, table, params), parameter.many)
        field.setProperty("long", parameter.type == "text" and parameter.required)  # a formula or a query
        return field
    if parameter.many:
        chosen = [str(each) for each in as_list(default if value is None else value)]
        return PickSeveral(options, chosen, msg("Choose…") if parameter.required else _AUTOMATIC)
    unset: dict[Any, Shown] = {} if parameter.required or default else {None: _AUTOMATIC}
    return Pick(unset | options, next(iter(as_list(value)), default or None))


def _hint(parameter: Parameter, table: Table, params: dict[str, Any]) -> Shown:
    """What holds while the field is empty."""
    column = table.find(str(params.get("value")))
    if column and column.spec and parameter.name in _SPEC_SIDES:
        limit = getattr(column.spec, _SPEC_SIDES[parameter.name])
        return "" if limit is None else msg("{limit} (from the table)", limit=limit)
    return tuple(as_list(parameter.default)) or (msg("Separate with commas") if parameter.many else "")


def _options(parameter: Parameter, table: Table, params: dict[str, Any]) -> dict[str, Shown] | None:
    if parameter.type == "column":
        return {column.name: column.name for column in table.columns if parameter.fits(column)}
    if parameter.type == "choice":
        return {key: choice.label for key, choice in parameter.about.choices.items()}
    column = table.find(str(params.get(parameter.about.levels_of)))
    return {each: each for each in column.labels} if column and 0 < len(column.labels) <= MOST_OFFERED else None


def _laid_out(rows: Sequence[tuple[Shown, QWidget]]) -> QWidget:
    """Short fields stand side by side under their labels, so that the result stays in view below the form."""
    page, short = QWidget(), Flow(gap=8)
    for text, field in rows:
        if not isinstance(field, Conditions | Groupings):
            cell, title = QWidget(), label(text, "small", wrap=False)
            stack(title, named(field, text), on=cell, gap=1)
            width = max(px(_FIELD_WIDTH), title.fontMetrics().horizontalAdvance(title.text()))
            cell.setFixedWidth(px(_FIELD_WIDTH * 3) if field.property("long") else width)
            short.addWidget(cell)
    stack(short, labelled(*(each for each in rows if isinstance(each[1], Conditions | Groupings))), on=page)
    return page


class RequestForm(QFrame):
    """It has no OK: every change is a new request."""

    edited = Signal(object)

    def __init__(self, request: Request, tables: Sequence[Table]) -> None:
        super().__init__()
        self._layout = stack(on=styled(self, "panel"), margins=(10, 8))
        self._more_open = False
        self.show_request(request, tables)

    def show_request(self, request: Request, tables: Sequence[Table]) -> None:
        empty(self._layout)
        self.request, self._tables = request, tables
        self._table = next((each for each in tables if request.table in (None, each.name)), table_of("", {}))
        self._parameters = find_analysis(request.analysis).parameters
        self.fields: dict[str, Field] = {}
        plain = [each for each in self._parameters if not each.about.advanced or each.name in request.params]
        rows = self._rows(plain)
        self._source = self._watched(Pick({each.name: each.name for each in tables}, self._table.name))
        if len(tables) > 1:
            rows.insert(0, (msg("Table"), self._source))
        self._selection = self._watched(Flag(True))
        if request.selection:
            rows.append((msg("Selected rows only"), self._selection))
        self.where = self._watched(Conditions(self._table, request.where))
        self.by = self._watched(Groupings(self._table, request.by))
        if self._table.columns:
            rows += [(msg("Rows to use"), self.where), (msg("Separately for each"), self.by)]
        self._layout.addWidget(_laid_out(rows))
        if advanced := [each for each in self._parameters if each not in plain]:
            self.more = Disclosure(msg("More options"), lambda: _laid_out(self._rows(advanced)), self._more_open)
            self.more.toggled.connect(lambda opened: setattr(self, "_more_open", opened))
            self._layout.addWidget(self.more)

    def is_for(self, request: Request, tables: Sequence[Table]) -> bool:
        def outline(some: Sequence[Table]) -> list[object]:
            return [(table.name, [(c.name, c.kind, c.role, c.spec) for c in table.columns]) for table in some]

        return request == self.request and outline(tables) == outline(self._tables)

    def mark(self, wanted: str) -> None:
        """Shows which parameter the analysis is waiting for."""
        if wanted not in self.fields and any(each.name == wanted for each in self._parameters):
            self.more.button.setChecked(True)
        for name, field in self.fields.items():
            if bool(field.property("wanted")) != (name == wanted):
                field.setProperty("wanted", name == wanted)
                field.style().polish(field)

    def _watched(self, field: Any) -> Any:
        field.edited.connect(self._changed)
        return field

    def _rows(self, parameters: Sequence[Parameter]) -> list[tuple[Shown, QWidget]]:
        params = self.request.params
        for each in parameters:
            self.fields[each.name] = self._watched(field_for(each, params.get(each.name), self._table, params))
        return [(each.about.label, self.fields[each.name]) for each in parameters]

    def _params(self) -> dict[str, Any]:
        params = dict(self.request.params)
        for parameter in self._parameters:
            if parameter.name not in self.fields:
                continue
            value: Any = self.fields[parameter.name].value()
            if parameter.type == "condition":
                value = [each.model_dump(mode="json") for each in value]
            if isinstance(value, list) and value and (not parameter.many or (parameter.about.each and len(value) == 1)):
                value = value[0]
            params[parameter.name] = value
            if as_list(value) in ([], as_list(parameter.default)):
                del params[parameter.name]
        return params

    def value(self) -> Request:
        params, moved = self._params(), self._source.value() != self._table.name
        return Request(
            analysis=self.request.analysis,
            table=self._source.value() or None,
            params={name: value for name, value in params.items() if name not in self._orphans(params)},
            where=self.where.value(),
            by=self.by.value(),
            selection=self.request.selection if self._selection.value() and not moved else (),
        )

    def _orphans(self, params: dict[str, Any]) -> list[str]:
        """Categories belong to their column, so they go when it changes."""
        columns = {each.name: each.about.levels_of for each in self._parameters if each.about.levels_of}
        return [name for name, column in columns.items() if params.get(column) != self.request.params.get(column)]

    def _changed(self) -> None:
        old, request = self.request, self.value()
        if request == old:
            return
        other_table = request.table != (self._table.name or None)
        other_fields = other_table or request.selection != old.selection or self._orphans(request.params)
        self.request = request
        if other_fields:
            self.show_request(request, self._tables)
        for each in self._parameters:
            if isinstance(field := self.fields.get(each.name), Typed):
                field.setPlaceholderText(say(_hint(each, self._table, request.params)))
        self.edited.emit(request)
