"""What a model leaves unexplained: its charts, its checks and its table of variance."""

import math
from collections.abc import Sequence

import numpy as np

from calc_tools.analyses.charts import on_normal_paper
from calc_tools.analyses.common.evidence import DEGREES, digits_column, p_column
from calc_tools.analyses.data import Data, Readings
from calc_tools.analyses.repeating import shortened
from calc_tools.model.chart import Axis, Chart, Mark, hline
from calc_tools.model.decimals import Floats
from calc_tools.model.message import Shown, msg
from calc_tools.model.report import Check, ResultColumn, ResultTable
from calc_tools.stats.correlation import pearson, serial_correlation
from calc_tools.stats.tails import t_p

RESIDUAL = msg("Residual")
RESIDUAL_SD = msg("Residual standard deviation")
R2 = msg("Share explained (R²)")
TERM = msg("Term")


def variance_table(
    names: Sequence[Shown],
    ss: Sequence[float],
    df: Sequence[int],
    f: Sequence[float | None],
    p: Sequence[float | None],
    *more: ResultColumn,
) -> ResultTable:
    """The error comes last. `f` and `p` may stop short of it."""
    blanks = [None] * (len(names) - len(f))
    columns = (
        ResultColumn("source", msg("Source of variation"), names),
        digits_column("ss", msg("Sum of squares"), ss, 5),
        ResultColumn("df", DEGREES, df, 0),
        digits_column("ms", msg("Mean square"), [a / b if b else None for a, b in zip(ss, df, strict=True)], 5),
        digits_column("f", "F", [*f, *blanks]),
        p_column([*p, *blanks]),
        *more,
    )
    return ResultTable("anova", msg("Analysis of variance"), columns)


def residual_charts(y: Readings, residuals: Floats) -> tuple[Chart, ...]:
    n, zero, axis = len(y), hline("center", 0), Axis(RESIDUAL)
    order, scores = on_normal_paper(residuals)
    by_fit = Mark("points", "data", y.values - residuals, residuals, row_ids=y.row_ids)
    normal = Mark("points", "data", scores, residuals[order], row_ids=y.row_ids[order])
    straight = Mark("line", "fit", scores[[0, -1]], residuals.mean() + scores[[0, -1]] * residuals.std())
    in_order = Mark("line_points", "data", np.arange(1.0, n + 1), residuals, row_ids=y.row_ids)
    return (
        Chart(msg("Residuals against fitted values"), (by_fit, zero), Axis(msg("Fitted value")), axis, half_width=True),
        Chart(msg("Normal plot of residuals"), (normal, straight), Axis(msg("Normal score")), axis, half_width=True),
        Chart(msg("Residuals in row order"), (in_order, zero), Axis(msg("Row order"), decimals=0), axis),
    )


def drift_check(residuals: Floats) -> list[Check]:
    r = serial_correlation(residuals)
    if len(residuals) < 20 or r < max(0.3, 2.6 / math.sqrt(len(residuals))):
        return []
    text = msg("Neighbouring rows resemble each other, so p-values and intervals look surer than they are.")
    return [Check("warning", text, msg("Look for drift or lot-to-lot shifts, and analyse lot means if there are any."))]


def residual_checks(data: Data, y: Readings, residuals: Floats, leverages: Floats, df: int) -> list[Check]:
    """Stray readings, spread that grows with the level, and drift."""
    squares = float(residuals @ residuals)
    if df < 3 or not squares:
        return []
    checks = []
    standard = residuals / np.sqrt(squares / df * np.maximum(1 - leverages, 1e-9))
    suspects = np.flatnonzero(standard**2 > min(9, df / 2))
    without = np.abs(standard[suspects]) * np.sqrt((df - 1) / np.maximum(df - standard[suspects] ** 2, 1e-12))
    if len(stray := suspects[t_p(without, df - 1) * len(y) < 0.01]):
        rows = shortened(data.row_names(y.positions[stray]))
        text = msg("These rows lie far from what the model predicts: {rows}.", rows=rows)
        checks.append(Check("warning", text, msg("Check them for a slip in measuring or typing.")))
    fitted, size = y.values - residuals, np.abs(standard)
    if np.ptp(fitted) > 1e-6 * np.ptp(y.values) and np.ptp(size) > 1e-6:
        fan = pearson(fitted, size)
        if fan.p < 0.01 and abs(fan.r) > 0.2:
            text = msg("The scatter changes with the level of {column}.", column=y.column.name)
            checks.append(Check("warning", text, msg("Treat the intervals as rough, or analyse its logarithm.")))
    return [*checks, *drift_check(residuals)]
