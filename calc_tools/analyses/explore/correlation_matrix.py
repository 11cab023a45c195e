"""The correlation of every pair of columns."""

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Annotated, Literal

import numpy as np

from calc_tools.analyses.common.evidence import NOT_A_CAUSE, p_column
from calc_tools.analyses.common.inputs import require_distinct, subset
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import NUMBER, Analysis, Choice, Example, Param, Params, Words
from calc_tools.analyses.explore.scatter import CORRELATION, points_chart
from calc_tools.analyses.repeating import shortened
from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num
from calc_tools.model.message import msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.stats.correlation import Correlation, between, direction
from calc_tools.stats.ranks import midranks
from calc_tools.stats.tails import ALPHA, holm

_MOST_COLUMNS, _MOST_CHARTS = 100, 4
ADJUSTED_P = msg("p-value, allowing for the number of tests")
_METHODS = {
    "pearson": Choice(CORRELATION, Words("ピアソン", "pearson", "피어슨")),
    "spearman": Choice(
        msg("Rank correlation (Spearman)"), Words("順位相関, スピアマン", "spearman, rank", "순위, 스피어만")
    ),
}


class CorrelationMatrixParams(Params):
    columns: Annotated[tuple[str, ...], Param(msg("Columns (all measurements if empty)"), NUMBER)] = ()
    method: Annotated[Literal["pearson", "spearman"], Param(msg("Method"), choices=_METHODS, advanced=True)] = "pearson"


@dataclass(frozen=True)
class Matrix:
    columns: list[Readings]
    pairs: dict[tuple[int, int], Correlation]  # strongest first
    adjusted_p: Floats
    skipped: list[str]


def _shared(first: Readings, second: Readings, rows: int) -> tuple[Readings, Readings]:
    has = np.zeros((2, rows), bool)
    has[0, first.positions] = has[1, second.positions] = True
    return subset(first, has[1, first.positions]), subset(second, has[0, second.positions])


def compute(data: Data, params: CorrelationMatrixParams) -> Matrix:
    names = params.columns or [column.name for column in data.table.characteristics]
    require_distinct(names)
    if len(names) > _MOST_COLUMNS:
        raise NeedsInput(msg("Choose at most {limit} columns.", limit=_MOST_COLUMNS), "columns")
    everything = [data.readings(name, at_least=0) for name in names]
    columns = [each for each in everything if len(each) > 2 and np.ptp(each.values)]

    def prepared(readings: Readings) -> Floats:
        return direction(midranks(readings.values) if params.method == "spearman" else readings.values)

    whole, pairs = [prepared(each) for each in columns], {}
    for i, j in combinations(range(len(columns)), 2):
        data.progress(i / len(columns))
        if len(columns[i]) == len(columns[j]) == len(data.table):
            pairs[i, j] = between(whole[i], whole[j])
            continue
        a, b = _shared(columns[i], columns[j], len(data.table))
        if len(a) > 2 and np.ptp(a.values) and np.ptp(b.values):
            pairs[i, j] = between(prepared(a), prepared(b))
    if not pairs:
        raise Problem(msg("This needs two columns of numbers that vary and share three or more rows."))
    pairs = dict(sorted(pairs.items(), key=lambda pair: -abs(pair[1].r)))
    skipped = [each.column.name for each in everything if each not in columns]
    return Matrix(columns, pairs, holm(np.array([each.p for each in pairs.values()])), skipped)


def skipped_check(names: list[str]) -> list[Check]:
    text = msg("These columns do not vary or have too few values, and were skipped: {names}.", names=shortened(names))
    return [Check("info", text)] if names else []


def present(result: Matrix, data: Data, params: CorrelationMatrixParams) -> Report:
    names, label = [each.column.name for each in result.columns], _METHODS[params.method].label
    matrix = np.where(np.eye(len(names)), 1, np.nan)
    for (i, j), found in result.pairs.items():
        matrix[i, j] = matrix[j, i] = found.r
    clear = [pair for pair, p in zip(result.pairs, result.adjusted_p, strict=True) if p < ALPHA]
    i, j = lead = (clear or list(result.pairs))[0]
    text = msg("None of the {total} pairs was shown to go together. The closest is {x} and {y} (r = {r}).")
    if clear:
        text = msg("{count} of {total} pairs go together. The strongest is {x} and {y} (r = {r}).", count=len(clear))
    grid = (
        ResultColumn("column", msg("Column"), names),
        *(ResultColumn(f"r{k + 1}", name, matrix[:, k], 3) for k, name in enumerate(names)),
    )
    listed = (
        ResultColumn("pair", msg("Pair"), [f"{names[a]} / {names[b]}" for a, b in result.pairs]),
        ResultColumn("r", label, [each.r for each in result.pairs.values()], 3),
        ResultColumn("n", "n", [each.n for each in result.pairs.values()], 0),
        p_column(result.adjusted_p, label=ADJUSTED_P),
    )
    links = [
        data.request.model_copy(update={"analysis": "scatter", "params": {"x": names[a], "y": names[b]}})
        for a, b in result.pairs
    ]
    charts = [
        points_chart(*_shared(result.columns[a], result.columns[b], len(data.table)))
        for a, b in (clear or [lead])[:_MOST_CHARTS]
    ]
    return Report(
        text.fill(total=len(result.pairs), x=names[i], y=names[j], r=Num(result.pairs[lead].r, 3)),
        figures=(
            Figure("strongest", msg("Strongest correlation"), result.pairs[lead].r, 3, headline=True),
            Figure("clear_pairs", msg("Pairs that go together"), len(clear), 0, headline=True),
        ),
        charts=tuple(replace(chart, half_width=len(charts) > 1) for chart in charts),
        tables=(
            ResultTable("matrix", msg("Correlation matrix"), grid),
            ResultTable("pairs", msg("Each pair"), listed, links=links),
        ),
        checks=(*skipped_check(result.skipped), *([NOT_A_CAUSE] if clear else [])),
        method=(msg("Each pair uses the rows that have both values. Holm's method allows for testing many pairs."),),
    )


CORRELATION_MATRIX = Analysis(
    name="correlation_matrix",
    family="explore",
    title=msg("Correlation matrix"),
    question=msg("Which measurements go together?"),
    words=Words(
        ja="相関行列, 相関マトリクス, 相関マトリックス, 相関表, 相関一覧, 散布図行列, 全項目の相関, "
        "多変量連関図, 相関, 相関係数",
        en="correlation matrix, correlation table, all correlations, correlations, scatter matrix, pairs plot, "
        "correlation",
        ko="상관행렬, 상관 행렬, 상관 매트릭스, 상관표, 산점도 행렬, 전체 상관, 상관, 상관계수",
    ),
    params=CorrelationMatrixParams,
    compute=compute,
    present=present,
    method="Pearson's or Spearman's coefficient of each pair of up to 100 columns, over the rows that have both. "
    "Two-sided t tests, adjusted by Holm's method.",
    checked_against="scipy's pearsonr and spearmanr; statsmodels' multipletests.",
    example=Example({"a": [1, 2, 3, 4, 5], "b": [2, 4, 5, 4, 5], "c": [3, 1, 4, 1, 3]}, {}, {"strongest": 0.774596669}),
)
