"""A result's figures: the leading ones as tiles, all of them as a list, and how they were calculated."""

import re
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from calc_tools.analyses.accounting import cells_of
from calc_tools.assistant.glossary import entry_for_figure
from calc_tools.export.outline import figure_remark, shown_origin
from calc_tools.model.message import Translator, msg
from calc_tools.model.report import Figure, Report, Use
from gui.look.layouts import row, stack
from gui.look.theme import px
from gui.look.widgets import Clickable, copyable, label, styled, tip

Pointed = Callable[[Figure], object]
_MOST_LISTED = 60
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def _clickable(figure: Figure, say: Translator, pointed: Pointed, look: str) -> Clickable:
    found = Clickable(say(msg("{name}: {value}", name=figure.label, value=figure.shown)), look)
    found.clicked.connect(lambda: pointed(figure))
    entry = entry_for_figure(figure.key)
    if lines := [text for text in (figure_remark(figure, say), entry and say(entry.text)) if text]:
        found.setToolTip(tip("\n".join(lines)))
    return found


def tile(figure: Figure, say: Translator, pointed: Pointed) -> QWidget:
    found, look = _clickable(figure, say, pointed, "tile"), "faint" if figure.value is None else "figure"
    lines = label(say(figure.label), "small", wrap=False), label(say(figure.shown), look, wrap=False)
    stack(*lines, on=found, gap=0, margins=(10, 3))
    found.setMinimumWidth(px(76))
    return found


def figure_list(report: Report, say: Translator, pointed: Pointed) -> QWidget:
    page = QWidget()
    lines = stack(on=page, gap=0)
    for figure in report.figures[:_MOST_LISTED]:
        line, value = _clickable(figure, say, pointed, "clickable"), label(say(figure.shown), "strong")
        value.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        parts = label(say(figure.label)), value, label(figure_remark(figure, say), "small")
        layout = row(*parts, on=line, gap=12, margins=(6, 1))
        for part, share in enumerate((4, 3, 5)):
            layout.setStretch(part, share)
        lines.addWidget(line)
    if (rest := len(report.figures) - _MOST_LISTED) > 0:
        lines.addWidget(label(msg("and {count} more", count=rest), "small"))
    return page


def origin_page(report: Report, say: Translator) -> QWidget:
    lines = shown_origin(report, say)
    if formulas := excel_formulas(report, say):
        lines.append((say(msg("In Excel")), "\n".join(formulas)))
    page = styled(QFrame(), "panel")
    grid = QGridLayout(page)
    grid.setColumnStretch(1, 1)
    grid.setVerticalSpacing(3)
    joined: list[list[str]] = []
    for name, text in lines:
        if name or not joined:
            joined.append([name])
        joined[-1].append(text)
    for at, (name, *texts) in enumerate(joined):
        grid.addWidget(label(name, "faint", wrap=False), at, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(copyable("\n".join(texts[:_MOST_LISTED])), at, 1)
    return page


def excel_formulas(report: Report, say: Translator) -> list[str]:
    """With the sheet's own range where that holds the used readings and no others, and else the column's name."""
    uses = report.origin.uses if report.origin else ()
    labels = {figure.key: figure.label for figure in report.figures} | _SERIES

    def spelled(found: re.Match[str]) -> str:
        name = found[1]
        if used := re.fullmatch(r"x(\d*)|y", name):
            return _range_of(uses[1 if name == "y" else int(used[1] or 1) - 1])
        group = msg("readings of group {number}", number=name.removeprefix("group"))
        return f"[{say(labels.get(name, group))}]"

    return [
        f"{say(figure.label)}  ={_PLACEHOLDER.sub(spelled, figure.excel)}"
        for figure in report.figures
        if figure.excel and figure.value is not None
    ]


_SERIES = {
    "moving_ranges": msg("moving ranges"), "means": msg("subgroup means"), "medians": msg("subgroup medians"),
    "ranges": msg("subgroup ranges"), "sds": msg("subgroup standard deviations"), "sizes": msg("subgroup sizes"),
}  # fmt: skip


def _range_of(use: Use) -> str:
    rows, columns = use.column.cell_rows, use.column.cell_columns
    if rows is not None and columns is not None and len(use.positions):
        rows, columns = rows[use.positions], columns[use.positions]
        area = (int(rows.max()) - int(rows.min()) + 1) * (int(columns.max()) - int(columns.min()) + 1)
        if rows.min() >= 0 and area == len(use.positions):
            return cells_of(use)
    return f"[{use.column.name}]"
