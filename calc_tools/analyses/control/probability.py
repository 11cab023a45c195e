"""The probability plot, and the normality check in words."""

from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from calc_tools.analyses.charts import axis_for, on_normal_paper
from calc_tools.analyses.data import Readings
from calc_tools.model.chart import Axis, Chart, Mark
from calc_tools.model.decimals import Floats
from calc_tools.model.message import Shown, msg
from calc_tools.model.report import Check
from calc_tools.stats.fits import Fit
from calc_tools.stats.normality import FEWEST_TO_TEST, Normality

_PERCENTS = (0.01, 0.1, 1, 5, 20, 50, 80, 95, 99, 99.9, 99.99)


def probability_chart(readings: Readings, fitted_scores: Callable[[Floats], Floats]) -> Chart:
    """On normal paper, with the fitted distribution as a line."""
    order, scores = on_normal_paper(readings.values)
    values = readings.values[order]
    along = np.linspace(values[0], values[-1], 200)
    fitted = fitted_scores(along)
    reach = scores[-1] + 0.7
    ticks = tuple(
        (z, f"{percent:g}") for percent in _PERCENTS if abs(z := NormalDist().inv_cdf(percent / 100)) <= reach
    )
    marks = (
        Mark("points", "data", values, scores, row_ids=readings.row_ids[order]),
        Mark("line", "fit", along[np.abs(fitted) <= reach], fitted[np.abs(fitted) <= reach]),
    )
    return Chart(
        msg("Probability plot"),
        marks,
        axis_for(readings.column),
        Axis(msg("Cumulative %"), ticks=ticks),
        half_width=True,
    )


def normality_check(found: Normality, name: str) -> Check:
    match found.finding:
        case "normal":
            return Check("good", msg("{column} can be treated as normal: no departure was shown.", column=name))
        case "slight":
            return Check("good", msg("{column} is near normal: the departure is real, but slight.", column=name))
        case "not_normal":
            step = msg(
                "Look for mixed lots or machines and for wrong entries. If the characteristic is skewed by nature, "
                "work out capability with the lognormal, Weibull or Box-Cox option."
            )
            return Check("warning", msg("{column} does not follow a normal distribution.", column=name), step)
        case "too_few":
            text = msg("{column} has too few readings to judge normality: at least {needed} are needed.")
            return Check("info", text.fill(column=name, needed=FEWEST_TO_TEST))
    text = msg("{column} takes too few different values to judge normality.", column=name)
    return Check("warning", text, msg("Check that the gauge reads finely enough."))


def fitted_curve(bars: Mark, fit: Fit, label: Shown = None, series: int = 0) -> Mark:
    """The counts that the fit expects in classes as wide as the bars."""
    from scipy.special import ndtr

    low, high = bars.x[0] - 2 * bars.width, bars.x[-1] + 2 * bars.width
    edges = np.linspace(low, high, 241)
    shares = np.diff(ndtr(np.nan_to_num(fit.scores(edges), nan=-np.inf)))
    step = edges[1] - edges[0]
    return Mark("line", "fit", edges[:-1] + step / 2, shares * bars.y.sum() * bars.width / step, label, series)
