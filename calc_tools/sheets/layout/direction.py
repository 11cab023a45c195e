"""Whether a table's characteristics run down the sheet, with their readings across, and turning it if so."""

import re
from dataclasses import dataclass

import numpy as np

from calc_tools.model.grid import Indexes
from calc_tools.model.marks import read_mark
from calc_tools.sheets.layout.frame import Frame
from calc_tools.sheets.layout.labels import read_label, unit_in
from calc_tools.sheets.layout.lines import DESCRIBING, SUMMING_UP, find_unlabelled_summaries, role_of
from calc_tools.sheets.layout.sheet import ABSENT, BLANK, DATE, MARK, NUMBER, SPEC, TEXT, Sheet, indexes
from calc_tools.sheets.layout.strays import infer_limits, settle_end
from calc_tools.sheets.words import SPEC_PARTS, meaning, means

_MOST_ITEMS = 2000
_NAMING = ("item", "remark", "signature", "subgroup", "lot", "date", "time", "number")


@dataclass(frozen=True, eq=False)
class Survey:
    """What the columns of a table are, as it stands in the file."""

    frame: Frame
    usual: dict[int, int]
    headers: dict[int, list[str]]
    roles: dict[int, str]  # "" where the header is no known word
    readings: list[int]
    samples: list[int]  # readings whose header counts or dates them
    item: int | None  # the column that names the rows


def headers_of(sheet: Sheet, head: list[int], columns: list[int]) -> dict[int, list[str]]:
    """Each column's headers from the top down. One that has no merge to show its span reaches to the next."""
    headers: dict[int, list[str]] = {x: [] for x in columns}
    starts: set[int] = set()
    for level, row in enumerate(head):
        reaching = ""
        for column in columns:
            text, top = sheet.label(row, column), sheet.anchor(row, column)[0]
            divided = any(sheet.sorts[lower, column] for lower in head[level + 1 :])
            if read_mark(text) == "ditto":
                text = ""
            if text or column in starts or not divided:
                reaching = text if divided and (row, column) not in sheet.anchors else ""
            if sheet.sorts[row, column]:
                starts.add(column)
            if (text and (top == row or top not in head)) or (reaching and not text):
                headers[column].append(text or reaching)
    return headers


def survey(frame: Frame) -> Survey:
    sheet = frame.sheet
    usual = sheet.usual_sorts(frame.body, frame.columns)
    headers = headers_of(sheet, frame.head, frame.columns)
    roles = {x: _role(sheet, frame.body, x, headers[x], usual[x]) for x in frame.columns}
    for before, column in zip(frame.columns, frame.columns[1:], strict=False):
        if not headers[column] and frame.head and roles[before] in SPEC_PARTS:
            roles[column] = roles[before]
    counted = sum(
        not roles[x] and _is_sample(frame, x, headers[x][-1:]) and not means("".join(headers[x][-1:]), "reading")
        for x in frame.columns
    )
    if counted < 2 and not _are_limits(
        frame, {x: role for x, role in roles.items() if role in SPEC_PARTS}, usual, headers
    ):
        roles = {x: "" if role in (*SPEC_PARTS, "item") and usual[x] == NUMBER else role for x, role in roles.items()}
    free = [x for x in frame.columns if not roles[x]]
    samples = [
        x
        for x in free
        if _is_sample(frame, x, headers[x]) and (usual[x] != TEXT or x > frame.columns[1 % len(frame.columns)])
    ]
    readings = [x for x in free if x in samples or (usual[x] in (NUMBER, MARK) and x > min(samples, default=-1))]
    if len(samples) > 1:  # a column after them with a name of its own is about them
        readings = [x for x in readings if x <= samples[-1] or not headers[x]]
    named = [x for x in frame.columns if roles[x] == "item" and usual[x] != BLANK]
    texts = [
        x
        for x in frame.columns
        if usual[x] == TEXT
        and roles[x] not in (*DESCRIBING, *SUMMING_UP, "remark")
        and x < min(readings, default=10**6)
    ]
    variety = {x: len(set(sheet.grid.codes[frame.body[:_MOST_ITEMS], x].tolist())) for x in (*named, *texts)}
    item = max(named or [x for x in texts if not roles[x]] or texts, key=variety.__getitem__, default=None)
    return Survey(frame, usual, headers, roles, readings, samples, item)


def _are_limits(frame: Frame, roles: dict[int, str], usual: dict[int, int], headers: dict[int, list[str]]) -> bool:
    """A target alone, or the day's High and Low, is just another column of numbers."""
    if any(SPEC in frame.sheet.sorts[frame.body[:_MOST_ITEMS], x] for x in roles):
        return True
    given = [x for x in roles if usual[x] != BLANK]
    sure = [x for x in given if roles[x] not in ("nominal", "spec") and not means("".join(headers[x][-1:]), "everyday")]
    merged = len(given) > len({"".join(headers[x]) for x in given} - {""})  # 規格 over two columns
    named = any(means(text, "item") and usual[x] == TEXT for x in frame.columns for text in headers[x])
    extremes = sum(means(text, "max", "min") for x in frame.columns for text in headers[x][-1:])
    return bool(sure) or merged or (named and bool(given) and len(given) + extremes > 1)


def _role(sheet: Sheet, body: Indexes, column: int, headers: list[str], usual: int) -> str:
    if len(headers) > 1 and means(headers[-1], "weekday") and headers[-2][0].isdecimal():
        return ""  # 日 under a day's number is Sunday
    role = meaning(headers[-1], ("item",)) if headers else ""
    role = role or role_of(headers[-1:] if len(headers) > 1 and means(headers[-1], "replicate") else headers)
    if role == "unit" and usual != TEXT:
        return "number" if usual == NUMBER else role
    if (role == "verdict" and usual == NUMBER) or (role == "method" and usual == NUMBER):
        return ""
    texts = [sheet.grid.text(row, column) for row in body[:30].tolist() if sheet.sorts[row, column] in (TEXT, SPEC)]
    if (
        role == "spec"
        and usual == TEXT
        and SPEC not in sheet.sorts[body[:200], column]
        and len(set(texts)) < len(texts) / 2
    ):
        return ""  # a grade or a type, as in 仕様 A
    if not role and usual == SPEC and any(re.search("[±~～〜+以이≦≤≧≥]|m(ax|in)", text, re.I) for text in texts):
        return "spec"
    if not role and usual == TEXT and all(map(unit_in, texts)) and any(len(text) > 1 for text in texts):
        return "unit"
    return role or (meaning(headers[-1], _NAMING) if headers and not means(headers[-1], "replicate") else "")


def _is_sample(frame: Frame, column: int, headers: list[str]) -> bool:
    sheet, lowest = frame.sheet, frame.head[-1:]
    if any(sheet.sort(row, column) in (NUMBER, DATE) for row in frame.head):
        # 1 | 2 | 3 over 外径 | 全長 | 振れ numbers the characteristics.
        named = sheet.sorts[lowest[0], column] == TEXT and not means(headers[-1], "replicate", "weekday", "shift")
        return (
            not named
            or bool(re.search(r"\d", headers[-1]))
            or any(sheet.sort(row, column) == DATE for row in frame.head)
        )
    return any(
        means(text, "replicate", "weekday" if len(text) > 1 or not text.isascii() else "shift") for text in headers[-1:]
    ) or any(means(text, "reading") or re.fullmatch(r"\d\d?[日月時일월시]", text) for text in headers)


def lists_items_again(found: Survey) -> bool:
    """Whether each characteristic comes back row after row, as in a measuring machine's export."""
    frame, item = found.frame, found.item
    if item is None or not found.readings:
        return False
    sheet, rows = frame.sheet, frame.body[:_MOST_ITEMS]
    own = rows[sheet.sorts[rows, item] == TEXT]
    if len(set(sheet.grid.codes[own, item].tolist())) > 0.7 * len(own):
        return False
    others = [
        x
        for x in frame.columns
        if x != item and x < found.readings[0] and found.usual[x] == TEXT and found.roles[x] in ("", "item")
    ]
    named_apart = any(
        len({(sheet.label(row, item), sheet.label(row, x)) for row in own.tolist()}) == len(own) for x in others
    )
    keyed = any(found.usual[x] == DATE or found.roles[x] == "lot" for x in frame.columns)
    return keyed or not named_apart or len(found.readings) == 1


def runs_across(found: Survey) -> bool:
    frame, sheet, item = found.frame, found.frame.sheet, found.item
    if len(frame.body) > _MOST_ITEMS or not len(frame.body) or lists_items_again(found):
        return False
    limits = [x for x in frame.columns if found.roles[x] in (*SPEC_PARTS, "unit") and found.usual[x] != BLANK]
    listed = item is not None and found.roles[item] == "item"
    if not found.readings:
        return (
            bool(limits)
            and item is not None
            and not any(role in ("mean", "sum", "sd") for role in found.roles.values())
        )
    if not frame.head:
        wide = len(found.readings) > 2 and len(frame.columns) > len(frame.body)
        return len(frame.body) == 1 < len(found.readings) or (
            item is not None and wide and not _are_serials(frame, item)
        )
    keyed = any(found.usual[x] == DATE for x in frame.columns)
    varied = any(len({sheet.grid.text(row, x) for row in frame.body.tolist()} - {""}) > 1 for x in limits)
    if (
        limits
        and not keyed
        and (listed or (varied and (found.samples or (item is not None and not found.roles[item]))))
    ):
        named = (
            item is not None
            or "number" in found.roles.values()
            or len(frame.columns) > len(limits) + len(found.readings)
        )
        return listed or (
            named and (bool(found.samples) or len(found.readings) == 1 or _differ_in_size(frame, found.readings))
        )
    names = [
        sheet.label(row, x)
        for x in frame.columns
        if x < found.readings[0] and found.usual[x] == TEXT
        for row in frame.body.tolist()
    ]
    own_units = any(read_label(text).unit for x in found.readings for text in found.headers[x])
    if (
        item is not None
        and not own_units
        and not keyed
        and 2 * sum(bool(read_label(x).unit) for x in names) >= len(frame.body)
    ):
        return True
    if len(found.samples) < 2 or keyed:
        return (
            listed
            and not keyed
            and len(found.readings) > 2
            and _count_up(found)
            and _differ_in_size(frame, found.readings)
        )
    if listed or any(
        sheet.sort(row, found.samples[0]) == DATE and ":" not in sheet.label(row, found.samples[0])
        for row in frame.head
    ):
        return True
    if len(found.samples) > max(10, len(frame.body)) or (
        any(means(x, "mean", "range") for x in names)
        and sum(means(x, "replicate") for x in names) > 1
        and len(found.samples) > len(frame.body)
    ):
        return True
    return item is not None and not _are_serials(frame, item) and _differ_in_size(frame, found.readings)


def _count_up(found: Survey) -> bool:
    """Headers such as L001, L002."""
    shapes = {re.sub(r"\d+", "0", "".join(found.headers[x][-1:])) for x in found.readings}
    return all("0" in shape for shape in shapes) or len(shapes) == 1 or len(found.readings) > len(found.frame.body)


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
        means(sheet.grid.text(row, x), "verdict") and x not in names for x in filled
    ):
        return False
    sorts = sheet.sorts[row, found.readings].tolist()
    limits = [x for x in filled if found.roles[x] in SPEC_PARTS and sheet.sorts[row, x] in (NUMBER, SPEC)]
    return (
        bool(limits)
        or any(sort in sorts for sort in (NUMBER, MARK, DATE, SPEC))
        or sorts.count(TEXT) > max(1, len(sorts) // 3)
    )
