"""One lot against those made before and after it, as a customer's claim calls for."""

from dataclasses import dataclass

import numpy as np

from calc_tools.analyses.causes.comparing import DIFFERENCE, capability_columns
from calc_tools.analyses.common.evidence import P_VALUE, p_figure, p_said, span_said
from calc_tools.analyses.common.inputs import count_only, subset
from calc_tools.analyses.common.strata import Strata, box_chart, boxes_of, rows_at_level, strata_table
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.grouping import group_rows
from calc_tools.model.chart import Mark, hline
from calc_tools.model.display import Num
from calc_tools.model.message import msg
from calc_tools.model.problem import NeedsInput
from calc_tools.model.report import Check, Figure, Level, Report
from calc_tools.model.request import Period
from calc_tools.stats.exact import deviations
from calc_tools.stats.means import FTest, TTest, among_lots, levene
from calc_tools.stats.tails import ALPHA

FEWEST_NEIGHBOURS = 3


def around(
    data: Data, readings: Readings, group: str, lot: str, each_side: int, period: Period | None
) -> tuple[Strata, int]:
    """The lot and its neighbours in order of time, and the lot's place among them."""
    column = data.table.column(group)
    groups = group_rows(column, readings.positions, period or "day", as_they_come=column.kind != "date")
    own = np.unique(groups.codes[rows_at_level(data, readings, group, lot, "focus")])
    if len(own) > 1:
        raise NeedsInput(msg("{level} covers several groups. Name one lot or one day.", level=lot), "focus")
    order = np.arange(len(groups))
    dates = next((each for each in data.table.columns if each.kind == "date"), None)
    if dates and column.kind != "date" and not dates.status[readings.positions].any():
        starts = np.full(len(groups), np.iinfo(np.int64).max)
        np.minimum.at(starts, groups.codes, dates.values[readings.positions].astype(np.int64))
        order = np.argsort(starts, kind="stable")
    place = int(np.flatnonzero(order == own[0])[0])
    near = order[max(0, place - each_side) : place + each_side + 1]
    count_only(data, readings.positions[np.isin(groups.codes, near)])
    parts = [subset(readings, groups.codes == code) for code in near]
    return Strata([groups.names[int(code)] for code in near], parts), min(place, each_side)


@dataclass(frozen=True)
class Claim:
    strata: Strata
    place: int
    level: TTest
    spread: FTest | None
    hidden: list[Check]

    def report(self, data: Data) -> Report:
        return _report(self, data)


def claim(strata: Strata, place: int, hidden: list[Check]) -> Claim:
    others = [i for i in range(len(strata)) if i != place]
    level = among_lots(strata.moments[place], [strata.moments[i] for i in others])
    usual = [deviations(strata.values[i]) for i in others if len(strata.parts[i]) > 2]
    spread = levene([strata.values[place], np.concatenate(usual)]) if usual else None
    return Claim(strata, place, level, spread, hidden)


def _report(result: Claim, data: Data) -> Report:
    strata, place, test = result.strata, result.place, result.level
    decimals, unit, lot, name = strata.fine_decimals, strata.column.unit, strata.parts[place], strata.names[place]
    mean, usual = float(strata.means[place]), float(np.delete(strata.means, place).mean())
    usual_span = usual + test.interval[0] - test.estimate, usual + test.interval[1] - test.estimate
    stands_out = test.p < ALPHA if test.error else test.estimate != 0
    verdict = msg("{lot} was not shown to stand out from the {count} around it: its mean {mean} is within {span}.")
    if stands_out:
        verdict = msg("{lot} stands out from the {count} around it: its mean {mean} is outside the usual {span}.")
    verdict = verdict.fill(
        lot=name, count=len(strata) - 1, mean=Num(mean, decimals, unit), span=span_said(usual_span, decimals, unit)
    )
    figures = [
        Figure("mean", msg("Mean of this lot"), mean, decimals, unit, headline=True, row_ids=lot.row_ids),
        Figure("usual_mean", msg("Mean of the lots around it"), usual, decimals, unit, headline=True),
        Figure("difference", DIFFERENCE, test.estimate, decimals, unit, test.interval, excel="{mean}-{usual_mean}"),
        *([p_figure("p", P_VALUE, test.p, headline=True)] if test.error else []),
        Figure("before", msg("Lots before it"), place, 0),
        Figure("after", msg("Lots after it"), len(strata) - 1 - place, 0),
    ]
    checks: list[Check] = []
    level: Level = "warning" if stands_out else "info"
    if result.spread:
        figures.append(p_figure("levene_p", msg("p-value for spreads (Levene)"), result.spread.p))
        if result.spread.p < ALPHA and strata.sds[place] > np.nanmedian(np.delete(strata.sds, place)):
            text = msg("{lot} scatters more than the lots around it ({p}).", lot=name, p=p_said(result.spread.p))
            verdict, level = msg("{finding} {advice}", finding=text, advice=verdict), "warning"
    if spec := strata.column.spec:
        own, rest = strata.out_of_spec[place], sum(strata.out_of_spec) - strata.out_of_spec[place]
        failing = lot.row_ids[spec.outside(lot.values)]
        figures.append(Figure("out_of_spec", msg("Out of spec"), own, 0, headline=True, row_ids=failing))
        text = msg("Out of spec: {own} of {size} in this lot, and {rest} of {others} in those around it.")
        text = text.fill(own=own, size=len(lot), rest=rest, others=sum(map(len, strata.parts)) - len(lot))
        verdict, level = msg("{finding} {advice}", finding=verdict, advice=text), "bad" if own else level
        if result.hidden:
            verdict, level = msg("{finding} {advice}", finding=verdict, advice=result.hidden[0].text), "bad"
    if place in (0, len(strata) - 1):
        checks.append(Check("info", msg("There are lots on one side of it only.")))
    marked = Mark("points", "change_point", np.array([float(place)]), np.array([mean]), name)
    lines = hline("reference", usual_span[0]), hline("reference", usual_span[1], msg("Usual range of lot means"))
    return Report(
        verdict,
        level,
        None if level == "info" else msg("Check what changed in people, machines, materials or methods for this lot."),
        figures=tuple(figures),
        charts=(box_chart(strata, boxes_of(strata, data), marked, *lines),),
        tables=(strata_table(strata, *capability_columns(strata, data)),),
        checks=tuple(checks),
        method=(
            msg("Lots always differ a little, so the lot is set against the 95% prediction interval of the lot means."),
            msg("Spreads are compared by Levene's test about the medians."),
        ),
    )
