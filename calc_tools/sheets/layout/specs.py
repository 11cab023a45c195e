"""Put a spec together from its parts: text, nominal, tolerances, or upper and lower limits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from calc_tools.model.marks import read_mark
from calc_tools.model.numbers import DecimalMark, read_quantity
from calc_tools.model.spec import Spec
from calc_tools.model.spec_text import read_nominal, read_spec, shifted
from calc_tools.model.units import unit_factor

_PLACEHOLDER = re.compile(r"9{3,}(\.9*0*)?")  # a measuring machine's way to say that there is no limit


@dataclass(frozen=True)
class Part:
    role: str  # one of words.SPEC_PARTS
    text: str
    cell: str
    unit: str = ""  # from the part's label: 公差(μm)


@dataclass(frozen=True)
class Setting:
    """What helps to read the parts."""

    decimal_mark: DecimalMark
    unit: str
    typical: float | None  # the readings' median
    unsigned: bool = False  # the form writes lower tolerances without their minus


def assemble(parts: Sequence[Part], setting: Setting) -> tuple[Spec | None, Spec | None]:
    """The spec and the in-house limits."""
    given = [part for part in parts if part.text and read_mark(part.text) not in ("missing", "error")]
    house = [replace(x, role=x.role.removeprefix("house").lstrip("_") or "spec") for x in given if "house" in x.role]
    own = [part for part in given if "house" not in part.role]
    return _spec(own, setting), _spec(house + [x for x in own if x.role == "nominal"], setting) if house else None


def is_unsigned(pairs: Sequence[Sequence[Part]], decimal_mark: DecimalMark) -> bool:
    """Whether no lower tolerance has a minus, though some must be meant to."""
    found = [
        [
            _number(part, decimal_mark, "")
            for role in ("upper_offset", "lower_offset")
            for part in parts
            if part.role == role
        ]
        for parts in pairs
    ]
    known = [(each[0], each[1]) for each in found if len(each) == 2 and each[0] is not None and each[1] is not None]
    return all(lower >= 0 for _, lower in known) and any(lower >= upper and lower > 0 for upper, lower in known)


def _spec(parts: list[Part], setting: Setting) -> Spec | None:
    spec = _written(parts, setting) if parts else None
    if spec is None or (spec.lower is not None and spec.upper is not None and spec.lower >= spec.upper):
        return None
    return replace(spec, source=parts[0].cell)


def _number(part: Part, decimal_mark: DecimalMark, unit: str) -> Decimal | None:
    quantity = read_quantity(part.text, decimal_mark) or read_quantity(part.text, "," if decimal_mark == "." else ".")
    if quantity is None:
        return read_nominal(part.text, decimal_mark)
    factor = unit_factor(quantity.unit or part.unit, unit)
    return None if factor is None else Decimal(f"{quantity.value:.12g}") * factor


def _written(parts: list[Part], setting: Setting) -> Spec | None:
    def read(text: str) -> Spec | None:
        return read_spec(text, setting.decimal_mark, setting.unit)

    def numbers(*roles: str) -> list[Decimal]:
        found = (
            _number(x, setting.decimal_mark, setting.unit)
            for x in parts
            if x.role in roles and (x.role in ("upper", "lower") or not read(x.text))
        )
        return [each for each in found if each is not None]

    loose = numbers("spec")
    nominal = next(iter(numbers("nominal") or loose), None)
    sided = _sided(numbers("upper", "upper_offset"), numbers("lower", "lower_offset"), nominal, parts, setting)
    if sided:
        return sided
    stated = [x for x in parts if x.role in ("spec", "nominal", "tolerance")]
    joined = " ".join(x.text for x in stated)
    if (
        len(stated) > 1
        and not any(x.unit for x in stated)
        and len(loose) + len(numbers("tolerance")) < 3
        and (spec := read(joined))
    ):
        return spec
    whole = [(x, spec) for x in stated if (spec := read(x.text))]
    if whole:
        part, spec = whole[0]
        if (len(whole) == 2 and spec.lower is None != whole[1][1].lower) or (
            len(whole) == 2 and spec.upper is None and whole[1][1].upper is not None
        ):
            low, high = sorted((each for _, each in whole), key=lambda each: each.lower is None)
            return replace(low, upper=high.upper, upper_exclusive=high.upper_exclusive)
        spec = replace(spec, unit=spec.unit or part.unit)
        two_sided = spec.lower is not None and spec.upper is not None
        if (
            nominal
            and two_sided
            and spec.target is None
            and _are_offsets([spec.lower, spec.upper], nominal, setting, True)
        ):
            factor = abs(nominal) / 100 if spec.unit == "%" != setting.unit else unit_factor(spec.unit, setting.unit)
            if factor is None:
                return None
            assert spec.lower is not None and spec.upper is not None
            return shifted(Spec(spec.lower * factor, spec.upper * factor, Decimal(0)), nominal)
        return replace(spec, target=nominal if spec.target is None else spec.target)
    offsets = numbers("tolerance") or (loose if numbers("nominal") else loose[1:])
    if (
        len(loose) == 2
        and not numbers("nominal", "tolerance")
        and not _are_offsets(loose[1:], loose[0], setting, False)
    ):
        return Spec(min(loose), max(loose))
    if nominal is None or not offsets:
        return None
    if len(offsets) == 1:
        # A tolerance on a nominal of zero is one of form or position, which has no lower limit.
        one_sided = (
            nominal == 0
            and (setting.typical or 0) > 0
            and all(x.role != "tolerance" or "±" not in x.unit for x in parts)
        )
        offsets = [Decimal(0), offsets[0]] if one_sided or offsets[0] < 0 else [-offsets[0], offsets[0]]
    if not _are_offsets(offsets[:2], nominal, setting, True):
        return Spec(min(offsets[:2]), max(offsets[:2]), nominal)
    return Spec(nominal + min(offsets[:2]), nominal + max(offsets[:2]), nominal)


def _sided(
    uppers: list[Decimal], lowers: list[Decimal], nominal: Decimal | None, parts: list[Part], setting: Setting
) -> Spec | None:
    upper, lower = (next(iter(each), None) for each in (uppers, lowers))
    if upper is None and lower is None:
        return None
    said = any(part.role.endswith("offset") for part in parts)
    if said:
        upper, lower = (None if x is None or _PLACEHOLDER.fullmatch(f"{abs(x):f}") else x for x in (upper, lower))
        if upper is None and lower is None:
            return None
    plain = [part.role for part in parts if part.role in ("upper", "lower")]
    if said and len(plain) == 2:  # the limits are given as well
        return _written([part for part in parts if not part.role.endswith("offset")], setting)
    exclusive = {x.role: bool(re.search("未満|미만|超|초과|[<>＜＞](?!=)", x.text)) for x in parts}
    if nominal is not None and _are_offsets([upper, lower], nominal, setting, said):
        if lower is not None and lower > 0 and (setting.unsigned or (upper is not None and lower >= upper)):
            lower = -lower
        return shifted(Spec(lower, upper, Decimal(0)), nominal)
    return Spec(lower, upper, nominal, exclusive.get("lower", False), exclusive.get("upper", False))


def _are_offsets(sides: Sequence[Decimal | None], nominal: Decimal, setting: Setting, said: bool) -> bool:
    """上限 +0.1 beside 基準 10 is an offset, and 上限 10.1 a limit. `said` is that the label calls it a tolerance."""
    values = [float(side) for side in sides if side is not None]
    centre = float(nominal)
    if len(values) == 2 and min(values) <= centre <= max(values):
        return said and min(values) <= 0
    if (
        len(values) == 2
        and setting.typical is not None
        and min(values) <= setting.typical <= max(values)
        and min(values) > 0
    ):
        return False
    if len(values) == 2 or said:
        return said or max(map(abs, values)) < abs(centre) / 2 or min(values) <= 0
    return abs(values[0]) < abs(centre) / 2
