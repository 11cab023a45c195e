"""Which few kinds of defect, loss or stoppage make up most of the total."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Annotated

import numpy as np
from pydantic import Field

from calc_tools.analyses.common.inputs import read_together, require_all, require_distinct
from calc_tools.analyses.common.strata import too_many_groups
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Analysis, Example, Param, Params, Whole, Words
from calc_tools.analyses.grouping import group_rows
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Ints
from calc_tools.model.display import Num
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.model.table import Column
from calc_tools.stats.exact import moments

_OTHER = re.compile(
    r"(その他|そのた|其の他|他|기타|그 ?외|others?|misc\.?|miscellaneous|etc\.?)( ?(不良|불량|defects?))?"
)
_MOST_BARS = 20
_MOST_ITEMS = 10_000
_CATEGORY = msg("Category")


class ParetoParams(Params):
    category: Annotated[
        str | None,
        Param(
            _CATEGORY,
            ANY_KIND,
            words=Words(
                "不良項目, 不良内容, 項目, 種類, 原因, 要因, 現象, 理由",
                "defect type, type, category, cause, reason, failure mode",
                "불량유형, 불량 항목, 유형, 항목, 원인, 사유",
            ),
        ),
    ] = None
    value: Annotated[
        str | None,
        Param(
            msg("Amount to add up (rows are counted if empty)"),
            NUMBER,
            words=Words(
                "不良数, 個数, 数量, 金額, 損失, 時間, ベース",
                "count, quantity, cost, loss, minutes, downtime, weighted by",
                "불량수, 수량, 금액, 손실, 시간, 기준",
            ),
        ),
    ] = None
    columns: Annotated[tuple[str, ...], Param(msg("Or one column for each category"), NUMBER)] = ()
    top: Annotated[
        Whole,
        Field(ge=1, le=100),
        Param(msg("How many to name"), words=Words("上位, ワースト, トップ", "top, worst", "상위, 워스트")),
    ] = 3


@dataclass(frozen=True, eq=False)
class Item:
    name: Shown
    amount: Fraction
    row_ids: Ints

    @property
    def is_other(self) -> bool:
        text = unicodedata.normalize("NFKC", self.name).casefold().strip() if isinstance(self.name, str) else ""
        return _OTHER.fullmatch(text) is not None


@dataclass(frozen=True)
class Ranking:
    items: list[Item]
    summed: Column | None
    unnamed: Fraction = Fraction(0)  # in rows that have an amount and no category


def _total(data: Data, readings: Readings) -> Fraction:
    rule = msg("A Pareto chart cannot show negative amounts, but {column} is {value} at {row}. Correct that row.")
    require_all(data, readings, readings.values >= 0, rule)
    return moments(readings.values).total if len(readings) else Fraction(0)


def _only_text_column(data: Data) -> str:
    names = [column.name for column in data.table.columns if (column.kind, column.role) == ("text", "value")]
    if len(names) == 1:
        return names[0]
    options = names or [column.name for column in data.table.columns]
    raise NeedsInput(msg("Choose the column for: {parameter}.", parameter=_CATEGORY), "category", options)


def _items(data: Data, params: ParetoParams) -> Ranking:
    if params.columns:
        if params.category or params.value:
            raise Problem(msg("Give either a category column or one column for each category, not both."))
        require_distinct(params.columns)
        parts = [data.readings(name, at_least=0) for name in params.columns]
        items = [Item(part.column.name, _total(data, part), part.row_ids[part.values > 0]) for part in parts]
        return Ranking(items, max((part.column for part in parts), key=lambda column: column.decimals))
    category = data.table.column(params.category or _only_text_column(data))
    whole = _total(data, data.readings(params.value)) if params.value else None
    amounts = read_together(data, [params.value], [category.name])[0] if params.value else None
    positions = amounts.positions if amounts else data.complete(category.name)
    groups = group_rows(category, positions, "day")
    if len(groups) > _MOST_ITEMS:
        raise too_many_groups(category.name, _MOST_ITEMS)
    items = [
        Item(name, moments(amounts.values[rows]).total if amounts else Fraction(len(rows)),
             data.table.row_ids[positions[rows]])
        for name, rows in zip(groups.names, groups.members(), strict=True)
    ]  # fmt: skip
    unnamed = whole - sum(item.amount for item in items) if whole and amounts else Fraction(0)
    has_unnamed = amounts and data.uses[amounts.column.name].unpaired
    return Ranking(items, amounts.column if amounts else None, unnamed if has_unnamed else Fraction(0))


def compute(data: Data, params: ParetoParams) -> Ranking:
    found = _items(data, params)
    if not any(item.amount for item in found.items):
        raise Problem(msg("The total is zero, so there is nothing to rank."))
    return Ranking(sorted(found.items, key=lambda item: (item.is_other, -item.amount)), found.summed, found.unnamed)


def _chart(items: list[Item], axis: Axis) -> Chart:
    if len(items) > _MOST_BARS:
        rest = items[_MOST_BARS - 1 :]
        amount, rows = sum((item.amount for item in rest), Fraction(0)), np.concatenate([i.row_ids for i in rest])
        items = [*items[: _MOST_BARS - 1], Item(msg("The other {count}", count=len(rest)), amount, rows)]
    x, amounts = np.arange(len(items), dtype=float), np.array([item.amount for item in items], float)
    bars = Mark(
        "bars", "data", x, amounts, width=1, row_ids=np.concatenate([item.row_ids for item in items]),
        point_of_row=np.repeat(np.arange(len(items)), [len(item.row_ids) for item in items]),
    )  # fmt: skip
    shares = np.append(0, 100 * np.cumsum(amounts) / amounts.sum())
    names = [item.name for item in items]
    line = Mark("line_points", "cumulative", np.append(-1, x) + 0.5, shares, on_second_axis=True, names=["", *names])
    second = Axis(msg("Cumulative share (%)"), include=(0, 100), decimals=1)
    return Chart(msg("Pareto chart"), (bars, line), Axis(categories=names), axis, second)


def present(result: Ranking, data: Data, params: ParetoParams) -> Report:
    items, summed = result.items, result.summed
    decimals, unit = (summed.decimals, summed.unit) if summed else (0, "")
    label = summed.name if summed and not params.columns else msg("Total") if summed else msg("Number of cases")
    total = sum((item.amount for item in items), Fraction(0))
    shares = [100 * item.amount / total for item in items]
    cumulative = [float(each) for each in accumulate(shares)]
    named = [item for item in items if not item.is_other] or items
    # A tie at the cut is named whole, or the order of the rows would decide who is blamed.
    cut = named[: params.top][-1].amount
    top = [item for item in named if item.amount >= cut and item.amount][: params.top + _MOST_BARS] or items
    share = float(100 * sum(item.amount for item in top) / total)

    def amount(value: Fraction) -> Num:
        return Num(float(value), decimals, unit)

    checks = []
    if sum(item.amount for item in items if item.is_other) > max(item.amount for item in named):
        text = msg("“Other” is larger than any named category.")
        checks.append(Check("warning", text, msg("Split it into named categories before choosing what to tackle.")))
    if result.unnamed:
        text = msg("{amount} stands in rows with no category and is not in the chart.", amount=amount(result.unnamed))
        checks.append(Check("warning", text, msg("Correct these cells if they should count.")))
    columns = (
        ResultColumn("category", _CATEGORY, [item.name for item in items]),
        ResultColumn("amount", label, [float(item.amount) for item in items], decimals, unit),
        ResultColumn("share", msg("Share"), [float(each) for each in shares], 1, "%"),
        ResultColumn("cumulative", msg("Cumulative share"), cumulative, 1, "%"),
    )
    verdict = msg(
        "Largest first: {items}. That is {share} of the total of {total}.",
        items=tuple(msg("{figure} {value}", figure=item.name, value=amount(item.amount)) for item in top),
        share=Num(share, 1, "%"),
        total=amount(total),
    )
    return Report(
        verdict,
        figures=(
            Figure("total", msg("Total"), float(total), decimals, unit, headline=True,
                   excel="SUM({x})" if params.value else None),
            Figure("largest", msg("Largest category"), msg("{value}", value=top[0].name), headline=True,
                   row_ids=top[0].row_ids),
            Figure("top_share", msg("Share of the top {count}", count=len(top)), share, 1, "%", headline=True),
            Figure("categories", msg("Number of categories"), len(items), 0),
        ),
        charts=(_chart(items, Axis(label, include=(0, float(total)), decimals=decimals)),),
        tables=(ResultTable("pareto", msg("Pareto table"), columns),),
        checks=tuple(checks),
        method=(msg("Categories are ranked by their totals. “Other” stands last whatever its size."),),
    )  # fmt: skip


PARETO = Analysis(
    name="pareto",
    family="explore",
    title=msg("Pareto chart"),
    question=msg("Which defects or losses should we tackle first?"),
    words=Words(
        ja="パレート図, パレート, パレート分析, ABC分析, 重点項目, 不良の内訳, 多い不良, 累積比率, 累積, "
        "累積構成比, 累積割合",
        en="pareto, pareto chart, pareto analysis, abc analysis, vital few, 80/20, defect breakdown, "
        "most common defects, biggest losses, cumulative percent, cumulative percentage, cumulative share, "
        "most common, most frequent, offenders",
        ko="파레토, 파레토도, 파레토 차트, 파레토 분석, ABC 분석, 중점 항목, 불량 내역, 많은 불량, 누적 비율, "
        "파레토 그림, 누적",
    ),
    params=ParetoParams,
    compute=compute,
    present=present,
    method="Rows counted, or a column summed exactly, for each category; or one total for each of several columns. "
    "Largest first, with “other” (その他, 기타) last whatever its size. The verdict names the top 3 and any that tie "
    "with the third. The chart merges the tail past 20 bars; the table lists all. Negative amounts are refused.",
    checked_against="Cases worked by hand.",
    example=Example(
        {"defect": ["other", "scratch", "stain"], "count": [8, 5, 3]},
        {"category": "defect", "value": "count"},
        {"total": 16, "top_share": 50},
    ),
)
