"""A column's cells to values: numbers, dates or labels, each with its status."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np
from numpy.typing import NDArray

from calc_tools.model.dates import DATE_ORDERS, LEAP_YEAR, DateOrder, read_date
from calc_tools.model.decimals import Floats, Ints, shown_places
from calc_tools.model.grid import BLANK, DATE, EPOCH, NUMBER, PERCENT, TYPED, Grid, Indexes
from calc_tools.model.marks import read_mark
from calc_tools.model.message import Message, msg
from calc_tools.model.numbers import DecimalMark, Quantity, decimal_mark_shown, read_quantity
from calc_tools.model.table import Column, Status
from calc_tools.model.units import unit_factor
from calc_tools.sheets.habits import Habits, could_be_thousands
from calc_tools.sheets.notes import Choice
from calc_tools.sheets.years import with_years

_STATUS_OF_MARK = {"missing": Status.MISSING, "error": Status.ERROR, "below": Status.BELOW, "above": Status.ABOVE}
_EXCEL_EPOCH, _DAY = 25569, 86_400_000
_MARK_CHOICES = (
    Choice(msg("1,250 is one thousand two hundred and fifty"), {"decimal_mark": "."}),
    Choice(msg("1,250 is one and a quarter"), {"decimal_mark": ","}),
)
_UNDECIDED_COMMA = msg(
    "In {column} the comma may mark thousands or decimals, so these cells are not used until you choose: {cells}."
)
_PRESUMED_COMMA = msg("In {column} the comma was read as the decimal mark: {cells}.")
_UNDECIDED_ORDER = msg(
    "The dates in {column} can be read in more than one order, so they are not used until you choose: {cells}."
)
_NO_YEAR = msg("The dates in {column} have no year, and were taken to begin in {year}: {cells}.")
_ORDER_LABELS = {"ymd": msg("Year, month, day"), "dmy": msg("Day, month, year"), "mdy": msg("Month, day, year")}


@dataclass(frozen=True, eq=False)
class Doubt:
    """Something to tell the user about some of a column's cells. The text takes {column} and {cells}."""

    text: Message
    positions: Ints
    choices: tuple[Choice, ...] = ()


@dataclass(eq=False)
class Cells:
    """One column's cells. Each different text is read once, however often it stands."""

    grid: Grid
    codes: Indexes
    numbers: Floats
    doubts: list[Doubt] = field(default_factory=list)

    def text(self, position: int) -> str:
        return self.grid.spell(int(self.codes[position]), float(self.numbers[position]))

    def distinct_texts(self) -> tuple[Ints, list[str], Ints]:
        """The positions of the text cells, their different texts, and which of them each holds."""
        positions = np.flatnonzero(self.codes >= 0)
        codes = (self.codes if len(positions) == len(self.codes) else self.codes[positions]).astype(np.intp)
        used = np.zeros(int(codes.max(initial=-1)) + 1, bool)
        used[codes] = True
        return (
            positions,
            [self.grid.texts[code] for code in np.flatnonzero(used).tolist()],
            (np.cumsum(used) - 1)[codes],
        )

    def doubt(self, text: Message, positions: Ints, choices: tuple[Choice, ...] = ()) -> None:
        if len(positions):
            self.doubts.append(Doubt(text, positions, choices))

    def typed(self, status: NDArray[np.uint8]) -> dict[int, str]:
        unread = np.flatnonzero((status != Status.PRESENT) & (self.codes != BLANK))
        spelt = map(self.grid.spell, self.codes[unread].tolist(), self.numbers[unread].tolist(), strict=True)
        return dict(zip(unread.tolist(), spelt, strict=True))


def status_of_unread(text: str) -> Status:
    return _STATUS_OF_MARK.get(read_mark(text) or "", Status.TEXT) if text else Status.MISSING


def number_of(text: str, quantity: Quantity | None, unit: str) -> tuple[float, Status]:
    """The value in the column's unit, or the bound of a censored one."""
    factor = unit_factor(quantity.unit, unit) if quantity else None
    if quantity is None or factor is None:
        return math.nan, status_of_unread(text)
    return float(quantity.value * factor), (Status.PRESENT, Status.ABOVE, Status.BELOW)[quantity.side]


def as_numbers(name: str, cells: Cells, unit: str, habits: Habits) -> Column:
    status, dates = (cells.codes == BLANK).astype(np.uint8), cells.codes == DATE
    positions, texts, which = cells.distinct_texts()
    values = (
        np.where(dates, np.nan, cells.numbers) if texts or dates.any() or habits.decimal_mark == "," else cells.numbers
    )
    status[dates] = Status.TEXT
    quantities = _quantities(cells, values, texts, positions, which, habits)
    units = Counter({"%": int(np.count_nonzero(cells.codes == PERCENT))})
    for quantity, count in zip(quantities, np.bincount(which).tolist(), strict=True):
        if quantity and quantity.unit:
            units[quantity.unit] += count
    unit = unit or next((each for each, count in units.most_common(1) if count), "")
    bounds = None
    if texts:
        read = np.array([number_of(text, quantity, unit) for text, quantity in zip(texts, quantities, strict=True)])
        values[positions], status[positions] = read[which, 0], read[which, 1]
        if (censored := status >= Status.BELOW).any():
            bounds, values = np.where(censored, values, np.nan), np.where(censored, np.nan, values)
        annotated = np.array([bool(each and each.annotated) for each in quantities])
        cells.doubt(
            msg("{column} has corrected or annotated values, of which the last number is used: {cells}."),
            positions[annotated[which]],
        )
        converted = np.array([bool(each and unit_factor(each.unit, unit) not in (None, 1)) for each in quantities])
        cells.doubt(
            msg("{column} has values in another unit, which were converted to {unit}: {cells}.", unit=unit),
            positions[converted[which]],
        )
    return Column(
        name,
        "number",
        values,
        status,
        unit=unit,
        decimals=shown_places(values),
        bounds=bounds,
        typed=cells.typed(status),
    )


def _quantities(
    cells: Cells, values: Floats, texts: list[str], positions: Ints, which: Ints, habits: Habits
) -> list[Quantity | None]:
    """Each text under the column's decimal mark. Where that is the comma, 1.250 in `values` becomes 1250."""
    if habits.decimal_mark != "," and not any("," in text for text in texts):
        return [read_quantity(text) for text in texts]
    shown = [decimal_mark_shown(text) for text in texts]
    grouped = could_be_thousands(cells.codes, values)
    points = shown.count(".") + int(np.count_nonzero((cells.codes < TYPED) & ~grouped))
    mark: DecimalMark | None = habits.decimal_mark
    if shown.count(",") != points:
        mark = "," if shown.count(",") > points else "."
    elif mark is None and grouped.any():
        mark = "."
    if mark == "," and grouped.any():
        others = [each for text in texts[:200] if "," in text and (each := read_quantity(text, ","))]
        usual = float(np.median([abs(float(each.value)) for each in others])) if others else math.inf
        grouped &= np.abs(values) * 30 < usual  # 10.125 among 10,124 and 10,126 is a slip of the finger
        values[grouped] = np.rint(values[grouped] * 1000)
    sure = np.abs(values[np.isfinite(values) & (values != 0)][:1000])
    usual = float(np.median(sure)) if len(sure) else 0
    presumed = habits.presumed and "," not in shown
    quantities, unsure = [], np.zeros(len(texts), bool)
    for index, (text, own) in enumerate(zip(texts, shown, strict=True)):
        if own:
            quantities.append(read_quantity(text, own))
            continue
        by_point, by_comma = read_quantity(text, "."), read_quantity(text, ",")
        chosen = mark
        if by_point and by_comma and by_point.value != by_comma.value:
            if usual and "," in text:  # the two meanings are a thousand times apart, so the neighbours tell
                chosen = "," if abs(by_comma.value) * 30 > usual else "."
            else:
                unsure[index] = mark is None or presumed
        quantities.append(by_comma if chosen == "," else None if unsure[index] else by_point)
    cells.doubt(_UNDECIDED_COMMA if mark is None else _PRESUMED_COMMA, positions[unsure[which]], _MARK_CHOICES)
    return quantities


def as_dates(name: str, cells: Cells, habits: Habits) -> Column:
    moments = np.where(cells.codes == DATE, cells.numbers, np.nan)
    status = np.where(cells.codes == BLANK, np.uint8(Status.MISSING), np.uint8(Status.TEXT))
    plain = np.flatnonzero(cells.codes <= NUMBER)
    numbers, which = np.unique(cells.numbers[plain], return_inverse=True)
    moments[plain] = np.array([moment_of_number(each) for each in numbers.tolist()])[which]
    positions, texts, which = cells.distinct_texts()
    if texts:
        days, orders = _days(texts, habits)
        moments[positions] = np.array([milliseconds(day) for day in days])[which]
        lacking = [
            day and day.year == LEAP_YEAR and not read_date(x, orders[0]) for x, day in zip(texts, days, strict=True)
        ]
        _give_years(cells, moments, positions[np.array(lacking, bool)[which]], habits)
        status[positions] = np.array(
            [Status.TEXT if day else status_of_unread(text) for text, day in zip(texts, days, strict=True)], np.uint8
        )[which]
        if len(orders) > 1:
            choices = tuple(Choice(_ORDER_LABELS[order], {"date_order": order}) for order in orders)
            cells.doubt(_UNDECIDED_ORDER, np.flatnonzero(np.isnan(moments) & (status == Status.TEXT)), choices)
    status[~np.isnan(moments)] = Status.PRESENT
    values = np.rint(moments).astype("datetime64[ms]")
    return Column(name, "date", values, status, typed=cells.typed(status))


def _give_years(cells: Cells, moments: Floats, lacking: Ints, habits: Habits) -> None:
    """Days that were written without a year go by the column's full dates, the title's month, or else today."""
    if not len(lacking):
        return
    full = np.setdiff1d(np.flatnonzero(np.isfinite(moments)), lacking)
    about = EPOCH + timedelta(milliseconds=moments[full[0]]) if len(full) else habits.about
    moments[lacking] = with_years(moments[lacking], about, datetime.now())
    if about is None:
        first = EPOCH + timedelta(milliseconds=float(np.nan_to_num(np.fmin.reduce(moments))))
        cells.doubt(_NO_YEAR.fill(year=str(first.year)), lacking)


def milliseconds(moment: datetime | None) -> float:
    return math.nan if moment is None else (moment - EPOCH) / timedelta(milliseconds=1)


def moment_of_number(number: float) -> float:
    """20240401, or the day number that Excel shows when a date has lost its format. NaN for any other."""
    if 19_000_000 < number < 22_000_000 and number.is_integer():
        digits = f"{number:.0f}"
        return milliseconds(read_date(f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"))
    return round((number - _EXCEL_EPOCH) * 86_400) * 1000 if 30_000 < number < 60_000 else math.nan


def _days(texts: Sequence[str], habits: Habits) -> tuple[list[datetime | None], list[DateOrder]]:
    """The dates under the one order that suits the whole column, and that order, or all those that suit it."""
    sure = [read_date(text) for text in texts]
    if all(sure):
        return sure, ["ymd"]
    fits = {order: sum(bool(read_date(text, order, LEAP_YEAR)) for text in texts[:2000]) for order in DATE_ORDERS}
    orders = [order for order in DATE_ORDERS if fits[order] == max(fits.values())]
    if habits.date_order in orders:
        orders = [habits.date_order]
    elif habits.language != "en" and "ymd" in orders:
        orders = ["ymd"]
    elif len(orders) > 1 and habits.decimal_mark == "," and "dmy" in orders:
        orders = ["dmy"]
    first, *others = (
        [day or read_date(text, order, LEAP_YEAR) for text, day in zip(texts, sure, strict=True)] for order in orders
    )
    if all(days == first for days in others):
        return first, orders[:1]
    return sure, orders


def as_labels(name: str, cells: Cells, marks: bool) -> Column:
    """Numbers and dates among the labels are spelt as the sheet shows them."""
    positions, texts, codes = cells.distinct_texts()
    if len(positions) < len(cells.codes):
        which, codes = codes, np.full(len(cells.codes), -1)
        others = np.flatnonzero(cells.codes < BLANK)
        pairs, other_which = np.unique(cells.numbers[others] + 1j * cells.codes[others], return_inverse=True)
        codes[positions], codes[others] = which, other_which + len(texts)
        texts += [cells.grid.spell(int(pair.imag), pair.real) for pair in pairs.tolist()]
    absent = {
        text: found
        for text in texts
        if (marks or not text[0].isalnum() or text[0] in "ーｰ") and (found := _absence(text, marks))
    }
    status = np.array([*(absent.get(text, Status.PRESENT) for text in texts), Status.MISSING], np.uint8)[codes]
    first_seen = np.full(len(texts) + 1, len(codes))
    first_seen[codes[::-1]] = np.arange(len(codes))[::-1]
    labels = dict.fromkeys(texts[index] for index in np.argsort(first_seen[:-1]).tolist() if texts[index] not in absent)
    code_of = dict(zip(labels, range(len(labels)), strict=True))
    values = np.array([*(code_of.get(text, -1) for text in texts), -1], np.int32)[codes]
    return Column(name, "mark" if marks else "text", values, status, tuple(labels), typed=cells.typed(status))


def _absence(text: str, marks: bool) -> Status | None:
    """Words such as 停止 and NA may well be labels, so among texts only dashes and Excel's errors are absent."""
    mark = read_mark(text)
    if mark == "missing" and (marks or not any(letter.isalpha() and letter not in "ーｰ" for letter in text)):
        return Status.MISSING
    return Status.ERROR if mark == "error" and (marks or text.startswith("#")) else None
