"""A characteristic's readings in their subgroups, and the chart and sigma that go with them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from calc_tools.analyses.control.timeline import (
    Slots,
    Timeline,
    arrange,
    natural_slots,
    row_slots,
    slots_by,
    slots_of_size,
)
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Choice, Param, Params, Whole, Words
from calc_tools.model.conventions import Conventions
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.table import Column, Status, Table
from calc_tools.stats.charting import Options
from calc_tools.stats.constants import c4, d2
from calc_tools.stats.run_rules import NELSON, RULE_SETS, Rules
from calc_tools.stats.subgroups import SigmaMethod, Subgroups

_LARGEST_FOR_RANGE = 8
_SHORTEST_RULE = 3
MEASUREMENT = msg("Measurement")
NEEDS_SUBGROUPS = msg("Choose the column that puts the readings into subgroups, or give a subgroup size.")
WITHIN_SIGMA = msg("Within σ")
SIGMA_METHODS = {
    "rbar": Choice("R̄ / d2", Words("範囲法, Rバー, R/d2", "rbar, r-bar, average range, r/d2", "범위법, R바, R/d2")),
    "sbar": Choice("s̄ / c4", Words("sバー, s/c4", "sbar, s-bar, s/c4", "s바, s/c4")),
    "mr": Choice("MR̄ / d2", Words("平均移動範囲", "average moving range, mr-bar", "평균 이동범위")),
    "pooled": Choice(
        msg("Pooled standard deviation / c4"),
        Words("プール, 併合標準偏差, 合併標準偏差", "pooled, pooled standard deviation", "합동 표준편차, 합동"),
    ),
    "mvlue": Choice(
        msg("s / c4, weighted by subgroup size"), Words("重み付きs, MVLUE", "mvlue, weighted s", "가중 s, MVLUE")
    ),
}
Subgroup = Annotated[
    str | None,
    Param(
        msg("Subgroup column"),
        ANY_KIND,
        words=Words(
            "群, 群分け, サブグループ, 組",
            "subgroup, subgroups, subgrouped by, subgrouped, subgrouping",
            "부분군, 서브그룹, 군, 군 구분",
        ),
    ),
]
Method = Annotated[
    SigmaMethod | None,
    Param(
        msg("Estimate of the within σ"),
        choices=SIGMA_METHODS,
        words=Words("群内変動の推定, σの推定方法", "sigma method, sigma estimate", "군내 변동 추정, 시그마 추정 방법"),
        advanced=True,
    ),
]


class SubgroupParams(Params):
    subgroup: Subgroup = None
    subgroup_size: Annotated[
        Whole | None,
        Field(ge=1, le=1_000_000),
        Param(
            msg("Rows in each subgroup"),
            words=Words(
                "群の大きさ, 群サイズ, サブグループサイズ, 個ずつ, 個ずつの群, 個ずつ群, 個組, n=",
                "subgroup size, subgroups of, groups of, n=",
                "부분군 크기, 군 크기, 군의 크기, 개씩 묶어, 개씩 묶어서, 개씩, n=",
            ),
        ),
    ] = None
    across: Annotated[
        tuple[str, ...],
        Param(
            msg("Columns that make one subgroup in each row"),
            NUMBER,
            words=Words(
                "横並び, 横に並んだ, 1行が1群",
                "across, side by side, each row is a subgroup",
                "가로 배열, 가로로, 한 행이 한 군",
            ),
            advanced=True,
        ),
    ] = ()


@dataclass(frozen=True, eq=False)
class Sample:
    readings: Readings  # in the sheet's order
    groups: Subgroups
    timeline: Timeline
    columns: tuple[Column, ...]  # several where the readings are laid across
    left_out: Floats
    left_out_positions: Ints

    @property
    def column(self) -> Column:
        return self.readings.column

    @property
    def name(self) -> str:
        return self.column.name if len(self.columns) == 1 else f"{self.columns[0].name}–{self.columns[-1].name}"

    def excel(self, formula: str | None) -> str | None:
        """Of readings laid across, only the functions that take several ranges can be given."""
        if formula is None or len(self.columns) == 1:
            return formula
        ranges = ",".join(f"{{x{index + 1}}}" for index in range(len(self.columns)))
        formula = formula.replace("({x})", f"({ranges})")
        return None if re.search(r"\{(x|ranges|sds|moving_ranges)\}", formula) else formula

    @property
    def subgroup_of_reading(self) -> Ints | None:
        if self.groups.single or len(self.columns) > 1:
            return None
        return self.timeline.slots.of_row[self.readings.positions]


def only_characteristic(table: Table, parameter: str = "value", label: Message = MEASUREMENT) -> str:
    names = [column.name for column in table.characteristics]
    if not names:
        raise Problem(msg("This table has no column that can serve as: {parameter}.", parameter=label))
    if len(names) > 1:
        raise NeedsInput(msg("Choose the column for: {parameter}.", parameter=label), parameter, names)
    return names[0]


def chosen_slots(data: Data, params: SubgroupParams, *, needed: bool = False) -> Slots:
    if params.subgroup and params.subgroup_size:
        raise NeedsInput(msg("Give either a subgroup column or a subgroup size, not both."), "subgroup_size")
    if params.subgroup:
        return slots_by(data, data.table.column(params.subgroup))
    if params.subgroup_size:
        return slots_of_size(data, params.subgroup_size)
    return row_slots(data) if params.across else natural_slots(data, needed=needed)


def read_sample(data: Data, names: Sequence[str], slots: Slots, at_least: int = 2) -> Sample:
    names = list(dict.fromkeys(names))
    parts = [data.readings(name, at_least=at_least if len(names) == 1 else 0) for name in names]
    readings = parts[0]
    if len(parts) > 1:
        values, positions = (
            np.concatenate([part.values for part in parts]),
            np.concatenate([part.positions for part in parts]),
        )
        if len(values) < at_least:
            data.readings(names[0], at_least=at_least)
        readings = Readings(readings.column, values, positions, data.table.row_ids[positions])
    timeline, order = arrange(slots, readings.positions, ordered=len(parts) == 1)
    out = [np.flatnonzero(data.left_out(part.column.name) & (part.column.status == Status.PRESENT)) for part in parts]
    return Sample(
        readings,
        Subgroups(readings.values[order], timeline.sizes, timeline.follows),
        timeline,
        tuple(part.column for part in parts),
        np.concatenate([part.column.values[rows] for part, rows in zip(parts, out, strict=True)]),
        np.concatenate(out),
    )


def require_points(timeline: Timeline) -> None:
    if len(timeline) < 2:
        text = msg("There is only one subgroup, {name}. Choose a finer subgroup column, or single readings.")
        raise NeedsInput(text.fill(name=timeline.name(0)), "subgroup")


def fitting_chart(groups: Subgroups) -> str:
    return "imr" if groups.single else "xbar_r" if groups.sizes.max() <= _LARGEST_FOR_RANGE else "xbar_s"


def rules_of(conventions: Conventions, rule_set: str | None = None, numbers: Sequence[int] = ()) -> Rules:
    """The site's lengths belong to the site's set."""
    named = RULE_SETS[rule_set or conventions.rule_set]
    rules = {rule: named.get(rule, NELSON[rule]) for rule in numbers} if numbers else named
    edited = conventions.rule_lengths if rule_set in (None, conventions.rule_set) else {}
    return {rule: 1 if rule == 1 else max(_SHORTEST_RULE, edited.get(rule, length)) for rule, length in rules.items()}


def options_for(chart: str, groups: Subgroups, conventions: Conventions, method: SigmaMethod | None = None) -> Options:
    if groups.single:
        method = "mr"
    elif method is None and conventions.within_sigma == "pooled":
        method = "pooled"
    elif method is None:
        method = "sbar" if (fitting_chart(groups) if chart in ("ewma", "cusum") else chart) == "xbar_s" else "rbar"
    return Options(method, conventions.constants == "printed", rules_of(conventions))


def sigma_in_words(options: Options) -> Message:
    constants = msg("constants as in printed tables") if options.printed else msg("unrounded constants")
    return msg(
        "Within σ = {formula}, with {constants}.", formula=SIGMA_METHODS[options.method].label, constants=constants
    )


def sigma_formula(groups: Subgroups, options: Options) -> str | None:
    """In Excel. Subgroups of unequal size look up their constants."""
    if options.method == "mr":
        return f"AVERAGE({{moving_ranges}})/{d2(2, options.printed)!r}" if groups.single else None
    if options.method == "pooled":
        bias = c4(len(groups.values) - len(groups) + 1, options.printed)
        return f"SQRT(SUMPRODUCT({{sizes}}-1,{{sds}},{{sds}})/(SUM({{sizes}})-COUNT({{sizes}})))/{bias!r}"
    spreads, constant = ("{ranges}", d2) if options.method == "rbar" else ("{sds}", c4)
    sizes = np.flatnonzero(np.bincount(groups.sizes)).tolist()
    constants = ",".join(repr(constant(size, options.printed)) if size > 1 else "1" for size in sizes)
    if len(sizes) == 1:
        return f"AVERAGE({spreads})/{constants}"
    lookup = f"LOOKUP({{sizes}},{{{','.join(map(str, sizes))}}},{{{constants}}})"
    return None if options.method == "mvlue" else f"SUMPRODUCT({spreads}/{lookup})/COUNT({spreads})"
