"""A formula on numbers, or on whole columns to make a new one."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from typing import Annotated

import numpy as np

from calc_tools.analyses.charts import histogram_bars, histogram_chart
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import Analysis, Example, Param, Params, Words
from calc_tools.analyses.formula.evaluation import Evaluator, Value, floats, goes_by_row, has_column_summary
from calc_tools.analyses.formula.parsing import parse
from calc_tools.analyses.formula.tree import (
    INVERSE_TRIGONOMETRY,
    TRIGONOMETRY,
    Call,
    Node,
    calls_in,
    columns_in,
    in_excel,
    spelled,
)
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.model.table import Table, number_column
from calc_tools.stats.exact import moments


class CalculateParams(Params):
    expression: Annotated[str, Param(msg("Formula"))]
    name: Annotated[str, Param(msg("Name of the new column"))] = ""


@dataclass(frozen=True)
class Calculated:
    formula: Node
    value: Value
    positions: Ints  # of the rows in which every column of the formula has a value


def compute(data: Data, params: CalculateParams) -> Calculated:
    formula = parse(params.expression, data.table, data.conventions.formulas)
    names = columns_in(formula)
    if others := [name for name in names if data.table.column(name).kind != "number"]:
        raise Problem(msg("{column} does not hold numbers, so a formula cannot use it.", column=others[0]))
    positions = data.readings(*names).positions if names else np.zeros(0, np.int64)
    columns = {name: data.table.column(name).values[positions] for name in names}
    return Calculated(formula, Evaluator(columns, data.conventions.rounding).value_of(formula), positions)


def present(result: Calculated, data: Data, params: CalculateParams) -> Report:
    formula, calls = result.formula, calls_in(result.formula)
    method: list[Message] = [msg("+, − and × on decimals are exact. Other results are good to 15 digits.")]
    if calls & {*TRIGONOMETRY, *INVERSE_TRIGONOMETRY}:
        method.append(msg("Angles are in degrees, except where the formula shows rad."))
    if "round" in calls:
        even = data.conventions.rounding == "half_even"
        method.append(msg("Halves round to the even digit.") if even else msg("Halves round away from zero."))
    unit = "°" if isinstance(formula, Call) and formula.name in INVERSE_TRIGONOMETRY else ""
    names = columns_in(formula)
    like_excel = not has_column_summary(formula) and not ("round" in calls and data.conventions.rounding != "half_up")
    cells = {name: "{cell}" if index == 0 else f"{{cell{index + 1}}}" for index, name in enumerate(names)}
    excel = in_excel(formula, cells.__getitem__) if like_excel else None
    if goes_by_row(formula):
        return replace(_new_column(result, data, params.name, unit, excel), method=tuple(method))
    value = result.value
    whole = isinstance(value, Fraction) and value.denominator == 1
    number = int(value) if whole else float(floats(value)[0])
    return Report(
        msg("{formula} = {value}", formula=spelled(formula), value=Num(number, unit=unit)),
        figures=(Figure("result", msg("Result"), number, unit=unit, headline=True, excel=excel),),
        method=tuple(method),
    )


def _free_name(table: Table, asked: str, formula: Node) -> str:
    if asked and table.find(asked):
        raise NeedsInput(msg("There is already a column “{name}”. Choose another name.", name=asked), "name")
    stem = asked or spelled(formula)
    return next(name for n in count(1) if not table.find(name := stem if n == 1 else f"{stem} ({n})"))


def _new_column(result: Calculated, data: Data, asked: str, unit: str, excel: str | None) -> Report:
    whole, values = data.whole_table, floats(result.value)
    row_ids = data.table.row_ids[result.positions]
    defined = np.isfinite(values)
    if not defined.any():
        raise Problem(msg("{formula} is not defined. Check the values in it.", formula=spelled(result.formula)))
    spread: Floats = np.full(len(whole), np.nan)
    spread[whole.positions_of(row_ids)] = values
    column = number_column(_free_name(whole, asked, result.formula), spread, unit)
    readings = Readings(column, values[defined], result.positions[defined], row_ids[defined])
    checks = []
    if not defined.all():
        text = msg("The formula is not defined in {count} rows, which stay blank. The first is {row}.")
        first = data.row_name(int(result.positions[~defined][0]))
        checks.append(Check("warning", text.fill(count=int((~defined).sum()), row=first)))
    inputs = [data.table.column(name) for name in columns_in(result.formula)]
    shown = (
        ResultColumn("row", msg("Row"), data.row_names(result.positions)),
        *(
            ResultColumn(f"input{i + 1}", c.name, c.values[result.positions], c.decimals, c.unit)
            for i, c in enumerate(inputs)
        ),
        ResultColumn("result", column.name, values, column.decimals, unit, excel),
    )
    return Report(
        msg("New column “{name}” = {formula}, for {count} rows.", name=column.name).fill(
            formula=spelled(result.formula), count=len(readings)
        ),
        figures=(
            Figure("mean", msg("Mean"), moments(readings.values).mean, readings.fine_decimals, unit, headline=True),
            Figure("min", msg("Minimum"), readings.values.min(), column.decimals, unit, headline=True),
            Figure("max", msg("Maximum"), readings.values.max(), column.decimals, unit, headline=True),
        ),
        charts=(histogram_chart(column, histogram_bars(readings)),),
        tables=(ResultTable("rows", msg("Each row"), shown, row_ids),),
        checks=tuple(checks),
        # Each group's column would cover that group alone, so a repeated formula adds none.
        new_table=None if data.request.by else whole.with_column(column),
    )


CALCULATE = Analysis(
    name="calculate",
    family="basics",
    title=msg("Calculate"),
    question=msg("What does this formula give?"),
    words=Words(ja="計算式, 数式, 電卓", en="formula, calculator", ko="계산식, 수식, 계산기"),
    params=CalculateParams,
    compute=compute,
    present=present,
    method="`+ - * / ^ % !`, `sqrt cbrt root(x, n) power abs exp ln log10 log(x, base) round roundup rounddown fact "
    "combin permut sum mean min max stdev pi e`, and `sin cos tan asin acos atan` in degrees (`30°15′`; radians by "
    "`1.2 rad`, or where the angle is a multiple of π). Columns go by name or `[in brackets]`, and make a new column; "
    "`mean(column)` is one number. Plain numbers are exact fractions until a root or the like is taken. `-2^2` is −4 "
    "and `2^3^2` is 512, as in textbooks. At most 2,000 characters, 400 operations and 40 levels.",
    checked_against="Exact fractions in property tests; mpmath for the functions.",
    example=Example({}, {"expression": "100 * cos(30°15′) + 5!"}, {"result": 206.383550}),
    needs_table=False,
    makes_table=True,
)
