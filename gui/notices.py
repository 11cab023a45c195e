"""What Kenzan has to say or offer, without a dialog. A new notice takes the place of the last one on its topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QWidget

from calc_tools.model.message import Shown
from gui.look.layouts import discard, stack
from gui.look.widgets import Act, Banner, Offer, copyable, named
from gui.look.words import say

_MOST_SHOWN = 3


@dataclass(frozen=True)
class Notice:
    topic: str
    level: str
    lines: Sequence[Shown]
    offers: Sequence[Offer]


class Notices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.told: dict[str, Notice] = {}
        self.banners: dict[str, Banner] = {}
        self._layout = stack(on=self, gap=4, margins=(6, 6))
        self.hide()

    def tell(self, topic: str, level: str, *lines: Shown, offers: Sequence[Offer] = ()) -> None:
        self.show_notice(Notice(topic, level, lines, offers))

    def show_notice(self, notice: Notice) -> None:
        def take(act: Act) -> None:
            self.withdraw(notice.topic)
            act()

        self.withdraw(notice.topic)
        if len(self.told) >= _MOST_SHOWN:
            self.withdraw(min(self.told.values(), key=lambda each: (each.level == "bad", bool(each.offers))).topic)
        text = "\n".join(say(line)[:600] for line in notice.lines)
        offers = [(name, partial(take, act)) for name, act in notice.offers]
        banner = Banner(notice.level, copyable(text), offers=offers, closable=True)
        banner.closed.connect(lambda: self.withdraw(notice.topic))
        self.told[notice.topic], self.banners[notice.topic] = notice, named(banner, text)
        self._layout.addWidget(banner)
        self.show()

    def withdraw(self, *topics: str) -> None:
        for topic in topics:
            if banner := self.banners.pop(topic, None):
                del self.told[topic]
                discard(banner)
        self.setVisible(bool(self.banners))
