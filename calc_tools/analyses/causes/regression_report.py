"""A fitted regression as a report."""

import math
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

import numpy as np

from calc_tools.analyses.causes.residuals import (
    R2,
    RESIDUAL,
    RESIDUAL_SD,
    TERM,
    residual_charts,
    residual_checks,
    variance_table,
)
from calc_tools.analyses.common.evidence import (
    LOWER_END,
    NOT_A_CAUSE,
    P_VALUE,
    UPPER_END,
    digits_column,
    digits_figure,
    p_column,
    p_figure,
    p_said,
    span_said,
)
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.explore.scatter import curve_check, points_chart
from calc_tools.analyses.repeating import shortened
from calc_tools.model.chart import Chart, Mark
from calc_tools.model.display import Num, significant
from calc_tools.model.message import Message, Shown, msg
from calc_tools.model.report import Check, Figure, Report, ResultColumn, ResultTable
from calc_tools.stats.exact import root
from calc_tools.stats.least_squares import CONSTANT, Fit, Term
from calc_tools.stats.tails import ALPHA, f_p, t_95, t_p

_POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Model:
    y: Readings
    xs: list[Readings]
    names: list[Shown]  # of the predictors, then of the categories' levels
    fit: Fit
    at: tuple[Decimal, ...]

    @property
    def is_line(self) -> bool:
        return self.fit.terms == [CONSTANT, (0, 1)]

    def term_name(self, term: Term) -> Shown:
        if term == CONSTANT:
            return msg("Intercept")
        return self.names[term[0]] if term[1] == 1 else f"{self.names[term[0]]}{str(term[1]).translate(_POWERS)}"

    def margins(self, error: float) -> tuple[float, float]:
        """Of the mean and of a single piece, where the fitted mean has this standard error."""
        reach = float(t_95(self.fit.residual_df))
        return reach * error, reach * math.hypot(error, root(self.fit.variance))


def _equation(model: Model, estimates: list[float]) -> Message:
    """With digits enough that typing it into a sheet gives the fitted values, however much its terms cancel."""
    sum_so_far: Shown = None
    for term, estimate in zip(model.fit.terms, estimates, strict=True):
        largest = float(np.abs(model.xs[term[0]].values).max()) ** term[1] if term[0] < len(model.xs) else 1
        needed = model.y.column.decimals + 1 + math.ceil(math.log10(largest))
        decimals = min(max(needed, significant(estimate)), significant(estimate, 15))
        part: Shown = Num(estimate if sum_so_far is None else abs(estimate), decimals)
        if isinstance(part, Num) and decimals > 9:
            part = Num(float(f"{part.value:.{decimals}f}"))
        if term != CONSTANT:
            part = msg("{first} × {second}", first=part, second=model.term_name(term))
        joined = msg("{first} − {second}") if estimate < 0 else msg("{first} + {second}")
        sum_so_far = part if sum_so_far is None else joined.fill(first=sum_so_far, second=part)
    return msg("{first} = {second}", first=model.y.column.name, second=sum_so_far)


def _coefficients(model: Model, found: list[tuple[float, float]], vifs: list[float | None]) -> ResultTable:
    estimates, errors = np.array(found).T
    df = model.fit.residual_df
    t = np.where(errors > 0, estimates / errors, np.nan)
    columns = (
        ResultColumn("term", TERM, [model.term_name(term) for term in model.fit.terms]),
        digits_column("coefficient", msg("Coefficient"), estimates, 6),
        digits_column("se", msg("Standard error"), errors),
        digits_column("lower", LOWER_END, estimates - t_95(df) * errors, 5),
        digits_column("upper", UPPER_END, estimates + t_95(df) * errors, 5),
        ResultColumn("t", "t", t, 2),
        p_column(t_p(t, df)),
        *([ResultColumn("vif", "VIF", vifs, 2)] if any(vifs) else []),
    )
    return ResultTable("coefficients", msg("Coefficients"), columns)


def _curve_chart(model: Model) -> Chart:
    x = model.xs[0]
    reach = [x.values.min(), x.values.max(), *map(float, model.at)]
    grid = np.linspace(min(reach), max(reach), 41)
    means, errors = np.array([model.fit.mean_at([Fraction(each)]) for each in grid]).T
    margins = np.array([model.margins(error)[1] for error in errors])
    band = Mark("band", "fit", grid, means, msg("95% of single pieces"), low=means - margins, high=means + margins)
    return replace(points_chart(x, model.y, band, Mark("line", "fit", grid, means)), title=msg("Fitted line"))


def _checks(model: Model, data: Data, vifs: list[float | None]) -> list[Check]:
    fit, y = model.fit, model.y
    checks = curve_check(y, model.xs[0], fit) if model.is_line else []
    tangled = [model.names[i] for (i, k), vif in zip(fit.terms, vifs, strict=True) if k == 1 and (vif or 0) > 10]
    if tangled and len(model.names) > 1:
        text = msg("{columns} move with other predictors (VIF over 10), so their separate effects are unsure.")
        checks.append(Check("warning", text.fill(columns=shortened(tangled)), msg("Keep only one of such a set.")))
    for x, value in zip(model.xs, model.at, strict=False):
        if not x.values.min() <= float(value) <= x.values.max():
            span = span_said((x.values.min(), x.values.max()), x.column.decimals, x.column.unit)
            text = msg("{column} = {value} lies outside the data ({span}), where the equation may not hold.")
            checks.append(Check("warning", text.fill(column=x.column.name, value=value, span=span)))
    if fit.residual_ss * 10**20 < fit.total_ss:
        text = msg("The equation fits exactly. {column} may be calculated from these columns.", column=y.column.name)
        return [*checks, Check("info", text)]
    leverages = fit.leverages()
    cook = fit.residuals**2 * leverages / (len(fit.terms) * float(fit.variance) * (1 - leverages) ** 2)
    alone = (leverages > 1 - 1e-9) & (len(model.names) == len(model.xs))
    if fit.residual_df > 4 and len(swaying := np.flatnonzero(alone | (cook > 1) & (leverages < 1 - 1e-9))):
        text = msg("The equation depends heavily on: {rows}.", rows=shortened(data.row_names(y.positions[swaying])))
        checks.append(Check("warning", text, msg("Check them for a slip in measuring or typing.")))
    if fit.n < 5 * len(fit.terms):
        text = msg("There are few rows for a model of this size, so it may not hold for new pieces.")
        checks.append(Check("info", text))
    return [*checks, *residual_checks(data, y, fit.residuals, leverages, fit.residual_df), NOT_A_CAUSE]


def _prediction(model: Model) -> tuple[Figure, Figure]:
    mean, error = model.fit.mean_at([Fraction(each) for each in model.at])
    of_mean, of_piece = ((mean - margin, mean + margin) for margin in model.margins(error))
    decimals, unit = model.y.fine_decimals, model.y.column.unit
    return (
        Figure("prediction", msg("Prediction for one piece"), mean, decimals, unit, of_piece, headline=True),
        Figure("predicted_mean", msg("Predicted mean"), mean, decimals, unit, of_mean),
    )


def present(model: Model, data: Data) -> Report:
    fit, y = model.fit, model.y
    found = [fit.coefficient(term) for term in fit.terms]
    with_vif = fit.intercept and fit.model_df > 1
    vifs = [fit.vif(term) if with_vif and term != CONSTANT else None for term in fit.terms]
    p, equation = f_p(fit.f, fit.model_df, fit.residual_df), _equation(model, [each[0] for each in found])

    def line(formula: str) -> str | None:
        return formula if model.is_line else None

    figures = [
        Figure("r2", R2, fit.r2, 4, headline=True, excel=line("RSQ({x},{y})")),
        p_figure("p", P_VALUE, p, line("F.DIST.RT({f},1,{n}-2)") if fit.residual_ss else None, headline=True),
        Figure("r2_adjusted", msg("Adjusted R²"), fit.adjusted_r2, 4, excel=line("1-(1-{r2})*({n}-1)/({n}-2)")),
        Figure("residual_sd", RESIDUAL_SD, root(fit.variance), y.fine_decimals, y.column.unit,
               excel=line("STEYX({x},{y})")),
        digits_figure("f", "F", fit.f, excel=line("({n}-2)*{r2}/(1-{r2})") if fit.residual_ss else None),
        Figure("n", msg("Count (n)"), fit.n, 0, excel="COUNT({x})"),
    ]  # fmt: skip
    if fit.model_df == 1:
        labels = [("intercept", msg("Intercept"), "INTERCEPT({x},{y})"), ("slope", msg("Slope"), "SLOPE({x},{y})")]
        for (key, label, formula), (value, error) in zip(labels[-len(found) :], found, strict=True):
            margin = model.margins(error)[0]
            figure = digits_figure(key, label, value, 5, line(formula))
            figures.insert(0, replace(figure, interval=(value - margin, value + margin), headline=True))

    verdict = msg("{equation}. This explains {share} of the variation ({p}).")
    if p >= ALPHA:
        verdict = msg("No relation was shown ({p}): the best fit, {equation}, explains {share} of the variation.")
    verdict = verdict.fill(equation=equation, share=Num(100 * fit.r2, 1, "%"), p=p_said(p))
    if model.at:
        figures[:0] = piece, _ = _prediction(model)
        span = span_said(piece.interval, y.fine_decimals, y.column.unit)
        text = msg("Predicted {column}: {value} (95% of single pieces: {span}). {model}", span=span, model=verdict)
        verdict = text.fill(column=y.column.name, value=piece.shown)

    ss = [float(fit.total_ss - fit.residual_ss), float(fit.residual_ss)]
    method = [msg("Least squares, solved exactly on the decimals as typed. Tests and 95% intervals are two-sided.")]
    if not fit.intercept:
        method.append(msg("Through the origin, R² is measured from zero and cannot be compared with the usual one."))
    return Report(
        verdict,
        figures=tuple(figures),
        charts=(
            *([_curve_chart(model)] if len(model.names) == 1 else []),
            *(residual_charts(y, fit.residuals) if fit.residual_ss else ()),
        ),
        tables=(
            _coefficients(model, found, vifs),
            variance_table([msg("Regression"), RESIDUAL], ss, [fit.model_df, fit.residual_df], [fit.f], [p]),
        ),
        checks=tuple(_checks(model, data, vifs)),
        method=tuple(method),
    )
