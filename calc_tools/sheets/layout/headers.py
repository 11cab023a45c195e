"""Which rows are a table's header."""

import re
from itertools import pairwise

import numpy as np

from calc_tools.sheets.layout.labels import read_label, unit_in
from calc_tools.sheets.layout.sheet import ABSENT, BLANK, DATE, MARK, NUMBER, SPEC, TEXT, Lines, Sheet
from calc_tools.sheets.words import FACTS, SPEC_PARTS, meaning, means

_ABOUT_COLUMNS = (*SPEC_PARTS, "unit", "method")
_HEADER_WORDS = (*_ABOUT_COLUMNS, "item", "number", "date", "time", "lot", "reading", "verdict", "remark", "replicate")
_MOST_HEADER_ROWS = 5
_LOOKED_AT = 8  # rows below a header


def numbers_samples(sheet: Sheet, row: int, columns: Lines, headings: set[int]) -> bool:
    """Whether a row with numbers or dates heads the columns below it: 1 2 3 4 5, days, times or lots."""
    filled = sheet.filled(row, columns)
    numbered, dated = ([x for x in filled if sheet.sorts[row, x] == sort] for sort in (NUMBER, DATE))
    places = max(numbered, dated, key=len)
    if len(places) < 2 or min(len(dated), len(numbered)) > 1 or row + 1 >= sheet.grid.height:
        return False
    corner = [sheet.grid.text(row, x) for x in filled if sheet.sorts[row, x] == TEXT and x < places[0]]
    side_by_side = filled.index(places[-1]) - filled.index(places[0]) < len(places)
    lists_items = side_by_side and any(means(text, "item") for text in corner)
    below = sheet.part(range(row + 1, min(row + 1 + _LOOKED_AT, sheet.grid.height)), places)
    if places is dated:
        over_readings = 2 * (below == NUMBER).sum() > (below == DATE).sum() and not (below == DATE).all(0).any()
        return bool(over_readings) and (lists_items or len(dated) > 2)
    values = sheet.numbers(row, np.array(places)).tolist()
    if not all(value.is_integer() for value in values) or not np.isin(below, (NUMBER, MARK)).any():
        return False
    distinct = len(set(values)) == len(values)
    if lists_items and distinct:
        return True
    if row and row - 1 not in headings and _is_data_under(sheet, row - 1, places):
        return False
    if corner and distinct and len(values) > 2 and means(corner[-1], "lot", "number", "subgroup", "date"):
        return True
    spanned = row > 0 and sheet.sort(row - 1, places[0]) != BLANK and sheet.sorts[row - 1, places[1]] == BLANK
    indented = filled[0] > columns[0] and sheet.sorts[row + 1, columns[0]] != BLANK
    over_decimals = bool((sheet.numbers(row + 1, np.array(places)) % 1 > 0).mean() > 0.5)
    return bool(corner or spanned or indented or over_decimals) and _count_up(values, spanned)


def _is_data_under(sheet: Sheet, upper: int, places: list[int]) -> bool:
    """Whether the row above is data too, or already names each of these columns."""
    sorts, above = [sheet.sort(upper, x) for x in places], [sheet.label(upper, x) for x in places]
    named = len(set(above)) == len(places) and BLANK not in sorts and not all(means(x, "weekday") for x in above)
    return named or 2 * sorts.count(NUMBER) > len(places)


def _count_up(values: list[float], spanned: bool) -> bool:
    """1 2 3, perhaps again and again, or the working days of a month. Two are enough under one header."""
    steps = list(pairwise(values))
    if len(values) > 6 and values[-1] <= 31 and all(0 < after - before < 8 for before, after in steps):
        return True
    by_one = values[1] > values[0] and all(after in (before + 1, 1, values[0]) for before, after in steps)
    return by_one and (len(values) > 2 or spanned) and (values[0] <= 1 or len(values) > 4)


def find_header(sheet: Sheet, above: list[int], first_rows: Lines, columns: Lines, headings: set[int]) -> list[int]:
    """The header among the filled rows `above` some data, or []."""
    rows = first_rows[:_LOOKED_AT]
    valued = sheet.holding(rows, columns, DATE, NUMBER if sheet.holding(rows, columns, NUMBER) else SPEC)
    used = sheet.holding(rows, columns)
    candidates = [row for row in above[::-1][:40] if not repeats_a_label(sheet, row, first_rows[:30], used)]
    lowest = next((row for row in candidates if row in headings or _names(sheet, row, valued, used)), None)
    if lowest is None:
        return [row for row in candidates[:1] if _names_with_marks(sheet, row, used)]
    if lowest - 1 in above and lowest not in headings and _is_first_row(sheet, lowest, valued, used):
        lowest -= 1
    head = [lowest]
    while len(head) < _MOST_HEADER_ROWS and (row := head[0] - 1) in above:
        if row not in headings and not _adds_to(sheet, row, head, used, columns):
            break
        head.insert(0, row)
    # A header's lower row may name few columns, and so have been passed over.
    while (row := head[-1] + 1) in above and _subdivides(sheet, row, head[-1], columns):
        head.append(row)
    return head


def _is_first_row(sheet: Sheet, row: int, valued: list[int], used: list[int]) -> bool:
    """A氏 | 欠席 under 氏名 | 点数 is a row with text for its one number, and no second header."""
    if len(valued) != 1 or len(used) < 2 or not (sheet.sorts[row - 1, used] == TEXT).all():
        return False
    known = any(means(text, *_HEADER_WORDS) or read_label(text).unit for text in sheet.texts(row, used))
    return (
        not known
        and not lists_facts(sheet.texts(row - 1, used))
        and sheet.filled(row - 1, range(sheet.grid.width)) == used
    )


def repeats_a_label(sheet: Sheet, row: int, others: Lines, columns: list[int]) -> bool:
    """Whether a row of text has the same line or operator as a row of data, which a header has not."""
    texts = [x for x in columns if sheet.sorts[row, x] == TEXT]
    data = np.asarray(others, int)[(sheet.part(others, columns) == NUMBER).any(1)]
    labels = [x for x in texts[:1] if x == columns[0] and (sheet.sorts[data, x] == TEXT).all()]
    return any(sheet.grid.codes[row, x] in sheet.grid.codes[data, x] for x in labels)


def is_unit_row(sheet: Sheet, row: int, valued: list[int]) -> bool:
    texts = [sheet.grid.text(row, x) for x in valued if sheet.sorts[row, x] not in (BLANK, ABSENT)]
    units = [text for text in texts if unit_in(text)]
    # A, V, N and their like are as often names as units.
    named_above = row > 0 and sheet.sorts[row, 0] == BLANK and bool((sheet.sorts[row - 1, valued] == TEXT).all())
    sure = any(named_above or len(text) > 1 or not (text.isascii() and text.isupper()) for text in units)
    return sure and 2 * len(units) >= len(texts) and not (sheet.sorts[row, valued] == NUMBER).any()


def _names(sheet: Sheet, row: int, valued: list[int], used: list[int]) -> bool:
    sorts = [sheet.sort(row, x) for x in valued]
    anchors = {sheet.anchor(row, x) for x in used if sheet.sort(row, x) != BLANK}
    if TEXT not in sorts or (len(anchors) < 2 and len(used) > 1 and not _spans_readings(sheet, row, valued, used)):
        return False
    texts = sheet.texts(row, used)
    if (texts and _describes_columns(sheet, row, used)) or (
        is_unit_row(sheet, row, valued) and row > 0 and sheet.sorts[row - 1, valued].any()
    ):
        return False
    if (
        texts
        and _states_a_fact(texts[0])
        and (len(texts) < len(used) or len(used) == 1 or means(re.split("[:：]", texts[0])[0], *FACTS))
    ):
        return False
    named = sorts.count(TEXT) + sorts.count(MARK) + sorts.count(SPEC)
    return 2 * named >= len(valued) or sum(means(text, *_HEADER_WORDS) for text in texts) >= 2


def _states_a_fact(text: str) -> bool:
    """品名：軸, as against 8:00, CH1:温度 or 外径(単位:mm)."""
    return bool(re.match(r"[^(（\d]*[:：]\s*\S", text))


def _spans_readings(sheet: Sheet, row: int, valued: list[int], used: list[int]) -> bool:
    """One name over the numbers alone, where a title would start at the table's edge."""
    if means(sheet.label(row, valued[0]), "reading"):
        return True
    return sheet.sort(row, used[0]) == BLANK and all(sheet.sort(row, x) == TEXT for x in valued[1:] or valued)


def _describes_columns(sheet: Sheet, row: int, used: list[int]) -> bool:
    """A row such as 規格 | 10±0.1 | 5以下, as against a header that begins with that word."""
    first, *rest = sheet.filled(row, used)
    sorts = sheet.sorts[row, rest].tolist()
    if 2 * sorts.count(SPEC) > len(sorts) or (sheet.sorts[row, first] == SPEC and not rest):
        return True
    if sorts.count(MARK) + sorts.count(ABSENT) > max(2, len(sorts) / 3) or (
        sorts and TEXT not in sorts and len(set(sheet.texts(row, rest))) < len(rest)
    ):
        return True
    what = meaning(sheet.grid.text(row, first), (*_ABOUT_COLUMNS, "signature"))
    texts = sheet.texts(row, rest) if rest else []
    if any(means(text, *_HEADER_WORDS, "shift") for text in texts):
        return False
    repeats = len(set(texts)) < len(texts)
    if not what:  # a header does not go on below a spec row
        return repeats and row > 0 and SPEC in sheet.sorts[row - 1, rest] and first == used[0]
    under_names = row > 0 and bool(rest) and bool((sheet.sorts[row - 1, rest] != BLANK).all())
    return SPEC in sorts or repeats or (under_names and what != "signature")


def _names_with_marks(sheet: Sheet, row: int, used: list[int]) -> bool:
    """Line | OK | NG, or units or specs as the only header."""
    texts = sheet.texts(row, used)
    readings = [x for x in used if sheet.sorts[row, x] in (ABSENT, SPEC) and "±" not in sheet.grid.text(row, x)]
    return len(set(texts)) == len(used) and not readings and not any(":" in text or "：" in text for text in texts)


def _adds_to(sheet: Sheet, row: int, head: list[int], used: list[int], columns: Lines) -> bool:
    """Whether the row above a header is its upper part, and not the title block."""
    filled, texts = sheet.filled(row, columns), sheet.texts(row, columns)
    if any(sheet.anchor(head[0], x)[0] <= row for x in used):
        return True
    if any(map(_states_a_fact, texts)):
        return False
    unnamed = [x for x in used if not any(sheet.sort(each, x) != BLANK for each in head)]
    below = sheet.texts(head[0], used)
    repeats = len(set(below)) < len(below) or sum(means(x, "replicate", "shift", "reading") for x in below) > 1
    if any(x in unnamed for x in filled) and len(filled) > 1:
        return repeats or not lists_facts(texts) or sum(means(text, *_HEADER_WORDS) for text in texts) > len(texts) / 2
    if filled[0] <= used[0] and (len(filled) == 1 or (lists_facts(texts) and len(filled) < len(used))):
        return False
    spans = any(sheet.anchor(row, x) == sheet.anchor(row, after) for x, after in pairwise(used))
    return (spans and not lists_facts(texts)) or repeats or (len(filled) >= len(used) and not lists_facts(texts))


def lists_facts(texts: list[str]) -> bool:
    """品名 | シャフト | 品番 | A-1: labels and their values by turns."""
    return any(
        means(text, *FACTS) and not means(after, *_HEADER_WORDS, *FACTS)
        for text, after in zip(texts[::2], texts[1::2], strict=False)
    )


def _subdivides(sheet: Sheet, row: int, upper: int, columns: Lines) -> bool:
    filled = sheet.filled(row, columns)
    if len(filled) < 2 or filled[0] == columns[0] or not np.isin(sheet.sorts[row, filled], (TEXT, ABSENT)).all():
        return False
    return any(sheet.sorts[upper, x] == BLANK for x in filled) and not is_unit_row(sheet, row, filled)
