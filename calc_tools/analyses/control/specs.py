"""Which limits judge a column, where they came from, and whether they can be meant for it."""

from dataclasses import replace
from decimal import Decimal
from typing import Annotated

import numpy as np

from calc_tools.analyses.declaration import Exact, Param, Params, Words
from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import NeedsInput
from calc_tools.model.report import Check
from calc_tools.model.spec import Spec
from calc_tools.model.spec_text import in_unit, read_spec, shifted
from calc_tools.model.table import Column
from calc_tools.model.units import unit_factor

_FAR = 20  # tolerances between the spec and every reading
_FAR_RATIO = 300  # between a lone limit and the readings; mm against µm is 1,000


class SpecParams(Params):
    lsl: Annotated[
        Exact | None,
        Param(
            msg("Lower spec limit"),
            words=Words(
                "規格下限, 下限規格, 下限, 下限値, 規格下限値, LSL, SL",
                "lsl, lower spec limit, lower spec, lower limit, lower tolerance",
                "규격 하한, 하한 규격, 하한, 하한값, 하한치, LSL",
            ),
        ),
    ] = None
    usl: Annotated[
        Exact | None,
        Param(
            msg("Upper spec limit"),
            words=Words(
                "規格上限, 上限規格, 上限, 上限値, 規格上限値, USL, SU",
                "usl, upper spec limit, upper spec, upper limit, upper tolerance",
                "규격 상한, 상한 규격, 상한, 상한값, 상한치, USL",
            ),
        ),
    ] = None
    target: Annotated[
        Exact | None,
        Param(
            msg("Target"),
            words=Words(
                "目標値, 目標, 狙い値, ねらい値, 狙い, 基準値, 呼び寸法",
                "target, nominal, aim",
                "목표값, 목표치, 목표, 기준값",
            ),
        ),
    ] = None
    spec: Annotated[
        str | None,
        Param(
            msg("Spec, as written"),
            words=Words(
                "規格, 規格値, 公差, 許容差, スペック, 片側規格",
                "spec, specs, specification, tolerance",
                "규격, 스펙, 공차, 허용차",
            ),
        ),
    ] = None

    @property
    def spec_given(self) -> bool:
        return any(each is not None for each in (self.lsl, self.usl, self.spec))


def with_sides(spec: Spec | None, lower: Decimal | None, upper: Decimal | None) -> Spec | None:
    """A typed limit replaces that side alone, so that the sheet's other limit still judges."""
    if lower is not None:
        spec = replace(spec or Spec(), lower=lower, lower_exclusive=False, source="")
    if upper is not None:
        spec = replace(spec or Spec(), upper=upper, upper_exclusive=False, source="")
    return spec


def checked(spec: Spec | None, column: Column, parameter: str = "lsl") -> Spec | None:
    """In the unit of the readings, or None if there is no limit."""
    if spec is None or (spec.lower is None and spec.upper is None):
        return None
    if spec.lower is not None and spec.upper is not None and spec.lower > spec.upper:
        text = msg("The limits of {column} are the wrong way round: the lower, {lower}, is over the upper, {upper}.")
        raise NeedsInput(text.fill(column=column.name, lower=spec.lower, upper=spec.upper), parameter)
    if unit_factor(spec.unit, column.unit) is None:
        text = msg("The spec is in {spec_unit}, but {column} is in {unit}. Give the spec in the unit of the readings.")
        raise NeedsInput(text.fill(spec_unit=spec.unit, column=column.name, unit=column.unit), "spec")
    return in_unit(spec, column.unit)


def _written_spec(column: Column, text: str, target: Decimal | None) -> Spec:
    spec = checked(read_spec(text, unit=column.unit), column, "spec")
    if spec is None:
        said = msg(
            "“{text}” could not be read as a spec. Write it like 10±0.05, or 9.95~10.05 with the lower limit first."
        )
        raise NeedsInput(said.fill(text=text), "spec")
    bare_tolerance = spec.target is None and spec.lower is not None and spec.lower == -(spec.upper or 0)
    return shifted(spec, target) if bare_tolerance and target else spec


def chosen_spec(column: Column, params: SpecParams) -> Spec | None:
    """The sheet's spec, as far as the user has not typed another."""
    spec = column.spec if params.spec is None else _written_spec(column, params.spec, params.target)
    spec = with_sides(spec and in_unit(spec, column.unit), params.lsl, params.usl)
    if spec and params.target is not None:
        spec = replace(spec, target=params.target)
    return checked(spec, column)


def no_spec(names: Shown) -> NeedsInput:
    return NeedsInput(
        msg("What is the spec of {column}? Give one limit or both, such as 10±0.05.", column=names), "spec"
    )


def sides_of(spec: Spec) -> tuple[float | None, float | None]:
    return None if spec.lower is None else float(spec.lower), None if spec.upper is None else float(spec.upper)


def spec_source(spec: Spec, column: Column, params: SpecParams) -> Check:
    own, written = column.spec, params.spec and read_spec(params.spec, unit=column.unit)
    if written and unit_factor(written.unit, column.unit) != 1:
        source = msg("typed in {spec_unit} and converted to {unit}", spec_unit=written.unit, unit=column.unit)
    elif own is None:
        source = msg("as typed")
    elif params.spec_given and (own.lower, own.upper) != (spec.lower, spec.upper):
        source = msg("as typed; the table has {spec}", spec=own.in_words())
    else:
        source = msg("from cell {cell}", cell=own.source) if own.source else msg("as set for this table")
    return Check(
        "info", msg("Spec of {column}: {spec} ({source}).", column=column.name, spec=spec.in_words(), source=source)
    )


def unit_doubt(spec: Spec, column: Column, values: Floats) -> Check | None:
    """Set where the readings are so far from the limits that the two are unlikely to share a unit or an origin."""
    if not len(values):
        return None
    (lower, upper), lowest, highest = sides_of(spec), float(values.min()), float(values.max())
    if lower is not None and upper is not None:
        far = max(lower - highest, lowest - upper) > _FAR * (upper - lower) > 0 or (
            lower > 0 and 0 < highest < lower / 20
        )
    else:
        limit, size = abs(lower or upper or 0), max(-lowest, highest)
        far = limit > 0 and size > 0 and not 1 / _FAR_RATIO < size / limit < _FAR_RATIO
    if not far:
        return None
    text = msg(
        "The readings of {column} are near {typical}, far from the spec, {spec}. The spec may be in another unit.",
        column=column.name, typical=Num(float(np.median(values)), column.decimals, column.unit), spec=spec.in_words(),
    )  # fmt: skip
    return Check("warning", text, msg("Check the units, and whether the readings are offsets from the nominal size."))


def failure_formula(spec: Spec | None, sides: str = "<>", readings: str = "{x}") -> str | None:
    """Excel's count of the readings beyond these sides, at 12 significant digits as Kenzan judges."""
    if spec is None:
        return None
    terms = [
        f"SUMPRODUCT(--(ROUND({readings},{11 - (limit.adjusted() if limit else -4)}){side}{'=' * exclusive}{limit:f}))"
        for side, limit, exclusive in (("<", spec.lower, spec.lower_exclusive), (">", spec.upper, spec.upper_exclusive))
        if limit is not None and side in sides
    ]
    return "+".join(terms) or None
