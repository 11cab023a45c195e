"""Small dialogs on one column: its limits, its name and use, and the filter."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from calc_tools.analyses.control.specs import checked
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem
from calc_tools.model.request import Condition
from calc_tools.model.spec import Spec
from calc_tools.model.spec_text import in_unit, read_spec
from calc_tools.model.table import Column
from calc_tools.workspace.changes import cell_text
from calc_tools.workspace.edits import edit_cells, set_limits
from calc_tools.workspace.reshaping import describe_column, rename_column
from calc_tools.workspace.state import Workspace
from gui.forms.inputs import Pick, number_in
from gui.forms.rows import Conditions
from gui.grid.painting import ROLE_NAMES
from gui.grid.pane import DataPane
from gui.look.dialog import Dialog, example, labelled, line
from gui.look.layouts import order_tabs, row, tab_stops
from gui.look.widgets import label, named
from gui.look.words import caption, say


class LimitsInput(QWidget):
    """The two sides of a spec. Limits written as on a drawing fill them in."""

    def __init__(self, spec: Spec | None, column: Column, with_target: bool) -> None:
        super().__init__()
        self._given, self._column = spec, column
        self.written, self.lower_limit, self.upper_limit, self.target = (
            line(hint=example("10±0.05")),
            line(),
            line(),
            line(),
        )
        self._lower_open, self._upper_open = (QCheckBox(caption(msg("The limit itself fails"))) for _ in range(2))
        self.setLayout(
            labelled(
                (msg("As on the drawing"), self.written),
                (msg("Upper limit"), self._side(self.upper_limit, self._upper_open, msg("Upper limit"))),
                (msg("Lower limit"), self._side(self.lower_limit, self._lower_open, msg("Lower limit"))),
                *([(msg("Target"), self.target)] if with_target else []),
            )
        )
        self.written.textChanged.connect(self._take_written)
        for field in (self.lower_limit, self.upper_limit):
            field.textEdited.connect(self.written.clear)
        self._show(spec or Spec())

    def _side(self, field: QLineEdit, exclusive: QCheckBox, name: Message) -> QWidget:
        side = QWidget()
        row(named(field, name), label(self._column.unit, "faint", wrap=False), exclusive, on=side)
        return side

    def _show(self, spec: Spec) -> None:
        for field, value in (
            (self.lower_limit, spec.lower),
            (self.upper_limit, spec.upper),
            (self.target, spec.target),
        ):
            field.setText("" if value is None else say(value))
        self._lower_open.setChecked(spec.lower_exclusive)
        self._upper_open.setChecked(spec.upper_exclusive)

    def _written(self) -> Spec | None:
        spec = read_spec(self.written.text(), unit=self._column.unit)
        return spec and in_unit(spec, self._column.unit)

    def _take_written(self) -> None:
        if spec := self._written():
            self._show(spec)

    def value(self) -> Spec | None:
        if self.written.text().strip() and not checked(self._written(), self._column):
            text = msg("“{text}” could not be read as a spec. Write it like 10±0.05 or 9.95~10.05.")
            raise Problem(text.fill(text=self.written.text()))
        lower, upper, target = (number_in(field) for field in (self.lower_limit, self.upper_limit, self.target))
        spec = Spec(lower, upper, target, self._lower_open.isChecked(), self._upper_open.isChecked())
        unchanged = self._given and replace(self._given, unit="", source="") == spec
        return checked(self._given if unchanged else spec, self._column)


class LimitsDialog(Dialog):
    def __init__(self, pane: DataPane, column: Column) -> None:
        super().__init__(pane, msg("Spec and in-house limits"), 500)
        self._session, self._table, self._column = pane.session, pane.table.name, column
        self.spec, self.house = LimitsInput(column.spec, column, True), LimitsInput(column.house_limits, column, False)
        self.reason = line(hint=msg("Optional. It goes into the list of changes."))
        self.lay_out(
            label(column.name, "title"),
            label(msg("The customer's spec"), "strong"), self.spec,
            label(msg("In-house limits"), "strong"), self.house,
            labelled((msg("Reason"), self.reason)),
            confirm=(msg("Apply"), self._apply),
        )  # fmt: skip

    def _apply(self) -> None:
        spec, house, reason = self.spec.value(), self.house.value(), self.reason.text().strip()
        table, column = self._table, self._column.name

        def step(workspace: Workspace) -> Workspace:
            if spec != self._column.spec:
                workspace = set_limits(workspace, table, column, spec, reason=reason)
            if house != self._column.house_limits:
                workspace = set_limits(workspace, table, column, house, in_house=True, reason=reason)
            return workspace

        self._session.edit(step)


class ColumnDialog(Dialog):
    def __init__(self, pane: DataPane, column: Column) -> None:
        super().__init__(pane, msg("Name, unit and use"))
        self._session, self._table, self._column = pane.session, pane.table.name, column
        self.name, self.unit = line(column.name), line(column.unit)
        names = ROLE_NAMES if column.kind == "number" else ROLE_NAMES | {"value": msg("role::Category")}
        self.role = Pick(names, column.role)
        fields = labelled((msg("Name"), self.name), (msg("Unit"), self.unit), (msg("Used as"), self.role))
        self.lay_out(fields, confirm=(msg("Apply"), self._apply))
        self.name.selectAll()

    def _apply(self) -> None:
        table, column = self._table, self._column
        name, unit, role = self.name.text(), self.unit.text().strip(), self.role.value()

        def step(workspace: Workspace) -> Workspace:
            if (role, unit) != (column.role, column.unit):
                workspace = describe_column(workspace, table, column.name, role=role, unit=unit)
            return rename_column(workspace, table, column.name, name)

        self._session.edit(step)


class CorrectionDialog(Dialog):
    """Typing over a cell is recorded too, but with no reason."""

    def __init__(self, pane: DataPane, column: Column, position: int) -> None:
        super().__init__(pane, msg("Correct with a reason"))
        table, old = pane.table, cell_text(pane.table, column, position)
        self.value, self.reason = line(old), line()

        def apply() -> None:
            cells, reason = {(int(table.row_ids[position]), column.name): self.value.text()}, self.reason.text().strip()
            pane.session.edit(lambda workspace: edit_cells(workspace, table.name, cells, reason))

        self.lay_out(
            label(msg("{name} = {value}", name=column.name, value=old or None), "strong"),
            labelled((msg("New value"), self.value), (msg("Reason"), self.reason)),
            confirm=(msg("Apply"), apply),
        )
        self.value.selectAll()


class FilterDialog(Dialog):
    def __init__(self, pane: DataPane, column: Column) -> None:
        super().__init__(pane, msg("Filter"), 560)
        self._pane, given = pane, pane.view.conditions
        if all(each.column != column.name for each in given):
            given = (*given, Condition(column=column.name, op="is" if column.labels else "at_least", values=()))
        self.conditions = Conditions(pane.table, given)
        about = label(msg("Show only the rows that meet all of these conditions."), "faint")
        self.lay_out(about, self.conditions, None, confirm=(msg("Apply"), self._apply))
        self.conditions.edited.connect(lambda: order_tabs(self))
        order_tabs(self)
        tab_stops(self.conditions.lines[-1])[-1].setFocus()

    def _apply(self) -> None:
        self._pane.set_view(replace(self._pane.view, conditions=self.conditions.value()))
