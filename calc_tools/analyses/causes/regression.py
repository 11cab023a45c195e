"""An equation that predicts one measurement from others."""

from typing import Annotated

from pydantic import Field

from calc_tools.analyses.causes.regression_report import Model, present
from calc_tools.analyses.common.inputs import read_together, require_spread
from calc_tools.analyses.data import Data
from calc_tools.analyses.declaration import ANY_KIND, NUMBER, Analysis, Exact, Example, Param, Params, Whole, Words
from calc_tools.analyses.grouping import group_rows
from calc_tools.model.message import Shown, msg
from calc_tools.model.problem import NeedsInput, Problem
from calc_tools.stats.least_squares import Fit, Redundant

MOST_TERMS = 40
RESPONSE = Param(
    msg("Result to explain (y)"),
    NUMBER,
    words=Words(
        "目的変数, 特性値, 応答, 従属変数, を予測, y, 縦軸",
        "response, dependent variable, outcome, predict, y, y axis",
        "반응변수, 종속변수, 목적변수, 특성치, y, 세로축",
    ),
)


class RegressionParams(Params):
    response: Annotated[str, RESPONSE]
    predictors: Annotated[
        tuple[str, ...],
        Param(
            msg("Columns to predict from (x)"),
            NUMBER,
            words=Words(
                "説明変数, 独立変数, への回帰, から, x, 横軸",
                "predictor, predictors, independent variable, on, from, x, x axis",
                "설명변수, 독립변수, 로부터, x, 가로축",
            ),
        ),
    ]
    degree: Annotated[
        Whole,
        Field(ge=1, le=10),
        Param(msg("Degree (1 is a straight line)"), words=Words("次数, 次式, 次", "degree, order", "차수, 차식")),
    ] = 1
    at: Annotated[
        tuple[Exact, ...],
        Param(msg("Predict at (one value for each x)"), words=Words("のとき, の場合", "at, when", "일 때, 인 경우")),
    ] = ()
    categories: Annotated[
        tuple[str, ...],
        Param(
            msg("Categories to allow for"),
            ANY_KIND,
            words=Words("ダミー変数, 質的変数", "dummy, allowing for, controlling for", "더미 변수, 범주형"),
            advanced=True,
        ),
    ] = ()
    through_origin: Annotated[
        bool,
        Param(
            msg("Pass through the origin"),
            words=Words(
                "原点を通る, 切片なし, 切片0",
                "through the origin, no intercept, without intercept",
                "원점 통과, 절편 없이",
            ),
            advanced=True,
        ),
    ] = False


def compute(data: Data, params: RegressionParams) -> Model:
    y, *xs = read_together(data, [params.response, *params.predictors], params.categories, at_least=2)
    for each in (y, *xs):
        require_spread(each.column.name, each.values)
    groupings = [(name, group_rows(data.table.column(name), y.positions, "day")) for name in params.categories]
    levels = [(name, groups, code) for name, groups in groupings for code in range(1, min(len(groups), MOST_TERMS + 2))]
    terms = len(xs) * params.degree + len(levels)
    if terms > MOST_TERMS:
        raise Problem(msg("The model would have more than {limit} terms. Choose fewer columns.", limit=MOST_TERMS))
    if len(y) < (needed := terms + 2 - params.through_origin):
        text = msg("This model needs at least {needed} complete rows, and there are {count}. Add rows or drop terms.")
        raise Problem(text.fill(needed=needed, count=len(y)))
    if params.at and (len(params.at) != len(xs) or levels):
        text = msg("To predict, give one value for each of {columns}, and no categories.", columns=params.predictors)
        raise NeedsInput(text, "at")
    names: list[Shown] = [*params.predictors]
    names += [msg("{name}: {value}", name=name, value=groups.names[code]) for name, groups, code in levels]
    values = [*(x.values for x in xs), *((groups.codes == code).astype(float) for _, groups, code in levels)]
    try:
        fit = Fit(y.values, values, [params.degree] * len(xs) + [1] * len(levels), not params.through_origin)
    except Redundant as redundant:
        index, power = redundant.term
        text = msg("{column} can be calculated from the other predictors, so it adds nothing. Remove it.")
        if power > 1:
            text = msg("{column} has too few different values for this degree. Lower the degree.")
        raise Problem(text.fill(column=names[index])) from None
    return Model(y, xs, names, fit, params.at)


REGRESSION = Analysis(
    name="regression",
    family="causes",
    title=msg("Regression"),
    question=msg("How can one value be predicted from others?"),
    words=Words(
        ja="回帰, 回帰分析, 回帰式, 回帰直線, 単回帰, 重回帰, 多項式回帰, 近似式, 近似直線, 近似曲線, 予測式, "
        "予測, 傾き, 切片, 決定係数, 最小二乗, 検量線, 回帰係数, 予測区間, 残差, 直線近似, 線形回帰, "
        "線形近似, 一次式, 直線を当てはめ, R2, R², 推定, 係数, 関係式, 直線, モデル, 予測モデル, 回帰モデル",
        en="regression, regress, linear regression, multiple regression, polynomial, slope, intercept, "
        "fit a line, best fit, fitted line, least squares, predict, prediction, equation, r squared, "
        "r-squared, calibration curve, residuals, vif, fit, linear fit, line of best fit, trendline, "
        "linear model, model, coefficient, r2, r², regressed, regressing, best-fit line, regression line, "
        "fit line, straight line, trend line",
        ko="회귀, 회귀분석, 회귀식, 회귀직선, 단순회귀, 다중회귀, 다항 회귀, 근사식, 예측식, 예측, 기울기, "
        "절편, 결정계수, 최소제곱, 검량선, 잔차, 선형 회귀, 추세선, 추정, 계수, 관계식, 직선식, 회귀계수, "
        "직선, 모형, 회귀 모델, 예측 모델",
    ),
    params=RegressionParams,
    compute=compute,
    present=lambda model, data, params: present(model, data),
    method="Least squares from exact cross-products of the typed decimals, solved in whole numbers and rounded once. "
    "Up to 40 terms: powers up to 10 of each predictor, and 0/1 terms for categories against their first level. t "
    "tests and 95% intervals of the coefficients, R², adjusted R², F, VIF (powers centred), and the intervals of the "
    "mean and of a single piece at a given point. Through the origin, R² and F use uncentred sums. It warns of VIF "
    "over 10, Cook's distance over 1, curvature, extrapolation, stray rows (Bonferroni, 1%), changing spread and "
    "drift.",
    checked_against="NIST's eleven linear regression sets (coefficients, standard errors and R² to 14 digits); R on "
    "the stack loss data; statsmodels for intervals, leverage and categories.",
    example=Example(
        {"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 4, 5]},
        {"response": "y", "predictors": ["x"], "at": [4]},
        {"slope": 0.6, "intercept": 2.2, "r2": 0.6, "f": 4.5, "prediction": 4.6},
    ),
)
