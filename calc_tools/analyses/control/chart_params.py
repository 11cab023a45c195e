"""What can be asked of a control chart, and the words that people use for it."""

from typing import Annotated, Literal

from pydantic import Field

from calc_tools.analyses.common.inspected import Inspected, Matching
from calc_tools.analyses.control.chart_kinds import CHARTS, RULE_SET_CHOICES, ChartName
from calc_tools.analyses.control.samples import MEASUREMENT, Method, SubgroupParams
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Param, Params, Real, Whole, Words
from calc_tools.model.message import Message, msg
from calc_tools.model.request import Condition


def _advanced(label: Message, ja: str, en: str, ko: str) -> Param:
    return Param(label, words=Words(ja, en, ko), advanced=True)


class _Subject(Params):
    chart: Annotated[
        ChartName | None,
        Param(
            msg("Kind of chart"),
            choices=CHARTS,
            words=Words("管理図の種類", "chart type, kind of chart", "관리도 종류"),
        ),
    ] = None
    value: Annotated[
        str | None,
        Param(MEASUREMENT, NUMBER, each=True, words=Words("測定値, 特性値", "measurement, readings", "측정값, 특성치")),
    ] = None


class ChartParams(SubgroupParams, _Subject):
    count: Annotated[
        str | None,
        Param(
            msg("Defectives, defects or pass/fail marks"),
            ("number", "mark"),
            words=Words(
                "不良数, 不良個数, 不良品数, 不適合品数, 不適合数, 欠点数, NG数",
                "defectives, defects, defect count, rejects, nonconforming, failures",
                "불량수, 불량 수, 불량개수, 불량 수량, 부적합품수, 결점수, NG수",
            ),
        ),
    ] = None
    size: Annotated[
        str | None,
        Param(
            msg("Number inspected"),
            NUMBER,
            words=Words(
                "検査数, 検査個数, 検査数量, 抜取数, サンプル数, 生産数, 母数",
                "inspected, number inspected, sample size, units, checked, produced",
                "검사수, 검사 수, 검사 수량, 검사개수, 시료수, 생산 수량",
            ),
        ),
    ] = None
    fixed_size: Annotated[
        Real | None,
        Field(gt=0),
        _advanced(
            msg("Number inspected, if always the same"),
            "個中, 毎回の検査数",
            "out of, each sample of",
            "개 중, 매회 검사수",
        ),
    ] = None
    matching: Matching = ()
    inspected: Inspected = None
    together: Annotated[
        tuple[str, ...],
        Param(
            msg("Characteristics for T²"),
            NUMBER,
            words=Words("同時に, まとめて", "together, jointly", "동시에, 함께"),
            advanced=True,
        ),
    ] = ()
    rule_set: Annotated[
        Literal["default", "limits_only", "nelson", "runs_of_seven", "western_electric"] | None,
        Param(
            msg("Rules for signals"),
            choices=RULE_SET_CHOICES,
            words=Words("異常判定ルール, 判定ルール", "run rules, rule set", "이상 판정 규칙, 판정 규칙"),
        ),
    ] = None
    rules: Annotated[
        tuple[Annotated[Whole, Field(ge=1, le=8)], ...],
        _advanced(msg("Only these rules (1 to 8)"), "ルール番号", "rule numbers", "규칙 번호"),
    ] = ()
    baseline: Annotated[
        tuple[Condition, ...],
        _advanced(
            msg("Set the limits from the rows where"),
            "基準期間, 解析用, 予備データ, を基準に, で管理限界を決め, 限界を固定",
            "baseline, phase 1, phase i, reference period, limits from, limits based on, freeze the limits",
            "기준 기간, 해석용, 예비 데이터, 기준으로, 한계 고정",
        ),
    ] = ()
    stage: Annotated[
        str | None,
        Param(
            msg("New limits when this column changes"),
            ANY_KIND,
            words=Words(
                "ステージ, 段階, 期間を分けて, 改善前後, 対策前後",
                "stage, stages, staged by, before and after",
                "단계, 스테이지, 개선 전후",
            ),
            advanced=True,
        ),
    ] = None
    stage_from: Annotated[
        tuple[Condition, ...],
        _advanced(
            msg("New limits from the first row where"),
            "から限界を引き直, から再計算",
            "new stage from, recalculate from",
            "부터 재계산",
        ),
    ] = ()
    stage_rows: Annotated[
        tuple[Whole, ...],
        _advanced(msg("New limits from row No."), "行目から新しい限界", "new stage from row", "행부터 새 한계"),
    ] = ()
    center: Annotated[
        Real | None,
        _advanced(
            msg("Centre line"),
            "中心線, CL, 中心値, 標準値",
            "center line, centre line, center, centre, cl, known mean",
            "중심선, CL, 중심값",
        ),
    ] = None
    sigma: Annotated[
        Real | None,
        Field(gt=0),
        _advanced(
            msg("Known σ"), "既知のσ, σ, シグマ", "known sigma, historical sigma, sigma", "알려진 시그마, 시그마, σ"
        ),
    ] = None
    rate: Annotated[
        Real | None,
        Field(gt=0),
        _advanced(
            msg("Known rate for one piece (p̄, ū)"),
            "標準不良率, 基準の不良率",
            "known rate, historical rate",
            "표준 불량률",
        ),
    ] = None
    ucl: Annotated[
        Real | None,
        _advanced(
            msg("Upper control limit"),
            "UCL, 上方管理限界, 上側管理限界, 管理上限",
            "ucl, upper control limit",
            "UCL, 관리 상한, 관리상한선",
        ),
    ] = None
    lcl: Annotated[
        Real | None,
        _advanced(
            msg("Lower control limit"),
            "LCL, 下方管理限界, 下側管理限界, 管理下限",
            "lcl, lower control limit",
            "LCL, 관리 하한, 관리하한선",
        ),
    ] = None
    spread_ucl: Annotated[
        Real | None,
        Field(gt=0),
        _advanced(
            msg("Upper control limit of R, MR or s"),
            "RのUCL, R管理図のUCL",
            "range ucl, r ucl",
            "R의 UCL, R 관리도 UCL",
        ),
    ] = None
    house_as_control: Annotated[
        bool,
        _advanced(
            msg("The table’s in-house limits are control limits"),
            "管理値を管理限界, シートの管理限界",
            "posted limits, limits on the sheet",
            "시트의 관리한계",
        ),
    ] = False
    sigma_method: Method = None
    weight: Annotated[
        Real,
        Field(gt=0, le=1),
        _advanced(
            msg("EWMA weight λ"), "λ, ラムダ, 重み, 平滑化定数", "lambda, λ, smoothing constant", "람다, λ, 가중치"
        ),
    ] = 0.2
    width: Annotated[
        Real, Field(gt=0), _advanced(msg("EWMA limits, in σ"), "限界の幅, L=", "limit width, l=", "한계 폭, L=")
    ] = 3.0
    k: Annotated[
        Real, Field(gt=0), _advanced(msg("CUSUM allowance k"), "k=, 参照値", "k=, allowance, slack", "k=, 참조값")
    ] = 0.5
    h: Annotated[
        Real, Field(gt=0), _advanced(msg("CUSUM limit h"), "h=, 決定区間", "h=, decision interval", "h=, 결정 구간")
    ] = 5.0
    alpha: Annotated[
        Real,
        Field(gt=0, lt=1),
        _advanced(msg("False-alarm rate of T²"), "α, 誤警報率", "alpha, false alarm rate", "α, 오경보율"),
    ] = 0.0027
