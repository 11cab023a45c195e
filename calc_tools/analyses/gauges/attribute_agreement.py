"""Do inspectors who judge by eye agree with themselves, with each other and with the right answer?"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from calc_tools.analyses.common.inputs import require_distinct
from calc_tools.analyses.common.strata import too_many_groups
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import ANY_KIND, Analysis, Example, Param, Params, Words
from calc_tools.analyses.gauges.study import OPERATOR, Operator, Part, Study, crossed_study, operator_column
from calc_tools.analyses.grouping import Names, group_rows
from calc_tools.analyses.repeating import shortened
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Floats, Ints
from calc_tools.model.display import Num, decimals_against
from calc_tools.model.marks import VERDICTS, read_mark
from calc_tools.model.message import Shown, msg
from calc_tools.model.numbers import narrow
from calc_tools.model.problem import Problem
from calc_tools.model.report import Check, Figure, Level, Report, ResultColumn, ResultTable
from calc_tools.stats.agreement import cohen_kappa, fleiss_kappa
from calc_tools.stats.rates import rate_interval

_MOST_CATEGORIES = 30
_GOOD, _POOR = 0.75, 0.4
_WITH_SELF, _WITH_STANDARD = msg("Agrees with own repeats"), msg("Agrees with the standard")
_KAPPA_STANDARD = msg("Kappa against the standard")
_MISS, _FALSE_ALARM = msg("Bad parts passed"), msg("Good parts rejected")


class AgreementParams(Params):
    rating: Annotated[
        str,
        Param(
            msg("Judgement"),
            ANY_KIND,
            words=Words("判定, 判定結果, 評価", "rating, result, judgement, call", "판정, 판정 결과, 평가"),
        ),
    ]
    part: Part
    operator: Operator = None
    standard: Annotated[
        str | None,
        Param(
            msg("Right answer"),
            ANY_KIND,
            words=Words("正解, 基準, 標準, 真値", "standard, reference, right answer, truth", "정답, 기준, 표준, 참값"),
        ),
    ] = None


@dataclass(frozen=True)
class Judged:
    study: Study
    categories: list[str]
    ratings: Ints  # parts × operators × repeats
    truth: Ints | None  # of each part

    def votes(self, ratings: Ints) -> Floats:
        return np.eye(len(self.categories))[ratings.reshape(len(ratings), -1)].sum(axis=1)

    def against_truth(self, ratings: Ints, truth: Ints) -> Floats:
        """Counts, with the right answer down and the judgement across."""
        result: Floats = np.eye(len(self.categories))[truth].T @ self.votes(ratings)
        return result


def _category(name: Shown) -> str:
    """○, OK and 合格 are one judgement."""
    mark = read_mark(str(name))
    return mark if mark and mark in VERDICTS else narrow(str(name)).casefold()


def compute(data: Data, params: AgreementParams) -> Judged:
    operator = operator_column(data, params.operator)
    judged = [params.rating, *filter(None, [params.standard])]
    names = [*judged, params.part, *filter(None, [operator])]
    require_distinct(names)
    positions = data.complete(*names)
    study = crossed_study(data, positions, params.part, operator)
    code_of: dict[str, int] = {}
    coded = []
    for name in judged:
        groups = group_rows(data.table.column(name), positions)
        if len(groups) > _MOST_CATEGORIES:
            raise too_many_groups(name, _MOST_CATEGORIES)
        keys = [_category(each) for each in groups.names]
        # Grades such as ◎ and ○ both mean a pass, but one column that uses both of them tells them apart.
        keys = [
            str(own) if own == "◎" and keys.count(key) > 1 else key for own, key in zip(groups.names, keys, strict=True)
        ]
        coded.append(np.array([code_of.setdefault(key, len(code_of)) for key in keys])[groups.codes][study.order])
    truth = coded[1][:, 0, 0] if params.standard else None
    if params.standard and len(mixed := np.flatnonzero(np.ptp(coded[1], axis=(1, 2)))):
        text = msg("Part {part} has more than one right answer. Correct {column}.", column=params.standard)
        raise Problem(text.fill(part=study.parts.names[int(mixed[0])]))
    if params.standard and not np.isin(coded[0], coded[1]).any():
        raise Problem(msg("The judgements and the right answers have no category in common. Write them alike."))
    if len(np.unique(coded[-1])) < 2:
        raise Problem(msg("Every part is in one category, so agreement shows nothing. Include good and bad parts."))
    if truth is None and study.order[0].size < 2:
        raise Problem(msg("Each part was judged once. Add repeats, other operators or the right answers."))
    return Judged(study, list(code_of), coded[0], truth)


def _agreement(key: str, label: Shown, agreeing: int, parts: int) -> Figure:
    low, high = rate_interval(agreeing, parts)
    named = msg("{label} ({count} of {size} parts)", label=label, count=agreeing, size=parts)
    return Figure(key, named, 100 * agreeing / parts, 1, "%", (100 * low, 100 * high), headline=True)


def _error_rates(result: Judged, truth: Ints) -> list[ResultColumn]:
    if not {"pass", "fail"} <= set(result.categories):
        return []
    good, bad = result.categories.index("pass"), result.categories.index("fail")
    tables = [result.against_truth(own, truth) for own in result.ratings.swapaxes(0, 1)]

    def said(count: int, size: int) -> Shown:
        rate = Num(100 * count / size, 1, "%") if size else None
        return msg("{rate} ({count} of {size})", rate=rate, count=count, size=size)

    return [
        ResultColumn(key, label, [said(int(each[i, j]), int(each[i].sum())) for each in tables])
        for key, label, i, j in (("miss", _MISS, bad, good), ("false_alarm", _FALSE_ALARM, good, bad))
    ]


def present(result: Judged, data: Data, params: AgreementParams) -> Report:
    study, ratings, truth = result.study, result.ratings, result.truth
    parts, operators, repeats = ratings.shape
    own = ratings.swapaxes(0, 1)
    figures, shares = [], {}
    columns = [ResultColumn("operator", OPERATOR, study.operators.names)]
    kappas: list[tuple[Shown, float | None]] = []
    disputed = np.ptp(ratings, axis=(1, 2)) > 0
    checks = [Check("info", study.in_words())]
    if operators * repeats > 1:
        kappas.append((msg("all judgements together"), overall := fleiss_kappa(result.votes(ratings))))
        figures.append(Figure("kappa", msg("Kappa of all judgements (Fleiss)"), overall, 3, headline=True))
        figures.append(_agreement("all_agree", msg("All judgements agree"), int((~disputed).sum()), parts))
    if repeats > 1:
        shares[_WITH_SELF] = (np.ptp(own, axis=2) == 0).sum(axis=1)
        within = [fleiss_kappa(result.votes(each)) for each in own]
        columns.append(ResultColumn("within", _WITH_SELF, 100 * shares[_WITH_SELF] / parts, 1, "%"))
        columns.append(ResultColumn("within_kappa", msg("Kappa of own repeats"), within, 3))
        kappas += zip(study.operators.names, within, strict=True)
    if truth is not None:
        right = (own == truth[:, None]).all(axis=2)
        shares[_WITH_STANDARD], disputed = right.sum(axis=1), ~right.all(axis=0)
        against = [cohen_kappa(result.against_truth(each, truth)) for each in own]
        columns.append(ResultColumn("right", _WITH_STANDARD, 100 * shares[_WITH_STANDARD] / parts, 1, "%"))
        columns += ResultColumn("right_kappa", _KAPPA_STANDARD, against, 3), *_error_rates(result, truth)
        kappas += zip(study.operators.names, against, strict=True)
        figures.append(
            Figure(
                "standard_kappa", _KAPPA_STANDARD, cohen_kappa(result.against_truth(ratings, truth)), 3, headline=True
            )
        )
        figures.append(_agreement("all_right", msg("All judgements are right"), int((~disputed).sum()), parts))
    else:
        checks.append(Check("info", msg("Without the right answers, this cannot show that all agree on a wrong one.")))
    if len(doubtful := np.flatnonzero(disputed)):
        names = shortened(Names(len(doubtful), lambda i: study.parts.names[int(doubtful[i])]))
        text = msg("Judgements differed or were wrong on these parts: {names}.", names=names)
        checks.append(Check("info", text, msg("Go through them together, and make limit samples.")))
    if parts < 30:
        checks.append(Check("info", msg("The usual study has 30 to 50 parts, with some near the limit.")))
    who, lowest = min(((name, kappa) for name, kappa in kappas if kappa is not None), key=lambda each: each[1])
    level: Level = "good" if lowest >= _GOOD else "warning" if lowest >= _POOR else "bad"
    verdict = {
        "good": msg("Agreement is good: the lowest kappa is {kappa} ({who}), and 0.75 is wanted."),
        "warning": msg("Agreement is marginal: the lowest kappa is {kappa} ({who}), and 0.75 is wanted."),
        "bad": msg("Agreement is poor: the lowest kappa is {kappa} ({who}), and 0.75 is wanted."),
    }[level]
    across = Axis(categories=study.operators.names, include=(-0.6, operators - 0.4))
    charts = []
    for title, counts in shares.items():
        low, high = 100 * np.array([rate_interval(count, parts) for count in counts]).T
        whiskers = Mark("ranges", "data", np.arange(operators, dtype=float), 100 * counts / parts, low=low, high=high)
        charts.append(Chart(title, (whiskers,), across, Axis("%", include=(100,)), half_width=len(shares) > 1))
    return Report(
        verdict.fill(kappa=Num(lowest, decimals_against(lowest, 2, _GOOD, _POOR)), who=who),
        level,
        figures=tuple(figures),
        charts=tuple(charts),
        tables=(ResultTable("operators", msg("Each operator"), tuple(columns)),) if shares else (),
        checks=tuple(checks),
        method=(msg("Kappa is agreement beyond chance: Fleiss's among judgements, and Cohen's against the standard."),),
    )


ATTRIBUTE_AGREEMENT = Analysis(
    name="attribute_agreement",
    family="gauges",
    title=msg("Agreement of inspectors"),
    question=msg("Do the inspectors judge alike, and rightly?"),
    words=Words(
        ja="一致率, 一致度, カッパ, カッパ係数, κ係数, 計数値MSA, 計数値ゲージ, 属性一致, 判定の一致, 目視検査の一致, "
        "見逃し率, 過検出率",
        en="attribute agreement, attribute msa, attribute gage, attribute gauge, kappa, agreement, "
        "inspector agreement, inter-rater, miss rate, false alarm rate",
        ko="일치율, 일치도, 카파, 카파 계수, 계수형 MSA, 계수형 게이지, 속성 일치도, 판정 일치, 미검출률, 과검률",
    ),
    params=AgreementParams,
    compute=compute,
    present=present,
    method="A balanced study. The share of parts on which judgements agree, with exact 95% intervals; Fleiss's kappa "
    "over all judgements and within each operator; Cohen's kappa against the standard over all of an operator's "
    "judgements; miss and false-alarm rates where the categories read as pass and fail. The lowest kappa is graded at "
    "0.75 and 0.40. Grades are not treated as ordered.",
    checked_against="statsmodels' fleiss_kappa and cohens_kappa.",
    example=Example(
        {
            "part": [1, 2, 3, 4] * 2,
            "operator": ["A"] * 4 + ["B"] * 4,
            "call": ["OK", "OK", "NG", "NG", "OK", "NG", "NG", "NG"],
        },
        {"rating": "call", "part": "part", "operator": "operator"},
        {"kappa": 0.466666667, "all_agree": 75},
    ),
)
