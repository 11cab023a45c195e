"""Defect rates: between groups, or against a target."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from calc_tools.analyses.causes.compare_params import CompareParams
from calc_tools.analyses.causes.comparing import DIFFERENCE, NOT_THE_SAME
from calc_tools.analyses.common.defect_log import kind_columns
from calc_tools.analyses.common.evidence import (
    LOWER_END,
    P_VALUE,
    UPPER_END,
    digits_figure,
    p_figure,
    p_said,
    span_said,
)
from calc_tools.analyses.common.inputs import count_only, subset
from calc_tools.analyses.common.inspected import Inspections, read_counts, read_defectives
from calc_tools.analyses.common.strata import GROUP, Strata
from calc_tools.analyses.data import Data
from calc_tools.analyses.explore.cross_table import count_method, sparse_check
from calc_tools.model.chart import Axis, Chart, Mark, hline
from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num, significant
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.stats.rates import CountTest, count_test, difference_interval, dispersion, rate_interval
from calc_tools.stats.tails import ALPHA, Z_95, chi_square_p, f_p, t_95

_RATE = msg("Defect rate")


@dataclass(frozen=True)
class Rates:
    strata: Strata
    counts: Floats
    sizes: Floats
    target: Decimal | None  # in percent
    test: CountTest | None
    plain_p: float
    p: float  # allowing for `inflation`
    inflation: float  # of the variance, where rows scatter more than sampling explains
    worth: Floats  # the sizes that would give intervals as wide as they should be
    checks: tuple[Check, ...]

    @property
    def rates(self) -> Floats:
        return self.counts / self.sizes

    def report(self, data: Data) -> Report:
        return _report(self)


def _inspections(
    data: Data, strata: Strata, group: str | None, params: CompareParams
) -> tuple[Inspections, tuple[Check, ...]]:
    """Each kind of defect is set against all that was inspected."""
    of_kinds = group in kind_columns(data.whole_table, params.size, params.inspected)
    group_of_row = np.full(len(data.table), -1)
    for index, part in enumerate(strata.parts):
        group_of_row[part.positions] = index
    rows = read_counts(data, params.value, *([] if of_kinds or group is None else [group]))
    if not of_kinds:
        rows = subset(rows, group_of_row[rows.positions] >= 0)
        count_only(data, rows.positions)
    log = read_defectives(data, rows, params.size, params.inspected, params.matching)
    groups = group_of_row[log.readings.positions]
    if not of_kinds:
        return log.by(groups), log.checks
    each = [replace(log, counts=log.counts * (groups == i)).by(np.full(len(groups), i)) for i in range(len(strata))]
    joined = (np.concatenate([getattr(one, name) for one in each]) for name in ("counts", "sizes", "groups"))
    return Inspections(*joined), log.checks


def rates(data: Data, strata: Strata, group: str | None, params: CompareParams) -> Rates:
    (found, checks), target = _inspections(data, strata, group, params), params.target
    counts, sizes = (np.bincount(found.groups, each, len(strata)).astype(float) for each in (found.counts, found.sizes))
    if not sizes.all():
        raise Problem(msg("Nothing was inspected in one of the groups, so it has no rate."))
    test = None
    if target is not None:
        from scipy.stats import binomtest

        if not 0 < target < 100:
            raise NeedsInput(msg("Give the target rate in percent, over 0 and under 100."), "target")
        share = float(target) / 100
        plain_p = float(binomtest(int(counts[0]), int(sizes[0]), share).pvalue)
        statistic = (counts[0] - sizes[0] * share) ** 2 / (sizes[0] * share * (1 - share))
    elif counts.sum() in (0, sizes.sum()):
        raise Problem(
            msg("Every group has a rate of {rate}%, so there is nothing to test.", rate=100 * bool(counts[0]))
        )
    else:
        test = count_test(np.array([counts, sizes - counts]))
        plain_p, statistic = test.p, test.chi_square
    inflation, df = dispersion(found.counts, found.sizes, found.groups)
    if not df or chi_square_p(inflation * df, df) >= 0.01:
        return Rates(strata, counts, sizes, target, test, plain_p, plain_p, 1, sizes, checks)
    test_df = test.df if test else 1
    p = max(plain_p, f_p(statistic / test_df / inflation, test_df, df))
    worth = sizes / (inflation * float(t_95(df) / Z_95) ** 2)
    return Rates(strata, counts, sizes, target, test, plain_p, p, inflation, worth, checks)


def _verdict(result: Rates, decimals: int, interval: tuple[float, float] | None) -> Message:
    def said(i: int) -> Message:
        text = msg("{name} {rate} ({count} of {size})", count=int(result.counts[i]), size=int(result.sizes[i]))
        return text.fill(name=result.strata.names[i], rate=Num(100 * float(result.rates[i]), decimals, "%"))

    ends = sorted({int(result.rates.argmax()), len(result.rates) - 1 - int(result.rates[::-1].argmin())})
    listed = [said(i) for i in ends]
    if result.target is not None:
        listed.append(msg("Target {value}", value=Num(float(result.target), None, "%")))
    text = msg("The rates differ ({p}): {rates}.")
    if result.p >= ALPHA:
        text = msg("No difference in rate was shown ({p}): {rates}.")
    verdict = text.fill(p=p_said(result.p), rates=tuple(listed))
    if interval is None:
        return verdict
    span = msg("The 95% interval of the difference is {span} percentage points.", span=span_said(interval, decimals))
    return msg("{finding} {advice}", finding=verdict, advice=span)


def _report(result: Rates) -> Report:
    strata, percent = result.strata, 100 * result.rates
    lows, highs = 100 * np.array([rate_interval(r * n, n) for r, n in zip(result.rates, result.worth, strict=True)]).T
    decimals = max(2, significant(float(percent.max()), 2))
    figures, interval = [p_figure("p", P_VALUE, result.p, headline=True)], None
    checks = list(result.checks)
    method = [msg("One rate is set against a target by the exact binomial test.")]
    if result.test is None:
        figures.append(Figure("rate", _RATE, percent[0], decimals, "%", (lows[0], highs[0]), headline=True))
    else:
        figures.append(digits_figure("chi_square", "χ²", result.test.chi_square))
        method = [count_method(result.test)]
        checks += sparse_check(result.test)
    if len(strata) == 2:
        low, high = difference_interval(result.rates, result.worth)
        interval = 100 * low, 100 * high
        figures.append(Figure("difference", DIFFERENCE, percent[0] - percent[1], decimals, "%", interval, None, True))
        method.append(msg("The difference is {first} less {second}.", first=strata.names[0], second=strata.names[1]))
    if result.inflation > 1:
        figures.append(p_figure("plain_p", msg("p-value from the totals alone"), result.plain_p))
        text = msg(
            "The rate varies from row to row {times} times as much as sampling explains. The result allows for it."
        )
        checks.append(Check("info", text.fill(times=Num(math.sqrt(result.inflation), 1))))
    rows = strata.mark_rows()
    whiskers = Mark(
        "ranges", "data", np.arange(len(strata), dtype=float), percent, low=lows, high=highs,
        row_ids=rows["row_ids"], point_of_row=rows["point_of_row"],
    )  # fmt: skip
    marks = (whiskers, *([] if result.target is None else [hline("target", float(result.target))]))
    across = Axis(categories=strata.names, include=(-0.6, len(strata) - 0.4))
    columns = (
        ResultColumn("group", GROUP, strata.names),
        ResultColumn("count", msg("Number defective"), result.counts, 0),
        ResultColumn("size", msg("Number inspected"), result.sizes, 0),
        ResultColumn("rate", _RATE, percent, decimals, "%"),
        ResultColumn("lower", LOWER_END, lows, decimals, "%"),
        ResultColumn("upper", UPPER_END, highs, decimals, "%"),
    )
    return Report(
        _verdict(result, decimals, interval),
        next_step=NOT_THE_SAME if result.p >= ALPHA else None,
        figures=tuple(figures),
        charts=(Chart(msg("Rates with their 95% intervals"), marks, across, Axis("%", include=(0,))),),
        tables=(ResultTable("groups", msg("Each group"), columns),),
        checks=tuple(checks),
        method=tuple(method),
    )
