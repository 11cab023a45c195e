"""A response and the factors that were set, as `anova` and `factorial` both read and draw them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from calc_tools.analyses.charts import axis_for
from calc_tools.analyses.common.evidence import LOWER_END, UPPER_END
from calc_tools.analyses.common.inputs import read_together, require_spread
from calc_tools.analyses.common.strata import too_many_groups
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import ANY_KIND, Param, Words
from calc_tools.analyses.grouping import Groups, group_rows
from calc_tools.model.chart import Axis, Chart, Mark, hline
from calc_tools.model.decimals import Floats
from calc_tools.model.message import Shown, Text, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import ResultColumn, ResultTable
from calc_tools.stats.exact import moments
from calc_tools.stats.factors import Cells, Confounded, Effect, FactorFit
from calc_tools.stats.tails import t_95

FACTORS = Param(msg("Factors"), ANY_KIND, words=Words("因子, 要因, 条件", "factor, factors, by", "인자, 요인, 조건"))
_MOST_LEVELS, _MOST_LINES = 300, 8
_LOW = ("低", "小", "少", "短", "遅", "弱", "無", "なし", "low", "lo", "l", "-", "−", "off", "저", "낮음", "소", "무")


@dataclass(frozen=True)
class Design:
    y: Readings
    names: Sequence[str]
    factors: list[Groups]
    cells: Cells

    def effect_name(self, effect: Effect) -> str:
        return " × ".join(self.names[i] for i in effect)

    def setting(self, effect: Effect, levels: Sequence[int]) -> Shown:
        parts: list[Shown] = [
            msg("{first} = {second}", first=self.names[i], second=self.factors[i].names[int(level)])
            for i, level in zip(effect, levels, strict=True)
        ]
        return reduce(lambda a, b: msg("{first} / {second}", first=a, second=b), parts)

    def fit(self, blocks: dict[Effect, Floats]) -> FactorFit:
        try:
            return FactorFit(self.y.values, self.cells, blocks)
        except Confounded as confounded:
            text = msg("{effect} changes together with other factors, so its effect cannot be told apart. Remove one.")
            raise Problem(text.fill(effect=self.effect_name(confounded.effect))) from None


def _in_order(groups: Groups) -> Groups:
    """Two levels in words run from low to high, or else by name, so that the order of the runs changes no sign."""
    names = [str(name).casefold() for name in groups.names] if len(groups) == 2 else []
    if not names or (names[0] not in _LOW, names[0]) <= (names[1] not in _LOW, names[1]):
        return groups
    return Groups(1 - groups.codes, groups.names[::-1])


def read_design(data: Data, response: str, names: Sequence[str]) -> Design:
    y = read_together(data, [response], names, at_least=2)[0]
    require_spread(response, y.values)
    factors = []
    for column in map(data.table.column, names):
        groups = group_rows(column, y.positions, "day")
        if len(groups) < 2:
            text = msg("{column} has only one level, so it has no effect to estimate. Remove it from the factors.")
            raise Problem(text.fill(column=column.name))
        if len(groups) == len(y) > 2 or (column.kind == "number" and len(groups) > max(12, len(y) / 2)):
            text = msg("{column} has a different value in most rows, so it is no factor. Use a regression for it.")
            raise Problem(text.fill(column=column.name))
        if len(groups) > _MOST_LEVELS:
            raise too_many_groups(column.name, _MOST_LEVELS)
        factors.append(_in_order(groups) if column.kind in ("text", "mark") else groups)
    return Design(y, names, factors, Cells.of([groups.codes for groups in factors]))


def level_means(design: Design, fit: FactorFit) -> tuple[ResultTable, Chart]:
    """The table of every level's mean, and the main effects plot."""
    y, mean = design.y, moments(design.y.values).mean
    reach = float(t_95(fit.error_df)) if fit.error_ss else np.nan
    names: list[Shown] = []
    marks, rows = [hline("center", mean)], []
    for i, groups in enumerate(design.factors):
        offsets, errors = fit.level_means(i)
        means, x = mean + offsets, len(names) + np.arange(len(groups), dtype=float)
        low, high = means - reach * errors, means + reach * errors
        if fit.error_ss:
            marks.append(Mark("ranges", "data", x, means, low=low, high=high))
        marks.append(Mark("line_points", "data", x, means, row_ids=y.row_ids, point_of_row=groups.codes))
        names += [design.setting((i,), [level]) for level in range(len(groups))]
        rows.append([np.bincount(groups.codes), means, low, high])
    counts, means, low, high = np.hstack(rows)
    estimates = (("mean", msg("Mean"), means), ("lower", LOWER_END, low), ("upper", UPPER_END, high))
    columns = (
        ResultColumn("level", msg("factor::Level"), names),
        ResultColumn("n", "n", counts, 0),
        *(ResultColumn(*each, y.fine_decimals, y.column.unit) for each in estimates[: 3 if fit.error_ss else 1]),
    )
    chart = Chart(msg("Main effects"), tuple(marks), Axis(categories=names), axis_for(y.column))
    return ResultTable("levels", msg("Mean of each level"), columns), chart


def interaction_chart(y: Readings, across: Groups, lines: Groups, title: Text, label: str) -> list[Chart]:
    if len(lines) > _MOST_LINES:
        return []
    marks, x = [], np.arange(len(across), dtype=float)
    for i, rows in enumerate(lines.members()):
        codes = across.codes[rows]
        means = np.bincount(codes, y.values[rows], len(x)) / np.bincount(codes, minlength=len(x))
        marks.append(
            Mark("line_points", "data", x, means, lines.names[i], i, row_ids=y.row_ids[rows], point_of_row=codes)
        )
    return [Chart(title, tuple(marks), Axis(label, across.names), axis_for(y.column), half_width=True)]


def interaction_charts(design: Design, effects: Sequence[Effect]) -> list[Chart]:
    """Of the first few interactions of two factors."""
    charts = []
    for effect in [each for each in effects if len(each) == 2][:4]:
        few, many = sorted(effect, key=lambda i: len(design.factors[i]))
        title = design.effect_name(effect)
        charts += interaction_chart(design.y, design.factors[many], design.factors[few], title, design.names[many])
    return charts
