"""Deviation scores (偏差値): each value on a scale with mean 50 and standard deviation 10."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Analysis, Choice, Example, Param, Params, Words
from calc_tools.analyses.grouping import Names
from calc_tools.model.chart import Axis, Chart, Mark, hline
from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Figure, Report, ResultColumn, ResultTable
from calc_tools.stats.exact import Moments, deviations, moments
from calc_tools.stats.scores import ranks_from_top

_MOST_SAID = 6
_KINDS = {
    "population": Choice(msg("Standard deviation (n)"), Words("母標準偏差", "population", "모표준편차")),
    "sample": Choice(
        msg("Standard deviation (n−1)"), Words("標本標準偏差, 不偏", "sample standard deviation", "표본표준편차")
    ),
}


class DeviationParams(Params):
    value: Annotated[str, Param(msg("Column"), NUMBER, each=True)]
    label: Annotated[str | None, Param(msg("Name of each row"), ANY_KIND, advanced=True)] = None
    sd: Annotated[Literal["population", "sample"], Param(msg("Divide by"), choices=_KINDS, advanced=True)] = (
        "population"
    )


@dataclass(frozen=True)
class Scores:
    readings: Readings
    moments: Moments
    deviations: Floats
    z: Floats

    @property
    def scores(self) -> Floats:
        return 50 + 10 * self.z


def compute(data: Data, params: DeviationParams) -> Scores:
    readings = data.readings(params.value, at_least=2)
    summary = moments(readings.values)
    if not summary.squares:
        raise Problem(
            msg("All values of {column} are the same, so they have no deviation scores.", column=params.value)
        )
    apart = deviations(readings.values)
    return Scores(readings, summary, apart, apart / summary.sd(params.sd == "population"))


def _names(data: Data, readings: Readings, label: str | None) -> Sequence[Shown]:
    if label is None:
        return data.row_names(readings.positions)
    column = data.table.column(label)
    return Names(len(readings), lambda index: column.shown(int(readings.positions[index])))


def present(result: Scores, data: Data, params: DeviationParams) -> Report:
    readings, column, scores = result.readings, result.readings.column, result.scores
    names, fine = _names(data, readings, params.label), readings.fine_decimals
    spreads = [
        Figure(key, _KINDS[kind].label, result.moments.sd(kind == "population"), fine, column.unit,
               headline=kind == params.sd, excel=function + "({x})")
        for key, kind, function in (("sd_population", "population", "STDEV.P"), ("sd", "sample", "STDEV.S"))
    ]  # fmt: skip
    used, other = spreads if params.sd == "population" else spreads[::-1]
    if len(readings) <= _MOST_SAID:
        said: Shown = tuple(msg("{figure} {value}", figure=names[i], value=Num(s, 2)) for i, s in enumerate(scores))
    else:
        said = msg("{lower} to {upper}", lower=Num(scores.min(), 2), upper=Num(scores.max(), 2))
    z = f"({{cell}}-{{mean}})/{{{used.key}}}"
    columns = (
        ResultColumn("row", params.label or msg("Row"), names),
        ResultColumn("value", column.name, readings.values, column.decimals, column.unit),
        ResultColumn("score", msg("Deviation score"), scores, 2, excel="50+10*" + z),
        ResultColumn("deviation", msg("Deviation from the mean"), result.deviations, fine, column.unit),
        ResultColumn("z", "z", result.z, 3),
        ResultColumn("rank", msg("Rank"), ranks_from_top(readings.values), 0),
    )
    points = Mark("points", "data", np.arange(len(scores), dtype=float), scores, row_ids=readings.row_ids)
    return Report(
        msg("{kind} {sd}. Deviation scores: {scores}.", kind=used.label, sd=used.shown, scores=said),
        figures=(
            used,
            Figure("mean", msg("Mean"), result.moments.mean, fine, column.unit, headline=True, excel="AVERAGE({x})"),
            Figure("n", msg("Count (n)"), len(readings), 0, headline=True, excel="COUNT({x})"),
            other,
        ),
        tables=(ResultTable("scores", msg("Deviation scores"), columns, readings.row_ids),),
        charts=(
            Chart(
                msg("Deviation scores"),
                (points, hline("center", 50, "50")),
                Axis(categories=names),
                Axis(msg("Deviation score"), include=(35, 65), decimals=2),
            ),
        ),
        method=(
            msg("Deviation score = 50 + 10 × (x − mean) / standard deviation, not clipped."),
            msg("{name}: {value}", name=msg("Divide by"), value=used.label),
        ),
    )


DEVIATION_SCORES = Analysis(
    name="deviation_scores",
    family="basics",
    title=msg("Deviation scores"),
    question=msg("Where does each value stand among the others?"),
    words=Words(
        ja="偏差値, 標準得点, zスコア, z値, 標準化, へんさち, Tスコア",
        en="deviation score, deviation scores, hensachi, t-score, t-scores, z-score, z-scores, standard scores, "
        "deviation value, standardized score, standardised score, standardize, z value",
        ko="편차치, 편차값, t점수, 표준점수, z점수, T스코어, z값, 표준화",
    ),
    params=DeviationParams,
    compute=compute,
    present=present,
    method="50 + 10 (x − mean) / σ with the population standard deviation (option: the sample one), not clipped. "
    "Ranks as RANK.EQ.",
    checked_against="Exact fractions in property tests.",
    example=Example({"score": [90, 70, 40, 65]}, {"value": "score"}, {"sd_population": 17.8097586, "mean": 66.25}),
)
