"""The one reader of typed numbers."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from calc_tools.model.units import UNIT, plain_unit

DecimalMark = Literal[".", ","]

# An explicit map, since NFKC would turn 10² into 102 and ① into 1.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−‐‑–﹣〜∼\u3000\u00a0\u202f\u2009≦≧⩽⩾", "-----~~    ≤≥≤≥"
)
_NEGATIVE = re.compile(r"^[▲△ーｰ―—] ?(?=[\d.])")
_SPACED_SIGN = re.compile(r"^([+-]) ")


def _pattern(point: str, groups: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+|\d+|(?=[{point}]\d)"
    return re.compile(rf"[+-]?(?:{whole})(?:[{point}]\d*)?(?:[eE][+-]?\d{{1,3}})?", re.ASCII)


_NUMBER = {".": _pattern(".", ", '’"), ",": _pattern(",", ". '’")}
_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_QUANTITY = re.compile(
    r"(?P<before><=?|>=?|≤|≥)? ?(?P<sign>-)?(?P<currency>[¥￥$€£₩￦\\])? ?[φΦøØ⌀]?"
    r"(?P<number>[+\-▲△ーｰ―—]? ?[\d.,][\d.,'’ ]*?(?:[eE][+-]?\d+)?)"
    rf" ?(?P<unit>{UNIT})? ?(?P<after>未満|以下|미만|이하|以上|超過?|이상|초과)?(?P<flag> ?(?:※\d?|\*+))?"
)
_USUAL = re.compile(r"[+-]?\d{1,15}(?:([.,])(?!\d{3}$)\d{1,15})?", re.ASCII)  # 1,250 needs more thought
_MINUTES = re.compile(r"(?:(\d{1,4})° ?)?(?<![\d.])(\d\d?)['′](?: ?(\d+)[\"″])?")
_LONGEST = 60


class Quantity(NamedTuple):
    """`side` is -1 or 1 for a value that is only known to lie below or above `value`."""

    value: Decimal
    unit: str = ""
    side: int = 0
    annotated: bool = False  # 10.2※, or the later value of 10.2→10.1


def narrow(text: str) -> str:
    """Full-width letters and the many dashes and spaces as their plain forms, without padding."""
    return text.translate(_NARROW).strip()


def in_degrees(text: str) -> str:
    """Each 30°15′ as 30.25°."""

    def decimal(found: re.Match[str]) -> str:
        degrees, minutes, seconds = (Decimal(part or 0) for part in found.groups())
        return f"{round(degrees + minutes / 60 + seconds / 3600, 12).normalize():f}°"

    return _MINUTES.sub(decimal, text)


def read_number(text: str, decimal_mark: DecimalMark = ".") -> Decimal | None:
    """The number that the whole text spells, or None."""
    plain = _SPACED_SIGN.sub(r"\1", _NEGATIVE.sub("-", narrow(text)))
    return Decimal(plain.translate(_PLAIN[decimal_mark])) if _NUMBER[decimal_mark].fullmatch(plain) else None


def read_quantity(text: str, decimal_mark: DecimalMark = ".") -> Quantity | None:
    """A number as a cell may hold it: with a unit, a bound such as <0.01, a footnote mark or a correction."""
    if usual := _USUAL.fullmatch(text):  # at a tenth of the cost
        return Quantity(Decimal(text.replace(",", "."))) if usual[1] in (None, decimal_mark) else None
    if len(text) > _LONGEST:
        return None
    earlier, arrow, plain = narrow(text).removeprefix("'").rpartition("→")
    found = _QUANTITY.fullmatch((in_degrees(plain) if "°" in plain else plain).strip())
    if not found or (arrow and read_quantity(earlier, decimal_mark) is None):
        return None
    value = read_number((found["sign"] or "") + found["number"], decimal_mark)
    if value is None or abs(value.adjusted()) > 307:
        return None
    bound = found["before"] or found["after"]
    side = 0 if not bound else -1 if bound[0] in "<≤" or bound in ("未満", "以下", "미만", "이하") else 1
    return Quantity(value, plain_unit(found["unit"] or found["currency"] or ""), side, bool(arrow or found["flag"]))


def decimal_mark_shown(text: str) -> DecimalMark | None:
    """The only decimal mark with which the text is a number. 1,250 shows none."""
    by_point, by_comma = read_quantity(text, "."), read_quantity(text, ",")
    return None if (by_point is None) == (by_comma is None) else "." if by_comma is None else ","
