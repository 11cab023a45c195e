"""Lay a document out on pages, for PDF and for printers. A result that nearly fits a page is shrunk until it does."""

from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPagedPaintDevice, QPainter

from calc_tools.export.document import Document, chart_rows
from calc_tools.export.outline import (
    ORIGIN_TITLE,
    check_in_words,
    figure_remark,
    heading,
    made_with,
    shown_origin,
    shown_table,
    signed,
)
from calc_tools.export.palette import HEAD_GROUND, LEVEL_GROUNDS, LEVEL_INKS, RULE
from calc_tools.model.chart import Chart
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Figure, Report, ResultTable
from gui.charts.painting import ChartPainter
from gui.charts.theme import LIGHT
from gui.output.blocks import Block, Type, filled, grid_row, inner, placed, stacked, table_blocks

_WIDTH = 690.0  # A4 between its margins, at 96 pixels an inch
_FOOTER = 22.0
_SCALES = (1.0, 0.93, 0.86, 0.8, 0.75, 0.7)
_MOST_ROWS = 1000
_STAMP = 58.0


def paint_document(device: QPagedPaintDevice, document: Document) -> None:
    """Keeps to the device's page ranges, if it has any."""
    scale = device.width() / _WIDTH
    height = device.height() / scale
    setter = _Setter(document)
    pages = _paginate(setter, height - _FOOTER)
    ranges = device.pageRanges()
    wanted = [number for number in range(1, len(pages) + 1) if ranges.isEmpty() or ranges.contains(number)]
    painter = QPainter()
    if not painter.begin(device):
        raise Problem(msg("The printer could not be started. Check that it is on and connected."))
    try:
        painter.scale(scale, scale)
        for index, number in enumerate(wanted):
            document.progress(0.3 + 0.7 * index / len(wanted))
            if index:
                device.newPage()
            footer = setter.footer(number, len(pages))
            placed([(0, 0, stacked(pages[number - 1])), (0, height - footer.height, footer)]).paint(painter)
    finally:
        painter.end()


def _paginate(setter: _Setter, room: float) -> list[list[Block]]:
    pages = [[setter.title_block()]]

    def left() -> float:
        return room - sum(block.height for block in pages[-1])

    for index, report in enumerate(setter.document.each_section(0.3)):
        blocks = setter.fitted(report, room if index else left())
        if index and sum(block.height for block in blocks) > left():
            pages.append([])
        _flow([*blocks, Block(16)], pages, room)
    if len(setter.document.sections) > 1 and setter.document.changes:
        _flow(setter.table(setter.document.changes, _WIDTH), pages, room)
    return [page for page in pages if page]


def _flow(blocks: list[Block], pages: list[list[Block]], room: float) -> None:
    used = sum(block.height for block in pages[-1])
    for index, block in enumerate(blocks):
        last = index
        while blocks[last].keeps_next and last + 1 < len(blocks):
            last += 1
        if used + sum(each.height for each in blocks[index : last + 1]) > room and used:
            if block.paint is Block.paint:  # a gap
                continue
            pages.append([block.header] if block.header else [])
            used = block.header.height if block.header else 0
        pages[-1].append(block)
        used += block.height


def _scaled(block: Block, scale: float) -> Block:
    def paint(painter: QPainter) -> None:
        painter.save()
        painter.scale(scale, scale)
        block.paint(painter)
        painter.restore()

    if block.paint is Block.paint:
        return Block(block.height * scale, keeps_next=block.keeps_next)
    return Block(block.height * scale, paint, block.keeps_next, block.header and _scaled(block.header, scale))


class _Setter:
    def __init__(self, document: Document) -> None:
        self.document, self.say, language = document, document.say, document.say.language
        self.title, self.heading = Type(language, 19, bold=True), Type(language, 15, bold=True)
        self.verdict, self.bold, self.body = (
            Type(language, 13, bold=True),
            Type(language, 11, bold=True),
            Type(language, 11),
        )
        self.cell, self.head = Type(language, 10), Type(language, 10, bold=True)
        self.small = Type(language, 10, colour=LIGHT.faint_ink)

    def title_block(self) -> Block:
        stamps, facts = self.document.stamps, self.document.facts
        width = _WIDTH - (len(stamps) * _STAMP + 14 if stamps else 0)
        rows = [self.title.set(self.document.title, width), Block(4)]
        label = max((self.head.width_of(label) for label, _ in facts), default=0) + 20
        for start in range(0, len(facts), 2):
            pair = facts[start : start + 2]
            widths = [label, width / len(pair) - label] * len(pair)
            texts = [text for fact in pair for text in fact]
            cells = [(self.cell if at % 2 else self.head).set(texts[at], inner(widths[at])) for at in range(len(texts))]
            rows.append(grid_row(cells, widths, least_height=18))
        parts = [(0.0, 0.0, stacked(rows))]
        if stamps:
            widths = [_STAMP] * len(stamps)
            names = grid_row([self.head.set(stamp, inner(_STAMP), 0.5) for stamp in stamps], widths, HEAD_GROUND)
            boxes = stacked([names, grid_row([Block(0)] * len(stamps), widths, least_height=_STAMP)])
            parts.append((_WIDTH - sum(widths) - 1, 1, boxes))
        return placed(parts, below=10)

    def footer(self, number: int, count: int) -> Block:
        page = self.small.set(f"{number} / {count}", _WIDTH, 1)
        return placed([(0, 0, filled(_WIDTH, 0.5, RULE)), (0, 2, self.small.set(made_with(), _WIDTH)), (0, 2, page)])

    def fitted(self, report: Report, room: float) -> list[Block]:
        """At the largest size that fits the room, or else at full size, to run on over pages."""
        full = self._section(report, _WIDTH)
        height = sum(block.height for block in full)
        if room < height < room * 2:
            for scale in _SCALES[1:]:
                blocks = [_scaled(block, scale) for block in self._section(report, _WIDTH / scale)]
                if sum(block.height for block in blocks) <= room:
                    return blocks
        return full

    def _section(self, report: Report, width: float) -> list[Block]:
        say, blocks = self.say, []
        if (title := say(heading(report))) != self.document.title:
            blocks.append(replace(placed([(0, 0, self.heading.set(title, width))], below=3), keeps_next=True))
        blocks += [self._verdict(report, width), Block(4)]
        blocks += [self.body.set(check_in_words(check, say), width) for check in report.checks]
        rows = chart_rows(report.charts)
        blocks += [self._charts(row, width, 260 if len(rows) == 1 else 205) for row in rows]
        blocks += self._figures(report.figures, width)
        for table in report.tables:
            blocks += self.table(table, width)
        blocks += self._origin(report, width)
        if len(self.document.sections) == 1 and self.document.changes:
            blocks += self.table(self.document.changes, width)
        return blocks

    def _verdict(self, report: Report, width: float) -> Block:
        lines = [self.verdict.set(signed(report.level, self.say(report.verdict)), width - 20)]
        lines += [self.body.set(f"→ {self.say(report.next_step)}", width - 20)] if report.next_step else []
        text = stacked(lines)
        ground = filled(width, text.height + 10, LEVEL_GROUNDS[report.level])
        return placed([(0, 0, ground), (0, 0, filled(3, ground.height, LEVEL_INKS[report.level])), (12, 5, text)])

    def _charts(self, charts: list[Chart], width: float, height: float) -> Block:
        def paint(painter: QPainter) -> None:
            for index, chart in enumerate(charts):
                box = QRectF(width / len(charts) * index, 6, width / len(charts), height - 6)
                ChartPainter(chart, self.say).paint(painter, box)

        return Block(height, paint)

    def _figures(self, figures: tuple[Figure, ...], width: float) -> list[Block]:
        across = int(width // 215)
        each = (width - 18 * (across - 1)) / across
        blocks = [Block(6)] if figures else []
        for start in range(0, len(figures), across):
            cells = [self._figure(figure, each) for figure in figures[start : start + across]]
            height = max(cell.height for cell in cells) + 2
            parts = [((each + 18) * index, 1.0, cell) for index, cell in enumerate(cells)]
            blocks.append(placed([*parts, *((left, height, filled(each, 0.5, RULE)) for left, _, _ in parts)]))
        return blocks

    def _figure(self, figure: Figure, width: float) -> Block:
        font, label, value = self.bold if figure.headline else self.body, self.say(figure.label), self.say(figure.shown)
        room = min(font.width_of(value) + 1, max(width * 0.6, width - font.width_of(label) - 10))
        line = placed([(0, 0, font.set(label, width - room - 8)), (width - room, 0, font.set(value, room, 1))])
        remark = figure_remark(figure, self.say)
        return stacked([line, self.small.set(remark, width, 1)]) if remark else line

    def _subheading(self, text: str, width: float) -> Block:
        return replace(placed([(0, 7, self.bold.set(text, width))], below=2), keeps_next=True)

    def table(self, table: ResultTable, width: float) -> list[Block]:
        shown = shown_table(table, self.say, _MOST_ROWS)
        if not shown.header:
            return []
        blocks = [self._subheading(shown.title, width), *table_blocks(shown, width - 1, self.cell, self.head)]
        return [*blocks, self.small.set(shown.omitted, width)] if shown.omitted else blocks

    def _origin(self, report: Report, width: float) -> list[Block]:
        lines = shown_origin(report, self.say)
        indent = max((self.small.width_of(label) for label, _ in lines), default=0) + 12
        rows = [
            placed([(0, 0, self.small.set(label, indent)), (indent, 0, self.small.set(text, width - indent))])
            for label, text in lines
        ]
        return [self._subheading(self.say(ORIGIN_TITLE), width), *rows] if rows else []
