"""The shape of a defect log: which columns name the kind of defect, and which rows are of one inspection."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.message import msg
from calc_tools.model.problem import NeedsInput
from calc_tools.model.table import Column, Table

Way = Literal["each_row", "each_lot", "whole_lot"]
_KIND_NAME = re.compile(
    r"不良|不適合|欠点|欠陥|不具合|現象|症状|原因|理由|불량|부적합|결함|결점|현상|증상|원인|사유"
    r"|defect|reject|failure|fault|nonconform|symptom|reason|cause|(?<![a-z])ng(?![a-z])"
)
_KIND_LABEL = re.compile(
    r"キズ|きず|傷|疵|打痕|汚れ|バリ|欠け|割れ|異物|変形|不良|찍힘|긁힘|스크래치|오염|이물|크랙|불량"
    r"|scratch|\bdent|stain\b|burr|crack|\bchip\b|porosity|\bflash\b"
)
_PLACE_NAME = re.compile(
    r"(ライン|号機|設備|機械|工程|工場|直|班|シフト|勤務|品番|品名|品種|機種|製品|金型|作業者|検査員|担当者?|仕入先"
    r"|라인|호기|설비|공정|공장|근무조|교대|^조|품번|품명|기종|제품|금형|작업자|검사자|업체"
    r"|\b(line|machine|process|plant|station|shift|part|product|model|operator|inspector|supplier))"
    r" ?(名|番号|コード|명|번호|코드|code|no\.?|number|name|id|#)?$"
)
_MOSTLY, _SELDOM = 0.8, 0.15
_FEWEST_SIZES = 3  # so many different numbers do not each repeat by chance
_FEWEST_LISTS = 5  # nor do so many lots list each kind of defect just once


@dataclass(frozen=True, eq=False)
class Layout:
    inspection: Ints  # of each row: the position of the row that gives its number inspected, or -1
    kinds: frozenset[str]
    merged: bool  # some inspections have several rows
    odd: Ints  # rows whose number differs from their lot's, in a log that otherwise repeats it


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("_", " ").strip()


def _is_place(column: Column) -> bool:
    return bool(_PLACE_NAME.search(_folded(column.name)))


def _is_category(column: Column) -> bool:
    return (column.kind, column.role) == ("text", "value") and not _is_place(column)


def _is_code(column: Column) -> bool:
    return column.role == "identifier" and not _is_place(column)


def named_kinds(table: Table) -> list[Column]:
    """The columns whose heading or entries say that they hold kinds of defect."""

    def is_named(column: Column) -> bool:
        labels = [bool(_KIND_LABEL.search(_folded(label))) for label in column.labels[:50]]
        return bool(_KIND_NAME.search(_folded(column.name))) or 2 * sum(labels) >= max(len(labels), 1)

    return [column for column in table.columns if (_is_category(column) or _is_code(column)) and is_named(column)]


def _codes(start: Ints, keys: Iterable[NDArray[Any]]) -> Ints:
    """Splits the groups in `start` by each key."""
    for key in keys:
        start = np.unique(start * len(key) + np.unique(key, return_inverse=True)[1], return_inverse=True)[1]
    return start


def _different(groups: Ints, keys: Iterable[NDArray[Any]]) -> Ints:
    """How many different entries each group has."""
    return np.bincount(groups[np.unique(_codes(groups, keys), return_index=True)[1]])


def _varying(groups: Ints, key: NDArray[Any]) -> float:
    """The share of the groups of several rows in which the key is not all the same."""
    several = np.bincount(groups) > 1
    return float((_different(groups, [key])[several] > 1).mean()) if several.any() else 0.0


def _sizes_are_telling(groups: Ints, sizes: Floats) -> bool:
    return len(np.unique(sizes[np.bincount(groups)[groups] > 1])) >= _FEWEST_SIZES


def _is_once_per_lot(lots: Ints, same: Ints, sizes: Floats, kinds: list[NDArray[Any]], named: bool) -> bool | None:
    """`same` groups the rows of a lot that give the same number. None where it cannot be told."""
    rows = np.bincount(same)
    lists, telling, share = int((rows > 1).sum()), _sizes_are_telling(same, sizes), 1 - len(rows) / len(same)
    if not lists:
        return False
    each_kind_once = bool(kinds) and lists >= _FEWEST_LISTS and bool((_different(same, kinds) == rows).all())
    if _varying(lots, sizes) <= 1 - _MOSTLY:
        if not kinds:
            return None if telling else False
        return True if telling or (named and each_kind_once) else None
    if not kinds or share < _SELDOM or lists < _FEWEST_SIZES:
        return False
    return True if telling and each_kind_once else None


def _ask(size: Column, *ways: Way) -> NeedsInput:
    text = msg("{column} is the same on every row of a lot or day. Is it for each row, or for the whole lot?")
    if "whole_lot" in ways:
        text = msg(
            "{column} is the same for every line or machine of a lot or day. Is it for each of them, or for the whole "
            "lot?"
        )
    return NeedsInput(text.fill(column=size.name), "inspected", ways)


def _when(table: Table) -> list[NDArray[Any]]:
    return [each.values for each in table.columns if each.role == "lot" or each.kind == "date"]


def sample_of_row(table: Table) -> Ints:
    """Equal for the rows of one lot or day, and line or machine."""
    return _codes(np.zeros(len(table), np.int64), [*_when(table), *(c.values for c in table.columns if _is_place(c))])


def _with_blanks_joined(inspection: Ints, lots: Ints) -> Ints:
    """A row with no number belongs with the one above it in its lot, or else with the one below."""
    joined, order = inspection.copy(), np.argsort(lots, kind="stable")
    for rows in (order, order[::-1]):
        source = rows[np.maximum.accumulate(np.where(joined[rows] >= 0, np.arange(len(rows)), 0))]
        joined[rows] = np.where(lots[source] == lots[rows], joined[source], -1)
    return joined


def _layout(table: Table, size: Column, way: Way | None) -> Layout:
    named, sized = named_kinds(table), np.flatnonzero(np.isfinite(size.values))
    inspection, none = np.where(np.isfinite(size.values), np.arange(len(table)), -1), np.zeros(0, np.int64)
    when = _when(table)
    if way == "each_row" or not (when or named) or not len(sized):
        return Layout(inspection, frozenset(each.name for each in named), False, none)
    sizes, days = size.values[sized], _codes(np.zeros(len(table), np.int64), when)
    places = [each.values for each in table.columns if _is_place(each) and each is not size and way != "whole_lot"]
    lots = _codes(days, places)
    same = _codes(lots[sized], [sizes])
    categories = [each for each in table.columns if _is_category(each) or each in named]
    for column in (each for each in categories if each not in named):
        # Such a column is a line or product under another name.
        key, listed = column.values[sized], [each.values[sized] for each in named]
        finer, rows = _codes(same, [key]), np.bincount(same)
        parts_lists = bool(named) and not _sizes_are_telling(same, sizes) and (_different(same, listed) < rows).any()
        if (rows > 1).any() and (
            _varying(same, key) <= _SELDOM or (parts_lists and (_different(finer, listed) == np.bincount(finer)).all())
        ):
            lots, same = _codes(lots, [column.values]), finer
    kinds = [each.values[sized] for each in categories if each in named or _varying(same, each.values[sized])]
    once = bool(way) or _is_once_per_lot(lots[sized], same, sizes, kinds, bool(named))
    if way is None and when and places:
        of_day, firsts = _codes(days[sized], [sizes]), np.unique(lots[sized], return_index=True)[1]
        if _varying(days[sized][firsts], sizes[firsts]) <= 1 - _MOSTLY and _sizes_are_telling(
            of_day[firsts], sizes[firsts]
        ):
            raise _ask(size, "each_row" if once is False else "each_lot", "whole_lot")
    if once is None:
        raise _ask(size, "each_row", "each_lot")
    odd = none
    if once:
        inspection[sized] = sized[np.unique(same, return_index=True)[1]][same]
        if _varying(lots[sized], sizes) <= 1 - _MOSTLY:
            odd = sized[_different(lots[sized], [sizes])[lots[sized]] > 1]
    blanks_are_usual = len(table) - len(sized) > _SELDOM * len(table)
    if len(sized) < len(table) and categories and (once or (blanks_are_usual and when)):
        inspection = _with_blanks_joined(inspection, lots)
    known = np.flatnonzero(inspection >= 0)
    varying = [each for each in categories if _varying(inspection[known], each.values[known]) > _SELDOM]
    merged = bool((inspection[known] != known).any())
    return Layout(inspection, frozenset(each.name for each in (*named, *varying)), merged, odd)


_LAYOUTS: WeakKeyDictionary[Table, dict[tuple[str, Way | None], Layout]] = WeakKeyDictionary()


def layout_of(table: Table, size: str, way: Way | None) -> Layout:
    """Kept, since each group of a repeated analysis asks for the whole table's."""
    known = _LAYOUTS.setdefault(table, {})
    if (size, way) not in known:
        known[size, way] = _layout(table, table.column(size), way)
    return known[size, way]


def kind_columns(table: Table, size: str | None, way: Way | None) -> frozenset[str]:
    return layout_of(table, size, way).kinds if size else frozenset(each.name for each in named_kinds(table))
