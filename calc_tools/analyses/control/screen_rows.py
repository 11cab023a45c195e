"""One characteristic at a glance: its statistics, its failures, its stability and its capability."""

import re
from dataclasses import dataclass

import numpy as np

from calc_tools.analyses.common.inspected import repeated_total_checks
from calc_tools.analyses.common.judging import Judged, judge_column
from calc_tools.analyses.control.capability_study import GRADE_LEVELS, Stability, grade, stability_of
from calc_tools.analyses.control.samples import read_sample
from calc_tools.analyses.control.specs import checked, sides_of, unit_doubt
from calc_tools.analyses.control.timeline import Slots
from calc_tools.analyses.data import Data
from calc_tools.model.conventions import Conventions
from calc_tools.model.decimals import Floats, Mask
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import LEVELS, Check, Level
from calc_tools.model.spec import Spec
from calc_tools.model.table import Column, Status
from calc_tools.stats.capability import indices
from calc_tools.stats.exact import Moments

_TREND_POINTS = 60
_FEWEST_POINTS = 8  # for a word on stability
# Counts and money in a defect log are not measurements of a process, and an individuals chart would misjudge them.
_AMOUNT = re.compile(
    r"(不良|不適合品?|欠点|検査|生産|合格|良品|投入|出荷|廃棄|NG|件|個|台|枚|本)数|数量|金額|費|コスト|損失"
    r"|(불량|결점|검사|생산|양품|투입|건|개)\s?수|수량|금액|비용|손실"
    r"|\b(count|qty|quantity|inspected|produced|defects?|defectives|rejects|scrap|cost|amount|price)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Glance:
    column: Column
    n: int
    moments: Moments | None = None
    judged: Judged | None = None
    stable: bool | None = None
    latest_signal: Shown = None
    overall: float | None = None  # the indices, where there are readings enough
    within: float | None = None
    trend: Floats | None = None
    checks: tuple[Check, ...] = ()
    repeats: tuple[Check, ...] = ()  # says that the column has no plain sum

    @property
    def spec(self) -> Spec | None:
        return self.judged.spec if self.judged else None

    @property
    def failed(self) -> int | None:
        return int(np.count_nonzero(self.judged.judgement.failed)) if self.judged else None

    @property
    def near(self) -> int | None:
        return int(np.count_nonzero(self.judged.near)) if self.judged and self.judged.near is not None else None

    def index(self, conventions: Conventions) -> float | None:
        return self.within if conventions.verdict_sigma == "within" and self.within is not None else self.overall

    def level(self, conventions: Conventions) -> Level:
        index = self.index(conventions)
        levels: list[Level] = [
            "bad" if self.failed else "good" if self.judged and self.judged.judgement.passed.any() else "info",
            "warning" if self.stable is False or self.latest_signal or self.near or self.checks else "info",
            "info" if index is None else GRADE_LEVELS[grade(index, conventions)],
        ]
        return max(levels, key=LEVELS.index)


def is_amount(column: Column) -> bool:
    return column.spec is None and column.house_limits is None and bool(_AMOUNT.search(column.name.replace("_", " ")))


def _trend(values: Floats) -> Floats:
    """Of a long series, the highest and lowest of each stretch, so that no spike is lost."""
    if len(values) <= 2 * _TREND_POINTS:
        return values
    starts = np.arange(_TREND_POINTS) * len(values) // _TREND_POINTS
    return np.column_stack([np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)]).ravel()


def _judged(data: Data, column: Column) -> tuple[Judged | None, tuple[Check, ...]]:
    """A faulty spec on one column must not stop the overview of the others."""
    try:
        spec, house = checked(column.spec, column), checked(column.house_limits, column)
    except Problem as problem:
        return None, (Check("warning", problem.message),)
    if (limits := spec or house) is None:
        return None, ()
    doubt = unit_doubt(limits, column, column.values[column.status == Status.PRESENT])
    return judge_column(data, column, spec, house), (doubt,) if doubt else ()


def _indices(
    data: Data, name: str, summary: Moments, spec: Spec | None, stability: Stability
) -> tuple[float | None, ...]:
    if spec is None or summary.n < data.conventions.fewest_readings or data.uses[name].censored:
        return None, None
    return tuple(
        indices(summary.mean, sigma, *sides_of(spec)).actual if sigma else None
        for sigma in (summary.sd(), stability.sigma)
    )


def glance(data: Data, column: Column, slots: Slots, latest_rows: Mask | None) -> Glance:
    if column.kind == "mark":
        return Glance(column, len(data.complete(column.name)), judged=judge_column(data, column))
    found, checks = _judged(data, column)
    sample = read_sample(data, [column.name], slots, at_least=0)
    groups, timeline = sample.groups, sample.timeline
    if not len(groups):
        return Glance(column, 0, judged=found, checks=checks)
    if is_amount(column):
        repeats = tuple(repeated_total_checks(data, sample.readings))
        return Glance(column, len(groups.values), groups.moments, trend=_trend(groups.values), repeats=repeats)
    stability, stable, signal = stability_of(groups, data.conventions), None, None
    if len(groups) >= _FEWEST_POINTS and (signals := stability.signals(timeline)):
        stable = signals.plot.stable
        if latest_rows is not None and (now := signals.plot.signals & timeline.points_with(latest_rows)).any():
            signal = signals.at(signals.gravest(now))
    overall, within = _indices(data, column.name, groups.moments, found.spec if found else None, stability)
    return Glance(
        column, len(groups.values), groups.moments, found, stable, signal, overall, within, _trend(groups.means), checks
    )


def stability_in_words(row: Glance) -> Shown:
    return None if row.stable is None else msg("stable") if row.stable else msg("not stable")
