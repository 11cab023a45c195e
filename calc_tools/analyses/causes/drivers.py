"""What drives this? Every other column, ranked by how much of one characteristic's variation goes with it."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from calc_tools.analyses.causes.regression import RESPONSE
from calc_tools.analyses.causes.residuals import drift_check
from calc_tools.analyses.common.evidence import NOT_A_CAUSE, p_column
from calc_tools.analyses.common.inputs import read_together, require_distinct, require_spread
from calc_tools.analyses.common.strata import box_chart, boxes_of, by_column
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import ANY_KIND, Analysis, Example, Param, Params, Words
from calc_tools.analyses.explore.correlation_matrix import ADJUSTED_P, skipped_check
from calc_tools.analyses.explore.scatter import points_chart
from calc_tools.analyses.grouping import group_rows
from calc_tools.analyses.repeating import shortened
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.model.request import Request
from calc_tools.model.table import Column
from calc_tools.stats.association import Association, with_groups, with_numbers
from calc_tools.stats.exact import deviations
from calc_tools.stats.tails import ALPHA, holm

_MOST_BARS, _MOST_BOXES = 15, 40
_SHARE = msg("Share of the variation")


class DriversParams(Params):
    response: Annotated[str, RESPONSE]
    candidates: Annotated[tuple[str, ...], Param(msg("Columns to look at (all if empty)"), ANY_KIND)] = ()


@dataclass(frozen=True)
class Driver:
    column: Column
    found: Association
    pattern: Message
    n: int
    by_lots: bool  # it is fixed for a whole lot, so the lots' means were tested too
    adjusted_p: float = 1


@dataclass(frozen=True)
class Ranked:
    y: Readings
    drivers: list[Driver]
    skipped: list[str]


def _is_amount(column: Column) -> bool:
    return column.kind == "number" and column.role in ("value", "derived")


def _lot_level(x: Floats | Ints, y: Floats, lots: Ints | None) -> tuple[np.ndarray, Floats] | None:
    """One setting and one mean for each lot, if the column never changes within a lot."""
    if lots is None or lots.min() < 0:
        return None
    sizes, settings = np.bincount(lots), np.zeros(lots.max() + 1, x.dtype)
    settings[lots] = x
    if sizes.max() == 1 or not np.array_equal(settings[lots], x):
        return None
    return settings[sizes > 0], np.bincount(lots, deviations(y))[sizes > 0] / sizes[sizes > 0]


def _driver(data: Data, response: str, column: Column, lot_of_row: Ints | None) -> Driver | None:
    y = data.readings(response, column.name, at_least=0)
    groups = None if _is_amount(column) else group_rows(column, y.positions, "day")
    x = column.values[y.positions] if groups is None else groups.codes
    measure = with_numbers if groups is None else with_groups
    if (found := measure(x, y.values)) is None:
        return None
    lots = _lot_level(x, y.values, None if lot_of_row is None else lot_of_row[y.positions])
    of_lots = measure(*lots) if lots else None
    if groups is not None:
        high, low = groups.names[found.highest], groups.names[found.lowest]
        pattern = msg("highest in {high}, lowest in {low}", high=high, low=low)
    else:
        pattern = msg("curved") if found.curved else msg("rises with it") if found.rises else msg("falls as it rises")
    return Driver(column, replace(found, p=max(found.p, of_lots.p if of_lots else 0)), pattern, len(y), bool(of_lots))


def compute(data: Data, params: DriversParams) -> Ranked:
    require_distinct([params.response, *params.candidates])
    require_spread(params.response, data.readings(params.response, at_least=4).values)
    columns = [data.table.column(name) for name in params.candidates] or [
        each
        for each in data.table.columns
        if each.name != params.response and each.role not in ("remark", "identifier")
    ]
    lot = next((each for each in data.table.columns if each.role in ("lot", "subgroup")), None)
    lot_of_row, drivers, skipped = group_rows(lot).codes if lot else None, [], []
    for index, column in enumerate(columns):
        data.progress(index / len(columns))
        if found := _driver(data, params.response, column, lot_of_row):
            drivers.append(found)
        else:
            skipped.append(column.name)
    if not drivers:
        raise Problem(
            msg("No other column can be set against {column}. Add the conditions of each row.", column=params.response)
        )
    adjusted = holm(np.array([each.found.p for each in drivers]))
    drivers = [replace(each, adjusted_p=float(p)) for each, p in zip(drivers, adjusted, strict=True)]
    drivers.sort(key=lambda each: (each.adjusted_p >= ALPHA, -each.found.share))
    return Ranked(data.readings(params.response), drivers, skipped)


def _closer_look(data: Data, response: str, column: Column) -> Request:
    if _is_amount(column):
        return data.request.model_copy(update={"analysis": "scatter", "params": {"x": column.name, "y": response}})
    return data.request.model_copy(update={"analysis": "compare", "params": {"value": response, "group": column.name}})


def _charts(result: Ranked, data: Data) -> tuple[Chart, ...]:
    shown, response, top = result.drivers[:_MOST_BARS], result.y.column.name, result.drivers[0]
    bars = Mark(
        "bars", "data", np.arange(len(shown), dtype=float), np.array([100 * each.found.share for each in shown])
    )
    ranking = Chart(_SHARE, (bars,), Axis(categories=[each.column.name for each in shown]), Axis("%", include=(0,)))
    aside = replace(data, uses={})  # drawing the leader must not change the counts of the whole
    if _is_amount(top.column):
        x, y = read_together(aside, [top.column.name, response])
        return ranking, points_chart(x, y)
    if top.found.df >= _MOST_BOXES:
        return (ranking,)
    strata = by_column(aside, aside.readings(response, top.column.name), top.column.name)
    return ranking, box_chart(strata, boxes_of(strata, data))


def present(result: Ranked, data: Data, params: DriversParams) -> Report:
    drivers = result.drivers
    clear = [each for each in drivers if each.adjusted_p < ALPHA]
    said = [
        msg("{figure} {value}", figure=each.column.name, value=Num(100 * each.found.share, 0, "%")) for each in clear
    ]
    verdict = msg("None of the {count} columns was shown to go with {column}.", count=len(drivers))
    checks = skipped_check(result.skipped)
    if clear:
        verdict = msg("The variation of {column} goes most with: {columns}.", columns=shortened(said))
        checks.append(NOT_A_CAUSE)
        if not any(each.by_lots for each in clear):
            checks += drift_check(deviations(result.y.values))
    if len(clear) > 1:
        text = msg("Each column is looked at alone. Columns that change together share the same variation.")
        checks.append(Check("info", text, msg("To separate them, use the analysis of variance or a regression.")))
    columns = (
        ResultColumn("column", msg("Column"), [each.column.name for each in drivers]),
        ResultColumn("share", _SHARE, [100 * each.found.share for each in drivers], 1, "%"),
        ResultColumn("pattern", msg("How it goes"), [each.pattern for each in drivers]),
        ResultColumn("n", "n", [each.n for each in drivers], 0),
        p_column([each.adjusted_p for each in drivers], label=ADJUSTED_P),
    )
    links = [_closer_look(data, params.response, each.column) for each in drivers]
    label = msg("{name}: {value}", name=drivers[0].column.name, value=_SHARE)
    method = [msg("The share is the adjusted R² of each column alone. Holm's method allows for testing many columns.")]
    if any(each.by_lots for each in drivers):
        method.append(msg("A column that is fixed for a whole lot must also show in the lot means."))
    return Report(
        verdict.fill(column=params.response),
        figures=(
            Figure("top_share", label, 100 * drivers[0].found.share, 1, "%", headline=True),
            Figure("clear", msg("Columns that go with it"), len(clear), 0, headline=True),
        ),
        charts=_charts(result, data),
        tables=(ResultTable("drivers", msg("Ranking"), columns, links=links),),
        checks=tuple(checks),
        method=tuple(method),
    )


DRIVERS = Analysis(
    name="drivers",
    family="causes",
    title=msg("What drives this?"),
    question=msg("Which conditions does this measurement go with?"),
    words=Words(
        ja="要因分析, 要因解析, 原因分析, 要因, 原因, 何が効いて, 効いている, 効いてる, 何が影響, 影響している, "
        "影響が大きい, ばらつきの原因, 何と関係, 左右する",
        en="drivers, driver, what drives, drives, driving, what affects, affects, affecting, what influences, "
        "influences, what causes, root cause, sources of variation, key factors, what explains",
        ko="요인 분석, 원인 분석, 원인, 요인, 영향을 주는, 영향이 큰, 무엇이 영향, 뭐가 영향, 산포 원인, 핵심 인자, "
        "좌우하는",
    ),
    params=DriversParams,
    compute=compute,
    present=present,
    method="Each other column alone, remarks and serial numbers aside: one-way ANOVA for categories and days, and a "
    "straight line for numbers, or a parabola where its squared term is significant at 1% (p then doubled). The share "
    "is the adjusted R², so many levels gain nothing by chance. A column that is fixed within each lot takes the "
    "larger of that p and the p from the lot means. Holm's method adjusts for the number of columns.",
    checked_against="statsmodels' least squares and multipletests; simulation for false alarms.",
    example=Example(
        {"line": ["A", "A", "A", "B", "B", "B"], "speed": [3, 1, 2, 2, 3, 1], "width": [1, 2, 3, 4, 6, 8]},
        {"response": "width"},
        {"top_share": 63.2352941},
    ),
)
