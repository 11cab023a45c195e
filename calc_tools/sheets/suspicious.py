"""Readings that look like slips or instrument codes. They are flagged, and kept."""

import re

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.table import Column, Table
from calc_tools.sheets.notes import MOST_NAMED, Note, first_few

_CODE = re.compile(r"9{3,}[89]?|32767|32768|65535|99")  # digits alone: 99.999, 999.8 and 9.9E+37
_CODES = msg(
    "{column} has values that look like an instrument's error code: {cells}. They are kept; leave them out if they are."
)
_SLIPS = msg(
    "{column} is usually about {usual}, so the decimal point may have slipped in: {cells}. They are kept as they are."
)
_SAMPLE = 2000
_FAR = 8  # robust standard deviations


def suspicious_readings(table: Table) -> list[Note]:
    return [note for column in table.characteristics for note in _of_column(column)]


def _of_column(column: Column) -> list[Note]:
    sample = column.values[:: max(1, len(column.values) // _SAMPLE)]
    sample = sample[np.isfinite(sample)]
    if len(sample) < 4:
        return []
    middle = float(np.median(sample))
    spread = max(1.4826 * float(np.median(np.abs(sample - middle))), 10.0**-column.decimals, abs(middle) * 1e-4)
    far = np.flatnonzero((column.values > middle + _FAR * spread) | (column.values < middle - _FAR * spread))
    values = column.values[far]
    distinct = np.unique(values)[-500:] if len(values) < 5000 else np.array([values.min(), values.max()])
    codes = np.isin(values, [value for value in distinct.tolist() if _is_code(value)])
    slips = (
        ~codes & _slipped(values, middle, spread)
        if len(far) <= max(1, len(column.values) // 5)
        else np.zeros(len(far), bool)
    )
    texts = ((far[codes], _CODES), (far[slips], _SLIPS.fill(usual=Num(middle, column.decimals))))
    return [_note(column, positions, text) for positions, text in texts if len(positions)]


def _is_code(value: float) -> bool:
    digits = f"{abs(value):.9e}".partition("e")[0].replace(".", "").rstrip("0")
    return abs(value) > 9 and bool(_CODE.fullmatch(digits)) and (digits != "99" or abs(value) > 1e30)


def _slipped(values: Floats, middle: float, spread: float) -> np.ndarray:
    """Values that would be ordinary at a power of ten times their size. In a wide spread any value would be."""
    if spread > abs(middle) / 8:
        return np.zeros(len(values), bool)
    with np.errstate(all="ignore"):
        power = np.rint(np.log10(values / middle))
        return np.asarray((power != 0) & (np.abs(values / 10.0**power - middle) <= 5 * spread))


def _note(column: Column, positions: np.ndarray, text: Message) -> Note:
    first = positions[:MOST_NAMED].tolist()
    cells = [msg("{cell} “{text}”", cell=column.cell(each), text=column.value(each)) for each in first]
    return Note(
        text.fill(column=column.name, cells=first_few(cells, len(positions))), column.cell(first[0]) or "", "warning"
    )
