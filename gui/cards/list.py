"""The cards, oldest first. Only those in or near view exist as widgets, and they are made one at a time."""

from itertools import accumulate, pairwise

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget
from shiboken6 import isValid

from calc_tools.model.message import msg
from calc_tools.model.report import Report
from calc_tools.workspace.state import Card
from gui.cards.actions import CardActions
from gui.cards.card import CardView
from gui.look.layouts import discard, order_tabs, tab_stops
from gui.look.theme import application, px
from gui.look.widgets import named

_GAP = 10
_GUESSED_HEIGHT = 420
_MOST_KEPT = 8


class CardList(QAbstractScrollArea):
    def __init__(self, actions: CardActions) -> None:
        super().__init__()
        self._actions, self._session = actions, actions.session
        self.views: dict[int, CardView] = {}
        self._heights: dict[int, int] = {}
        self._anchor = 0, 0  # a card's id, and how far its top is above the view's: this holds as heights change
        self._form_for: int | None = None
        self._arranging = False
        self._tick = QTimer(self, singleShot=True, interval=1)
        self._tick.timeout.connect(self._work)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAutoFillBackground(False)
        self.verticalScrollBar().setSingleStep(px(30))
        self._session.changed.connect(self._schedule)
        self._session.card_added.connect(self.show_card)
        actions.reveal.connect(self._reveal_soon)
        application().focusChanged.connect(self._focus_moved)
        named(self, msg("Results"))._schedule()

    @property
    def is_busy(self) -> bool:
        return self._tick.isActive()

    @property
    def card_in_view(self) -> int:
        return self._anchor[0]

    @property
    def _cards(self) -> tuple[Card, ...]:
        return self._session.workspace.cards

    def show_card(self, card_id: int, with_form: bool = False) -> None:
        self._anchor, self._form_for = (card_id, 0), card_id if with_form else None
        self._schedule()

    def first_stop(self) -> QWidget:
        """Where the keyboard enters: at the card in view."""
        view = self.views.get(self._anchor[0]) or next(iter(self.views.values()), None)
        return next((stop for stop in tab_stops(view) if stop.isVisible()), self) if view else self

    def report_at(self, widget: QWidget | None) -> Report | None:
        around = (view.outcome for view in self.views.values() if widget and view.isAncestorOf(widget))
        return next((outcome for outcome in around if isinstance(outcome, Report)), None)

    def _schedule(self) -> None:
        if not self._tick.isActive():
            self._tick.start()

    def _tops(self) -> list[int]:
        """Of each card, and last of the space under them."""
        heights = (self._heights.get(card.id, px(_GUESSED_HEIGHT)) + _GAP for card in self._cards)
        return list(accumulate(heights, initial=0))

    def _work(self) -> None:
        """One card at a time, so that the window answers in between."""
        self._arrange()
        cards, tops, at, height = self._cards, self._tops(), self.verticalScrollBar().value(), self.viewport().height()
        away = {
            card.id: max(top - at - height, at - bottom, 0) - (card.id == self._anchor[0])
            for card, (top, bottom) in zip(cards, pairwise(tops), strict=True)
        }
        focus = application().focusWidget()
        for rank, card_id in enumerate(sorted(self.views, key=lambda each: away.get(each, 0))):
            view = self.views[card_id]
            in_use = view.form is not None or (focus is not None and view.isAncestorOf(focus))
            if card_id not in away or (rank >= _MOST_KEPT and away[card_id] > height and not in_use):
                discard(self.views.pop(card_id))
        for card in sorted(cards, key=lambda each: away[each.id]):
            known = self.views.get(card.id)
            if known.is_behind(card) if known else away[card.id] <= height // 3:
                self._bring_up(card)
                self._arrange()
                self._tick.start()
                return
        if self._form_for in self.views:
            view, self._form_for = self.views[self._form_for], None
            if not view.form:
                view.toggle_form()
            view.understood.setFocus()
        order_tabs(self, *(self.views[card.id] for card in cards if card.id in self.views))

    def _bring_up(self, card: Card) -> None:
        if card.id not in self.views:
            self.views[card.id] = CardView(card, self._actions)
            self.views[card.id].setParent(self.viewport())
            self.views[card.id].resize(self._card_width, px(_GUESSED_HEIGHT))
        self.views[card.id].catch_up(card)
        self.views[card.id].show()

    @property
    def _card_width(self) -> int:
        return self.viewport().width() - _GAP

    def _arrange(self) -> None:
        width, bar = self._card_width, self.verticalScrollBar()
        for card_id, view in self.views.items():
            self._heights[card_id] = max(view.heightForWidth(width), 0) or view.sizeHint().height()
        tops = self._tops()
        top_of = {card.id: top for card, top in zip(self._cards, tops, strict=False)}
        self._arranging = True
        bar.setRange(0, max(tops[-1] + _GAP - self.viewport().height(), 0))
        bar.setPageStep(self.viewport().height() - px(30))
        if self._anchor[0] in top_of:
            bar.setValue(top_of[self._anchor[0]] + self._anchor[1])
        self._arranging = False
        for card_id, view in self.views.items():
            if card_id in top_of:
                view.setGeometry(_GAP, _GAP + top_of[card_id] - bar.value(), width, self._heights[card_id])

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        if self._arranging:
            return
        at = self.verticalScrollBar().value()
        ends = zip(self._cards, pairwise(self._tops()), strict=True)
        in_view = [(card.id, at - top) for card, (top, bottom) in ends if bottom > at][:3]
        # A card that is not made yet has no true height, so one that is made holds the place better.
        self._anchor = next((each for each in in_view if each[0] in self.views), in_view[0] if in_view else (0, 0))
        self._arrange()
        self._schedule()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        self._schedule()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._arrange()
            self._schedule()
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and self._cards:
            self.show_card(self._cards[0 if event.key() == Qt.Key.Key_Home else -1].id)
        else:
            super().keyPressEvent(event)

    def _focus_moved(self, old: QWidget | None, new: QWidget | None) -> None:
        by_key = application().mouseButtons() == Qt.MouseButton.NoButton and old is not None and old.isVisible()
        if new is not None and by_key and self.viewport().isAncestorOf(new):
            self._reveal(new)

    def _reveal_soon(self, widget: QWidget) -> None:
        QTimer.singleShot(30, widget, lambda: self._reveal(widget))  # once it has its place

    def _reveal(self, widget: QWidget) -> None:
        if isValid(widget) and self.viewport().isAncestorOf(widget):
            area, bar = QRect(widget.mapTo(self.viewport(), QPoint()), widget.size()), self.verticalScrollBar()
            below = max(area.bottom() + _GAP - self.viewport().height(), 0)
            bar.setValue(bar.value() + min(area.top() - _GAP, below))
