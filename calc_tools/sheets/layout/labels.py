"""A header's text taken apart: 外径 φ10±0.05 (mm)."""

import re
from typing import NamedTuple

from calc_tools.model.numbers import DecimalMark, narrow
from calc_tools.model.spec import Spec
from calc_tools.model.spec_text import read_spec
from calc_tools.model.units import is_unit, plain_unit
from calc_tools.sheets.words import means

_BRACKETS = re.compile(r"(.*\S)\s*[(\[（［【〔]([^(\[（［【〔]+)[)\]）］】〕]", re.DOTALL)
_UNIT_LABEL = re.compile(r"(?:単位|단위|unit|in) ?[: ] ?", re.I)
_SPEC_LABEL = re.compile(r"^(?:規格値?|基準値?|규격|기준|spec\.?) ?:? ?", re.I)
_SPACED_OUT = re.compile(r"[぀-鿿가-힣](?:\s+[぀-鿿가-힣])+")
_SPEC_SIGN = re.compile(r"[±≤≥<>]|\+/?-|\+ ?\d|以[上下内]|未満|이[상하내]|미만|max|min|[.,]\d.*[~-]|~|\d to \d", re.I)


class Label(NamedTuple):
    name: str
    unit: str = ""
    spec: Spec | None = None


def one_line(text: str) -> str:
    """Without line breaks, or the spaces of 検 査 日."""
    return "".join(text.split()) if _SPACED_OUT.fullmatch(text) else " ".join(text.split())


def unit_in(text: str) -> str:
    """The unit that a cell holds alone, with or without brackets."""
    plain = _UNIT_LABEL.sub("", narrow(text).strip("()[]【】〔〕 "))
    return plain_unit(plain) if is_unit(plain) else ""


def read_label(text: str, decimal_mark: DecimalMark = ".") -> Label:
    name, unit, spec = text.strip(), "", read_spec(text, decimal_mark) if "±" in text else None
    for _ in range(2):
        found = _BRACKETS.fullmatch(name)
        if (found and not spec and (spec := _spec_in(found[2], decimal_mark))) or (
            found and not unit and (unit := unit_in(found[2]) or _unusual_unit(found[2]))
        ):
            name = found[1]
        elif not spec and len(name) < 80:
            for gap in re.finditer(r"[\s:：]+|(?<=[぀-鿿가-힣])(?=[φΦ\d])", name):
                if gap.start() and (spec := _spec_in(name[gap.end() :], decimal_mark)):
                    name = name[: gap.start()]
                    break
    found = re.fullmatch(r"(.*[^\s/])(?:\s*\n|\s+/\s*|(?<![\x00-\x7f])\s+)(\S+)", name, re.DOTALL)
    if found and not unit and (len(found[2]) > 1 or found[2] in "g%℃") and found[2][0] < "぀" and unit_in(found[2]):
        name, unit = found[1], unit_in(found[2])
    return Label(one_line(name), unit or (spec.unit if spec else ""), spec)


def _spec_in(text: str, decimal_mark: DecimalMark) -> Spec | None:
    plain = _SPEC_LABEL.sub("", narrow(text))
    return read_spec(plain, decimal_mark) if _SPEC_SIGN.search(plain) else None


def _unusual_unit(text: str) -> str:
    """個/h, mg/100g, or a unit in capitals. Other words in brackets, such as (left), are part of the name."""
    plain = narrow(text)
    if plain == "G":  # grams in capitals, or an acceleration
        return plain
    if len(plain) > 1 and plain.isupper() and is_unit(plain.lower()):
        return plain_unit(plain.lower())
    parts = re.split(r"[/·・]\d*", plain)
    return plain if len(parts) > 1 and any(map(is_unit, parts)) and not means(plain, "verdict", "date") else ""
