"""The effects in a designed experiment: two-level designs, their fractions, and orthogonal arrays."""

from dataclasses import dataclass
from itertools import combinations, islice
from typing import Annotated

import numpy as np
from pydantic import Field

from calc_tools.analyses.causes import anova
from calc_tools.analyses.causes.design import FACTORS, Design, interaction_charts, level_means, read_design
from calc_tools.analyses.causes.regression import RESPONSE
from calc_tools.analyses.causes.residuals import TERM, residual_checks
from calc_tools.analyses.common.evidence import p_column, p_figure, p_said
from calc_tools.analyses.common.inputs import subset
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.declaration import Analysis, Example, Param, Params, Whole, Words
from calc_tools.analyses.grouping import Groups
from calc_tools.analyses.repeating import shortened
from calc_tools.model.chart import Axis, Chart, Mark, hline
from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num
from calc_tools.model.message import msg
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.stats.exact import moments
from calc_tools.stats.factors import Cells, Effect, FactorFit, effect_columns, full_rank, lenth_error
from calc_tools.stats.means import TTest
from calc_tools.stats.summary import typed
from calc_tools.stats.tails import ALPHA, t_95, t_p

_MOST_EFFECTS, _MOST_CANDIDATES, _MOST_BARS = 127, 2000, 20
_FEWEST_FOR_LENTH = 7


class FactorialParams(Params):
    response: Annotated[str, RESPONSE]
    factors: Annotated[tuple[str, ...], Field(max_length=31), FACTORS]
    max_order: Annotated[
        Whole | None, Field(ge=1), Param(msg("Most factors in an interaction (all if empty)"), advanced=True)
    ] = None


@dataclass(frozen=True)
class Effects:
    design: Design
    aliases: dict[Effect, list[Effect]]  # each fitted effect, with those that the runs cannot tell from it
    fit: FactorFit
    sizes: Floats
    errors: Floats  # NaN where there is nothing to estimate them from
    df: float
    by_lenth: bool
    curvature: TTest | None


def _without_centre(data: Data, design: Design) -> tuple[Design, Readings | None]:
    """Centre points have every factor halfway between its two levels."""
    at_centre = design.factors[0].codes == 1
    for name, groups in zip(design.names, design.factors, strict=True):
        column = data.table.column(name)
        if column.kind != "number" or len(groups) != 3 or len(design.names) < 2:
            return design, None
        low, middle, high = map(typed, np.unique(column.values[design.y.positions]))
        if low + high != 2 * middle or not np.array_equal(groups.codes == 1, at_centre):
            return design, None
    factors = [Groups(groups.codes[~at_centre] // 2, groups.names[::2]) for groups in design.factors]
    corners = Design(subset(design.y, ~at_centre), design.names, factors, Cells.of([each.codes for each in factors]))
    return corners, subset(design.y, at_centre)


def _choose(cells: Cells, max_order: int) -> dict[Effect, list[Effect]]:
    """Main effects, then each interaction that the runs can tell from all before it."""
    count, runs = cells.levels.shape[1], len(cells.counts)
    signs = 2.0 * cells.levels - 1
    chosen: dict[Effect, list[Effect]] = {(i,): [] for i in range(count)}
    matrix = np.column_stack([np.ones(runs), signs])
    pairs = list(combinations(range(count), 2)) if max_order > 1 else []
    # In a screening array each pair overlaps several factors in part. Fitting only some would bias the main effects.
    if pairs and count + len(pairs) <= min(runs - 1, _MOST_EFFECTS):
        wider = np.column_stack([matrix, *(signs[:, a] * signs[:, b] for a, b in pairs)])
        if full_rank(wider.T @ wider):
            chosen, matrix = chosen | {pair: [] for pair in pairs}, wider
    candidates = (each for order in range(2, max_order + 1) for each in combinations(range(count), order))
    for effect in islice(candidates, min(_MOST_CANDIDATES, 10**8 // (runs * _MOST_EFFECTS))):
        column = signs[:, list(effect)].prod(axis=1)
        overlaps = np.abs(column @ matrix)
        if not overlaps.any() and len(chosen) < _MOST_EFFECTS:
            chosen[effect], matrix = [], np.column_stack([matrix, column])
        elif effect not in chosen and len(effect) <= 3 and overlaps[1:].max() == runs:
            chosen[list(chosen)[overlaps[1:].argmax()]].append(effect)
    return chosen


def compute(data: Data, params: FactorialParams) -> Effects | anova.Variance:
    design, centre = _without_centre(data, read_design(data, params.response, params.factors))
    if any(len(groups) > 2 for groups in design.factors):
        # The empty cells of an orthogonal array are by design, and its interactions overlap the other factors.
        complete = len(design.cells.counts) == np.prod([float(len(groups)) for groups in design.factors])
        return anova.analyse(design, "auto" if complete and params.max_order != 1 else "none")
    aliases = _choose(design.cells, min(params.max_order or len(params.factors), len(params.factors)))
    fit = design.fit({effect: effect_columns(design.cells, effect) for effect in aliases})
    sizes = np.array([2 * fit.estimates(effect)[0] for effect in aliases])
    middle = moments(centre.values) if centre else None
    df = fit.error_df + (middle.n - 1 if middle else 0)
    squares = fit.error_ss + (float(middle.squares) if middle else 0)
    sd = (squares / df) ** 0.5 if squares else np.nan
    errors, curvature = 2 * sd * np.array([fit.error_per_sd(effect) for effect in aliases]), None
    if middle and squares:
        corners = moments(design.y.values).mean + float(fit.level_means(0)[0].mean())
        curvature = TTest(middle.mean - corners, sd * (1 / middle.n + 1 / len(design.y)) ** 0.5, df)
    pseudo, pseudo_df = lenth_error(sizes)
    if not squares and pseudo and len(sizes) >= _FEWEST_FOR_LENTH:
        return Effects(design, aliases, fit, sizes, np.full(len(sizes), pseudo), pseudo_df, True, None)
    return Effects(design, aliases, fit, sizes, errors, df, False, curvature)


def _checks(result: Effects, data: Data, clear: list[Effect]) -> list[Check]:
    design, fit, checks = result.design, result.fit, []
    everything, runs = tuple(range(len(design.names))), len(design.cells.counts)
    if 2 ** len(everything) / 2 < runs < 2 ** len(everything) and len(everything) <= 12:
        absent = [design.setting(everything, levels) for levels in design.cells.absent(everything)]
        text = msg("There is no run at: {cells}. Interactions that need it were left out.", cells=shortened(absent))
        checks.append(Check("warning", text, msg("Measure the missing combinations, or use main effects only.")))
    tangled = [
        " = ".join(map(design.effect_name, (effect, *same)))
        for effect in clear
        if (same := [each for each in result.aliases[effect] if len(each) == 2])
    ]
    if tangled:
        text = msg("These runs cannot tell these effects apart: {effects}.", effects=shortened(tangled))
        checks.append(Check("warning", text, msg("Confirm the best setting with a further run.")))
    if result.curvature and result.curvature.p < ALPHA:
        text = msg("The centre points lie off the plane of the corners, so the response is curved ({p}).")
        checks.append(Check("warning", text.fill(p=p_said(result.curvature.p))))
    if np.isnan(result.errors).any():
        checks.append(anova.NOTHING_TO_TEST)
    elif fit.error_ss:
        checks += residual_checks(data, design.y, fit.residuals, fit.leverages, fit.error_df)
    return checks


def _size_chart(result: Effects, names: list[str], ranked: list[int]) -> Chart:
    shown = ranked[:_MOST_BARS]
    marks = [Mark("bars", "data", np.arange(len(shown), dtype=float), np.abs(result.sizes[shown]))]
    if np.ptp(result.errors) < 1e-9 * result.errors[0]:
        marks.append(hline("reference", float(t_95(result.df) * result.errors[0]), "p = 0.05"))
    across = Axis(categories=[names[i] for i in shown])
    return Chart(msg("Size of each effect"), tuple(marks), across, Axis(result.design.y.column.unit, include=(0,)))


def present(result: Effects | anova.Variance, data: Data, params: FactorialParams) -> Report:
    if isinstance(result, anova.Variance):
        return anova.present(result, data, params)
    design, effects, y = result.design, list(result.aliases), result.design.y
    decimals, unit = y.fine_decimals, y.column.unit
    names, t = [design.effect_name(effect) for effect in effects], result.sizes / result.errors
    p, ranked = t_p(t, result.df), np.argsort(-np.abs(result.sizes), kind="stable").tolist()
    clear = [i for i in ranked if p[i] < ALPHA]
    said = [msg("{figure} {value}", figure=names[i], value=Num(result.sizes[i], decimals, unit)) for i in clear]
    verdict = msg("These effects stand out, from the first level to the second: {effects}.", effects=shortened(said))
    if not clear:
        largest = msg("The largest effect is that of {effect}.", effect=names[ranked[0]])
        verdict = largest if np.isnan(p).any() else msg("{finding} {advice}", finding=anova.NO_EFFECT, advice=largest)
    same = [tuple(map(design.effect_name, each[:6])) or "" for each in result.aliases.values()]
    columns = (
        ResultColumn("term", TERM, names),
        ResultColumn("effect", msg("Effect"), result.sizes, decimals, unit),
        ResultColumn("se", msg("Standard error"), result.errors, decimals, unit),
        ResultColumn("t", "t", t, 2),
        p_column(p),
        *([ResultColumn("aliases", msg("Cannot be told from"), same)] if any(same) else []),
    )
    figures = [
        Figure("largest", msg("{name}: {value}", name=msg("Effect"), value=names[ranked[0]]), result.sizes[ranked[0]],
               decimals, unit, headline=True),
        Figure("mean", msg("Mean"), moments(y.values).mean, decimals, unit, headline=True,
               excel="AVERAGE({x})" if len(y) == len(data.uses[y.column.name].positions) else None),
    ]  # fmt: skip
    if result.curvature:
        figures.append(p_figure("curvature_p", msg("p-value for curvature"), result.curvature.p))
    means, chart = level_means(design, result.fit)
    method = [
        msg("An effect is the mean at the second level less that at the first, in the order of the table of levels.")
    ]
    if result.by_lenth:
        method.append(msg("With no repeats, the small effects serve as the error (Lenth's method)."))
    leading = [effects[i] for i in clear or ranked[:1]]
    return Report(
        verdict,
        figures=tuple(figures),
        charts=(_size_chart(result, names, ranked), chart, *interaction_charts(design, leading)),
        tables=(ResultTable("effects", msg("Effects"), columns), means),
        checks=tuple(_checks(result, data, leading)),
        method=tuple(method),
    )


FACTORIAL = Analysis(
    name="factorial",
    family="causes",
    title=msg("Designed experiment"),
    question=msg("What did each factor of the experiment do?"),
    words=Words(
        ja="実験計画, 実験計画法, 直交表, 直交配列, 直交実験, 要因実験, 要因配置, 要因効果図, 要因効果, 主効果, "
        "2水準, 一部実施",
        en="factorial, doe, design of experiments, designed experiment, orthogonal array, main effects, "
        "main effects plot, effects plot, two-level, fractional factorial, plackett-burman, screening design",
        ko="실험계획, 실험계획법, 직교표, 직교배열, 직교배열표, 요인 실험, 요인배치, 요인효과도, 주효과, 2수준, "
        "부분 요인",
    ),
    params=FactorialParams,
    compute=compute,
    present=present,
    method="Two levels: effects are twice the least-squares coefficients in ±1 coding. Every interaction that the runs "
    "can separate is fitted (up to 127 effects), and aliases of up to three factors are listed. The error comes from "
    "repeats, left-over runs and centre points, which also test curvature; with none, from Lenth's pseudo standard "
    "error (seven effects or more, m/3 degrees of freedom). With three or more levels, as in L9 or L18, it is the "
    "analysis of variance of the main effects. Signal-to-noise ratios are not calculated.",
    checked_against="R on Montgomery's filtration data; statsmodels for repeats, centre points and an L9 array.",
    example=Example(
        {"A": [-1, 1, -1, 1], "B": [-1, -1, 1, 1], "y": [20, 40, 30, 52]},
        {"response": "y", "factors": ["A", "B"]},
        {"largest": 21, "mean": 35.5},
    ),
)
