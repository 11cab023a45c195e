"""The one reader of typed numbers."""

import re
from decimal import Decimal

_NARROW = str.maketrans("０１２３４５６７８９．，＋－−▲", "0123456789.,+---")
_NUMBER = re.compile(r"[+-]?(\d{1,3}(,\d{3})+|\d+|(?=\.\d))(\.\d*)?([eE][+-]?\d{1,3})?", re.ASCII)


def read_number(text: str) -> Decimal | None:
    """The number that the whole text spells, or None."""
    plain = text.strip().translate(_NARROW)
    return Decimal(plain.replace(",", "")) if _NUMBER.fullmatch(plain) else None
