"""Two measurements against each other, with their correlation."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from calc_tools.analyses.charts import axis_for, spec_lines
from calc_tools.analyses.common.evidence import NOT_A_CAUSE, P_VALUE, digits_figure, p_column, p_figure, p_said
from calc_tools.analyses.common.inputs import read_together, require_spread
from calc_tools.analyses.common.strata import GROUP, GROUP_WORDS, too_many_groups
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Analysis, Example, Param, Params, Words
from calc_tools.analyses.grouping import Groups, group_rows
from calc_tools.model.chart import Chart, Mark
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.stats.correlation import Correlation, pearson, spearman
from calc_tools.stats.least_squares import CONSTANT, Fit
from calc_tools.stats.tails import ALPHA

CORRELATION = msg("Correlation coefficient r")
_MOST_STRATA = 30


class ScatterParams(Params):
    x: Annotated[
        str,
        Param(msg("Horizontal axis (x)"), NUMBER, words=Words("横軸, x軸, x", "x axis, against, x", "가로축, x축, x")),
    ]
    y: Annotated[
        str, Param(msg("Vertical axis (y)"), NUMBER, words=Words("縦軸, y軸, y", "y axis, y", "세로축, y축, y"))
    ]
    group: Annotated[str | None, Param(GROUP, ANY_KIND, words=GROUP_WORDS)] = None


@dataclass(frozen=True)
class Scatter:
    x: Readings
    y: Readings
    overall: Correlation
    ranks: Correlation
    line: Fit
    groups: Groups | None
    within: list[Correlation | None]


def compute(data: Data, params: ScatterParams) -> Scatter:
    x, y = read_together(data, [params.x, params.y], [params.group] if params.group else [], at_least=3)
    require_spread(params.x, x.values)
    require_spread(params.y, y.values)
    groups = group_rows(data.table.column(params.group), x.positions, "day") if params.group else None
    if params.group and groups and len(groups) > _MOST_STRATA:
        raise too_many_groups(params.group, _MOST_STRATA)
    pairs = [(x.values[rows], y.values[rows]) for rows in groups.members()] if groups else []
    within = [pearson(a, b) if len(a) > 2 and np.ptp(a) and np.ptp(b) else None for a, b in pairs]
    line = Fit(y.values, [x.values], [1])
    return Scatter(x, y, pearson(x.values, y.values), spearman(x.values, y.values), line, groups, within)


def strength(r: float) -> Message:
    if abs(r) >= 0.7:
        return msg("a strong positive correlation") if r > 0 else msg("a strong negative correlation")
    if abs(r) >= 0.4:
        return msg("a moderate positive correlation") if r > 0 else msg("a moderate negative correlation")
    return msg("a weak positive correlation") if r > 0 else msg("a weak negative correlation")


def curve_check(y: Readings, x: Readings, line: Fit) -> list[Check]:
    """Whether a squared term takes up a good part of what a straight line leaves."""
    inner = x.values[(x.values > x.values.min()) & (x.values < x.values.max())]
    if len(x) < 6 or not len(inner) or line.r2 > 1 - 1e-12:
        return []
    left = 1 - Fit(y.values, [x.values], [2]).residual_ss / line.residual_ss
    if left < 0.05 or Correlation(math.sqrt(left), len(x) - 1).p >= 0.01:
        return []
    text = msg("The points follow a curve, which a straight line does not describe.")
    return [Check("warning", text, msg("Try a regression of degree 2."))]


def _checks(result: Scatter) -> list[Check]:
    checks, r = curve_check(result.y, result.x, result.line), result.overall.r
    if abs(r - result.ranks.r) > 0.2 and min(result.overall.p, result.ranks.p) < ALPHA:
        text = msg("The rank correlation is {r}, so a few extreme points sway the result.", r=Num(result.ranks.r, 2))
        checks.append(Check("warning", text, msg("Look at the points that lie apart on the chart.")))
    if within := [each for each in result.within if each]:
        usual = float(np.average([each.r for each in within], weights=[each.n for each in within]))
        if abs(usual - r) > 0.3:
            text = msg("Within the groups r is about {r}, unlike for all rows together.", r=Num(usual, 2))
            checks.append(Check("warning", text, msg("Judge each group by itself.")))
    if len(result.x) < 20:
        text = msg("With only {count} pairs the correlation is rough.", count=len(result.x))
        checks.append(Check("info", text, msg("Collect 30 or more pairs if you can.")))
    return [*checks, NOT_A_CAUSE] if result.overall.p < ALPHA else checks


def points_chart(x: Readings, y: Readings, *more: Mark, groups: Groups | None = None) -> Chart:
    points = [Mark("points", "data", x.values, y.values, row_ids=x.row_ids)]
    if groups:
        points = [
            Mark("points", "data", x.values[rows], y.values[rows], groups.names[i], i, row_ids=x.row_ids[rows])
            for i, rows in enumerate(groups.members())
        ]
    marks = (*points, *more, *spec_lines(y.column.spec, upright=False))

    return Chart(msg("Scatter plot"), marks, axis_for(x.column), axis_for(y.column))


def present(result: Scatter, data: Data, params: ScatterParams) -> Report:
    overall, x = result.overall, result.x
    slope, intercept = result.line.coefficient((0, 1))[0], result.line.coefficient(CONSTANT)[0]
    verdict = msg("No straight-line relation between {x} and {y} was shown (r = {r}, {p}, n = {n}).")
    if overall.p < ALPHA:
        verdict = msg("{x} and {y} show {strength} (r = {r}, {p}, n = {n}).", strength=strength(overall.r))
    ends = np.array([x.values.min(), x.values.max()])
    tables = []
    if result.groups:
        columns = (
            ResultColumn("group", GROUP, list(result.groups.names)),
            ResultColumn("n", "n", np.bincount(result.groups.codes), 0),
            ResultColumn("r", CORRELATION, [each.r if each else None for each in result.within], 3),
            p_column([each.p if each else None for each in result.within]),
        )
        tables.append(ResultTable("groups", msg("Each group"), columns))
    p_formula = "T.DIST.2T(ABS({r})*SQRT(({n}-2)/(1-{r}^2)),{n}-2)" if abs(overall.r) < 1 else None
    return Report(
        verdict.fill(x=params.x, y=params.y, r=Num(overall.r, 3), p=p_said(overall.p), n=overall.n),
        figures=(
            Figure("r", CORRELATION, overall.r, 3, interval=overall.interval, headline=True, excel="CORREL({x},{y})"),
            p_figure("p", P_VALUE, overall.p, p_formula, headline=True),
            Figure("n", msg("Count (n)"), overall.n, 0, headline=True, excel="COUNT({x})"),
            Figure("r2", msg("Share explained (R²)"), result.line.r2, 3, excel="RSQ({y},{x})"),
            digits_figure("slope", msg("Slope"), slope, 5, "SLOPE({y},{x})"),
            digits_figure("intercept", msg("Intercept"), intercept, 5, "INTERCEPT({y},{x})"),
            Figure("spearman", msg("Rank correlation (Spearman)"), result.ranks.r, 3),
        ),
        charts=(points_chart(x, result.y, Mark("line", "fit", ends, intercept + slope * ends), groups=result.groups),),
        tables=tuple(tables),
        checks=tuple(_checks(result)),
        method=(
            msg("Pearson's r, as CORREL, with a two-sided t test. Its 95% interval is from Fisher's z."),
            msg("A correlation is called strong from 0.7 and moderate from 0.4."),
        ),
    )


SCATTER = Analysis(
    name="scatter",
    family="explore",
    title=msg("Scatter plot and correlation"),
    question=msg("Do these two go together?"),
    words=Words(
        ja="散布図, 相関, 相関係数, 相関関係, 相関分析, 関係, 関連, 連動, 比例, 順位相関, スピアマン, ピアソン, "
        "相関図, 相関性, 関連性, 関係性, r値",
        en="scatter, scatter plot, scatterplot, scatter diagram, correlation, correlate, correlates, "
        "correlated, correlation coefficient, relationship, relation, related, pearson, spearman, "
        "go together, r, r value, corr, associated, association, linked, link, connection, move together, "
        "track with, tied",
        ko="산점도, 상관, 상관계수, 상관관계, 상관 분석, 관계, 관련, 연관, 비례, 순위 상관, 피어슨, 스피어만, "
        "상관성, 관련성, 연관성, 상관도, r값",
    ),
    params=ScatterParams,
    compute=compute,
    present=present,
    method="Pearson's r over complete pairs, its two-sided t test and 95% interval by Fisher's z; Spearman's rank "
    "correlation; the least-squares line. It warns when a squared term is significant at 1% and takes up 5% of the "
    "residual squares, when the two coefficients differ by over 0.2, and when r within the groups differs from the "
    "overall r by over 0.3.",
    checked_against="scipy's pearsonr, spearmanr and linregress.",
    example=Example(
        {"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 4, 5]},
        {"x": "x", "y": "y"},
        {"r": 0.774596669, "slope": 0.6, "intercept": 2.2},
    ),
)
