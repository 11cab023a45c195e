"""Which rows of a new file are in a history already. `both` is the history's `count` rows, then the file's."""

from collections.abc import Sequence

import numpy as np

from calc_tools.model.decimals import Ints
from calc_tools.model.table import Column, Table

_MOSTLY = 0.8  # rows are the same rows when this share of a stretch is equal
_MOST_CELLS = 0.6  # or this share of their readings, place for place
_FEWEST_ROWS = 4  # fewer may be equal by chance
_ROWS_TO_SIFT_BY = 50


def _codes(columns: Sequence[Column], length: int) -> Ints:
    """Equal for rows that are equal in these columns."""
    codes = np.zeros(length, np.int64)
    for column in columns:
        codes = np.unique(codes * length + np.unique(column.values, return_inverse=True)[1], return_inverse=True)[1]
    return codes


def _pair(codes: Ints, old: Ints, new: Ints) -> tuple[Ints, Ints]:
    """Pairs the first old row of each code with the first new one, the second with the second, and so on."""

    def numbered(rows: Ints) -> Ints:
        order = np.argsort(codes[rows], kind="stable")
        ordered, keys = codes[rows][order], np.empty(len(rows), np.int64)
        keys[order] = ordered * len(codes) + np.arange(len(rows)) - np.searchsorted(ordered, ordered)
        return keys

    _, in_old, in_new = np.intersect1d(numbered(old), numbered(new), assume_unique=True, return_indices=True)
    return old[in_old], new[in_new]


def _undated_twins(both: Table, count: int, whole: Ints) -> Ints:
    """The file starts where an earlier one did, or repeats the history's last rows."""
    old, new, twins = whole[:count], whole[count:], np.full(len(both) - count, -1)
    sources = np.zeros(count) if both.source_of_row is None else both.source_of_row[:count]
    firsts, others = np.flatnonzero(np.diff(sources, prepend=-1)), np.arange(count - _FEWEST_ROWS)
    for row, code in enumerate(new[:_ROWS_TO_SIFT_BY]):
        others = others[(others + row >= count) | (old[np.minimum(others + row, count - 1)] == code)]
    is_telling = len(new) > _FEWEST_ROWS and len(np.unique(new[: _FEWEST_ROWS + 1])) > 2
    for start in [*others[: int(is_telling)].tolist(), *firsts.tolist()]:
        overlap = min(count - start, len(new))
        if (old[start : start + overlap] == new[:overlap]).mean() >= _MOSTLY:
            twins[:overlap] = np.arange(start, start + overlap)
    return twins


def _are_further_readings(both: Table, count: int, whole: Ints, names: Ints) -> bool:
    """Whether the rows that share a lot or day with the history go on with it, and do not repeat it."""
    rows = np.arange(count), np.arange(count, len(both))
    old, new = _pair(names, *rows)
    if not len(old) or not both.characteristics:
        return False
    equal = len(_pair(whole, *rows)[0])
    filled = [(c.values[old] == c.values[new])[np.isfinite(c.values[old])] for c in both.characteristics]
    agreeing, cells = sum(int(each.sum()) for each in filled), sum(map(len, filled))
    if agreeing >= _MOST_CELLS * cells or equal >= min(len(rows[1]), max(_FEWEST_ROWS, _MOSTLY * len(old))):
        return False
    # Where a lot, day and piece name one row alone, other values for it are a change.
    each_once = all(len(np.unique(names[each])) == len(each) for each in rows)
    return not each_once or any(column.role == "subgroup" for column in both.columns)


def find_twins(both: Table, count: int) -> tuple[Ints, Ints]:
    """For each new row the old row that it is, or -1; and which new rows differ from their twins."""
    columns = [column for column in both.columns if column.role != "subgroup"]  # each file numbers its own
    whole, twins = _codes(columns, len(both)), np.full(len(both) - count, -1)
    when = [column for column in columns if column.kind == "date" or column.role == "lot"]
    labels = [c for c in columns if c.role == "identifier" or (c.kind, c.role) == ("text", "value")]
    if not when:
        twins = _undated_twins(both, count, whole)
    elif not _are_further_readings(both, count, whole, _codes([*when, *labels], len(both))):
        named = any(column.role in ("lot", "identifier") for column in columns)
        for keys in (columns, [*when, *labels], [*when, *both.characteristics]):
            left = np.setdiff1d(np.arange(count), twins)
            old, new = _pair(_codes(keys, len(both)), left, count + np.flatnonzero(twins < 0))
            twins[new - count] = old
            if not named and (twins < 0).all():
                break  # the afternoon's readings share only their date with the morning's
    return twins, np.flatnonzero((twins >= 0) & (whole[twins] != whole[count:]))
