"""Save a formula under a name, so that it is a tool of the user's own."""

import re

from PySide6.QtWidgets import QListWidget, QWidget

from calc_tools.analyses.formula.parsing import parse
from calc_tools.analyses.formula.tree import columns_in
from calc_tools.model.conventions import SavedFormula
from calc_tools.model.message import msg
from calc_tools.model.numbers import narrow
from calc_tools.model.problem import Problem
from calc_tools.workspace.edits import set_conventions, with_formula
from calc_tools.workspace.settings import load_settings, update_settings
from gui.look.dialog import Dialog, example, labelled, line
from gui.look.theme import px
from gui.look.widgets import button, label, named
from gui.session import Session


class FormulasDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, expression: str = "") -> None:
        super().__init__(parent, msg("Saved formulas"), 540)
        self._session, self._formulas = session, session.workspace.conventions.formulas
        self.list = named(QListWidget(), msg("Saved formulas"))
        self.list.setMaximumHeight(px(130))
        self.name, self.expression = (
            line(hint=example(msg("example::area"))),
            line(expression, example("pi * (d / 2)^2")),
        )
        self.inputs = line(", ".join(self._columns_in(expression)), example("d"))
        self.remover = button(msg("Delete"), lambda: self.attempt(self._remove))
        self.buttons.insertWidget(0, self.remover)
        self.list.currentRowChanged.connect(self._show_chosen)
        self.lay_out(
            label(msg("Use it by its name in any question or formula, on numbers or on columns: area(12.5)."), "faint"),
            self.list,
            labelled((msg("Name"), self.name), (msg("Inputs"), self.inputs), (msg("Formula"), self.expression)),
            confirm=(msg("Save"), self._save),
        )
        self._show_list()
        self.name.setFocus()

    def _columns_in(self, expression: str) -> list[str]:
        for table in self._session.tables:
            try:
                return columns_in(parse(expression, table, self._formulas))
            except Problem:
                continue
        return []

    def _show_list(self) -> None:
        self.list.clear()
        self.list.addItems(
            [f"{each.name}({', '.join(each.parameters)}) = {each.expression}" for each in self._formulas]
        )
        self.list.setVisible(bool(self._formulas))
        self.remover.setVisible(False)

    def _show_chosen(self, at: int) -> None:
        self.remover.setVisible(at >= 0)
        if at >= 0:
            chosen = self._formulas[at]
            self.name.setText(chosen.name)
            self.inputs.setText(", ".join(chosen.parameters))
            self.expression.setText(chosen.expression)

    def _save(self) -> None:
        inputs = tuple(each.strip() for each in re.split("[,、，]", self.inputs.text()) if each.strip())
        formula = SavedFormula(
            name=narrow(self.name.text()).strip(), parameters=inputs, expression=self.expression.text()
        )
        self._keep(with_formula(self._formulas, formula), formula.name, (formula,))

    def _remove(self) -> None:
        gone = self._formulas[self.list.currentRow()]
        self._keep(tuple(each for each in self._formulas if each is not gone), gone.name, ())
        self._show_list()

    def _keep(self, formulas: tuple[SavedFormula, ...], name: str, now: tuple[SavedFormula, ...]) -> None:
        """Both in the open work and, for all later work, in the user's settings."""
        others = tuple(each for each in load_settings().formulas if each.name.casefold() != name.casefold())
        update_settings(formulas=(*others, *now))
        self._formulas = formulas
        self._session.edit(
            lambda work: set_conventions(work, work.conventions.model_copy(update={"formulas": formulas}))
        )
