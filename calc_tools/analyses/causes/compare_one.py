"""One group against a target, and pairs, whose differences are one group against zero."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from calc_tools.analyses.causes.compare_params import CompareParams
from calc_tools.analyses.causes.comparing import (
    DIFFERENCE,
    NOT_THE_SAME,
    capability_columns,
    choose_ranks,
    difference_figures,
    difference_verdict,
)
from calc_tools.analyses.causes.residuals import drift_check
from calc_tools.analyses.charts import histogram_bars, histogram_chart, spec_lines
from calc_tools.analyses.common.inputs import count_only, require_spread, subset
from calc_tools.analyses.common.strata import Strata, box_chart, boxes_of, strata_table
from calc_tools.analyses.data import Data
from calc_tools.analyses.grouping import group_rows
from calc_tools.model.chart import Axis, Chart, Mark, hline, vline
from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num
from calc_tools.model.message import msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check, Figure, Report
from calc_tools.stats.exact import deviations, moments
from calc_tools.stats.means import TTest, differences, one_sample
from calc_tools.stats.ranks import Shift, signed_rank
from calc_tools.stats.tails import ALPHA


@dataclass(frozen=True)
class OneGroup:
    strata: Strata  # one group, or two whose readings pair up in order
    target: Decimal | None
    gaps: Floats
    test: TTest
    shift: Shift | None
    checks: list[Check]

    def report(self, data: Data) -> Report:
        return _pairs_report(self, data) if self.target is None else _target_report(self, self.target)


def against_target(strata: Strata, target: Decimal, params: CompareParams) -> OneGroup:
    values = strata.values[0]
    require_spread(params.value, values)
    gaps = differences(values, np.full(len(values), float(target)))
    ranks, checks = choose_ranks([values], params.method)
    test = one_sample(strata.moments[0], Fraction(target))
    checks += drift_check(deviations(values))
    return OneGroup(strata, target, gaps, test, signed_rank(gaps) if ranks else None, checks)


def matched(data: Data, strata: Strata, key: str) -> Strata:
    """Two groups in the order of the pieces that both have."""
    codes = group_rows(data.table.column(key)).codes
    keys = [codes[part.positions] for part in strata.parts]
    for part, own in zip(strata.parts, keys, strict=True):
        if (counts := np.bincount(own)).max() > 1:
            piece = data.table.column(key).shown(int(part.positions[np.argmax(counts[own])]))
            raise Problem(msg("{piece} stands more than once in a group. Pairs need one reading each.", piece=piece))
    _, *shared = np.intersect1d(keys[0], keys[1], assume_unique=True, return_indices=True)
    parts = [subset(part, rows) for part, rows in zip(strata.parts, shared, strict=True)]
    count_only(data, np.sort(np.concatenate([part.positions for part in parts])), as_unpaired=True)
    return Strata(strata.names, parts)


def pairs(strata: Strata, params: CompareParams) -> OneGroup:
    gaps = differences(*strata.values)
    if len(gaps) < 2:
        raise Problem(msg("There are fewer than two complete pairs. Check that both readings of each piece are there."))
    if gaps.min() == gaps.max():
        text = msg("Every pair differs by exactly {size}, so there is no scatter to test against.")
        raise Problem(text.fill(size=Num(float(gaps[0]), strata.fine_decimals - 2, strata.column.unit)))
    ranks, checks = choose_ranks([gaps], params.method)
    if params.paired is None and not params.pair_by:
        text = msg("The columns are filled in the same rows, so each row was taken as one piece measured twice.")
        checks.append(Check("info", text, msg("If they are different pieces, turn pairing off.")))
    return OneGroup(strata, None, gaps, one_sample(moments(gaps)), signed_rank(gaps) if ranks else None, checks)


def _target_report(result: OneGroup, target: Decimal) -> Report:
    strata, test, lead = result.strata, result.test, result.shift or result.test
    readings, column, mean = strata.parts[0], strata.column, float(strata.means[0])
    named = msg("Target {value}", value=target)
    interval = test.interval[0] + float(target), test.interval[1] + float(target)
    excel = f"{{mean}}-({target:f})", "{sd}/SQRT({n})", "{n}-1"
    lines = vline("target", float(target), named), vline("center", mean, msg("Mean"))
    return Report(
        difference_verdict(column.name, named, lead, strata),
        next_step=NOT_THE_SAME if lead.p >= ALPHA else None,
        figures=(
            *difference_figures(test, result.shift, strata, excel),
            Figure("mean", msg("Mean"), mean, strata.fine_decimals, column.unit, interval, excel="AVERAGE({x})"),
            Figure("sd", msg("Standard deviation (n−1)"), strata.sds[0], strata.fine_decimals, column.unit,
                   excel="STDEV.S({x})"),
            Figure("n", msg("Count (n)"), len(readings), 0, excel="COUNT({x})"),
        ),
        charts=(histogram_chart(column, histogram_bars(readings), *lines, *spec_lines(column.spec, upright=True)),),
        checks=tuple(result.checks),
        method=(
            msg("One group is set against a number, so the test is the one-sample t test, two-sided."),
            *([msg("The rank test is Wilcoxon's signed-rank test.")] if result.shift else []),
        ),
    )  # fmt: skip


def _pairs_report(result: OneGroup, data: Data) -> Report:
    strata, lead, n = result.strata, result.shift or result.test, len(result.gaps)
    side_by_side = strata.parts[1].column is not strata.column
    excel = "AVERAGE({x})-AVERAGE({y})" if side_by_side else None, "{sd}/SQRT({n})", "{n}-1"
    points = Mark("points", "data", np.arange(1.0, n + 1), result.gaps, row_ids=strata.parts[0].row_ids)
    chart = Chart(
        msg("Difference in each pair"),
        (points, hline("reference", 0), hline("center", result.test.estimate, DIFFERENCE)),
        Axis(msg("Row order"), decimals=0),
        Axis(msg("{first} − {second}", first=strata.names[0], second=strata.names[1])),
    )
    return Report(
        difference_verdict(strata.names[0], strata.names[1], lead, strata),
        next_step=NOT_THE_SAME if lead.p >= ALPHA else None,
        figures=(
            *difference_figures(result.test, result.shift, strata, excel),
            Figure("sd", msg("Standard deviation of the differences"), result.test.error * n**0.5,
                   strata.fine_decimals, strata.column.unit),
            Figure("n", msg("Number of pairs"), n, 0),
        ),
        charts=(chart, box_chart(strata, boxes_of(strata, data))),
        tables=(strata_table(strata, *capability_columns(strata, data)),),
        checks=tuple(result.checks),
        method=(
            msg("The readings come in pairs, so the test is the paired t test, two-sided."),
            *([msg("The rank test is Wilcoxon's signed-rank test.")] if result.shift else []),
        ),
    )  # fmt: skip
