"""What can be asked of a control chart, and the words that people use for it."""

from typing import Annotated, Literal

from pydantic import Field

from calc_tools.analyses.control.samples import MEASUREMENT, Method, SubgroupParams
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Choice, Param, Params, Real, Whole, Words
from calc_tools.model.message import Message, msg
from calc_tools.model.request import Condition

ChartName = Literal[
    "xbar_r", "xbar_s", "median_r", "imr", "p", "np", "c", "u", "laney_p", "laney_u", "ewma", "cusum", "t2"
]  # fmt: skip


def _chart(label: Message, ja: str, en: str, ko: str) -> Choice:
    return Choice(label, Words(ja, en, ko), names_analysis=True)


CHARTS = {
    "xbar_r": _chart(
        msg("X̄-R chart"),
        "Xbar-R管理図, Xbar-R, XbarR, X-R管理図, X̄-R, Xバー-R, XバーR, Xバー管理図, エックスバーアール, "
        "エックスバー, R管理図, 平均値と範囲の管理図",
        "xbar-r, xbar r, xbarr, x-bar r, x-bar-r, x-bar and r, xbar and r, x̄-r, xbar chart, x-bar chart, r chart, "
        "range chart, average and range chart",
        "Xbar-R 관리도, Xbar-R, X-R 관리도, X바-R, X바R, 엑스바 알, 엑스바, R 관리도, 평균 범위 관리도",
    ),
    "xbar_s": _chart(
        msg("X̄-s chart"),
        "Xbar-s管理図, Xbar-s, XbarS, X-s管理図, X̄-s, Xバー-s, Xバーs, エックスバーエス, s管理図, "
        "平均値と標準偏差の管理図",
        "xbar-s, xbar s, xbars, x-bar s, x-bar-s, x-bar and s, xbar and s, x̄-s, s chart",
        "Xbar-S 관리도, Xbar-S, X-S 관리도, X바-S, X바S, 엑스바 에스, S 관리도",
    ),
    "median_r": _chart(
        msg("Median-R chart"),
        "メディアン管理図, メジアン管理図, 中央値管理図, Me-R管理図, Me-R, メディアン-R",
        "median-r, median r, median chart, median and range chart, me-r",
        "중앙값 관리도, 중위수 관리도, 메디안 관리도, Me-R 관리도, Me-R",
    ),
    "imr": _chart(
        msg("Individuals chart (I-MR, X-Rs)"),
        "I-MR管理図, I-MR, IMR, X-Rs管理図, X-Rs, X-Rm, X-MR, XmR, X管理図, 個々の値の管理図, 個別値管理図, "
        "移動範囲, 移動範囲管理図",
        "i-mr, imr, i/mr, xmr, x-mr, x-rs, i chart, individuals chart, individuals, individual chart, moving range",
        "I-MR 관리도, I-MR, IMR, X-Rs 관리도, X-Rs, X-MR, 개별값 관리도, 개별치 관리도, I 관리도, X 관리도, 이동범위",
    ),
    "p": _chart(
        msg("p chart (share defective)"),
        "p管理図, pチャート, 不良率管理図, 不良率の管理図, 不適合品率管理図, 不適合品率の管理図",
        "p chart, p-chart, p control chart, proportion chart, fraction defective chart, defect rate chart",
        "p 관리도, p 차트, 불량률 관리도, 부적합품률 관리도",
    ),
    "np": _chart(
        msg("np chart (number defective)"),
        "np管理図, pn管理図, npチャート, 不良個数管理図, 不良個数の管理図, 不適合品数管理図",
        "np chart, np-chart, np control chart, pn chart, number defective chart",
        "np 관리도, pn 관리도, np 차트, 불량개수 관리도, 부적합품수 관리도",
    ),
    "c": _chart(
        msg("c chart (number of defects)"),
        "c管理図, cチャート, 欠点数管理図, 欠点数の管理図, 不適合数管理図",
        "c chart, c-chart, c control chart, defect count chart",
        "c 관리도, c 차트, 결점수 관리도, 부적합수 관리도",
    ),
    "u": _chart(
        msg("u chart (defects per unit)"),
        "u管理図, uチャート, 単位当たり欠点数管理図, 単位あたり欠点数, 単位当たりの欠点数",
        "u chart, u-chart, u control chart, defects per unit chart",
        "u 관리도, u 차트, 단위당 결점수 관리도",
    ),
    "laney_p": _chart(
        msg("Laney p′ chart"),
        "Laney p, レイニーp, レーニーp, p'管理図, p′管理図, pプライム, Laney",
        "laney p, laney p', laney p chart, p' chart, p prime chart, laney",
        "Laney p, 레이니 p, p' 관리도, p′ 관리도, 레이니",
    ),
    "laney_u": _chart(
        msg("Laney u′ chart"),
        "Laney u, レイニーu, レーニーu, u'管理図, u′管理図, uプライム",
        "laney u, laney u', laney u chart, u' chart, u prime chart",
        "Laney u, 레이니 u, u' 관리도, u′ 관리도",
    ),
    "ewma": _chart(
        msg("EWMA chart"),
        "EWMA, EWMA管理図, 指数加重移動平均, 指数重み付き移動平均",
        "ewma, ewma chart, exponentially weighted moving average",
        "EWMA, EWMA 관리도, 지수가중이동평균, 지수 가중 이동 평균",
    ),
    "cusum": _chart(
        msg("CUSUM chart"),
        "CUSUM, CUSUM管理図, 累積和管理図, 累積和, キューサム",
        "cusum, cusum chart, cumulative sum chart",
        "CUSUM, CUSUM 관리도, 누적합 관리도, 큐섬",
    ),
    "t2": _chart(
        msg("Hotelling’s T² chart"),
        "T2管理図, T²管理図, ホテリング, 多変量管理図, T二乗",
        "hotelling, hotelling's, t2 chart, t² chart, t-squared, t squared, multivariate chart, "
        "multivariate control chart",
        "T2 관리도, T² 관리도, 호텔링, 다변량 관리도",
    ),
}
RULE_SET_CHOICES = {
    "default": Choice(
        msg("Limits, runs of nine, trends of six"),
        Words("標準ルール, 基本ルール", "default rules, standard rules", "기본 규칙, 표준 규칙"),
    ),
    "limits_only": Choice(
        msg("Limits only"),
        Words(
            "管理限界のみ, 管理限界だけ, ルール1のみ", "limits only, rule 1 only, no run rules", "관리한계만, 규칙 1만"
        ),
    ),
    "nelson": Choice(
        msg("All eight rules (Nelson)"),
        Words(
            "ネルソン, ネルソンルール, 8つのルール, 八つのルール, 8ルール, 全ルール, すべてのルール, JISのルール, "
            "JISルール",
            "nelson, nelson rules, all eight rules, all 8 rules, eight rules, all rules, all tests",
            "넬슨, 넬슨 규칙, 8가지 규칙, 8대 규칙, 8개 규칙, 모든 규칙",
        ),
    ),
    "runs_of_seven": Choice(
        msg("Runs of seven"),
        Words("7点連続, 7連, 7の連, 長さ7の連", "runs of seven, runs of 7, rule of seven", "7점 연속, 길이 7의 런"),
    ),
    "western_electric": Choice(
        msg("Western Electric rules"),
        Words(
            "ウエスタンエレクトリック, ウェスタンエレクトリック, WEルール",
            "western electric, weco, weco rules",
            "웨스턴 일렉트릭, WE 규칙",
        ),
    ),
}
_INSPECTED = {
    "each_row": Choice(msg("Add up every row"), Words("行ごとの検査数", "inspected per row", "행별 검사수")),
    "each_lot": Choice(
        msg("Once for each lot or day"), Words("ロットの検査数, 日ごとの検査数", "inspected per lot", "로트별 검사수")
    ),
}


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
    matching: Annotated[
        tuple[Condition, ...],
        _advanced(msg("Count the rows where"), "数える不良項目", "count only", "집계할 불량 항목"),
    ] = ()
    inspected: Annotated[
        Literal["each_row", "each_lot"] | None,
        Param(msg("How to total the number inspected"), choices=_INSPECTED, advanced=True),
    ] = None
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
