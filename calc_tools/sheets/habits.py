"""How a sheet writes numbers and dates, for the columns that do not show it themselves."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from calc_tools.model.dates import DateOrder
from calc_tools.model.decimals import Floats, Mask
from calc_tools.model.grid import TYPED, Grid, Indexes
from calc_tools.model.message import Language
from calc_tools.model.numbers import DecimalMark, decimal_mark_shown
from calc_tools.sheets.corrections import Corrections
from calc_tools.sheets.words import language_of

_SAMPLE = 500


@dataclass(frozen=True)
class Habits:
    """None is not known. `presumed` says that the decimal mark rests on the file's delimiter alone."""

    language: Language = "en"
    decimal_mark: DecimalMark | None = "."
    presumed: bool = False
    date_order: DateOrder | None = None
    about: datetime | None = None  # the month that the title block names


def habits_of(grid: Grid, delimiter: str, corrections: Corrections, wordless: Language) -> Habits:
    texts = grid.texts[: _SAMPLE * 4]
    language = language_of(texts, wordless)
    codes, numbers = grid.codes[:_SAMPLE], grid.numbers[:_SAMPLE]
    shown = [decimal_mark_shown(text) for text in texts if "," in text]
    commas = shown.count(",")
    points = shown.count(".") + int(np.count_nonzero((codes < TYPED) & ~could_be_thousands(codes, numbers)))
    mark: DecimalMark | None = None
    if commas != points:
        mark = "," if commas > points else "."
    elif language != "en" or delimiter == ",":
        mark = "."
    # Excel separates fields with semicolons where the comma is the decimal mark.
    presumed = mark is None and delimiter == ";" and any("," in text for text in texts)
    mark = corrections.decimal_mark or ("," if presumed else mark)
    return Habits(language, mark, presumed and not corrections.decimal_mark, corrections.date_order)


def could_be_thousands(codes: Indexes, numbers: Floats) -> Mask:
    """Numbers that a text file spells like 1.250."""
    found: Mask = codes == TYPED - 3
    return found & (np.abs(numbers) >= 1) & (np.abs(numbers) < 1000) if found.any() else found
