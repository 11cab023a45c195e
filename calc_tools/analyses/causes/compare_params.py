"""What `compare` can be asked."""

from typing import Annotated, Literal

from pydantic import Field

from calc_tools.analyses.common.inspected import Inspected, Matching, Size
from calc_tools.analyses.common.strata import GROUP, GROUP_WORDS, PERIOD
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Choice, Exact, Param, Params, Whole, Words
from calc_tools.model.message import msg
from calc_tools.model.request import Period

Method = Literal["auto", "means", "ranks"]
_ABOUT = {
    "level": Choice(msg("compare::Level"), Words("平均, 平均値, 中心", "mean, average, level", "평균, 중심")),
    "spread": Choice(
        msg("Spread"),
        Words(
            "ばらつき, バラツキ, バラつき, 分散, 標準偏差, 等分散, F検定, ルビーン, ばらつい, ばらつく, 安定度",
            "spread, variation, variance, variances, variability, standard deviation, consistent, f-test, "
            "f test, levene, vary more, varies more, vary less, varies less, more variable, less variable, "
            "more consistent, std dev, stdev, sd, sigma",
            "산포, 분산, 표준편차, 등분산, F검정, 레빈, 시그마, 산포도",
        ),
    ),
}
_METHODS = {
    "auto": Choice(msg("Chosen from the data")),
    "means": Choice(
        msg("t test or ANOVA"),
        Words("t検定, ウェルチ, 一元配置", "t-test, t test, ttest, welch, one-way", "t검정, t 검정, 웰치, 일원배치"),
        names_analysis=True,
    ),
    "ranks": Choice(
        msg("Rank test"),
        Words(
            "ノンパラメトリック, 順位和検定, マン・ホイットニー, ウィルコクソン, クラスカル・ウォリス, U検定",
            "nonparametric, non-parametric, rank test, mann-whitney, mann whitney, wilcoxon, kruskal-wallis, kruskal",
            "비모수, 순위합 검정, 만-휘트니, 윌콕슨, 크루스칼-왈리스",
        ),
        names_analysis=True,
    ),
}


class CompareParams(Params):
    value: Annotated[str, Param(msg("Measurement, or number defective"), NUMBER, each=True, or_marks=True)]
    group: Annotated[str | None, Param(GROUP, ANY_KIND, words=GROUP_WORDS)] = None
    levels: Annotated[tuple[str, ...], Param(msg("Only these groups"), levels_of="group")] = ()
    others: Annotated[tuple[str, ...], Param(msg("Or other columns to compare with"), NUMBER)] = ()
    target: Annotated[
        Exact | None,
        Param(
            msg("Or a target to compare with"),
            words=Words(
                "目標, 目標値, 狙い値, 基準値, 母平均", "target, nominal, hypothesised mean", "목표, 목표값, 기준값"
            ),
        ),
    ] = None
    about: Annotated[Literal["level", "spread"], Param(msg("What to compare"), choices=_ABOUT)] = "level"
    size: Size = None
    focus: Annotated[
        str | None,
        Param(
            msg("One lot to set against those around it"),
            levels_of="group",
            words=Words(
                "クレーム, クレーム品, 苦情, 前後のロット, 前後ロット, 該当ロット, 他のロットと",
                "claim, complaint, returned lot, lots before and after, neighbouring lots, neighboring lots, other "
                "lots",
                "클레임, 고객 불만, 전후 로트, 앞뒤 로트, 해당 로트, 다른 로트와",
            ),
        ),
    ] = None
    split_at: Annotated[
        str | None,
        Param(
            msg("First date or lot after a change"),
            levels_of="group",
            words=Words(
                "前後, 変更前後, 改善前後, 対策前後, を境に, 以前と以降, の前後, の前と後, 前と後, を境",
                "before and after, before vs after, since the change, before or after, before versus after",
                "전후, 변경 전후, 개선 전후, 대책 전후, 전과 후, 전후로",
            ),
        ),
    ] = None
    neighbours: Annotated[Whole, Field(ge=1, le=100), Param(msg("Lots on each side"), advanced=True)] = 5
    paired: Annotated[
        bool | None,
        Param(
            msg("Each row is one piece measured twice"),
            words=Words("対応のある, 対応あり, 同じ品物, ペア", "paired, matched, same parts", "대응, 대응표본, 쌍체"),
            advanced=True,
        ),
    ] = None
    pair_by: Annotated[str | None, Param(msg("Column that names the piece in pairs"), ANY_KIND, advanced=True)] = None
    method: Annotated[Method, Param(msg("Method"), choices=_METHODS, advanced=True)] = "auto"
    period: Annotated[Period | None, PERIOD] = None
    matching: Matching = ()
    inspected: Inspected = None
