"""Cut a sheet into blocks, each a header with the rows under it."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from calc_tools.model.decimals import Mask
from calc_tools.model.grid import Indexes
from calc_tools.sheets.layout.headers import find_header, numbers_samples, repeats_a_label
from calc_tools.sheets.layout.sheet import ABSENT, BLANK, DATE, MARK, NUMBER, SPEC, TEXT, Lines, Sheet, indexes
from calc_tools.sheets.layout.strips import side_by_side
from calc_tools.sheets.words import FACTS, SPEC_PARTS, STATISTICS, means

_SEARCHED = 1500  # rows in which a header of numbers is looked for
_MOST_BLOCKS = 500
_LONGEST_FOOTER = 30
_PAGE = re.compile(
    r"\d+ ?/ ?\d+|(?i:page|p\.) ?\d+( of \d+)?"
    r"|\d+ ?(頁|ページ|枚目|쪽|페이지)|[(（](続き|つづき|계속|(?i:cont.*))[)）]|\s"
)


@dataclass(eq=False)
class Block:
    head: list[int]
    pieces: list[Indexes]  # of the filled rows below the head
    columns: list[int]
    above: list[int] = field(default_factory=list)  # filled rows between it and the block before
    repeats: list[int] = field(default_factory=list)  # the header again, on later pages

    @property
    def body(self) -> Indexes:
        if len(self.pieces) != 1:
            self.pieces = [np.concatenate([indexes([]), *self.pieces])]
        return self.pieces[0]

    @property
    def top(self) -> int:
        return min([*self.head, *self.body[:1].tolist()])


def find_blocks(sheet: Sheet, rows: Lines, columns: list[int]) -> list[Block]:
    blocks = []
    for block in _one_under_another(sheet, indexes(rows), columns):
        block.pieces = [_without_footer(sheet, block)]
        block.columns = used_columns(sheet, block)
        strips = side_by_side(sheet, block.head, block.body, block.columns)
        if len(strips) == 1:
            blocks.append(block)
            continue
        span = range(min([*block.above, block.top]), int(block.body[-1]) + 1)
        blocks += [each for strip in strips for each in find_blocks(sheet, span, strip)]
    return blocks


def _without_footer(sheet: Sheet, block: Block) -> Indexes:
    """Remarks and signatures that stand apart at the end would be taken for rows of the table."""
    body, end = block.body, len(block.body)
    for position in range(len(body) - 1, max(len(body) - _LONGEST_FOOTER, 0), -1):
        row = int(body[position])
        signed = means(sheet.texts(row, block.columns)[0], "remark", "signature", "end")
        if sheet.holding([row], block.columns, NUMBER, MARK, SPEC, ABSENT, *(() if signed else (DATE,))):
            break
        end = position if body[position - 1] != row - 1 else end
    return body[:end]


def used_columns(sheet: Sheet, block: Block) -> list[int]:
    return sorted({*sheet.holding(block.head, block.columns), *sheet.holding(block.body, block.columns)})


def _one_under_another(sheet: Sheet, rows: Indexes, columns: list[int]) -> list[Block]:
    rows, is_data, headings = _rows_of_data(sheet, rows, columns)
    if not is_data.any():
        return _of_text(sheet, rows, columns)
    # A run is data without a break. Most breaks turn out to lie within one table.
    breaks = np.diff(is_data, prepend=False) | (np.diff(rows, prepend=0) > 1)
    blocks: list[Block] = []
    end = 0
    for start, stop in pairwise([*np.flatnonzero(breaks).tolist(), len(rows)]):
        if not is_data[start]:
            continue
        gap, run = rows[end:start].tolist(), rows[start:stop]
        if blocks and (len(blocks) > _MOST_BLOCKS or (start > _SEARCHED and not _could_head(sheet, gap, blocks[-1]))):
            blocks[-1].pieces.append(rows[end:stop])
        else:
            head = find_header(sheet, gap, run, columns, headings)
            if not head and not blocks:  # the first run may be too short to show all the columns
                head = find_header(sheet, gap[-1:], rows[start:][is_data[start:]], columns, headings)
            _place(sheet, blocks, gap, run, head, columns, headings)
        end = stop
    blocks[-1].pieces.append(rows[end:])
    return blocks


def _rows_of_data(sheet: Sheet, rows: Indexes, columns: list[int]) -> tuple[Indexes, Mask, set[int]]:
    """The filled rows, which of them are data, and those whose numbers only count or date the columns."""
    part = sheet.part(rows, columns)
    filled = part.any(1)
    rows, is_data = rows[filled], ((part == NUMBER) | (part == DATE)).any(1)[filled]
    if is_data[:_SEARCHED].any() and (part == ABSENT).any():
        is_data[_SEARCHED:] |= (part == ABSENT).any(1)[filled][_SEARCHED:]
    has_spec = (sheet.part(rows[:_SEARCHED], columns) == SPEC).any(1)
    headings: set[int] = set()
    in_list = False  # of specs, whose rows may hold no plain number
    for position, row in enumerate(rows[:_SEARCHED].tolist()):
        above = int(rows[max(position - 1, 0)])
        in_list = has_spec[position] and (in_list or _heads_spec_list(sheet, above, columns))
        amid_data = position > 40 and is_data[position - 1] and above == row - 1
        if is_data[position] and not amid_data and numbers_samples(sheet, row, columns, headings):
            headings.add(row)
        is_data[position] = (is_data[position] or in_list) and row not in headings
    return rows, is_data, headings


def _heads_spec_list(sheet: Sheet, row: int, columns: list[int]) -> bool:
    texts = sheet.texts(row, columns)
    return (
        SPEC not in sheet.sorts[row, columns]
        and any(means(x, "item") for x in texts)
        and any(means(x, "spec") for x in texts)
    )


def _could_head(sheet: Sheet, gap: list[int], current: Block) -> bool:
    """A quick test for long sheets, which may have thousands of gaps."""
    return len(gap) > 0 and any(
        sheet.sorts[row - 1, current.columns].max() == BLANK or _same(sheet, [row], current.head[-1:], current.columns)
        for row in gap[-6:]
    )


def _place(
    sheet: Sheet,
    blocks: list[Block],
    gap: list[int],
    run: Indexes,
    head: list[int],
    columns: list[int],
    headings: set[int],
) -> None:
    """Add a run of data and the rows above it to the last block, or start another."""
    current = blocks[-1] if blocks else None
    before, after = [row for row in gap if head and row < head[0]], [row for row in gap if not head or row > head[-1]]
    # Marks or specs right under a table are its last rows, though they hold no number.
    while current and before and before[0] - 1 in current.pieces[-1][-1:] and _is_judged(sheet, before[0], columns):
        current.pieces.append(indexes([before.pop(0)]))
        gap = gap[1:]
    if (
        current
        and head
        and _same(sheet, head[-len(current.head) :], current.head, columns)
        and _is_next_page(sheet, current, before, run)
    ):
        current.repeats += head
        current.pieces += [indexes(after), run]
    elif current and not (
        _starts_table(sheet, current, head, run, headings) if head else _is_apart(sheet, current, run)
    ):
        current.pieces += [indexes(gap), run]
    elif head:
        block = Block(head, [indexes(after), run], columns, before)
        if current and (limits := _limits_above(sheet, current, block)):
            block.pieces.insert(0, indexes(limits))
            current.pieces = [current.body[: -len(limits)]]
            block.above = block.above if len(current.body) else blocks.pop().above
        blocks.append(block)
    elif _heads_with_numbers(sheet, run, columns):
        blocks.append(Block([int(run[0])], [run[1:]], columns, gap))
    else:
        near = [row for row in gap if run[0] - row <= len(gap) and _is_like(sheet, row, int(run[0]), columns)]
        blocks.append(Block([], [indexes(near), run], columns, [row for row in gap if row not in near]))


def _is_judged(sheet: Sheet, row: int, columns: list[int]) -> bool:
    return len(sheet.holding([row], columns, MARK, SPEC, ABSENT)) > 1


def _same(sheet: Sheet, head: list[int], other: list[int], columns: list[int]) -> bool:
    return bool(head) and [sheet.texts(row, columns) for row in head] == [sheet.texts(row, columns) for row in other]


def _is_like(sheet: Sheet, row: int, other: int, columns: list[int]) -> bool:
    filled = sheet.filled(row, columns)
    return filled == sheet.filled(other, columns) and (len(filled) > 1 or sheet.sorts[row, filled[0]] != TEXT)


def _is_next_page(sheet: Sheet, current: Block, between: list[int], run: Indexes) -> bool:
    """The same header again is the next page, unless the rows are numbered afresh or the caption has changed."""
    first = sheet.filled(current.head[-1], current.columns)[0]
    earlier = [sheet.numbers(piece[-30:], first) for piece in current.pieces[-3:]]
    counted = [x for piece in earlier for x in piece[np.isfinite(piece)].tolist()]
    following = sheet.numbers(run[:30], first)
    following = following[np.isfinite(following)]
    if len(counted) > 1 and len(following) and counted[-1] == counted[-2] + 1:
        return bool(following[0] > counted[-1])

    def captions(rows: list[int]) -> set[str]:
        return {_PAGE.sub("", text) for row in rows for text in sheet.texts(row, current.columns)} - {""}

    return not current.above or not between or captions(between[-1:]) <= captions(current.above)


def _starts_table(sheet: Sheet, current: Block, head: list[int], run: Indexes, headings: set[int]) -> bool:
    """A row of text inside a table is no header. One after a break is, and so is one that names several columns."""
    row = head[-1]
    earlier = np.concatenate([piece[-30:] for piece in current.pieces[-4:]])
    if current.head and row not in headings and repeats_a_label(sheet, row, earlier, current.columns):
        return False
    if means(sheet.texts(row, current.columns)[0], "method", "unit") and _limits_only(sheet, current):
        return False
    wider = len(sheet.holding(head, current.columns)) > len(sheet.holding(current.head, current.columns))
    if headings.intersection(head) or is_title_block(sheet, current, if_short=wider):
        return True
    most_in_caption = 1 if len(sheet.filled(int(run[0]), current.columns)) > 2 else 0
    if len(sheet.filled(head[0] - 1, current.columns)) <= most_in_caption:
        return True
    valued = sheet.holding(run[:1], current.columns, NUMBER, DATE)
    names = [sheet.label(row, x) for x in valued if sheet.sort(row, x) == TEXT]
    texts = sheet.texts(row, current.columns)
    known = any(means(text, "item", "number", "date", "time", "lot", "reading") for text in texts)
    only_text = len(sheet.holding([row], current.columns, TEXT)) == len(texts)
    return only_text and len(set(names)) == len(names) > (1 if known else 2)


def _is_apart(sheet: Sheet, current: Block, run: Indexes) -> bool:
    """Data without a header of its own goes on with the table above, unless that is no table."""
    first = sheet.texts(int(run[0]), current.columns)[0]
    return (
        is_title_block(sheet, current)
        and not means(first, *SPEC_PARTS)
        and not _limits_only(sheet, current)
        and not (
            current.head
            and sheet.filled(current.head[-1], current.columns) == sheet.filled(int(run[0]), current.columns)
        )
    )


def _limits_only(sheet: Sheet, block: Block) -> bool:
    """Spec rows under a header have one label each, where a title block has 上限 | 10.1 | 下限 | 9.9."""
    labels = (
        [means(text, *SPEC_PARTS, "unit", "max", "min") for text in sheet.texts(row, block.columns)]
        for row in block.body.tolist()
    )
    return bool(block.head) and all(each[0] and not any(each[2:]) for each in labels)


def _limits_above(sheet: Sheet, upper: Block, block: Block) -> list[int]:
    """The last rows of a title block, if they are spec rows for the header below, each limit over its column."""
    if sum(map(len, upper.pieces)) > 30 or block.top - upper.body[-1] > 2:
        return []
    named = set(sheet.filled(block.head[-1], block.columns))
    rows: list[int] = []
    for row in upper.body[::-1].tolist():
        label, *cells = sheet.filled(row, block.columns)
        if not means(sheet.grid.text(row, label), *SPEC_PARTS) or set(cells) - named or TEXT in sheet.sorts[row, cells]:
            break
        rows.insert(0, row)
    own = (
        bool(upper.head)
        and bool(rows)
        and set(sheet.filled(upper.head[-1], upper.columns)) >= set(sheet.filled(rows[0], block.columns)[1:])
    )
    return rows if not own and len(sheet.holding(rows, block.columns, NUMBER, SPEC)) > 1 else []


def _heads_with_numbers(sheet: Sheet, run: Indexes, columns: list[int]) -> bool:
    """No. | 100 | 200: a first row that has text where the rows below have numbers or dates."""
    usual = sheet.usual_sorts(run[1:50], columns) if len(run) > 2 else {}
    first = {x: sheet.sorts[run[0], x] for x, sort in usual.items() if sort != BLANK}
    return BLANK not in first.values() and any(sort == TEXT and usual[x] in (NUMBER, DATE) for x, sort in first.items())


def is_title_block(sheet: Sheet, block: Block, if_short: bool = True) -> bool:
    """A few rows in which each value follows its own label: ロット | 240513 | 作成日 | 2024-06-17.

    With `if_short`, two such rows need no known label.
    """
    if sum(map(len, block.pieces)) > 30:
        return False
    labels, adjacent = [], 0
    for row in block.body.tolist():
        filled = sheet.filled(row, block.columns)
        sorts = sheet.sorts[row, filled].tolist()
        if sorts[0] in (NUMBER, DATE) and (block.head or len(block.body) > 2):
            return False
        if bytes([NUMBER] * 4) in bytes(sorts):
            return False
        adjacent += any(pair == (NUMBER, NUMBER) for pair in pairwise(sorts))
        labels += [
            sheet.grid.text(row, x)
            for x, after in zip(filled, sorts[1:], strict=False)
            if after in (NUMBER, DATE, SPEC)
        ]
    if 3 * adjacent > len(block.body):
        return False
    heading = [text for row in block.head[-1:] for text in sheet.texts(row, block.columns)]
    if (
        any(means(text, "reading", *SPEC_PARTS) for text in heading[1:])
        and means(heading[0], "item", "number")
        and not any(means(x, *FACTS) for x in labels)
    ):
        return False
    known = any(
        means(text, *FACTS, *SPEC_PARTS, *STATISTICS, "amount") and not means(text, "everyday") for text in labels
    )
    return known or not block.head or (if_short and len(block.body) < 3)


def _of_text(sheet: Sheet, rows: Indexes, columns: list[int]) -> list[Block]:
    """With no number or date to go by, the header is the first row that is about as full as any."""
    if not len(rows):
        return []
    part = sheet.part(rows[:50], columns)
    counts = (part != BLANK).sum(1)
    first = int(np.argmax(counts > counts.max() * 0.6))
    named = bool((len(rows) > first + 1 or counts[first] > 1) and (part[first] == TEXT).any())
    return [Block([int(rows[first])] * named, [rows[first + named :]], columns, rows[:first].tolist())]
