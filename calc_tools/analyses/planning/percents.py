"""Percentages as people type them."""

from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, Field

from calc_tools.analyses.declaration import Param, Words
from calc_tools.model.display import Num, as_decimal, decimals_against, significant
from calc_tools.model.message import msg
from calc_tools.model.numbers import read_number


def _percent(given: object) -> object:
    return read_number(given.strip().rstrip("%％")) if isinstance(given, str) else given


def _high_percent(given: object) -> object:
    number = _percent(given)
    return as_decimal(float(number)) * 100 if isinstance(number, float | Decimal) and number < 1 else number


Percent = Annotated[float, Field(gt=0, lt=100), BeforeValidator(_percent)]
# Nobody means a confidence of under 1%, so here 0.95 is 95%.
HighPercent = Annotated[float, Field(ge=50, le=99.9999), BeforeValidator(_high_percent)]
Confidence = Annotated[
    HighPercent,
    Param(
        msg("Confidence (%)"),
        words=Words("信頼水準, 信頼度, 信頼率", "confidence, confidence level", "신뢰수준, 신뢰도"),
    ),
]


def percent(share: float, digits: int = 3) -> Num:
    """A share as a percentage that never rounds to a certainty."""
    decimals = decimals_against(100 * share, min(significant(100 * share, digits), 6), 100)
    return Num(100 * share, min(decimals, 6), "%")
