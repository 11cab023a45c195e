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
    never_negative: bool = False  # of the readings
    unsigned: bool = False  # the form writes lower tolerances without their minus


def assemble(parts: Sequence[Part], setting: Setting) -> tuple[Spec | None, Spec | None]:
    """The spec and the in-house limits."""
    given = [part for part in parts if part.text and read_mark(part.text) not in ("missing", "error")]
    house = [replace(x, role=x.role.removeprefix("house").lstrip("_") or "spec") for x in given if "house" in x.role]
    own = [part for part in given if "house" not in part.role]
    return _spec(own, setting), _spec(house + [x for x in own if x.role == "nominal"], setting) if house else None


def is_unsigned(specs: Sequence[Sequence[Part]], decimal_mark: DecimalMark) -> bool:
    """Whether no lower tolerance on a form has a minus, though some must be meant to."""
    setting = Setting(decimal_mark, "", None)
    pairs = [
        pair
        for parts in specs
        for pair in zip(
            _numbers(parts, setting, "upper_offset"), _numbers(parts, setting, "lower_offset"), strict=False
        )
    ]
    return all(lower >= 0 for _, lower in pairs) and any(lower >= upper and lower > 0 for upper, lower in pairs)


def _spec(parts: list[Part], setting: Setting) -> Spec | None:
    nominal = next(iter(_numbers(parts, setting, "nominal") or _numbers(parts, setting, "spec")), None)
    stated = [part for part in parts if part.role in ("spec", "nominal", "tolerance")]
    spec = (
        _from_sides(parts, nominal, setting)
        or _from_text(stated, nominal, setting)
        or _from_numbers(stated, nominal, setting)
    )
    if spec is None or (spec.lower is not None and spec.upper is not None and spec.lower >= spec.upper):
        return None
    return replace(spec, source=parts[0].cell)


def _numbers(parts: Sequence[Part], setting: Setting, *roles: str) -> list[Decimal]:
    """Those of these roles that are a number, in the readings' unit. 5以下 is one only under a side's own label."""
    found = []
    for part in (part for part in parts if part.role in roles):
        quantity = (
            read_quantity(part.text, setting.decimal_mark) or read_quantity(part.text, ",") or read_quantity(part.text)
        )
        if quantity is None:
            nominal = read_nominal(part.text, setting.decimal_mark)
            found += [] if nominal is None else [nominal]
        elif (not quantity.side or part.role in ("upper", "lower")) and (
            factor := unit_factor(quantity.unit or part.unit, setting.unit)
        ):
            found.append(Decimal(f"{quantity.value:.12g}") * factor)  # without the noise of a formula
    return found


def _from_sides(parts: list[Part], nominal: Decimal | None, setting: Setting) -> Spec | None:
    """An upper and a lower cell, which hold limits or offsets from the nominal."""
    limits = [_numbers(parts, setting, side) for side in ("lower", "upper")]
    offsets = [
        [x for x in _numbers(parts, setting, side) if not _PLACEHOLDER.fullmatch(f"{abs(x):f}")]
        for side in ("lower_offset", "upper_offset")
    ]
    said = any(offsets) and not any(limits)
    lower, upper = (next(iter(each), None) for each in (offsets if said else limits))
    if lower is None and upper is None:
        return None
    if nominal is not None and _are_offsets([lower, upper], nominal, setting, said):
        if lower is not None and lower > 0 and (setting.unsigned or (upper is not None and lower >= upper)):
            lower = -lower
        return shifted(Spec(lower, upper, Decimal(0)), nominal)
    reach = max(abs(side) for side in (lower, upper) if side is not None)
    if said and nominal is None and abs(setting.typical or 0) > 3 * reach:
        return None  # tolerances whose nominal was not found
    exclusive = {part.role for part in parts if re.search("未満|미만|超|초과|[<>＜＞](?!=)", part.text)}
    return Spec(lower, upper, nominal, "lower" in exclusive, "upper" in exclusive)


def _from_text(parts: list[Part], nominal: Decimal | None, setting: Setting) -> Spec | None:
    """A spec in one cell, spread over several as in 10 | ± | 0.05, or a tolerance beside its nominal."""
    signed = any(read_quantity(part.text) is None or part.text[0] in "+＋" for part in parts)
    if len(parts) > 1 and signed and not any(part.unit for part in parts):
        joined = read_spec(" ".join(part.text for part in parts), setting.decimal_mark, setting.unit)
        if joined:
            return joined
    read = ((part, read_spec(part.text, setting.decimal_mark, setting.unit)) for part in parts)
    specs = [replace(spec, unit=spec.unit or part.unit) for part, spec in read if spec]
    if not specs:
        return None
    spec = specs[0]
    if spec.lower is None or spec.upper is None:
        low, high = (next((x for x in specs if getattr(x, side) is not None), spec) for side in ("lower", "upper"))
        return replace(low, upper=high.upper, upper_exclusive=high.upper_exclusive, target=nominal)
    if spec.target is not None or nominal is None:
        return spec
    if not _are_offsets([spec.lower, spec.upper], nominal, setting, said=spec.lower <= 0):
        return replace(spec, target=nominal)
    if spec.unit == "%" == setting.unit:
        return None  # per cent of the nominal, or points of it
    factor = abs(nominal) / 100 if spec.unit == "%" else unit_factor(spec.unit, setting.unit)
    return None if factor is None else shifted(Spec(spec.lower * factor, spec.upper * factor, Decimal(0)), nominal)


def _from_numbers(parts: list[Part], nominal: Decimal | None, setting: Setting) -> Spec | None:
    """Plain numbers: a nominal with one tolerance or two, or two limits under one header."""
    loose, has_nominal = _numbers(parts, setting, "spec"), bool(_numbers(parts, setting, "nominal"))
    tolerances = _numbers(parts, setting, "tolerance")
    offsets = (tolerances or (loose if has_nominal else loose[1:]))[:2]
    if nominal is None or not offsets:
        return None
    if len(loose) == 2 and not has_nominal and not tolerances and not _are_offsets(offsets, nominal, setting, False):
        return Spec(min(loose), max(loose))
    if len(offsets) == 1:
        # A tolerance on a nominal of zero is one of form or position, which has no other side.
        one_sided = offsets[0] < 0 or (nominal == 0 and setting.never_negative)
        offsets = [Decimal(0) if one_sided else -offsets[0], offsets[0]]
    origin = nominal if _are_offsets(offsets, nominal, setting, True) else 0
    return Spec(origin + min(offsets), origin + max(offsets), nominal)


def _are_offsets(sides: Sequence[Decimal | None], nominal: Decimal, setting: Setting, said: bool) -> bool:
    """上限 +0.1 beside 基準 10 is an offset, and 上限 10.1 a limit. `said` is that the label calls it a tolerance."""
    values = sorted(float(side) for side in sides if side is not None)
    small = max(map(abs, values)) < abs(nominal) / 2
    if len(values) == 1:
        return said or small
    if values[0] <= nominal <= values[1]:
        return said and values[0] <= 0
    if setting.typical is not None and 0 < values[0] <= setting.typical <= values[1]:
        return False
    return said or small or values[0] <= 0
