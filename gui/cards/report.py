"""A report on a card: the verdict first, then figures, charts, checks and tables."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from calc_tools.export.document import chart_rows
from calc_tools.export.outline import LEVEL_NAMES, ORIGIN_TITLE, shortened
from calc_tools.model.chart import Chart
from calc_tools.model.decimals import Ints
from calc_tools.model.message import Message, Shown, Translator, msg
from calc_tools.model.report import Check, Figure, Report, ResultTable
from gui.cards.actions import CardActions
from gui.cards.figures import figure_list, origin_page, tile
from gui.cards.table import TableBlock
from gui.charts.view import ChartView
from gui.forms.inputs import MOST_OFFERED, Pick
from gui.leaving_out import put_back_offer, reason_offers
from gui.look.dialog import labelled
from gui.look.layouts import Flow, empty, row, stack
from gui.look.theme import px
from gui.look.widgets import Banner, Disclosure, add_item, copyable, label, named, popup, sign, tool
from gui.look.words import language

type Make[Item] = Callable[[tuple[Item, ...]], QWidget]
_MOST_ROWS_OF_A_POINT = 30
_CHARTS_AT_ONCE, _TABLES_AT_ONCE, _CHECKS_AT_ONCE = 4, 2, 6


def translator_for(report: Report) -> Translator:
    return Translator(language(), report.origin.conventions.rounding if report.origin else "half_up")


class ReportView(QWidget):
    """`opened` names the parts that the user has opened, and outlives the view."""

    def __init__(self, report: Report, actions: CardActions, opened: set[str]) -> None:
        super().__init__()
        self.report, self._actions, self._opened = report, actions, opened
        self.say = say = translator_for(report)
        self.charts: list[ChartView] = []
        self._point_place: QVBoxLayout | None = None
        self.verdict = copyable(say(report.verdict), "verdict")
        steps = [copyable("→ " + say(report.next_step))] if report.next_step else []
        banner = named(Banner(report.level, self.verdict, *steps), LEVEL_NAMES[report.level] or msg("Result"))
        layout = stack(banner, on=self, gap=7)
        if leading := [figure for figure in report.figures if figure.headline]:
            layout.addLayout(Flow(*(tile(figure, say, self._figure_clicked) for figure in leading)))
        self._add_some(layout, report.charts, _CHARTS_AT_ONCE, self._charts, msg("More charts"))
        if report.charts:
            self._add_some(layout, report.checks, _CHECKS_AT_ONCE, self._checks, msg("More checks"))
        self._add_some(layout, report.tables, _TABLES_AT_ONCE, self._tables, msg("More tables"))
        if not report.charts:
            self._add_some(layout, report.checks, _CHECKS_AT_ONCE, self._checks, msg("More checks"))
        folded = stack(gap=0)
        if report.parts:
            self._parts = self._folded(msg("Single results"), self._parts_page)
            folded.addWidget(self._parts)
        if len(report.figures) > len(leading) or any(figure.interval or figure.note for figure in leading):
            folded.addWidget(self._folded(msg("All figures"), lambda: figure_list(report, say, self._figure_clicked)))
        folded.addWidget(self._folded(ORIGIN_TITLE, lambda: origin_page(report, say)))
        layout.addLayout(folded)

    def _folded(self, title: Message, make: Callable[[], QWidget]) -> Disclosure:
        found = Disclosure(title, make, title.text in self._opened)
        found.toggled.connect(lambda opened: (self._opened.add if opened else self._opened.discard)(title.text))
        return found

    def _add_some[Item](
        self, layout: QVBoxLayout, items: tuple[Item, ...], most: int, make: Make[Item], rest: Message
    ) -> None:
        if items:
            layout.addWidget(make(items[:most]))
        if items[most:]:
            layout.addWidget(self._folded(rest, lambda: make(items[most:])))

    def _charts(self, charts: tuple[Chart, ...]) -> QWidget:
        page, rows = QWidget(), chart_rows(charts)
        layout = stack(on=page, gap=4)
        for side_by_side in rows:
            place = stack()
            views = [self._chart(chart, px(215 if len(rows) > 1 else 250), place) for chart in side_by_side]
            layout.addLayout(row(*views))
            layout.addLayout(place)
        return page

    def _chart(self, chart: Chart, height: int, place: QVBoxLayout) -> ChartView:
        view = ChartView(chart, self.say)
        view.magnification = px(100) / 100
        view.setFixedHeight(max(height, view.minimumHeight()))
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(partial(self._chart_menu, view))
        view.rows_clicked.connect(partial(self._point_clicked, place))
        copier = tool("copy", msg("Copy this chart as a picture"), partial(self._copy_chart, chart))
        stack(None, row(copier, None), on=view)
        self.charts.append(view)
        return view

    def _copy_chart(self, chart: Chart) -> None:
        self._actions.copy_chart.emit(chart, self.say)

    def _chart_menu(self, view: ChartView, place: QPoint) -> None:
        def fill(menu: QMenu) -> None:
            add_item(menu, msg("Copy this chart as a picture"), lambda: self._copy_chart(view.chart), "copy")
            add_item(menu, msg("Save as a picture…"), lambda: self._actions.save_chart.emit(view.chart, self.say))
            add_item(menu, msg("Show all"), view.show_all).setEnabled(view.is_zoomed)

        popup(self, view.mapToGlobal(place), fill)

    def _checks(self, checks: tuple[Check, ...]) -> QWidget:
        page = QWidget()
        layout = stack(on=page, gap=3)
        for check in checks:
            text = self.say(check.text) + (f" → {self.say(check.next_step)}" if check.next_step else "")
            layout.addLayout(row(sign(check.level, check.level, 17), copyable(text)))
        return page

    def _tables(self, tables: tuple[ResultTable, ...]) -> QWidget:
        page = QWidget()
        layout = stack(on=page, gap=8)
        for table in filter(len, tables):
            block = TableBlock(table, self.say)
            block.grid.row_chosen.connect(partial(self._row_chosen, table))
            block.copy_wanted.connect(partial(self._actions.copy_table.emit, table, self.say))
            layout.addWidget(block)
        return page

    def _parts_page(self) -> QWidget:
        parts, page, place = self.report.parts[:MOST_OFFERED], QWidget(), stack()
        self._part = Pick({at: part.origin.scope if part.origin else part.title for at, part in enumerate(parts)}, 0)

        def show() -> None:
            empty(place)
            place.addWidget(ReportView(parts[self._part.value()], self._actions, set()))

        self._part.edited.connect(show)
        stack(labelled((msg("Result"), self._part)), place, on=page)
        show()
        return page

    def _row_chosen(self, table: ResultTable, at: int) -> None:
        if table.links is not None and (request := table.links[at]):
            origin = self.report.origin
            if request.table is None and origin:
                request = request.model_copy(update={"table": origin.request.table})
            self._actions.session.show_or_add(request)
        elif table.row_ids is not None:
            self._highlight(table.row_ids[at : at + 1])
        elif len(self.report.parts) == len(table) and at < MOST_OFFERED:
            self._parts.button.setChecked(True)
            self._part.choose(at)

    def _figure_clicked(self, figure: Figure) -> None:
        origin = self.report.origin
        if figure.row_ids is not None:
            self._highlight(figure.row_ids)
        elif origin and origin.table and origin.uses:
            self._highlight(origin.table.row_ids[origin.uses[0].positions])

    def _highlight(self, row_ids: Ints) -> None:
        if (origin := self.report.origin) and origin.table:
            names = [use.column.name for use in origin.uses]
            measured = [use.column.name for use in origin.uses if use.column.is_characteristic]
            self._actions.highlight.emit(origin.table.name, row_ids, set(measured or names))

    def _point_clicked(self, place: QVBoxLayout, row_ids: Ints) -> None:
        """Shows its cells, and under the chart offers to leave it out."""
        self._highlight(row_ids)
        if self._point_place is not None:
            empty(self._point_place)
        origin, session = self.report.origin, self._actions.session
        if not (origin and origin.table and 0 < len(row_ids) <= _MOST_ROWS_OF_A_POINT):
            return
        measured = [use.column for use in origin.uses if use.column.is_characteristic]
        column = measured[0] if len(measured) == 1 else None
        said: Shown = msg("{count} rows", count=len(row_ids))
        if column:
            values = shortened([column.shown(at) for at in origin.table.positions_of(row_ids)], 6)
            said = msg("{name} = {value}", name=column.name, value=values)
        cells = [(column.name if column else None, row_ids.tolist())]
        if back := put_back_offer(session, origin.table, cells):
            text, offers = msg("Left out: {reason}", reason=said), [back]
        else:
            text = msg("{readings}. To leave this out, choose the reason:", readings=said)
            if column and len(row_ids) > 1:
                text = msg(
                    "{readings}. To leave out all of these, choose the reason. For one alone, right-click its cell.",
                    readings=said,
                )
            offers = reason_offers(self, session, origin.table.name, cells)
        self._point_place = place
        banner = Banner("info", label(self.say(text)), offers=offers, closable=True)
        place.addWidget(banner)
        self._actions.reveal.emit(banner)
