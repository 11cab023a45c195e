"""Find a sheet's tables: cut it into blocks, turn each so that its readings run down, and make it tidy."""

import re

import numpy as np

from calc_tools.model.message import Message, msg
from calc_tools.model.report import Level
from calc_tools.sheets.corrections import LayoutFix
from calc_tools.sheets.layout.blocks import Block, find_blocks, is_title_block, used_columns
from calc_tools.sheets.layout.direction import runs_across, turned
from calc_tools.sheets.layout.fields import add_fields, field_sort
from calc_tools.sheets.layout.frame import Frame
from calc_tools.sheets.layout.joining import join_folded, join_wrapped
from calc_tools.sheets.layout.lines import sort_lines
from calc_tools.sheets.layout.long_form import apply_row_limits
from calc_tools.sheets.layout.plan import Cell, Layout
from calc_tools.sheets.layout.sheet import ABSENT, BLANK, DATE, MARK, NUMBER, TEXT, Sheet, indexes
from calc_tools.sheets.layout.subgroups import gather_block, gather_subgroups
from calc_tools.sheets.layout.survey import survey
from calc_tools.sheets.layout.title_block import apply_title_block, date_days, read_title_block
from calc_tools.sheets.notes import MOST_NAMED, Note, first_few
from calc_tools.sheets.words import FACTS, means

_AROUND = 80  # rows above and below a table in which its title block is looked for
_LONGEST_GAP = 20


def find_layouts(sheet: Sheet, fix: LayoutFix, tidy: bool = False) -> list[Layout]:
    """A layout without rows is a list of specs. `tidy` says that the first row is the header and the rest data."""
    if not sheet.sorts.any():
        return []
    if tidy and fix == LayoutFix():
        return [_plain(sheet, Block([0], [indexes(range(1, sheet.grid.height))], list(range(sheet.grid.width))))]
    blocks = _blocks(sheet, fix)
    main = max(blocks, key=lambda block: len(block.body) * len(block.columns), default=None)
    tables = [
        x for x in blocks if len(x.body) and not is_title_block(sheet, x, if_short=bool(main and x.top < main.top))
    ]
    only_facts = not tables
    tables = tables or sorted(blocks, key=lambda block: len(block.body))[-1:]
    layouts = [_layout(sheet, block, fix) for block in tables]
    if not any(len(layout) or any(x.spec for x in layout.fields) for layout in layouts):
        layouts = [_plain(sheet, block) for block in tables]
    for layout, block in zip(layouts, tables, strict=True):
        layout.header_cells += [(row, x) for row in block.repeats[:500] for x in block.columns]
        layout.is_cover = fix == LayoutFix() and _is_cover(sheet, block, only_facts)
    taken = np.zeros(sheet.sorts.shape, bool, order="F")
    for top, left, bottom, right in (layout.box for layout in layouts):
        taken[top : bottom + 1, left : right + 1] = True
    for layout in layouts:
        around = read_title_block(sheet, _cells_around(sheet, layout, layouts, taken), layout.box[0])
        around.figures = around.figures if len(layouts) == 1 else []
        if layout.header_row < 0 and fix.subgroups is None and (around.parts or "characteristic" in around.facts):
            gather_block(sheet, layout)
        apply_title_block(sheet, layout, around)
    layouts = join_folded(sheet, [layout for layout in layouts if layout.fields])
    for layout in layouts:
        date_days(sheet, layout)
    return [layout for layout in layouts if not any(_describes(sheet, layout, other) for other in layouts)]


def _is_cover(sheet: Sheet, block: Block, only_facts: bool) -> bool:
    """A few lines of prose, or a title block alone."""
    if len(block.body) > 30:
        return False
    prose = not np.isin(sheet.part(block.body, block.columns), (NUMBER, DATE, MARK)).any()
    facts = only_facts and any(means(sheet.texts(row, block.columns)[0], *FACTS) for row in block.body.tolist())
    return facts or (prose and (len(block.columns) < 2 or len(block.body) < 3))


def _blocks(sheet: Sheet, fix: LayoutFix) -> list[Block]:
    rows, columns = (np.flatnonzero(sheet.sorts.any(axis)) for axis in (1, 0))
    if area := fix.area:
        rows, columns = rows[: len(rows) - area.rows_after], columns[: len(columns) - area.columns_after]
        rows, columns = rows[sheet.grid.rows[rows] >= area.top], columns[sheet.grid.columns[columns] >= area.left]
    if not len(rows) or not len(columns):
        return []
    if fix.header_row is None:
        blocks = find_blocks(sheet, rows, columns.tolist())
        if not area or not blocks:
            return blocks
        head = blocks[0].head
    else:
        head = np.flatnonzero(sheet.grid.rows == fix.header_row).tolist()
    rows = rows[rows > max(head, default=-1)]
    block = Block(head, [indexes(rows[sheet.part(rows, columns).any(1)])], columns.tolist())
    block.columns = used_columns(sheet, block)
    return [block] if block.columns else []


def _plain(sheet: Sheet, block: Block) -> Layout:
    layout = _empty_layout(block, [*block.head, *block.body[-1:].tolist()])
    add_fields(Frame(sheet, block.head, block.body, block.columns), layout)
    return layout


def _empty_layout(block: Block, rows: list[int]) -> Layout:
    box = min([block.top, *rows]), block.columns[0], max([block.top, *rows]), block.columns[-1]
    return Layout([], box, header_row=block.head[-1] if block.head else -1)


def _layout(sheet: Sheet, block: Block, fix: LayoutFix) -> Layout:
    frame = Frame(sheet, block.head, block.body, block.columns)
    found = survey(frame)
    if not len(block.body):
        return _plain(sheet, block)
    if fix.direction == "across" or (fix.direction is None and runs_across(found)):
        frame = turned(found)
        layout = _empty_layout(block, frame.columns)
        layout.across = True
        layout.has_weekdays = any(
            means(sheet.label(row, x), "weekday") for row in block.head for x in found.samples[:1]
        )
        left_out = np.setdiff1d(block.body, frame.columns)
        unused = Frame(sheet, block.head, block.body, block.columns)
        unused.drop(left_out, found.readings)
        layout.notes += _notes(unused)
        add_fields(frame, layout)
        layout.turn_back()
        join_wrapped(sheet, layout)
    else:
        sort_lines(frame)
        _keep_gaps(frame)
        # Figures that stand apart from the table, such as 規格 | 10±0.1 in a footer, are left to the title block.
        aligned = [
            row
            for row in frame.roles
            if len(frame.body) == 0 or row < frame.body[-1] or (sheet.sorts[row, frame.columns] == TEXT).sum() < 2
        ]
        layout = _empty_layout(block, [*aligned, *frame.body[-1:].tolist()])
        frame.roles = {
            row: role
            for row, role in frame.roles.items()
            if row <= layout.box[2] or role in ("unit", "method", "verdict")
        }
        add_fields(frame, layout)
        apply_row_limits(survey(frame), layout)
    if len(layout):
        gather_subgroups(sheet, layout, fix.subgroups)
        _drop_unfilled_end(sheet, layout)
    layout.notes += _notes(frame)
    return layout


def _notes(frame: Frame) -> list[Note]:
    """What was decided by values alone, with no word on the sheet to confirm it."""
    told: tuple[tuple[list[int], Message, Level], ...] = (
        (
            frame.inferred,
            msg("These cells are worked out from the readings, and were not used as readings: {cells}."),
            "info",
        ),
        (
            frame.guessed,
            msg("These cells enclose the readings, and were taken as spec limits: {cells}. Check that they are."),
            "warning",
        ),
        (frame.dropped, msg("These cells hold numbers but do not fit the table, and were not used: {cells}."), "info"),
    )
    notes = []
    for rows, text, level in told:
        ends = [
            [frame.sheet.grid.address(row, frame.sheet.filled(row, frame.columns)[end]) for end in (0, -1)]
            for row in sorted(rows)[:MOST_NAMED]
        ]
        if ends:
            notes.append(
                Note(
                    text.fill(cells=first_few([":".join(dict.fromkeys(x)) for x in ends], len(rows))), ends[0][0], level
                )
            )
    return notes


def _keep_gaps(frame: Frame) -> None:
    """In a single column an empty row is a missing reading."""
    body = frame.body
    if (
        len(frame.columns) == 1
        and len(body) > 1
        and not frame.sheet.grid.hidden_rows
        and 0 < np.mean(np.diff(body) > 1) < 0.9
    ):
        every = np.arange(body[0], body[-1] + 1, dtype=np.int32)
        gap = np.diff(body, append=body[-1] + 1)[np.searchsorted(body, every, "right") - 1]
        frame.body = every[
            np.isin(every, body) | ((gap <= _LONGEST_GAP) & (frame.sheet.sorts[every, frame.columns[0]] == BLANK))
        ]


def _drop_unfilled_end(sheet: Sheet, layout: Layout) -> None:
    """A form's last rows often hold only their printed numbers, and formulas that wait for readings."""
    values = [x for x in layout.fields if not x.is_label and x.role != "derived" and field_sort(sheet, x) != BLANK]
    if not values:
        return
    empty = (BLANK, ABSENT) if layout.across else (BLANK,)
    start = max(len(layout) - 5000, 0)
    filled = np.zeros(len(layout) - start, bool)
    printed = (
        [x for x in layout.fields if x.is_label][:1]
        if not (layout.across or layout.subgroup_size)
        else [x for x in layout.fields if x.is_label]
    )
    typed = [x for x in values if (int(x.rows[-1]), int(x.columns[-1])) not in sheet.grid.formulas] or values
    for field in (x for x in layout.fields if x in typed or (x.is_label and x not in printed)):
        filled |= ~np.isin(sheet.sorts[field.rows[start:], field.columns[start:]], empty) & (field.rows[start:] >= 0)
    if filled.any() and not filled[-1]:
        kept = np.arange(start + np.flatnonzero(filled)[-1] + 1, dtype=np.int32)
        layout.fields = [field.take(kept) for field in layout.fields]


def _cells_around(sheet: Sheet, layout: Layout, layouts: list[Layout], taken: np.ndarray) -> list[Cell]:
    """The filled cells outside all tables that may speak of this one, the nearest last."""
    top, _, bottom, _ = layout.box
    first = min(each.box[0] for each in layouts)
    ceiling = max([each.box[2] + 1 for each in layouts if each.box[2] < top], default=0)
    beside = [each.box for each in layouts if each is not layout and each.box[0] <= bottom and each.box[2] >= top]

    def free(start: int, stop: int) -> list[Cell]:
        found = np.argwhere((sheet.sorts[start:stop] != BLANK) & ~taken[start:stop])[:2000]
        return [(start + row, column) for row, column in found.tolist()]

    below = free(top, min(bottom, top + _AROUND)) + free(bottom + 1, bottom + _AROUND) if len(layouts) == 1 else []
    above = free(max(ceiling, top - _AROUND), top)
    above = [cell for cell in above if not any(cell[0] >= top - 2 and box[1] <= cell[1] <= box[3] for box in beside)]
    return list(dict.fromkeys([*below, *(free(0, min(first, _AROUND)) if ceiling else []), *above]))


def _describes(sheet: Sheet, layout: Layout, other: Layout) -> bool:
    """A logger's list of channels or settings, which names the columns of the table that follows."""
    if layout is other or not 0 < 3 * len(layout) < len(other) or len(layout) > 60 or layout.box[0] > other.box[0]:
        return False
    top, left, bottom, right = layout.box
    texts = {text for row in range(top, bottom + 1) for text in sheet.texts(row, range(left, right + 1))}
    own = {sheet.label(layout.header_row, x) for x in range(left, right + 1)} if layout.header_row >= 0 else set()
    names = [x.leaf for x in other.fields if not x.is_label]
    listed = sum(name in texts - own for name in names)
    return 2 * listed >= len(names) > 0 or (
        len(other) > 10 * len(layout) and not any(x.spec for x in layout.fields) and _is_preamble(sheet, layout)
    )


def _is_preamble(sheet: Sheet, layout: Layout) -> bool:
    top, left, bottom, _ = layout.box
    return any(means(sheet.label(row, left), "setting") for row in range(top, bottom + 1))


def form_of(layouts: list[Layout]) -> list[str]:
    """What all sheets of this form share. Without a header there is nothing to know a form by."""
    names = {
        " | ".join(x.name for x in layout.fields if x.leaf and not (layout.across and x.is_label))
        for layout in layouts
        if layout.header_row >= 0
    }
    facts = {layout.facts.get(key, "") for layout in layouts for key in ("part", "part_number")}
    return sorted(re.sub(r"\d{4,}", "0", name) for name in names) + sorted(facts) if names else []
