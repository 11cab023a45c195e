"""The highest or lowest rows, or groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from calc_tools.analyses.basics.describe import STATISTICS
from calc_tools.analyses.charts import axis_for
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Analysis, Choice, Example, Param, Params, Whole, Words
from calc_tools.analyses.grouping import Names, group_rows
from calc_tools.analyses.repeating import MOST_PARTS, shortened
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.display import Num
from calc_tools.model.message import Shown, Text, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.model.table import Column
from calc_tools.stats.exact import moments
from calc_tools.stats.scores import ranks_from_top

_MOST_BESIDE = 4  # other columns that are shown with a ranked row
_ORDERS = {
    "highest": Choice(
        msg("Highest first"),
        Words("大きい順, 高い順, 多い順, 上位, トップ, 降順", "top, highest, largest, biggest", "큰 순, 높은 순, 상위"),
        names_analysis=True,
    ),
    "lowest": Choice(
        msg("Lowest first"),
        Words("小さい順, 低い順, 少ない順, 下位, 昇順", "bottom, lowest, smallest", "작은 순, 낮은 순, 하위"),
        names_analysis=True,
    ),
}
_OF_GROUPS = {key: Choice(STATISTICS[key].label, STATISTICS[key].words) for key in ("mean", "sum", "sd")}


class RankParams(Params):
    value: Annotated[str, Param(msg("Column"), NUMBER, each=True)]
    n: Annotated[Whole, Field(ge=1), Param(msg("How many"))] = 5
    order: Annotated[Literal["highest", "lowest"], Param(msg("rank::Order"), choices=_ORDERS)] = "highest"
    group: Annotated[str | None, Param(msg("Rank these groups, not rows"), ANY_KIND, advanced=True)] = None
    statistic: Annotated[
        Literal["mean", "sum", "sd"], Param(msg("Rank the groups by"), choices=_OF_GROUPS, advanced=True)
    ] = "mean"


@dataclass(frozen=True)
class Ranked:
    readings: Readings
    chosen: Ints  # indexes of the readings or groups, in rank order
    values: Floats
    names: Sequence[Shown]
    tied: int  # how many more equal the last one
    unranked: int  # groups of one, which have no standard deviation


def _of_groups(readings: Readings, column: Column, statistic: str) -> tuple[Floats, Sequence[Shown]]:
    groups = group_rows(column, readings.positions, "day")
    if len(groups) > MOST_PARTS:
        text = msg("{column} makes more than {limit} groups. Choose a coarser column or fewer rows.")
        raise Problem(text.fill(column=column.name, limit=MOST_PARTS))
    summaries = [moments(readings.values[rows]) for rows in groups.members()]
    if statistic == "sd":
        return np.array([each.sd() if each.n > 1 else np.nan for each in summaries]), groups.names
    return np.array([each.mean if statistic == "mean" else float(each.total) for each in summaries]), groups.names


def compute(data: Data, params: RankParams) -> Ranked:
    readings = data.readings(params.value, *filter(None, [params.group]))
    names: Sequence[Shown]
    values, names = readings.values, data.row_names(readings.positions)
    if params.group:
        values, names = _of_groups(readings, data.table.column(params.group), params.statistic)
    unranked = int(np.isnan(values).sum())
    order = np.argsort(-values if params.order == "highest" else values, kind="stable")[: len(values) - unranked]
    if not len(order):
        raise Problem(msg("There is only one value, so the spread cannot be calculated."))
    chosen = order[: params.n]
    tied = int((values[order[params.n :]] == values[chosen[-1]]).sum())
    return Ranked(readings, chosen, values[chosen], Names(len(chosen), lambda i: names[chosen[i]]), tied, unranked)


def _beside(data: Data, positions: Ints, ranked: Column) -> list[ResultColumn]:
    def shown(column: Column) -> Names:
        return Names(len(positions), lambda index: column.shown(int(positions[index])))

    texts = [column for column in data.table.columns if column.kind == "text" and column.role == "value"]
    cells = Names(len(positions), lambda index: ranked.cell(int(positions[index])))
    return [
        *(ResultColumn(f"other{i + 1}", column.name, shown(column)) for i, column in enumerate(texts[:_MOST_BESIDE])),
        *([ResultColumn("cell", msg("Cell"), cells)] if ranked.cell_rows is not None else []),
    ]


def present(result: Ranked, data: Data, params: RankParams) -> Report:
    readings, column, highest = result.readings, result.readings.column, params.order == "highest"
    decimals = readings.fine_decimals if params.group and params.statistic != "sum" else column.decimals
    subject: Text = column.name
    if params.group:
        subject = msg("{figure} of {column}", figure=_OF_GROUPS[params.statistic].label, column=column.name)
    said = Names(
        len(result.values),
        lambda i: msg("{value} at {row}", value=Num(result.values[i], decimals, column.unit), row=result.names[i]),
    )
    checks = []
    if result.tied:
        text = msg("{count} more have the same value as the last one listed.", count=result.tied)
        checks.append(Check("info", text))
    if result.unranked:
        checks.append(
            Check("warning", msg("{count} groups have one value and were not ranked.", count=result.unranked))
        )
    row_ids = None if params.group else readings.row_ids[result.chosen]
    columns = (
        ResultColumn("rank", msg("Rank"), ranks_from_top(result.values if highest else -result.values), 0),
        ResultColumn("row", params.group or msg("Row"), result.names),
        ResultColumn("value", subject, result.values, decimals, column.unit),
        *([] if params.group else _beside(data, readings.positions[result.chosen], column)),
    )
    first = Figure(
        "first", msg("Maximum") if highest else msg("Minimum"), result.values[0], decimals, column.unit, headline=True,
        excel=None if params.group else "MAX({x})" if highest else "MIN({x})",
        row_ids=None if row_ids is None else row_ids[:1],
    )  # fmt: skip
    points = Mark("points", "data", np.arange(len(result.values), dtype=float), result.values, row_ids=row_ids)
    verdict = msg("{column}, highest first: {rows}.") if highest else msg("{column}, lowest first: {rows}.")
    return Report(
        verdict.fill(column=subject, rows=shortened(said)),
        figures=(first,),
        tables=(ResultTable("ranking", msg("Ranking"), columns, row_ids),),
        charts=(Chart(msg("Ranking"), (points,), Axis(categories=result.names), axis_for(column)),),
        checks=tuple(checks),
        method=(msg("Equal values share a rank, and are listed in the sheet's order."),),
    )


RANK = Analysis(
    name="rank",
    family="basics",
    title=msg("Ranking"),
    question=msg("Which are the highest or lowest?"),
    words=Words(ja="ランキング, 順位", en="rank, ranking", ko="순위, 랭킹"),
    params=RankParams,
    compute=compute,
    present=present,
    method="The N highest or lowest readings with their rows, or groups by their mean, sum or standard deviation. "
    "Equal values share a rank, and ties past the last one listed are counted.",
    checked_against="Python's `sorted` in property tests.",
    example=Example({"gap": [11, 24, 4, 11]}, {"value": "gap", "n": 3, "order": "lowest"}, {"first": 4}),
)
