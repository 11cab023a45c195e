"""Whether a table's characteristics run down the sheet, with their readings across, and turning it if so."""

import re

import numpy as np

from calc_tools.sheets.layout.frame import Frame
from calc_tools.sheets.layout.labels import read_label
from calc_tools.sheets.layout.lines import DESCRIBING, SUMMING_UP, find_unlabelled_summaries
from calc_tools.sheets.layout.sheet import ABSENT, BLANK, DATE, MARK, NUMBER, SPEC, TEXT, Sheet, indexes
from calc_tools.sheets.layout.strays import infer_limits, settle_end
from calc_tools.sheets.layout.survey import MOST_ITEMS, Survey, lists_items_again
from calc_tools.sheets.words import SPEC_PARTS, means


def runs_across(found: Survey) -> bool:
    frame, item = found.frame, found.item
    if not 0 < len(frame.body) <= MOST_ITEMS or lists_items_again(found):
        return False
    limits = [x for x in frame.columns if found.roles[x] in (*SPEC_PARTS, "unit") and found.usual[x] != BLANK]
    if not found.readings:  # a list of specs, unless it sums up readings that stand elsewhere
        return bool(limits) and item is not None and not {"mean", "sum", "sd"} & set(found.roles.values())
    if not frame.head:
        wide = len(found.readings) > 2 and len(frame.columns) > len(frame.body)
        return len(frame.body) == 1 < len(found.readings) or (
            item is not None and wide and not _are_serials(frame, item)
        )
    if limits and found.lists_items:
        return True
    if DATE in found.usual.values():
        return False
    return _limits_by_row(found, limits) or _units_by_row(found) or _samples_across(found)


def _limits_by_row(found: Survey, limits: list[int]) -> bool:
    """Each row has limits of its own, and something to name it by."""
    frame, rows = found.frame, found.frame.body.tolist()
    if not any(len({frame.sheet.grid.text(row, x) for row in rows} - {""}) > 1 for x in limits):
        return False
    if found.samples:
        return len(frame.columns) > len(limits) + len(found.readings)
    if found.item is None or found.roles[found.item]:
        return False
    return len(found.readings) == 1 or _differ_in_size(frame, found.readings)


def _row_names(found: Survey) -> list[str]:
    frame = found.frame
    columns = [x for x in frame.columns if x < found.readings[0] and found.usual[x] == TEXT]
    return [frame.sheet.label(row, x) for x in columns for row in frame.body.tolist()]


def _units_by_row(found: Survey) -> bool:
    """The rows' names have units, as 温度(℃) has, and the columns' names have none."""
    if any(read_label(text).unit for x in found.readings for text in found.headers[x]):
        return False
    return 2 * sum(bool(read_label(name).unit) for name in _row_names(found)) >= len(found.frame.body)


def _samples_across(found: Survey) -> bool:
    """Numbers across may be the samples of each row's characteristic, or the members of each row's subgroup."""
    frame, sheet, item = found.frame, found.frame.sheet, found.item
    if len(found.samples) < 2:
        serial = all(re.search(r"\d", "".join(found.headers[x][-1:])) for x in found.readings)
        many = len(found.readings) > 2 and (serial or len(found.readings) > len(frame.body))
        return found.lists_items and many and _differ_in_size(frame, found.readings)
    first = found.samples[0]
    by_day = any(sheet.sort(row, first) == DATE and ":" not in sheet.label(row, first) for row in frame.head)
    summed_below = any(means(name, "mean", "range") for name in _row_names(found))
    if found.lists_items or by_day or len(found.samples) > max(5 if summed_below else 10, len(frame.body)):
        return True
    return item is not None and not _are_serials(frame, item) and _differ_in_size(frame, found.readings)


def _are_serials(frame: Frame, column: int) -> bool:
    shapes = {re.sub(r"\d+", "0", frame.sheet.label(row, column)) for row in frame.body.tolist()}
    return len(frame.body) > 2 and len(shapes) == 1


def _differ_in_size(frame: Frame, columns: list[int]) -> bool:
    """Rows that are different characteristics lie much further apart than the readings within each."""
    values = frame.sheet.numbers(frame.body[:, None], indexes(columns))
    values = values[np.isfinite(values).sum(1) > 1]
    if len(values) < 2:
        return True
    middles = np.nanmedian(values, 1)
    return bool(np.ptp(middles) > max(10 * np.median(np.nanstd(values, 1)), 0.3 * np.abs(middles).max()))


def turned(found: Survey) -> Frame:
    """The header becomes the first columns, and the columns that describe each item become its header and spec rows."""
    frame, sheet = found.frame, found.frame.sheet
    first = min(found.readings, default=frame.columns[-1] + 1)
    roles = {x: role for x, role in found.roles.items() if role in (*DESCRIBING, *SUMMING_UP, "remark", "signature")}
    if roles.get(frame.columns[0]) == "signature":  # the rows are by appraiser
        del roles[frame.columns[0]]
    before = [x for x in frame.columns if x < first and x not in roles and found.usual[x] != BLANK]
    head = [
        x
        for x in before
        if found.usual[x] == TEXT and (found.item is None or x <= found.item or _divides(frame, x, found.item))
    ]
    counts = [
        x for x in before if found.usual[x] == NUMBER and (not head or (x > head[-1] and _divides(frame, x, head[-1])))
    ]
    items = [row for row in frame.body.tolist() if _is_item(sheet, row, found, head + counts)]
    result = Frame(
        sheet.turn(),
        sorted(head + counts[-1:]),
        indexes(found.readings),
        [*frame.head, *items],
        roles,
        labels=frame.head,
    )
    find_unlabelled_summaries(result, frame.head)
    infer_limits(
        result, [x for x in before if found.usual[x] == NUMBER and not found.roles[x] and x not in result.head], items
    )
    settle_end(result, frame.head[-1:], at_top=False)
    result.dropped += [
        x
        for x in frame.columns
        if x > first and x not in found.readings and x not in roles and found.usual[x] == NUMBER
    ]
    return result


def _divides(frame: Frame, column: int, item: int) -> bool:
    """Whether a column tells apart the rows of one item: 昼 and 夜, or 1 to 5."""
    rows = [row for row in frame.body.tolist() if frame.sheet.sorts[row, column] not in (BLANK, ABSENT)]
    names = {frame.sheet.label(row, item) for row in rows if frame.sheet.sorts[row, item] == TEXT}
    return len(names) < len(rows)


def _is_item(sheet: Sheet, row: int, found: Survey, names: list[int]) -> bool:
    """Footnotes have nothing under the samples, and what stands under the table's end is no reading."""
    filled = sheet.filled(row, found.frame.columns)
    if means(sheet.grid.text(row, filled[0]), "end", "remark") or any(
        means(sheet.grid.text(row, x), "verdict") and (x not in names or len(filled) == 2) for x in filled
    ):
        return False
    sorts = sheet.sorts[row, found.readings].tolist()
    limits = [x for x in filled if found.roles[x] in SPEC_PARTS and sheet.sorts[row, x] in (NUMBER, SPEC)]
    return (
        bool(limits)
        or any(sort in sorts for sort in (NUMBER, MARK, DATE, SPEC))
        or sorts.count(TEXT) > max(1, len(sorts) // 3)
    )
