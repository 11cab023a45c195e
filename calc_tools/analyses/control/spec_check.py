"""Is every reading in spec?"""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from calc_tools.analyses.common.judging import Judged, judge_column, mark_verdicts
from calc_tools.analyses.control.samples import MEASUREMENT, Subgroup, only_characteristic
from calc_tools.analyses.control.spec_tables import by_subgroup, failing_rows, readings_chart, summary_table
from calc_tools.analyses.control.specs import (
    SpecParams,
    checked,
    chosen_spec,
    failure_formula,
    no_spec,
    spec_source,
    unit_doubt,
    with_sides,
)
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import Analysis, Exact, Example, Param, Params, Words
from calc_tools.analyses.repeating import shortened
from calc_tools.model.display import decimals_against, significant
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, Figure, Report
from calc_tools.model.table import Column, Status

_MOST_CHARTS = 4


class _Columns(Params):
    value: Annotated[tuple[str, ...], Param(MEASUREMENT, ("number", "mark"))] = ()


class SpecCheckParams(SpecParams, _Columns):
    subgroup: Subgroup = None
    house_lower: Annotated[
        Exact | None,
        Param(
            msg("In-house lower limit"),
            words=Words(
                "社内規格下限, 社内下限, 管理値下限",
                "in-house lower limit, internal lower limit",
                "사내 규격 하한, 관리치 하한",
            ),
            advanced=True,
        ),
    ] = None
    house_upper: Annotated[
        Exact | None,
        Param(
            msg("In-house upper limit"),
            words=Words(
                "社内規格上限, 社内上限, 管理値上限",
                "in-house upper limit, internal upper limit",
                "사내 규격 상한, 관리치 상한",
            ),
            advanced=True,
        ),
    ] = None


@dataclass(frozen=True)
class SpecResult:
    judged: list[Judged]
    without_spec: list[str]

    def count(self, part: str) -> int:
        return sum(int(getattr(each.judgement, part).sum()) for each in self.judged)


def _columns(data: Data, params: SpecCheckParams) -> list[Column]:
    if params.value:
        return [data.table.column(name) for name in dict.fromkeys(params.value)]
    if params.spec_given or params.house_lower is not None or params.house_upper is not None:
        return [data.table.column(only_characteristic(data.table))]
    return [column for column in data.table.columns if column.is_characteristic or column.kind == "mark"]


def _judged(data: Data, column: Column, params: SpecCheckParams) -> Judged | None:
    spec = house = None
    if column.kind == "number":
        spec = chosen_spec(column, params)
        house = checked(with_sides(column.house_limits, params.house_lower, params.house_upper), column, "house_lower")
        if spec is None and house is None:
            return None
    judged = judge_column(data, column, spec, house)
    data.complete(column.name)
    present = np.flatnonzero(column.status == Status.PRESENT)
    data.uses[column.name] = replace(data.uses[column.name], positions=present, left_out=0)
    return judged


def compute(data: Data, params: SpecCheckParams) -> SpecResult:
    columns = _columns(data, params)
    if not columns:
        raise Problem(msg("This table has no column that can serve as: {parameter}.", parameter=MEASUREMENT))
    found = [_judged(data, column, params) for column in columns]
    without = [column.name for column, each in zip(columns, found, strict=True) if each is None]
    if len(without) == len(columns) > 1:
        raise NeedsInput(msg("The table has no spec. Choose a column and give its limits."), "value", without)
    if len(without) == len(columns):
        raise no_spec(without[0])
    return SpecResult([each for each in found if each], without)


def _unjudged(result: SpecResult) -> tuple[Shown, ...]:
    blank = caution = other = 0
    for each in result.judged:
        open_cells, blanks = ~each.judgement.judged, each.column.status == Status.MISSING
        held = mark_verdicts(each.column)[2] if each.column.kind == "mark" else np.zeros(len(blanks), bool)
        blank, caution = blank + int(blanks.sum()), caution + int(held.sum())
        other += int((open_cells & ~blanks & ~held).sum())
    counts = (
        (blank, msg("blank cells ({count})")),
        (caution, msg("△ or on hold ({count})")),
        (other, msg("entries that the limits cannot decide ({count})")),
    )
    said: list[Shown] = [text.fill(count=count) for count, text in counts if count]
    if result.without_spec:
        said.append(msg("{names} (no spec)", names=shortened(result.without_spec)))
    return tuple(said)


def _figures(result: SpecResult, data: Data) -> list[Figure]:
    failed, judged, first = result.count("failed"), result.count("judged"), result.judged[0]
    rate = 100 * failed / judged if judged else None
    decimals = decimals_against(rate, max(2, significant(rate, 2)), 0, 100) if rate is not None else 0
    spec = first.limits if len(result.judged) == 1 and first.column.bounds is None else None
    rows = data.table.row_ids[np.logical_or.reduce([each.judgement.failed for each in result.judged])]
    figures = [
        Figure(
            "out_of_spec",
            msg("Out of spec"),
            failed,
            0,
            headline=True,
            row_ids=rows,
            excel=failure_formula(spec),
        ),
        Figure("judged", msg("Judged"), judged, 0, headline=True, excel="COUNT({x})" if spec else None),
        Figure(
            "rate", msg("Share out of spec"), rate, decimals, "%", headline=True, excel="100*{out_of_spec}/{judged}"
        ),
        Figure("passed", msg("In spec"), judged - failed, 0, excel="{judged}-{out_of_spec}"),
        Figure("unjudged", msg("Not judged"), len(data.table) * len(result.judged) - judged, 0),
    ]
    if any(each.limits for each in result.judged):
        figures += [
            Figure(
                "below",
                msg("Under the lower limit"),
                result.count("low"),
                0,
                excel=failure_formula(spec, "<"),
            ),
            Figure(
                "above",
                msg("Over the upper limit"),
                result.count("high"),
                0,
                excel=failure_formula(spec, ">"),
            ),
        ]
    if near := [int(each.near.sum()) for each in result.judged if each.near is not None]:
        figures.append(
            Figure("outside_house", msg("In spec, but outside the in-house limits"), sum(near), 0, in_house=True)
        )
    return figures


def _lead(result: SpecResult, rate: Shown) -> Check:
    failed, judged, unjudged = result.count("failed"), result.count("judged"), _unjudged(result)
    names = shortened([each.column.name for each in result.judged if not failed or each.judgement.failed.any()])
    by_house = all(each.house and not each.spec for each in result.judged)
    if failed:
        text = (
            msg("{column}: {count} of {total} are outside the in-house limits ({rate}).")
            if by_house
            else msg("{column}: {count} of {total} are out of spec ({rate}).")
        )
        lead = Check(
            "bad", text, msg("Hold the parts in the listed rows, measure them again, and tell the person in charge.")
        )
    elif not judged:
        lead = Check("warning", msg("{column}: nothing could be judged."))
    elif unjudged:
        lead = Check(
            "warning",
            msg("{column}: the {total} that were judged pass."),
            msg("Settle what was not judged before the parts are released."),
        )
    else:
        lead = Check(
            "good",
            msg("{column}: all {total} are within the in-house limits.")
            if by_house
            else msg("{column}: all {total} pass."),
        )
    verdict: Message = lead.text.fill(column=names, count=failed, total=judged, rate=rate)
    return replace(
        lead, text=msg("{verdict} Not judged: {things}.", verdict=verdict, things=unjudged) if unjudged else verdict
    )


def _checks(result: SpecResult, params: SpecCheckParams) -> list[Check]:
    checks = []
    for each in result.judged:
        column, name = each.column, each.column.name
        if each.limits and (doubt := unit_doubt(each.limits, column, column.values[column.status == Status.PRESENT])):
            checks.append(doubt)
        if each.spec and len(result.judged) == 1:
            checks.append(spec_source(each.spec, column, params))
        if each.house and not each.spec:
            text = msg("{column} has no spec, so it was judged by its in-house limits, {limits}.")
            checks.append(Check("info", text.fill(column=name, limits=each.house.in_words())))
        if each.house and each.near is not None and each.near.any():
            text = msg("{column} is in spec but outside the in-house limits, {limits}, in {count} rows.")
            said = text.fill(column=name, limits=each.house.in_words(), count=int(each.near.sum()))
            checks.append(Check("warning", said, msg("Adjust the process before it leaves the spec."), in_house=True))
        if count := int((each.left_out & each.judgement.failed).sum()):
            text = msg(
                "{column}: readings that were left out of the statistics still count as out of spec here ({count})."
            )
            checks.append(Check("info", text.fill(column=name, count=count)))
    return checks


def present(result: SpecResult, data: Data, params: SpecCheckParams) -> Report:
    judged, figures, checks = result.judged, _figures(result, data), _checks(result, params)
    lead = _lead(result, figures[2].shown)
    tables = [*failing_rows(data, judged), *([summary_table(data, judged)] if len(judged) > 1 else [])]
    if params.subgroup:
        tables.append(by_subgroup(data, judged, params.subgroup))
    drawn = [each for each in judged if each.limits and (len(judged) == 1 or each.judgement.failed.any())]
    doubted = any(check.level == "warning" for check in checks)
    return Report(
        lead.text,
        "warning" if lead.level == "good" and doubted else lead.level,
        lead.next_step,
        tuple(figures),
        tuple(readings_chart(data, each) for each in drawn[:_MOST_CHARTS]),
        tuple(tables),
        tuple(checks),
        (
            msg(
                "Readings meet the limits in decimal, at 12 significant digits. A reading on a limit passes, unless "
                "the spec excludes it."
            ),
            msg(
                "A reading such as <0.01 is judged by its bound. Of marks, ○ and OK pass, × and NG fail, and △ is "
                "not judged."
            ),
        ),
        spec=judged[0].spec,
    )


SPEC_CHECK = Analysis(
    name="spec_check",
    family="control",
    title=msg("Spec check"),
    question=msg("Is everything in spec?"),
    words=Words(
        ja="規格外れ, 規格はずれ, 規格外, 規格内, 規格判定, 規格チェック, 規格割れ, 規格オーバー, 規格から外れ, "
        "規格を外れ, 規格を超え, 規格に入って, 規格を満た, から外れて, 公差外れ, 公差はずれ, 公差外, 公差内, "
        "公差に入って, スペックアウト, 合否, 合否判定, 良否判定, 不合格, 合格率, NG数, NG品, NG率, NG判定, "
        "NGの数, 管理値外れ, 外れ, はずれ, NG, 合格, アウト, 逸脱, はみ出, 収まっ, 収まる, おさまっ, "
        "に入って, に入る, 満たし, 満たさ, 満足, 未達, 規格未達, 上限超え, 下限割れ, 上限オーバー, 規格割, "
        "規格超過, 判定, 範囲外, 公差を超え, 公差オーバー, 規格を下回, 規格を上回, 範囲に入, 範囲内, "
        "範囲から外れ, 範囲を外れ, 範囲を超え, 基準外, 基準内, 基準割れ, オーバーして, 規格どおり, 規格通り",
        en="out of spec, out-of-spec, outside spec, outside the spec, off spec, in spec, within spec, "
        "spec check, meet spec, meets spec, meet the spec, out of tolerance, in tolerance, within tolerance, "
        "outside the limits, oos, pass or fail, pass/fail, pass fail, how many are out, how many failed, "
        "how many fail, how many pass, failing, nonconforming, conformance, pass rate, outside, out, "
        "out of range, fail, failed, failure, pass, passed, passing, ng, nok, oot, violate, violation, "
        "comply, conform, non-conforming, meet, miss, missed, out of specification, within specification, "
        "out of limits, within limits, over the limit, under the limit, below spec, above spec, over spec, "
        "under spec, oversize, undersize, in range, within range, within that range, outside that range, "
        "outside the range, outside this range, make it, make the cut, over limit, under limit, fall short, "
        "underweight, overweight, undersized, oversized, too high, too low, too big, too small, too heavy, "
        "too light, too thick, too thin, too long, too short",
        ko="규격 이탈, 규격이탈, 규격 외, 규격 밖, 규격 내, 규격 미달, 규격 초과, 규격 판정, 규격을 벗어, "
        "규격 벗어, 규격에서 벗어, 규격 만족, 스펙 아웃, 스펙아웃, 스펙 인, 공차 이탈, 공차를 벗어, 합부, "
        "합부 판정, 합불, 불합격, 합격률, NG 수, NG 개수, NG 판정, 벗어, 벗어난, 벗어나, 이탈, 미달, NG, "
        "합격, 아웃, 만족, 판정, 들어오, 들어와, 들어가, 규격 오버, 스펙 오버, 스펙 벗어, 상한 초과, "
        "하한 미달, 범위 안, 범위 내, 범위 밖, 범위를 벗어, 범위 벗어, 기준 미달, 기준 초과, 기준 이탈, "
        "맞지 않, 안 맞, 나간",
    ),
    params=SpecCheckParams,
    compute=compute,
    present=present,
    method="Each reading against its limits in decimal, at 12 significant digits; limits are inclusive unless the spec "
    "says otherwise. Censored readings are judged by their bound, and marks by their meaning. Left-out readings are "
    "judged too. What could not be judged is named.",
    checked_against="Comparison of Python decimals in property tests.",
    example=Example(
        {"x": [10.3, 9.9, 10.31, 10.1]},
        {"value": ["x"], "lsl": 9.9, "usl": 10.3},
        {"out_of_spec": 1, "judged": 4, "rate": 25},
    ),
)
