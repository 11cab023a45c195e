"""The statistical conventions: the site's, which every PC shares, and those of one project."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QTabWidget, QWidget

from calc_tools.analyses.control.chart_kinds import RULE_SET_CHOICES
from calc_tools.model.conventions import Conventions
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.problem import Problem
from calc_tools.stats.run_rules import RULE_SETS
from calc_tools.workspace.edits import set_conventions
from calc_tools.workspace.settings import (
    SiteSettings,
    default_conventions,
    load_site_settings,
    read_record,
    save_site_settings,
    site_settings_path,
    write_record,
)
from gui.files.dialogs import choose_files, choose_target
from gui.forms.inputs import Pick, number_in
from gui.look.dialog import Dialog, labelled, line
from gui.look.layouts import empty, row, stack
from gui.look.widgets import button, copyable, label, named
from gui.look.words import caption, say
from gui.session import Session

_CHOICES: dict[str, tuple[Message, dict[str, Shown]]] = {
    "rounding": (
        msg("Rounding for display"),
        {"half_up": msg("Half away from zero, as Excel"), "half_even": msg("Half to even (JIS Z 8401 rule A)")},
    ),
    "quartiles": (
        msg("Quartiles"),
        {"inclusive": "QUARTILE.INC (Excel)", "exclusive": "QUARTILE.EXC (Minitab)"},
    ),
    "within_sigma": (
        msg("Sigma within subgroups"),
        {"chart": msg("From the chart: R̄/d2, s̄/c4 or MR̄/d2"), "pooled": msg("Pooled standard deviation")},
    ),
    "constants": (
        msg("Chart constants"),
        {"exact": msg("Unrounded"), "printed": msg("As in printed tables")},
    ),
    "rule_set": (msg("Rules for signals"), {key: choice.label for key, choice in RULE_SET_CHOICES.items()}),
    "index_names": (
        msg("Name of the index from the overall sigma"),
        {"standard": "Pp, Ppk", "shop_floor": msg("Cp, Cpk, as on many shop-floor sheets")},
    ),
    "verdict_sigma": (
        msg("The verdict goes by"),
        {"overall": msg("The overall sigma"), "within": msg("The sigma within subgroups")},
    ),
}
_RULES = {
    2: msg("Points on one side"), 3: msg("Points rising or falling"), 4: msg("Points going up and down in turn"),
    5: msg("Points of which all but one are beyond 2σ"), 6: msg("Points of which all but one are beyond 1σ"),
    7: msg("Points within 1σ"), 8: msg("Points beyond 1σ on either side"),
}  # fmt: skip
_GRADES = msg("Barely capable from"), msg("Capable from"), msg("Amply capable from")
_FEWEST = msg("Fewest readings for a verdict")
_REMOTE = msg("Allow language models outside this PC")
_ALSO_HERE = msg("Apply to the open work too")
_SETTINGS_FILE = msg("Site settings"), [".json"]


def _whole(field: QLineEdit, least: int, most: int) -> int:
    number = number_in(field)
    if number is None or number != int(number) or not least <= number <= most:
        text = msg("{parameter} must be a whole number from {least} to {most}.", least=least, most=most)
        raise Problem(text.fill(parameter=field.accessibleName()))
    return int(number)


class ConventionsForm(QTabWidget):
    def __init__(self, conventions: Conventions) -> None:
        super().__init__()
        self.picks = {name: Pick(options, getattr(conventions, name)) for name, (_, options) in _CHOICES.items()}
        self.grades, self.fewest = [line() for _ in _GRADES], line()
        self.lengths: dict[int, QLineEdit] = {}
        self._lengths_place = stack()
        grading = *zip(_GRADES, self.grades, strict=True), (_FEWEST, self.fewest)
        self._page(msg("Numbers"), self._rows("rounding", "quartiles"))
        self._page(msg("Control charts"), self._rows("within_sigma", "constants", "rule_set"), self._lengths_place)
        self._page(msg("Capability"), [*self._rows("index_names", "verdict_sigma"), *grading])
        self.picks["rule_set"].edited.connect(lambda: self._show_lengths({}))
        named(self, msg("Conventions")).show_conventions(conventions)
        named(self.tabBar(), msg("Conventions"))

    def _rows(self, *names: str) -> list[tuple[Shown, QWidget]]:
        return [(_CHOICES[name][0], self.picks[name]) for name in names]

    def _page(self, title: Message, rows: list[tuple[Shown, QWidget]], *more: Any) -> None:
        page = QWidget()
        stack(labelled(*rows), *more, None, on=page, gap=10, margins=(2, 12))
        self.addTab(page, caption(title))

    def show_conventions(self, conventions: Conventions) -> None:
        self._given = conventions
        for name, pick in self.picks.items():
            pick.choose(getattr(conventions, name))
        for field, grade in zip(self.grades, conventions.capability_grades, strict=True):
            field.setText(say(grade))
        self.fewest.setText(str(conventions.fewest_readings))
        self._show_lengths(conventions.rule_lengths)

    def _show_lengths(self, edited: dict[int, int]) -> None:
        rules = RULE_SETS[self.picks["rule_set"].value()]
        self.lengths = {rule: line(str(edited.get(rule, length))) for rule, length in rules.items() if rule in _RULES}
        empty(self._lengths_place)
        if self.lengths:
            self._lengths_place.addWidget(label(msg("How many points in a row make a signal"), "strong"))
            self._lengths_place.addLayout(labelled(*((_RULES[rule], field) for rule, field in self.lengths.items())))

    def value(self) -> Conventions:
        grades = tuple(float(number_in(field) or 0) for field in self.grades)
        if not 0 < grades[0] <= grades[1] <= grades[2] < 100:
            raise Problem(msg("Give three capability thresholds in rising order, such as 1.00, 1.33 and 1.67."))
        usual = RULE_SETS[self.picks["rule_set"].value()]
        lengths = {rule: _whole(field, 3, 100) for rule, field in self.lengths.items()}
        fields = {
            "capability_grades": grades,
            "fewest_readings": _whole(self.fewest, 2, 100_000),
            "rule_lengths": {rule: length for rule, length in lengths.items() if length != usual[rule]},
        }
        return self._given.model_copy(update=fields | {name: pick.value() for name, pick in self.picks.items()})


def _use(session: Session, conventions: Conventions) -> None:
    """The work keeps the formulas that its cards may call."""
    session.edit(
        lambda work: set_conventions(work, conventions.model_copy(update={"formulas": work.conventions.formulas}))
    )


class ProjectConventionsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, msg("Conventions for this project alone"), 600)
        self.form = ConventionsForm(session.workspace.conventions)
        about = msg(
            "For a customer with rules of their own. They are saved with the project, and every result follows."
        )

        def reset() -> None:
            self.form.show_conventions(default_conventions())

        self.buttons.insertWidget(0, button(msg("Back to the site's"), lambda: self.attempt(reset)))
        self.lay_out(label(about, "faint"), self.form, confirm=(msg("Apply"), lambda: _use(session, self.form.value())))


class SiteSettingsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, msg("Site settings"), 600)
        self._session, self._given = session, SiteSettings()
        self.form = ConventionsForm(Conventions())
        self.remote = named(QCheckBox(caption(_REMOTE)), _REMOTE)
        self.also_here = named(QCheckBox(caption(_ALSO_HERE)), _ALSO_HERE)
        self.buttons.insertLayout(
            0, row(button(msg("Import…"), self._browse), button(msg("Export to a file…"), self._choose_target))
        )
        self.lay_out(
            label(msg("New work starts with these. Export them as one file, and import that on every PC."), "faint"),
            self.form, self.remote, self.also_here, copyable(str(site_settings_path()), "small"),
            confirm=(msg("Save"), self._save),
        )  # fmt: skip
        self.attempt(lambda: self._show(load_site_settings()))
        own = session.workspace.conventions.model_copy(update={"formulas": self._given.conventions.formulas})
        self.also_here.setChecked(own == self._given.conventions)

    def _show(self, settings: SiteSettings) -> None:
        self._given = settings
        self.form.show_conventions(settings.conventions)
        self.remote.setChecked(settings.allow_remote_models)

    def _value(self) -> SiteSettings:
        fields = {"conventions": self.form.value(), "allow_remote_models": self.remote.isChecked()}
        return self._given.model_copy(update=fields)

    def _save(self) -> None:
        settings = self._value()
        save_site_settings(settings)
        if self.also_here.isChecked():
            _use(self._session, settings.conventions)

    def _browse(self) -> None:
        def load(paths: list[Path]) -> None:
            self.attempt(lambda: self._show(read_record(paths[0], SiteSettings)))

        choose_files(self, msg("Site settings"), Path.home(), _SETTINGS_FILE, load)

    def _choose_target(self) -> None:
        def write(path: Path) -> None:
            self.attempt(lambda: write_record(path, self._value()))

        if self.attempt(self._value):
            choose_target(self, msg("Site settings"), Path.home() / "site.json", _SETTINGS_FILE, write)
