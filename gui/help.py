"""The Help menu: a page on how to use Kenzan, the glossary, and About."""

from collections.abc import Iterable, Sequence
from html import escape

from PySide6.QtCore import qVersion
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QTextBrowser, QWidget

from calc_tools import __version__
from calc_tools.assistant.glossary import ENTRIES
from calc_tools.model.message import Shown, msg
from gui.actions import ACTIONS
from gui.licences import licences_text
from gui.look.dialog import Dialog
from gui.look.icon import application_icon
from gui.look.layouts import row, stack
from gui.look.theme import px
from gui.look.widgets import button, copyable, label, named
from gui.look.words import say

_GUIDE = (
    (
        msg("Bring data in"),
        msg("Paste cells from Excel, or drop a file on the window. An overview appears, with the worst items first."),
    ),
    (
        msg("Ask"),
        msg("Type a question in the box, click one under it, or choose an analysis from the list."),
    ),
    (
        msg("Check the answer"),
        msg(
            "The line with the pencil says what was understood; click it to change that. A click on a point or a "
            "figure lights up its cells. “How this was calculated” gives the method and the Excel formula."
        ),
    ),
    (
        msg("Leave a point out"),
        msg("Click the point on the chart, or right-click its cell, and choose the reason. Every result follows."),
    ),
    (
        msg("Hand it in"),
        msg("Each result has buttons for Excel and PDF. Those on the toolbar export all results."),
    ),
    (
        msg("Do it again tomorrow"),
        msg("Save the work as a project. Open that, and drop the next file on it: the same analyses run again."),
    ),
)


class Help:
    def __init__(self, window: QWidget) -> None:
        self._window = window

    def show_guide(self) -> None:
        keys = "".join(
            f"<tr><td>{escape(action.keys.split()[0])}&nbsp;&nbsp;&nbsp;</td><td>{escape(say(action.text))}</td></tr>"
            for action in ACTIONS.values()
            if action.keys
        )
        page = f"{_sections(_GUIDE)}<h3>{escape(say(msg('Keys')))}</h3><table>{keys}</table>"
        self._show_page(msg("How to use Kenzan"), page)

    def show_glossary(self) -> None:
        self._show_page(msg("Glossary"), _sections((entry.title, entry.text) for entry in ENTRIES))

    def show_lines(self, title: Shown, lines: Sequence[Shown]) -> None:
        self._show_page(title, "".join(f"<p>{escape(say(line))}</p>" for line in lines))

    def _show_page(self, title: Shown, html: str) -> None:
        dialog, page = Dialog(self._window, title, 620), named(QTextBrowser(), title)
        page.setHtml(html)
        dialog.lay_out(page)
        dialog.resize(dialog.minimumWidth(), min(px(600), self._window.height() - 60))
        dialog.open()

    def offer_self_test(self) -> None:
        from gui.self_test.dialog import offer_self_test

        offer_self_test(self._window)

    def show_licences(self) -> None:
        dialog, page = Dialog(self._window, msg("Licences"), 700), named(QPlainTextEdit(), msg("Licences"))
        page.setPlainText(licences_text())
        page.setReadOnly(True)
        dialog.lay_out(page)
        dialog.resize(dialog.minimumWidth(), min(px(600), self._window.height() - 60))
        dialog.open()

    def show_about(self) -> None:
        dialog, logo = Dialog(self._window, msg("About Kenzan")), QLabel()
        logo.setPixmap(application_icon().pixmap(px(64)))
        name = stack(label(msg("Kenzan"), "brand"), copyable(f"{__version__}  ·  Qt {qVersion()}", "faint"), gap=0)
        promise = msg(
            "Every number is calculated by a tested tool, from cells that you can point to, by a named method."
        )
        built_on = msg("Kenzan uses Qt and PySide6 under the GNU LGPL version 3, and other open-source libraries.")
        dialog.buttons.insertWidget(0, button(msg("Licences"), self.show_licences))
        dialog.lay_out(row(logo, name, gap=14), label(promise), label(built_on, "faint"))
        dialog.open()


def _sections(sections: Iterable[tuple[Shown, Shown]]) -> str:
    return "".join(f"<h3>{escape(say(title))}</h3><p>{escape(say(text))}</p>" for title, text in sections)
