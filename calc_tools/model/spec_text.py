"""The one reader of specs, as drawings and inspection forms write them."""

import re
from dataclasses import replace
from decimal import Decimal

from calc_tools.model.numbers import DecimalMark, in_degrees, narrow, read_number
from calc_tools.model.spec import Spec
from calc_tools.model.units import UNIT, plain_unit, unit_factor

_NUMBER = r"(?:\d+(?:[.,]\d+)*|\.\d+)(?:[eE][+-]?\d{1,2})?"
_SYMBOL = r"(?:S?[φΦøØ⌀ϕфRr]|[□CtTLWHD]=?|Ra|Rz|Ry|Rmax|pH|HR[ABC]|H[VBS]|HBW|dia\.?)"
_COUNT = re.compile(rf"^\d+ ?(?:[-×xX] ?(?={_SYMBOL})|[×xX] ?(?=\d))")  # the 2 of 2-φ5


def _value(name: str, sign: str = "[+-]?") -> str:
    return rf"(?:{_SYMBOL} ?)?(?P<{name}>{sign} ?{_NUMBER}) ?(?P<{name}_unit>{UNIT})?"


_A, _B, _NOMINAL = _value("a"), _value("b"), _value("nominal")
_COMMA = r"(?: ?,(?!\d) ?|(?<=\.\d),|(?<=\.\d\d),)"  # between two numbers, and not within one of 1,000-1,500
_UNIT_AFTER = rf" ?[(\[]?(?P<unit>{UNIT})?[)\]]?"
_AT_MOST, _UNDER = r"以下|以内|이하|이내|(?i:max(?:imum)?\.?|or less|or below)", r"未満|미만"
_AT_LEAST, _OVER = r"以上|이상|(?i:min(?:imum)?\.?|or more|or above)", r"超過?|超え|초과"
# Each is compiled when it is first tried, since most files hold no spec.
_FORMS = [
    (kind, pattern + _UNIT_AFTER)
    for kind, pattern in (
        ("both", rf"(?:{_NOMINAL})? ?\(?± ?{_value('a', '')}\)?"),
        ("offsets", rf"{_NOMINAL} ?\(?{_value('a', '[+-]')}(?: ?[/~] ?|{_COMMA}| |(?=[+-])){_B}\)?"),
        ("offsets", rf"{_NOMINAL}[ (]+(?P<a>0(?:\.0+)?) ?[/, ] ?{_value('b', '[+-]')}\)?"),
        ("offsets", rf"{_value('a', '[+-]?')} ?/ ?{_value('b', '(?:[+-]|(?=0(?![.0-9])))')}"),
        ("offsets", rf"{_NOMINAL} ?{_value('a', '[+]')}"),
        ("range", rf"{_A} ?(?:~|-|—|―|ー|to|\.\.\.?|…|から|bis) ?{_B}"),
        ("range", rf"{_A} ?(?:{_AT_LEAST}|(?P<over>{_OVER}))[ ,、~/]*{_B} ?(?:{_AT_MOST}|(?P<under>{_UNDER}))"),
        ("range", rf"{_A} ?(?:≤|(?P<over><)) ?[^\d<≤]{{1,8}} ?(?:≤|(?P<under><)) ?{_B}"),
        ("range", rf"(?i:min\.?) ?{_A}[ ,/~]*(?i:max\.?) ?{_B}"),
        ("upper", rf"{_B} ?(?:{_AT_MOST}|(?P<under>{_UNDER})|↓)"),
        ("upper", rf"(?:{_SYMBOL} ?)?(?:≤|~|(?i:max(?:imum)?\.?|up to|NMT)|最大|上限|최대|상한|(?P<under><))[ :]?{_B}"),
        ("lower", rf"{_A} ?(?:{_AT_LEAST}|(?P<over>{_OVER})|~|↑)"),
        ("lower", rf"(?:{_SYMBOL} ?)?(?:≥|(?i:min(?:imum)?\.?|at least|NLT)|最小|下限|최소|하한|(?P<over>>))[ :]?{_A}"),
    )
]
_RESPELT = (("+/-", "±"), ("+-", "±"), ("<=", "≤"), (">=", "≥"), ("▲", "-"), ("のこと", ""), ("であること", ""))


def read_spec(text: str, decimal_mark: DecimalMark = ".", unit: str = "") -> Spec | None:
    """The limits that the whole text spells, or None.

    A bare number, a reference dimension and a fit such as φ10H7 give none: a limit is never guessed. Nor does 50±5%
    where the readings' `unit` is itself %. A tolerance without a nominal gives limits about zero and no target.
    """
    if len(text) > 80 or not re.search(r"\d", text) or re.fullmatch(r"\d+([-/])\d+\1\d+", text):
        return None
    plain = " ".join(narrow(text).split())
    for written, meant in _RESPELT:
        plain = plain.replace(written, meant)
    plain = in_degrees(_COUNT.sub("", plain))
    for kind, pattern in _FORMS:
        if found := re.fullmatch(pattern, plain):
            return _spec(kind, found.groupdict(), decimal_mark, unit)
    return None


def read_nominal(text: str, decimal_mark: DecimalMark = ".") -> Decimal | None:
    """A dimension without a tolerance: φ10, 2-R3, 25 mm."""
    found = re.fullmatch(_NOMINAL, _COUNT.sub("", narrow(text)))
    return _number(found["nominal"], decimal_mark) if found else None


def write_spec(spec: Spec) -> str:
    """The limits in a form that `read_spec` reads back."""
    below, above = "<" if spec.lower_exclusive else "≤", "<" if spec.upper_exclusive else "≤"
    if spec.lower is None:
        return "" if spec.upper is None else f"{above} {spec.upper:f}"
    if spec.upper is None:
        return f"{'>' if spec.lower_exclusive else '≥'} {spec.lower:f}"
    if spec.lower_exclusive or spec.upper_exclusive:
        return f"{spec.lower:f} {below} x {above} {spec.upper:f}"
    return f"{spec.lower:f} ~ {spec.upper:f}"


def shifted(spec: Spec, by: Decimal) -> Spec:
    lower, upper, target = (None if each is None else each + by for each in (spec.lower, spec.upper, spec.target))
    return replace(spec, lower=lower, upper=upper, target=target)


def in_unit(spec: Spec, unit: str) -> Spec:
    """The spec in the readings' unit, where the two convert."""
    factor = unit_factor(spec.unit, unit)
    if factor is None or factor == 1:
        return spec
    lower, upper, target = (None if each is None else each * factor for each in (spec.lower, spec.upper, spec.target))
    return replace(spec, lower=lower, upper=upper, target=target, unit=unit)


def _number(text: str, decimal_mark: DecimalMark) -> Decimal | None:
    """0,05 can only be a decimal, whatever mark the rest of the sheet uses."""
    usual = read_number(text, decimal_mark)
    return usual if usual is not None else read_number(text, "," if decimal_mark == "." else ".")


def _spec(kind: str, parts: dict[str, str | None], decimal_mark: DecimalMark, readings_unit: str) -> Spec | None:
    units = {name: plain_unit(parts.get(f"{name}_unit") or "") for name in ("nominal", "a", "b")}
    if readings_unit == "mm" and units["a"] == "μm" and parts.get("nominal"):
        units["nominal"] = units["nominal"] or "mm"  # 10±5μm on a size in millimetres
    relative = bool(parts.get("nominal")) and "%" in (units["a"], units["b"]) and units["nominal"] != "%"
    if relative and readings_unit == "%":
        return None
    named = [units["nominal"]] if relative else list(units.values())
    unit = next(filter(None, named), plain_unit(parts["unit"] or ""))
    values: dict[str, Decimal] = {}
    for name in units:
        if text := parts.get(name):
            value = _number(text, decimal_mark)
            factor = (
                values["nominal"].copy_abs() / 100 if relative and name != "nominal" else unit_factor(units[name], unit)
            )
            if value is None or factor is None:
                return None
            values[name] = value * factor
    lower, upper, nominal = values.get("a"), values.get("b"), values.get("nominal")
    if kind in ("both", "offsets"):
        other = -values["a"] if kind == "both" else values.get("b", Decimal(0))
        lower, upper = sorted((nominal or 0) + offset for offset in (values["a"], other))
    if lower is not None and upper is not None and lower >= upper:
        return None
    return Spec(lower, upper, nominal, bool(parts.get("over")), bool(parts.get("under")), unit)
