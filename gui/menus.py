"""The menu bar and the toolbar, made from the table of actions."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QToolBar, QToolButton

from calc_tools.model.message import Shown, msg
from calc_tools.samples import SAMPLES
from gui.actions import ACTIONS, MENUS, TOOLBAR, Action
from gui.look.icon import icon, icon_size
from gui.look.widgets import add_item, named
from gui.look.words import LANGUAGE_NAMES, caption, language, say

if TYPE_CHECKING:
    from gui.window import Window

_THEMES = {"": msg("As the system"), "light": msg("theme::Light"), "dark": msg("theme::Dark")}


class Menus:
    def __init__(self, window: Window) -> None:
        self._window = window
        self.bar, self.toolbar = named(QMenuBar(), msg("Menus")), named(QToolBar(), msg("Toolbar"))
        self.actions: dict[str, QAction] = {}
        for title, entries in MENUS:
            menu = self.bar.addMenu(say(title))
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                elif isinstance(entry, Action):
                    self._add(menu, entry)
                else:
                    submenu = menu.addMenu(caption(entry.text))
                    submenu.aboutToShow.connect(partial(self._fill, submenu, entry.name))
        self.toolbar.setMovable(False)
        self.toolbar.setIconSize(icon_size())
        self.toolbar.toggleViewAction().setVisible(False)
        for name in TOOLBAR:
            if name is None:
                self.toolbar.addSeparator()
                continue
            self.toolbar.addAction(self.actions[name])
            button = named(self.toolbar.widgetForAction(self.actions[name]), ACTIONS[name].text)
            if ACTIONS[name].short and isinstance(button, QToolButton):
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.enable(set())

    def enable(self, present: set[str]) -> None:
        """`present` holds the needs that are met."""
        for name, action in self.actions.items():
            action.setEnabled(ACTIONS[name].needs in {"", *present})

    def _add(self, menu: QMenu, entry: Action) -> None:
        action = add_item(menu, entry.text, lambda: self._window.when_ready(entry.run))
        keys = entry.keys.split()
        action.setShortcuts([QKeySequence(each) for each in keys])
        action.setToolTip(say(entry.text).rstrip("…") + (f" ({keys[0]})" if keys else ""))
        if entry.icon:
            action.setIcon(icon(entry.icon, "accent"))
        if entry.short:
            action.setIconText(say(entry.short))
        self.actions[entry.name] = action

    def _fill(self, menu: QMenu, name: str) -> None:
        window = self._window
        menu.clear()

        def choice(text: Shown, key: str, value: str, current: str) -> None:
            action = add_item(menu, text, lambda: window.change_look(key, value))
            action.setCheckable(True)
            action.setChecked(value == current)

        match name:
            case "recent":
                for path in window.preferences.recent:
                    add_item(menu, f"{path.name}  —  {path.parent}", partial(window.open_files, [path]))
                if menu.isEmpty():
                    menu.addAction(caption(msg("(none)"))).setEnabled(False)
            case "samples":
                for sample in SAMPLES:
                    add_item(menu, sample.title, partial(window.open_files, [sample.path(language())]))
            case "theme":
                for theme, text in _THEMES.items():
                    choice(text, "theme", theme, window.preferences.text("theme"))
            case "language":
                for code, own_name in LANGUAGE_NAMES.items():
                    choice(own_name, "language", code, language())
