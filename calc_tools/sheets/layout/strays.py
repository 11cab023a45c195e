"""Rows in a table that are neither readings nor known by a word: captions, footnotes and unlabelled limits."""

import re
from collections import Counter

import numpy as np

from calc_tools.model.decimals import Mask
from calc_tools.model.grid import Indexes
from calc_tools.sheets.layout.frame import Frame
from calc_tools.sheets.layout.sheet import ABSENT, DATE, MARK, NUMBER, TEXT, indexes
from calc_tools.sheets.words import means

_NEAR_AN_END = 15
_LONGEST_SLIP = 6  # longer text under the last reading is a footnote


def drop_text_rows(frame: Frame) -> None:
    """Captions, footnotes, and the constants and signatures under a table. Text among readings stays."""
    sheet, body = frame.sheet, frame.body
    usual = sheet.usual_sorts(body, frame.columns)
    valued = [x for x in frame.columns if usual[x] in (NUMBER, DATE, MARK)]
    part = sheet.part(body, valued)
    fits, has_text = (part == np.array([usual[x] for x in valued], np.uint8)).any(1), (part == TEXT).any(1)
    clean = np.flatnonzero(fits & ~has_text)
    if not len(clean):
        return
    keep, ended = np.ones(len(body), bool), False
    for position in np.flatnonzero(~fits | has_text).tolist():
        row, past = int(body[position]), position > int(clean[-1])
        detached = position > 0 and body[position - 1] != row - 1
        numbered = sheet.sorts[row, frame.columns[0]] == usual[frame.columns[0]] != TEXT and len(frame.columns) > 1
        if past and (ended or (detached and not numbered)):
            keep[position], ended = False, True
        elif not fits[position]:
            keep[position] = _lacks_only_readings(frame, row, usual, past, detached or position == 0)
            ended = past and not keep[position]
    frame.drop(body[~keep], valued)


def _lacks_only_readings(frame: Frame, row: int, usual: dict[int, int], past: bool, detached: bool) -> bool:
    sheet = frame.sheet
    first, *others = sheet.filled(row, frame.columns)
    if means(sheet.grid.text(row, first), "end", "remark", "signature"):
        return False
    if others:
        return row != frame.body[0] or sheet.sorts[row, first] == TEXT == usual[first]
    if len(frame.columns) == 1 or (sheet.sorts[row, first] == ABSENT and row != frame.body[0]):
        return True
    if (row, first) in sheet.anchors or (
        past and (usual[first] != NUMBER or len(sheet.grid.text(row, first)) > _LONGEST_SLIP)
    ):
        return False
    alone = not any(usual[x] == NUMBER for x in frame.columns if x != first) and usual[first] == NUMBER
    return first != frame.columns[0] or alone or (usual[first] == TEXT and not detached)


def odd_labels(frame: Frame, column: int, rows: Indexes) -> Mask:
    """Which of these rows have a word where the others have a number, a date or a code such as No.12."""
    sheet = frame.sheet

    def shape(row: int) -> str:
        sort = sheet.sort(row, column)
        return "0" if sort in (NUMBER, DATE) else re.sub(r"\d+", "0", sheet.label(row, column)) if sort == TEXT else ""

    shapes = Counter(filter(None, map(shape, frame.body[:: max(1, len(frame.body) // 100)].tolist())))
    usual, count = next(iter(shapes.most_common(1)), ("", 0))
    if "0" not in usual or count < max(3, 0.5 * shapes.total()):
        return np.zeros(len(rows), bool)
    return np.array(
        [shape(row) not in ("", usual) and (usual == "0" or "0" not in shape(row)) for row in rows.tolist()], bool
    )


def settle_end(frame: Frame, labels: list[int], at_top: bool) -> None:
    """A row at either end with a word for its number is a reading, as 再測定 is, only if it looks like one."""
    body = frame.body
    usual = frame.sheet.usual_sorts(body, frame.columns)
    columns = [x for x in frame.columns if usual[x] == NUMBER and x not in labels]
    if not labels or not columns:
        return
    end = body[:_NEAR_AN_END] if at_top else body[::-1][:_NEAR_AN_END]
    odd = end[np.logical_and.accumulate(odd_labels(frame, labels[0], end))].tolist()
    if not odd or len(body) - len(odd) < 2:
        return
    frame.body = body[len(odd) :] if at_top else body[: -len(odd)]
    if at_top and infer_limits(frame, odd, columns):
        return
    # What stands beyond a spec row or a summary is cut off from the readings.
    first = max([row for row in frame.roles if row < frame.body[0]], default=-1)
    last = min([row for row in frame.roles if row > frame.body[-1]], default=10**9)
    strays = [row for row in odd if not (first < row < last and _is_plausible(frame, row, columns))]
    frame.body = body
    frame.drop(indexes(odd if 2 * len(strays) > len(odd) else strays), columns)


def infer_limits(frame: Frame, rows: list[int], columns: list[int]) -> bool:
    """Two rows ahead of the readings that enclose them in every column are limits, whatever they are called."""
    if (
        not 2 <= len(rows) <= 3
        or not columns
        or not len(frame.body)
        or any(role in ("upper", "lower", "spec") for role in frame.roles.values())
    ):
        return False
    readings = frame.sheet.numbers(frame.body[:1000, None], indexes(columns))
    columns, readings = (
        np.compress(np.isfinite(readings).any(0), columns).tolist(),
        readings[:, np.isfinite(readings).any(0)],
    )
    found = {}
    for row in rows:
        given = frame.sheet.numbers(row, indexes(columns))
        compared = (np.isfinite(given) & np.isfinite(readings)).sum(0)
        for role, beyond in (("upper", given > readings), ("lower", given < readings)):
            if compared.any() and (beyond.sum(0) >= 0.75 * compared).all():
                found[row] = role
    if sorted(found.values()) != ["lower", "upper"]:
        return False
    upper, lower = (
        frame.sheet.numbers(row, indexes(columns)) for row in sorted(found, key=found.__getitem__, reverse=True)
    )
    middles = np.nanmedian(readings, 0)
    if (np.abs(middles - (upper + lower) / 2) > 0.4 * (upper - lower)).any():
        return False  # a nominal and a tolerance also lie on either side
    frame.roles |= found | {row: "nominal" for row in rows if row not in found}
    frame.guessed = sorted(found)
    return True


def _is_plausible(frame: Frame, row: int, columns: list[int]) -> bool:
    own, readings = (frame.sheet.numbers(rows, indexes(columns)) for rows in (row, frame.body[-1000:, None]))
    low, high = np.fmin.reduce(readings), np.fmax.reduce(readings)
    reach = np.maximum(3 * (high - low), 0.1 * np.abs(high))
    near = (own >= low - reach) & (own <= high + reach) & ((own > low / 3) | (low <= 0))
    return bool(near.any() and (near | np.isnan(own)).all())
