"""Counts and rates. A rate always shows its numerator and denominator."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any

import numpy as np

from calc_tools.analyses.common.condition_formulas import condition_formula
from calc_tools.analyses.common.inspected import Inspected, defects_in, inspected_formula, read_counts, read_log
from calc_tools.analyses.conditions import condition_in_words
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import NUMBER, Analysis, Defects, Example, Param, Params, Words
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.display import Num, decimals_against, significant
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check, Figure, Report, Use
from calc_tools.model.request import Condition
from calc_tools.model.table import Table, number_column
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
    checks: tuple[Check, ...]
    count_formula: str | None
    total_formula: str | None


def _total(values: Floats) -> Fraction:
    return moments(values).total if len(values) else Fraction(0)


def _defects(table: Table, params: Mapping[str, Any]) -> Defects | None:
    """With no number inspected, only a share of rows that failed is a rate of defects."""
    tested = [table.find(str(each.get("column"))) for each in params.get("matching", ()) if isinstance(each, dict)]
    marks = [column.name for column in tested if column and column.kind == "mark"]
    return (
        defects_in(table, params.get("value") or next(iter(marks), None), params)
        if params.get("size") or marks
        else None
    )


def _rows(data: Data, params: CountParams) -> Readings:
    """What each usable row adds to the count."""
    table = data.table
    tested = [each.column for each in params.matching if each.column and table.column(each.column).kind != "text"]
    tested = list(dict.fromkeys(table.column(name).name for name in tested))
    if params.value and params.size:
        readings = read_counts(data, params.value, *(name for name in tested if name != params.value))
        if (readings.values < 0).any():
            raise Problem(msg("A count is negative. Correct it before a rate is calculated."))
        return readings
    needed = [*filter(None, [params.value]), *tested]
    positions = data.complete(*needed) if needed else np.flatnonzero(~data.left_out(""))
    column = table.column(params.value) if params.value else number_column("", np.ones(len(table)))
    return Readings(column, column.values[positions], positions, table.row_ids[positions])


def _formulas(data: Data, params: CountParams, positions: Ints) -> tuple[str | None, str | None]:
    """Of the count, and of all that it was singled out from."""
    for column in (data.table.column(each.column) for each in params.matching if each.column):
        data.uses.setdefault(column.name, Use(column, positions))
    tests = [condition_formula(data, each, positions) for each in params.matching]
    factors = [*tests, data.placeholder(params.value)] if params.value else tests
    whole = f"SUM({factors[-1]})" if params.value else None
    if not params.value and params.matching and (first := params.matching[0].column):
        whole = f"ROWS({data.placeholder(first)})"
    if data.singled_out is not None or None in factors:
        return None, whole
    return f"SUMPRODUCT(1*{'*'.join(map(str, factors))})" if tests else whole, whole


def compute(data: Data, params: CountParams) -> Counted:
    log = read_log(data, _rows(data, params), params.size, params.inspected, params.matching)
    rows = log.readings
    count_formula, total_formula = _formulas(data, params, rows.positions)
    total = _total(rows.values) if params.matching else None
    if params.size:
        total = _total(log.by(np.zeros(len(rows), np.int64)).sizes)
        total_formula = inspected_formula(data, params.size, float(total))
    hits = rows.row_ids[data.counted(params.matching)[rows.positions]]
    return Counted(_total(log.counts), total, hits, log.checks, count_formula, total_formula)


def _plain(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 else float(number)


def present(result: Counted, data: Data, params: CountParams) -> Report:
    conditions = tuple(condition_in_words(data.table, each, data.today) for each in params.matching)
    subject: tuple[Message | str, ...] = (*filter(None, [params.value]), *conditions) or (msg("Rows"),)
    count = _plain(result.count)
    figures = [Figure("count", msg("Count"), count, headline=True, row_ids=result.row_ids, excel=result.count_formula)]
    verdict = msg("{name}: {value}", name=subject, value=count)
    if result.total is not None:
        rate = float(100 * result.count / result.total) if result.total else None
        decimals = decimals_against(rate, max(2, significant(rate, 2)), 0, 100) if rate is not None else 0
        total = _plain(result.total)
        figures += [
            Figure(
                "total",
                msg("Number inspected") if params.size else msg("Out of"),
                total,
                headline=True,
                excel=result.total_formula,
            ),
            Figure("rate", msg("Rate"), rate, decimals, "%", headline=True, excel="100*{count}/{total}"),
        ]
        shown = msg("not defined") if rate is None else Num(rate, decimals, "%")
        verdict = msg("{subject}: {count} of {total} ({rate}).", subject=subject, count=count, total=total, rate=shown)
        if params.size:
            figures.insert(0, figures.pop())
    return Report(
        verdict,
        figures=tuple(figures),
        checks=result.checks,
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
    defects=_defects,
    method="The rows that meet the conditions, or the sum of a column of counts over them; divided by all rows, or by "
    "the number inspected. A number inspected that repeats on each row of a lot counts once; where that cannot be "
    "told, Kenzan asks. Choosing or grouping by a kind of defect leaves the number inspected whole.",
    checked_against="Counts worked out from the definition in tests.",
    example=Example(
        {"defect": ["scratch", "dent", "scratch"], "count": [3, 4, 2], "inspected": [100, 200, 200]},
        {"matching": [{"column": "defect", "values": ["scratch"]}], "value": "count", "size": "inspected"},
        {"count": 5, "total": 500, "rate": 1},
    ),
)
