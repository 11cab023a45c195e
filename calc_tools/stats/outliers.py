"""Grubbs's test and box-plot fences."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from calc_tools.model.decimals import Floats
from calc_tools.stats.exact import deviations, moments
from calc_tools.stats.summary import QUARTILES, quantiles


@dataclass(frozen=True)
class Grubbs:
    index: int  # of the value furthest from the mean
    g: float
    critical: float
    p: float


def grubbs(values: Floats, alpha: float = 0.05) -> Grubbs:
    """Two-sided, for three or more values with some spread."""
    from scipy.special import stdtr, stdtrit

    n, distances, summary = len(values), np.abs(deviations(values)), moments(values)
    index = int(distances.argmax())
    t = float(stdtrit(n - 2, alpha / (2 * n)))
    critical = (n - 1) / math.sqrt(n) * math.sqrt(t * t / (n - 2 + t * t))
    # t from the spread of the other values, which keeps its digits when G is near its ceiling.
    rest = moments(np.delete(values, index)).squares
    p = 2 * n * float(stdtr(n - 2, -math.sqrt(max(0.0, (n - 2) * float(summary.squares / rest - 1))))) if rest else 0.0
    return Grubbs(index, float(distances[index]) / summary.sd(), critical, min(p, 1.0))


@dataclass(frozen=True)
class Fences:
    q1: float
    median: float
    q3: float
    lower: float
    upper: float


def fences(values: Floats, exclusive: bool = False) -> Fences:
    """1.5 interquartile ranges out from the quartiles of three or more values, worked out in decimal."""
    q1, median, q3 = quantiles(values, QUARTILES, exclusive)
    assert q1 is not None and median is not None and q3 is not None
    reach = Fraction(3, 2) * (q3 - q1)
    return Fences(float(q1), float(median), float(q3), float(q1 - reach), float(q3 + reach))
