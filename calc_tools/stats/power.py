"""The chance that a study finds what is there, and how many pieces it takes."""

import math
from collections.abc import Callable
from statistics import NormalDist

MOST_PIECES = 100_000_000
_NORMAL = NormalDist()


def smallest(enough: Callable[[int], bool], start: int, limit: int = MOST_PIECES) -> int | None:
    """The first whole number from `start` at which a rising condition holds, if there is one up to the limit."""
    low = high = start
    while not enough(high):
        if high >= limit:
            return None
        low, high = high + 1, min(2 * high + 1, limit)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if enough(middle) else (middle + 1, high)
    return high


def t_power(effect: float, n: int, groups: int, alpha: float) -> float:
    """Of the two-sided t test with n in each of one or two groups, for a difference of `effect` sigmas."""
    from scipy.special import ncfdtr, stdtrit

    df, shift = groups * (n - 1), abs(effect) * math.sqrt(n / groups)
    critical = float(stdtrit(df, 1 - alpha / 2))
    if shift > 12 + 9 * critical:
        return 1.0
    # By t² = F, since the noncentral t gives NaN in its far tail. So does F where it is next to nothing.
    missed = float(ncfdtr(1, df, shift * shift, critical * critical))
    return 1.0 if math.isnan(missed) else 1 - missed


def rates_power(first: float, second: float, n: int, alpha: float) -> float:
    """Of Fisher's two-sided test with n in each group, by the normal approximation with continuity correction."""
    mean = (first + second) / 2
    needed = _NORMAL.inv_cdf(1 - alpha / 2) * math.sqrt(2 * mean * (1 - mean) / n)
    spread = math.sqrt((first * (1 - first) + second * (1 - second)) / n)
    return _NORMAL.cdf((abs(first - second) - 1 / n - needed) / spread)


def mean_margin(sd: float, n: int, alpha: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, 1 - alpha / 2)) * sd / math.sqrt(n)


def rate_margin(rate: float, n: int, alpha: float) -> float:
    return _NORMAL.inv_cdf(1 - alpha / 2) * math.sqrt(rate * (1 - rate) / n)


def rate_ruled_out(n: int, alpha: float) -> float:
    """The defect rate that n good pieces in a row rule out."""
    return -math.expm1(math.log(alpha) / n)
