"""Whether a series rises or falls, or stays long on one side of its median."""

import math
from dataclasses import dataclass

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.stats.correlation import Correlation, serial_correlation, spearman
from calc_tools.stats.exact import deviations
from calc_tools.stats.means import TTest


@dataclass(frozen=True)
class Trend:
    slope: TTest
    p: float


def find_trend(times: Floats, values: Floats) -> Trend:
    """Of four or more values that differ. Neighbours that resemble each other count as fewer points."""
    x, y = deviations(times), deviations(values)
    slope = float(x @ y / (x @ x))
    residuals, n = y - slope * x, len(y)
    is_exact = residuals @ residuals < 1e-20 * (y @ y)
    alike = 0.0 if is_exact else min(max(serial_correlation(residuals) * (1 + 4 / n), 0), 0.99)
    worth = max(4, round(n * (1 - alike) / (1 + alike)))
    test = TTest(slope, math.sqrt(residuals @ residuals / (worth - 2) / (x @ x)), worth - 2)
    # Both must agree: the line alone is swayed by one stray point, and ranks alone overrate a short series.
    by_ranks = Correlation(spearman(times, values).r, worth).p
    return Trend(test, 0.0 if is_exact else max(test.p, by_ranks))


def clustering_p(values: Floats) -> float | None:
    """The chance of so few runs above and below the median. Points on it are skipped."""
    median = np.median(values)
    above = values[values != median] > median
    n, product = len(above), 2 * int(above.sum()) * int((~above).sum())
    if n < 10 or product <= n:
        return None
    runs = 1 + int(np.count_nonzero(np.diff(above)))
    z = (runs + 0.5 - (1 + product / n)) / math.sqrt(product * (product - n) / (n * n * (n - 1)))
    return math.erfc(-z / math.sqrt(2)) / 2
