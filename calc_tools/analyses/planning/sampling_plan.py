"""Sampling inspection by attributes: what a plan lets through, or the plan that meets two risks."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from calc_tools.analyses.common.evidence import digits_column
from calc_tools.analyses.common.inputs import missing
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import Analysis, Example, Param, Params, Whole, Words
from calc_tools.analyses.planning.percents import Percent, percent
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.display import Num
from calc_tools.model.message import Message, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.stats.power import MOST_PIECES
from calc_tools.stats.sampling import accept_chance, find_plan, outgoing_limit, rate_accepted

_N, _C = msg("Sample size n"), msg("Acceptance number c")
_AQL, _LTPD = msg("Defect rate that should pass (%)"), msg("Defect rate that should fail (%)")
_CHANCE, _RATE = msg("Chance of acceptance"), msg("Defect rate (%)")


class SamplingParams(Params):
    aql: Annotated[
        Percent | None,
        Param(_AQL, words=Words("AQL, p0, 合格品質水準", "aql, p0, acceptable quality", "AQL, p0, 합격품질수준")),
    ] = None
    ltpd: Annotated[
        Percent | None,
        Param(
            _LTPD,
            words=Words(
                "LTPD, p1, 限界品質, ロット許容不良率", "ltpd, rql, p1, limiting quality", "LTPD, p1, 한계품질"
            ),
        ),
    ] = None
    n: Annotated[
        Whole | None,
        Field(ge=1, le=MOST_PIECES),
        Param(_N, words=Words("n, 抜取数, サンプル数", "n, sample of", "n, 시료 수, 샘플 수")),
    ] = None
    c: Annotated[
        Whole | None,
        Field(ge=0, le=10_000),
        Param(_C, words=Words("c, Ac, 合格判定個数, 合格判定数", "c, ac, acceptance number", "c, Ac, 합격판정개수")),
    ] = None
    lot_size: Annotated[
        Whole | None,
        Field(ge=2, le=MOST_PIECES),
        Param(msg("Lot size"), words=Words("ロットサイズ, ロットの大きさ", "lot size, lot of", "로트 크기")),
    ] = None
    rates: Annotated[
        tuple[Percent, ...], Field(max_length=200), Param(msg("Defect rates to list (%)"), advanced=True)
    ] = ()
    alpha: Annotated[
        Percent,
        Param(
            msg("Producer's risk (%)"),
            words=Words("生産者危険, α", "producer's risk, alpha", "생산자 위험"),
            advanced=True,
        ),
    ] = 5
    beta: Annotated[
        Percent,
        Param(
            msg("Consumer's risk (%)"),
            words=Words("消費者危険, β", "consumer's risk, beta", "소비자 위험"),
            advanced=True,
        ),
    ] = 10


@dataclass(frozen=True)
class SamplingPlan:
    n: int
    c: int
    lot_size: int | None

    def chance(self, rate_in_percent: float, upward: bool = False) -> float:
        return accept_chance(self.n, self.c, rate_in_percent / 100, self.lot_size, upward=upward)


def compute(data: Data, params: SamplingParams) -> SamplingPlan:
    if params.aql and params.ltpd and params.aql >= params.ltpd:
        raise NeedsInput(msg("The rate that should fail must be higher than the rate that should pass."), "ltpd")
    if params.n is not None or params.c is not None:
        if params.n is None or params.c is None:
            raise missing("n", _N) if params.n is None else missing("c", _C)
        if not params.c < params.n <= (params.lot_size or params.n):
            raise NeedsInput(msg("The sample must be larger than the acceptance number, and fit in the lot."), "n")
        return SamplingPlan(params.n, params.c, params.lot_size)
    if params.aql is None or params.ltpd is None:
        raise missing("aql", _AQL) if params.aql is None else missing("ltpd", _LTPD)
    found = find_plan(params.aql / 100, params.ltpd / 100, params.alpha / 100, params.beta / 100, params.lot_size)
    if found is None:
        raise Problem(msg("No practical plan tells these two rates apart. Set them further apart, or inspect all."))
    return SamplingPlan(*found, params.lot_size)


def _figure(key: str, label: Message, share: float, excel: str | None = None) -> Figure:
    shown = percent(share)
    return Figure(key, label, shown.value, shown.decimals, "%", excel=excel)


def _curve(plan: SamplingPlan, rates: list[float]) -> tuple[list[float], list[float]]:
    """A lot holds a whole number of defectives, so its rates move to the nearest that can occur."""
    if size := plan.lot_size:
        rates = [100 * count / size for count in dict.fromkeys(round(rate * size / 100) for rate in rates)]
    return rates, [100 * plan.chance(rate) for rate in rates]


def present(plan: SamplingPlan, data: Data, params: SamplingParams) -> Report:
    n, c, size = plan.n, plan.c, plan.lot_size
    passing, failing = (rate_accepted(n, c, chance, size) for chance in (0.95 - 1e-13, 0.1))
    if size:
        passing -= 1 / size  # the last whole count that still passes so often
    figures = [Figure("n", _N, n, 0, headline=True), Figure("c", _C, c, 0, headline=True)]
    good, bad = params.aql or 100 * passing, params.ltpd or 100 * failing
    risks = 1 - plan.chance(good), plan.chance(bad, upward=True)
    binomial = None if size else "100*BINOM.DIST({{c}},{{n}},{rate},TRUE)"
    figures += [
        _figure(
            "alpha",
            msg("Risk of rejecting a good lot"),
            risks[0],
            binomial and "100-" + binomial.format(rate=good / 100),
        ),
        _figure("beta", msg("Risk of accepting a bad lot"), risks[1], binomial and binomial.format(rate=bad / 100)),
        _figure("rate_95", msg("Defect rate accepted 95% of the time"), passing),
        _figure("rate_10", msg("Defect rate accepted 10% of the time"), failing),
        _figure("aoql", msg("Average outgoing quality limit (AOQL)"), outgoing_limit(n, c, size)),
    ]
    checks = [Check("info", msg("This assumes that the sample is drawn at random from the whole lot."))]
    too_risky = (params.aql and 100 * risks[0] > params.alpha) or (params.ltpd and 100 * risks[1] > params.beta)
    if too_risky:
        text = msg(
            "This plan does not keep the risks within {alpha}% and {beta}%.", alpha=params.alpha, beta=params.beta
        )
        checks.insert(0, Check("warning", text, msg("Leave n and c empty to find a plan that does.")))
    widest = max(100 * rate_accepted(n, c, 0.005, size), bad)
    x, y = np.array(_curve(plan, np.linspace(0, widest, 101).tolist()))
    step = float(f"{widest / 12:.1g}")
    rates, chances = _curve(plan, list(params.rates) or [min(100, round(step * i, 12)) for i in range(1, 13)])
    points = Mark("points", "target", np.array([good, bad]), 100 * np.array([1 - risks[0], risks[1]]))
    verdict = msg(
        "Inspect {n} pieces and accept the lot with up to {c} defective. A lot with {good} defective then passes "
        "{often} of the time, and one with {bad} passes {seldom} of the time.",
        n=n, c=c, often=percent(1 - risks[0]), seldom=percent(risks[1]),
        good=Num(good, None, "%") if params.aql else percent(passing),
        bad=Num(bad, None, "%") if params.ltpd else percent(failing),
    )  # fmt: skip
    columns = digits_column("rate", _RATE, rates, 3), ResultColumn("p_accept", _CHANCE, chances, 2, "%")
    method = msg("Chances are hypergeometric, for a lot of this size.") if size else msg("Chances are binomial.")
    return Report(
        verdict,
        "warning" if too_risky else "info",
        figures=tuple(figures),
        charts=(
            Chart(msg("OC curve"), (Mark("line", "fit", x, y), points), Axis(_RATE), Axis(_CHANCE, include=(0, 100))),
        ),
        tables=(ResultTable("oc_curve", msg("OC curve"), columns),),
        checks=tuple(checks),
        method=(method, msg("The plan is calculated, and is not taken from the tables of a standard.")),
    )


SAMPLING_PLAN = Analysis(
    name="sampling_plan",
    family="planning",
    title=msg("Sampling plan"),
    question=msg("How many should we inspect, and what gets through?"),
    words=Words(
        ja="抜取検査, 抜き取り検査, 抜取り検査, 抜取方式, OC曲線, 検査特性曲線, 合格判定個数, ロット合格率, AQL, "
        "LTPD, AOQL",
        en="sampling plan, acceptance sampling, sampling inspection, oc curve, operating characteristic, "
        "acceptance number, probability of acceptance, aql, ltpd, aoql",
        ko="샘플링 검사, 샘플링검사, 발췌 검사, 샘플링 방식, OC 곡선, 검사특성곡선, 합격판정개수, 로트 합격률, AQL, "
        "LTPD, AOQL",
    ),
    params=SamplingParams,
    compute=compute,
    present=present,
    method="Single sampling by attributes. Binomial chances, or hypergeometric ones with a lot size, where the good "
    "lot's defectives are rounded down and the bad lot's up. From two rates: the smallest n, with its c, that keeps "
    "the producer's risk within 5% and the consumer's within 10%. AOQL = max of p × Pa × (N − n) / N, with the "
    "binomial Pa. It is not a look-up in ISO 2859 or JIS Z 9015.",
    checked_against="R for both OC curves; a search of every n and c with scipy's distributions.",
    example=Example({}, {"n": 89, "c": 2, "aql": 1, "ltpd": 6}, {"alpha": 6.03100817, "beta": 9.18693472}),
    needs_table=False,
)
