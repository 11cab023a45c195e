"""Numbers with what stands beside them: a unit, a comparison, a range, a tolerance, or the name of an option."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from calc_tools.analyses.registry import find_analysis
from calc_tools.assistant.interpreter.dates import whole_number
from calc_tools.assistant.interpreter.lexicon import Declared, Senses
from calc_tools.assistant.interpreter.mentions import Mention, Span
from calc_tools.assistant.interpreter.patterns import Rule
from calc_tools.model.request import Operator
from calc_tools.model.spec_text import read_spec
from calc_tools.model.units import is_unit

_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_OFFSETS = re.compile(
    rf"{_NUMBER} ?\(?(?:\+{_NUMBER}(?: ?/ ?| ?(?=-)| (?=0(?![.\d])))[-+]?{_NUMBER}|-{_NUMBER} ?/ ?[-+]{_NUMBER})\)?"
)
UNIT_WORDS = {
    "mm": "ミリ 밀리 미리 millimeter millimetre", "μm": "ミクロン 마이크론 미크론 micron", "cm": "センチ 센티",
    "g": "グラム 그램 gram", "kg": "キログラム kilogram", "%": "パーセント 퍼센트 프로 percent", "in": "inch inche",
}  # fmt: skip
_UNITS = {word: unit for unit, words in UNIT_WORDS.items() for word in words.split()}
_BY_ORDER: dict[str, Operator] = {"highest": "over", "lowest": "under"}
OPPOSITES: dict[Operator, Operator] = {
    "is": "is_not", "between": "not_between", "over": "at_most", "at_least": "under",
    "is_not": "is", "not_between": "between", "at_most": "over", "under": "at_least",
}  # fmt: skip


class Bound(NamedTuple):
    """One side, or with "between" both. It may turn out to be a spec or a condition."""

    op: Operator
    values: tuple[Decimal, ...]


def offset_specs(text: str) -> Iterator[Span]:
    """10 +0.05/-0.02."""
    for found in _OFFSETS.finditer(text):
        if senses := _as_spec(found[0]):
            yield *found.span(), senses


def _as_spec(written: str) -> Senses | None:
    spec = read_spec(written)
    if spec is None or spec.lower is None or spec.upper is None:
        return None
    return {"bounds": (Bound("between", (spec.lower, spec.upper)),), "in_unit": spec.unit, "written": written}


def _with_unit(number: Mention, unit: Mention) -> Senses | None:
    glued = number.end == unit.start
    if number.has("in_unit", "counted") or (not glued and unit.has("filler", "level", "column", "analysis", "ordinal")):
        return (
            None
            if "table" in unit or unit.text.lower() in ("in", "a") or "filler" not in unit
            else _measured(number, unit)
        )
    return None if unit.has("period", "counter") else _measured(number, unit)


def _measured(number: Mention, unit: Mention) -> Senses:
    return {"number": number["number"], "in_unit": _UNITS.get(unit.text.lower().removesuffix("s"), unit.text)}


def _counted(number: Mention, counter: Mention) -> Senses | None:
    if number.has("in_unit", "counted") or (counter.text in ("st", "nd", "rd", "th") and number.end < counter.start):
        return None
    if "column" in counter and "filler" not in counter:
        return None
    return {"number": number["number"], "counted": counter.text.lower()}


def _unit_of(*mentions: Mention) -> str | None:
    """None where they differ."""
    units = {mention["in_unit"] for mention in mentions if mention.get("in_unit")}
    return None if len(units) > 1 else units.pop() if units else ""


def _bound(op: Operator, *numbers: Mention) -> Senses | None:
    unit = _unit_of(*numbers)
    if unit is None or any(number.text.lower() == "one" for number in numbers):
        return None
    return {"bounds": (Bound(op, tuple(number["number"] for number in numbers)),), "in_unit": unit}


def _limit(word: Mention, number: Mention) -> Senses | None:
    bound = None if "counted" in number else _bound(word["limit_word"], number)
    return bound and bound | {"spec": True}


def _two_limits(word: Mention, first: Mention, _: Mention, last: Mention) -> Senses | None:
    """ "Limits 9.9 and 10.1", "outside 9.9 and 10.1"."""
    bound = _bound("between", first, last) if first["number"] < last["number"] else None
    return bound and word.senses | bound


def _said_of(word: Mention, number: Mention) -> Senses | None:
    """ "Must not exceed 5" is a spec as well as a bound."""
    bound = _bound(word.get("bound_before") or word["bound_after"], number)
    return bound and bound | {kind: word[kind] for kind in ("spec", "part") if kind in word}


def _compared(word: Mention, number: Mention) -> Senses | None:
    """As in "warmer than 24" and 「24より高かった」."""
    op = _BY_ORDER.get(word["order"])
    bound = _bound(op, number) if op and "sort" not in word else None
    return bound and bound | {kind: word[kind] for kind in ("part",) if kind in word}


def _restated(word: Mention, bounds: Mention) -> Senses | None:
    """「최소 5.2 이상」 says one thing twice."""
    return bounds.senses | {"spec": True} if [each.op for each in bounds["bounds"]] == [word["limit_word"]] else None


def _tolerance(nominal: Mention, _: Mention, tolerance: Mention) -> Senses | None:
    units = [unit if is_unit(unit := each.get("in_unit", "")) else "" for each in (nominal, tolerance)]
    return _as_spec(f"{nominal['number']}{units[0]}±{tolerance['number']}{units[1]}")


def _both_sides(first: Mention, link: Mention | None, second: Mention) -> Senses | None:
    """9.9以上10.1未満; and under 9.9 or over 10.1."""
    bounds, unit = first["bounds"] + second["bounds"], _unit_of(first, second)
    lower = [each for each in bounds if each.op in ("over", "at_least")]
    upper = [each for each in bounds if each.op in ("under", "at_most")]
    if len(bounds) != 2 or not lower or not upper or unit is None:
        return None
    if lower[0].values <= upper[0].values:
        return None if link and "or" in link else {"bounds": (lower[0], upper[0]), "in_unit": unit}
    if (lower[0].op, upper[0].op) != ("over", "under"):
        return None
    return {"bounds": (Bound("not_between", upper[0].values + lower[0].values),), "in_unit": unit}


def _setting(cue: Mention, number: Mention) -> Senses | None:
    def takes_it(target: Declared) -> bool:
        parameter = next(each for each in find_analysis(target.analysis).parameters if each.name == target.parameter)
        return parameter.type == "number" or (parameter.type == "integer" and whole_number(number, 0) is not None)

    if "column" in cue or not (targets := tuple(filter(takes_it, cue["cue"]))):
        return None
    kept = {kind: cue[kind] for kind in ("sort", "order", "analysis") if kind in cue and "sort" in cue}
    return {"setting": targets, "value": number["number"], "in_unit": number.get("in_unit", "")} | kept


def _sigmas(number: Mention, word: Mention) -> Senses | None:
    is_sigma = word.text.lower() in ("σ", "sigma", "シグマ", "시그마", "sd") and not number.has("counted", "in_unit")
    glued = number.end == word.start or word.text.isascii()
    return {"sigmas": number["number"]} if is_sigma and glued and 0 < number["number"] <= 6 else None


def _top(word: Mention, number: Mention) -> Senses | None:
    count = whole_number(number)
    return (
        word.senses | {"how_many": count}
        if count and "in_unit" not in number and word.has("order", "analysis")
        else None
    )


UNITS: list[Rule] = [("number .unit", _with_unit), ("number .counter", _counted)]


def limit_rules(about_specs: bool) -> list[Rule]:
    """Only where specs are spoken of does "max 5" set a limit."""
    as_limits: list[Rule] = [
        ("limit_word .bounds", _restated),
        ("limit_word number", lambda word, number: _limit(word, number)),
        (
            "limit_word .column number",
            lambda word, column, number: (found := _limit(word, number)) and column.senses | found,
        ),
        ("number .limit_word", lambda number, word: _limit(word, number)),
    ]
    return [
        ("number .analysis", _sigmas),
        ("number .moving", lambda number, word: word.senses if number["number"] == 1 else None),  # 1増えると
        ("plus_minus .sigmas", lambda _, sigmas: sigmas.senses | {"around_mean": True}),
        ("number plus_minus .number", _tolerance),
        ("between? number .to .number until?", lambda _, first, to, last, until: _bound("between", first, last)),
        ("between .number .and .number until?", lambda _, first, word, last, until: _bound("between", first, last)),
        ("number .and .number until", lambda first, _, last, until: _bound("between", first, last)),
        ("number bound_after", lambda number, word: _said_of(word, number)),
        ("number .than order", lambda number, _, word: _compared(word, number)),
        ("order .than .number", lambda word, _, number: _compared(word, number)),
        ("bound_before .number", _said_of),
        ("spec|outside number .and|comma .number", _two_limits),
        ("bounds .and|or|comma? .bounds", _both_sides),
        (
            "cue number",
            lambda cue, number: _setting(cue, number) if cue.text.isascii() or "filler" not in cue else None,
        ),
        ("cue .only .comma? number", lambda cue, _, __, number: _setting(cue, number)),  # a lower limit only, 34
        ("number cue", lambda number, cue: _setting(cue, number)),
        *(as_limits if about_specs else ()),
        ("bounds .and|or|comma? .bounds", _both_sides),
        ("sort .number", _top),
    ]
