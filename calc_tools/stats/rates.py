"""Rates and tables of counts."""

import math
from dataclasses import dataclass

import numpy as np

from calc_tools.model.decimals import Floats, Ints
from calc_tools.stats.tails import ALPHA, Z_95, chi_square_p


def rate_interval(count: float, size: float) -> tuple[float, float]:
    """Clopper and Pearson's exact 95% interval."""
    from scipy.special import betaincinv

    return (
        float(betaincinv(count, size - count + 1, ALPHA / 2)) if count > 0 else 0.0,
        float(betaincinv(count + 1, size - count, 1 - ALPHA / 2)) if count < size else 1.0,
    )


def _wilson(rate: float, size: float) -> tuple[float, float]:
    pull = Z_95**2 / size
    reach = math.sqrt(pull * rate * (1 - rate) + pull * pull / 4)
    return (rate + pull / 2 - reach) / (1 + pull), (rate + pull / 2 + reach) / (1 + pull)


def difference_interval(rates: Floats, sizes: Floats) -> tuple[float, float]:
    """Newcombe's 95% interval of the first rate less the second."""
    a, b = float(rates[0]), float(rates[1])
    (a_low, a_high), (b_low, b_high) = _wilson(a, sizes[0]), _wilson(b, sizes[1])
    return a - b - math.hypot(a - a_low, b_high - b), a - b + math.hypot(a_high - a, b - b_low)


@dataclass(frozen=True)
class CountTest:
    chi_square: float
    df: int
    p: float  # Fisher's exact one for two by two, otherwise Pearson's
    expected: Floats
    residuals: Floats  # adjusted: about standard normal where rows and columns are unrelated
    cramers_v: float

    @property
    def exact(self) -> bool:
        return self.df == 1

    @property
    def sparse(self) -> bool:
        """Cochran's rule for when the chi-square distribution fits badly."""
        return not self.exact and bool(self.expected.min() < 1 or (self.expected < 5).mean() > 0.2)


def count_test(counts: Floats) -> CountTest:
    """Of a table with two or more rows and columns, none of them all zero."""
    total, rows, columns = counts.sum(), counts.sum(axis=1, keepdims=True), counts.sum(axis=0, keepdims=True)
    expected = rows * columns / total
    statistic = float(((counts - expected) ** 2 / expected).sum())
    df = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    residuals = (counts - expected) / np.sqrt(expected * (1 - rows / total) * (1 - columns / total))
    p = _fisher(counts) if df == 1 else chi_square_p(statistic, df)
    return CountTest(statistic, df, p, expected, residuals, math.sqrt(statistic / total / (min(counts.shape) - 1)))


def _fisher(counts: Floats) -> float:
    """The chance of a table no likelier than this one. scipy's overflows on a year's production."""
    (a, b), (c, d) = counts
    row, column, total = a + b, a + c, a + b + c + d
    centre = row * column / total
    reach = 40 * math.sqrt(centre * (1 - row / total) * (1 - column / total)) + 200  # nothing beyond counts
    x = np.arange(max(0, a - d, math.floor(centre - reach)), min(row, column, math.ceil(centre + reach)) + 1)
    if not x[0] <= a <= x[-1]:
        return 0.0
    steps = np.log((row - x[:-1]) * (column - x[:-1]) / (x[1:] * (d - a + x[1:])))
    logs = np.concatenate([[0], np.cumsum(steps)])
    chances = np.exp(logs - logs.max())
    return min(1.0, float(chances[logs <= logs[int(a - x[0])] + 1e-7].sum() / chances.sum()))


def dispersion(counts: Floats, sizes: Floats, groups: Ints) -> tuple[float, int]:
    """How many times more inspections scatter about their group's rate than sampling explains, and the df."""
    rates = (np.bincount(groups, counts) / np.bincount(groups, sizes))[groups]
    telling = (rates > 0) & (rates < 1) & (sizes > 0)
    df = int(telling.sum()) - len(np.unique(groups[telling]))
    if not df or sizes.max() == 1:
        return 1.0, 0
    expected = (rates * sizes)[telling]
    return float(((counts[telling] - expected) ** 2 / (expected * (1 - rates[telling]))).sum()) / df, df
