"""Short explanations of the terms on the cards, found by a word or by a figure's key."""

from dataclasses import dataclass

from calc_tools.analyses.declaration import Words
from calc_tools.model.message import LANGUAGES, Message, msg
from calc_tools.model.numbers import narrow


@dataclass(frozen=True)
class Entry:
    key: str
    title: Message
    figures: tuple[str, ...]  # the keys of the figures that it explains
    words: Words
    text: Message


def entry_for_figure(key: str) -> Entry | None:
    return next((entry for entry in ENTRIES if key in entry.figures), None)


def entry_for_word(word: str) -> Entry | None:
    def plain(text: str) -> str:
        return narrow(text).casefold().replace(" ", "")

    for entry in ENTRIES:
        if any(plain(word) == plain(each) for language in LANGUAGES for each in entry.words.of(language)):
            return entry
    return None


ENTRIES = (
    Entry(
        "mean", msg("Mean"), ("mean",),
        Words("平均, 平均値", "mean, average", "평균, 평균값"),
        msg(
            "The sum of the values divided by their number. It shows where the readings are centred. One stray value "
            "can pull it a long way."
        ),
    ),
    Entry(
        "median", msg("Median"), ("median",),
        Words("中央値, メジアン, メディアン", "median", "중앙값, 중위수"),
        msg(
            "The middle value when the readings are put in order. A stray value hardly moves it."
        ),
    ),
    Entry(
        "sd", msg("Standard deviation"), ("sd", "sd_population", "sd_overall", "sigma_overall"),
        Words(
            "標準偏差, シグマ, σ, ばらつき, 母標準偏差, 標本標準偏差",
            "standard deviation, sigma, sd, stdev, std dev, stdev.s, stdev.p",
            "표준편차, 시그마, 산포, 모표준편차, 표본표준편차",
        ),
        msg(
            "How widely the readings scatter about their mean, in their own unit. Use the one with n−1 (STDEV.S) for "
            "a sample from a process, and the one with n (STDEV.P) when the values are all there are."
        ),
    ),
    Entry(
        "variance", msg("Variance"), ("variance",),
        Words("分散, 不偏分散", "variance", "분산"),
        msg(
            "The square of the standard deviation. The variances of independent causes add up; their standard "
            "deviations do not."
        ),
    ),
    Entry(
        "range", msg("Range"), ("range",),
        Words("範囲, レンジ", "range", "범위"),
        msg(
            "The largest value minus the smallest. It tends to grow with the number of readings, so compare ranges "
            "only between samples of one size."
        ),
    ),
    Entry(
        "quartiles", msg("Quartiles"), ("q1", "q3", "iqr"),
        Words(
            "四分位数, 四分位, 四分位範囲",
            "quartile, iqr, interquartile range",
            "사분위수, 사분위 범위",
        ),
        msg(
            "A quarter of the readings lie under the first quartile, and a quarter over the third. The distance "
            "between the two is the interquartile range."
        ),
    ),
    Entry(
        "cv", msg("Coefficient of variation"), ("cv",),
        Words("変動係数", "coefficient of variation, cv, rsd", "변동계수"),
        msg(
            "The standard deviation as a percentage of the mean. It compares the spread of things of different size, "
            "and means little when the mean is near zero."
        ),
    ),
    Entry(
        "shape", msg("Skewness and kurtosis"), ("skewness", "kurtosis"),
        Words("歪度, 尖度", "skewness, kurtosis", "왜도, 첨도"),
        msg(
            "Skewness is positive when the histogram has a long tail to the right. Kurtosis is positive when far-out "
            "values are commoner than in a normal distribution. Both are near zero for normal data."
        ),
    ),
    Entry(
        "deviation_score", msg("Deviation score"), ("score", "z"),
        Words(
            "偏差値, 偏差, zスコア, z値",
            "deviation score, hensachi, z-score, t-score",
            "편차치, 표준점수, t점수, z점수",
        ),
        msg(
            "A value's place in its group, on a scale with mean 50 and standard deviation 10: 50 + 10z. The deviation "
            "is the value minus the mean, and z is the deviation divided by the standard deviation."
        ),
    ),
    Entry(
        "interval", msg("Confidence interval"), ("mean_interval",),
        Words("信頼区間", "confidence interval", "신뢰구간"),
        msg(
            "The span in which the true value plausibly lies, given this much data. Intervals made this way hold the "
            "true value 95 times in 100. It does not say where single parts will fall."
        ),
    ),
    Entry(
        "spec", msg("Spec limits"), ("lsl", "usl"),
        Words(
            "規格, 規格値, 規格限界, 規格上限, 規格下限, 公差, 管理値",
            "spec, spec limit, specification limit, usl, lsl, tolerance, in-house limit",
            "규격, 규격값, 규격 한계, 규격 상한, 규격 하한, 공차",
        ),
        msg(
            "What the drawing or the customer allows for each part. In-house limits are tighter ones that a plant "
            "sets for itself. Both judge single readings, and neither is calculated from the data."
        ),
    ),
    Entry(
        "control_limits", msg("Control limits"),
        ("ucl", "lcl", "center", "r_ucl", "r_lcl", "r_center", "s_ucl", "s_lcl", "s_center", "mr_ucl", "mr_center"),
        Words(
            "管理限界, 管理限界線, 中心線",
            "control limit, ucl, lcl, center line, centre line",
            "관리한계, 관리한계선, 중심선",
        ),
        msg(
            "Lines three sigma either side of the centre line, calculated from the data. A point beyond them says "
            "that the process has changed, not that a part is out of spec."
        ),
    ),
    Entry(
        "control_chart", msg("Control chart"), ("signals",),
        Words(
            "管理図, xbar-r管理図, 安定状態, 管理状態",
            "control chart, spc, xbar-r chart, in control",
            "관리도, 관리 상태",
        ),
        msg(
            "Readings in time order, with control limits. It tells everyday scatter from a change that has a cause "
            "worth finding. A process without such changes is called stable."
        ),
    ),
    Entry(
        "subgroup", msg("Subgroups and the within sigma"), ("sigma", "sigma_within", "sd_within", "subgroups"),
        Words(
            "群, サブグループ, 群内変動, 群内シグマ, 移動範囲",
            "subgroup, within sigma, moving range",
            "부분군, 군내 변동, 군내 시그마, 이동 범위",
        ),
        msg(
            "A subgroup is a few parts made under the same conditions. The scatter inside subgroups, or between "
            "neighbouring readings, gives the within sigma: the spread that the process would have if it never "
            "drifted."
        ),
    ),
    Entry(
        "cp", msg("Cp and Pp"), ("cp", "pp"),
        Words("", "cp, pp", ""),
        msg(
            "The width of the spec divided by six sigma, wherever the mean lies. Cp uses the within sigma and Pp the "
            "overall one. Both need two spec limits."
        ),
    ),
    Entry(
        "cpk", msg("Cpk"), ("cpk", "cpu", "cpl"),
        Words(
            "工程能力, 工程能力指数",
            "cpk, process capability, capability, capability index",
            "공정능력, 공정능력지수",
        ),
        msg(
            "The distance from the mean to the nearer spec limit, divided by three times the within sigma. It shows "
            "what the process could do if it stayed stable. Many customers ask for 1.33 or more."
        ),
    ),
    Entry(
        "ppk", msg("Ppk"), ("ppk", "ppu", "ppl"),
        Words("工程性能, 工程性能指数", "ppk, process performance", "공정성능, 공정성능지수"),
        msg(
            "Like Cpk, but with the standard deviation of all the readings (STDEV), so drift between lots counts too. "
            "It shows what was really made. Many Excel sheets call this figure Cpk."
        ),
    ),
    Entry(
        "ppm", msg("ppm"), ("ppm", "expected_ppm", "observed_ppm"),
        Words("", "ppm", ""),
        msg(
            "Parts per million; 10,000 ppm is 1%. An expected ppm comes from a fitted distribution, so it is a rough "
            "guide and not a count."
        ),
    ),
    Entry(
        "normal", msg("Normal distribution"), ("ad", "sw"),
        Words(
            "正規分布, 正規性",
            "normal distribution, normality, anderson darling, shapiro wilk",
            "정규분포, 정규성",
        ),
        msg(
            "The symmetric bell shape, with 99.73% of values within three sigma of the mean. Capability indices "
            "assume it, and can mislead when the data is far from it."
        ),
    ),
    Entry(
        "outlier", msg("Outlier"), ("g",),
        Words("外れ値, 異常値", "outlier, grubbs", "이상치, 이상값"),
        msg(
            "A reading far from the rest. It may be a typing mistake or a real bad part, so it stays in until you "
            "leave it out with a reason."
        ),
    ),
    Entry(
        "p", msg("p value"), ("p", "ad_p", "sw_p", "p_value", "t", "f"),
        Words(
            "p値, 有意差, 有意, t検定",
            "p value, significant, significance, significant difference, t-test",
            "p값, 유의차, 유의확률, t검정",
        ),
        msg(
            "How often chance alone would give a difference at least this large if there were really none. Under 0.05 "
            "is called significant. A larger p does not show that things are the same, and a small p does not show "
            "that the difference matters."
        ),
    ),
    Entry(
        "anova", msg("Analysis of variance"), (),
        Words("分散分析", "anova, analysis of variance", "분산분석"),
        msg(
            "Splits the scatter of a measurement among factors such as machine and shift, and tests which of them "
            "change the mean."
        ),
    ),
    Entry(
        "correlation", msg("Correlation coefficient"), ("r", "spearman"),
        Words("相関, 相関係数", "correlation, correlation coefficient", "상관, 상관계수, 상관관계"),
        msg(
            "From −1 to 1: how closely two measurements follow a straight line together. Near zero there is no "
            "straight-line relation. It does not show that one causes the other."
        ),
    ),
    Entry(
        "regression", msg("Regression and R²"), ("r2", "r2_adjusted", "slope", "intercept", "residual_sd"),
        Words(
            "回帰, 回帰分析, 回帰式, 決定係数, 寄与率, 傾き",
            "regression, r squared, r2, r², slope",
            "회귀, 회귀분석, 회귀식, 결정계수, 기울기",
        ),
        msg(
            "A formula that predicts one measurement from others. A slope is the change for one unit of its "
            "predictor. R² is the share of the scatter that the formula explains."
        ),
    ),
    Entry(
        "histogram", msg("Histogram"), (),
        Words("ヒストグラム, 度数分布", "histogram", "히스토그램, 도수분포"),
        msg(
            "Bars that count the readings in each class. It shows the centre, the spread and the shape; two humps "
            "often mean that two machines or lots are mixed."
        ),
    ),
    Entry(
        "pareto", msg("Pareto chart"), ("top_share",),
        Words("パレート図, パレート", "pareto, pareto chart", "파레토, 파레토도, 파레토 차트"),
        msg(
            "Kinds of defect or loss from largest to smallest, with their running share. It shows which few to work "
            "on first."
        ),
    ),
    Entry(
        "strata", msg("Stratification"), (),
        Words("層別", "stratification", "층별"),
        msg(
            "Splitting the data by line, machine, shift or the like, to see where a difference comes from."
        ),
    ),
    Entry(
        "grr", msg("Gage R&R"), ("grr", "pct_grr", "pct_tolerance", "ev", "av"),
        Words(
            "ゲージR&R, 繰返し性, 繰り返し性, 再現性, 測定システム解析",
            "gage r&r, gauge r&r, grr, msa, repeatability, reproducibility",
            "게이지 R&R, 반복성, 재현성",
        ),
        msg(
            "The scatter that measuring itself adds: repeatability (one person measuring again) and reproducibility "
            "(between people). Under 10% is usually accepted, and over 30% is not."
        ),
    ),
    Entry(
        "ndc", msg("Distinct categories (ndc)"), ("ndc",),
        Words("知覚区分数", "ndc, distinct categories", "구별 범주 수"),
        msg(
            "Into how many classes the gauge can reliably sort these parts. Five or more is usually asked for."
        ),
    ),
    Entry(
        "cg", msg("Bias, Cg and Cgk"), ("cg", "cgk", "bias"),
        Words("かたより, 偏り", "bias, cg, cgk", "편의, 치우침"),
        msg(
            "Bias is the mean of repeated readings of a master minus its known value. Cg sets the gauge's scatter "
            "against a share of the tolerance, and Cgk counts the bias too. Usually 1.33 or more is asked for."
        ),
    ),
    Entry(
        "kappa", msg("Kappa"), ("kappa",),
        Words("カッパ, カッパ係数", "kappa", "카파, 카파 계수"),
        msg(
            "How far inspectors' judgements agree beyond chance: 1 is full agreement, and 0 is no better than "
            "guessing."
        ),
    ),
    Entry(
        "weibull", msg("Weibull life"), ("shape", "scale", "b10"),
        Words(
            "ワイブル, ワイブル分布, b10寿命, 形状パラメータ, 尺度パラメータ",
            "weibull, b10, b10 life",
            "와이블, 와이블 분포, b10 수명",
        ),
        msg(
            "A shape under 1 points to early failures, and one over 1 to wear. By the scale, 63% have failed; by the "
            "B10 life, 10%."
        ),
    ),
)  # fmt: skip
