"""The pieces of a printed page. Each knows its height, and paints itself with its top left corner at the origin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF, QTextLayout, QTextOption

from calc_tools.export.outline import LEVEL_SIGNS, ShownTable
from calc_tools.export.palette import HEAD_GROUND, LEVEL_GROUNDS, LEVEL_INKS, RULE
from calc_tools.model.message import Language
from gui.charts.theme import LIGHT, font_for

_PAD = 4.0
_TREND_WIDTH = 76.0
_MOST_LINES = 45  # so that one row always fits a page
Paint = Callable[[QPainter], None]


@dataclass(frozen=True)
class Block:
    height: float
    paint: Paint = lambda painter: None
    keeps_next: bool = False  # never the last on a page
    header: Block | None = None  # is repeated if this block opens a page


class Type:
    """One font, in which plain text is set. Nothing in the text is markup."""

    def __init__(self, language: Language, pixels: int, bold: bool = False, colour: str = LIGHT.ink) -> None:
        self.font, self.colour = font_for(language, pixels, bold), QColor(colour)
        self.width_of = QFontMetricsF(self.font).horizontalAdvance
        self.pixels, self.leading = pixels, pixels * 1.45

    def set(self, text: str, width: float, align: float = 0) -> Block:
        """`align` is 0 for left, 0.5 for centred and 1 for right."""
        lines = self._lines(" ".join(text.splitlines()), width)

        def paint(painter: QPainter) -> None:
            painter.setFont(self.font)
            painter.setPen(self.colour)
            for index, line in enumerate(lines):
                left = (width - self.width_of(line)) * align if align else 0
                painter.drawText(QPointF(left, self.leading * (index + 0.5) + self.pixels * 0.36), line)

        return Block(self.leading * len(lines), paint)

    def _lines(self, text: str, width: float) -> list[str]:
        if self.width_of(text) <= width + 0.5:
            return [text]
        layout, option, units = QTextLayout(text, self.font), QTextOption(), text.encode("utf-16-le", "replace")
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        lines: list[str] = []
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            start, length = line.textStart(), line.textLength()
            lines.append(units[2 * start : 2 * (start + length)].decode("utf-16-le", "replace").rstrip())
        layout.endLayout()
        return lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "…"]


def placed(parts: Sequence[tuple[float, float, Block]], below: float = 0) -> Block:
    """Blocks at their own left and top, as one."""

    def paint(painter: QPainter) -> None:
        for left, top, block in parts:
            painter.translate(left, top)
            block.paint(painter)
            painter.translate(-left, -top)

    return Block(max((top + block.height for _, top, block in parts), default=0) + below, paint)


def stacked(blocks: Sequence[Block]) -> Block:
    parts, top = [], 0.0
    for block in blocks:
        parts.append((0.0, top, block))
        top += block.height
    return placed(parts)


def filled(width: float, height: float, colour: str) -> Block:
    return Block(height, lambda painter: painter.fillRect(QRectF(0, 0, width, height), QColor(colour)))


def grid_row(cells: Sequence[Block], widths: Sequence[float], ground: str = "", least_height: float = 0) -> Block:
    """Cells in a ruled row. They were set in their `inner` widths."""
    height = max(least_height, *(cell.height + 2 for cell in cells))
    edges = [sum(widths[:index]) for index in range(len(widths) + 1)]

    def rules(painter: QPainter) -> None:
        if ground:
            painter.fillRect(QRectF(0, 0, edges[-1], height), QColor(ground))
        painter.setPen(QPen(QColor(RULE), 0.7))
        painter.drawLines(
            [*(QLineF(x, 0, x, height) for x in edges), *(QLineF(0, y, edges[-1], y) for y in (0, height))]
        )

    centred = [(left + _PAD, (height - cell.height) / 2, cell) for left, cell in zip(edges, cells, strict=False)]
    return placed([(0, 0, Block(height, rules)), *centred])


def inner(width: float) -> float:
    return width - 2 * _PAD


def table_blocks(table: ShownTable, width: float, body: Type, head: Type) -> list[Block]:
    """A table that is too wide goes on underneath, with its first column repeated."""
    natural, least = [], []
    for index, header in enumerate(table.header):
        cells = max((body.width_of(row[index]) for row in table.rows), default=0)
        whole = head.width_of(header)
        natural.append(max(cells, whole) + 2 * _PAD + 1)
        least.append(
            max(min(cells, 130 if table.numeric[index] else 100), min(whole, max(46, whole / 2.5))) + 2 * _PAD + 1
        )
    room = width - (20 if table.has_signs else 0) - (_TREND_WIDTH if table.trends else 0)
    groups: list[list[int]] = [[]]
    for index in range(len(natural)):
        if len(groups[-1]) > 1 and sum(least[each] for each in groups[-1]) + least[index] > room:
            groups.append([0])
        groups[-1].append(index)
    blocks = []
    for group in groups:
        widths = _shared([natural[index] for index in group], [least[index] for index in group], room)
        blocks += [*_rows(table, group, widths, body, head), Block(5)]
    return blocks


def _shared(natural: list[float], least: list[float], room: float) -> list[float]:
    """Columns that need little more get it first, so that only long sentences wrap."""
    widths, spare = list(least), room - sum(least)
    for rank, index in enumerate(sorted(range(len(least)), key=lambda each: natural[each] - least[each])):
        more = min(natural[index] + 14 - least[index], spare / (len(least) - rank))
        widths[index], spare = widths[index] + more, spare - more
    return widths


def _rows(table: ShownTable, group: list[int], widths: list[float], body: Type, head: Type) -> list[Block]:
    def row_of(sign: Block, cells: list[Block], trend: Block, ground: str) -> Block:
        pairs = [(sign, 20.0)] * table.has_signs + list(zip(cells, widths, strict=True))
        pairs += [(trend, _TREND_WIDTH)] * bool(table.trends)
        return grid_row([cell for cell, _ in pairs], [width for _, width in pairs], ground)

    heads = [head.set(table.header[index], inner(width), 0.5) for index, width in zip(group, widths, strict=True)]
    header = replace(row_of(Block(0), heads, Block(0), HEAD_GROUND), keeps_next=bool(table.rows))
    blocks = [header]
    for number, (row, level) in enumerate(zip(table.rows, table.levels, strict=True)):
        cells = [body.set(row[at], inner(width), table.numeric[at]) for at, width in zip(group, widths, strict=True)]
        trend = _trend(table.trends[number]) if table.trends else Block(0)
        ground = LEVEL_GROUNDS[level] if level in ("warning", "bad") else ""
        blocks.append(replace(row_of(body.set(LEVEL_SIGNS[level], 12, 0.5), cells, trend, ground), header=header))
    return blocks


def _trend(heights: list[float]) -> Block:
    def paint(painter: QPainter) -> None:
        step = inner(_TREND_WIDTH) / max(1, len(heights) - 1)
        painter.setPen(QPen(QColor(LEVEL_INKS["info"]), 0.7, j=Qt.PenJoinStyle.RoundJoin))
        painter.drawPolyline(QPolygonF([QPointF(index * step, 12 * (1 - y)) for index, y in enumerate(heights)]))

    return Block(12, paint)
