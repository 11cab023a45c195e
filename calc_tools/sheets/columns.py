"""What kind of column some cells are, and what it is for."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from calc_tools.model.dates import DATE_ORDERS, LEAP_YEAR, read_date
from calc_tools.model.decimals import Ints
from calc_tools.model.grid import BLANK, DATE, NUMBER
from calc_tools.model.marks import VERDICTS, read_mark
from calc_tools.model.numbers import narrow, read_quantity
from calc_tools.model.table import Column, Kind, Role
from calc_tools.sheets.cells import Cells, as_dates, as_labels, as_numbers, moment_of_number
from calc_tools.sheets.habits import Habits
from calc_tools.sheets.words import meaning, means

_SAMPLE = 200
_ROLES: dict[str, Role] = {"subgroup": "subgroup", "lot": "lot", "remark": "remark", "number": "identifier"}
_CODE = re.compile(r"'?(0\d+|\d{16,})")  # leading zeros, or more digits than a number keeps


def read_column(
    name: str, cells: Cells, habits: Habits, unit: str = "", kind: Kind | None = None, role: Role | None = None
) -> Column:
    """A unit says that the column holds readings, whatever its name."""
    named = None if unit else _ROLES.get(meaning(name, _ROLES))
    found_kind, coded = _kind(name, cells, habits, (role or named) in ("identifier", "lot"), bool(unit))
    kind = kind or found_kind
    if kind == "number":
        column = as_numbers(name, cells, unit, habits)
        if named and (column.decimals or named == "remark"):
            named = "remark" if named == "remark" else None
    elif kind == "date":
        column, named = as_dates(name, cells, habits), None
    else:
        column = as_labels(name, cells, kind == "mark")
        named = named or ("identifier" if coded else None)
    return replace(column, role=role or named or "value")


def _kind(name: str, cells: Cells, habits: Habits, identifies: bool, has_unit: bool) -> tuple[Kind, bool]:
    """What most of the cells are, and whether they are codes such as 00123."""
    positions = np.flatnonzero(cells.codes >= 0)
    sample = positions[:: max(1, len(positions) // _SAMPLE)]
    votes: Counter[str] = Counter()
    dated = bool(habits.about) or means(name, "date", "time") or _are_days(cells, sample)
    for code, count in Counter(cells.codes[sample].tolist()).items():
        votes[_vote(cells.grid.texts[code], dated)] += count * len(positions) // len(sample)
    stored = int(np.count_nonzero(cells.codes < DATE))
    dates = votes["date"] + int(np.count_nonzero(cells.codes == DATE))
    if stored and not has_unit and (dates or means(name, "date")):
        numbers = cells.numbers[cells.codes <= NUMBER][:_SAMPLE].tolist()
        if dates >= stored or (means(name, "date") and not np.isnan([moment_of_number(x) for x in numbers]).any()):
            return "date", False
    whole = not (cells.numbers[:: max(1, len(cells.codes) // 1000)] % 1 > 0).any() and not votes["decimal"]
    if identifies and votes["code"]:
        return "text", True
    if whole and not has_unit and (votes["code"] or (identifies and len(positions) > votes["absent"] + votes["date"])):
        return "text", True
    if whole and stored and votes["text"] and means(name, "item"):
        return "text", True
    numbers_seen = stored + votes["whole"] + votes["decimal"] + votes["code"] + votes["censored"]
    words = votes["text"] + votes["mark"]
    if dates and dates >= max(numbers_seen, words):
        return "date", False
    if numbers_seen and (numbers_seen >= words or has_unit):
        return "number", False
    if votes["mark"] > 2 * votes["text"]:
        return "mark", False
    return "text" if words or (not has_unit and (cells.codes == BLANK).all()) else "number", False


def _are_days(cells: Cells, sample: Ints) -> bool:
    """Under any name, 4/1, 4/2, 4/3 are days, where 1/2, 3/4, 3/8 are sizes and 1/3, 2/3, 3/3 pages."""
    found = (re.fullmatch(r"\d\d?/(\d\d?)", cells.text(each)) for each in sample.tolist())
    return len({each[1] for each in found if each} - {"2", "4", "8", "16", "32"}) > 2


def _vote(text: str, dated: bool) -> str:
    if mark := read_mark(text):
        return "mark" if mark in VERDICTS else "censored" if mark in ("below", "above") else "absent"
    if _CODE.fullmatch(narrow(text)):
        return "code"
    if quantity := read_quantity(text) or read_quantity(text, ","):
        return "decimal" if quantity.value != quantity.value.to_integral_value() or "." in text else "whole"
    year = LEAP_YEAR if dated or "/" not in text else None
    return "date" if any(read_date(text, order, year) for order in DATE_ORDERS) else "text"
