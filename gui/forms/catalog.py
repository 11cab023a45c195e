"""The searchable list of analyses. Choosing one makes a card with its form open."""

from collections.abc import Sequence

from pydantic import JsonValue
from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTreeWidget, QTreeWidgetItem

from calc_tools.analyses.declaration import FAMILIES, AnyAnalysis
from calc_tools.analyses.registry import ANALYSES
from calc_tools.model.message import LANGUAGES, msg
from calc_tools.model.numbers import narrow
from calc_tools.model.request import Request
from calc_tools.model.table import Column
from gui.grid.pane import DataPane
from gui.look.dialog import Dialog, line
from gui.look.theme import colours, px
from gui.look.widgets import label, named
from gui.look.words import say

_NAME = Qt.ItemDataRole.UserRole


def _searchable(analysis: AnyAnalysis) -> str:
    choices = [choice for each in analysis.parameters for choice in each.about.choices.values()]
    vocabularies = [analysis.words, *(choice.words for choice in choices if choice.names_analysis)]
    words = [word for each in vocabularies for spoken in LANGUAGES for word in each.of(spoken)]
    return narrow(" ".join([say(analysis.title), say(analysis.question), analysis.name, *words])).casefold()


def params_for(analysis: AnyAnalysis, columns: Sequence[Column]) -> dict[str, JsonValue]:
    """Each selected column goes to the first parameter that it fits."""
    params: dict[str, JsonValue] = {}
    left = list(columns)
    for parameter in analysis.parameters:
        if parameter.type == "column" and not parameter.about.advanced:
            fitting = [column for column in left if parameter.fits(column)][: None if parameter.many else 1]
            if fitting:
                params[parameter.name] = [each.name for each in fitting] if len(fitting) > 1 else fitting[0].name
                left = [column for column in left if column not in fitting]
    return params


class Catalog(Dialog):
    def __init__(self, pane: DataPane) -> None:
        super().__init__(pane.window(), msg("Choose an analysis"), 680)
        self._pane = pane
        self.search = named(line(hint=msg("Search by name, or by what you want to know")), msg("Search"))
        self.list = named(QTreeWidget(), msg("Analyses"))
        self.list.setColumnCount(2)
        self.list.setHeaderHidden(True)
        self.list.setItemsExpandable(False)
        self.list.setRootIsDecorated(False)
        self.list.setIndentation(px(12))
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self._none = label(msg("No analysis has these words. Try a shorter one, or ask in the box."), "faint")
        self.search.textChanged.connect(self._show_matches)
        self.search.installEventFilter(self)
        self.list.itemClicked.connect(lambda item: self.confirm_button.click() if item.parent() else None)
        self.lay_out(self.search, self.list, self._none, confirm=(msg("Analyse"), self._choose))
        self.resize(QSize(self.minimumWidth(), min(px(600), pane.window().height() - 60)))
        self._show_matches()

    def _show_matches(self) -> None:
        wanted = narrow(self.search.text()).casefold().split()
        found = [each for each in ANALYSES if all(word in _searchable(each) for word in wanted)]
        self.list.clear()
        items = []
        for family, title in FAMILIES.items():
            if members := [each for each in found if each.family == family]:
                head, bold = QTreeWidgetItem(self.list, [say(title)]), self.font()
                bold.setBold(True)
                head.setFont(0, bold)
                head.setFlags(Qt.ItemFlag.ItemIsEnabled)
                head.setFirstColumnSpanned(True)
                for analysis in members:
                    item = QTreeWidgetItem(head, [say(analysis.title), say(analysis.question)])
                    item.setData(0, _NAME, analysis.name)
                    item.setForeground(0, colours().of("accent"))
                    items.append(item)
        self.list.expandAll()
        self._none.setVisible(not found)
        self.confirm_button.setEnabled(bool(found))
        if items:
            by_title = (item for item in items if wanted and wanted[0] in narrow(item.text(0)).casefold())
            self.list.setCurrentItem(next(by_title, items[0]))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return QApplication.sendEvent(self.list, event)
        return super().eventFilter(watched, event)

    def _choose(self) -> None:
        item, pane = self.list.currentItem(), self._pane
        name = item.data(0, _NAME) if item else ""
        for analysis in (each for each in ANALYSES if each.name == name):
            columns = [pane.table.column(each) for each in pane.selected_columns()]
            request = Request(
                analysis=name,
                table=pane.table.name or None,
                params=params_for(analysis, columns),
                selection=pane.selected_rows(),
            )
            pane.session.add_card(request, with_form=True)
