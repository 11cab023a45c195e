"""Which of several factors move a measurement, alone or together."""

import math
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, Literal

from pydantic import Field

from calc_tools.analyses.causes.design import FACTORS, Design, interaction_charts, level_means, read_design
from calc_tools.analyses.causes.residuals import R2, RESIDUAL_SD, residual_charts, residual_checks, variance_table
from calc_tools.analyses.common.evidence import p_said
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import NUMBER, Analysis, Choice, Example, Param, Params, Words
from calc_tools.analyses.grouping import Names
from calc_tools.analyses.repeating import shortened
from calc_tools.model.decimals import Floats
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn
from calc_tools.stats.factors import Confounded, Effect, FactorFit, effect_columns
from calc_tools.stats.tails import ALPHA, f_p

Interactions = Literal["auto", "none", "pairs", "all"]
_MOST_PARAMETERS = 600
_LARGEST_MATRIX = 20_000_000  # numbers
_INTERACTIONS = {
    "auto": Choice(msg("Chosen from the data")),
    "none": Choice(
        msg("Main effects only"),
        Words(
            "交互作用なし, 主効果のみ",
            "no interaction, without interaction, main effects only",
            "교호작용 없이, 주효과만",
        ),
    ),
    "pairs": Choice(msg("Of two factors"), Words("2因子交互作用", "two-way interactions", "2인자 교호작용")),
    "all": Choice(msg("All interactions"), Words("すべての交互作用", "all interactions, full model", "모든 교호작용")),
}
NO_EFFECT = msg("No factor was shown to have an effect.")
NOTHING_TO_TEST = Check(
    "warning",
    msg("No scatter is left over to test against, so the effects are sizes only."),
    msg("Repeat some runs, or remove the smallest factors."),
)


class AnovaParams(Params):
    value: Annotated[str, Param(msg("Measurement"), NUMBER, each=True)]
    factors: Annotated[tuple[str, ...], Field(max_length=12), FACTORS]
    interactions: Annotated[Interactions, Param(msg("Interactions"), choices=_INTERACTIONS, advanced=True)] = "auto"


@dataclass(frozen=True)
class Variance:
    design: Design
    effects: list[Effect]
    fit: FactorFit
    checks: list[Check]


def _df(design: Design, effects: list[Effect]) -> int:
    return sum(math.prod(len(design.factors[i]) - 1 for i in effect) for effect in effects)


def _too_large(design: Design, effects: list[Effect]) -> bool:
    return (df := _df(design, effects)) > _MOST_PARAMETERS or df * len(design.cells.counts) > _LARGEST_MATRIX


def _empty_cells(design: Design, effect: Effect) -> Message | None:
    absent = design.cells.absent(effect)
    names = Names(len(absent), lambda i: design.setting(effect, absent[i]))
    text = msg("{effect} cannot be estimated, because there is no reading at: {cells}.")
    return text.fill(effect=design.effect_name(effect), cells=shortened(names)) if absent else None


def analyse(design: Design, interactions: Interactions) -> Variance:
    count = len(design.factors)
    orders = range(2, {"none": 1, "all": count}.get(interactions, 2) + 1)
    effects: list[Effect] = [(i,) for i in range(count)]
    joint = [effect for order in orders for effect in combinations(range(count), order)]
    if _too_large(design, effects if interactions == "auto" else effects + joint):
        raise Problem(
            msg("The model would have more than {limit} terms. Choose fewer columns.", limit=_MOST_PARAMETERS)
        )
    gaps = {effect: gap for effect in joint if (gap := _empty_cells(design, effect))}
    advice = msg("Measure the missing combinations, or use main effects only.")
    if gaps and interactions != "auto":
        raise Problem(msg("{finding} {advice}", finding=next(iter(gaps.values())), advice=advice))
    checks = [Check("warning", gap, advice) for gap in gaps.values()][:3]
    joint = [effect for effect in joint if effect not in gaps]

    def blocks(chosen: list[Effect]) -> dict[Effect, Floats]:
        return {effect: effect_columns(design.cells, effect) for effect in chosen}

    if interactions != "auto" or not joint:
        return Variance(design, effects + joint, design.fit(blocks(effects + joint)), checks)
    if _df(design, effects + joint) < len(design.y) - 1 and not _too_large(design, effects + joint):
        with suppress(Confounded):
            fit = FactorFit(design.y.values, design.cells, blocks(effects + joint))
            return Variance(design, effects + joint, fit, checks)
    text = msg("These runs cannot separate the interactions from the error, so only main effects were fitted.")
    return Variance(design, effects, design.fit(blocks(effects)), [*checks, Check("info", text)])


def present(result: Variance, data: Data, params: object) -> Report:
    design, effects, fit, y = result.design, result.effects, result.fit, result.design.y
    names = [design.effect_name(effect) for effect in effects]
    ss, df = [fit.ss(effect) for effect in effects], [fit.df(effect) for effect in effects]
    variance = fit.variance if fit.error_ss else 0
    f = [own / count / variance for own, count in zip(ss, df, strict=True) if variance]
    p = [f_p(own, count, fit.error_df) for own, count in zip(f, df, strict=False)]
    shares = [100 * max(0, own - count * variance) / fit.total_ss for own, count in zip(ss, df, strict=True)]
    ranked = sorted(range(len(effects)), key=lambda i: -shares[i])
    clear = [i for i in ranked if p and p[i] < ALPHA]
    checks = list(result.checks)
    if variance:
        said = [
            msg("{name} ({share}, {p})", name=names[i], share=Num(shares[i], 1, "%"), p=p_said(p[i])) for i in clear
        ]
        text = msg("These have an effect, with their share of the variation: {effects}.", effects=shortened(said))
        verdict = text if clear else NO_EFFECT
        checks += residual_checks(data, y, fit.residuals, fit.leverages, fit.error_df)
    else:
        verdict = msg("The largest effect is that of {effect}.", effect=names[ranked[0]])
        checks.append(NOTHING_TO_TEST)
    if joint := [names[i] for i in clear if len(effects[i]) > 1]:
        text = msg(
            "With {effects}, the effect of one factor depends on the level of the other.", effects=shortened(joint)
        )
        checks.append(Check("info", text, msg("Choose their levels together, from the interaction plot.")))
    if design.cells.counts.min() < design.cells.counts.max():
        text = msg(
            "The combinations have unequal numbers of readings, so means are adjusted and shares need not add up."
        )
        checks.append(Check("info", text))
    share_column = ResultColumn("share", msg("Share of the variation"), [*shares, None], 1, "%")
    means, chart = level_means(design, fit)
    sd = math.sqrt(variance) if variance else None
    return Report(
        verdict,
        figures=(
            Figure("r2", R2, 1 - fit.error_ss / fit.total_ss, 4, headline=True),
            Figure("residual_sd", RESIDUAL_SD, sd, y.fine_decimals, y.column.unit, headline=True),
            Figure("n", msg("Count (n)"), len(y), 0, excel="COUNT({x})"),
        ),
        charts=(
            chart,
            *interaction_charts(design, [effects[i] for i in ranked]),
            *(residual_charts(y, fit.residuals)[:2] if variance else ()),
        ),
        tables=(
            variance_table([*names, msg("anova::Error")], [*ss, fit.error_ss], [*df, fit.error_df], f, p, share_column),
            means,
        ),
        checks=tuple(checks),
        method=(
            msg("Each effect is tested after all the others (type III sums of squares), with fixed factors."),
            msg("Share of the variation = (sum of squares − degrees of freedom × error mean square) / total."),
        ),
    )


ANOVA = Analysis(
    name="anova",
    family="causes",
    title=msg("Analysis of variance"),
    question=msg("Which of these factors have an effect?"),
    words=Words(
        ja="分散分析, 分散分析表, 二元配置, 三元配置, 多元配置, 交互作用, アノーバ, 寄与率",
        en="anova, analysis of variance, two-way anova, two way anova, three-way anova, multi-factor, interaction, "
        "general linear model, glm",
        ko="분산분석, 분산 분석, 이원배치, 이원 분산분석, 삼원배치, 다원배치, 교호작용, 상호작용, 아노바, 기여율",
    ),
    params=AnovaParams,
    compute=lambda data, params: analyse(read_design(data, params.value, params.factors), params.interactions),
    present=present,
    method="Fixed, crossed factors; type III sums of squares with sum-to-zero coding, so unequal counts are allowed. "
    "By default the two-factor interactions are fitted where the runs allow it; an empty cell is named and its "
    "interaction left out. Level means are least-squares means with 95% intervals. Share = (SS − df × MSE) / total SS.",
    checked_against="R on Montgomery's battery data; statsmodels on unbalanced designs of three factors.",
    example=Example(
        {"a": [1, 1, 1, 1, 2, 2, 2, 2], "b": [1, 1, 2, 2, 1, 1, 2, 2], "y": [1, 3, 4, 6, 5, 7, 12, 14]},
        {"value": "y", "factors": ["a", "b"]},
        {"r2": 0.942028986, "residual_sd": 1.41421356},
    ),
)
