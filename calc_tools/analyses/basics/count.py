"""Counts and rates. A rate always shows its numerator and denominator."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

import numpy as np

from calc_tools.analyses.common.inspected import ONCE_PER_LOT, Inspected, inspection_of_row
from calc_tools.analyses.conditions import condition_in_words
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import NUMBER, Analysis, Example, Param, Params, Words
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.display import Num, decimals_against, significant
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check, Figure, Report
from calc_tools.model.request import Condition
from calc_tools.stats.exact import moments


class CountParams(Params):
    matching: Annotated[tuple[Condition, ...], Param(msg("Count the rows where"))] = ()
    value: Annotated[str | None, Param(msg("Column of counts to add up"), NUMBER)] = None
    size: Annotated[str | None, Param(msg("Number inspected"), NUMBER)] = None
    inspected: Inspected = None


@dataclass(frozen=True)
class Counted:
    count: Fraction
    total: Fraction | None  # None where nothing was singled out
    row_ids: Ints
    once_per_lot: bool


def _total(values: Floats) -> Fraction:
    return moments(values).total if len(values) else Fraction(0)


def compute(data: Data, params: CountParams) -> Counted:
    table = data.table
    tested = [each.column for each in params.matching if each.column and table.column(each.column).kind != "text"]
    needed = [*filter(None, [params.value]), *tested]
    positions = data.complete(*needed) if needed else np.flatnonzero(~data.left_out(""))
    hits = positions[data.matching(params.matching)[positions]]
    counts = table.column(params.value).values if params.value else np.ones(len(table))
    total = _total(counts[positions]) if params.matching else None
    once_per_lot = False
    if params.size:
        sizes = data.readings(params.size)
        lots = [column for column in table.columns if column.role == "lot" or column.kind == "date"]
        unsized = np.setdiff1d(hits, sizes.positions)
        if len(unsized) and not any(np.isin(c.values[unsized], c.values[sizes.positions]).all() for c in lots[:1]):
            text = msg("{row} has no number inspected, so no rate can be given. Fill it in or leave the row out.")
            raise Problem(text.fill(row=data.row_name(int(unsized[0]))))
        if (sizes.values < 0).any() or (counts[hits] < 0).any():
            raise Problem(msg("A count is negative. Correct it before a rate is calculated."))
        own = np.unique(inspection_of_row(data, sizes, params.inspected), return_index=True)[1]
        total, once_per_lot = _total(sizes.values[own]), len(own) < len(sizes)
    return Counted(_total(counts[hits]), total, table.row_ids[hits], once_per_lot)


def _plain(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 else float(number)


def present(result: Counted, data: Data, params: CountParams) -> Report:
    conditions = tuple(condition_in_words(data.table, each, data.today) for each in params.matching)
    subject: tuple[Message | str, ...] = (*filter(None, [params.value]), *conditions) or (msg("Rows"),)
    count = _plain(result.count)
    figures = [Figure("count", msg("Count"), count, headline=True, row_ids=result.row_ids)]
    verdict = msg("{name}: {value}", name=subject, value=count)
    if result.total is not None:
        rate = float(100 * result.count / result.total) if result.total else None
        decimals = decimals_against(rate, max(2, significant(rate, 2)), 0, 100) if rate is not None else 0
        total = _plain(result.total)
        figures += [
            Figure("total", msg("Number inspected") if params.size else msg("Out of"), total, headline=True),
            Figure("rate", msg("Rate"), rate, decimals, "%", headline=True, excel="100*{count}/{total}"),
        ]
        shown = msg("not defined") if rate is None else Num(rate, decimals, "%")
        verdict = msg("{subject}: {count} of {total} ({rate}).", subject=subject, count=count, total=total, rate=shown)
        if params.size:
            figures.insert(0, figures.pop())
    return Report(
        verdict,
        figures=tuple(figures),
        checks=(Check("info", ONCE_PER_LOT),) if result.once_per_lot else (),
        method=(msg("Rate = count / total. Singling out one kind does not shrink the total."),),
    )


COUNT = Analysis(
    name="count",
    family="basics",
    title=msg("Count and rate"),
    question=msg("How many are there, and what share is that?"),
    words=Words(
        ja="件数, 個数, 何件, 何個, カウント, 割合, 比率, 不良率, 数え, かぞえ, 数, 何本, 何枚, 何台, 何点, "
        "何人, 本数, 枚数, なんこ, いくつあ",
        en="count, how many, rate, share, proportion, defect rate, number of, tally, counts",
        ko="건수, 개수, 몇 개, 몇 건, 비율, 불량률, 갯수, 수량, 세어, 세줘, 세 봐, 카운트, 몇 명, 몇 대",
    ),
    params=CountParams,
    compute=compute,
    present=present,
    method="The rows that meet the conditions, or the sum of a column of counts over them; divided by all rows, or by "
    "the number inspected. A number inspected that repeats on each row of a lot counts once; where that cannot be "
    "told, Kenzan asks.",
    checked_against="Counts worked out from the definition in tests.",
    example=Example(
        {"defect": ["scratch", "dent", "scratch"], "count": [3, 4, 2], "inspected": [100, 200, 200]},
        {"matching": [{"column": "defect", "values": ["scratch"]}], "value": "count", "size": "inspected"},
        {"count": 5, "total": 500, "rate": 1},
    ),
)
