"""Why is my number different? Try the known conventions on the user's own figure."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated

import numpy as np

from calc_tools.analyses.common.inputs import require_spread
from calc_tools.analyses.control.capability_study import index_name
from calc_tools.analyses.control.samples import MEASUREMENT, Sample, SubgroupParams, chosen_slots, read_sample
from calc_tools.analyses.control.specs import SpecParams, chosen_spec, no_spec
from calc_tools.analyses.control.timeline import put_in_time_order
from calc_tools.analyses.control.variants import Statistic, Variant, figure_of, variants, without_each
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import NUMBER, Analysis, Choice, Exact, Example, Param, Params, Words
from calc_tools.analyses.repeating import shortened
from calc_tools.model.decimals import Ints
from calc_tools.model.message import Message, Text, msg
from calc_tools.model.problem import NeedsInput
from calc_tools.model.report import Check, Figure, Level, Report, ResultColumn, ResultTable
from calc_tools.model.spec import Spec

STATISTICS = {
    "cpk": Choice(
        msg("Cpk or Ppk"),
        Words("Cpk, Ppk, 工程能力指数, 工程能力", "cpk, ppk, capability index", "Cpk, Ppk, 공정능력지수, 공정능력"),
    ),
    "cp": Choice(msg("Cp or Pp"), Words("Cp, Pp", "cp, pp", "Cp, Pp")),
    "sd": Choice(
        msg("Standard deviation"),
        Words("標準偏差, シグマ, σ", "standard deviation, std dev, stdev, sigma, sd", "표준편차, 시그마"),
    ),
    "variance": Choice(msg("Variance"), Words("分散", "variance", "분산")),
    "mean": Choice(
        msg("Mean"), Words("平均, 平均値, 中心線", "mean, average, center line, centre line", "평균, 평균값, 중심선")
    ),
    "ucl": Choice(
        msg("Upper control limit"), Words("UCL, 上方管理限界, 管理上限", "ucl, upper control limit", "UCL, 관리 상한")
    ),
    "lcl": Choice(
        msg("Lower control limit"), Words("LCL, 下方管理限界, 管理下限", "lcl, lower control limit", "LCL, 관리 하한")
    ),
}
_ALL: tuple[Statistic, ...] = ("cpk", "cp", "sd", "mean", "ucl", "lcl", "variance")
_MOST_PLACES = 12


class _Question(Params):
    value: Annotated[str, Param(MEASUREMENT, NUMBER)]
    figure: Annotated[
        Exact,
        Param(
            msg("The figure that you got"),
            words=Words(
                "Excelでは, エクセルでは, Minitabでは, 手計算では, 自分の計算では",
                "excel gives, minitab gives, excel says, i got, i get",
                "엑셀에서는, 미니탭에서는, 내 계산으로는",
            ),
        ),
    ]
    statistic: Annotated[Statistic | None, Param(msg("What that figure is"), choices=STATISTICS)] = None


class WhyParams(SubgroupParams, SpecParams, _Question):
    pass


@dataclass(frozen=True)
class Trial:
    statistic: Statistic
    variant: Variant
    value: float
    matches: bool

    @property
    def is_own(self) -> bool:
        """Control limits come from the within sigma alone."""
        return self.variant.kind == "within" or (
            self.variant.kind == "overall" and self.statistic not in ("ucl", "lcl")
        )


@dataclass(frozen=True)
class Comparison:
    sample: Sample
    trials: list[Trial]
    missed: Ints  # readings without any one of which the figure comes out


def _places(figure: Decimal) -> int:
    return min(_MOST_PLACES, max(0, -int(figure.as_tuple().exponent)))


def _slack(figure: Decimal) -> float:
    """Half a unit of the last digit that was given."""
    return 0.5 * 10.0 ** -_places(figure) * (1 + 1e-9) + abs(float(figure)) * 1e-14


def _one_side(own: list[Variant], spec: Spec) -> list[tuple[Variant, Spec]]:
    sides = (
        (replace(spec, lower=None), msg("the upper limit alone, with {how}")),
        (replace(spec, upper=None), msg("the lower limit alone, with {how}")),
    )
    return [(replace(each, how=text.fill(how=each.how), kind="other"), side) for each in own for side, text in sides]


def _trials(statistic: Statistic, ways: list[Variant], spec: Spec | None, figure: Decimal) -> list[Trial]:
    tried: list[tuple[Variant, Spec | None]] = [(way, spec) for way in ways]
    if statistic == "cpk" and spec and spec.lower is not None and spec.upper is not None:
        tried += _one_side([way for way in ways if way.kind in ("overall", "within")], spec)
    trials: dict[float, Trial] = {}
    for way, limits in tried:
        if (value := figure_of(statistic, way.mean, way.sigma, way.size, limits)) is not None:
            way = (
                replace(way, how=msg("all readings (AVERAGE)"))
                if statistic == "mean" and way.kind == "overall"
                else way
            )
            matches = abs(value - float(figure)) <= _slack(figure)
            trials.setdefault(float(f"{value:.13g}"), Trial(statistic, way, float(value), bool(matches)))
    return list(trials.values())


def compute(data: Data, params: WhyParams) -> Comparison:
    put_in_time_order(data)
    column = data.table.column(params.value)
    spec = chosen_spec(column, params)
    if spec is None and params.statistic in ("cp", "cpk"):
        raise no_spec(column.name)
    sample = read_sample(data, [params.value, *params.across], chosen_slots(data, params), at_least=3)
    require_spread(sample.name, sample.groups.values)
    ways = variants(sample, data.conventions)
    trials = [
        trial
        for each in ([params.statistic] if params.statistic else _ALL)
        for trial in _trials(each, ways, spec, params.figure)
    ]
    if not trials:
        raise NeedsInput(msg("Cp and Pp need both spec limits."), "lsl" if spec and spec.lower is None else "usl")
    # Unless it was named, the figure is taken for the statistic that it matches or comes nearest to.
    best = min(
        trials,
        key=lambda trial: (0, not trial.is_own) if trial.matches else (1, abs(trial.value - float(params.figure))),
    )
    missing_one = figure_of(best.statistic, *without_each(sample.readings.values), 1, spec)
    missed = np.flatnonzero(np.abs(missing_one - float(params.figure)) <= _slack(params.figure))
    return Comparison(sample, [trial for trial in trials if trial.statistic == best.statistic], missed)


def _own_name(trial: Trial, data: Data) -> Text:
    overall = trial.variant.kind == "overall"
    if trial.statistic in ("cp", "cpk"):
        return index_name(trial.statistic[2:], overall, data.conventions)
    label = STATISTICS[trial.statistic].label
    return label if overall or trial.statistic in ("ucl", "lcl") else msg("{index} (within σ)", index=label)


def _lead(result: Comparison, data: Data, params: WhyParams) -> Check:
    matching = sorted(
        (trial for trial in result.trials if trial.matches),
        key=lambda trial: (not trial.is_own, trial.variant.kind == "rows"),
    )
    text: Message
    if matching and matching[0].is_own:
        text = msg(
            "{figure} agrees with Kenzan’s {name}, which uses {how}.",
            name=_own_name(matching[0], data),
            how=matching[0].variant.how,
        )
        return Check("good", text.fill(figure=params.figure))
    if matching:
        text = msg("{statistic} comes out as {figure} with {how}.", statistic=STATISTICS[matching[0].statistic].label)
        by_rows = matching[0].variant.kind == "rows"
        step = (
            msg("Check the cells that your formula reads.")
            if by_rows
            else msg("Ask which convention the customer wants, and name it in the report.")
        )
        return Check("info", text.fill(figure=params.figure, how=matching[0].variant.how), step)
    if len(result.missed):
        names = shortened(data.row_names(result.sample.readings.positions[result.missed]))
        text = msg("No convention gives {figure}. It comes out if one reading is missed, which may be chance: {names}.")
        return Check(
            "warning", text.fill(figure=params.figure, names=names), msg("Check the cells that your formula reads.")
        )
    text = msg(
        "None of the {count} ways that were tried gives {figure}.", count=len(result.trials), figure=params.figure
    )
    return Check("warning", text, msg("Check that both use the same rows, subgroups and spec limits."))


def present(result: Comparison, data: Data, params: WhyParams) -> Report:
    lead, places = _lead(result, data, params), _places(params.figure)
    trials = sorted(result.trials, key=lambda trial: (not trial.matches, not trial.is_own))
    matches, checks = sum(trial.matches for trial in trials), []
    if matches > 1:
        text = msg("{count} ways give this figure to the digits that were typed.", count=matches)
        checks.append(Check("info", text, msg("Type more digits to tell them apart.")))
    if params.statistic is None:
        checks.append(
            Check(
                "info", msg("The figure was taken to be: {statistic}.", statistic=STATISTICS[trials[0].statistic].label)
            )
        )
    own = [
        Figure(
            f"kenzan_{trial.variant.kind}",
            msg("Kenzan’s {name}", name=_own_name(trial, data)),
            trial.value,
            places + 2,
            headline=True,
        )
        for trial in result.trials
        if trial.is_own
    ]
    columns = (
        ResultColumn("how", msg("Calculated with"), [trial.variant.how for trial in trials]),
        ResultColumn("value", STATISTICS[trials[0].statistic].label, [trial.value for trial in trials], places + 2),
        ResultColumn("matches", msg("Gives your figure"), [msg("yes") if trial.matches else None for trial in trials]),
    )
    levels: list[Level] = ["good" if trial.matches else "info" for trial in trials]
    return Report(
        lead.text,
        lead.level,
        lead.next_step,
        (
            Figure("figure", msg("The figure that you got"), float(params.figure), places, headline=True),
            *own,
            Figure("matches", msg("Ways that give it"), matches, 0),
        ),
        tables=(ResultTable("ways", msg("Ways that were tried"), columns, levels=levels),),
        checks=(*checks, *result.sample.timeline.slots.checks),
        method=(msg("A way gives your figure if it rounds to it, at the digits that you typed."),),
    )


WHY_DIFFERENT = Analysis(
    name="why_different",
    family="control",
    title=msg("Why is my number different?"),
    question=msg("Why does Excel or Minitab give another figure?"),
    words=Words(
        ja="Excelと違う, Excelと合わない, エクセルと違う, エクセルと合わない, Minitabと違う, Minitabと合わない, "
        "ミニタブと違う, 手計算と違う, 手計算と合わない, 値が合わない, 数字が合わない, 計算が合わない, 一致しない, "
        "なぜ違う, なんで違う, どうして違う, 食い違",
        en="why is my number different, why different, different from excel, differs from excel, "
        "different from minitab, differs from minitab, does not match, doesn't match, don't match, excel gives, "
        "excel says, minitab gives, minitab says, discrepancy, mismatch, reconcile",
        ko="엑셀과 다른, 엑셀과 달라, 엑셀이랑 달라, 엑셀이랑 다른, 미니탭과 다른, 미니탭과 달라, 미니탭이랑 달라, "
        "값이 안 맞, 숫자가 안 맞, 계산이 안 맞, 일치하지 않, 왜 다른, 왜 달라, 왜 다르",
    ),
    params=WhyParams,
    compute=compute,
    present=present,
    method="Works out the figure with each known sigma (n − 1, n, R̄/d2, s̄/c4, pooled, moving ranges), with printed and "
    "unrounded constants, with rounded steps, one limit only, blanks as zero and missed rows. A way matches if it "
    "rounds to the figure as typed.",
    checked_against="Twelve values whose eight different “Cpk” figures were worked out independently.",
    example=Example(
        {"score": [90, 70, 40, 65]},
        {"value": "score", "figure": "17.81", "statistic": "sd"},
        {"kenzan_overall": 20.5649378, "matches": 1},
    ),
)
