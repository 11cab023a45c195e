"""Is there a real difference? This sorts out what is compared with what; its neighbours do the tests."""

from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from calc_tools.analyses.causes.compare_groups import independent
from calc_tools.analyses.causes.compare_lot import FEWEST_NEIGHBOURS, around, claim
from calc_tools.analyses.causes.compare_one import against_target, matched, pairs
from calc_tools.analyses.causes.compare_params import CompareParams
from calc_tools.analyses.causes.compare_rates import rates
from calc_tools.analyses.common.inputs import missing, read_together, subset
from calc_tools.analyses.common.inspected import defects_in, is_rate, read_counts
from calc_tools.analyses.common.strata import (
    GROUP,
    Strata,
    by_column,
    hidden_failures,
    read_strata,
    rows_at_level,
)
from calc_tools.analyses.conditions import conditions_on
from calc_tools.analyses.control.timeline import put_in_time_order
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import Analysis, Defects, Example, Words
from calc_tools.model.message import msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Report
from calc_tools.model.request import Condition
from calc_tools.model.table import Table


class Comparison(Protocol):
    def report(self, data: Data) -> Report: ...


def _group_column(data: Data, params: CompareParams) -> str:
    """The one that was named, or else the only one that the question can mean."""
    if params.group:
        return params.group
    columns = [each for each in data.table.columns if each.name != params.value]
    lots = [each.name for each in columns if each.role == "lot"]
    dates = [each.name for each in columns if each.kind == "date"]
    others = [each.name for each in columns if not each.is_characteristic and each.role != "remark"]
    likely = (lots if params.focus else dates if params.split_at else []) or others
    if len(likely) == 1:
        return likely[0]
    options = likely or [each.name for each in columns]
    raise NeedsInput(msg("Choose the column for: {parameter}.", parameter=GROUP), "group", options)


def _before_and_after(data: Data, readings: Readings, group: str, start: str) -> Strata:
    if data.table.column(group).kind in ("date", "number"):
        after = data.matching([Condition(column=group, op="at_least", values=(start,))])[readings.positions]
    else:
        after = np.logical_or.accumulate(rows_at_level(data, readings, group, start, "split_at"))
    if after.all() or not after.any():
        raise NeedsInput(
            msg("There are readings on one side of {start} only. Choose another.", start=start), "split_at"
        )
    names = [msg("Before {start}", start=start), msg("From {start}", start=start)]
    return Strata(names, [subset(readings, ~after), subset(readings, after)])


def _lot_and_rest(strata: Strata, place: int, readings: Readings) -> Strata:
    rest = [part.positions for i, part in enumerate(strata.parts) if i != place]
    if not rest:
        return strata
    around_it = subset(readings, np.isin(readings.positions, np.concatenate(rest)))
    return Strata([strata.names[place], msg("The lots around it")], [strata.parts[place], around_it])


def _defects(table: Table, params: Mapping[str, Any]) -> Defects | None:
    value = params["value"] if isinstance(params["value"], str) else None
    return defects_in(table, value, params) if is_rate(table, value, params.get("size")) else None


def _check_one_question(params: CompareParams, as_rates: bool) -> None:
    ways = [params.others, params.target is not None, params.focus, params.split_at, params.levels]
    with_group = params.group and (params.others or params.target is not None)
    paired_wrongly = params.pair_by and (params.others or params.target is not None or as_rates or params.focus)
    if sum(map(bool, ways)) > 1 or with_group or paired_wrongly or (as_rates and params.others):
        raise Problem(msg("Choose one thing to compare with: groups, other columns, a target, one lot or a change."))
    if params.matching and not as_rates:
        raise missing("size", msg("Number inspected"))
    if params.about == "spread" and (params.target is not None or as_rates):
        raise Problem(msg("Spreads can be compared only between groups of measurements."))


def _side_by_side(data: Data, params: CompareParams) -> Comparison:
    strata = read_strata(data, params.value, None, others=params.others)
    same_rows = len(strata) == 2 and np.array_equal(strata.parts[0].positions, strata.parts[1].positions)
    if params.about == "spread" or not (same_rows if params.paired is None else params.paired):
        return independent(strata, params)
    return pairs(Strata(strata.names, read_together(data, [params.value, *params.others])), params)


def compute(data: Data, params: CompareParams) -> Comparison:
    counted = is_rate(data.table, params.value, params.size)
    _check_one_question(params, counted)
    if params.paired and len(params.others) != 1 and not params.pair_by:
        text = msg("Pairs need two columns side by side, or two groups and the column that names each piece.")
        raise NeedsInput(text, "pair_by" if params.group else "others")
    if params.split_at or params.focus:
        put_in_time_order(data)
    if params.others:
        return _side_by_side(data, params)
    group = None if params.target is not None else _group_column(data, params)
    beside = [name for name in (group, params.pair_by) if name]
    readings = (
        read_counts(data, params.value, *beside)
        if counted
        else read_together(data, [params.value], beside, at_least=2)[0]
    )
    if group and (kinds := conditions_on(data.table, params.matching, [group])):
        readings = subset(readings, data.matching(kinds)[readings.positions])
        if not len(readings):
            raise Problem(msg("Not one defect is counted in this period, so there is nothing to compare."))
    passes_and_fails = params.method == "auto" and params.about == "level" and not params.pair_by
    as_rates = counted or (passes_and_fails and bool(group) and bool(np.isin(readings.values, (0, 1)).all()))
    if group is None:
        strata = Strata([params.value], [readings])
        if params.target is not None and not as_rates:
            return against_target(strata, params.target, params)
    elif params.focus:
        strata, place = around(data, readings, group, params.focus, params.neighbours, params.period)
        if len(strata) > FEWEST_NEIGHBOURS and not as_rates:
            in_lot = data.matching([Condition(column=group, values=(params.focus,))])
            return claim(strata, place, hidden_failures(data, readings.column, in_lot))
        strata = _lot_and_rest(strata, place, readings)
    elif params.split_at:
        strata = _before_and_after(data, readings, group, params.split_at)
    else:
        strata = by_column(data, readings, group, params.period, params.levels)
    if group and len(strata) < 2:
        text = msg("{column} has only one group here: {name}. Choose rows that hold two or more.")
        raise NeedsInput(text.fill(column=group, name=strata.names[0]), "levels" if params.levels else "group")
    if as_rates:
        return rates(data, strata, group, params)
    if params.pair_by and len(strata) != 2:
        raise NeedsInput(msg("Pairs need exactly two groups. Choose two."), "levels")
    if params.pair_by and params.about == "level":
        return pairs(matched(data, strata, params.pair_by), params)
    return independent(strata, params)


COMPARE = Analysis(
    name="compare",
    family="causes",
    title=msg("Compare groups"),
    question=msg("Is there a real difference?"),
    words=Words(
        ja="比較, 比べ, くらべ, 有意差, 有意, 差がある, 差はある, 差ある, 差があるか, 違いがある, 違いはある, "
        "違う, 検定, 差の検定, 平均値の差, 多重比較, テューキー, 改善効果, 効果があった, 前後比較, 母比率, "
        "p値, t値, 有意な差, 有意差検定, 見比べ, 対応のない, 対応なし, 偶然, 誤差の範囲",
        en="compare, comparison, differ, differs, different, difference between, significant, significantly, "
        "significance, versus, vs, hypothesis test, two-sample, one-sample, tukey, p-value, p value, "
        "did it improve, t statistic, t value, any different, any difference, real difference, unpaired, "
        "independent samples, just noise, just chance, by chance, or is it just noise, or just noise, "
        "random noise, differently, distinguishable",
        ko="비교, 유의차, 유의한, 유의미, 차이가 있, 차이 있, 다른가, 다른지, 검정, 차이 검정, 평균 차이, "
        "다중 비교, 튜키, 개선 효과, 전후 비교, p값, t값, 유의, 유의차 검정, 유의확률, 차이 나, 독립 표본, "
        "우연, 다르게",
    ),
    params=CompareParams,
    compute=compute,
    present=lambda comparison, data, params: comparison.report(data),
    defects=_defects,
    method="All tests are two-sided at 5%. Against a target or in pairs: the t test; two columns filled in the same "
    "rows count as pairs. Two groups: Welch's t test, with the classical F. Several: one-way ANOVA from exact sums "
    "with Tukey–Kramer pairs (up to 50 groups), or Welch's ANOVA with Games–Howell pairs when Levene's test about the "
    "medians finds unequal spreads. Levene's test also leads a comparison of spreads, with the F test beside it. When "
    "the residuals' skewness g exceeds 1 and 2.6 standard errors and a group has under 25 g² readings, a rank test "
    "leads: Wilcoxon, Mann–Whitney (Hodges–Lehmann shift, interval by the normal approximation) or Kruskal–Wallis "
    "(Dunn, Holm). Rates, of counts or of pass and fail marks: "
    "exact binomial, Fisher or chi-square, with Clopper–Pearson and Newcombe intervals, widened "
    "(quasi-binomial) when rows scatter more than sampling explains at 1%. One lot: its mean against the 95% "
    "prediction interval of the means of five lots on each side; with under three neighbours, as two groups. With a "
    "spec, each group shows its count out of spec and, from 20 readings, Ppk.",
    checked_against="NIST's eleven ANOVA sets (F to 14 digits); R for the t tests, the F test and Tukey's pairs; scipy "
    "and statsmodels for Welch's ANOVA, Games–Howell, Levene, Kruskal–Wallis, Fisher and the intervals of rates; "
    "simulation for the false alarms of the lot test.",
    example=Example(
        {"line": ["A", "A", "A", "B", "B", "B"], "width": [1, 2, 3, 4, 6, 8]},
        {"value": "width", "group": "line"},
        {"difference": -4, "t": -3.09838668, "df": 2.94117647, "f": 9.6},
    ),
)
