"""Counts by two categories, and whether the two are related."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from calc_tools.analyses.common.evidence import DEGREES, P_VALUE, digits_figure, p_figure, p_said
from calc_tools.analyses.common.inputs import read_together, require_all, require_distinct
from calc_tools.analyses.common.strata import PERIOD, too_many_groups
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Analysis, Example, Param, Params, Words
from calc_tools.analyses.grouping import Groups, group_rows
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Floats, Ints, to_significant
from calc_tools.model.display import Num
from calc_tools.model.message import Message, Shown, Text, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.model.request import Period
from calc_tools.stats.rates import CountTest, count_test
from calc_tools.stats.tails import ALPHA

_MOST_ROWS, _MOST_COLUMNS, _MOST_SERIES = 1000, 100, 12
_TOTAL = msg("Total")
_PIECES = ("", "個", "件", "本", "枚", "台", "回", "点", "개", "건", "대", "pcs", "pc", "ea", "pieces", "units")


class CrossTableParams(Params):
    rows: Annotated[
        str, Param(msg("Category down the side"), ANY_KIND, words=Words("行, 縦", "rows, down", "행, 세로"))
    ]
    columns: Annotated[
        str, Param(msg("Category across the top"), ANY_KIND, words=Words("列, 横", "columns, across", "열, 가로"))
    ]
    count: Annotated[
        str | None,
        Param(
            msg("Amount to add up (rows are counted if empty)"),
            NUMBER,
            words=Words("不良数, 個数, 数量, 度数", "count, quantity, frequency", "불량수, 개수, 수량, 빈도"),
        ),
    ] = None
    period: Annotated[Period | None, PERIOD] = None


@dataclass(frozen=True)
class Crossed:
    down: Groups
    across: Groups
    row_ids: Ints
    counts: Floats
    decimals: int
    test: CountTest | None  # of the rows and columns that are not all zero
    of_pieces: bool


def count_method(test: CountTest) -> Message:
    if test.exact:
        return msg("The table is two by two, so the test is Fisher's exact test, two-sided.")
    return msg("The test is Pearson's chi-square test.")


def sparse_check(test: CountTest) -> list[Check]:
    text = msg("Many expected counts are under 5, so the p-value is rough.")
    return [Check("warning", text, msg("Merge rare categories, or collect more data."))] if test.sparse else []


def compute(data: Data, params: CrossTableParams) -> Crossed:
    names = [params.rows, params.columns]
    require_distinct(names)
    amounts = read_together(data, [params.count], names)[0] if params.count else None
    positions = amounts.positions if amounts else data.complete(*names)
    if amounts:
        rule = msg("{column} must not be negative, but {row} is {value}. Correct that row.")
        require_all(data, amounts, amounts.values >= 0, rule)
    down, across = (group_rows(data.table.column(name), positions, params.period or "day") for name in names)
    for name, groups, limit in ((params.rows, down, _MOST_ROWS), (params.columns, across, _MOST_COLUMNS)):
        if len(groups) > limit:
            raise too_many_groups(name, limit)
    weights = amounts.values if amounts else None
    cells = np.bincount(down.codes * len(across) + across.codes, weights, len(down) * len(across))
    counts = to_significant(cells.astype(float), 14).reshape(len(down), len(across))
    if not counts.any():
        raise Problem(msg("No row has a count for both categories."))
    # Money and minutes are not pieces drawn one by one, so a test of counts would find anything significant.
    of_pieces = not amounts or (not (amounts.values % 1).any() and amounts.column.unit.casefold() in _PIECES)
    filled = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    test = count_test(filled) if of_pieces and min(filled.shape) > 1 else None
    decimals = amounts.column.decimals if amounts else 0
    return Crossed(down, across, data.table.row_ids[positions], counts, decimals, test, of_pieces)


def _grid(key: str, title: Text, side: Text, result: Crossed, cells: Floats, decimals: int, unit: str) -> ResultTable:
    """`cells` has a last row and column of totals."""
    heads: list[Shown] = [*result.across.names, _TOTAL]
    columns = (
        ResultColumn("category", side, [*result.down.names, _TOTAL]),
        *(
            ResultColumn(f"column{i + 1}", msg("{value}", value=head), cells[:, i], decimals, unit)
            for i, head in enumerate(heads)
        ),
    )
    return ResultTable(key, title, columns)


def _chart(result: Crossed, label: Text) -> Chart:
    width, x = 0.8 / len(result.across), np.arange(len(result.down), dtype=float)
    bars = tuple(
        Mark("bars", "data", x - 0.4 + (i + 0.5) * width, result.counts[:, i], result.across.names[i], i, width,
             row_ids=result.row_ids[rows], point_of_row=result.down.codes[rows])
        for i, rows in enumerate(result.across.members())
    )  # fmt: skip
    return Chart(msg("Cross table"), bars, Axis(categories=result.down.names), Axis(label, include=(0,)))


def _finding(result: Crossed, test: CountTest, params: CrossTableParams) -> Message:
    if test.p >= ALPHA:
        text = msg("No relation between {first} and {second} was shown ({p}).")
        return text.fill(first=params.rows, second=params.columns, p=p_said(test.p))
    # Of cells that stand out alike, as in two by two, the rarer outcome is the one of interest.
    rarity = np.round(test.residuals, 9) - 1e-10 * test.expected / test.expected.max()
    i, j = np.unravel_index(rarity.argmax(), rarity.shape)
    row, column = np.flatnonzero(result.counts.any(axis=1))[i], np.flatnonzero(result.counts.any(axis=0))[j]
    return msg(
        "{first} and {second} are related ({p}). {row} with {column} stands out: {count}, where {expected} is "
        "expected.",
        first=params.rows, second=params.columns, p=p_said(test.p),
        row=result.down.names[int(row)], column=result.across.names[int(column)],
        count=int(result.counts[row, column]), expected=Num(float(test.expected[i, j]), 1),
    )  # fmt: skip


def present(result: Crossed, data: Data, params: CrossTableParams) -> Report:
    cells = np.column_stack([result.counts, result.counts.sum(axis=1)])
    cells, test = to_significant(np.vstack([cells, cells.sum(axis=0)]), 14), result.test
    label = params.count or msg("Number of cases")
    total = Figure("total", _TOTAL, cells[-1, -1], result.decimals, headline=True, excel=params.count and "SUM({x})")
    figures, checks = [total], []
    verdict = msg("{first} by {second}: {total} in all.", first=params.rows, second=params.columns, total=total.shown)
    if test:
        verdict, checks = _finding(result, test, params), sparse_check(test)
        figures += [
            p_figure("p", P_VALUE, test.p, None if test.exact else "CHISQ.DIST.RT({chi_square},{df})", headline=True),
            digits_figure("chi_square", "χ²", test.chi_square),
            Figure("df", DEGREES, test.df, 0),
            Figure("cramers_v", msg("Strength of the relation (Cramér's V)"), test.cramers_v, 3),
        ]
        if params.count:
            text = msg("The test takes {column} as a count of separate pieces.", column=params.count)
            checks.append(Check("info", text, msg("Disregard it for money or time, or if defects come in clusters.")))
    elif not result.of_pieces:
        checks.append(Check("info", msg("These are amounts, not counts of pieces, so no test was made.")))
    return Report(
        verdict,
        figures=tuple(figures),
        charts=(_chart(result, label),) if len(result.across) <= _MOST_SERIES else (),
        tables=(
            _grid("counts", label, params.rows, result, cells, result.decimals, ""),
            _grid("shares", msg("Share of each row"), params.rows, result, 100 * cells / cells[:, -1:], 1, "%"),
        ),
        checks=tuple(checks),
        method=(count_method(test) if test else msg("Each cell is the total of the rows that have both categories."),),
    )


CROSS_TABLE = Analysis(
    name="cross_table",
    family="explore",
    title=msg("Cross table"),
    question=msg("Does the kind of defect depend on the line or the shift?"),
    words=Words(
        ja="クロス集計, クロス表, 分割表, ピボット, 二元表, カイ二乗, カイ2乗, χ2検定, 独立性の検定, フィッシャー",
        en="cross table, crosstab, cross-tab, cross tabulation, contingency table, pivot, pivot table, two-way table, "
        "chi-square, chi square, chi-squared, fisher, test of independence",
        ko="교차표, 교차 분석, 교차 집계, 분할표, 피벗, 카이제곱, 독립성 검정, 피셔",
    ),
    params=CrossTableParams,
    compute=compute,
    present=present,
    method="Rows counted, or a column summed, for each pair of categories, with totals and row shares. Fisher's exact "
    "test for two by two, otherwise Pearson's chi-square without correction; Cramér's V; the cell with the largest "
    "adjusted residual is named. It warns by Cochran's rule. Fractions, and amounts with a unit other than pieces, are "
    "not tested.",
    checked_against="scipy's chi2_contingency and fisher_exact.",
    example=Example(
        {"line": ["A", "A", "B", "B"], "result": ["OK", "NG", "OK", "NG"], "pieces": [3, 1, 1, 3]},
        {"rows": "line", "columns": "result", "count": "pieces"},
        {"p": 0.485714286, "chi_square": 2, "total": 8},
    ),
)
