"""Control-chart constants for normal samples of any size, unrounded or as the tables print them."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from calc_tools.model.decimals import Floats, Ints

_STEP = 0.05  # the trapezoid rule is exact to the last digit on smooth, fast-falling curves
_X: Floats = np.arange(-190, 191, dtype=np.float64) * _STEP


def _below(x: Floats) -> Floats:
    # math.erfc keeps scipy out of the overview that appears on import.
    return np.array([math.erfc(each) / 2 for each in (-x / math.sqrt(2)).ravel().tolist()]).reshape(x.shape)


def _density(x: Floats) -> Floats:
    return np.exp(-x * x / 2) / math.sqrt(2 * math.pi)


@cache
def _pairs() -> tuple[Floats, Floats, Floats]:
    """A grid over all pairs x < y, with x along the rows: y, Φ(y), and the weight of each column."""
    nodes, weights = np.polynomial.legendre.leggauss(120)
    y = _X[:, None] + 8 * (nodes + 1)
    return y, _below(y), 8 * weights * _STEP


@cache
def d2(n: int, printed: bool = False) -> float:
    """The mean range of n readings, in sigmas."""
    if printed:
        return round(d2(n), 3)
    below = _below(_X)
    return float((1 - below**n - below[::-1] ** n).sum() * _STEP)


@cache
def d3(n: int, printed: bool = False) -> float:
    """The standard deviation of the range of n readings, in sigmas."""
    if printed:
        return round(d3(n), 3)
    if n == 2:
        return math.sqrt(2 - 4 / math.pi)
    _, high, weights = _pairs()
    low = _below(_X)[:, None]
    straddled = 1 - high**n - (1 - low) ** n + (high - low) ** n
    return math.sqrt(2 * float((straddled @ weights).sum()) - d2(n) ** 2)


@cache
def c4(n: int, printed: bool = False) -> float:
    """The mean sample standard deviation of n readings, in sigmas."""
    if printed:
        return round(c4(n), 4)
    if n > 300:  # the gamma function overflows soon after
        return 1 - 1 / (4 * n) - 7 / (32 * n**2) - 19 / (128 * n**3) - 101 / (2048 * n**4)
    return math.sqrt(2 / (n - 1)) * math.gamma(n / 2) / math.gamma((n - 1) / 2)


@cache
def m3(n: int) -> float:
    """How many times more the median of n readings varies than their mean. For n up to 50."""
    half, low = n // 2, _below(_X)
    if n % 2:
        weight = (low * low[::-1]) ** half * _density(_X)
        return math.sqrt(n * float((weight * _X**2).sum() / weight.sum()))
    y, high, weights = _pairs()
    joint = (low[:, None] * (1 - high)) ** (half - 1) * _density(_X)[:, None] * _density(y) * weights
    return math.sqrt(n * float((joint * ((_X[:, None] + y) / 2) ** 2).sum() / joint.sum()))


def for_sizes(constant: Callable[[int], float], sizes: Ints) -> Floats:
    """A constant for each subgroup, worked out once for each size."""
    counts = np.bincount(sizes)
    table = np.zeros(len(counts))
    table[counts > 0] = [constant(size) for size in np.flatnonzero(counts).tolist()]
    return table[sizes]
