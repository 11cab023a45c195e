"""The range that holds nearly all pieces, allowing for how few were measured."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from calc_tools.analyses.charts import histogram_bars, histogram_chart, spec_lines
from calc_tools.analyses.common.inputs import require_spread
from calc_tools.analyses.control.specs import sides_of
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import NUMBER, Analysis, Choice, Example, Param, Params, Whole, Words
from calc_tools.analyses.planning.percents import Confidence, HighPercent
from calc_tools.model.chart import vline
from calc_tools.model.display import Num, decimals_against
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import NeedsInput
from calc_tools.model.report import Check, Figure, Level, Report
from calc_tools.stats.exact import Moments, moments
from calc_tools.stats.normality import FEWEST_TO_TEST, check_normality
from calc_tools.stats.power import MOST_PIECES, smallest
from calc_tools.stats.tolerance import howe_factor, one_sided_factor, order_confidence, order_rank, two_sided_factor

_SIDES = {
    "both": Choice(msg("Both sides"), Words("両側", "two-sided, both sides", "양측")),
    "lower": Choice(msg("Lower side only"), Words("下側, 下限のみ", "lower bound, lower side", "하측, 하한만")),
    "upper": Choice(msg("Upper side only"), Words("上側, 上限のみ", "upper bound, upper side", "상측, 상한만")),
}
_ENDS = {"lower": msg("Lower bound"), "upper": msg("Upper bound")}


class ToleranceParams(Params):
    value: Annotated[str | None, Param(msg("Measurement"), NUMBER, each=True)] = None
    coverage: Annotated[
        HighPercent,
        Param(
            msg("Share of pieces to hold (%)"),
            words=Words("包含率, 割合, カバー率", "coverage, cover, of parts", "포함률, 비율"),
        ),
    ] = 99
    confidence: Confidence = 95
    sides: Annotated[Literal["both", "lower", "upper"], Param(msg("Sides"), choices=_SIDES)] = "both"
    n: Annotated[
        Whole | None, Field(ge=2, le=10_000_000), Param(msg("Or a sample size, for the factor alone"), advanced=True)
    ] = None


@dataclass(frozen=True)
class Bounds:
    readings: Readings
    moments: Moments
    normal: dict[str, float]  # by side
    ordered: dict[str, float]  # whatever the distribution; empty with too few readings
    departs: bool


def _readings(data: Data, params: ToleranceParams) -> Readings:
    names = [params.value] if params.value else [column.name for column in data.table.characteristics]
    if len(names) != 1:
        raise NeedsInput(msg("Choose the column for: {parameter}.", parameter=msg("Measurement")), "value", names)
    readings = data.readings(names[0], at_least=2)
    require_spread(names[0], readings.values)
    return readings


def compute(data: Data, params: ToleranceParams) -> tuple[float, Bounds | None]:
    coverage, confidence = params.coverage / 100, params.confidence / 100
    factor = two_sided_factor if params.sides == "both" else one_sided_factor
    if params.n and not params.value:
        return factor(params.n, coverage, confidence), None
    readings = _readings(data, params)
    summary, k = moments(readings.values), factor(len(readings), coverage, confidence)
    signs = {side: sign for side, sign in (("lower", -1), ("upper", 1)) if params.sides in (side, "both")}
    normal = {side: summary.mean + sign * k * summary.sd() for side, sign in signs.items()}
    rank, rising = order_rank(summary.n, len(signs), coverage, confidence), np.sort(readings.values)
    ordered = {side: float(rising[rank - 1 if sign < 0 else -rank]) for side, sign in signs.items() if rank}
    return k, Bounds(readings, summary, normal, ordered, check_normality(readings.values).departs)


def _against_spec(result: Bounds, ends: dict[str, float], data: Data) -> tuple[Level, Message | None]:
    spec = result.readings.column.spec
    limited = [side for side in _ENDS if spec and getattr(spec, side) is not None]
    if not spec or not limited:
        return "info", None
    if spec.outside(np.array(list(ends.values()))).any():
        return "warning", msg("That reaches outside the spec, {spec}.", spec=spec.in_words())
    if set(limited) <= set(ends) and not any(use.censored for use in data.uses.values()):
        return "good", msg("That is inside the spec, {spec}.", spec=spec.in_words())
    return "info", None


def present(found: tuple[float, Bounds | None], data: Data, params: ToleranceParams) -> Report:
    k, result = found
    n = len(result.readings) if result else params.n or 0
    coverage, confidence = params.coverage / 100, params.confidence / 100
    claim = {"coverage": Num(params.coverage, None, "%"), "confidence": Num(params.confidence, None, "%")}
    figures = [Figure("k", msg("Factor k"), k, 4, headline=True), Figure("n", msg("Count (n)"), n, 0)]
    if params.sides == "both":
        figures.append(
            Figure("k_howe", msg("Factor k by Howe's approximation"), howe_factor(n, coverage, confidence), 4)
        )
    method = [msg("For a normal process the bounds lie k standard deviations from the mean. The factor k is exact.")]
    if result is None:
        text = msg("With {n} readings, k is {k} to hold {coverage} of pieces with {confidence} confidence.")
        return Report(text.fill(n=n, k=Num(k, 4), **claim), figures=tuple(figures), method=tuple(method))

    column, by_order = result.readings.column, result.departs and bool(result.ordered)
    ends = result.ordered if by_order else result.normal
    limits = [each for each in sides_of(column.spec) if each is not None] if column.spec else []
    decimals = max(decimals_against(end, result.readings.fine_decimals, *limits) for end in ends.values())
    shown = {side: Num(end, decimals, column.unit) for side, end in ends.items()}
    formulas = {} if by_order else {"lower": "{mean}-{k}*{sd}", "upper": "{mean}+{k}*{sd}"}
    figures[:0] = [
        Figure(side, _ENDS[side], end, decimals, column.unit, headline=True, excel=formulas.get(side))
        for side, end in ends.items()
    ]
    other = msg("{bound} if normal") if by_order else msg("{bound} whatever the distribution")
    figures += [
        Figure("mean", msg("Mean"), result.moments.mean, decimals, column.unit, excel="AVERAGE({x})"),
        Figure("sd", msg("Standard deviation (n−1)"), result.moments.sd(), decimals, column.unit, excel="STDEV.S({x})"),
        *(
            Figure(f"other_{side}", other.fill(bound=_ENDS[side]), end, decimals, column.unit)
            for side, end in (result.normal if by_order else result.ordered).items()
        ),
    ]
    span = {"both": msg("{lower} to {upper}"), "lower": msg("{limit} or more"), "upper": msg("{limit} or less")}
    said = span[params.sides].fill(**shown, limit=shown.get(params.sides))
    verdict = msg("With {confidence} confidence, at least {coverage} of pieces are {span}.", span=said, **claim)
    level, judged = _against_spec(result, ends, data)
    checks = []
    if by_order:
        checks.append(
            Check("info", msg("The readings are not normal, so the bounds are taken from their order alone."))
        )
    elif result.departs:
        needed = smallest(lambda size: order_confidence(size, len(ends), coverage) >= confidence, 2, MOST_PIECES)
        verdict = msg("The readings are not normal, so these bounds cannot be relied on: {span}.", span=said)
        level, judged = "warning", None
        checks.append(Check("warning", msg("Bounds for any distribution need {count} readings.", count=needed)))
    elif n < FEWEST_TO_TEST:
        checks.append(Check("info", msg("This assumes a normal process, which so few readings cannot show.")))
    lines = [vline("reference", end, _ENDS[side]) for side, end in ends.items()]
    return Report(
        msg("{finding} {advice}", finding=verdict, advice=judged) if judged else verdict,
        level,
        figures=tuple(figures),
        charts=(
            histogram_chart(column, histogram_bars(result.readings), *lines, *spec_lines(column.spec, upright=True)),
        ),
        checks=tuple(checks),
        method=tuple(method),
        spec=column.spec,
    )


TOLERANCE_INTERVAL = Analysis(
    name="tolerance_interval",
    family="planning",
    title=msg("Tolerance interval"),
    question=msg("Within what range do nearly all pieces fall?"),
    words=Words(
        ja="許容区間, 統計的許容区間, 許容限界, 許容区間係数, k係数, トレランス区間",
        en="tolerance interval, tolerance intervals, statistical tolerance, tolerance bound, tolerance factor, "
        "k factor",
        ko="공차 구간, 공차구간, 허용 구간, 허용구간, 통계적 허용 한계, k 계수",
    ),
    params=ToleranceParams,
    compute=compute,
    present=present,
    method="Mean ± k s, by default for 99% of pieces with 95% confidence. One side: k from the noncentral t. Two "
    "sides: the exact k by numerical integration, with Howe's approximation beside it. Where the readings depart from "
    "normal and are enough, order statistics give the bounds instead; where they are too few, the result says so.",
    checked_against="R for one-sided, exact two-sided and Howe's factors; simulation for the bounds by order.",
    example=Example({"x": [8, 9, 10, 11, 12]}, {"value": "x", "coverage": 95, "sides": "upper"}, {"k": 4.20268074}),
    needs_table=False,
)
