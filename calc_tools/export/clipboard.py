"""Rows for the clipboard, by MIME type. Excel takes them as cells, Word and mail as a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import chain, islice

from calc_tools.export.cells import LONG_TABLE, as_number, cell_value
from calc_tools.export.delimited import tab_separated
from calc_tools.model.display import Num
from calc_tools.model.message import Shown, Translator


@dataclass(frozen=True)
class Copied:
    text: str
    html: str  # "" if there is none


def copied(rows: Iterable[Sequence[Shown]], say: Translator) -> Copied:
    """A long table goes as text alone."""
    rest = iter(rows)
    first = list(islice(rest, LONG_TABLE))
    return Copied(tab_separated(chain(first, rest), say), _html(first, say) if len(first) < LONG_TABLE else "")


def _html(rows: list[Sequence[Shown]], say: Translator) -> str:
    width = max(map(len, rows), default=1)
    lines = (
        f'<tr><td colspan="{width}" style="{_TEXT}">{_text(row[0], say) if row else ""}</td></tr>'
        if len(row) < 2
        else f"<tr>{''.join(_cell(each, say) for each in row)}</tr>"
        for row in rows
    )
    return (
        '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head><body>'
        f'<table style="border-collapse:collapse">{"".join(lines)}</table></body></html>'
    )


_BORDER = "border:.5pt solid #c4c9d0"
_TEXT = r"mso-number-format:'\@'"  # lot 001 stays 001, 1-2 is no date, and =A1 no formula


def _text(shown: Shown, say: Translator) -> str:
    return "" if shown is None else escape(" ".join(say(shown).splitlines()))


def _cell(shown: Shown, say: Translator) -> str:
    value, number_format = cell_value(shown, say)
    if not isinstance(value, float):
        return f'<td style="{_BORDER};{_TEXT}">{_text(shown, say)}</td>'
    if (number := as_number(shown)) and number.unit:
        number_format = cell_value(Num(number.value, number.decimals), say)[1]
    look = f"{_BORDER};text-align:right;mso-number-format:'{number_format}'"
    # x:num and sdval carry the unrounded number, for Excel and for LibreOffice.
    return f'<td style="{look}" x:num="{value!r}" sdval="{value!r}">{_text(shown, say)}</td>'
