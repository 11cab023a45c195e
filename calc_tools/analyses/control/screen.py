"""Which characteristics need attention? The overview that appears when data arrives."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from calc_tools.analyses.charts import histogram_bars, histogram_chart, spec_lines
from calc_tools.analyses.control.capability_study import grade, index_name, shown_index
from calc_tools.analyses.control.samples import MEASUREMENT, Subgroup
from calc_tools.analyses.control.screen_rows import Glance, glance, is_amount
from calc_tools.analyses.control.screen_tables import (
    characteristics_table,
    contents_table,
    latest_findings,
    latest_table,
    period_tables,
)
from calc_tools.analyses.control.signals import STABILITY_METHOD
from calc_tools.analyses.control.timeline import Latest, Slots, latest, natural_slots, put_in_time_order, slots_by
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import Analysis, Choice, Example, Param, Params, Words
from calc_tools.analyses.repeating import PERIODS, shortened
from calc_tools.model.chart import Chart, vline
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.report import LEVELS, Check, Figure, Level, Report
from calc_tools.model.table import Status

_PERIODS = {
    "month": Choice(
        PERIODS["month"],
        Words("月別, 月ごと, 月毎, 月次, 毎月", "by month, monthly, per month, each month", "월별, 월간, 매월"),
    ),
    "week": Choice(
        PERIODS["week"], Words("週別, 週ごと, 週毎, 週次", "by week, weekly, per week, each week", "주별, 주차별, 매주")
    ),
    "quarter": Choice(PERIODS["quarter"], Words("四半期別, 四半期ごと", "by quarter, quarterly", "분기별")),
    "year": Choice(PERIODS["year"], Words("年別, 年ごと", "by year, yearly", "연도별, 연별")),
}
_FALSE_ALARMS = 0.06  # of the verdict on stability


class ScreenParams(Params):
    value: Annotated[tuple[str, ...], Param(MEASUREMENT, ("number", "mark"))] = ()
    subgroup: Subgroup = None
    period: Annotated[
        Literal["month", "week", "quarter", "year"] | None,
        Param(msg("Capability for each"), choices=_PERIODS, words=Words("期間別", "by period", "기간별")),
    ] = None


@dataclass(frozen=True)
class Overview:
    rows: list[Glance]  # in the sheet's order
    slots: Slots
    latest: Latest | None
    checks: list[Check]


def compute(data: Data, params: ScreenParams) -> Overview:
    checks = put_in_time_order(data)
    table = data.table
    columns = [table.column(name) for name in dict.fromkeys(params.value)] or [
        column for column in table.columns if column.is_characteristic or column.kind == "mark"
    ]
    slots = slots_by(data, table.column(params.subgroup)) if params.subgroup else natural_slots(data)
    filled = np.zeros(len(table), bool)
    for column in columns:
        filled |= column.status != Status.MISSING
    last, rows = latest(table, filled), []
    for index, column in enumerate(columns):
        data.progress(index / len(columns))
        rows.append(glance(data, column, slots, last.rows if last else None))
    charted = any(row.stable is not None for row in rows)
    return Overview(rows, slots, last, [*checks, *slots.checks] if charted else [])


def _worst_first(result: Overview, data: Data) -> list[Glance]:
    def rank(row: Glance) -> tuple[float, ...]:
        now = bool(result.latest and row.judged and (row.judged.judgement.failed & result.latest.rows).any())
        index = row.index(data.conventions)
        level = LEVELS.index(row.level(data.conventions))
        return (
            -now,
            -level,
            -(row.failed or 0) / max(row.n, 1),
            not row.latest_signal,
            np.inf if index is None else index,
        )

    return sorted(result.rows, key=rank)


def _troubles(row: Glance, data: Data) -> tuple[Shown, ...]:
    conventions, index = data.conventions, row.index(data.conventions)
    found: list[Shown] = [msg("{count} out of spec", count=row.failed)] if row.failed else []
    if index is not None and grade(index, conventions) < 2:
        name = index_name("k", index == row.overall, conventions)
        found.append(msg("{figure} {value}", figure=name, value=shown_index(index, conventions)))
    if row.stable is False:
        found.append(msg("not stable"))
    return tuple(found)


def _whole_period(rows: list[Glance], data: Data) -> Check:
    troubled = [row for row in rows if row.level(data.conventions) in ("warning", "bad")]
    level = max((row.level(data.conventions) for row in rows), key=LEVELS.index)
    names = [
        msg("{name} ({reasons})", name=row.column.name, reasons=reasons)
        if (reasons := _troubles(row, data))
        else row.column.name
        for row in troubled[:3]
    ]
    more = [msg("and {count} more", count=len(troubled) - 3)] if len(troubled) > 3 else []
    first = rows[0]
    if len(rows) == 1 and first.moments:
        figures = tuple(
            msg("{figure} {value}", figure=each.label, value=each.shown) for each in _own_figures(first)[:2]
        )
        text = msg(
            "{column} (n = {n}): {figures}.",
            column=first.column.name,
            n=first.n,
            figures=(*figures, *_troubles(first, data)),
        )
    elif troubled:
        text = msg(
            "{count} of {total} need attention: {names}.", count=len(troubled), total=len(rows), names=(*names, *more)
        )
    elif any(row.judged or row.stable for row in rows):
        text = msg("Nothing that was checked needs attention in the {total} characteristics.", total=len(rows))
    else:
        text = msg("The table has {rows} rows, and {total} columns of numbers.", rows=len(data.table), total=len(rows))
    step = msg("Start with the detail of {column}.", column=first.column.name) if troubled else None
    return Check(level, text, step)


def _in_latest(last: Latest, findings: list[tuple[Level, str, Glance, Shown]]) -> Message:
    kinds = (
        ("out", msg("out of spec in {names}")),
        ("signal", msg("a control-chart signal in {names}")),
        ("missing", msg("entries missing in {names}")),
    )
    said = tuple(
        text.fill(names=shortened(names))
        for kind, text in kinds
        if (names := [row.column.name for _, own, row, _ in findings if own == kind])
    )
    if not said:
        return msg("Latest ({name}): nothing new was found.", name=last.name)
    return msg("Latest ({name}): {findings}.", name=last.name, findings=said)


def _own_figures(row: Glance) -> list[Figure]:
    assert row.moments
    fine, unit, sd = row.column.decimals + 2, row.column.unit, row.moments.sd() if row.n > 1 else None
    return [
        Figure("mean", msg("Mean"), row.moments.mean, fine, unit, headline=True, excel="AVERAGE({x})"),
        Figure("sd", msg("Standard deviation (n−1)"), sd, fine, unit, note=None if row.n > 1 else msg("too few values"),
               headline=True, excel="STDEV.S({x})"),
        Figure("n", msg("Count (n)"), row.n, 0, headline=True, excel="COUNT({x})"),
    ]  # fmt: skip


def _figures(rows: list[Glance], data: Data) -> list[Figure]:
    if len(rows) == 1 and rows[0].moments:
        figures = _own_figures(rows[0])
    else:
        troubled = sum(row.level(data.conventions) in ("warning", "bad") for row in rows)
        figures = [
            Figure("characteristics", msg("Characteristics"), len(rows), 0, headline=True),
            Figure("attention", msg("Need attention"), troubled, 0, headline=True),
        ]
    if any(row.judged for row in rows):
        figures.append(
            Figure("out_of_spec", msg("Out of spec"), sum(row.failed or 0 for row in rows), 0, headline=True)
        )
    if known := [(index, row) for row in rows if (index := row.index(data.conventions)) is not None]:
        lowest, row = min(known, key=lambda each: each[0])
        name = index_name("k", lowest == row.overall, data.conventions)
        label = name if len(rows) == 1 else msg("Lowest {index}", index=name)
        figures.append(
            Figure("lowest_index", label, lowest, shown_index(lowest, data.conventions).decimals, headline=True)
        )
    return figures


def _histogram(row: Glance, data: Data) -> Chart:
    assert row.moments
    lines = (
        *spec_lines(row.spec, upright=True),
        *spec_lines(row.judged.house if row.judged else None, upright=True, in_house=True),
    )
    return histogram_chart(
        row.column,
        histogram_bars(data.readings(row.column.name)),
        vline("center", row.moments.mean, msg("Mean")),
        *lines,
    )


def _checks(result: Overview, data: Data) -> list[Check]:
    rows, needed = result.rows, data.conventions.fewest_readings
    checks = [*(check for row in rows for check in row.checks), *result.checks]
    checks += [replace(check, level="info") for row in rows for check in row.repeats]
    if (charted := sum(row.stable is not None for row in rows)) * _FALSE_ALARMS >= 1 and any(
        row.stable is False for row in rows
    ):
        text = msg("Of {total} stable characteristics, about {count} would be called not stable by chance.")
        checks.append(Check("info", text.fill(total=charted, count=round(charted * _FALSE_ALARMS))))
    if unjudged := [row.column.name for row in rows if not row.judged and not is_amount(row.column)]:
        text = msg("Not judged, for want of a spec: {names}.", names=shortened(unjudged))
        checks.append(Check("info", text, msg("Give the spec to see failures and capability.")))
    if by_house := [row.column.name for row in rows if row.judged and row.judged.house and not row.spec]:
        checks.append(
            Check("info", msg("Judged by in-house limits, for want of a spec: {names}.", names=shortened(by_house)))
        )
    if few := [row.column.name for row in rows if row.spec and row.n < needed]:
        checks.append(
            Check(
                "info",
                msg(
                    "No capability is shown with under {needed} readings: {names}.", needed=needed, names=shortened(few)
                ),
            )
        )
    open_cells = [
        row.column.name
        for row in rows
        if row.judged and (~row.judged.judgement.judged & (row.column.status != Status.MISSING)).any()
    ]
    if open_cells:
        checks.append(
            Check(
                "warning",
                msg("Some entries could be neither passed nor failed in: {names}.", names=shortened(open_cells)),
            )
        )
    return checks


def present(result: Overview, data: Data, params: ScreenParams) -> Report:
    if not result.rows:
        text = msg("The table has {rows} rows and no column of measurements.", rows=len(data.table))
        step = msg("Ask for counts or a Pareto chart. If a column should hold numbers, check how it was read.")
        return Report(text, next_step=step, tables=(contents_table(data),))
    rows = _worst_first(result, data)
    whole, tables = _whole_period(rows, data), [characteristics_table(data, rows)]
    verdict, level = whole.text, whole.level
    if params.period:
        tables = [*period_tables(data, result.rows, result.slots, params.period), *tables]
    elif result.latest and any(row.judged or row.stable is not None for row in rows):
        findings = latest_findings(data, rows, result.latest)
        verdict = msg("{latest} Whole period: {verdict}", latest=_in_latest(result.latest, findings), verdict=verdict)
        if findings:
            tables.insert(0, latest_table(data, result.latest, findings))
            level = max(level, findings[0][0], key=LEVELS.index)
    alone, checks = rows[0] if len(rows) == 1 and rows[0].moments else None, _checks(result, data)
    return Report(
        verdict,
        "warning" if level == "good" and any(check.level == "warning" for check in checks) else level,
        whole.next_step,
        tuple(_figures(rows, data)),
        (_histogram(alone, data),) if alone else (),
        tuple(tables),
        tuple(checks),
        (
            msg(
                "Each row agrees with that characteristic’s spec check, control chart and capability, taken as normal."
            ),
            msg(
                "An index needs {needed} readings, none of them beyond the measuring range.",
                needed=data.conventions.fewest_readings,
            ),
            STABILITY_METHOD,
        ),
        spec=alone.spec if alone else None,
    )


SCREEN = Analysis(
    name="screen",
    family="control",
    title=msg("Overview of all characteristics"),
    question=msg("Which characteristics need attention?"),
    words=Words(
        ja="全項目, 全特性, 全寸法, すべての項目, 全ての項目, 全部の項目, 一覧, 一覧表, 概要, 全体像, "
        "全体の状況, 一括判定, 一括チェック, スクリーニング, 要注意, 危ない項目, 悪い項目, 問題のある項目, "
        "問題ある, 問題ない, 大丈夫, 今日の状況, Cpk一覧, 工程能力一覧, 月報, 危ない, 危なそう, 怪しい, "
        "気を付ける, 異常はない, 異常ない, 異常はある",
        en="overview, screen, screening, all characteristics, all dimensions, every characteristic, "
        "every dimension, needs attention, need attention, anything wrong, any problems, "
        "what should i look at, worst characteristics, health check, dashboard, scorecard, cpk table, "
        "capability table, capability summary, monthly report, at risk, worry about, any issues, "
        "anything unusual, how are we doing",
        ko="전체 항목, 모든 항목, 전 항목, 모든 치수, 전체 특성, 개요, 전체 현황, 현황, 일람, 한눈에, 스크리닝, "
        "일괄 판정, 주의 항목, 문제 있는 항목, 문제 있, 문제 없, 괜찮, Cpk 현황, Cpk 표, 공정능력 현황, "
        "월보, 위험한, 이상 없, 주의할",
    ),
    params=ScreenParams,
    compute=compute,
    present=present,
    method="For each characteristic: n, mean, STDEV.S, the spec check, the verdict of the default control chart, "
    "and Ppk and Cpk from 20 readings on (site). The latest day or lot comes first. With a period, both indices for "
    "each period.",
    checked_against="The spec check, control chart and capability of each characteristic, run singly.",
    example=Example({"score": [90, 70, 40, 65]}, {}, {"mean": 66.25, "sd": 20.5649378}),
)
