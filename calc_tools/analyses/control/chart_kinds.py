"""The kinds of control chart and the sets of rules, with the words that people use for them."""

from typing import Literal

from calc_tools.analyses.declaration import Choice, Words
from calc_tools.model.message import Message, msg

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
        "移動範囲, 移動範囲管理図, 個々の値, 個別値, 個々, Iチャート, I管理図",
        "i-mr, imr, i/mr, xmr, x-mr, x-rs, i chart, individuals chart, individuals, individual chart, "
        "moving range, individual values, individuals and moving range, moving range chart, individual",
        "I-MR 관리도, I-MR, IMR, X-Rs 관리도, X-Rs, X-MR, 개별값 관리도, 개별치 관리도, I 관리도, X 관리도, "
        "이동범위, 개별값, 개별치",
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
