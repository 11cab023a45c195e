"""The levels and spreads of two or more independent groups."""

import math
from dataclasses import dataclass, replace

import numpy as np

from calc_tools.analyses.causes.compare_params import CompareParams
from calc_tools.analyses.causes.comparing import (
    DIFFERENCE,
    NOT_THE_SAME,
    RANK_P,
    capability_columns,
    choose_ranks,
    difference_figures,
    difference_verdict,
)
from calc_tools.analyses.causes.residuals import drift_check, variance_table
from calc_tools.analyses.common.evidence import LOWER_END, UPPER_END, digits_figure, p_column, p_figure, p_said
from calc_tools.analyses.common.strata import Strata, box_chart, boxes_of, spec_findings, strata_table
from calc_tools.analyses.data import Data
from calc_tools.analyses.repeating import shortened
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.stats.exact import deviations
from calc_tools.stats.means import FTest, OneWay, Pairs, levene, one_way, tukey, variance_ratio, welch, welch_anova
from calc_tools.stats.ranks import kruskal_wallis, mann_whitney
from calc_tools.stats.tails import ALPHA

_MOST_PAIRED = 50  # groups; more make over 1,200 pairs
_WELCH_DF = "({sd_1}^2/{n_1}+{sd_2}^2/{n_2})^2/(({sd_1}^2/{n_1})^2/({n_1}-1)+({sd_2}^2/{n_2})^2/({n_2}-1))"


@dataclass(frozen=True)
class Groups:
    strata: Strata
    classical: OneWay
    spreads: FTest | None
    ranks: bool
    checks: list[Check]
    about_spread: bool

    @property
    def spreads_differ(self) -> bool:
        return self.spreads is not None and self.spreads.p < ALPHA

    def report(self, data: Data) -> Report:
        strata = self.strata
        own = _two(self) if len(strata) == 2 else _several(self)
        capability = capability_columns(strata, data)
        report = replace(
            own,
            figures=(*own.figures, *_spread_figures(self)),
            charts=(box_chart(strata, boxes_of(strata, data)),),
            tables=(strata_table(strata, *capability), *own.tables),
            checks=(*self.checks, *own.checks, *spec_findings(strata, data)),
            subgroups=strata.subgroups,
            method=(*own.method, msg("Spreads are compared by Levene's test about the medians.")),
        )
        if self.about_spread:
            return _led_by_spread(self, report)
        if self.spreads and self.spreads_differ:
            report = replace(report, checks=(Check("info", _spread_verdict(strata, self.spreads)), *report.checks))
        if len(strata) == 2 and capability and all(capability[0].values):
            both = tuple(msg("{name}: {value}", name=strata.names[i], value=capability[0].shown(i)) for i in (0, 1))
            said = msg("{figure} — {values}", figure=capability[0].label, values=both)
            report = replace(report, checks=(Check("info", said), *report.checks))
        return report


def independent(strata: Strata, params: CompareParams) -> Groups:
    single = [name for name, part in zip(strata.names, strata.parts, strict=True) if len(part) == 1]
    lone = msg("These groups have only one value, so their spread is unknown: {names}.", names=shortened(single))
    advice = msg("Add readings, or compare coarser groups.")
    if single and (len(strata) == 2 or len(single) == len(strata)):
        raise Problem(msg("{finding} {advice}", finding=lone, advice=advice))
    classical = one_way(strata.moments)
    if not classical.within:
        text = msg("{column} does not vary within any group, so there is no scatter to test against.")
        advice = msg("Check that the gauge reads finely enough.")
        raise Problem(msg("{finding} {advice}", finding=text.fill(column=params.value), advice=advice))
    ranks, checks = choose_ranks(strata.values, params.method)
    if single:
        checks.append(Check("warning", lone, advice))
    checks += drift_check(np.concatenate([deviations(values) for values in strata.values]))
    return Groups(strata, classical, levene(strata.values), ranks, checks, params.about == "spread")


def _classical_figures(result: Groups, headline: bool) -> list[Figure]:
    test = result.classical.test
    two = len(result.strata) == 2
    within = "+".join(f"DEVSQ({{group{i + 1}}})" for i in range(len(result.strata)))
    one_column = result.strata.parts[1].column is result.strata.column
    formula = f"(DEVSQ({{x}})/({within})-1)*{test.df[1]}/{test.df[0]}" if one_column else None
    tail = f"F.DIST.RT({{f}},{test.df[0]},{test.df[1]})"
    label = msg("p-value if spreads are equal")
    return [
        digits_figure("f", msg("F (one-way ANOVA)"), test.f, excel=formula if len(result.strata) <= 10 else None),
        p_figure("pooled_p" if two else "p", msg("p-value") if headline else label, test.p, tail, headline=headline),
    ]


def _two(result: Groups) -> Report:
    strata, (first, second) = result.strata, result.strata.names
    test = welch(*strata.moments)
    shift = mann_whitney(*strata.values) if result.ranks else None
    excel = "{mean_1}-{mean_2}", "SQRT({sd_1}^2/{n_1}+{sd_2}^2/{n_2})", _WELCH_DF
    figures = [*difference_figures(test, shift, strata, excel), *_classical_figures(result, headline=False)]
    side_by_side = strata.parts[1].column is not strata.column
    for i, cells in enumerate(("({x})", "({y})") if side_by_side else ("({group1})", "({group2})")):
        for key, label, value, function in (
            ("mean", msg("Mean"), strata.means[i], "AVERAGE"),
            ("sd", msg("Standard deviation (n−1)"), strata.sds[i], "STDEV.S"),
            ("n", msg("Count (n)"), len(strata.parts[i]), "COUNT"),
        ):
            decimals, unit = (0, "") if key == "n" else (strata.fine_decimals, strata.column.unit)
            named = msg("{name}: {value}", name=strata.names[i], value=label)
            formula, rows = function + cells, strata.parts[i].row_ids
            figures.append(Figure(f"{key}_{i + 1}", named, value, decimals, unit, excel=formula, row_ids=rows))
    text = msg("There are two separate groups, so the test is Welch's t test, two-sided. It allows unequal spreads.")
    return Report(
        difference_verdict(first, second, shift or test, strata),
        next_step=NOT_THE_SAME if (shift or test).p >= ALPHA else None,
        figures=tuple(figures),
        method=(
            text,
            msg("The difference is {first} less {second}.", first=first, second=second),
            *([msg("The rank test is the Mann–Whitney test.")] if shift else []),
        ),
    )


def _pairs_table(strata: Strata, pairs: Pairs) -> ResultTable:
    decimals, unit, margin = strata.fine_decimals, strata.column.unit, pairs.margin
    names = [
        msg("{first} − {second}", first=strata.names[j], second=strata.names[i])
        for i, j in zip(pairs.earlier, pairs.later, strict=True)
    ]
    ends = [] if margin is None else [("lower", LOWER_END, -margin), ("upper", UPPER_END, margin)]
    label = msg("Difference of medians") if margin is None else DIFFERENCE
    columns = (
        ResultColumn("pair", msg("Pair"), names),
        ResultColumn("difference", label, pairs.difference, decimals, unit),
        *(ResultColumn(key, end, pairs.difference + reach, decimals, unit) for key, end, reach in ends),
        p_column(pairs.p),
    )
    return ResultTable("pairs", msg("Each pair"), columns, levels=["warning" if p < ALPHA else "info" for p in pairs.p])


def _several(result: Groups) -> Report:
    strata, classical, test = result.strata, result.classical, result.classical.test
    unequal = result.spreads_differ and bool((strata.sds > 0).all())
    # Welch's ANOVA needs a spread in every group; without one, ranks are the safer way past unequal spreads.
    ranks = result.ranks or (result.spreads_differ and bool((strata.sds == 0).any()))
    figures, p, centres = _classical_figures(result, headline=not (ranks or unequal)), test.p, strata.means
    pairs, few = None, len(strata) <= _MOST_PAIRED
    if ranks:
        h, p, pairs = kruskal_wallis(strata.values)
        centres = np.array([np.median(values) for values in strata.values])
        figures[:0] = p_figure("rank_p", RANK_P, p, headline=True), digits_figure("h", "H (Kruskal–Wallis)", h)
        method = msg("The rank test is Kruskal and Wallis's, and pairs are compared by Dunn's test with Holm's method.")
    else:
        pairs = tukey(strata.moments, not unequal) if few else None
        method = msg("There are several groups and no sign of unequal spreads: one-way ANOVA, with Tukey's method.")
        if unequal:
            p = (robust := welch_anova(strata.moments)).p
            label = msg("p-value (Welch's ANOVA)")
            figures[:0] = p_figure("welch_p", label, p, headline=True), digits_figure("welch_f", "F (Welch)", robust.f)
            method = msg("There are several groups and their spreads differ: Welch's ANOVA, with Games–Howell pairs.")
    decimals, unit = strata.fine_decimals, strata.column.unit
    high, low, gap = int(centres.argmax()), int(centres.argmin()), float(np.ptp(centres))
    interval = None
    if pairs and pairs.margin is not None and high != low:
        margin = float(pairs.margin[(pairs.earlier == min(high, low)) & (pairs.later == max(high, low))][0])
        interval = gap - margin, gap + margin
    verdict = msg("No difference among the {count} groups was shown ({p}). The widest gap is {size}.")
    if p < ALPHA:
        verdict = msg("The {count} groups differ ({p}). {high} is highest and {low} lowest, {size} apart.")
    size = Num(gap, decimals, unit)
    share = Figure("share", msg("Share of the variation between groups"), 100 * classical.share, 1, "%")
    sources, ss = [msg("Between groups"), msg("Within groups")], [float(classical.between), float(classical.within)]
    unlisted = Check("info", msg("With more than {limit} groups the pairs are not listed.", limit=_MOST_PAIRED))
    return Report(
        verdict.fill(count=len(strata), p=p_said(p), high=strata.names[high], low=strata.names[low], size=size),
        next_step=NOT_THE_SAME if p >= ALPHA else None,
        figures=(Figure("gap", msg("Widest gap"), gap, decimals, unit, interval, headline=True), *figures, share),
        tables=(
            *([_pairs_table(strata, pairs)] if pairs and few else []),
            variance_table(sources, ss, classical.df, [test.f], [test.p]),
        ),
        checks=() if few else (unlisted,),
        method=(method,),
    )


def _spread_figures(result: Groups) -> list[Figure]:
    figures = []
    if result.spreads:
        figures.append(p_figure("levene_p", msg("p-value for spreads (Levene)"), result.spreads.p))
    if len(result.strata) == 2 and (result.strata.sds > 0).all():
        f, p, (low, high) = variance_ratio(*result.strata.moments)
        tail = "F.DIST.RT({variance_ratio},{n_1}-1,{n_2}-1)"
        figures += [
            Figure("sd_ratio", msg("Ratio of standard deviations"), math.sqrt(f), 3,
                   interval=(math.sqrt(low), math.sqrt(high)), excel="{sd_1}/{sd_2}"),
            Figure("variance_ratio", msg("Ratio of variances (F)"), f, 3, interval=(low, high), excel="{sd_ratio}^2"),
            p_figure("f_test_p", msg("p-value for spreads (F test)"), p, f"2*MIN({tail},1-{tail})"),
        ]  # fmt: skip
    return figures


def _spread_verdict(strata: Strata, test: FTest) -> Message:
    wide, narrow = int(np.nanargmax(strata.sds)), int(np.nanargmin(strata.sds))
    text = msg("No difference in spread was shown ({p}). Standard deviations: {sds}.")
    if test.p < ALPHA:
        text = msg("The spreads differ ({p}), and {wide} scatters most. Standard deviations: {sds}.")
    sds = tuple(
        msg("{figure} {value}", figure=strata.names[i], value=Num(strata.sds[i], strata.fine_decimals))
        for i in (wide, narrow)
    )
    return text.fill(p=p_said(test.p), wide=strata.names[wide], sds=sds)


def _led_by_spread(result: Groups, report: Report) -> Report:
    """Levene's test leads, since the F test takes any long tail for a difference."""
    if result.spreads is None:
        raise Problem(msg("To compare spreads, two groups need at least three varying readings each."))
    leading = ("levene_p", "sd_ratio")
    figures = [replace(figure, headline=figure.key in leading) for figure in report.figures]
    checks = [Check("info", report.verdict), *report.checks]
    f_test_p = report.values.get("f_test_p")
    if isinstance(f_test_p, float) and (f_test_p < ALPHA) != result.spreads_differ:
        text = msg("The F test, which holds only for normal data, says otherwise ({p}).", p=p_said(f_test_p))
        checks.insert(0, Check("warning", text, msg("Measure more before deciding.")))
    return replace(
        report,
        verdict=_spread_verdict(result.strata, result.spreads),
        next_step=None if result.spreads_differ else NOT_THE_SAME,
        figures=tuple(sorted(figures, key=lambda figure: not figure.headline)),
        checks=tuple(checks),
    )
