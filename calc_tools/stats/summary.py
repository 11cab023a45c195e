"""Quantiles, shape and the interval of the mean, as Excel defines them."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.model.display import as_decimal
from calc_tools.stats.exact import Moments, deviations
from calc_tools.stats.tails import whole_t_95

QUARTILES = (Fraction(1, 4), Fraction(1, 2), Fraction(3, 4))


def typed(value: float) -> Fraction:
    return Fraction(as_decimal(value))


def quantiles(values: Floats, shares: Sequence[Fraction], exclusive: bool = False) -> list[Fraction | None]:
    """As PERCENTILE.INC, or .EXC, which has no value where the position falls outside the data."""
    ordered, n = np.sort(values), len(values)

    def at(position: Fraction) -> Fraction | None:
        if not 0 <= position <= n - 1:
            return None
        low, high = typed(ordered[math.floor(position)]), typed(ordered[math.ceil(position)])
        return low + (high - low) * (position % 1)

    return [at((n + 1) * share - 1 if exclusive else (n - 1) * share) for share in shares]


def shape(values: Floats, summary: Moments) -> tuple[float | None, float | None]:
    """SKEW and KURT, which need some spread and three and four values."""
    n = summary.n
    if n < 3 or not summary.squares:
        return None, None
    z = deviations(values) / summary.sd()
    squares = z * z
    skewness = n / ((n - 1) * (n - 2)) * float((squares * z).sum())
    if n < 4:
        return skewness, None
    fourth = n * (n + 1) / ((n - 1) * (n - 2) * (n - 3)) * float(np.square(squares).sum())
    return skewness, fourth - 3 * (n - 1) ** 2 / ((n - 2) * (n - 3))


def mean_interval(summary: Moments) -> tuple[float, float]:
    """Two-sided, 95%."""
    margin = whole_t_95(summary.n - 1) * summary.sd() / math.sqrt(summary.n)
    return summary.mean - margin, summary.mean + margin
