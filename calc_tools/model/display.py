"""How numbers are shown. Rounding happens here and nowhere else."""

import math
from dataclasses import dataclass
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Context, Decimal
from typing import Literal

Rounding = Literal["half_up", "half_even"]
_MODES = {"half_up": ROUND_HALF_UP, "half_even": ROUND_HALF_EVEN}
_WIDE = Context(prec=700)  # holds any float to any number of places that is shown


def as_decimal(value: float, digits: int = 15) -> Decimal:
    """The decimal that was typed, to the 15 significant digits that Excel keeps."""
    return Decimal(f"{value:.{digits}g}")


def round_decimal(value: Decimal, decimals: int, rounding: Rounding = "half_up") -> Decimal:
    return value.quantize(Decimal(1).scaleb(-decimals), _MODES[rounding], _WIDE)


@dataclass(frozen=True)
class Num:
    """An unrounded number with the way to show it. With no `decimals` it shows all of its digits."""

    value: float
    decimals: int | None = None
    unit: str = ""

    def text(self, rounding: Rounding = "half_up") -> str:
        if not isinstance(self.value, int) and not math.isfinite(self.value):
            return "—"
        gap = " " if self.unit and self.unit.isascii() and self.unit != "%" else ""
        return f"{self._digits(rounding)}{gap}{self.unit}"

    def _digits(self, rounding: Rounding) -> str:
        exact = Decimal(self.value) if isinstance(self.value, int) else as_decimal(self.value)
        if self.decimals is None:
            if isinstance(self.value, int) and exact.adjusted() < 30:
                return str(self.value)
            return f"{exact if exact else abs(exact):f}" if -10 < exact.adjusted() < 15 else _scientific(exact, 14)
        if exact.adjusted() >= 15 or (exact and self.decimals > 9 and exact.adjusted() < -6):
            return _scientific(exact, 3)
        rounded = round_decimal(exact, self.decimals, rounding)
        return f"{rounded if rounded else abs(rounded):f}"


def _scientific(value: Decimal, places: int) -> str:
    return f"{Context(prec=places + 1, rounding=ROUND_HALF_UP).create_decimal(value).normalize():E}"


def significant(value: float | None, digits: int = 4) -> int:
    """The decimals that show `digits` significant digits of a value."""
    if not value or not math.isfinite(value):
        return 0
    return max(0, digits - 1 - math.floor(math.log10(abs(value))))


def decimals_against(value: float, decimals: int, *thresholds: float) -> int:
    """Decimals enough that the rounded value stays on its own side of each threshold (1.326 against 1.33)."""
    exact, limits = as_decimal(value), [as_decimal(threshold) for threshold in thresholds]
    for places in range(decimals, 15):
        shown = [round_decimal(exact, places, "half_up"), round_decimal(exact, places, "half_even")]
        if all(each.compare(limit) == exact.compare(limit) for each in shown for limit in limits):
            return places
    return 15
