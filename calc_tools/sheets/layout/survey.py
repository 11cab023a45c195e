"""What each column of a table is, going by its header and its cells."""

import re
from dataclasses import dataclass

from calc_tools.model.grid import Indexes
from calc_tools.model.marks import read_mark
from calc_tools.sheets.layout.frame import Frame
from calc_tools.sheets.layout.labels import unit_in
from calc_tools.sheets.layout.lines import DESCRIBING, SUMMING_UP, role_of
from calc_tools.sheets.layout.sheet import BLANK, DATE, MARK, NUMBER, SPEC, TEXT, Sheet
from calc_tools.sheets.words import SPEC_PARTS, meaning, means

MOST_ITEMS = 2000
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

    @property
    def lists_items(self) -> bool:
        """Whether the header itself says that the rows are characteristics."""
        return self.item is not None and self.roles[self.item] == "item"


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
    _find_nominal(frame, roles, usual, headers)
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
    variety = {x: len(set(sheet.grid.codes[frame.body[:MOST_ITEMS], x].tolist())) for x in (*named, *texts)}
    item = max(named or [x for x in texts if not roles[x]] or texts, key=variety.__getitem__, default=None)
    return Survey(frame, usual, headers, roles, readings, samples, item)


def _find_nominal(frame: Frame, roles: dict[int, str], usual: dict[int, int], headers: dict[int, list[str]]) -> None:
    """The numbers just before the tolerances are their nominal, whatever the header, if readings come after."""
    tolerances = [x for x in frame.columns if roles[x] in ("tolerance", "upper_offset", "lower_offset")]
    before = [x for x in frame.columns if tolerances and x < tolerances[0]][-1:]
    if not before or {"nominal", "spec"} & set(roles.values()) or usual[before[0]] != NUMBER:
        return
    has_readings = any(x > tolerances[-1] and _is_sample(frame, x, headers[x]) for x in frame.columns)
    is_free = not roles[before[0]] or (roles[before[0]] == "item" and before[0] != frame.columns[0])
    if has_readings and is_free and not _is_sample(frame, before[0], headers[before[0]]):
        roles[before[0]] = "nominal"


def _are_limits(frame: Frame, roles: dict[int, str], usual: dict[int, int], headers: dict[int, list[str]]) -> bool:
    """A target alone, or the day's High and Low, is just another column of numbers."""
    if any(SPEC in frame.sheet.sorts[frame.body[:MOST_ITEMS], x] for x in roles):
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
        and any(letter.isalnum() for letter in "".join(texts))  # the ~ of 9.9 | ~ | 10.1 is part of the spec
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
    sheet, rows = frame.sheet, frame.body[:MOST_ITEMS]
    own = rows[sheet.sorts[rows, item] == TEXT]
    # 寸法, 寸法, 寸法 with a different spec on each row are different characteristics.
    told_by = [item, *(x for x in frame.columns if found.roles[x] in SPEC_PARTS)]
    if len({tuple(sheet.label(row, x) for x in told_by) for row in own.tolist()}) > 0.7 * len(own):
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
